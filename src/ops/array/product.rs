//! The matrix product primitive.

use super::primitive::{Accelerator, Batch, Batching, Derivative, Primitive, Rule, bind, unless_declined};
use super::{Operand, Reduction, cast, reduce, traps, ufuncs};
use crate::array::{Array, Layout, rules};
use crate::budget::ensure;
use crate::kernels::linalg;
use crate::runtime::{Result, Vm};

/// `a @ b`. The product of two vectors is an array with no axes.
pub fn matmul(vm: &Vm, a: &Array, b: &Array) -> Result<Array> {
    if traps::are_set(vm) {
        let run = || matmul(vm, a, b).map(Operand::Array);
        let reach = |flags| reduce(vm, &ufuncs::LOGICAL_OR, flags, &Reduction::default());
        return traps::guard_totals(vm, "matmul", &[a.into(), b.into()], &reach, run)?.into_array(vm);
    }
    let dtypes = [a, b].map(Array::dtype);
    ensure!(
        dtypes.iter().all(|dtype| dtype.is_number()),
        Type,
        "matmul is not defined for {} and {}",
        dtypes[0],
        dtypes[1]
    );
    bind(vm, &Matmul, [a, b])
}

struct Matmul;

impl Primitive for Matmul {
    type Inputs<'a> = [&'a Array; 2];
    type Output = Array;

    fn rule(&self, _vm: &Vm, [a, b]: Self::Inputs<'_>) -> Result<Layout> {
        Ok(rules::matmul(a.layout(), b.layout())?.output)
    }

    fn kernel(&self, vm: &Vm, [a, b]: Self::Inputs<'_>) -> Result<Array> {
        if let Some(product) = linalg::tiny_product(a, b) {
            return Ok(product?);
        }
        let product = rules::matmul(a.layout(), b.layout())?;
        let dtype = product.output.dtype;
        let working = linalg::matmul_dtype(dtype);
        if a.dtype() == working && b.dtype() == working {
            return Ok(linalg::matmul(a, b, &product)?);
        }
        cast(vm, &linalg::matmul(&cast(vm, a, working)?, &cast(vm, b, working)?, &product)?, dtype)
    }

    fn on_gpu(&self, _vm: &Vm, gpu: &dyn Accelerator, [a, b]: Self::Inputs<'_>) -> Result<Option<Array>> {
        Ok(unless_declined(gpu.matmul(a, b, &rules::matmul(a.layout(), b.layout())?))?)
    }

    fn derivative(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Derivative<Array>> {
        Ok(Derivative::Rule(Rule::named("matmul")))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        Ok(Batching::new(|vm, batch| {
            let are_vectors = [0, 1].map(|input| batch.own_shape(input).len() == 1);
            let is_one_matrix = |input: usize| !batch.is_mapped(input) && batch.own_shape(input).len() <= 2;
            // Vectors that meet one matrix are the rows of another.
            if are_vectors[0] && is_one_matrix(1) {
                return matmul(vm, &batch.array(vm, 0)?, &batch.array(vm, 1)?);
            }
            if are_vectors[1] && is_one_matrix(0) {
                return matmul(vm, &batch.array(vm, 1)?, &batch.array(vm, 0)?.transpose()?);
            }
            let [a, b] = as_matrices(vm, batch, are_vectors)?;
            without_vector_axes(matmul(vm, &a, &b)?, are_vectors)
        }))
    }
}

/// Two inputs as stacks of matrices that broadcast together. A vector is a row on the left and a column on the right.
pub(super) fn as_matrices(vm: &Vm, batch: &Batch, are_vectors: [bool; 2]) -> Result<[Array; 2]> {
    let ndim = batch.own_shape(0).len().max(batch.own_shape(1).len()).max(2);
    let left = batch.aligned(vm, 0, ndim)?.into_array(vm)?;
    let left = if left.ndim() == 1 { left.insert_axis(0)? } else { left };
    let right = batch.aligned(vm, 1, ndim - usize::from(are_vectors[1]))?.into_array(vm)?;
    Ok([left, if are_vectors[1] { right.insert_axis(right.ndim())? } else { right }])
}

/// Undoes what [`as_matrices`] did to vectors.
pub(super) fn without_vector_axes(result: Array, are_vectors: [bool; 2]) -> Result<Array> {
    let mut layout = result.layout().clone();
    let rows = layout.ndim() - 2;
    [1, 0].into_iter().filter(|&side| are_vectors[side]).for_each(|side| layout.select(rows + side, 0));
    Ok(result.with_layout(layout)?)
}
