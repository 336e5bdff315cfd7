//! Charts of plain data. Each is first laid out as a [`Scene`], which plotters then paints on any backend: a canvas
//! on screen, SVG for export and tests.

mod axis;
pub mod balance;
pub mod classes;
pub mod heatmap;
mod paint;
mod plot;
mod scene;
mod theme;
pub mod tuning;

pub use axis::Axis;
pub use paint::{Raster, UNITS_PER_CSS_PX, paint, to_svg};
pub use plot::Plot;
pub use scene::{Hotspot, Mark, Point, Rect, Scene, Target, Text, fitted, text_width};
pub use theme::{Colour, Theme};
