//! Binary search for many values at once.

use bytemuck::Pod;

use super::key;
use crate::array::{Array, DType, with_element};
use crate::budget::Result;
use crate::kernels::elementwise::contiguous;
use crate::kernels::math::Ordered;
use crate::kernels::parallel::{TASK, for_each_piece};

/// This many searches advance in step, so that they wait for memory together.
pub const LANES: usize = 8;

/// For each of `wanted`, how many of `sorted` come before it.
#[inline(always)]
pub fn counts_before<T: Copy, const N: usize>(
    sorted: &[T],
    wanted: [T; N],
    comes_before: impl Fn(T, T) -> bool,
) -> [usize; N] {
    let mut found = [0; N];
    let mut left = sorted.len();
    while left > 0 {
        let step = left.div_ceil(2);
        let probes = &sorted[step - 1..];
        for lane in 0..N {
            let is_further = comes_before(probes[found[lane]], wanted[lane]);
            found[lane] = std::hint::select_unpredictable(is_further, found[lane] + step, found[lane]);
        }
        left -= step;
    }
    found
}

/// For each value, how many elements of `sorted` are below it or, if `after_ties`, not above it.
/// Both arrays are compared as `dtype`.
pub fn search(sorted: &Array, values: &Array, dtype: DType, after_ties: bool) -> Result<Array> {
    if dtype.is_time() {
        let (sorted, values) = (&contiguous(sorted, dtype)?, &contiguous(values, dtype)?);
        // NaT, the least count, wraps around to come last.
        let order = |element: i64, value: i64| element.wrapping_sub(1).cmp(&value.wrapping_sub(1));
        return search_by(sorted, values, |a, b| order(a, b).is_lt() || (after_ties && a == b), |_, _| None);
    }
    let dtype = if matches!(dtype, DType::I32 | DType::F32) { dtype } else { key::widest(dtype) };
    let sorted = &contiguous(sorted, dtype)?;
    let values = &contiguous(values, dtype)?;
    with_element!(dtype, T in [I32, I64, U64, F32, F64] => {
        // NaN comes last, so it is above any number that is sought. The rarer search for NaN itself is made apart.
        let of_nan = |sorted: &[T], value: T| {
            value.has_nan().then(|| sorted.partition_point(|element| after_ties || !element.has_nan()))
        };
        match after_ties {
            true => search_by(sorted, values, |element: T, value| element <= value, of_nan),
            false => search_by(sorted, values, |element: T, value| element < value, of_nan),
        }
    }, else {
        let order = |element, value| key::complex_rank(element).cmp(&key::complex_rank(value));
        search_by(sorted, values, |a, b| order(a, b).is_lt() || (after_ties && order(a, b).is_eq()), |_, _| None)
    })
}

/// `exception` has the answer for a value that `comes_before` cannot place.
fn search_by<T: Pod + Sync>(
    sorted: &Array,
    values: &Array,
    comes_before: impl Fn(T, T) -> bool + Sync + Copy,
    exception: impl Fn(&[T], T) -> Option<usize> + Sync,
) -> Result<Array> {
    let context = values.context();
    let shape = values.shape();
    let sorted = &*sorted.slice::<T>()?;
    let values = &*values.slice::<T>()?;
    Array::build(context, shape, |out: &mut [i64]| {
        for_each_piece(context, out, TASK / 8, |first, out| {
            let values = &values[first..][..out.len()];
            let (groups, rest) = values.as_chunks::<LANES>();
            let (outs, last_outs) = out.as_chunks_mut::<LANES>();
            for (out, &wanted) in outs.iter_mut().zip(groups) {
                *out = counts_before(sorted, wanted, comes_before).map(|count| count as i64);
            }
            for (out, &wanted) in last_outs.iter_mut().zip(rest) {
                *out = counts_before(sorted, [wanted], comes_before)[0] as i64;
            }
            for (out, &value) in out.iter_mut().zip(values) {
                exception(sorted, value).into_iter().for_each(|count| *out = count as i64);
            }
        })
    })
}
