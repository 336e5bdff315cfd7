//! A figure's arithmetic, written out with the user's own counts.

use itertools::Itertools;

use crate::{
    metrics::{Average, ClassId, Figure, Formula, Metric, Need, OneVsAll, Outcome, Scorer, Value, quantity},
    wording::{self, count},
};

/// Sums longer than this are cut short.
const MOST_TERMS: usize = 8;

/// Cells of the matrix to light: those with one of these outcomes for the class, or for any class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Highlight {
    pub class: Option<ClassId>,
    pub outcomes: [bool; 4],
}

impl Highlight {
    pub fn outcome(class: Option<ClassId>, outcome: Outcome) -> Self {
        Self { class, outcomes: Outcome::ALL.map(|other| other == outcome) }
    }

    /// The cells that a metric counts; `None` for one that is made of probabilities.
    pub fn of(metric: &Metric, class: Option<ClassId>) -> Option<Self> {
        let ratios = metric.ratios();
        let outcomes = match metric.need() {
            _ if !ratios.is_empty() => {
                Outcome::ALL.map(|outcome| ratios.iter().any(|ratio| ratio.denominator.uses(outcome)))
            }
            Need::Labels | Need::Trials => {
                let text = metric.formula_text();
                let counts_mistakes = text.contains("gap") || text.contains("Cij");
                [!counts_mistakes, counts_mistakes, counts_mistakes, false]
            }
            _ => return None,
        };
        Some(Self { class, outcomes })
    }

    /// The outcome for which the cell is lit, if it is.
    pub fn lights(&self, truth: ClassId, prediction: ClassId) -> Option<Outcome> {
        let outcomes = match self.class {
            Some(class) => [Outcome::of(class, truth, prediction); 3],
            None => [
                Outcome::of(truth, truth, prediction),
                Outcome::of(prediction, truth, prediction),
                Outcome::TrueNegative,
            ],
        };
        outcomes.into_iter().find(|&outcome| self.outcomes[outcome as usize])
    }
}

pub fn value_text(value: Value) -> String {
    value.number().map_or("undefined".to_owned(), wording::figure)
}

/// A per-class formula with counts in it: "14 / (14 + 1)".
pub fn with_counts(metric: &Metric, counts: &OneVsAll) -> Option<String> {
    let written = metric.ratios().iter().map(|ratio| ratio.write(|outcome| count(counts.get(outcome)))).collect_vec();
    match (&metric.formula, &written[..]) {
        (Formula::Rates { text, .. }, [sensitivity, specificity]) => {
            Some(text.replace("sensitivity", sensitivity).replace("specificity", specificity))
        }
        (_, written) => written.first().cloned(),
    }
}

fn sum(terms: impl Iterator<Item = String>) -> String {
    let mut terms = terms.take(MOST_TERMS + 1).collect_vec();
    terms.iter_mut().skip(MOST_TERMS).for_each(|term| "…".clone_into(term));
    terms.join(" + ")
}

fn filled_in(text: &str, scorer: &Scorer) -> Option<String> {
    let parts = text.split(['{', '}']).enumerate().map(|(place, part)| {
        if place % 2 == 0 {
            return Some(part.to_owned());
        }
        let value = quantity(scorer, part)?;
        Some(if (value - value.round()).abs() < 1e-6 { count(value.round()) } else { wording::decimals(value, 4) })
    });
    parts.collect()
}

/// The step from counts or per-class values to the figure, if the figure is defined.
pub fn arithmetic(scorer: &Scorer, figure: Figure) -> Option<String> {
    let (scorer, metric) = (&scorer.for_figure(figure), figure.metric());
    scorer.number(figure)?;
    let average = match (&metric.formula, figure.average()) {
        (Formula::Whole { text, .. }, _) => return filled_in(text, scorer),
        (Formula::Scored { micro: Some(_), .. }, Some(Average::Micro)) => {
            let (rows, others) = (scorer.evidence.measured.scored_rows, scorer.classes.count() as f64 - 1.0);
            return Some(format!(
                "the same formula over {} positives and {} negatives",
                count(rows),
                count(rows * others)
            ));
        }
        (Formula::Ratio(_) | Formula::Rates { .. }, Some(Average::Micro)) => {
            return with_counts(metric, &scorer.summed_counts());
        }
        (_, average) => average?,
    };
    let scores = scorer.class_scores(figure)?;
    let counted = scorer.evidence.confusion.by_class().iter().zip(&scores.values).zip(&scores.weights);
    let counted =
        counted.filter(|(_, weight)| **weight > 0.0).map(|((counts, value), _)| (counts.support(), value_text(*value)));
    Some(if average == Average::Weighted {
        let rows: f64 = counted.clone().map(|(support, _)| support).sum();
        format!("({}) / {}", sum(counted.map(|(support, value)| format!("{} × {value}", count(support)))), count(rows))
    } else {
        format!("({}) / {}", sum(counted.clone().map(|(_, value)| value)), counted.count())
    })
}

/// What an average does, in a sentence.
pub fn meaning(average: Average) -> &'static str {
    match average {
        Average::Macro => "Every class counts the same.",
        Average::Weighted => "Each class counts by its number of true rows.",
        Average::Micro => "The classes' counts are added up first, and scored once.",
    }
}
