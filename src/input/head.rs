//! The first rows of delimited text: how it is written, and where its table starts.

use encoding_rs::Encoding;
use itertools::Itertools;

use super::{
    Refusal,
    roles::names_labels,
    scan::{Anchor, Dialect, Record, Records, count_line_breaks, number},
    text,
};

/// In order of preference: a comma is the likeliest to be part of a cell.
const DELIMITERS: [u8; 4] = [b'\t', b';', b'|', b','];
const MOST_ROWS: usize = 300;
const MOST_CELLS: usize = 12_000;
const FEWEST_ROWS: usize = 12;
pub const MOST_TITLE_ROWS: usize = 50;

pub struct Head {
    pub dialect: Dialect,
    pub encoding: &'static Encoding,
    /// Empty where a column has no name.
    pub headers: Vec<String>,
    pub raw_headers: Vec<Vec<u8>>,
    pub has_header: bool,
    pub header_line: Vec<u8>,
    /// Each as long as the header.
    pub rows: Vec<Vec<String>>,
    pub first_row: Anchor,
    pub typical_row_bytes: usize,
    /// Whether the columns are lined up with runs of spaces, which the reader would take for empty cells.
    pub is_aligned: bool,
    /// The lines above the first row, other than the header, that hold something.
    pub title_rows: usize,
    /// The line breaks inside the cells above the first row.
    pub heading_breaks: u64,
}

/// The text split by one delimiter.
struct Split {
    delimiter: u8,
    records: Vec<Record>,
    /// The commonest number of cells.
    width: usize,
    /// Where a broken row stopped the split: its line and column.
    broken_at: Option<(u64, usize)>,
}

fn filled(record: &Record) -> impl DoubleEndedIterator<Item = usize> {
    record.cells.iter().positions(|cell| !cell.trim_ascii().is_empty())
}

impl Split {
    fn new(bytes: &[u8], is_whole: bool, delimiter: u8) -> Self {
        let mut reader = Records::new(bytes, is_whole, delimiter, &[]);
        let (mut records, mut cells) = (Vec::new(), 0);
        while records.len() < MOST_ROWS && (cells < MOST_CELLS || records.len() < FEWEST_ROWS) {
            let Some(record) = reader.next() else { break };
            cells += record.cells.len();
            records.push(record);
        }
        let widths = records.iter().map(|record| record.cells.len()).counts();
        let commonest = widths.into_iter().max_by_key(|&(width, count)| (if width > 1 { count } else { 0 }, width));
        let broken_at = reader.stopped.map(|(line, column, _)| (line, column));
        Self { delimiter, width: commonest.map_or(0, |(width, _)| width), records, broken_at }
    }

    fn is_regular(&self) -> bool {
        let table = self.records.iter().skip_while(|record| record.cells.len() != self.width);
        self.width > 1
            && table.clone().count() * 2 >= self.records.len().min(MOST_TITLE_ROWS * 4)
            && table.clone().filter(|record| record.cells.len() == self.width).count() * 10 >= table.count() * 9
    }

    /// The row that names label columns, if one does. A title may use such a word too, but has fewer of them or
    /// another width.
    fn named_header(&self) -> Option<usize> {
        let named = |index: usize| {
            let record = &self.records[index];
            // `real` and `True` are labels too, but a label comes again in its column.
            let recurs = |column: usize| {
                self.records
                    .iter()
                    .any(|other| other.cells.get(column) == record.cells.get(column) && other.cells != record.cells)
            };
            let is_name =
                |&column: &usize| names_labels(&String::from_utf8_lossy(&record.cells[column])) && !recurs(column);
            let names = (0..record.cells.len()).filter(is_name).take(2).count();
            let used = filled(record).next_back().map_or(0, |last| last + 1);
            let fits = used <= self.width && record.cells.len() + 1 >= self.width;
            (if fits { names.min(2) } else { 2 * usize::from(names > 1) })
                * usize::from(used > 1 && filled(record).count() > 1)
        };
        let mut best = ((0, true), None);
        for index in 0..self.records.len().saturating_sub(1).clamp(1, MOST_TITLE_ROWS).min(self.records.len()) {
            match (named(index), filled(&self.records[index]).count() * 2 > self.width) {
                (2, true) => return Some(index),
                merit if merit > best.0 => best = (merit, Some(index)),
                _ => {}
            }
        }
        best.1
    }

    /// The table's first row, whether or not it is a header.
    fn table_start(&self) -> usize {
        let fits = |record: &Record| (self.width..=self.width + 1).contains(&(record.cells.len() + 1));
        let is_full = |record: &Record| record.cells.len() == self.width;
        let starts = |index: &usize| {
            let record = &self.records[*index];
            fits(record) && filled(record).count() > 1 && self.records[index + 1..].iter().take(2).all(is_full)
        };
        (0..self.records.len().min(MOST_TITLE_ROWS)).find(starts).unwrap_or(0)
    }
}

/// Whether a first row is of a kind with the rows below it.
fn is_data(first: &[String], rest: &[Vec<String>]) -> bool {
    let is_number = |cell: &str| number::any(cell, b'.').is_some();
    let is_default_header = first.len() > 2
        && first.iter().filter(|cell| !cell.is_empty()).zip(0..).all(|(cell, index)| *cell == index.to_string());
    let fits = |(column, cell): (usize, &String)| {
        let below = || rest.iter().filter_map(|row| row.get(column));
        match () {
            () if cell.is_empty() => below().any(String::is_empty),
            () if is_number(cell) => true,
            () => rest.iter().flatten().contains(cell),
        }
    };
    !is_default_header && !rest.is_empty() && first.iter().enumerate().all(fits)
}

/// Whether the row under the header gives the columns' units, as instruments and spreadsheets like to.
fn is_units(row: &[String], rest: &[Vec<String>]) -> bool {
    let is_unit = |cell: &String| {
        matches!(cell.as_str(), "" | "-" | "–" | "%")
            || cell.starts_with(['(', '[']) && !cell.contains(char::is_numeric)
    };
    let is_above_numbers =
        |column: usize| rest.iter().all(|row| row.get(column).is_some_and(|cell| number::any(cell, b'.').is_some()));
    let is_word = |cell: &String| !number::is_missing(cell) && number::any(cell, b'.').is_none();
    row.iter().any(|cell| !cell.is_empty())
        && row.iter().enumerate().all(|(column, cell)| {
            let recurs = !cell.is_empty() && rest.iter().any(|row| row.get(column) == Some(cell));
            !recurs && (is_unit(cell) || is_word(cell) && is_above_numbers(column))
        })
}

fn decimal_mark(delimiter: u8, rows: &[Vec<String>]) -> u8 {
    let uses = |mark: char| {
        let is_decimal = |cell: &&String| {
            cell.rsplit_once(mark).is_some_and(|(whole, fraction)| {
                // `1,234` could be either.
                let is_clear = fraction.len() != 3 || whole.trim_start_matches('-') == "0";
                is_clear && !fraction.contains(['.', ',']) && number::any(cell, mark as u8).is_some()
            })
        };
        rows.iter().flatten().filter(is_decimal).take(100).count()
    };
    match (uses(','), uses('.')) {
        (0, 0) if delimiter == b';' => b',',
        (commas, points) if commas > points => b',',
        _ => b'.',
    }
}

#[cfg(feature = "tables")]
impl Head {
    /// How many rows of this width the guesses are made from.
    pub fn rows_wanted(width: usize) -> usize {
        (MOST_CELLS / width.max(1)).clamp(FEWEST_ROWS, MOST_ROWS)
    }

    /// For a format that leaves no doubt about its header and cells.
    pub fn of_table(headers: Vec<String>, rows: Vec<Vec<String>>, typical_row_bytes: usize) -> Self {
        Self {
            dialect: Dialect { delimiter: b',', decimal_mark: decimal_mark(b',', &rows) },
            encoding: encoding_rs::UTF_8,
            raw_headers: headers.iter().map(|header| header.clone().into_bytes()).collect(),
            headers: headers.iter().map(|header| text::decode(encoding_rs::UTF_8, header.as_bytes())).collect(),
            has_header: true,
            header_line: Vec::new(),
            rows,
            first_row: Anchor { row: 0, line: 1, offset: 0 },
            typical_row_bytes,
            is_aligned: false,
            title_rows: 0,
            heading_breaks: 0,
        }
    }
}

impl Head {
    /// `Ok(None)` asks for more of the file. `is_all_there_is` rules that out.
    pub fn parse(bytes: &[u8], is_whole: bool, is_all_there_is: bool) -> Result<Option<Self>, Refusal> {
        let present = DELIMITERS.into_iter().filter(|&delimiter| memchr::memchr(delimiter, bytes).is_some());
        let mut splits: Vec<Split> = present.map(|delimiter| Split::new(bytes, is_whole, delimiter)).collect();
        if !splits.iter().any(|split| split.is_regular() || split.named_header().is_some()) {
            splits.push(Split::new(bytes, is_whole, b' '));
        }
        let merit = |split: &Split| (split.named_header().is_some(), split.is_regular(), split.width > 1);
        let split = splits.into_iter().rev().max_by_key(merit).expect("a space is always tried");
        if split.records.len() < FEWEST_ROWS && !is_all_there_is {
            return Ok(None);
        }
        Self::from_split(bytes, split, is_whole).map(Some)
    }

    fn from_split(bytes: &[u8], split: Split, is_whole: bool) -> Result<Self, Refusal> {
        let named_header = split.named_header();
        let start = named_header.unwrap_or_else(|| split.table_start());
        let records = &split.records[start..];
        if records.len() < 2 {
            return Err(Refusal::new(match (split.broken_at, records.first()) {
                (Some((line, column)), _) => format!(
                    "Line {}, column {}: a quote opens and is never closed, or the cell is longer than the limit of \
                     1 MB. Close the quote, or remove it.",
                    line + 1,
                    column + 1
                ),
                _ if !is_whole => "A line is longer than the limit of 8 MB. Save one row on each line.".to_owned(),
                (None, None) => "The file is empty. Save the predictions again.".to_owned(),
                (None, Some(_)) => return Err(Refusal::no_rows()),
            }));
        }
        let encoding = text::encoding_of(records.iter().flat_map(|record| &record.cells).map(Vec::as_slice));
        let decode = |record: &Record| record.cells.iter().map(|cell| text::decode(encoding, cell)).collect_vec();
        let mut rows = records.iter().map(decode).collect_vec();
        let has_header = named_header.is_some() || !is_data(&rows[0], &rows[1..]);
        let has_units = has_header && rows.len() > 3 && is_units(&rows[1], &rows[2..]);
        let header_rows = usize::from(has_header) + usize::from(has_units);
        let body = &records[header_rows..];
        let mut raw_headers = if has_header { records[0].cells.clone() } else { vec![Vec::new(); split.width] };
        // NumPy's savetxt writes the header as a comment.
        if raw_headers.len() == split.width + 1 && raw_headers[0] == b"#" {
            raw_headers.remove(0);
        }
        // R's write.table gives the row names no header.
        let has_row_names = |record: &Record| {
            record.cells.len() == raw_headers.len() + 1 && filled(record).next_back() == Some(raw_headers.len())
        };
        if body.iter().all(has_row_names) && body.iter().map(|record| &record.cells[0]).all_unique() {
            raw_headers.insert(0, Vec::new());
        }
        // A separator at the end of the header alone makes no column.
        while raw_headers.len() > split.width && raw_headers.pop_if(|header| header.trim_ascii().is_empty()).is_some() {
        }
        rows.drain(..header_rows);
        rows.iter_mut().for_each(|row| row.resize(raw_headers.len(), String::new()));
        let headers = raw_headers.iter().map(|header| text::decode(encoding, header)).collect_vec();
        rows.retain(|row| *row != headers);
        let headings = split.records[..start + header_rows].iter().flat_map(|record| &record.cells);
        Ok(Self {
            dialect: Dialect { delimiter: split.delimiter, decimal_mark: decimal_mark(split.delimiter, &rows) },
            encoding,
            headers,
            raw_headers,
            has_header,
            header_line: if has_header { bytes[records[0].bytes.clone()].to_vec() } else { Vec::new() },
            rows,
            first_row: Anchor { row: 0, line: body[0].line, offset: body[0].bytes.start as u64 },
            typical_row_bytes: body.iter().map(|record| record.bytes.len() + 1).sum::<usize>() / body.len(),
            is_aligned: split.delimiter == b' ' && super::containers::is_aligned(bytes),
            title_rows: start + usize::from(has_units),
            heading_breaks: headings.map(|cell| count_line_breaks(cell)).sum(),
        })
    }
}

/// How a column is referred to: by its header, or else by its place.
pub fn column_name(headers: &[String], column: usize) -> String {
    headers.get(column).filter(|header| !header.is_empty()).cloned().unwrap_or_else(|| format!("column {}", column + 1))
}
