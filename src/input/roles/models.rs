//! Models side by side that each have probabilities of their own: `rf_pred, rf_prob_a, …, svm_pred, svm_prob_a, …`.

use itertools::Itertools;

use super::{Role, Sheet};
use crate::input::vocabulary::{Meaning, words};

/// The words of a header that could name a model.
pub fn own_words(header: &str) -> Vec<String> {
    let is_common = |word: &String| {
        [Meaning::Prediction, Meaning::Probability, Meaning::Filler].iter().any(|meaning| meaning.has(word))
    };
    let (of_logits, own): (Vec<String>, Vec<String>) =
        words(header).into_iter().filter(|word| !is_common(word)).partition(|word| Meaning::Logit.has(word));
    // On its own, `logit` is as likely a logistic regression.
    if own.is_empty() { of_logits } else { own }
}

/// Whether a score column's header has the model's name in it.
pub fn is_owned_by(score_header: &str, model: &[String]) -> bool {
    !model.is_empty() && words(score_header).windows(model.len()).any(|window| window == model)
}

/// Which of these predictions' headers names the model of a score. Of `bert` and `bert_large`, the longer does.
pub fn owner<'a>(score_header: &str, predictions: &[&'a str]) -> Option<&'a str> {
    let names = predictions.iter().map(|&prediction| (prediction, own_words(prediction)));
    let owners = names.filter(|(_, name)| is_owned_by(score_header, name));
    Some(owners.max_by_key(|(_, name)| name.len())?.0)
}

fn without(sheet: &Sheet, others: impl Iterator<Item = usize>) -> Sheet {
    let mut alone = sheet.clone();
    others.for_each(|column| alone.columns[column] = Role::OtherModel.into());
    alone
}

/// A sheet for each such model, with its name. Empty if the file can be read as one.
pub fn split_by_model(sheet: &Sheet) -> Vec<(String, Sheet)> {
    let scores = sheet.columns.iter().positions(|column| column.role.is_score()).collect_vec();
    let predictions = sheet.with_role(Role::Prediction).collect_vec();
    let names = predictions.iter().map(|&column| sheet.headers[column].as_str()).collect_vec();
    let unnamed = names.iter().copied().find(|name| own_words(name).is_empty());
    let model_of = |&score: &usize| {
        let (column, header) = (&sheet.columns[score], sheet.headers[score].as_str());
        let is_whole_model = column.role == Role::ModelProbability && predictions.is_empty();
        let given = column.model.as_deref().or(is_whole_model.then_some(header));
        Some((score, given.or_else(|| owner(header, &names)).or(unnamed)?))
    };
    let Some(mut owned) = scores.iter().map(model_of).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()) else {
        return Vec::new();
    };
    owned.splice(..0, predictions.iter().copied().zip(names.iter().copied()));
    let alone = |model: &str| {
        let others = owned.iter().filter(|(_, owner)| *owner != model).map(|&(column, _)| column);
        (model.to_owned(), without(sheet, others))
    };
    // A model's place is that of its prediction, or else of its first score.
    let places = owned.iter().unique_by(|(_, model)| model).sorted();
    let models = places.map(|&(_, model)| model).collect_vec();
    if models.len() > 1 { models.into_iter().map(alone).collect() } else { Vec::new() }
}
