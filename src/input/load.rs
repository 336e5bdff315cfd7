//! The steps from files to predictions, written once for the browser and for native programs.

use std::ops::Range;

use futures::{Stream, StreamExt};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Notice, Numbering, Origin, Refusal, Remedy, Role, Sheet,
    containers::Container,
    footer,
    head::Head,
    limits, matrix, roles,
    scan::{Extent, Piece, Plan, Table},
    settle::{Settled, settle},
};
use crate::{metrics::Axis, predictions::Predictions, wording};

const FIRST_LOOK_BYTES: u64 = 32 * 1024;
const LONGEST_LOOK_BYTES: u64 = 2 * limits::ROW_BYTES as u64;
const MOST_LAYERS: usize = 4;
const LARGEST_MATRIX_BYTES: u64 = 200_000_000;

/// A file's bytes, wherever they are kept.
#[expect(async_fn_in_trait, reason = "in a browser nothing is sent between threads")]
pub trait Source: Sized + Clone {
    fn size(&self) -> u64;
    async fn read(&self, bytes: Range<u64>) -> Result<Vec<u8>, Refusal>;
    /// What [`Container::unpack`] makes of it.
    async fn unpack(&self, container: Container) -> Result<Self, Refusal>;
    /// Another source like this one, with other contents.
    fn with_bytes(&self, bytes: Vec<u8>) -> Self;
    /// The size of the next piece, when so many bytes are left to cut.
    fn piece_bytes(&self, bytes_left: u64) -> u64;
    /// Reads the extents, as many at once as it can, and yields them in order.
    fn scan(&self, plan: &Plan, extents: &[Extent]) -> impl Stream<Item = Result<Piece, Refusal>>;
}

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
    /// Each file as delimited text, and where its rows are in it.
    pub texts: Vec<(S, Origin)>,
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
    let parts = readings.into_iter().map(|reading| (reading.predictions, reading.notices, reading.texts));
    let (all, notices, texts): (Vec<Predictions>, Vec<_>, Vec<_>) = parts.multiunzip();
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
            texts: texts.into_iter().flatten().collect(),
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
    let mut text = unpack(source).await?;
    if let Some(has_row_names) = matrix::has_row_names(&text.head).filter(|_| text.end <= LARGEST_MATRIX_BYTES) {
        let counts =
            matrix::to_counts(&text.head, has_row_names, &text.source.read(0..text.end).await?, options.matrix_rows)?;
        text = Text { numbering: Numbering::Records, ..unpack(&source.with_bytes(counts)).await? };
        text.notices.push(format!("Read as a confusion matrix with the {} in its rows.", text.head.headers[0]).into());
    }

    let mut sheet = Sheet::new(&text.head, Vec::new());
    let chosen = options.sheets.iter().rfind(|chosen| chosen.fits(&sheet));
    let (columns, doubt) =
        chosen.map_or_else(|| roles::guess(&text.head, options), |chosen| (chosen.columns.clone(), None));
    sheet.columns = columns;
    let scored = async {
        doubt.map_or(Ok(()), Err)?;
        let (names, mut passes): (Vec<String>, Vec<Sheet>) = roles::split_by_model(&sheet).into_iter().unzip();
        passes.extend(names.is_empty().then(|| sheet.clone()));
        let mut readings = Vec::new();
        for sheet in passes {
            let plan = roles::plan(&text.head, &sheet, text.end)?;
            let table = scan(&text.source, &text.head, &sheet, &plan, text.numbering).await?;
            let Settled { mut predictions, notices, sheet, origin } =
                settle(table, &text.head, &plan, sheet, text.numbering, options, text.notices.clone())?;
            if !readings.is_empty() {
                (predictions.reread_rows, predictions.skipped_rows) = (predictions.truth.len(), 0);
            }
            readings.push(Reading { predictions, notices, sheet, texts: vec![(text.source.clone(), origin)] });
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
    Ok(reading)
}

/// A file as delimited text.
struct Text<S> {
    source: S,
    numbering: Numbering,
    head: Head,
    /// Where the table ends, which is before any footer.
    end: u64,
    notices: Vec<Notice>,
}

/// Takes off containers until delimited text is left, and finds the table in it.
async fn unpack<S: Source>(source: &S) -> Result<Text<S>, Refusal> {
    let (mut source, mut numbering) = (source.clone(), Numbering::Lines);
    let (mut look, mut layers) = (FIRST_LOOK_BYTES, 0);
    let (bytes, tail, mut head) = loop {
        let size = source.size();
        let (bytes, tail) = futures::try_join!(
            source.read(0..look.min(size)),
            source.read(size.saturating_sub(footer::TAIL_BYTES)..size)
        )?;
        // What a table's reader writes is text, whatever its first cell looks like.
        let container = match if numbering == Numbering::Lines { Container::sniff(&bytes)? } else { None } {
            Some(container) => container,
            None => match Head::parse(&bytes, look >= size, look >= size.min(LONGEST_LOOK_BYTES))? {
                Some(head) if head.is_aligned && numbering == Numbering::Lines && layers < MOST_LAYERS => {
                    Container::Aligned
                }
                Some(head) => break (bytes, tail, head),
                None => {
                    look *= 8;
                    continue;
                }
            },
        };
        if layers == MOST_LAYERS {
            return Err(Refusal::new("The file is compressed many times over. Unpack it first."));
        }
        source = source.unpack(container).await?;
        (numbering, layers) = (container.numbering(), layers + 1);
    };

    let (footer_bytes, footer) = footer::find(&tail, &head);
    let end = source.size() - footer_bytes as u64;
    if end < bytes.len() as u64 {
        head = Head::parse(&bytes[..end as usize], true, true)?.unwrap_or(head);
    }
    let title = (head.title_rows > 0).then(|| {
        format!("Left out: {} of titles or units above the rows.", wording::counted(head.title_rows, numbering.noun()))
    });
    let footer = (!footer.is_empty()).then(|| {
        format!(
            "Left out: {} under the table.",
            wording::list(footer.iter().rev().map(|line| wording::quoted(line)), 3)
        )
    });
    Ok(Text { source, numbering, head, end, notices: title.into_iter().chain(footer).map(Notice::from).collect() })
}

async fn scan<S: Source>(
    source: &S,
    head: &Head,
    sheet: &Sheet,
    plan: &Plan,
    numbering: Numbering,
) -> Result<Table, Refusal> {
    let extent = |from: u64| {
        let end = (from + source.piece_bytes(plan.file_bytes.checked_sub(from).filter(|&left| left > 0)?))
            .min(plan.file_bytes);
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
        if table.rows.saturating_mul(plan.score_width) > limits::PROBABILITIES {
            return Err(Refusal::too_many_probabilities());
        }
    }
    Ok(table)
}
