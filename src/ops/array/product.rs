//! The matrix product primitive.

use super::cast;
use super::opaque::{opaque_result, values};
use crate::array::{Array, rules};
use crate::kernels::linalg;
use crate::ops::gradient::record;
use crate::runtime::{Result, Vm};

/// `a @ b`. The product of two vectors is an array with no axes.
pub fn matmul(vm: &Vm, a: &Array, b: &Array) -> Result<Array> {
    if let Some(product) = linalg::tiny_product(a, b) {
        return Ok(product?);
    }
    let product = rules::matmul(a.layout(), b.layout())?;
    if !(a.is_concrete() && b.is_concrete()) {
        let result = opaque_result(&[a, b], || Ok(product.output), || matmul(vm, a, b))?;
        return record(vm, "matmul", &values([a, b]), std::slice::from_ref(&result), &[]).map(|()| result);
    }
    let dtype = product.output.dtype;
    let working = linalg::matmul_dtype(product.output.dtype);
    if a.dtype() == working && b.dtype() == working {
        return Ok(linalg::matmul(a, b, &product)?);
    }
    cast(&linalg::matmul(&cast(a, working)?, &cast(b, working)?, &product)?, dtype)
}
