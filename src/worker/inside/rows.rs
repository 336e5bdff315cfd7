//! Reading rows again from the file, so that nobody has to keep their text.

use web_sys::Blob;

use super::{io, source::BlobSource};
use crate::{
    export,
    input::{Origin, Refusal},
};

const ROWS_A_WRITE: usize = 256;

/// The opened files. Their rows are numbered one after another.
pub struct Files(pub Vec<(BlobSource, Origin)>);

impl Files {
    /// The file that holds the first of these rows, or else the first file.
    pub fn origin_of(&self, rows: &[u32]) -> &Origin {
        let mut end = 0;
        let holds_it = |(_, origin): &&(BlobSource, Origin)| {
            end += origin.row_count;
            rows.first().is_some_and(|&row| (row as usize) < end)
        };
        &self.0.iter().find(holds_it).unwrap_or(&self.0[0]).1
    }

    /// Calls `visit` with each of these ascending rows, its number in its file, and its cells.
    pub async fn for_each(
        &self,
        mut rows: &[u32],
        mut visit: impl FnMut(u32, u64, Vec<String>),
    ) -> Result<(), Refusal> {
        let mut first = 0;
        for (source, origin) in &self.0 {
            let own = rows.split_off(..rows.partition_point(|&row| (row as usize) < first + origin.row_count));
            let places: Vec<usize> = own.into_iter().flatten().map(|&row| row as usize - first).collect();
            origin
                .for_each_row(source, &places, |place, cells| {
                    visit((first + place) as u32, origin.number_of(place), cells)
                })
                .await?;
            first += origin.row_count;
        }
        Ok(())
    }

    pub async fn to_csv(&self, rows: &[u32]) -> Result<Blob, Refusal> {
        let origin = self.origin_of(rows);
        let mut writer = io::Writer::default();
        writer.push(export::BYTE_ORDER_MARK);
        let mut pending =
            vec![[origin.numbering.noun().to_owned()].into_iter().chain(origin.headers.clone()).collect()];
        let write = |_, number: u64, cells: Vec<String>| {
            pending.push([number.to_string()].into_iter().chain(cells).collect());
            if pending.len() == ROWS_A_WRITE {
                writer.push(&export::csv_rows(pending.drain(..)));
            }
        };
        self.for_each(rows, write).await?;
        writer.push(&export::csv_rows(pending));
        Ok(writer.finish().to_blob())
    }
}
