//! A program writes every record alike. Once one has been parsed, the next need only be held against it.

use std::borrow::Cow;

use serde_json::value::RawValue;
use wide::u8x16;

use super::entries::{Entry, cell, is_list_of, is_object, leading};

/// The text before, between and after a record's values, each of which is one cell.
pub struct Layout<'a> {
    before_values: Vec<&'a str>,
    ending: &'a str,
}

fn is_one_cell(value: &RawValue) -> bool {
    !is_object(value) && !is_list_of('{', value) && !is_list_of('"', value)
}

/// How many bytes come before the first that `stops`. It gives up near the end of the text.
#[inline(always)]
fn run(bytes: &[u8], stops: impl Fn(u8x16) -> u8x16) -> Option<usize> {
    bytes.as_chunks::<16>().0.iter().enumerate().find_map(|(index, &sixteen)| {
        let found = stops(u8x16::from_array(sixteen)).to_bitmask();
        (found != 0).then(|| 16 * index + found.trailing_zeros() as usize)
    })
}

#[inline(always)]
fn is_at_most(bytes: u8x16, most: u8) -> u8x16 {
    bytes.min(u8x16::splat(most)).simd_eq(bytes)
}

/// The first value and its length, if it is `d.ddd` or text without escapes.
#[inline(always)]
fn usual_value(json: &str) -> Option<(&str, usize)> {
    match json.as_bytes() {
        [b'"', text @ ..] => {
            let is = |bytes: u8x16, byte| bytes.simd_eq(u8x16::splat(byte));
            let length = run(text, |bytes| is(bytes, b'"') | is(bytes, b'\\') | is_at_most(bytes, 0x1f))?;
            (text[length] == b'"').then(|| (&json[1..=length], length + 2))
        }
        [b'0'..=b'9', b'.', decimals @ ..] => {
            let length = run(decimals, |bytes| !is_at_most(bytes - u8x16::splat(b'0'), 9))?;
            (length > 0 && !matches!(decimals[length], b'e' | b'E')).then(|| (&json[..length + 2], length + 2))
        }
        _ => None,
    }
}

impl<'a> Layout<'a> {
    /// `entries` are what was parsed from `record`.
    pub fn of(record: &'a str, entries: &[Entry<'a>]) -> Option<Self> {
        let mut done = 0;
        let before = |(_, value): &Entry| {
            let start = value.get().as_ptr().addr() - record.as_ptr().addr();
            is_one_cell(value).then(|| &record[std::mem::replace(&mut done, start + value.get().len())..start])
        };
        Some(Self { before_values: entries.iter().map(before).collect::<Option<_>>()?, ending: &record[done..] })
    }

    /// Puts the first record's values in `cells` and returns what follows it, if it is laid out like this.
    #[inline(never)]
    pub fn read(&self, mut json: &'a str, cells: &mut Vec<Cow<'a, str>>) -> Option<&'a str> {
        cells.clear();
        for before in &self.before_values {
            json = json.strip_prefix(before)?;
            if let Some((text, length)) = usual_value(json) {
                cells.push(text.into());
                json = &json[length..];
            } else {
                let (value, rest) = leading::<&RawValue>(json).filter(|(value, _)| is_one_cell(value))?;
                cells.push(cell(value));
                json = rest;
            }
        }
        json.strip_prefix(self.ending)
    }
}
