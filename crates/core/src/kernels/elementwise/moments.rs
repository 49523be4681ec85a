//! The count, the mean and the variance of all of a short array, with no array in between. They have the bits of
//! the sums, differences and quotients that define them.

use num_traits::Float;
use smallvec::SmallVec;

use super::fold::pairwise_sum;
use super::reduce_directly::with_all;
use crate::array::{Array, DType, Element, Scalar};
use crate::budget::Result;
use crate::kernels::mask;
use crate::kernels::math::Arithmetic;

#[derive(Clone, Copy)]
pub enum Moment {
    Mean,
    Variance { ddof: f64 },
}

/// `None` where that takes complex or half-precision arithmetic, or the elements are many or out of reach.
#[inline]
pub fn of(array: &Array, moment: Moment) -> Result<Option<Scalar>> {
    match array.dtype() {
        DType::F16 | DType::C64 | DType::C128 => Ok(None),
        DType::F32 => {
            with_all(array, DType::F32, |bytes| Scalar::new(compute::<f32>(bytemuck::cast_slice(bytes), moment)))
        }
        _ => with_all(array, DType::F64, |bytes| Scalar::new(compute::<f64>(bytemuck::cast_slice(bytes), moment))),
    }
}

/// `elements` is not empty.
pub fn compute<T: Arithmetic + Float>(elements: &[T], moment: Moment) -> T {
    let count = elements.len() as f64;
    let average = |terms: &[T], count: f64| (T::zero() + pairwise_sum(terms)) / count.cast();
    let mean = average(elements, count);
    let Moment::Variance { ddof } = moment else { return mean };
    let mut squares = SmallVec::<[T; 32]>::from_slice(elements);
    squares.iter_mut().for_each(|x| *x = (*x - mean) * (*x - mean));
    average(&squares, (count - ddof).max(0.0))
}

/// How many elements are not zero, unless they are many or out of reach.
pub fn count_nonzero(array: &Array) -> Result<Option<usize>> {
    with_all(array, DType::Bool, |flags| mask::count(array.context(), flags))?.transpose()
}
