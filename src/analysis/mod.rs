//! Across candidates and resamples: summaries, selection, comparison, explanations and the report.

pub mod arrange;
pub mod comparison;
pub mod curves;
pub mod disagreement;
mod engine;
mod estimate;
pub mod gap;
mod outline;
mod report;
pub mod rows;
pub mod selection;
pub mod slices;
pub mod undefined;
pub mod working;

pub use engine::{Analysis, Filter, Lens, Threshold};
pub use estimate::{Band, Basis, Estimate, Series, Summary};
pub use outline::{CandidateOutline, Outline};
