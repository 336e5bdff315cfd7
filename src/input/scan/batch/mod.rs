//! The fast path: many ordinary rows at once.
//!
//! One pass finds every cell's end, 64 bytes at a time. Each column is then read by a small loop of its own, whose
//! steps do not wait for one another. Anything out of the ordinary ends the batch, and is left to the row reader.

mod store;

use std::ops::Range;

use wide::{bytemuck::cast, u8x16};

use super::{
    Plan,
    fields::{Lines, is_line_break},
    probability::Digits,
};

const BLOCK: usize = 64;

/// The ends of the cells of some whole rows.
#[derive(Default)]
pub struct Batch {
    /// The position before the first cell, then that of each delimiter and of the last line break after each row.
    ends: Vec<u32>,
    /// The position of each other break that adds to the lines' numbers: in a quoted cell, or before an empty line.
    extra_breaks: Vec<u32>,
    width: usize,
    /// Whether no cell has quotes or line breaks to take off.
    is_bare: bool,
    pub rows: usize,
    /// Room for its scores, between reading and rounding.
    numbers: Vec<Digits>,
}

/// How much to try as a batch. In a file where few rows are ordinary, long attempts would be wasted.
pub struct Pace {
    bytes: usize,
    fewest_bytes: usize,
    rows_to_wait: usize,
}

impl Pace {
    /// It stays in the cache, and it cannot hold a cell that is past the limit.
    const MOST_BYTES: usize = 128 << 10;

    pub fn new(plan: &Plan) -> Self {
        Self {
            bytes: Self::MOST_BYTES,
            fewest_bytes: (4 * plan.typical_row_bytes).clamp(256, Self::MOST_BYTES),
            rows_to_wait: 0,
        }
    }

    pub fn next_batch(&mut self) -> Option<usize> {
        let is_due = self.rows_to_wait == 0;
        self.rows_to_wait = self.rows_to_wait.saturating_sub(1);
        is_due.then_some(self.bytes)
    }

    pub fn record(&mut self, read_bytes: usize, bytes_at_hand: usize) {
        let went_well = 2 * read_bytes > self.bytes.min(bytes_at_hand);
        self.bytes = if went_well { (2 * self.bytes).min(Self::MOST_BYTES) } else { self.fewest_bytes };
        self.rows_to_wait = if read_bytes == 0 { 8 } else { 0 };
    }
}

/// A vector full of each byte. A browser would build them anew for every block if it knew them to be constants.
#[inline(always)]
fn vectors_of<const N: usize>(bytes: [u8; N]) -> [u8x16; N] {
    std::hint::black_box(bytes.map(u8x16::splat))
}

/// One bit for each byte of the block that equals these.
#[inline(always)]
fn bits(block: &[u8x16; 4], bytes: u8x16) -> u64 {
    let part = |index: usize| block[index].simd_eq(bytes).to_bitmask();
    u64::from(part(0) | part(1) << 16) | u64::from(part(2) | part(3) << 16) << 32
}

/// Sets every bit from each odd quote up to the next.
fn between_quotes(quotes: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].into_iter().fold(quotes, |inside, shift| inside ^ inside << shift)
}

/// Marks each byte that comes just before a marked one. `is_next_marked` is about the byte after the block.
#[inline(always)]
fn before(marks: u64, is_next_marked: bool) -> u64 {
    marks >> 1 | u64::from(is_next_marked) << 63
}

/// The blocks that cover `start..limit`, each with its position.
#[inline(always)]
fn blocks(lines: Lines, start: usize, limit: usize) -> impl Iterator<Item = (usize, [u8x16; 4])> {
    let blocks = lines.bytes[start..][..(limit - start).next_multiple_of(BLOCK)].as_chunks::<BLOCK>().0;
    blocks.iter().enumerate().map(move |(place, &block)| (start + place * BLOCK, cast(block)))
}

/// Writes the position of each marked byte of the block at `at` after the first `count` ends, and returns the new count.
///
/// Writing several at a time, needed or not, costs less than a mispredicted end of loop.
#[inline(always)]
fn push_ends<const AT_A_TIME: usize>(ends: &mut [u32], count: usize, at: usize, mut marks: u64) -> usize {
    let (mut slot, count) = (count, count + marks.count_ones() as usize);
    loop {
        for end in &mut ends[slot..slot + AT_A_TIME] {
            *end = at as u32 + marks.trailing_zeros();
            marks &= marks.wrapping_sub(1);
        }
        slot += AT_A_TIME;
        if marks == 0 {
            return count;
        }
    }
}

impl Batch {
    fn clear(&mut self, start: usize, limit: usize, width: usize) {
        self.ends.resize(self.ends.len().max(limit - start + 2 * BLOCK), 0);
        self.extra_breaks.clear();
        (self.ends[0], self.width, self.is_bare) = ((start as u32).wrapping_sub(1), width, true);
    }

    /// Finds the lines that lie wholly in `start..limit`, and takes each for one cell, whatever it holds.
    #[inline(never)]
    pub fn find_lines(&mut self, lines: Lines, start: usize, limit: usize) {
        self.clear(start, limit, 1);
        let (ends, [feed]) = (self.ends.as_mut_slice(), vectors_of([b'\n']));
        let push = |count, (at, block)| push_ends::<4>(ends, count, at, bits(&block, feed));
        let count = blocks(lines, start, limit).fold(1, push);
        self.rows = ends[1..count].partition_point(|&end| (end as usize) < limit);
    }

    /// Where some of the lines that [`Self::find_lines`] found are, without their line feeds.
    #[inline(always)]
    pub fn lines(&self, rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.ends[rows.start..=rows.end].windows(2).map(|ends| ends[0].wrapping_add(1) as usize..ends[1] as usize)
    }

    /// Finds the ordinary rows that lie wholly in `start..limit`, up to the first that is not.
    #[inline(never)]
    pub fn find(&mut self, lines: Lines, start: usize, limit: usize, plan: &Plan) {
        let width = plan.actions.len();
        self.clear(start, limit, width);
        let ends = self.ends.as_mut_slice();
        let (mut count, mut row_count, mut was_inside) = (1, 0, 0);
        let [feed, delimiter, quote, carriage_return] = vectors_of([b'\n', lines.delimiter, b'"', b'\r']);
        for (at, block) in blocks(lines, start, limit) {
            let (feeds, mut delimiters, next) = (bits(&block, feed), bits(&block, delimiter), lines.bytes[at + BLOCK]);
            let mut row_ends = feeds;
            let mut wanted = if limit - at < BLOCK { (1 << (limit - at)) - 1 } else { u64::MAX };
            let is_special = |part: u8x16| part.simd_eq(quote) | part.simd_eq(carriage_return);
            let before_empty_lines = feeds & before(feeds, is_line_break(next));
            if was_inside | before_empty_lines != 0
                || (is_special(block[0]) | is_special(block[1]) | is_special(block[2]) | is_special(block[3])).any()
            {
                self.is_bare = false;
                let (quotes, returns) = (bits(&block, quote), bits(&block, carriage_return));
                let (inside, breaks) = (between_quotes(quotes) ^ was_inside, feeds | returns);
                was_inside = (inside >> 63).wrapping_neg();
                // A quote must open at the start of a cell and close at its end, unless it is one of a pair.
                let is_edge = |at: usize| lines.ends_cell(at) | (lines.bytes[at] == b'"');
                let edges = delimiters | breaks | quotes;
                let after_edge = edges << 1 | u64::from(at == start || is_edge(at - 1));
                let odd = quotes & (inside & !after_edge | !inside & !before(edges, is_edge(at + BLOCK)));
                wanted &= odd.wrapping_sub(1) & !odd;
                delimiters &= !inside;
                row_ends = breaks & !inside & !before(breaks, is_line_break(next));
                let line_ends = feeds | returns & !before(feeds, next == b'\n');
                let mut extra = line_ends & !row_ends & if plan.counts_inner_breaks { u64::MAX } else { !inside };
                while extra != 0 {
                    self.extra_breaks.push(at as u32 + extra.trailing_zeros());
                    extra &= extra - 1;
                }
            }
            row_count += (row_ends & wanted).count_ones() as usize;
            count = push_ends::<6>(ends, count, at, (delimiters | row_ends) & wanted);
            if wanted != u64::MAX {
                break;
            }
        }

        let ends_row = |end: &u32| lines.bytes[*end as usize] != lines.delimiter;
        let rows = ends[1..count].chunks_exact(width);
        self.rows = rows.clone().take_while(|row| ends_row(&row[width - 1])).count();
        if self.rows != row_count {
            self.rows = rows.take(self.rows).take_while(|row| !row[..width - 1].iter().any(ends_row)).count();
        }
    }

    /// The rows in runs that start on consecutive lines, each with the number of lines that it takes up.
    pub fn runs(&self) -> impl Iterator<Item = (Range<usize>, usize)> {
        let (mut first, mut extra) = (0, self.extra_breaks.as_slice());
        std::iter::from_fn(move || {
            let is_past = |row: usize, at: u32| self.start_of(row) > at as usize;
            let cut = extra.first().and_then(|&at| (first..self.rows).find(|&row| is_past(row + 1, at)));
            let rows = first..cut.map_or(self.rows, |row| row + 1);
            let extra_lines = extra.iter().take_while(|&&at| is_past(rows.end, at)).count();
            (first, extra) = (rows.end, &extra[extra_lines..]);
            (!rows.is_empty()).then(|| (rows.clone(), rows.len() + extra_lines))
        })
    }

    /// Leaves out the rows from the first whose start passes the test.
    #[inline(never)]
    pub fn end_before(&mut self, might_pass: impl Fn(usize) -> bool + Copy, passes: impl Fn(usize) -> bool) {
        let mut row = self.first_row(0, might_pass);
        while row < self.rows && !passes(self.start_of(row)) {
            row = self.first_row(row + 1, might_pass);
        }
        self.rows = row;
    }

    /// The first row from this one on whose start passes the test, or else the number of rows.
    #[inline(never)]
    fn first_row(&self, first: usize, test: impl Fn(usize) -> bool) -> usize {
        let rows = self.ends[first * self.width..self.rows * self.width].chunks_exact(self.width);
        first + rows.take_while(|ends| !test(ends[0].wrapping_add(1) as usize)).count()
    }

    /// The first byte of a row, or of what follows the last.
    #[inline(always)]
    pub fn start_of(&self, row: usize) -> usize {
        self.ends[row * self.width].wrapping_add(1) as usize
    }
}
