//! Contents as something to read and write a little at a time, which is what unpacking needs.

use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom, Write};

use js_sys::Uint8Array;

use super::{
    blobs,
    contents::{Contents, Part},
};
use crate::{
    input::{Refusal, containers::Container},
    worker::link::report_progress,
};

/// Reading a blob at once costs some milliseconds, however small it is.
const READ_BYTES: u64 = 16 << 20;
const PENDING_BYTES: usize = 4 << 20;

struct Reader<'a> {
    contents: &'a Contents,
    position: u64,
}

impl Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(part) = self.contents.slice(self.position..self.position + buffer.len() as u64).next() else {
            return Ok(0);
        };
        let bytes = match part.map_err(io::Error::other)? {
            Part::Blob(blob) => blobs::read_at_once(&blob).map_err(io::Error::other)?,
            Part::Array(array) => array,
        };
        let length = bytes.length() as usize;
        bytes.copy_to(&mut buffer[..length]);
        self.position += length as u64;
        report_progress(self.position as f64 / self.contents.size() as f64);
        Ok(length)
    }
}

impl Seek for Reader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.contents.size().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

#[derive(Default)]
pub struct Writer {
    contents: Contents,
    pending: Vec<u8>,
}

impl Writer {
    pub fn push(&mut self, bytes: &[u8]) {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() >= PENDING_BYTES {
            self.contents.hold(Uint8Array::from(&self.pending[..]).into());
            self.pending.clear();
        }
    }

    pub fn finish(mut self) -> Contents {
        self.contents.hold(Uint8Array::from(&self.pending[..]).into());
        self.contents
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bytes.chunks(PENDING_BYTES).for_each(|chunk| self.push(chunk));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn unpacked(packed: impl BufRead + Seek, container: Container) -> Result<Contents, Refusal> {
    let mut writer = Writer::default();
    container.unpack(packed, &mut writer)?;
    Ok(writer.finish())
}

/// Takes contents of any size, and reports progress.
pub fn unpack(contents: &Contents, container: Container) -> Result<Contents, Refusal> {
    let capacity = contents.size().clamp(1, READ_BYTES) as usize;
    unpacked(BufReader::with_capacity(capacity, Reader { contents, position: 0 }), container)
}

/// Holds all of the contents, which is quicker.
pub async fn unpack_part(contents: &Contents, container: Container) -> Result<Contents, Refusal> {
    unpacked(Cursor::new(contents.read(0..contents.size()).await?), container)
}
