//! A chart as a list of marks in CSS pixels, and the spots in it that can be pointed at.

use super::{Colour, Raster, Theme};
use crate::metrics::ClassId;

pub const FONT_PX: f64 = 12.0;

pub type Point = (f64, f64);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn new(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self { left, top, width, height }
    }

    pub fn right(&self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(&self) -> f64 {
        self.top + self.height
    }

    pub fn centre(&self) -> Point {
        (self.left + self.width / 2.0, self.top + self.height / 2.0)
    }

    pub fn inset(&self, by: f64) -> Self {
        Self::new(self.left + by, self.top + by, self.width - 2.0 * by, self.height - 2.0 * by)
    }

    pub fn contains(&self, (x, y): Point) -> bool {
        (self.left..self.right()).contains(&x) && (self.top..self.bottom()).contains(&y)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right() && other.left < self.right() && self.top < other.bottom() && other.top < self.bottom()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Start,
    Middle,
    End,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub text: String,
    /// On the text's midline.
    pub at: Point,
    pub align: Align,
    pub size: f64,
    pub colour: Colour,
    pub is_bold: bool,
    /// Reads from bottom to top.
    pub is_upright: bool,
}

/// A generous guess at a text's width, so that layout is the same on every backend and needs no font.
pub fn text_width(text: &str, size: f64) -> f64 {
    let ems = |c: char| match c {
        '\u{2068}' | '\u{2069}' => 0.0,
        'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '|' | '!' | ' ' => 0.3,
        'f' | 't' | 'r' | '(' | ')' | '-' | '/' => 0.4,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 0.95,
        '\u{1100}'.. if !('\u{1e00}'..'\u{2300}').contains(&c) => 1.1,
        c if c.is_uppercase() => 0.72,
        _ => 0.6,
    };
    text.chars().map(ems).sum::<f64>() * size
}

/// The text, with its middle cut out if need be. Names that share a long start often differ at the end.
pub fn fitted(text: &str, size: f64, room: f64) -> String {
    let chars: Vec<char> = text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
    let keeping = |count: usize| -> String {
        if count >= chars.len() {
            return chars.iter().collect();
        }
        chars[..count - count / 3].iter().chain(&['…']).chain(&chars[chars.len() - count / 3..]).collect()
    };
    let most = chars.len().min((room / size / 0.3) as usize + 1);
    (1..=most).rev().map(keeping).find(|text| text_width(text, size) <= room + 0.01).unwrap_or_else(|| keeping(0))
}

impl Text {
    pub fn new(text: impl Into<String>, at: Point, colour: Colour) -> Self {
        Self { text: text.into(), at, align: Align::Middle, size: FONT_PX, colour, is_bold: false, is_upright: false }
    }

    pub fn starting(self) -> Self {
        Self { align: Align::Start, ..self }
    }

    pub fn ending(self) -> Self {
        Self { align: Align::End, ..self }
    }

    pub fn sized(self, size: f64) -> Self {
        Self { size, ..self }
    }

    pub fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }

    pub fn upright(self) -> Self {
        Self { is_upright: true, ..self }
    }

    pub fn bounds(&self) -> Rect {
        let length = text_width(&self.text, self.size) * if self.is_bold { 1.05 } else { 1.0 };
        let before = length * [0.0, 0.5, 1.0][self.align as usize];
        if self.is_upright {
            Rect::new(self.at.0 - self.size / 2.0, self.at.1 + before - length, self.size, length)
        } else {
            Rect::new(self.at.0 - before, self.at.1 - self.size / 2.0, length, self.size)
        }
    }

    /// Slid sideways until it is between these edges.
    pub fn kept_within(mut self, left: f64, right: f64) -> Self {
        let bounds = self.bounds();
        self.at.0 += (left - bounds.left).max(0.0) - (bounds.right() - right).max(0.0);
        self
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// Snapped to the device's pixels, so that its edges are sharp.
    Fill(Rect, Colour),
    Line(Vec<Point>, f64, Colour),
    Area(Vec<Point>, Colour),
    Dot(Point, f64, Colour),
    Ring(Point, f64, Colour),
    Text(Text),
    Raster(Raster),
}

/// What clicking a spot is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Nothing,
    Candidate(usize),
    Class(ClassId),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hotspot {
    pub at: Point,
    pub target: Target,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub width: f64,
    pub height: f64,
    pub background: Colour,
    pub marks: Vec<Mark>,
    /// In the order in which the arrow keys visit them. Their texts are the chart's equivalent in words.
    pub hotspots: Vec<Hotspot>,
}

impl Scene {
    pub fn new(width: f64, height: f64, theme: &Theme) -> Self {
        Self { width, height, background: theme.surface, marks: Vec::new(), hotspots: Vec::new() }
    }

    /// With room all round, for a picture that stands alone.
    pub fn with_margin(mut self, margin: f64) -> Self {
        let shift = |point: &mut Point| *point = (point.0 + margin, point.1 + margin);
        for mark in &mut self.marks {
            match mark {
                Mark::Fill(rect, _) | Mark::Raster(Raster { rect, .. }) => {
                    (rect.left, rect.top) = (rect.left + margin, rect.top + margin)
                }
                Mark::Line(points, ..) | Mark::Area(points, _) => points.iter_mut().for_each(shift),
                Mark::Dot(at, ..) | Mark::Ring(at, ..) | Mark::Text(Text { at, .. }) => shift(at),
            }
        }
        self.hotspots.iter_mut().for_each(|hotspot| shift(&mut hotspot.at));
        Self { width: self.width + 2.0 * margin, height: self.height + 2.0 * margin, ..self }
    }

    pub fn fill(&mut self, rect: Rect, colour: Colour) {
        self.marks.push(Mark::Fill(rect, colour));
    }

    pub fn outline(&mut self, rect: Rect, thickness: f64, colour: Colour) {
        for (left, top) in [(rect.left, rect.top), (rect.right() - thickness, rect.bottom() - thickness)] {
            self.fill(Rect::new(rect.left, top, rect.width, thickness), colour);
            self.fill(Rect::new(left, rect.top, thickness, rect.height), colour);
        }
    }

    pub fn text(&mut self, text: Text) {
        self.marks.push(Mark::Text(text));
    }

    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.marks.iter().filter_map(|mark| if let Mark::Text(text) = mark { Some(text) } else { None })
    }

    /// Adds the first of these that is inside the scene and clear of all other text.
    pub fn text_where_free(&mut self, options: impl IntoIterator<Item = Text>) {
        let is_free = |text: &Text| {
            let bounds = text.bounds();
            bounds.top >= 0.0 && !self.texts().any(|other| other.bounds().overlaps(&bounds.inset(-1.0)))
        };
        let free = options.into_iter().map(|text| text.kept_within(0.0, self.width)).find(is_free);
        self.marks.extend(free.map(Mark::Text));
    }

    /// The hotspot nearest to a point, if any is near.
    pub fn hotspot_at(&self, (x, y): Point) -> Option<usize> {
        let distance = |index: &usize| (self.hotspots[*index].at.0 - x).hypot((self.hotspots[*index].at.1 - y) * 0.5);
        (0..self.hotspots.len())
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .filter(|index| distance(index) < 48.0)
    }
}
