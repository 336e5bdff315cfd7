//! Painting a scene with plotters.

use plotters::{
    prelude::{DrawingBackend, FontStyle, FontTransform, IntoFont, RGBAColor, SVGBackend, ShapeStyle},
    style::text_anchor::{HPos, Pos, VPos},
};

use super::{Colour, Mark, Point, Rect, Scene};

/// plotters has only whole coordinates, so it is given finer ones and the backend is scaled down to match.
pub const UNITS_PER_CSS_PX: f64 = 24.0;
const FONT: &str = "Inter, system-ui, sans-serif";
/// plotters divides font sizes by this in SVG.
const SVG_FONT_FACTOR: f64 = 1.24;

/// A grid of coloured squares too fine to draw one by one.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster {
    pub rect: Rect,
    pub side: usize,
    /// Row after row; transparent where empty.
    pub rgba: Vec<u8>,
}

impl Raster {
    fn squares(&self) -> impl Iterator<Item = Mark> {
        let size = self.rect.width / self.side as f64;
        self.rgba.as_chunks::<4>().0.iter().enumerate().filter(|(_, [.., alpha])| *alpha > 0).map(
            move |(index, &[red, green, blue, _])| {
                let (left, top) = (
                    self.rect.left + (index % self.side) as f64 * size,
                    self.rect.top + (index / self.side) as f64 * size,
                );
                Mark::Fill(Rect::new(left, top, size, size), Colour { rgb: [red, green, blue], alpha: 1.0 })
            },
        )
    }
}

fn units(css_px: f64) -> i32 {
    (css_px * UNITS_PER_CSS_PX).round() as i32
}

fn placed(&(x, y): &Point) -> (i32, i32) {
    (units(x), units(y))
}

fn rgba(Colour { rgb: [red, green, blue], alpha }: Colour) -> RGBAColor {
    RGBAColor(red, green, blue, alpha)
}

fn stroke(colour: Colour, css_px: f64) -> ShapeStyle {
    ShapeStyle { color: rgba(colour), filled: false, stroke_width: units(css_px) as u32 }
}

fn paint_mark<B: DrawingBackend>(
    backend: &mut B,
    mark: &Mark,
    pixel_ratio: f64,
    font_factor: f64,
) -> Result<(), String> {
    let painted = match mark {
        Mark::Fill(rect, colour) => {
            let snapped = |start: f64, length: f64| {
                let first = (start * pixel_ratio).round();
                [first, ((start + length) * pixel_ratio).round().max(first + 1.0)]
                    .map(|pixel| units(pixel / pixel_ratio))
            };
            let ([left, right], [top, bottom]) = (snapped(rect.left, rect.width), snapped(rect.top, rect.height));
            backend.draw_rect((left, top), (right, bottom), &rgba(*colour), true)
        }
        Mark::Line(points, width, colour) => backend.draw_path(points.iter().map(placed), &stroke(*colour, *width)),
        Mark::Area(points, colour) => backend.fill_polygon(points.iter().map(placed), &rgba(*colour)),
        Mark::Dot(at, radius, colour) => backend.draw_circle(placed(at), units(*radius) as u32, &rgba(*colour), true),
        Mark::Ring(at, radius, colour) => {
            backend.draw_circle(placed(at), units(*radius) as u32, &stroke(*colour, 1.75), false)
        }
        Mark::Text(text) => {
            let font = (FONT, text.size * UNITS_PER_CSS_PX * font_factor).into_font();
            let font = font.style(if text.is_bold { FontStyle::Bold } else { FontStyle::Normal });
            let font = font.transform(if text.is_upright { FontTransform::Rotate270 } else { FontTransform::None });
            let anchor = Pos::new([HPos::Left, HPos::Center, HPos::Right][text.align as usize], VPos::Center);
            // XML has no way to write a control character.
            let printable = text.text.replace(char::is_control, " ");
            backend.draw_text(&printable, &font.color(&rgba(text.colour)).pos(anchor), placed(&text.at))
        }
        Mark::Raster(raster) => {
            return raster.squares().try_for_each(|square| paint_mark(backend, &square, pixel_ratio, font_factor));
        }
    };
    painted.map_err(|error| error.to_string())
}

fn background(scene: &Scene) -> Mark {
    Mark::Fill(Rect::new(0.0, 0.0, scene.width + 1.0, scene.height + 1.0), scene.background)
}

/// Paints on a backend that is scaled by 1 / [`UNITS_PER_CSS_PX`]. Rasters go to `blit`, which is far quicker.
pub fn paint(
    scene: &Scene,
    backend: &mut impl DrawingBackend,
    pixel_ratio: f64,
    mut blit: impl FnMut(&Raster),
) -> Result<(), String> {
    [&background(scene)].into_iter().chain(&scene.marks).try_for_each(|mark| {
        if let Mark::Raster(raster) = mark {
            blit(raster);
            return Ok(());
        }
        paint_mark(backend, mark, pixel_ratio, 1.0)
    })
}

pub fn to_svg(scene: &Scene) -> Result<String, String> {
    let (mut svg, size) = (String::new(), (units(scene.width) as u32, units(scene.height) as u32));
    let mut backend = SVGBackend::with_string(&mut svg, size);
    [&background(scene)]
        .into_iter()
        .chain(&scene.marks)
        .try_for_each(|mark| paint_mark(&mut backend, mark, 4.0, SVG_FONT_FACTOR))?;
    drop(backend);
    // The view box keeps the fine units, and the picture gets its real size.
    let real_size = format!("width=\"{:.0}\" height=\"{:.0}\"", scene.width, scene.height);
    Ok(svg.replacen(&format!("width=\"{}\" height=\"{}\"", size.0, size.1), &real_size, 1))
}
