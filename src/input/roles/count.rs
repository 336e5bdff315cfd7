//! Finding a column that counts examples. `n` is nitrogen in one file, a parameter in the next and a count in the third.

use itertools::Itertools;

use super::{Role, guess::Guess};
use crate::{
    input::vocabulary::{Meaning, is_known_parameter},
    wording::quoted,
};

pub fn assign(guess: &mut Guess) {
    let (profiles, free) = (guess.profiles, guess.free());
    let is_numeric =
        |&column: &usize| profiles[column].numbers.is_some() && !is_known_parameter(profiles[column].header);
    let (shares, measurements): (Vec<usize>, Vec<usize>) =
        free.iter().copied().filter(is_numeric).partition(|&column| profiles[column].is(Meaning::Share));
    let named = |meaning: Meaning| free.iter().copied().find(|&column| profiles[column].is(meaning));
    let only = measurements.iter().copied().exactly_one().ok();
    let found = named(Meaning::Count).or(named(Meaning::MaybeCount)).or(only);
    let Some(column) = found.filter(|_| guess.first(Role::Weight).is_none()) else { return };
    let profile = &profiles[column];

    let is_key = |other: &usize| {
        *other != column
            && !measurements.contains(other)
            && !shares.contains(other)
            && !matches!(guess.roles[*other], Role::MaybeRowId | Role::RowId)
    };
    let keys = (0..profiles.len()).filter(is_key).collect_vec();
    let rows = profile.cells.len();
    let is_grouped = (0..rows).map(|row| keys.iter().map(|&key| profiles[key].cells[row]).collect_vec()).all_unique();
    let has_features = measurements.iter().any(|&other| other != column);
    let is_whole = profile.numbers.is_some() && !profile.is_fractional;
    let is_in_blocks = profile.cells.iter().dedup().count() * 4 <= rows;
    let is_table_of_cells = is_grouped && is_whole && guess.score_columns().is_empty();
    let sounds_like_count = profile.is(Meaning::MaybeCount)
        || profile.words.iter().all(|word| Meaning::MaybeCount.has(word) || Meaning::Count.has(word));
    let doubt =
        format!("{} could count the examples that each row stands for, or be a feature.", quoted(&guess.name(column)));
    match () {
        // The whole file will show whether it is a parameter.
        () if is_in_blocks && !is_table_of_cells => {}
        () if profile.is(Meaning::Count) && (!has_features || is_table_of_cells) => guess.assign(column, Role::Count),
        () if profile.is(Meaning::Count) && is_whole => guess.doubt(doubt),
        () if !is_table_of_cells || rows < 2 => {}
        () if sounds_like_count && !has_features && keys.len() <= 2 && !profile.header.is_empty() => {
            guess.assign(column, Role::Count)
        }
        () if sounds_like_count && rows > 3 && keys.len() <= 4 => guess.doubt(doubt),
        () if !has_features && rows > 3 && keys.len() <= 2 && !profile.is(Meaning::Attribute) => guess.doubt(doubt),
        () => {}
    }
}
