//! Between Python's values and NumPy's.

use num_traits::{FromPrimitive, ToPrimitive};

use super::element::quick_element;
use super::nested::{from_nested, offered_array};
use super::{Operand, beyond};
use crate::array::{Array, DType, Element, Kind, Order, Scalar, Wide, with_element};
use crate::budget::{bail, fault};
use crate::ops;
use crate::ops::batch::is_mapped;
use crate::runtime::{Result, Value, Vm, types};

/// Anything that NumPy takes as a `dtype` argument.
pub fn to_dtype(value: &Value) -> Result<DType> {
    let builtin = [
        (&types::BOOL, DType::Bool),
        (&types::INT, DType::I64),
        (&types::FLOAT, DType::F64),
        (&types::COMPLEX, DType::C128),
        (&types::STR, DType::TEXT),
    ];
    let (dtype, name) = match value {
        Value::DType(dtype) => return Ok(*dtype),
        Value::Array(boxed) if boxed.is_scalar() => return Ok(boxed.dtype()),
        Value::None => return Ok(DType::F64),
        Value::Str(name) => (DType::parse(name), &**name),
        Value::Type(native) => (
            native.scalar_dtype().or_else(|| builtin.iter().find(|pair| pair.0.is(native)).map(|pair| pair.1)),
            native.path,
        ),
        Value::List(_) | Value::Dict(_) => bail!(Type, "structured arrays are not supported"),
        _ => (value.as_scalar().map(Scalar::dtype), value.type_name()),
    };
    let hint = match name.trim_start_matches(['<', '>', '=', '|']) {
        _ if dtype.is_some() => "",
        "object" | "O" => ": object arrays are not supported",
        code if code.starts_with(['S', 'a']) || code.contains("bytes") => {
            ": arrays of bytes are not supported; use str"
        }
        "T" => ": StringDType is not supported; use str",
        _ if name.starts_with('>') => ": only numbers can be in the other byte order",
        code if code.contains('[') => ": the units of time are Y M W D h m s ms us ns, with no multiples",
        _ => "",
    };
    Ok(dtype.ok_or_else(|| fault!(Type, "'{name}' is not one of Arr's dtypes{hint}"))?)
}

/// The `bool`, `int`, `float` or `complex` that equals an element.
#[inline]
pub fn python_value(vm: &Vm, scalar: Scalar) -> Result<Value> {
    if !scalar.dtype().is_number() {
        return beyond::python_text_or_time(vm, scalar);
    }
    Ok(match scalar.to_wide() {
        Wide::Bool(x) => x.into(),
        Wide::Int(x) => Value::Int(x),
        Wide::UInt(x) => return vm.int(x),
        Wide::Float(x) => Value::float(x),
        Wide::Complex(z) => z.into(),
    })
}

/// The elements as nested lists of Python's numbers.
pub fn to_list(vm: &Vm, array: &Array) -> Result<Value> {
    vm.budget.admit(array.size().saturating_mul(size_of::<Value>()))?;
    let array = &*super::for_reading(vm, array)?;
    let layout = array.layout();
    // The other dtypes give values that allocate.
    if let Some((width, stride)) = layout.axes().next_back().filter(|_| array.size() > 0) {
        with_element!(array.dtype(), T in [Bool, I8, U8, I16, U16, I32, U32, I64, F16, F32, F64] => {
            let elements = array.scattered::<T>()?;
            let elements = elements.positions();
            let row = |first: usize| {
                vm.list_of((0..width).map(|index| match elements[advanced(first, index, stride)].to_wide() {
                    Wide::Bool(x) => x.into(),
                    Wide::Float(x) => Value::float(x),
                    whole => Value::Int(i64::narrow(whole)),
                }))
            };
            return nest(vm, &layout.shape[..array.ndim() - 1], &layout.strides, layout.offset, &row);
        }, else {});
    }
    nest(vm, &layout.shape, &layout.strides, layout.offset, &|position| python_value(vm, array.get(position)?))
}

#[inline(always)]
fn advanced(position: usize, steps: usize, stride: isize) -> usize {
    position.wrapping_add_signed((steps as isize).wrapping_mul(stride))
}

/// Lists that are nested as `shape` says, around what `leaf` makes of each position.
fn nest(
    vm: &Vm,
    shape: &[usize],
    strides: &[isize],
    first: usize,
    leaf: &dyn Fn(usize) -> Result<Value>,
) -> Result<Value> {
    let Some((&size, inner)) = shape.split_first() else { return leaf(first) };
    let mut items = vm.budget.try_vec(size)?;
    for position in (0..size).map(|index| advanced(first, index, strides[0])) {
        vm.budget.step()?;
        items.push(if inner.is_empty() { leaf(position) } else { nest(vm, inner, &strides[1..], position, leaf) }?);
    }
    vm.list(items)
}

/// One value as an element. A number that the dtype cannot hold is an error, except that NumPy's own
/// scalars wrap into an unsigned dtype.
#[inline]
pub fn to_scalar(vm: &Vm, value: &Value, dtype: DType) -> Result<Scalar> {
    quick_element(value, dtype).map_or_else(|| other_to_scalar(vm, value, dtype), Ok)
}

/// The plain scalar for a mapped one that `dtype` may not hold. Unlike an array's element, a scalar must fit, and only
/// its value tells.
#[inline]
pub(super) fn scalar_to_check(vm: &Vm, value: &Value, dtype: DType) -> Result<Option<Value>> {
    match value {
        Value::Array(own)
            if own.is_scalar() && is_mapped(own) && dtype.kind() == Kind::Signed && !own.dtype().fits_in(dtype) =>
        {
            Ok(Some(super::untraced_item(vm, own)?.into()))
        }
        _ => Ok(None),
    }
}

/// As [`to_scalar`], for a primitive that can also take an element that is not concrete.
#[inline]
pub fn to_element(vm: &Vm, value: &Value, dtype: DType) -> Result<Operand> {
    match value {
        _ if let Some(scalar) = scalar_to_check(vm, value, dtype)? => {
            to_scalar(vm, &scalar, dtype).map(Operand::Scalar)
        }
        Value::Array(element) if element.ndim() == 0 && !dtype.is_text() => {
            Operand::result(vm, as_dtype(vm, element, dtype)?)
        }
        _ => to_scalar(vm, value, dtype).map(Operand::Scalar),
    }
}

fn other_to_scalar(vm: &Vm, value: &Value, dtype: DType) -> Result<Scalar> {
    let parse = |class| vm.call(&Value::Type(class), std::slice::from_ref(value));
    let wide = match (value, dtype.kind()) {
        (Value::Array(array), _) if array.ndim() == 0 && !(array.dtype().is_number() && dtype.is_number()) => {
            return other_to_scalar(vm, &beyond::element_value(vm, array.item(0)?)?, dtype);
        }
        _ if !dtype.is_number() && !matches!(value, Value::Array(_) | Value::List(_) | Value::Tuple(_)) => {
            return beyond::to_text_or_time(vm, value, dtype);
        }
        _ if let Some(time) = value.as_scalar().filter(|own| own.dtype().is_time()) => time.to_wide(),
        (_, Kind::Signed) if let Some(scalar) = value.as_scalar().filter(|own| !own.dtype().fits_in(dtype)) => {
            let real = if scalar.dtype().kind() == Kind::Complex { scalar.cast(DType::F64) } else { scalar };
            return other_to_scalar(vm, &python_value(vm, real)?, dtype);
        }
        _ if let Some(scalar) = value.as_scalar() => scalar.to_wide(),
        (Value::Array(array), _) if array.ndim() == 0 => array.item(0)?.to_wide(),
        (Value::List(_) | Value::Tuple(_), Kind::Signed | Kind::Unsigned) => {
            bail!(Type, "an integer element cannot be set to a sequence")
        }
        (Value::Array(_) | Value::List(_) | Value::Tuple(_), _) => {
            bail!(Value, "one element of an array cannot be set to a sequence")
        }
        (_, Kind::Bool) => Wide::Bool(ops::truth(vm, value)?),
        (Value::None, Kind::Float | Kind::Complex) => Wide::Float(f64::NAN),
        (Value::Str(_), Kind::Float) => Wide::Float(ops::to_f64(vm, &parse(&types::FLOAT)?)?),
        (Value::Str(_), Kind::Complex) => Wide::Complex(ops::to_complex(vm, &parse(&types::COMPLEX)?)?),
        (_, Kind::Float) => Wide::Float(ops::to_f64(vm, value)?),
        (_, Kind::Complex) => Wide::Complex(ops::to_complex(vm, value)?),
        _ => {
            let whole = match value {
                Value::Int(x) => Some(i128::from(*x)),
                Value::Float(x) if x.get().is_nan() => bail!(Value, "NaN cannot be converted to an integer"),
                Value::Float(x) => i128::from_f64(x.get()),
                Value::Str(_) | Value::Instance(_) => ops::to_bigint(vm, &parse(&types::INT)?)?.to_i128(),
                _ => ops::to_bigint(vm, value)?.to_i128(),
            };
            let (least, most) = dtype.integer_range();
            match whole {
                Some(whole) if (least..=most).contains(&whole) => Wide::Int(whole as i64),
                Some(whole) => bail!(Overflow, "the integer {whole} is out of bounds for {dtype}"),
                None => bail!(Overflow, "this number is out of bounds for {dtype}"),
            }
        }
    };
    Ok(Scalar::from_wide(dtype, wide))
}

/// NumPy's `asarray`: an array of the right dtype is itself, and anything else is copied.
#[inline]
pub fn to_array(vm: &Vm, value: &Value, dtype: Option<DType>) -> Result<Array> {
    match value.settled(vm)? {
        Value::Array(boxed) if boxed.is_scalar() => {
            beyond::convert(vm, boxed, dtype.unwrap_or(boxed.dtype()), Order::C)
        }
        Value::Array(array) => as_dtype(vm, array, dtype.unwrap_or(array.dtype())),
        // Outside a sequence, a NumPy scalar is cast as an array would be.
        other if let Some((scalar, dtype)) = other.as_scalar().zip(dtype) => {
            as_dtype(vm, &Array::from_scalar(&vm.context, scalar)?, dtype)
        }
        Value::Instance(_) if let Some(array) = offered_array(vm, value)? => {
            as_dtype(vm, &array, dtype.unwrap_or(array.dtype()))
        }
        other => from_nested(vm, other, dtype),
    }
}

/// The array itself if it has this dtype, or else a copy that does, whatever cast that takes.
#[inline]
fn as_dtype(vm: &Vm, array: &Array, dtype: DType) -> Result<Array> {
    let dtype = beyond::filled_in(vm, dtype, array)?;
    if array.dtype() == dtype { Ok(array.clone()) } else { beyond::convert(vm, array, dtype, Order::Keep) }
}
