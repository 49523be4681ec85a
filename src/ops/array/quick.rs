//! Ufuncs straight on values: scalars and short, concrete arrays, of any dtypes and layouts.
//!
//! Each function gives `None` for anything else, and for what is an error. Otherwise it gives the very bits that the
//! ufunc primitive would.

use super::convert::quick_element;
use super::operators::ufunc_of;
use super::ufunc::{Power, quicker_power};
use super::{Operand, is_numeric, matmul};
use crate::array::{Array, DType, Kind, OperandType, Scalar};
use crate::kernels::elementwise::direct::{self, Input, Sequel};
use crate::kernels::ufuncs::{self, Loop, Ufunc};
use crate::ops::arithmetic;
use crate::runtime::{Result, Value, Vm};
use crate::syntax::operator::BinaryOp;

type Outcome = Option<Result<Value>>;

/// Where a result goes.
#[derive(Clone, Copy)]
enum Place<'a> {
    New(Sequel),
    Into(&'a Array),
}

/// `a op b`. Where nothing could be fused with it, `is_last` admits any work that is too short for threads.
#[inline(always)]
pub fn quick_binary(vm: &Vm, op: BinaryOp, a: &Value, b: &Value, is_last: bool) -> Outcome {
    if !(is_numeric(a) || is_numeric(b)) {
        return None;
    }
    // `count += a[i] == b[j]` is common in loops. Beside a 64-bit number, a `np.bool` is 0 or 1.
    if let Some(result) = b.as_np_bool().and_then(|flag| arithmetic::quick_binary(op, a, &Value::NpInt(flag.into()))) {
        return Some(Ok(result));
    }
    match ufunc_of(op) {
        Some(_) if op == BinaryOp::Power && differs_from_ufunc(a) => None,
        Some(ufunc) => of_two(ufunc, a, b, Place::New(if is_last { Sequel::None } else { Sequel::Possible })),
        None => product(vm, a, b),
    }
}

/// Does `target op= value`.
#[inline(always)]
pub fn quick_in_place(op: BinaryOp, target: &Array, value: &Value) -> Option<()> {
    // The general path reports a failure to allocate.
    of_two(ufunc_of(op)?, &Value::Array(target.clone()), value, Place::Into(target))?.map(Value::release).ok()
}

/// A ufunc of as many operands as it takes.
#[inline(always)]
pub fn quick_call(ufunc: &Ufunc, operands: &[Value]) -> Outcome {
    call(ufunc, operands, Place::New(Sequel::Possible))
}

/// The same with `out=`.
#[inline(always)]
pub fn quick_call_into(ufunc: &Ufunc, operands: &[Value], out: &Array) -> Outcome {
    call(ufunc, operands, Place::Into(out))
}

#[inline(always)]
pub(super) fn quick_compare(ufunc: &Ufunc, a: &Value, b: &Value) -> Outcome {
    of_two(ufunc, a, b, Place::New(Sequel::Possible))
}

#[inline(always)]
fn call(ufunc: &Ufunc, operands: &[Value], place: Place) -> Outcome {
    match operands {
        _ if operands.len() != ufunc.arity || ufunc.second.is_some() => None,
        [x] => of_one(ufunc.loop_for_types(&[operand_type(x)?])?, x, place),
        [a, b] => of_two(ufunc, a, b, place),
        _ => None,
    }
}

/// Whether `base ** x` may be other than `power(base, x)`, as it is for flags and for the roots of `-0.0` and `-inf`.
fn differs_from_ufunc(base: &Value) -> bool {
    match base {
        Value::Array(array) => array.dtype() == DType::Bool,
        _ => quick_element(base, DType::F64)
            .is_some_and(|base| [-0.0, f64::NEG_INFINITY].map(Scalar::new).contains(&base)),
    }
}

#[inline(never)]
fn product(vm: &Vm, a: &Value, b: &Value) -> Outcome {
    let (a, b) = (array_of(a).filter(|a| !a.is_scalar())?, array_of(b).filter(|b| !b.is_scalar())?);
    Some(matmul(vm, a, b).and_then(|product| Operand::result(vm, product)).map(Operand::into_value))
}

#[inline(always)]
fn array_of(value: &Value) -> Option<&Array> {
    if let Value::Array(array) = value { Some(array) } else { None }
}

#[inline(always)]
fn operand_type(value: &Value) -> Option<OperandType> {
    let weak = |dtype| OperandType { dtype, weak: true };
    Some(match value {
        Value::Int(_) => weak(DType::I64),
        Value::Float(_) => weak(DType::F64),
        Value::Complex(_) => weak(DType::C128),
        Value::True | Value::False => DType::Bool.into(),
        Value::Array(array) if array.ndim() > 0 => array.dtype().into(),
        _ => value.as_scalar()?.dtype().into(),
    })
}

#[inline(never)]
fn of_one(chosen: &Loop, x: &Value, place: Place) -> Outcome {
    run(chosen, [x], place)
}

#[inline(never)]
fn of_two(ufunc: &Ufunc, a: &Value, b: &Value, place: Place) -> Outcome {
    let mut chosen = ufunc.loop_for_types(&[operand_type(a)?, operand_type(b)?])?;
    if ufunc.is(&ufuncs::POWER) {
        let dtype = chosen.signature.output;
        match quick_element(b, dtype).map(quicker_power) {
            Some(Power::Unary(quicker)) => return of_one(quicker.loop_for(dtype)?, a, place),
            Some(Power::Whole) => chosen = ufuncs::WHOLE_POWER.loop_for(dtype)?,
            Some(Power::General) => {}
            // An array of integer exponents must be searched for a negative one.
            None if dtype.kind() != Kind::Signed => {}
            Some(Power::Refused) | None => return None,
        }
    }
    run(chosen, [a, b], place)
}

#[inline(always)]
fn run<const N: usize>(chosen: &Loop, operands: [&Value; N], place: Place) -> Outcome {
    let mut scalars = [Scalar::zero(DType::Bool); N];
    if operands.iter().any(|operand| array_of(operand).is_some()) {
        return on_arrays(chosen, operands, place);
    }
    for number in 0..N {
        scalars[number] = quick_element(operands[number], chosen.signature.inputs[number])?;
    }
    matches!(place, Place::New(_)).then(|| Ok(chosen.on_scalars(&scalars).into()))
}

#[inline(never)]
fn on_arrays<const N: usize>(chosen: &Loop, operands: [&Value; N], place: Place) -> Outcome {
    let mut scalars = [Scalar::zero(DType::Bool); N];
    for number in (0..N).filter(|&number| array_of(operands[number]).is_none()) {
        scalars[number] = quick_element(operands[number], chosen.signature.inputs[number])?;
    }
    let input = |number: usize| array_of(operands[number]).map_or(Input::Scalar(&scalars[number]), Input::Array);
    let inputs: [Input; N] = std::array::from_fn(input);
    let result = match place {
        Place::New(sequel) => direct::apply(chosen, inputs, sequel),
        Place::Into(out) => direct::apply_into(chosen, inputs, out).map(|is_done| is_done.then(|| out.clone())),
    };
    Some(result.transpose()?.map(Value::Array).map_err(Into::into))
}
