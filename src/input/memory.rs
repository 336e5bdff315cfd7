//! Files held in memory, for native programs.

use std::{io::Cursor, ops::Range, sync::Arc, thread};

use futures::Stream;

use super::{
    Options, Reading, Refusal, Source,
    containers::Container,
    load,
    scan::{Extent, Piece, PieceReader, Plan},
};

#[derive(Clone)]
pub struct Memory {
    bytes: Arc<Vec<u8>>,
    piece_bytes: u64,
    feed_bytes: usize,
}

impl Memory {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: Arc::new(bytes.into()), piece_bytes: 4 << 20, feed_bytes: 128 << 10 }
    }

    /// Cuts the file into pieces, and each piece into feeds, of these sizes. The result is the same for any.
    pub fn cut_into(self, piece_bytes: u64, feed_bytes: usize) -> Self {
        Self { piece_bytes: piece_bytes.max(1), feed_bytes: feed_bytes.max(1), ..self }
    }

    fn slice(&self, bytes: Range<u64>) -> &[u8] {
        &self.bytes[bytes.start as usize..bytes.end as usize]
    }

    fn read_piece(&self, plan: &Plan, extent: &Extent) -> Piece {
        let mut reader = PieceReader::new(plan, extent);
        while let Some(wanted) = reader.wanted() {
            self.slice(wanted).chunks(self.feed_bytes).for_each(|chunk| reader.feed(chunk));
        }
        reader.finish()
    }

    fn read_at_once(&self, plan: &Plan, extents: &[Extent]) -> Vec<Piece> {
        let Some((own, others)) = extents.split_first() else { return Vec::new() };
        thread::scope(|scope| {
            let others: Vec<_> = others.iter().map(|extent| scope.spawn(|| self.read_piece(plan, extent))).collect();
            let joined =
                others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            [self.read_piece(plan, own)].into_iter().chain(joined).collect()
        })
    }
}

impl Source for Memory {
    fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    async fn read(&self, bytes: Range<u64>) -> Result<Vec<u8>, Refusal> {
        Ok(self.slice(bytes).to_vec())
    }

    async fn unpack(&self, container: Container) -> Result<Self, Refusal> {
        let mut text = Vec::new();
        container.unpack(Cursor::new(self.bytes.as_slice()), &mut text)?;
        Ok(self.with_bytes(text))
    }

    fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        Self { bytes: Arc::new(bytes), ..*self }
    }

    fn piece_bytes(&self, _: u64) -> u64 {
        self.piece_bytes
    }

    fn scan(&self, plan: &Plan, extents: &[Extent]) -> impl Stream<Item = Result<Piece, Refusal>> {
        let threads = if extents.len() > 1 { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
        futures::stream::iter(extents.chunks(threads).flat_map(|batch| self.read_at_once(plan, batch)).map(Ok))
    }
}

/// Reads one file of predictions in any of the forms that the page opens.
pub fn read(bytes: impl Into<Vec<u8>>, options: &Options) -> Result<Reading<Memory>, Refusal> {
    futures::executor::block_on(load(&[(String::new(), Memory::new(bytes))], options))
}
