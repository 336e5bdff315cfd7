//! A candidate's figure with the uncertainty that its design supports.

use std::cell::Cell;

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{Analysis, engine};
use crate::{
    metrics::{
        Classes, Convention, Figure, Need, Scorer, Value,
        intervals::{self, Drawing, Interval},
    },
    predictions::{Design, Predictions, Rows},
};

const MOST_BATCHES: usize = 20;
const FEWEST_BATCHES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Basis {
    /// All of a candidate's rows together.
    Pooled,
    /// The mean of the figure within each resample.
    Resampled,
}

impl Basis {
    pub fn title(self) -> &'static str {
        ["all rows pooled", "mean of resamples"][self as usize]
    }
}

/// Over the resamples in which a figure is defined.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub mean: Option<f64>,
    pub sd: Option<f64>,
    /// As the tools report it, with no correction for overlapping training sets.
    pub std_err: Option<f64>,
    pub n: usize,
}

impl Summary {
    pub fn of(values: impl Iterator<Item = f64> + Clone) -> Self {
        let n = values.clone().count();
        let mean = (n > 0).then(|| values.clone().sum::<f64>() / n as f64);
        let squares = |mean: f64| values.map(|value| (value - mean).powi(2)).sum::<f64>();
        let sd = mean.filter(|_| n > 1).map(|mean| (squares(mean) / (n - 1) as f64).sqrt());
        Self { mean, sd, std_err: sd.map(|sd| sd / (n as f64).sqrt()), n }
    }

    /// Nadeau and Bengio's standard error, which allows for folds sharing their training rows.
    pub fn corrected_std_err(&self, test_to_training: f64) -> Option<f64> {
        Some(self.sd? * (1.0 / self.n as f64 + test_to_training).sqrt())
    }

    /// Student's t on this many values.
    pub(super) fn student(&self) -> Option<StudentsT> {
        StudentsT::new(0.0, 1.0, self.n.checked_sub(1)? as f64).ok()
    }

    /// Half the width of a 95% interval with this standard error.
    pub(super) fn reach(&self, std_err: f64) -> Option<f64> {
        // Finding the quantile takes longer than scoring a fold, and every candidate wants the same one.
        thread_local!(static LAST: Cell<Option<(usize, f64)>> = const { Cell::new(None) });
        if LAST.get().is_none_or(|(n, _)| n != self.n) {
            LAST.set(Some((self.n, self.student()?.inverse_cdf(0.975))));
        }
        LAST.get().map(|(_, quantile)| quantile * std_err)
    }
}

/// Where an interval comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Band {
    Rows,
    Corrected,
    Spread,
}

impl Band {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Rows => "95% interval from the rows",
            Self::Corrected => "95% interval from the folds, with the Nadeau–Bengio correction",
            Self::Spread => "spread of the resamples, ± 1 standard deviation",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// `None` where it is undefined, or the candidate cannot give it.
    pub value: Option<f64>,
    pub interval: Option<(Interval, Band)>,
    pub summary: Option<Summary>,
    /// The defined values within resamples.
    pub points: Vec<f64>,
}

/// Estimates that lack only the intervals that come from draws.
pub struct Estimating {
    estimates: Vec<Estimate>,
    drawing: Option<Drawing>,
}

impl Estimating {
    /// Makes one draw, unless all have been made.
    pub fn advance(&mut self, classes: &Classes) -> Option<()> {
        self.drawing.as_mut()?.advance(classes)
    }

    pub fn finish(mut self, classes: &Classes) -> Vec<Estimate> {
        let drawn = self.drawing.into_iter().flat_map(|drawing| drawing.finish(classes));
        for (estimate, drawn) in self.estimates.iter_mut().zip(drawn) {
            estimate.interval = drawn.map(|interval| (interval, Band::Rows)).or(estimate.interval);
        }
        self.estimates
    }
}

/// One figure for every candidate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub figure: Figure,
    pub basis: Basis,
    /// How many resamples the file has.
    pub resamples: usize,
    pub estimates: Vec<Estimate>,
}

impl Series {
    /// Why this candidate's mean is not to be taken at face value, if it is not.
    pub fn flag(&self, candidate: usize) -> Option<String> {
        let defined = self.estimates[candidate].summary?.n;
        (defined < self.resamples).then(|| format!("rests on {defined} of {} resamples", self.resamples))
    }
}

/// Deals rows into batches with the same mix of classes, as places among the rows. A figure's spread over the batches
/// gives its standard error.
pub(super) fn deal(predictions: &Predictions, rows: impl Iterator<Item = usize> + Clone) -> Option<Vec<Rows>> {
    let mut seen = vec![0_usize; predictions.classes.count()];
    rows.clone().for_each(|row| seen[usize::from(predictions.truth[row])] += 1);
    let smallest = seen.iter().copied().filter(|&size| size > 0).min()?;
    let batches = Some(smallest.min(MOST_BATCHES))
        .filter(|&batches| batches >= FEWEST_BATCHES && predictions.weights.is_none())?;
    // With large classes, whole stretches of rows mix them well enough, and are much quicker to score.
    let stretch = smallest / (5 * MOST_BATCHES);
    let mut dealt = vec![Rows::default(); batches];
    for (place, row) in rows.enumerate() {
        let turn = &mut seen[usize::from(predictions.truth[row])];
        *turn += 1;
        dealt[if stretch > 1 { place / stretch } else { *turn } % batches].push(place..place + 1);
    }
    Some(dealt)
}

/// Whether a figure needs probabilities, so that the matrix's cells cannot give it an interval, but batches can.
fn is_batched(figure: Figure) -> bool {
    !matches!(figure.need(), Need::Labels | Need::Trials | Need::Calibration)
}

fn batch_interval(figure: Figure, value: f64, in_batches: impl IntoIterator<Item = Option<f64>>) -> Option<Interval> {
    let summary = Summary::of(in_batches.into_iter().collect::<Option<Vec<_>>>()?.into_iter());
    let reach = summary.reach(summary.std_err.filter(|&error| error > 0.0)?)?;
    Some(Interval::around(value, reach).within(figure))
}

impl Analysis {
    /// The figure on some of a candidate's rows.
    pub(super) fn value_on(
        &self,
        candidate: usize,
        rows: &Rows,
        figure: Figure,
        convention: Convention,
    ) -> Option<f64> {
        let (predictions, own) = (&self.predictions, &self.candidates[candidate]);
        let mut evidence = engine::count(predictions, own, rows, false);
        engine::measure(predictions, own, rows, &mut evidence, figure.need());
        Scorer::new(&predictions.classes, &evidence, convention).number(figure)
    }

    /// What `read` finds in each batch of a candidate's rows.
    fn in_batches<T>(
        &mut self,
        candidate: usize,
        need: Need,
        convention: Convention,
        read: impl Fn(Scorer) -> T,
    ) -> Vec<T> {
        let (predictions, own) = (&self.predictions, &self.candidates[candidate]);
        let batches = self.caches[candidate].batches.get_or_insert_with(|| {
            let rows: Vec<usize> = own.rows.iter().collect();
            let batches = deal(predictions, rows.iter().copied()).into_iter().flatten();
            let batches = batches.map(|places| places.iter().map(|place| rows[place]).collect());
            batches.map(|rows| (engine::count(predictions, own, &rows, false), rows)).collect()
        });
        let found = batches.iter_mut().map(|(evidence, rows)| {
            engine::measure(predictions, own, rows, evidence, need);
            read(Scorer::new(&predictions.classes, evidence, convention))
        });
        found.collect()
    }

    /// For each figure, an interval for each class.
    pub fn class_intervals(
        &mut self,
        candidate: usize,
        figures: &[Figure],
        convention: Convention,
    ) -> Vec<Vec<Option<Interval>>> {
        let scorer = self.pooled_scorer(candidate, figures.iter().map(|figure| figure.need()), convention);
        let mut all = intervals::of_classes(&scorer, figures);
        let is_wanted = |figure: Figure| scorer.evidence.counts_are_trials && is_batched(figure);
        let pooled: Vec<_> =
            figures.iter().map(|&figure| is_wanted(figure).then(|| scorer.class_scores(figure))?).collect();
        for ((&figure, pooled), intervals) in figures.iter().zip(pooled).zip(&mut all) {
            let Some(pooled) = pooled else { continue };
            let batches = self.in_batches(candidate, figure.need(), convention, |scorer| scorer.class_scores(figure));
            let of_class = |(class, value): (usize, &Value)| {
                batch_interval(
                    figure,
                    value.number()?,
                    batches.iter().map(|scores| scores.as_ref()?.values[class].number()),
                )
            };
            *intervals = pooled.values.iter().enumerate().map(of_class).collect();
        }
        all
    }

    /// `among` is how many candidates are being given intervals together, or 0 for no intervals from the rows.
    pub fn estimates(
        &mut self,
        candidate: usize,
        figures: &[Figure],
        convention: Convention,
        basis: Basis,
        among: usize,
    ) -> Vec<Estimate> {
        self.begin_estimates(candidate, figures, convention, basis, among).finish(&self.predictions.classes)
    }

    /// [`Self::estimates`], but for the draws.
    pub fn begin_estimates(
        &mut self,
        candidate: usize,
        figures: &[Figure],
        convention: Convention,
        basis: Basis,
        among: usize,
    ) -> Estimating {
        if basis == Basis::Resampled && !self.candidates[candidate].folds.is_empty() {
            let estimates = figures.iter().map(|&figure| self.resampled(candidate, figure, convention)).collect();
            return Estimating { estimates, drawing: None };
        }
        let scorer = self.pooled_scorer(candidate, figures.iter().map(|figure| figure.need()), convention);
        let values: Vec<Option<f64>> = figures.iter().map(|&figure| scorer.number(figure)).collect();
        let has_rows = among > 0 && scorer.evidence.counts_are_trials;
        let drawing = has_rows.then(|| Drawing::new(&scorer, figures, among));
        let estimates = figures.iter().zip(values).map(|(&figure, value)| {
            let batched = value.filter(|_| has_rows && is_batched(figure)).and_then(|value| {
                let in_batches = self.in_batches(candidate, figure.need(), convention, |scorer| scorer.number(figure));
                batch_interval(figure, value, in_batches)
            });
            Estimate { value, interval: batched.map(|interval| (interval, Band::Rows)), ..Estimate::default() }
        });
        Estimating { estimates: estimates.collect(), drawing }
    }

    fn resampled(&mut self, candidate: usize, figure: Figure, convention: Convention) -> Estimate {
        let Some(values) = self.fold_values(candidate, figure, convention) else { return Estimate::default() };
        let points: Vec<f64> = values.into_iter().flatten().collect();
        let summary = Summary::of(points.iter().copied());
        let design: Design = self.candidates[candidate].design;
        let reach = match design.test_to_training() {
            Some(ratio) => {
                summary.corrected_std_err(ratio).and_then(|error| Some((summary.reach(error)?, Band::Corrected)))
            }
            None => summary.sd.map(|sd| (sd, Band::Spread)),
        };
        let interval =
            summary.mean.zip(reach).map(|(mean, (reach, band))| (Interval::around(mean, reach).within(figure), band));
        Estimate { value: summary.mean, interval, summary: Some(summary), points }
    }

    /// Intervals from the rows are the costly part, so they are made only `with_bands`.
    pub fn series(&mut self, figure: Figure, convention: Convention, basis: Basis, with_bands: bool) -> Series {
        self.across(&[figure], convention, basis, with_bands).remove(0)
    }

    /// The [`Self::series`] of each figure. Each candidate's rows serve them all while they are in the cache.
    pub fn across(
        &mut self,
        figures: &[Figure],
        convention: Convention,
        basis: Basis,
        with_bands: bool,
    ) -> Vec<Series> {
        let (count, resamples) = (self.candidates.len(), self.predictions.resamples.len());
        let among = if with_bands { count } else { 0 };
        let mut all: Vec<_> =
            figures.iter().map(|&figure| Series { figure, basis, resamples, estimates: Vec::new() }).collect();
        for candidate in 0..count {
            for series in &mut all {
                series.estimates.extend(self.estimates(candidate, &[series.figure], convention, basis, among));
            }
        }
        all
    }
}
