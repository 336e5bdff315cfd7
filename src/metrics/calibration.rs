//! Whether stated probabilities come true as often as they say.

use serde::{Deserialize, Serialize};

use super::{ClassId, Sample};

pub const BINS: usize = 15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bin {
    pub rows: f64,
    /// The sum of the rows' probabilities: how many hits they promised.
    pub promised: f64,
    pub hits: f64,
}

/// Bins of equal width, closed on the right, for one class or else for each row's predicted class.
#[inline(never)]
pub fn bins(sample: &Sample, class: Option<ClassId>) -> [Bin; BINS] {
    // A product can round either way, so the edges have the last word: 0.2 stays in the bin that it closes.
    let edges: [f64; BINS + 1] = std::array::from_fn(|index| index as f64 / BINS as f64);
    let bin_of = |score: f64| {
        let nearest_edge = ((score * BINS as f64 + 0.5) as usize).min(BINS);
        (nearest_edge + usize::from(edges[nearest_edge] < score)).clamp(1, BINS) - 1
    };
    let mut bins = [Bin::default(); BINS];
    sample.for_each(|row| {
        let (score, claimed) = match class.map(usize::from) {
            Some(class) => (row.scores[class], class),
            None => (row.confidence().unwrap_or_default(), row.predicted),
        };
        let bin = &mut bins[bin_of(score)];
        bin.rows += row.weight;
        bin.promised += row.weight * score;
        bin.hits += row.weight * f64::from(row.truth == claimed);
    });
    bins
}

/// The expected calibration error.
pub fn error(bins: &[Bin]) -> f64 {
    let gap: f64 = bins.iter().map(|bin| (bin.hits - bin.promised).abs()).sum();
    gap / bins.iter().map(|bin| bin.rows).sum::<f64>()
}
