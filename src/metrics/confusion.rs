//! The sparse confusion matrix, and each class's one-vs-all counts.

use std::{
    cmp::{Ordering, Reverse},
    iter::zip,
    ops::Add,
    sync::Arc,
};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use wide::{u16x8, u32x8};

use super::{ClassId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub truth: ClassId,
    pub prediction: ClassId,
    /// A number of rows, or a sum of weights.
    pub count: f64,
}

/// Where a cell falls when one class is set against the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Outcome {
    TruePositive,
    FalsePositive,
    FalseNegative,
    TrueNegative,
}

impl Outcome {
    pub const ALL: [Self; 4] = [Self::TruePositive, Self::FalsePositive, Self::FalseNegative, Self::TrueNegative];

    pub fn of(class: ClassId, truth: ClassId, prediction: ClassId) -> Self {
        match (truth == class, prediction == class) {
            (true, true) => Self::TruePositive,
            (false, true) => Self::FalsePositive,
            (true, false) => Self::FalseNegative,
            (false, false) => Self::TrueNegative,
        }
    }

    pub fn symbol(self) -> &'static str {
        ["TP", "FP", "FN", "TN"][self as usize]
    }
}

/// One class against the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OneVsAll {
    pub tp: f64,
    pub fp: f64,
    pub fn_: f64,
    pub tn: f64,
}

impl OneVsAll {
    pub fn get(&self, outcome: Outcome) -> f64 {
        [self.tp, self.fp, self.fn_, self.tn][outcome as usize]
    }

    /// Rows that truly are of the class.
    pub fn support(&self) -> f64 {
        self.tp + self.fn_
    }

    /// Rows predicted as the class.
    pub fn predicted(&self) -> f64 {
        self.tp + self.fp
    }

    pub fn is_used(&self) -> bool {
        self.support() + self.fp > 0.0
    }
}

impl Add for OneVsAll {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { tp: self.tp + other.tp, fp: self.fp + other.fp, fn_: self.fn_ + other.fn_, tn: self.tn + other.tn }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Confusion {
    /// Cells above zero, by truth and then by prediction. There may be millions, so copies share them.
    #[serde(with = "packed")]
    cells: Arc<Vec<Cell>>,
    by_class: Vec<OneVsAll>,
    total: f64,
}

/// Cells as one run of bytes, which the page unpacks several times as fast as a list.
mod packed {
    use std::sync::Arc;

    use serde::{Deserialize, Deserializer, Serializer};

    use super::Cell;

    pub fn serialize<S: Serializer>(cells: &[Cell], serializer: S) -> Result<S::Ok, S::Error> {
        let pack = |cell: &Cell| {
            let ([a, b], [c, d], [e, f, g, h, i, j, k, l]) =
                (cell.truth.to_le_bytes(), cell.prediction.to_le_bytes(), cell.count.to_le_bytes());
            [a, b, c, d, e, f, g, h, i, j, k, l]
        };
        serializer.serialize_bytes(cells.iter().map(pack).collect::<Vec<_>>().as_flattened())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Vec<Cell>>, D::Error> {
        let unpack = |&[a, b, c, d, count @ ..]: &[u8; 12]| Cell {
            truth: u16::from_le_bytes([a, b]),
            prediction: u16::from_le_bytes([c, d]),
            count: f64::from_le_bytes(count),
        };
        Ok(Arc::new(<&[u8]>::deserialize(deserializer)?.as_chunks().0.iter().map(unpack).collect()))
    }
}

/// Adds rows to a square matrix.
#[inline(never)]
fn count_densely(counts: &mut [u32], side: u32, span: &Span) {
    let ((truths, last_truths), (predictions, last_predictions)) = (span.truth.as_chunks(), span.predicted.as_chunks());
    for (&truths, &predictions) in zip(truths, predictions) {
        let [truths, predictions] = [truths, predictions].map(|classes| u32x8::from(u16x8::from_array(classes)));
        (truths * u32x8::splat(side) + predictions).to_array().into_iter().for_each(|cell| counts[cell as usize] += 1);
    }
    for (&truth, &prediction) in zip(last_truths, last_predictions) {
        counts[usize::from(truth) * side as usize + usize::from(prediction)] += 1;
    }
}

#[inline(never)]
fn weigh_densely(sums: &mut [f64], side: usize, span: &Span) {
    for (row, (&truth, &prediction)) in zip(span.truth, span.predicted).enumerate() {
        sums[usize::from(truth) * side + usize::from(prediction)] += span.weight(row);
    }
}

#[inline(never)]
fn set_mistakes_aside(correct: &mut [f64], mistakes: &mut Vec<Cell>, span: &Span) {
    for (row, (&truth, &prediction)) in zip(span.truth, span.predicted).enumerate() {
        if truth == prediction {
            correct[usize::from(truth)] += span.weight(row);
        } else {
            mistakes.push(Cell { truth, prediction, count: span.weight(row) });
        }
    }
}

impl Confusion {
    /// Cells may come in any order. The counts of one that comes again are added up.
    pub fn from_cells(class_count: usize, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut cells: Vec<Cell> = cells.into_iter().filter(|cell| cell.count > 0.0).collect();
        // This sort is quick on a few runs that are each in order, as the cells of a draw are.
        cells.sort_by_key(|cell| u32::from(cell.truth) << 16 | u32::from(cell.prediction));
        cells.dedup_by(|later, kept| {
            let is_same = (later.truth, later.prediction) == (kept.truth, kept.prediction);
            kept.count += if is_same { later.count } else { 0.0 };
            is_same
        });
        cells.shrink_to_fit();
        let mut by_class = vec![OneVsAll::default(); class_count];
        let mut cells_touching = vec![0; class_count];
        let mut total = 0.0;
        for cell in &cells {
            let (truth, prediction) = (usize::from(cell.truth), usize::from(cell.prediction));
            total += cell.count;
            cells_touching[truth] += 1;
            if truth == prediction {
                by_class[truth].tp += cell.count;
            } else {
                by_class[truth].fn_ += cell.count;
                by_class[prediction].fp += cell.count;
                cells_touching[prediction] += 1;
            }
        }
        for (counts, touching) in by_class.iter_mut().zip(cells_touching) {
            // Subtracting fractional weights would leave rounding dust where there must be a zero.
            if touching < cells.len() {
                counts.tn = (total - counts.tp - counts.fp - counts.fn_).max(0.0);
            }
        }
        Self { cells: cells.into(), by_class, total }
    }

    /// From a square matrix laid out row after row, with the truth in rows.
    pub fn from_dense(class_count: usize, counts: impl IntoIterator<Item = f64>) -> Self {
        let cells = counts.into_iter().enumerate().map(|(index, count)| Cell {
            truth: (index / class_count) as ClassId,
            prediction: (index % class_count) as ClassId,
            count,
        });
        Self::from_cells(class_count, cells)
    }

    #[inline(never)]
    pub fn count<'a>(class_count: usize, row_count: usize, spans: impl Iterator<Item = Span<'a>>) -> Self {
        let mut spans = spans.peekable();
        let is_small = class_count * class_count <= row_count.max(1024);
        if is_small && spans.peek().is_none_or(|span| span.weights.is_none()) {
            let mut counts = vec![0_u32; class_count * class_count];
            spans.for_each(|span| count_densely(&mut counts, class_count as u32, &span));
            return Self::from_dense(class_count, counts.into_iter().map(f64::from));
        }
        if is_small {
            let mut sums = vec![0.0; class_count * class_count];
            spans.for_each(|span| weigh_densely(&mut sums, class_count, &span));
            return Self::from_dense(class_count, sums);
        }
        // Sorting the mistakes takes a fraction of the time that a hash map of so many cells would.
        let (mut correct, mut mistakes) = (vec![0.0; class_count], Vec::new());
        spans.for_each(|span| set_mistakes_aside(&mut correct, &mut mistakes, &span));
        let diagonal = zip(0.., correct).map(|(class, count)| Cell { truth: class, prediction: class, count });
        Self::from_cells(class_count, mistakes.into_iter().chain(diagonal))
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn get(&self, truth: ClassId, prediction: ClassId) -> f64 {
        let found = self.cells.binary_search_by_key(&(truth, prediction), |cell| (cell.truth, cell.prediction));
        found.map_or(0.0, |index| self.cells[index].count)
    }

    pub fn by_class(&self) -> &[OneVsAll] {
        &self.by_class
    }

    pub fn class(&self, class: ClassId) -> OneVsAll {
        self.by_class[usize::from(class)]
    }

    pub fn total(&self) -> f64 {
        self.total
    }

    pub fn correct(&self) -> f64 {
        self.by_class.iter().map(|counts| counts.tp).sum()
    }

    /// The classes of least merit. Of those that tie, the larger matter more and come first.
    pub fn weakest(&self, count: usize, merit: impl Fn(ClassId) -> Option<f64>) -> Vec<ClassId> {
        let key = |class: ClassId| (merit(class).unwrap_or(f64::INFINITY), -self.class(class).support(), class);
        let keys = (0..self.by_class().len() as ClassId).map(key);
        let weakest = keys.k_smallest_by(count, |a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
        weakest.map(|(.., class)| class).collect()
    }

    /// The class with the most true rows; the first, if several tie.
    pub fn largest_class(&self) -> ClassId {
        let by_size = |a: &usize, b: &usize| self.by_class[*b].support().total_cmp(&self.by_class[*a].support());
        (0..self.by_class.len()).min_by(by_size).unwrap_or(0) as ClassId
    }

    /// So many of the mistakes, most frequent first. Those that tie stay in the order of the cells.
    pub fn worst_confusions(&self, count: usize) -> Vec<Cell> {
        // Counts are above zero, so their bits are in their order.
        let key = |cell: &&Cell| (Reverse(cell.count.to_bits()), cell.truth, cell.prediction);
        self.cells.iter().filter(|cell| cell.truth != cell.prediction).k_smallest_by_key(count, key).copied().collect()
    }

    /// How many cells off the diagonal are filled.
    pub fn kinds_of_mistake(&self) -> usize {
        self.cells.len() - self.by_class.iter().filter(|counts| counts.tp > 0.0).count()
    }
}
