//! The steps from files to predictions, written once for the browser and for native programs.

use futures::StreamExt;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Notice, Numbering, Origin, Refusal, Remedy, Role, Sheet, Source, frame, limits, matrix, roles,
    scan::{Extent, Format, Plan, Table},
    settle::{Settled, settle},
    unpack::{Unpacked, unpack},
};
use crate::{metrics::Axis, predictions::Predictions, wording};

const LARGEST_MATRIX_BYTES: u64 = 200_000_000;

/// The choices that override a guess.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// Every column's role, for files with these headers. It replaces the three fields below; the last that fits counts.
    pub sheets: Vec<Sheet>,
    pub truth: Option<String>,
    pub predictions: Vec<String>,
    pub model: Option<String>,
    pub matrix_rows: Option<Axis>,
    pub merge_case: Option<bool>,
    pub na_is_class: Option<bool>,
}

pub struct Reading<S> {
    pub predictions: Predictions,
    pub notices: Vec<Notice>,
    /// The first file's columns, with the roles that they ended up with.
    pub sheet: Sheet,
    /// Each file, unpacked, and where its rows are in it.
    pub origins: Vec<(S, Origin)>,
}

/// Reads one file, or several that are each a model.
pub async fn load<S: Source>(files: &[(String, S)], options: &Options) -> Result<Reading<S>, Refusal> {
    let mut readings: Vec<Reading<S>> = Vec::new();
    for (name, source) in files {
        let in_file = |text: String| if files.len() > 1 { format!("{name}: {text}") } else { text };
        let loaded = load_one(source, options).await;
        let mut reading = loaded.map_err(|refusal| Refusal { message: in_file(refusal.message), ..refusal })?;
        reading.notices.iter_mut().for_each(|notice| notice.text = in_file(std::mem::take(&mut notice.text)));
        readings.push(reading);
    }
    stack(&model_names(files.iter().map(|(name, _)| name.as_str())), readings)
}

/// Several readings as one, each a model with one of these names.
fn stack<S>(names: &[String], mut readings: Vec<Reading<S>>) -> Result<Reading<S>, Refusal> {
    if readings.len() < 2 {
        return readings.pop().ok_or_else(|| Refusal::new("No file was given."));
    }
    let sheet = readings[0].sheet.clone();
    let parts = readings.into_iter().map(|reading| (reading.predictions, reading.notices, reading.origins));
    let (all, notices, origins): (Vec<Predictions>, Vec<_>, Vec<_>) = parts.multiunzip();
    let rows: usize = all.iter().map(|file| file.truth.len()).sum();
    let classes = Predictions::joint_classes(&all).len();
    match () {
        () if rows > limits::ROWS => Err(Refusal::too_many_rows()),
        () if classes > limits::CLASSES => Err(Refusal::too_many_classes()),
        () if all.iter().any(|file| file.scores.is_some()) && rows.saturating_mul(classes) > limits::PROBABILITIES => {
            Err(Refusal::too_many_probabilities())
        }
        () => Ok(Reading {
            predictions: Predictions::stack(names, all),
            notices: notices.into_iter().flatten().unique_by(|notice| notice.text.clone()).collect(),
            sheet,
            origins: origins.into_iter().flatten().collect(),
        }),
    }
}

/// File names without their endings, numbered where that leaves two the same.
fn model_names<'a>(files: impl Iterator<Item = &'a str>) -> Vec<String> {
    let stem = |name: &'a str| name.trim_end_matches(".gz").rsplit_once('.').map_or(name, |(stem, _)| stem);
    let stems: Vec<&str> = files.map(stem).collect();
    let is_shared = |stem: &str| stems.iter().filter(|other| **other == stem).count() > 1;
    let named = stems
        .iter()
        .zip(1..)
        .map(|(stem, place)| if is_shared(stem) { format!("{stem} ({place})") } else { (*stem).to_owned() });
    named.collect()
}

async fn load_one<S: Source>(source: &S, options: &Options) -> Result<Reading<S>, Refusal> {
    let mut file = unpack(source).await?;
    if file.end <= frame::LARGEST_BYTES
        && file.format == Format::Delimited
        && let Some(matrix) = frame::unframed(&file.head, &file.all_text().await?)
    {
        file = unpack(&source.with_bytes(matrix)).await?;
    }
    if let Some(has_row_names) = matrix::has_row_names(&file.head).filter(|_| file.end <= LARGEST_MATRIX_BYTES) {
        let counts = matrix::to_counts(&file.head, has_row_names, &file.all_text().await?, options.matrix_rows)?;
        file = Unpacked { numbering: Numbering::Records, ..unpack(&source.with_bytes(counts)).await? };
        file.notices.push(format!("Read as a confusion matrix with the {} in its rows.", file.head.headers[0]).into());
    }

    let mut sheet = Sheet::new(&file.head, Vec::new());
    let chosen = options.sheets.iter().rfind(|chosen| chosen.fits(&sheet));
    let (columns, doubt) =
        chosen.map_or_else(|| roles::guess(&file.head, options), |chosen| (chosen.columns.clone(), None));
    sheet.columns = columns;
    let scored = async {
        doubt.map_or(Ok(()), Err)?;
        let (names, mut passes): (Vec<String>, Vec<Sheet>) = roles::split_by_model(&sheet).into_iter().unzip();
        passes.extend(names.is_empty().then(|| sheet.clone()));
        let plans: Vec<Plan> = passes.iter().map(|sheet| roles::plan(&file, sheet)).try_collect()?;
        let mut tables = match Plan::joint(&plans) {
            Some(joint) => checked_scan(&file, &sheet, &joint).await?.split(&joint, &plans).into_iter(),
            None => Default::default(),
        };
        let mut readings = Vec::new();
        for (sheet, plan) in passes.into_iter().zip(plans) {
            let table = match tables.next() {
                Some(table) => table,
                None => checked_scan(&file, &sheet, &plan).await?,
            };
            let Settled { mut predictions, notices, sheet, origin } =
                settle(table, &file.head, &plan, sheet, file.numbering, options, file.notices.clone())?;
            if !readings.is_empty() {
                (predictions.reread_rows, predictions.skipped_rows) = (predictions.truth.len(), 0);
            }
            readings.push(Reading { predictions, notices, sheet, origins: vec![(file.source.clone(), origin)] });
        }
        stack(&names, readings)
    };
    let mut reading = scored
        .await
        .map_err(|refusal| Refusal { sheet: refusal.sheet.or(Some(Box::new(sheet.clone()))), ..refusal })?;
    for (settled, given) in
        reading.sheet.columns.iter_mut().zip(sheet.columns).filter(|(settled, _)| settled.role == Role::OtherModel)
    {
        *settled = given;
    }
    if reading.predictions.scores.is_none() {
        reading.notices.extend(roles::unread_scores(&file.head, &reading.sheet).map(Notice::from));
    }
    Ok(reading)
}

async fn checked_scan<S: Source>(file: &Unpacked<S>, sheet: &Sheet, plan: &Plan) -> Result<Table, Refusal> {
    // Counting rows is far quicker than filling the memory with probabilities that are then refused.
    if plan.format == Format::Delimited && plan.likely_probabilities() > limits::PROBABILITIES as u64 {
        scan(file, sheet, &plan.for_counting(), plan.score_width).await?;
    }
    scan(file, sheet, plan, plan.score_width).await
}

/// Stops at the limits, for rows that have so many scores.
async fn scan<S: Source>(file: &Unpacked<S>, sheet: &Sheet, plan: &Plan, score_width: usize) -> Result<Table, Refusal> {
    let Unpacked { source, head, numbering, .. } = file;
    let extent = |from: u64| {
        let left = plan.file_bytes.checked_sub(from).filter(|&left| left > 0)?;
        let end = plan.format.cut_from(from + source.piece_bytes(left, plan.effort()).min(left));
        Some(Extent { bytes: from..end, starts_a_row: from == head.first_row.offset })
    };
    let extents: Vec<Extent> =
        std::iter::successors(extent(head.first_row.offset), |last| extent(last.bytes.end)).collect();
    let mut table = Table::new(plan, head.first_row);
    let mut pieces = std::pin::pin!(source.scan(plan, &extents).zip(futures::stream::iter(&extents)));
    while let Some((piece, extent)) = pieces.next().await {
        let mut piece = piece?;
        if table.covers(extent) {
            continue;
        }
        if let Some(correction) = table.correction(&piece, extent) {
            piece = std::pin::pin!(source.scan(plan, &[correction])).next().await.unwrap_or(Ok(piece))?;
        }
        table.append(piece).map_err(|fault| {
            let place = format!("{} {}", wording::capitalised(numbering.noun()), numbering.number(fault.line));
            Refusal::with(Remedy::MendFile, fault.problem.describe(&place, &sheet.headers[fault.column]))
        })?;
        if table.rows > limits::ROWS {
            return Err(Refusal::too_many_rows());
        }
        if table.rows.saturating_mul(score_width) > limits::PROBABILITIES {
            return Err(Refusal::too_many_probabilities());
        }
    }
    Ok(table)
}
