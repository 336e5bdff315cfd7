//! Files held in memory, for native programs.

use std::{io::Cursor, ops::Range, sync::Arc, thread};

use futures::{FutureExt, Stream};

use super::{
    Options, Reading, Refusal, Source,
    containers::Container,
    load, read_piece,
    scan::{Effort, Extent, Piece, PieceReader, Plan},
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
}

/// What `work` makes of each job, in order, with a thread for each core.
fn on_every_core<'a, J: Sync, T: Send>(jobs: &'a [J], work: impl Fn(&'a J) -> T + Sync) -> impl Iterator<Item = T> {
    let threads = if jobs.len() > 1 { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
    jobs.chunks(threads).flat_map(move |batch| {
        thread::scope(|scope| {
            let others: Vec<_> = batch[1..].iter().map(|job| scope.spawn(|| work(job))).collect();
            let joined =
                others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            [work(&batch[0])].into_iter().chain(joined).collect::<Vec<_>>()
        })
    })
}

impl Source for Memory {
    fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    async fn read(&self, bytes: Range<u64>) -> Result<Vec<u8>, Refusal> {
        Ok(self.slice(bytes).to_vec())
    }

    async fn feed(&self, bytes: Range<u64>, reader: &mut PieceReader<'_>) -> Result<(), Refusal> {
        self.slice(bytes).chunks(self.feed_bytes).for_each(|chunk| reader.feed(chunk));
        Ok(())
    }

    fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        Self { bytes: Arc::new(bytes), ..*self }
    }

    fn with_stretches(&self, stretches: &[(&Self, Range<u64>)]) -> Result<Self, Refusal> {
        let slices: Vec<&[u8]> = stretches.iter().map(|(source, bytes)| source.slice(bytes.clone())).collect();
        Ok(self.with_bytes(slices.concat()))
    }

    fn piece_bytes(&self, _: u64, _: Effort) -> u64 {
        self.piece_bytes
    }

    async fn unpack(&self, container: Container, parts: &[Self]) -> Result<Vec<Self>, Refusal> {
        let unpack = |part: &Self| {
            let mut contents = Vec::new();
            container.unpack(Cursor::new(part.bytes.as_slice()), &mut contents)?;
            Ok(self.with_bytes(contents))
        };
        on_every_core(parts, unpack).collect()
    }

    fn scan<'a>(&'a self, plan: &'a Plan, extents: &'a [Extent]) -> impl Stream<Item = Result<Piece, Refusal>> {
        let read = move |extent| read_piece(self, plan, extent).now_or_never().expect("memory is never waited for");
        futures::stream::iter(on_every_core(extents, read))
    }
}

/// Reads one file of predictions in any of the forms that the page opens.
pub fn read(bytes: impl Into<Vec<u8>>, options: &Options) -> Result<Reading<Memory>, Refusal> {
    futures::executor::block_on(load(&[(String::new(), Memory::new(bytes))], options))
}
