//! Weka's ARFF, as OpenML stores predictions. Every line stays on the line where it was.

use std::{
    borrow::Cow,
    io::{BufRead, Write},
};

use super::{AnyError, csv_writer};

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

pub fn to_csv(arff: impl BufRead, text: impl Write) -> Result<(), AnyError> {
    let mut writer = csv_writer(text);
    let (mut headers, mut is_data) = (Vec::new(), false);
    for (line, number) in arff.split(b'\n').zip(1..) {
        let line = line?;
        let mut rest = line.trim_ascii();
        let unclosed = || format!("line {number} opens a quote that is never closed");
        let keyword = |word: &str| {
            rest.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word.as_bytes()))
        };
        if is_data && rest.starts_with(b"{") {
            return Err(format!("line {number} is in the sparse form").into());
        } else if is_data && !matches!(rest, [] | [b'%', ..] | [0, ..]) {
            loop {
                let (cell, after) = value(rest, |&byte| byte == b',').ok_or_else(unclosed)?;
                writer.write_field(cell)?;
                let Some(next) = after.strip_prefix(b",") else { break };
                rest = next;
            }
            writer.write_record(None::<&[u8]>)?;
        } else if keyword("@data").is_some() {
            writer.write_record(&headers)?;
            is_data = true;
        } else {
            if let Some((_, name)) = keyword("@attribute") {
                headers.push(value(name, u8::is_ascii_whitespace).ok_or_else(unclosed)?.0.into_owned());
            }
            writer.write_record([""; 2])?;
        }
    }
    Ok(writer.flush()?)
}
