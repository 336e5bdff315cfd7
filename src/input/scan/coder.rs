//! A column of texts, stored as codes.

use std::{borrow::Cow, ops::Range};

use super::{Action, Coded, Plan, Problem, dictionary::Dictionary, facts::join, recode};
use crate::input::limits;

#[derive(Clone)]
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
        let (codes, mut row) = (&mut self.codes[before..], 0);
        while row < rows {
            row += self.dictionary.shortcuts.find(padded, cells(row..rows), &mut codes[row..]);
            let Some(code) = codes.get_mut(row) else { break };
            let Some(found) = text(row).and_then(|text| self.dictionary.code_by_long_way(&text)) else {
                return self.overflow(action).map_err(|problem| (row, problem));
            };
            (*code, row) = (found, row + 1);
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
