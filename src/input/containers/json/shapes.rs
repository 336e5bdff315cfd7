//! Finding the records in a JSON document, whatever its shape.
//!
//! A *table* is a list of records, or an object whose values are its columns. A document may hold several.

use itertools::Itertools;
use serde_json::value::{RawValue, to_raw_value};

use super::{
    columns::{Column, push_columns},
    entries::{
        Entries, Entry, after_spaces, cell, entries, first_item, is_list, is_list_of, is_object, items, leading,
        leading_record,
    },
    records::{Records, Run},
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
    is_list(value.get()) || is_object(value.get())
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
    let Some((_, truth)) = record.iter().find(|(key, value)| is_list(value.get()) && is_truth(key)) else {
        return false;
    };
    let labels = items(truth).unwrap_or_default().into_iter().map(RawValue::get).collect_vec();
    let is_flag = |label: &&str| label.parse::<f64>().is_ok_and(|value| (0.0..=1.0).contains(&value));
    let is_named = record.iter().any(|(key, _)| Meaning::Model.names(key) || Meaning::Resample.is_mentioned_by(key));
    !labels.iter().all_unique() && (!labels.iter().all(is_flag) || (is_named && labels.len() > 20))
}

fn holds_table(value: &RawValue, levels: usize) -> bool {
    if let Some(first) = first_item(value) {
        return is_object(first.get()) && entries(first).is_ok_and(|record| has_labels(&record));
    }
    let is_table = |(key, value): &Entry| (is_nested(value) && names_labels(key)) || holds_table(value, levels - 1);
    levels > 0 && is_object(value.get()) && entries(value).is_ok_and(|inner| inner.iter().any(is_table))
}

/// Whether what stands in a record's place is a table, or holds one.
fn holds_many(record: &[Entry]) -> bool {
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

    /// One document, or several values one after another, as in JSON Lines.
    pub fn file(&mut self, json: &str) -> Result<(), AnyError> {
        let json = after_spaces(json);
        if is_list_of('{', json) {
            return Run::Bare.walk(json, |json| self.table(&[], json)).map(drop);
        }
        match leading_record(json, &[])? {
            (object, rest) if after_spaces(rest).is_empty() && is_object(json) => self.object(&[], object),
            (_, rest) if after_spaces(rest).is_empty() => self.table(&[], json).map(drop),
            _ => self.run(&[], Run::Bare, json).map(drop),
        }
    }

    /// Pushes the table at the start of the text, and returns what follows it.
    fn table<'a>(&mut self, shared: &[Entry<'a>], json: &'a str) -> Result<&'a str, AnyError> {
        if is_list(json) {
            return self.run(shared, Run::Listed, json);
        }
        let (Entries(object), rest) = leading(json)?;
        self.object(shared, object).map(|()| rest)
    }

    /// Records, rows, or batches of either kind. The first item says which.
    fn run<'a>(&mut self, shared: &[Entry<'a>], run: Run, json: &'a str) -> Result<&'a str, AnyError> {
        let first = run.inside(json);
        if is_list_of('{', first) || leading_record(first, &[]).is_ok_and(|(record, _)| holds_many(&record)) {
            run.walk(json, |json| self.deeper()?.table(shared, json))
        } else {
            Records::new(self.rows, shared, &[]).push_all(run, json)
        }
    }

    fn object(&mut self, shared: &[Entry], object: Vec<Entry>) -> Result<(), AnyError> {
        let part = |name: &str| object.iter().find(|(key, _)| key == name).map(|&(_, value)| value);
        if let Some((columns, data)) = part("columns").zip(part("data")).filter(|(_, data)| is_list(data.get())) {
            let headers = items(columns)?.into_iter().map(|header| cell(header.get())).collect_vec();
            return Records::new(self.rows, shared, &headers).push_all(Run::Listed, data.get()).map(drop);
        }
        let label_column = object.iter().find(|(key, value)| {
            (is_truth(key) || key == "label") && is_nested(value) && !Meaning::ClassList.names(key)
        });
        let mut tables =
            object.iter().filter(|(_, value)| label_column.is_none() && holds_table(value, self.levels)).collect_vec();
        if tables.is_empty() && label_column.is_none() {
            tables.extend(
                object
                    .iter()
                    .filter(|(_, value)| is_list_of('{', value.get()))
                    .max_by_key(|(_, list)| list.get().len()),
            );
        }
        let is_keyed = |(key, value): &Entry| {
            is_object(value.get())
                && (key.parse::<i64>().is_ok() || entries(value).is_ok_and(|record| has_labels(&record)))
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
                self.rows.push(&[shared, &object].concat()).map(drop)
            }
            () => self.columns(shared, &object),
        }
    }

    /// pandas' `index` shape, or records by their file names.
    fn keyed_records(&mut self, shared: &[Entry], object: &[Entry]) -> Result<(), AnyError> {
        object.iter().try_for_each(|(key, record)| {
            let name = to_raw_value(key)?;
            let index = key.parse::<i64>().is_err().then(|| ("index".into(), &*name));
            self.rows.push(&shared.iter().cloned().chain(index).chain(entries(record)?).collect_vec()).map(drop)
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
            self.deeper()?.table(&shared, table.get()).map(drop)
        })
    }

    /// Lists of cells, or pandas' objects of cells by index. What has another length than the labels is no column.
    fn columns(&mut self, shared: &[Entry], object: &[Entry]) -> Result<(), AnyError> {
        let is_column = |(key, value): &&Entry| {
            let lists_classes = Meaning::ClassList.names(key) && is_truth_elsewhere(object, key) && !holds_lists(value);
            is_nested(value) && key != "params" && !lists_classes
        };
        let (columns, others): (Vec<&Entry>, Vec<&Entry>) = object.iter().partition(is_column);
        // Beside a list of labels, an object is a group of lists: `"predictions": {"rf": […], "svm": […]}`.
        let has_lists = columns.iter().any(|(key, value)| is_truth(key) && is_list(value.get()));
        let mut flat: Vec<Entry> = Vec::new();
        for (key, value) in columns {
            if has_lists && is_object(value.get()) {
                let inner = entries(value)?.into_iter().filter(|(_, list)| is_list(list.get()));
                flat.extend(inner.map(|(name, list)| (format!("{key}.{name}").into(), list)));
            } else {
                flat.push((key.clone(), value));
            }
        }
        let mut columns: Vec<Column> = flat.into_iter().map(Column::parse).try_collect()?;
        let labels = columns.iter().filter(|column| names_labels(&column.header) || is_truth(&column.header));
        let labels = labels.map(|column| (&column.header, column.cells.len())).collect_vec();
        if let Some((a, b)) = labels.iter().tuple_windows().find(|(a, b)| a.1 != b.1) {
            let [a, b] = [a, b].map(|(key, length)| format!("{} has {}", quoted(key), counted(*length, "value")));
            return Err(Refusal::new(format!("In this JSON file {a}, but {b}. Save one of each for every row.")).into());
        }
        if let Some(&(_, height)) = labels.first() {
            columns.retain(|column| column.cells.len() == height);
        }
        let shared = shared.iter().chain(others.into_iter().filter(|entry| describes_table(entry))).cloned().collect();
        if push_columns(self.rows, shared, columns)? == 0 {
            self.rows.push(object)?;
        }
        Ok(())
    }
}

/// Whether its cells are lists, as when each row names its classes in an order of its own.
fn holds_lists(column: &RawValue) -> bool {
    entries(column).is_ok_and(|cells| cells.first().is_some_and(|(_, cell)| is_list(cell.get())))
}

/// `labels` names the classes beside a truth, and is the truth without one.
fn is_truth_elsewhere(object: &[Entry], key: &str) -> bool {
    !is_truth(key) || object.iter().any(|(other, _)| other != key && (is_truth(other) || other == "label"))
}
