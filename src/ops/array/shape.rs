//! Changes of shape: the concatenate primitive, and what views and copies make of the rest.

use super::primitive::{Accelerator, Batching, Derivative, Primitive, bind};
use super::{Operand, contiguous, copy, copy_into, gather};
use crate::array::rules::{Index, concatenated_layout, select};
use crate::array::{Array, DType, Dims, Layout, MAX_DIMS, Order, SliceRange, per_axis, show_shape};
use crate::budget::ensure;
use crate::kernels::elementwise::SMALL;
use crate::runtime::{Result, Vm};

/// The elements, in C order, in another shape: a view if strides allow it, and else a copy.
pub fn reshape(vm: &Vm, array: &Array, shape: &[usize]) -> Result<Array> {
    if let Some(view) = array.packed_view(shape) {
        return Ok(view?);
    }
    let size = shape.iter().try_fold(1usize, |size, &next| size.checked_mul(next));
    ensure!(
        size == Some(array.size()),
        Value,
        "cannot reshape an array of size {} into shape {}",
        array.size(),
        show_shape(shape)
    );
    if let Some(layout) = array.layout().reshaped(shape) {
        return Ok(array.view(layout)?);
    }
    let packed = copy(vm, array, array.dtype(), Order::C)?;
    Ok(packed.view(Layout::contiguous(array.dtype(), shape)?)?)
}

/// The elements along one contiguous axis: a view if they already lie so, and else a copy.
pub fn ravel(vm: &Vm, array: &Array, order: Order) -> Result<Array> {
    if order == Order::C
        && let Some(view) = array.packed_view(&[array.size()])
    {
        return Ok(view?);
    }
    let ordered = if order == Order::C { array.clone() } else { array.permute(&array.layout().axis_order(order))? };
    if ordered.layout().is_c_contiguous() {
        let flat = Layout::contiguous(array.dtype(), &[array.size()])?;
        return Ok(ordered.view(Layout { offset: ordered.layout().offset, ..flat })?);
    }
    Ok(copy(vm, &ordered, array.dtype(), Order::C)?.with_layout(Layout::contiguous(array.dtype(), &[array.size()])?)?)
}

/// Joins at least one array along an axis that each has.
pub fn concatenate(vm: &Vm, parts: &[Array], axis: usize, dtype: DType) -> Result<Array> {
    bind(vm, &Concatenate { axis, dtype }, parts)
}

struct Concatenate {
    axis: usize,
    dtype: DType,
}

impl Primitive for Concatenate {
    type Inputs<'a> = &'a [Array];
    type Output = Array;

    fn rule(&self, _vm: &Vm, parts: &[Array]) -> Result<Layout> {
        let layouts: Vec<_> = parts.iter().map(Array::layout).collect();
        Ok(concatenated_layout(self.dtype, &layouts, self.axis)?)
    }

    fn kernel(&self, vm: &Vm, parts: &[Array]) -> Result<Array> {
        let result = Array::allocate(&vm.context, self.rule(vm, parts)?, false)?;
        let is_ready = |part: &Array| part.packed_size() > 0 && part.dtype() == self.dtype;
        if (1..SMALL).contains(&result.packed_size()) && parts.iter().all(is_ready) {
            join_packed(parts, result.shape()[..self.axis].iter().product(), &result)?;
        } else {
            copy_parts(vm, parts, self.axis, &result)?;
        }
        Ok(result)
    }

    fn on_gpu(&self, vm: &Vm, _gpu: &dyn Accelerator, parts: &[Array]) -> Result<Option<Array>> {
        let result = Array::allocate(&vm.context, self.rule(vm, parts)?, false)?;
        copy_parts(vm, parts, self.axis, &result).map(|()| Some(result))
    }

    fn derivative(&self, vm: &Vm, parts: &[Array]) -> Result<Derivative<Array>> {
        let (joined, mut start) = (self.rule(vm, parts)?, 0);
        let place = |part: &Array| {
            let mut layout = joined.clone();
            let size = part.shape()[self.axis];
            layout.slice_axis(self.axis, SliceRange::span(start, size));
            start += size;
            layout
        };
        Ok(Derivative::Join(parts.iter().map(place).collect()))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let &Self { axis, dtype } = self;
        Ok(Batching::new(move |vm, batch| {
            let parts = batch.all_stacked(vm)?;
            concatenate(vm, &parts, axis + 1, dtype)
        }))
    }
}

fn copy_parts(vm: &Vm, parts: &[Array], axis: usize, result: &Array) -> Result<()> {
    let mut start = 0;
    for part in parts {
        vm.budget.step()?;
        let size = part.shape()[axis];
        copy_into(vm, &result.narrow(axis, start, size)?, Operand::from(part))?;
        start += size;
    }
    Ok(())
}

/// Each part gives a run of elements to each of the result's `rows`.
fn join_packed(parts: &[Array], rows: usize, result: &Array) -> Result<()> {
    let mut out = result.packed_bytes_mut()?;
    let mut start = 0;
    let row_bytes = out.len() / rows;
    for part in parts {
        let bytes = part.packed_bytes()?;
        let run = bytes.len() / rows;
        for (row, elements) in out.chunks_mut(row_bytes).zip(bytes.chunks(run)) {
            row[start..][..run].copy_from_slice(elements);
        }
        start += run;
    }
    Ok(())
}

/// Entry `i` of `axis`, `counts[i]` times. One count stands for all.
pub fn repeat(vm: &Vm, array: &Array, axis: usize, counts: &Array) -> Result<Array> {
    let size = array.shape()[axis];
    if counts.ndim() == 0
        && array.ndim() < MAX_DIMS
        && let Ok(count) = usize::try_from(counts.item(0)?.get::<i64>())
    {
        // One count is a broadcast along a new axis, which then merges with `axis`.
        let mut spread = per_axis(array.shape());
        let mut shape = per_axis(array.shape());
        spread.insert(axis + 1, count);
        let copies = copy(vm, &array.insert_axis(axis + 1)?.broadcast_to(&spread)?, array.dtype(), Order::C)?;
        shape[axis] *= count;
        return Ok(copies.with_layout(Layout::contiguous(array.dtype(), &shape)?)?);
    }
    let counts = contiguous(vm, &counts.broadcast_to(&[size])?, DType::I64)?;
    let counts = counts.slice::<i64>()?;
    ensure!(counts.iter().all(|&count| count >= 0), Value, "a count of repeats cannot be negative");
    let total = counts.iter().fold(0usize, |total, &count| total.saturating_add(count as usize));
    let indices = Array::build(array.context(), &[total], |mut out: &mut [i64]| {
        for (&count, index) in counts.iter().zip(0..) {
            out.split_off_mut(..count as usize).unwrap_or_default().fill(index);
        }
        Ok(())
    })?;
    let keys: Vec<Index> =
        std::iter::repeat_n(Index::Slice([None; 3]), axis).chain([Index::Array(indices, None)]).collect();
    contiguous(vm, &gather(vm, array, &select(array.layout(), &keys)?)?, array.dtype())
}

/// Changes the layout of the array itself.
pub fn replace_layout(vm: &Vm, array: &Array, layout: Layout) -> Result<()> {
    vm.before_write(array)?;
    Ok(array.replace_layout(layout)?)
}

/// Changes the shape and the size of the array itself. The elements stay where they are in memory.
pub fn resize(vm: &Vm, array: &Array, shape: &[usize]) -> Result<()> {
    let old = array.layout();
    ensure!(old.is_c_contiguous() || old.is_f_contiguous(), Value, "only a contiguous array can be resized");
    let axes =
        if old.is_c_contiguous() { (0..shape.len()).collect::<Dims>() } else { (0..shape.len()).rev().collect() };
    let layout = Layout { offset: old.offset, ..Layout::dense(old.dtype, shape, axes.into_iter())? };
    if layout.size() != old.size() {
        ensure!(array.base().is_none(), Value, "a view cannot change its size");
        vm.before_write(array)?;
        array.grow(old.size(), layout.size())?;
    }
    replace_layout(vm, array, layout)
}
