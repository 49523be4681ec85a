//! Shapes as SVG elements. Text stays text, and is escaped.

use std::collections::hash_map::Entry;
use std::fmt::{self, Display, Write};
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::geometry::{Outline, Rect};
use super::raster::encode_png;
use super::{Color, Label, Mark, POINTS_IN_AN_INCH, Point, Style, Surface, font};
use crate::budget::{Budget, Charge, Result};

/// More than any tag takes, apart from its text, its path data or its image.
const LONGEST_TAG: usize = 512;

/// The document so far, in which a group for the current clip is always open.
pub struct Svg {
    text: String,
    dpi: f64,
    last_id: usize,
    charge: Charge,
}

impl Svg {
    pub fn new(budget: &Rc<Budget>, [width, height]: [usize; 2], dpi: f64) -> Result<Self> {
        let mut svg = Self { text: String::new(), dpi, last_id: 0, charge: budget.charge(0)? };
        let [wide, high] = [width, height].map(|pixels| Number(pixels as f64 * POINTS_IN_AN_INCH / dpi));
        svg.write(format_args!(
            "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" \
             xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"{wide}pt\" height=\"{high}pt\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"'{}', Verdana, sans-serif\" fill-rule=\"evenodd\">\n<g>\n",
            font::FAMILY
        ))?;
        Ok(svg)
    }

    pub fn document(&self) -> Result<Vec<u8>> {
        let mut bytes = self.charge.budget().try_vec(self.text.len() + LONGEST_TAG)?;
        bytes.extend_from_slice(self.text.as_bytes());
        bytes.extend_from_slice(b"</g>\n</svg>\n");
        Ok(bytes)
    }

    fn reserve(&mut self, bytes: usize) -> Result<()> {
        self.charge.budget().step()?;
        self.charge.budget().reserve_text(&mut self.text, bytes)?;
        self.charge.resize(self.text.capacity())
    }

    fn write(&mut self, piece: fmt::Arguments) -> Result<()> {
        self.reserve(LONGEST_TAG)?;
        // Writing to a string cannot fail.
        let _ = self.text.write_fmt(piece);
        Ok(())
    }

    fn new_id(&mut self) -> usize {
        self.last_id += 1;
        self.last_id
    }

    fn path_data(&mut self, outline: &Outline, scale: f64, is_closed: impl Fn(&[Point]) -> bool) -> Result<()> {
        self.write(format_args!(" d=\""))?;
        for piece in outline.pieces() {
            for (number, point) in piece.iter().enumerate() {
                let [x, y] = point.map(|at| Number(at * scale));
                self.write(format_args!("{}{x} {y}", if number == 0 { 'M' } else { ' ' }))?;
            }
            self.text.extend(is_closed(piece).then_some('Z'));
        }
        self.write(format_args!("\"/>"))
    }
}

impl Surface for Svg {
    fn clip(&mut self, Rect { low: [x, y], high }: Rect) -> Result<()> {
        let id = self.new_id();
        let width = high[0] - x;
        let height = high[1] - y;
        self.write(format_args!(
            "</g>\n<clipPath id=\"c{id}\">\
             <rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"/></clipPath>\n\
             <g clip-path=\"url(#c{id})\">\n"
        ))
    }

    fn path(&mut self, outline: &Outline, style: &Style) -> Result<()> {
        self.write(format_args!("<path{}", Paint("fill", style.fill)))?;
        if style.stroke[3] > 0 {
            self.write(format_args!("{} stroke-width=\"{}\"", Paint("stroke", style.stroke), Number(style.width)))?;
            self.text += if style.is_closed { "" } else { " stroke-linejoin=\"round\"" };
            for (number, &dash) in style.dashes.iter().enumerate() {
                self.write(format_args!("{}{}", if number == 0 { " stroke-dasharray=\"" } else { " " }, Number(dash)))?;
            }
            self.text += if style.dashes.is_empty() { "" } else { "\"" };
        }
        self.text += if style.is_smooth { "" } else { " shape-rendering=\"crispEdges\"" };
        self.path_data(outline, 1.0, |_| style.is_closed)?;
        self.write(format_args!("\n"))
    }

    fn marks(&mut self, shape: &Outline, width: f64, marks: &mut dyn Iterator<Item = Mark>) -> Result<()> {
        let mut sizes = foldhash::HashMap::default();
        let held = self.charge.budget().charge(0)?;
        let mut colors = None;
        self.write(format_args!("<g stroke-width=\"{}\"><g>\n", Number(width)))?;
        for mark in marks {
            let tenths = (mark.size * 10.0).ceil() as u32;
            if let Entry::Vacant(place) = sizes.entry(tenths) {
                let id = self.new_id();
                held.resize(held.bytes() + 4 * size_of::<(u32, usize)>())?;
                place.insert(id);
                self.write(format_args!("<defs><path id=\"m{id}\""))?;
                self.path_data(shape, f64::from(tenths) / 10.0, |piece| piece.first() == piece.last())?;
                self.text += "</defs>\n";
            }
            let own_colors = Some([mark.fill, mark.stroke]);
            if own_colors != colors {
                colors = own_colors;
                self.write(format_args!("</g><g{}{}>\n", Paint("fill", mark.fill), Paint("stroke", mark.stroke)))?;
            }
            let [x, y] = mark.centre.map(Number);
            self.write(format_args!("<use xlink:href=\"#m{}\" x=\"{x}\" y=\"{y}\"/>\n", sizes[&tenths]))?;
        }
        self.write(format_args!("</g></g>\n"))
    }

    fn image(&mut self, pixels: &[Color], width: usize, [x, y]: [usize; 2]) -> Result<()> {
        let height = pixels.len() / width;
        let png = encode_png(self.charge.budget(), [width, height], self.dpi, pixels.iter().copied())?;
        self.write(format_args!(
            "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" xlink:href=\"data:image/png;base64,"
        ))?;
        self.reserve(2 * png.len())?;
        BASE64_STANDARD.encode_string(png, &mut self.text);
        self.write(format_args!("\"/>\n"))
    }

    fn label(&mut self, label: Label) -> Result<()> {
        let Some(size) = label.runs.first().map(|run| run.size) else { return Ok(()) };
        let [x, y] = label.at.map(Number);
        let fill = Paint("fill", label.color);
        let anchor = ["start", "middle", "end"][((label.anchor * 2.0) as usize).min(2)];
        self.write(format_args!(
            "<text x=\"{x}\" y=\"{y}\" font-size=\"{}\" text-anchor=\"{anchor}\"{fill} xml:space=\"preserve\"",
            Number(size)
        ))?;
        if label.angle != 0.0 {
            self.write(format_args!(" transform=\"rotate({} {x} {y})\"", Number(-label.angle % 360.0)))?;
        }
        self.text += ">";
        let mut rise = 0.0;
        for run in &label.runs {
            let attributes = [
                (run.size != size).then(|| format!(" font-size=\"{}\"", Number(run.size))),
                (run.rise != rise).then(|| format!(" dy=\"{}\"", Number(rise - run.rise))),
                run.is_bold.then(|| " font-weight=\"bold\"".to_owned()),
                run.is_italic.then(|| " font-style=\"italic\"".to_owned()),
            ];
            let attributes: String = attributes.into_iter().flatten().collect();
            self.reserve("&amp;".len() * run.text().len() + LONGEST_TAG)?;
            let text = run.text().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            match attributes.is_empty() {
                true => self.text += &text,
                false => self.write(format_args!("<tspan{attributes}>{text}</tspan>"))?,
            }
            rise = run.rise;
        }
        self.write(format_args!("</text>\n"))
    }
}

/// A coordinate to two decimals. Going through an integer is several times as fast as printing a float.
#[derive(Clone, Copy)]
struct Number(f64);

impl Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let hundredths = (self.0 * 100.0).round() as i64;
        let sign = if hundredths < 0 { "-" } else { "" };
        let size = hundredths.unsigned_abs();
        match (size / 100, size % 100) {
            (whole, 0) => write!(formatter, "{sign}{whole}"),
            (whole, part) => write!(formatter, "{sign}{whole}.{}{}", part / 10, part % 10),
        }
    }
}

/// The attributes that give `fill` or `stroke` a colour.
struct Paint(&'static str, Color);

impl Display for Paint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self(name, [red, green, blue, alpha]) = *self;
        if alpha == 0 {
            return write!(formatter, " {name}=\"none\"");
        }
        write!(formatter, " {name}=\"#{red:02x}{green:02x}{blue:02x}\"")?;
        match alpha {
            u8::MAX => Ok(()),
            _ => write!(formatter, " {name}-opacity=\"{:.3}\"", f64::from(alpha) / 255.0),
        }
    }
}
