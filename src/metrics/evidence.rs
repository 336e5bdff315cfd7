//! What a set of rows boils down to. It is the same under every convention, and small enough to send to the page.

use serde::{Deserialize, Serialize};

use super::{
    Classes, Confusion, Sample, calibration, losses,
    ranking::{self, Areas},
};

/// The pass over the rows that a figure needs. Each is made at most once, and only when wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Need {
    Labels,
    /// Labels, and rows that are each one independent trial.
    Trials,
    LogLoss,
    Ranking,
    Calibration,
    Brier,
    TopK,
    OneVsAllLoss,
    PooledRanking,
    PairwiseRanking,
}

/// The results of the passes over probabilities made so far. NaN marks what is undefined.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measurements {
    /// The weight of the rows that have their probabilities.
    pub scored_rows: f64,
    /// Under each convention's clip.
    pub log_loss: Option<[f64; 3]>,
    pub ranking: Option<Vec<Areas>>,
    pub calibration_error: Option<f64>,
    pub squared_error: Option<f64>,
    pub top_2_and_5: Option<[f64; 2]>,
    pub one_vs_all_loss: Option<Vec<f64>>,
    pub pooled_ranking: Option<Areas>,
    pub pairwise_auc: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub confusion: Confusion,
    /// False under case weights, and when rows were scored more than once.
    pub counts_are_trials: bool,
    pub measured: Measurements,
}

impl Evidence {
    pub fn from_counts(confusion: Confusion) -> Self {
        Self { confusion, counts_are_trials: true, measured: Measurements::default() }
    }

    pub fn has(&self, need: Need) -> bool {
        let measured = &self.measured;
        match need {
            Need::Labels => true,
            Need::Trials => self.counts_are_trials,
            Need::LogLoss => measured.log_loss.is_some(),
            Need::Ranking => measured.ranking.is_some(),
            Need::Calibration => measured.calibration_error.is_some(),
            Need::Brier => measured.squared_error.is_some(),
            Need::TopK => measured.top_2_and_5.is_some(),
            Need::OneVsAllLoss => measured.one_vs_all_loss.is_some(),
            Need::PooledRanking => measured.pooled_ranking.is_some(),
            Need::PairwiseRanking => measured.pairwise_auc.is_some(),
        }
    }

    /// Makes one pass. The sample must hold the scores that the pass needs.
    pub fn measure(&mut self, need: Need, sample: &Sample, classes: &Classes) {
        let measured = &mut self.measured;
        measured.scored_rows = sample.total_weight();
        match need {
            Need::Labels | Need::Trials => {}
            Need::LogLoss => measured.log_loss = Some(losses::log_loss(sample)),
            Need::Ranking => {
                measured.ranking = Some(ranking::by_class(sample, ranking::Ladder::areas));
            }
            Need::Calibration => {
                measured.calibration_error = Some(calibration::error(&calibration::bins(sample, None)))
            }
            Need::Brier => measured.squared_error = Some(losses::squared_error(sample)),
            Need::TopK => measured.top_2_and_5 = Some(losses::top_2_and_5(sample, classes)),
            Need::OneVsAllLoss => measured.one_vs_all_loss = Some(losses::one_vs_all_loss(sample)),
            Need::PooledRanking => measured.pooled_ranking = Some(ranking::pooled(sample).areas()),
            Need::PairwiseRanking => measured.pairwise_auc = Some(ranking::hand_till(sample)),
        }
    }
}
