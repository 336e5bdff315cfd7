//! One row of any kind into the columns of a piece, and what each cell's text means.

use std::{borrow::Cow, ops::Range};

use super::{
    Action, Coded, Fault, Piece, Plan, Problem, Scale,
    dictionary::Dictionary,
    facts::join,
    fields::{Lines, Stop, count_line_breaks},
    id, number,
    probability::Parser,
    recode,
    shortcuts::{TILE, UNKNOWN},
};
use crate::{input::limits, metrics::softmax, predictions::NO_CLASS};

/// How far past 0 or 1 rounding may carry a probability.
const OVERSHOOT: f64 = 1e-6;
/// How far from 1 a row may sum before it is worth a notice; what scikit-learn allows.
const SUM_TOLERANCE: f64 = 1e-5;

/// A column that is being stored as codes.
pub struct Coder {
    pub dictionary: Dictionary,
    pub codes: Vec<u16>,
    pub is_dropped: bool,
}

impl Coder {
    pub fn new(dictionary: Dictionary, rows: usize) -> Self {
        Self { dictionary, codes: Vec::with_capacity(rows), is_dropped: false }
    }

    pub fn for_plan(plan: &Plan, rows: usize) -> Vec<Self> {
        let coder = |column: usize| {
            let is_spare = matches!(plan.actions[column], Action::Spare(_));
            Self::new(Dictionary::of_cells(if is_spare { limits::SPARE_VALUES } else { limits::DISTINCT_VALUES }), rows)
        };
        plan.coded_columns().map(coder).collect()
    }

    /// Adds a batch's rows, or else gives the row that was at fault.
    ///
    /// `cells` places some rows' texts in `padded` as they stand there, and `text` gives a row's with escapes undone.
    #[inline(always)]
    pub fn push_column<'a, Cells: Iterator<Item = Range<usize>>>(
        &mut self,
        action: Action,
        rows: usize,
        padded: &[u8],
        cells: impl Fn(Range<usize>) -> Cells,
        text: impl Fn(usize) -> Option<Cow<'a, [u8]>>,
    ) -> Result<(), (usize, Problem)> {
        if self.is_dropped {
            return Ok(());
        }
        let before = self.codes.len();
        self.codes.resize(before + rows, 0);
        for (first, codes) in (0..).step_by(TILE).zip(self.codes[before..].chunks_mut(TILE)) {
            if self.dictionary.shortcuts.find(padded, cells(first..first + codes.len()), codes) {
                continue;
            }
            for (row, code) in (first..).zip(codes).filter(|(_, code)| **code == UNKNOWN) {
                let Some(found) = text(row).and_then(|text| self.dictionary.code_by_long_way(&text)) else {
                    return self.overflow(action).map_err(|problem| (row, problem));
                };
                *code = found;
            }
        }
        Ok(())
    }

    /// Adds a later stretch of the same column, whose codes are its own. The column is expected to reach `rows`.
    #[inline(never)]
    pub fn append(&mut self, later: Option<Coded>, rows: usize) {
        let later = later.filter(|_| !self.is_dropped);
        let recoded = later.and_then(|mut later| {
            let own: Vec<u16> = later.values.iter().map(|value| self.dictionary.code(value)).collect::<Option<_>>()?;
            if own.iter().zip(0..).any(|(&code, place)| code != place) {
                recode(&mut later.codes, &own);
            }
            join(&mut self.codes, later.codes, rows);
            Some(())
        });
        if recoded.is_none() {
            self.drop_column();
        }
    }

    /// A spare column with too many values is dropped. Any other is a fault.
    #[cold]
    pub fn overflow(&mut self, action: Action) -> Result<(), Problem> {
        matches!(action, Action::Spare(_)).then(|| self.drop_column()).ok_or(Problem::TooManyValues)
    }

    fn drop_column(&mut self) {
        (self.is_dropped, self.codes) = (true, Vec::new());
    }

    pub fn finish(self) -> Option<Coded> {
        (!self.is_dropped).then(|| Coded { values: self.dictionary.into_values(), codes: self.codes })
    }
}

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

    pub fn read_cell(&mut self, action: Action, at: usize) -> Result<usize, Stop> {
        let (text, end) = self.lines.cell(at)?;
        let breaks = if end - at == text.len() { 0 } else { count_line_breaks(&text) };
        // Two stray quotes make one "label" out of all the rows between them.
        if breaks > 0 && matches!(action, Action::Code(_)) && text.contains(&self.lines.delimiter) {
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

    /// Counts the rows that were just stored, and notes what later stages need to know of their scores while those
    /// are still in the cache.
    #[inline(never)]
    pub fn finish_rows(&mut self, rows: usize) {
        let (piece, width) = (&mut *self.piece, self.plan.score_width);
        for row in piece.scores[piece.rows * width..].chunks_exact_mut(width.max(1)) {
            if self.plan.scale == Scale::Logit {
                softmax(row);
            }
            let (mut sum, mut highest, mut top) = (0.0, 0, 0);
            for (column, score) in row.iter().enumerate() {
                sum += score;
                top = std::hint::select_unpredictable(score.to_bits() > highest, column as u16, top);
                highest = highest.max(score.to_bits());
            }
            if sum.is_nan() {
                (row[0], top) = (f64::NAN, NO_CLASS);
                piece.facts.rows_without_scores += 1;
            } else if (sum - 1.0).abs() > SUM_TOLERANCE {
                piece.facts.sums.note(sum);
            }
            piece.facts.top_columns.push(top);
        }
        piece.rows += rows;
    }
}

/// The score in the cell at `at`, whose text as it stands is at `bare`.
#[inline(never)]
pub fn score_at(lines: Lines, plan: &Plan, at: usize, bare: Range<usize>) -> Result<f64, Stop> {
    let plain = fast_float2::parse(&lines.bytes[bare]).ok().filter(|_| plan.dialect.decimal_mark == b'.');
    if let Some(score) = plain.and_then(|number| probability(number, plan.scale)) {
        return Ok(score);
    }
    let (cell, _) = lines.cell(at)?;
    Ok(score(&text_of(&cell), plan.scale, plan.dialect.decimal_mark)?)
}

/// Reads a list that has nothing but scores, commas and spaces between its square brackets.
#[inline(never)]
fn push_plain_list(cell: &[u8], scale: Scale, scores: &mut Vec<f64>) -> Option<()> {
    let (list, parser) = (cell.strip_prefix(b"[")?.strip_suffix(b"]")?, Parser::new(b'.'));
    let mut start = 0;
    while start < list.len() {
        let end = memchr::memchr2(b',', b' ', &list[start..]).map_or(list.len(), |length| start + length);
        if end > start {
            let number = parser.usual(list, start..end).or_else(|| fast_float2::parse(&list[start..end]).ok())?;
            scores.push(probability(number, scale)?);
        }
        start = end + 1 + usize::from(list.get(end + 1) == Some(&b' '));
    }
    Some(())
}

/// Whether a column of weights, or of counts, may hold this number.
#[inline(always)]
pub fn is_weight(action: Action, number: f64) -> bool {
    if action == Action::Count {
        (0.0..1e15).contains(&number) && number.fract() == 0.0
    } else {
        (0.0..1e100).contains(&number)
    }
}

pub fn text_of(cell: &[u8]) -> Cow<'_, str> {
    str::from_utf8(cell.trim_ascii()).map_or_else(|_| String::from_utf8_lossy(cell), Cow::Borrowed)
}

pub fn score(text: &str, scale: Scale, decimal_mark: u8) -> Result<f64, Problem> {
    let Some(number) = number::any(text, decimal_mark) else {
        let is_missing = number::is_missing(text.trim()) || matches!(text, "None" | "-");
        return if is_missing { Ok(f64::NAN) } else { Err(Problem::NotANumber(text.to_owned())) };
    };
    // A percent sign has already done the dividing.
    let scale = if scale == Scale::Percent && text.ends_with('%') { Scale::Probability } else { scale };
    probability(number, scale).ok_or_else(|| Problem::NotAProbability(text.to_owned()))
}

/// What to store for a number on this scale, unless it is off the scale. Logits wait for the rest of their row.
#[inline(always)]
pub fn probability(number: f64, scale: Scale) -> Option<f64> {
    let probability = match scale {
        // −∞ is the logarithm of a probability of 0.
        Scale::Logit => return Some(number).filter(|&logit| logit < f64::INFINITY),
        Scale::Percent => number / 100.0,
        Scale::Probability => number,
    };
    // Adding zero turns −0 into 0, whose bits sort first.
    (-OVERSHOOT..=1.0 + OVERSHOOT).contains(&probability).then(|| probability.clamp(0.0, 1.0) + 0.0)
}
