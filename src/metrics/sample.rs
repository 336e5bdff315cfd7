//! Rows as the kernels see them: borrowed stretches of the columns, never a copy.

use super::ClassId;

/// Consecutive rows.
#[derive(Clone, Copy, Debug)]
pub struct Span<'a> {
    pub truth: &'a [ClassId],
    pub predicted: &'a [ClassId],
    pub weights: Option<&'a [f64]>,
    /// Row after row, each [`Sample::width`] long.
    pub scores: &'a [f64],
}

impl Span<'_> {
    /// Scores in a row. There must be rows.
    pub fn width(&self) -> usize {
        self.scores.len() / self.truth.len()
    }

    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }
}

/// Any set of rows.
#[derive(Clone, Debug)]
pub struct Sample<'a> {
    pub spans: Vec<Span<'a>>,
    /// Scores in a row: one for each class, one for the predicted class only, or none.
    pub width: usize,
}

/// One row of a [`Sample`].
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub truth: usize,
    pub predicted: usize,
    pub weight: f64,
    pub scores: &'a [f64],
}

impl Row<'_> {
    /// The probability given to the predicted class.
    pub fn confidence(&self) -> Option<f64> {
        self.scores.get(if self.scores.len() == 1 { 0 } else { self.predicted }).copied()
    }
}

impl<'a> Sample<'a> {
    pub fn row_count(&self) -> usize {
        self.spans.iter().map(|span| span.truth.len()).sum()
    }

    pub fn total_weight(&self) -> f64 {
        self.spans.iter().map(|span| span.weights.map_or(span.truth.len() as f64, |weights| weights.iter().sum())).sum()
    }

    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(Row<'a>)) {
        for span in &self.spans {
            for (row, (&truth, &predicted)) in span.truth.iter().zip(span.predicted).enumerate() {
                visit(Row {
                    truth: truth.into(),
                    predicted: predicted.into(),
                    weight: span.weight(row),
                    scores: &span.scores[row * self.width..][..self.width],
                });
            }
        }
    }

    /// The weighted means of `N` quantities of a row; NaN with no rows.
    #[inline]
    pub fn means<const N: usize>(&self, quantities: impl Fn(Row<'a>) -> [f64; N]) -> [f64; N] {
        let (mut sums, mut total) = ([0.0; N], 0.0);
        self.for_each(|row| {
            for (sum, value) in sums.iter_mut().zip(quantities(row)) {
                *sum += value * row.weight;
            }
            total += row.weight;
        });
        sums.map(|sum| sum / total)
    }
}
