//! The reshape and concatenate primitives.

use super::{Operand, copy, copy_into};
use crate::array::rules::concatenated_layout;
use crate::array::{Array, DType, Dims, Order, show_shape};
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
    Ok(packed.view(crate::array::Layout::contiguous(array.dtype(), shape)?)?)
}

/// The elements along one contiguous axis: a view if they already lie so, and else a copy.
pub fn ravel(array: &Array, order: Order) -> Result<Array> {
    let ordered = if order == Order::C { array.clone() } else { array.permute(&array.layout().axis_order(order))? };
    if ordered.layout().is_c_contiguous() {
        return reshape(&ordered, &[array.size()]);
    }
    let flat = Array::dirty(array.context(), array.dtype(), &[array.size()])?;
    crate::kernels::elementwise::store(&(&ordered).into(), &reshape(&flat, ordered.shape())?)?;
    Ok(flat)
}

/// Joins at least one array along an axis that each has.
pub fn concatenate(vm: &Vm, parts: &[Array], axis: usize, dtype: DType) -> Result<Array> {
    let layouts: Vec<_> = parts.iter().map(Array::layout).collect();
    let result = Array::allocate(&vm.context, concatenated_layout(dtype, &layouts, axis)?, false)?;
    let sizes: Dims = parts.iter().map(|part| part.shape()[axis]).collect();
    parts.iter().zip(sizes).try_fold(0, |start, (part, size)| {
        vm.budget.step()?;
        copy_into(vm, &result.narrow(axis, start, size)?, &Operand::from(part)).map(|()| start + size)
    })?;
    Ok(result)
}
