//! The teaching side: a small editable matrix, lessons that act on it, and links that carry both.

mod lessons;
mod link;
mod sandbox;
mod script;

pub use lessons::{GUIDE, LESSONS};
pub use link::{Link, Place};
pub use sandbox::Sandbox;
pub use script::{Facts, Lesson, Stage, Step, Tuning};
