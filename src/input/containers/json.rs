//! JSON Lines, an array of records, or any of the other shapes that pandas writes.
//!
//! Values are copied as they were written, so no number is parsed twice. A nested object's keys become columns of
//! their own (`probs.cat`), and a list stays in one cell.

use std::{
    borrow::Cow,
    fmt,
    io::{Read, Write},
};

use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};
use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::value::RawValue;

use super::{AnyError, csv_writer};
use crate::input::{Refusal, text};

/// A comment or a Markdown fence. No line of JSON can start so.
fn is_remark(line: &[u8]) -> bool {
    [&b"#"[..], b"//", b"```"].iter().any(|mark| line.starts_with(mark))
}

pub fn begins(text: &[u8]) -> bool {
    let mut marks = text
        .split(|&byte| byte == b'\n')
        .filter(|line| !is_remark(line))
        .flatten()
        .filter(|byte| !byte.is_ascii_whitespace());
    matches!((marks.next(), marks.next()), (Some(b'{'), Some(b'"' | b'}')) | (Some(b'['), Some(b'{' | b'[' | b']')))
}

/// Whether the first line could be a whole record. That of a document printed over many lines is not.
pub fn may_be_lines(start: &[u8]) -> bool {
    let line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    line.starts_with(b"{") && (line.trim_ascii_end().ends_with(b"}") || line.len() == start.len())
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's entries, in order.
struct Entries<'a>(Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct EntryVisitor;
        impl<'de> Visitor<'de> for EntryVisitor {
            type Value = Entries<'de>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a record such as {\"truth\": \"a\", \"prediction\": \"b\"}")
            }

            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
                let mut entries = Vec::with_capacity(16);
                while let Some((Text(key), value)) = map.next_entry()? {
                    entries.push((key, value));
                }
                Ok(Entries(entries))
            }
        }
        deserializer.deserialize_map(EntryVisitor)
    }
}

fn cell(value: &RawValue) -> serde_json::Result<Cow<'_, str>> {
    Ok(match value.get() {
        "null" => Cow::Borrowed(""),
        text if text.starts_with('"') => serde_json::from_str::<Text>(text)?.0,
        // A list that was printed over several lines must not shift the numbering of the records.
        text if text.starts_with('[') && text.contains('\n') => Cow::Owned(text.replace(['\n', '\r'], " ")),
        text => Cow::Borrowed(text),
    })
}

/// Rows of CSV whose header is not known until the last record has been seen.
struct Rows {
    headers: IndexSet<String, FixedState>,
    writer: csv::Writer<Vec<u8>>,
    /// Whether a column first appeared after some rows had been written without it.
    is_ragged: bool,
    count: usize,
}

impl Rows {
    fn place<'a>(&mut self, prefix: &str, entries: Entries<'a>, row: &mut Vec<Cow<'a, str>>) -> Result<(), AnyError> {
        for (place, (key, value)) in entries.0.into_iter().enumerate() {
            let key = if prefix.is_empty() { key } else { Cow::Owned(format!("{prefix}.{key}")) };
            if value.get().starts_with('{') && key.matches('.').count() < 4 {
                self.place(&key, serde_json::from_str(value.get())?, row)?;
                continue;
            }
            let known = self.headers.get_index(place).filter(|header| **header == key).map(|_| place);
            let column = known.or_else(|| self.headers.get_index_of(&*key)).unwrap_or_else(|| {
                self.is_ragged |= self.count > 0;
                self.headers.insert_full(key.into_owned()).0
            });
            if self.headers.len() > 2 * crate::input::limits::CLASSES {
                return Err("its records have too many different keys".into());
            }
            row.resize(self.headers.len(), Cow::Borrowed(""));
            row[column] = cell(value)?;
        }
        Ok(())
    }

    fn push(&mut self, record: Entries) -> Result<(), AnyError> {
        let mut row = vec![Cow::Borrowed(""); self.headers.len()];
        self.place("", record, &mut row)?;
        self.count += 1;
        Ok(self.writer.write_record(row.iter().map(|cell| cell.as_bytes()))?)
    }
}

/// An object's entries, or a list's items under their places.
fn entries(value: &RawValue) -> serde_json::Result<Entries<'_>> {
    if !value.get().starts_with('[') {
        return serde_json::from_str(value.get());
    }
    let items: Vec<&RawValue> = serde_json::from_str(value.get())?;
    Ok(Entries(items.into_iter().enumerate().map(|(place, item)| (place.to_string().into(), item)).collect()))
}

fn is_list_of_records(value: &RawValue) -> bool {
    value.get().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'))
}

/// The records of a document that is one object: under a key of their own, or spread over columns.
fn unfold<'a>(document: Entries<'a>) -> Result<Vec<Entries<'a>>, AnyError> {
    if let Some((_, list)) = document.0.iter().rev().find(|(_, value)| is_list_of_records(value)) {
        return Ok(serde_json::from_str(list.get())?);
    }
    let part = |name: &str| document.0.iter().find(|(key, _)| key == name).map(|(_, value)| value.get());
    if let Some((columns, data)) = part("columns").zip(part("data")) {
        let headers: Vec<Cow<str>> =
            serde_json::from_str::<Vec<&RawValue>>(columns)?.into_iter().map(cell).collect::<Result<_, _>>()?;
        let rows: Vec<Vec<&RawValue>> = serde_json::from_str(data)?;
        return Ok(rows.into_iter().map(|row| Entries(headers.iter().cloned().zip(row).collect())).collect());
    }
    if document.0.iter().all(|(key, value)| key.parse::<i64>().is_ok() && value.get().starts_with('{')) {
        return Ok(document
            .0
            .iter()
            .map(|(_, record)| serde_json::from_str(record.get()))
            .collect::<Result<_, _>>()?);
    }
    if !document.0.iter().all(|(_, value)| value.get().starts_with(['[', '{'])) {
        return Ok(vec![document]);
    }
    let mut records: IndexMap<Cow<str>, Entries, FixedState> = IndexMap::default();
    for (header, column) in document.0 {
        let cells = entries(column)?;
        for (row, value) in cells.0 {
            records.entry(row).or_insert(Entries(Vec::new())).0.push((header.clone(), value));
        }
    }
    Ok(records.into_values().collect())
}

fn push_records(json: &str, rows: &mut Rows) -> Result<(), AnyError> {
    if json.trim_start().starts_with('[') {
        let records: Vec<&RawValue> = serde_json::from_str(json)?;
        return records.into_iter().try_for_each(|record| rows.push(entries(record)?));
    }
    let mut records = serde_json::Deserializer::from_str(json).into_iter::<Entries>().peekable();
    let Some(first) = records.next().transpose()? else { return Ok(()) };
    let first = if records.peek().is_none() { unfold(first)? } else { vec![first] };
    first.into_iter().map(Ok).chain(records).try_for_each(|record| rows.push(record?))
}

/// Python writes a missing number as a bare `NaN`, which is not JSON. `null` means the same.
fn without_nan(json: &str) -> Cow<'_, str> {
    let spellings = [": NaN", ":NaN", "[NaN", ", NaN,", ", NaN]"];
    if memchr::memmem::find(json.as_bytes(), b"NaN").is_none() {
        return Cow::Borrowed(json);
    }
    // Twice, since neighbours in a list share a comma.
    Cow::Owned(
        spellings.repeat(2).iter().fold(json.to_owned(), |json, nan| json.replace(nan, &nan.replace("NaN", "null"))),
    )
}

/// Writes the records that `push` gives, which it does twice if a key first appears after the first record.
fn write_rows(
    json: &str,
    push: fn(&str, &mut Rows) -> Result<(), AnyError>,
    mut text: impl Write,
) -> Result<(), AnyError> {
    let json = without_nan(json.trim_end_matches(['\0', '\x1a']));
    let writer = || csv_writer(Vec::with_capacity(json.len()));
    let mut rows = Rows { headers: IndexSet::default(), writer: writer(), is_ragged: false, count: 0 };
    push(&json, &mut rows)?;
    if rows.is_ragged {
        rows.writer = writer();
        push(&json, &mut rows)?;
    }
    if rows.count > 0 {
        let mut header = csv_writer(&mut text);
        header.write_record(&rows.headers)?;
        header.flush()?;
    }
    Ok(text.write_all(&rows.writer.into_inner()?)?)
}

fn convert(mut json: impl Read, write: impl FnOnce(&mut [u8]) -> Result<(), AnyError>) -> Result<(), Refusal> {
    let mut bytes = Vec::new();
    let converted = json.read_to_end(&mut bytes).map_err(AnyError::from).and_then(|_| write(&mut bytes));
    converted.map_err(|error| Refusal::unreadable("JSON", error))
}

pub fn to_csv(json: impl Read, text: impl Write) -> Result<(), Refusal> {
    convert(json, |bytes| {
        // Blanking remarks keeps the line numbers in the parser's messages.
        bytes.split_mut(|&byte| byte == b'\n').filter(|line| is_remark(line)).for_each(|line| line.fill(b' '));
        let (json, ..) = text::encoding_of(bytes.split(|&byte| byte == b'"')).decode(bytes);
        write_rows(&json, push_records, text)
    })
}

pub fn part_to_csv(json: impl Read, text: impl Write) -> Result<(), Refusal> {
    let push_part = |json: &str, rows: &mut Rows| {
        if json.starts_with('[') {
            return serde_json::from_str::<Vec<Entries>>(json)?.into_iter().try_for_each(|record| rows.push(record));
        }
        serde_json::Deserializer::from_str(json).into_iter().try_for_each(|record| rows.push(record?))
    };
    convert(json, |bytes| write_rows(str::from_utf8(bytes)?, push_part, text))
}
