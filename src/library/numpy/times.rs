//! Making dates and spans, and asking about them. The rest is in `stdlib/numpy/_times.arr`.

use super::prelude::*;
use crate::array::{NAT, Rescaling, Unit};

fn unit_named(code: &str) -> Result<Unit> {
    let unknown =
        || fault!(Type, "{code:?} is not a unit of time; there are Y M W D h m s ms us ns, with no multiples");
    Ok(Unit::parse(code).ok_or_else(unknown)?)
}

/// `np.datetime64(value, unit)` and `np.timedelta64(value, unit)`.
pub(super) fn new_scalar(vm: &Vm, open: DType, value: Option<&Value>, unit: Option<&str>) -> Result<Scalar> {
    let dtype = open.with_unit(unit.map_or(Ok(Unit::Generic), unit_named)?);
    match value {
        Some(value) => np::to_scalar(vm, value, dtype),
        None => Ok(Scalar::of_time(dtype, if dtype.kind() == Kind::Date { NAT } else { 0 })),
    }
}

/// Whether `arange` is to count time.
#[inline]
pub(super) fn are_times(vm: &Vm, bounds: &[&Value], dtype: Option<DType>) -> bool {
    let is_time = |bound: &&Value| match bound {
        Value::Int(_) | Value::Float(_) => false,
        Value::Array(array) => array.dtype().is_time(),
        Value::Instance(_) => np::python_time(vm, bound).is_ok_and(|time| time.is_some()),
        _ => bound.as_scalar().is_some_and(|scalar| scalar.dtype().is_time()),
    };
    dtype.map_or_else(|| bounds.iter().any(is_time), DType::is_time)
}

/// `arange` of dates or spans. After a date, the stop may be the span that leads to it.
pub(super) fn arange(vm: &Vm, [start, stop, step]: [&Value; 3], dtype: Option<DType>) -> Result<Array> {
    let as_span = |bound: &Value| np::to_scalar(vm, bound, DType::SPAN);
    let is_span = |bound: &Value| bound.as_str().is_none() && as_span(bound).is_ok();
    let natural = if is_span(start) && is_span(stop) { DType::SPAN } else { DType::DATE };
    let wanted = dtype.unwrap_or(natural);
    let is_relative = wanted.kind() == Kind::Date && is_span(stop);
    let first = np::to_scalar(vm, start, wanted)?;
    let last = if is_relative { as_span(stop)? } else { np::to_scalar(vm, stop, wanted)? };
    let bounds = [first, last, as_span(step)?];
    let finest = || bounds.iter().try_fold(wanted, |common, bound| common.common_with(bound.dtype()));
    let dtype = if wanted.is_open() { finest()? } else { wanted };
    let count = |bound: Scalar| {
        let own = bound.dtype();
        i128::from(Rescaling::between(own, own.with_unit(dtype.unit())).apply(bound.assume()))
    };
    let [first, last, step] = bounds.map(count);
    ensure!(![first, last, step].contains(&NAT.into()), Value, "arange() cannot take NaT");
    ensure!(step != 0, Value, "the step of arange() cannot be zero");
    let distance = if is_relative { last } else { last - first };
    let len = ((distance + step - step.signum()) / step).clamp(0, isize::MAX as i128) as usize;
    let (first, step) = (first as i64, step as i64);
    Ok(np::generate(vm, len, move |at| first.wrapping_add(step.wrapping_mul(at as i64)))?.relabelled(dtype)?)
}

builtins!(
    /// The unit of a dtype of dates or spans, and how many of it make one count, which is always 1.
    ///
    /// >>> datetime_data(datetime64('2024-03-05T07:08').dtype)
    /// ('m', 1)
    #[signature("numpy.datetime_data(dtype, /)")]
    fn datetime_data(_vm: &Vm, dtype: DType) -> Result<(&'static str, i64)> {
        ensure!(dtype.is_time(), Type, "{dtype} has no unit of time");
        Ok((dtype.unit().code(), 1))
    }
);
