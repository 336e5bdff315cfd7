//! What can be wrong with a row, and how to tell the file's owner.

use serde::{Deserialize, Serialize};

use crate::{
    input::limits,
    wording::{count, counted, quoted},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    /// Line breaks between the start of the piece and the row.
    pub line: u64,
    pub column: usize,
    pub problem: Problem,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Problem {
    UnclosedQuote,
    LongCell,
    LongRow,
    CellCount { expected: usize, found: usize },
    NotANumber(String),
    NotAProbability(String),
    NotAWeight(String),
    NotACount(String),
    ListLength { expected: usize, found: usize },
    TooManyValues,
}

impl Problem {
    /// `place` is such as "Line 7", and `column` is the header.
    pub fn describe(&self, place: &str, column: &str) -> String {
        let at = format!("{place}, column {}", quoted(column));
        match self {
            Self::UnclosedQuote => format!("{at}: a quote opens and is never closed. Close it, or remove it."),
            Self::LongCell => format!(
                "{at}: the cell is longer than the limit of 1 MB. Look for a quote that is never closed, or remove \
                 the column."
            ),
            Self::LongRow => format!(
                "{place} is longer than the limit of {} MB. Save the predictions with one row on each line.",
                limits::ROW_BYTES / 1_000_000
            ),
            Self::CellCount { expected, found } if found < expected => format!(
                "{place} has {} where the header has {expected}, so column {} is missing. Complete the row, or \
                 remove it.",
                counted(*found, "cell"),
                quoted(column)
            ),
            Self::CellCount { expected, found } => format!(
                "{place} has {found} cells where the header has {expected}: there is more after column {}. Put \
                 quotes around any cell that contains the separator.",
                quoted(column)
            ),
            Self::NotANumber(text) => {
                format!("{at}: {} is not a number. Correct it, leave it empty, or ignore the column.", quoted(text))
            }
            Self::NotAProbability(text) => format!(
                "{at}: {} is not a probability, which runs from 0 to 1. Correct it, or mark the columns as logits.",
                quoted(text)
            ),
            Self::NotAWeight(text) => format!(
                "{at}: {} is not a weight, which is a number of 0 or more. Correct it, or ignore the column.",
                quoted(text)
            ),
            Self::NotACount(text) => format!(
                "{at}: {} is not a count, which is a whole number of 0 or more. Correct it, or use the column as a \
                 case weight.",
                quoted(text)
            ),
            Self::ListLength { expected, found } => format!(
                "{at}: the list has {} where earlier rows have {expected}. Save one for every class.",
                counted(*found, "number")
            ),
            Self::TooManyValues => format!(
                "Column {} has more than {} different values, so it cannot hold classes (the limit is {}), models \
                 or resamples. If it holds ids or a regression's continuous values, choose another column.",
                quoted(column),
                count(limits::DISTINCT_VALUES as f64),
                count(limits::CLASSES as f64)
            ),
        }
    }
}
