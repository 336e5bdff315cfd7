//! Reading rows again from the file, so that nobody has to keep their text.

use futures::{Stream, StreamExt, TryStreamExt};
use web_sys::Blob;

use super::blobs;
use crate::{
    export,
    input::{Origin, Refusal},
};

/// The opened files as delimited text. Their rows are numbered one after another.
pub struct Texts(pub Vec<(Blob, Origin)>);

/// A row's number in its file, and its cells.
type Cells = (u64, Vec<String>);

impl Texts {
    /// The file that holds a row, and the row's place in it.
    fn locate(&self, mut row: usize) -> (&(Blob, Origin), usize) {
        for text in &self.0[..self.0.len() - 1] {
            if row < text.1.row_count {
                return (text, row);
            }
            row -= text.1.row_count;
        }
        (&self.0[self.0.len() - 1], row)
    }

    pub fn origin_of(&self, row: usize) -> &Origin {
        &self.locate(row).0.1
    }

    /// The rows in the order given, a block of the file at a time.
    pub fn read<'a>(&'a self, rows: &'a [u32]) -> impl Stream<Item = Result<Vec<Cells>, Refusal>> {
        let block_start = |row: u32| {
            let ((_, origin), place) = self.locate(row as usize);
            row as usize - (place - origin.block_of(place).0.start)
        };
        let read_block = move |rows: &'a [u32]| async move {
            let ((blob, origin), first) = self.locate(rows[0] as usize);
            let (block, bytes) = origin.block_of(first);
            let places = rows.iter().map(|&row| first + (row - rows[0]) as usize);
            let cells = origin.cells(&blobs::read(blob, bytes).await?, places.clone().map(|place| place - block.start));
            Ok(places.map(|place| origin.number_of(place)).zip(cells).collect())
        };
        futures::stream::iter(rows.chunk_by(move |&a, &b| a < b && block_start(a) == block_start(b)))
            .map(read_block)
            .buffered(32)
    }

    pub async fn to_csv(&self, rows: &[u32]) -> Result<Blob, Refusal> {
        let origin = self.origin_of(rows.first().map_or(0, |&row| row as usize));
        let mut writer = blobs::Writer::default();
        writer.push(export::BYTE_ORDER_MARK);
        writer.push(&export::csv_rows([[origin.numbering.noun().to_owned()]
            .into_iter()
            .chain(origin.headers.clone())
            .collect()]));
        let mut blocks = std::pin::pin!(self.read(rows));
        while let Some(block) = blocks.try_next().await? {
            writer.push(&export::csv_rows(
                block.into_iter().map(|(number, cells)| [number.to_string()].into_iter().chain(cells).collect()),
            ));
        }
        Ok(writer.finish())
    }
}
