//! Shortcuts for short, packed, concrete arrays of `float64`, where a call costs more than its arithmetic.
//!
//! Each gives `None` for anything else, errors included, and otherwise the very bits that the general path would.

use crate::array::{Array, DType, same_shape};
use crate::kernels::doubles::{Operation, Side, compute};
use crate::kernels::elementwise::SMALL;
use crate::kernels::elementwise::fold::pairwise_sum;
use crate::kernels::linalg;
use crate::kernels::parallel::TASK;
use crate::kernels::ufuncs::Ufunc;
use crate::ops::arithmetic::quick_real as number;
use crate::runtime::{Result, Value, Vm};
use crate::syntax::operator::BinaryOp;

/// Larger work is left to be fused.
const MOST: usize = SMALL - 1;

#[inline(always)]
fn operation(op: BinaryOp) -> Option<Operation> {
    Some(match op {
        BinaryOp::Add => Operation::Add,
        BinaryOp::Subtract => Operation::Subtract,
        BinaryOp::Multiply => Operation::Multiply,
        BinaryOp::Divide => Operation::Divide,
        _ => return None,
    })
}

/// `a op b`. The caller is about to drop both, so a temporary among them may become the result. Where nothing
/// could be fused with it, `is_last` admits any work that is too short for threads.
#[inline(always)]
pub fn binary(vm: &Vm, op: BinaryOp, a: &Value, b: &Value, is_last: bool) -> Option<Result<Value>> {
    let most = if is_last { TASK - 1 } else { MOST };
    match (op, a, b) {
        (BinaryOp::MatMul, Value::Array(a), Value::Array(b)) => product(a, b),
        (BinaryOp::Power, Value::Array(a), _) if number(b) == Some(2.0) => {
            result_beside(vm, a, most, |own, out| compute(Operation::Multiply, own, own, out))
        }
        (_, Value::Array(a), Value::Array(b)) if same_shape(a.shape(), b.shape()) => {
            let operation = operation(op)?;
            let is_swapped = b.is_spare();
            let (own, other) = if is_swapped { (b, a) } else { (a, b) };
            let other = other.doubles(most)?;
            let other = Side::Elements(&other);
            result_beside(vm, own, most, |own, out| {
                let (a, b) = if is_swapped { (other, own) } else { (own, other) };
                compute(operation, a, b, out);
            })
        }
        (_, Value::Array(a), _) => {
            let operation = operation(op)?;
            let b = Side::Number(number(b)?);
            result_beside(vm, a, most, |a, out| compute(operation, a, b, out))
        }
        (_, _, Value::Array(b)) => {
            let operation = operation(op)?;
            let a = Side::Number(number(a)?);
            result_beside(vm, b, most, |b, out| compute(operation, a, b, out))
        }
        _ => None,
    }
}

/// Has `fill` write a result of the operand's shape: over the operand if that is spare, and else to a new array.
#[inline(always)]
fn result_beside(vm: &Vm, operand: &Array, most: usize, fill: impl FnOnce(Side, &mut [f64])) -> Option<Result<Value>> {
    if operand.is_spare() {
        fill(Side::Output, &mut operand.unwatched_doubles(most)?);
        return Some(Ok(Value::Array(operand.clone())));
    }
    let elements = operand.doubles(most)?;
    build(vm, operand.shape(), |out| fill(Side::Elements(&elements), out))
}

#[inline(always)]
fn build(vm: &Vm, shape: &[usize], fill: impl FnOnce(&mut [f64])) -> Option<Result<Value>> {
    let result = match Array::dirty(&vm.context, DType::F64, shape) {
        Ok(result) => result,
        Err(fault) => return Some(Err(fault.into())),
    };
    fill(&mut result.unwatched_doubles(usize::MAX)?);
    Some(Ok(Value::Array(result)))
}

fn product(a: &Array, b: &Array) -> Option<Result<Value>> {
    if let (&[left], &[right]) = (a.shape(), b.shape()) {
        let a = a.doubles(MOST).filter(|_| left == right)?;
        let b = b.doubles(MOST)?;
        return Some(Ok(Value::np_float(linalg::packed_dot(&a, &b))));
    }
    Some(linalg::tiny_product(a, b)?.map(Value::Array).map_err(Into::into))
}

/// Does `target op= value`.
#[inline(always)]
pub fn in_place(op: BinaryOp, target: &Array, value: &Value) -> Option<()> {
    let operation = operation(op)?;
    let mut out = target.unwatched_doubles(TASK - 1)?;
    match value {
        // On the target's own buffer, it cannot be borrowed.
        Value::Array(other) if same_shape(target.shape(), other.shape()) => {
            compute(operation, Side::Output, Side::Elements(&other.doubles(TASK)?), &mut out);
        }
        _ => compute(operation, Side::Output, Side::Number(number(value)?), &mut out),
    }
    Some(())
}

/// A ufunc of one float or one array.
#[inline(always)]
pub fn unary(vm: &Vm, ufunc: &Ufunc, operand: &Value) -> Option<Result<Value>> {
    let found = ufunc.loop_for(DType::F64)?;
    let run = |elements: &[f64], out: &mut [f64]| {
        (found.kernel)(&[bytemuck::cast_slice(elements), &[], &[]], bytemuck::cast_slice_mut(out));
    };
    match operand {
        _ if (found.signature.inputs[0], found.signature.output) != (DType::F64, DType::F64) => None,
        Value::Float(x) | Value::NpFloat(x) => {
            let mut result = [0.0];
            run(&[x.get()], &mut result);
            Some(Ok(Value::np_float(result[0])))
        }
        Value::Array(array) => {
            let elements = array.doubles(MOST)?;
            build(vm, array.shape(), |out| run(&elements, out))
        }
        _ => None,
    }
}

/// The array of a flat sequence of numbers, where some are floats or `float64` is asked for.
#[inline(always)]
pub fn from_numbers(vm: &Vm, items: &[Value], dtype: Option<DType>) -> Option<Result<Value>> {
    let has_float = || items.iter().any(|item| matches!(item, Value::Float(_) | Value::NpFloat(_)));
    let fits = items.first().and_then(number).is_some() && dtype.map_or_else(has_float, |dtype| dtype == DType::F64);
    if !(fits && items.iter().all(|item| number(item).is_some())) {
        return None;
    }
    build(vm, &[items.len()], |out| {
        out.iter_mut().zip(items).for_each(|(out, item)| *out = number(item).unwrap_or_default());
    })
}

#[inline(always)]
fn sum(elements: &[f64]) -> f64 {
    0.0 + pairwise_sum(elements)
}

#[inline]
pub fn mean(array: &Array) -> Option<f64> {
    array.doubles(MOST).map(|elements| sum(&elements) / elements.len() as f64)
}

pub fn variance(array: &Array, ddof: f64) -> Option<f64> {
    let mean = mean(array)?;
    let elements = array.doubles(MOST)?;
    let mut squares = smallvec::SmallVec::<[f64; 32]>::from_elem(0.0, elements.len());
    squares.iter_mut().zip(&*elements).for_each(|(square, x)| *square = (x - mean) * (x - mean));
    Some(sum(&squares) / (elements.len() as f64 - ddof).max(0.0))
}

/// For a packed array of any length.
pub fn sum_of_squares(array: &Array) -> Option<Result<f64>> {
    Some(linalg::sum_of_squares(array.context(), &array.doubles(usize::MAX)?).map_err(Into::into))
}

/// The cross product of two 3-vectors, which may be strided.
pub fn cross(a: &Array, b: &Array) -> Option<Result<Array>> {
    let read = |vector: &Array| {
        let layout = Some(vector.layout()).filter(|layout| layout.dtype == DType::F64 && layout.shape[..] == [3])?;
        let at = |index: isize| vector.word(layout.offset.wrapping_add_signed(index * layout.strides[0]));
        Some([at(0)?, at(1)?, at(2)?].map(f64::from_bits))
    };
    Some(Array::from_slice(a.context(), &[3], &linalg::cross(read(a)?, read(b)?)).map_err(Into::into))
}
