//! The triangles and the diagonals of matrices.

use super::prelude::*;
use crate::array::per_axis;

/// A copy of each matrix, with zeros wherever `keeps` is false of the column's number less the row's, and `k`.
fn masked(vm: &Vm, m: Array, keeps: &'static Ufunc, k: Operand) -> Result<Operand> {
    ensure!(k.ndim() == 0, Value, "k must be one number");
    let (rows, columns) = match *m.shape() {
        [] => bail!(Type, "an array with no axes has no triangles"),
        [side] => (side, side),
        [.., rows, columns] => (rows, columns),
    };
    // Each row of the mask is the one above it, moved by one, so all are windows on one vector.
    let diagonals = np::generate(vm, rows + columns, move |at| at as i64 - rows as i64)?;
    let flags = np::apply(vm, keeps, &[Operand::Array(diagonals), k])?.into_array(vm)?;
    let windows =
        Layout { dtype: DType::Bool, offset: rows, shape: per_axis(&[rows, columns]), strides: per_axis(&[-1, 1]) };
    let zero = Operand::Scalar(Scalar::zero(m.dtype()));
    np::apply(vm, &ufuncs::SELECT, &[Operand::Array(flags.with_layout(windows)?), Operand::Array(m), zero])
}

builtins!(
    /// A copy with zeros above the diagonal that is `k` above the main one.
    ///
    /// >>> tril([[1, 2], [3, 4]]).tolist()
    /// [[1, 0], [3, 4]]
    #[signature("numpy.tril(m, k=0)")]
    fn tril(vm: &Vm, m: Array, k: Operand) -> Result<Operand> {
        masked(vm, m, &ufuncs::LESS_EQUAL, k)
    }

    /// A copy with zeros below the diagonal that is `k` above the main one.
    ///
    /// >>> triu([[1, 2], [3, 4]]).tolist()
    /// [[1, 2], [0, 4]]
    #[signature("numpy.triu(m, k=0)")]
    fn triu(vm: &Vm, m: Array, k: Operand) -> Result<Operand> {
        masked(vm, m, &ufuncs::GREATER_EQUAL, k)
    }

    /// A matrix's diagonal as a vector, or a vector as a diagonal matrix.
    ///
    /// >>> diag([1, 2]).tolist()
    /// [[1, 0], [0, 2]]
    #[signature("numpy.diag(v, k=0)")]
    fn diag(vm: &Vm, v: Array, k: isize) -> Result<Array> {
        if v.ndim() == 2 {
            return super::manipulation::diagonal(vm, v, k, 0, 1);
        }
        ensure!(v.ndim() == 1, Value, "diag takes a vector or a matrix, not shape {}", show_shape(v.shape()));
        let side = v.size().saturating_add(k.unsigned_abs());
        let matrix = Array::zeros(&vm.context, v.dtype(), &[side, side])?;
        np::copy_into(vm, &matrix.view(matrix.layout().diagonal(k, 0, 1))?, Operand::Array(v))?;
        Ok(matrix)
    }
);
