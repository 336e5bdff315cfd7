//! The rows behind a cell or a class.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::Analysis;
use crate::metrics::ClassId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowQuery {
    pub candidate: usize,
    pub truth: Option<ClassId>,
    pub prediction: Option<ClassId>,
    pub only_mistakes: bool,
}

/// What was made of one row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judged {
    pub truth: ClassId,
    pub prediction: ClassId,
    /// The probability of the predicted class.
    pub confidence: Option<f64>,
}

impl Analysis {
    pub fn judge(&self, candidate: usize, row: usize) -> Judged {
        let (predictions, own) = (&self.predictions, &self.candidates[candidate]);
        let prediction = predictions.predicted[own.column][row];
        let scores = predictions.scores.as_ref().filter(|_| own.has_scores).and_then(|scores| scores.row(row));
        let confidence = scores.map(|scores| scores[if scores.len() == 1 { 0 } else { usize::from(prediction) }]);
        Judged { truth: predictions.truth[row], prediction, confidence }
    }

    /// The matching rows in the file's order.
    pub fn matching(&self, query: RowQuery) -> impl Iterator<Item = usize> + '_ {
        let own = &self.candidates[query.candidate];
        own.rows.iter().filter(move |&row| {
            let (truth, prediction) = (self.predictions.truth[row], self.predictions.predicted[own.column][row]);
            query.truth.is_none_or(|wanted| wanted == truth)
                && query.prediction.is_none_or(|wanted| wanted == prediction)
                && !(query.only_mistakes && truth == prediction)
        })
    }

    /// The matching rows with the most confident mistakes first, since those are often wrong labels.
    pub fn listing(&mut self, query: RowQuery) -> &[u32] {
        if self.last_listing.as_ref().is_none_or(|(last, _)| *last != query) {
            let own = &self.candidates[query.candidate];
            let (truth, predicted) = (&self.predictions.truth, &self.predictions.predicted[own.column]);
            let (mut mistakes, mut hits): (Vec<u32>, Vec<u32>) = self
                .matching(query)
                .map(|row| row as u32)
                .partition(|&row| truth[row as usize] != predicted[row as usize]);
            if own.has_scores {
                let doubt =
                    |&row: &u32| Reverse(self.judge(query.candidate, row as usize).confidence.unwrap_or(0.0).to_bits());
                [&mut mistakes, &mut hits].into_iter().for_each(|rows| rows.sort_by_cached_key(doubt));
            }
            mistakes.append(&mut hits);
            self.last_listing = Some((query, mistakes));
        }
        self.last_listing.as_ref().map_or(&[], |(_, rows)| rows)
    }
}
