//! What `scipy.sparse`, in `stdlib/`, is built on. A matrix here is a tuple of its values, indices, row pointers and
//! number of columns.

use crate::array::Array;
use crate::library::prelude::*;
use crate::ops::array::{self as np, Compressed, Factored, Merge};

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
    /// The values, sorted indices and pointers for entries in any order. Those that coincide are added up.
    #[signature("scipy._sparse.assemble(values, rows, columns, height, width)")]
    fn assemble(
        vm: &Vm,
        values: Array,
        rows: Array,
        columns: Array,
        height: usize,
        width: usize,
    ) -> Result<Vec<Array>> {
        np::assemble_entries(vm, &values, [&rows, &columns], [height, width]).map(Vec::from)
    }

    /// Whether each row's indices rise strictly. It fails if the parts make no matrix.
    #[signature("scipy._sparse.is_canonical(matrix)")]
    fn is_canonical(vm: &Vm, matrix: Compressed) -> Result<bool> {
        matrix.is_canonical(vm)
    }

    /// The row of each entry.
    #[signature("scipy._sparse.rows_of_entries(matrix)")]
    fn rows_of_entries(vm: &Vm, matrix: Compressed) -> Result<Array> {
        matrix.rows_of_entries(vm)
    }

    /// The values, indices and pointers of some rows, with the columns from `start` up to `stop`, or else with those to
    /// which `numbers` gives a new number.
    #[signature("scipy._sparse.block(matrix, rows, start, stop, numbers)")]
    fn block(
        vm: &Vm,
        matrix: Compressed,
        rows: Array,
        start: usize,
        stop: usize,
        numbers: Option<Array>,
    ) -> Result<Vec<Array>> {
        matrix.block(vm, &rows, start..stop, numbers.as_ref()).map(Vec::from)
    }

    /// The values, indices and pointers of `'add'`, `'subtract'` or `'multiply'` on canonical matrices, without zeros.
    /// For `'first'`, they are those of `a` with a zero wherever only `b` has an entry.
    #[signature("scipy._sparse.merged(a, b, how)")]
    fn merged(vm: &Vm, a: Compressed, b: Compressed, how: &str) -> Result<Vec<Array>> {
        let merge = match how {
            "add" => Merge::Sum,
            "subtract" => Merge::Difference,
            "multiply" => Merge::Product,
            _ => Merge::First,
        };
        a.combined(vm, &b, Some(merge)).map(Vec::from)
    }

    /// The values, indices and pointers of a matrix product.
    #[signature("scipy._sparse.times_sparse(a, b)")]
    #[effects(Costly)]
    fn times_sparse(vm: &Vm, a: Compressed, b: Compressed) -> Result<Vec<Array>> {
        a.combined(vm, &b, None).map(Vec::from)
    }

    /// For each row of `sources`, the distance from the nearest of those to each node, along the edges of two graphs.
    /// If `keeps_way`, also the node before each, or -9999.
    #[signature("scipy._sparse.shortest_paths(graph, more, sources, limit, keeps_way)")]
    #[effects(Costly)]
    fn shortest_paths(
        vm: &Vm,
        graph: Compressed,
        more: Compressed,
        sources: Array,
        limit: f64,
        keeps_way: bool,
    ) -> Result<(Array, Array)> {
        graph.shortest_paths(vm, &more, &sources, limit, keeps_way)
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
