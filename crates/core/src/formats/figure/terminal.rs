//! A figure as what a terminal reads: an inline image, or block characters with the labels as text.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use unicode_width::UnicodeWidthChar;

use super::raster::Raster;
use super::{Canvas, Color, Label, Target};
use crate::budget::{Result, bail};
use crate::formats::screen::Graphics;

/// The width and the height, in pixels, that one character stands for.
pub const CELL: [usize; 2] = [8, 16];
/// By the bits of the quarters that are filled: top left, top right, bottom left, bottom right.
const QUARTERS: [char; 16] = [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];
/// Stands in the cell that a wide character spills into.
const SPILL: char = '\0';

type Rgb = [u8; 3];

#[derive(Clone, Copy)]
struct Cell {
    symbol: char,
    ink: Rgb,
    paper: Rgb,
}

/// What to write to a terminal to show the canvas.
pub fn on_screen(canvas: &Canvas, graphics: Graphics) -> Result<String> {
    const KITTY_CHUNK: usize = 4096;
    let Target::Raster(raster) = &canvas.target else { bail!(Value, "a terminal cannot show an SVG") };
    let encoded = || -> Result<(usize, String)> {
        let (png, _charge) = canvas.encode()?;
        // The text is a third longer than the picture, and is copied once.
        canvas.budget.admit(3 * png.len())?;
        Ok((png.len(), BASE64_STANDARD.encode(png)))
    };
    match graphics {
        Graphics::Iterm => encoded().map(|(size, data)| format!("\x1b]1337;File=inline=1;size={size}:{data}\x07\n")),
        Graphics::Kitty => {
            let (_, data) = encoded()?;
            let chunk = |start: usize| {
                // Transmit and show a PNG, and send no reply.
                let keys = if start == 0 { "a=T,f=100,q=2," } else { "" };
                let end = data.len().min(start + KITTY_CHUNK);
                format!("\x1b_G{keys}m={};{}\x1b\\", u8::from(end < data.len()), &data[start..end])
            };
            Ok((0..data.len()).step_by(KITTY_CHUNK).map(chunk).chain(["\n".to_owned()]).collect())
        }
        _ => Ok(blocks(raster, graphics)),
    }
}

fn blocks(raster: &Raster, graphics: Graphics) -> String {
    let [width, height] = raster.size();
    let pixels = raster.pixels();
    let paper = on_white(pixels[0]);
    let quarter = |left: usize, top: usize| {
        let rows = (top..top + CELL[1] / 2).flat_map(|y| &pixels[y * width + left..][..CELL[0] / 2]);
        summary(&rows.copied().map(on_white).collect::<Vec<_>>(), paper)
    };
    let cell = |column: usize, row: usize| {
        let quarters = std::array::from_fn(|part| {
            let left = (2 * column + part % 2) * CELL[0] / 2;
            let top = (2 * row + part / 2) * CELL[1] / 2;
            quarter(left, top)
        });
        if graphics == Graphics::Plain { plain_cell(quarters, paper) } else { best_cell(quarters) }
    };
    let mut rows: Vec<Vec<Cell>> =
        (0..height / CELL[1]).map(|row| (0..width / CELL[0]).map(|column| cell(column, row)).collect()).collect();
    raster.labels.iter().flatten().for_each(|label| write_label(&mut rows, label));
    rows.iter().map(|row| line(row, graphics)).collect()
}

fn on_white([red, green, blue, alpha]: Color) -> Rgb {
    [red, green, blue].map(|channel| channel.saturating_add(u8::MAX - alpha))
}

fn distance(a: Rgb, b: Rgb) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

fn mean(colors: impl Iterator<Item = Rgb>) -> Option<Rgb> {
    let mut sums = [0; 3];
    let mut count = 0;
    for color in colors {
        sums.iter_mut().zip(color).for_each(|(sum, channel)| *sum += u32::from(channel));
        count += 1;
    }
    (count > 0).then(|| sums.map(|sum| (sum / count) as u8))
}

/// One colour for some pixels. A thin line on the paper keeps its own, which an average would wash out.
fn summary(pixels: &[Rgb], paper: Rgb) -> Rgb {
    let mut by_strength = pixels.to_vec();
    by_strength.sort_by_key(|&pixel| distance(pixel, paper));
    match by_strength[..] {
        [faintest, .., strong, _, _] if faintest == paper => strong,
        _ => mean(pixels.iter().copied()).unwrap_or(paper),
    }
}

/// The block and the two colours that come closest to four quarters.
fn best_cell(quarters: [Rgb; 4]) -> Cell {
    let candidate = |bits: usize| {
        let side = |wanted: usize| mean((0..4).filter(|part| bits >> part & 1 == wanted).map(|part| quarters[part]));
        let colors = [0, 1].map(|wanted| side(wanted).unwrap_or(quarters[0]));
        let error: u32 = (0..4).map(|part| distance(quarters[part], colors[bits >> part & 1])).sum();
        (error, Cell { symbol: QUARTERS[bits], paper: colors[0], ink: colors[1] })
    };
    // The other half of the blocks are these with ink and paper exchanged.
    let candidates = (1..QUARTERS.len() / 2).map(candidate);
    let (_, best) = candidates.fold(candidate(0), |best, next| if next.0 < best.0 { next } else { best });
    best
}

/// Without colour, an area shows how dark it is, and a line shows its shape.
fn plain_cell(quarters: [Rgb; 4], paper: Rgb) -> Cell {
    const FAINTEST_INK: u32 = 3 * 40 * 40;
    const SHADES: [char; 4] = ['█', '▓', '▒', '░'];
    let is_inked = |part: usize| distance(quarters[part], paper) > FAINTEST_INK;
    let bits: usize = (0..4).map(|part| usize::from(is_inked(part)) << part).sum();
    let channels = quarters.as_flattened();
    let brightness = channels.iter().map(|&channel| usize::from(channel)).sum::<usize>() / channels.len();
    let is_area = bits == 0b1111;
    let symbol = if is_area { SHADES[brightness * SHADES.len() / 256] } else { QUARTERS[bits] };
    Cell { symbol, ink: paper, paper }
}

/// Text that is closer to upright than to level runs down a column.
fn write_label(rows: &mut [Vec<Cell>], label: &Label) {
    let letters = label.runs.iter().flat_map(|run| run.text().chars());
    let letters: Vec<(char, usize)> =
        letters.filter_map(|c| Some((c, c.width().filter(|&width| width > 0)?))).collect();
    let is_upright = label.angle.to_radians().sin().abs() > 0.9;
    let [x, y] = label.at;
    let x = x / CELL[0] as f64;
    let y = y / CELL[1] as f64;
    let length: usize = letters.iter().map(|(_, width)| width).sum();
    // The position is on the baseline, which is at the right of upright letters and near the foot of level ones.
    let mut column = if is_upright { x - 1.0 } else { x - label.anchor * length as f64 };
    let mut row = if is_upright { y - (1.0 - label.anchor) * letters.len() as f64 } else { y - 0.75 };
    for (symbol, width) in letters {
        let left = column.round();
        let top = row.round();
        let cells = rows.get_mut(top as usize).and_then(|row| row.get_mut(left as usize..left as usize + width));
        for (cell, symbol) in cells.filter(|_| left >= 0.0 && top >= 0.0).into_iter().flatten().zip([symbol, SPILL]) {
            let brighter = std::cmp::max_by_key(cell.paper, cell.ink, |color| distance(*color, [0; 3]));
            let paper = if cell.symbol == ' ' { cell.paper } else { brighter };
            *cell = Cell { symbol, ink: [label.color[0], label.color[1], label.color[2]], paper };
        }
        if is_upright { row += 1.0 } else { column += width as f64 }
    }
}

fn line(cells: &[Cell], graphics: Graphics) -> String {
    const SET_INK: u8 = 38;
    const SET_PAPER: u8 = 48;
    let mut text = String::new();
    let mut current = [None; 2];
    for cell in cells.iter().filter(|cell| cell.symbol != SPILL) {
        for (layer, color) in [cell.ink, cell.paper].into_iter().enumerate() {
            let is_unseen = graphics == Graphics::Plain || (layer == 0 && cell.symbol == ' ');
            if is_unseen || current[layer].replace(color) == Some(color) {
                continue;
            }
            let [red, green, blue] = color;
            let code = [SET_INK, SET_PAPER][layer];
            // Writing to a string cannot fail.
            let _ = match graphics {
                Graphics::TrueColor => write!(text, "\x1b[{code};2;{red};{green};{blue}m"),
                _ => write!(text, "\x1b[{code};5;{}m", palette_index(color)),
            };
        }
        text.push(cell.symbol);
    }
    if graphics == Graphics::Plain { text.trim_end().to_owned() + "\n" } else { text + "\x1b[0m\n" }
}

/// The nearest colour in the cube of a terminal with 256 colours, whose levels are 0, 95, 135 and so on.
fn palette_index(color: Rgb) -> u8 {
    let [red, green, blue] = color.map(|channel| if channel < 48 { 0 } else { ((channel - 35) / 40).max(1) });
    // The cube has six levels on each side, and follows the sixteen named colours.
    16 + 36 * red + 6 * green + blue
}
