//! A candidate's figures for each value of a spare column.

use serde::{Deserialize, Serialize};

use super::{Analysis, Band, Estimate, engine};
use crate::metrics::{Convention, Figure, Scorer, intervals};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SliceRow {
    pub value: u16,
    pub support: f64,
    pub estimates: Vec<Estimate>,
}

impl Analysis {
    /// The rows of each value pooled, largest first. They have intervals only if each row was scored once.
    pub fn by_slice(
        &self,
        candidate: usize,
        slice: usize,
        figures: &[Figure],
        convention: Convention,
    ) -> Vec<SliceRow> {
        let predictions = &self.predictions;
        // Under a filter on this very column, its other values are still worth comparing.
        let is_filtered_by_it = self.lens.filter.is_some_and(|filter| filter.slice == slice);
        let own = if is_filtered_by_it { &predictions.candidates[candidate] } else { &self.candidates[candidate] };
        let codes = &predictions.slices[slice].codes;
        let groups = own.rows.split(&[codes]);
        let scored = groups.iter().map(|rows| {
            let mut evidence = engine::count(predictions, own, rows, own.design.scores_rows_once());
            figures.iter().for_each(|figure| engine::measure(predictions, own, rows, &mut evidence, figure.need()));
            let scorer = Scorer::new(&predictions.classes, &evidence, convention);
            let estimates = figures.iter().zip(intervals::of_figures(&scorer, figures, groups.len() * 2)).map(
                |(&figure, interval)| Estimate {
                    value: scorer.number(figure),
                    interval: interval.map(|interval| (interval, Band::Rows)),
                    ..Estimate::default()
                },
            );
            SliceRow { value: codes[rows.first()], support: evidence.confusion.total(), estimates: estimates.collect() }
        });
        let mut rows: Vec<SliceRow> = scored.collect();
        rows.sort_by(|a, b| b.support.total_cmp(&a.support));
        rows
    }
}
