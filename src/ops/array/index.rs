//! Subscripts of arrays: which elements they name, to read or to write.

use smallvec::SmallVec;

use super::write::{assigned_operand, fitted};
use super::{
    Operand, Options, apply_with, assign, boxed, copy_into, is_numeric, nonzero, scatter, to_array, to_element,
};
use crate::array::rules::{Index, Selection, select};
use crate::array::{Array, Casting, DType, Dims, FEW_AXES, Layout, Role, Strides, resolve_slice, same_shape};
use crate::budget::{bail, ensure};
use crate::kernels::mask;
use crate::kernels::ufuncs::Ufunc;
use crate::ops::arithmetic::is_number;
use crate::ops::{slice_bounds, try_index};
use crate::runtime::{Result, Value, Vm, types};

/// The position of the one element that `keys` name, if they are all integers in range.
#[inline(always)]
fn position(layout: &Layout, keys: &[Value]) -> Option<usize> {
    let shape = &layout.shape[..];
    let strides = &layout.strides[..];
    if keys.len() != shape.len() {
        return None;
    }
    let mut position = layout.offset;
    for (axis, key) in keys.iter().enumerate() {
        let (Value::Int(index) | Value::NpInt(index)) = key else { return None };
        position = position.wrapping_add_signed(from_start(*index, shape[axis])? * strides[axis]);
    }
    Some(position)
}

#[inline(always)]
fn from_start(index: i64, size: usize) -> Option<isize> {
    let index = if index < 0 { index + size as i64 } else { index };
    // An index that is still negative is huge as an unsigned number, so one comparison tests both ends.
    ((index as u64) < size as u64).then_some(index as isize)
}

/// `array[keys]`, if that reads one element. It builds no view.
#[inline(always)]
pub fn quick_get(array: &Array, keys: &[Value]) -> Option<Value> {
    let layout = array.layout();
    let position = position(layout, keys)?;
    match layout.dtype {
        DType::F64 => array.word(position).map(|bits| Value::np_float(f64::from_bits(bits))),
        DType::I64 => array.word(position).map(|bits| Value::NpInt(bits as i64)),
        _ => array.get(position).ok().map(Value::from),
    }
}

/// Does `array[keys] = value`, and says so, if that stores a number of the array's own kind.
#[inline(always)]
pub fn quick_set(array: &Array, keys: &[Value], value: &Value) -> bool {
    let layout = array.layout();
    let bits = match (layout.dtype, value) {
        (DType::F64, Value::Float(x) | Value::NpFloat(x)) => x.get().to_bits(),
        (DType::I64, Value::Int(x) | Value::NpInt(x)) => *x as u64,
        _ => return false,
    };
    position(layout, keys).is_some_and(|position| array.set_unwatched_word(position, bits))
}

/// `array[keys]`, if they are integers in range, plain slices and `None`, and leave a few axes.
#[inline]
fn quick_view(array: &Array, keys: &[Value]) -> Option<crate::budget::Result<Array>> {
    let layout = array.layout();
    let mut axes = layout.axes();
    let mut offset = layout.offset;
    let mut shape = [0; FEW_AXES];
    let mut strides = [0; FEW_AXES];
    let mut ndim = 0;
    let mut keep = |size, stride| {
        *shape.get_mut(ndim)? = size;
        strides[ndim] = stride;
        ndim += 1;
        Some(())
    };
    let bound = |part: &Value| match *part {
        Value::None => Some(None),
        Value::Int(bound) | Value::NpInt(bound) => Some(Some(bound as isize)),
        _ => None,
    };
    for key in keys {
        match key {
            Value::Int(index) | Value::NpInt(index) => {
                let (size, stride) = axes.next()?;
                offset = offset.wrapping_add_signed(from_start(*index, size)? * stride);
            }
            Value::Slice(slice) => {
                let (size, stride) = axes.next()?;
                let [start, stop, step] = &slice.parts;
                let range = resolve_slice([bound(start)?, bound(stop)?, bound(step)?], size).ok()?;
                offset = offset.wrapping_add_signed(if range.len > 0 { range.start * stride } else { 0 });
                keep(range.len, stride.checked_mul(range.step)?)?;
            }
            Value::None => keep(1, 0)?,
            _ => return None,
        }
    }
    axes.try_for_each(|(size, stride)| keep(size, stride))?;
    let shape = Dims::from_buf_and_len(shape, ndim);
    let strides = Strides::from_buf_and_len(strides, ndim);
    (ndim > 0).then(|| array.view(Layout { dtype: layout.dtype, offset, shape, strides }))
}

/// The mask, if it is the one key, covers all of the array, and both are packed and in reach.
fn plain_mask<'a>(array: &Array, keys: &'a [Value]) -> Option<&'a Array> {
    let [Value::Array(mask)] = keys else { return None };
    let is_plain = |array: &Array| array.try_packed_bytes().is_some();
    let covers = mask.dtype() == DType::Bool && mask.ndim() > 0 && same_shape(mask.shape(), array.shape());
    (covers && is_plain(mask) && is_plain(array)).then_some(mask)
}

/// `array[index]`, for an index that is in range.
pub fn row(vm: &Vm, array: &Array, index: usize) -> Result<Value> {
    quick_get(array, &[Value::Int(index as i64)]).map_or_else(|| any_row(vm, array, index), Ok)
}

fn any_row(vm: &Vm, array: &Array, index: usize) -> Result<Value> {
    let row = quick_view(array, &[Value::Int(index as i64)]).unwrap_or_else(|| array.select(0, index))?;
    Ok(Value::Array(if row.ndim() == 0 { boxed(vm, row, Role::Scalar)? } else { row }))
}

struct Subscript {
    selection: Selection,
    /// Whether it names one element with integers alone, so that the result is no array.
    is_element: bool,
    /// Whether an array with no axes stood for an integer, which makes the result a copy.
    copies: bool,
}

fn resolve(vm: &Vm, array: &Array, keys: &[Value]) -> Result<Subscript> {
    let mut indices = SmallVec::<[Index; 4]>::new();
    let mut copies = false;
    for key in keys {
        match key {
            Value::Slice(slice) => indices.push(Index::Slice(slice_bounds(vm, &slice.parts)?)),
            Value::None => indices.push(Index::NewAxis),
            Value::Ellipsis => indices.push(Index::Ellipsis),
            _ if !matches!(key, Value::True | Value::False | Value::List(_))
                && !matches!(key, Value::Array(picks) if picks.ndim() > 0)
                && let Some(index) = try_index(vm, key)? =>
            {
                copies |= matches!(key, Value::Array(_));
                indices.push(Index::Int(index));
            }
            _ => {
                let picks = index_array(vm, key)?;
                match (picks.dtype(), picks.ndim()) {
                    (DType::Bool, 0) => indices.push(Index::Flag(mask::flat_nonzero(&picks)?)),
                    (DType::Bool, _)
                        if let Some(merged) = merged_for_mask(array, &picks).filter(|_| keys.len() == 1) =>
                    {
                        let selection = select(&merged, &[Index::Array(mask::flat_nonzero(&picks)?, None)])?;
                        return Ok(Subscript { selection, is_element: false, copies });
                    }
                    (DType::Bool, _) => {
                        for (along, &size) in nonzero(vm, &picks)?.into_iter().zip(picks.shape()) {
                            indices.push(Index::Array(along, Some(size)));
                        }
                    }
                    _ => indices.push(Index::Array(picks, None)),
                }
            }
        }
    }
    let is_element = indices.len() == array.ndim() && indices.iter().all(|index| matches!(index, Index::Int(_)));
    Ok(Subscript { selection: select(array.layout(), &indices)?, is_element, copies })
}

fn index_array(vm: &Vm, key: &Value) -> Result<Array> {
    let is_array = matches!(key, Value::Array(_));
    match to_array(vm, key, None) {
        Ok(picks) if !picks.dtype().is_inexact() => Ok(picks),
        Ok(picks) if picks.size() == 0 && !is_array => super::cast(vm, &picks, DType::I64),
        Ok(picks) if is_array => bail!(Index, "an index array must hold integers or bool, not {}", picks.dtype()),
        Err(error) if !error.is(&types::TYPE_ERROR) && !error.is(&types::OVERFLOW_ERROR) => Err(error),
        _ => bail!(
            Index,
            "an index must be an integer, a slice, ..., None, or an array of integers or bool, not '{}'",
            key.type_name()
        ),
    }
}

/// The array with the axes that a mask covers as one, if strides allow it. One index array then does.
fn merged_for_mask(array: &Array, mask: &Array) -> Option<Layout> {
    let rest = array.shape().strip_prefix(mask.shape())?;
    array.layout().reshaped(&[mask.size()].iter().chain(rest).copied().collect::<Dims>())
}

/// `array[keys]`, where `keys` are the items of a tuple or the one key.
pub fn get(vm: &Vm, array: &Array, keys: &[Value]) -> Result<Value> {
    match quick_view(array, keys).or_else(|| plain_mask(array, keys).map(|flags| mask::compress(array, flags))) {
        Some(result) => Ok(Value::Array(result?)),
        None => get_any(vm, array, keys),
    }
}

#[inline(never)]
fn get_any(vm: &Vm, array: &Array, keys: &[Value]) -> Result<Value> {
    let Subscript { selection, is_element, copies } = resolve(vm, array, keys)?;
    Ok(match selection.picks.is_empty() {
        true if is_element && let Some(element) = array.try_get(selection.rest.offset)? => element.into(),
        true if is_element => Value::Array(boxed(vm, array.view(selection.rest)?, Role::Scalar)?),
        true if copies => {
            Value::Array(super::copy(vm, &array.view(selection.rest)?, array.dtype(), crate::array::Order::Keep)?)
        }
        true => Value::Array(array.view(selection.rest)?),
        false => Value::Array(super::gather(vm, array, &selection)?),
    })
}

/// `array[keys] = value`. The value may be pending.
pub fn set(vm: &Vm, array: &Array, keys: &[Value], mut value: Value) -> Result<()> {
    ensure!(array.is_writable(), Value, "this array is read-only");
    if let Some(view) = quick_view(array, keys) {
        return assign(vm, &view?, value);
    }
    if let Some(flags) = plain_mask(array, keys).filter(|_| is_numeric(&value) || is_number(&value)) {
        let values = assigned_operand(vm, value, array.dtype())?.cast(vm, array.dtype())?.into_array(vm)?;
        if place_directly(vm, array, flags, &values)? {
            return Ok(());
        }
        value = Value::Array(values);
    }
    let Subscript { selection, is_element, .. } = resolve(vm, array, keys)?;
    if is_element {
        let element = to_element(vm, value.settled(vm)?, array.dtype())?;
        if matches!(element, Operand::Scalar(element) if array.set_unwatched(selection.rest.offset, element)) {
            return Ok(());
        }
        return copy_into(vm, &array.view(selection.rest)?, element);
    }
    if selection.picks.is_empty() {
        return assign(vm, &array.view(selection.rest)?, value);
    }
    let values = assigned_operand(vm, value, array.dtype())?.cast(vm, array.dtype())?.settle(vm)?;
    let is_one_mask =
        matches!(keys, [Value::Array(mask)] if mask.dtype() == DType::Bool && mask.ndim() == array.ndim());
    ensure!(
        !is_one_mask || values.ndim() <= 1,
        Type,
        "a value assigned through a mask must have at most one axis, not {}",
        values.ndim()
    );
    let values = fitted(vm, &values, &selection.shape())?.map_or_else(|| values.into_array(vm), Ok)?;
    scatter(vm, array, &selection, &values)
}

/// Does `array[flags] = values` without a list of positions, and says so, if the values are plain and apart.
fn place_directly(vm: &Vm, array: &Array, flags: &Array, values: &Array) -> Result<bool> {
    let is_in_reach = values.size() > 0 && values.try_item()?.is_some();
    if !is_in_reach || values.shares_buffer(array) || flags.shares_buffer(array) {
        return Ok(false);
    }
    vm.before_write(array)?;
    Ok(mask::place(array, flags, values)?)
}

/// `ufunc.at`: updates `array[keys]` in place, once for each time that an element is named.
pub fn update_at(vm: &Vm, ufunc: &'static Ufunc, array: &Array, keys: &[Value], value: Option<Operand>) -> Result<()> {
    ensure!(array.is_writable(), Value, "this array is read-only");
    let Subscript { selection, .. } = resolve(vm, array, keys)?;
    if selection.picks.is_empty() {
        let view = array.view(selection.rest)?;
        let operands: Vec<Operand> = [Operand::from(&view)].into_iter().chain(value).collect();
        let options = Options { out: Some(view), casting: Casting::Unsafe, ..Options::default() };
        return apply_with(vm, ufunc, operands, &options).map(drop);
    }
    super::gather::scatter_with(vm, ufunc, array, &selection, &value.unwrap_or(0.into()).into_array(vm)?)
}
