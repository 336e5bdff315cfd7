//! Columns lined up with spaces, as R and pandas print them.

use std::io::{BufRead, Write};

/// Whether text that is split at spaces has runs of them.
pub fn is_aligned(start: &[u8]) -> bool {
    memchr::memmem::find(start, b"  ").is_some() || memchr::memmem::find(start, b"\n ").is_some()
}

/// Every line stays on the line where it was, with a tab for each run of spaces outside quotes.
pub fn to_tabs(aligned: impl BufRead, mut text: impl Write) -> std::io::Result<()> {
    for line in aligned.split(b'\n') {
        let (line, mut is_quoted) = (line?, false);
        let is_gap = |&byte: &u8| {
            is_quoted ^= byte == b'"';
            byte == b' ' && !is_quoted
        };
        let cells: Vec<&[u8]> = line.trim_ascii().split(is_gap).filter(|cell| !cell.is_empty()).collect();
        text.write_all(&[cells.join(&b'\t'), vec![b'\n']].concat())?;
    }
    Ok(())
}
