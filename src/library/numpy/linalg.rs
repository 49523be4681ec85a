//! Decompositions and solvers. What is built on them is in `stdlib/numpy/linalg/` and `stdlib/scipy/linalg/`.

use super::prelude::*;
use crate::array::rules::{Basis, Decomposition, OnFailure, QrMode, System, Triangle};

static EIG_RESULT: Type = Type::named_tuple("numpy.linalg.EigResult", &["eigenvalues", "eigenvectors"]);
static EIGH_RESULT: Type = Type::named_tuple("numpy.linalg.EighResult", &["eigenvalues", "eigenvectors"]);
static QR_RESULT: Type = Type::named_tuple("numpy.linalg.QRResult", &["Q", "R"]);
static SLOGDET_RESULT: Type = Type::named_tuple("numpy.linalg.SlogdetResult", &["sign", "logabsdet"]);
static SVD_RESULT: Type = Type::named_tuple("numpy.linalg.SVDResult", &["U", "S", "Vh"]);

from_arg! {
    OnFailure: |_, value| match value.as_str() {
        Some("raise") => Ok(OnFailure::Raise),
        Some("nan") => Ok(OnFailure::FillWithNan),
        _ => bail!(Value, "errors must be 'raise' or 'nan'"),
    };
    Triangle: |vm, value| match <&str>::from_arg(vm, value)? {
        "L" | "l" => Ok(Triangle::Lower),
        "U" | "u" => Ok(Triangle::Upper),
        other => bail!(Value, "UPLO must be 'L' or 'U', not {other:?}"),
    };
}

fn named<'a>(vm: &Vm, class: &'static Type, items: impl IntoIterator<Item = &'a Array>) -> Result<Value> {
    let items = items.into_iter().map(|item| OrScalar(item.clone()).into_value(vm));
    vm.named_tuple(class, items.collect::<Result<Vec<_>>>()?)
}

fn only_output(vm: &Vm, kind: Decomposition, a: &Array, errors: OnFailure) -> Result<Array> {
    Ok(np::decompose(vm, kind, a, errors)?.swap_remove(0))
}

fn has_conjugate_pair(vm: &Vm, values: &Array) -> Result<bool> {
    // The NaN of a failed matrix is not above 0, and a complex pair has one member that is.
    let imaginary = Operand::Array(values.complex_part(true)?);
    let is_above = np::apply(vm, &ufuncs::GREATER, &[imaginary, 0.0.into()])?;
    let is_any_above = np::reduce(vm, &ufuncs::LOGICAL_OR, is_above, &Default::default())?;
    ops::truth(vm, &is_any_above.into_value())
}

/// The eigenvalues and the wanted eigenvectors: real if the matrices and all the eigenvalues are.
fn eigen(vm: &Vm, kind: Decomposition, a: &Array, errors: OnFailure) -> Result<Vec<Array>> {
    let outputs = np::decompose(vm, kind, a, errors)?.into_vec();
    if a.dtype().is_complex() {
        return Ok(outputs);
    }
    // In single precision a pair's tiny imaginary parts can round to zero, and then only its vectors show it.
    for output in &outputs {
        if has_conjugate_pair(vm, output)? {
            return Ok(outputs);
        }
    }
    let real_part = |output: &Array| np::copy(vm, &output.complex_part(false)?, output.dtype().real(), Order::C);
    outputs.iter().map(real_part).collect()
}

/// The Hermitian matrices that have the lower triangles of `a`, and the real parts of its diagonals.
fn mirrored(vm: &Vm, a: &Array) -> Result<Array> {
    // The rule of the inverse refuses what is not a stack of squares.
    let side = rules::decomposition(Decomposition::Inverse, a.layout())?.rows;
    let index = np::generate(vm, side, |at| at as i64)?;
    let row_is = |order| np::apply(vm, order, &[Operand::Array(index.insert_axis(1)?), (&index).into()]);
    let transposed = a.swap_axes(a.ndim() - 2, a.ndim() - 1)?;
    let adjoint = np::apply(vm, &ufuncs::CONJUGATE, &[Operand::Array(transposed)])?;
    let others = np::apply(vm, &ufuncs::SELECT, &[row_is(&ufuncs::GREATER)?, a.into(), adjoint])?;
    let diagonal = Operand::Array(if a.dtype().is_complex() { a.complex_part(false)? } else { a.clone() });
    np::apply(vm, &ufuncs::SELECT, &[row_is(&ufuncs::EQUAL)?, diagonal, others])?.into_array(vm)
}

builtins!(
    /// The `x` for which `a @ x` is `b`. A `b` with one axis is a vector, and any other a stack of matrices.
    ///
    /// >>> np.linalg.solve([[2, 0], [1, 4]], [2, 9])
    /// array([1., 2.])
    #[signature("numpy.linalg.solve(a, b, *, errors='raise')")]
    #[effects(Costly)]
    fn solve(vm: &Vm, a: Array, b: Array, errors: OnFailure) -> Result<Array> {
        np::solve(vm, System::General, &a, &b, errors)
    }

    /// Like `solve`, but reads only one triangle of `a`.
    #[signature("numpy._native.solve_triangular(a, b, lower, unit_diagonal=False)")]
    #[effects(Costly)]
    fn solve_triangular(vm: &Vm, a: Array, b: Array, lower: bool, unit_diagonal: bool) -> Result<Array> {
        let system = System::Triangular { triangle: Triangle::upper_if(!lower), unit_diagonal };
        np::solve(vm, system, &a, &b, OnFailure::Raise)
    }

    /// Like `solve`, for a matrix that is given as its diagonals, of which the last `below` are below the main one.
    #[signature("numpy._native.solve_banded(bands, b, below)")]
    fn solve_banded(vm: &Vm, bands: Array, b: Array, below: usize) -> Result<Array> {
        np::solve(vm, System::Banded { below }, &bands, &b, OnFailure::Raise)
    }

    /// The inverse of each matrix. With `errors="nan"`, a singular one gives NaN and no exception.
    ///
    /// >>> np.linalg.inv([[2, 0], [0, 4]]).tolist()
    /// [[0.5, 0.0], [0.0, 0.25]]
    #[signature("numpy.linalg.inv(a, *, errors='raise')")]
    #[effects(Costly)]
    fn inv(vm: &Vm, a: Array, errors: OnFailure) -> Result<Array> {
        only_output(vm, Decomposition::Inverse, &a, errors)
    }

    /// The determinant of each matrix.
    ///
    /// >>> print(np.linalg.det([[0, 1], [1, 0]]))
    /// -1.0
    #[signature("numpy.linalg.det(a)")]
    #[effects(Costly)]
    fn det(vm: &Vm, a: Array) -> Result<OrScalar> {
        only_output(vm, Decomposition::Determinant, &a, OnFailure::Raise).map(OrScalar)
    }

    /// The sign of each determinant and the logarithm of its magnitude, which cannot overflow.
    ///
    /// >>> print(*np.linalg.slogdet([[0, 1], [1, 0]]))
    /// -1.0 0.0
    #[signature("numpy.linalg.slogdet(a)")]
    #[effects(Costly)]
    fn slogdet(vm: &Vm, a: Array) -> Result<Value> {
        named(vm, &SLOGDET_RESULT, &np::decompose(vm, Decomposition::LogDeterminant, &a, OnFailure::Raise)?)
    }

    /// Gaussian elimination with row swaps. Gives L (without its diagonal of ones) and U in one matrix,
    /// the row swapped in at each step, and the order of the rows of `a` that equals `L @ U`.
    ///
    /// >>> [part.tolist() for part in np.linalg.lu([[1, 3], [2, 4]])]
    /// [[[2.0, 4.0], [0.5, 1.0]], [1, 1], [1, 0]]
    #[signature("numpy.linalg.lu(a)")]
    #[effects(Costly)]
    fn lu(vm: &Vm, a: Array) -> Result<AsTuple<Array>> {
        Ok(AsTuple(np::decompose(vm, Decomposition::Lu, &a, OnFailure::Raise)?.into_vec()))
    }

    /// The lower triangular `L` for which `L @ L.conj().T` is the positive definite `a`, or with
    /// `upper` its adjoint. Only that triangle of `a` is read.
    ///
    /// >>> np.linalg.cholesky([[4, 2], [2, 2]]).tolist()
    /// [[2.0, 0.0], [1.0, 1.0]]
    #[signature("numpy.linalg.cholesky(a, /, *, upper=False, errors='raise')")]
    #[effects(Costly)]
    fn cholesky(vm: &Vm, a: Array, upper: bool, errors: OnFailure) -> Result<Array> {
        only_output(vm, Decomposition::Cholesky(Triangle::upper_if(upper)), &a, errors)
    }

    /// Factors `a` as `Q @ R`, with orthonormal columns in Q and R upper triangular. Mode `'complete'`
    /// makes Q square, `'r'` gives only R, and `'raw'` gives the Householder reflectors.
    ///
    /// >>> np.linalg.qr([[3], [4]]).R
    /// array([[-5.]])
    #[signature("numpy.linalg.qr(a, mode='reduced')")]
    #[effects(Costly)]
    fn qr(vm: &Vm, a: Array, mode: &str) -> Result<Value> {
        let mode = match mode {
            "reduced" => QrMode::Both(Basis::Thin),
            "complete" => QrMode::Both(Basis::Full),
            "r" => QrMode::OnlyR,
            "raw" => QrMode::Raw,
            other => bail!(Value, "mode must be 'reduced', 'complete', 'r' or 'raw', not {other:?}"),
        };
        let mut outputs = np::decompose(vm, Decomposition::Qr(mode), &a, OnFailure::Raise)?;
        match mode {
            QrMode::Both(_) => named(vm, &QR_RESULT, outputs.iter().rev()),
            QrMode::OnlyR => outputs.swap_remove(0).into_value(vm),
            QrMode::Raw => named(vm, &types::TUPLE, &outputs),
        }
    }

    /// Factors `a` as `U @ diag(S) @ Vh`, with orthonormal U and Vh and the singular values S in
    /// descending order. With `hermitian`, only the lower triangle is read.
    ///
    /// >>> np.linalg.svd([[0, 2], [4, 0]]).S
    /// array([4., 2.])
    #[signature("numpy.linalg.svd(a, full_matrices=True, compute_uv=True, hermitian=False, *, errors='raise')")]
    #[effects(Costly)]
    fn svd(
        vm: &Vm,
        a: Array,
        full_matrices: bool,
        compute_uv: bool,
        hermitian: bool,
        errors: OnFailure,
    ) -> Result<Value> {
        let a = if hermitian { mirrored(vm, &a)? } else { a };
        if !compute_uv {
            return only_output(vm, Decomposition::Svd(None), &a, errors).map(Value::Array);
        }
        let basis = if full_matrices { Basis::Full } else { Basis::Thin };
        let outputs = np::decompose(vm, Decomposition::Svd(Some(basis)), &a, errors)?;
        // The singular values are the first output, since they are there with or without the bases.
        named(vm, &SVD_RESULT, [&outputs[1], &outputs[0], &outputs[2]])
    }

    /// The eigenvalues, in ascending order, and the eigenvectors, as columns, of the Hermitian matrix
    /// that has the given triangle of `a`.
    ///
    /// >>> np.linalg.eigh([[4, 0], [0, 1]]).eigenvalues
    /// array([1., 4.])
    #[signature("numpy.linalg.eigh(a, UPLO='L', *, errors='raise')")]
    #[effects(Costly)]
    fn eigh(vm: &Vm, a: Array, triangle: Triangle, errors: OnFailure) -> Result<Value> {
        named(vm, &EIGH_RESULT, &np::decompose(vm, Decomposition::Eigh { triangle, vectors: true }, &a, errors)?)
    }

    /// The eigenvalues of `eigh`, without the cost of the eigenvectors.
    ///
    /// >>> np.linalg.eigvalsh([[2, 1], [1, 2]]).round(9)
    /// array([1., 3.])
    #[signature("numpy.linalg.eigvalsh(a, UPLO='L', *, errors='raise')")]
    #[effects(Costly)]
    fn eigvalsh(vm: &Vm, a: Array, triangle: Triangle, errors: OnFailure) -> Result<Array> {
        only_output(vm, Decomposition::Eigh { triangle, vectors: false }, &a, errors)
    }

    /// The eigenvalues, in no fixed order, and the eigenvectors, as columns of length 1. They are real
    /// if `a` and all its eigenvalues are.
    ///
    /// >>> np.linalg.eig([[2, 1], [0, 3]]).eigenvalues
    /// array([2., 3.])
    #[signature("numpy.linalg.eig(a, *, errors='raise')")]
    #[effects(Costly)]
    fn eig(vm: &Vm, a: Array, errors: OnFailure) -> Result<Value> {
        named(vm, &EIG_RESULT, &eigen(vm, Decomposition::Eig { left: false, right: true }, &a, errors)?)
    }

    /// The eigenvalues of `eig`, without the cost of the eigenvectors.
    ///
    /// >>> np.linalg.eigvals([[2, 1], [0, 3]])
    /// array([2., 3.])
    #[signature("numpy.linalg.eigvals(a, *, errors='raise')")]
    #[effects(Costly)]
    fn eigvals(vm: &Vm, a: Array, errors: OnFailure) -> Result<Array> {
        Ok(eigen(vm, Decomposition::Eig { left: false, right: false }, &a, errors)?.swap_remove(0))
    }

    /// A list of the eigenvalues, and then of the left and the right eigenvectors that are wanted.
    #[signature("numpy._native.eig(a, left, right, errors)")]
    #[effects(Costly)]
    fn eig_sides(vm: &Vm, a: Array, left: bool, right: bool, errors: OnFailure) -> Result<Vec<Array>> {
        eigen(vm, Decomposition::Eig { left, right }, &a, errors)
    }

    /// Like `_eig` for two squares side by side. The eigenvalues are a row of numerators over a row of denominators.
    #[signature("numpy._native.pencil(both, left, right, errors)")]
    #[effects(Costly)]
    fn pencil(vm: &Vm, both: Array, left: bool, right: bool, errors: OnFailure) -> Result<Vec<Array>> {
        eigen(vm, Decomposition::Pencil { left, right }, &both, errors)
    }

    /// What `hermitian=True` and SciPy's `assume_a='her'` take `a` for.
    #[signature("numpy._native.mirrored(a)")]
    #[effects(Costly)]
    fn mirror(vm: &Vm, a: Array) -> Result<Array> {
        mirrored(vm, &a)
    }

    /// A list of the Schur form and its basis.
    #[signature("numpy._native.schur(a)")]
    #[effects(Costly)]
    fn schur(vm: &Vm, a: Array) -> Result<Vec<Array>> {
        Ok(np::decompose(vm, Decomposition::Schur, &a, OnFailure::Raise)?.into_vec())
    }

    /// The order in which a pivoted QR takes the columns.
    #[signature("numpy._native.column_order(a)")]
    #[effects(Costly)]
    fn column_order(vm: &Vm, a: Array) -> Result<Array> {
        only_output(vm, Decomposition::ColumnOrder, &a, OnFailure::Raise)
    }
);
