//! The decomposition and solver primitives.

use super::opaque::{has_shape_only, opaque_result, values};
use super::{cast, revealing};
use crate::array::Array;
use crate::array::rules::{self, Decomposition, OnFailure, QrMode, System, Triangle};
use crate::kernels::linalg::{self, Outputs};
use crate::ops::gradient::record;
use crate::runtime::{Result, Vm};

/// The outputs that [`Decomposition`] lists for `kind`.
pub fn decompose(vm: &Vm, kind: Decomposition, a: &Array, on_failure: OnFailure) -> Result<Outputs> {
    if a.is_traced()
        && let Some((whole, wanted)) = with_all_vectors(kind)
    {
        let outputs = decompose(vm, whole, a, on_failure)?.into_iter().zip(wanted);
        return Ok(outputs.filter_map(|(output, is_wanted)| is_wanted.then_some(output)).collect());
    }
    let factors = rules::decomposition(kind, a.layout())?;
    if !a.is_concrete() {
        let outputs: Outputs = match has_shape_only(&[a]) {
            true => factors.outputs.into_iter().map(|layout| Ok(Array::shape_only(&vm.context, layout)?)).collect(),
            false => revealing(&[a], || decompose(vm, kind, a, on_failure)),
        }?;
        let (rule, triangle) = gradient_rule(kind);
        let settings = [("upper", (triangle == Some(Triangle::Upper)).into())];
        return record(vm, rule, &values([a]), &outputs, &settings).map(|()| outputs);
    }
    let outputs = linalg::decompose(kind, &cast(a, factors.working)?, &factors, on_failure)?;
    outputs.iter().zip(&factors.outputs).map(|(output, layout)| cast(output, layout.dtype)).collect()
}

/// For an eigenproblem that leaves out vectors, the one that has them all, and which of its outputs were asked for.
/// The gradient needs both kinds, and a second run might give them in another order.
fn with_all_vectors(kind: Decomposition) -> Option<(Decomposition, [bool; 3])> {
    let (whole, left, right) = match kind {
        Decomposition::Eig { left, right } => (Decomposition::Eig { left: true, right: true }, left, right),
        Decomposition::Pencil { left, right } => (Decomposition::Pencil { left: true, right: true }, left, right),
        _ => return None,
    };
    (!(left && right)).then_some((whole, [true, left, right]))
}

/// The name of a decomposition's gradient rule, and the triangle that it reads if it reads only one.
fn gradient_rule(kind: Decomposition) -> (&'static str, Option<Triangle>) {
    match kind {
        Decomposition::Lu => ("lu", None),
        Decomposition::Determinant => ("det", None),
        Decomposition::LogDeterminant => ("slogdet", None),
        Decomposition::Inverse => ("inv", None),
        Decomposition::Cholesky(triangle) => ("cholesky", Some(triangle)),
        Decomposition::Qr(QrMode::Both(_)) => ("qr", None),
        Decomposition::Qr(QrMode::OnlyR) => ("qr_r", None),
        Decomposition::Qr(QrMode::Raw) => ("qr in mode 'raw'", None),
        Decomposition::ColumnOrder => ("the order of a pivoted qr", None),
        Decomposition::Svd(Some(_)) => ("svd", None),
        Decomposition::Svd(None) => ("svdvals", None),
        Decomposition::Eigh { triangle, vectors } => (if vectors { "eigh" } else { "eigvalsh" }, Some(triangle)),
        Decomposition::Eig { .. } => ("eig", None),
        Decomposition::Pencil { .. } => ("pencil", None),
    }
}

/// The `x` for which `a @ x` is `b`.
pub fn solve(vm: &Vm, system: System, a: &Array, b: &Array, on_failure: OnFailure) -> Result<Array> {
    let factors = rules::solution(a.layout(), b.layout())?;
    if !(a.is_concrete() && b.is_concrete()) {
        let result = opaque_result(&[a, b], || Ok(factors.outputs[0].clone()), || solve(vm, system, a, b, on_failure))?;
        let (rule, lower, unit_diagonal) = match system {
            System::General => ("solve", false, false),
            System::Triangular { triangle, unit_diagonal } => {
                ("solve_triangular", triangle == Triangle::Lower, unit_diagonal)
            }
        };
        let settings = [("is_vector", b.ndim() == 1), ("lower", lower), ("unit_diagonal", unit_diagonal)];
        let settings = settings.map(|(name, flag)| (name, flag.into()));
        return record(vm, rule, &values([a, b]), std::slice::from_ref(&result), &settings).map(|()| result);
    }
    let outputs = linalg::solve(system, &cast(a, factors.working)?, &cast(b, factors.working)?, &factors, on_failure)?;
    cast(&outputs[0], factors.outputs[0].dtype)
}
