//! The shape of a catalogue entry.

use super::{Cause, ClassId, Convention, Measurements, Need, OneVsAll, Outcome, Scorer, Value};

pub struct Metric {
    /// The name in the report.
    pub id: &'static str,
    pub title: &'static str,
    /// What it tells you, in a sentence.
    pub meaning: &'static str,
    pub formula: Formula,
    pub better: Better,
    /// The least and the most that it can be.
    pub range: (f64, f64),
    /// With fewer, it is absent: the top 2 of two classes would always be right.
    pub fewest_classes: usize,
    /// Its title then keeps its capital in a sentence.
    pub is_named_after_someone: bool,
    /// Whether the Overview shows it without being asked.
    pub is_common: bool,
    /// The tools that have it. Under any other it is computed as under scikit-learn.
    pub tools: &'static [ToolName],
    pub other_names: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Better {
    Higher,
    Lower,
    /// It describes the data or a test, so it cannot choose a model.
    Neither,
}

pub struct ToolName {
    pub tool: Convention,
    pub name: &'static str,
    /// The call that computes it. `AVERAGE` stands for the tool's word for the average.
    pub code: &'static str,
}

pub enum Formula {
    /// Per class: a ratio of one-vs-all counts.
    Ratio(Ratio),
    /// Per class: (sensitivity + specificity + offset) / divisor.
    Rates { offset: f64, divisor: f64, text: &'static str },
    /// Per class, from probabilities. A class's value is NaN where it is undefined.
    Scored {
        text: &'static str,
        need: Need,
        class: fn(&Measurements, usize) -> Option<f64>,
        /// How all classes' cells are scored together; without it, micro is the same as macro.
        micro: Option<(Need, Reading)>,
    },
    /// One figure for the whole table, absent where it makes no sense. The text has [`quantity`](super::quantity)
    /// names in braces.
    Whole { text: &'static str, need: Need, value: fn(&Scorer) -> Option<Value> },
}

type Reading = fn(&Measurements) -> Option<f64>;

/// How many times each of TP, FP, FN and TN enters a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms(pub [u8; 4]);

impl Terms {
    pub fn sum(self, counts: &OneVsAll) -> f64 {
        let [tp, fp, fn_, tn] = self.0.map(f64::from);
        tp * counts.tp + fp * counts.fp + fn_ * counts.fn_ + tn * counts.tn
    }

    pub fn uses(self, outcome: Outcome) -> bool {
        self.0[outcome as usize] > 0
    }

    /// The sum written out, with `term` giving the text of each count.
    pub fn write(self, term: impl Fn(Outcome) -> String) -> String {
        let used = Outcome::ALL.into_iter().filter(|&outcome| self.uses(outcome));
        let parts: Vec<String> = used
            .map(|outcome| match self.0[outcome as usize] {
                1 => term(outcome),
                times => format!("{times} × {}", term(outcome)),
            })
            .collect();
        if parts.len() > 1 { format!("({})", parts.join(" + ")) } else { parts.concat() }
    }
}

#[derive(Clone, Copy)]
pub struct Ratio {
    pub numerator: Terms,
    pub denominator: Terms,
    /// What a zero denominator says about the class.
    pub empty: fn(ClassId) -> Cause,
}

impl Ratio {
    pub const RECALL: Self = Self::new([1, 0, 0, 0], [1, 0, 1, 0], Cause::NoTrueRows);
    pub const SPECIFICITY: Self = Self::new([0, 0, 0, 1], [0, 1, 0, 1], Cause::AllRowsTrue);

    pub const fn new(numerator: [u8; 4], denominator: [u8; 4], empty: fn(ClassId) -> Cause) -> Self {
        Self { numerator: Terms(numerator), denominator: Terms(denominator), empty }
    }

    pub fn write(&self, term: impl Fn(Outcome) -> String) -> String {
        format!("{} / {}", self.numerator.write(&term), self.denominator.write(&term))
    }
}

impl Metric {
    pub fn is_per_class(&self) -> bool {
        !matches!(self.formula, Formula::Whole { .. })
    }

    pub fn need(&self) -> Need {
        match self.formula {
            Formula::Ratio(_) | Formula::Rates { .. } => Need::Labels,
            Formula::Scored { need, .. } | Formula::Whole { need, .. } => need,
        }
    }

    pub fn formula_text(&self) -> String {
        match &self.formula {
            Formula::Ratio(ratio) => ratio.write(|outcome| outcome.symbol().to_owned()),
            Formula::Rates { text, .. } | Formula::Scored { text, .. } | Formula::Whole { text, .. } => {
                text.replace(['{', '}'], "")
            }
        }
    }

    /// The ratios of counts that a per-class value is made of.
    pub fn ratios(&self) -> Vec<Ratio> {
        match self.formula {
            Formula::Ratio(ratio) => vec![ratio],
            Formula::Rates { .. } => vec![Ratio::RECALL, Ratio::SPECIFICITY],
            Formula::Scored { .. } | Formula::Whole { .. } => Vec::new(),
        }
    }

    pub fn in_tool(&self, tool: Convention) -> Option<&ToolName> {
        self.tools.iter().find(|name| name.tool == tool)
    }

    /// Whether any name for this metric, ours or a tool's, contains the query.
    pub fn matches(&self, query: &str) -> bool {
        let squeeze = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let query = squeeze(query);
        let own = [self.id, self.title].into_iter().chain(self.other_names.iter().copied());
        own.chain(self.tools.iter().map(|tool| tool.name)).map(squeeze).any(|name| {
            // The tools build longer names from the plain one: `Mean_F1`, `f1_weighted`.
            let plain = query.strip_prefix("mean").filter(|rest| !rest.is_empty()).unwrap_or(&query);
            let averages = ["macroweighted", "macro", "weighted", "micro"];
            let stem = averages.iter().find_map(|average| plain.strip_suffix(average));
            name.contains(plain) || (self.is_per_class() && stem.is_some_and(|stem| name.contains(stem)))
        })
    }
}

impl PartialEq for Metric {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
