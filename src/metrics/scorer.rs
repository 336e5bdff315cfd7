//! Evaluates the catalogue on some evidence: per-class values, and the one place where they are averaged.

use super::{
    Average, Cause, ClassId, Classes, Convention, Evidence, Figure, Formula, Metric, OneVsAll, Ratio, Rules, Value,
};

#[derive(Clone, Copy)]
pub struct Scorer<'a> {
    pub classes: &'a Classes,
    pub evidence: &'a Evidence,
    pub convention: Convention,
}

/// One metric's value for each class, and the weight that each carries in an average.
#[derive(Clone, Debug, PartialEq)]
pub struct ClassScores {
    pub values: Vec<Value>,
    /// They sum to 1. A class that is left out has 0; so have all when the average is undefined.
    pub weights: Vec<f64>,
    pub mean: Value,
}

impl<'a> Scorer<'a> {
    pub fn new(classes: &'a Classes, evidence: &'a Evidence, convention: Convention) -> Self {
        Self { classes, evidence, convention }
    }

    pub fn rules(&self) -> &'static Rules {
        self.convention.rules()
    }

    /// `None` when the evidence cannot give the figure, or its pass has not been made.
    pub fn value(&self, figure: Figure) -> Option<Value> {
        if !self.evidence.has(figure.need()) || self.classes.count() < figure.metric().fewest_classes {
            return None;
        }
        let scorer = self.for_figure(figure);
        let value = match (&figure.metric().formula, figure.average()) {
            (Formula::Whole { value, .. }, _) => value(&scorer)?,
            (Formula::Scored { micro: Some((_, read)), .. }, Some(Average::Micro)) => {
                Value::or_undefined(read(&self.evidence.measured)?, Cause::OneClassOnly)
            }
            (Formula::Ratio(_) | Formula::Rates { .. }, Some(Average::Micro)) => {
                let class = self.evidence.confusion.largest_class();
                scorer.of_counts(figure.metric(), class, &scorer.summed_counts())?
            }
            _ => self.class_scores(figure)?.mean,
        };
        Some(if self.evidence.confusion.total() == 0.0 { Value::Undefined(Cause::NoRows) } else { value })
    }

    pub fn number(&self, figure: Figure) -> Option<f64> {
        self.value(figure)?.number()
    }

    /// The per-class values behind an average, and their weights in it.
    ///
    /// A micro average of a ratio is the mean weighted by each class's own denominator.
    pub fn class_scores(&self, figure: Figure) -> Option<ClassScores> {
        let scorer = self.for_figure(figure);
        let (metric, by_class) = (figure.metric(), self.evidence.confusion.by_class());
        let values: Vec<Value> = self.classes.ids().map(|id| scorer.of_class(metric, id)).collect::<Option<_>>()?;
        let weights = by_class.iter().map(|counts| match (figure.average(), &metric.formula) {
            _ if !scorer.counts_in(counts) => 0.0,
            (Some(Average::Weighted), _) => counts.support(),
            (Some(Average::Micro), Formula::Ratio(ratio)) => ratio.denominator.sum(counts),
            _ => 1.0,
        });
        let is_spoiled = scorer.rules().spoiled_averages.contains(&metric.id);
        Some(average(values, weights.collect(), is_spoiled))
    }

    /// The one-vs-all counts of all classes added up, which is what a micro average scores.
    pub fn summed_counts(&self) -> OneVsAll {
        let counted = self.evidence.confusion.by_class().iter().filter(|counts| self.counts_in(counts));
        counted.fold(OneVsAll::default(), |sum, &counts| sum + counts)
    }

    /// A figure that the chosen tool lacks is computed as under scikit-learn.
    pub fn for_figure(&self, figure: Figure) -> Self {
        let convention = if figure.is_in(self.convention) { self.convention } else { Convention::ScikitLearn };
        Self { convention, ..*self }
    }

    fn counts_in(&self, counts: &OneVsAll) -> bool {
        counts.is_used() || self.rules().keeps_unused_classes
    }

    fn of_class(&self, metric: &Metric, class: ClassId) -> Option<Value> {
        let counts = self.evidence.confusion.class(class);
        let value = match metric.formula {
            Formula::Scored { class: read, .. } => {
                let is_everywhere = counts.support() > 0.0 && counts.fp + counts.tn == 0.0;
                let cause = if is_everywhere { Cause::AllRowsTrue(class) } else { Cause::NoTrueRows(class) };
                Value::or_undefined(read(&self.evidence.measured, class.into())?, cause)
            }
            _ => self.of_counts(metric, class, &counts)?,
        };
        Some(if self.counts_in(&counts) { value } else { Value::Undefined(Cause::Unused(class)) })
    }

    fn of_counts(&self, metric: &Metric, class: ClassId, counts: &OneVsAll) -> Option<Value> {
        let rules = self.rules();
        let divide = |ratio: &Ratio| match ratio.denominator.sum(counts) {
            0.0 if rules.zero_over_zero_is_zero => Value::Filled(0.0, (ratio.empty)(class)),
            0.0 => Value::Undefined((ratio.empty)(class)),
            denominator => Value::Known(ratio.numerator.sum(counts) / denominator),
        };
        let extra_rule = rules.also_undefined.iter().find(|(id, _)| *id == metric.id);
        if let Some(cause) = extra_rule.and_then(|(_, rule)| rule(class, counts)) {
            return Some(Value::Undefined(cause));
        }
        match metric.formula {
            Formula::Ratio(ratio) => Some(divide(&ratio)),
            Formula::Rates { offset, divisor, .. } => {
                Some(divide(&Ratio::RECALL).combine(divide(&Ratio::SPECIFICITY), |a, b| (a + b + offset) / divisor))
            }
            Formula::Scored { .. } | Formula::Whole { .. } => None,
        }
    }
}

fn average(values: Vec<Value>, mut weights: Vec<f64>, is_spoiled_by_undefined: bool) -> ClassScores {
    let (mut sum, mut total, mut undefined) = (0.0, 0.0, None);
    for (value, weight) in values.iter().zip(&mut weights).filter(|(_, weight)| **weight > 0.0) {
        if let Some(number) = value.number() {
            sum += number * *weight;
            total += *weight;
        } else {
            undefined = undefined.or(value.cause());
            *weight = 0.0;
        }
    }
    let mean = if total == 0.0 || (is_spoiled_by_undefined && undefined.is_some()) {
        weights.fill(0.0);
        Value::Undefined(undefined.unwrap_or(Cause::NoRows))
    } else {
        weights.iter_mut().for_each(|weight| *weight /= total);
        Value::Known(sum / total)
    };
    ClassScores { values, weights, mean }
}
