//! Two candidates head to head: is the difference between them real?

use foldhash::HashMap;
use itertools::Itertools;
use rand::SeedableRng;
use serde::{Deserialize, Serialize};
use statrs::distribution::ContinuousCDF;

use super::{Analysis, Summary, estimate::deal};
use crate::{
    metrics::{
        Better, Cell, ClassId, Confusion, Convention, Evidence, Figure, Need, Scorer, binomial,
        intervals::{Interval, Random, draw_weight},
    },
    predictions::{Design, Rows, WeightKind},
    wording::{self, quoted},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub figure: Figure,
    /// The first candidate's figure less the second's, on what they share.
    pub difference: Option<f64>,
    pub interval: Option<Interval>,
    pub test: Test,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Test {
    /// Nadeau and Bengio's t-test over paired folds.
    Corrected {
        folds: usize,
        std_err: f64,
        naive_std_err: f64,
        p_value: f64,
    },
    /// McNemar's exact test of accuracy. The interval is a paired bootstrap's, or from paired batches of rows.
    SharedRows {
        rows: f64,
        only_first: f64,
        only_second: f64,
        p_value: f64,
    },
    None(Obstacle),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Obstacle {
    /// A filter has left one of them no rows.
    NoRows,
    Undefined,
    UnpairedRows,
    UnpairedResamples,
    CaseWeights,
    /// With how many of the paired resamples the first candidate's figure is higher in, and how many there are.
    OverlappingResamples(usize, usize),
    RepeatedRows,
}

impl Analysis {
    pub fn compare(&mut self, first: usize, second: usize, figure: Figure, convention: Convention) -> Comparison {
        let has_folds = [first, second].iter().any(|&candidate| !self.candidates[candidate].folds.is_empty());
        let compared = if [first, second].iter().any(|&candidate| self.candidates[candidate].rows.is_empty()) {
            Err(Obstacle::NoRows)
        } else if has_folds {
            self.compare_folds(first, second, figure, convention)
        } else {
            self.compare_rows(first, second, figure, convention)
        };
        compared.unwrap_or_else(|obstacle| {
            let basis = self.outline().basis();
            let [a, b] =
                [first, second].map(|candidate| self.estimates(candidate, &[figure], convention, basis, 0)[0].value);
            Comparison { figure, difference: a.zip(b).map(|(a, b)| a - b), interval: None, test: Test::None(obstacle) }
        })
    }

    /// The rows of `a` and `b` that score the same example, in the order of `a`. None if there is no telling.
    fn pair(&self, a: &Rows, b: &Rows) -> Vec<(usize, usize)> {
        let truth = &self.predictions.truth;
        let mut place_in_b = b.iter().peekable();
        let same_rows = a.iter().filter(|&row| {
            while place_in_b.next_if(|&other| other < row).is_some() {}
            place_in_b.peek() == Some(&row)
        });
        let side_by_side = same_rows.map(|row| (row, row)).collect_vec();
        if !side_by_side.is_empty() || self.predictions.weight_kind() == Some(WeightKind::Count) {
            return side_by_side;
        }
        let pairs = match &self.predictions.examples {
            Some(examples) => {
                let row_of: HashMap<u32, usize> = b.iter().map(|row| (examples[row], row)).collect();
                a.iter().filter_map(|row| Some((row, *row_of.get(&examples[row])?))).collect_vec()
            }
            None => {
                if a.len() == b.len() {
                    a.iter().zip(b.iter()).collect()
                } else {
                    Vec::new()
                }
            }
        };
        if pairs.iter().all(|&(a, b)| truth[a] == truth[b]) { pairs } else { Vec::new() }
    }

    fn compare_folds(
        &mut self,
        first: usize,
        second: usize,
        figure: Figure,
        convention: Convention,
    ) -> Result<Comparison, Obstacle> {
        if [first, second].iter().any(|&candidate| self.candidates[candidate].folds.is_empty()) {
            return Err(Obstacle::UnpairedResamples);
        }
        let values = [first, second].map(|candidate| self.fold_values(candidate, figure, convention));
        let [Some(first_values), Some(second_values)] = values else { return Err(Obstacle::Undefined) };
        let (a, b) = (&self.candidates[first], &self.candidates[second]);
        let others: HashMap<usize, _> =
            b.folds.iter().zip(second_values).map(|(fold, value)| (fold.resample, (&fold.rows, value))).collect();
        let (mut differences, mut shared) = (Vec::new(), 0);
        for (fold, value) in a.folds.iter().zip(first_values) {
            let Some(&(other_rows, other_value)) = others.get(&fold.resample) else { continue };
            // Two runs can both have a "Fold1" and yet have split the rows differently.
            let is_counts = self.predictions.weight_kind() == Some(WeightKind::Count);
            if !is_counts && self.pair(&fold.rows, other_rows).len() * 10 < 9 * fold.rows.len().max(other_rows.len()) {
                return Err(Obstacle::UnpairedResamples);
            }
            differences.extend(value.zip(other_value).map(|(a, b)| a - b));
            shared += 1;
        }
        let summary = Summary::of(differences.iter().copied());
        let (Some(mean), Some(naive_std_err)) = (summary.mean, summary.std_err) else {
            return Err(if shared < 2 { Obstacle::UnpairedResamples } else { Obstacle::Undefined });
        };
        let Some(ratio) = b.design.test_to_training().and(a.design.test_to_training()) else {
            let higher = differences.iter().filter(|&&difference| difference > 0.0).count();
            let test = Test::None(Obstacle::OverlappingResamples(higher, differences.len()));
            return Ok(Comparison { figure, difference: Some(mean), interval: None, test });
        };
        let (std_err, student) = summary.corrected_std_err(ratio).zip(summary.student()).ok_or(Obstacle::Undefined)?;
        let p_value = match mean.abs() / std_err {
            t if t.is_nan() => 1.0,
            f64::INFINITY => 0.0,
            t => 2.0 * student.sf(t),
        };
        Ok(Comparison {
            figure,
            difference: Some(mean),
            interval: summary.reach(std_err).map(|reach| Interval::around(mean, reach)),
            test: Test::Corrected { folds: summary.n, std_err, naive_std_err, p_value },
        })
    }

    fn compare_rows(
        &self,
        first: usize,
        second: usize,
        figure: Figure,
        convention: Convention,
    ) -> Result<Comparison, Obstacle> {
        let (predictions, a, b) = (&self.predictions, &self.candidates[first], &self.candidates[second]);
        if predictions.weight_kind() == Some(WeightKind::Case) {
            return Err(Obstacle::CaseWeights);
        }
        if a.design != Design::TestSet || b.design != Design::TestSet {
            return Err(Obstacle::RepeatedRows);
        }
        let pairs = self.pair(&a.rows, &b.rows);
        if pairs.len() * 2 <= a.rows.len().min(b.rows.len()) {
            return Err(Obstacle::UnpairedRows);
        }
        let mut joint: HashMap<[ClassId; 3], f64> = HashMap::default();
        for &(row, other) in &pairs {
            let labels =
                [predictions.truth[row], predictions.predicted[a.column][row], predictions.predicted[b.column][other]];
            *joint.entry(labels).or_default() += predictions.weight(row);
        }
        let joint = joint.into_iter().sorted_by_key(|&(labels, _)| labels).collect_vec();
        let sum = |test: fn([ClassId; 3]) -> bool| {
            joint.iter().filter(|(labels, _)| test(*labels)).map(|(_, count)| count).sum::<f64>() + 0.0
        };
        let (only_first, only_second) = (sum(|[t, a, b]| a == t && b != t), sum(|[t, a, b]| a != t && b == t));
        let test = Test::SharedRows {
            rows: sum(|_| true),
            only_first,
            only_second,
            p_value: binomial::mcnemar_exact(only_first, only_second),
        };

        let difference_on = |pairs: &mut dyn Iterator<Item = (usize, usize)>| {
            let (own, others): (Vec<usize>, Vec<usize>) = pairs.unzip();
            let value = |candidate, rows: Vec<usize>| {
                self.value_on(candidate, &rows.into_iter().sorted_unstable().collect(), figure, convention)
            };
            Some(value(first, own)? - value(second, others)?)
        };
        let difference = difference_on(&mut pairs.iter().copied()).ok_or(Obstacle::Undefined)?;
        let interval = if figure.need() == Need::Labels {
            self.paired_bootstrap(&joint, figure, convention)
        } else {
            deal(predictions, pairs.iter().map(|&(row, _)| row)).and_then(|batches| {
                let differences =
                    batches.iter().map(|batch| difference_on(&mut batch.iter().map(|place| pairs[place])));
                let summary = Summary::of(differences.collect::<Option<Vec<_>>>()?.into_iter());
                Some(Interval::around(difference, summary.reach(summary.std_err?)?))
            })
        };
        Ok(Comparison { figure, difference: Some(difference), interval, test })
    }

    /// Reweights the cells of truth × first × second at random, so both candidates meet the same rows in each draw.
    ///
    /// One row's worth of prior goes on the disagreements with the candidates swapped. Without it, three rows one
    /// way and none the other would look certain.
    fn paired_bootstrap(
        &self,
        joint: &[([ClassId; 3], f64)],
        figure: Figure,
        convention: Convention,
    ) -> Option<Interval> {
        let classes = &self.predictions.classes;
        let disagreements = joint.iter().filter(|([_, a, b], _)| a != b);
        let total: f64 = disagreements.clone().map(|(_, count)| count).sum();
        let mirrored = disagreements.map(|&([truth, a, b], count)| ([truth, b, a], count / total));
        let cells = joint.iter().copied().chain(mirrored).collect_vec();
        let mut random = Random::seed_from_u64(0);
        let draws = (0..(1_000_000 / cells.len()).clamp(120, 1000)).filter_map(|_| {
            let weights = cells.iter().map(|&(_, count)| draw_weight(&mut random, count)).collect_vec();
            let value = |side: usize| {
                let cells = cells.iter().zip(&weights).map(|((labels, _), &count)| Cell {
                    truth: labels[0],
                    prediction: labels[side],
                    count,
                });
                Scorer::new(classes, &Evidence::from_counts(Confusion::from_cells(classes.count(), cells)), convention)
                    .number(figure)
            };
            Some(value(1)? - value(2)?)
        });
        Interval::of_draws(draws.collect())
    }
}

impl Comparison {
    /// `None` when there is no valid test.
    pub fn is_real(&self) -> Option<bool> {
        match self.test {
            Test::Corrected { p_value, .. } => Some(p_value < 0.05),
            Test::SharedRows { p_value, .. } if self.figure.metric().id == "accuracy" => Some(p_value < 0.05),
            Test::SharedRows { .. } => self.interval.map(|interval| !interval.contains(0.0)),
            Test::None(_) => None,
        }
    }

    pub fn verdict(&self, first: &str, second: &str) -> String {
        let figure = self.figure.in_sentence();
        let Some(difference) = self.difference else {
            return format!("No verdict: {figure} is undefined for one of the two.");
        };
        let is_first_ahead = (difference > 0.0) == (self.figure.metric().better != Better::Lower);
        let (leader, other) =
            if is_first_ahead { (quoted(first), quoted(second)) } else { (quoted(second), quoted(first)) };
        let gap = wording::figure(difference.abs());
        match self.is_real() {
            _ if difference.abs() < 1e-12 => format!("Too close to call: {leader} and {other} have the same {figure}."),
            Some(true) => {
                format!("{leader} is better than {other}: it leads by {gap} in {figure}, which is more than noise.")
            }
            Some(false) => {
                format!("Too close to call: {leader} leads {other} by {gap} in {figure}, which is within the noise.")
            }
            None => format!("No verdict: {leader} leads {other} by {gap} in {figure}, but that cannot be tested."),
        }
    }

    /// How the verdict was reached, or why there is none.
    pub fn method(&self) -> String {
        let interval = self.interval.map_or(String::new(), |Interval { lower, upper }| {
            format!("95% interval for first − second: {}. ", wording::ends(lower, upper, wording::signed).join(" to "))
        });
        match self.test {
            Test::Corrected { folds, std_err, naive_std_err, p_value } => format!(
                "{interval}Nadeau–Bengio corrected t-test over {folds} paired folds: p = {}, standard error {}. Folds \
                 share training rows, so the naive standard error, {}, would overstate the evidence.",
                wording::figure(p_value),
                wording::decimals(std_err, 4),
                wording::decimals(naive_std_err, 4)
            ),
            Test::SharedRows { rows, only_first, only_second, p_value } => format!(
                "{interval}{} Of {} that both scored, only the first gets {} right and only the second {}: McNemar's \
                 exact test of accuracy gives p = {}.",
                match (self.interval, self.figure.need()) {
                    (None, _) => "A class has too few rows, or rows are counts, so this figure has no interval.",
                    (_, Need::Labels) => "It comes from a paired bootstrap.",
                    _ => "It comes from paired batches of the rows.",
                },
                wording::weighed(rows, "row"),
                wording::count(only_first),
                wording::count(only_second),
                wording::figure(p_value)
            ),
            Test::None(Obstacle::NoRows) => "The filter leaves one of the two with no rows.".to_owned(),
            Test::None(Obstacle::Undefined) => {
                "The figure is defined in too few of the rows or resamples that they share.".to_owned()
            }
            Test::None(Obstacle::UnpairedRows) => {
                "Their rows cannot be paired. Score both on the same rows, in the same order or with a “row_id” column."
                    .to_owned()
            }
            Test::None(Obstacle::UnpairedResamples) => {
                "Their resamples cannot be paired. Score both on the same splits.".to_owned()
            }
            Test::None(Obstacle::CaseWeights) => "Case weights are not counts of rows, so no test applies.".to_owned(),
            Test::None(Obstacle::RepeatedRows) => {
                "Rows were scored more than once, and no column says in which resample.".to_owned()
            }
            Test::None(Obstacle::OverlappingResamples(higher, paired)) => format!(
                "These resamples overlap in a way that has no valid test; cross-validation has one. The first has the \
                 higher figure in {higher} of {paired} resamples."
            ),
        }
    }
}
