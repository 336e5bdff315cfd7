//! Finding the truth when no header plainly names it.

use itertools::Itertools;

use super::{
    Role,
    guess::Guess,
    labels::{follows_top_score, holders, holds, known_classes, rank},
    lone::Groups,
    profile::Profile,
    scores::top_places,
};
use crate::{
    input::{label::LabelFinder, vocabulary::Meaning},
    wording::{list, quoted},
};

/// With fewer rows, columns agree or differ by chance.
const FEWEST_ROWS: usize = 30;

/// The column that equals the prediction just where a flag such as `correct` says so.
fn shown_by_flag(guess: &Guess) -> Option<usize> {
    let prediction = &guess.profiles[guess.first(Role::Prediction)?];
    let (flags, others): (Vec<usize>, Vec<usize>) =
        guess.free().into_iter().partition(|&column| guess.profiles[column].is_flag());
    let explains = |flag: &Profile, truth: &Profile| {
        let are_right = truth.labels.iter().zip(&prediction.labels).map(|(a, b)| Some(if a == b { "1" } else { "0" }));
        flag.distinct.len() == 2 && are_right.eq(flag.labels.iter().map(Option::as_deref))
    };
    others.into_iter().find(|&other| flags.iter().any(|&flag| explains(&guess.profiles[flag], &guess.profiles[other])))
}

/// A feature can hold the same values as the classes, but it agrees with the prediction only by chance.
fn assign_unsure(guess: &mut Guess, truth: usize, rivals: &[usize]) {
    guess.assign(truth, Role::Truth);
    let profiles = guess.profiles;
    let Some(prediction) = guess.first(Role::Prediction).map(|column| &profiles[column]) else { return };
    let kappa = |column: usize| profiles[column].kappa(prediction);
    // A file that is sorted by its truth shows one class at first, and that says nothing.
    if prediction.cells.len() < FEWEST_ROWS || profiles[truth].distinct.len() < 2 || kappa(truth) >= 0.2 {
        return;
    }
    let name = quoted(&guess.name(truth));
    let is_better = |&rival: &usize| kappa(rival) > 0.4 && !profiles[rival].mentions(Meaning::Prediction);
    if let Some(better) = rivals.iter().copied().find(is_better) {
        let other = quoted(&guess.name(better));
        guess.doubt(format!("{name} could be the truth by its name, but {other} is what the predictions resemble."));
        guess.assign(truth, Role::Undecided);
        guess.assign(better, Role::Truth);
    } else if profiles[truth].is_flag() {
        guess.doubt(format!("{name} could be the true class, or only say whether the prediction was right."));
    }
}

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

    if let Some(truth) = shown_by_flag(guess) {
        return guess.assign(truth, Role::Truth);
    }

    let classes = known_classes(guess, labels);
    let mut found = holders(guess, &classes);
    // OpenML's `correct` is the true class, which may be 0 or 1.
    let are_binary = !classes.is_empty() && classes.iter().all(|class| matches!(class.as_str(), "0" | "1"));
    let is_true_class = |&column: &usize| guess.profiles[column].key == "correct" && guess.profiles[column].is_flag();
    found.extend(guess.free().into_iter().filter(is_true_class).filter(|_| are_binary));
    let weakly_named = |columns: &[usize]| {
        let name = |&column: &usize| {
            let profile = &guess.profiles[column];
            let rank = rank(Meaning::MaybeTruth, &profile.words).or(profile.mentions(Meaning::Truth).then_some(0));
            Some((rank.filter(|_| !profile.labels.is_empty())?, column))
        };
        columns.iter().filter_map(name).min().map(|(_, column)| column)
    };
    let prediction = guess.first(Role::Prediction);
    let tops = top_places(guess.profiles, &guess.score_columns());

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

    let not_flags = guess.free().into_iter().filter(|&column| !guess.profiles[column].is_flag()).collect_vec();
    let anywhere = || weakly_named(&not_flags).or_else(|| weakly_named(&guess.free()).filter(|_| prediction.is_none()));
    if let Some(truth) = weakly_named(&found).or_else(|| anywhere().filter(|_| found.is_empty())) {
        return assign_unsure(guess, truth, &found);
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
    let goes_with_lone_score = |column: usize| match guess.score_columns()[..] {
        [score] => Groups::new(&guess.profiles[score], &guess.profiles[column]).is_some_and(|groups| groups.differ()),
        _ => false,
    };
    match pool[..] {
        [] => {}
        [only] if prediction.is_some() || has_score_rows || goes_with_lone_score(only) => {
            assign_unsure(guess, only, &[])
        }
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
