//! One model's score columns, and whether a column of predictions is that model's.

use itertools::Itertools;

use super::{
    Role,
    guess::Guess,
    lone::Groups,
    models::{is_owned_by, own_words},
    profile::Profile,
    scores::{ScoreColumns, score_rows, top_places},
};
use crate::input::{
    label::LabelFinder,
    vocabulary::{Meaning, mentions_scores},
};

/// Predictions that go with the scores in so many rows were made from them.
const FOLLOWS: f64 = 0.95;
/// How far whole percentages can be from the shares that they stand for.
const ROUNDING: f64 = 0.01;

pub struct Group {
    pub columns: Vec<usize>,
    pub role: Role,
    /// What their headers have besides the classes.
    pub name: String,
    /// The classes that they name, sorted, or else the length of their list.
    classes: Result<Vec<usize>, Option<usize>>,
}

impl Group {
    pub fn new(guess: &Guess, labels: &LabelFinder, ScoreColumns { columns, role }: ScoreColumns) -> Self {
        let headers = columns.iter().map(|&column| guess.profiles[column].header).collect_vec();
        if let [only] = columns[..] {
            return Self {
                columns,
                role,
                name: headers[0].to_owned(),
                classes: Err(guess.profiles[only].list_length()),
            };
        }
        let matches = labels.match_headers(&headers);
        let (before, after) = headers[0].rsplit_once(matches[0].0).unwrap_or_default();
        let name = [before, after].map(|end| end.trim_matches(|c: char| !c.is_alphanumeric())).join(" ");
        let classes = matches.into_iter().filter_map(|(_, class)| class).sorted().collect();
        Self { columns, role, name: name.trim().to_owned(), classes: Ok(classes) }
    }

    /// Whether it is one score a row.
    pub fn is_lone(&self) -> bool {
        self.classes == Err(None)
    }

    /// `true_prob` is a soft label.
    pub fn is_truth(&self) -> bool {
        Meaning::Truth.occurs_in(&own_words(&self.name))
    }

    /// Whether a word of its name is that of a kind of model: `svm`, `baseline`.
    pub fn names_learner(&self) -> bool {
        Meaning::Learner.is_mentioned_by(&self.name)
    }

    /// Whether it is named as scores are, and not only by its classes, as `rf_a` is.
    pub fn says_score(&self) -> bool {
        mentions_scores(&self.name)
    }

    pub fn is_named(&self) -> bool {
        !own_words(&self.name).is_empty()
    }

    pub fn is_shaped_like(&self, other: &Self) -> bool {
        (self.columns.len(), &self.classes) == (other.columns.len(), &other.classes)
    }

    /// Whether it is another model than the other, and not the same in another form: its logits, or its percentages.
    pub fn differs_from(&self, other: &Self, profiles: &[Profile]) -> bool {
        let shares = |group: &Self| {
            let scaled = |row: Vec<f64>| {
                let sum: f64 = row.iter().sum();
                row.into_iter().map(move |score| score / sum)
            };
            score_rows(profiles, &group.columns).into_iter().flat_map(scaled)
        };
        let is_same = match () {
            () if self.role != other.role => {
                top_places(profiles, &self.columns) == top_places(profiles, &other.columns)
            }
            () if self.is_named() && other.is_named() => false,
            () => !shares(self).zip(shares(other)).any(|(own, other)| (own - other).abs() > ROUNDING),
        };
        own_words(&self.name) != own_words(&other.name) && !is_same
    }

    /// The share of the first rows in which the prediction goes with these scores.
    fn share_followed_by(&self, prediction: &Profile, profiles: &[Profile]) -> f64 {
        if self.is_lone() {
            let groups = Groups::new(&profiles[self.columns[0]], prediction);
            return groups.is_none_or(|groups| groups.are_apart() || groups.could_be_top_scores()).into();
        }
        let pairs = top_places(profiles, &self.columns).into_iter().zip(&prediction.labels);
        let by_top = pairs.filter_map(|(top, label)| top.zip(label.as_ref())).into_group_map();
        let commonest = by_top.values().filter_map(|labels| labels.iter().counts().into_values().max());
        commonest.sum::<usize>() as f64 / by_top.values().map(Vec::len).sum::<usize>().max(1) as f64
    }
}

/// How well a prediction's column fits a group, if at all.
type Fit<'a> = &'a dyn Fn(&Group, usize) -> Option<f64>;

/// For each group, the column of its own predictions, if it has one. Names decide first, and then the contents.
pub fn own_predictions(guess: &Guess, groups: &[Group]) -> Vec<Option<usize>> {
    let (profiles, mut untied) = (guess.profiles, guess.with_role(Role::Prediction));
    let mut ties = vec![None; groups.len()];
    let name = |prediction: usize| own_words(profiles[prediction].header);
    let merits: [Fit; 3] = [
        &|group, prediction| (own_words(&group.name) == name(prediction)).then_some(1.0),
        &|group, prediction| is_owned_by(&group.name, &name(prediction)).then_some(name(prediction).len() as f64),
        &|group, prediction| {
            Some(group.share_followed_by(&profiles[prediction], profiles)).filter(|&share| share > FOLLOWS)
        },
    ];
    for merit in merits {
        let pairs = (0..groups.len()).filter(|&group| ties[group].is_none()).cartesian_product(untied.clone());
        let judged =
            pairs.filter_map(|(group, prediction)| Some((merit(&groups[group], prediction)?, group, prediction)));
        for (_, group, prediction) in judged.sorted_by(|a, b| b.0.total_cmp(&a.0)) {
            if ties[group].is_none() && untied.contains(&prediction) {
                ties[group] = Some(prediction);
                untied.retain(|&other| other != prediction);
            }
        }
    }
    ties
}
