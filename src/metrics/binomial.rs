//! Exact binomial tails and the Clopper–Pearson interval.
//!
//! The usual route through the incomplete beta function loses accuracy at millions of rows. Here one term is
//! computed in Loader's saddle-point form, which has no cancellation, and the tail is summed from it.

use std::f64::consts::TAU;

use statrs::function::gamma::ln_gamma;

const TAIL: f64 = 0.025;

/// ln n! less Stirling's approximation to it.
fn stirling_error(n: f64) -> f64 {
    if n < 30.0 {
        return ln_gamma(n + 1.0) - (n + 0.5) * n.ln() + n - 0.5 * TAU.ln();
    }
    let square = n * n;
    (1.0 / 12.0 - (1.0 / 360.0 - (1.0 / 1260.0 - 1.0 / (1680.0 * square)) / square) / square) / n
}

fn deviance(observed: f64, expected: f64) -> f64 {
    let excess = observed - expected;
    observed * (excess / expected).ln_1p() - excess
}

fn exactly(hits: f64, trials: f64, rate: f64) -> f64 {
    let misses = trials - hits;
    if hits == 0.0 {
        return (trials * (-rate).ln_1p()).exp();
    }
    if misses == 0.0 {
        return rate.powf(trials);
    }
    let exponent = stirling_error(trials)
        - stirling_error(hits)
        - stirling_error(misses)
        - deviance(hits, trials * rate)
        - deviance(misses, trials * (1.0 - rate));
    exponent.exp() * (trials / (TAU * hits * misses)).sqrt()
}

/// The sum of a falling series of terms, relative to its first. `ahead` more steps exist; `behind` have been taken.
fn falling_sum(mut ahead: f64, mut behind: f64, odds: f64) -> f64 {
    let (mut sum, mut term) = (1.0, 1.0);
    while ahead > 0.0 && term > sum * 1e-17 {
        behind += 1.0;
        term *= odds * ahead / behind;
        ahead -= 1.0;
        sum += term;
    }
    sum
}

/// P(X ≥ hits) for X binomial.
pub fn at_least(hits: f64, trials: f64, rate: f64) -> f64 {
    if hits <= 0.0 || rate >= 1.0 {
        1.0
    } else if rate <= 0.0 {
        0.0
    } else if hits >= trials * rate {
        exactly(hits, trials, rate) * falling_sum(trials - hits, hits, rate / (1.0 - rate))
    } else {
        let fewer = hits - 1.0;
        1.0 - exactly(fewer, trials, rate) * falling_sum(fewer, trials - fewer, (1.0 - rate) / rate)
    }
}

/// The rate at which `at_least(hits)` is `target`: Newton's method, kept inside a shrinking bracket.
fn solve(hits: f64, trials: f64, target: f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    let mut rate = hits / (trials + 1.0);
    for _ in 0..200 {
        let excess = at_least(hits, trials, rate) - target;
        *(if excess > 0.0 { &mut high } else { &mut low }) = rate;
        let step = excess / (exactly(hits, trials, rate) * hits / rate);
        if step.abs() <= rate * 1e-14 {
            break;
        }
        rate = if low < rate - step && rate - step < high { rate - step } else { (low + high) / 2.0 };
    }
    rate
}

/// The lower end of the exact 95% interval.
pub fn lower_bound(hits: f64, trials: f64) -> f64 {
    if hits <= 0.0 { 0.0 } else { solve(hits, trials, TAIL) }
}

/// The upper end of the exact 95% interval.
pub fn upper_bound(hits: f64, trials: f64) -> f64 {
    if hits >= trials { 1.0 } else { solve(hits + 1.0, trials, 1.0 - TAIL) }
}

/// McNemar's exact two-sided test, from the rows that only one of two models got right.
pub fn mcnemar_exact(only_first: f64, only_second: f64) -> f64 {
    (2.0 * at_least(only_first.max(only_second), only_first + only_second, 0.5)).min(1.0)
}
