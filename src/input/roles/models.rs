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

fn without(sheet: &Sheet, others: impl Iterator<Item = usize>) -> Sheet {
    let mut alone = sheet.clone();
    others.for_each(|column| alone.columns[column] = Role::OtherModel.into());
    alone
}

/// A sheet for each such model, with its name. Empty if the file can be read in one pass.
pub fn split_by_model(sheet: &Sheet) -> Vec<(String, Sheet)> {
    let scores = sheet.columns.iter().positions(|column| column.role.is_score()).collect_vec();
    let model_of = |&column: &usize| sheet.columns[column].model.as_ref();
    if let Some(names) =
        scores.iter().map(model_of).unique().collect::<Option<Vec<_>>>().filter(|names| names.len() > 1)
    {
        let others = |name| scores.iter().copied().filter(move |column| model_of(column) != Some(name));
        return names.into_iter().map(|name| (name.clone(), without(sheet, others(name)))).collect();
    }
    let predictions = sheet.with_role(Role::Prediction).collect_vec();
    let is_each_a_model =
        predictions.is_empty() && scores.iter().all(|&column| sheet.columns[column].role == Role::ModelProbability);
    let models = if is_each_a_model { &scores } else { &predictions };
    let names = models.iter().map(|&column| own_words(&sheet.headers[column])).collect_vec();
    let owner = |score: usize| {
        let named = || {
            (0..models.len())
                .filter(|&model| is_owned_by(&sheet.headers[score], &names[model]))
                .max_by_key(|&model| names[model].len())
                .or_else(|| names.iter().position(Vec::is_empty))
        };
        if is_each_a_model { models.iter().position(|&column| column == score) } else { named() }
    };
    if models.len() < 2 || scores.is_empty() || scores.iter().any(|&score| owner(score).is_none()) {
        return Vec::new();
    }
    let alone = |(model, &own): (usize, &usize)| {
        let others = models
            .iter()
            .copied()
            .filter(|&column| column != own)
            .chain(scores.iter().copied().filter(|&score| owner(score) != Some(model)));
        (sheet.headers[own].clone(), without(sheet, others))
    };
    models.iter().enumerate().map(alone).collect()
}
