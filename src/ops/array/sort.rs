//! The primitives that sort, partition and search.

use super::primitive::{Batching, Derivative, Primitive, Rule, bind};
use super::{Operand, beyond, contiguous, copy, copy_into, get};
use crate::array::{Array, DType, Layout, Order};
use crate::budget::ensure;
use crate::kernels::sort::{self, Extent};
use crate::runtime::{Result, Value, Vm};

/// Runs `order` on the rows along `axis`: on all of each, or only for the positions `kth`.
fn along(
    vm: &Vm,
    array: &Array,
    axis: usize,
    kth: Option<&Array>,
    order: impl FnOnce(&Array, Extent) -> Result<Array>,
) -> Result<Array> {
    let pivots = kth.map(|kth| pivots(vm, kth, array, axis)).transpose()?;
    let extent = pivots.as_deref().map_or(Extent::Whole, Extent::Pivots);
    let last = array.ndim() - 1;
    if axis == last {
        return order(array, extent);
    }
    Ok(order(&array.swap_axes(axis, last)?, extent)?.swap_axes(axis, last)?)
}

fn pivots(vm: &Vm, kth: &Array, array: &Array, axis: usize) -> Result<Vec<usize>> {
    ensure!(kth.dtype() != DType::Bool, Value, "kth cannot be a bool");
    ensure!(kth.dtype().is_integer(), Type, "kth must hold integers, not {}", kth.dtype());
    ensure!(kth.ndim() <= 1, Value, "kth must be an integer or a sequence of them");
    let len = array.shape()[axis] as i64;
    let mut pivots = vm.budget.try_vec(kth.size())?;
    for &k in contiguous(vm, kth, DType::I64)?.slice::<i64>()?.iter().filter(|_| array.size() > 0) {
        ensure!((-len..len).contains(&k), Value, "kth={k} is out of bounds for an axis of size {len}");
        pivots.push(k.rem_euclid(len) as usize);
    }
    pivots.sort_unstable();
    pivots.dedup();
    Ok(pivots)
}

/// A copy that no write changes, and on which the examples of a `vmap` must agree.
fn settled_kth(vm: &Vm, kth: Option<&Array>) -> Result<Option<Array>> {
    kth.map(|kth| copy(vm, kth, kth.dtype(), Order::C).inspect(|own| drop(own.bytes()))).transpose()
}

/// A copy, laid out like `array`, that is sorted along `axis` or partitioned at the positions `kth`.
pub fn sort(vm: &Vm, array: &Array, axis: usize, kth: Option<&Array>, stable: bool) -> Result<Array> {
    bind(vm, &Sort { axis, kth, stable }, array)
}

struct Sort<'k> {
    axis: usize,
    kth: Option<&'k Array>,
    stable: bool,
}

impl Primitive for Sort<'_> {
    type Inputs<'a> = &'a Array;
    type Output = Array;

    fn rule(&self, _vm: &Vm, array: &Array) -> Result<Layout> {
        Ok(array.layout().dense_like(array.dtype(), Order::Keep)?)
    }

    fn kernel(&self, vm: &Vm, array: &Array) -> Result<Array> {
        let sorted =
            along(vm, array, self.axis, self.kth, |rows, extent| beyond::sorted(vm, rows, extent, self.stable))?;
        let is_laid_out_alike = sorted.base().is_none() && array.layout().is_c_contiguous();
        if is_laid_out_alike {
            return Ok(sorted);
        }
        if array.layout().is_c_contiguous() {
            return copy(vm, &sorted, sorted.dtype(), Order::C);
        }
        let layout = self.rule(vm, array)?;
        if sorted.layout().strides == layout.strides {
            let owner = sorted.base().unwrap_or(&sorted).clone();
            drop(sorted);
            return Ok(owner.with_layout(layout)?);
        }
        let result = Array::allocate(&vm.context, layout, false)?;
        copy_into(vm, &result, Operand::Array(sorted))?;
        Ok(result)
    }

    fn derivative(&self, _vm: &Vm, _: &Array) -> Result<Derivative<Array>> {
        Ok(Derivative::Rule(Rule::named("sort").with_index("axis", self.axis)))
    }

    fn batching(&self, vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let (axis, stable, kth) = (self.axis, self.stable, settled_kth(vm, self.kth)?);
        Ok(Batching::new(move |vm, batch| match &kth {
            // The order that a partition leaves depends on how many rows there are.
            Some(kth) => batch.one_by_one(vm, |inputs| sort(vm, &inputs[0], axis, Some(kth), stable)),
            None => sort(vm, &batch.array(vm, 0)?, axis + 1, None, stable),
        }))
    }
}

/// The indices along `axis` that would sort `array` stably, or partition it at the positions `kth`.
pub fn argsort(vm: &Vm, array: &Array, axis: usize, kth: Option<&Array>) -> Result<Array> {
    bind(vm, &Argsort { axis, kth }, array)
}

struct Argsort<'k> {
    axis: usize,
    kth: Option<&'k Array>,
}

impl Primitive for Argsort<'_> {
    type Inputs<'a> = &'a Array;
    type Output = Array;

    fn rule(&self, _vm: &Vm, array: &Array) -> Result<Layout> {
        Ok(Layout::contiguous(DType::I64, array.shape())?)
    }

    fn kernel(&self, vm: &Vm, array: &Array) -> Result<Array> {
        let positions =
            |rows: &Array, extent: Extent| Ok(sort::positions(&beyond::order_keys(vm, rows, true)?, extent)?);
        contiguous(vm, &along(vm, array, self.axis, self.kth, positions)?, DType::I64)
    }

    fn derivative(&self, _vm: &Vm, _: &Array) -> Result<Derivative<Array>> {
        Ok(Derivative::Zero)
    }

    fn batching(&self, vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let (axis, kth) = (self.axis, settled_kth(vm, self.kth)?);
        Ok(Batching::new(move |vm, batch| match &kth {
            Some(kth) => batch.one_by_one(vm, |inputs| argsort(vm, &inputs[0], axis, Some(kth))),
            None => argsort(vm, &batch.array(vm, 0)?, axis + 1, None),
        }))
    }
}

/// The indices along `axis` that sort by the first of `keys`, then by the next where that ties, and so on. There is at
/// least one key, and all have one shape.
pub fn argsort_by_keys(vm: &Vm, keys: &[Array], axis: usize) -> Result<Array> {
    bind(vm, &ArgsortByKeys { axis }, keys)
}

struct ArgsortByKeys {
    axis: usize,
}

impl Primitive for ArgsortByKeys {
    type Inputs<'a> = &'a [Array];
    type Output = Array;

    fn rule(&self, _vm: &Vm, keys: &[Array]) -> Result<Layout> {
        Ok(Layout::contiguous(DType::I64, keys[0].shape())?)
    }

    fn kernel(&self, vm: &Vm, keys: &[Array]) -> Result<Array> {
        let last = keys[0].ndim() - 1;
        let swapped = |array: Array| if self.axis == last { Ok(array) } else { array.swap_axes(self.axis, last) };
        let mut rows = vm.budget.try_vec(keys.len())?;
        for key in keys {
            vm.budget.step()?;
            // A complex key is replaced by its places in order, which are real.
            let real = if key.dtype().is_complex() {
                let flat = super::ravel(vm, key, Order::C)?;
                search(vm, &sort(vm, &flat, 0, None, false)?, key, false, None)?
            } else {
                beyond::order_keys(vm, key, true)?
            };
            rows.push(swapped(real)?);
        }
        contiguous(vm, &swapped(sort::lexical::positions(&rows[0], &rows[1..])?)?, DType::I64)
    }

    fn derivative(&self, _vm: &Vm, _: &[Array]) -> Result<Derivative<Array>> {
        Ok(Derivative::Zero)
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let axis = self.axis + 1;
        Ok(Batching::new(move |vm, batch| {
            let keys = batch.all_stacked(vm)?;
            argsort_by_keys(vm, &keys, axis)
        }))
    }
}

/// Where each value would go in `sorted`, or in `sorted[sorter]`.
pub fn search(vm: &Vm, sorted: &Array, values: &Array, after_ties: bool, sorter: Option<Array>) -> Result<Array> {
    ensure!(sorted.ndim() == 1, Value, "only an array with one axis can be searched");
    let Some(sorter) = sorter else { return bind(vm, &Search { after_ties }, [sorted, values]) };
    ensure!(sorter.dtype().is_integer() && sorter.ndim() == 1, Type, "sorter must be a sequence of integers");
    let sorter = contiguous(vm, &sorter, DType::I64)?;
    let len = sorted.size();
    let fits = sorter.size() == len && sorter.slice::<u64>()?.iter().all(|&index| index < len as u64);
    ensure!(fits, Value, "sorter must hold {len} indices of the array");
    let arranged = super::to_array(vm, &get(vm, sorted, &[Value::Array(sorter)])?, None)?;
    search(vm, &arranged, values, after_ties, None)
}

struct Search {
    after_ties: bool,
}

impl Primitive for Search {
    type Inputs<'a> = [&'a Array; 2];
    type Output = Array;

    fn rule(&self, _vm: &Vm, [_, values]: Self::Inputs<'_>) -> Result<Layout> {
        Ok(Layout::contiguous(DType::I64, values.shape())?)
    }

    fn kernel(&self, vm: &Vm, [sorted, values]: Self::Inputs<'_>) -> Result<Array> {
        beyond::search(vm, sorted, values, self.after_ties)
    }

    fn derivative(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Derivative<Array>> {
        Ok(Derivative::Zero)
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let own = Self { ..*self };
        Ok(Batching::new(move |vm, batch| match batch.is_mapped(0) {
            true => batch.one_by_one(vm, |inputs| bind(vm, &own, [&inputs[0], &inputs[1]])),
            false => bind(vm, &own, [&batch.array(vm, 0)?, &batch.array(vm, 1)?]),
        }))
    }
}
