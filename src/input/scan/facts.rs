//! What is kept of each row besides its codes and scores, alike for a piece and for the whole file.

use serde::{Deserialize, Serialize};

use super::{Action, Plan, Scale};
use crate::{metrics::softmax, predictions::NO_CLASS};

/// How far from 1 a row may sum before it is worth a notice; what scikit-learn allows.
const SUM_TOLERANCE: f64 = 1e-5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RowFacts {
    /// The first of each row's largest scores.
    pub top_columns: Vec<u16>,
    pub rows_without_scores: usize,
    pub sums: OffSums,
    pub weights: Vec<f64>,
    pub ids: Vec<u64>,
}

impl RowFacts {
    pub fn with_room(plan: &Plan, rows: usize) -> Self {
        let room = |is_used: bool| if is_used { rows } else { 0 };
        let has = |action| plan.actions.contains(&action);
        Self {
            top_columns: Vec::with_capacity(room(plan.score_width > 0)),
            weights: Vec::with_capacity(room(has(Action::Weight) || has(Action::Count))),
            ids: Vec::with_capacity(room(has(Action::Id))),
            ..Self::default()
        }
    }

    /// Makes probabilities of the next rows' scores, and notes what later stages need to know of them.
    #[inline(never)]
    pub fn finish_scores(&mut self, plan: &Plan, scores: &mut [f64]) {
        for row in scores.chunks_exact_mut(plan.score_width.max(1)) {
            if plan.scale == Scale::Logit {
                softmax(row);
            }
            let (mut sum, mut highest, mut top) = (0.0, 0, 0);
            for (column, score) in row.iter().enumerate() {
                sum += score;
                top = std::hint::select_unpredictable(score.to_bits() > highest, column as u16, top);
                highest = highest.max(score.to_bits());
            }
            if sum.is_nan() {
                (row[0], top) = (f64::NAN, NO_CLASS);
                self.rows_without_scores += 1;
            } else if (sum - 1.0).abs() > SUM_TOLERANCE {
                self.sums.note(sum);
            }
            self.top_columns.push(top);
        }
    }

    /// The columns are expected to reach `rows`.
    pub fn append(&mut self, later: Self, rows: usize) {
        join(&mut self.top_columns, later.top_columns, rows);
        self.rows_without_scores += later.rows_without_scores;
        self.sums.add(later.sums);
        join(&mut self.weights, later.weights, rows);
        join(&mut self.ids, later.ids, rows);
    }
}

/// Adds to a column that is expected to reach `rows`. A file of one piece is never copied.
pub fn join<T: Copy>(column: &mut Vec<T>, later: Vec<T>, rows: usize) {
    if column.is_empty() {
        *column = later;
    } else {
        column.reserve_exact(rows.saturating_sub(column.len()));
        column.extend_from_slice(&later);
    }
}

/// The rows whose probabilities do not sum to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OffSums {
    pub rows: usize,
    pub furthest: f64,
}

impl OffSums {
    #[inline(never)]
    pub fn note(&mut self, sum: f64) {
        self.add(Self { rows: 1, furthest: sum });
    }

    fn add(&mut self, other: Self) {
        if other.rows > 0 && (self.rows == 0 || (other.furthest - 1.0).abs() > (self.furthest - 1.0).abs()) {
            self.furthest = other.furthest;
        }
        self.rows += other.rows;
    }
}
