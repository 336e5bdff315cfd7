//! The shape of a lesson, and how the numbers get into its text.
//!
//! A lesson's text holds no figures, only names in braces, which the core fills in:
//!
//! | Name | Is |
//! | --- | --- |
//! | `a:f1_macro`, `b:f1_macro` | a figure before and after the reader's move |
//! | `a:f1_macro@caret` | the same under another convention |
//! | `a:recall:fox`, `a:tp:fox`, `a:support:fox`, `a:share:fox` | one class's score, count, size or share of the rows |
//! | `a:rows`, `a:correct`, `a:wrong` | the whole matrix's counts |
//! | `best:accuracy` | the k that a figure picks in the tuning run |
//! | `test:difference`, `test:p`, `test:lower`, `test:upper`, `test:inflation` | accuracy's pick against one-vs-all log loss's |
//!
//! A `%` before the closing brace writes a percentage.

use itertools::Itertools;

use super::Sandbox;
use crate::{
    analysis::{
        Outline, Series,
        comparison::{Comparison, Test},
        selection,
    },
    metrics::{ClassId, Figure, Outcome, Scorer, quantity},
    predictions::ParameterValue,
    wording,
};

pub struct Lesson {
    /// Its name in links.
    pub id: &'static str,
    pub title: &'static str,
    pub steps: &'static [Step],
}

/// The reader commits to a guess, moves something, and then sees why.
pub struct Step {
    pub stage: Stage,
    pub question: &'static str,
    pub choices: &'static [&'static str],
    pub right_choice: usize,
    /// The label of the slider.
    pub action: &'static str,
    /// Names of the figures to show while it moves, each with its label.
    pub watch: &'static [(&'static str, &'static str)],
    pub why: &'static str,
    /// What the text relies on, such as `a:accuracy < b:accuracy`. A test holds each against the core.
    pub claims: &'static [&'static str],
}

pub enum Stage {
    /// The slider takes the sandbox from one matrix to another, in equal stops.
    Matrix {
        names: &'static [&'static str],
        from: &'static [u64],
        to: &'static [u64],
        stops: u64,
        metric: &'static str,
        lit_class: Option<ClassId>,
    },
    /// The slider walks through [`Tuning::FIGURES`].
    Metrics,
    /// The slider takes the band from the naive standard error to the corrected one.
    Noise,
}

impl Stage {
    pub fn stops(&self) -> u64 {
        match self {
            Self::Matrix { stops, .. } => *stops,
            Self::Metrics => Tuning::FIGURES.len() as u64 - 1,
            Self::Noise => 4,
        }
    }

    pub fn sandbox_at(&self, stop: u64) -> Option<Sandbox> {
        let Self::Matrix { names, from, to, stops, .. } = self else { return None };
        Some(Sandbox::of(
            names,
            &from.iter().zip(*to).map(|(from, to)| (from * (stops - stop) + to * stop) / stops).collect_vec(),
        ))
    }
}

/// What the last lesson needs of the k-NN sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuning {
    pub outline: Outline,
    /// In the order of [`Self::FIGURES`].
    pub series: Vec<Series>,
    /// The first figure's pick against the last's, on the first figure.
    pub comparison: Comparison,
}

impl Tuning {
    pub const FIGURES: [&str; 4] = ["accuracy", "roc_auc_macro", "log_loss", "log_loss_ovr_macro"];

    fn number(&self, source: &str, name: &str) -> Option<f64> {
        if source == "best" {
            let best = selection::best(
                self.series.iter().find(|series| Figure::find(name) == Some(series.figure))?,
                &self.outline,
            )?;
            return self.outline.candidates[best].setting.parameter("k").and_then(ParameterValue::number);
        }
        let Test::Corrected { std_err, naive_std_err, p_value, .. } = self.comparison.test else { return None };
        match name {
            "difference" => self.comparison.difference,
            "lower" => Some(self.comparison.interval?.lower),
            "upper" => Some(self.comparison.interval?.upper),
            "p" => Some(p_value),
            "inflation" => Some(std_err / naive_std_err),
            _ => None,
        }
    }
}

/// What a step's names refer to.
pub struct Facts<'a> {
    pub before: Option<Sandbox>,
    pub after: Option<Sandbox>,
    pub tuning: Option<&'a Tuning>,
}

impl<'a> Facts<'a> {
    pub fn of(step: &Step, tuning: Option<&'a Tuning>) -> Self {
        Self { before: step.stage.sandbox_at(0), after: step.stage.sandbox_at(step.stage.stops()), tuning }
    }

    /// NaN for a figure that is undefined, and `None` for a name that means nothing.
    pub fn number(&self, name: &str) -> Option<f64> {
        let (name, convention) = name
            .split_once('@')
            .map_or(Some((name, Default::default())), |(name, tool)| Some((name, tool.parse().ok()?)))?;
        let (source, name) = name.split_once(':')?;
        let (classes, evidence) = match source {
            "a" => self.before.as_ref()?.scored(),
            "b" => self.after.as_ref()?.scored(),
            _ => return self.tuning?.number(source, name),
        };
        let scorer = Scorer::new(&classes, &evidence, convention);
        let Some((name, class)) = name.split_once(':') else {
            return Figure::find(name)
                .map_or_else(|| quantity(&scorer, name), |figure| Some(scorer.number(figure).unwrap_or(f64::NAN)));
        };
        let class = classes.find(class)?;
        let counts = evidence.confusion.class(class);
        Some(match (name, Outcome::ALL.into_iter().find(|outcome| outcome.symbol().eq_ignore_ascii_case(name))) {
            (_, Some(outcome)) => counts.get(outcome),
            ("support", _) => counts.support(),
            ("share", _) => counts.support() / evidence.confusion.total(),
            _ => scorer.class_scores(Figure::find(&format!("{name}_macro"))?)?.values[usize::from(class)]
                .number()
                .unwrap_or(f64::NAN),
        })
    }

    pub fn text(&self, name: &str) -> Option<String> {
        let number = self.number(name.trim_end_matches('%'))?;
        let is_count = ["best", "tp", "fp", "fn", "tn", "support", "rows", "correct", "wrong"]
            .iter()
            .any(|word| name.split(':').contains(word));
        Some(match () {
            () if number.is_nan() => "undefined".to_owned(),
            () if name.ends_with('%') => wording::percent(number),
            () if is_count => wording::count(number),
            () if name == "test:inflation" => wording::decimals(number, 1),
            () => wording::figure(number),
        })
    }

    /// `None` if a name cannot be filled in.
    pub fn fill(&self, template: &str) -> Option<String> {
        template
            .split(['{', '}'])
            .enumerate()
            .map(|(place, part)| if place % 2 == 0 { Some(part.to_owned()) } else { self.text(part) })
            .collect()
    }
}
