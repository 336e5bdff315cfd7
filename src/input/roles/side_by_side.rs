//! Finding the probabilities of other models, once the first one's are known.

use foldhash::HashMap;
use itertools::Itertools;

use super::{
    Role,
    group::{Group, own_predictions},
    guess::Guess,
    labels::{holders, known_classes},
    lone::{self, Groups},
    models::{is_owned_by, own_words},
    profile::Profile,
    scores::{self, ScoreColumns},
    several::by_model,
};
use crate::input::{label::LabelFinder, vocabulary::Meaning};

/// Gives the other models' scores their roles, and returns the model of each score column where headers alone may not
/// tell it.
pub fn assign(guess: &mut Guess, labels: &LabelFinder) -> HashMap<usize, String> {
    let pairs = lone_pairs(guess, labels);
    for &(prediction, score) in pairs.iter().flatten() {
        guess.assign(prediction, Role::Prediction);
        guess.assign(score, Role::Probability);
    }
    let mut groups = match pairs {
        Some(_) => guess
            .score_columns()
            .into_iter()
            .map(|column| lone_group(guess, labels, column, Role::Probability))
            .collect(),
        None => like_groups(guess, labels),
    };
    add_lone_scores(guess, labels, &mut groups);
    let offered = holders(guess, &known_classes(guess, labels));
    for group in &groups {
        let is_named_as = |&column: &usize| own_words(guess.profiles[column].header) == own_words(&group.name);
        let has_prediction = groups.len() < 2 || guess.with_role(Role::Prediction).iter().any(is_named_as);
        if let Some(prediction) = offered.iter().copied().find(is_named_as).filter(|_| !has_prediction) {
            guess.assign(prediction, Role::Prediction);
        }
    }
    let groups = models_among(guess, groups);
    guess.score_columns().into_iter().for_each(|column| guess.assign(column, Role::Undecided));
    for group in &groups {
        group.columns.iter().for_each(|&column| guess.assign(column, group.role));
    }
    models_of(guess, &groups)
}

/// Tools write more beside a prediction than its scores: their calibrated form, soft labels, features that add up to 1.
/// So a group that has no prediction of its own must be named as a model is.
fn models_among(guess: &Guess, mut groups: Vec<Group>) -> Vec<Group> {
    if groups.len() < 2 {
        return groups;
    }
    // Beside `true_topic`, the `topic` in `pred_topic` and `topic_prob_a` is what is predicted, and no model's name.
    let subject = guess.first(Role::Truth).map_or(&[][..], |truth| &guess.profiles[truth].words);
    let name = |header: &str| own_words(header).into_iter().filter(|word| !subject.contains(word)).collect_vec();
    let models =
        guess.with_role(Role::Prediction).iter().map(|&column| name(guess.profiles[column].header)).collect_vec();
    let are_all_named = models.is_empty() && groups.iter().all(|group| group.is_named() && group.says_score());
    let is_answer = |group: &Group| {
        let name = name(&group.name);
        !Meaning::NotAnAnswer.occurs_in(&name) || group.is_lone() || group.names_learner() || models.contains(&name)
    };
    if !are_all_named && groups.iter().any(is_answer) {
        groups.retain(is_answer);
    }
    let ties = own_predictions(guess, &groups);
    let main = ties.iter().position(Option::is_some).unwrap_or(0);
    let says_score = groups[main].says_score();
    let names_models = models.is_empty()
        || !name(&groups[main].name).is_empty() && !models.contains(&Vec::new())
        || groups.iter().enumerate().any(|(place, group)| place != main && group.names_learner());
    let is_model = |(place, group): &(usize, Group)| {
        *place == main
            || ties[*place].is_some()
            || names_models && (group.says_score() || !says_score || group.names_learner())
    };
    groups.into_iter().enumerate().filter(is_model).map(|(_, group)| group).collect()
}

fn models_of(guess: &mut Guess, groups: &[Group]) -> HashMap<usize, String> {
    let predictions = guess.with_role(Role::Prediction);
    if predictions.is_empty()
        && groups.len() > 1
        && groups.iter().all(|group| group.is_lone() && group.role == Role::Probability)
    {
        groups.iter().for_each(|group| guess.assign(group.columns[0], Role::ModelProbability));
        return HashMap::default();
    }
    let ties = own_predictions(guess, groups);
    if let [only] = groups {
        // Predictions that were made with another threshold, or with costs, need not follow their scores.
        let is_named = |&column: &usize| !own_words(guess.profiles[column].header).is_empty();
        if ties[0].is_some() || !only.is_named() || !predictions.iter().all(is_named) {
            return HashMap::default();
        }
    }
    let named = groups.iter().zip(ties).flat_map(|(group, prediction)| {
        let model = prediction.map_or(group.name.clone(), |prediction| guess.name(prediction));
        group.columns.iter().map(move |&column| (column, model.clone()))
    });
    named.collect()
}

fn lone_group(guess: &Guess, labels: &LabelFinder, column: usize, role: Role) -> Group {
    Group::new(guess, labels, ScoreColumns { columns: vec![column], role })
}

/// The scores that were found first, and all like them that are models with names of their own.
fn like_groups(guess: &Guess, labels: &LabelFinder) -> Vec<Group> {
    let columns = guess.score_columns();
    let Some(role) = columns.first().map(|&column| guess.roles[column]) else { return Vec::new() };
    let (mut groups, mut free) = (by_model(guess, labels, ScoreColumns { columns, role }), guess.free());
    let is_model = |group: &Group| !group.is_truth() && !group.is_lone();
    while let Some(found) = is_model(&groups[0]).then(|| scores::find(guess.profiles, &free, labels)).flatten() {
        free.retain(|column| !found.columns.contains(column));
        for group in by_model(guess, labels, found) {
            if !group.is_shaped_like(&groups[0]) {
                return groups;
            }
            let is_new = groups.iter().all(|known| group.differs_from(known, guess.profiles));
            groups.extend((is_new && is_model(&group)).then_some(group));
        }
    }
    groups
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

/// Adds the models that have one score column each.
fn add_lone_scores(guess: &Guess, labels: &LabelFinder, groups: &mut Vec<Group>) {
    let (profiles, predictions) = (guess.profiles, guess.with_role(Role::Prediction));
    let models = predictions.iter().map(|&column| own_words(profiles[column].header)).collect_vec();
    let is_owned = |header: &str| models.len() > 1 && models.iter().any(|model| is_owned_by(header, model));
    let are_owned = groups.iter().all(|group| is_owned(&group.name));
    let names_models = groups.len() + models.len() > 0
        && groups.iter().all(Group::is_named)
        && models.iter().all(|model| !model.is_empty());
    let first = groups.first().filter(|group| group.is_lone()).map(|group| group.columns[0]);
    let score_word = |profile: &Profile| profile.words.iter().rfind(|word| Meaning::Probability.has(word)).cloned();
    let is_rival = |column: usize, truth: &Profile| {
        let profile = &profiles[column];
        let is_alike = first.is_some_and(|first| score_word(&profiles[first]) == score_word(profile));
        // `credit_score` is no rival of `churn_prob`, but `score_nn` is one of `prob_rf`.
        let is_plain = profile.mentions(Meaning::Logit)
            || profile.mentions(Meaning::Learner)
            || profile.words.first().is_some_and(|word| word != "risk" && Meaning::Probability.has(word))
            || score_word(profile).is_some_and(|word| word.starts_with("prob") || Meaning::Prediction.has(&word));
        let tells_classes = Groups::new(profile, truth).is_some_and(|groups| groups.differ());
        let is_complement = first.is_some_and(|first| scores::add_up(profiles, &[first, column]));
        let is_like_first = is_alike && profile.is_within(1.0) && (predictions.is_empty() || tells_classes);
        !is_complement && (is_like_first || (names_models && (is_alike || is_plain) && tells_classes))
    };
    for column in scores::without_spreads(profiles, &guess.free(), labels) {
        let Some(role) = lone::named_role(&profiles[column]) else { continue };
        let group = lone_group(guess, labels, column, role);
        let is_model = (are_owned && is_owned(&group.name))
            || guess.two_class_truth().is_some_and(|truth| is_rival(column, truth));
        // `rf_prob_max` and `rf_logit` say no more of the model `rf`.
        let is_known = |known: &Group| match known.is_lone() {
            true => own_words(&known.name) == own_words(&group.name),
            false => is_owned_by(&group.name, &own_words(&known.name)),
        };
        // In `bert_prob_real` and `lstm_prob_real`, the word is a class.
        let is_truth = group.is_truth() && !groups.first().is_some_and(Group::is_truth);
        if is_model && !is_truth && !groups.iter().any(is_known) {
            groups.push(group);
        }
    }
}
