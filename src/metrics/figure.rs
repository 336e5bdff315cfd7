//! A figure is a metric with, if it is computed per class, one way of averaging it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{CATALOGUE, Convention, Formula, Metric, Need};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Average {
    Macro,
    Weighted,
    Micro,
}

impl Average {
    pub const ALL: [Self; 3] = [Self::Macro, Self::Weighted, Self::Micro];

    pub fn id(self) -> &'static str {
        ["macro", "weighted", "micro"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Macro", "Weighted", "Micro"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Figure {
    metric: u8,
    average: Option<Average>,
}

impl Figure {
    /// Every figure, in the catalogue's order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        CATALOGUE.iter().zip(0..).flat_map(|(metric, index)| {
            let averages = [None, Some(Average::Macro), Some(Average::Weighted), Some(Average::Micro)];
            let fitting = averages.into_iter().filter(|average| average.is_some() == metric.is_per_class());
            fitting.map(move |average| Self { metric: index, average })
        })
    }

    /// The figure with this name in the report, such as `f1_macro`.
    pub fn find(id: &str) -> Option<Self> {
        Self::all().find(|figure| match (id.strip_prefix(figure.metric().id), figure.average) {
            (Some(rest), Some(average)) => rest.strip_prefix('_') == Some(average.id()),
            (rest, _) => rest == Some(""),
        })
    }

    /// [`Self::find`] for a name written in the source.
    ///
    /// # Panics
    /// If the catalogue has no such figure.
    pub fn named(id: &str) -> Self {
        Self::find(id).unwrap_or_else(|| panic!("no figure is named {id}"))
    }

    /// One figure for each metric: its macro average, if it has averages.
    pub fn one_per_metric() -> impl Iterator<Item = Self> + Clone {
        Self::all().filter(|figure| figure.average.is_none_or(|average| average == Average::Macro))
    }

    /// The same metric under another average. A whole-table figure stays as it is.
    pub fn with(self, average: Average) -> Self {
        Self { average: self.average.and(Some(average)), ..self }
    }

    pub fn metric(self) -> &'static Metric {
        &CATALOGUE[usize::from(self.metric)]
    }

    pub fn average(self) -> Option<Average> {
        self.average
    }

    pub fn need(self) -> Need {
        match (&self.metric().formula, self.average) {
            (Formula::Scored { micro: Some((need, _)), .. }, Some(Average::Micro)) => *need,
            _ => self.metric().need(),
        }
    }

    pub fn title(self) -> String {
        let title = self.metric().title;
        let Some(average) = self.average else { return title.to_owned() };
        format!("{} {}", average.title(), self.metric_in_sentence())
    }

    /// The metric's title as it reads in the middle of a sentence: "recall", but "F1".
    pub fn metric_in_sentence(self) -> String {
        let title = self.metric().title;
        if self.metric().is_named_after_someone || !title[1..].starts_with(char::is_lowercase) {
            return title.to_owned();
        }
        title[..1].to_lowercase() + &title[1..]
    }

    /// The title as it reads in the middle of a sentence.
    pub fn in_sentence(self) -> String {
        let average = self.average.map(|average| format!("{} ", average.id()));
        average.unwrap_or_default() + &self.metric_in_sentence()
    }

    /// Whether it equals accuracy on any rows at all.
    pub fn is_accuracy(self) -> bool {
        matches!(
            (self.metric().id, self.average),
            ("accuracy", _)
                | ("recall", Some(Average::Weighted))
                | ("recall" | "precision" | "f1", Some(Average::Micro))
        )
    }

    /// Whether this tool computes the figure itself.
    pub fn is_in(self, tool: Convention) -> bool {
        let metric = self.metric();
        let has_average = match self.average {
            None | Some(Average::Macro) => true,
            Some(Average::Micro) if metric.need() != Need::Labels => tool == Convention::ScikitLearn,
            Some(_) => tool.rules().has_weighted_and_micro,
        };
        has_average && metric.in_tool(tool).is_some()
    }

    /// The line of Python or R that computes the figure, if the tool has it.
    pub fn code(self, tool: Convention) -> Option<String> {
        let code = self.metric().in_tool(tool).filter(|_| self.is_in(tool))?.code;
        let word = match (self.average, tool) {
            (Some(Average::Weighted), Convention::Yardstick) => "macro_weighted",
            (average, _) => average.map_or("", Average::id),
        };
        Some(code.replace("AVERAGE", word))
    }

    /// The line that gives each class's value, where the tool has one.
    pub fn class_code(self, tool: Convention) -> Option<String> {
        let code = self.metric().in_tool(tool)?.code;
        match tool {
            Convention::ScikitLearn => Some(code.replace("\"AVERAGE\"", "None")),
            Convention::Yardstick => {
                let (call, arguments) = code.split_once('(')?;
                let answer =
                    if arguments.contains("probs") { "probs[, k]" } else { "factor(estimate == k, c(FALSE, TRUE))" };
                Some(format!("{call}(factor(truth == k, c(FALSE, TRUE)), {answer}, event_level = \"second\")"))
            }
            Convention::Caret => Some(code.strip_prefix("mean(")?.strip_suffix(')')?.to_owned()),
        }
    }
}

/// The name in the report.
impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.metric().id)?;
        self.average.map_or(Ok(()), |average| write!(formatter, "_{}", average.id()))
    }
}

impl fmt::Debug for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
