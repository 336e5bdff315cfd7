//! Whether each spare column is a model, a parameter, a resample or only a feature.
//!
//! Pooling two candidates gives figures that describe neither, and splitting by a feature hides the real ones. So the
//! rows decide where they can, a header's name where they cannot, and the user where neither does.

use std::cell::LazyCell;

use itertools::Itertools;

use super::{Context, TextColumn, codes, same_rows::SameRows};
use crate::{
    input::{
        Refusal, Remedy, Role,
        vocabulary::{Meaning, declares_parameter, names_candidates},
    },
    predictions::{Predictions, Rows, WeightKind},
    wording::quoted,
};

/// Whether a column changes only between long blocks of rows that hold several classes, as stacked results do.
fn is_stacked(column: &TextColumn, predictions: &Predictions) -> bool {
    let blocks = column.codes.chunk_by(|a, b| a == b).take(column.codes.len() / 4 + 1).count();
    let is_mixed = |rows: &Rows| !rows.iter().map(|row| predictions.truth[row]).all_equal();
    blocks * 4 <= column.codes.len() && Rows::of(0..column.codes.len()).split(&[&column.codes]).iter().all(is_mixed)
}

pub fn is_config(header: &str) -> bool {
    header.starts_with('.') && Meaning::Config.names(header)
}

/// Those of the plausible columns whose every combination has the same rows.
///
/// A stratified feature has an even mix too. It shows when the columns are tested together.
fn jointly_same<'c>(context: &Context, test: &SameRows, plausible: &[&'c TextColumn]) -> Vec<&'c TextColumn> {
    let is_named = |column: &&TextColumn| names_candidates(context.header(column));
    let without_one = (0..plausible.len()).sorted_by_key(|&index| is_named(&plausible[index]));
    let subsets = [plausible.to_vec()]
        .into_iter()
        .chain(without_one.map(|index| [&plausible[..index], &plausible[index + 1..]].concat()))
        .chain([plausible.iter().copied().filter(is_named).collect()]);
    subsets.filter(|subset| !subset.is_empty()).find(|subset| test.holds_for(subset)).unwrap_or_default()
}

/// A fold's `fit_time` or `accuracy` tells its candidates apart too, but takes new values in the next fold.
fn without_fold_results<'c>(
    context: &Context,
    test: &SameRows,
    resamples: &[&TextColumn],
    found: Vec<&'c TextColumn>,
) -> Vec<&'c TextColumn> {
    let folds = LazyCell::new(|| Rows::of(0..found[0].codes.len()).split(&codes(resamples)));
    let is_result =
        |column: &&TextColumn| folds.iter().any(|fold| fold.split(&[&column.codes]).len() < column.values.len());
    let settings = found
        .iter()
        .copied()
        .filter(|column| found.len() < 2 || names_candidates(context.header(column)) || !is_result(column));
    let settings = settings.collect_vec();
    let parts =
        |columns: &[&TextColumn]| test.groups.iter().map(|group| group.split(&codes(columns)).len()).sum::<usize>();
    if settings.len() < found.len() && parts(&settings) == parts(&found) { settings } else { found }
}

fn setting_role(header: &str) -> Role {
    if Meaning::Model.names(header) { Role::Model } else { Role::Parameter }
}

/// Gives every undecided column its role.
pub fn decide(context: &mut Context, predictions: &Predictions, columns: &[TextColumn]) -> Result<(), Refusal> {
    let undecided = context.with_role(columns, &[Role::Undecided]).into_iter().filter(|column| column.values.len() > 1);
    let (config, undecided): (Vec<&TextColumn>, Vec<&TextColumn>) =
        undecided.partition(|column| is_config(context.header(column)));
    if predictions.weight_kind() == Some(WeightKind::Count) {
        // Rows of counts are cells, so their order says nothing. Only a name can.
        for column in undecided.into_iter().filter(|column| names_candidates(context.header(column))).collect_vec() {
            context.set_role(column, setting_role(context.header(column)));
        }
    } else if !undecided.is_empty() {
        decide_by_rows(context, predictions, columns, &config, &undecided)?;
    }

    refuse_pooling(context, predictions, columns)?;

    // `.config` is not a parameter, but it is all that tells two recipes apart.
    for config in config {
        let candidates = Rows::of(0..predictions.truth.len())
            .split(&codes(&context.with_role(columns, &[Role::Model, Role::Parameter])));
        if candidates.iter().any(|rows| rows.split(&[&config.codes]).len() > 1) {
            context.set_role(config, Role::Model);
        }
    }
    for column in
        context.sheet.columns.iter_mut().filter(|column| matches!(column.role, Role::Undecided | Role::MaybeRowId))
    {
        column.role = Role::Feature;
    }
    Ok(())
}

/// A column that calls itself a parameter, and behaves as one, cannot be ignored.
fn refuse_pooling(context: &Context, predictions: &Predictions, columns: &[TextColumn]) -> Result<(), Refusal> {
    let is_declared = |column: &&TextColumn| {
        let header = context.header(column);
        column.values.len() > 1
            && (declares_parameter(header) || (names_candidates(header) && predictions.examples.is_some()))
    };
    for column in context.with_role(columns, &[Role::Feature]).into_iter().filter(is_declared) {
        let others = context.with_role(columns, &[Role::Resample, Role::Model, Role::Parameter]);
        let test = SameRows { predictions, groups: Rows::of(0..predictions.truth.len()).split(&codes(&others)) };
        let splits = |rows: &Rows| rows.split(&[&column.codes]).len() > 1;
        if test.groups.iter().any(splits) && test.holds_for(&[column]) {
            let reason =
                "has each of its values scored on the same rows, so ignoring it would pool different candidates";
            return Err(doubt(context.header(column), reason));
        }
    }
    Ok(())
}

fn decide_by_rows(
    context: &mut Context,
    predictions: &Predictions,
    columns: &[TextColumn],
    config: &[&TextColumn],
    undecided: &[&TextColumn],
) -> Result<(), Refusal> {
    let all_rows = Rows::of(0..predictions.truth.len());
    let known = [&context.with_role(columns, &[Role::Model, Role::Parameter]), config].concat();
    let resamples = context.with_role(columns, &[Role::Resample]);
    let test = SameRows { predictions, groups: all_rows.split(&codes(&[&resamples[..], &known].concat())) };
    let is_attribute = |header: &str| predictions.examples.is_none() && Meaning::Attribute.names(header);
    let is_plausible = |column: &&TextColumn| {
        let header = context.header(column);
        !is_attribute(header) && test.has_even_mix(column) && (names_candidates(header) || !test.is_weak_for(column))
    };
    let plausible = undecided.iter().copied().filter(is_plausible).collect_vec();
    let found = without_fold_results(context, &test, &resamples, jointly_same(context, &test, &plausible));
    found.iter().for_each(|column| context.set_role(column, setting_role(context.header(column))));

    // Candidates need not share their rows: some may have failed, or had splits of their own.
    let mut candidates = None;
    for column in undecided.iter().filter(|column| context.role(column) == Role::Undecided).collect_vec() {
        let header = context.header(column).to_owned();
        let is_constant = |rows: &Rows| rows.runs().flat_map(|run| &column.codes[run]).all_equal();
        let mut follows_candidates = || {
            let candidates: &Vec<Rows> =
                candidates.get_or_insert_with(|| all_rows.split(&codes(&[&known[..], &found].concat())));
            candidates.len() > 1 && candidates.iter().all(is_constant)
        };
        let is_stacked = || !context.has_distinct_ids && is_stacked(column, predictions);
        let is_even = plausible.iter().any(|other| other.index == column.index);
        let role = match () {
            () if (!config.is_empty() || names_candidates(&header)) && follows_candidates() => setting_role(&header),
            () if Meaning::MaybeRepeat.names(&header)
                && (predictions.examples.is_some() || !resamples.is_empty())
                && is_stacked() =>
            {
                Role::Resample
            }
            () if !is_attribute(&header)
                && test.nearly_holds_for(column, if names_candidates(&header) { 0.2 } else { 0.05 }) =>
            {
                setting_role(&header)
            }
            () if names_candidates(&header)
                && is_stacked()
                && (!resamples.is_empty() || (is_even && Meaning::Model.names(&header))) =>
            {
                setting_role(&header)
            }
            // Sorting the rows hides their order, but each fold still has the same mix of them for each value.
            () if names_candidates(&header) && is_even && !resamples.is_empty() => setting_role(&header),
            () if names_candidates(&header) && is_stacked() => {
                context.set_role(column, setting_role(&header));
                return Err(doubt(
                    &header,
                    "could tell candidates apart, but its values were not scored on the same rows, so it could be a feature",
                ));
            }
            () if Meaning::Count.names(&header) && column.values.iter().all(|value| value.parse::<u64>().is_ok()) => {
                return Err(doubt(&header, "could count the examples that each row stands for, or be a feature"));
            }
            () => continue,
        };
        context.set_role(column, role);
    }
    Ok(())
}

fn doubt(header: &str, readings: &str) -> Refusal {
    Refusal::with(Remedy::ChooseColumns, format!("{} {readings}. Check the columns and confirm.", quoted(header)))
}
