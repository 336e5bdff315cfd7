//! The workers' side.

mod blobs;
mod lanes;
pub mod owner;
mod rows;
mod source;
mod warm_up;
