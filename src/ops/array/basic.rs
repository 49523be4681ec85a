//! Subscripts of integers, slices, `...` and `None`, which name one element or a view.

use super::Operand;
use super::element::quick_element;
use crate::array::rules::from_either_end;
use crate::array::{Array, DType, Layout, Subscript};
use crate::runtime::{Result, Value, Vm};

/// The position of the one element that `keys` name, if they are all integers in range.
#[inline(always)]
pub(super) fn position(layout: &Layout, keys: &[Value]) -> Option<usize> {
    let shape = &layout.shape[..];
    let strides = &layout.strides[..];
    if keys.len() != shape.len() {
        return None;
    }
    let mut position = layout.offset;
    for (axis, key) in keys.iter().enumerate() {
        let (Value::Int(index) | Value::NpInt(index)) = key else { return None };
        let entry = from_either_end(isize::try_from(*index).ok()?, shape[axis])?;
        position = position.wrapping_add_signed(entry as isize * strides[axis]);
    }
    Some(position)
}

/// `array[keys]`, if that reads one element. It builds no view.
#[inline(always)]
pub fn quick_get(array: &Array, keys: &[Value]) -> Option<Value> {
    let layout = array.layout();
    let position = position(layout, keys)?;
    match layout.dtype {
        // These two have values of their own.
        DType::F64 => array.word(position).map(Value::np_float),
        DType::I64 => array.word(position).map(Value::NpInt),
        _ => other_element(array, position),
    }
}

#[inline(never)]
fn other_element(array: &Array, position: usize) -> Option<Value> {
    array.element(position).filter(|element| !element.dtype().is_text()).map(Value::from)
}

/// Does `array[keys] = value`, and says so, if that stores one number that plainly fits.
#[inline(always)]
pub fn quick_set(array: &Array, keys: &[Value], value: &Value) -> bool {
    let layout = array.layout();
    let Some(position) = position(layout, keys) else { return false };
    match (layout.dtype, value) {
        (DType::F64, Value::Float(x) | Value::NpFloat(x)) => array.set_unwatched_word(position, x.get()),
        (DType::I64, Value::Int(x) | Value::NpInt(x)) => array.set_unwatched_word(position, *x),
        _ => set_other_element(array, position, value),
    }
}

#[inline(never)]
fn set_other_element(array: &Array, position: usize, value: &Value) -> bool {
    quick_element(value, array.dtype()).is_some_and(|element| array.set_unwatched(position, element))
}

/// `array[keys]`, if that is a view with a few axes, and each key is an integer in range, a plain slice, `...` or
/// `None`.
#[inline]
pub(super) fn quick_view(array: &Array, keys: &[Value]) -> Option<crate::budget::Result<Array>> {
    let bound = |part: &Value| match *part {
        Value::None => Some(None),
        Value::Int(bound) | Value::NpInt(bound) => Some(Some(bound as isize)),
        _ => None,
    };
    let mut subscript = Subscript::new(array);
    let mut has_ellipsis = false;
    for (number, key) in keys.iter().enumerate() {
        match key {
            Value::Int(index) | Value::NpInt(index) => subscript.index(*index as isize)?,
            Value::Slice(slice) => {
                let [start, stop, step] = &slice.parts;
                subscript.slice([bound(start)?, bound(stop)?, bound(step)?])?;
            }
            Value::None => subscript.new_axis()?,
            Value::Ellipsis if !std::mem::replace(&mut has_ellipsis, true) => {
                subscript.keep_all_but(keys[number + 1..].iter().filter(|key| !key.is_none()).count())?;
            }
            _ => return None,
        }
    }
    if subscript.is_one_element() && !has_ellipsis { None } else { subscript.finish() }
}

/// `array[index]`, for an index that is in range.
pub fn row(vm: &Vm, array: &Array, index: usize) -> Result<Value> {
    quick_get(array, &[Value::Int(index as i64)]).map_or_else(|| any_row(vm, array, index), Ok)
}

fn any_row(vm: &Vm, array: &Array, index: usize) -> Result<Value> {
    let row = quick_view(array, &[Value::Int(index as i64)]).unwrap_or_else(|| array.select(0, index))?;
    Operand::result(vm, row).map(Operand::into_value)
}
