//! A pair of axes with a legend, on which marks are placed by their data.

use itertools::Itertools;

use super::{
    Axis, Colour, Hotspot, Mark, Point, Rect, Scene, Target, Text, Theme,
    scene::{FONT_PX, fitted, text_width},
};

const LINE_PX: f64 = 18.0;
const MOST_LEGEND_ROWS: usize = 4;

pub struct Plot {
    pub scene: Scene,
    pub frame: Rect,
    x: Axis,
    y: Axis,
}

/// Writes the legend across the top, and returns its height.
pub fn legend(scene: &mut Scene, entries: &[(String, Colour)], size: f64, theme: &Theme) -> f64 {
    let (mut left, mut row, line) = (2.0, 0, size * 1.5);
    for (name, colour) in entries {
        let name = fitted(name, size, (scene.width - 24.0).min(22.0 * size));
        let width = text_width(&name, size) + 26.0;
        if left + width > scene.width + 10.0 {
            (left, row) = (2.0, row + 1);
        }
        if row == MOST_LEGEND_ROWS {
            return row as f64 * line;
        }
        let middle = (row as f64 + 0.5) * line;
        scene.marks.push(Mark::Dot((left + 5.0, middle), size / 2.8, *colour));
        scene.text(Text::new(name, (left + 14.0, middle), theme.ink).starting().sized(size));
        left += width;
    }
    if entries.is_empty() { 0.0 } else { (row + 1) as f64 * line }
}

impl Plot {
    /// The scene is as tall as its frame plus whatever the labels need.
    pub fn new(width: f64, frame_height: f64, x: Axis, y: Axis, entries: &[(String, Colour)], theme: &Theme) -> Self {
        let mut scene = Scene::new(width, 0.0, theme);
        let top = legend(&mut scene, entries, FONT_PX, theme) + 16.0;
        let y_ticks =
            y.ticks(if y.has_categories() { (frame_height / 14.0) as usize } else { (frame_height / 26.0) as usize });
        let label_room =
            y_ticks.iter().map(|(_, label)| text_width(label, FONT_PX)).fold(0.0, f64::max).min(width * 0.42);
        let left = label_room + 8.0 + if y.title.is_empty() { 0.0 } else { LINE_PX };
        let frame = Rect::new(left, top, (width - left - 12.0).max(1.0), frame_height);
        scene.height = frame.bottom() + 2.0 * LINE_PX + 6.0;

        for (value, label) in y_ticks {
            let level = frame.bottom() - y.share(value) * frame.height;
            scene.fill(Rect::new(frame.left, level - 0.5, frame.width, 1.0), theme.grid);
            let colour = if y.has_categories() { theme.ink } else { theme.muted };
            scene.text(Text::new(fitted(&label, FONT_PX, label_room), (frame.left - 6.0, level), colour).ending());
        }
        scene.fill(
            Rect::new(frame.left, frame.bottom() - 0.5, frame.width, 1.0),
            theme.muted.towards(theme.surface, 0.5),
        );
        for (value, label) in x.ticks(((frame.width / 44.0) as usize).min(16)) {
            let along = frame.left + x.share(value) * frame.width;
            scene.fill(Rect::new(along - 0.5, frame.bottom(), 1.0, 4.0), theme.muted.towards(theme.surface, 0.5));
            scene.text_where_free([Text::new(label, (along, frame.bottom() + 14.0), theme.muted)]);
        }
        let x_title = if x.is_log() { format!("{} (log scale)", x.title) } else { x.title.clone() };
        let title =
            Text::new(fitted(&x_title, FONT_PX, width), (frame.centre().0, frame.bottom() + 14.0 + LINE_PX), theme.ink);
        scene.text(title.kept_within(0.0, width));
        if y.is_log() {
            scene.text_where_free([Text::new("log scale", (frame.right(), frame.top - 8.0), theme.muted)
                .ending()
                .sized(11.0)]);
        }
        if !y.title.is_empty() {
            scene.text(
                Text::new(fitted(&y.title, FONT_PX, frame.height + 24.0), (8.0, frame.centre().1), theme.ink).upright(),
            );
        }
        Self { scene, frame, x, y }
    }

    pub fn place(&self, (x, y): Point) -> Point {
        (
            self.frame.left + self.x.share(x) * self.frame.width,
            self.frame.bottom() - self.y.share(y) * self.frame.height,
        )
    }

    fn place_all(&self, points: impl IntoIterator<Item = Point>) -> Vec<Point> {
        points.into_iter().map(|point| self.place(point)).collect()
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, width: f64, colour: Colour) {
        let points = self.place_all(points);
        self.scene.marks.extend((points.len() > 1).then_some(Mark::Line(points, width, colour)));
    }

    /// From each x's lower value to its upper.
    pub fn band(&mut self, spans: &[(f64, f64, f64)], colour: Colour) {
        let outline =
            spans.iter().map(|&(x, lower, _)| (x, lower)).chain(spans.iter().rev().map(|&(x, _, upper)| (x, upper)));
        self.scene.marks.push(Mark::Area(self.place_all(outline), colour));
    }

    pub fn bar(&mut self, from: Point, to: Point, colour: Colour) {
        let Some((from, to)) = self.place_all([from, to]).into_iter().collect_tuple() else { return };
        self.scene.fill(Rect::new(from.0 + 0.5, to.1, to.0 - from.0 - 1.0, from.1 - to.1), colour);
    }

    pub fn dot(&mut self, point: Point, radius: f64, colour: Colour) {
        self.scene.marks.push(Mark::Dot(self.place(point), radius, colour));
    }

    pub fn hotspot(&mut self, point: Point, target: Target, text: String) {
        self.scene.hotspots.push(Hotspot { at: self.place(point), target, text });
    }

    /// Small print above the frame, if there is room.
    pub fn remark(&mut self, text: &str, colour: Colour) {
        let at = (self.frame.left, self.frame.top - 8.0);
        self.scene.text_where_free([Text::new(text, at, colour).starting().sized(11.0)]);
    }

    /// A name by a point, on whichever side is free. It is left out if none is.
    pub fn label(&mut self, point: Point, text: &str, colour: Colour) {
        let (x, y) = self.place(point);
        let text = fitted(text, FONT_PX, self.frame.width.min(220.0));
        let sides = [y - 17.0, y + 17.0, y - 31.0].into_iter().filter(|&level| level < self.frame.bottom() - 6.0);
        let (left, right) = (self.frame.left + 2.0, self.scene.width);
        let before = self.scene.marks.len();
        self.scene
            .text_where_free(sides.map(|level| Text::new(&text, (x, level), colour).bold().kept_within(left, right)));
        // A veil behind the name keeps lines from running through it.
        if let Some(Mark::Text(label)) = self.scene.marks.get(before) {
            self.scene.marks.insert(before, Mark::Fill(label.bounds().inset(-1.0), self.scene.background.faded(0.75)));
        }
    }
}
