//! The data to train on: iris, or overlapping clouds of points.

use std::f64::consts::TAU;

use itertools::Itertools;
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use crate::metrics::intervals::Random;

const IRIS: &str = include_str!("../../samples/iris.csv");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Data {
    Iris,
    /// Normal clouds spaced round a circle. `imbalance` is the largest class's size over the smallest's, and
    /// `overlap` is a cloud's standard deviation over the distance to the next.
    Clouds {
        classes: usize,
        rows: usize,
        imbalance: f64,
        overlap: f64,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    pub classes: Vec<String>,
    pub feature_names: Vec<String>,
    pub features: Vec<Vec<f64>>,
    pub labels: Vec<usize>,
}

/// Whole numbers in these proportions that add up to the total, by largest remainder.
pub fn apportion(total: u64, shares: &[f64]) -> Vec<u64> {
    let sum: f64 = shares.iter().sum();
    let exact = shares.iter().map(|share| share * total as f64 / sum).collect_vec();
    let mut parts = exact.iter().map(|&part| part as u64).collect_vec();
    let by_remainder = (0..parts.len()).sorted_by(|&a, &b| exact[b].fract().total_cmp(&exact[a].fract()));
    by_remainder.take(total.saturating_sub(parts.iter().sum()) as usize).for_each(|index| parts[index] += 1);
    parts
}

impl Data {
    pub fn make(&self, seed: u64) -> Result<Dataset, String> {
        let &Self::Clouds { classes, rows, imbalance, overlap } = self else { return Ok(iris()) };
        if !(2..=8).contains(&classes)
            || !(20..=3000).contains(&rows)
            || !(1.0..=100.0).contains(&imbalance)
            || !(0.01..=2.0).contains(&overlap)
        {
            return Err("Generated data takes 2 to 8 classes, 20 to 3,000 rows, an imbalance of 1 to 100 and an overlap of 0.01 to 2.".to_owned());
        }
        let shares = (0..classes).map(|class| imbalance.powf(-(class as f64) / (classes - 1) as f64)).collect_vec();
        let labels = apportion(rows as u64, &shares)
            .into_iter()
            .enumerate()
            .flat_map(|(class, size)| vec![class; size as usize])
            .collect_vec();
        let radius = 0.5 / (TAU / 2.0 / classes as f64).sin();
        let mut random = Random::seed_from_u64(seed);
        let point = |&class: &usize| {
            let (sine, cosine) = (TAU * class as f64 / classes as f64).sin_cos();
            [cosine, sine].map(|centre| radius * centre + overlap * random.sample::<f64, _>(StandardNormal)).to_vec()
        };
        Ok(Dataset {
            classes: ('A'..).take(classes).map(String::from).collect(),
            feature_names: vec!["x".to_owned(), "y".to_owned()],
            features: labels.iter().map(point).collect(),
            labels,
        })
    }
}

fn iris() -> Dataset {
    let rows = IRIS.lines().map(|line| line.split(',').map(|cell| cell.trim_matches('"')).collect_vec()).collect_vec();
    let classes = rows[1..].iter().map(|row| row[4].to_owned()).unique().collect_vec();
    Dataset {
        feature_names: rows[0][..4].iter().map(|name| name.replace('.', " ")).collect(),
        features: rows[1..].iter().map(|row| row[..4].iter().filter_map(|cell| cell.parse().ok()).collect()).collect(),
        labels: rows[1..].iter().filter_map(|row| classes.iter().position(|class| class == row[4])).collect(),
        classes,
    }
}

impl Dataset {
    pub fn rows_of(&self, class: usize) -> Vec<usize> {
        self.labels.iter().positions(|&label| label == class).collect()
    }

    pub fn class_sizes(&self) -> Vec<usize> {
        (0..self.classes.len()).map(|class| self.rows_of(class).len()).collect()
    }

    /// Keeps a random part of one class.
    pub fn thinned(self, class: usize, percent: usize, seed: u64) -> Self {
        let mut dropped = self.rows_of(class);
        dropped.shuffle(&mut Random::seed_from_u64(seed));
        dropped.truncate(dropped.len() * (100 - percent.min(100)) / 100);
        let kept = self.features.into_iter().zip(self.labels).enumerate().filter(|(row, _)| !dropped.contains(row));
        let (features, labels) = kept.map(|(_, example)| example).unzip();
        Self { features, labels, ..self }
    }
}
