//! Bytes to [`Predictions`](crate::predictions::Predictions): containers, then columns and their roles, then labels.
//!
//! Every container but Parquet is first unpacked to delimited text. The first rows decide the columns'
//! roles, [`scan`] reads the rest, and what needs the whole file (classes, parameters, resampling) is settled last.

pub mod containers;
mod footer;
mod frame;
mod head;
mod label;
pub mod limits;
mod load;
mod matrix;
#[cfg(not(target_arch = "wasm32"))]
mod memory;
mod origin;
mod printed;
mod refusal;
mod roles;
pub mod scan;
mod settle;
mod source;
mod text;
mod unpack;
pub mod vocabulary;

pub use load::{Options, Reading, load};
#[cfg(not(target_arch = "wasm32"))]
pub use memory::{Memory, read};
pub use origin::{Numbering, Origin};
pub use refusal::{Alternative, Notice, Refusal, Remedy};
pub use roles::{Column, Role, Sheet};
pub use source::{Source, read_piece};
