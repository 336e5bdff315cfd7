//! The workers' side.

mod blobs;
mod contents;
mod io;
mod lanes;
pub mod owner;
mod rows;
mod source;
mod warm_up;
