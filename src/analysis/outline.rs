//! What there is to know about some predictions without their rows.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Analysis, Basis};
use crate::{
    metrics::{Classes, Figure, Need},
    predictions::{Design, ParameterValue, ScoreKind, Setting, WeightKind},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub rows: usize,
    pub skipped_rows: usize,
    pub classes: Classes,
    pub candidates: Vec<CandidateOutline>,
    pub resamples: usize,
    pub weights: Option<WeightKind>,
    /// Each slice's name and values.
    pub slices: Vec<(String, Vec<String>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CandidateOutline {
    pub setting: Setting,
    pub design: Design,
    pub scores: Option<ScoreKind>,
}

impl Analysis {
    pub fn outline(&self) -> Outline {
        let predictions = &self.predictions;
        let candidates = predictions.candidates.iter().map(|candidate| CandidateOutline {
            setting: candidate.setting.clone(),
            design: candidate.design,
            scores: predictions.score_kind(candidate),
        });
        Outline {
            rows: predictions.scored_rows(),
            skipped_rows: predictions.skipped_rows,
            classes: predictions.classes.clone(),
            candidates: candidates.collect(),
            resamples: predictions.resamples.len(),
            weights: predictions.weight_kind(),
            slices: predictions.slices.iter().map(|slice| (slice.name.clone(), slice.values.clone())).collect(),
        }
    }
}

impl Outline {
    /// What candidates are judged by unless the user says otherwise.
    pub fn basis(&self) -> Basis {
        if self.resamples > 0 { Basis::Resampled } else { Basis::Pooled }
    }

    pub fn settings(&self) -> impl Iterator<Item = &Setting> + Clone {
        self.candidates.iter().map(|candidate| &candidate.setting)
    }

    /// The parameters' headers, in the file's order.
    pub fn parameters(&self) -> Vec<String> {
        self.settings().flat_map(|setting| &setting.parameters).map(|(name, _)| name).unique().cloned().collect()
    }

    pub fn is_numeric(&self, parameter: &str) -> bool {
        self.settings()
            .filter_map(|setting| setting.parameter(parameter))
            .all(|value| matches!(value, ParameterValue::Number(_)))
    }

    /// Whether some candidate has what the figure needs.
    pub fn can_give(&self, figure: Figure) -> bool {
        self.candidates.iter().any(|candidate| ScoreKind::gives(candidate.scores, figure.need()))
            && !(figure.need() == Need::Trials && self.weights == Some(WeightKind::Case))
            && self.classes.count() >= figure.metric().fewest_classes
    }
}
