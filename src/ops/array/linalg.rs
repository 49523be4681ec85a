//! The decomposition and solver primitives.

use super::cast;
use crate::array::Array;
use crate::array::rules::{self, Decomposition, OnFailure, System};
use crate::kernels::linalg::{self, Outputs};
use crate::runtime::Result;

/// The outputs that [`Decomposition`] lists for `kind`.
pub fn decompose(kind: Decomposition, a: &Array, on_failure: OnFailure) -> Result<Outputs> {
    let factors = rules::decomposition(kind, a.layout())?;
    let outputs = linalg::decompose(kind, &cast(a, factors.working)?, &factors, on_failure)?;
    outputs.iter().zip(&factors.outputs).map(|(output, layout)| cast(output, layout.dtype)).collect()
}

/// The `x` for which `a @ x` is `b`.
pub fn solve(system: System, a: &Array, b: &Array, on_failure: OnFailure) -> Result<Array> {
    let factors = rules::solution(a.layout(), b.layout())?;
    let outputs = linalg::solve(system, &cast(a, factors.working)?, &cast(b, factors.working)?, &factors, on_failure)?;
    cast(&outputs[0], factors.outputs[0].dtype)
}
