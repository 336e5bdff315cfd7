//! Weka's ARFF, as OpenML stores predictions. Every line stays on the line where it was.

use std::{
    borrow::Cow,
    io::{BufRead, Write},
};

use super::AnyError;
use crate::input::Refusal;

const PENDING_BYTES: usize = 1 << 18;

/// The value at the start of the text, bare or in either kind of quotes, and what follows it.
fn value(text: &[u8], is_end: impl Fn(&u8) -> bool) -> Option<(Cow<'_, [u8]>, &[u8])> {
    let text = text.trim_ascii_start();
    let Some((&quote @ (b'\'' | b'"'), quoted)) = text.split_first() else {
        let is_comment = |at: usize| text[at] == b'%' && at > 0 && text[at - 1].is_ascii_whitespace();
        let end = (0..text.len()).find(|&at| is_end(&text[at]) || is_comment(at));
        let (bare, rest) = text.split_at(end.unwrap_or(text.len()));
        return Some((if bare.trim_ascii() == b"?" { &[] } else { bare.trim_ascii() }.into(), rest));
    };
    let (mut bytes, mut value) = (quoted.iter(), Vec::new());
    loop {
        match *bytes.next()? {
            // A line break would move every later row's number.
            b'\\' => value.push(Some(*bytes.next()?).filter(|byte| !b"nrt".contains(byte)).unwrap_or(b' ')),
            byte if byte == quote => return Some((value.into(), bytes.as_slice().trim_ascii_start())),
            byte => value.push(byte),
        }
    }
}

/// Whether a row means the same as CSV, which most do.
fn is_csv_already(row: &[u8]) -> bool {
    let quotes = memchr::memchr_iter(b'"', row).count();
    memchr::memchr3(b'\'', b'\\', b'?', row).is_none()
        && memchr::memchr3(b' ', b'\t', b'%', row).is_none()
        && quotes.is_multiple_of(2)
}

/// Commas separate the cells, or else spaces or tabs do. A comment may follow them.
fn cells(row: &[u8], width: usize) -> Option<Vec<Cow<'_, [u8]>>> {
    let split = |is_separator: fn(&u8) -> bool| {
        let (mut cells, mut rest) = (Vec::new(), row);
        loop {
            let (cell, after) = value(rest, is_separator)?;
            cells.push(cell);
            rest = after.trim_ascii_start();
            if matches!(rest, [] | [b'%', ..]) {
                return Some(cells);
            }
            rest = rest.strip_prefix(b",").unwrap_or(rest);
        }
    };
    let by_commas = split(|&byte| byte == b',')?;
    if by_commas.len() < width { split(|&byte| byte == b',' || byte.is_ascii_whitespace()) } else { Some(by_commas) }
}

fn push_row(cells: &[impl AsRef<[u8]>], text: &mut Vec<u8>) -> csv::Result<()> {
    csv::WriterBuilder::new().buffer_capacity(512).from_writer(text).write_record(cells)
}

#[derive(Default)]
struct Converter {
    headers: Vec<Vec<u8>>,
    is_data: bool,
    lines: usize,
    text: Vec<u8>,
}

impl Converter {
    fn push_line(&mut self, line: &[u8]) -> Result<(), AnyError> {
        self.lines += 1;
        let refused = |problem: &str| Refusal::new(format!("Line {} of this ARFF file {problem}.", self.lines));
        let unclosed = || refused("opens a quote that is never closed. Close it, or remove it");
        let keyword = |word: &str| {
            line.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word.as_bytes()))
        };
        let is_row = self.is_data && !matches!(line, [] | [b'%', ..] | [0, ..]);
        if is_row && line.ends_with(b"}") {
            return Err(refused(
                "is in the sparse form, or has a weight in braces. Save it in the dense form, or as CSV",
            )
            .into());
        } else if is_row && is_csv_already(line) {
            self.text.extend_from_slice(line);
            self.text.push(b'\n');
        } else if is_row {
            push_row(&cells(line, self.headers.len()).ok_or_else(unclosed)?, &mut self.text)?;
        } else if keyword("@data").is_some() {
            push_row(&self.headers, &mut self.text)?;
            self.is_data = true;
        } else {
            if let Some((_, name)) = keyword("@attribute") {
                self.headers.push(value(name, u8::is_ascii_whitespace).ok_or_else(unclosed)?.0.into_owned());
            }
            self.text.extend_from_slice(b",\n");
        }
        Ok(())
    }
}

pub fn to_csv(mut arff: impl BufRead, mut text: impl Write) -> Result<(), AnyError> {
    let (mut converter, mut buffer) = (Converter::default(), Vec::new());
    while arff.read_until(b'\n', &mut buffer)? > 0 {
        let lines = buffer.trim_ascii_end();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\r', lines).chain([lines.len()]) {
            converter.push_line(lines[std::mem::replace(&mut start, end + 1)..end].trim_ascii())?;
        }
        buffer.clear();
        if converter.text.len() > PENDING_BYTES {
            text.write_all(&converter.text)?;
            converter.text.clear();
        }
    }
    Ok(text.write_all(&converter.text)?)
}
