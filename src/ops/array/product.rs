//! The matrix product primitive, and the shortcuts for short vectors of `float64`.

use super::cast;
use super::opaque::{opaque_result, values};
use crate::array::{Array, DType, rules};
use crate::kernels::linalg;
use crate::ops::gradient::record;
use crate::runtime::{Result, Vm};

/// `a @ b`. The product of two vectors is an array with no axes.
pub fn matmul(vm: &Vm, a: &Array, b: &Array) -> Result<Array> {
    let product = rules::matmul(a.layout(), b.layout())?;
    if !(a.is_concrete() && b.is_concrete()) {
        let result = opaque_result(&[a, b], || Ok(product.output), || matmul(vm, a, b))?;
        return record(vm, "matmul", &values([a, b]), std::slice::from_ref(&result), &[]).map(|()| result);
    }
    let (dtype, working) = (product.output.dtype, linalg::matmul_dtype(product.output.dtype));
    if a.dtype() == working && b.dtype() == working {
        return Ok(linalg::matmul(a, b, &product)?);
    }
    cast(&linalg::matmul(&cast(a, working)?, &cast(b, working)?, &product)?, dtype)
}

/// The sum of the squares of a packed `float64` array whose elements can be read. For any other,
/// the caller must compose it from primitives.
pub fn quick_sum_of_squares(array: &Array) -> Result<Option<f64>> {
    let is_packed = array.dtype() == DType::F64 && array.layout().is_c_contiguous();
    let elements = is_packed.then(|| array.slice::<f64>().ok()).flatten();
    Ok(elements.map(|elements| linalg::sum_of_squares(array.context(), &elements)).transpose()?)
}

/// The cross product of two 3-vectors of `float64` whose elements can be read. For any others, the
/// caller must compose it from primitives.
pub fn quick_cross(a: &Array, b: &Array) -> Result<Option<Array>> {
    let read = |vector: &Array| {
        let layout = Some(vector.layout()).filter(|layout| layout.dtype == DType::F64 && layout.shape[..] == [3])?;
        let at = |index: isize| vector.word(layout.offset.wrapping_add_signed(index * layout.strides[0]));
        Some([at(0)?, at(1)?, at(2)?].map(f64::from_bits))
    };
    let product = read(a).zip(read(b)).map(|(a, b)| linalg::cross(a, b));
    Ok(product.map(|product| Array::from_slice(a.context(), &[3], &product)).transpose()?)
}
