//! The part of `pad` that only copies elements. `stdlib/numpy/_padding.arr` has the modes that compute them.

use super::prelude::*;
use crate::array::SliceRange;
use crate::array::rules::Selection;

/// Bounds the memory that the positions of a wide border take.
const ENTRIES_AT_ONCE: usize = 1 << 16;

/// For an axis of some size, the entry that is seen at an offset from its start, which may lie beyond either end.
type Source = fn(i64, i64) -> i64;

fn source(mode: &str) -> Option<Source> {
    Some(match mode {
        "edge" => |offset, size| offset.clamp(0, size - 1),
        "wrap" => |offset, size| offset.rem_euclid(size),
        "reflect" => |offset, size| {
            let period = (2 * size - 2).max(1);
            offset.rem_euclid(period).min((-offset).rem_euclid(period))
        },
        "symmetric" => |offset, size| offset.rem_euclid(2 * size).min((-1 - offset).rem_euclid(2 * size)),
        _ => return None,
    })
}

/// The widths before and after each axis.
fn widths(pad_width: &Array, ndim: usize) -> Result<Vec<[usize; 2]>> {
    ensure!(pad_width.dtype().is_integer(), Type, "pad_width must hold integers");
    let pairs = pad_width.layout().broadcast(&[ndim, 2])?;
    let width = |number: usize| -> Result<usize> {
        let width = pad_width.get(pairs.position(number))?.get::<i64>();
        Ok(usize::try_from(width).map_err(|_| fault!(Value, "pad_width cannot be negative"))?)
    };
    (0..ndim).map(|axis| Ok([width(2 * axis)?, width(2 * axis + 1)?])).collect()
}

/// Fills both ends of an axis from its middle. What that copies from the ends of later axes is replaced in their turn.
fn copy_to_ends(vm: &Vm, result: &Array, axis: usize, [before, after]: [usize; 2], source: Source) -> Result<()> {
    let size = result.shape()[axis] - before - after;
    let end = move |number: usize| (if number < before { number } else { number + size }) as i64;
    let start = before as i64;
    for first in (0..before + after).step_by(ENTRIES_AT_ONCE) {
        let count = ENTRIES_AT_ONCE.min(before + after - first);
        let ends = np::generate(vm, count, move |number| end(first + number))?;
        let sources = np::generate(vm, count, move |number| start + source(end(first + number) - start, size as i64))?;
        let entries = np::take(vm, result, axis, &sources)?;
        np::scatter(vm, result, &Selection::along(result.layout(), axis, &ends)?, &entries)?;
    }
    Ok(())
}

builtins!(
    /// For `pad`: the larger array, in a mode that repeats elements, or else with these constants around it.
    #[signature("numpy._native.padded(array, pad_width, mode, constants)")]
    fn padded(vm: &Vm, array: Array, pad_width: Array, mode: &str, constants: Option<Array>) -> Result<Array> {
        let widths = widths(&pad_width, array.ndim())?;
        let sizes = array.shape().iter().zip(&widths);
        let shape: Dims =
            sizes.clone().map(|(&size, &[before, after])| size.saturating_add(before).saturating_add(after)).collect();
        let layout = Layout::dense(array.dtype(), &shape, array.layout().axis_order(Order::Any).into_iter())?;
        let result = Array::allocate(&vm.context, layout, false)?;
        let middle = result.view_with(|layout| {
            for (axis, (&size, &[before, _])) in sizes.enumerate() {
                layout.slice_axis(axis, SliceRange::span(before, size));
            }
        })?;
        np::copy_into(vm, &middle, Operand::from(&array))?;
        let constants = constants.map(|given| given.broadcast_to(&[array.ndim(), 2])).transpose()?;
        for (axis, &[before, after]) in widths.iter().enumerate().filter(|(_, pair)| **pair != [0, 0]) {
            if let Some(source) = source(mode) {
                ensure!(array.shape()[axis] > 0, Value, "an empty axis cannot be padded in mode '{mode}'");
                copy_to_ends(vm, &result, axis, [before, after], source)?;
                continue;
            }
            for (side, start, width) in [(0, 0, before), (1, shape[axis] - after, after)] {
                let constant = match &constants {
                    Some(constants) => np::get(vm, constants, &[Value::Int(axis as i64), Value::Int(side)])?,
                    None => Value::Int(0),
                };
                np::assign(vm, &result.narrow(axis, start, width)?, constant)?;
            }
        }
        Ok(result)
    }
);
