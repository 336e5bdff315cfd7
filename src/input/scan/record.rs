//! One row of any kind into the columns of a piece.

use super::{
    Action, Fault, Piece, Plan, Problem,
    cell::{has_swallowed_rows, is_weight, push_plain_list, score, text_of},
    coder::Coder,
    fields::{Lines, Stop, count_line_breaks},
    id, number,
};

pub struct RowReader<'a> {
    pub plan: &'a Plan,
    pub lines: Lines<'a>,
    pub piece: &'a mut Piece,
    pub coders: &'a mut [Coder],
    /// Line breaks inside the cells of the row being read.
    pub inner_breaks: u64,
}

impl RowReader<'_> {
    /// Reads the row at `at`, and returns the position of its line break, or else the column at which it stopped.
    #[inline(never)]
    pub fn read(&mut self, mut at: usize) -> Result<usize, (usize, Stop)> {
        let plan = self.plan;
        for (column, &action) in plan.actions.iter().enumerate() {
            let end = self.read_cell(action, at).map_err(|stop| (column, stop))?;
            if self.lines.bytes[end] != self.lines.delimiter {
                if column + 1 < plan.actions.len() {
                    self.short_row(column + 1)?;
                }
                return Ok(end);
            }
            at = end + 1;
        }
        self.extra_cells(at).map_err(|stop| (plan.actions.len() - 1, stop))
    }

    /// What is wrong with the row at `at`, which stopped in this column, unless more of the file may mend it.
    #[cold]
    pub fn fault(&self, at: usize, column: usize, stop: Stop, is_last: bool) -> Option<Fault> {
        let (line, expected, found) = (self.piece.lines, self.plan.actions.len(), self.lines.filled_cells(at));
        match stop {
            Stop::Incomplete => is_last.then_some(Fault { line, column, problem: Problem::UnclosedQuote }),
            // A cell too many shifts the rest, so it is the likelier cause of a bad number.
            Stop::Problem(Problem::NotANumber(_)) if found > expected => {
                Some(Fault { line, column: expected - 1, problem: Problem::CellCount { expected, found } })
            }
            Stop::Problem(problem) => Some(Fault { line, column, problem }),
        }
    }

    /// Takes back what a row that stopped had stored.
    #[inline(never)]
    pub fn discard(&mut self) {
        let rows = self.piece.rows;
        self.coders.iter_mut().for_each(|coder| coder.codes.truncate(rows));
        self.piece.scores.truncate(rows * self.plan.score_width);
        self.piece.facts.weights.truncate(rows);
        self.piece.facts.ids.truncate(rows);
        self.inner_breaks = 0;
    }

    fn read_cell(&mut self, action: Action, at: usize) -> Result<usize, Stop> {
        let (text, end) = self.lines.cell(at)?;
        let breaks = if end - at == text.len() { 0 } else { count_line_breaks(&text) };
        if breaks > 0 && has_swallowed_rows(action, &text, self.lines.delimiter) {
            return Err(Problem::UnclosedQuote.into());
        }
        self.inner_breaks += breaks * u64::from(self.plan.counts_inner_breaks);
        self.store(action, &text)?;
        Ok(end)
    }

    pub fn store(&mut self, action: Action, cell: &[u8]) -> Result<(), Problem> {
        match action {
            Action::Skip => {}
            Action::Code(slot) | Action::Spare(slot) => {
                let coder = &mut self.coders[usize::from(slot)];
                match coder.dictionary.code(cell) {
                    _ if coder.is_dropped => {}
                    Some(code) => coder.codes.push(code),
                    None => coder.overflow(action)?,
                }
            }
            Action::Score => self.store_score(cell)?,
            Action::ScoreList => self.store_list(cell)?,
            Action::Weight | Action::Count => self.store_weight(action, cell)?,
            Action::Id => self.piece.facts.ids.push(id::of(cell)),
        }
        Ok(())
    }

    #[inline(never)]
    fn store_score(&mut self, cell: &[u8]) -> Result<(), Problem> {
        self.piece.scores.push(score(&text_of(cell), self.plan.scale, self.plan.dialect.decimal_mark)?);
        Ok(())
    }

    #[inline(never)]
    fn store_weight(&mut self, action: Action, cell: &[u8]) -> Result<(), Problem> {
        let (text, problem) =
            (text_of(cell), if action == Action::Count { Problem::NotACount } else { Problem::NotAWeight });
        let weight = number::any(&text, self.plan.dialect.decimal_mark).filter(|&number| is_weight(action, number));
        self.piece.facts.weights.push(weight.ok_or_else(|| problem(text.into_owned()))?);
        Ok(())
    }

    #[inline(never)]
    fn store_list(&mut self, cell: &[u8]) -> Result<(), Problem> {
        let (scores, expected) = (&mut self.piece.scores, self.plan.score_width);
        let before = scores.len();
        if push_plain_list(cell, self.plan.scale, scores).is_some() && scores.len() == before + expected {
            return Ok(());
        }
        scores.truncate(before);
        let text = &*text_of(cell);
        if number::is_missing(text) {
            scores.resize(before + expected, f64::NAN);
            return Ok(());
        }
        for item in number::list_items(text) {
            scores.push(score(item, self.plan.scale, b'.')?);
        }
        let found = scores.len() - before;
        if found == expected { Ok(()) } else { Err(Problem::ListLength { expected, found }) }
    }

    /// Some programs leave off empty cells at the end. That is harmless unless a role needs them.
    #[cold]
    fn short_row(&mut self, found: usize) -> Result<(), (usize, Stop)> {
        let expected = self.plan.actions.len();
        for column in found..expected {
            let action = self.plan.actions[column];
            if !matches!(action, Action::Skip | Action::Spare(_)) {
                return Err((column, Problem::CellCount { expected, found }.into()));
            }
            self.store(action, b"").map_err(|problem| (column, problem.into()))?;
        }
        Ok(())
    }

    #[inline(never)]
    fn extra_cells(&mut self, mut at: usize) -> Result<usize, Stop> {
        let expected = self.plan.actions.len();
        let (mut found, mut all_empty) = (expected, true);
        loop {
            let (text, end) = self.lines.cell(at)?;
            all_empty &= text.is_empty() || self.lines.bytes[at..end].trim_ascii().is_empty();
            (found, at) = (found + 1, end + 1);
            if self.lines.bytes[end] != self.lines.delimiter {
                return if all_empty { Ok(end) } else { Err(Problem::CellCount { expected, found }.into()) };
            }
        }
    }

    /// Counts the rows that were just stored, and finishes their scores while those are still in the cache.
    #[inline(never)]
    pub fn finish_rows(&mut self, rows: usize) {
        let piece = &mut *self.piece;
        if !self.plan.is_joint {
            piece.facts.finish_scores(self.plan, &mut piece.scores[piece.rows * self.plan.score_width..]);
        }
        piece.rows += rows;
    }
}
