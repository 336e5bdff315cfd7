//! What tells one candidate from another: a model's name and its parameters.

use std::{cmp::Ordering, fmt};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::wording;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ParameterValue {
    Number(f64),
    Text(String),
}

impl ParameterValue {
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(_) => None,
        }
    }

    /// Numbers ascending, then text, which has no order of its own.
    pub fn order(&self, other: &Self) -> Ordering {
        self.number().unwrap_or(f64::INFINITY).total_cmp(&other.number().unwrap_or(f64::INFINITY))
    }
}

impl fmt::Display for ParameterValue {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => formatter.write_str(&wording::compact(*number)),
            Self::Text(text) => formatter.write_str(text),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub model: Option<String>,
    /// By header. A parameter that the model does not have is left out.
    pub parameters: Vec<(String, ParameterValue)>,
}

impl Setting {
    pub fn parameter(&self, name: &str) -> Option<&ParameterValue> {
        self.parameters.iter().find(|(header, _)| header == name).map(|(_, value)| value)
    }

    /// A header without the prefix that declares it a parameter: scikit-learn's `param_`, MLflow's `params.` and the like.
    pub fn short_name(header: &str) -> &str {
        let after = |word: &str| {
            let (_, rest) =
                header.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word))?;
            let name = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
            let ends_word = name.len() < rest.len()
                || (!header[1..word.len()].contains(char::is_uppercase) && !rest.starts_with(char::is_lowercase));
            (ends_word && !name.is_empty()).then_some(name)
        };
        after("params").or_else(|| after("param")).unwrap_or(header)
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let parameters = self.parameters.iter().map(|(name, value)| format!("{} = {value}", Self::short_name(name)));
        let text = self.model.iter().cloned().chain(parameters).join(", ");
        formatter.write_str(if text.is_empty() { "the model" } else { &text })
    }
}
