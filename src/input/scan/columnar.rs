//! A piece that is filled a column at a time, from a format that has no rows of text.

use std::{borrow::Cow, ops::Range, rc::Rc};

use super::{
    Action, Anchor, Extent, Fault, Piece, Plan, Problem,
    cell::{is_weight, probability, score, text_of},
    coder::Coder,
    fields::{Lines, PADDING},
    record::RowReader,
};
use crate::input::limits;

/// One column of some rows.
pub enum Cells {
    /// Row after row, with as many in each as [`ColumnarPiece::numbers_a_row`] says.
    Numbers(Vec<f64>),
    Text(Texts),
    /// Each row's place among some texts.
    Places {
        texts: Rc<Texts>,
        places: Vec<i32>,
    },
}

impl Cells {
    /// A cell, or one of the numbers.
    pub fn text_at(&self, place: usize) -> Cow<'_, [u8]> {
        match self {
            Self::Numbers(numbers) => numbers[place].to_string().into_bytes().into(),
            Self::Text(texts) => texts.at(place).into(),
            Self::Places { texts, places } => texts.at(places[place] as usize).into(),
        }
    }
}

/// Texts end to end, and where each starts and the last ends.
pub struct Texts {
    padded: Vec<u8>,
    edges: Vec<usize>,
}

impl Texts {
    pub fn new(mut text: Vec<u8>, mut starts: Vec<usize>) -> Self {
        starts.push(text.len());
        text.extend([0; PADDING]);
        Self { padded: text, edges: starts }
    }

    pub fn push_empty(&mut self) {
        self.edges.push(self.edges[self.count()]);
    }

    fn count(&self) -> usize {
        self.edges.len() - 1
    }

    fn at(&self, place: usize) -> &[u8] {
        &self.padded[self.edges[place]..self.edges[place + 1]]
    }
}

pub struct ColumnarPiece<'a> {
    plan: &'a Plan,
    piece: Piece,
    coders: Vec<Coder>,
}

/// In place of the code of a text that no row has had yet.
const UNKNOWN: u16 = u16::MAX;

/// What is wrong, and in which row of a batch.
type Failure = (usize, Problem);

impl<'a> ColumnarPiece<'a> {
    pub fn new(plan: &'a Plan, extent: &Extent, rows: usize) -> Self {
        let piece = Piece {
            bytes: extent.bytes.clone(),
            scores: Vec::with_capacity(rows * plan.score_width),
            anchors: vec![Anchor::default()],
            ..Piece::default()
        };
        Self { plan, piece, coders: Coder::for_plan(plan, rows) }
    }

    /// How many numbers this column should have in each row, if they are of more use than their text.
    pub fn numbers_a_row(&self, column: usize) -> Option<usize> {
        match self.plan.actions[column] {
            Action::Score | Action::Weight => Some(1),
            Action::ScoreList => Some(self.plan.score_width),
            _ => None,
        }
    }

    /// Adds rows, given every column that is not skipped, in order. Returns false after a fault.
    pub fn push<'c>(&mut self, rows: usize, columns: impl Iterator<Item = (usize, &'c Cells)>) -> bool {
        let mut scores_before = 0;
        for (column, cells) in columns {
            let action = self.plan.actions[column];
            let stored = match (action, cells) {
                (Action::Score, _) => self.store_scores(rows, cells, scores_before, self.plan.score_width),
                (Action::Weight, Cells::Numbers(weights))
                    if weights.iter().all(|&weight| is_weight(action, weight)) =>
                {
                    self.piece.facts.weights.extend_from_slice(weights);
                    Ok(())
                }
                (Action::Code(slot) | Action::Spare(slot), Cells::Places { texts, places }) => {
                    store_places(&mut self.coders[usize::from(slot)], action, texts, places)
                }
                (Action::Weight, Cells::Numbers(_)) | (_, Cells::Places { .. }) => (0..rows).try_for_each(|row| {
                    self.reader(&[]).store(action, &cells.text_at(row)).map_err(|problem| (row, problem))
                }),
                (_, Cells::Numbers(_)) => self.store_scores(rows, cells, 0, 1),
                (_, Cells::Text(texts)) => self.store_text(action, texts),
            };
            if let Err((row, problem)) = stored {
                self.piece.fault = Some(Fault { line: self.piece.lines + row as u64, column, problem });
                return false;
            }
            scores_before += usize::from(action == Action::Score);
        }
        self.reader(&[]).finish_rows(rows);
        self.piece.lines += rows as u64;
        true
    }

    fn reader<'r>(&'r mut self, bytes: &'r [u8]) -> RowReader<'r> {
        let lines = Lines { bytes, end: bytes.len(), delimiter: self.plan.dialect.delimiter };
        RowReader { plan: self.plan, lines, piece: &mut self.piece, coders: &mut self.coders, inner_breaks: 0 }
    }

    /// Puts the cells in every `stride`th place among the new rows' scores, from `first`.
    #[inline(never)]
    fn store_scores(&mut self, rows: usize, cells: &Cells, first: usize, stride: usize) -> Result<(), Failure> {
        let (plan, start) = (self.plan, self.piece.rows * self.plan.score_width);
        self.piece.scores.resize(start + rows * plan.score_width, 0.0);
        let numbers = if let Cells::Numbers(numbers) = cells { numbers.as_slice() } else { &[] };
        for (place, slot) in self.piece.scores[start + first..].iter_mut().step_by(stride).enumerate() {
            *slot = match numbers.get(place).and_then(|&number| probability(number, plan.scale)) {
                Some(value) => value,
                None => score(&text_of(&cells.text_at(place)), plan.scale, plan.dialect.decimal_mark)
                    .map_err(|problem| (place * stride / plan.score_width, problem))?,
            };
        }
        Ok(())
    }

    #[inline(never)]
    fn store_text(&mut self, action: Action, texts: &Texts) -> Result<(), Failure> {
        let Texts { padded, edges } = texts;
        if let Some(row) = edges.windows(2).position(|edge| edge[1] - edge[0] > limits::CELL_BYTES) {
            return Err((row, Problem::LongCell));
        }
        let (Action::Code(slot) | Action::Spare(slot)) = action else {
            let mut reader = self.reader(padded);
            return (0..texts.count())
                .try_for_each(|row| reader.store(action, texts.at(row)).map_err(|problem| (row, problem)));
        };
        let cells = |rows: Range<usize>| edges[rows.start..=rows.end].windows(2).map(|edge| edge[0]..edge[1]);
        self.coders[usize::from(slot)]
            .push_column(action, texts.count(), padded, cells, |row| Some(texts.at(row).into()))
    }

    pub fn finish(self) -> Piece {
        Piece { coded: self.coders.into_iter().map(Coder::finish).collect(), ..self.piece }
    }
}

/// Only a text that some row has gets a code, so a category that is never used makes no class.
#[inline(never)]
fn store_places(coder: &mut Coder, action: Action, texts: &Texts, places: &[i32]) -> Result<(), Failure> {
    let (mut known, mut codes, mut row) = (vec![UNKNOWN; texts.count()], vec![0; places.len()], 0);
    while let Some(unknown) = look_up(&places[row..], &known, &mut codes[row..]) {
        row += unknown;
        let place = places[row] as usize;
        if texts.at(place).len() > limits::CELL_BYTES {
            return Err((row, Problem::LongCell));
        }
        let Some(code) = coder.dictionary.code(texts.at(place)) else {
            return coder.overflow(action).map_err(|problem| (row, problem));
        };
        known[place] = code;
    }
    if !coder.is_dropped {
        coder.codes.extend(codes);
    }
    Ok(())
}

/// Fills in the code of each place, up to the first that has none, whose row it returns.
#[inline(never)]
fn look_up(places: &[i32], known: &[u16], codes: &mut [u16]) -> Option<usize> {
    places.iter().zip(codes).position(|(&place, code)| {
        *code = known[place as usize];
        *code == UNKNOWN
    })
}
