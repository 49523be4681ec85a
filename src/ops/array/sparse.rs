//! What `scipy.sparse` is built on. Only the product with a dense array is a primitive. The rest reads plain indices
//! and values, so it refuses what is traced.

use std::ops::Range;

use super::filters::accumulator;
use super::primitive::{Batching, Derivative, Primitive, Rule, bind};
use super::{contiguous, copy};
use crate::array::{Array, DType, Dims, Layout, Order, with_element};
use crate::budget::{bail, ensure};
use crate::kernels::linalg::SparseLu;
pub use crate::kernels::sparse::Merge;
use crate::kernels::sparse::{self, Columns, Parts, Unchecked};
use crate::runtime::{Native, Result, Value, Vm};

/// A matrix in compressed rows, whose parts may hold anything.
#[derive(Clone)]
pub struct Compressed {
    pub values: Array,
    pub indices: Array,
    pub pointers: Array,
    pub columns: usize,
}

/// Evaluates `$body` with `$I` and `$T` as the Rust types of an [`index_dtype`] and of an [`accumulator`].
macro_rules! with_types {
    ($index:expr, $value:expr, |$I:ident, $T:ident| $body:expr) => {
        with_element!($value, $T in [F64, C128] => with_index!($index, |$I| $body), else {
            type $T = i64;
            with_index!($index, |$I| $body)
        })
    };
}

macro_rules! with_index {
    ($index:expr, |$I:ident| $body:expr) => {
        with_element!($index, $I in [I32] => $body, else {
            type $I = i64;
            $body
        })
    };
}

/// The [`Unchecked`] of a [`Compressed::prepared`], for the rest of the statement.
macro_rules! borrowed {
    ($matrix:expr, $I:ty, $T:ty) => {
        Unchecked::<$I, $T> {
            pointers: &$matrix.pointers.slice()?,
            indices: &$matrix.indices.slice()?,
            values: &$matrix.values.slice()?,
            columns: $matrix.columns,
        }
    };
}

fn index_dtype<'a>(vectors: impl IntoIterator<Item = &'a Array>) -> Result<DType> {
    vectors.into_iter().try_fold(DType::I32, |dtype, vector| {
        ensure!(vector.ndim() == 1 && vector.dtype().is_exact(), Value, "sparse indices must be a vector of integers");
        Ok(if vector.dtype() == DType::I32 { dtype } else { DType::I64 })
    })
}

impl Compressed {
    fn index_dtype(&self) -> Result<DType> {
        index_dtype([&self.indices, &self.pointers])
    }

    fn prepared(&self, vm: &Vm, index: DType, value: DType) -> Result<Self> {
        Ok(Self {
            values: contiguous(vm, &self.values, value)?,
            indices: contiguous(vm, &self.indices, index)?,
            pointers: contiguous(vm, &self.pointers, index)?,
            columns: self.columns,
        })
    }

    /// Whether each row's indices rise strictly. It fails if the parts make no matrix.
    pub fn is_canonical(&self, vm: &Vm) -> Result<bool> {
        ensure!(self.values.shape() == self.indices.shape(), Value, "a sparse matrix needs one value for each index");
        let index = self.index_dtype()?;
        // The values may be traced, and do not matter.
        let pattern = Self { values: self.indices.clone(), ..self.clone() }.prepared(vm, index, index)?;
        Ok(with_index!(index, |I| borrowed!(pattern, I, I).checked()?.is_canonical()))
    }

    /// The row of each entry.
    pub fn rows_of_entries(&self, vm: &Vm) -> Result<Array> {
        let index = self.index_dtype()?;
        let pointers = contiguous(vm, &self.pointers, index)?;
        Ok(with_index!(index, |I| sparse::rows_of_entries::<I>(&vm.context, &pointers.slice()?, self.indices.size())?))
    }

    /// An elementwise function of two canonical matrices, or for `None` their matrix product. The values have 64 bits.
    pub fn combined(&self, vm: &Vm, other: &Self, merge: Option<Merge>) -> Result<Parts> {
        let index = self.index_dtype()?.promote(other.index_dtype()?);
        let value = accumulator(&self.values, &other.values);
        let a = self.prepared(vm, index, value)?;
        let b = other.prepared(vm, index, value)?;
        Ok(with_types!(index, value, |I, T| match merge {
            Some(merge) => borrowed!(a, I, T).checked()?.merged(&vm.context, &borrowed!(b, I, T).checked()?, merge)?,
            None => borrowed!(a, I, T).checked()?.times(&vm.context, &borrowed!(b, I, T).checked()?)?,
        }))
    }

    /// Some rows, with the columns in `kept`, or else those to which `numbers` gives a new number.
    pub fn block(&self, vm: &Vm, rows: &Array, kept: Range<usize>, numbers: Option<&Array>) -> Result<Parts> {
        let index = self.index_dtype()?;
        let value = accumulator(&self.values, &self.values);
        let matrix = self.prepared(vm, index, value)?;
        let rows = contiguous(vm, rows, index)?;
        let numbers = numbers.map(|numbers| contiguous(vm, numbers, index)).transpose()?;
        with_types!(index, value, |I, T| {
            let numbers = numbers.as_ref().map(Array::slice::<I>).transpose()?;
            let columns = numbers.as_deref().map_or(Columns::Range(kept), Columns::Renumbered);
            Ok(borrowed!(matrix, I, T).block(&vm.context, &rows.slice()?, columns)?)
        })
    }

    /// The product of this matrix, or of its transpose, with an array along that one's first axis, in 64 bits.
    pub fn times_dense(&self, vm: &Vm, dense: &Array, is_transposed: bool) -> Result<Array> {
        ensure!(self.values.ndim() == 1 && self.pointers.size() > 0, Value, "the parts make no sparse matrix");
        let rows = self.pointers.size() - 1;
        let [inner, len] = if is_transposed { [rows, self.columns] } else { [self.columns, rows] };
        ensure!(dense.shape().first() == Some(&inner), Value, "matmul: dimension mismatch");
        bind(vm, &SparseProduct { len, is_transposed }, [&self.values, dense, &self.indices, &self.pointers])
    }

    /// `None` if the matrix, which must be canonical, is singular.
    pub fn factor(&self, vm: &Vm) -> Result<Option<Factored>> {
        let value = if self.values.dtype().is_complex() { DType::C128 } else { DType::F64 };
        let matrix = self.prepared(vm, self.index_dtype()?.promote(DType::I64), value)?;
        let factors = match value {
            DType::F64 => SparseLu::of_real(&vm.context, borrowed!(matrix, i64, f64).checked()?)?,
            _ => SparseLu::of_complex(&vm.context, borrowed!(matrix, i64, _).checked()?)?,
        };
        Ok(factors.map(Factored))
    }

    /// For each row of `sources`, the distance from the nearest of those to each node, along the edges of this graph
    /// and of `more`. The second result has the node before each if `keeps_way`, and is otherwise empty.
    pub fn shortest_paths(
        &self,
        vm: &Vm,
        more: &Self,
        sources: &Array,
        limit: f64,
        keeps_way: bool,
    ) -> Result<(Array, Array)> {
        /// What SciPy gives where a node has none before it.
        const NO_NODE: i32 = -9999;
        let &[searches, sources_in_search] = sources.shape() else { bail!(Value, "the sources need two axes") };
        let index = self.index_dtype()?.promote(more.index_dtype()?);
        let a = self.prepared(vm, index, DType::F64)?;
        let b = more.prepared(vm, index, DType::F64)?;
        let sources = contiguous(vm, sources, index)?;
        let distances = Array::dirty(&vm.context, DType::F64, &[searches, self.columns])?;
        let previous = Array::dirty(&vm.context, DType::I32, &[if keeps_way { searches } else { 0 }, self.columns])?;
        distances.slice_mut()?.fill(f64::INFINITY);
        previous.slice_mut()?.fill(NO_NODE);
        with_index!(index, |I| sparse::shortest_paths(
            &vm.context,
            &[borrowed!(a, I, f64).checked()?, borrowed!(b, I, f64).checked()?],
            (&sources.slice()?, sources_in_search),
            limit,
            &mut distances.slice_mut()?,
            &mut previous.slice_mut()?,
        )?);
        Ok((distances, previous))
    }
}

/// See [`sparse::assemble`]. The values have 64 bits.
pub fn assemble_entries(vm: &Vm, values: &Array, [rows, columns]: [&Array; 2], shape: [usize; 2]) -> Result<Parts> {
    let index = index_dtype([rows, columns])?;
    let values = contiguous(vm, values, accumulator(values, values))?;
    let rows = contiguous(vm, rows, index)?;
    let columns = contiguous(vm, columns, index)?;
    Ok(with_types!(index, values.dtype(), |I, T| {
        sparse::assemble::<I, T>(&vm.context, &values.slice()?, [&rows.slice()?, &columns.slice()?], shape)?
    }))
}

pub struct Factored(SparseLu);

impl Native for Factored {}

impl Factored {
    pub fn has_weak_pivot(&self) -> bool {
        self.0.has_weak_pivot
    }

    /// The solution for each right side along the last axis.
    pub fn solve(&self, vm: &Vm, sides: &Array, is_transposed: bool) -> Result<Array> {
        let dtype = self.0.dtype();
        ensure!(dtype.is_complex() || !sides.dtype().is_complex(), Type, "real factors need a real right side");
        let solutions = copy(vm, sides, dtype, Order::C)?;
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
        let columns = if self.is_transposed { self.len } else { dense.shape()[0] };
        let matrix =
            Compressed { values: values.clone(), indices: indices.clone(), pointers: pointers.clone(), columns };
        let index = matrix.index_dtype()?;
        let matrix = matrix.prepared(vm, index, out.dtype())?;
        let dense = contiguous(vm, dense, out.dtype())?;
        with_types!(index, out.dtype(), |I, T| {
            let multiply = if self.is_transposed { Unchecked::transpose_times_dense } else { Unchecked::times_dense };
            multiply(&borrowed!(matrix, I, T), &vm.context, &dense.slice()?, width, &mut out.slice_mut()?)?;
        });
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
