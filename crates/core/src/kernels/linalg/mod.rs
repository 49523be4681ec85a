//! Matrix products and decompositions, on stacks of matrices.
//!
//! Large products, triangular solves and Cholesky are faer's. The other decompositions are written here on top of its
//! products: LU and QR must go on past a zero pivot, and faer's iterations go wrong on matrices with repeated, graded
//! or defective spectra. Decompositions are compiled only for `f64` and `Complex64`, and work on column-major copies.
//!
//! One call of faer's Cholesky or triangular solve cannot be stopped half-way.
//! Unlike other kernels, large ones here may round differently for another thread count.

mod banded;
mod batch;
mod cholesky;
mod condense;
mod dense;
mod divide;
mod eig;
mod eigh;
mod field;
mod frontal;
mod gemm;
mod householder;
mod lanes;
mod loops;
mod lu;
mod matmul;
mod matrix;
mod qr;
mod rotation;
mod scratch;
mod solve;
mod stepped;
mod svd;
mod tiles;

use num_complex::Complex64;

pub use batch::Outputs;
pub use frontal::SparseLu;
pub use loops::LONG_SUM;
pub use matmul::{Factor, TINY, matmul, matmul_dtype, short_product, tiny_product};

use self::batch::Batch;
use self::field::Field;
use self::matrix::{Stack, Vector};
use crate::array::Array;
use crate::array::rules::{Decomposition, Factors, OnFailure, System};
use crate::budget::Result;
use crate::kernels::elementwise::without_gaps;

/// `a` has the working dtype, and the outputs have its precision.
pub fn decompose(kind: Decomposition, a: &Array, factors: &Factors, on_failure: OnFailure) -> Result<Outputs> {
    let batch = Batch { context: a.context(), factors, on_failure };
    if factors.working.is_complex() {
        decompose_as::<Complex64>(kind, a, &batch)
    } else {
        decompose_as::<f64>(kind, a, &batch)
    }
}

fn decompose_as<T: Field>(kind: Decomposition, a: &Array, batch: &Batch) -> Result<Outputs> {
    let a = without_gaps(a)?;
    let elements = a.elements::<T>()?;
    let a = &Stack::new(&elements, a.layout(), &batch.factors.batch, Vector::Column);
    match kind {
        Decomposition::Lu => lu::packed(batch, a),
        Decomposition::Determinant => lu::determinant(batch, a, false),
        Decomposition::LogDeterminant => lu::determinant(batch, a, true),
        Decomposition::Inverse => solve::general(batch, a, None),
        Decomposition::Cholesky(triangle) => cholesky::factor(batch, a, triangle),
        Decomposition::Qr(mode) => qr::factor(batch, a, mode),
        Decomposition::ColumnOrder => qr::column_order(batch, a),
        Decomposition::Svd(basis) => svd::factor(batch, a, basis),
        Decomposition::Eigh { triangle, vectors } => eigh::factor(batch, a, triangle, vectors),
        Decomposition::Schur => eig::triangular_form(batch, a),
        Decomposition::Eig { left, right } => eig::of_matrix(batch, a, left, right),
        Decomposition::Pencil { left, right } => eig::of_pencil(batch, a, left, right),
    }
}

/// `a` and `b` have the working dtype, and so does the one output.
pub fn solve(system: System, a: &Array, b: &Array, factors: &Factors, on_failure: OnFailure) -> Result<Outputs> {
    let batch = Batch { context: a.context(), factors, on_failure };
    if factors.working.is_complex() {
        solve_as::<Complex64>(system, a, b, &batch)
    } else {
        solve_as::<f64>(system, a, b, &batch)
    }
}

fn solve_as<T: Field>(system: System, a: &Array, b: &Array, batch: &Batch) -> Result<Outputs> {
    let a = without_gaps(a)?;
    let b = without_gaps(b)?;
    let elements = [a.elements::<T>()?, b.elements::<T>()?];
    let a = &Stack::new(&elements[0], a.layout(), &batch.factors.batch, Vector::Column);
    let b = &Stack::new(&elements[1], b.layout(), &batch.factors.batch, Vector::Column);
    match system {
        System::General => solve::general(batch, a, Some(b)),
        System::Banded { below } => banded::solve(batch, a, b, below),
        System::Triangular { triangle, unit_diagonal } => solve::triangular(batch, a, b, triangle, unit_diagonal),
    }
}
