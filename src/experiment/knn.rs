//! k-nearest neighbours, with vote shares as probabilities.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{Dataset, Split};

/// A neighbour this near the k-th in squared distance ties with it, and votes too. It is caret's tolerance; exact
/// ties would miss equal distances that were summed in another order.
const TIE: f64 = 1e-4;

/// Every row's neighbours, nearest first. They are sorted once, for all splits and all k.
pub struct Neighbours<'a> {
    dataset: &'a Dataset,
    nearest: Vec<Vec<u16>>,
}

fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

impl<'a> Neighbours<'a> {
    pub fn new(dataset: &'a Dataset) -> Self {
        let nearest = |point: &Vec<f64>| {
            let distances = dataset.features.iter().map(|other| squared_distance(point, other).to_bits());
            distances.zip(0..).sorted_unstable().map(|(_, row)| row).collect()
        };
        Self { dataset, nearest: dataset.features.iter().map(nearest).collect() }
    }

    /// For each k, the test rows' probabilities end to end.
    pub fn predict(&self, split: &Split, ks: RangeInclusive<usize>) -> Vec<Vec<f64>> {
        let Dataset { features, labels, classes, .. } = self.dataset;
        let mut copies = vec![0; labels.len()];
        split.training.iter().for_each(|&row| copies[row] += 1);
        let mut probabilities = vec![Vec::with_capacity(split.test.len() * classes.len()); ks.clone().count()];
        for &row in &split.test {
            let in_training = self.nearest[row]
                .iter()
                .map(|&other| usize::from(other))
                .flat_map(|other| std::iter::repeat_n(other, copies[other]));
            let mut waiting =
                in_training.map(|other| (squared_distance(&features[row], &features[other]), labels[other])).peekable();
            let (mut votes, mut distances) = (vec![0.0; classes.len()], Vec::new());
            for (k, probabilities) in ks.clone().zip(&mut probabilities) {
                while let Some((distance, label)) = waiting
                    .next_if(|(distance, _)| distances.get(k - 1).is_none_or(|kth| *distance <= kth * (1.0 + TIE)))
                {
                    votes[label] += 1.0;
                    distances.push(distance);
                }
                probabilities.extend(votes.iter().map(|votes| votes / distances.len() as f64));
            }
        }
        probabilities
    }
}
