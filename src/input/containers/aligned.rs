//! Columns lined up with spaces, as R and pandas print them.

use std::{
    io::{BufRead, Write},
    ops::Range,
};

use itertools::Itertools;

use crate::input::{head::MOST_TITLE_ROWS, roles::names_labels};

/// Whether text that is split at spaces has runs of them.
pub fn is_aligned(start: &[u8]) -> bool {
    memchr::memmem::find(start, b"  ").is_some() || memchr::memmem::find(start, b"\n ").is_some()
}

/// Where a line's cells are: between runs of spaces outside quotes.
fn spans(line: &[u8]) -> Vec<Range<usize>> {
    let (mut is_quoted, mut start) = (false, 0);
    let is_gap = |&byte: &u8| {
        is_quoted ^= byte == b'"';
        byte.is_ascii_whitespace() && byte != b'\t' && !is_quoted
    };
    let span = |cell: &[u8]| {
        let first = start;
        start += cell.len() + 1;
        first..first + cell.len()
    };
    line.split(is_gap).map(span).filter(|span| !span.is_empty()).collect()
}

/// The one header that has nothing under it, as Weka's `error` has in a row that is right.
fn blank_column(headers: &[Range<usize>], cells: &[Range<usize>]) -> Option<usize> {
    let is_blank =
        |header: &Range<usize>| cells.iter().all(|cell| cell.end <= header.start || header.end <= cell.start);
    headers.iter().positions(is_blank).exactly_one().ok().filter(|_| cells.len() + 1 == headers.len())
}

/// Every line stays on the line where it was, with tabs between its cells.
pub fn to_tabs(aligned: impl BufRead, mut text: impl Write) -> std::io::Result<()> {
    let mut headers = Vec::new();
    for (number, line) in aligned.split(b'\n').enumerate() {
        let line = line?;
        let spans = spans(&line);
        let mut cells = spans.iter().map(|span| &line[span.clone()]).collect_vec();
        let names = || cells.iter().filter(|cell| names_labels(&String::from_utf8_lossy(cell))).count();
        if number < MOST_TITLE_ROWS && names() > 1 {
            headers = spans;
        } else if let Some(column) = blank_column(&headers, &spans) {
            cells.insert(column, b"");
        }
        text.write_all(&[cells.join(&b'\t'), vec![b'\n']].concat())?;
    }
    Ok(())
}
