//! Weka's ARFF, as OpenML stores predictions. Every line stays on the line where it was.

use std::{
    borrow::Cow,
    io::{BufRead, Write},
};

use super::AnyError;

const PENDING_BYTES: usize = 1 << 18;

/// The value at the start of the text, bare or in either kind of quotes, and what follows it.
fn value(text: &[u8], is_end: impl Fn(&u8) -> bool) -> Option<(Cow<'_, [u8]>, &[u8])> {
    let text = text.trim_ascii_start();
    let Some((&quote @ (b'\'' | b'"'), quoted)) = text.split_first() else {
        let (bare, rest) = text.split_at(text.iter().position(is_end).unwrap_or(text.len()));
        return Some((if bare.trim_ascii() == b"?" { &[] } else { bare.trim_ascii() }.into(), rest));
    };
    let (mut bytes, mut value) = (quoted.iter(), Vec::new());
    loop {
        match *bytes.next()? {
            b'\\' => value.push(*bytes.next()?),
            byte if byte == quote => return Some((value.into(), bytes.as_slice().trim_ascii_start())),
            byte => value.push(byte),
        }
    }
}

/// Whether a row means the same as CSV, which most do.
fn is_csv_already(row: &[u8]) -> bool {
    let quotes = memchr::memchr_iter(b'"', row).count();
    memchr::memchr3(b'\'', b'\\', b'?', row).is_none()
        && (quotes == 0 || (quotes.is_multiple_of(2) && memchr::memchr2(b' ', b'\t', row).is_none()))
}

fn cells(mut row: &[u8]) -> Option<Vec<Cow<'_, [u8]>>> {
    let mut cells = Vec::new();
    loop {
        let (cell, after) = value(row, |&byte| byte == b',')?;
        cells.push(cell);
        let Some(next) = after.strip_prefix(b",") else { return Some(cells) };
        row = next;
    }
}

fn push_row(cells: &[impl AsRef<[u8]>], text: &mut Vec<u8>) -> csv::Result<()> {
    csv::WriterBuilder::new().buffer_capacity(512).from_writer(text).write_record(cells)
}

pub fn to_csv(mut arff: impl BufRead, mut text: impl Write) -> Result<(), AnyError> {
    let (mut headers, mut is_data) = (Vec::new(), false);
    let (mut buffer, mut pending) = (Vec::new(), Vec::new());
    for number in 1.. {
        buffer.clear();
        if arff.read_until(b'\n', &mut buffer)? == 0 {
            break;
        }
        let line = buffer.trim_ascii();
        let unclosed = || format!("line {number} opens a quote that is never closed");
        let keyword = |word: &str| {
            line.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word.as_bytes()))
        };
        let is_row = is_data && !matches!(line, [] | [b'%', ..] | [0, ..]);
        if is_row && line.starts_with(b"{") {
            return Err(format!("line {number} is in the sparse form").into());
        } else if is_row && is_csv_already(line) {
            pending.extend_from_slice(line);
            pending.push(b'\n');
        } else if is_row {
            push_row(&cells(line).ok_or_else(unclosed)?, &mut pending)?;
        } else if keyword("@data").is_some() {
            push_row(&headers, &mut pending)?;
            is_data = true;
        } else {
            if let Some((_, name)) = keyword("@attribute") {
                headers.push(value(name, u8::is_ascii_whitespace).ok_or_else(unclosed)?.0.into_owned());
            }
            pending.extend_from_slice(b",\n");
        }
        if pending.len() > PENDING_BYTES {
            text.write_all(&pending)?;
            pending.clear();
        }
    }
    Ok(text.write_all(&pending)?)
}
