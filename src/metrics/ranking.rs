//! ROC and precision–recall, from one structure.
//!
//! Only the positives are sorted. Their distinct scores form a ladder, and every negative is counted on the rung
//! that it ties with, or in the gap between two. That is all that the curves and their areas depend on.

use serde::{Deserialize, Serialize};

use super::{Sample, Span};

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

/// Scores are never negative, so their bits sort as they do.
type Key = u64;

pub struct Ladder {
    /// Ascending, and followed by a sentinel above every score.
    rungs: Vec<Key>,
    positives: Vec<f64>,
    /// Slot 2i is the gap below rung i, and slot 2i + 1 is the rung itself.
    negatives: Vec<f64>,
    /// For each bucket of keys, the first rung that is not below it.
    first_rung: Vec<u32>,
    base: Key,
    shift: u32,
}

/// The scores of the positive rows. Most files have no weights, and bare keys sort much faster.
enum Positives {
    Plain(Vec<Key>),
    Weighted(Vec<(Key, f64)>),
}

impl Positives {
    fn new(sample: &Sample, capacity: usize) -> Self {
        if sample.spans.iter().any(|span| span.weights.is_some()) {
            Self::Weighted(Vec::with_capacity(capacity))
        } else {
            Self::Plain(Vec::with_capacity(capacity))
        }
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
    fn new(positives: Positives) -> Self {
        let (mut rungs, positives) = positives.into_rungs();
        // The buckets start just above the lowest rungs: one score of 0 or 1e-300 would stretch them out of use.
        let base = rungs.get(1 + rungs.len() / 512).or(rungs.last()).copied().unwrap_or(0);
        let range = rungs.last().map_or(0, |top| top - base);
        let shift = (range / (2 * rungs.len() as u64 + 1)).checked_ilog2().map_or(0, |log| log + 1);
        let buckets = (range >> shift) as usize + 2;
        let negatives = vec![0.0; 2 * rungs.len() + 1];
        let mut first_rung = vec![0_u32; buckets + 1];
        for &rung in &rungs {
            first_rung[(rung.saturating_sub(base) >> shift) as usize + 1] += 1;
        }
        for bucket in 1..first_rung.len() {
            first_rung[bucket] += first_rung[bucket - 1];
        }
        rungs.push(Key::MAX);
        Self { rungs, positives, negatives, first_rung, base, shift }
    }

    #[inline]
    fn add_negative(&mut self, score: f64, weight: f64) {
        let key = score.to_bits();
        let bucket = (key.saturating_sub(self.base) >> self.shift).min(self.first_rung.len() as u64 - 2) as usize;
        let mut rung = self.first_rung[bucket] as usize;
        // Most buckets hold two rungs at most, and these steps cost no mispredicted branch.
        rung += usize::from(self.rungs[rung] < key);
        rung += usize::from(self.rungs[rung] < key);
        if self.rungs[rung] < key {
            rung += self.rungs[rung..self.first_rung[bucket + 1] as usize].partition_point(|&other| other < key);
        }
        self.negatives[2 * rung + usize::from(self.rungs[rung] == key)] += weight;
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
            *cut = Cut { threshold: f64::from_bits(self.rungs[rung]), tp, fp, fp_above };
            Some(*cut)
        })
    }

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

/// Counts one column of some rows. `weight` is given a row's place in the span.
#[inline]
fn add_column(ladder: &mut Ladder, span: &Span, width: usize, class: usize, weight: impl Fn(usize) -> f64) {
    for (row, (scores, &truth)) in span.scores.chunks_exact(width).zip(span.truth).enumerate() {
        // Adding nothing for a positive is cheaper than a branch around it.
        ladder.add_negative(scores[class], weight(row) * f64::from(usize::from(truth) != class));
    }
}

/// Visits the rows a few at a time, so that they stay in the cache while each of their columns is counted.
fn for_each_tile(sample: &Sample, mut visit: impl FnMut(&Span)) {
    let tile_rows = (32_768 / sample.width).max(128);
    for span in &sample.spans {
        for start in (0..span.truth.len()).step_by(tile_rows) {
            let rows = start..span.truth.len().min(start + tile_rows);
            visit(&Span {
                truth: &span.truth[rows.clone()],
                weights: span.weights.map(|weights| &weights[rows.clone()]),
                scores: &span.scores[rows.start * sample.width..rows.end * sample.width],
                ..*span
            });
        }
    }
}

fn empty_ladders(sample: &Sample) -> Vec<Ladder> {
    let mut sizes = vec![0; sample.width];
    sample.spans.iter().flat_map(|span| span.truth).for_each(|&truth| sizes[usize::from(truth)] += 1);
    let mut positives: Vec<Positives> = sizes.into_iter().map(|size| Positives::new(sample, size)).collect();
    sample.for_each(|row| positives[row.truth].push(row.scores[row.truth], row.weight));
    positives.into_iter().map(Ladder::new).collect()
}

/// Each class against the rest.
pub fn by_class(sample: &Sample) -> Vec<Ladder> {
    let mut ladders = empty_ladders(sample);
    for_each_tile(sample, |tile| {
        for (class, ladder) in ladders.iter_mut().enumerate() {
            add_column(ladder, tile, sample.width, class, |row| tile.weight(row));
        }
    });
    ladders
}

/// Every cell of every row as one two-class problem: the micro average.
pub fn pooled(sample: &Sample) -> Ladder {
    let mut positives = Positives::new(sample, sample.row_count());
    sample.for_each(|row| positives.push(row.scores[row.truth], row.weight));
    let mut ladder = Ladder::new(positives);
    for_each_tile(sample, |tile| {
        (0..sample.width).for_each(|class| add_column(&mut ladder, tile, sample.width, class, |row| tile.weight(row)));
    });
    ladder
}

/// The mean AUC over all pairs of present classes.
///
/// Class i's mean AUC against each other class is its AUC against the rest once every class has the same total
/// weight, so this takes one pass, not K².
pub fn hand_till(sample: &Sample) -> f64 {
    let mut ladders = empty_ladders(sample);
    let sizes: Vec<f64> = ladders.iter().map(Ladder::positive_total).collect();
    let scales: Vec<f64> = sizes.iter().map(|&size| if size > 0.0 { size.recip() } else { 0.0 }).collect();
    for_each_tile(sample, |tile| {
        let weight = |row| tile.weight(row) * scales[usize::from(tile.truth[row])];
        for (class, ladder) in ladders.iter_mut().enumerate() {
            add_column(ladder, tile, sample.width, class, weight);
        }
    });
    let present = ladders.iter().zip(&sizes).filter(|(_, size)| **size > 0.0);
    present.clone().map(|(ladder, _)| ladder.areas().roc).sum::<f64>() / present.count() as f64
}
