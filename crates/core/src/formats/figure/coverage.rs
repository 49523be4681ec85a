//! Drawing a million things: long lines and repeated markers go straight to pixels, without a path each.

use std::ops::Range;

use super::{Color, Point};

/// Lays `color`, thinned to `coverage`, over a premultiplied pixel.
#[inline]
pub fn blend(pixel: &mut Color, [red, green, blue, alpha]: Color, coverage: u8) {
    // Divides a product of two bytes by 255 and rounds, since 257 / 65536 is a hair under 1 / 255.
    let scaled = |product: u32| ((product + 128) * 257) >> 16;
    let opaque = [red, green, blue, u8::MAX];
    match scaled(u32::from(alpha) * u32::from(coverage)) {
        0 => {}
        255 => *pixel = opaque,
        alpha => {
            let mix = |at: usize| scaled(u32::from(opaque[at]) * alpha + u32::from(pixel[at]) * (255 - alpha)) as u8;
            *pixel = [mix(0), mix(1), mix(2), mix(3)];
        }
    }
}

/// How much of each pixel a line covers. Where the line crosses itself, it counts once.
pub struct Coverage {
    pub cells: Vec<u8>,
    pub size: [usize; 2],
}

impl Coverage {
    /// Adds a segment with round ends.
    pub fn add(&mut self, from: Point, to: Point, width: f64) {
        // Coverage fades to nothing over one pixel, half of which lies outside the line.
        let reach = width / 2.0 + 0.5;
        let dx = to[0] - from[0];
        let dy = to[1] - from[1];
        let inverse_square = 1.0 / (dx * dx + dy * dy).max(1e-12);
        // The pixels whose centres lie between two positions.
        let between = |low: f64, high: f64, count: usize| -> Range<usize> {
            ((low + 0.5) as usize).min(count)..((high + 0.5) as usize).min(count)
        };
        let left = from[0].min(to[0]) - reach;
        let right = from[0].max(to[0]) + reach;
        let is_level = dy.abs() < 1e-6;
        let slope = if is_level { 0.0 } else { dx / dy };
        // How far along a row the line reaches from its middle.
        let spread = if is_level { f64::INFINITY } else { reach * dx.hypot(dy) / dy.abs() };
        let top = from[1].min(to[1]) - reach;
        let bottom = from[1].max(to[1]) + reach;
        for row in between(top, bottom, self.size[1]) {
            let y = row as f64 + 0.5 - from[1];
            let middle = from[0] + slope * y;
            let columns = between((middle - spread).max(left), (middle + spread).min(right), self.size[0]);
            let cells = self.cells[row * self.size[0]..].get_mut(columns.clone()).unwrap_or_default();
            for (cell, column) in cells.iter_mut().zip(columns).filter(|(cell, _)| **cell != u8::MAX) {
                let x = column as f64 + 0.5 - from[0];
                let along = ((x * dx + y * dy) * inverse_square).clamp(0.0, 1.0);
                let across_x = x - along * dx;
                let across_y = y - along * dy;
                let distance = (across_x * across_x + across_y * across_y).sqrt();
                // A line thinner than a pixel covers at most its width of one. The cast clamps the rest.
                let covered = (reach - distance).min(width);
                *cell = (*cell).max((covered * 255.0) as u8);
            }
        }
    }
}

/// A marker that was drawn once: how much of each pixel near its centre the inside and the edge cover.
pub struct Stamp(Vec<([i16; 2], [u8; 2])>);

impl Stamp {
    /// From two square masks whose pixel (`reach`, `reach`) holds the centre.
    pub fn new(inside: &[u8], edge: &[u8], reach: usize) -> Self {
        let side = 2 * reach + 1;
        let offset = |at: usize| [at % side, at / side].map(|place| place as i16 - reach as i16);
        let pixels = inside.iter().zip(edge).enumerate().map(|(at, (&inside, &edge))| (offset(at), [inside, edge]));
        Self(pixels.filter(|(_, coverage)| *coverage != [0, 0]).collect())
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.0[..])
    }

    /// `clip` has the columns and the rows that may change, which must be in the picture.
    #[inline]
    pub fn press(&self, pixels: &mut [Color], width: usize, clip: &[Range<i32>; 2], at: [i32; 2], colors: [Color; 2]) {
        for &([dx, dy], [inside, edge]) in &self.0 {
            let x = at[0] + i32::from(dx);
            let y = at[1] + i32::from(dy);
            if clip[0].contains(&x) && clip[1].contains(&y) {
                let pixel = &mut pixels[y as usize * width + x as usize];
                blend(pixel, colors[0], inside);
                blend(pixel, colors[1], edge);
            }
        }
    }
}
