//! Components that more than one view uses.

pub mod chart;
pub mod controls;
pub mod export;
pub mod figure;
pub mod heatmap;
pub mod table;
