//! The primitives that change shape: reshape, concatenate and repeat.

use super::{Operand, contiguous, copy, copy_into, gather};
use crate::array::rules::{Index, concatenated_layout, select};
use crate::array::{Array, Contents, DType, Dims, Layout, Order, show_shape};
use crate::budget::ensure;
use crate::runtime::{Result, Vm};

/// The elements, in C order, in another shape: a view if strides allow it, and else a copy.
pub fn reshape(array: &Array, shape: &[usize]) -> Result<Array> {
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
    let packed = copy(array, array.dtype(), Order::C)?;
    Ok(packed.view(Layout::contiguous(array.dtype(), shape)?)?)
}

/// The elements along one contiguous axis: a view if they already lie so, and else a copy.
pub fn ravel(array: &Array, order: Order) -> Result<Array> {
    let ordered = if order == Order::C { array.clone() } else { array.permute(&array.layout().axis_order(order))? };
    if ordered.layout().is_c_contiguous() {
        return reshape(&ordered, &[array.size()]);
    }
    Ok(copy(&ordered, array.dtype(), Order::C)?.with_layout(Layout::contiguous(array.dtype(), &[array.size()])?)?)
}

/// Joins at least one array along an axis that each has.
pub fn concatenate(vm: &Vm, parts: &[Array], axis: usize, dtype: DType) -> Result<Array> {
    let layouts: Vec<_> = parts.iter().map(Array::layout).collect();
    let layout = concatenated_layout(dtype, &layouts, axis)?;
    if parts.iter().any(|part| part.contents() == Contents::ShapeOnly) {
        return Ok(Array::shape_only(&vm.context, layout)?);
    }
    let result = Array::allocate(&vm.context, layout, false)?;
    let sizes: Dims = parts.iter().map(|part| part.shape()[axis]).collect();
    parts.iter().zip(sizes).try_fold(0, |start, (part, size)| {
        vm.budget.step()?;
        copy_into(vm, &result.narrow(axis, start, size)?, &Operand::from(part)).map(|()| start + size)
    })?;
    Ok(result)
}

/// Entry `i` of `axis`, `counts[i]` times. One count stands for all.
pub fn repeat(array: &Array, axis: usize, counts: &Array) -> Result<Array> {
    let size = array.shape()[axis];
    let counts = contiguous(&counts.broadcast_to(&[size])?, DType::I64)?;
    let counts = counts.slice::<i64>()?;
    ensure!(counts.iter().all(|&count| count >= 0), Value, "a count of repeats cannot be negative");
    let total = counts.iter().fold(0usize, |total, &count| total.saturating_add(count as usize));
    let indices = Array::build(array.context(), &[total], |mut out: &mut [i64]| {
        counts
            .iter()
            .zip(0..)
            .for_each(|(&count, index)| out.split_off_mut(..count as usize).unwrap_or_default().fill(index));
        Ok(())
    })?;
    let keys: Vec<Index> =
        std::iter::repeat_n(Index::Slice([None; 3]), axis).chain([Index::Array(indices, None)]).collect();
    contiguous(&gather(array, &select(array.layout(), &keys)?)?, array.dtype())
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
