//! Why a file was not scored, and what the file made us want to say even though it was.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Sheet, limits};
use crate::wording::{count, counted, quoted};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// The cause and the way out.
    pub message: String,
    pub remedy: Remedy,
    /// The columns as they were read, when the file got that far.
    pub sheet: Option<Box<Sheet>>,
}

/// What the page should offer beside the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Remedy {
    MendFile,
    ChooseColumns,
    ChooseMatrixAxis,
    SavePredictions,
    /// Try again with a build that has the `tables` feature.
    UseTables,
}

impl Refusal {
    pub fn new(message: impl Into<String>) -> Self {
        Self::with(Remedy::MendFile, message)
    }

    pub fn with(remedy: Remedy, message: impl Into<String>) -> Self {
        Self { message: message.into(), remedy, sheet: None }
    }

    /// A library's complaint about a file of its format, unless the error is a refusal already.
    pub(super) fn unreadable(format: &str, error: impl Into<Box<dyn std::error::Error>>) -> Self {
        let complain = |error| {
            Self::new(format!(
                "This {format} file cannot be read ({error}). It may be damaged or cut short: save it again, or as CSV."
            ))
        };
        error.into().downcast().map_or_else(complain, |own| *own)
    }

    pub(super) fn finished_scores(column: &str) -> Self {
        Self::with(
            Remedy::SavePredictions,
            format!(
                "This is a table of finished scores (it has a column {}), not of predictions. Save each row's truth \
                 and prediction instead.",
                quoted(column)
            ),
        )
    }

    pub(super) fn no_rows() -> Self {
        Self::new("The file has only a header and no rows. Save the predictions again.")
    }

    pub(super) fn too_many_rows() -> Self {
        Self::new(format!(
            "The file has more than {}, which is the limit. Count the rows by truth and prediction where they are \
             stored, and open the counts (truth, prediction, n).",
            counted(limits::ROWS, "row")
        ))
    }

    pub(super) fn too_many_probabilities() -> Self {
        Self::with(
            Remedy::ChooseColumns,
            format!(
                "The file has more than {} probabilities, which is the limit. Ignore the probability columns, or \
                 open fewer rows.",
                count(limits::PROBABILITIES as f64)
            ),
        )
    }

    pub(super) fn too_many_classes() -> Self {
        Self::with(
            Remedy::ChooseColumns,
            format!(
                "The labels hold more than {}, which is the limit. If they are ids or continuous values, as in a \
                 regression, choose the columns that hold classes.",
                counted(limits::CLASSES, "class")
            ),
        )
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub text: String,
    /// The other reading, when there is one.
    pub alternative: Option<Alternative>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Alternative {
    MergeCase(bool),
    NaIsClass(bool),
    /// Use this column as case weights.
    WeighBy(usize),
}

impl From<String> for Notice {
    fn from(text: String) -> Self {
        Self { text, alternative: None }
    }
}
