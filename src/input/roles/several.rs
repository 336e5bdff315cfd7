//! Columns that were found together, as all that start with `logit_` are, may be the scores of several models.

use itertools::Itertools;

use super::{
    Role,
    group::Group,
    guess::Guess,
    lone::{self, Groups},
    models::owner,
    scores::{ScoreColumns, add_up},
};
use crate::input::label::LabelFinder;

/// A group for each model.
pub fn by_model(guess: &Guess, labels: &LabelFinder, ScoreColumns { columns, role }: ScoreColumns) -> Vec<Group> {
    let may_be_several = columns.len() > 1 && !add_up(guess.profiles, &columns);
    let parts = may_be_several.then(|| {
        by_repeated_classes(guess, labels, &columns)
            .or_else(|| by_prediction(guess, &columns))
            .or_else(|| are_each_a_model(guess, &columns).then(|| columns.iter().map(|&column| vec![column]).collect()))
    });
    let parts = parts.flatten().unwrap_or(vec![columns]);
    parts.into_iter().map(|columns| Group::new(guess, labels, ScoreColumns { columns, role })).collect()
}

fn headers<'a>(guess: &Guess<'a>, columns: &[usize]) -> Vec<&'a str> {
    columns.iter().map(|&column| guess.profiles[column].header).collect()
}

/// Runs of columns that each name the same classes, or number them alike.
fn by_repeated_classes(guess: &Guess, labels: &LabelFinder, columns: &[usize]) -> Option<Vec<Vec<usize>>> {
    let classes = |run: &[usize]| labels.match_headers(&headers(guess, run));
    let repeats = |&width: &usize| {
        columns.len().is_multiple_of(width)
            && columns.chunks(width).map(classes).all_equal_value().is_ok_and(|classes| {
                classes.iter().any(|(_, label)| label.is_some())
                    || classes.iter().all(|(name, _)| name.parse::<u16>().is_ok())
            })
    };
    let width = (2..=columns.len() / 2).find(repeats)?;
    Some(columns.chunks(width).map(<[usize]>::to_vec).collect())
}

/// By the models that the predictions name, if every column has one of them in its header.
fn by_prediction(guess: &Guess, columns: &[usize]) -> Option<Vec<Vec<usize>>> {
    let predictions = headers(guess, &guess.with_role(Role::Prediction));
    let owned = columns.iter().map(|&column| Some((owner(guess.profiles[column].header, &predictions)?, column)));
    let parts = owned.collect::<Option<Vec<_>>>()?.into_iter().into_group_map();
    (parts.len() > 1).then(|| parts.into_values().sorted().collect())
}

/// With two classes, one score is a whole model.
fn are_each_a_model(guess: &Guess, columns: &[usize]) -> bool {
    let Some(truth) = guess.two_class_truth() else { return false };
    let scores = columns.iter().map(|&column| &guess.profiles[column]);
    let classes = LabelFinder::new(truth.distinct.iter().map(String::as_str));
    let are_classes = classes.match_headers(&headers(guess, columns)).iter().any(|(_, class)| class.is_some());
    let cannot_be_classes = !are_classes
        && guess.first(Role::Prediction).is_none()
        && scores.clone().all(|score| score.is_named_probability());
    // The numbers in `oof_0` and `oof_1` may be classes, but then one column falls where the other rises.
    let favoured = scores.map(|score| lone::named_role(score).and(Groups::new(score, truth))?.favoured_class());
    cannot_be_classes || favoured.collect::<Option<Vec<_>>>().is_some_and(|classes| classes.iter().all_equal())
}
