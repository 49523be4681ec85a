//! Fits a grid of coloured cells to the pixels by area, so that every cell counts however small it is drawn.

use super::Color;
use crate::budget::{Budget, Result};

/// What one pixel covers along an axis, from where to where, counted in cells.
pub type Span = [f64; 2];

/// Red, green and blue times alpha, and alpha. So a transparent cell has no say in the colour.
type Light = [f64; 4];

/// The cells that a span touches, each with its share of the span. There is at least one if `count` is not 0.
fn shares(span: Span, count: usize) -> impl Iterator<Item = (usize, f64)> {
    let [start, end] = [span[0].min(span[1]), span[0].max(span[1])].map(|edge| edge.clamp(0.0, count as f64));
    let first = (start as usize).min(count.saturating_sub(1));
    let past_last = (end.ceil() as usize).max(first + 1).min(count);
    (first..past_last).map(move |cell| {
        let overlap = end.min(cell as f64 + 1.0) - start.max(cell as f64);
        (cell, if end > start { overlap / (end - start) } else { 1.0 })
    })
}

fn add(total: &mut Light, light: Light, share: f64) {
    total.iter_mut().zip(light).for_each(|(total, part)| *total += share * part);
}

fn light_of(color: Color) -> Light {
    let [red, green, blue, alpha] = color.map(f64::from);
    [red * alpha, green * alpha, blue * alpha, alpha]
}

fn color_of([red, green, blue, alpha]: Light) -> Color {
    [red / alpha, green / alpha, blue / alpha, alpha].map(|part| (part + 0.5) as u8)
}

/// Fills `pixels` with the mean of `cells`, which are rows of `width`, over each pair of a row's and a column's span.
pub fn average(
    budget: &Budget,
    cells: &[Color],
    width: usize,
    [rows, columns]: [&[Span]; 2],
    pixels: &mut [Color],
) -> Result<()> {
    let height = cells.len().checked_div(width).unwrap_or(0);
    let mut totals: Vec<Light> = budget.try_vec(columns.len())?;
    // One row of cells, fitted to the columns. Several rows of pixels may need the same one.
    let mut fitted: Vec<Light> = budget.try_vec(columns.len())?;
    let mut fitted_row = None;
    for (&span, pixels) in rows.iter().zip(pixels.chunks_mut(columns.len().max(1))) {
        totals.clear();
        totals.resize(columns.len(), Light::default());
        for (row, share) in shares(span, height) {
            budget.poll()?;
            if fitted_row.replace(row) != Some(row) {
                let cells = &cells[row * width..][..width];
                fitted.clear();
                fitted.extend(columns.iter().map(|&span| mean(cells, span)));
            }
            totals.iter_mut().zip(&fitted).for_each(|(total, &light)| add(total, light, share));
        }
        pixels.iter_mut().zip(&totals).for_each(|(pixel, &total)| *pixel = color_of(total));
    }
    Ok(())
}

fn mean(cells: &[Color], span: Span) -> Light {
    let mut total = Light::default();
    shares(span, cells.len()).for_each(|(cell, share)| add(&mut total, light_of(cells[cell]), share));
    total
}
