//! Probabilities, row after row, left in the blocks in which they were read so that they are never copied.

use std::ops::Range;

use super::{Rows, ScoreKind};

#[derive(Clone, Debug)]
pub struct Scores {
    kind: ScoreKind,
    width: usize,
    /// Each block with its first row.
    blocks: Vec<(usize, Vec<f64>)>,
    row_count: usize,
    /// Whether any row lacks its scores. Such a row starts with NaN.
    has_gaps: bool,
}

fn if_complete(row: &[f64]) -> Option<&[f64]> {
    (!row[0].is_nan()).then_some(row)
}

impl Scores {
    pub fn new(kind: ScoreKind, width: usize) -> Self {
        Self { kind, width, blocks: Vec::new(), row_count: 0, has_gaps: false }
    }

    pub fn kind(&self) -> ScoreKind {
        self.kind
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn push_block(&mut self, block: Vec<f64>, has_gaps: bool) {
        if !block.is_empty() {
            let first_row = self.row_count;
            self.row_count += block.len() / self.width;
            self.blocks.push((first_row, block));
            self.has_gaps |= has_gaps;
        }
    }

    pub fn into_blocks(self) -> impl Iterator<Item = Vec<f64>> {
        self.blocks.into_iter().map(|(_, block)| block)
    }

    pub fn append(&mut self, other: Self) {
        let has_gaps = other.has_gaps;
        other.into_blocks().for_each(|block| self.push_block(block, has_gaps));
    }

    fn block_of(&self, row: usize) -> usize {
        self.blocks.partition_point(|&(first_row, _)| first_row <= row) - 1
    }

    pub fn row(&self, row: usize) -> Option<&[f64]> {
        let (first_row, block) = &self.blocks[self.block_of(row)];
        if_complete(&block[(row - first_row) * self.width..][..self.width])
    }

    /// Each [`Self::row`] in turn.
    pub fn rows(&self) -> impl Iterator<Item = Option<&[f64]>> {
        self.blocks.iter().flat_map(|(_, block)| block.chunks_exact(self.width)).map(if_complete)
    }

    /// The rows that have scores, as stretches that are contiguous in memory.
    pub fn stretches(&self, rows: &Rows) -> impl Iterator<Item = (Range<usize>, &[f64])> + use<'_> {
        let mut stretches = Vec::with_capacity(rows.runs().count());
        for mut run in rows.runs() {
            while !run.is_empty() {
                let place = self.block_of(run.start);
                let (first_row, block) = &self.blocks[place];
                let block_end = self.blocks.get(place + 1).map_or(self.row_count, |&(next, _)| next);
                let (scores, at_hand) =
                    (&block[(run.start - first_row) * self.width..], run.end.min(block_end) - run.start);
                let is_gap = |row: &usize| if_complete(&scores[row * self.width..]).is_none();
                let gap = if self.has_gaps { (0..at_hand).find(is_gap) } else { None };
                let length = gap.unwrap_or(at_hand);
                stretches.extend((length > 0).then(|| (run.start..run.start + length, &scores[..length * self.width])));
                run.start += length + usize::from(gap.is_some());
            }
        }
        stretches.into_iter()
    }

    /// Rewrites every complete row into a zeroed one of another width.
    #[inline(never)]
    pub fn reshaped(self, kind: ScoreKind, width: usize, rewrite: impl Fn(&[f64], &mut [f64])) -> Self {
        let mut reshaped = Self::new(kind, width);
        for (_, block) in self.blocks {
            let mut rewritten = vec![0.0; block.len() / self.width * width];
            for (old, new) in block.chunks_exact(self.width).zip(rewritten.chunks_exact_mut(width)) {
                if old[0].is_nan() { new[0] = f64::NAN } else { rewrite(old, new) }
            }
            reshaped.push_block(rewritten, self.has_gaps);
        }
        reshaped
    }

    /// Moves column i to `classes[i]`. A class with no column gets 0.
    pub fn moved_to(self, classes: &[u16], class_count: usize) -> Self {
        if classes.iter().map(|&class| usize::from(class)).eq(0..class_count) {
            return self;
        }
        self.reshaped(ScoreKind::EveryClass, class_count, |old, new| {
            old.iter().zip(classes).for_each(|(&score, &class)| new[usize::from(class)] = score);
        })
    }
}
