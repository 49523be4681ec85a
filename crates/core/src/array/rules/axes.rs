//! Axes and indices that may count from the end.

use crate::array::Dims;
use crate::budget::{Fault, Result, ensure, fault};

#[inline]
pub fn resolve_axis(axis: isize, ndim: usize) -> Result<usize> {
    from_either_end(axis, ndim)
        .ok_or_else(|| fault!(Axis, "axis {axis} is out of bounds for an array of dimension {ndim}"))
}

/// Distinct axes, in the order given.
pub fn resolve_axes(axes: &[isize], ndim: usize) -> Result<Dims> {
    let resolved = axes.iter().map(|&axis| resolve_axis(axis, ndim)).collect::<Result<Dims>>()?;
    for (number, axis) in resolved.iter().enumerate() {
        ensure!(!resolved[..number].contains(axis), Value, "axis {axis} is repeated");
    }
    Ok(resolved)
}

#[inline]
pub fn resolve_index(index: isize, axis: usize, size: usize) -> Result<usize> {
    from_either_end(index, size).ok_or_else(|| out_of_bounds(index, axis, size))
}

#[cold]
fn out_of_bounds(index: isize, axis: usize, size: usize) -> Fault {
    fault!(Index, "index {index} is out of bounds for axis {axis} with size {size}")
}

#[inline(always)]
fn from_either_end(index: isize, size: usize) -> Option<usize> {
    let position = if index < 0 { size.wrapping_add_signed(index) } else { index as usize };
    (position < size).then_some(position)
}
