//! A file's bytes outside WebAssembly's own memory: in blobs, or for what was unpacked here, in arrays.
//!
//! A blob lives in the browser's main process. Writing one and reading it back takes longer than scoring it.

use std::{cell::Cell, ops::Range};

use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

use super::blobs;
use crate::{input::Refusal, worker::link::stopped};

/// Past this a worker's arrays become blobs, which a browser can move to disk.
const MOST_HELD_BYTES: u64 = 512 << 20;
/// Small enough to stay in the processor's cache between being copied in and being used.
const CHUNK_BYTES: u32 = 128 << 10;

#[derive(Clone)]
pub enum Part {
    Blob(Blob),
    Array(Uint8Array),
}

impl Part {
    fn size(&self) -> u64 {
        match self {
            Self::Blob(blob) => blob.size() as u64,
            Self::Array(array) => array.length().into(),
        }
    }

    fn slice(&self, bytes: Range<u64>) -> Result<Self, Refusal> {
        match self {
            Self::Blob(blob) => blobs::slice(blob, bytes).map(Self::Blob),
            Self::Array(array) => Ok(Self::Array(array.subarray(bytes.start as u32, bytes.end as u32))),
        }
    }

    fn to_js(&self) -> JsValue {
        match self {
            Self::Blob(blob) => blob.into(),
            Self::Array(array) => array.into(),
        }
    }
}

/// Each part with the offset at which it ends.
#[derive(Clone, Default)]
pub struct Contents(Vec<(Part, u64)>);

impl Contents {
    /// From blobs and arrays, end to end.
    pub fn of(parts: impl IntoIterator<Item = JsValue>) -> Self {
        let mut contents = Self::default();
        parts.into_iter().for_each(|part| contents.hold(part));
        contents
    }

    /// Adds a blob or an array that is new to this worker.
    pub fn hold(&mut self, part: JsValue) {
        thread_local!(static HELD_BYTES: Cell<u64> = const { Cell::new(0) });
        self.push(match part.dyn_into::<Uint8Array>() {
            Err(blob) => Part::Blob(blob.unchecked_into()),
            Ok(array) if HELD_BYTES.get() >= MOST_HELD_BYTES => Part::Blob(blobs::join(&Array::of1(&array))),
            Ok(array) => {
                HELD_BYTES.set(HELD_BYTES.get() + u64::from(array.length()));
                Part::Array(array)
            }
        });
    }

    pub fn push(&mut self, part: Part) {
        let end = self.size() + part.size();
        self.0.push((part, end));
    }

    pub fn size(&self) -> u64 {
        self.0.last().map_or(0, |(_, end)| *end)
    }

    /// Whether another worker could be handed it with no copy made.
    pub fn is_shareable(&self) -> bool {
        self.0.iter().all(|(part, _)| matches!(part, Part::Blob(_)))
    }

    pub fn to_js(&self) -> Vec<JsValue> {
        self.0.iter().map(|(part, _)| part.to_js()).collect()
    }

    pub fn to_blob(&self) -> Blob {
        match &self.0[..] {
            [(Part::Blob(only), _)] => only.clone(),
            _ => blobs::join(&self.to_js().into_iter().collect()),
        }
    }

    /// These bytes, as parts that are not empty.
    pub fn slice(&self, bytes: Range<u64>) -> impl Iterator<Item = Result<Part, Refusal>> {
        let later = &self.0[self.0.partition_point(|&(_, end)| end <= bytes.start)..];
        let placed = later.iter().map(|(part, end)| (part, end - part.size(), *end));
        placed.take_while(move |&(_, start, _)| start < bytes.end).filter_map(move |(part, start, end)| {
            let within = bytes.start.saturating_sub(start)..bytes.end.min(end) - start;
            (!within.is_empty()).then(|| part.slice(within))
        })
    }

    /// Calls `take` with each chunk of these bytes in turn.
    pub async fn stream(&self, bytes: Range<u64>, mut take: impl FnMut(&Uint8Array)) -> Result<(), Refusal> {
        let mut in_chunks = |array: &Uint8Array| {
            (0..array.length()).step_by(CHUNK_BYTES as usize).for_each(|at| take(&array.subarray(at, at + CHUNK_BYTES)))
        };
        for part in self.slice(bytes) {
            match part? {
                Part::Blob(blob) => blobs::stream(&blob, &mut in_chunks).await?,
                Part::Array(array) => in_chunks(&array),
            }
        }
        Ok(())
    }

    pub async fn read(&self, bytes: Range<u64>) -> Result<Vec<u8>, Refusal> {
        let mut all = Vec::new();
        let room = usize::try_from(bytes.end - bytes.start).ok().and_then(|length| all.try_reserve_exact(length).ok());
        room.ok_or_else(stopped)?;
        let append = |chunk: &Uint8Array| {
            let start = all.len();
            all.resize(start + chunk.length() as usize, 0);
            chunk.copy_to(&mut all[start..]);
        };
        self.stream(bytes, append).await?;
        Ok(all)
    }
}
