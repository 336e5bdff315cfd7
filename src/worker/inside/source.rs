//! A file as a source of pieces, which the owner and its readers scan between them.

use std::{ops::Range, rc::Rc};

use futures::{FutureExt, Stream, StreamExt, TryStreamExt};
use js_sys::{ArrayBuffer, Float64Array, Uint8Array, Uint16Array};
use wasm_bindgen::{JsCast, JsValue};

use super::{
    contents::Contents,
    io,
    lanes::{Lane, Lanes},
};
use crate::{
    input::{
        Refusal, Source,
        containers::Container,
        read_piece,
        scan::{Effort, Extent, Format, Piece, PieceReader, Plan},
    },
    worker::{
        link::{Parcel, report_progress},
        protocol::Request,
    },
};

#[derive(Clone)]
pub struct BlobSource {
    pub contents: Contents,
    pub lanes: Rc<Lanes>,
}

impl BlobSource {
    pub fn new(blob: JsValue, lanes: Rc<Lanes>) -> Self {
        Self { contents: Contents::of([blob]), lanes }
    }

    pub fn without_readers(contents: Contents) -> Self {
        Self { contents, lanes: Rc::new(Lanes::without_readers()) }
    }

    fn with(&self, contents: Contents) -> Self {
        Self { contents, lanes: self.lanes.clone() }
    }

    /// In a task of its own. Each chunk would otherwise wake all the large functions that wait for the piece, and the
    /// browser would take them for hot and spend a core on optimising them.
    async fn read_here(&self, plan: &Plan, extent: &Extent) -> Result<Piece, Refusal> {
        let (source, plan, extent) = (self.clone(), plan.clone(), extent.clone());
        let (task, piece) = async move { read_piece(&source, &plan, &extent).await }.remote_handle();
        wasm_bindgen_futures::spawn_local(task);
        piece.await
    }

    /// A reader's answer. The long columns go as arrays, which move between threads without being encoded.
    pub async fn scan_for_owner(&self, plan: &Plan, extent: &Extent, spare_arrays: &[JsValue]) -> Parcel {
        let mut piece = self.read_here(plan, extent).await;
        let mut spares = spare_arrays.iter().map(|array| array.unchecked_ref::<Uint8Array>().buffer());
        let mut buffer_for = |bytes: usize| {
            spares
                .next()
                .filter(|spare| spare.byte_length() as usize >= bytes)
                .unwrap_or_else(|| ArrayBuffer::new(bytes as u32))
        };
        let mut arrays = Vec::new();
        if let Ok(piece) = &mut piece {
            for column in piece.float_columns().map(std::mem::take) {
                let array = Float64Array::new_with_byte_offset_and_length(
                    &buffer_for(size_of_val(&*column)),
                    0,
                    column.len() as u32,
                );
                array.copy_from(&column);
                arrays.push(array.into());
            }
            for column in piece.code_columns().map(std::mem::take) {
                let array = Uint16Array::new_with_byte_offset_and_length(
                    &buffer_for(size_of_val(&*column)),
                    0,
                    column.len() as u32,
                );
                array.copy_from(&column);
                arrays.push(array.into());
            }
        }
        Parcel::new(&piece, arrays)
    }

    async fn scan_in(&self, lane: &Lane, plan: &Plan, extent: &Extent) -> Result<Piece, Refusal> {
        let request = Request::Scan { plan: plan.clone(), extent: extent.clone() };
        let attachments = [self.contents.to_blob().into()].into_iter().chain(lane.spare_arrays.take()).collect();
        let reply = lane.reader()?.call(Parcel::new(&request, attachments)).await?;
        let mut piece = reply.value::<Result<Piece, Refusal>>()?;
        let mut arrays = reply.attachments.iter();
        for (column, array) in piece.float_columns().into_iter().zip(&mut arrays) {
            *column = array.unchecked_ref::<Float64Array>().to_vec();
        }
        for (column, array) in piece.code_columns().zip(arrays) {
            *column = array.unchecked_ref::<Uint16Array>().to_vec();
        }
        lane.spare_arrays.replace(reply.attachments);
        Ok(piece)
    }
}

impl Source for BlobSource {
    fn size(&self) -> u64 {
        self.contents.size()
    }

    async fn read(&self, bytes: Range<u64>) -> Result<Vec<u8>, Refusal> {
        self.contents.read(bytes).await
    }

    async fn feed(&self, bytes: Range<u64>, reader: &mut PieceReader<'_>) -> Result<(), Refusal> {
        let (mut position, size) = (bytes.start, self.size());
        let feed = |chunk: &Uint8Array| {
            reader.feed_with(chunk.length() as usize, |room| chunk.copy_to(room));
            position += u64::from(chunk.length());
            report_progress(position as f64 / size as f64);
        };
        self.contents.stream(bytes, feed).await
    }

    fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        self.with(Contents::of([Uint8Array::from(&bytes[..]).into()]))
    }

    fn with_stretches(&self, stretches: &[(&Self, Range<u64>)]) -> Result<Self, Refusal> {
        let mut joined = Contents::default();
        for part in stretches.iter().flat_map(|(source, bytes)| source.contents.slice(bytes.clone())) {
            joined.push(part?);
        }
        Ok(self.with(joined))
    }

    /// Each piece costs a few milliseconds to open, so they are large: at most what can be held before the limits are
    /// checked. Between several lanes they shrink, so that all finish together.
    fn piece_bytes(&self, bytes_left: u64, effort: Effort) -> u64 {
        match self.lanes.count(effort) {
            1 if effort == Effort::Light => 128 << 20,
            lanes => (bytes_left / lanes as u64).clamp(4 << 20, 24 << 20),
        }
    }

    async fn unpack(&self, container: Container, parts: &[Self]) -> Result<Vec<Self>, Refusal> {
        if let [whole] = parts {
            return Ok(vec![self.with(io::unpack(&whole.contents, container)?)]);
        }
        let unpacked = self.lanes.share(parts, Effort::Heavy, move |lane, part| async move {
            let Some(Ok(reader)) = lane.map(Lane::reader) else {
                return io::unpack_part(&part.contents, container).await;
            };
            let request = Parcel::new(&Request::Unpack(container), vec![part.contents.to_blob().into()]);
            let reply = reader.call(request).await?;
            reply.value::<Result<(), Refusal>>().map(|()| Contents::of(reply.attachments))
        });
        let unpacked = unpacked.enumerate().map(|(done, contents)| {
            report_progress(done as f64 / parts.len() as f64);
            contents.map(|contents| self.with(contents))
        });
        unpacked.try_collect().await
    }

    fn scan<'a>(&'a self, plan: &'a Plan, extents: &'a [Extent]) -> impl Stream<Item = Result<Piece, Refusal>> {
        self.lanes.share(extents, plan.effort(), move |lane, extent| async move {
            let by_reader =
                async { self.scan_in(lane.filter(|_| self.contents.is_shareable())?, plan, extent).await.ok() };
            // A reader that could not start, or has died, only makes the reading slower.
            let piece = match by_reader.await {
                Some(piece) => Ok(piece),
                None => self.read_here(plan, extent).await,
            };
            // Text reports as it is fed.
            if plan.format != Format::Delimited {
                report_progress(extent.bytes.end as f64 / plan.file_bytes as f64);
            }
            piece
        })
    }
}
