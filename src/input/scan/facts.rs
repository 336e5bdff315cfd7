//! What is kept of each row besides its codes and scores, alike for a piece and for the whole file.

use serde::{Deserialize, Serialize};

use super::Plan;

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
        Self { top_columns: Vec::with_capacity(rows * plan.score_width.min(1)), ..Self::default() }
    }

    pub fn append(&mut self, later: Self) {
        self.top_columns.extend(later.top_columns);
        self.rows_without_scores += later.rows_without_scores;
        self.sums.add(later.sums);
        self.weights.extend(later.weights);
        self.ids.extend(later.ids);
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
