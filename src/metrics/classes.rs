//! The classes of one problem, and their order.

use std::cmp::Ordering;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A position in [`Classes`].
pub type ClassId = u16;

/// Class names in the order in which they are shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Classes {
    names: Vec<String>,
    sorted_ranks: Vec<ClassId>,
    integers: Option<Vec<f64>>,
}

impl Classes {
    pub fn new(names: Vec<String>) -> Self {
        let mut sorted_ranks = vec![0; names.len()];
        let sorted = (0..names.len()).sorted_by(|&a, &b| label_order(&names[a], &names[b]));
        for (rank, class) in sorted.enumerate() {
            sorted_ranks[class] = rank as ClassId;
        }
        let integers = names.iter().map(|name| name.parse::<i64>().ok().map(|value| value as f64)).collect();
        Self { names, sorted_ranks, integers }
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn name(&self, class: ClassId) -> &str {
        &self.names[usize::from(class)]
    }

    pub fn find(&self, name: &str) -> Option<ClassId> {
        self.names.iter().position(|known| known == name).map(|index| index as ClassId)
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = ClassId> + Clone + use<> {
        0..self.names.len() as ClassId
    }

    /// Each class's place in sorted order, which scikit-learn uses wherever order matters.
    pub fn sorted_ranks(&self) -> &[ClassId] {
        &self.sorted_ranks
    }

    /// The labels' values, when all are integers.
    pub fn integers(&self) -> Option<&[f64]> {
        self.integers.as_deref()
    }
}

/// Numbers numerically, then text by code point. Weka's `3:name` counts as the number 3.
pub fn label_order(a: &str, b: &str) -> Ordering {
    let number = |label: &str| {
        let digits = label.split_once(':').map_or(label, |(index, _)| index);
        digits.parse::<f64>().ok().filter(|value| value.is_finite()).unwrap_or(f64::INFINITY)
    };
    number(a).total_cmp(&number(b)).then_with(|| a.cmp(b))
}
