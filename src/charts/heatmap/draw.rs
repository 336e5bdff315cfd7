//! A heatmap's marks.

use itertools::Itertools;

use super::{
    Heatmap, Layout, Normalise, Places, Window,
    layout::{SCALE_PX, TITLE_PX},
};
use crate::{
    charts::{
        Colour, Mark, Raster, Rect, Scene, Text, Theme,
        scene::{FONT_PX, fitted, text_width},
    },
    metrics::{Axis, Cell, OneVsAll},
    wording::{count, percent},
};

const SMALLEST_LABEL_PX: f64 = 9.5;
/// With more classes than this in view, cells are drawn as one image.
const MOST_DRAWN_SINGLY: usize = 40;
/// No square of that image is smaller, so that a lone mistake among thousands of classes still shows.
const SMALLEST_SQUARE_PX: f64 = 2.5;
/// The strength of colour that even the smallest count gets.
const FAINTEST: f64 = 0.13;

/// A cell that is not empty.
#[derive(Clone, Copy)]
struct Filled {
    places: Places,
    count: f64,
    /// What its colour goes by.
    amount: f64,
    is_good: bool,
}

/// What is drawn of a matrix.
struct View {
    /// Row after row. Where cells share a square, it shows the largest.
    squares: Vec<Option<Filled>>,
    side: usize,
    /// The largest amount among the bad and among the good cells, in view or not.
    most: [f64; 2],
}

impl Heatmap {
    /// Visits the cells that are not empty. There may be millions, so they are never gathered.
    fn for_each_filled(&self, mut visit: impl FnMut(Filled)) {
        let mut visit = |cell: &Cell| {
            let (places, count) = ((usize::from(cell.truth), usize::from(cell.prediction)), cell.count);
            if count != 0.0 && !(self.hides_diagonal && places.0 == places.1) {
                let amount = if self.less.is_some() { count.abs() } else { self.share(places, count) };
                visit(Filled { places, count, amount, is_good: (places.0 == places.1) == (count > 0.0) });
            }
        };
        let own = self.matrix.confusion.cells().iter();
        let Some(less) = &self.less else { return own.for_each(visit) };
        let by_place = |a: &&Cell, b: &&Cell| (a.truth, a.prediction).cmp(&(b.truth, b.prediction));
        for pair in own.merge_join_by(less.confusion.cells(), by_place) {
            let count = |cell: Option<&&Cell>| cell.map_or(0.0, |cell| cell.count);
            let count = count(pair.as_ref().left()) - count(pair.as_ref().right());
            visit(&Cell { count, ..*pair.into_left() });
        }
    }

    fn is_rest(&self, (truth, prediction): Places) -> bool {
        self.matrix.classes[truth].is_none() || self.matrix.classes[prediction].is_none()
    }

    fn view(&self, layout: &Layout) -> View {
        let Window { first_row, first_column, span } = self.window;
        let most_squares =
            if span > MOST_DRAWN_SINGLY { (layout.grid.width / SMALLEST_SQUARE_PX) as usize } else { span };
        let side = span.min(most_squares).max(1);
        let (mut squares, mut most) = (vec![None::<Filled>; side * side], [0.0_f64; 2]);
        self.for_each_filled(|cell| {
            // The merged rest can dwarf every real class, so it sets no scale.
            let most = &mut most[usize::from(cell.is_good)];
            if cell.amount > *most && !self.is_rest(cell.places) {
                *most = cell.amount;
            }
            let (row, column) = self.oriented(cell.places);
            if self.window.contains((row, column)) {
                let square =
                    &mut squares[(row - first_row) * side / span * side + (column - first_column) * side / span];
                if square.as_ref().is_none_or(|shown| cell.amount > shown.amount) {
                    *square = Some(cell);
                }
            }
        });
        View { squares, side, most }
    }

    pub fn scene(&self, layout: &Layout, theme: &Theme) -> Scene {
        let mut scene = Scene::new(layout.width, layout.height, theme);
        let View { squares, side, most: [most_bad, most_good] } = self.view(layout);
        let tops = match self.normalise {
            _ if self.less.is_some() => [most_bad.max(most_good); 2],
            Normalise::Total => [most_bad, most_good],
            Normalise::Truth | Normalise::Prediction => [most_bad, 1.0],
        };
        let colour = |cell: &Filled| {
            let strength = FAINTEST + (1.0 - FAINTEST) * (cell.amount / tops[usize::from(cell.is_good)]).min(1.0);
            match () {
                () if self.is_rest(cell.places) => theme.surface.towards(theme.muted, 0.22),
                () => theme.surface.towards(if cell.is_good { theme.right } else { theme.wrong }, strength),
            }
        };

        scene.fill(layout.grid, theme.surface.towards(theme.grid, 0.35));
        if self.window.span > MOST_DRAWN_SINGLY {
            let pixel = |square: &Option<Filled>| {
                square
                    .as_ref()
                    .map(colour)
                    .map_or([0; 4], |Colour { rgb: [red, green, blue], .. }| [red, green, blue, 255])
            };
            let rgba = squares.iter().map(pixel).collect_vec().into_flattened();
            scene.marks.push(Mark::Raster(Raster { rect: layout.grid, side, rgba }));
        } else {
            self.cells(&mut scene, layout, &squares.into_iter().flatten().collect_vec(), colour, theme);
        }
        if let Some(selected) =
            self.selected.map(|places| self.oriented(places)).filter(|&places| self.window.contains(places))
        {
            scene.outline(layout.cell(selected).inset((layout.cell_px - 8.0).min(0.0) / 2.0), 2.0, theme.ink);
        }
        self.labels(&mut scene, layout, theme);
        self.scales(&mut scene, layout, tops, theme);
        scene
    }

    fn cells(
        &self,
        scene: &mut Scene,
        layout: &Layout,
        filled: &[Filled],
        colour: impl Fn(&Filled) -> Colour,
        theme: &Theme,
    ) {
        let (window, cell_px) = (self.window, layout.cell_px);
        let lit = |(truth, prediction): Places| {
            let highlight = self.highlight?;
            Some(
                self.matrix.classes[truth]
                    .zip(self.matrix.classes[prediction])
                    .and_then(|(truth, prediction)| highlight.lights(truth, prediction)),
            )
        };
        let widest = filled.iter().map(|cell| text_width(&self.count_text(cell.count), 1.0)).fold(1.0, f64::max);
        let size = ((cell_px - 5.0) / widest).min(cell_px * 0.6).min(15.0);
        for cell in filled {
            let is_dimmed = lit(cell.places) == Some(None);
            let (rect, fill) = (layout.cell(self.oriented(cell.places)), colour(cell));
            let fill = if is_dimmed { theme.surface.towards(fill, 0.2) } else { fill };
            scene.fill(rect, fill);
            let ink = if is_dimmed { theme.muted } else { fill.contrasting() };
            let ((x, y), has_share) = (rect.centre(), cell_px >= 42.0 && self.less.is_none());
            if size >= 8.5 {
                scene.text(
                    Text::new(self.count_text(cell.count), (x, y - if has_share { 7.0 } else { 0.0 }), ink)
                        .sized(size)
                        .bold(),
                );
            }
            if has_share {
                scene.text(
                    Text::new(percent(cell.amount), (x, y + if size >= 8.5 { 9.0 } else { 0.0 }), ink).sized(11.0),
                );
            }
        }
        for line in (1..window.span).map(|line| line as f64 * cell_px) {
            let thickness = if cell_px > 30.0 { 2.0 } else { 1.0 };
            scene.fill(
                Rect { left: layout.grid.left + line - thickness / 2.0, width: thickness, ..layout.grid },
                theme.surface,
            );
            scene.fill(
                Rect { top: layout.grid.top + line - thickness / 2.0, height: thickness, ..layout.grid },
                theme.surface,
            );
        }
        let in_view = (window.first_row..window.first_row + window.span)
            .cartesian_product(window.first_column..window.first_column + window.span);
        for at in in_view.filter(|_| self.highlight.is_some()) {
            if let Some(Some(outcome)) = lit(self.oriented(at)) {
                let rect = layout.cell(at);
                scene.outline(rect.inset(1.0), if cell_px > 30.0 { 2.0 } else { 1.0 }, theme.ink);
                if cell_px >= 62.0 {
                    let fill =
                        filled.iter().find(|cell| cell.places == self.oriented(at)).map_or(theme.surface, &colour);
                    scene.text(
                        Text::new(outcome.symbol(), (rect.left + 6.0, rect.top + 10.0), fill.contrasting())
                            .starting()
                            .sized(9.5),
                    );
                }
            }
        }
    }

    fn labels(&self, scene: &mut Scene, layout: &Layout, theme: &Theme) {
        let (window, grid, names) = (self.window, layout.grid, &self.matrix.names);
        let title = |axis: Axis| if axis == Axis::Truth { "Truth" } else { "Prediction" };
        scene.text(Text::new(title(self.rows.other()), (grid.centre().0, TITLE_PX / 2.0 - 2.0), theme.ink).bold());
        scene.text(
            Text::new(
                title(self.rows),
                (grid.left - layout.row_label_px - TITLE_PX / 2.0 - 8.0, grid.centre().1),
                theme.ink,
            )
            .bold()
            .upright(),
        );
        // Slightly smaller type is better than naming only every other class.
        let (step, size) = match layout.cell_px - 1.0 {
            room @ SMALLEST_LABEL_PX.. => (1, room.min(FONT_PX)),
            _ => ((1.5 * FONT_PX / layout.cell_px).ceil() as usize, FONT_PX),
        };
        let label =
            |place: usize, room: f64, at| Text::new(fitted(&names[place], size, room), at, theme.ink).sized(size);
        let shown = |first: usize| (first.next_multiple_of(step)..first + window.span).step_by(step);
        for row in shown(window.first_row) {
            let at = (grid.left - 6.0, layout.cell((row, 0)).centre().1);
            scene.text(label(row, layout.row_label_px, at).ending());
        }
        for column in shown(window.first_column) {
            let x = layout.cell((0, column)).centre().0;
            scene.text(if layout.has_upright_labels {
                label(column, layout.column_label_px, (x, grid.top - 6.0)).starting().upright()
            } else {
                label(column, layout.cell_px - 2.0, (x, grid.top - 6.0 - FONT_PX / 2.0))
            });
        }
        if layout.margin_px == 0.0 {
            return;
        }

        let margin = |axis: Axis| -> (&str, fn(&OneVsAll) -> f64) {
            if axis == Axis::Truth { ("Recall", OneVsAll::support) } else { ("Precision", OneVsAll::predicted) }
        };
        let score = |axis: Axis, place: usize| {
            let (counts, total) = (self.matrix.confusion.by_class()[place], margin(axis).1);
            if total(&counts) == 0.0 || self.matrix.classes[place].is_none() {
                "–".to_owned()
            } else {
                format!("{:.2}", counts.tp / total(&counts))
            }
        };
        let (right, below) = (grid.right() + layout.margin_px / 2.0 + 1.0, grid.bottom() + 13.0);
        scene.text(Text::new(margin(self.rows).0, (right, grid.top - 6.0 - FONT_PX / 2.0), theme.muted).sized(11.0));
        scene.text(
            Text::new(margin(self.rows.other()).0, (grid.left - 2.0, below), theme.muted)
                .sized(11.0)
                .ending()
                .kept_within(0.0, grid.right()),
        );
        for offset in 0..window.span {
            let (row, column) = (window.first_row + offset, window.first_column + offset);
            let (x, y) = layout.cell((row, column)).centre();
            scene.text(Text::new(score(self.rows, row), (right, y), theme.muted));
            scene.text_where_free([Text::new(score(self.rows.other(), column), (x, below), theme.muted)]);
        }
    }

    fn scales(&self, scene: &mut Scene, layout: &Layout, tops: [f64; 2], theme: &Theme) {
        let names = if self.less.is_some() { ["First is worse", "First is better"] } else { ["Wrong", "Right"] };
        let width = (layout.width / 2.0 - 16.0).min(170.0);
        let top = layout.height - SCALE_PX + 16.0;
        let shown = [true, false]
            .into_iter()
            .filter(|&is_good| tops[usize::from(is_good)] > 0.0 && !(is_good && self.hides_diagonal))
            .collect_vec();
        let start = (layout.grid.centre().0 - (width + 24.0) * shown.len() as f64 / 2.0 + 12.0)
            .min(layout.width - 2.0 * width - 26.0)
            .max(2.0);
        for (place, is_good) in shown.into_iter().enumerate() {
            let (left, index) = (start + place as f64 * (width + 24.0), usize::from(is_good));
            for step in (0..24).map(f64::from) {
                let colour = theme.surface.towards(
                    if is_good { theme.right } else { theme.wrong },
                    FAINTEST + (1.0 - FAINTEST) * step / 23.0,
                );
                scene.fill(Rect::new(left + step * width / 24.0, top, width / 24.0, 8.0), colour);
            }
            let label = |text: String, x: f64| Text::new(text, (x, top + 18.0), theme.muted).sized(11.0);
            scene.text(label("0".to_owned(), left).starting());
            scene.text(
                label(if self.less.is_some() { count(tops[index]) } else { percent(tops[index]) }, left + width)
                    .ending(),
            );
            scene.text_where_free([label(names[index].to_owned(), left + width * 0.45)]);
        }
    }
}
