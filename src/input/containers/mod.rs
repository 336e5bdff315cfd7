//! Everything that is not plain delimited text, and how it becomes that. Only Parquet does not.

mod aligned;
mod arff;
mod json;
#[cfg(feature = "tables")]
mod parquet;
mod parts;
#[cfg(feature = "tables")]
mod xlsx;

use std::io::{self, BufRead, BufReader, Read, Seek, Write};

#[cfg(feature = "tables")]
pub use self::parquet::Parquet;
pub(super) use aligned::is_aligned;
pub(super) use parts::in_parts;
use serde::{Deserialize, Serialize};

use super::{Numbering, Refusal, Remedy, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Container {
    Gzip,
    Utf16,
    Aligned,
    Json,
    /// Part of a JSON file, in UTF-8.
    JsonPart,
    Arff,
    Xlsx,
    Parquet,
}

/// Files that people drop by mistake, by their first bytes.
const STRANGERS: [(&[u8], &str); 11] = [
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"GIF89a", "a GIF image"),
    (b"%PDF-", "a PDF document"),
    (b"\xd0\xcf\x11\xe0", "an old (.xls) or password-protected Office file"),
    (b"\x93NUMPY", "a NumPy array"),
    (b"\x80\x04\x95", "a Python pickle"),
    (b"\x80\x05\x95", "a Python pickle"),
    (b"ARROW1\0", "an Arrow or Feather file"),
    (b"BZh91AY", "a bzip2 archive"),
    (b"\xfd7zXZ", "an xz archive"),
];

/// Text may have a stray NUL, or any number at its end. Binary data has control bytes all through.
#[inline(never)]
fn is_binary(start: &[u8]) -> bool {
    let controls = start.iter().rev().skip_while(|&&byte| byte == 0).filter(|&&byte| byte < 8).count();
    controls > 2 && controls * 100 > start.len()
}

impl Container {
    /// The container that these first bytes begin, or `None` for delimited text.
    pub fn sniff(start: &[u8]) -> Result<Option<Self>, Refusal> {
        let not_text = |what: &str| {
            Refusal::new(format!(
                "This is {what}, not a text file of predictions. Save them as CSV, JSON, xlsx or Parquet."
            ))
        };
        if let Some((_, what)) = STRANGERS.iter().find(|(magic, _)| start.starts_with(magic)) {
            return Err(not_text(what));
        }
        let text = start.strip_prefix(b"\xef\xbb\xbf").unwrap_or(start).trim_ascii_start();
        let first_statement = text
            .split(|byte| b"\r\n".contains(byte))
            .map(<[u8]>::trim_ascii)
            .find(|line| !matches!(line, [] | [b'%', ..]));
        // Its opening comments may be longer than these bytes.
        let is_arff =
            first_statement.map_or(text.starts_with(b"%"), |line| line.to_ascii_lowercase().starts_with(b"@relation"));
        Ok(Some(match start {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Self::Utf16,
            [b'P', b'K', 3, 4, ..] => Self::Xlsx,
            [b'P', b'A', b'R', b'1', 0..32, ..] => Self::Parquet,
            _ if is_binary(start) => {
                return Err(not_text("binary data, or UTF-16 without a byte-order mark"));
            }
            _ if json::begins(text) => Self::Json,
            _ if is_arff => Self::Arff,
            _ => return Ok(None),
        }))
    }

    pub fn numbering(self) -> Numbering {
        match self {
            Self::Gzip | Self::Utf16 | Self::Aligned | Self::Arff => Numbering::Lines,
            Self::Xlsx => Numbering::SheetRows,
            Self::Json | Self::JsonPart | Self::Parquet => Numbering::Records,
        }
    }

    /// Writes the contents: delimited text, or for gzip and UTF-16 whatever was inside.
    pub fn unpack(self, packed: impl BufRead + Seek, contents: impl Write) -> Result<(), Refusal> {
        let mut guard = Guard { inner: contents, bytes: 0, lines: 0, line_bytes: 0, exceeded: None };
        let copy = |format: &str, reader: &mut dyn Read, guard: &mut Guard<_>| {
            let copied = io::copy(&mut BufReader::with_capacity(1 << 18, reader), guard);
            copied.map(drop).map_err(|error| Refusal::unreadable(format, error))
        };
        let result = match self {
            Self::Gzip => copy("gzip", &mut flate2::bufread::MultiGzDecoder::new(packed), &mut guard),
            Self::Utf16 => copy("UTF-16", &mut encoding_rs_io::DecodeReaderBytes::new(packed), &mut guard),
            Self::Aligned => aligned::to_tabs(packed, &mut guard).map_err(|error| Refusal::unreadable("text", error)),
            Self::Json => json::to_csv(packed, &mut guard),
            Self::JsonPart => json::part_to_csv(packed, &mut guard),
            Self::Arff => arff::to_csv(packed, &mut guard).map_err(|error| Refusal::unreadable("ARFF", error)),
            // The library panics on some damaged files. In a browser that ends only the file's workers.
            #[cfg(feature = "tables")]
            Self::Xlsx => std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| xlsx::to_csv(packed, &mut guard)))
                .unwrap_or_else(|_| Err("it is damaged".into()))
                .map_err(|error| Refusal::unreadable("xlsx or zip", error)),
            // With that feature, Parquet is scanned as it is and never comes here.
            _ => Err(Refusal::with(Remedy::UseTables, "Reading xlsx and Parquet needs the `tables` feature.")),
        };
        guard.exceeded.map_or(result, Err)
    }
}

type AnyError = Box<dyn std::error::Error>;

/// Rows of any length, so that empty ones can keep a file's line numbers.
pub(super) fn csv_writer<W: Write>(text: W) -> csv::Writer<W> {
    csv::WriterBuilder::new().flexible(true).buffer_capacity(1 << 18).from_writer(text)
}

/// Stops a small file from unpacking into one that is past the limits.
struct Guard<W> {
    inner: W,
    bytes: u64,
    lines: usize,
    line_bytes: usize,
    exceeded: Option<Refusal>,
}

impl<W: Write> Write for Guard<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes += bytes.len() as u64;
        self.lines += memchr::memchr_iter(b'\n', bytes).count();
        // JSON is often one long line, but it has a brace for each row.
        let last_end = memchr::memrchr3(b'\n', b'\r', b'}', bytes);
        self.line_bytes = last_end.map_or(self.line_bytes + bytes.len(), |at| bytes.len() - at);
        self.exceeded = match () {
            () if self.lines > limits::ROWS + 1_000 => Some(Refusal::too_many_rows()),
            () if self.line_bytes > 8 * limits::ROW_BYTES => Some(Refusal::new(
                "Unpacked, the file has a line longer than the limits of 8 MB a row and 1 MB a cell. Save one row on each line.",
            )),
            () if self.bytes > limits::UNPACKED_BYTES => Some(Refusal::new(
                "Unpacked, the file is larger than the limit of 8 GB. Leave out the feature columns.",
            )),
            () => return self.inner.write_all(bytes).map(|()| bytes.len()),
        };
        Err(io::ErrorKind::FileTooLarge.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
