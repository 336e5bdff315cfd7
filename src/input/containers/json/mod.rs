//! JSON as CSV: JSON Lines, an array of records, and the other shapes that pandas and people's scripts write.

mod entries;
mod layout;
mod rows;
mod shapes;

use std::{
    borrow::Cow,
    io::{Read, Write},
};

use serde_json::{Deserializer, value::RawValue};

use self::{
    entries::{Entries, leading},
    layout::Layout,
    rows::Rows,
    shapes::{Unfolding, holds_many},
};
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

/// Writes the records that `push` gives, which it does twice if a key first appears after the first record.
fn write_rows(json: &str, push: fn(&str, &mut Rows) -> Result<(), AnyError>, text: impl Write) -> Result<(), AnyError> {
    let json = without_bare_words(json.trim_end_matches(['\0', '\x1a']));
    let mut rows = Rows::with_room(json.len());
    push(&json, &mut rows)?;
    if rows.is_ragged {
        rows = rows.emptied();
        push(&json, &mut rows)?;
    }
    rows.write_to(text)
}

fn convert(mut json: impl Read, write: impl FnOnce(&mut [u8]) -> Result<(), AnyError>) -> Result<(), Refusal> {
    let mut bytes = Vec::new();
    let converted = json.read_to_end(&mut bytes).map_err(AnyError::from).and_then(|_| write(&mut bytes));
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

pub fn to_csv(json: impl Read, text: impl Write) -> Result<(), Refusal> {
    let push_all = |json: &str, rows: &mut Rows| {
        let values: Vec<&RawValue> = Deserializer::from_str(json).into_iter().collect::<Result<_, _>>()?;
        match values[..] {
            [document] => Unfolding::new(rows).document(&[], document),
            _ => Unfolding::new(rows).list(&[], &values),
        }
    };
    convert(json, |bytes| {
        blank_remarks(bytes);
        // Splitting takes a millisecond a megabyte.
        let strings = bytes.split(|&byte| byte == b'"').take(if bytes.is_ascii() { 0 } else { usize::MAX });
        let (json, ..) = text::encoding_of(strings).decode(bytes);
        write_rows(&json, push_all, text)
    })
}

fn push_records(json: &str, rows: &mut Rows) -> Result<(), AnyError> {
    const SPACES: [char; 4] = [' ', '\t', '\n', '\r'];
    let json = json.trim_matches(SPACES);
    let listed = json.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let (mut rest, mut layout, mut cells) = (listed.unwrap_or(json).trim_matches(SPACES), None::<Layout>, Vec::new());
    let mut is_first = true;
    while !rest.is_empty() {
        if !is_first && listed.is_some() {
            rest = rest.strip_prefix(',').ok_or("a comma is missing")?.trim_start_matches(SPACES);
        }
        if let Some(after) = layout.as_ref().and_then(|layout| layout.read(rest, &mut cells)) {
            rows.push_cells(&cells)?;
            rest = after.trim_start_matches(SPACES);
            continue;
        }
        let (Entries(record), after) = leading(rest).ok_or("it is not a record")?;
        if std::mem::take(&mut is_first) && holds_many(&record) {
            return Err("it holds tables".into());
        }
        layout = rows.is_headed_by(&record).then(|| Layout::of(&rest[..rest.len() - after.len()], &record)).flatten();
        rows.push(&[], record)?;
        rest = after.trim_start_matches(SPACES);
    }
    Ok(())
}

/// Takes only plain records. Any other shape is refused, so that the file is then read whole.
pub fn part_to_csv(json: impl Read, text: impl Write) -> Result<(), Refusal> {
    convert(json, |bytes| write_rows(str::from_utf8(bytes)?, push_records, text))
}
