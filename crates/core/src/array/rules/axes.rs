//! Axes and indices that may count from the end.

use crate::array::{Dims, per_axis};
use crate::budget::{Fault, Result, ensure, fault};

#[inline]
pub fn resolve_axis(axis: isize, ndim: usize) -> Result<usize> {
    from_either_end(axis, ndim)
        .ok_or_else(|| fault!(Axis, "axis {axis} is out of bounds for an array of dimension {ndim}"))
}

/// Distinct axes, in the order given.
#[inline]
pub fn resolve_axes(axes: &[isize], ndim: usize) -> Result<Dims> {
    // Only the length counts: every entry is replaced.
    let mut resolved: Dims = per_axis(bytemuck::cast_slice(axes));
    for (resolved, &axis) in resolved.iter_mut().zip(axes) {
        *resolved = resolve_axis(axis, ndim)?;
    }
    for (number, axis) in resolved.iter().enumerate().skip(1) {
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

/// `None` for an index that is out of bounds.
#[inline(always)]
pub fn from_either_end(index: isize, size: usize) -> Option<usize> {
    let position = if index < 0 { size.wrapping_add_signed(index) } else { index as usize };
    (position < size).then_some(position)
}
