//! Finding the columns of true and predicted classes, by their names and by what they hold.

use foldhash::HashSet;
use itertools::Itertools;

use super::{Role, guess::Guess, profile::Profile, scores::score_rows};
use crate::{
    input::{
        label::{self, LabelFinder},
        vocabulary::{Meaning, words},
    },
    metrics::label_order,
    wording::{list, quoted},
};

/// The place in `meaning`'s list of a header that says nothing else: `y_true`, `Predicted Label`.
fn rank(meaning: Meaning, words: &[String]) -> Option<usize> {
    let core = words.iter().filter(|word| !Meaning::Filler.has(word)).join("");
    meaning.rank(&words.concat()).or_else(|| meaning.rank(&core))
}

/// Whether a cell could be the header of a truth or prediction column. `true` is more often a value.
pub fn names_labels(cell: &str) -> bool {
    let words = words(cell);
    let is_named = [Meaning::Truth, Meaning::Prediction].iter().any(|&meaning| rank(meaning, &words).is_some());
    is_named || matches!(words.concat().as_str(), "label" | "target")
}

fn best_named(guess: &Guess, meaning: Meaning, fits: impl Fn(&Profile) -> bool) -> Option<usize> {
    let ranked = guess.free().into_iter().filter_map(|column| {
        let profile = &guess.profiles[column];
        // Where a file has both names and numbers for its classes, the names read better.
        let is_index = profile.words.last().is_some_and(|word| matches!(word.as_str(), "id" | "idx" | "index"));
        Some((is_index, rank(meaning, &profile.words).filter(|_| fits(profile))?, column))
    });
    ranked.min().map(|(.., column)| column)
}

/// The roles that a header alone settles.
pub fn assign_named(guess: &mut Guess) {
    let is_text = |profile: &Profile| profile.list_length().is_none();
    if guess.first(Role::Truth).is_none()
        && let Some(truth) = best_named(guess, Meaning::Truth, is_text)
    {
        guess.assign(truth, Role::Truth);
    }
    let truth = guess.first(Role::Truth).map(|column| &guess.profiles[column]);
    // A `y_pred` of fractions is a probability or a regression, unless the truth has such labels too.
    let holds_labels = |profile: &Profile| {
        is_text(profile)
            && (!profile.is_fractional
                || truth.is_some_and(|truth| truth.is_fractional && profile.share_in(&truth.distinct) > 0.5))
    };
    let overlaps =
        |profile: &Profile| holds_labels(profile) && truth.is_some_and(|truth| profile.share_in(&truth.distinct) > 0.0);
    if guess.first(Role::Prediction).is_none()
        && let Some(column) = best_named(guess, Meaning::Prediction, overlaps)
            .or_else(|| best_named(guess, Meaning::Prediction, holds_labels))
    {
        guess.assign(column, Role::Prediction);
    }
}

/// The labels that probability headers are compared with.
pub fn labels_seen(guess: &Guess) -> LabelFinder {
    let is_known = |column: &usize| matches!(guess.roles[*column], Role::Truth | Role::Prediction);
    let could_be = |column: &usize| {
        let profile = &guess.profiles[*column];
        let is_named = profile.mentions(Meaning::MaybeTruth) || profile.mentions(Meaning::Prediction);
        guess.roles[*column] == Role::Undecided && !profile.is_fractional && (profile.numbers.is_none() || is_named)
    };
    let has_both = (0..guess.roles.len()).filter(is_known).count() > 1;
    let columns = (0..guess.roles.len()).filter(|column| is_known(column) || (!has_both && could_be(column)));
    let cells = columns.flat_map(|column| &guess.profiles[column].cells).copied();
    LabelFinder::new(cells.filter(|cell| !cell.is_empty()).unique_by(|cell| cell.to_lowercase()))
}

/// The place of each row's largest score; `None` where it has none.
fn top_places(guess: &Guess) -> Vec<Option<usize>> {
    let rows = score_rows(&guess.profiles, &guess.score_columns());
    let top = |row: &Vec<f64>| row.iter().map(|score| -score).position_min_by(f64::total_cmp).filter(|_| row.len() > 1);
    rows.iter().map(top).collect()
}

/// How often a column's label is that of the largest score, taking scores to be in the order of the sorted labels.
fn follows_top_score(profile: &Profile, tops: &[Option<usize>]) -> f64 {
    let sorted = profile.distinct.iter().sorted_by(|a, b| label_order(a, b)).collect_vec();
    let count = |is_match: &dyn Fn(usize, &String) -> bool| {
        tops.iter()
            .zip(&profile.labels)
            .filter(|(top, label)| top.zip(label.as_ref()).is_some_and(|(top, label)| is_match(top, label)))
            .count()
    };
    let by_rank = count(&|top, label| sorted.get(top) == Some(&label));
    by_rank.max(count(&|top, label| *label == top.to_string())) as f64 / tops.len().max(1) as f64
}

/// The classes that the columns found so far speak of.
fn known_classes(guess: &Guess, labels: &LabelFinder) -> HashSet<String> {
    let headers = guess.score_columns().into_iter().map(|column| guess.profiles[column].header).collect_vec();
    let named = labels.match_headers(&headers).into_iter().filter(|_| headers.len() > 1);
    let label_columns =
        (0..guess.roles.len()).filter(|&column| matches!(guess.roles[column], Role::Truth | Role::Prediction));
    let seen = label_columns.flat_map(|column| guess.profiles[column].distinct.iter().cloned());
    named.map(|(name, _)| label::canonical(name, b'.').to_lowercase()).chain(seen).collect()
}

/// The first rows may not show every class, so most labels must be known, or the few known must all be there.
fn holds(profile: &Profile, classes: &HashSet<String>) -> bool {
    let share = profile.share_in(classes);
    let is_id = profile.distinct.len() == profile.cells.len() && profile.numbers.is_some() && profile.cells.len() > 3;
    !is_id && (share > 0.7 || (share > 0.0 && profile.numbers.is_none()))
}

fn holders(guess: &Guess, classes: &HashSet<String>) -> Vec<usize> {
    let is_flag = |profile: &Profile| {
        let has_flag_word =
            profile.words.iter().any(|word| matches!(word.as_str(), "correct" | "error" | "wrong" | "match" | "hit"));
        has_flag_word && profile.distinct.iter().all(|label| matches!(label.as_str(), "0" | "1"))
    };
    guess
        .free()
        .into_iter()
        .filter(|&column| holds(&guess.profiles[column], classes) && !is_flag(&guess.profiles[column]))
        .collect()
}

/// The roles that take the contents to settle.
pub fn assign_by_contents(guess: &mut Guess, labels: &LabelFinder) {
    if guess.first(Role::Truth).is_none() {
        assign_truth(guess, labels);
    }
    let Some(truth) = guess.first(Role::Truth) else { return };
    if guess.are_predictions_given {
        return;
    }
    let classes = known_classes(guess, labels);
    let others = holders(guess, &classes)
        .into_iter()
        .filter(|&column| !guess.profiles[column].mentions(Meaning::Truth))
        .collect_vec();
    let is_named = |&column: &usize| {
        let profile = &guess.profiles[column];
        let is_runner_up =
            profile.words.iter().any(|word| matches!(word.as_str(), "top" | "second" | "2nd" | "idx" | "index" | "id"));
        !is_runner_up
            && (profile.mentions(Meaning::Prediction) || rank(Meaning::MaybePrediction, &profile.words).is_some())
    };
    let has_scores = !guess.score_columns().is_empty();
    let mut models = others.iter().copied().filter(is_named).collect_vec();
    if guess.first(Role::Prediction).is_some() {
        models.retain(|&column| !has_scores && guess.profiles[column].mentions(Meaning::Prediction));
    } else if models.is_empty() && has_scores {
        let tops = top_places(guess);
        let follows = |&column: &usize| {
            guess.profiles[column].is(Meaning::MaybeTruth) || follows_top_score(&guess.profiles[column], &tops) > 0.95
        };
        models.extend(others.iter().copied().find(follows));
    } else if models.is_empty() {
        // Small integers are as likely a feature or a parameter. A model agrees with the truth beyond chance.
        let truth = &guess.profiles[truth];
        let is_model = |profile: &Profile| {
            let is_other =
                crate::input::vocabulary::is_known_parameter(profile.header) || profile.is(Meaning::Attribute);
            profile.numbers.is_none()
                || others.len() == 1
                || !is_other
                    && (profile.distinct.len() > 2
                        || profile.agreement(&truth.labels) * truth.distinct.len() as f64 >= 0.9)
        };
        models = others.iter().copied().filter(|&column| is_model(&guess.profiles[column])).collect();
    }
    models.into_iter().for_each(|column| guess.assign(column, Role::Prediction));
}

fn assign_truth(guess: &mut Guess, labels: &LabelFinder) {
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

    // PyCaret 2 calls the prediction `Label`, and puts its `Score` next to it.
    let is_scored_label = |&column: &usize| {
        guess.profiles[column].header == "Label"
            && guess.profiles.get(column + 1).is_some_and(|next| next.header.starts_with("Score"))
    };
    if let Some(label) = guess.free().into_iter().find(is_scored_label).filter(|_| prediction.is_none())
        && holders(guess, &guess.profiles[label].distinct).len() > 1
    {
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
            let alike = |&(a, b): &(usize, usize)| holds(&guess.profiles[b], &guess.profiles[a].distinct);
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
