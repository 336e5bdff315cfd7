//! JSON as CSV: JSON Lines, an array of records, and the other shapes that pandas and people's scripts write.

mod columns;
mod entries;
mod layout;
mod named_scores;
mod records;
mod rows;
mod shapes;

use std::{
    borrow::Cow,
    io::{Read, Write},
};

use encoding_rs::Encoding;
use serde::de::IgnoredAny;

use self::{rows::Rows, shapes::Unfolding};
use super::AnyError;
use crate::input::{Refusal, text};

/// A comment or a Markdown fence. No line of JSON can start so.
fn is_remark(line: &[u8]) -> bool {
    [&b"#"[..], b"//", b"```"].iter().any(|mark| line.starts_with(mark))
}

pub fn begins(text: &[u8]) -> bool {
    let mut marks = text
        .split(|&byte| byte == b'\n')
        .filter(|line| !is_remark(line))
        .flatten()
        .filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some(b'{'), Some(b'"' | b'}')) | (Some(b'['), Some(b'{' | b'[' | b']' | b'"'))
    )
}

/// Whether the first line could be a whole record. That of a document printed over many lines is not.
pub fn may_be_lines(start: &[u8]) -> bool {
    let line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    line.starts_with(b"{") && (line.trim_ascii_end().ends_with(b"}") || line.len() == start.len())
}

/// Python writes `NaN` and `Infinity` bare, which is not JSON. One becomes `null`, and the other text.
fn without_bare_words(json: &str) -> Cow<'_, str> {
    const WORDS: [(&str, &str); 3] = [("NaN", "null"), ("Infinity", "\"inf\""), ("-Infinity", "\"-inf\"")];
    if !WORDS[..2].iter().any(|(word, _)| memchr::memmem::find(json.as_bytes(), word.as_bytes()).is_some()) {
        return Cow::Borrowed(json);
    }
    let (mut mended, mut copied, mut is_text, mut is_escaped) = (String::with_capacity(json.len()), 0, false, false);
    for (at, byte) in json.bytes().enumerate() {
        is_text ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        if !is_text
            && at >= copied
            && matches!(byte, b'N' | b'I' | b'-')
            && let Some((word, stand_in)) = WORDS.iter().find(|(word, _)| json[at..].starts_with(word))
        {
            mended.extend([&json[copied..at], stand_in]);
            copied = at + word.len();
        }
    }
    Cow::Owned(mended + &json[copied..])
}

fn write_rows(json: &str, text: impl Write) -> Result<(), AnyError> {
    let json = without_bare_words(json.trim_end_matches(['\0', '\x1a']));
    let mut rows = Rows::with_room(json.len());
    Unfolding::new(&mut rows).file(&json).map_err(|error| {
        // Values are parsed one at a time, so only a pass over the whole text knows the line of a fault.
        let mut values = serde_json::Deserializer::from_str(&json).into_iter::<IgnoredAny>();
        values.find_map(Result::err).map_or(error, AnyError::from)
    })?;
    rows.write_to(text)
}

fn convert(mut json: impl Read, write: impl FnOnce(&[u8]) -> Result<(), AnyError>) -> Result<(), Refusal> {
    let mut bytes = Vec::new();
    let converted = json.read_to_end(&mut bytes).map_err(AnyError::from).and_then(|_| {
        blank_remarks(&mut bytes);
        write(&bytes)
    });
    converted.map_err(|error| Refusal::unreadable("JSON", error))
}

/// Blanking them keeps the line numbers in the parser's messages.
fn blank_remarks(mut bytes: &mut [u8]) {
    while !bytes.is_empty() {
        let (line, rest) = bytes.split_at_mut(memchr::memchr(b'\n', bytes).unwrap_or(bytes.len()));
        // Files that were joined have a byte-order mark at each seam.
        let mark = if line.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
        let blank = if is_remark(&line[mark..]) { line.len() } else { mark };
        line[..blank].fill(b' ');
        bytes = rest.get_mut(1..).unwrap_or_default();
    }
}

/// What stands between quotes and is not all ASCII.
fn strings_beyond_ascii(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (ascii, rest) = bytes.split_at(Encoding::ascii_valid_up_to(bytes));
        let end = ascii.len() + memchr::memchr(b'"', rest)?;
        let string = &bytes[memchr::memrchr(b'"', ascii).map_or(0, |quote| quote + 1)..end];
        bytes = &bytes[end..];
        Some(string)
    })
}

pub fn to_csv(json: impl Read, text: impl Write) -> Result<(), Refusal> {
    convert(json, |bytes| write_rows(&text::encoding_of(strings_beyond_ascii(bytes)).decode(bytes).0, text))
}

/// Takes only UTF-8: a part may hold too little of another encoding to tell which it is.
pub fn part_to_csv(json: impl Read, text: impl Write) -> Result<(), Refusal> {
    convert(json, |bytes| write_rows(str::from_utf8(bytes)?, text))
}
