//! One pass over a file for all the models that stand side by side in it.

use itertools::{Itertools, izip};

use super::{Action, Plan, Table};
use crate::predictions::{ScoreKind, Scores};

impl Plan {
    /// A plan that reads all that these do, unless their scores are in lists or on different scales.
    pub fn joint(plans: &[Self]) -> Option<Self> {
        let scale = plans.iter().filter(|plan| plan.score_width > 0).map(|plan| plan.scale).all_equal_value().ok()?;
        if plans.len() < 2 || plans.iter().any(|plan| plan.actions.contains(&Action::ScoreList)) {
            return None;
        }
        let mut slots = 0..u16::MAX;
        let action =
            |column: usize| match plans.iter().map(|plan| plan.actions[column]).find(|&own| own != Action::Skip) {
                Some(Action::Code(_)) => slots.next().map(Action::Code),
                Some(Action::Spare(_)) => slots.next().map(Action::Spare),
                other => Some(other.unwrap_or(Action::Skip)),
            };
        let actions: Vec<Action> = (0..plans[0].actions.len()).map(action).collect::<Option<_>>()?;
        let score_width = actions.iter().filter(|&&action| action == Action::Score).count();
        Some(Self { actions, score_width, scale, is_joint: true, ..plans[0].clone() })
    }

    /// Where this plan's scores are among a row's under the `joint` one.
    fn places_in(&self, joint: &Self) -> Vec<usize> {
        let scores = joint.actions.iter().zip(&self.actions).filter(|(all, _)| **all == Action::Score);
        scores.positions(|(_, own)| *own == Action::Score).collect()
    }
}

#[inline(never)]
fn gather(rows: &[f64], width: usize, places: &[usize], gathered: &mut Vec<f64>) {
    rows.chunks_exact(width).for_each(|row| gathered.extend(places.iter().map(|&place| row[place])));
}

impl Table {
    /// The tables that each of the `plans` would have read, from the one that their `joint` plan did.
    pub fn split(mut self, joint: &Plan, plans: &[Plan]) -> Vec<Self> {
        /// So many scores stay in the cache while every model takes its own.
        const SCORES_AT_ONCE: usize = 8192;
        let all = std::mem::replace(&mut self.scores, Scores::new(ScoreKind::EveryClass, 0));
        let mut tables = plans.iter().map(|plan| self.without_scores(plan)).collect_vec();
        let places = plans.iter().map(|plan| plan.places_in(joint)).collect_vec();
        let width = joint.score_width;
        for block in all.into_blocks() {
            let room = |places: &Vec<usize>| Vec::with_capacity(block.len() / width * places.len());
            let mut blocks = places.iter().map(room).collect_vec();
            for rows in block.chunks(SCORES_AT_ONCE.next_multiple_of(width)) {
                for (own, places, table, plan) in izip!(&mut blocks, &places, &mut tables, plans) {
                    let start = own.len();
                    gather(rows, width, places, own);
                    table.facts.finish_scores(plan, &mut own[start..]);
                }
            }
            for (table, own) in tables.iter_mut().zip(blocks) {
                table.scores.push_block(own, table.facts.rows_without_scores > 0);
            }
        }
        tables
    }
}
