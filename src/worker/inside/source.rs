//! A blob as a source of pieces, which the owner and its readers scan between them.

use std::{cell::Cell, ops::Range, rc::Rc};

use futures::{Stream, StreamExt, channel::mpsc, lock::Mutex};
use js_sys::{Float64Array, Uint8Array, Uint16Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamDefaultReader, ReadableStreamReadResult};

use super::blobs::{self, unreadable};
use crate::{
    input::{
        Refusal, Source,
        containers::Container,
        scan::{Extent, Piece, PieceReader, Plan},
    },
    worker::{
        link::{Link, Parcel, Program, report_progress},
        protocol::{Conversion, Converted, Request},
    },
};

/// Small enough to stay in the processor's cache between being copied in and being scanned.
const FEED_BYTES: u32 = 128 << 10;
/// Pieces that each thread has under way, so that it scans one while the next is fetched.
const LANES_A_THREAD: usize = 2;

/// The other workers that an owner has while it reads.
#[derive(Default)]
pub struct Helpers {
    pub readers: Rc<Vec<Link>>,
    pub converter: Option<Program>,
    pub missed_converter: Cell<bool>,
}

#[derive(Clone)]
pub struct BlobSource {
    pub blob: Blob,
    pub helpers: Rc<Helpers>,
}

async fn read_piece(blob: &Blob, plan: &Plan, extent: &Extent) -> Result<Piece, Refusal> {
    let mut reader = PieceReader::new(plan, extent);
    while let Some(wanted) = reader.wanted() {
        let stream: ReadableStreamDefaultReader =
            blobs::slice(blob, wanted.clone())?.stream().get_reader().unchecked_into();
        loop {
            let result: ReadableStreamReadResult =
                JsFuture::from(stream.read()).await.map_err(unreadable)?.unchecked_into();
            let Ok(chunk) = result.get_value().dyn_into::<Uint8Array>() else { break };
            for start in (0..chunk.length()).step_by(FEED_BYTES as usize) {
                let part = chunk.subarray(start, start + FEED_BYTES);
                reader.feed_with(part.length() as usize, |room| part.copy_to(room));
            }
        }
        if reader.wanted() == Some(wanted) {
            return Err(unreadable(JsValue::NULL));
        }
    }
    Ok(reader.finish())
}

/// A reader's answer. The long columns go as buffers, which move between threads without being encoded.
pub async fn scan_for_owner(blob: &Blob, plan: &Plan, extent: &Extent) -> Parcel {
    let mut piece = read_piece(blob, plan, extent).await;
    let mut buffers = Vec::new();
    if let Ok(piece) = &mut piece {
        buffers.extend(
            piece.float_columns().map(|column| Float64Array::from(&std::mem::take(column)[..]).buffer().into()),
        );
        buffers
            .extend(piece.code_columns().map(|column| Uint16Array::from(&std::mem::take(column)[..]).buffer().into()));
    }
    Parcel::new(&piece, buffers)
}

async fn scan_by_reader(reader: &Link, blob: &Blob, plan: &Plan, extent: &Extent) -> Result<Piece, Refusal> {
    let request = Request::Scan { plan: plan.clone(), extent: extent.clone() };
    let reply = reader.call(Parcel::new(&request, vec![blob.into()])).await?;
    let mut piece = reply.value::<Result<Piece, Refusal>>()?;
    let mut buffers = reply.attachments.iter();
    piece
        .float_columns()
        .into_iter()
        .zip(&mut buffers)
        .for_each(|(column, buffer)| *column = Float64Array::new(buffer).to_vec());
    piece.code_columns().zip(buffers).for_each(|(column, buffer)| *column = Uint16Array::new(buffer).to_vec());
    Ok(piece)
}

impl Source for BlobSource {
    fn size(&self) -> u64 {
        self.blob.size() as u64
    }

    async fn read(&self, bytes: Range<u64>) -> Result<Vec<u8>, Refusal> {
        blobs::read(&self.blob, bytes).await
    }

    async fn unpack(&self, container: Container) -> Result<Self, Refusal> {
        let blob = match &self.helpers.converter {
            _ if !container.is_table() => blobs::unpack(&self.blob, container)?,
            Some(program) => {
                let converter = Link::start(program)?;
                converter.on_progress(report_progress);
                let reply =
                    converter.call(Parcel::new(&Conversion::Unpack(container), vec![(&self.blob).into()])).await?;
                reply.value::<Converted>()?;
                reply.attachments[0].clone().unchecked_into()
            }
            None => {
                self.helpers.missed_converter.set(true);
                return Err(Refusal::new("The converter is not loaded."));
            }
        };
        Ok(Self { blob, ..self.clone() })
    }

    fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        Self { blob: blobs::of_bytes(&bytes), ..self.clone() }
    }

    /// Each piece costs a millisecond or two to open, so they start large, and shrink so that all finish together.
    fn piece_bytes(&self, bytes_left: u64) -> u64 {
        let lanes = (self.helpers.readers.len() + 1) * LANES_A_THREAD;
        (bytes_left / (lanes as u64 + 1)).clamp(2 << 20, 24 << 20)
    }

    fn scan(&self, plan: &Plan, extents: &[Extent]) -> impl Stream<Item = Result<Piece, Refusal>> {
        // A lane is a reader, or `None` for this thread. Each piece takes whichever is free first.
        let threads = [None].into_iter().chain(self.helpers.readers.iter().map(Some));
        let lanes: Vec<Option<&Link>> = std::iter::repeat_n(threads, LANES_A_THREAD).flatten().collect();
        let (release, free) = mpsc::unbounded();
        lanes.iter().for_each(|&lane| _ = release.unbounded_send(lane));
        let free = Rc::new(Mutex::new(free));
        let scan_one = move |extent| {
            let (free, release) = (free.clone(), release.clone());
            async move {
                let lane = free.lock().await.next().await.flatten();
                let piece = match lane {
                    // A reader that could not start, or has died, only makes the reading slower.
                    Some(reader) => match scan_by_reader(reader, &self.blob, plan, extent).await {
                        Err(_) => read_piece(&self.blob, plan, extent).await,
                        piece => piece,
                    },
                    None => read_piece(&self.blob, plan, extent).await,
                };
                let _ = release.unbounded_send(lane);
                report_progress(extent.bytes.end as f64 / plan.file_bytes as f64);
                piece
            }
        };
        futures::stream::iter(extents).map(scan_one).buffered(2 * lanes.len())
    }
}
