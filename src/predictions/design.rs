//! How a candidate was resampled, which decides what can be said about uncertainty.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Design {
    /// No resamples, and one prediction a row.
    TestSet,
    /// Every row is scored once in each repeat.
    CrossValidation { folds: usize, repeats: usize },
    /// The bootstrap or repeated random splits: rows are scored any number of times.
    Bootstrap,
    /// Rows are, or may be, scored more than once, in no pattern that the file shows.
    Overlapping,
}

impl Design {
    /// Whether all the rows together are independent trials, as a binomial interval assumes.
    pub fn scores_rows_once(self) -> bool {
        matches!(self, Self::TestSet | Self::CrossValidation { repeats: 1, .. })
    }

    /// A fold's test rows for each of its training rows, on which the Nadeau–Bengio correction rests.
    pub fn test_to_training(self) -> Option<f64> {
        match self {
            Self::CrossValidation { folds, .. } if folds > 1 => Some(1.0 / (folds - 1) as f64),
            _ => None,
        }
    }

    pub fn describe(self) -> String {
        match self {
            Self::TestSet => "one test set".to_owned(),
            Self::CrossValidation { folds, repeats: 1 } => format!("{folds}-fold cross-validation"),
            Self::CrossValidation { folds, repeats } => format!("{folds}-fold cross-validation × {repeats}"),
            Self::Bootstrap => "bootstrap or random splits".to_owned(),
            Self::Overlapping => "resamples that may share rows".to_owned(),
        }
    }
}
