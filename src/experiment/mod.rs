//! A teaching bench: two small models, trained and resampled on small data.
//!
//! A run writes a predictions file like any other, so it is scored, shown and saved by the code that handles files.

mod data;
pub mod knn;
pub mod multinomial;
mod resampling;

pub use data::{Data, Dataset, apportion};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
pub use resampling::{Resampling, Split};
use serde::{Deserialize, Serialize};

use crate::{
    metrics::intervals::Random,
    wording::{count, counted, quoted},
};

const MOST_PREDICTIONS: usize = 2_000_000;
/// Training rows × classes, summed over all the regressions of one run.
const MOST_FITTED_CELLS: usize = 6_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Experiment {
    pub data: Data,
    /// One class, and the percentage of its rows to keep.
    pub thinning: (usize, usize),
    pub resampling: Resampling,
    pub model: Model,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Model {
    NearestNeighbours { smallest_k: usize, largest_k: usize },
    Multinomial { decays: Vec<f64> },
}

pub struct Outcome {
    pub csv: Vec<u8>,
    pub notices: Vec<String>,
}

impl Model {
    /// A regression with a list of decays as it was typed. What is not a number becomes NaN, which a run refuses.
    pub fn with_decays(typed: &str) -> Self {
        let items = typed.split([';', ' ']).map(|item| item.trim_matches(',')).filter(|item| !item.is_empty());
        // Where something else separates the items, as in "0,1; 0,5", a comma inside one is its decimal mark.
        let has_decimal_commas = items.clone().count() > 1 && !typed.contains('.');
        let list = items.map(|item| item.replace(',', if has_decimal_commas { "." } else { " " })).join(" ");
        Self::Multinomial { decays: list.split_whitespace().map(|item| item.parse().unwrap_or(f64::NAN)).collect() }
    }

    fn parameter(&self) -> (&'static str, Vec<f64>) {
        match self {
            &Self::NearestNeighbours { smallest_k, largest_k } => {
                ("k", (smallest_k..=largest_k).take(MOST_PREDICTIONS).map(|k| k as f64).collect())
            }
            Self::Multinomial { decays } => {
                ("decay", decays.iter().copied().sorted_by(f64::total_cmp).dedup().collect())
            }
        }
    }
}

impl Experiment {
    /// k-nearest neighbours on iris, k from 1 to 30, under 10-fold cross-validation repeated 15 times.
    pub fn knn_preset() -> Self {
        Self {
            data: Data::Iris,
            thinning: (1, 100),
            resampling: Resampling::CrossValidation { folds: 10, repeats: 15 },
            model: Model::NearestNeighbours { smallest_k: 1, largest_k: 30 },
            seed: 1,
        }
    }

    /// Unpenalised multinomial regression on iris, with a stratified 70/30 split.
    pub fn multinomial_preset() -> Self {
        Self {
            resampling: Resampling::Split { training_percent: 70 },
            model: Model::Multinomial { decays: vec![0.0] },
            ..Self::knn_preset()
        }
    }

    pub fn dataset(&self) -> Result<Dataset, String> {
        Ok(self.data.make(self.seed)?.thinned(self.thinning.0, self.thinning.1, self.seed))
    }

    /// The data and its splits, or what is wrong with the experiment.
    pub fn prepare(&self) -> Result<(Dataset, Vec<Split>), String> {
        let dataset = self.dataset()?;
        if let Some((class, size)) =
            dataset.class_sizes().into_iter().enumerate().find(|&(_, size)| size < self.resampling.fewest_rows())
        {
            return Err(format!(
                "{} has only {}, and this resampling needs {} in every class. Keep more of its rows, or use fewer folds.",
                quoted(&dataset.classes[class]),
                counted(size, "row"),
                self.resampling.fewest_rows()
            ));
        }
        let splits = self.resampling.splits(&dataset, self.seed)?;
        let settings = self.model.parameter().1.len();
        let training = splits.iter().map(|split| split.training.len());
        let smallest = training.clone().min().unwrap_or(0);
        let predictions = splits.iter().map(|split| split.test.len()).sum::<usize>().saturating_mul(settings);
        Err(match &self.model {
            Model::NearestNeighbours { smallest_k, largest_k } if !(1..=*largest_k).contains(smallest_k) => {
                "k must start at 1 or more, and end no lower than it starts.".to_owned()
            }
            Model::NearestNeighbours { largest_k, .. } if *largest_k > smallest => {
                format!(
                    "k goes up to {largest_k}, but a training set has only {}. Lower the largest k.",
                    counted(smallest, "row")
                )
            }
            Model::Multinomial { decays }
                if decays.is_empty() || !decays.iter().all(|decay| (0.0..=1e6).contains(decay)) =>
            {
                "Give the weight decays as numbers from 0 to 1,000,000, separated by commas.".to_owned()
            }
            Model::Multinomial { .. }
                if training.sum::<usize>() * dataset.classes.len() * settings > MOST_FITTED_CELLS =>
            {
                format!(
                    "This is past the limit of {} for training rows × classes × fits. Use fewer rows, resamples or decays.",
                    count(MOST_FITTED_CELLS as f64)
                )
            }
            _ if predictions > MOST_PREDICTIONS => format!(
                "This would make {}, and the limit is {}. Use fewer rows, resamples or settings.",
                counted(predictions, "prediction"),
                count(MOST_PREDICTIONS as f64)
            ),
            _ => return Ok((dataset, splits)),
        })
    }

    /// `progress` is told the share that is done.
    pub fn run(&self, mut progress: impl FnMut(f64)) -> Result<Outcome, String> {
        let (dataset, splits) = self.prepare()?;
        let (parameter, settings) = self.model.parameter();
        let class_count = dataset.classes.len();
        let scores = dataset.classes.iter().map(|class| format!("prob_{class}")).join(",");
        let mut csv = format!("row_id,resample,param_{parameter},truth,prediction,{scores}\n").into_bytes();
        let setting_texts = settings.iter().map(f64::to_string).collect_vec();
        let neighbours = matches!(self.model, Model::NearestNeighbours { .. }).then(|| knn::Neighbours::new(&dataset));
        let (mut random, mut unconverged) = (Random::seed_from_u64(self.seed), Vec::new());
        for (done, split) in splits.iter().enumerate() {
            // For each setting, the test rows' probabilities end to end.
            let probabilities: Vec<Vec<f64>> = match (&self.model, &neighbours) {
                (&Model::NearestNeighbours { smallest_k, largest_k }, Some(neighbours)) => {
                    neighbours.predict(split, smallest_k..=largest_k)
                }
                _ => {
                    let fits =
                        settings.iter().map(|&decay| (decay, multinomial::Fit::new(&dataset, &split.training, decay)));
                    let fits = fits.inspect(|(decay, fit)| unconverged.extend((!fit.has_converged).then_some(*decay)));
                    fits.map(|(_, fit)| fit.predict(&dataset, &split.test)).collect()
                }
            };
            let starts = split.test.iter().map(|row| format!("{},{},", row + 1, split.name)).collect_vec();
            for (setting, probabilities) in setting_texts.iter().zip(probabilities) {
                for ((&row, start), scores) in
                    split.test.iter().zip(&starts).zip(probabilities.chunks_exact(class_count))
                {
                    let predicted = &dataset.classes[most_probable(scores, &mut random)];
                    for text in [start, setting, ",", &dataset.classes[dataset.labels[row]], ",", predicted] {
                        csv.extend(text.as_bytes());
                    }
                    for &score in scores {
                        csv.push(b',');
                        csv.extend(zmij::Buffer::new().format(score).as_bytes());
                    }
                    csv.push(b'\n');
                }
            }
            progress((done + 1) as f64 / splits.len() as f64);
        }
        let notice = (!unconverged.is_empty()).then(|| {
            format!(
                "{} of {} did not converge (decay {}). With no decay and a class that can be separated from the rest, \
                 the weights grow for ever, so the fit stops where the loss no longer falls.",
                count(unconverged.len() as f64),
                counted(splits.len() * settings.len(), "fit"),
                unconverged.iter().map(f64::to_string).unique().join(", ")
            )
        });
        Ok(Outcome { csv, notices: notice.into_iter().collect() })
    }
}

/// A tie is broken at random, as in caret.
fn most_probable(scores: &[f64], random: &mut Random) -> usize {
    let top = scores.iter().copied().fold(0.0, f64::max);
    let mut tied = scores.iter().positions(|&score| score == top);
    let ties = tied.clone().count();
    tied.nth(if ties > 1 { random.random_range(0..ties) } else { 0 }).unwrap_or(0)
}
