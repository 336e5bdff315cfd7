//! Finding the truth when no header plainly names it.

use itertools::Itertools;

use super::{
    Role,
    guess::Guess,
    labels::{follows_top_score, holders, holds, known_classes, rank, top_places},
};
use crate::{
    input::{label::LabelFinder, vocabulary::Meaning},
    wording::{list, quoted},
};

pub fn assign_truth(guess: &mut Guess, labels: &LabelFinder) {
    // RapidMiner and KNIME name the truth inside the prediction's header: `prediction(Species)`.
    let echoes = guess.free().into_iter().chain(guess.first(Role::Prediction)).find_map(|column| {
        let profile = &guess.profiles[column];
        let rest = profile.words.iter().filter(|word| !Meaning::Prediction.has(word)).join("");
        let is_truth = |&other: &usize| {
            guess.profiles[other].key == rest && guess.profiles[other].share_in(&profile.distinct) > 0.0
        };
        let truth = guess.free().into_iter().find(is_truth).filter(|_| profile.mentions(Meaning::Prediction))?;
        Some((truth, column))
    });
    if let Some((truth, prediction)) = echoes {
        guess.assign(truth, Role::Truth);
        return guess.assign(prediction, Role::Prediction);
    }

    let classes = known_classes(guess, labels);
    let found = holders(guess, &classes);
    let weakly_named = |columns: &[usize]| {
        let name = |&column: &usize| {
            let profile = &guess.profiles[column];
            let rank = rank(Meaning::MaybeTruth, &profile.words).or(profile.mentions(Meaning::Truth).then_some(0));
            Some((rank.filter(|_| !profile.labels.is_empty())?, column))
        };
        columns.iter().filter_map(name).min().map(|(_, column)| column)
    };
    let prediction = guess.first(Role::Prediction);
    let tops = top_places(guess);

    // PyCaret 2 and Hugging Face's pipelines call the prediction `Label`, and put it and its `Score` after the data.
    let is_scored_label = |&column: &usize| {
        let follows_truth = || {
            holders(guess, &guess.profiles[column].distinct)
                .first()
                .is_some_and(|&first| first < column && !guess.profiles[first].mentions(Meaning::Prediction))
        };
        guess.profiles[column].key == "label"
            && guess.profiles.get(column + 1).is_some_and(|next| next.key.starts_with("score"))
            && follows_truth()
    };
    if let Some(label) = guess.free().into_iter().find(is_scored_label).filter(|_| prediction.is_none()) {
        guess.assign(label, Role::Prediction);
        return assign_truth(guess, labels);
    }

    if let Some(truth) = weakly_named(&found).or_else(|| weakly_named(&guess.free()).filter(|_| found.is_empty())) {
        return guess.assign(truth, Role::Truth);
    }
    let mut pool = match (found.is_empty(), prediction) {
        (true, None) => guess
            .free()
            .into_iter()
            .filter(|&column| !guess.profiles[column].is_fractional && !guess.profiles[column].is_empty())
            .collect(),
        _ => found,
    };
    let has_other_job = |&column: &usize| {
        [Meaning::Model, Meaning::Attribute].iter().any(|&meaning| guess.profiles[column].is(meaning))
    };
    if !pool.iter().all(has_other_job) {
        pool.retain(|column| !has_other_job(column));
    }
    let has_score_rows = tops.iter().any(Option::is_some);
    if prediction.is_none() && has_score_rows && pool.len() > 1 {
        let follows = |&column: &usize| follows_top_score(&guess.profiles[column], &tops);
        let is_named = |&column: &usize| guess.profiles[column].mentions(Meaning::Prediction);
        let best =
            pool.iter().copied().max_by(|a, b| is_named(a).cmp(&is_named(b)).then(follows(a).total_cmp(&follows(b))));
        if let Some(best) = best.filter(|best| follows(best) > 0.9 || is_named(best)) {
            guess.assign(best, Role::Prediction);
            return assign_truth(guess, labels);
        }
    }
    let agreement = |&column: &usize| match prediction {
        Some(prediction) => guess.profiles[column].agreement(&guess.profiles[prediction].labels),
        None => follows_top_score(&guess.profiles[column], &tops),
    };
    pool.sort_by(|a, b| agreement(b).total_cmp(&agreement(a)));
    let names = list(pool.iter().map(|&column| quoted(&guess.name(column))), 3);
    match pool[..] {
        [] => {}
        [only] if prediction.is_some() || has_score_rows => guess.assign(only, Role::Truth),
        [best, next, ..] if prediction.is_some() || has_score_rows => {
            if agreement(&best) < agreement(&next) + 0.2 {
                guess.doubt(format!("No header names the truth, and it could be any of {names}."));
            }
            guess.assign(best, Role::Truth);
        }
        _ => {
            let alike = |&(a, b): &(usize, usize)| {
                [(a, b), (b, a)].iter().all(|&(a, b)| holds(&guess.profiles[b], &guess.profiles[a].distinct))
            };
            let Some((first, second)) = pool.into_iter().take(200).tuple_combinations().find(alike) else { return };
            let is_prediction = |column: usize| guess.profiles[column].mentions(Meaning::Prediction);
            let (truth, prediction) = if is_prediction(first) { (second, first) } else { (first, second) };
            if !is_prediction(prediction) || is_prediction(truth) {
                let (a, b) = (quoted(&guess.name(first)), quoted(&guess.name(second)));
                guess.doubt(format!(
                    "{a} and {b} both hold classes, but nothing says which is the truth and which the prediction."
                ));
            }
            guess.assign(truth, Role::Truth);
            guess.assign(prediction, Role::Prediction);
        }
    }
}
