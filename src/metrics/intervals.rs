//! 95% intervals for label metrics, from draws of the matrix's cells, so the cost does not grow with the rows.
//!
//! A plain bootstrap never draws a mistake that was not seen, and so is far too sure of a good model. These are
//! Dirichlet draws: the counts plus a little prior weight on every cell.

use foldhash::HashMap;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rand_distr::{Distribution, Exp1, Gamma};
use serde::{Deserialize, Serialize};

use super::{
    Better, Cell, ClassId, Classes, Confusion, Convention, Evidence, Figure, Formula, Need, OneVsAll, Ratio, Scorer,
    Value, binomial,
};

/// The rows' worth of weight that the prior spreads over the matrix.
const PRIOR_ROWS: f64 = 1.0;
/// Up to this many classes every cell gets its share of the prior. Beyond it, one cell a class does in each draw.
const DENSE_CLASSES: usize = 24;
/// Below this many rows, hits or mistakes, a class's figures swing on a single row.
const FEW: f64 = 5.0;

pub type Random = Xoshiro256PlusPlus;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    pub lower: f64,
    pub upper: f64,
}

impl Interval {
    pub fn around(centre: f64, reach: f64) -> Self {
        Self { lower: centre - reach, upper: centre + reach }
    }

    /// The middle 95% of the draws.
    pub fn of_draws(mut draws: Vec<f64>) -> Option<Self> {
        draws.sort_unstable_by(f64::total_cmp);
        let outside = draws.len() / 40;
        Some(Self { lower: *draws.get(outside)?, upper: draws[draws.len() - 1 - outside] })
    }

    pub fn exact(hits: f64, trials: f64) -> Self {
        Self { lower: binomial::lower_bound(hits, trials), upper: binomial::upper_bound(hits, trials) }
    }

    /// Cut to what the figure can be.
    pub fn within(self, figure: Figure) -> Self {
        let (least, most) = figure.metric().range;
        Self { lower: self.lower.max(least), upper: self.upper.min(most) }
    }

    pub fn contains(self, value: f64) -> bool {
        (self.lower..=self.upper).contains(&value)
    }

    /// A figure that is curved in the cells is biased, and its draws are off centre by about as much again. So the
    /// interval reaches that much further the other way. A perfect score cannot be drawn, yet must be inside too.
    fn about(value: f64, draws: Vec<f64>) -> Option<Self> {
        let bias = draws.iter().sum::<f64>() / draws.len() as f64 - value;
        let Self { lower, upper } = Self::of_draws(draws)?;
        Some(Self { lower: (lower - 2.0 * bias.max(0.0)).min(value), upper: (upper - 2.0 * bias.min(0.0)).max(value) })
    }
}

/// A gamma draw with this shape. Such draws, divided by their sum, are a Dirichlet draw.
pub fn draw_weight(random: &mut Random, shape: f64) -> f64 {
    // Most cells of a large matrix hold one row, and setting up the distribution costs more than the draw.
    if shape == 1.0 { Exp1.sample(random) } else { Gamma::new(shape, 1.0).map_or(0.0, |gamma| gamma.sample(random)) }
}

#[inline(never)]
fn draw(confusion: &Confusion, used: &[ClassId], random: &mut Random) -> Confusion {
    let mut cells = confusion.cells().to_vec();
    let is_dense = used.len() <= DENSE_CLASSES;
    let prior = PRIOR_ROWS / (used.len() * if is_dense { used.len() } else { 1 }) as f64;
    for &truth in used {
        let chosen = random.random_range(0..used.len());
        for &prediction in if is_dense { used } else { &used[chosen..=chosen] } {
            let seen =
                confusion.cells().binary_search_by_key(&(truth, prediction), |cell| (cell.truth, cell.prediction));
            match seen {
                Ok(index) => cells[index].count += prior,
                Err(_) => cells.push(Cell { truth, prediction, count: prior }),
            }
        }
    }
    cells.iter_mut().for_each(|cell| cell.count = draw_weight(random, cell.count));
    Confusion::from_cells(confusion.by_class().len(), cells)
}

/// Whether the rows can give this figure an interval.
pub fn applies(figure: Figure, evidence: &Evidence) -> bool {
    evidence.counts_are_trials
        && figure.need() == Need::Labels
        && (figure.average().is_some() || figure.metric().better != Better::Neither)
}

/// Intervals in the making, from a fixed sequence of matrices that might have produced the scorer's. With a million
/// filled cells that takes seconds, so it can be done a draw at a time.
pub struct Drawing {
    confusion: Confusion,
    convention: Convention,
    used: Vec<ClassId>,
    random: Random,
    draws_left: usize,
    /// Each figure with its value, if it is to have an interval, and its values in the draws so far.
    figures: Vec<(Figure, Option<f64>, Vec<f64>)>,
}

fn is_drawn(figure: Figure, value: Option<f64>) -> bool {
    value.is_some() && !figure.is_accuracy()
}

impl Drawing {
    /// `among` is how many are being made together. Each of very many makes fewer draws.
    pub fn new(scorer: &Scorer, figures: &[Figure], among: usize) -> Self {
        let confusion = scorer.evidence.confusion.clone();
        let value = |figure| applies(figure, scorer.evidence).then(|| scorer.number(figure))?;
        let figures: Vec<_> = figures.iter().map(|&figure| (figure, value(figure), Vec::new())).collect();
        let used: Vec<ClassId> = scorer.classes.ids().filter(|&class| confusion.class(class).is_used()).collect();
        let cost = confusion.cells().len() + used.len() * used.len().min(DENSE_CLASSES) + 20;
        let needs_draws = figures.iter().any(|&(figure, value, _)| is_drawn(figure, value));
        let draws_left = if needs_draws { (2_000_000 / cost / among.max(1)).clamp(120, 1000) } else { 0 };
        Self { confusion, convention: scorer.convention, used, random: Random::seed_from_u64(0), draws_left, figures }
    }

    /// Makes one draw, unless all have been made.
    pub fn advance(&mut self, classes: &Classes) -> Option<()> {
        self.draws_left = self.draws_left.checked_sub(1)?;
        let evidence = Evidence::from_counts(draw(&self.confusion, &self.used, &mut self.random));
        for (figure, _, draws) in self.figures.iter_mut().filter(|(figure, value, _)| is_drawn(*figure, *value)) {
            draws.extend(Scorer::new(classes, &evidence, self.convention).number(*figure));
        }
        Some(())
    }

    /// One interval for each figure; `None` where there is no value, or the rows are not independent trials.
    pub fn finish(mut self, classes: &Classes) -> Vec<Option<Interval>> {
        while self.advance(classes).is_some() {}
        let intervals = self.figures.into_iter().map(|(figure, value, draws)| {
            let value = value?;
            if figure.is_accuracy() {
                return Some(Interval::exact(self.confusion.correct(), self.confusion.total()));
            }
            Some(Interval::about(value, draws)?.within(figure))
        });
        intervals.collect()
    }
}

/// A [`Drawing`], all at once.
pub fn of_figures(scorer: &Scorer, figures: &[Figure], among: usize) -> Vec<Option<Interval>> {
    Drawing::new(scorer, figures, among).finish(scorer.classes)
}

/// For each figure's metric, an interval for each class's value.
///
/// A ratio whose numerator is part of its denominator is a share of independent rows, so it has an exact interval;
/// F1 is a rising function of one (Jaccard). Sensitivity and specificity come from separate rows, so the distances to
/// their bounds add in squares.
pub fn of_classes(scorer: &Scorer, figures: &[Figure]) -> Vec<Vec<Option<Interval>>> {
    let mut known: HashMap<(u64, u64), Interval> = HashMap::default();
    let mut of_ratio = |ratio: &Ratio, counts: &OneVsAll| {
        let scale = f64::from(ratio.numerator.0.into_iter().max().unwrap_or(1));
        let hits = ratio.numerator.sum(counts) / scale;
        let trials = hits + ratio.denominator.sum(counts) - ratio.numerator.sum(counts);
        let share = *known.entry((hits as u64, trials as u64)).or_insert_with(|| Interval::exact(hits, trials));
        [share.lower, hits / trials, share.upper].map(|share| scale * share / (1.0 + (scale - 1.0) * share))
    };
    let mut of_figure = |figure: Figure| {
        let Some(scores) = scorer.class_scores(figure).filter(|_| applies(figure, scorer.evidence)) else {
            return vec![None; scorer.classes.count()];
        };
        let ratios = figure.metric().ratios();
        let divisor = if let Formula::Rates { divisor, .. } = figure.metric().formula { divisor } else { 1.0 };
        let of_class = |(counts, value): (&OneVsAll, &Value)| {
            let Value::Known(value) = *value else { return None };
            let (below, above) = ratios
                .iter()
                .map(|ratio| of_ratio(ratio, counts))
                .fold((0.0_f64, 0.0_f64), |(below, above), [lower, own, upper]| {
                    (below.hypot(own - lower), above.hypot(upper - own))
                });
            Some(Interval { lower: value - below / divisor, upper: value + above / divisor })
        };
        scorer.evidence.confusion.by_class().iter().zip(&scores.values).map(of_class).collect()
    };
    figures.iter().map(|&figure| of_figure(figure)).collect()
}

/// Why a class's figures should not be trusted far, if they should not.
pub fn caution(counts: &OneVsAll) -> Option<&'static str> {
    match () {
        () if counts.support() == 0.0 => None,
        () if counts.support() < 2.0 * FEW => Some("too few rows"),
        () if counts.tp < FEW => Some("too few hits"),
        () if counts.fp + counts.fn_ < FEW => Some("too few errors"),
        () => None,
    }
}
