pub mod analysis;
pub mod input;
pub mod metrics;
pub mod predictions;
pub mod wording;
