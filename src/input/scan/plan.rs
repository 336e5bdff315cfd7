//! What a reader does with each column.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dialect {
    pub delimiter: u8,
    pub decimal_mark: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Skip,
    /// Store a small integer for each distinct text, in this slot of the piece.
    Code(u16),
    /// The same, until the column proves to have many values. Then it is dropped.
    Spare(u16),
    Score,
    /// All the row's scores, in one cell.
    ScoreList,
    Weight,
    Count,
    Id,
}

/// What the numbers in the score columns are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scale {
    Probability,
    Percent,
    Logit,
}

/// What is left to scan once every other container is off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Format {
    Delimited,
    #[cfg(feature = "tables")]
    Parquet(crate::input::containers::Parquet),
}

impl Format {
    /// The first place from this one on where a piece may end.
    pub fn cut_from(&self, offset: u64) -> u64 {
        match self {
            Self::Delimited => offset,
            #[cfg(feature = "tables")]
            Self::Parquet(parquet) => parquet.group_start_from(offset),
        }
    }
}

/// How long some work on a file takes, beside fetching its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// No more than about twice as long.
    Light,
    Heavy,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub format: Format,
    pub dialect: Dialect,
    pub actions: Vec<Action>,
    pub score_width: usize,
    pub scale: Scale,
    /// Whether a row holds the scores of several models, which stay as they were read until the table is split.
    pub is_joint: bool,
    /// The header's bytes. Files that were appended to one another repeat it.
    pub header_line: Vec<u8>,
    pub typical_row_bytes: usize,
    /// Whether a line break inside a cell adds to the numbers of later rows. Records and a sheet's rows ignore it.
    pub counts_inner_breaks: bool,
    pub file_bytes: u64,
}

impl Plan {
    /// The columns that are stored as codes, in the order of their slots.
    pub fn coded_columns(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.actions.len()).filter(|&column| matches!(self.actions[column], Action::Code(_) | Action::Spare(_)))
    }

    pub fn effort(&self) -> Effort {
        // A short score takes as long to read as a long one, and less to fetch.
        let has_usual_scores = self.scale == Scale::Probability
            && !self.actions.contains(&Action::ScoreList)
            && self.typical_row_bytes >= 6 * self.score_width;
        if self.format == Format::Delimited && has_usual_scores { Effort::Light } else { Effort::Heavy }
    }

    pub fn likely_probabilities(&self) -> u64 {
        self.file_bytes / self.typical_row_bytes.max(1) as u64 * self.score_width as u64
    }

    /// The same rows, with nothing stored.
    pub fn for_counting(&self) -> Self {
        Self { actions: vec![Action::Skip; self.actions.len()], score_width: 0, ..self.clone() }
    }

    /// A little more than the rows that so many bytes should hold, so that columns seldom grow by copying.
    pub fn room_for(&self, bytes: u64) -> usize {
        (bytes / self.typical_row_bytes.max(1) as u64 * 17 / 16).min(16_000_000) as usize + 4
    }
}
