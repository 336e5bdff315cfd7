//! Reading a batch's cells, a column at a time.

use std::{borrow::Cow, ops::Range};

use super::Batch;
use crate::input::scan::{
    Action, Scale,
    cell::{has_swallowed_rows, is_weight, score_at},
    fields::{Lines, Stop, is_line_break},
    id, number,
    probability::{Digits, Parser},
    record::RowReader,
};

impl Batch {
    /// Where a cell starts, and where its text starts and ends, without quotes or line breaks.
    #[inline(always)]
    fn cell<const IS_BARE: bool>(ends: &[u32], bytes: &[u8], index: usize) -> (usize, usize, usize) {
        let (at, mut end) = (ends[index].wrapping_add(1) as usize, ends[index + 1] as usize);
        if IS_BARE {
            return (at, at, end);
        }
        while end > at && is_line_break(bytes[end - 1]) {
            end -= 1;
        }
        let quotes = usize::from(bytes[at] == b'"');
        (at, at + quotes, end - quotes)
    }

    /// Stores the rows. After an error, the caller discards what was stored and reads them one by one.
    pub fn store(&mut self, reader: &mut RowReader) -> Result<(), Stop> {
        if self.is_bare { self.store_columns::<true>(reader) } else { self.store_columns::<false>(reader) }
    }

    fn store_columns<const IS_BARE: bool>(&mut self, reader: &mut RowReader) -> Result<(), Stop> {
        let plan = reader.plan;
        for (column, &action) in plan.actions.iter().enumerate() {
            match action {
                Action::Skip | Action::Score => {}
                Action::Code(slot) | Action::Spare(slot) => {
                    self.store_codes::<IS_BARE>(reader, action, slot.into(), column)?
                }
                Action::Id => self.store_ids::<IS_BARE>(reader, column)?,
                Action::Weight | Action::Count => self.store_weights::<IS_BARE>(reader, action, column)?,
                Action::ScoreList => {
                    for index in (column..self.rows * self.width).step_by(self.width) {
                        self.store_cell(reader, action, index)?;
                    }
                }
            }
        }
        self.store_scores::<IS_BARE>(reader)
    }

    /// A cell's text by the long way, with its escapes undone.
    fn text<'a>(&self, lines: Lines<'a>, index: usize) -> Result<Cow<'a, [u8]>, Stop> {
        Ok(lines.cell(self.ends[index].wrapping_add(1) as usize)?.0)
    }

    fn store_cell(&self, reader: &mut RowReader, action: Action, index: usize) -> Result<(), Stop> {
        Ok(reader.store(action, &self.text(reader.lines, index)?)?)
    }

    /// Where the texts of a column's cells are, in these rows.
    #[inline(always)]
    fn texts<const IS_BARE: bool>(
        &self,
        bytes: &[u8],
        column: usize,
        rows: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        let ends = &self.ends[rows.start * self.width + column..=rows.end * self.width];
        ends.windows(2).step_by(self.width).map(move |ends| {
            let (_, start, end) = Self::cell::<IS_BARE>(ends, bytes, 0);
            start..end
        })
    }

    #[inline(never)]
    fn store_ids<const IS_BARE: bool>(&self, reader: &mut RowReader, column: usize) -> Result<(), Stop> {
        let (lines, ids, before) = (reader.lines, &mut reader.piece.facts.ids, reader.piece.rows);
        ids.resize(before + self.rows, 0);
        for (id, text) in ids[before..].iter_mut().zip(self.texts::<IS_BARE>(lines.bytes, column, 0..self.rows)) {
            *id = id::at(lines.bytes, text.clone());
            // A batch has quotes only in a quoted cell, where they are doubled.
            if !IS_BARE && id::is_of_text(*id) && memchr::memchr(b'"', &lines.bytes[text.clone()]).is_some() {
                *id = id::of(&lines.cell(text.start - 1)?.0);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn store_weights<const IS_BARE: bool>(
        &self,
        reader: &mut RowReader,
        action: Action,
        column: usize,
    ) -> Result<(), Stop> {
        let (bytes, mark) = (reader.lines.bytes, reader.plan.dialect.decimal_mark);
        let parser = Parser::new(mark);
        for (row, text) in self.texts::<IS_BARE>(bytes, column, 0..self.rows).enumerate() {
            let plain = || number::plain(&bytes[text.clone()], mark);
            match parser.usual(bytes, text.clone()).or_else(plain).filter(|&number| is_weight(action, number)) {
                Some(weight) => reader.piece.facts.weights.push(weight),
                None => self.store_cell(reader, action, row * self.width + column)?,
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn store_codes<const IS_BARE: bool>(
        &self,
        reader: &mut RowReader,
        action: Action,
        slot: usize,
        column: usize,
    ) -> Result<(), Stop> {
        let lines = reader.lines;
        let cells = |rows| self.texts::<IS_BARE>(lines.bytes, column, rows);
        let text = |row: usize| {
            self.text(lines, row * self.width + column)
                .ok()
                .filter(|text| !has_swallowed_rows(action, text, lines.delimiter))
        };
        let stored = reader.coders[slot].push_column(action, self.rows, lines.bytes, cells, text);
        stored.map_err(|(_, problem)| problem.into())
    }

    #[inline(never)]
    fn store_scores<const IS_BARE: bool>(&mut self, reader: &mut RowReader) -> Result<(), Stop> {
        let (plan, lines) = (reader.plan, reader.lines);
        let columns: Vec<usize> = (0..self.width).filter(|&column| plan.actions[column] == Action::Score).collect();
        let first = reader.piece.scores.len();
        reader.piece.scores.resize(first + self.rows * columns.len(), f64::NAN);
        let (scores, parser) = (&mut reader.piece.scores[first..], Parser::new(plan.dialect.decimal_mark));
        let has_read_all = match plan.scale {
            _ if columns.is_empty() => true,
            Scale::Probability => {
                let read = move |cell| parser.digits(lines.bytes, cell);
                parser.round_all(self.read_digits::<IS_BARE>(lines.bytes, &columns, read), scores)
            }
            Scale::Logit => {
                let read = move |cell| parser.signed_digits(lines.bytes, cell);
                parser.for_logits().round_all(self.read_digits::<IS_BARE>(lines.bytes, &columns, read), scores)
            }
            Scale::Percent => false,
        };
        if has_read_all {
            return Ok(());
        }
        for (row, scores) in scores.chunks_exact_mut(columns.len()).enumerate() {
            for (score, column) in scores.iter_mut().zip(&columns).filter(|(score, _)| score.is_nan()) {
                let (at, start, end) = Self::cell::<IS_BARE>(&self.ends, lines.bytes, row * self.width + column);
                *score = score_at(lines, plan, &parser, at, start..end)?;
            }
        }
        Ok(())
    }

    /// The numbers in these columns, row after row.
    #[inline(never)]
    fn read_digits<const IS_BARE: bool>(
        &mut self,
        bytes: &[u8],
        columns: &[usize],
        read: impl Fn(Range<usize>) -> Option<Digits>,
    ) -> &[Digits] {
        let count = self.rows * columns.len();
        self.numbers.resize(self.numbers.len().max(count), Digits::DECLINED);
        let (all_ends, width, numbers) = (self.ends.as_slice(), self.width, &mut self.numbers[..count]);
        for (row, numbers) in numbers.chunks_exact_mut(columns.len()).enumerate() {
            let ends = &all_ends[row * width..][..=width];
            for (number, &column) in numbers.iter_mut().zip(columns) {
                let (_, start, end) = Self::cell::<IS_BARE>(ends, bytes, column);
                *number = read(start..end).unwrap_or(Digits::DECLINED);
            }
        }
        numbers
    }
}
