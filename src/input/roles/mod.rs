//! What each column is for.

mod count;
mod group;
mod guess;
mod labels;
mod lone;
mod models;
mod plan;
mod profile;
mod ranked;
mod scores;
mod several;
mod side_by_side;
mod truth;

pub(super) use guess::guess;
pub(super) use labels::names_labels;
pub(super) use models::split_by_model;
pub(super) use plan::plan;
pub(super) use scores::unread_scores;
use serde::{Deserialize, Serialize};

use super::head::{Head, column_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    Truth,
    Prediction,
    /// One class's probability, or a list of them all.
    Probability,
    Logit,
    /// The probability of whichever class was predicted.
    TopScore,
    /// With two classes: a whole model in one column, beside others like it.
    ModelProbability,
    Resample,
    Parameter,
    Model,
    RowId,
    Weight,
    Count,
    /// Takes no part in the figures, but can slice them.
    Feature,
    /// A parameter, a model or a feature: only the whole file can tell.
    Undecided,
    /// A row id, if the whole file bears that out.
    MaybeRowId,
    /// Belongs to a model that is read in another pass.
    OtherModel,
}

impl Role {
    /// The roles that a person can give a column.
    pub const CHOICES: [Self; 13] = [
        Self::Truth,
        Self::Prediction,
        Self::Probability,
        Self::Logit,
        Self::TopScore,
        Self::ModelProbability,
        Self::Resample,
        Self::Parameter,
        Self::Model,
        Self::RowId,
        Self::Weight,
        Self::Count,
        Self::Feature,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Truth => "Truth",
            Self::Prediction => "Prediction",
            Self::Probability => "Probability",
            Self::Logit => "Logit",
            Self::TopScore => "Top score",
            Self::Resample => "Resample",
            Self::Parameter => "Parameter",
            Self::Model => "Model",
            Self::RowId => "Row id",
            Self::Weight => "Case weight",
            Self::Count => "Count",
            Self::Feature | Self::OtherModel => "Ignore",
            Self::ModelProbability => "Two-class model",
            Self::Undecided | Self::MaybeRowId => "Automatic",
        }
    }

    pub fn is_score(self) -> bool {
        matches!(self, Self::Probability | Self::Logit | Self::TopScore | Self::ModelProbability)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub role: Role,
    /// The class that a probability or logit belongs to. Without it, the header decides.
    pub class: Option<String>,
    /// The model that a score belongs to, where several stand side by side: its prediction's header, if it has one.
    pub model: Option<String>,
}

impl From<Role> for Column {
    fn from(role: Role) -> Self {
        Self { role, class: None, model: None }
    }
}

/// A file's columns and their roles, over its first rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub headers: Vec<String>,
    pub columns: Vec<Column>,
    pub preview: Vec<Vec<String>>,
}

impl Sheet {
    pub(super) fn new(head: &Head, columns: Vec<Column>) -> Self {
        let shorten = |row: &Vec<String>| row.iter().map(|cell| crate::wording::shortened(cell, 40)).collect();
        Self {
            headers: (0..head.headers.len()).map(|column| column_name(&head.headers, column)).collect(),
            columns,
            preview: head.rows.iter().take(5).map(shorten).collect(),
        }
    }

    /// Whether its roles are for a file with the other's headers. Letters outside ASCII are not compared, since the
    /// whole file may have shown another encoding than its first rows did.
    pub(super) fn fits(&self, other: &Self) -> bool {
        let outline = |header: &String| header.chars().filter(char::is_ascii).collect::<String>();
        self.columns.len() == other.headers.len()
            && self.headers.iter().map(outline).eq(other.headers.iter().map(outline))
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = usize> + Clone + '_ {
        (0..self.columns.len()).filter(move |&column| self.columns[column].role == role)
    }
}
