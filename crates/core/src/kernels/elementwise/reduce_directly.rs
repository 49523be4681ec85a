//! Reduces an array that is too short for threads, without planning. Elements meet in the executor's order.
//!
//! Each function declines elements that are out of reach.

use super::SMALL;
use super::direct::dense_bytes;
use super::map::{arranged, copy};
use super::program::SHORTEST_BLOCK;
use super::reduce::{Iteration, Reducer};
use super::scratch::Scratch;
use crate::array::rules::reduced_layout;
use crate::array::{Array, DType, Layout, Order, Scalar, per_axis};
use crate::budget::Result;
use crate::kernels::parallel::TASK;

/// The most bytes that are copied or cast before they are reduced. More would leave the cache.
const MOST_COPIED: usize = 64 << 10;

/// Whether the array has some elements, but too few for threads or, if it must be copied, for the cache.
#[inline(always)]
fn is_short(array: &Array, dtype: DType, is_copied: bool) -> bool {
    let most_bytes = match dtype {
        _ if is_copied => MOST_COPIED,
        // A search for a flag usually ends early.
        DType::Bool => 64 * TASK,
        _ => 8 * TASK,
    };
    let size = array.size();
    (1..most_bytes).contains(&(size.saturating_mul(dtype.size())))
        && size <= array.context().most_elements.get()
        && array.is_in_reach()
}

/// Whether the elements lie side by side, in the order in which a reduction of them all takes them.
#[inline(always)]
fn is_one_run(array: &Array) -> bool {
    array.packed_size() > 0 || (array.layout().is_f_contiguous() && !array.has_gaps())
}

/// Lends `work` the elements of a short array as `dtype`, in the order in which a reduction of them all takes them.
#[inline(always)]
pub(super) fn with_all<R>(array: &Array, dtype: DType, work: impl FnOnce(&[u8]) -> R) -> Result<Option<R>> {
    let is_ready = array.dtype() == dtype && is_one_run(array);
    if !is_short(array, dtype, !is_ready) {
        return Ok(None);
    }
    let dense;
    let elements = if is_ready && array.packed_size() > 0 {
        array.packed_bytes()?
    } else if is_ready {
        dense_bytes(array, array.size())?
    } else {
        dense = copy(array, dtype, Order::Keep)?;
        dense.bytes()?
    };
    Ok(Some(work(&elements)))
}

#[inline]
pub fn reduce_all(array: &Array, reducer: &Reducer) -> Result<Option<Scalar>> {
    let widening = reducer.widening_rows(array.dtype());
    let Some(rows) = widening.or(reducer.rows) else { return Ok(None) };
    // The executor copies no more flags than it needs to search.
    if reducer.dtype == DType::Bool && array.size() >= SMALL && !is_one_run(array) {
        return Ok(None);
    }
    let dtype = if widening.is_some() { array.dtype() } else { reducer.dtype };
    with_all(array, dtype, |elements| {
        let mut total = Scalar::zero(reducer.dtype);
        rows(elements, elements.len() >> dtype.size().trailing_zeros(), total.bytes_mut());
        // Reading more than the kernel stored would stall.
        Scalar::from_bytes(reducer.dtype, total.bytes())
    })
}

/// The result has each of `axes` with size 1 if `keepdims`, and else lacks them.
pub fn reduce_axes(array: &Array, axes: &[usize], keepdims: bool, reducer: &Reducer) -> Result<Option<Array>> {
    let dtype = reducer.dtype;
    let shape = array.shape();
    if let &[axis] = axes
        && array.dtype() == dtype
        && array.packed_size() > 0
    {
        let (depth, width) = (shape[axis], shape[axis + 1..].iter().product());
        if !(array.size() * dtype.size() < 8 * TASK
            && is_short(array, dtype, false)
            && goes_in_order(reducer, depth, width))
        {
            return Ok(None);
        }
        let mut reduced = per_axis(shape);
        reduced[axis] = 1;
        if !keepdims {
            reduced.remove(axis);
        }
        let result = Array::dirty(array.context(), dtype, &reduced)?;
        return reduce_slabs(&array.packed_bytes()?, depth, width, reducer, &result).map(|()| Some(result));
    }
    if !is_short(array, dtype, true) {
        return Ok(None);
    }
    let Iteration { order, depth, width } = Iteration::new(array.layout(), axes);
    if !goes_in_order(reducer, depth, width) {
        return Ok(None);
    }
    let still = (0..shape.len()).filter(|&axis| shape[axis] == 1);
    let dense = arranged(array, Layout::dense(dtype, shape, still.chain(order))?)?;
    let mut layout = reduced_layout(dtype, array.layout(), axes)?;
    (0..shape.len()).rev().filter(|axis| !keepdims && axes.contains(axis)).for_each(|axis| layout.select(axis, 0));
    let result = Array::allocate(array.context(), layout, false)?;
    reduce_slabs(&dense.bytes()?, depth, width, reducer, &result)?;
    Ok(Some(result))
}

/// Whether the executor would fold rows by their kernel, or combine them one after another.
#[inline(always)]
fn goes_in_order(reducer: &Reducer, depth: usize, width: usize) -> bool {
    (width == 1 && reducer.rows.is_some()) || depth <= SHORTEST_BLOCK || width > SHORTEST_BLOCK
}

/// Reduces the middle axis of `[slabs, depth, width]` elements into a new array.
fn reduce_slabs(elements: &[u8], depth: usize, width: usize, reducer: &Reducer, result: &Array) -> Result<()> {
    let mut out = result.bytes_mut()?;
    if let Some(rows) = reducer.rows.filter(|_| width == 1) {
        rows(elements, depth, &mut out);
        return Ok(());
    }
    let row_bytes = width * reducer.dtype.size();
    let mut scratch = Scratch::new((!reducer.is_versatile).into(), row_bytes);
    let spare = scratch.all().0.get_mut(..row_bytes).unwrap_or_default();
    for (out, slab) in out.chunks_mut(row_bytes).zip(elements.chunks(depth * row_bytes)) {
        reducer.combine_rows(slab, out, spare);
    }
    Ok(())
}
