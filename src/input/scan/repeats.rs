//! Where only labels are read, the same few lines come again and again. Each is then split into cells once, and after
//! that looked up whole, which takes half the time.

use std::{borrow::Cow, iter::zip};

use super::{
    Action, Plan, batch::Batch, coder::Coder, dictionary::Dictionary, recode, record::RowReader, shortcuts::WINDOW,
};

/// With more, their table leaves the processor's cache.
const MOST_LINES: usize = 4096;

pub struct Repeats {
    /// The lines of the batch in hand.
    lines: Coder,
    /// For each coded column, its code in each distinct line.
    cells: Vec<Vec<u16>>,
    lines_split: u16,
}

impl Repeats {
    pub fn for_plan(plan: &Plan) -> Option<Self> {
        let is_label = |action: &Action| matches!(action, Action::Code(_) | Action::Spare(_) | Action::Skip);
        (plan.actions.iter().all(is_label) && plan.typical_row_bytes < WINDOW * 3 / 4).then(|| Self {
            lines: Coder::new(Dictionary::of_lines(MOST_LINES), 0),
            cells: plan.coded_columns().map(|_| Vec::new()).collect(),
            lines_split: 0,
        })
    }

    /// Stores a batch of whole lines. If too many differ, or one is not a row by itself, it is of no further use, and
    /// the caller discards what was stored.
    #[inline(never)]
    pub fn store(mut self, batch: &Batch, reader: &mut RowReader, is_filler: &dyn Fn(usize) -> bool) -> Option<Self> {
        let bytes = reader.lines.bytes;
        let text = |row| batch.lines(row..row + 1).next().map(|line| Cow::Borrowed(&bytes[line]));
        self.lines.codes.clear();
        self.lines.push_column(Action::Code(0), batch.rows, bytes, |rows| batch.lines(rows), text).ok()?;

        if usize::from(self.lines_split) < self.lines.dictionary.len() {
            self.split_new_lines(batch, reader, is_filler)?;
        }
        for (cells, coder) in zip(&self.cells, &mut *reader.coders).filter(|(_, coder)| !coder.is_dropped) {
            let before = coder.codes.len();
            coder.codes.extend_from_slice(&self.lines.codes);
            recode(&mut coder.codes[before..], cells);
        }
        Some(self)
    }

    #[inline(never)]
    fn split_new_lines(
        &mut self,
        batch: &Batch,
        reader: &mut RowReader,
        is_filler: &dyn Fn(usize) -> bool,
    ) -> Option<()> {
        // Codes are given in order of appearance.
        let mut rows = self.lines.codes.iter().enumerate();
        while usize::from(self.lines_split) < self.lines.dictionary.len() {
            let (row, _) = rows.find(|(_, code)| **code == self.lines_split)?;
            let start = batch.start_of(row);
            if reader.lines.skip_breaks(&mut { start }) > 0 || is_filler(start) {
                return None;
            }
            let end = reader.read(start).ok()?;
            if !matches!(reader.lines.bytes.get(end..batch.start_of(row + 1))?, b"\n" | b"\r\n")
                || reader.inner_breaks > 0
            {
                return None;
            }
            zip(&mut self.cells, &mut *reader.coders).for_each(|(cells, coder)| cells.extend(coder.codes.pop()));
            self.lines_split += 1;
        }
        Some(())
    }
}
