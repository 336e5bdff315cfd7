//! Arithmetic on counts and scores. Rows are boiled down once to [`Evidence`]; every figure in the
//! [`CATALOGUE`] is then a cheap function of that evidence and a [`Convention`].

pub mod binomial;
pub mod calibration;
mod catalogue;
mod classes;
mod confusion;
mod convention;
mod evidence;
mod figure;
pub mod intervals;
mod losses;
mod metric;
pub mod ranking;
mod rungs;
mod sample;
mod scorer;
mod table;
mod value;

pub use catalogue::CATALOGUE;
pub use classes::{ClassId, Classes, label_order};
pub use confusion::{Cell, Confusion, OneVsAll, Outcome};
pub use convention::{Axis, Convention, Rules};
pub use evidence::{Evidence, Measurements, Need};
pub use figure::{Average, Figure};
pub use losses::softmax;
pub use metric::{Better, Formula, Metric, Ratio, Terms, ToolName};
pub use sample::{Row, Sample, Span};
pub use scorer::{ClassScores, Scorer};
pub use table::quantity;
pub use value::{Cause, Value};
