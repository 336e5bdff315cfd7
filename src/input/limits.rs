//! The most that a file may hold, after decompression. `docs/input.md` states the same figures.

pub const ROWS: usize = 100_000_000;
pub const CLASSES: usize = 25_000;
pub const PROBABILITIES: usize = 250_000_000;
pub const CELL_BYTES: usize = 1_000_000;
pub const ROW_BYTES: usize = 8_000_000;
pub const UNPACKED_BYTES: u64 = 8_000_000_000;
/// Distinct values in a model, parameter or resample column, and spellings in a label column.
pub const DISTINCT_VALUES: usize = 60_000;
/// Past so many columns that are kept, a spare one is kept only if it is named as a parameter or a model.
pub const KEPT_COLUMNS: u16 = 500;
/// A spare column with more values than this is a feature, and is not kept.
pub const SPARE_VALUES: usize = 2_000;
/// A spare column with more values than this is not offered as a slice.
pub const SLICE_VALUES: usize = 200;
