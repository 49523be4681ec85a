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
        Decomposition::Eig { left: true, .. } | Decomposition::Pencil { left: true, .. } => {
            ("eig with left eigenvectors", None)
        }
        Decomposition::Pencil { right, .. } => (if right { "pencil" } else { "pencil_values" }, None),
        Decomposition::Eig { right, .. } => (if right { "eig" } else { "eigvals" }, None),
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
