//! Where a heatmap's cells and labels go, and which part of a large one is in view.

use super::{Heatmap, Places};
use crate::charts::{
    Point, Rect,
    scene::{FONT_PX, text_width},
};

const LARGEST_CELL_PX: f64 = 92.0;
const LARGEST_GRID_PX: f64 = 560.0;
const FEWEST_IN_VIEW: usize = 4;
pub const TITLE_PX: f64 = 22.0;
pub const SCALE_PX: f64 = 44.0;

/// A square of the matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub first_row: usize,
    pub first_column: usize,
    pub span: usize,
}

impl Window {
    pub fn whole(classes: usize) -> Self {
        Self { first_row: 0, first_column: 0, span: classes }
    }

    /// The nearest window to this one that is inside the matrix.
    fn clamped(first_row: f64, first_column: f64, span: usize, classes: usize) -> Self {
        let span = span.max(FEWEST_IN_VIEW).min(classes);
        let first = |place: f64| (place.round().max(0.0) as usize).min(classes - span);
        Self { first_row: first(first_row), first_column: first(first_column), span }
    }

    pub fn around((row, column): Places, span: usize, classes: usize) -> Self {
        Self::clamped(row as f64 - (span / 2) as f64, column as f64 - (span / 2) as f64, span, classes)
    }

    pub fn moved(self, rows: f64, columns: f64, classes: usize) -> Self {
        Self::clamped(self.first_row as f64 + rows, self.first_column as f64 + columns, self.span, classes)
    }

    /// Shows `factor` times as many classes, holding still the point at these shares of the width and height.
    pub fn zoomed(self, factor: f64, (across, down): Point, classes: usize) -> Self {
        let span = self.span as f64;
        let new = (if factor > 1.0 { (span * factor).ceil() } else { (span * factor).floor() })
            .max(FEWEST_IN_VIEW as f64)
            .min(classes as f64);
        Self::clamped(
            self.first_row as f64 + (span - new) * down,
            self.first_column as f64 + (span - new) * across,
            new as usize,
            classes,
        )
    }

    pub fn contains(self, (row, column): Places) -> bool {
        row.wrapping_sub(self.first_row) < self.span && column.wrapping_sub(self.first_column) < self.span
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub window: Window,
    pub grid: Rect,
    pub cell_px: f64,
    pub row_label_px: f64,
    pub column_label_px: f64,
    pub has_upright_labels: bool,
    /// The room for recall and precision at the edges; 0 when the cells are too small to carry them.
    pub margin_px: f64,
    pub width: f64,
    pub height: f64,
}

impl Layout {
    pub fn new(heatmap: &Heatmap, width: f64) -> Self {
        let (window, names) = (heatmap.window, &heatmap.matrix.names);
        // Some of all the names, not those in view, so that the grid holds still while it is panned.
        let sampled = names.iter().step_by(names.len().div_ceil(200).max(1));
        let longest = sampled.map(|name| text_width(name, FONT_PX)).fold(0.0, f64::max);
        let row_label_px = longest.min(width * 0.24).min(150.0);
        let left = TITLE_PX + row_label_px + 6.0;
        let largest = LARGEST_GRID_PX * if heatmap.less.is_some() { 0.7 } else { 1.0 };
        let side = |margin: f64| (width - left - margin).min(window.span as f64 * LARGEST_CELL_PX).clamp(1.0, largest);
        let has_margins = heatmap.less.is_none() && side(56.0) / window.span as f64 >= 34.0;
        let margin_px: f64 = if has_margins { 56.0 } else { 0.0 };
        let side = side(margin_px.max(8.0));
        let cell_px = side / window.span as f64;
        let has_upright_labels = longest > cell_px - 4.0 && (cell_px < 64.0 || longest > cell_px * 1.4);
        let column_label_px = if has_upright_labels { longest.min(110.0) } else { FONT_PX };
        let spare = (width - left - side - margin_px).max(0.0) / 2.0;
        let grid = Rect::new((left + spare).floor(), (TITLE_PX + column_label_px + 6.0).ceil(), side, side);
        let height = grid.bottom() + if has_margins { 24.0 } else { 0.0 } + SCALE_PX;
        Self { window, grid, cell_px, row_label_px, column_label_px, has_upright_labels, margin_px, width, height }
    }

    /// The cell's place on the page, which is outside the grid if it is outside the window.
    pub fn cell(&self, (row, column): Places) -> Rect {
        let offset = |place: usize, first: usize| (place as f64 - first as f64) * self.cell_px;
        Rect::new(
            self.grid.left + offset(column, self.window.first_column),
            self.grid.top + offset(row, self.window.first_row),
            self.cell_px,
            self.cell_px,
        )
    }

    /// How far across and down the grid a point is, from 0 to 1.
    pub fn shares(&self, (x, y): Point) -> Point {
        (
            ((x - self.grid.left) / self.grid.width).clamp(0.0, 1.0),
            ((y - self.grid.top) / self.grid.height).clamp(0.0, 1.0),
        )
    }

    /// The row and column at a point. Over a label, that is the class's own diagonal cell.
    pub fn places_at(&self, point: Point) -> Option<Places> {
        let (across, down) = self.shares(point);
        let place =
            |share: f64, first: usize| first + ((share * self.window.span as f64) as usize).min(self.window.span - 1);
        let (row, column) = (place(down, self.window.first_row), place(across, self.window.first_column));
        let row_labels = Rect { left: self.grid.left - self.row_label_px - 6.0, ..self.grid };
        let column_labels = Rect { top: self.grid.top - self.column_label_px - 6.0, ..self.grid };
        [(self.grid, (row, column)), (row_labels, (row, row)), (column_labels, (column, column))]
            .into_iter()
            .find(|(rect, _)| rect.contains(point))
            .map(|(_, places)| places)
    }
}
