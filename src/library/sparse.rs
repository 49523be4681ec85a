//! What `scipy.sparse`, in `stdlib/`, is built on. A matrix here is a tuple of its values, indices, row pointers and
//! number of columns.

use crate::array::Array;
use crate::library::prelude::*;
use crate::ops::array::{self as np, Compressed, Factored};

static FACTORS: Type = Type::new("sparse_factors");

from_arg! {
    Compressed: |vm, value| match &<&std::rc::Rc<Tuple>>::from_arg(vm, value)?[..] {
        [values, indices, pointers, columns] => Ok(Compressed {
            values: Array::from_arg(vm, values)?,
            indices: Array::from_arg(vm, indices)?,
            pointers: Array::from_arg(vm, pointers)?,
            columns: usize::from_arg(vm, columns)?,
        }),
        _ => expected("the four parts of a sparse matrix", value),
    };
}

builtins!(
    /// The pointers and sorted indices for entries in any order, and the place of each entry among those.
    #[signature("scipy._sparse.compress(rows, columns, height, width)")]
    fn compress(vm: &Vm, rows: Array, columns: Array, height: usize, width: usize) -> Result<Vec<Array>> {
        np::compress_entries(vm, &rows, &columns, [height, width]).map(Vec::from)
    }

    /// Whether each row's indices rise strictly. It fails if the parts make no matrix.
    #[signature("scipy._sparse.is_canonical(matrix)")]
    fn is_canonical(vm: &Vm, matrix: Compressed) -> Result<bool> {
        matrix.is_canonical(vm)
    }

    /// The pointers and indices of the entries that either canonical matrix has, and the places there of each one's.
    #[signature("scipy._sparse.union(a, b)")]
    fn union(vm: &Vm, a: Compressed, b: Compressed) -> Result<Vec<Array>> {
        a.union(vm, &b).map(Vec::from)
    }

    /// The pointers, indices and values of a product.
    #[signature("scipy._sparse.times_sparse(a, b)")]
    #[effects(Costly)]
    fn times_sparse(vm: &Vm, a: Compressed, b: Compressed) -> Result<Vec<Array>> {
        a.times(vm, &b).map(Vec::from)
    }

    /// The product of a matrix, or of its transpose, with an array along that one's first axis.
    #[signature("scipy._sparse.times_dense(matrix, dense, is_transposed)")]
    fn times_dense(vm: &Vm, matrix: Compressed, dense: Array, is_transposed: bool) -> Result<Array> {
        matrix.times_dense(vm, &dense, is_transposed)
    }

    /// The LU factors of a canonical matrix, or `None` if it is singular, and whether solutions are worth refining.
    #[signature("scipy._sparse.factor(matrix)")]
    #[effects(Costly)]
    fn factor(vm: &Vm, matrix: Compressed) -> Result<(Option<Value>, bool)> {
        let factors = matrix.factor(vm)?;
        let has_weak_pivot = factors.as_ref().is_some_and(Factored::has_weak_pivot);
        Ok((factors.map(|factors| vm.object(&FACTORS, factors)).transpose()?, has_weak_pivot))
    }

    /// The solution for each right side along the last axis.
    #[signature("scipy._sparse.solve(factors, sides, is_transposed)")]
    fn solve(vm: &Vm, factors: This<Factored>, sides: Array, is_transposed: bool) -> Result<Array> {
        factors.0.solve(vm, &sides, is_transposed)
    }
);
