//! What a column's header and first cells look like.

use foldhash::HashSet;

use crate::input::{
    head::Head,
    label,
    scan::number,
    vocabulary::{Meaning, words},
};

pub struct Profile<'a> {
    pub header: &'a str,
    pub words: Vec<String>,
    /// The words run together.
    pub key: String,
    pub cells: Vec<&'a str>,
    /// Each cell's number, or NaN. `None` unless most cells are numbers, so that one bad cell does not hide a column.
    pub numbers: Option<Vec<f64>>,
    pub is_fractional: bool,
    /// Each cell as a label, in lower case; `None` where it is missing. Empty for a column of fractions.
    pub labels: Vec<Option<String>>,
    pub distinct: HashSet<String>,
}

/// Whether more than three quarters hold.
pub fn mostly(tests: impl IntoIterator<Item = bool>) -> bool {
    let (passed, all) = tests.into_iter().fold((0, 0), |(passed, all), test| (passed + usize::from(test), all + 1));
    passed * 4 > all * 3 || (all < 8 && passed * 2 > all)
}

impl<'a> Profile<'a> {
    pub fn all(head: &'a Head) -> Vec<Self> {
        (0..head.headers.len()).map(|column| Self::new(head, column)).collect()
    }

    pub fn new(head: &'a Head, column: usize) -> Self {
        let mark = head.dialect.decimal_mark;
        let cells: Vec<&str> = head.rows.iter().map(|row| row[column].as_str()).collect();
        let numbers: Vec<f64> = cells.iter().map(|cell| number::any(cell, mark).unwrap_or(f64::NAN)).collect();
        let given = cells.iter().zip(&numbers).filter(|(cell, _)| !number::is_missing(cell));
        let is_numeric = mostly(given.map(|(_, number)| !number.is_nan()));
        let is_fractional = is_numeric && numbers.iter().any(|number| number.fract().abs() > 0.0);
        let words = words(&head.headers[column]);
        // Some scales have half steps; a column of probabilities has far more values, and is costly to spell out.
        let are_labels = !is_fractional || !numbers.iter().any(|number| (number * 10.0).fract().abs() > 0.0);
        let as_label = |cell: &&str| {
            (!number::is_missing(cell)).then(|| match label::identity(cell, mark).to_lowercase().as_str() {
                "true" => "1".to_owned(),
                "false" => "0".to_owned(),
                other => other.to_owned(),
            })
        };
        let labels: Vec<Option<String>> = cells.iter().filter(|_| are_labels).map(as_label).collect();
        Self {
            header: &head.headers[column],
            key: words.concat(),
            words,
            distinct: labels.iter().flatten().cloned().collect(),
            labels,
            numbers: is_numeric.then_some(numbers),
            is_fractional,
            cells,
        }
    }

    pub fn is(&self, meaning: Meaning) -> bool {
        meaning.has(&self.key)
    }

    pub fn mentions(&self, meaning: Meaning) -> bool {
        meaning.occurs_in(&self.words)
    }

    pub fn is_empty(&self) -> bool {
        self.cells.iter().all(|cell| number::is_missing(cell))
    }

    /// Whether it has the name and the values of a column that marks right or wrong answers.
    pub fn is_flag(&self) -> bool {
        self.mentions(Meaning::Flag) && self.is_binary()
    }

    pub fn is_binary(&self) -> bool {
        !self.distinct.is_empty() && self.distinct.iter().all(|label| matches!(label.as_str(), "0" | "1"))
    }

    /// Whether it holds fractions from 0 to 1.
    pub fn is_like_probability(&self) -> bool {
        self.is_fractional && self.is_within(1.0)
    }

    /// Whether its header says so too.
    pub fn is_named_probability(&self) -> bool {
        self.mentions(Meaning::Probability) && self.is_like_probability()
    }

    /// In `decision_tree_prob` and `prob_logit`, the word is a model's name.
    pub fn is_named_logit(&self) -> bool {
        let is_probability =
            self.is_named_probability() && self.given_numbers().all(|value| (0.0..=1.0).contains(&value));
        self.mentions(Meaning::Logit) && !self.key.contains("decisiontree") && !is_probability
    }

    pub fn given_numbers(&self) -> impl Iterator<Item = f64> + Clone + '_ {
        self.numbers.iter().flatten().copied().filter(|number| !number.is_nan())
    }

    pub fn is_within(&self, most: f64) -> bool {
        mostly(self.given_numbers().map(|number| (0.0..=most).contains(&number)))
    }

    /// The length of the lists in its cells, if it holds lists of numbers.
    pub fn list_length(&self) -> Option<usize> {
        let first = self.cells.iter().find(|cell| !number::is_missing(cell))?;
        let items: Vec<&str> = number::list_items(first).collect();
        let is_list =
            self.numbers.is_none() && items.len() > 1 && items.iter().all(|item| number::any(item, b'.').is_some());
        is_list.then_some(items.len())
    }

    /// A cell with digits, such as `<0.001`, if the column is neither numbers nor lists of them.
    pub fn unread_number(&self) -> Option<&'a str> {
        let is_unread = |cell: &&str| cell.contains(|c: char| c.is_ascii_digit()) && number::any(cell, b'.').is_none();
        (self.numbers.is_none() && self.list_length().is_none()).then(|| self.cells.iter().copied().find(is_unread))?
    }

    /// The share of its labels that are among these.
    pub fn share_in(&self, classes: &HashSet<String>) -> f64 {
        let given = self.labels.iter().flatten();
        given.clone().filter(|label| classes.contains(*label)).count() as f64 / given.count().max(1) as f64
    }

    /// How far it agrees with the other beyond chance.
    pub fn kappa(&self, other: &Self) -> f64 {
        let share = |profile: &Self, label: &String| {
            profile.labels.iter().flatten().filter(|own| *own == label).count() as f64 / profile.labels.len() as f64
        };
        let chance: f64 = self.distinct.iter().map(|label| share(self, label) * share(other, label)).sum();
        (self.agreement(&other.labels) - chance) / (1.0 - chance)
    }

    /// Whether it could be another model's answers: a copy always agrees, and a constant or a second choice no more
    /// than by chance.
    pub fn is_rival_of(&self, other: &Self) -> bool {
        self.labels != other.labels && self.kappa(other) > 0.1
    }

    /// The share of rows in which it has the same label as the other.
    pub fn agreement(&self, other: &[Option<String>]) -> f64 {
        self.labels.iter().zip(other).filter(|(a, b)| a.is_some() && a == b).count() as f64 / other.len().max(1) as f64
    }
}
