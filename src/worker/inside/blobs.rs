//! Blobs as files. What is written to one leaves the worker's own memory.

use std::{
    io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom, Write},
    ops::Range,
};

use js_sys::{Array, ArrayBuffer, Object, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, FileReaderSync, ReadableStreamByobReader, ReadableStreamReadResult};

use crate::{
    input::{Refusal, containers::Container},
    worker::link::{report_progress, stopped},
};

/// Each read costs tens of microseconds, however little it brings.
const READ_BYTES: u64 = 1 << 20;
/// Small enough to stay in the processor's cache between being copied in and being used.
const CHUNK_BYTES: u32 = 128 << 10;
const PART_BYTES: usize = 4 << 20;

#[wasm_bindgen]
extern "C" {
    /// web-sys has no way to make a read wait for a number of bytes.
    type StreamReader;
    #[wasm_bindgen(method)]
    fn read(this: &StreamReader, into: &Uint8Array, options: &Object) -> Promise;
}

pub fn unreadable(_: JsValue) -> Refusal {
    Refusal::new(
        "The browser could not read the file. It may be a folder, or have been changed or moved: open it again.",
    )
}

pub fn slice(blob: &Blob, bytes: Range<u64>) -> Result<Blob, Refusal> {
    blob.slice_with_f64_and_f64(bytes.start as f64, bytes.end as f64).map_err(unreadable)
}

/// Calls `take` with each chunk of these bytes in turn.
///
/// The chunks share one buffer, which takes half the time of a new one for each. Chromium leaves such a read waiting
/// for ever if nothing holds its reader, or if it starts after the last byte; here neither can happen.
pub async fn stream(blob: &Blob, bytes: Range<u64>, mut take: impl FnMut(&Uint8Array)) -> Result<(), Refusal> {
    let mut left = bytes.end - bytes.start;
    let stream = slice(blob, bytes)?.stream();
    // Safari has only the usual reader, which ignores the buffer that it is offered.
    let reader: StreamReader = ReadableStreamByobReader::new(&stream)
        .map_or_else(|_| stream.get_reader().unchecked_into(), JsCast::unchecked_into);
    let (mut buffer, options) = (ArrayBuffer::new(left.min(READ_BYTES) as u32), Object::new());
    while left > 0 {
        let least = left.min(buffer.byte_length().into()) as u32;
        Reflect::set(&options, &"min".into(), &least.into()).map_err(unreadable)?;
        let read = JsFuture::from(reader.read(&Uint8Array::new(&buffer), &options)).await;
        let read: ReadableStreamReadResult = read.map_err(unreadable)?.unchecked_into();
        if read.get_done() == Some(true) {
            return Err(unreadable(JsValue::NULL));
        }
        let chunk: Uint8Array = read.get_value().unchecked_into();
        (0..chunk.length()).step_by(CHUNK_BYTES as usize).for_each(|at| take(&chunk.subarray(at, at + CHUNK_BYTES)));
        (left, buffer) = (left.saturating_sub(chunk.length().into()), chunk.buffer());
    }
    Ok(())
}

pub async fn read(blob: &Blob, bytes: Range<u64>) -> Result<Vec<u8>, Refusal> {
    let mut all = Vec::new();
    let room = usize::try_from(bytes.end - bytes.start).ok().and_then(|length| all.try_reserve_exact(length).ok());
    room.ok_or_else(stopped)?;
    let append = |chunk: &Uint8Array| {
        let start = all.len();
        all.resize(start + chunk.length() as usize, 0);
        chunk.copy_to(&mut all[start..]);
    };
    stream(blob, bytes, append).await?;
    Ok(all)
}

pub fn join(blobs: &Array) -> Blob {
    Blob::new_with_blob_sequence(blobs).expect("blobs always join")
}

pub fn of_bytes(bytes: &[u8]) -> Blob {
    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).expect("bytes always make a blob")
}

struct Reader<'a> {
    blob: &'a Blob,
    position: u64,
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let part = slice(self.blob, self.position..self.position + buffer.len() as u64).map_err(io::Error::other)?;
        let bytes = FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(&part));
        let bytes = Uint8Array::new(&bytes.map_err(|error| io::Error::other(unreadable(error)))?.into());
        let length = bytes.length() as usize;
        bytes.copy_to(&mut buffer[..length]);
        self.position += length as u64;
        report_progress(self.position as f64 / self.blob.size());
        Ok(length)
    }
}

impl Seek for Reader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => (self.blob.size() as u64).checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

#[derive(Default)]
pub struct Writer {
    parts: Array,
    pending: Vec<u8>,
}

impl Writer {
    pub fn push(&mut self, bytes: &[u8]) {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() >= PART_BYTES {
            self.parts.push(&of_bytes(&self.pending));
            self.pending.clear();
        }
    }

    pub fn finish(self) -> Blob {
        self.parts.push(&of_bytes(&self.pending));
        join(&self.parts)
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn unpacked(packed: impl BufRead + Seek, container: Container) -> Result<Blob, Refusal> {
    let mut writer = Writer::default();
    container.unpack(packed, &mut writer)?;
    Ok(writer.finish())
}

/// Takes a blob of any size, a little at a time, and reports progress.
pub fn unpack(blob: &Blob, container: Container) -> Result<Blob, Refusal> {
    unpacked(BufReader::with_capacity(PART_BYTES, Reader { blob, position: 0 }), container)
}

/// Holds all of the blob, which is quicker.
pub async fn unpack_part(blob: &Blob, container: Container) -> Result<Blob, Refusal> {
    unpacked(Cursor::new(read(blob, 0..blob.size() as u64).await?), container)
}
