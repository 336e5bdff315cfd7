//! The test that tells a parameter from a feature: a parameter's values were each scored on the same rows.

use itertools::Itertools;

use super::{TextColumn, codes};
use crate::predictions::{Predictions, Rows};

/// Spreads a small number over 64 bits, so that sums of different sets differ.
fn scramble(value: u32) -> u64 {
    let spread = (u64::from(value) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (spread ^ spread >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// Rows are known by their ids, or else by their true labels in order.
pub struct SameRows<'a> {
    pub predictions: &'a Predictions,
    /// The rows of each resample of each candidate that is already known.
    pub groups: Vec<Rows>,
}

impl SameRows<'_> {
    fn key(&self, row: usize) -> u64 {
        scramble(
            self.predictions.examples.as_ref().map_or(self.predictions.truth[row].into(), |examples| examples[row]),
        )
    }

    /// Whether the column's values have the same mix of rows. Other parameters may repeat a value's rows any number
    /// of times, so only the proportions count.
    #[inline(never)]
    pub fn has_even_mix(&self, column: &TextColumn) -> bool {
        let mut totals = vec![(0_u64, 0_u64); column.values.len()];
        let mut varies = false;
        for group in &self.groups {
            for run in group.runs() {
                for (row, &code) in run.clone().zip(&column.codes[run]) {
                    let (rows, sum) = &mut totals[usize::from(code)];
                    (*rows, *sum) = (*rows + 1, sum.wrapping_add(self.key(row)));
                }
            }
            let used = totals.iter_mut().map(std::mem::take).filter(|&(rows, _)| rows > 0);
            for (a, b) in used.tuple_windows() {
                if a.1.wrapping_mul(b.0) != b.1.wrapping_mul(a.0) {
                    return false;
                }
                varies = true;
            }
        }
        varies
    }

    /// Whether every combination of these columns' values has the very same rows.
    #[inline(never)]
    pub fn holds_for(&self, columns: &[&TextColumn]) -> bool {
        // With ids the order does not matter.
        let shift = if self.predictions.examples.is_some() { 0 } else { 7 };
        let signature = |rows: &Rows| {
            let fold_run = |hash: u64, run: std::ops::Range<usize>| {
                run.fold(hash, |hash, row| hash.rotate_left(shift).wrapping_add(self.key(row)))
            };
            (rows.len(), rows.runs().fold(0, fold_run))
        };
        self.groups.iter().all(|group| group.split(&codes(columns)).iter().map(signature).all_equal())
    }

    /// Whether passing could be chance: a few rows, or sorted labels dealt out in turn, look alike under any column.
    pub fn is_weak_for(&self, column: &TextColumn) -> bool {
        let Some(first) = self.groups[0].split(&[&column.codes]).into_iter().next() else { return true };
        let truths = || first.iter().map(|row| self.predictions.truth[row]).dedup();
        let is_dealt = truths().all_unique() && first.runs().count() > 1;
        self.predictions.examples.is_none() && (truths().count() < 2 || is_dealt || first.len() * self.groups.len() < 4)
    }

    /// Whether each value's rows are the commonest value's with a few left out, as when a model fails on some.
    /// `slack` is the share that may be missing.
    pub fn nearly_holds_for(&self, column: &TextColumn, slack: f64) -> bool {
        let mut sizes = vec![0_usize; column.values.len()];
        column.codes.iter().for_each(|&code| sizes[usize::from(code)] += 1);
        let Some(fullest) = sizes.iter().position_max().filter(|_| sizes.len() <= 50) else { return false };
        let keys = |value: usize| {
            column.codes.iter().positions(move |&code| usize::from(code) == value).map(|row| self.key(row))
        };
        let is_within = |value: usize| {
            let (mut all, spare) = (keys(fullest).enumerate(), sizes[fullest] - sizes[value]);
            keys(value).enumerate().all(|(place, key)| {
                all.find(|&(at, other)| other == key || at > place + spare).is_some_and(|(at, _)| at <= place + spare)
            })
        };
        // Labels that hardly change would match under any column.
        keys(fullest).dedup().nth(20).is_some()
            && sizes.iter().all(|&size| size as f64 >= (1.0 - slack) * sizes[fullest] as f64)
            && (0..sizes.len()).filter(|&value| value != fullest).all(is_within)
    }
}
