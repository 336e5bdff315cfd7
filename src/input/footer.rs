//! Lines under a table that are not rows: totals, a score, a count of the rows, a source.

use super::{head::Head, scan::Records, text, vocabulary::Meaning};

/// How much of the end of a file is looked at.
pub const TAIL_BYTES: u64 = 2048;
const MOST_LINES: usize = 6;

/// The footer's length in bytes, and its lines, last first.
pub fn find(tail: &[u8], head: &Head) -> (usize, Vec<String>) {
    let (mut end, mut lines, mut rest) = (tail.len(), Vec::new(), tail);
    // The tail's first line may be the end of a longer one, or the header, so it is never taken.
    while let Some(start) = rest.iter().rposition(|&byte| byte == b'\n' || byte == b'\r') {
        let line = &rest[start + 1..];
        rest = &rest[..start];
        let mut records = Records::new(line, true, head.dialect.delimiter, &[]);
        let cells: Vec<String> =
            records.next().unwrap_or_default().cells.iter().map(|cell| text::decode(head.encoding, cell)).collect();
        let is_half_quoted = line.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
        let Some(first) = cells.iter().find(|cell| !cell.is_empty()).filter(|_| !is_half_quoted) else {
            if is_half_quoted {
                break;
            }
            continue;
        };
        // `all` or `total` may be a class, but then it has more rows than this one.
        let is_class = head.rows.iter().flatten().filter(|cell| *cell == first).count() > 1;
        let has_only_numbers_after =
            cells.iter().skip_while(|cell| *cell != first).skip(1).all(|cell| !cell.starts_with(char::is_alphabetic));
        let is_summary = (Meaning::Total.names(first) || Meaning::Summary.names(first)) && has_only_numbers_after;
        let is_remark = cells.len() == 1 && first.contains([' ', ':']);
        if is_class || !(is_summary || is_remark) || lines.len() == MOST_LINES {
            break;
        }
        lines.push(text::decode(head.encoding, line));
        end = start;
    }
    (tail.len() - end, lines)
}
