//! What is kept of each row besides its codes and scores, alike for a piece and for the whole file.

use serde::{Deserialize, Serialize};

use super::{Action, Plan};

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
