//! Finding where cells and rows end.

use std::borrow::Cow;

use memchr::memchr;
use wide::u8x16;

use super::Problem;
use crate::input::limits;

/// Bytes that must follow the text, so that the fast paths can read ahead without checking for its end.
pub const PADDING: usize = super::shortcuts::WINDOW;

/// Why a row could not be read.
pub enum Stop {
    /// A quoted cell runs past the text at hand.
    Incomplete,
    Problem(Problem),
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

/// Whole lines of a file.
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    /// The lines, then at least [`PADDING`] more bytes.
    pub bytes: &'a [u8],
    /// Just after the last line's break.
    pub end: usize,
    pub delimiter: u8,
}

#[inline(always)]
pub fn is_line_break(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

pub fn count_line_breaks(bytes: &[u8]) -> u64 {
    let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes);
    breaks.filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n')).count() as u64
}

/// Ends the last line, after dropping the NUL or Ctrl-Z that some programs leave behind.
pub fn end_file(bytes: &mut Vec<u8>) {
    while bytes.pop_if(|byte| matches!(byte, 0 | 0x1a)).is_some() {}
    bytes.push(b'\n');
}

/// How much of the text is whole lines. A last `\r` may be half of a break.
pub fn whole_lines(bytes: &[u8]) -> usize {
    memchr::memrchr2(b'\n', b'\r', bytes.strip_suffix(b"\r").unwrap_or(bytes)).map_or(0, |at| at + 1)
}

impl<'a> Lines<'a> {
    #[inline(always)]
    pub fn window<const N: usize>(&self, at: usize) -> &'a [u8; N] {
        self.bytes[at..at + N].try_into().expect("the slice is N long")
    }

    #[inline(always)]
    pub fn ends_cell(&self, at: usize) -> bool {
        let byte = self.bytes[at];
        (byte == self.delimiter) | is_line_break(byte)
    }

    /// How many of the next 16 bytes come before any of these three.
    #[inline(always)]
    fn run_before(&self, at: usize, stop: u8) -> usize {
        let block = u8x16::from_array(*self.window(at));
        let is = |byte| block.simd_eq(u8x16::splat(byte));
        ((is(stop) | is(b'\n') | is(b'\r')).to_bitmask() | 1 << 16).trailing_zeros() as usize
    }

    #[inline(always)]
    fn find(&self, mut at: usize, stop: u8) -> usize {
        loop {
            let run = self.run_before(at, stop);
            at += run;
            if run < 16 {
                return at;
            }
        }
    }

    /// A cell's text, and the position of the delimiter or line break that ends it.
    pub fn cell(&self, at: usize) -> Result<(Cow<'a, [u8]>, usize), Stop> {
        let spaces = self.bytes[at..].iter().take_while(|&&byte| byte == b' ' && byte != self.delimiter).count();
        let (text, end) = if self.bytes[at + spaces] == b'"' {
            self.quoted_cell(at + spaces + 1)?
        } else {
            let end = self.find(at, self.delimiter);
            (Cow::Borrowed(&self.bytes[at..end]), end)
        };
        if text.len() > limits::CELL_BYTES { Err(Problem::LongCell.into()) } else { Ok((text, end)) }
    }

    fn quoted_cell(&self, mut at: usize) -> Result<(Cow<'a, [u8]>, usize), Stop> {
        let (start, mut text) = (at, Cow::Borrowed(&[][..]));
        loop {
            let Some(length) = memchr(b'"', &self.bytes[at..self.end]) else {
                let is_long = self.end - start > limits::CELL_BYTES;
                return Err(if is_long { Problem::LongCell.into() } else { Stop::Incomplete });
            };
            let is_escape = self.bytes[at + length + 1] == b'"';
            let part = &self.bytes[at..at + length + usize::from(is_escape)];
            if text.is_empty() {
                text = Cow::Borrowed(part)
            } else {
                text.to_mut().extend_from_slice(part)
            }
            at += length + 1 + usize::from(is_escape);
            if !is_escape {
                break;
            }
        }
        let end = self.find(at, self.delimiter);
        if !self.bytes[at..end].trim_ascii().is_empty() {
            // Text after a closing quote on a later line means that this quote really opens another cell.
            if count_line_breaks(&text) > 0 {
                return Err(Problem::UnclosedQuote.into());
            }
            text.to_mut().extend_from_slice(&self.bytes[at..end]);
        }
        Ok((text, end))
    }

    /// How many cells the row at `at` has, up to the last that holds something, if it is all on one line.
    pub fn filled_cells(&self, at: usize) -> usize {
        let line = &self.bytes[at..self.find(at, b'\n')];
        let cells = Records::new(line, true, self.delimiter, &[]).next().unwrap_or_default().cells;
        cells.iter().rposition(|cell| !cell.trim_ascii().is_empty()).map_or(0, |last| last + 1)
    }

    /// Moves past line breaks, and returns how many lines they end.
    #[inline(always)]
    pub fn skip_breaks(&self, at: &mut usize) -> u64 {
        let mut lines = 0;
        while *at < self.end && is_line_break(self.bytes[*at]) {
            lines += u64::from(self.bytes[*at] == b'\n' || self.bytes[*at + 1] != b'\n');
            *at += 1;
        }
        lines
    }

    /// Where the line ends, if it is not a row: it has only empty cells, is a comment or a ruled line, or repeats the header.
    #[inline(never)]
    pub fn filler_line(&self, at: usize, header_line: &[u8]) -> Option<usize> {
        let end = self.find(at, b'\n');
        let line = &self.bytes[at..end];
        let is_empty = line.iter().all(|&byte| byte == self.delimiter || matches!(byte, b' ' | b'\t' | 0));
        let is_comment = (line.starts_with(b"#") || line.starts_with(b"```")) && !line.contains(&self.delimiter);
        let is_rule = line.iter().all(|&byte| byte == self.delimiter || b"-:+ \t".contains(&byte))
            && line.windows(3).any(|three| three == b"---");
        (is_empty || is_comment || is_rule || line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line) == header_line)
            .then_some(end)
    }
}

/// A row split into cells, for previews and for showing rows again.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub bytes: std::ops::Range<usize>,
    /// Line breaks before it.
    pub line: u64,
    pub cells: Vec<Vec<u8>>,
}

/// The rows of some text, up to the first that is cut off or broken.
pub struct Records<'a> {
    padded: Vec<u8>,
    end: usize,
    delimiter: u8,
    header_line: &'a [u8],
    at: usize,
    line: u64,
    /// The line and column at which reading stopped early, and why.
    pub stopped: Option<(u64, usize, Stop)>,
}

impl<'a> Records<'a> {
    pub fn new(bytes: &[u8], reaches_end_of_file: bool, delimiter: u8, header_line: &'a [u8]) -> Self {
        let mut padded = bytes.to_vec();
        if reaches_end_of_file {
            end_file(&mut padded);
        }
        let end = whole_lines(&padded);
        padded.resize(end + PADDING, 0);
        let at = if bytes.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
        Self { padded, end, delimiter, header_line, at, line: 0, stopped: None }
    }
}

impl Iterator for Records<'_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        let lines = Lines { bytes: &self.padded, end: self.end, delimiter: self.delimiter };
        loop {
            self.line += lines.skip_breaks(&mut self.at);
            if self.at >= self.end || self.stopped.is_some() {
                return None;
            }
            match lines.filler_line(self.at, self.header_line) {
                Some(end) => self.at = end,
                None => break,
            }
        }
        let mut record = Record { bytes: self.at..self.at, line: self.line, cells: Vec::new() };
        loop {
            match lines.cell(self.at) {
                Ok((text, end)) => {
                    self.line += count_line_breaks(&text);
                    record.cells.push(text.into_owned());
                    self.at = end;
                }
                Err(stop) => {
                    self.stopped = Some((record.line, record.cells.len(), stop));
                    return None;
                }
            }
            if lines.bytes[self.at] != self.delimiter {
                record.bytes.end = self.at;
                return Some(record);
            }
            self.at += 1;
        }
    }
}
