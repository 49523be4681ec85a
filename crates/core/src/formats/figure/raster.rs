//! Shapes to pixels, and pixels to PNG.

use std::collections::hash_map::Entry;
use std::io::Write;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use tiny_skia::{
    FillRule, LineJoin, Mask, Paint, Path, PathBuilder, Pixmap, PremultipliedColorU8, Stroke, StrokeDash, Transform,
};

use super::coverage::{Coverage, Stamp, blend};
use super::geometry::{Outline, Rect};
use super::{Color, Label, Mark, Point, Style, Surface};
use crate::budget::{Budget, Charge, Result, ensure, fault, out_of_memory};

/// A line with more points than this is drawn a segment at a time, which is faster and can be stopped.
const LONG_LINE: usize = 1000;
/// About what tiny-skia allocates for each point of a path that it fills or strokes.
const BYTES_FOR_A_POINT: usize = 256;
const MIDDLE_OF_A_PIXEL: f64 = 0.5;

pub struct Raster {
    pixmap: Pixmap,
    dpi: f64,
    clip: [Range<i32>; 2],
    mask: Mask,
    /// The text, if it is kept apart for a terminal to write.
    pub labels: Option<Vec<Label>>,
    charge: Charge,
}

impl Raster {
    pub fn new(budget: &Rc<Budget>, [width, height]: [usize; 2], dpi: f64, keeps_labels: bool) -> Result<Self> {
        // The colours, the clip's mask and a long line's coverage.
        let bytes = width * height * (size_of::<Color>() + 2);
        let charge = budget.charge(bytes)?;
        let size = tiny_skia::IntSize::from_wh(width as u32, height as u32).ok_or_else(|| out_of_memory(bytes))?;
        let pixmap = Pixmap::from_vec(filled(budget, width * height * size_of::<Color>(), 0)?, size);
        let mask = Mask::from_vec(filled(budget, width * height, u8::MAX)?, size);
        let (pixmap, mask) = pixmap.zip(mask).ok_or_else(|| out_of_memory(bytes))?;
        let clip = [0..width as i32, 0..height as i32];
        Ok(Self { pixmap, dpi, clip, mask, labels: keeps_labels.then(Vec::new), charge })
    }

    pub fn size(&self) -> [usize; 2] {
        [self.pixmap.width() as usize, self.pixmap.height() as usize]
    }

    /// Premultiplied.
    pub fn pixels(&self) -> &[Color] {
        self.pixmap.data().as_chunks().0
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let plain = |pixel: &PremultipliedColorU8| {
            let color = pixel.demultiply();
            [color.red(), color.green(), color.blue(), color.alpha()]
        };
        encode_png(self.charge.budget(), self.size(), self.dpi, self.pixmap.pixels().iter().map(plain))
    }

    fn fill(&mut self, path: &Path, color: Color, is_smooth: bool, rule: FillRule) {
        if color[3] > 0 {
            self.pixmap.fill_path(path, &paint(color, is_smooth), rule, Transform::identity(), Some(&self.mask));
        }
    }

    fn stroke(&mut self, path: &Path, style: &Style, dash_offset: f64) {
        let dashes: Vec<f32> = style.dashes.iter().map(|&dash| dash as f32).collect();
        let stroke = Stroke {
            width: style.width as f32,
            line_join: if style.is_closed { LineJoin::Miter } else { LineJoin::Round },
            dash: StrokeDash::new(dashes, dash_offset as f32),
            ..Stroke::default()
        };
        self.pixmap.stroke_path(path, &paint(style.stroke, true), &stroke, Transform::identity(), Some(&self.mask));
    }

    fn long_dashed_line(&mut self, outline: &Outline, style: &Style) -> Result<()> {
        const STRETCH: usize = 64;
        let period: f64 = style.dashes.iter().sum();
        let style = Style { is_closed: false, ..style.clone() };
        for piece in outline.pieces() {
            let mut travelled = 0.0;
            for start in (0..piece.len() - 1).step_by(STRETCH) {
                self.charge.budget().poll()?;
                let stretch = &piece[start..piece.len().min(start + STRETCH + 1)];
                to_path([stretch], |_| false).inspect(|path| self.stroke(path, &style, travelled % period));
                travelled += stretch.array_windows().map(|[a, b]| (a[0] - b[0]).hypot(a[1] - b[1])).sum::<f64>();
            }
        }
        Ok(())
    }

    fn long_line(&mut self, outline: &Outline, style: &Style) -> Result<()> {
        let size = self.size();
        let budget = self.charge.budget();
        let mut coverage = Coverage { cells: filled(budget, size[0] * size[1], 0)?, size };
        for piece in outline.pieces() {
            let closing = style.is_closed.then(|| [piece[piece.len() - 1], piece[0]]);
            for [from, to] in piece.array_windows().copied().chain(closing) {
                budget.step()?;
                coverage.add(from, to, style.width);
            }
        }
        let pixels = self.pixmap.data_mut().as_chunks_mut().0.iter_mut();
        for ((pixel, covered), allowed) in pixels.zip(coverage.cells).zip(self.mask.data()) {
            blend(pixel, style.stroke, covered & allowed);
        }
        Ok(())
    }
}

impl Surface for Raster {
    fn clip(&mut self, area: Rect) -> Result<()> {
        self.charge.budget().poll()?;
        let [columns, rows] = [0, 1].map(|axis| area.low[axis] as usize..area.high[axis] as usize);
        self.clip = [&columns, &rows].map(|range| range.start as i32..range.end as i32);
        self.mask.clear();
        let lines = self.mask.data_mut().chunks_mut(self.pixmap.width() as usize).take(rows.end).skip(rows.start);
        lines.for_each(|line| line[columns.clone()].fill(u8::MAX));
        Ok(())
    }

    fn path(&mut self, outline: &Outline, style: &Style) -> Result<()> {
        /// Filling cannot be stopped, and takes time with the square of the edges that cross one row.
        const MOST_EDGES_IN_A_ROW: f64 = 30_000.0;
        self.charge.budget().poll()?;
        let is_long = outline.points().len() > LONG_LINE;
        let is_filled = style.fill[3] > 0;
        let is_stroked = style.stroke[3] > 0;
        if is_filled || !is_long {
            let _scratch = self.charge.budget().charge(outline.points().len() * BYTES_FOR_A_POINT)?;
            let Some(path) = to_path(outline.pieces(), |_| style.is_closed) else { return Ok(()) };
            let climb: f64 = outline.pieces().flat_map(<[_]>::array_windows).map(|[a, b]| (a[1] - b[1]).abs()).sum();
            let edges_in_a_row = climb / f64::from(path.bounds().height()).max(1.0);
            ensure!(edges_in_a_row <= MOST_EDGES_IN_A_ROW, Overflow, "this shape is too intricate to fill");
            self.fill(&path, style.fill, style.is_smooth, FillRule::EvenOdd);
            if is_stroked && !is_long {
                self.stroke(&path, style, 0.0);
            }
        }
        match is_long && is_stroked {
            true if style.dashes.is_empty() => self.long_line(outline, style),
            true => self.long_dashed_line(outline, style),
            false => Ok(()),
        }
    }

    fn marks(&mut self, shape: &Outline, width: f64, marks: &mut dyn Iterator<Item = Mark>) -> Result<()> {
        /// Positions and sizes are rounded to this many steps in a pixel, so that stamps can be used again.
        const STEPS: f64 = 4.0;
        const MOST_STAMP_BYTES: usize = 1 << 23;
        let Some(shape) = to_path(shape.pieces(), |piece| piece.first() == piece.last()) else { return Ok(()) };
        let budget = self.charge.budget();
        let columns = self.size()[0];
        let mut stamps = HashMap::<[i32; 3], Stamp>::default();
        let held = budget.charge(0)?;
        let pixels = self.pixmap.data_mut().as_chunks_mut().0;
        for mark in marks {
            budget.step()?;
            if held.bytes() > MOST_STAMP_BYTES {
                stamps.clear();
                held.resize(0)?;
            }
            // The half pixel is the one by which sharp lines are moved, so a marker is centred on its line.
            let steps = mark.centre.map(|at| ((at + MIDDLE_OF_A_PIXEL) * STEPS).round() as i32);
            let [x, y] = steps.map(|at| at.rem_euclid(STEPS as i32));
            let key = [x, y, (mark.size * STEPS).ceil() as i32];
            let stamp = match stamps.entry(key) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => {
                    let stamp = stamp(budget, &shape, key.map(|steps| f64::from(steps) / STEPS), width)?;
                    held.resize(held.bytes() + stamp.bytes())?;
                    place.insert(stamp)
                }
            };
            let at = steps.map(|at| at.div_euclid(STEPS as i32));
            stamp.press(pixels, columns, &self.clip, at, [mark.fill, mark.stroke]);
        }
        Ok(())
    }

    fn image(&mut self, pixels: &[Color], width: usize, [left, top]: [usize; 2]) -> Result<()> {
        let columns = self.size()[0];
        let lines = self.pixmap.data_mut().as_chunks_mut().0.chunks_mut(columns).zip(self.mask.data().chunks(columns));
        for ((line, mask), source) in lines.skip(top).zip(pixels.chunks(width)) {
            self.charge.budget().step()?;
            let targets = line.iter_mut().zip(mask).skip(left);
            targets.zip(source).for_each(|((pixel, &allowed), &color)| blend(pixel, color, allowed));
        }
        Ok(())
    }

    fn label(&mut self, label: Label) -> Result<()> {
        const SLANT: f32 = 0.2;
        if let Some(labels) = &mut self.labels {
            let bytes: usize = label.runs.iter().map(|run| size_of_val(run) + run.text().len()).sum();
            self.charge.resize(self.charge.bytes() + 2 * size_of::<Label>() + bytes)?;
            labels.push(label);
            return Ok(());
        }
        let mut pen = -label.anchor * label.runs.iter().map(|run| run.width()).sum::<Result<f64>>()?;
        // A baseline on the edge of a pixel keeps the letters sharp.
        let [x, y] = label.at.map(|at| at.round() as f32);
        let line = Transform::from_translate(x, y).pre_rotate(-label.angle as f32);
        for run in &label.runs {
            let (face, unit) = run.face()?;
            let slant = if run.is_italic { SLANT } else { 0.0 };
            for (glyph, advance) in run.glyphs(&face) {
                self.charge.budget().poll()?;
                let mut letter = Letter(PathBuilder::new());
                face.outline_glyph(glyph, &mut letter);
                let size = unit as f32;
                let placed = Transform::from_row(size, 0.0, slant * size, -size, pen as f32, -run.rise as f32);
                if let Some(path) = letter.0.finish().and_then(|path| path.transform(line.pre_concat(placed))) {
                    self.fill(&path, label.color, true, FillRule::Winding);
                }
                pen += advance * unit;
            }
        }
        Ok(())
    }
}

fn filled(budget: &Budget, count: usize, byte: u8) -> Result<Vec<u8>> {
    let mut bytes = budget.try_vec(count)?;
    bytes.resize(count, byte);
    Ok(bytes)
}

fn paint([red, green, blue, alpha]: Color, anti_alias: bool) -> Paint<'static> {
    let mut paint = Paint { anti_alias, ..Paint::default() };
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

fn to_path<'a>(pieces: impl IntoIterator<Item = &'a [Point]>, is_closed: impl Fn(&[Point]) -> bool) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for piece in pieces {
        builder.move_to(piece[0][0] as f32, piece[0][1] as f32);
        piece[1..].iter().for_each(|&[x, y]| builder.line_to(x as f32, y as f32));
        if is_closed(piece) {
            builder.close();
        }
    }
    builder.finish()
}

/// The marker of a size, with its centre at (`x`, `y`) within a pixel.
fn stamp(budget: &Budget, shape: &Path, [x, y, size]: [f64; 3], width: f64) -> Result<Stamp> {
    /// Two masks, and the stamp's list of pixels with room to grow.
    const BYTES_FOR_A_PIXEL: usize = 16;
    // A mitred corner sticks out by up to twice the width. The rounding and the centre's place add a pixel each.
    let reach = (size + 2.0 * width) as usize + 2;
    let side = 2 * reach + 1;
    budget.admit(side * side * BYTES_FOR_A_PIXEL)?;
    let size = size as f32;
    let centre = [x, y].map(|at| (reach as f64 + at) as f32);
    let inside = shape.clone().transform(Transform::from_row(size, 0.0, 0.0, size, centre[0], centre[1]));
    let pen = Stroke { width: width as f32, ..Stroke::default() };
    let edge = inside.as_ref().filter(|_| width > 0.0).and_then(|path| path.stroke(&pen, 1.0));
    let cover = |path: Option<Path>| -> Result<Mask> {
        let mut mask = Mask::new(side as u32, side as u32).ok_or_else(|| out_of_memory(side * side))?;
        path.inspect(|path| mask.fill_path(path, FillRule::Winding, true, Transform::identity()));
        Ok(mask)
    };
    Ok(Stamp::new(cover(inside)?.data(), cover(edge)?.data(), reach))
}

pub fn encode_png(
    budget: &Budget,
    [width, height]: [usize; 2],
    dpi: f64,
    mut pixels: impl Iterator<Item = Color>,
) -> Result<Vec<u8>> {
    const METRES_IN_AN_INCH: f64 = 0.0254;
    let failed = |error: png::EncodingError| fault!(Value, "cannot make a PNG: {error}");
    budget.admit(width * height * size_of::<Color>())?;
    let mut bytes = Vec::new();
    let density = (dpi / METRES_IN_AN_INCH).round() as u32;
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: density, yppu: density, unit: png::Unit::Meter }));
    let mut writer = encoder.write_header().map_err(failed)?;
    let mut stream = writer.stream_writer().map_err(failed)?;
    for _ in 0..height {
        budget.poll()?;
        let row: Vec<Color> = pixels.by_ref().take(width).collect();
        stream.write_all(row.as_flattened()).map_err(|error| failed(error.into()))?;
    }
    stream.finish().map_err(failed)?;
    writer.finish().map_err(failed)?;
    Ok(bytes)
}

struct Letter(PathBuilder);

impl ttf_parser::OutlineBuilder for Letter {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
