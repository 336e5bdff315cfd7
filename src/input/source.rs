//! A file's bytes, wherever they are kept: in a blob in the browser, and in memory natively.

use std::ops::Range;

use futures::Stream;

use super::{
    Refusal,
    containers::Container,
    scan::{Effort, Extent, Format, Piece, PieceReader, Plan},
};

#[expect(async_fn_in_trait, reason = "in a browser nothing is sent between threads")]
pub trait Source: Sized + Clone {
    fn size(&self) -> u64;
    async fn read(&self, bytes: Range<u64>) -> Result<Vec<u8>, Refusal>;
    /// Hands all of these bytes to the reader, a little at a time.
    async fn feed(&self, bytes: Range<u64>, reader: &mut PieceReader<'_>) -> Result<(), Refusal>;
    /// Another source like this one, with other contents.
    fn with_bytes(&self, bytes: Vec<u8>) -> Self;
    /// Another source like this one, made of stretches of others.
    fn with_stretches(&self, stretches: &[(&Self, Range<u64>)]) -> Result<Self, Refusal>;
    /// The size of the next piece, when so many bytes are left to cut.
    fn piece_bytes(&self, bytes_left: u64, effort: Effort) -> u64;
    /// What [`Container::unpack`] makes of each part, as many at once as it can.
    async fn unpack(&self, container: Container, parts: &[Self]) -> Result<Vec<Self>, Refusal>;
    /// What [`read_piece`] makes of each extent, as many at once as it can, and in order.
    fn scan<'a>(&'a self, plan: &'a Plan, extents: &'a [Extent]) -> impl Stream<Item = Result<Piece, Refusal>>;
}

/// Reads one piece on this thread.
pub async fn read_piece(source: &impl Source, plan: &Plan, extent: &Extent) -> Result<Piece, Refusal> {
    match &plan.format {
        Format::Delimited => {
            let mut reader = PieceReader::new(plan, extent);
            while let Some(wanted) = reader.wanted() {
                source.feed(wanted, &mut reader).await?;
            }
            Ok(reader.finish())
        }
        #[cfg(feature = "tables")]
        Format::Parquet(parquet) => parquet.read_piece(source, plan, extent).await,
    }
}
