//! From roles to what a reader does with each column.

use itertools::Itertools;

use super::{
    Role, Sheet,
    profile::Profile,
    scores::{score_rows, sum_to},
};
use crate::{
    input::{
        Numbering, Refusal, Remedy, limits,
        scan::{Action, Plan, Scale},
        unpack::Unpacked,
        vocabulary::names_candidates,
    },
    wording::{list, quoted},
};

/// No search has so many parameters.
const MANY_READINGS: usize = 50;

/// What is wrong with these roles, if they cannot be scored.
fn objection(sheet: &Sheet) -> Option<String> {
    let count = |roles: &[Role]| sheet.columns.iter().filter(|column| roles.contains(&column.role)).count();
    let columns = || list(sheet.headers.iter().map(|header| quoted(header)), 8);
    let kinds = [Role::Probability, Role::Logit, Role::TopScore, Role::ModelProbability]
        .iter()
        .filter(|&&role| count(&[role]) > 0)
        .count();
    Some(match () {
        () if sheet.columns.len() < 2 => {
            "The file has one column, and needs at least the truth and the prediction. Separate them with commas, \
             semicolons or tabs."
                .to_owned()
        }
        () if count(&[Role::Truth]) == 0 => format!(
            "No column holds the truth: the file has {}. Choose the column of true classes, or add one named “truth”.",
            columns()
        ),
        () if count(&[Role::Truth]) > 1 => "Only one column can be the truth.".to_owned(),
        () if count(&[Role::Prediction, Role::Probability, Role::Logit, Role::ModelProbability]) == 0 => format!(
            "No column holds predictions or probabilities: the file has {}. Choose one, or add one named “prediction”.",
            columns()
        ),
        () if kinds > 1 => "Use probabilities, logits or a top score, not a mixture.".to_owned(),
        () if count(&[Role::TopScore]) > 1 => "Only one column can be the top score.".to_owned(),
        () if count(&[Role::Weight, Role::Count]) > 1 => "Only one column can be a case weight or a count.".to_owned(),
        () if count(&[Role::RowId]) > 1 => "Only one column can be the row id.".to_owned(),
        () => return None,
    })
}

pub fn plan<S>(file: &Unpacked<S>, sheet: &Sheet) -> Result<Plan, Refusal> {
    let head = &file.head;
    if let Some(objection) = objection(sheet) {
        return Err(Refusal::with(Remedy::ChooseColumns, objection));
    }
    let score_columns = sheet.columns.iter().positions(|column| column.role.is_score()).collect_vec();
    let profiles = Profile::all(head);
    let list_length = score_columns.iter().exactly_one().ok().and_then(|&column| profiles[column].list_length());
    let score_width = list_length.unwrap_or(score_columns.len());
    if score_width > limits::CLASSES {
        return Err(Refusal::too_many_classes());
    }
    let rows = score_rows(&profiles, &score_columns);
    // A sure model's percentages are often below 1, and one value above it is more likely a slip.
    let is_lone_percent = score_width == 1 && {
        let above_one = rows.iter().flatten().filter(|&&score| score > 1.0 && score <= 100.0).count();
        let profile = &profiles[score_columns[0]];
        let says_so = profile.header.contains('%')
            || profile.words.iter().any(|word| word == "pct" || word.starts_with("percent"));
        says_so || (above_one * 4 > rows.len() && (above_one > 1 || rows.len() == 1))
    };
    let scale = match () {
        () if sheet.with_role(Role::Logit).next().is_some() => Scale::Logit,
        () if is_lone_percent || sum_to(&rows, 100.0) => Scale::Percent,
        () => Scale::Probability,
    };

    let has_sure_id = sheet.with_role(Role::RowId).next().is_some();
    let is_spare = |role| matches!(role, Role::Feature | Role::Undecided);
    let spares = sheet.columns.iter().zip(&profiles).filter(|(column, _)| is_spare(column.role));
    let has_many_readings = spares.filter(|(_, profile)| is_like_reading(profile)).count() > MANY_READINGS;
    let mut slots = 0..u16::MAX;
    let actions = sheet.columns.iter().zip(&profiles).map(|(column, profile)| match column.role {
        Role::Truth | Role::Prediction | Role::Resample | Role::Parameter | Role::Model => {
            slots.next().map_or(Action::Skip, Action::Code)
        }
        role if role.is_score() && list_length.is_some() => Action::ScoreList,
        Role::Probability | Role::Logit | Role::TopScore | Role::ModelProbability => Action::Score,
        Role::OtherModel => Action::Skip,
        Role::MaybeRowId if has_sure_id => Action::Skip,
        Role::RowId | Role::MaybeRowId => Action::Id,
        Role::Weight => Action::Weight,
        Role::Count => Action::Count,
        Role::Feature | Role::Undecided => {
            let is_unwanted = is_measurement(profile, has_many_readings) || slots.start > limits::KEPT_COLUMNS;
            if is_unwanted && !names_candidates(profile.header) {
                return Action::Skip;
            }
            slots.next().map_or(Action::Skip, Action::Spare)
        }
    });
    Ok(Plan {
        format: file.format.clone(),
        dialect: head.dialect,
        actions: actions.collect(),
        score_width,
        scale,
        is_joint: false,
        header_line: head.header_line.clone(),
        typical_row_bytes: head.typical_row_bytes,
        counts_inner_breaks: file.numbering == Numbering::Lines,
        file_bytes: file.end,
    })
}

/// Whether its first rows are all different, and have more than one decimal.
fn is_like_reading(profile: &Profile) -> bool {
    profile.labels.is_empty() && profile.cells.iter().all_unique()
}

/// Whether it never repeats itself. Few rows of a wide file are seen, but dozens of columns alike are as sure a sign.
///
/// A parameter can change with every row too, when a file lists all settings for one example and then the next. Only
/// its name can then save it.
fn is_measurement(profile: &Profile, has_many_readings: bool) -> bool {
    (profile.cells.len() > limits::SLICE_VALUES && profile.cells.iter().all_unique())
        || (has_many_readings && is_like_reading(profile))
}
