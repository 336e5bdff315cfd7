//! The workers, and the page's one bridge to them. The path says which thread runs the code.
//!
//! Each file gets a new *owner*, which holds its rows and answers every question about them. While it reads, it has
//! *readers* of its own (the same program) to unpack parts and scan pieces.

pub mod inside;
mod link;
#[cfg(feature = "page")]
pub mod page;
pub mod protocol;
