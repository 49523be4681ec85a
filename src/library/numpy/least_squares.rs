//! The arithmetic of `lstsq`. What depends on the rank is in `stdlib/`, where `arr check` can follow both ways.

use super::prelude::*;
use crate::array::per_axis;
use crate::array::rules::{Basis, Decomposition, OnFailure};

/// From this magnitude, a singular value or a sum could overflow although the solution does not.
const HUGE: f64 = 1e290;
/// What huge operands are divided by. It is a power of two, so that is exact.
const UNIT: f64 = (1u128 << 64) as f64;

fn computed(vm: &Vm, ufunc: &'static Ufunc, operands: &[Operand]) -> Result<Array> {
    np::apply(vm, ufunc, operands)?.into_array(vm)
}

fn times(vm: &Vm, array: Array, factor: f64) -> Result<Array> {
    if factor == 1.0 {
        return Ok(array);
    }
    computed(vm, &ufuncs::MULTIPLY, &[Operand::Array(array), Operand::Scalar(Scalar::new(factor))])
}

fn adjoint(vm: &Vm, matrix: &Array) -> Result<Array> {
    let transposed = matrix.transpose()?;
    if matrix.dtype().is_complex() {
        computed(vm, &ufuncs::CONJUGATE, &[Operand::Array(transposed)])
    } else {
        Ok(transposed)
    }
}

fn is_huge(vm: &Vm, array: &Array) -> Result<bool> {
    if array.size() == 0 {
        return Ok(false);
    }
    let magnitudes = np::apply(vm, &ufuncs::ABSOLUTE, &[array.into()])?;
    let largest = np::reduce(vm, &ufuncs::MAXIMUM, magnitudes, &np::Reduction::default())?;
    // Where the elements are not known, the scale makes no difference.
    let largest = match largest {
        Operand::Scalar(largest) => Some(largest),
        other => np::stop_gradient(vm, &other.into_array(vm)?)?.try_item()?,
    };
    Ok(largest.is_some_and(|largest| largest.get::<f64>() > HUGE))
}

/// `pinv(a) @ sides`, from the parts of the decomposition whose singular values are kept.
fn solution(vm: &Vm, [s, u, vh]: [&Array; 3], is_kept: &Array, sides: &Array) -> Result<Array> {
    let where_kept = |kept: Operand, other: i64| np::apply(vm, &ufuncs::SELECT, &[is_kept.into(), kept, other.into()]);
    // With a row for each side, the singular values broadcast.
    let along = np::matmul(vm, &adjoint(vm, sides)?, u)?;
    let scaled = np::apply(vm, &ufuncs::DIVIDE, &[Operand::Array(along), where_kept(s.into(), 1)?])?;
    np::matmul(vm, &adjoint(vm, vh)?, &adjoint(vm, &where_kept(scaled, 0)?.into_array(vm)?)?)
}

/// The sum of the squares in each column of `sides - a @ x`.
fn residuals(vm: &Vm, a: &Array, x: &Array, sides: &Array) -> Result<Array> {
    let mut misses = np::apply(vm, &ufuncs::SUBTRACT, &[sides.into(), Operand::Array(np::matmul(vm, a, x)?)])?;
    if misses.dtype().is_complex() {
        misses = np::apply(vm, &ufuncs::ABSOLUTE, &[misses])?;
    }
    let down_columns = np::Reduction { axes: Some(per_axis(&[0])), ..Default::default() };
    np::reduce(vm, &ufuncs::ADD, np::apply(vm, &ufuncs::SQUARE, &[misses])?, &down_columns)?.into_array(vm)
}

builtins!(
    /// For `lstsq`: the solution, the squared residuals if `a` is tall, the rank and the singular values.
    /// `inverse(a, u, s, vh, is_kept)`, if there is one, may give the pseudo-inverse to use.
    #[signature("numpy._native.least_squares(a, b, rcond, inverse)")]
    #[effects(Costly)]
    fn least_squares(vm: &Vm, a: Array, b: Array, rcond: Option<f64>, inverse: Option<&Value>) -> Result<Value> {
        let (&[rows, columns], &([sides] | [sides, _])) = (a.shape(), b.shape()) else { return misfit(&a, &b) };
        if rows != sides {
            return misfit(&a, &b);
        }
        ensure!(
            ![a.dtype(), b.dtype()].contains(&DType::F16),
            Type,
            "linalg does not take float16; cast to float32 first"
        );
        let inexact = |x: &Array| if x.dtype().is_inexact() { x.dtype() } else { DType::F64 };
        let dtype = inexact(&a).promote(inexact(&b));
        let wide = |x: &Array| np::cast(vm, x, x.dtype().promote(DType::F64));
        let a = wide(&a)?;
        let sides = wide(&if b.ndim() == 1 { b.insert_axis(1)? } else { b.clone() })?;
        let unit = if dtype.real() == DType::F64 && (is_huge(vm, &a)? || is_huge(vm, &sides)?) { UNIT } else { 1.0 };
        let a = times(vm, a, 1.0 / unit)?;
        let sides = times(vm, sides, 1.0 / unit)?;

        let factors = np::decompose(vm, Decomposition::Svd(Some(Basis::Thin)), &a, OnFailure::Raise)?;
        let [s, u, vh] = [&factors[0], &factors[1], &factors[2]];
        let rcond = match rcond {
            None => f64::EPSILON * rows.max(columns) as f64,
            Some(rcond) if 0.0 < rcond && rcond < 1.0 => rcond,
            Some(_) => f64::EPSILON / 2.0,
        };
        let cutoff = times(vm, s.narrow(0, 0, s.size().min(1))?, rcond)?;
        let is_kept = computed(vm, &ufuncs::GREATER, &[s.into(), Operand::Array(cutoff)])?;
        let given = inverse.map(|inverse| vm.call(inverse, &[&a, u, s, vh, &is_kept].map(|x| Value::Array(x.clone()))));
        let x = match given.transpose()? {
            Some(Value::Array(inverse)) => np::matmul(vm, &inverse, &sides)?,
            _ => solution(vm, [s, u, vh], &is_kept, &sides)?,
        };
        let squares = match rows > columns {
            true => times(vm, residuals(vm, &a, &x, &sides)?, unit * unit)?,
            false => Array::zeros(&vm.context, DType::F64, &[0])?,
        };
        let counting = np::Reduction { dtype: Some(DType::I32), ..Default::default() };
        vm.tuple([
            Value::Array(np::copy(vm, &if b.ndim() == 1 { x.select(1, 0)? } else { x }, dtype, Order::C)?),
            Value::Array(np::cast(vm, &squares, dtype.real())?),
            np::reduce(vm, &ufuncs::ADD, Operand::Array(is_kept), &counting)?.into_value(),
            Value::Array(np::cast(vm, &times(vm, s.clone(), unit)?, dtype.real())?),
        ])
    }
);

fn misfit<T>(a: &Array, b: &Array) -> Result<T> {
    let [a, b] = [a, b].map(|x| show_shape(x.shape()));
    bail!(LinAlg, "lstsq needs a matrix and as many right sides, not shapes {a} and {b}")
}
