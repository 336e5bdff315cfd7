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
    // Comparing with the edges keeps a score such as 0.2 in the bin that it closes, where a product could round up.
    let edges: [f64; BINS - 1] = std::array::from_fn(|index| (index + 1) as f64 / BINS as f64);
    let mut bins = [Bin::default(); BINS];
    sample.for_each(|row| {
        let (score, claimed) = match class.map(usize::from) {
            Some(class) => (row.scores[class], class),
            None => (row.confidence().unwrap_or_default(), row.predicted),
        };
        let bin = &mut bins[edges.iter().filter(|&&edge| edge < score).count()];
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
