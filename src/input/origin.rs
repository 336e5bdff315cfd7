//! Where each row came from, so that it can be named in a message and read again.

use encoding_rs::Encoding;
use futures::{StreamExt, TryStreamExt};

use super::{
    Refusal, Source,
    scan::{Anchor, Format, Records},
    text,
};

const BLOCKS_AT_ONCE: usize = 32;
/// Rows this close are fetched together. A fetch costs as much as splitting about so many bytes.
const BLOCK_BYTES: u64 = 64 << 10;

/// How the owner of a file would count its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    Lines,
    SheetRows,
    /// From 1, with no header.
    Records,
}

impl Numbering {
    pub fn noun(self) -> &'static str {
        ["line", "row", "record"][self as usize]
    }

    /// The number of the row that follows so many line breaks of the unpacked text.
    pub fn number(self, line_breaks: u64) -> u64 {
        line_breaks + u64::from(self != Self::Records)
    }
}

#[derive(Clone, Debug)]
pub struct Origin {
    pub numbering: Numbering,
    pub headers: Vec<String>,
    pub row_count: usize,
    pub(super) anchors: Vec<Anchor>,
    pub(super) format: Format,
    pub(super) file_bytes: u64,
    pub(super) delimiter: u8,
    pub(super) header_line: Vec<u8>,
    pub(super) encoding: &'static Encoding,
}

impl Origin {
    fn anchor_index(&self, row: usize) -> usize {
        self.anchors.partition_point(|anchor| anchor.row <= row) - 1
    }

    pub fn number_of(&self, row: usize) -> u64 {
        let anchor = self.anchors[self.anchor_index(row)];
        self.numbering.number(anchor.line + (row - anchor.row) as u64)
    }

    /// Reads these ascending rows again, and calls `visit` with each and its cells.
    pub async fn for_each_row(
        &self,
        source: &impl Source,
        rows: &[usize],
        visit: impl FnMut(usize, Vec<String>),
    ) -> Result<(), Refusal> {
        match &self.format {
            Format::Delimited => self.for_each_line(source, rows, visit).await,
            #[cfg(feature = "tables")]
            Format::Parquet(parquet) => parquet.for_each_row(source, Some(rows), visit).await,
        }
    }

    async fn for_each_line(
        &self,
        source: &impl Source,
        rows: &[usize],
        mut visit: impl FnMut(usize, Vec<String>),
    ) -> Result<(), Refusal> {
        let fetch = async |rows: &'_ [usize]| {
            let [first, last] = [rows[0], rows[rows.len() - 1]].map(|row| self.anchor_index(row));
            let end = self.anchors.get(last + 1).map_or(self.file_bytes, |next| next.offset);
            source.read(self.anchors[first].offset..end).await
        };
        let block_of = |row: usize| self.anchors[self.anchor_index(row)].offset / BLOCK_BYTES;
        let blocks = || rows.chunk_by(|&a, &b| block_of(a) == block_of(b));
        let mut fetched = std::pin::pin!(futures::stream::iter(blocks()).map(&fetch).buffered(BLOCKS_AT_ONCE));
        for rows in blocks() {
            let block = fetched.try_next().await?.unwrap_or_default();
            let mut records = Records::new(&block, true, self.delimiter, &self.header_line);
            let mut next = self.anchors[self.anchor_index(rows[0])].row;
            for &row in rows {
                let record = records.nth(row - std::mem::replace(&mut next, row + 1)).unwrap_or_default();
                let mut cells: Vec<String> =
                    record.cells.iter().map(|cell| text::decode(self.encoding, cell)).collect();
                cells.resize(self.headers.len(), String::new());
                visit(row, cells);
            }
        }
        Ok(())
    }
}
