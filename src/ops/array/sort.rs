//! The primitives that sort, partition and search.

use super::opaque::{opaque_result, values};
use super::{contiguous, get};
use crate::array::{Array, DType, Layout, Order};
use crate::budget::ensure;
use crate::kernels::elementwise;
use crate::kernels::sort::{self, Extent};
use crate::ops::gradient::record;
use crate::runtime::{Result, Value, Vm};

/// Runs `order` on the rows along `axis`: on all of each, or only for the positions `kth`.
fn along(
    array: &Array,
    axis: usize,
    kth: Option<&Array>,
    order: impl FnOnce(&Array, Extent) -> crate::budget::Result<Array>,
) -> Result<Array> {
    let pivots = kth.map(|kth| pivots(kth, array, axis)).transpose()?;
    let extent = pivots.as_deref().map_or(Extent::Whole, Extent::Pivots);
    let last = array.ndim() - 1;
    if axis == last {
        return Ok(order(array, extent)?);
    }
    Ok(order(&array.swap_axes(axis, last)?, extent)?.swap_axes(axis, last)?)
}

fn pivots(kth: &Array, array: &Array, axis: usize) -> Result<Vec<usize>> {
    ensure!(kth.dtype() != DType::Bool, Value, "kth cannot be a bool");
    ensure!(kth.dtype().is_integer(), Type, "kth must hold integers, not {}", kth.dtype());
    ensure!(kth.ndim() <= 1, Value, "kth must be an integer or a sequence of them");
    let len = array.shape()[axis] as i64;
    let mut pivots = array.context().budget.try_vec(kth.size())?;
    for &k in contiguous(kth, DType::I64)?.slice::<i64>()?.iter().filter(|_| array.size() > 0) {
        ensure!((-len..len).contains(&k), Value, "kth={k} is out of bounds for an axis of size {len}");
        pivots.push(k.rem_euclid(len) as usize);
    }
    pivots.sort_unstable();
    pivots.dedup();
    Ok(pivots)
}

/// A copy, laid out like `array`, that is sorted along `axis` or partitioned at the positions `kth`.
pub fn sort(vm: &Vm, array: &Array, axis: usize, kth: Option<&Array>, stable: bool) -> Result<Array> {
    let layout = || array.layout().dense_like(array.dtype(), Order::Keep);
    if !array.is_concrete() {
        let result = opaque_result(&[array], layout, || sort(vm, array, axis, kth, stable))?;
        let settings = [("axis", Value::Int(axis as i64))];
        return record(vm, "sort", &values([array]), std::slice::from_ref(&result), &settings).map(|()| result);
    }
    let sorted = along(array, axis, kth, |rows, extent| sort::values(rows, extent, stable))?;
    if sorted.base().is_none() && array.layout().is_c_contiguous() {
        return Ok(sorted);
    }
    let result = Array::allocate(array.context(), layout()?, false)?;
    elementwise::store(&(&sorted).into(), &result)?;
    Ok(result)
}

/// The indices along `axis` that would sort `array` stably, or partition it at the positions `kth`.
pub fn argsort(array: &Array, axis: usize, kth: Option<&Array>) -> Result<Array> {
    let layout = || Layout::contiguous(DType::I64, array.shape());
    opaque_result(&[array], layout, || contiguous(&along(array, axis, kth, sort::positions)?, DType::I64))
}

/// Where each value would go in `sorted`, or in `sorted[sorter]`.
pub fn search(vm: &Vm, sorted: &Array, values: &Array, after_ties: bool, sorter: Option<Array>) -> Result<Array> {
    ensure!(sorted.ndim() == 1, Value, "only an array with one axis can be searched");
    let Some(sorter) = sorter else {
        let dtype = sorted.dtype().promote(values.dtype());
        let layout = || Layout::contiguous(DType::I64, values.shape());
        return opaque_result(&[sorted, values], layout, || Ok(sort::search(sorted, values, dtype, after_ties)?));
    };
    ensure!(sorter.dtype().is_integer() && sorter.ndim() == 1, Type, "sorter must be a sequence of integers");
    let sorter = contiguous(&sorter, DType::I64)?;
    let len = sorted.size();
    let fits = sorter.size() == len && sorter.slice::<u64>()?.iter().all(|&index| index < len as u64);
    ensure!(fits, Value, "sorter must hold {len} indices of the array");
    search(vm, &super::to_array(vm, &get(vm, sorted, &[Value::Array(sorter)])?, None)?, values, after_ties, None)
}
