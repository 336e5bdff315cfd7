//! A program writes every record alike. Once one has been parsed, the next need only be held against it.

use itertools::Itertools;
use serde_json::value::RawValue;
use wide::u8x16;

use super::{
    entries::{holds_objects, is_list_of, is_object, leading},
    rows::Row,
};

/// The text before, between and after a record's values, each of which is one cell.
pub struct Layout<'a> {
    /// Each value's column, with the text before it.
    slots: Vec<(&'a str, usize)>,
    ending: &'a str,
    /// The last record's row. What the record did not give stays the same in the next.
    pub values: Vec<&'a str>,
}

fn is_one_cell(value: &str) -> bool {
    !is_object(value) && !holds_objects(value) && !is_list_of('"', value)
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

/// The length of the first value, if it is `d.ddd` or text without escapes.
#[inline(always)]
fn usual_length(json: &str) -> Option<usize> {
    match json.as_bytes() {
        [b'"', text @ ..] => {
            let is = |bytes: u8x16, byte| bytes.simd_eq(u8x16::splat(byte));
            let length = run(text, |bytes| is(bytes, b'"') | is(bytes, b'\\') | is_at_most(bytes, 0x1f))?;
            (text[length] == b'"').then_some(length + 2)
        }
        [b'0'..=b'9', b'.', decimals @ ..] => {
            let length = run(decimals, |bytes| !is_at_most(bytes - u8x16::splat(b'0'), 9))?;
            (length > 0 && !matches!(decimals[length], b'e' | b'E')).then_some(length + 2)
        }
        _ => None,
    }
}

impl<'a> Layout<'a> {
    /// `row` is what was made of `record`.
    pub fn of(record: &'a str, row: Row<'a>) -> Option<Self> {
        if row.has_named_scores || !row.values.iter().all(|value| is_one_cell(value)) {
            return None;
        }
        let starts = row.values.iter().map(|value| value.as_ptr().addr().wrapping_sub(record.as_ptr().addr()));
        let mut done = 0;
        let slot = |(start, column): (usize, usize)| {
            (&record[std::mem::replace(&mut done, start + row.values[column].len())..start], column)
        };
        let slots = starts.zip(0..).filter(|&(start, _)| start < record.len()).sorted_unstable().map(slot).collect();
        Some(Self { slots, ending: &record[done..], values: row.values })
    }

    /// Takes the first record's values and returns what follows it, if it is laid out like this.
    #[inline(never)]
    pub fn read(&mut self, mut json: &'a str) -> Option<&'a str> {
        for &(before, column) in &self.slots {
            json = json.strip_prefix(before)?;
            (self.values[column], json) = match usual_length(json) {
                Some(length) => json.split_at(length),
                None => {
                    let (value, rest) = leading::<&RawValue>(json).ok()?;
                    is_one_cell(value.get()).then_some((value.get(), rest))?
                }
            };
        }
        json.strip_prefix(self.ending)
    }
}
