//! The one data model: predictions in columns, and which rows belong to which candidate and resample.

mod design;
mod rows;
mod scores;
mod setting;
mod stack;

pub use design::Design;
pub use rows::Rows;
pub use scores::Scores;
pub use setting::{ParameterValue, Setting};

use serde::{Deserialize, Serialize};

use crate::metrics::{ClassId, Classes, Confusion, Need, Sample, Span};

/// Stands for a missing label. No candidate's rows include one.
pub const NO_CLASS: ClassId = ClassId::MAX;

#[derive(Clone, Debug, Default)]
pub struct Predictions {
    pub classes: Classes,
    pub truth: Vec<ClassId>,
    /// One column, or one for each model that the file has side by side.
    pub predicted: Vec<Vec<ClassId>>,
    /// They belong to the first prediction column.
    pub scores: Option<Scores>,
    pub weights: Option<Weights>,
    /// Which example each row scores, numbered from 0, when the file says.
    pub examples: Option<Vec<u32>>,
    pub candidates: Vec<Candidate>,
    pub resamples: Vec<String>,
    pub slices: Vec<Slice>,
    pub skipped_rows: usize,
    /// Rows that are here again for another model, but are the same rows of the file.
    pub reread_rows: usize,
}

#[derive(Clone, Debug)]
pub struct Weights {
    pub kind: WeightKind,
    pub values: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WeightKind {
    /// A row stands for this many examples.
    Count,
    /// A row is one example that matters this much.
    Case,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScoreKind {
    EveryClass,
    PredictedClassOnly,
}

impl ScoreKind {
    /// Whether scores of this kind, or none, are enough for a pass.
    pub fn gives(kind: Option<Self>, need: Need) -> bool {
        match need {
            Need::Labels | Need::Trials => true,
            Need::Calibration => kind.is_some(),
            _ => kind == Some(Self::EveryClass),
        }
    }
}

/// One model at one parameter setting.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub setting: Setting,
    /// Its column in [`Predictions::predicted`].
    pub column: usize,
    pub has_scores: bool,
    pub rows: Rows,
    /// The same rows by resample; empty without resamples.
    pub folds: Vec<Fold>,
    pub design: Design,
}

#[derive(Clone, Debug)]
pub struct Fold {
    /// A position in [`Predictions::resamples`].
    pub resample: usize,
    pub rows: Rows,
}

/// A spare column with few values.
#[derive(Clone, Debug)]
pub struct Slice {
    pub name: String,
    pub values: Vec<String>,
    pub codes: Vec<u16>,
}

impl Candidate {
    /// The candidate on only those rows that pass.
    pub fn filtered(&self, keep: impl Fn(usize) -> bool) -> Self {
        let folds = self.folds.iter().map(|fold| Fold { resample: fold.resample, rows: fold.rows.filter(&keep) });
        Self {
            setting: self.setting.clone(),
            rows: self.rows.filter(&keep),
            folds: folds.filter(|fold| !fold.rows.is_empty()).collect(),
            ..*self
        }
    }
}

impl Predictions {
    pub fn scored_rows(&self) -> usize {
        self.truth.len() - self.skipped_rows - self.reread_rows
    }

    pub fn weight_kind(&self) -> Option<WeightKind> {
        self.weights.as_ref().map(|weights| weights.kind)
    }

    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights.values[row])
    }

    pub fn score_kind(&self, candidate: &Candidate) -> Option<ScoreKind> {
        self.scores.as_ref().filter(|_| candidate.has_scores).map(Scores::kind)
    }

    /// Whether the file has what this pass needs.
    pub fn can_give(&self, candidate: &Candidate, need: Need) -> bool {
        ScoreKind::gives(self.score_kind(candidate), need)
    }

    fn span(&self, column: usize, rows: std::ops::Range<usize>) -> Span<'_> {
        Span {
            truth: &self.truth[rows.clone()],
            predicted: &self.predicted[column][rows.clone()],
            weights: self.weights.as_ref().map(|weights| &weights.values[rows]),
            scores: &[],
        }
    }

    /// The matrix of some rows, by one of the prediction columns.
    pub fn confusion(&self, column: usize, rows: &Rows) -> Confusion {
        Confusion::count(self.classes.count(), rows.len(), rows.runs().map(|run| self.span(column, run)))
    }

    /// A copy of the rows that have their scores, if they are so scattered that several passes would gain by one.
    pub fn gathered(&self, rows: &Rows) -> Option<Self> {
        const SHORTEST_WORTHWHILE_RUN: usize = 64;
        const MOST_SCORES: usize = 16 << 20;
        let all = self.scores.as_ref()?;
        let size = rows.len() * all.width();
        if size > MOST_SCORES.min(rows.runs().count() * SHORTEST_WORTHWHILE_RUN) {
            return None;
        }
        let (mut truth, mut predicted, mut weights, mut block) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::with_capacity(size));
        for (run, scores) in all.stretches(rows) {
            let span = self.span(0, run);
            truth.extend_from_slice(span.truth);
            predicted.extend_from_slice(span.predicted);
            weights.extend_from_slice(span.weights.unwrap_or_default());
            block.extend_from_slice(scores);
        }
        let mut scores = Scores::new(all.kind(), all.width());
        scores.push_block(block, false);
        let weights = self.weight_kind().map(|kind| Weights { kind, values: weights });
        Some(Self { truth, predicted: vec![predicted], scores: Some(scores), weights, ..Self::default() })
    }

    /// Those of the rows that have their scores.
    pub fn scored(&self, rows: &Rows) -> Sample<'_> {
        let Some(scores) = &self.scores else { return Sample { spans: Vec::new(), width: 0 } };
        let spans = scores.stretches(rows).map(|(run, scores)| Span { scores, ..self.span(0, run) });
        Sample { spans: spans.collect(), width: scores.width() }
    }
}
