//! Ufuncs straight on values: scalars and short, concrete arrays, of any dtypes and layouts.
//!
//! Each function gives `None` for anything else, and for what fails, which the primitive then reports. Otherwise it
//! gives the very bits that the ufunc primitive would.

use super::element::{Number, quick_element};
use super::operators::ufunc_of;
use super::ufunc::{Power, quicker_power};
use super::{is_numeric, matmul, traps};
use crate::array::{Array, DType, Kind, OperandType, Scalar};
use crate::kernels::elementwise::direct::{self, Input, Sequel};
use crate::kernels::ufuncs::{self, Loop, Ufunc};
use crate::ops::arithmetic;
use crate::runtime::{Result, Value, Vm};
use crate::syntax::operator::BinaryOp;

/// It travels in registers.
type Outcome = Option<Value>;

/// Where a result goes.
#[derive(Clone, Copy)]
enum Place<'a> {
    New(Sequel),
    Into(&'a Array),
}

/// `a op b`. Where nothing could be fused with it, `is_last` admits any work that is too short for threads.
#[inline(always)]
pub fn quick_binary(vm: &Vm, op: BinaryOp, a: &Value, b: &Value, is_last: bool) -> Option<Result<Value>> {
    binary(vm, op, a, b, if is_last { Sequel::None } else { Sequel::Possible }).map(Ok)
}

/// `a op b`, for an array or a NumPy scalar and any number. It always gives a result, which is never pending.
#[inline]
pub fn eager_binary(vm: &Vm, op: BinaryOp, a: &Value, b: &Value) -> Result<Value> {
    let quick = arithmetic::quick_binary(op, a, b).or_else(|| binary(vm, op, a, b, Sequel::None));
    quick.map_or_else(|| crate::ops::binary(vm, op, a, b), Ok)
}

#[inline(always)]
pub(super) fn binary(vm: &Vm, op: BinaryOp, a: &Value, b: &Value, sequel: Sequel) -> Outcome {
    if !(is_numeric(a) || is_numeric(b)) || traps::are_set(vm) {
        return None;
    }
    // `count += a[i] == b[j]` is common in loops. Beside a 64-bit number, a `np.bool` is 0 or 1.
    if let Some(flag) = b.as_np_bool()
        && let Some(result) = arithmetic::quick_binary(op, a, &Value::NpInt(flag.into()))
    {
        return Some(result);
    }
    match ufunc_of(op) {
        Some(_) if op == BinaryOp::Power && differs_from_ufunc(a) => None,
        Some(ufunc) => of_two(ufunc, a, b, Place::New(sequel)),
        None => product(vm, a, b),
    }
}

/// Does `target op= value`.
#[inline(always)]
pub fn quick_in_place(vm: &Vm, op: BinaryOp, target: &Array, value: &Value) -> Option<()> {
    let ufunc = ufunc_of(op).filter(|_| !traps::are_set(vm))?;
    if op == BinaryOp::Power {
        return of_two(ufunc, &Value::Array(target.clone()), value, Place::Into(target)).map(Value::release);
    }
    update(ufunc, target, value)
}

#[inline(never)]
fn update(ufunc: &Ufunc, target: &Array, value: &Value) -> Option<()> {
    let chosen = ufunc.loop_for_types(&[target.dtype().into(), operand_type(value)?]).filter(|_| target.ndim() > 0)?;
    let scalar;
    let input = match value {
        Value::Array(array) => Input::Array(array),
        _ => {
            scalar = quick_element(value, chosen.signature.inputs[1])?;
            Input::Scalar(&scalar)
        }
    };
    store(chosen, [Input::Array(target), input], target).then_some(())
}

/// A ufunc of as many operands as it takes.
#[inline(always)]
pub fn quick_call(vm: &Vm, ufunc: &Ufunc, operands: &[Value]) -> Outcome {
    call(vm, ufunc, operands, Place::New(Sequel::Possible))
}

/// The same with `out=`.
#[inline(always)]
pub fn quick_call_into(vm: &Vm, ufunc: &Ufunc, operands: &[Value], out: &Array) -> Outcome {
    call(vm, ufunc, operands, Place::Into(out))
}

#[inline(always)]
pub(super) fn quick_compare(ufunc: &Ufunc, a: &Value, b: &Value) -> Outcome {
    of_two(ufunc, a, b, Place::New(Sequel::Possible))
}

#[inline(always)]
fn call(vm: &Vm, ufunc: &Ufunc, operands: &[Value], place: Place) -> Outcome {
    match operands {
        _ if operands.len() != ufunc.arity || ufunc.second.is_some() || traps::are_set(vm) => None,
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
    // A product of others may be taped, which must not be tried twice.
    let product = (a.is_in_reach() && b.is_in_reach()).then(|| matmul(vm, a, b))?.ok()?;
    if product.ndim() == 0 { product.element(0).map(Value::from) } else { Some(Value::Array(product)) }
}

#[inline(always)]
fn array_of(value: &Value) -> Option<&Array> {
    if let Value::Array(array) = value { Some(array) } else { None }
}

/// An array with no axes may be a boxed scalar, and is left to the primitive.
#[inline(always)]
fn array_type(array: &Array) -> Option<OperandType> {
    (array.ndim() > 0).then(|| array.dtype().into())
}

#[inline(always)]
fn operand_type(value: &Value) -> Option<OperandType> {
    array_of(value).map_or_else(|| Number::of(value).map(Number::operand_type), array_type)
}

#[inline(never)]
fn of_one(chosen: &Loop, x: &Value, place: Place) -> Outcome {
    match (x, place) {
        (Value::Array(array), _) => on_arrays(chosen, [Input::Array(array)], place),
        (_, Place::New(_)) => Some(chosen.on_scalars(&[quick_element(x, chosen.signature.inputs[0])?]).into()),
        (_, Place::Into(_)) => None,
    }
}

#[inline(always)]
fn of_two(ufunc: &Ufunc, a: &Value, b: &Value, place: Place) -> Outcome {
    if ufunc.is(&ufuncs::POWER) { power(a, b, place) } else { by_own_loop(ufunc, a, b, place) }
}

#[inline(always)]
fn by_own_loop(ufunc: &Ufunc, a: &Value, b: &Value, place: Place) -> Outcome {
    match (a, b, place) {
        (Value::Array(_), ..) | (_, Value::Array(_), _) => of_two_with_array(ufunc, a, b, place),
        (.., Place::New(_)) => of_two_scalars(ufunc, a, b),
        (.., Place::Into(_)) => None,
    }
}

#[inline(never)]
fn power(base: &Value, exponent: &Value, place: Place) -> Outcome {
    let dtype = ufuncs::POWER.loop_for_types(&[operand_type(base)?, operand_type(exponent)?])?.signature.output;
    let ufunc = match quick_element(exponent, dtype).map(quicker_power) {
        Some(Power::Unary(quicker)) => return of_one(quicker.loop_for(dtype)?, base, place),
        Some(Power::Whole) => &ufuncs::WHOLE_POWER,
        Some(Power::General) => &ufuncs::POWER,
        // An array of integer exponents must be searched for a negative one.
        None if dtype.kind() != Kind::Signed => &ufuncs::POWER,
        Some(Power::Refused) | None => return None,
    };
    by_own_loop(ufunc, base, exponent, place)
}

#[inline(never)]
fn of_two_scalars(ufunc: &Ufunc, a: &Value, b: &Value) -> Outcome {
    let (a, b) = (Number::of(a)?, Number::of(b)?);
    let chosen = ufunc.loop_for_types(&[a.operand_type(), b.operand_type()])?;
    let [first, second, _] = chosen.signature.inputs;
    Some(chosen.on_scalars(&[a.as_operand(first)?, b.as_operand(second)?]).into())
}

#[inline(never)]
fn of_two_with_array(ufunc: &Ufunc, a: &Value, b: &Value, place: Place) -> Outcome {
    let scalar;
    let (chosen, inputs) = match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            (ufunc.loop_for_types(&[array_type(a)?, array_type(b)?])?, [Input::Array(a), Input::Array(b)])
        }
        (Value::Array(a), _) => {
            let b = Number::of(b)?;
            let chosen = ufunc.loop_for_types(&[array_type(a)?, b.operand_type()])?;
            scalar = b.as_operand(chosen.signature.inputs[1])?;
            (chosen, [Input::Array(a), Input::Scalar(&scalar)])
        }
        _ => {
            let (a, b) = (Number::of(a)?, array_of(b)?);
            let chosen = ufunc.loop_for_types(&[a.operand_type(), array_type(b)?])?;
            scalar = a.as_operand(chosen.signature.inputs[0])?;
            (chosen, [Input::Scalar(&scalar), Input::Array(b)])
        }
    };
    on_arrays(chosen, inputs, place)
}

#[inline(always)]
fn on_arrays<const N: usize>(chosen: &Loop, inputs: [Input; N], place: Place) -> Outcome {
    match place {
        Place::New(sequel) => direct::apply(chosen, inputs, sequel).ok()?.map(Value::Array),
        Place::Into(out) => store(chosen, inputs, out).then(|| Value::Array(out.clone())),
    }
}

#[inline(never)]
fn store<const N: usize>(chosen: &Loop, inputs: [Input; N], out: &Array) -> bool {
    direct::apply_into(chosen, inputs, out).unwrap_or(false)
}
