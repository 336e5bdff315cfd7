//! The steps from files to predictions, written once for the browser and for native programs.

use std::ops::Range;

use futures::{Stream, StreamExt};
use serde::{Deserialize, Serialize};

use super::{
    Column, Notice, Numbering, Origin, Refusal, Remedy, Sheet,
    containers::Container,
    head::Head,
    limits, matrix, roles,
    scan::{Extent, Piece, Plan, Table},
    settle::{Settled, settle},
};
use crate::{metrics::Axis, predictions::Predictions, wording};

const FIRST_LOOK_BYTES: u64 = 32 * 1024;
const LONGEST_LOOK_BYTES: u64 = 2 * limits::ROW_BYTES as u64;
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
    /// The size of the pieces to cut it into.
    fn piece_bytes(&self) -> u64;
    /// Reads the extents, as many at once as it can, and yields them in order.
    fn scan(&self, plan: &Plan, extents: &[Extent]) -> impl Stream<Item = Result<Piece, Refusal>>;
}

/// The choices that override a guess.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// Every column's role. It replaces the three fields below.
    pub columns: Option<Vec<Column>>,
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
    let (mut all, mut notices, mut texts, mut first_sheet) = (Vec::new(), Vec::new(), Vec::new(), None::<Sheet>);
    for (name, source) in files {
        let in_file = |text: String| if files.len() > 1 { format!("{name}: {text}") } else { text };
        let loaded = load_one(source, options, first_sheet.as_ref()).await;
        let (text, settled) = loaded.map_err(|refusal| Refusal { message: in_file(refusal.message), ..refusal })?;
        notices.extend(settled.notices.into_iter().map(|notice| Notice { text: in_file(notice.text), ..notice }));
        first_sheet.get_or_insert(settled.sheet);
        texts.push((text, settled.origin));
        all.push(settled.predictions);
    }
    let sheet = first_sheet.ok_or_else(|| Refusal::new("No file was given."))?;
    if all.len() == 1 {
        return Ok(Reading { predictions: all.swap_remove(0), notices, sheet, texts });
    }
    let rows: usize = all.iter().map(|file| file.truth.len()).sum();
    let classes = Predictions::joint_classes(&all).len();
    match () {
        () if rows > limits::ROWS => return Err(Refusal::too_many_rows()),
        () if classes > limits::CLASSES => return Err(Refusal::too_many_classes()),
        () if all.iter().any(|file| file.scores.is_some()) && rows.saturating_mul(classes) > limits::PROBABILITIES => {
            return Err(Refusal::too_many_probabilities());
        }
        () => {}
    }
    let names = model_names(files.iter().map(|(name, _)| name.as_str()));
    Ok(Reading { predictions: Predictions::stack(&names, all), notices, sheet, texts })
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

async fn load_one<S: Source>(
    source: &S,
    options: &Options,
    first_sheet: Option<&Sheet>,
) -> Result<(S, Settled), Refusal> {
    let (mut source, mut numbering, mut head) = unpack(source).await?;
    let mut notices: Vec<Notice> = Vec::new();
    if head.title_rows > 0 {
        let titles = wording::counted(head.title_rows, numbering.noun());
        notices.push(format!("The table starts below a title of {titles}, which is left out.").into());
    }
    if let Some(has_row_names) = matrix::has_row_names(&head).filter(|_| source.size() <= LARGEST_MATRIX_BYTES) {
        let whole = source.read(0..source.size()).await?;
        let counts = source.with_bytes(matrix::to_counts(&head, has_row_names, &whole, options.matrix_rows)?);
        (source, _, head) = unpack(&counts).await?;
        numbering = Numbering::Records;
        let rows = &head.headers[0];
        notices.push(format!("Read as a confusion matrix with the {rows} in its rows.").into());
    }

    let mut sheet = Sheet::new(&head, Vec::new());
    // Roles chosen for one file apply to others only if they have the same columns.
    let fits = |columns: &&Vec<Column>| {
        columns.len() == sheet.headers.len() && first_sheet.is_none_or(|first| first.headers == sheet.headers)
    };
    let (columns, doubt) = options
        .columns
        .as_ref()
        .filter(fits)
        .map_or_else(|| roles::guess(&head, options), |columns| (columns.clone(), None));
    sheet.columns = columns;
    let scored = async {
        doubt.map_or(Ok(()), Err)?;
        let plan = roles::plan(&head, &sheet, source.size())?;
        let table = scan(&source, &head, &sheet, &plan, numbering).await?;
        settle(table, &head, &plan, sheet.clone(), numbering, options, notices)
    };
    match scored.await {
        Ok(settled) => Ok((source, settled)),
        Err(refusal) => Err(Refusal { sheet: Some(Box::new(sheet)), ..refusal }),
    }
}

/// Takes off containers until delimited text is left, and reads its first rows.
async fn unpack<S: Source>(source: &S) -> Result<(S, Numbering, Head), Refusal> {
    let (mut source, mut numbering) = (source.clone(), Numbering::Lines);
    let (mut look, mut layers) = (FIRST_LOOK_BYTES, 0);
    loop {
        let bytes = source.read(0..look.min(source.size())).await?;
        let is_whole = look >= source.size();
        // What a table's reader writes is text, whatever its first cell looks like.
        match if numbering == Numbering::Lines { Container::sniff(&bytes)? } else { None } {
            Some(_) if layers == 3 => {
                return Err(Refusal::new("The file is compressed many times over. Unpack it first."));
            }
            Some(container) => {
                source = source.unpack(container).await?;
                (numbering, layers) = (container.numbering(), layers + 1);
            }
            None => match Head::parse(&bytes, is_whole, is_whole || look >= LONGEST_LOOK_BYTES)? {
                Some(head) => return Ok((source, numbering, head)),
                None => look *= 8,
            },
        }
    }
}

async fn scan<S: Source>(
    source: &S,
    head: &Head,
    sheet: &Sheet,
    plan: &Plan,
    numbering: Numbering,
) -> Result<Table, Refusal> {
    let (start, step) = (head.first_row.offset, source.piece_bytes());
    let extent = |from: u64| Extent { bytes: from..(from + step).min(plan.file_bytes), starts_a_row: from == start };
    let extents: Vec<Extent> = (start..plan.file_bytes).step_by(step as usize).map(extent).collect();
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
