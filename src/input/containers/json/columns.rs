//! A table that is written column by column.

use std::borrow::Cow;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;
use serde_json::value::RawValue;

use super::{
    entries::{Entry, entries, is_list, items},
    rows::Rows,
};
use crate::input::containers::AnyError;

/// A list of cells, or pandas' object of cells by index.
pub struct Column<'a> {
    pub header: Cow<'a, str>,
    pub cells: Vec<&'a RawValue>,
    /// Each cell's key. A list has none.
    index: Vec<Cow<'a, str>>,
}

impl<'a> Column<'a> {
    pub fn parse((header, value): Entry<'a>) -> serde_json::Result<Self> {
        let (index, cells) =
            if is_list(value.get()) { (Vec::new(), items(value)?) } else { entries(value)?.into_iter().unzip() };
        Ok(Self { header, cells, index })
    }
}

/// Puts cells with the same key in the same row. Nearly always they are there already.
fn align(columns: &mut [Column]) {
    let mut keyed = columns.iter_mut().filter(|column| !column.index.is_empty()).collect_vec();
    if keyed.iter().map(|column| &column.index).all_equal() {
        return;
    }
    let mut rows = IndexSet::with_hasher(FixedState::default());
    for column in &mut keyed {
        let places = column.index.drain(..).map(|key| rows.insert_full(key).0).collect_vec();
        let cells = std::mem::replace(&mut column.cells, vec![RawValue::NULL; rows.len()]);
        places.into_iter().zip(cells).for_each(|(place, cell)| column.cells[place] = cell);
    }
}

/// Pushes a row for each cell of the columns, behind the `shared` entries. Returns how many.
pub fn push_columns<'a>(
    rows: &mut Rows,
    shared: Vec<Entry<'a>>,
    mut columns: Vec<Column<'a>>,
) -> Result<usize, AnyError> {
    align(&mut columns);
    let height = columns.iter().map(|column| column.cells.len()).max().unwrap_or(0);
    let mut record = shared;
    record.extend(columns.iter().map(|column| (column.header.clone(), RawValue::NULL)));
    (0..height).try_for_each(|row| push_row(rows, &mut record, &columns, row)).map(|()| height)
}

#[inline(never)]
fn push_row<'a>(rows: &mut Rows, record: &mut [Entry<'a>], columns: &[Column<'a>], row: usize) -> Result<(), AnyError> {
    for ((_, value), column) in record.iter_mut().rev().zip(columns.iter().rev()) {
        *value = column.cells.get(row).copied().unwrap_or(RawValue::NULL);
    }
    rows.push(record).map(drop)
}
