//! Pieces joined, in order, into the columns of the whole file.

use super::{Action, Anchor, Coded, Extent, Fault, Piece, Plan, Problem, coder::Coder, facts::RowFacts};
use crate::predictions::{ScoreKind, Scores};

pub struct Table {
    /// The start of the next piece's first row.
    offset: u64,
    /// Line breaks before that row.
    line: u64,
    pub rows: usize,
    expected_rows: usize,
    /// Each with its column and whether a role depends on it.
    coders: Vec<(usize, bool, Coder)>,
    pub scores: Scores,
    pub facts: RowFacts,
    pub anchors: Vec<Anchor>,
}

impl Table {
    pub fn new(plan: &Plan, first_row: Anchor) -> Self {
        let coders = plan.coded_columns().zip(Coder::for_plan(plan, 0));
        Self {
            offset: first_row.offset,
            line: first_row.line,
            rows: 0,
            expected_rows: plan.room_for(plan.file_bytes),
            coders: coders
                .map(|(column, coder)| (column, matches!(plan.actions[column], Action::Code(_)), coder))
                .collect(),
            scores: Scores::new(ScoreKind::EveryClass, plan.score_width),
            facts: RowFacts::default(),
            anchors: Vec::new(),
        }
    }

    /// What to read instead, if this piece took a line break inside a quoted cell for the end of a row.
    pub fn correction(&self, piece: &Piece, extent: &Extent) -> Option<Extent> {
        (piece.bytes.start != self.offset)
            .then_some(Extent { bytes: self.offset..extent.bytes.end, starts_a_row: true })
    }

    /// Whether the pieces so far have read every row that starts in this extent.
    pub fn covers(&self, extent: &Extent) -> bool {
        self.offset >= extent.bytes.end
    }

    /// A fault's line counts from the start of the file.
    #[inline(never)]
    pub fn append(&mut self, piece: Piece) -> Result<(), Fault> {
        if let Some(fault) = piece.fault {
            return Err(Fault { line: self.line + fault.line, ..fault });
        }
        for ((column, is_needed, coder), later) in self.coders.iter_mut().zip(piece.coded) {
            coder.append(later, self.expected_rows);
            if *is_needed && coder.is_dropped {
                return Err(Fault { line: self.line, column: *column, problem: Problem::TooManyValues });
            }
        }
        self.scores.push_block(piece.scores, piece.facts.rows_without_scores > 0);
        self.facts.append(piece.facts, self.expected_rows);
        let placed = |anchor: Anchor| Anchor { row: self.rows + anchor.row, line: self.line + anchor.line, ..anchor };
        self.anchors.extend(piece.anchors.into_iter().map(placed));
        self.rows += piece.rows;
        self.line += piece.lines;
        self.offset = piece.bytes.end;
        Ok(())
    }

    /// A copy with the coded columns that this plan reads, and room for its scores.
    pub(super) fn without_scores(&self, plan: &Plan) -> Self {
        let coders = self.coders.iter().filter(|(column, ..)| plan.actions[*column] != Action::Skip);
        Self {
            coders: coders.cloned().collect(),
            scores: Scores::new(ScoreKind::EveryClass, plan.score_width),
            facts: self.facts.clone(),
            anchors: self.anchors.clone(),
            ..*self
        }
    }

    /// The coded columns that were kept, each with its place in the file.
    pub fn take_coded(&mut self) -> Vec<(usize, Coded)> {
        self.coders.drain(..).filter_map(|(column, _, coder)| Some((column, coder.finish()?))).collect()
    }
}
