//! Which rows belong to which model and setting.
//!
//! Pooling two candidates gives figures that describe neither, and splitting by a feature hides the real ones. The
//! test that tells them apart: a parameter's values were each scored on the same rows, and a feature's were not.

use itertools::Itertools;

use super::{Context, TextColumn, design};
use crate::{
    input::{
        Refusal, Role, label,
        scan::number,
        vocabulary::{Meaning, is_known_parameter},
    },
    predictions::{Candidate, Fold, NO_CLASS, ParameterValue, Predictions, Rows, Setting},
    wording::{counted, quoted},
};

/// Spreads a small number over 64 bits, so that sums of different sets differ.
fn scramble(value: u32) -> u64 {
    let spread = (u64::from(value) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (spread ^ spread >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

fn codes<'a>(columns: &[&'a TextColumn]) -> Vec<&'a [u16]> {
    columns.iter().map(|column| column.codes.as_slice()).collect()
}

/// The "same rows" test. Rows are known by their ids, or else by their true labels in order.
struct SameRows<'a> {
    predictions: &'a Predictions,
    /// The rows of each resample of each candidate that is already known.
    groups: Vec<Rows>,
}

impl SameRows<'_> {
    fn key(&self, row: usize) -> u64 {
        scramble(
            self.predictions.examples.as_ref().map_or(self.predictions.truth[row].into(), |examples| examples[row]),
        )
    }

    /// Whether the column's values have the same mix of rows. Other parameters may repeat a value's rows any number
    /// of times, so only the proportions count.
    fn has_even_mix(&self, column: &TextColumn) -> bool {
        let mut totals = vec![(0_u64, 0_u64); column.values.len()];
        let mut varies = false;
        for group in &self.groups {
            for run in group.runs() {
                let mut start = run.start;
                for same in column.codes[run].chunk_by(|a, b| a == b) {
                    let (rows, sum) = &mut totals[usize::from(same[0])];
                    *sum = (start..start + same.len()).fold(*sum, |sum, row| sum.wrapping_add(self.key(row)));
                    *rows += same.len() as u64;
                    start += same.len();
                }
            }
            let used = totals.iter_mut().map(std::mem::take).filter(|&(rows, _)| rows > 0);
            for (a, b) in used.tuple_windows() {
                if a.1.wrapping_mul(b.0) != b.1.wrapping_mul(a.0) {
                    return false;
                }
                varies = true;
            }
        }
        varies
    }

    /// Whether every combination of these columns' values has the very same rows.
    fn holds_for(&self, columns: &[&TextColumn]) -> bool {
        // With ids the order does not matter.
        let shift = if self.predictions.examples.is_some() { 0 } else { 7 };
        let signature = |rows: &Rows| {
            let fold_run = |hash: u64, run: std::ops::Range<usize>| {
                run.fold(hash, |hash, row| hash.rotate_left(shift).wrapping_add(self.key(row)))
            };
            (rows.len(), rows.runs().fold(0, fold_run))
        };
        self.groups.iter().all(|group| group.split(&codes(columns)).iter().map(signature).all_equal())
    }

    /// Whether passing could be chance: a few rows, or sorted labels dealt out in turn, look alike under any column.
    fn is_weak_for(&self, column: &TextColumn) -> bool {
        let Some(first) = self.groups[0].split(&[&column.codes]).into_iter().next() else { return true };
        let truths = || first.iter().map(|row| self.predictions.truth[row]).dedup();
        let is_dealt = truths().all_unique() && first.runs().count() > 1;
        self.predictions.examples.is_none() && (truths().count() < 2 || is_dealt || first.len() * self.groups.len() < 4)
    }
}

/// Whether a column changes only between long blocks of rows that hold several classes, as stacked results do.
fn is_stacked(column: &TextColumn, predictions: &Predictions) -> bool {
    let blocks = column.codes.chunk_by(|a, b| a == b).count();
    let is_mixed = |rows: &Rows| !rows.iter().map(|row| predictions.truth[row]).all_equal();
    blocks * 4 <= column.codes.len() && Rows::of(0..column.codes.len()).split(&[&column.codes]).iter().all(is_mixed)
}

/// Those of the undecided columns that tell candidates apart.
fn find_settings<'c>(
    context: &Context,
    predictions: &Predictions,
    known: &[&TextColumn],
    resamples: &[Rows],
    undecided: &[&'c TextColumn],
) -> Vec<&'c TextColumn> {
    let is_named = |column: &&TextColumn| {
        let header = context.header(column);
        is_known_parameter(header) || Meaning::Model.names(header)
    };
    let test = SameRows { predictions, groups: resamples.iter().flat_map(|rows| rows.split(&codes(known))).collect() };
    let is_plausible = |column: &&TextColumn| {
        let is_attribute = predictions.examples.is_none() && Meaning::Attribute.names(context.header(column));
        !is_attribute && test.has_even_mix(column) && (is_named(column) || !test.is_weak_for(column))
    };
    let plausible = undecided.iter().copied().filter(is_plausible).collect_vec();
    // A stratified feature has an even mix too. It shows when the columns are tested together.
    let without_one = (0..plausible.len()).sorted_by_key(|&index| is_named(&plausible[index]));
    let subsets = [plausible.clone()]
        .into_iter()
        .chain(without_one.map(|index| [&plausible[..index], &plausible[index + 1..]].concat()))
        .chain([plausible.iter().copied().filter(is_named).collect()]);
    let mut found =
        subsets.filter(|subset| !subset.is_empty()).find(|subset| test.holds_for(subset)).unwrap_or_default();

    // Candidates need not share their rows: some may have failed, or had splits of their own.
    let candidates = Rows::of(0..predictions.truth.len()).split(&codes(&[known, &found].concat()));
    let has_config = known.iter().any(|column| Meaning::Config.names(context.header(column)));
    for column in undecided.iter().filter(|column| !found.iter().any(|other| other.index == column.index)).collect_vec()
    {
        let is_constant = |rows: &Rows| rows.runs().flat_map(|run| &column.codes[run]).all_equal();
        let follows_candidates = || candidates.len() > 1 && candidates.iter().all(is_constant);
        // `size` or `depth` may be a feature by which the file happens to be sorted, but not if its rows recur.
        let is_sure = || {
            Meaning::Model.names(context.header(column))
                || resamples.len() > 1
                || plausible.iter().any(|other| other.index == column.index)
                || is_balanced(column)
        };
        if ((has_config || is_named(column)) && follows_candidates())
            || (is_named(column) && is_stacked(column, predictions) && is_sure())
        {
            found.push(column);
        }
    }
    found
}

/// Whether every value has about as many rows as every other.
fn is_balanced(column: &TextColumn) -> bool {
    let sizes = Rows::of(0..column.codes.len()).split(&[&column.codes]).iter().map(Rows::len).minmax();
    sizes.into_option().is_some_and(|(fewest, most)| fewest * 5 >= most * 4)
}

fn setting_at(context: &Context, columns: &[&TextColumn], row: usize) -> Setting {
    let (models, parameters): (Vec<&TextColumn>, Vec<&TextColumn>) =
        columns.iter().partition(|column| context.role(column) == Role::Model);
    let parameter = |column: &TextColumn| {
        let text = Some(column.at(row)).filter(|text| !number::is_missing(text))?;
        let value =
            label::number(text, b'.').map_or_else(|| ParameterValue::Text(text.to_owned()), ParameterValue::Number);
        Some((context.header(column).to_owned(), value))
    };
    Setting {
        model: (!models.is_empty()).then(|| models.iter().map(|column| column.at(row)).join(" ")),
        parameters: parameters.into_iter().filter(|column| column.values.len() > 1).filter_map(parameter).collect(),
    }
}

/// Fills in the candidates and resamples, and returns the columns that are only features.
pub fn assign(
    context: &mut Context,
    predictions: &mut Predictions,
    columns: Vec<TextColumn>,
) -> Result<Vec<TextColumn>, Refusal> {
    let with_role = |context: &Context, roles: &[Role]| {
        columns.iter().filter(|column| roles.contains(&context.role(column))).collect_vec()
    };
    let resample_columns = with_role(context, &[Role::Resample]);
    let mut resamples = Rows::of(0..predictions.truth.len()).split(&codes(&resample_columns));
    let name = |rows: &Rows| resample_columns.iter().map(|column| column.at(rows.first())).join(" ");
    let mut kept = Rows::of(0..predictions.truth.len());
    // tune and caret add the score on the training rows for the .632 bootstrap, and leave it out of their summaries.
    if let Some(index) = resamples
        .iter()
        .position(|rows| matches!(name(rows).as_str(), "Apparent" | "AllData"))
        .filter(|_| resamples.len() > 1)
    {
        let training = resamples.remove(index);
        context.notice(format!(
            "{} of the resample {} score the training data, and are left out.",
            counted(training.len(), "row"),
            quoted(&name(&training))
        ));
        kept = resamples.iter().flat_map(Rows::iter).sorted().collect();
    }

    let is_config = |column: &&TextColumn| {
        let header = context.header(column);
        header.starts_with('.') && Meaning::Config.names(header)
    };
    let config = columns.iter().find(is_config).filter(|column| column.values.len() > 1);
    let undecided = with_role(context, &[Role::Undecided])
        .into_iter()
        .filter(|column| column.values.len() > 1 && !is_config(column))
        .collect_vec();
    let mut known = with_role(context, &[Role::Model, Role::Parameter]);
    let config = config.filter(|column| context.role(column) == Role::Undecided);
    known.extend(config);
    let is_counts = predictions.weight_kind() == Some(crate::predictions::WeightKind::Count);
    let mut found = if undecided.is_empty() {
        Vec::new()
    } else {
        find_settings(context, predictions, &known, &resamples, &undecided)
    };
    if is_counts {
        // Rows of counts are cells, so their order says nothing. Only a name can.
        let is_named = |column: &&TextColumn| {
            is_known_parameter(context.header(column)) || Meaning::Model.names(context.header(column))
        };
        found = undecided.iter().copied().filter(is_named).collect();
    }
    for column in found {
        let is_model = Meaning::Model.names(context.header(column));
        context.sheet.columns[column.index].role = if is_model { Role::Model } else { Role::Parameter };
    }
    let mut setting_columns = with_role(context, &[Role::Model, Role::Parameter]);
    let mut groups = kept.split(&codes(&setting_columns));
    // `.config` is not a parameter, but it is all that tells two recipes apart.
    if let Some(config) = config.filter(|config| groups.iter().any(|rows| rows.split(&[&config.codes]).len() > 1)) {
        context.sheet.columns[config.index].role = Role::Model;
        setting_columns.push(config);
        groups = kept.split(&codes(&setting_columns));
    }
    let is_open = |role: Role| matches!(role, Role::Undecided | Role::MaybeRowId);
    context
        .sheet
        .columns
        .iter_mut()
        .filter(|column| is_open(column.role))
        .for_each(|column| column.role = Role::Feature);

    // With one row in each, as in leave-one-out, only the pooled rows can be scored; caret does the same.
    let has_folds = resamples.len() > 1 && resamples.len() * groups.len() < kept.len();
    predictions.resamples = resamples.iter().filter(|_| has_folds).map(name).collect();
    let resample_at: foldhash::HashMap<String, usize> = predictions.resamples.iter().cloned().zip(0..).collect();
    let prediction_headers =
        context.sheet.with_role(Role::Prediction).map(|column| context.sheet.headers[column].clone()).collect_vec();
    let mut design_finder = design::Finder::new(context, predictions, &resample_columns);
    let mut candidates = Vec::new();
    for (column, predicted) in predictions.predicted.iter().enumerate() {
        let has_gaps =
            [&predictions.truth, predicted].iter().any(|labels| labels.iter().copied().max() == Some(NO_CLASS));
        for group in &groups {
            let rows = if has_gaps {
                group.filter(|row| predictions.truth[row] != NO_CLASS && predicted[row] != NO_CLASS)
            } else {
                group.clone()
            };
            let mut setting = setting_at(context, &setting_columns, group.first());
            if prediction_headers.len() > 1 {
                setting.model = Some(setting.model.take().iter().chain([&prediction_headers[column]]).join(" "));
            }
            let parts = if has_folds { rows.split(&codes(&resample_columns)) } else { Vec::new() };
            let folds = parts.into_iter().map(|rows| Fold { resample: resample_at[&name(&rows)], rows }).collect_vec();
            if !rows.is_empty() {
                candidates.push(Candidate { setting, column, design: design_finder.of(&rows, &folds), rows, folds });
            }
        }
    }
    if let Some(notice) = design_finder.notice {
        context.notice(notice);
    }
    predictions.candidates = candidates;
    count_skipped(context, predictions, &kept, &prediction_headers)?;
    Ok(columns
        .into_iter()
        .filter(|column| context.role(column) == Role::Feature && !Meaning::Config.names(context.header(column)))
        .collect())
}

fn count_skipped(
    context: &mut Context,
    predictions: &mut Predictions,
    kept: &Rows,
    prediction_headers: &[String],
) -> Result<(), Refusal> {
    let scored: usize = predictions.candidates.iter().map(|candidate| candidate.rows.len()).sum();
    predictions.skipped_rows = predictions.truth.len() - kept.len();
    if scored == kept.len() * predictions.predicted.len() {
        return Ok(());
    }
    let lacks_truth = |row: usize| predictions.truth[row] == NO_CLASS;
    let mut causes = vec![("the truth is missing".to_owned(), kept.filter(lacks_truth))];
    for (column, predicted) in predictions.predicted.iter().enumerate() {
        let cause = prediction_headers.get(column).map_or("a probability is missing".to_owned(), |header| {
            format!("the prediction in {} is missing", quoted(header))
        });
        causes.push((cause, kept.filter(|row| !lacks_truth(row) && predicted[row] == NO_CLASS)));
    }
    causes.retain(|(_, rows)| !rows.is_empty());
    if scored == 0 {
        let causes = causes.iter().map(|(cause, _)| cause).join(", or ");
        return Err(Refusal::with(
            crate::input::Remedy::ChooseColumns,
            format!("There are no rows to score: in every row {causes}. Choose other columns."),
        ));
    }
    for (cause, rows) in causes {
        let places = context.places(rows.iter());
        context.notice(format!("Left out: {} where {cause} ({places}).", counted(rows.len(), "row")));
    }
    let is_unscored =
        |&row: &usize| lacks_truth(row) || predictions.predicted.iter().all(|predicted| predicted[row] == NO_CLASS);
    predictions.skipped_rows += kept.iter().filter(is_unscored).count();
    Ok(())
}
