//! Means over rows of what their probabilities cost.

use super::{Classes, Convention, Sample};

const ONE_VS_ALL_CLIP: f64 = 1e-6;

/// Under each convention's clip.
#[inline(never)]
pub fn log_loss(sample: &Sample) -> [f64; 3] {
    // A logarithm costs far more than a product. No clip touches these scores, and none is so near 1 that its loss
    // would drown in the product's rounding.
    const MULTIPLIED: std::ops::Range<f64> = 1e-12..0.999;
    const LEAST_PRODUCT: f64 = 1e-280;
    let clips = Convention::ALL.map(|convention| convention.rules().log_loss_clip);
    let bounds = clips.map(|clip| (-(1.0 - clip).ln(), -clip.ln()));
    let (mut sums, mut shared, mut product) = ([0.0; 3], 0.0, 1.0_f64);
    sample.for_each(|row| {
        let score = row.scores[row.truth];
        if row.weight == 1.0 && MULTIPLIED.contains(&score) {
            product *= score;
            if product < LEAST_PRODUCT {
                shared -= std::mem::replace(&mut product, 1.0).ln();
            }
        } else {
            let loss = -score.ln();
            sums.iter_mut().zip(bounds).for_each(|(sum, (least, most))| *sum += row.weight * loss.clamp(least, most));
        }
    });
    let total = sample.total_weight();
    sums.map(|sum| (sum + (shared - product.ln())) / total)
}

/// Each class's binary log loss against the rest.
#[inline(never)]
pub fn one_vs_all_loss(sample: &Sample) -> Vec<f64> {
    // A logarithm costs far more than a product, and this many clipped likelihoods cannot underflow.
    const ROWS_A_PRODUCT: usize = 32;
    let (mut losses, mut products) = (vec![0.0; sample.width], vec![1.0_f64; sample.width]);
    let (mut total, mut pending_rows, mut pending_weight) = (0.0, 0, 0.0);
    let mut settle = |products: &mut [f64], weight: f64| {
        for (loss, product) in losses.iter_mut().zip(products) {
            *loss -= weight * std::mem::replace(product, 1.0).ln();
        }
    };
    sample.for_each(|row| {
        if pending_rows == ROWS_A_PRODUCT || row.weight != pending_weight {
            settle(&mut products, pending_weight);
            (pending_rows, pending_weight) = (0, row.weight);
        }
        let clip = |score: f64| score.clamp(ONE_VS_ALL_CLIP, 1.0 - ONE_VS_ALL_CLIP);
        let own = products[row.truth] * clip(row.scores[row.truth]);
        for (product, &score) in products.iter_mut().zip(row.scores) {
            *product *= 1.0 - clip(score);
        }
        products[row.truth] = own;
        pending_rows += 1;
        total += row.weight;
    });
    settle(&mut products, pending_weight);
    losses.iter().map(|loss| loss / total).collect()
}

/// The mean summed squared distance from the one-hot truth, from 0 to 2.
#[inline(never)]
pub fn squared_error(sample: &Sample) -> f64 {
    let squares = |scores: &[f64]| scores.iter().map(|score| score * score).sum::<f64>();
    let [mean] = sample.means(|row| {
        let (before, after) = (&row.scores[..row.truth], &row.scores[row.truth + 1..]);
        [squares(before) + (1.0 - row.scores[row.truth]).powi(2) + squares(after)]
    });
    mean
}

/// As in scikit-learn, a tie goes to the class that sorts last.
#[inline(never)]
pub fn top_2_and_5(sample: &Sample, classes: &Classes) -> [f64; 2] {
    let ranks = classes.sorted_ranks();
    sample.means(|row| {
        let (own, own_rank) = (row.scores[row.truth], ranks[row.truth]);
        let is_ahead = |(&score, &rank): (&f64, &u16)| (score > own) | ((score == own) & (rank > own_rank));
        let ahead: u32 = row.scores.iter().zip(ranks).map(|cell| u32::from(is_ahead(cell))).sum();
        [2, 5].map(|top| f64::from(ahead < top))
    })
}

/// Turns logits into probabilities. A lone logit is one class against a logit of 0.
pub fn softmax(logits: &mut [f64]) {
    if let [logit] = logits {
        *logit = 1.0 / (1.0 + (-*logit).exp());
        return;
    }
    // In a browser, `f64::max` is a call.
    let highest =
        logits.iter().fold(f64::NEG_INFINITY, |highest, &logit| if logit > highest { logit } else { highest });
    logits.iter_mut().for_each(|logit| *logit = (*logit - highest).exp());
    let sum: f64 = logits.iter().sum();
    logits.iter_mut().for_each(|value| *value /= sum);
}
