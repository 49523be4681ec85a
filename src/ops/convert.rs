//! The implicit conversions: to truth, to an index, to a number, to a length.

use num_bigint::BigInt;
use num_complex::Complex64;
use num_traits::{FromPrimitive, ToPrimitive};

use super::arithmetic::big_to_f64;
use super::array::{cast, python_value, untraced_item};
use super::batch::is_mapped;
use crate::array::{DType, Role, Scalar, Wide, show_shape};
use crate::budget::{bail, ensure, fault};
use crate::runtime::{ClassRef, Range, Result, Special, Value, Vm};

#[inline]
pub fn truth(vm: &Vm, value: &Value) -> Result<bool> {
    match value {
        Value::True => Ok(true),
        Value::False | Value::None => Ok(false),
        Value::Int(x) | Value::NpInt(x) => Ok(*x != 0),
        Value::List(list) => Ok(list.len() > 0),
        Value::Instance(_) if value.script_class().is_some_and(|class| class.lacks([Special::Bool, Special::Len])) => {
            Ok(true)
        }
        _ => value.as_np_bool().map_or_else(|| truth_of_other(vm, value), Ok),
    }
}

fn truth_of_other(vm: &Vm, value: &Value) -> Result<bool> {
    if let Value::Instance(instance) = value
        && let (ClassRef::Native(_), Some(deque)) = (&instance.class, instance.deque())
    {
        return Ok(deque.len() > 0);
    }
    if let Some(scalar) = value.as_scalar() {
        return Ok(scalar.is_true());
    }
    Ok(match value {
        Value::Float(x) => x.get() != 0.0,
        Value::Str(text) => !text.is_empty(),
        Value::Complex(z) => z.get() != Complex64::ZERO,
        Value::Range(range) => range.len() > BigInt::ZERO,
        // The examples of a `vmap` may agree on this where they differ in the number.
        Value::Array(array) if array.size() == 1 && is_mapped(array) => {
            untraced_item(vm, &cast(vm, array, DType::Bool)?)?.is_true()
        }
        Value::Array(array) if array.size() == 1 => untraced_item(vm, array)?.is_true(),
        Value::Array(array) => {
            bail!(
                Value,
                "the truth value of an array of shape {} is ambiguous; use a.any() or a.all()",
                show_shape(array.shape())
            )
        }
        Value::Dict(dict) => dict.len() > 0,
        Value::Instance(_) | Value::Object(_) | Value::Class(_) => match vm.call_special(value, Special::Bool, &[])? {
            Some(answer @ (Value::True | Value::False)) => matches!(answer, Value::True),
            Some(other) => bail!(Type, "__bool__ must return a bool, not '{}'", other.type_name()),
            None => try_len(vm, value)? != Some(0),
        },
        _ => try_len(vm, value)? != Some(0),
    })
}

#[inline(always)]
pub fn len(vm: &Vm, value: &Value) -> Result<usize> {
    try_len(vm, value)?.ok_or_else(|| fault!(Type, "an object of type '{}' has no len()", value.type_name()).into())
}

#[inline(always)]
fn try_len(vm: &Vm, value: &Value) -> Result<Option<usize>> {
    Ok(Some(match value {
        Value::Str(text) => text.char_count(),
        Value::Tuple(tuple) => tuple.len(),
        Value::List(list) => list.len(),
        Value::Dict(dict) => dict.len(),
        Value::Set(set) => set.len(),
        Value::Range(range) => len_of_range(range)?,
        Value::Array(array) => return Ok(array.shape().first().copied()),
        Value::Instance(_) | Value::Object(_) | Value::Class(_) => return len_by_method(vm, value),
        _ => return Ok(None),
    }))
}

fn len_of_range(range: &Range) -> Result<usize> {
    Ok(isize::try_from(range.len()).map_err(|_| fault!(Overflow, "this range is too long for len()"))? as usize)
}

fn len_by_method(vm: &Vm, value: &Value) -> Result<Option<usize>> {
    let Some(length) = vm.call_special(value, Special::Len, &[])? else { return Ok(None) };
    Ok(Some(usize::try_from(to_index(vm, &length)?).map_err(|_| fault!(Value, "__len__() must not be negative"))?))
}

/// A NumPy scalar, or the element of an array with no axes, if that is a number.
fn lone_element(value: &Value) -> Result<Option<Scalar>> {
    let element = match value {
        Value::Array(array) if array.ndim() == 0 => Some(array.item(0)?),
        _ => value.as_scalar(),
    };
    Ok(element.filter(|element| element.dtype().is_number()))
}

/// What `item()` gives for a date, a span or a text with no axes.
fn lone_item(vm: &Vm, value: &Value) -> Result<Option<Value>> {
    let element = match value {
        Value::Array(array) if array.ndim() == 0 && !array.dtype().is_number() => Some(array.item(0)?),
        _ => value.as_scalar().filter(|scalar| !scalar.dtype().is_number()),
    };
    element.map(|element| python_value(vm, element)).transpose()
}

/// Python's `operator.index`, or `None` if the value is no integer.
fn try_bigint(vm: &Vm, value: &Value) -> Result<Option<BigInt>> {
    if matches!(value, Value::Array(array) if array.dtype().is_inexact()) {
        return Ok(None);
    }
    Ok(match (lone_element(value)?.map(Scalar::to_wide), value) {
        (Some(Wide::Int(x)), _) => Some(x.into()),
        (Some(Wide::UInt(x)), _) => Some(x.into()),
        (_, Value::Instance(_)) => {
            vm.call_special(value, Special::Index, &[])?.and_then(|index| Some(index.as_bigint()?.into_owned()))
        }
        _ => value.as_bigint().map(|number| number.into_owned()),
    })
}

/// Python's `operator.index`.
pub fn to_bigint(vm: &Vm, value: &Value) -> Result<BigInt> {
    if let Value::Int(x) | Value::NpInt(x) = *value {
        return Ok(x.into());
    }
    try_bigint(vm, value)?
        .ok_or_else(|| fault!(Type, "'{}' object cannot be interpreted as an integer", value.type_name()).into())
}

/// An integer, clamped to the range of `isize`, or `None` if the value is no integer.
#[inline]
pub fn try_index(vm: &Vm, value: &Value) -> Result<Option<isize>> {
    if let Value::Int(x) | Value::NpInt(x) = value
        && let Ok(index) = isize::try_from(*x)
    {
        return Ok(Some(index));
    }
    other_index(vm, value)
}

fn other_index(vm: &Vm, value: &Value) -> Result<Option<isize>> {
    let clamp = |big: BigInt| big.to_isize().unwrap_or(if big < BigInt::ZERO { isize::MIN } else { isize::MAX });
    Ok(try_bigint(vm, value)?.map(clamp))
}

/// An integer that must fit in `isize`.
#[inline]
pub fn to_index(vm: &Vm, value: &Value) -> Result<isize> {
    match value {
        Value::Int(x) | Value::NpInt(x) => x.to_isize(),
        _ => to_bigint(vm, value)?.to_isize(),
    }
    .ok_or_else(|| fault!(Overflow, "this integer is too large to be a size or an index").into())
}

/// A real number, as `math` takes it. A string is not one.
#[inline]
pub fn to_f64(vm: &Vm, value: &Value) -> Result<f64> {
    match value {
        Value::Float(x) | Value::NpFloat(x) => Ok(x.get()),
        Value::Int(x) | Value::NpInt(x) => Ok(*x as f64),
        _ => other_to_f64(vm, value),
    }
}

fn is_numpy_scalar(value: &Value) -> bool {
    value.as_scalar().is_some() || matches!(value, Value::Array(boxed) if boxed.role() == Role::Scalar)
}

fn other_to_f64(vm: &Vm, value: &Value) -> Result<f64> {
    if let Some(scalar) = lone_element(value)? {
        ensure!(
            is_numpy_scalar(value) || !scalar.dtype().is_complex(),
            Type,
            "expected a real number, not a complex one"
        );
        return Ok(scalar.get());
    }
    if let Some(item) = lone_item(vm, value)? {
        return to_f64(vm, &item);
    }
    if let Value::Array(array) = value {
        bail!(
            Type,
            "only an array with no axes can be converted to a number, not one of shape {}",
            show_shape(array.shape())
        );
    }
    if let Value::Instance(_) = value
        && let Some(result) = vm.call_special(value, Special::Float, &[])?
    {
        let (Value::Float(x) | Value::NpFloat(x)) = result else { bail!(Type, "__float__ must return a float") };
        return Ok(x.get());
    }
    match try_bigint(vm, value)? {
        Some(number) => big_to_f64(&number),
        None => bail!(Type, "expected a real number, not '{}'", value.type_name()),
    }
}

/// Any number, as `cmath` takes it.
pub fn to_complex(vm: &Vm, value: &Value) -> Result<Complex64> {
    match (lone_element(value)?, value) {
        (Some(scalar), _) => Ok(scalar.get()),
        (_, Value::Complex(z)) => Ok(z.get()),
        (_, Value::Float(_) | Value::Int(_)) => Ok(to_f64(vm, value)?.into()),
        _ => match vm.call_special(value, Special::Complex, &[])? {
            Some(Value::Complex(z)) => Ok(z.get()),
            Some(_) => bail!(Type, "__complex__ must return a complex number"),
            None => Ok(to_f64(vm, value)?.into()),
        },
    }
}

/// The Python number or text for a NumPy scalar or an array with no axes. Any other value stays as it is.
pub fn to_plain(vm: &Vm, value: &Value) -> Result<Value> {
    Ok(match lone_element(value)?.map(Scalar::to_wide) {
        Some(Wide::Bool(flag)) => flag.into(),
        Some(Wide::Int(x)) => Value::Int(x),
        Some(Wide::UInt(x)) => vm.int(x)?,
        Some(Wide::Float(x)) => Value::float(x),
        Some(Wide::Complex(z)) => z.into(),
        None if matches!(value, Value::Array(array) if array.dtype().is_text()) => {
            lone_item(vm, value)?.unwrap_or_else(|| value.copy())
        }
        None => value.copy(),
    })
}

/// A float's integer part.
#[inline]
pub fn truncate(vm: &Vm, x: f64) -> Result<Value> {
    if x.abs() < i64::MAX as f64 {
        return Ok(Value::Int(x as i64));
    }
    match BigInt::from_f64(x) {
        Some(number) => vm.int(number),
        None if x.is_nan() => bail!(Value, "cannot convert float NaN to integer"),
        None => bail!(Overflow, "cannot convert float infinity to integer"),
    }
}

/// Python's `int`, for anything but a string.
pub fn to_int(vm: &Vm, value: &Value) -> Result<Value> {
    if let Value::Float(x) | Value::NpFloat(x) = value {
        return truncate(vm, x.get());
    }
    if let Some(item) = lone_item(vm, value)? {
        return to_int(vm, &item);
    }
    match to_plain(vm, value)? {
        number @ (Value::Int(_) | Value::BigInt(_)) => Ok(number),
        Value::Float(x) => truncate(vm, x.get()),
        Value::Complex(z) if is_numpy_scalar(value) => truncate(vm, z.get().re),
        Value::Array(_) => truncate(vm, to_f64(vm, value)?),
        other => vm.int(to_bigint(vm, &vm.call_special(&other, Special::Int, &[])?.unwrap_or(other))?),
    }
}
