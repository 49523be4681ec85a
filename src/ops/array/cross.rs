//! The cross product of two single vectors, by the ufuncs' functions on elements.

use crate::array::{Array, Raw, Scalar};
use crate::kernels::ufuncs::{MULTIPLY, SUBTRACT};
use crate::runtime::Result;

/// `None` unless both have just three elements, which are in reach.
pub fn quick_cross(a: &Array, b: &Array) -> Option<Result<Array>> {
    let dtype = a.dtype().promote(b.dtype());
    let read = |vector: &Array| {
        let layout = Some(vector.layout()).filter(|layout| layout.shape[..] == [3] && !vector.is_on_gpu())?;
        let at = |index: isize| vector.element(layout.offset.wrapping_add_signed(index * layout.strides[0]));
        Some([at(0)?, at(1)?, at(2)?].map(|element| element.cast(dtype).raw()))
    };
    let (left, right) = (read(a)?, read(b)?);
    let (times, minus) = (MULTIPLY.loop_for(dtype)?.on_elements, SUBTRACT.loop_for(dtype)?.on_elements);
    let product = Array::dirty(a.context(), dtype, &[3]).and_then(|product| {
        let term = |i: usize, j: usize| times(left[i], right[j], Raw::default());
        for (position, (i, j)) in [(1, 2), (2, 0), (0, 1)].into_iter().enumerate() {
            product.set(position, Scalar::from_raw(dtype, minus(term(i, j), term(j, i), Raw::default())))?;
        }
        Ok(product)
    });
    Some(product.map_err(Into::into))
}
