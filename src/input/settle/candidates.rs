//! Which rows belong to which candidate and resample.

use itertools::Itertools;

use super::{Context, TextColumn, codes, design};
use crate::{
    input::{Refusal, Role, label, scan::number},
    predictions::{Candidate, Fold, NO_CLASS, ParameterValue, Predictions, Rows, Setting},
    wording::{counted, quoted},
};

fn setting_at(context: &Context, columns: &[&TextColumn], row: usize) -> Setting {
    let (models, parameters): (Vec<&TextColumn>, Vec<&TextColumn>) =
        columns.iter().partition(|column| context.role(column) == Role::Model);
    let parameter = |column: &TextColumn| {
        let text = Some(column.at(row)).filter(|text| !number::is_missing(text))?;
        let number = label::number(text, b'.').filter(|_| label::canonical(text, b'.') == text);
        let value = number.map_or_else(|| ParameterValue::Text(text.to_owned()), ParameterValue::Number);
        Some((context.header(column).to_owned(), value))
    };
    Setting {
        model: (!models.is_empty()).then(|| models.iter().map(|column| column.at(row)).join(" ")),
        parameters: parameters.into_iter().filter(|column| column.values.len() > 1).filter_map(parameter).collect(),
    }
}

/// Fills in the candidates and resamples.
pub fn assign(context: &mut Context, predictions: &mut Predictions, columns: &[TextColumn]) -> Result<(), Refusal> {
    let resample_columns = context.with_role(columns, &[Role::Resample]);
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

    let setting_columns = context.with_role(columns, &[Role::Model, Role::Parameter]);
    let groups = kept.split(&codes(&setting_columns));

    // With one row in each, as in leave-one-out, only the pooled rows can be scored; caret does the same.
    let has_folds = resamples.len() > 1 && resamples.len() * groups.len() < kept.len();
    predictions.resamples = resamples.iter().filter(|_| has_folds).map(name).collect();
    let key = |rows: &Rows| resample_columns.iter().map(|column| column.codes[rows.first()]).collect_vec();
    let resample_at: foldhash::HashMap<_, usize> = resamples.iter().filter(|_| has_folds).map(key).zip(0..).collect();
    let prediction_headers =
        context.sheet.with_role(Role::Prediction).map(|column| context.sheet.headers[column].clone()).collect_vec();
    let mut design_finder = design::Finder::new(context, predictions, &resample_columns, &resamples);
    let mut candidates = Vec::new();
    for (column, predicted) in predictions.predicted.iter().enumerate() {
        for group in &groups {
            let rows = if context.may_lack_labels {
                group.filter(|row| predictions.truth[row] != NO_CLASS && predicted[row] != NO_CLASS)
            } else {
                group.clone()
            };
            let mut setting = setting_at(context, &setting_columns, group.first());
            if prediction_headers.len() > 1 {
                setting.model = Some(setting.model.take().iter().chain([&prediction_headers[column]]).join(" "));
            }
            let parts = if has_folds { rows.split(&codes(&resample_columns)) } else { Vec::new() };
            let folds = parts.into_iter().map(|rows| Fold { resample: resample_at[&key(&rows)], rows }).collect_vec();
            if !rows.is_empty() {
                let has_scores = column == 0
                    && predictions
                        .scores
                        .as_ref()
                        .is_some_and(|scores| rows.iter().any(|row| scores.row(row).is_some()));
                candidates.push(Candidate {
                    setting,
                    column,
                    has_scores,
                    design: design_finder.of(&rows, &folds),
                    rows,
                    folds,
                });
            }
        }
    }
    if let Some(notice) = design_finder.notice {
        context.notice(notice);
    }
    predictions.candidates = candidates;
    count_skipped(context, predictions, &kept, &prediction_headers)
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
