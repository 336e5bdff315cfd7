//! Records as rows of CSV. A nested object's keys become columns of their own (`probs.cat`). So do the classes of a
//! list of scores that names them; any other list stays in one cell.

use std::{borrow::Cow, io::Write};

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;
use serde_json::value::RawValue;

use super::entries::{Entry, cell, entries, is_list_of, is_object, items};
use crate::input::{
    containers::{AnyError, csv_writer},
    limits,
    vocabulary::Meaning,
};

/// The header is not known until the last record has been seen.
pub struct Rows {
    headers: IndexSet<String, FixedState>,
    writer: csv::Writer<Vec<u8>>,
    /// The writer is quickest with a row in this form.
    record: csv::ByteRecord,
    /// Whether a column first appeared after some rows had been written without it.
    pub is_ragged: bool,
    count: usize,
}

fn number(value: &RawValue) -> Option<f64> {
    value.get().parse().ok()
}

/// `[{"label": "cat", "score": 0.9}, …]` as the top label, and each label's score.
fn scored_labels<'a>(key: &str, list: &'a RawValue) -> Option<Vec<Entry<'a>>> {
    let pair = |item: &'a RawValue| {
        let (first, second) = entries(item).ok()?.into_iter().collect_tuple()?;
        let (label, score) =
            [(&second, &first), (&first, &second)].into_iter().find(|(_, score)| Meaning::TopScore.names(&score.0))?;
        Some((label.1, score.1, number(score.1)?))
    };
    let pairs: Vec<_> = items(list).ok()?.into_iter().map(pair).collect::<Option<_>>()?;
    let top = pairs.iter().rev().max_by(|a, b| a.2.total_cmp(&b.2))?.0;
    let header = |label| if pairs.len() > 1 { format!("{key}.score.{}", cell(label)) } else { format!("{key}.score") };
    let scores = pairs.iter().map(|&(label, score, _)| (header(label).into(), score));
    let is_prediction = Meaning::Prediction.names(key);
    let top_header = if is_prediction { key.to_owned() } else { format!("{key}.prediction") };
    Some([(top_header.into(), top)].into_iter().chain(scores).collect())
}

/// `"labels": ["fox", "cat"], "scores": [0.9, 0.1]` as `scores.fox` and `scores.cat`, among the other entries.
fn with_named_scores<'a>(record: &[Entry<'a>]) -> Option<Vec<Entry<'a>>> {
    // A bare `labels` that holds numbers is as likely a one-hot truth.
    let (list_key, list) =
        record.iter().find(|(key, value)| is_list_of('"', value) && Meaning::ClassList.names(key))?;
    let names = items(list).ok()?;
    let named = |(key, value): &Entry<'a>| {
        let is_score = [Meaning::Probability, Meaning::Logit].iter().any(|meaning| meaning.is_mentioned_by(key));
        let scores = items(value).ok().filter(|scores| is_score && scores.len() == names.len())?;
        let column = |(name, score)| Some((format!("{key}.{}", cell(name)).into(), number(score).and(Some(score))?));
        names.iter().copied().zip(scores).map(column).collect::<Option<Vec<Entry>>>()
    };
    let others = record.iter().filter(|(key, _)| key != list_key);
    let all = others.flat_map(|entry| named(entry).unwrap_or_else(|| vec![entry.clone()])).collect_vec();
    (all.len() >= record.len()).then_some(all)
}

impl Rows {
    pub fn with_room(bytes: usize) -> Self {
        let writer = csv_writer(Vec::with_capacity(bytes));
        Self { headers: IndexSet::default(), writer, record: csv::ByteRecord::new(), is_ragged: false, count: 0 }
    }

    /// No rows, under the headers found so far.
    pub fn emptied(self) -> Self {
        Self { headers: self.headers, ..Self::with_room(self.writer.get_ref().len()) }
    }

    fn place<'a>(&mut self, prefix: &str, record: Vec<Entry<'a>>, row: &mut Vec<Cow<'a, str>>) -> Result<(), AnyError> {
        for (place, (key, value)) in with_named_scores(&record).unwrap_or(record).into_iter().enumerate() {
            let key = if prefix.is_empty() { key } else { Cow::Owned(format!("{prefix}.{key}")) };
            if is_object(value) && key.matches('.').count() < 4 {
                self.place(&key, entries(value)?, row)?;
                continue;
            }
            if let Some(scores) = is_list_of('{', value).then(|| scored_labels(&key, value)).flatten() {
                self.place("", scores, row)?;
                continue;
            }
            let known = self.headers.get_index(place).filter(|header| **header == key).map(|_| place);
            let column = known.or_else(|| self.headers.get_index_of(&*key)).unwrap_or_else(|| {
                self.is_ragged |= self.count > 0;
                self.headers.insert_full(key.into_owned()).0
            });
            if self.headers.len() > 2 * limits::CLASSES {
                return Err("its records have too many different keys".into());
            }
            row.resize(self.headers.len(), Cow::Borrowed(""));
            row[column] = cell(value);
        }
        Ok(())
    }

    /// `shared` are the cells that a record has by where it stands in the file.
    pub fn push<'a>(&mut self, shared: &[Entry<'a>], mut record: Vec<Entry<'a>>) -> Result<(), AnyError> {
        let mut row = vec![Cow::Borrowed(""); self.headers.len()];
        if !shared.is_empty() {
            record.splice(..0, shared.iter().cloned());
        }
        self.place("", record, &mut row)?;
        self.push_cells(&row)
    }

    /// Whether the record's keys are the headers so far, in their order.
    pub fn is_headed_by(&self, record: &[Entry]) -> bool {
        self.headers.iter().eq(record.iter().map(|(key, _)| key))
    }

    pub fn push_cells(&mut self, cells: &[Cow<str>]) -> Result<(), AnyError> {
        self.count += 1;
        self.record.clear();
        cells.iter().for_each(|cell| self.record.push_field(cell.as_bytes()));
        Ok(self.writer.write_byte_record(&self.record)?)
    }

    pub fn write_to(self, mut text: impl Write) -> Result<(), AnyError> {
        if self.count > 0 {
            let mut header = csv_writer(&mut text);
            header.write_record(&self.headers)?;
            header.flush()?;
        }
        Ok(text.write_all(&self.writer.into_inner()?)?)
    }
}
