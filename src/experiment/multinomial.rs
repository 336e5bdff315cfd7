//! Multinomial logistic regression, as R's `nnet::multinom` defines it: the first class is the baseline, and the
//! loss is −Σ ln p(true class) + decay × Σ weight², intercepts included.

use std::cell::RefCell;

use argmin::{
    core::{CostFunction, Error, Executor, Gradient},
    solver::{linesearch::MoreThuenteLineSearch, quasinewton::LBFGS},
};
use itertools::Itertools;

use super::Dataset;

const MOST_ITERATIONS: u64 = 300;
/// A fit has converged when no weight's slope, for each row, is steeper than this.
const FLAT: f64 = 1e-6;

pub struct Fit {
    /// For each class but the first: the intercept, then a weight for each feature.
    weights: Vec<f64>,
    pub has_converged: bool,
}

fn softmax(weights: &[f64], point: &[f64], probabilities: &mut [f64]) {
    probabilities[0] = 0.0;
    for (logit, own) in probabilities[1..].iter_mut().zip(weights.chunks_exact(point.len() + 1)) {
        *logit = own[0] + own[1..].iter().zip(point).map(|(weight, value)| weight * value).sum::<f64>();
    }
    crate::metrics::softmax(probabilities);
}

/// The loss, as a function of weights on standardised features: the same minimum, found in far fewer steps.
struct Loss<'a> {
    dataset: &'a Dataset,
    rows: &'a [usize],
    decay: f64,
    /// Each feature's mean and standard deviation.
    scales: Vec<(f64, f64)>,
    /// The last point, its loss and its gradient, since the optimiser asks for the two separately.
    last: RefCell<(Vec<f64>, f64, Vec<f64>)>,
    /// The lowest point yet. A line search that runs out of precision is an error, and would lose it.
    best: RefCell<(Vec<f64>, f64)>,
}

impl Loss<'_> {
    fn raw_weights(&self, standardised: &[f64]) -> Vec<f64> {
        let mut weights = standardised.to_vec();
        for own in weights.chunks_exact_mut(self.scales.len() + 1) {
            for (feature, (mean, deviation)) in self.scales.iter().enumerate() {
                own[feature + 1] /= deviation;
                own[0] -= own[feature + 1] * mean;
            }
        }
        weights
    }

    fn evaluate(&self, at: &[f64]) -> (f64, Vec<f64>) {
        if let (point, loss, gradient) = &*self.last.borrow()
            && point == at
        {
            return (*loss, gradient.clone());
        }
        let (weights, stride) = (self.raw_weights(at), self.scales.len() + 1);
        let mut loss = self.decay * weights.iter().map(|weight| weight * weight).sum::<f64>();
        let mut gradient = weights.iter().map(|weight| 2.0 * self.decay * weight).collect_vec();
        let mut errors = vec![0.0; self.dataset.classes.len()];
        for &row in self.rows {
            let (point, label) = (&self.dataset.features[row], self.dataset.labels[row]);
            softmax(&weights, point, &mut errors);
            loss -= errors[label].max(f64::MIN_POSITIVE).ln();
            errors[label] -= 1.0;
            for (own, error) in gradient.chunks_exact_mut(stride).zip(&errors[1..]) {
                own.iter_mut().zip([1.0].iter().chain(point)).for_each(|(slope, value)| *slope += error * value);
            }
        }
        for own in gradient.chunks_exact_mut(stride) {
            for (feature, (mean, deviation)) in self.scales.iter().enumerate() {
                own[feature + 1] = (own[feature + 1] - own[0] * mean) / deviation;
            }
        }
        if loss < self.best.borrow().1 {
            self.best.replace((at.to_vec(), loss));
        }
        self.last.replace((at.to_vec(), loss, gradient.clone()));
        (loss, gradient)
    }
}

impl CostFunction for &Loss<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, at: &Vec<f64>) -> Result<f64, Error> {
        Ok(self.evaluate(at).0)
    }
}

impl Gradient for &Loss<'_> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, at: &Vec<f64>) -> Result<Vec<f64>, Error> {
        Ok(self.evaluate(at).1)
    }
}

impl Fit {
    pub fn new(dataset: &Dataset, rows: &[usize], decay: f64) -> Self {
        let count = rows.len() as f64;
        let scale = |feature: usize| {
            let values = rows.iter().map(|&row| dataset.features[row][feature]);
            let mean = values.clone().sum::<f64>() / count;
            (mean, (values.map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt().max(1e-6))
        };
        let scales = (0..dataset.feature_names.len()).map(scale).collect_vec();
        let start = vec![0.0; (dataset.classes.len() - 1) * (scales.len() + 1)];
        let loss = Loss {
            dataset,
            rows,
            decay,
            scales,
            last: RefCell::default(),
            best: RefCell::new((start.clone(), f64::INFINITY)),
        };
        let solver = LBFGS::new(MoreThuenteLineSearch::new(), 12).with_tolerance_grad(FLAT * count / 10.0);
        // However it stops, the gradient at the best point says whether it arrived.
        let _ = solver.and_then(|solver| {
            Executor::new(&loss, solver).configure(|state| state.param(start).max_iters(MOST_ITERATIONS)).run()
        });

        let best = loss.best.borrow().0.clone();
        let is_flat = loss.evaluate(&best).1.iter().all(|slope| slope.abs() <= FLAT * (count + decay));
        let weights = loss.raw_weights(&best);
        let mut probabilities = vec![0.0; dataset.classes.len()];
        // A class is separable when the fit is all but certain, in every row, whether the row belongs to it.
        let mut is_separated = vec![true; probabilities.len()];
        for &row in rows {
            softmax(&weights, &dataset.features[row], &mut probabilities);
            for (class, is_separated) in is_separated.iter_mut().enumerate() {
                *is_separated &= (probabilities[class] - f64::from(class == dataset.labels[row])).abs() < 0.01;
            }
        }
        let is_runaway = decay == 0.0 && is_separated.contains(&true);
        Self { weights, has_converged: is_flat && !is_runaway }
    }

    /// The rows' probabilities, end to end.
    pub fn predict(&self, dataset: &Dataset, rows: &[usize]) -> Vec<f64> {
        let mut probabilities = vec![0.0; rows.len() * dataset.classes.len()];
        for (&row, own) in rows.iter().zip(probabilities.chunks_exact_mut(dataset.classes.len())) {
            softmax(&self.weights, &dataset.features[row], own);
        }
        probabilities
    }
}
