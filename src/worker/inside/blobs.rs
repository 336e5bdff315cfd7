//! Blobs as files. What is written to one leaves the worker's own memory.

use std::{
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
};

use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, FileReaderSync};

use crate::{
    input::{Refusal, containers::Container},
    worker::link::report_progress,
};

const PART_BYTES: usize = 4 << 20;

pub fn unreadable(_: JsValue) -> Refusal {
    Refusal::new(
        "The browser could not read the file. It may be a folder, or have been changed or moved: open it again.",
    )
}

pub fn slice(blob: &Blob, bytes: Range<u64>) -> Result<Blob, Refusal> {
    blob.slice_with_f64_and_f64(bytes.start as f64, bytes.end as f64).map_err(unreadable)
}

pub async fn read(blob: &Blob, bytes: Range<u64>) -> Result<Vec<u8>, Refusal> {
    Ok(Uint8Array::new(&JsFuture::from(slice(blob, bytes)?.array_buffer()).await.map_err(unreadable)?).to_vec())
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
        Blob::new_with_blob_sequence(&self.parts).expect("blobs always join")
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

pub fn unpack(blob: &Blob, container: Container) -> Result<Blob, Refusal> {
    let mut writer = Writer::default();
    container.unpack(Reader { blob, position: 0 }, &mut writer)?;
    Ok(writer.finish())
}
