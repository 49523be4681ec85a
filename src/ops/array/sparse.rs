//! What `scipy.sparse` is built on. Only the product with a dense array is a primitive. The rest reads plain indices and
//! values, so it refuses what is traced.

use super::filters::accumulator;
use super::primitive::{Batching, Derivative, Primitive, Rule, bind};
use super::{contiguous, copy};
use crate::array::{Array, DType, Dims, Layout, Order, with_element};
use crate::budget::ensure;
use crate::kernels::linalg::SparseLu;
use crate::kernels::sparse::{self, Entries, Pattern};
use crate::runtime::{Native, Result, Value, Vm};

/// A matrix in compressed rows, whose parts may hold anything.
pub struct Compressed {
    pub values: Array,
    pub indices: Array,
    pub pointers: Array,
    pub columns: usize,
}

fn wide_indices(vm: &Vm, indices: &Array) -> Result<Array> {
    ensure!(indices.ndim() == 1 && indices.dtype().is_exact(), Value, "sparse indices must be a vector of integers");
    contiguous(vm, indices, DType::I64)
}

impl Compressed {
    fn with_pattern<R>(&self, vm: &Vm, work: impl FnOnce(Pattern) -> Result<R>) -> Result<R> {
        let pointers = wide_indices(vm, &self.pointers)?;
        let indices = wide_indices(vm, &self.indices)?;
        ensure!(self.values.shape() == indices.shape(), Value, "a sparse matrix needs one value for each index");
        work(Pattern::new(&pointers.slice()?, &indices.slice()?, self.columns)?)
    }

    /// Whether each row's indices rise strictly. It fails if the parts make no matrix.
    pub fn is_canonical(&self, vm: &Vm) -> Result<bool> {
        self.with_pattern(vm, |pattern| Ok(pattern.is_canonical()))
    }

    /// See [`Pattern::union`].
    pub fn union(&self, vm: &Vm, other: &Self) -> Result<[Array; 4]> {
        self.with_pattern(vm, |own| other.with_pattern(vm, |other| Ok(own.union(&vm.context, &other)?)))
    }

    /// The pointers, indices and values of the product, in 64 bits.
    pub fn times(&self, vm: &Vm, other: &Self) -> Result<[Array; 3]> {
        let dtype = accumulator(&self.values, &other.values);
        let a = contiguous(vm, &self.values, dtype)?;
        let b = contiguous(vm, &other.values, dtype)?;
        let multiply = |left: Pattern, right: Pattern| {
            Ok(with_element!(dtype, T in [F64, C128] => {
                left.times::<T>(&vm.context, &a.slice()?, &right, &b.slice()?)?
            }, else left.times::<i64>(&vm.context, &a.slice()?, &right, &b.slice()?)?))
        };
        self.with_pattern(vm, |left| other.with_pattern(vm, |right| multiply(left, right)))
    }

    /// The product of this matrix, or of its transpose, with a vector or a matrix, in 64 bits.
    pub fn times_dense(&self, vm: &Vm, dense: &Array, is_transposed: bool) -> Result<Array> {
        let are_vectors = [&self.values, &self.indices, &self.pointers].iter().all(|part| part.ndim() == 1);
        let are_exact = self.indices.dtype().is_exact() && self.pointers.dtype().is_exact();
        ensure!(are_vectors && are_exact && self.pointers.size() > 0, Value, "the parts make no sparse matrix");
        let rows = self.pointers.size() - 1;
        let [inner, len] = if is_transposed { [rows, self.columns] } else { [self.columns, rows] };
        ensure!(dense.shape().first() == Some(&inner), Value, "matmul: dimension mismatch");
        bind(vm, &SparseProduct { len, is_transposed }, [&self.values, dense, &self.indices, &self.pointers])
    }

    /// `None` if the matrix, which must be canonical, is singular.
    pub fn factor(&self, vm: &Vm) -> Result<Option<Factored>> {
        let values =
            contiguous(vm, &self.values, if self.values.dtype().is_complex() { DType::C128 } else { DType::F64 })?;
        self.with_pattern(vm, |pattern| {
            ensure!(pattern.rows() == self.columns, Value, "only a square matrix can be factored");
            Ok(SparseLu::new(pattern, &values)?.map(Factored))
        })
    }
}

/// See [`sparse::compress`].
pub fn compress_entries(vm: &Vm, rows: &Array, columns: &Array, shape: [usize; 2]) -> Result<[Array; 3]> {
    Ok(sparse::compress(&vm.context, &wide_indices(vm, rows)?.slice()?, &wide_indices(vm, columns)?.slice()?, shape)?)
}

pub struct Factored(SparseLu);

impl Native for Factored {}

impl Factored {
    pub fn has_weak_pivot(&self) -> bool {
        self.0.has_weak_pivot
    }

    /// The solution for each right side along the last axis.
    pub fn solve(&self, vm: &Vm, sides: &Array, is_transposed: bool) -> Result<Array> {
        ensure!(
            self.0.dtype().is_complex() || !sides.dtype().is_complex(),
            Type,
            "real factors need a real right side"
        );
        let solutions = copy(vm, sides, self.0.dtype(), Order::C)?;
        self.0.solve(&solutions, is_transposed)?;
        Ok(solutions)
    }
}

#[derive(Clone, Copy)]
struct SparseProduct {
    /// That of the result's first axis.
    len: usize,
    is_transposed: bool,
}

impl Primitive for SparseProduct {
    /// The values, the dense array, the indices and the pointers.
    type Inputs<'a> = [&'a Array; 4];
    type Output = Array;

    fn rule(&self, _vm: &Vm, [values, dense, ..]: Self::Inputs<'_>) -> Result<Layout> {
        let mut shape = Dims::from_slice(dense.shape());
        shape[0] = self.len;
        Ok(Layout::contiguous(accumulator(values, dense), &shape)?)
    }

    fn kernel(&self, vm: &Vm, inputs @ [values, dense, indices, pointers]: Self::Inputs<'_>) -> Result<Array> {
        let out = Array::allocate(&vm.context, self.rule(vm, inputs)?, false)?;
        if out.size() == 0 {
            return Ok(out);
        }
        let width = out.size() / self.len;
        let index_dtype = if [indices.dtype(), pointers.dtype()] == [DType::I32; 2] { DType::I32 } else { DType::I64 };
        let indices = contiguous(vm, indices, index_dtype)?;
        let pointers = contiguous(vm, pointers, index_dtype)?;
        let values = contiguous(vm, values, out.dtype())?;
        let dense = contiguous(vm, dense, out.dtype())?;
        with_element!(index_dtype, I in [I32, I64] => with_element!(out.dtype(), T in [I64, F64, C128] => {
            let matrix = Entries::<I, T> { pointers: &pointers.slice()?, indices: &indices.slice()?, values: &values.slice()? };
            let multiply = if self.is_transposed { Entries::transpose_times_dense } else { Entries::times_dense };
            multiply(&matrix, &vm.context, &dense.slice()?, width, &mut out.slice_mut()?)?;
        }, else ()), else ());
        Ok(out)
    }

    fn derivative(&self, vm: &Vm, [.., pointers]: Self::Inputs<'_>) -> Result<Derivative<Array>> {
        // A rule has names for three inputs, and the tape guards only those against later writes.
        let pointers = Value::Array(copy(vm, pointers, pointers.dtype(), Order::C)?);
        let rule = Rule::named("sparse_product").with("pointers", pointers).with("is_transposed", self.is_transposed);
        Ok(Derivative::Rule(rule))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let own = *self;
        Ok(Batching::new(move |vm, batch| {
            if [0, 2, 3].into_iter().any(|input| batch.is_mapped(input)) {
                return batch.one_by_one(vm, |inputs| bind(vm, &own, [&inputs[0], &inputs[1], &inputs[2], &inputs[3]]));
            }
            let dense = batch.array(vm, 1)?.move_axis(0, 1)?;
            let product = bind(vm, &own, [&batch.array(vm, 0)?, &dense, &batch.array(vm, 2)?, &batch.array(vm, 3)?])?;
            Ok(product.move_axis(1, 0)?)
        }))
    }
}
