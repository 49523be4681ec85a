//! Norms of vectors and matrices, composed of primitives.

use super::prelude::*;
use crate::array::rules::{Decomposition, OnFailure};

#[derive(Clone, Copy, PartialEq)]
pub enum Norm {
    Frobenius,
    Nuclear,
    Power(f64),
}

from_arg! {
    Norm: |vm, value| match value.as_str() {
        Some("fro" | "f") => Ok(Norm::Frobenius),
        Some("nuc") => Ok(Norm::Nuclear),
        Some(other) => bail!(Value, "there is no norm {other:?}; ord is a number, 'fro' or 'nuc'"),
        None => ops::to_f64(vm, value).map(Norm::Power),
    };
}

/// Reduces `axes`, and keeps them with size 1. The largest of no magnitudes is 0.
fn fold(vm: &Vm, ufunc: &'static Ufunc, input: Operand, axes: &[usize]) -> Result<Operand> {
    let initial = ufunc.is(&ufuncs::MAXIMUM).then_some(Value::Int(0));
    let axes = Some(axes.iter().map(|&axis| axis as isize).collect());
    np::reduce(vm, ufunc, input, &np::Reduction { axes, keepdims: true, initial, ..Default::default() })
}

/// A norm of positive order picks the largest of some sizes, and one of negative order the smallest.
fn extreme(order: f64) -> &'static Ufunc {
    if order > 0.0 { &ufuncs::MAXIMUM } else { &ufuncs::MINIMUM }
}

fn euclidean(vm: &Vm, x: Operand, axes: &[usize]) -> Result<Operand> {
    let square = |x| np::apply(vm, &ufuncs::SQUARE, &[x]);
    let squares = if x.dtype().is_complex() {
        let x = x.into_array(vm)?;
        let part = |imaginary| square(Operand::Array(x.complex_part(imaginary)?));
        np::apply(vm, &ufuncs::ADD, &[part(false)?, part(true)?])?
    } else {
        square(x)?
    };
    np::apply(vm, &ufuncs::SQRT, &[fold(vm, &ufuncs::ADD, squares, axes)?])
}

fn of_vectors(vm: &Vm, x: Operand, norm: Norm, axis: usize) -> Result<Operand> {
    let Norm::Power(order) = norm else { bail!(Value, "'fro' and 'nuc' are norms of matrices, not of vectors") };
    let dtype = x.dtype().real();
    let sizes = np::apply(vm, &ufuncs::ABSOLUTE, &[x])?;
    let sum = |terms| fold(vm, &ufuncs::ADD, terms, &[axis]);
    let power = |base, exponent: f64| np::apply(vm, &ufuncs::POWER, &[base, exponent.into()]);
    match order {
        _ if order.is_infinite() => fold(vm, extreme(order), sizes, &[axis]),
        0.0 => sum(np::apply(vm, &ufuncs::NOT_EQUAL, &[sizes, 0.0.into()])?.cast(vm, dtype)?),
        1.0 => sum(sizes),
        _ => power(sum(power(sizes, order)?)?, order.recip()),
    }
}

fn of_matrices(vm: &Vm, x: Operand, norm: Norm, [rows, columns]: [usize; 2]) -> Result<Operand> {
    let of_singular_values = |x: Operand, ufunc| {
        let others = (0..x.ndim()).filter(|&axis| axis != rows && axis != columns);
        let stack = x.into_array(vm)?.permute(&others.chain([rows, columns]).collect::<Dims>())?;
        let values = &np::decompose(vm, Decomposition::Svd(None), &stack, OnFailure::Raise)?[0];
        fold(vm, ufunc, values.into(), &[values.ndim() - 1])
    };
    let of_sums = |x, order, summed: usize, compared: usize| {
        let sums = fold(vm, &ufuncs::ADD, np::apply(vm, &ufuncs::ABSOLUTE, &[x])?, &[summed])?;
        fold(vm, extreme(order), sums, &[compared])
    };
    match norm {
        Norm::Frobenius => euclidean(vm, x, &[rows, columns]),
        Norm::Nuclear => of_singular_values(x, &ufuncs::ADD),
        Norm::Power(order @ (2.0 | -2.0)) => of_singular_values(x, extreme(order)),
        Norm::Power(order @ (1.0 | -1.0)) => of_sums(x, order, rows, columns),
        Norm::Power(order) if order.is_infinite() => of_sums(x, order, columns, rows),
        Norm::Power(order) => bail!(Value, "matrices have no norm of order {order}"),
    }
}

fn reduced_shape(shape: &[usize], axes: &[usize], keepdims: bool) -> Dims {
    let mut reduced = Dims::new();
    for (axis, &size) in shape.iter().enumerate() {
        if !axes.contains(&axis) {
            reduced.push(size);
        } else if keepdims {
            reduced.push(1);
        }
    }
    reduced
}

builtins!(
    /// The size of vectors (along one axis) or of matrices (over two). By default it is the square
    /// root of the sum of all squares; `ord` is a power, or `'fro'` or `'nuc'` for matrices.
    ///
    /// >>> print(np.linalg.norm([3, 4]), np.linalg.norm([3, -4], 1))
    /// 5.0 7.0
    #[signature("numpy.linalg.norm(x, ord=None, axis=None, keepdims=False)")]
    #[effects(Costly)]
    fn norm(vm: &Vm, x: Operand, ord: Option<Norm>, axis: Option<Ints>, keepdims: bool) -> Result<Operand> {
        if let (Operand::Array(array), None, None, false) = (&x, ord, &axis, keepdims)
            && matches!(array.dtype(), DType::F32 | DType::F64)
            && (array.packed_size() > 0 || (array.size() > 0 && array.layout().is_f_contiguous()))
        {
            // As in NumPy, it is a product, which adds up sooner than a pairwise sum does.
            let order = if array.packed_size() > 0 { Order::C } else { Order::Fortran };
            let flat = if array.ndim() == 1 { array } else { &np::ravel(vm, array, order)? };
            return np::apply(vm, &ufuncs::SQRT, &[Operand::result(vm, np::matmul(vm, flat, flat)?)?]);
        }
        let dtype = if x.dtype().is_inexact() { x.dtype() } else { DType::F64 };
        let x = x.cast(vm, dtype)?;
        let shape = x.layout().shape.clone();
        let axes = match &axis {
            Some(axis) => axis.axes(shape.len())?,
            None => (0..shape.len()).collect(),
        };
        let result = match (ord, &axes[..]) {
            (None, _) if axis.is_none() => euclidean(vm, x, &axes),
            (None, [_] | [_, _]) | (Some(Norm::Power(2.0)), [_]) => euclidean(vm, x, &axes),
            (Some(norm), &[axis]) => of_vectors(vm, x, norm, axis),
            (Some(norm), &[rows, columns]) => of_matrices(vm, x, norm, [rows, columns]),
            _ => bail!(Value, "a norm is taken over one axis or two, not {}", axes.len()),
        }?;
        let shape = reduced_shape(&shape, &axes, keepdims);
        let result = result.into_array(vm)?;
        Ok(match result.layout().reshaped(&shape) {
            Some(layout) => Operand::result(vm, result.with_layout(layout)?)?,
            None => Operand::Array(np::reshape(vm, &result, &shape)?),
        })
    }
);
