//! The workers' side.

mod blobs;
#[cfg(feature = "tables")]
pub mod converter;
pub mod owner;
mod rows;
mod source;
mod warm_up;
