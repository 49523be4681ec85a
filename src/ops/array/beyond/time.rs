//! Ufuncs of dates and spans. Each brings its operands to one unit, and runs a ufunc of integers on their counts.

use super::super::{Operand, apply, traps};
use super::{labelled, stored};
use crate::array::{DType, Kind};
use crate::kernels::ufuncs::{self as u, Ufunc};
use crate::runtime::{Result, Vm};

/// Beside a date or a span, an integer is a span of the same unit.
pub(super) fn as_time(dtype: DType) -> DType {
    if dtype.is_exact() { DType::SPAN } else { dtype }
}

/// The ufunc of counts for one that takes two of a dtype of time and gives a third.
pub fn closed_ufunc(ufunc: &Ufunc, dtype: DType) -> Option<&'static Ufunc> {
    let of_any = [
        (&u::MAXIMUM, &u::TIME_MAXIMUM),
        (&u::MINIMUM, &u::MINIMUM),
        (&u::FMAX, &u::MAXIMUM),
        (&u::FMIN, &u::TIME_FMIN),
    ];
    let of_spans = [(&u::ADD, &u::TIME_ADD), (&u::SUBTRACT, &u::TIME_SUBTRACT), (&u::REMAINDER, &u::TIME_REMAINDER)];
    let rows = of_any.into_iter().chain(of_spans.into_iter().filter(|_| dtype.kind() == Kind::Span));
    rows.filter(|_| dtype.is_time()).find(|row| row.0.is(ufunc)).map(|row| row.1)
}

/// Has `work` make new counts of an operand's, and gives those its dtype.
pub fn on_counts(vm: &Vm, operand: &Operand, work: impl FnOnce(Operand) -> Result<Operand>) -> Result<Operand> {
    labelled(vm, work(stored(vm, operand, operand.dtype())?)?, operand.dtype())
}

pub(super) fn of_one(vm: &Vm, ufunc: &'static Ufunc, x: &Operand) -> Result<Option<Operand>> {
    let tests = [(&u::ISNAN, &u::TIME_NOT_EQUAL), (&u::ISFINITE, &u::TIME_EQUAL), (&u::ISINF, &u::TIME_LESS)];
    if let Some((_, against_itself)) = tests.into_iter().find(|test| test.0.is(ufunc) && x.dtype().is_time()) {
        let counts = stored(vm, x, x.dtype())?;
        return apply(vm, against_itself, &[counts.clone(), counts]).map(Some);
    }
    // NaT is the one integer that negation leaves as it is.
    let is_as_of_integers = [&u::NEGATIVE, &u::POSITIVE, &u::ABSOLUTE, &u::SIGN].iter().any(|own| own.is(ufunc));
    (is_as_of_integers && x.dtype().kind() == Kind::Span)
        .then(|| on_counts(vm, x, |counts| apply(vm, ufunc, &[counts])))
        .transpose()
}

pub(super) fn of_two(vm: &Vm, ufunc: &'static Ufunc, [a, b]: [&Operand; 2]) -> Result<Option<Operand>> {
    let is = |other: &Ufunc| ufunc.is(other);
    let scales =
        |span: &Operand, number: &Operand| span.dtype().kind() == Kind::Span && number.dtype().kind() <= Kind::Float;
    match () {
        () if is(&u::MULTIPLY) && scales(a, b) => scaled(vm, &u::TIME_MULTIPLY, a, b).map(Some),
        () if is(&u::MULTIPLY) && scales(b, a) => scaled(vm, &u::TIME_MULTIPLY, b, a).map(Some),
        () if (is(&u::DIVIDE) || is(&u::FLOOR_DIVIDE)) && scales(a, b) => scaled(vm, &u::TIME_DIVIDE, a, b).map(Some),
        () if is(&u::GREATER) => of_two(vm, &u::LESS, [b, a]),
        () if is(&u::GREATER_EQUAL) => of_two(vm, &u::LESS_EQUAL, [b, a]),
        () => in_common_unit(vm, ufunc, [a, b]),
    }
}

fn scaled(vm: &Vm, of_counts: &'static Ufunc, span: &Operand, number: &Operand) -> Result<Operand> {
    let number = number.cast(vm, if number.dtype().is_exact() { DType::I64 } else { DType::F64 })?;
    on_counts(vm, span, |counts| apply(vm, of_counts, &[counts, number]))
}

/// The ufunc of counts for two operands of one unit, and the dtype of time that its result is, if it is any.
fn row(ufunc: &Ufunc, a: DType, b: DType) -> Option<(&'static Ufunc, Option<DType>)> {
    let comparisons = [
        (&u::EQUAL, &u::TIME_EQUAL),
        (&u::NOT_EQUAL, &u::TIME_NOT_EQUAL),
        (&u::LESS, &u::TIME_LESS),
        (&u::LESS_EQUAL, &u::TIME_LESS_EQUAL),
    ];
    let quotients =
        [(&u::DIVIDE, &u::TIME_RATIO), (&u::FLOOR_DIVIDE, &u::TIME_FLOOR_DIVIDE), (&u::DIVMOD, &u::TIME_FLOOR_DIVIDE)];
    let among = |rows: &[(&Ufunc, &'static Ufunc)]| rows.iter().find(|row| row.0.is(ufunc)).map(|row| (row.1, None));
    match (as_time(a).kind(), as_time(b).kind()) {
        (Kind::Date, Kind::Span) | (Kind::Span, Kind::Date) if ufunc.is(&u::ADD) => {
            Some((&u::TIME_ADD, Some(DType::DATE)))
        }
        (Kind::Date, Kind::Span) if ufunc.is(&u::SUBTRACT) => Some((&u::TIME_SUBTRACT, Some(DType::DATE))),
        (Kind::Date, Kind::Date) if ufunc.is(&u::SUBTRACT) => Some((&u::TIME_SUBTRACT, Some(DType::SPAN))),
        (Kind::Span, Kind::Span)
            if a.is_time()
                && b.is_time()
                && let Some(found) = among(&quotients) =>
        {
            Some(found)
        }
        _ if ufunc.is(&u::REMAINDER) && !(a.is_time() && b.is_time()) => None,
        (Kind::Date, Kind::Date) | (Kind::Span, Kind::Span) => {
            among(&comparisons).or_else(|| Some((closed_ufunc(ufunc, as_time(a))?, Some(as_time(a)))))
        }
        _ => None,
    }
}

fn in_common_unit(vm: &Vm, ufunc: &Ufunc, operands: [&Operand; 2]) -> Result<Option<Operand>> {
    let [a, b] = operands.map(Operand::dtype);
    let Some((of_counts, output)) = row(ufunc, a, b) else { return Ok(None) };
    let unit = as_time(a).common_with(as_time(b))?.unit();
    let [a, b] = operands.map(|operand| stored(vm, operand, as_time(operand.dtype()).with_unit(unit)));
    // NaT over a span is NaN, and no floating-point error.
    let _traps = traps::suspend(vm);
    let result = apply(vm, of_counts, &[a?, b?])?;
    match output {
        Some(time) => labelled(vm, result, time.with_unit(unit)).map(Some),
        None => Ok(Some(result)),
    }
}
