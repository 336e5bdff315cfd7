//! What scikit-learn, yardstick and caret do differently, as data.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Cause, ClassId, OneVsAll};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Convention {
    #[default]
    ScikitLearn,
    Yardstick,
    Caret,
}

/// One side of a confusion matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axis {
    Truth,
    Prediction,
}

impl Axis {
    pub fn other(self) -> Self {
        if self == Self::Truth { Self::Prediction } else { Self::Truth }
    }
}

type ExtraRule = fn(ClassId, &OneVsAll) -> Option<Cause>;

pub struct Rules {
    pub name: &'static str,
    pub zero_over_zero_is_zero: bool,
    /// Whether a class that is neither true nor predicted takes part in averages.
    pub keeps_unused_classes: bool,
    /// Metrics that the tool leaves undefined in more cases than 0/0.
    pub also_undefined: &'static [(&'static str, ExtraRule)],
    /// Metrics whose average is undefined if any class's value is. The rest leave such classes out.
    pub spoiled_averages: &'static [&'static str],
    pub has_weighted_and_micro: bool,
    /// Otherwise it is the mean of (sensitivity + specificity) / 2.
    pub balanced_accuracy_is_mean_recall: bool,
    /// Applies to three classes or more; with two, every tool halves the sum.
    pub brier_scale: f64,
    pub log_loss_clip: f64,
    /// Whether text labels are spaced in sorted order for weighted kappa, or in the file's order.
    pub sorts_classes: bool,
    pub matrix_rows: Axis,
    pub positive_class_is_first: bool,
    /// How much worse than the best, in percent, the tolerance rule lets a simpler candidate be.
    pub tolerance_percent: f64,
    /// Whether the one-standard-error rule divides by all resamples, or only the defined ones.
    pub std_err_counts_all_resamples: bool,
    /// Whether a tie for best goes to the simplest candidate, or the first in the file.
    pub best_prefers_simplest: bool,
    /// Whether one candidate with no value leaves the two rules that look for a simpler one without an answer.
    pub undefined_candidate_spoils_rules: bool,
}

const SCIKIT_LEARN: Rules = Rules {
    name: "scikit-learn",
    zero_over_zero_is_zero: true,
    keeps_unused_classes: false,
    also_undefined: &[],
    spoiled_averages: &[],
    has_weighted_and_micro: true,
    balanced_accuracy_is_mean_recall: true,
    brier_scale: 1.0,
    log_loss_clip: f64::EPSILON,
    sorts_classes: true,
    matrix_rows: Axis::Truth,
    positive_class_is_first: false,
    tolerance_percent: 2.0,
    std_err_counts_all_resamples: false,
    best_prefers_simplest: false,
    undefined_candidate_spoils_rules: false,
};

const YARDSTICK: Rules = Rules {
    name: "yardstick",
    zero_over_zero_is_zero: false,
    keeps_unused_classes: true,
    also_undefined: &[("f1", lacks_precision_or_recall)],
    spoiled_averages: &["npv", "balanced_accuracy_ovr", "roc_auc", "average_precision", "pr_auc"],
    balanced_accuracy_is_mean_recall: false,
    brier_scale: 0.5,
    sorts_classes: false,
    matrix_rows: Axis::Prediction,
    positive_class_is_first: true,
    ..SCIKIT_LEARN
};

const CARET: Rules = Rules {
    name: "caret",
    also_undefined: &[("f1", lacks_hits)],
    spoiled_averages: &["recall", "specificity", "precision", "npv", "f1", "balanced_accuracy_ovr"],
    has_weighted_and_micro: false,
    log_loss_clip: 1e-15,
    tolerance_percent: 1.5,
    std_err_counts_all_resamples: true,
    best_prefers_simplest: true,
    undefined_candidate_spoils_rules: true,
    ..YARDSTICK
};

fn lacks_precision_or_recall(class: ClassId, counts: &OneVsAll) -> Option<Cause> {
    let never_predicted = (counts.predicted() == 0.0).then_some(Cause::NeverPredicted(class));
    (counts.support() == 0.0).then_some(Cause::NoTrueRows(class)).or(never_predicted)
}

fn lacks_hits(class: ClassId, counts: &OneVsAll) -> Option<Cause> {
    lacks_precision_or_recall(class, counts).or((counts.tp == 0.0).then_some(Cause::NeverRight(class)))
}

impl Convention {
    pub const ALL: [Self; 3] = [Self::ScikitLearn, Self::Yardstick, Self::Caret];

    pub fn rules(self) -> &'static Rules {
        [&SCIKIT_LEARN, &YARDSTICK, &CARET][self as usize]
    }
}

impl fmt::Display for Convention {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.rules().name)
    }
}

impl FromStr for Convention {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|convention| convention.rules().name == name);
        found.ok_or_else(|| format!("“{name}” is not a convention: choose scikit-learn, yardstick or caret"))
    }
}
