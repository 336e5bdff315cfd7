//! Owns the predictions, and makes each pass over each set of rows once, when it is first wanted.

use serde::{Deserialize, Serialize};

use super::{curves::Curve, rows::RowQuery};
use crate::{
    metrics::{ClassId, Convention, Evidence, Figure, Need, Scorer},
    predictions::{Candidate, Predictions, Rows, WeightKind},
};

/// Keeps only the rows that have one value of one slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    pub slice: usize,
    pub value: u16,
}

/// Replaces a two-class file's predictions: it answers `positive` from this probability up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Threshold {
    pub positive: ClassId,
    pub probability: f64,
}

/// What the user has changed about the rows. Every answer, the report included, is given through it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lens {
    pub filter: Option<Filter>,
    pub threshold: Option<Threshold>,
}

#[derive(Default)]
pub(super) struct Cache {
    pub pooled: Option<Evidence>,
    folds: Vec<Evidence>,
    pub batches: Option<Vec<(Evidence, Rows)>>,
    pub class_curves: Option<Vec<Curve>>,
    pub micro_curve: Option<Curve>,
}

pub struct Analysis {
    pub(super) predictions: Predictions,
    pub(super) lens: Lens,
    /// The file's own predictions, while a threshold replaces them.
    original: Option<Vec<ClassId>>,
    /// The predictions' candidates, after the filter.
    pub(super) candidates: Vec<Candidate>,
    pub(super) caches: Vec<Cache>,
    /// The last candidate to be looked at closely, and a copy of its rows if they are scattered.
    pub(super) gathered: Option<(usize, Option<Predictions>)>,
    pub(super) last_listing: Option<(RowQuery, Vec<u32>)>,
}

/// Counts some of a candidate's rows.
pub(super) fn count(predictions: &Predictions, candidate: &Candidate, rows: &Rows, are_scored_once: bool) -> Evidence {
    let confusion = predictions.confusion(candidate.column, rows);
    let counts_are_trials = are_scored_once && predictions.weight_kind() != Some(WeightKind::Case);
    Evidence { counts_are_trials, ..Evidence::from_counts(confusion) }
}

/// Makes a pass, unless it has been made or the file cannot give it.
pub(super) fn measure(
    predictions: &Predictions,
    candidate: &Candidate,
    rows: &Rows,
    evidence: &mut Evidence,
    need: Need,
) {
    if need != Need::Trials && !evidence.has(need) && predictions.can_give(candidate, need) {
        evidence.measure(need, &predictions.scored(rows), &predictions.classes);
    }
}

impl Analysis {
    pub fn new(predictions: Predictions) -> Self {
        let candidates = predictions.candidates.clone();
        let caches = candidates.iter().map(|_| Cache::default()).collect();
        Self {
            predictions,
            lens: Lens::default(),
            original: None,
            candidates,
            caches,
            gathered: None,
            last_listing: None,
        }
    }

    pub fn predictions(&self) -> &Predictions {
        &self.predictions
    }

    pub fn set_lens(&mut self, lens: Lens) {
        if lens.filter != self.lens.filter {
            self.set_filter(lens.filter);
        }
        if lens.threshold != self.lens.threshold {
            self.set_threshold(lens.threshold);
        }
        self.last_listing.take_if(|_| lens != self.lens);
        self.gathered.take_if(|_| lens != self.lens);
        self.lens = lens;
    }

    fn set_threshold(&mut self, threshold: Option<Threshold>) {
        let Predictions { predicted, scores: Some(scores), .. } = &mut self.predictions else { return };
        let predicted = &mut predicted[0];
        predicted.clone_from(self.original.get_or_insert_with(|| predicted.clone()));
        if let Some(Threshold { positive, probability }) = threshold.filter(|_| scores.width() == 2) {
            for (rows, scores) in scores.stretches(&Rows::of(0..predicted.len())) {
                for (class, scores) in predicted[rows].iter_mut().zip(scores.chunks_exact(2)) {
                    *class = positive ^ ClassId::from(scores[usize::from(positive)] < probability);
                }
            }
        }
        // Of the passes over probabilities, only calibration looks at the prediction.
        for (candidate, cache) in self.candidates.iter().zip(&mut self.caches) {
            let folds = cache.folds.iter_mut().zip(candidate.folds.iter().map(|fold| &fold.rows));
            for (evidence, rows) in cache.pooled.iter_mut().zip([&candidate.rows]).chain(folds) {
                evidence.confusion = count(&self.predictions, candidate, rows, true).confusion;
                evidence.measured.calibration_error = None;
            }
        }
    }

    fn set_filter(&mut self, filter: Option<Filter>) {
        let narrowed = |candidate: &Candidate| match filter {
            Some(Filter { slice, value }) => {
                candidate.filtered(|row| self.predictions.slices[slice].codes[row] == value)
            }
            None => candidate.clone(),
        };
        self.candidates = self.predictions.candidates.iter().map(narrowed).collect();
        self.caches.fill_with(Cache::default);
    }

    /// All of a candidate's rows together, with the passes that have been made so far.
    pub fn pooled(&mut self, candidate: usize) -> &Evidence {
        self.pooled_scorer(candidate, [], Convention::default()).evidence
    }

    /// The same, with these passes made where the file allows.
    pub fn pooled_scorer(
        &mut self,
        candidate: usize,
        needs: impl IntoIterator<Item = Need>,
        convention: Convention,
    ) -> Scorer<'_> {
        let (predictions, own) = (&self.predictions, &self.candidates[candidate]);
        let counted = || count(predictions, own, &own.rows, own.design.scores_rows_once());
        let evidence = self.caches[candidate].pooled.get_or_insert_with(counted);
        needs.into_iter().for_each(|need| measure(predictions, own, &own.rows, evidence, need));
        Scorer::new(&predictions.classes, evidence, convention)
    }

    /// The figure within each of a candidate's resamples; `None` if it has none, or the file cannot give the figure.
    pub fn fold_values(
        &mut self,
        candidate: usize,
        figure: Figure,
        convention: Convention,
    ) -> Option<Vec<Option<f64>>> {
        let (predictions, own) = (&self.predictions, &self.candidates[candidate]);
        let cached = &mut self.caches[candidate].folds;
        cached.extend(own.folds[cached.len()..].iter().map(|fold| count(predictions, own, &fold.rows, true)));
        let values = own.folds.iter().zip(cached).map(|(fold, evidence)| {
            measure(predictions, own, &fold.rows, evidence, figure.need());
            Some(Scorer::new(&predictions.classes, evidence, convention).value(figure)?.number())
        });
        values.collect::<Option<Vec<_>>>().filter(|values| !values.is_empty())
    }
}
