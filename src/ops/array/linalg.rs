//! The decomposition and solver primitives.

use super::primitive::{Accelerator, Batch, Batching, Derivative, Primitive, Rule, bind, unless_declined};
use super::product::{as_matrices, without_vector_axes};
use super::{cast, reshape};
use crate::array::rules::{self, Decomposition, OnFailure, QrMode, System, Triangle};
use crate::array::{Array, Layout};
use crate::kernels::linalg::{self, Outputs};
use crate::runtime::{Result, Vm};

/// The outputs that [`Decomposition`] lists for `kind`.
pub fn decompose(vm: &Vm, kind: Decomposition, a: &Array, on_failure: OnFailure) -> Result<Outputs> {
    bind(vm, &Decompose { kind, on_failure }, a)
}

struct Decompose {
    kind: Decomposition,
    on_failure: OnFailure,
}

impl Primitive for Decompose {
    type Inputs<'a> = &'a Array;
    type Output = Outputs;

    fn rule(&self, _vm: &Vm, a: &Array) -> Result<Vec<Layout>> {
        Ok(rules::decomposition(self.kind, a.layout())?.outputs.into_vec())
    }

    fn kernel(&self, vm: &Vm, a: &Array) -> Result<Outputs> {
        let factors = rules::decomposition(self.kind, a.layout())?;
        let outputs = linalg::decompose(self.kind, &cast(vm, a, factors.working)?, &factors, self.on_failure)?;
        outputs.iter().zip(&factors.outputs).map(|(output, layout)| cast(vm, output, layout.dtype)).collect()
    }

    fn on_gpu(&self, _vm: &Vm, gpu: &dyn Accelerator, a: &Array) -> Result<Option<Outputs>> {
        let factors = rules::decomposition(self.kind, a.layout())?;
        Ok(unless_declined(gpu.decompose(self.kind, a, &factors, self.on_failure))?)
    }

    fn derivative(&self, vm: &Vm, a: &Array) -> Result<Derivative<Outputs>> {
        let Some((whole, wanted)) = with_all_vectors(self.kind) else {
            return Ok(Derivative::Rule(gradient_rule(self.kind)));
        };
        let outputs = decompose(vm, whole, a, self.on_failure)?.into_iter().zip(wanted);
        Ok(Derivative::Composed(outputs.filter_map(|(output, is_wanted)| is_wanted.then_some(output)).collect()))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let own = Self { ..*self };
        Ok(Batching::of_several(move |vm, batch| bind(vm, &own, &batch.array(vm, 0)?)))
    }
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

fn gradient_rule(kind: Decomposition) -> Rule {
    let of_triangle = |name, triangle| Rule::named(name).with("upper", triangle == Triangle::Upper);
    match kind {
        Decomposition::Lu => Rule::named("lu"),
        Decomposition::Determinant => Rule::named("det"),
        Decomposition::LogDeterminant => Rule::named("slogdet"),
        Decomposition::Inverse => Rule::named("inv"),
        Decomposition::Cholesky(triangle) => of_triangle("cholesky", triangle),
        Decomposition::Qr(QrMode::Both(_)) => Rule::named("qr"),
        Decomposition::Qr(QrMode::OnlyR) => Rule::named("qr_r"),
        Decomposition::Svd(Some(_)) => Rule::named("svd"),
        Decomposition::Svd(None) => Rule::named("svdvals"),
        Decomposition::Eigh { triangle, vectors: true } => of_triangle("eigh", triangle),
        Decomposition::Eigh { triangle, vectors: false } => of_triangle("eigvalsh", triangle),
        Decomposition::Eig { .. } => Rule::named("eig"),
        Decomposition::Pencil { .. } => Rule::named("pencil"),
        // These have no rule, so the name is the subject of "has no derivative".
        Decomposition::Qr(QrMode::Raw) => Rule::named("qr in mode 'raw'"),
        Decomposition::Schur => Rule::named("the Schur form"),
        Decomposition::ColumnOrder => Rule::named("the order of a pivoted qr"),
    }
}

/// The `x` for which `a @ x` is `b`.
pub fn solve(vm: &Vm, system: System, a: &Array, b: &Array, on_failure: OnFailure) -> Result<Array> {
    bind(vm, &Solve { system, on_failure }, [a, b])
}

struct Solve {
    system: System,
    on_failure: OnFailure,
}

impl Primitive for Solve {
    type Inputs<'a> = [&'a Array; 2];
    type Output = Array;

    fn rule(&self, _vm: &Vm, [a, b]: Self::Inputs<'_>) -> Result<Layout> {
        Ok(rules::solution(self.system, a.layout(), b.layout())?.outputs.remove(0))
    }

    fn kernel(&self, vm: &Vm, [a, b]: Self::Inputs<'_>) -> Result<Array> {
        let factors = rules::solution(self.system, a.layout(), b.layout())?;
        let a = cast(vm, a, factors.working)?;
        let b = cast(vm, b, factors.working)?;
        let outputs = linalg::solve(self.system, &a, &b, &factors, self.on_failure)?;
        cast(vm, &outputs[0], factors.outputs[0].dtype)
    }

    fn on_gpu(&self, _vm: &Vm, gpu: &dyn Accelerator, [a, b]: Self::Inputs<'_>) -> Result<Option<Array>> {
        let factors = rules::solution(self.system, a.layout(), b.layout())?;
        Ok(unless_declined(gpu.solve(self.system, [a, b], &factors, self.on_failure))?)
    }

    fn derivative(&self, _vm: &Vm, [_, b]: Self::Inputs<'_>) -> Result<Derivative<Array>> {
        let rule = match self.system {
            System::General => Rule::named("solve"),
            System::Banded { below } => Rule::named("solve_banded").with_index("below", below),
            System::Triangular { triangle, unit_diagonal } => Rule::named("solve_triangular")
                .with("lower", triangle == Triangle::Lower)
                .with("unit_diagonal", unit_diagonal),
        };
        Ok(Derivative::Rule(rule.with("is_vector", b.ndim() == 1)))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let own = Self { ..*self };
        Ok(Batching::new(move |vm, batch| own.run_batch(vm, batch)))
    }
}

impl Solve {
    fn run_batch(&self, vm: &Vm, batch: &Batch) -> Result<Array> {
        let (a_ndim, b_shape) = (batch.own_shape(0).len(), batch.own_shape(1));
        if !batch.is_mapped(0) && a_ndim == 2 && b_shape.len() <= 2 {
            // One factorisation serves all, with the examples side by side as columns.
            let beside = batch.array(vm, 1)?.move_axis(0, 1)?;
            let columns = reshape(vm, &beside, &[b_shape[0], beside.shape()[1..].iter().product()])?;
            let solved = bind(vm, self, [&batch.array(vm, 0)?, &columns])?;
            return Ok(reshape(vm, &solved, beside.shape())?.move_axis(1, 0)?);
        }
        let [a, b] = as_matrices(vm, batch, [false, b_shape.len() == 1])?;
        let solved = bind(vm, self, [&a, &b])?;
        without_vector_axes(solved, [false, b_shape.len() == 1])
    }
}
