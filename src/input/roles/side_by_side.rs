//! Finding the probabilities of other models, once the first one's are known.

use foldhash::HashMap;
use itertools::Itertools;

use super::{
    Role,
    guess::Guess,
    labels::{holders, known_classes},
    models::{is_owned_by, own_words},
    scores,
};
use crate::input::{label::LabelFinder, vocabulary::Meaning};

/// One model's score columns.
struct Group {
    columns: Vec<usize>,
    /// What their headers have besides the classes.
    name: String,
    /// The classes that they name, sorted, or else the length of their list.
    classes: Result<Vec<usize>, Option<usize>>,
}

impl Group {
    fn new(guess: &Guess, labels: &LabelFinder, columns: Vec<usize>) -> Self {
        let headers = columns.iter().map(|&column| guess.profiles[column].header).collect_vec();
        if let [list] = columns[..] {
            return Self { columns, name: headers[0].to_owned(), classes: Err(guess.profiles[list].list_length()) };
        }
        let matches = labels.match_headers(&headers);
        let (before, after) = headers[0].rsplit_once(matches[0].0).unwrap_or_default();
        let name = [before, after].map(|end| end.trim_matches(|c: char| !c.is_alphanumeric())).join(" ");
        let classes = matches.into_iter().filter_map(|(_, class)| class).sorted().collect();
        Self { columns, name: name.trim().to_owned(), classes: Ok(classes) }
    }

    /// `true_prob` is a soft label.
    fn is_model(&self) -> bool {
        !Meaning::Truth.occurs_in(&own_words(&self.name)) && self.classes != Err(None)
    }
}

/// The first group and all like it, if each is a model with a name of its own.
fn groups(guess: &Guess, labels: &LabelFinder, role: Role) -> Vec<Group> {
    let (mut groups, mut free) = (vec![Group::new(guess, labels, guess.score_columns())], guess.free());
    while let Some(found) = scores::find(guess.profiles, &free, labels).filter(|_| groups[0].is_model()) {
        free.retain(|column| !found.columns.contains(column));
        let group = Group::new(guess, labels, found.columns);
        let is_alike = (group.columns.len(), &group.classes) == (groups[0].columns.len(), &groups[0].classes);
        if !is_alike {
            break;
        }
        let is_new = groups.iter().all(|known| own_words(&known.name) != own_words(&group.name));
        groups.extend((found.role == role && is_new && group.is_model()).then_some(group));
    }
    groups
}

/// Gives the other models' scores the role that the first one's have. Where no prediction column names the models,
/// it returns the name for each score column.
pub fn assign(guess: &mut Guess, labels: &LabelFinder) -> HashMap<usize, String> {
    if let Some(pairs) = lone_pairs(guess, labels) {
        for (prediction, score) in pairs {
            guess.assign(prediction, Role::Prediction);
            guess.assign(score, Role::Probability);
        }
        return HashMap::default();
    }
    let Some(role) = guess.score_columns().first().map(|&column| guess.roles[column]) else {
        return HashMap::default();
    };
    let (profiles, groups) = (guess.profiles, groups(guess, labels, role));
    let is_named_as = |column: usize, group: &Group| own_words(profiles[column].header) == own_words(&group.name);
    let predictions = guess.with_role(Role::Prediction);
    let offered = [predictions.clone(), holders(guess, &known_classes(guess, labels))].concat();
    let own_prediction = |group: &Group| offered.iter().copied().find(|&column| is_named_as(column, group));
    let own_predictions: Option<Vec<usize>> = groups.iter().map(own_prediction).collect();
    if groups.len() < 2 || (own_predictions.is_none() && !predictions.is_empty()) {
        assign_lone_scores(guess, role);
        return HashMap::default();
    }
    let columns = groups.iter().flat_map(|group| group.columns.iter().map(|&column| (column, group.name.clone())));
    columns.clone().for_each(|(column, _)| guess.assign(column, role));
    own_predictions.iter().flatten().for_each(|&column| guess.assign(column, Role::Prediction));
    columns.filter(|_| own_predictions.is_none()).collect()
}

/// Labels and a score under each model's name, as in `gpt_label, gpt_confidence`, if that accounts for all found so far.
fn lone_pairs(guess: &Guess, labels: &LabelFinder) -> Option<Vec<(usize, usize)>> {
    let (profiles, predictions, found) = (guess.profiles, guess.with_role(Role::Prediction), guess.score_columns());
    if guess.are_predictions_given {
        return None;
    }
    let scores = found.iter().copied().chain(guess.free()).filter(|&column| profiles[column].is_named_probability());
    let named_scores = scores.map(|column| (own_words(profiles[column].header), column)).into_group_map();
    let offered = predictions.iter().copied().chain(holders(guess, &known_classes(guess, labels)));
    let offered = offered.filter(|&column| !profiles[column].mentions(Meaning::Truth));
    let pair = |column: usize| {
        Some((column, *named_scores.get(&own_words(profiles[column].header))?.iter().exactly_one().ok()?))
    };
    let pairs = offered.filter_map(pair).unique_by(|&(_, score)| score).collect_vec();
    let ((first, _), others) = pairs.split_first().filter(|(_, others)| !others.is_empty())?;
    let is_paired = |column: &usize| pairs.iter().any(|(prediction, score)| column == prediction || column == score);
    let are_models = others.iter().all(|&(other, _)| profiles[other].agreement(&profiles[*first].labels) > 0.0);
    (are_models && predictions.iter().chain(&found).all(is_paired)).then_some(pairs)
}

/// Models that have one score column each.
fn assign_lone_scores(guess: &mut Guess, role: Role) {
    let (profiles, found) = (guess.profiles, guess.score_columns());
    let is_score = |&column: &usize| profiles[column].is_named_probability();
    let others = guess.free().into_iter().filter(is_score).collect_vec();
    let predictions = guess.with_role(Role::Prediction);
    let models = predictions.into_iter().map(|column| own_words(profiles[column].header)).collect_vec();
    let is_owned = |column: &usize| models.iter().any(|model| is_owned_by(profiles[*column].header, model));
    if models.len() > 1 && found.iter().all(is_owned) {
        others.iter().filter(|column| is_owned(column)).for_each(|&column| guess.assign(column, role));
    }

    // With two classes and no predictions, columns that do not add up to 1 are each a model.
    // `credit_score` is no rival of `y_prob`.
    let score_word = |column: usize| profiles[column].words.iter().rfind(|word| Meaning::Probability.has(word));
    let alike = others.into_iter().filter(|&other| score_word(other) == score_word(found[0]));
    let all = found.iter().copied().chain(alike).collect_vec();
    let Some(truth) = guess.first(Role::Truth).map(|truth| &profiles[truth]) else { return };
    let classes = LabelFinder::new(truth.distinct.iter().map(String::as_str));
    let headers = all.iter().map(|&column| profiles[column].header).collect_vec();
    let are_classes = classes.match_headers(&headers).iter().any(|(_, class)| class.is_some());
    if models.is_empty()
        && all.len() > 1
        && truth.distinct.len() <= 2
        && role == Role::Probability
        && !are_classes
        && ![&found, &all].iter().any(|columns| scores::sum_to(&scores::score_rows(profiles, columns), 1.0))
        && all.iter().all(is_score)
    {
        all.into_iter().for_each(|column| guess.assign(column, Role::ModelProbability));
    }
}
