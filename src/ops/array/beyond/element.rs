//! Between Python's values and single dates, spans and texts.

use num_traits::ToPrimitive;

use super::super::to_scalar;
use crate::array::{Casting, DType, Kind, NAT, Raw, Rescaling, Scalar, Unit};
use crate::budget::{bail, ensure, fault};
use crate::formats::time;
use crate::ops;
use crate::runtime::{Result, Str, Value, Vm};

/// The part of the library that knows the classes of `datetime`.
const PYTHON_TIMES: &str = "_python_times";

fn call_python_times(vm: &Vm, name: &str, args: &[Value]) -> Result<Value> {
    let function = (vm.hooks.member)(vm, PYTHON_TIMES, name)?.ok_or_else(|| fault!(Name, "{name} is missing"))?;
    vm.call(&function, args)
}

/// The date or the span that such a function gives, unless it gives `None`.
fn time_from_python(vm: &Vm, name: &str, value: &Value) -> Result<Option<Scalar>> {
    let time = call_python_times(vm, name, std::slice::from_ref(value))?;
    // Under `arr check` it may be anything.
    ensure!(time.is_none() || time.as_scalar().is_some(), Unknown, "this time is not known");
    Ok(time.as_scalar())
}

/// An element as a NumPy scalar. Text needs the engine, so `Value::from` will not do for it.
#[inline]
pub fn element_value(vm: &Vm, element: Scalar) -> Result<Value> {
    if element.dtype().is_text() {
        return Str::of_numpy(vm, vm.context.texts().get(element.assume())).map(Value::Str);
    }
    Ok(element.into())
}

/// What `item()` gives.
#[cold]
pub fn python_text_or_time(vm: &Vm, element: Scalar) -> Result<Value> {
    let dtype = element.dtype();
    if dtype.is_text() {
        return vm.str(vm.context.texts().get(element.assume()));
    }
    let (count, unit) = (element.assume::<i64>(), dtype.unit());
    let microseconds = |count: i64, unit: Unit| vm.int(i128::from(count) * i128::from(unit.nanoseconds() / 1000));
    let (function, argument) = match dtype.kind() {
        _ if count == NAT => return Ok(Value::None),
        // Python's classes end at microseconds, and have no span of months.
        _ if matches!(unit, Unit::Generic | Unit::Nanosecond) => return Ok(Value::Int(count)),
        Kind::Span if unit.is_uneven() => return Ok(Value::Int(count)),
        Kind::Span => ("to_timedelta", microseconds(count, unit)?),
        _ if unit > Unit::Day => ("to_datetime", microseconds(count, unit)?),
        _ => ("to_date", Value::Int(Rescaling::between(dtype, dtype.with_unit(Unit::Day)).apply(count))),
    };
    let object = call_python_times(vm, function, &[argument])?;
    Ok(if object.is_none() { Value::Int(count) } else { object })
}

/// The NumPy scalar for a `date`, a `datetime` or a `timedelta`.
pub fn python_time(vm: &Vm, value: &Value) -> Result<Option<Scalar>> {
    let Value::Instance(instance) = value else { return Ok(None) };
    // All three classes have this, and asking for it spares any other instance the import.
    if ops::try_attribute(vm, &instance.class.clone().into(), &vm.intern("resolution")?)?.is_none() {
        return Ok(None);
    }
    time_from_python(vm, "to_numpy", value)
}

/// The text that an array stores for a value.
pub fn text_of(vm: &Vm, value: &Value) -> Result<Str> {
    match value {
        Value::Str(text) => Ok(text.clone()),
        _ => Str::new(vm, ops::str(vm, value)?),
    }
}

/// A text as an element of any other dtype.
#[inline]
pub(super) fn parse_element(vm: &Vm, text: &str, dtype: DType) -> Result<Scalar> {
    match dtype.kind() {
        Kind::Date => Ok(Scalar::of_time(dtype, time::parse_date(text, dtype.unit())?)),
        Kind::Span => Ok(Scalar::of_time(dtype, time::parse_span(text)?)),
        _ => to_scalar(vm, &vm.str(text)?, dtype),
    }
}

/// A value as a date or a span, like `dtype`. It has the unit of `dtype` only if it has none of its own.
pub fn natural_time(vm: &Vm, value: &Value, dtype: DType) -> Result<Scalar> {
    let is_date = dtype.kind() == Kind::Date;
    let time = match value {
        Value::None => Some(Scalar::of_time(dtype, NAT)),
        Value::Str(text) if is_date && (text.eq_ignore_ascii_case("today") || text.eq_ignore_ascii_case("now")) => {
            time_from_python(vm, "present", value)?
        }
        Value::Str(text) if is_date && dtype.is_open() => {
            Some(parse_element(vm, text, dtype.with_unit(time::unit_of(text)?))?)
        }
        Value::Str(text) => Some(parse_element(vm, text, dtype)?),
        _ if let Some(time) = value.as_scalar().filter(|scalar| scalar.dtype().is_time()) => Some(time),
        _ if ops::try_index(vm, value)?.is_some() => {
            ensure!(!(is_date && dtype.is_open()), Value, "a number is a date only with a unit, such as 'D' or 's'");
            let count =
                ops::to_bigint(vm, value)?.to_i64().ok_or_else(|| fault!(Overflow, "this count is too large"))?;
            Some(Scalar::of_time(dtype, count))
        }
        _ => python_time(vm, value)?,
    };
    match time {
        Some(time) if time.dtype().kind() == dtype.kind() => Ok(time),
        _ => bail!(Value, "a '{}' cannot be converted to {dtype}", value.type_name()),
    }
}

/// [`to_scalar`] for a dtype that is no number.
#[cold]
pub fn to_text_or_time(vm: &Vm, value: &Value, dtype: DType) -> Result<Scalar> {
    if dtype.is_text() {
        let text = text_of(vm, value)?;
        return Ok(Scalar::from_raw(dtype, Raw::of(vm.context.text_id(&text, dtype)?)));
    }
    let time = natural_time(vm, value, dtype)?;
    if dtype.is_open() {
        return Ok(time);
    }
    Casting::SameKind.check(time.dtype(), dtype, "this scalar")?;
    Ok(Scalar::of_time(dtype, Rescaling::between(time.dtype(), dtype).apply(time.assume())))
}
