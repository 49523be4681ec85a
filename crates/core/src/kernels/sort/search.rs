//! Binary search for many values at once.

use bytemuck::Pod;

use super::key;
use crate::array::{Array, DType};
use crate::budget::Result;
use crate::kernels::elementwise::contiguous;
use crate::kernels::parallel::{TASK, for_each_piece};

/// This many searches advance in step, so that they wait for memory together.
const LANES: usize = 16;

/// For each value, how many elements of `sorted` are below it or, if `after_ties`, not above it.
/// Both arrays are compared as `dtype`.
pub fn search(sorted: &Array, values: &Array, dtype: DType, after_ties: bool) -> Result<Array> {
    let dtype = key::widest(dtype);
    let sorted = &contiguous(sorted, dtype)?;
    let values = &contiguous(values, dtype)?;
    match dtype {
        DType::C128 => search_by(sorted, values, after_ties, key::complex_rank),
        DType::F64 => search_by(sorted, values, after_ties, |bits| key::rank(DType::F64, bits)),
        DType::I64 => search_by(sorted, values, after_ties, |x: i64| x),
        _ => search_by(sorted, values, after_ties, |x: u64| x),
    }
}

fn search_by<T: Pod + Sync, K: Ord + Copy + Default>(
    sorted: &Array,
    values: &Array,
    after_ties: bool,
    rank: impl Fn(T) -> K + Sync,
) -> Result<Array> {
    let context = values.context();
    let shape = values.shape();
    let sorted = &*sorted.slice::<T>()?;
    let values = &*values.slice::<T>()?;
    let comes_before =
        |at: usize, wanted: K| if after_ties { rank(sorted[at]) <= wanted } else { rank(sorted[at]) < wanted };
    Array::build(context, shape, |out: &mut [i64]| {
        for_each_piece(context, out, TASK / 4, |first, out| {
            for (found, values) in out.chunks_mut(LANES).zip(values[first..].chunks(LANES)) {
                let mut wanted = [K::default(); LANES];
                let mut left = sorted.len();
                wanted.iter_mut().zip(values).for_each(|(wanted, &value)| *wanted = rank(value));
                found.fill(0);
                while left > 0 {
                    let step = left.div_ceil(2);
                    for (found, &wanted) in found.iter_mut().zip(&wanted) {
                        let is_further = comes_before(*found as usize + step - 1, wanted);
                        *found += std::hint::select_unpredictable(is_further, step as i64, 0);
                    }
                    left -= step;
                }
            }
        })
    })
}
