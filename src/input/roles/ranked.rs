//! A model's first few guesses: `pred_1, prob_1, pred_2, prob_2`. The numbers are ranks, not models or classes.

use itertools::Itertools;

use super::{Role, guess::Guess, profile::Profile, scores::score_rows};
use crate::input::vocabulary::Meaning;

/// With fewer rows, two models could always differ by chance.
const FEWEST_ROWS: usize = 12;

/// These columns in sets whose headers differ only in a number, each in the order of that number.
fn numbered_sets(profiles: &[Profile], columns: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let numbered = columns.filter_map(|column| {
        let (ranks, stem): (Vec<u32>, Vec<&String>) =
            (profiles[column].words.iter()).map(|word| word.parse::<u32>().map_err(|_| word)).partition_result();
        Some((stem, ranks.into_iter().exactly_one().ok()?, column))
    });
    let sorted = numbered.sorted().collect_vec();
    let sets = sorted.chunk_by(|a, b| a.0 == b.0).filter(|set| set.len() > 1);
    sets.map(|set| set.iter().map(|&(.., column)| column).collect()).collect()
}

pub fn assign(guess: &mut Guess) {
    let (profiles, free) = (guess.profiles, guess.free());
    let is_guess = |&column: &usize| {
        let profile = &profiles[column];
        profile.mentions(Meaning::Prediction)
            && profile.cells.len() >= FEWEST_ROWS
            && !profile.is_fractional
            && !profile.is_binary()
            && !profile.distinct.is_empty()
    };
    let never_agree =
        |set: &Vec<usize>| set[1..].iter().all(|&other| profiles[other].agreement(&profiles[set[0]].labels) == 0.0);
    let sets = numbered_sets(profiles, free.iter().copied().filter(is_guess));
    let Some(guesses) = sets.into_iter().find(never_agree).filter(|_| !guess.are_predictions_given) else { return };
    guesses.iter().for_each(|&column| guess.assign(column, Role::Feature));
    if guess.first(Role::Prediction).is_none() {
        guess.assign(guesses[0], Role::Prediction);
    }

    let is_score = |&column: &usize| profiles[column].is_named_probability();
    let descends = |set: &Vec<usize>| score_rows(profiles, set).iter().all(|row| row.is_sorted_by(|a, b| a >= b));
    if let Some(scores) = numbered_sets(profiles, free.into_iter().filter(is_score)).into_iter().find(descends) {
        scores.iter().for_each(|&column| guess.assign(column, Role::Feature));
        guess.assign(scores[0], Role::TopScore);
    }
}
