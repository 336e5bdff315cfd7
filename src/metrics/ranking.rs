//! ROC and precision–recall, from one structure.
//!
//! Only the positives are sorted. Their distinct scores form a ladder, and every negative is counted on the rung
//! that it ties with, or in the gap between two. That is all that the curves and their areas depend on.

use serde::{Deserialize, Serialize};

use super::{Sample, Span};

const TILE_ROWS: usize = 1024;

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

/// The keys from one power of two to the next.
const BINADE: Key = 1 << 52;
/// The rungs that are compared with a score at once. Few buckets hold more.
const LOOK_AHEAD: usize = 4;

pub struct Ladder {
    /// Ascending, and followed by sentinels above every score.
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
    #[inline(never)]
    fn new(positives: Positives) -> Self {
        let (mut rungs, positives) = positives.into_rungs();
        // One score of 0 or 1e-300 would stretch the buckets out of use, so they stop a little below nearly all rungs.
        let floor = rungs.get(1 + rungs.len() / 512).or(rungs.last()).map_or(0, |low| low.saturating_sub(6 * BINADE));
        let base = rungs.first().map_or(0, |&lowest| lowest.max(floor));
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
        rungs.extend([Key::MAX; LOOK_AHEAD]);
        Self { rungs, positives, negatives, first_rung, base, shift }
    }

    /// Counts a tile's rows that are not of this class, by their scores for it. A row of class c counts `scales[c]` times.
    #[inline(never)]
    fn count(&mut self, tile: &Span, class: usize, scales: Option<&[f64]>, negatives: &mut Negatives) {
        let is_plain = scales.is_none() && tile.weights.is_none();
        // With many classes nearly every negative is below the lowest rung. Where all count as 1, those need no lookup.
        let passed_over = negatives.gather(tile, class, if is_plain { self.rungs[0] } else { 0 });
        let Negatives { length, keys, rows, slots } = negatives;
        self.find_slots(&keys[..*length], slots);
        let (counts, slots) = (self.negatives.as_mut_slice(), &slots[..*length]);
        if is_plain {
            counts[0] += passed_over as f64;
            slots.iter().for_each(|&slot| counts[slot as usize] += 1.0);
        } else {
            for (&slot, row) in slots.iter().zip(rows.iter().map(|&row| usize::from(row))) {
                counts[slot as usize] +=
                    tile.weight(row) * scales.map_or(1.0, |scales| scales[usize::from(tile.truth[row])]);
            }
        }
    }

    /// Each key's slot in `negatives`.
    ///
    /// Most negatives fall in a bucket with no rung, which settles them. The rest wait for a second loop, so that the
    /// processor has no branch to guess and can wait for many cache misses at once.
    #[inline(never)]
    fn find_slots(&self, keys: &[Key], slots: &mut [u32]) {
        let (rungs, first_rung, base, shift) =
            (self.rungs.as_slice(), self.first_rung.as_slice(), self.base, self.shift);
        let last_bucket = first_rung.len() as u64 - 2;
        let bucket = |key: Key| (key.saturating_sub(base) >> shift).min(last_bucket) as usize;
        let (mut unsure, mut unsure_count) = ([0_u16; TILE_ROWS], 0);
        for (place, (slot, &key)) in slots.iter_mut().zip(keys).enumerate() {
            let [first, next]: [u32; 2] = first_rung[bucket(key)..][..2].try_into().expect("it is that long");
            (*slot, unsure[unsure_count % TILE_ROWS]) = (2 * first, place as u16);
            unsure_count += usize::from(first != next);
        }
        for &place in &unsure[..unsure_count] {
            let (key, slot) = (keys[usize::from(place)], &mut slots[usize::from(place)]);
            let mut rung = *slot as usize / 2;
            let next: &[Key; LOOK_AHEAD] = rungs[rung..rung + LOOK_AHEAD].try_into().expect("it is that long");
            let passed: usize = next.iter().map(|&other| usize::from(other < key)).sum();
            rung += passed;
            if passed == LOOK_AHEAD {
                rung += rungs[rung..first_rung[bucket(key) + 1] as usize].partition_point(|&other| other < key);
            }
            *slot = (2 * rung + usize::from(rungs[rung] == key)) as u32;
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
            *cut = Cut { threshold: f64::from_bits(self.rungs[rung]), tp, fp, fp_above };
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

/// The rows of one tile that are not of one class.
struct Negatives {
    length: usize,
    keys: [Key; TILE_ROWS],
    rows: [u16; TILE_ROWS],
    slots: [u32; TILE_ROWS],
}

impl Negatives {
    const NONE: Self = Self { length: 0, keys: [0; TILE_ROWS], rows: [0; TILE_ROWS], slots: [0; TILE_ROWS] };

    /// Takes those whose keys reach `least`, and returns how many do not.
    #[inline(never)]
    fn gather(&mut self, tile: &Span, class: usize, least: Key) -> usize {
        let (width, mut kept, mut all) = (tile.scores.len() / tile.truth.len(), 0, 0);
        for (row, &truth) in tile.truth.iter().enumerate() {
            let (key, is_negative) = (tile.scores[row * width + class].to_bits(), usize::from(truth) != class);
            // Writing every row, and moving on only from those that are kept, needs no branch.
            (self.keys[kept % TILE_ROWS], self.rows[kept % TILE_ROWS]) = (key, row as u16);
            kept += usize::from(is_negative & (key >= least));
            all += usize::from(is_negative);
        }
        self.length = kept;
        all - kept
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
    let mut negatives = Negatives::NONE;
    let mut sizes = vec![0; sample.width];
    sample.spans.iter().flat_map(|span| span.truth).for_each(|&truth| sizes[usize::from(truth)] += 1);
    let mut positives: Vec<Positives> = sizes.iter().map(|&size| Positives::new(sample, size)).collect();
    sample.for_each(|row| positives[row.truth].push(row.scores[row.truth], row.weight));

    let (mut results, mut ladders, mut rungs) = (Vec::with_capacity(sample.width), Vec::new(), 0);
    for (class, positives) in positives.into_iter().enumerate() {
        ladders.push((class, Ladder::new(positives)));
        rungs += sizes[class];
        if rungs < RUNGS_AT_ONCE && class + 1 < sample.width {
            continue;
        }
        for_each_tile(sample, |tile| {
            for (class, ladder) in &mut ladders {
                ladder.count(tile, *class, scales, &mut negatives);
            }
        });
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
    let mut positives = Positives::new(sample, sample.row_count());
    sample.for_each(|row| positives.push(row.scores[row.truth], row.weight));
    let mut negatives = Negatives::NONE;
    let mut ladder = Ladder::new(positives);
    for_each_tile(sample, |tile| {
        (0..sample.width).for_each(|class| ladder.count(tile, class, None, &mut negatives));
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
