//! Figures as PNG, as SVG and as text for a terminal. A [`Canvas`] knows shapes, and nothing of axes or data.
//!
//! Callers give points (1/72 inch) with y upwards. A [`Surface`] gets pixels with y downwards, and only
//! coordinates that are finite and near the picture.

pub mod contour;
mod coverage;
pub mod font;
mod geometry;
mod raster;
pub mod resample;
mod svg;
mod terminal;

use std::rc::Rc;

use self::font::Run;
use self::geometry::{Outline, Rect};
use self::raster::Raster;
use self::svg::Svg;
pub use self::terminal::{CELL, on_screen};
use crate::budget::{Budget, Charge, Result, ensure};

const POINTS_IN_AN_INCH: f64 = 72.0;
const LONGEST_SIDE: f64 = 16384.0;
/// No line is wider, and no letter or marker larger, than this many pixels.
const LARGEST_DETAIL: f64 = 4096.0;

pub type Point = [f64; 2];
/// Red, green, blue and alpha, not premultiplied. Nothing is drawn with an alpha of 0.
pub type Color = [u8; 4];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Png,
    Svg,
    /// Pixels for the shapes, and a terminal's own characters for the text.
    Cells,
}

#[derive(Clone, Default)]
pub struct Style {
    pub fill: Color,
    pub stroke: Color,
    pub width: f64,
    /// Lengths that are drawn and skipped in turn.
    pub dashes: Vec<f64>,
    pub is_closed: bool,
    /// Without smoothing, shapes that share an edge leave no seam.
    pub is_smooth: bool,
}

/// One copy of a marker's outline.
#[derive(Clone, Copy)]
pub struct Mark {
    pub centre: Point,
    pub size: f64,
    pub fill: Color,
    pub stroke: Color,
}

/// A line of text. The share `anchor` of its width lies before `at`, which is on its baseline.
pub struct Label {
    pub runs: Vec<Run>,
    pub at: Point,
    pub anchor: f64,
    /// Degrees, anticlockwise.
    pub angle: f64,
    pub color: Color,
}

trait Surface {
    fn clip(&mut self, area: Rect) -> Result<()>;
    fn path(&mut self, outline: &Outline, style: &Style) -> Result<()>;
    /// `shape` is about one unit across, and is scaled by each mark's size.
    fn marks(&mut self, shape: &Outline, width: f64, marks: &mut dyn Iterator<Item = Mark>) -> Result<()>;
    fn image(&mut self, pixels: &[Color], width: usize, corner: [usize; 2]) -> Result<()>;
    fn label(&mut self, label: Label) -> Result<()>;
}

enum Target {
    Raster(Raster),
    Svg(Svg),
}

pub struct Canvas {
    target: Target,
    budget: Rc<Budget>,
    /// The top left corner, in points.
    origin: Point,
    /// Pixels in a point.
    scale: f64,
    whole: Rect,
    clip: Rect,
}

impl Canvas {
    /// `area` is left, bottom, right and top.
    pub fn new(budget: &Rc<Budget>, format: Format, area: [f64; 4], dpi: f64) -> Result<Self> {
        let [left, bottom, right, top] = area;
        let scale = dpi / POINTS_IN_AN_INCH;
        // The nudge keeps a side that rounding left just short of a whole number from losing a pixel.
        let [width, height] = [right - left, top - bottom].map(|side| (side * scale + 1e-6).floor());
        ensure!(
            scale > 0.0 && [width, height].iter().all(|side| (1.0..=LONGEST_SIDE).contains(side)),
            Value,
            "a picture of {width} by {height} pixels cannot be drawn; each side must be from 1 to {LONGEST_SIDE}"
        );
        let size = [width as usize, height as usize];
        let target = match format {
            Format::Svg => Target::Svg(Svg::new(budget, size, dpi)?),
            _ => Target::Raster(Raster::new(budget, size, dpi, format == Format::Cells)?),
        };
        let whole = Rect { low: [0.0; 2], high: [width, height] };
        Ok(Self { target, budget: Rc::clone(budget), origin: [left, top], scale, whole, clip: whole })
    }

    fn surface(&mut self) -> &mut dyn Surface {
        match &mut self.target {
            Target::Raster(raster) => raster,
            Target::Svg(svg) => svg,
        }
    }

    fn placement(&self) -> impl Fn(Point) -> Point + use<> {
        let [left, top] = self.origin;
        let scale = self.scale;
        move |[x, y]| [(x - left) * scale, (top - y) * scale]
    }

    /// A length in pixels. NaN gives 0.
    fn length(scale: f64, points: f64) -> f64 {
        if points > 0.0 { (points * scale).min(LARGEST_DETAIL) } else { 0.0 }
    }

    /// Keeps later drawing inside the box between two corners, or with none, anywhere.
    pub fn clip(&mut self, corners: Option<[Point; 2]>) -> Result<()> {
        let area = corners.map_or(self.whole, |corners| self.whole.pixels_between(corners.map(self.placement())));
        if std::mem::replace(&mut self.clip, area) == area { Ok(()) } else { self.surface().clip(area) }
    }

    /// A point that is not finite ends one piece of the path. Pieces that overlap are filled by the even-odd rule.
    pub fn path(&mut self, points: &[Point], mut style: Style) -> Result<()> {
        const SHORTEST_DASH: f64 = 0.1;
        style.width = Self::length(self.scale, style.width);
        style.dashes.iter_mut().for_each(|dash| *dash = Self::length(self.scale, *dash).max(SHORTEST_DASH));
        if style.width == 0.0 {
            style.stroke = Color::default();
        }
        // The cut edges and their corners must stay out of sight.
        let view = self.clip.grown(2.0 * style.width + 2.0);
        let mut outline = Outline::new(&self.budget, points.iter().copied().map(self.placement()))?;
        outline = if style.is_closed { outline.area_within(view)? } else { outline.lines_within(view)? };
        outline = outline.thinned()?;
        if matches!(self.target, Target::Raster(_)) && outline.is_upright_and_simple(style.is_closed) {
            // Whole pixels are sharp, but a hairline must not grow much bolder for it.
            let boldest = style.width.max(0.3) * 1.5;
            style.width = style.width.round().max(1.0).min(boldest);
            outline.snap(if style.stroke[3] == 0 { 0.0 } else { style.width });
        }
        if outline.points().is_empty() { Ok(()) } else { self.surface().path(&outline, &style) }
    }

    /// Draws `shape` at each mark. A piece of it that ends where it starts is filled.
    pub fn marks(&mut self, shape: &[Point], width: f64, marks: impl Iterator<Item = Mark>) -> Result<()> {
        const MOST_CORNERS: usize = 1000;
        ensure!(shape.len() <= MOST_CORNERS, Value, "a marker can have at most {MOST_CORNERS} corners");
        let upright = shape.iter().map(|[x, y]| [x.clamp(-1.0, 1.0), -y.clamp(-1.0, 1.0)]);
        let shape = Outline::new(&self.budget, upright)?;
        let place = self.placement();
        let scale = self.scale;
        let clip = self.clip;
        let width = Self::length(scale, width);
        let mut marks = marks
            .map(|mark| Mark { centre: place(mark.centre), size: Self::length(scale, mark.size), ..mark })
            .filter(|mark| mark.size > 0.0 && clip.grown(mark.size + width).contains(mark.centre));
        self.surface().marks(&shape, width, &mut marks)
    }

    /// Copies rows of pixels, top first, with their top left corner at the pixel nearest to `corner`.
    pub fn image(&mut self, pixels: &[Color], width: usize, corner: Point) -> Result<()> {
        let corner = self.placement()(corner).map(|at| at.round().clamp(0.0, LONGEST_SIDE) as usize);
        if pixels.is_empty() { Ok(()) } else { self.surface().image(pixels, width, corner) }
    }

    pub fn label(&mut self, mut label: Label) -> Result<()> {
        label.at = self.placement()(label.at);
        for run in &mut label.runs {
            run.size = Self::length(self.scale, run.size);
            run.rise = Self::length(self.scale, run.rise.abs()).copysign(run.rise);
        }
        let is_near = self.whole.grown(LONGEST_SIDE).contains(label.at) && label.angle.is_finite();
        if is_near { self.surface().label(label) } else { Ok(()) }
    }

    /// The file's contents, and the charge for them.
    pub fn encode(&self) -> Result<(Vec<u8>, Charge)> {
        let bytes = match &self.target {
            Target::Raster(raster) => raster.png()?,
            Target::Svg(svg) => svg.document()?,
        };
        let charge = self.budget.charge(bytes.len())?;
        Ok((bytes, charge))
    }
}
