//! Delimited text to columns, as fast as it can be read.
//!
//! A file is cut into pieces that any number of readers scan at once. A reader cannot know whether its piece opens
//! inside a quoted cell, so it assumes not, and starts at the first line break. [`Table`] checks that each piece
//! starts where the one before it ended, and has it read again from there if not. So the cuts never change a result.
//!
//! Nothing here does I/O: a [`PieceReader`] says which bytes it wants and is fed them.

mod batch;
mod cell;
mod coder;
#[cfg(feature = "tables")]
mod columnar;
mod dictionary;
mod facts;
mod fault;
mod fields;
pub mod id;
mod joint;
pub mod number;
mod piece;
mod plan;
pub mod probability;
mod recode;
mod record;
mod repeats;
mod shortcuts;
mod table;

#[cfg(feature = "tables")]
pub use columnar::{Cells, ColumnarPiece, Texts};
pub use fault::{Fault, Problem};
pub use fields::{Record, Records, count_line_breaks};
pub use piece::{Anchor, Coded, Extent, Piece, PieceReader};
pub use plan::{Action, Dialect, Effort, Format, Plan, Scale};
pub use recode::{recode, recode_by_shuffles};
pub use table::Table;
