//! The native part of `matplotlib`: a canvas, text widths and contours. `stdlib/matplotlib/` has the rest.

use std::cell::RefCell;
use std::io::Write;
use std::path::Path;

use unicode_width::UnicodeWidthStr;

use super::prelude::*;
use super::terminal;
use crate::array::{Array, DType};
use crate::formats::figure::contour::Grid;
use crate::formats::figure::font::Run;
use crate::formats::figure::{self, Canvas, Color, Format, Label, Mark, Style};
use crate::formats::screen::Graphics;
use crate::ops::array as np;

static CANVAS: Type = Type::new("matplotlib._native.Canvas");

/// Whether a terminal shows images, its columns and rows, and a cell's width and height in pixels.
type Abilities = (bool, Vec<usize>, Vec<usize>);

pub struct Sheet {
    canvas: RefCell<Canvas>,
}

impl Native for Sheet {}

/// Any array-like as dense floats.
pub struct Floats(Array);

/// Red, green, blue and alpha from 0 to 1, for one colour or in rows. `None` is no colour.
pub struct Colors(Array);

from_arg! {
    Floats: |vm, value| np::contiguous(vm, &np::to_array(vm, value, None)?, DType::F64).map(Floats);
    Colors: |vm, value| match value {
        Value::None => Ok(Colors(Array::zeros(&vm.context, DType::F64, &[4])?)),
        _ => Floats::from_arg(vm, value).map(|floats| Colors(floats.0)),
    };
}

impl Floats {
    fn exactly<const N: usize>(&self) -> Result<[f64; N]> {
        (*self.0.slice::<f64>()?).try_into().map_err(|_| fault!(Value, "expected {N} numbers").into())
    }
}

impl Colors {
    fn first(&self) -> Result<Color> {
        Ok(nth_color(&self.0.slice()?, 0))
    }
}

/// Too few rows are used over again.
#[inline]
fn nth<const N: usize>(numbers: &[f64], number: usize) -> [f64; N] {
    match numbers.as_chunks().0 {
        [] => [0.0; N],
        [only] => *only,
        rows => rows[number % rows.len()],
    }
}

#[inline]
fn nth_color(numbers: &[f64], number: usize) -> Color {
    nth(numbers, number).map(|share| (share * 255.0 + 0.5) as u8)
}

fn to_run(vm: &Vm, run: &Value) -> Result<Run> {
    let [text, size, rise, is_bold, is_italic] = &<&std::rc::Rc<Tuple>>::from_arg(vm, run)?[..] else {
        return expected("text, a size, a rise and two flags", run);
    };
    let text = <&str>::from_arg(vm, text)?;
    vm.budget.admit(3 * text.len())?;
    Ok(Run::new(
        text,
        f64::from_arg(vm, size)?,
        f64::from_arg(vm, rise)?,
        ops::truth(vm, is_bold)?,
        ops::truth(vm, is_italic)?,
    ))
}

builtins!(
    /// A canvas for 'png', 'svg' or 'cells'. `area` is its left, bottom, right and top in points.
    #[signature("matplotlib._native.canvas(format, area, dpi)")]
    fn canvas(vm: &Vm, format: &str, area: Floats, dpi: f64) -> Result<Value> {
        let format = match format {
            "png" => Format::Png,
            "svg" => Format::Svg,
            "cells" => Format::Cells,
            _ => bail!(Value, "there is no format {format:?}"),
        };
        let canvas = Canvas::new(&vm.budget, format, area.exactly()?, dpi)?;
        vm.object(&CANVAS, Sheet { canvas: RefCell::new(canvas) })
    }

    /// Keeps later drawing inside a box, or with `None`, anywhere.
    #[signature("matplotlib._native.Canvas.clip(self, box)")]
    fn clip(_vm: &Vm, sheet: This<Sheet>, area: Option<Floats>) -> Result<()> {
        let corners = match area {
            Some(area) => {
                let [left, bottom, right, top] = area.exactly()?;
                Some([[left, bottom], [right, top]])
            }
            None => None,
        };
        Ok(sheet.0.canvas.borrow_mut().clip(corners)?)
    }

    /// Draws one path of shape (points, 2), or many of shape (paths, points, 2) with a colour each.
    #[signature(
        "matplotlib._native.Canvas.paths(self, points, fill=None, stroke=None, width=0, dashes=None, \
         closed=False, smooth=True)"
    )]
    fn paths(
        _vm: &Vm,
        sheet: This<Sheet>,
        points: Floats,
        fill: Colors,
        stroke: Colors,
        width: f64,
        dashes: Option<Floats>,
        is_closed: bool,
        is_smooth: bool,
    ) -> Result<()> {
        const MOST_DASHES: usize = 64;
        let [.., length, 2] = *points.0.shape() else { bail!(Value, "points need two coordinates") };
        let dash_count = dashes.as_ref().map_or(0, |dashes| dashes.0.size());
        ensure!(dash_count <= MOST_DASHES, Value, "a dash pattern can have at most {MOST_DASHES} lengths");
        let dashes = match dashes {
            Some(Floats(dashes)) => dashes.slice()?.to_vec(),
            None => Vec::new(),
        };
        let points = points.0.slice::<f64>()?;
        let fills = fill.0.slice()?;
        let strokes = stroke.0.slice()?;
        for (number, path) in points.as_chunks().0.chunks(length.max(1)).enumerate() {
            let fill = nth_color(&fills, number);
            let stroke = nth_color(&strokes, number);
            let style = Style { fill, stroke, width, dashes: dashes.clone(), is_closed, is_smooth };
            sheet.0.canvas.borrow_mut().path(path, style)?;
        }
        Ok(())
    }

    /// Draws a shape at each centre, with a size and two colours each.
    #[signature("matplotlib._native.Canvas.marks(self, shape, centres, sizes, fill, stroke, width)")]
    fn marks(
        _vm: &Vm,
        sheet: This<Sheet>,
        shape: Floats,
        centres: Floats,
        sizes: Floats,
        fill: Colors,
        stroke: Colors,
        width: f64,
    ) -> Result<()> {
        let shape = shape.0.slice::<f64>()?;
        let centres = centres.0.slice::<f64>()?;
        let sizes = sizes.0.slice()?;
        let fills = fill.0.slice()?;
        let strokes = stroke.0.slice()?;
        let mark = |(number, &centre)| Mark {
            centre,
            size: nth::<1>(&sizes, number)[0],
            fill: nth_color(&fills, number),
            stroke: nth_color(&strokes, number),
        };
        let marks = centres.as_chunks().0.iter().enumerate().map(mark);
        Ok(sheet.0.canvas.borrow_mut().marks(shape.as_chunks().0, width, marks)?)
    }

    /// Copies bytes of shape (rows, columns, 4), top row first, to the pixels from a top left corner.
    #[signature("matplotlib._native.Canvas.image(self, pixels, corner)")]
    fn image(vm: &Vm, sheet: This<Sheet>, pixels: Array, corner: Floats) -> Result<()> {
        let [_, width, 4] = *pixels.shape() else { bail!(Value, "an image needs four channels") };
        let pixels = np::contiguous(vm, &pixels, DType::U8)?;
        Ok(sheet.0.canvas.borrow_mut().image(pixels.slice::<u8>()?.as_chunks().0, width, corner.exactly()?)?)
    }

    /// Writes a line of runs, each `(text, size, rise, bold, italic)`, with the share `anchor` of it before `at`.
    #[signature("matplotlib._native.Canvas.label(self, runs, at, anchor, angle, color)")]
    fn label(
        vm: &Vm,
        sheet: This<Sheet>,
        runs: &Value,
        at: Floats,
        anchor: f64,
        angle: f64,
        color: Colors,
    ) -> Result<()> {
        let runs = vm.collect(runs)?.iter().map(|run| to_run(vm, run)).collect::<Result<_>>()?;
        let label = Label { runs, at: at.exactly()?, anchor, angle, color: color.first()? };
        Ok(sheet.0.canvas.borrow_mut().label(label)?)
    }

    /// Replaces a file by the picture.
    #[signature("matplotlib._native.Canvas.save(self, file)")]
    fn save(vm: &Vm, sheet: This<Sheet>, file: FilePath) -> Result<()> {
        let (bytes, _charge) = sheet.0.canvas.borrow().encode()?;
        vm.save(Path::new(&*file.0), |sink| sink.write_all(&bytes).map_err(|error| Error::io(&error, &file.0)))
    }

    /// Shows the picture on the terminal.
    #[signature("matplotlib._native.Canvas.show(self)")]
    fn show(vm: &Vm, sheet: This<Sheet>) -> Result<()> {
        let Some(screen) = terminal::screen(vm) else { return Ok(()) };
        let text = figure::on_screen(&sheet.0.canvas.borrow(), screen.graphics)?;
        vm.write(Stream::Output, &text)
    }

    /// `None` without a terminal. Otherwise whether it shows images, its columns and rows, and a cell's size in pixels.
    #[signature("matplotlib._native.screen()")]
    fn screen(vm: &Vm) -> Result<Option<Abilities>> {
        let Some(screen) = terminal::screen(vm) else { return Ok(None) };
        let has_images = matches!(screen.graphics, Graphics::Kitty | Graphics::Iterm);
        Ok(Some((has_images, vec![screen.columns, screen.rows], figure::CELL.to_vec())))
    }

    /// The width of a run in points, or with `in_cells`, in a terminal's columns.
    #[signature("matplotlib._native.width(run, in_cells)")]
    fn width(vm: &Vm, run: &Value, in_cells: bool) -> Result<f64> {
        let run = to_run(vm, run)?;
        Ok(if in_cells { run.text().width() as f64 } else { run.width()? })
    }

    /// The mean of bytes of shape (rows, columns, 4) over each pair of spans. A span is a start and an end, in cells.
    #[signature("matplotlib._native.average(cells, rows, columns)")]
    fn average(vm: &Vm, cells: Array, rows: Floats, columns: Floats) -> Result<Array> {
        let [_, width, 4] = *cells.shape() else { bail!(Value, "an image needs four channels") };
        let cells = np::contiguous(vm, &cells, DType::U8)?;
        let rows = rows.0.slice::<f64>()?;
        let columns = columns.0.slice::<f64>()?;
        let spans = [rows.as_chunks().0, columns.as_chunks().0];
        let pixels = Array::zeros(&vm.context, DType::U8, &[spans[0].len(), spans[1].len(), 4])?;
        figure::resample::average(
            &vm.budget,
            cells.slice::<u8>()?.as_chunks().0,
            width,
            spans,
            pixels.slice_mut::<u8>()?.as_chunks_mut().0,
        )?;
        Ok(pixels)
    }

    /// The lines at one level, as points with NaN between lines. With `closed`, they enclose all that is higher.
    #[signature("matplotlib._native.contour(x, y, z, level, closed)")]
    fn contour(vm: &Vm, x: Floats, y: Floats, z: Floats, level: f64, closed: bool) -> Result<Array> {
        let [(2..), columns @ (2..)] = *z.0.shape() else {
            bail!(Type, "contours need heights in at least 2 rows and 2 columns")
        };
        ensure!(x.0.shape() == z.0.shape() && y.0.shape() == z.0.shape(), Type, "x, y and z must have one shape");
        let grid = Grid { x: &x.0.slice()?, y: &y.0.slice()?, z: &z.0.slice()?, columns };
        let lines = grid.trace(&vm.budget, level, closed)?;
        Ok(Array::from_slice(&vm.context, &[lines.points().len(), 2], lines.points().as_flattened())?)
    }
);
