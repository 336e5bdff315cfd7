//! ROC and precision–recall, from one structure.
//!
//! The positives are sorted. Their distinct scores form a ladder, and every negative is counted on the rung
//! that it ties with, or in the gap between two. That is all that the curves and their areas depend on.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Sample, Span,
    rungs::{Key, Placing, Rungs, SENTINELS, TILE_ROWS},
};

/// NaN where undefined.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Areas {
    pub roc: f64,
    pub average_precision: f64,
    pub pr_trapezoids: f64,
}

/// What calling every score from `threshold` up positive gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cut {
    pub threshold: f64,
    pub tp: f64,
    pub fp: f64,
    /// The false positives strictly above the threshold.
    pub fp_above: f64,
}

pub struct Ladder {
    rungs: Rungs,
    positives: Vec<f64>,
    /// By slot.
    negatives: Vec<f64>,
}

/// Scores that are to be sorted. Most files have no weights, and bare keys sort much faster.
enum Ranked {
    Plain(Vec<Key>),
    Weighted(Vec<(Key, f64)>),
}

impl Ranked {
    fn new(sample: &Sample, capacity: usize) -> Self {
        if sample.spans.iter().any(|span| span.weights.is_some()) {
            Self::Weighted(Vec::with_capacity(capacity))
        } else {
            Self::Plain(Vec::with_capacity(capacity))
        }
    }

    /// Deals the rows into heaps. A row of class c goes to heap `routes[c].0`, with its score for class `routes[c].1`.
    #[inline(never)]
    fn deal(sample: &Sample, heaps: usize, routes: &[(usize, usize)]) -> Vec<Self> {
        let mut sizes = vec![0; heaps];
        sample.spans.iter().flat_map(|span| span.truth).for_each(|&truth| sizes[routes[usize::from(truth)].0] += 1);
        let mut all: Vec<Self> = sizes.iter().map(|&size| Self::new(sample, size + SENTINELS)).collect();
        sample.for_each(|row| all[routes[row.truth].0].push(row.scores[routes[row.truth].1], row.weight));
        all
    }

    fn positives_by_class(sample: &Sample) -> Vec<Self> {
        Self::deal(sample, sample.width, &(0..sample.width).map(|class| (class, class)).collect_vec())
    }

    /// Dealing the positives too costs less than guessing which rows to leave out.
    fn negatives(sample: &Sample, class: usize) -> Self {
        let routes = (0..sample.width).map(|truth| (usize::from(truth == class), class)).collect_vec();
        Self::deal(sample, 2, &routes).swap_remove(0)
    }

    #[inline]
    fn push(&mut self, score: f64, weight: f64) {
        match self {
            Self::Plain(keys) => keys.push(score.to_bits()),
            Self::Weighted(pairs) if weight > 0.0 => pairs.push((score.to_bits(), weight)),
            Self::Weighted(_) => {}
        }
    }

    /// The distinct keys, ascending, and the weight on each.
    #[inline(never)]
    fn into_rungs(self) -> (Vec<Key>, Vec<f64>) {
        match self {
            Self::Plain(mut keys) => {
                keys.sort_unstable();
                let mut weights = Vec::with_capacity(keys.len());
                weights.extend(keys.chunk_by(|a, b| a == b).map(|ties| ties.len() as f64));
                keys.dedup();
                (keys, weights)
            }
            Self::Weighted(mut pairs) => {
                pairs.sort_unstable_by_key(|&(key, _)| key);
                let rung = |ties: &[(Key, f64)]| (ties[0].0, ties.iter().map(|&(_, weight)| weight).sum::<f64>());
                pairs.chunk_by(|a, b| a.0 == b.0).map(rung).unzip()
            }
        }
    }
}

impl Ladder {
    fn new(positives: Ranked) -> Self {
        let (keys, positives) = positives.into_rungs();
        Self { negatives: vec![0.0; 2 * keys.len() + 1], rungs: Rungs::new(keys), positives }
    }

    /// Counts a tile's rows that are not of this class, by their scores for it. A row of class c counts `scales[c]` times.
    #[inline(never)]
    fn count(&mut self, tile: &Span, class: usize, scales: Option<&[f64]>, placing: &mut Placing) {
        let (counts, is_plain) = (self.negatives.as_mut_slice(), scales.is_none() && tile.weights.is_none());
        counts[0] += f64::from(self.rungs.place(tile, class, is_plain, placing));
        if is_plain {
            placing.slots().for_each(|(_, slot)| counts[slot] += 1.0);
        } else {
            let scale = |row: usize| scales.map_or(1.0, |scales| scales[usize::from(tile.truth[row])]);
            placing.slots().for_each(|(row, slot)| counts[slot] += tile.weight(row) * scale(row));
        }
    }

    /// [`Self::count`] for all the negatives at once, by sorting them too.
    #[inline(never)]
    fn count_sorted(&mut self, negatives: Ranked) {
        let ((keys, weights), mut rung) = (negatives.into_rungs(), 0);
        for (key, weight) in keys.into_iter().zip(weights) {
            while self.rungs.key(rung) < key {
                rung += 1;
            }
            self.negatives[2 * rung + usize::from(self.rungs.key(rung) == key)] += weight;
        }
    }

    pub fn positive_total(&self) -> f64 {
        self.positives.iter().sum()
    }

    pub fn negative_total(&self) -> f64 {
        self.negatives.iter().sum()
    }

    /// One cut at each positive's score, highest first. Between them the curves only gain false positives.
    pub fn cuts(&self) -> impl Iterator<Item = Cut> {
        (0..self.positives.len()).rev().scan(Cut::default(), |cut, rung| {
            let fp_above = cut.fp + self.negatives[2 * rung + 2];
            let (tp, fp) = (cut.tp + self.positives[rung], fp_above + self.negatives[2 * rung + 1]);
            *cut = Cut { threshold: f64::from_bits(self.rungs.key(rung)), tp, fp, fp_above };
            Some(*cut)
        })
    }

    #[inline(never)]
    pub fn areas(&self) -> Areas {
        let (mut misordered, mut steps, mut trapezoids, mut last) = (0.0, 0.0, 0.0, Cut::default());
        for cut in self.cuts() {
            let (gain, precision) = (cut.tp - last.tp, cut.tp / (cut.tp + cut.fp));
            let called_above = last.tp + cut.fp_above;
            let precision_above = if called_above == 0.0 { 1.0 } else { last.tp / called_above };
            misordered += gain * (cut.fp_above + cut.fp) / 2.0;
            steps += gain * precision;
            trapezoids += gain * (precision_above + precision) / 2.0;
            last = cut;
        }
        let pairs = last.tp * (last.fp + self.negatives[0]);
        Areas {
            roc: (pairs - misordered) / pairs,
            average_precision: steps / last.tp,
            pr_trapezoids: trapezoids / last.tp,
        }
    }
}

/// Visits the rows a few at a time, so that they stay in the cache while each of their columns is counted.
/// Scattered rows, such as a slice's, are first gathered together.
fn for_each_tile(sample: &Sample, mut visit: impl FnMut(&Span)) {
    let is_weighted = sample.spans.iter().any(|span| span.weights.is_some());
    let (mut truth, mut weights, mut scores) = (Vec::new(), Vec::new(), Vec::new());
    for (place, span) in sample.spans.iter().enumerate() {
        if span.truth.len() < TILE_ROWS / 8 && sample.spans.len() > 1 {
            truth.extend_from_slice(span.truth);
            weights.extend_from_slice(span.weights.unwrap_or_default());
            scores.extend_from_slice(span.scores);
        } else {
            for start in (0..span.truth.len()).step_by(TILE_ROWS) {
                let rows = start..span.truth.len().min(start + TILE_ROWS);
                visit(&Span {
                    truth: &span.truth[rows.clone()],
                    weights: span.weights.map(|weights| &weights[rows.clone()]),
                    scores: &span.scores[rows.start * sample.width..rows.end * sample.width],
                    ..*span
                });
            }
        }
        if truth.len() > TILE_ROWS - TILE_ROWS / 8 || (place + 1 == sample.spans.len() && !truth.is_empty()) {
            visit(&Span { truth: &truth, weights: is_weighted.then_some(&weights), scores: &scores, ..*span });
            truth.clear();
            weights.clear();
            scores.clear();
        }
    }
}

/// What `read` makes of each class's ladder, when a row of class c counts `scales[c]` times as a negative.
///
/// The classes are taken a few at a time, so that their ladders stay in the cache and then make room for the next.
#[inline(never)]
fn read_ladders<T>(sample: &Sample, scales: Option<&[f64]>, read: impl Fn(&Ladder) -> T) -> Vec<T> {
    const RUNGS_AT_ONCE: usize = 300_000;
    let mut placing = Placing::EMPTY;
    let (mut results, mut ladders, mut rungs) = (Vec::with_capacity(sample.width), Vec::new(), 0);
    for (class, positives) in Ranked::positives_by_class(sample).into_iter().enumerate() {
        let mut ladder = Ladder::new(positives);
        let own_rungs = ladder.positives.len();
        rungs += own_rungs;
        // A ladder that outgrows the cache, with few negatives to a rung, is quicker to climb once than to search.
        let is_counted = scales.is_none() && own_rungs > RUNGS_AT_ONCE && own_rungs * 3 > sample.row_count();
        if is_counted {
            ladder.count_sorted(Ranked::negatives(sample, class));
        }
        ladders.push((class, ladder));
        if rungs < RUNGS_AT_ONCE && class + 1 < sample.width {
            continue;
        }
        // Such a ladder is too long for another to follow it, so only the last can have been counted.
        let uncounted = ladders.len() - usize::from(is_counted);
        if uncounted > 0 {
            for_each_tile(sample, |tile| {
                for (class, ladder) in &mut ladders[..uncounted] {
                    ladder.count(tile, *class, scales, &mut placing);
                }
            });
        }
        results.extend(ladders.drain(..).map(|(_, ladder)| read(&ladder)));
        rungs = 0;
    }
    results
}

/// Each class against the rest.
pub fn by_class<T>(sample: &Sample, read: impl Fn(&Ladder) -> T) -> Vec<T> {
    read_ladders(sample, None, read)
}

/// Every cell of every row as one two-class problem: the micro average.
pub fn pooled(sample: &Sample) -> Ladder {
    let mut positives = Ranked::new(sample, sample.row_count() + SENTINELS);
    sample.for_each(|row| positives.push(row.scores[row.truth], row.weight));
    let (mut ladder, mut placing) = (Ladder::new(positives), Placing::EMPTY);
    for_each_tile(sample, |tile| {
        (0..sample.width).for_each(|class| ladder.count(tile, class, None, &mut placing));
    });
    ladder
}

/// The mean AUC over all pairs of present classes.
///
/// Class i's mean AUC against each other class is its AUC against the rest once every class has the same total
/// weight, so this takes one pass, not K².
pub fn hand_till(sample: &Sample) -> f64 {
    let mut sizes = vec![0.0; sample.width];
    sample.for_each(|row| sizes[row.truth] += row.weight);
    let scales: Vec<f64> = sizes.iter().map(|&size| if size > 0.0 { size.recip() } else { 0.0 }).collect();
    let areas = read_ladders(sample, Some(&scales), Ladder::areas);
    let present = areas.iter().zip(&sizes).filter(|(_, size)| **size > 0.0);
    present.clone().map(|(areas, _)| areas.roc).sum::<f64>() / present.count() as f64
}
