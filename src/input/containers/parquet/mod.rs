//! Parquet, whose columns go straight into pieces. Only the row groups and columns that are wanted are fetched.

mod column;
mod dictionary;
mod integer;
mod pages;
mod schema;

use std::{ops::Range, panic::AssertUnwindSafe};

use bytes::Bytes;
use futures::{FutureExt, future::try_join_all};
use itertools::Itertools;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader, RowGroupMetaData};
use serde::{Deserialize, Serialize};

use self::{
    column::Column,
    dictionary::DictionaryColumn,
    pages::Chunk,
    schema::{column_order, headers},
};
use super::AnyError;
use crate::input::{
    Refusal, Source,
    head::Head,
    limits,
    scan::{Action, Cells, ColumnarPiece, Extent, Piece, Plan},
    text,
};

/// A batch stays in the cache while its columns are woven into rows.
const BATCH_CELLS: usize = 1 << 17;
/// Writers aim at pages of a megabyte, so this much of a column nearly always holds its dictionary and first page.
const FIRST_PAGES_BYTES: u64 = 2_500_000;
/// Reading through a shorter gap between two columns is quicker than asking for each.
const SHORTEST_GAP_BYTES: u64 = 2 << 20;

/// A Parquet file's footer. As far as extents go, its row groups lie end to end from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parquet {
    footer: Vec<u8>,
    /// And the end of the last.
    group_starts: Vec<u64>,
}

/// The library panics on some damaged files. In a browser that ends only the file's workers.
async fn surviving<T>(read: impl Future<Output = Result<T, AnyError>>) -> Result<T, Refusal> {
    let result = AssertUnwindSafe(read).catch_unwind().await.unwrap_or_else(|_| Err("it is damaged".into()));
    result.map_err(|error| Refusal::unreadable("Parquet", error))
}

fn row_count(groups: &[RowGroupMetaData]) -> usize {
    groups.iter().map(|group| usize::try_from(group.num_rows()).unwrap_or(usize::MAX)).fold(0, usize::saturating_add)
}

fn batch_rows(group: &RowGroupMetaData) -> usize {
    // Each item of a list counts.
    let values = group.columns().iter().map(|column| column.num_values() as f64).sum::<f64>();
    ((BATCH_CELLS as f64 * group.num_rows() as f64 / values) as usize).clamp(256, 8192)
}

/// Fetches these columns of a group, up to `most_bytes` of each.
async fn fetch_columns<'a>(
    source: &impl Source,
    group: &'a RowGroupMetaData,
    columns: &[usize],
    most_bytes: u64,
) -> Result<Vec<Chunk<'a>>, AnyError> {
    let place = |&column: &usize| {
        let chunk = group.columns().get(column)?;
        let start = u64::try_from(chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset())).ok()?;
        let end = start + u64::try_from(chunk.compressed_size()).ok()?.min(most_bytes);
        (end <= source.size()).then_some(start..end)
    };
    let places: Vec<Range<u64>> =
        columns.iter().map(place).collect::<Option<_>>().ok_or("a column lies outside the file")?;
    let join = |a: Range<u64>, b: Range<u64>| {
        if b.start < a.end + SHORTEST_GAP_BYTES { Ok(a.start..a.end.max(b.end)) } else { Err((a, b)) }
    };
    let spans = places.iter().cloned().sorted_by_key(|place| place.start).coalesce(join).collect_vec();
    let fetched = try_join_all(spans.iter().map(|span| source.read(span.clone()))).await?;
    let fetched = fetched.into_iter().map(Bytes::from).collect_vec();
    let chunk = |(place, &column): (Range<u64>, &usize)| {
        let span = spans.partition_point(|span| span.start <= place.start) - 1;
        let within = |offset: u64| (offset - spans[span].start) as usize;
        let bytes = fetched[span].slice(within(place.start)..within(place.end));
        Chunk { bytes, metadata: group.column(column), rows: group.num_rows() as usize }
    };
    Ok(places.into_iter().zip(columns).map(chunk).collect())
}

/// Gives a column's next so many rows.
type Reader = Box<dyn FnMut(usize) -> Result<Cells, AnyError>>;

/// Reads in the form that suits what is done with the column.
fn reader(chunk: &Chunk, action: Action, numbers_a_row: Option<usize>) -> Result<Reader, AnyError> {
    if matches!(action, Action::Code(_) | Action::Spare(_))
        && let Some(mut column) = DictionaryColumn::open(chunk)?
    {
        return Ok(Box::new(move |rows| column.read(rows)));
    }
    let mut column = Column::open(chunk)?;
    Ok(Box::new(move |rows| column.read(rows, numbers_a_row)))
}

/// Calls `visit` with the cells of each of these ascending rows.
async fn visit_rows(
    source: &impl Source,
    metadata: &ParquetMetaData,
    mut rows: &[usize],
    most_bytes: u64,
    mut visit: impl FnMut(usize, Vec<String>),
) -> Result<(), AnyError> {
    let (order, mut group_end) = (column_order(metadata), 0);
    for group in metadata.row_groups() {
        let mut next = group_end;
        group_end += group.num_rows() as usize;
        let own = rows.split_off(..rows.partition_point(|&row| row < group_end)).unwrap_or_default();
        if own.is_empty() {
            continue;
        }
        let chunks = fetch_columns(source, group, &order, most_bytes).await?;
        let mut columns: Vec<Column> = chunks.iter().map(Column::open).try_collect()?;
        for run in own.chunk_by(|a, b| a + 1 == *b).flat_map(|run| run.chunks(batch_rows(group))) {
            let read = |column: &mut Column| column.skip(run[0] - next).and_then(|()| column.read(run.len(), None));
            let batch: Vec<Cells> = columns.iter_mut().map(read).try_collect()?;
            for (place, &row) in run.iter().enumerate() {
                visit(row, batch.iter().map(|cells| text::decode(encoding_rs::UTF_8, &cells.text_at(place))).collect());
            }
            next = run[0] + run.len();
        }
    }
    Ok(())
}

impl Parquet {
    pub(in crate::input) async fn open(source: &impl Source) -> Result<(Self, Head), Refusal> {
        surviving(async {
            let footer_end = source.size().saturating_sub(8);
            let ending = source.read(footer_end..source.size()).await?;
            let length =
                ending.strip_suffix(b"PAR1").and_then(<[u8]>::first_chunk).map(|&length| u32::from_le_bytes(length));
            let footer_start =
                length.and_then(|length| footer_end.checked_sub(length.into())).ok_or("it has no footer")?;
            let footer = source.read(footer_start..footer_end).await?;
            let metadata = ParquetMetaDataReader::decode_metadata(&footer)?;
            let rows = row_count(metadata.row_groups());
            match rows {
                0 => return Err(Refusal::no_rows().into()),
                _ if rows > limits::ROWS => return Err(Refusal::too_many_rows().into()),
                _ => {}
            }
            let size = |group: &RowGroupMetaData| (group.compressed_size() as u64).clamp(1, source.size());
            let ends = metadata.row_groups().iter().scan(0, |end, group| {
                *end += size(group);
                Some(*end)
            });
            let parquet = Self { footer, group_starts: [0].into_iter().chain(ends).collect() };

            let headers = headers(&metadata);
            let wanted = (0..rows.min(Head::rows_wanted(headers.len()))).collect_vec();
            let first_rows = async |most_bytes| {
                let mut rows = Vec::new();
                visit_rows(source, &metadata, &wanted, most_bytes, |_, cells| rows.push(cells)).await.map(|()| rows)
            };
            let first_rows = match surviving(first_rows(FIRST_PAGES_BYTES)).await {
                Ok(rows) => rows,
                Err(_) => first_rows(u64::MAX).await?,
            };
            let head = Head::of_table(headers, first_rows, (parquet.end() / rows as u64) as usize);
            Ok((parquet, head))
        })
        .await
    }

    pub(in crate::input) fn end(&self) -> u64 {
        self.group_start_from(u64::MAX)
    }

    /// The first start of a row group from this offset on, or else the end of the last.
    pub(in crate::input) fn group_start_from(&self, offset: u64) -> u64 {
        self.group_starts[self.group_from(offset)]
    }

    fn group_from(&self, offset: u64) -> usize {
        self.group_starts.partition_point(|&start| start < offset).min(self.group_starts.len() - 1)
    }

    pub(in crate::input) async fn read_piece(
        &self,
        source: &impl Source,
        plan: &Plan,
        extent: &Extent,
    ) -> Result<Piece, Refusal> {
        surviving(async {
            let metadata = ParquetMetaDataReader::decode_metadata(&self.footer)?;
            if row_count(metadata.row_groups()).saturating_mul(plan.score_width) > limits::PROBABILITIES {
                return Err(Refusal::too_many_probabilities().into());
            }
            let groups = &metadata.row_groups()[self.group_from(extent.bytes.start)..self.group_from(extent.bytes.end)];
            let wanted = plan.actions.iter().positions(|&action| action != Action::Skip).collect_vec();
            let order = column_order(&metadata);
            let stored = wanted.iter().map(|&column| order[column]).collect_vec();
            let mut piece = ColumnarPiece::new(plan, extent, row_count(groups));
            for group in groups {
                let chunks = fetch_columns(source, group, &stored, u64::MAX).await?;
                let open = |(chunk, &column)| reader(chunk, plan.actions[column], piece.numbers_a_row(column));
                let mut readers: Vec<Reader> = chunks.iter().zip(&wanted).map(open).try_collect()?;
                let (rows, batch_rows) = (group.num_rows() as usize, batch_rows(group));
                for length in (0..rows).step_by(batch_rows).map(|start| batch_rows.min(rows - start)) {
                    let batch: Vec<Cells> = readers.iter_mut().map(|read| read(length)).try_collect()?;
                    if !piece.push(length, wanted.iter().copied().zip(&batch)) {
                        return Ok(piece.finish());
                    }
                }
            }
            Ok(piece.finish())
        })
        .await
    }

    /// Calls `visit` with the cells of each of these ascending rows, or of every row.
    pub(in crate::input) async fn for_each_row(
        &self,
        source: &impl Source,
        rows: Option<&[usize]>,
        visit: impl FnMut(usize, Vec<String>),
    ) -> Result<(), Refusal> {
        surviving(async {
            let metadata = ParquetMetaDataReader::decode_metadata(&self.footer)?;
            let rows = rows.map_or_else(|| (0..row_count(metadata.row_groups())).collect(), <[usize]>::to_vec);
            visit_rows(source, &metadata, &rows, u64::MAX, visit).await
        })
        .await
    }
}
