//! Records as rows of CSV. A nested object's keys become columns of their own (`probs.cat`). So do the classes of a
//! list of scores that names them; any other list stays in one cell.

use std::{borrow::Cow, io::Write};

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::{
    entries::{Entry, cell, entries, holds_objects, is_object},
    named_scores::ScoreNamer,
};
use crate::input::{
    containers::{AnyError, csv_writer},
    limits,
};

/// A record's values in the order of the columns, each as the JSON that was written.
#[derive(Default)]
pub struct Row<'a> {
    pub values: Vec<&'a str>,
    /// Whether values chose some of the columns, so that the same keys may go elsewhere in the next record.
    pub has_named_scores: bool,
}

/// The header is not known until the last record has been seen.
#[derive(Default)]
pub struct Rows {
    headers: IndexSet<String, FixedState>,
    namer: ScoreNamer,
    text: Vec<u8>,
    /// Where each row's line feed is, and how many cells the row has.
    ends: Vec<(usize, usize)>,
}

impl Rows {
    pub fn with_room(bytes: usize) -> Self {
        Self { text: Vec::with_capacity(bytes), ..Self::default() }
    }

    fn place<'a>(&mut self, prefix: &str, record: &[Entry<'a>], row: &mut Row<'a>) -> Result<(), AnyError> {
        let named = self.namer.beside_class_list(record);
        row.has_named_scores |= named.is_some();
        for (place, (key, value)) in named.as_deref().unwrap_or(record).iter().enumerate() {
            let key = if prefix.is_empty() { Cow::Borrowed(&**key) } else { [prefix, ".", key].concat().into() };
            if is_object(value.get()) && key.matches('.').count() < 4 {
                self.place(&key, &entries(value)?, row)?;
            } else if holds_objects(value.get())
                && let Some(scores) = self.namer.scored_labels(&key, value)
            {
                row.has_named_scores = true;
                self.place("", &scores, row)?;
            } else {
                let column = self.column(place, &key)?;
                row.values.resize(self.headers.len(), "null");
                row.values[column] = value.get();
            }
        }
        Ok(())
    }

    fn column(&mut self, likely: usize, key: &str) -> Result<usize, AnyError> {
        let known = self.headers.get_index(likely).filter(|header| *header == key).map(|_| likely);
        match known.or_else(|| self.headers.get_index_of(key)) {
            Some(column) => Ok(column),
            None if self.headers.len() == 2 * limits::CLASSES => Err("its records have too many different keys".into()),
            None => Ok(self.headers.insert_full(key.to_owned()).0),
        }
    }

    #[inline(never)]
    pub fn push<'a>(&mut self, record: &[Entry<'a>]) -> Result<Row<'a>, AnyError> {
        let mut row = Row { values: vec!["null"; self.headers.len()], has_named_scores: false };
        self.place("", record, &mut row)?;
        self.push_values(&row.values);
        Ok(row)
    }

    #[inline(never)]
    pub fn push_values(&mut self, values: &[&str]) {
        for (column, &value) in values.iter().enumerate() {
            if column > 0 {
                self.text.push(b',');
            }
            match value.as_bytes() {
                b"null" | b"\"\"" => {}
                // A number, or text without escapes, is a cell of CSV as it stands.
                [b'-' | b'0'..=b'9', ..] => self.text.extend(value.as_bytes()),
                [b'"', text @ ..] if memchr::memchr(b'\\', text).is_none() => self.text.extend(value.as_bytes()),
                _ => self.push_quoted(&cell(value)),
            }
        }
        self.ends.push((self.text.len(), values.len()));
        self.text.push(b'\n');
    }

    fn push_quoted(&mut self, cell: &str) {
        self.text.push(b'"');
        for stretch in cell.split('"') {
            self.text.extend(stretch.as_bytes());
            self.text.extend(b"\"\"");
        }
        self.text.pop();
    }

    pub fn write_to(self, mut text: impl Write) -> Result<(), AnyError> {
        if !self.ends.is_empty() {
            let mut header = csv_writer(&mut text);
            header.write_record(&self.headers)?;
            header.flush()?;
        }
        // Rows from before the last column appeared lack its cell.
        let (commas, mut written) = (vec![b','; self.headers.len()], 0);
        for &(end, cells) in self.ends.iter().take_while(|&&(_, cells)| cells < self.headers.len()) {
            text.write_all(&self.text[written..end])?;
            text.write_all(&commas[cells.max(1)..])?;
            written = end;
        }
        Ok(text.write_all(&self.text[written..])?)
    }
}
