//! One stretch of a file, read into columns.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{
    Fault, Plan, Problem,
    batch::{Batch, Pace},
    coder::Coder,
    facts::RowFacts,
    fields::{self, Lines, PADDING},
    record::RowReader,
    repeats::Repeats,
};
use crate::input::limits;

/// Bytes fetched beyond a piece's end, for the row that straddles it.
const OVERRUN: u64 = 64 * 1024;
/// Showing a row again means reading from the anchor before it.
const BYTES_BETWEEN_ANCHORS: usize = 16 * 1024;

/// A piece holds the rows whose first byte is in this range.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    pub bytes: Range<u64>,
    /// Whether a row is known to start at the first byte.
    pub starts_a_row: bool,
}

/// A column as its distinct values, in order of appearance, and each row's place among them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coded {
    pub values: Vec<Vec<u8>>,
    pub codes: Vec<u16>,
}

/// Where a row is in the file. The rows up to the next anchor are on consecutive lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Anchor {
    pub row: usize,
    pub line: u64,
    pub offset: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Piece {
    /// From its first row's first byte to the next piece's.
    pub bytes: Range<u64>,
    pub lines: u64,
    pub rows: usize,
    /// `None` for a spare column that was dropped.
    pub coded: Vec<Option<Coded>>,
    pub scores: Vec<f64>,
    pub facts: RowFacts,
    pub anchors: Vec<Anchor>,
    pub fault: Option<Fault>,
}

impl Piece {
    /// Anchors some of the rows that were just stored, wherever that is needed to find them again. They start on
    /// consecutive lines, from the next.
    #[inline(never)]
    fn anchor(&mut self, plan: &Plan, rows: Range<usize>, offset_of: &dyn Fn(usize) -> u64) {
        let (spacing, first_row) = (1 + BYTES_BETWEEN_ANCHORS / plan.typical_row_bytes.max(1), self.rows + rows.start);
        let continued = self.anchors.last().filter(|last| last.line + (first_row - last.row) as u64 == self.lines);
        let first = continued.map_or(0, |last| (last.row + spacing).saturating_sub(first_row));
        let anchor = |place: usize| Anchor {
            row: first_row + place,
            line: self.lines + place as u64,
            offset: offset_of(rows.start + place),
        };
        self.anchors.extend((first..rows.len()).step_by(spacing).map(anchor));
    }

    /// Counts its lines too. `offset` is that of the bytes in which the batch was found.
    #[inline(never)]
    fn anchor_batch(&mut self, plan: &Plan, batch: &Batch, offset: u64) {
        for (rows, lines) in batch.runs() {
            self.anchor(plan, rows, &|row| offset + batch.start_of(row) as u64);
            self.lines += lines as u64;
        }
    }

    pub fn float_columns(&mut self) -> [&mut Vec<f64>; 2] {
        [&mut self.scores, &mut self.facts.weights]
    }

    pub fn code_columns(&mut self) -> impl Iterator<Item = &mut Vec<u16>> {
        self.coded.iter_mut().flatten().map(|column| &mut column.codes).chain([&mut self.facts.top_columns])
    }
}

#[derive(PartialEq)]
enum Stage {
    /// Passing over the end of a row that belongs to the piece before.
    FindingLineBreak,
    FindingFirstRow,
    Reading,
    Done,
}

pub struct PieceReader<'a> {
    plan: &'a Plan,
    end: u64,
    stage: Stage,
    /// Bytes fed and not yet read are `buffer[..filled]`.
    buffer: Vec<u8>,
    filled: usize,
    buffer_offset: u64,
    piece: Piece,
    coders: Vec<Coder>,
    batch: Batch,
    repeats: Option<Repeats>,
}

impl<'a> PieceReader<'a> {
    pub fn new(plan: &'a Plan, extent: &Extent) -> Self {
        let bytes = extent.bytes.end.saturating_sub(extent.bytes.start);
        let rows = plan.room_for(bytes);
        let piece = Piece {
            bytes: plan.file_bytes..plan.file_bytes,
            scores: Vec::with_capacity(
                rows.saturating_mul(plan.score_width).min(bytes as usize / 2 + plan.score_width),
            ),
            facts: RowFacts::with_room(plan, rows),
            ..Piece::default()
        };
        Self {
            plan,
            end: extent.bytes.end,
            stage: if extent.starts_a_row { Stage::FindingFirstRow } else { Stage::FindingLineBreak },
            buffer: Vec::new(),
            filled: 0,
            buffer_offset: extent.bytes.start - u64::from(!extent.starts_a_row),
            piece,
            coders: Coder::for_plan(plan, rows),
            batch: Batch::default(),
            repeats: Repeats::for_plan(plan),
        }
    }

    /// The bytes to feed next, in order. Feeding may stop as soon as this is `None`.
    pub fn wanted(&self) -> Option<Range<u64>> {
        let start = self.buffer_offset + self.filled as u64;
        let end = (self.end.max(start) + OVERRUN.max(self.filled as u64)).min(self.plan.file_bytes);
        (self.stage != Stage::Done && start < end).then_some(start..end)
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        self.feed_with(bytes.len(), |room| room.copy_from_slice(bytes));
    }

    /// [`Self::feed`] for bytes that `fill` copies straight into the reader's buffer.
    pub fn feed_with(&mut self, length: usize, fill: impl FnOnce(&mut [u8])) {
        if self.stage == Stage::Done {
            return;
        }
        let start = self.filled;
        self.filled += length;
        self.buffer.resize(self.buffer.len().max(self.filled), 0);
        fill(&mut self.buffer[start..self.filled]);
        let is_last = self.buffer_offset + self.filled as u64 >= self.plan.file_bytes;
        if is_last {
            self.buffer.truncate(self.filled);
            fields::end_file(&mut self.buffer);
            self.filled = self.buffer.len();
        }
        self.buffer.resize(self.buffer.len().max(self.filled + PADDING), 0);

        let used = self.read_rows(fields::whole_lines(&self.buffer[..self.filled]), is_last);
        self.buffer.copy_within(used..self.filled, 0);
        self.filled -= used;
        self.buffer_offset += used as u64;
        if self.stage != Stage::Done && self.filled > limits::ROW_BYTES {
            self.piece.bytes.start = self.piece.bytes.start.min(self.buffer_offset);
            self.piece.fault = Some(Fault { line: self.piece.lines, column: 0, problem: Problem::LongRow });
        }
        if is_last || self.piece.fault.is_some() {
            self.stage = Stage::Done;
        }
    }

    /// Reads the whole rows before `end`, and returns how many bytes are done with.
    #[inline(never)]
    fn read_rows(&mut self, end: usize, is_last: bool) -> usize {
        let plan = self.plan;
        let lines = Lines { bytes: &self.buffer, end, delimiter: plan.dialect.delimiter };
        let mut at = 0;
        if self.stage == Stage::FindingLineBreak {
            let Some(line_break) = memchr::memchr2(b'\n', b'\r', &self.buffer[..end]) else { return 0 };
            (at, self.stage) = (line_break, Stage::FindingFirstRow);
        }
        if self.stage == Stage::FindingFirstRow {
            lines.skip_breaks(&mut at);
            if at == end {
                return at;
            }
            (self.piece.bytes.start, self.stage) = (self.buffer_offset + at as u64, Stage::Reading);
        }

        let stop_at = self.end.saturating_sub(self.buffer_offset).min(end as u64) as usize;
        let filler = FillerTest::new(plan);
        let filler_end =
            |at: usize| filler.might_match(lines.window(at)).then(|| lines.filler_line(at, &plan.header_line))?;
        let mut reader = RowReader { plan, lines, piece: &mut self.piece, coders: &mut self.coders, inner_breaks: 0 };
        let mut pace = Pace::new(plan);
        loop {
            reader.piece.lines += lines.skip_breaks(&mut at);
            if at >= stop_at {
                if at < end {
                    (reader.piece.bytes.end, self.stage) = (self.buffer_offset + at as u64, Stage::Done);
                }
                return at;
            }
            if let Some(line_end) = filler_end(at) {
                at = line_end;
                continue;
            }
            if let Some(bytes) = pace.next_batch() {
                // A row that ends by `stop_at` starts before it. The one across it is left to the row reader.
                let (batch, limit) = (&mut self.batch, stop_at.min(at + bytes));
                let is_filler = |start| filler_end(start).is_some();
                let is_stored = if let Some(repeats) = self.repeats.take() {
                    batch.find_lines(lines, at, limit);
                    self.repeats = repeats.store(batch, &mut reader, &is_filler);
                    self.repeats.is_some()
                } else {
                    batch.find(lines, at, limit, plan);
                    batch.end_before(|start| filler.might_match(lines.window(start)), is_filler);
                    batch.rows == 0 || batch.store(&mut reader).is_ok()
                };
                if !is_stored {
                    reader.discard();
                    batch.rows = 0;
                }
                pace.record(batch.start_of(batch.rows) - at, stop_at - at);
                if batch.rows > 0 {
                    reader.piece.anchor_batch(plan, batch, self.buffer_offset);
                    reader.finish_rows(batch.rows);
                    at = batch.start_of(batch.rows);
                    continue;
                }
            }
            match reader.read(at) {
                Ok(row_end) => {
                    reader.piece.anchor(plan, 0..1, &|_| self.buffer_offset + at as u64);
                    reader.finish_rows(1);
                    reader.piece.lines += std::mem::take(&mut reader.inner_breaks);
                    at = row_end;
                }
                Err((column, stop)) => {
                    reader.discard();
                    reader.piece.fault = reader.fault(at, column, stop, is_last);
                    return at;
                }
            }
        }
    }

    pub fn finish(mut self) -> Piece {
        self.piece.scores.shrink_to_fit();
        Piece { coded: self.coders.into_iter().map(Coder::finish).collect(), ..self.piece }
    }
}

/// Tells from a line's first bytes that it is a row, which nearly every line is.
struct FillerTest {
    suspect_first_bytes: [bool; 256],
    header_start: u64,
    header_mask: u64,
}

impl FillerTest {
    fn new(plan: &Plan) -> Self {
        let mut suspect_first_bytes = [false; 256];
        for byte in [plan.dialect.delimiter, b' ', b'\t', 0, b'#', b'`', b'-', b'+', b':', 0xef] {
            suspect_first_bytes[usize::from(byte)] = true;
        }
        let (mut start, mut mask) = ([0; 8], [0; 8]);
        for (index, &byte) in plan.header_line.iter().take(8).enumerate() {
            (start[index], mask[index]) = (byte, 0xff);
        }
        let header_start = if plan.header_line.is_empty() { 1 } else { u64::from_le_bytes(start) };
        Self { suspect_first_bytes, header_start, header_mask: u64::from_le_bytes(mask) }
    }

    #[inline(always)]
    fn might_match(&self, start: &[u8; 8]) -> bool {
        // Many rows start with a negative number or an empty cell, which the second byte tells from a ruled line.
        let is_suspect =
            self.suspect_first_bytes[usize::from(start[0])] && (start[0] == b'#' || !start[1].is_ascii_alphanumeric());
        is_suspect || u64::from_le_bytes(*start) & self.header_mask == self.header_start
    }
}
