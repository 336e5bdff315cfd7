//! Seeded ways of splitting rows into training and test sets.

use itertools::Itertools;
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use serde::{Deserialize, Serialize};

use super::Dataset;
use crate::metrics::intervals::Random;

const MOST_RESAMPLES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resampling {
    Split {
        training_percent: usize,
    },
    CrossValidation {
        folds: usize,
        repeats: usize,
    },
    /// Scored on the rows that each sample left out.
    Bootstrap {
        samples: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    pub name: String,
    /// The bootstrap repeats rows.
    pub training: Vec<usize>,
    pub test: Vec<usize>,
}

impl Split {
    /// Trains on every row that is not tested.
    pub fn holding_out(name: String, test: Vec<usize>, row_count: usize) -> Self {
        Self { name, training: others(&test, row_count), test: test.into_iter().sorted().collect() }
    }
}

fn others(rows: &[usize], row_count: usize) -> Vec<usize> {
    let mut is_other = vec![true; row_count];
    rows.iter().for_each(|&row| is_other[row] = false);
    is_other.into_iter().positions(|is_other| is_other).collect()
}

impl Resampling {
    /// The rows that each class must have.
    pub fn fewest_rows(self) -> usize {
        if let Self::CrossValidation { folds, .. } = self { folds } else { 2 }
    }

    pub fn splits(self, dataset: &Dataset, seed: u64) -> Result<Vec<Split>, String> {
        let row_count = dataset.labels.len();
        let mut random = Random::seed_from_u64(seed);
        let mut shuffled_classes = || {
            let mut classes = (0..dataset.classes.len()).map(|class| dataset.rows_of(class)).collect_vec();
            classes.iter_mut().for_each(|rows| rows.shuffle(&mut random));
            classes
        };
        match self {
            Self::Split { training_percent: percent @ 5..=95 } => {
                let held_out =
                    |rows: Vec<usize>| rows[(rows.len() * percent / 100).clamp(1, rows.len() - 1)..].to_vec();
                Ok(vec![Split::holding_out(
                    "Test".to_owned(),
                    shuffled_classes().into_iter().flat_map(held_out).collect(),
                    row_count,
                )])
            }
            Self::CrossValidation { folds: folds @ 2.., repeats: repeats @ 1.. }
                if folds.saturating_mul(repeats) <= MOST_RESAMPLES =>
            {
                let repeat = |repeat: usize| {
                    // Dealing the classes one after another keeps both their shares and the folds' sizes even.
                    let dealt = shuffled_classes().concat();
                    (0..folds).map(move |fold| {
                        let name = format!("Fold{:02}.Rep{repeat:02}", fold + 1);
                        Split::holding_out(name, dealt.iter().copied().skip(fold).step_by(folds).collect(), row_count)
                    })
                };
                Ok((1..=repeats).flat_map(repeat).collect())
            }
            Self::Bootstrap { samples: samples @ 2..=MOST_RESAMPLES } => {
                let sample = |number: usize| {
                    let training = (0..row_count).map(|_| random.random_range(0..row_count)).collect_vec();
                    Split { name: format!("Bootstrap{number:03}"), test: others(&training, row_count), training }
                };
                Ok((1..=samples).map(sample).collect())
            }
            Self::Split { .. } => Err("The training share must be from 5% to 95%.".to_owned()),
            _ => Err(
                "Use at least 2 folds or samples and 1 repeat, and no more than the limit of 1,000 resamples in all."
                    .to_owned(),
            ),
        }
    }
}
