//! Finding the records in a JSON document, whatever its shape.
//!
//! A *table* is a list of records, or an object whose values are its columns. A document may hold several.

use std::borrow::Cow;

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::value::{RawValue, to_raw_value};

use super::{
    entries::{Entry, cell, entries, first_item, is_list, is_list_of, is_object, items},
    rows::Rows,
};
use crate::{
    input::{
        Refusal,
        containers::AnyError,
        roles::names_labels,
        vocabulary::{Meaning, words},
    },
    wording::{counted, quoted},
};

/// Tables are looked for this many levels down, as in `{"svm": {"fold1": […]}}`.
const MOST_LEVELS: usize = 4;

fn is_nested(value: &RawValue) -> bool {
    is_list(value) || is_object(value)
}

fn has_labels(record: &[Entry]) -> bool {
    record.iter().any(|(key, _)| names_labels(key))
}

fn is_truth(key: &str) -> bool {
    let words = words(key);
    Meaning::Truth.occurs_in(&words) || matches!(words.concat().as_str(), "labels" | "targets" | "labelids")
}

/// Whether a record holds many rows' labels, as a batch or a model's results do. The lists of a multi-label row are
/// either sets or all 0 and 1.
fn is_batch(record: &[Entry]) -> bool {
    let Some((_, truth)) = record.iter().find(|(key, value)| is_list(value) && is_truth(key)) else { return false };
    let labels = items(truth).unwrap_or_default().into_iter().map(RawValue::get).collect_vec();
    let is_flag = |label: &&str| label.parse::<f64>().is_ok_and(|value| (0.0..=1.0).contains(&value));
    let is_named = record.iter().any(|(key, _)| Meaning::Model.names(key) || Meaning::Resample.is_mentioned_by(key));
    !labels.iter().all_unique() && (!labels.iter().all(is_flag) || (is_named && labels.len() > 20))
}

fn holds_table(value: &RawValue, levels: usize) -> bool {
    if let Some(first) = first_item(value) {
        return is_object(first) && entries(first).is_ok_and(|record| has_labels(&record));
    }
    let is_table = |(key, value): &Entry| (is_nested(value) && names_labels(key)) || holds_table(value, levels - 1);
    levels > 0 && is_object(value) && entries(value).is_ok_and(|inner| inner.iter().any(is_table))
}

/// Whether what stands in a record's place is a table, or holds one.
pub fn holds_many(record: &[Entry]) -> bool {
    let has_label = record.iter().any(|(key, value)| (names_labels(key) || is_truth(key)) && !is_nested(value));
    let has_records = |(_, value): &Entry| {
        first_item(value)
            .and_then(|first| entries(first).ok())
            .is_some_and(|first| first.iter().any(|(key, _)| is_truth(key)))
    };
    !has_label && (is_batch(record) || record.iter().any(has_records))
}

/// What is said once of a whole table and may tell it from another, which its finished scores do not.
fn describes_table((key, value): &Entry) -> bool {
    let outcomes = [Meaning::Summary, Meaning::FinishedScore, Meaning::TopScore, Meaning::MaybeCount];
    let is_outcome = Meaning::Count.names(key) || outcomes.iter().any(|meaning| meaning.names(key));
    if is_nested(value) { Meaning::ClassList.names(key) || key == "params" } else { !is_outcome && !names_labels(key) }
}

pub struct Unfolding<'r> {
    rows: &'r mut Rows,
    levels: usize,
}

impl<'r> Unfolding<'r> {
    pub fn new(rows: &'r mut Rows) -> Self {
        Self { rows, levels: MOST_LEVELS }
    }

    fn deeper(&mut self) -> Result<Unfolding<'_>, AnyError> {
        Ok(Unfolding { rows: self.rows, levels: self.levels.checked_sub(1).ok_or("it is nested too deeply")? })
    }

    pub fn document(&mut self, shared: &[Entry], value: &RawValue) -> Result<(), AnyError> {
        if is_list(value) { self.list(shared, &items(value)?) } else { self.object(shared, entries(value)?) }
    }

    /// Records, rows, or batches of either kind. The first item says which.
    pub fn list(&mut self, shared: &[Entry], list: &[&RawValue]) -> Result<(), AnyError> {
        let Some(&first) = list.first() else { return Ok(()) };
        let are_tables = is_list_of('{', first) || holds_many(&entries(first)?);
        list.iter().try_for_each(|item| {
            if are_tables { self.deeper()?.document(shared, item) } else { self.rows.push(shared, entries(item)?) }
        })
    }

    fn object(&mut self, shared: &[Entry], object: Vec<Entry>) -> Result<(), AnyError> {
        let part = |name: &str| object.iter().find(|(key, _)| key == name).map(|&(_, value)| value);
        if let Some((columns, data)) = part("columns").zip(part("data")) {
            let headers = items(columns)?.into_iter().map(cell).collect_vec();
            let push = |row| self.rows.push(shared, headers.iter().cloned().zip(items(row)?).collect());
            return items(data)?.into_iter().try_for_each(push);
        }
        let label_column =
            object.iter().find(|(key, value)| is_truth(key) && is_nested(value) && !Meaning::ClassList.names(key));
        let mut tables =
            object.iter().filter(|(_, value)| label_column.is_none() && holds_table(value, self.levels)).collect_vec();
        if tables.is_empty() && label_column.is_none() {
            tables.extend(
                object.iter().filter(|(_, value)| is_list_of('{', value)).max_by_key(|(_, list)| list.get().len()),
            );
        }
        let is_keyed = |(key, value): &Entry| {
            is_object(value) && (key.parse::<i64>().is_ok() || entries(value).is_ok_and(|record| has_labels(&record)))
        };
        let has_flat_labels = |(_, value): &Entry| {
            entries(value).is_ok_and(|record| record.iter().any(|(key, value)| names_labels(key) && !is_nested(value)))
        };
        match () {
            () if label_column.is_none()
                && object.iter().all(is_keyed)
                && (tables.is_empty() || object.iter().all(has_flat_labels)) =>
            {
                self.keyed_records(shared, &object)
            }
            () if !tables.is_empty() => self.tables(shared, &object, &tables),
            () if object.iter().any(|(key, value)| !is_nested(value) && names_labels(key)) => {
                self.rows.push(shared, object)
            }
            () => self.columns(shared, &object),
        }
    }

    /// pandas' `index` shape, or records by their file names.
    fn keyed_records(&mut self, shared: &[Entry], object: &[Entry]) -> Result<(), AnyError> {
        object.iter().try_for_each(|(key, record)| {
            let name = to_raw_value(key)?;
            let index = key.parse::<i64>().is_err().then(|| ("index".into(), &*name));
            self.rows.push(shared, index.into_iter().chain(entries(record)?).collect())
        })
    }

    /// Tables under keys are folds if the keys say so. Otherwise they are never pooled: they may be models, or one may
    /// repeat part of another.
    fn tables(&mut self, shared: &[Entry], object: &[Entry], tables: &[&Entry]) -> Result<(), AnyError> {
        let are_folds = tables.iter().all(|(key, _)| Meaning::Resample.is_mentioned_by(key));
        let word = if are_folds { "fold" } else { "param_key" };
        let header = std::iter::successors(Some(word.to_owned()), |header| Some(format!("{header}_")))
            .find(|header| !shared.iter().any(|(key, _)| key == header));
        let is_other = |entry: &&Entry| describes_table(entry) && !tables.iter().any(|table| table.0 == entry.0);
        tables.iter().try_for_each(|(key, table)| {
            let name = to_raw_value(key)?;
            let own = header.as_deref().filter(|_| tables.len() > 1).map(|header| (header.into(), &*name));
            let shared = shared.iter().chain(object.iter().filter(is_other)).cloned().chain(own).collect_vec();
            self.deeper()?.document(&shared, table)
        })
    }

    /// Lists of cells, or pandas' objects of cells by index. What has another length than the labels is no column.
    fn columns(&mut self, shared: &[Entry], object: &[Entry]) -> Result<(), AnyError> {
        let is_column = |(key, value): &&Entry| {
            is_nested(value) && key != "params" && !(Meaning::ClassList.names(key) && is_truth_elsewhere(object, key))
        };
        let (columns, others): (Vec<&Entry>, Vec<&Entry>) = object.iter().partition(is_column);
        // Beside a list of labels, an object is a group of lists: `"predictions": {"rf": […], "svm": […]}`.
        let has_lists = columns.iter().any(|(key, value)| is_truth(key) && is_list(value));
        let mut flat: Vec<Entry> = Vec::new();
        for (key, value) in columns {
            if has_lists && is_object(value) {
                let inner = entries(value)?.into_iter().filter(|(_, list)| is_list(list));
                flat.extend(inner.map(|(name, list)| (format!("{key}.{name}").into(), list)));
            } else {
                flat.push((key.clone(), value));
            }
        }
        let columns: Vec<_> = flat.iter().map(|(key, value)| entries(value).map(|cells| (key, cells))).try_collect()?;
        let labels = columns.iter().filter(|(key, _)| names_labels(key) || is_truth(key));
        let labels = labels.map(|(key, cells)| (*key, cells.len())).collect_vec();
        if let Some((a, b)) = labels.iter().tuple_windows().find(|(a, b)| a.1 != b.1) {
            let [a, b] = [a, b].map(|(key, length)| format!("{} has {}", quoted(key), counted(*length, "value")));
            return Err(Refusal::new(format!("In this JSON file {a}, but {b}. Save one of each for every row.")).into());
        }
        let records = by_row(
            columns
                .into_iter()
                .filter(|(_, cells)| labels.first().is_none_or(|label| label.1 == cells.len()))
                .collect(),
        );
        let shared =
            shared.iter().chain(others.into_iter().filter(|entry| describes_table(entry))).cloned().collect_vec();
        if records.is_empty() {
            return self.rows.push(&[], object.to_vec());
        }
        records.into_iter().try_for_each(|record| self.rows.push(&shared, record))
    }
}

/// The records that columns make, whose cells are under the keys of their rows.
#[inline(never)]
fn by_row<'a>(columns: Vec<(&Cow<'a, str>, Vec<Entry<'a>>)>) -> Vec<Vec<Entry<'a>>> {
    let (width, height) = (columns.len(), columns.first().map_or(0, |(_, cells)| cells.len()));
    let mut records = IndexMap::with_capacity_and_hasher(height, FixedState::default());
    for (header, cells) in columns {
        for (place, (row, value)) in cells.into_iter().enumerate() {
            // Nearly always, every column has its rows in the same order.
            let record = match records.get_index_mut(place).filter(|(key, _)| **key == row) {
                Some((_, record)) => record,
                None => records.entry(row).or_insert_with(|| Vec::with_capacity(width)),
            };
            record.push((header.clone(), value));
        }
    }
    records.into_values().collect()
}

/// `labels` names the classes beside a truth, and is the truth without one.
fn is_truth_elsewhere(object: &[Entry], key: &str) -> bool {
    !is_truth(key) || object.iter().any(|(other, _)| other != key && is_truth(other))
}
