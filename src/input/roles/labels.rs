//! Finding the columns of true and predicted classes, by their names and by what they hold.

use foldhash::HashSet;
use itertools::Itertools;

use super::{
    Role, guess::Guess, lone::Groups, models::own_words, profile::Profile, scores::top_places, truth::assign_truth,
};
use crate::{
    input::{
        label::{self, LabelFinder},
        vocabulary::{Meaning, is_known_parameter, words},
    },
    metrics::label_order,
    wording::{list, quoted},
};

/// The place in `meaning`'s list of a header that says nothing else: `y_true`, `Predicted Label`.
pub fn rank(meaning: Meaning, words: &[String]) -> Option<usize> {
    let core = words.iter().filter(|word| !Meaning::Filler.has(word)).join("");
    meaning.rank(&words.concat()).or_else(|| meaning.rank(&core))
}

/// Whether a cell could be the header of a truth or prediction column.
pub fn names_labels(cell: &str) -> bool {
    if cell.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let words = words(cell);
    let is_named = [Meaning::Truth, Meaning::Prediction].iter().any(|&meaning| rank(meaning, &words).is_some());
    is_named || matches!(words.concat().as_str(), "label" | "target" | "answer")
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
    // `True` beside `False`, or `real` beside `fake`, may be a class's probability.
    let is_label = |profile: &&Profile| {
        guess
            .profiles
            .iter()
            .any(|other| other.distinct.contains(if profile.key == "true" { "1" } else { &profile.key }))
    };
    let scores: Vec<&str> = (guess.profiles.iter())
        .filter(|profile| profile.is(Meaning::Truth) && profile.is_like_probability())
        .filter(is_label)
        .map(|profile| profile.header)
        .collect();
    // `reference` may be an invoice's number.
    let is_id = |profile: &Profile| {
        let is_shared = |other: &Profile| other.header != profile.header && other.share_in(&profile.distinct) > 0.5;
        profile.cells.len() > 20
            && profile.numbers.is_none()
            && profile.distinct.len() == profile.cells.len()
            && !guess.profiles.iter().any(is_shared)
    };
    if guess.first(Role::Truth).is_none()
        && let Some(truth) = best_named(guess, Meaning::Truth, |profile| {
            is_text(profile) && !scores.contains(&profile.header) && !is_id(profile)
        })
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
    // JSON's lists of scored labels become `output.prediction` and `output.score`.
    let is_scored_label = |&column: &usize| {
        let key = guess.profiles[column].header.strip_suffix(".prediction");
        let after_key = key.and_then(|key| guess.profiles.get(column + 1)?.header.strip_prefix(key));
        after_key.is_some_and(|rest| rest.starts_with(".score")) && holds_labels(&guess.profiles[column])
    };
    if guess.first(Role::Prediction).is_none()
        && let Some(column) = best_named(guess, Meaning::Prediction, overlaps)
            .or_else(|| best_named(guess, Meaning::Prediction, holds_labels))
            .or_else(|| guess.free().into_iter().find(is_scored_label))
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

/// How often a column's label is that of the largest score, taking scores to be in the order of the sorted labels.
pub fn follows_top_score(profile: &Profile, tops: &[Option<usize>]) -> f64 {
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
pub fn known_classes(guess: &Guess, labels: &LabelFinder) -> HashSet<String> {
    let headers = guess.score_columns().into_iter().map(|column| guess.profiles[column].header).collect_vec();
    let named = labels.match_headers(&headers).into_iter().filter(|_| headers.len() > 1);
    let label_columns =
        (0..guess.roles.len()).filter(|&column| matches!(guess.roles[column], Role::Truth | Role::Prediction));
    let seen = label_columns.flat_map(|column| guess.profiles[column].distinct.iter().cloned());
    named.map(|(name, _)| label::identity(name, b'.').to_lowercase()).chain(seen).collect()
}

/// The first rows may not show every class, so most labels must be known, or the few known must all be there.
pub fn holds(profile: &Profile, classes: &HashSet<String>) -> bool {
    let share = profile.share_in(classes);
    let is_id = profile.distinct.len() == profile.cells.len() && profile.numbers.is_some() && profile.cells.len() > 3;
    !is_id && (share > 0.7 || (share > 0.0 && profile.numbers.is_none()))
}

pub fn holders(guess: &Guess, classes: &HashSet<String>) -> Vec<usize> {
    guess
        .free()
        .into_iter()
        .filter(|&column| holds(&guess.profiles[column], classes) && !guess.profiles[column].is_flag())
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
    let (other_truths, others): (Vec<usize>, Vec<usize>) =
        holders(guess, &classes).into_iter().partition(|&column| guess.profiles[column].mentions(Meaning::Truth));
    let is_named = |&column: &usize| {
        let profile = &guess.profiles[column];
        let is_runner_up =
            profile.words.iter().any(|word| matches!(word.as_str(), "top" | "second" | "2nd" | "idx" | "index" | "id"));
        let is_first_choice = profile.words.windows(2).any(|pair| pair == ["top", "1"]);
        is_first_choice
            || !is_runner_up
                && (profile.mentions(Meaning::Prediction) || rank(Meaning::MaybePrediction, &profile.words).is_some())
    };
    let score_columns = guess.score_columns();
    let mut models = others.iter().copied().filter(is_named).collect_vec();
    if let Some(first) = guess.first(Role::Prediction).map(|first| &guess.profiles[first]) {
        // Beside scores, a second prediction with no name of its own is the first in another spelling.
        let is_rival = |profile: &Profile| !own_words(profile.header).is_empty() && profile.is_rival_of(first);
        models.retain(|&column| {
            let profile = &guess.profiles[column];
            profile.mentions(Meaning::Prediction) && (score_columns.is_empty() || is_rival(profile))
        });
    } else if models.is_empty() && !score_columns.is_empty() {
        let tops = top_places(guess.profiles, &score_columns);
        let is_lone = tops.iter().all(Option::is_none);
        let is_cut_from_score = |profile: &Profile| {
            Groups::new(&guess.profiles[score_columns[0]], profile).is_some_and(|groups| groups.are_apart())
        };
        // A feature of 0 and 1 can part the scores too. SAS writes `I_target` beside `P_target1`.
        let is_like_answer = |profile: &Profile| {
            let score_words = &guess.profiles[score_columns[0]].words;
            let is_telling = |word: &String| word == "classification" || word.len() > 1 && score_words.contains(word);
            profile.numbers.is_none() || profile.words.iter().any(is_telling)
        };
        let follows = |&column: &usize| {
            let profile = &guess.profiles[column];
            profile.is(Meaning::MaybeTruth)
                || follows_top_score(profile, &tops) > 0.95
                || (is_lone && (classes.len() > 2 || is_cut_from_score(profile)))
                || (score_columns.len() == 2 && is_like_answer(profile) && is_cut_from_score(profile))
        };
        models.extend(others.iter().copied().find(follows));
    } else if let ([], &[other]) = (&others[..], &other_truths[..])
        && score_columns.is_empty()
    {
        // A test's `expected` is the truth and its `actual` the answer; a forecast has them the other way round.
        let (a, b) = (quoted(&guess.name(truth)), quoted(&guess.name(other)));
        guess.doubt(format!("{a} and {b} could both name the truth, and one of them must be the prediction."));
        models.push(other);
    } else if models.is_empty() {
        models = unnamed_models(guess, truth, others);
    }
    models.into_iter().for_each(|column| guess.assign(column, Role::Prediction));
    late_models(guess).into_iter().for_each(|column| guess.assign(column, Role::Prediction));
}

/// Columns that are empty in the first rows, and named as another model's predictions are: `pred_b` beside `pred_a`.
fn late_models(guess: &Guess) -> Vec<usize> {
    let form = |column: usize| {
        let profile = &guess.profiles[column];
        let own = own_words(profile.header);
        let common = profile.words.iter().filter(|word| !own.contains(word)).collect_vec();
        // `pred_error` and `pred_override` are mostly empty too.
        let names_model = own.iter().any(|word| word.len() == 1 || Meaning::Learner.has(word));
        (names_model && profile.mentions(Meaning::Prediction)).then_some(common)
    };
    let Some(known) = guess.first(Role::Prediction).and_then(form) else { return Vec::new() };
    let is_late = |&column: &usize| guess.profiles[column].is_empty() && form(column).as_ref() == Some(&known);
    guess.free().into_iter().filter(is_late).collect()
}

/// Every other column that holds the classes is a model. But 0 and 1, or ratings, are as likely features.
fn unnamed_models(guess: &mut Guess, truth: usize, mut holders: Vec<usize>) -> Vec<usize> {
    let (profiles, truth) = (guess.profiles, &guess.profiles[truth]);
    if truth.numbers.is_none() || guess.free().len() == 1 {
        return holders;
    }
    holders.retain(|&column| !is_known_parameter(profiles[column].header) && !profiles[column].is(Meaning::Attribute));
    let has_features = guess.free().len() > holders.len();
    let is_weak =
        |&column: &usize| profiles[column].kappa(truth) < if profiles[column].distinct.len() <= 2 { 0.4 } else { 0.2 };
    let weak = holders.iter().copied().filter(is_weak).collect_vec();
    if !weak.is_empty() && (has_features || weak.len() == holders.len() || weak.len() > 2) {
        let names = list(weak.iter().map(|&column| quoted(&guess.name(column))), 3);
        guess.doubt(format!("No header names a prediction, and {names} could be a model's answers or a feature."));
    }
    holders
}
