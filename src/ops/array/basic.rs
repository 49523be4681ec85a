//! Subscripts of integers, slices and `None`, which name one element or a view.

use super::boxed;
use crate::array::{Array, DType, Dims, FEW_AXES, Layout, Role, Strides, resolve_slice};
use crate::runtime::{Result, Value, Vm};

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
pub(super) fn quick_view(array: &Array, keys: &[Value]) -> Option<crate::budget::Result<Array>> {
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

/// `array[index]`, for an index that is in range.
pub fn row(vm: &Vm, array: &Array, index: usize) -> Result<Value> {
    quick_get(array, &[Value::Int(index as i64)]).map_or_else(|| any_row(vm, array, index), Ok)
}

fn any_row(vm: &Vm, array: &Array, index: usize) -> Result<Value> {
    let row = quick_view(array, &[Value::Int(index as i64)]).unwrap_or_else(|| array.select(0, index))?;
    Ok(Value::Array(if row.ndim() == 0 { boxed(vm, row, Role::Scalar)? } else { row }))
}
