//! Weighted sums over a sliding window, in any number of axes.

use super::Windows;
use crate::array::{Context, Element};
use crate::budget::Result;
use crate::kernels::math::Arithmetic;
use crate::kernels::parallel::TASK;
use crate::kernels::simd::vectorized;

/// This many neighbouring sums stay in registers while the weights go by.
const WIDE: usize = 32;
const NARROW: usize = 8;

/// An offset in the window, and its weight.
type Term<T> = (usize, T);

/// The sum of `source * weights` at each place of the window. Under `skips_zeros`, a weight of zero hides even a NaN.
///
/// Without it, the weights of an odd window that mirror each other share a multiplication.
pub fn correlate<T: Arithmetic>(
    context: &Context,
    windows: &Windows,
    source: &[T],
    weights: &[T],
    skips_zeros: bool,
    out: &mut [T],
) -> Result<()> {
    let mut terms = context.budget.try_vec(weights.len())?;
    let _terms = context.budget.charge(weights.len() * size_of::<Term<T>>())?;
    let counted = weights.iter().enumerate().filter(|(_, weight)| !skips_zeros || **weight != T::default());
    terms.extend(counted.map(|(number, &weight)| (windows.offset(number), weight)));

    let negated = |x: T| x.times((-1_i64).cast());
    let may_fold = !skips_zeros && weights.len() % 2 == 1;
    let mut pairs = weights.iter().zip(weights.iter().rev()).take(weights.len() / 2);
    if may_fold && pairs.clone().all(|(a, b)| a == b) {
        fill(context, windows, source, &terms, Some(T::plus), out)
    } else if may_fold && pairs.all(|(&a, &b)| a == negated(b)) {
        fill(context, windows, source, &terms, Some(|a: T, b: T| a.plus(b.times((-1_i64).cast()))), out)
    } else {
        fill(context, windows, source, &terms, None::<fn(T, T) -> T>, out)
    }
}

/// `fold` joins the two elements that share a weight.
fn fill<T: Arithmetic>(
    context: &Context,
    windows: &Windows,
    source: &[T],
    terms: &[Term<T>],
    fold: Option<impl Fn(T, T) -> T + Copy + Sync>,
    out: &mut [T],
) -> Result<()> {
    let reach = terms.last().map_or(0, |term| term.0);
    let piece = WIDE * (TASK / 4).div_ceil(terms.len() + 8);
    let run = |(): &mut (), position: usize, out: &mut [T]| {
        vectorized!({
            let (whole, rest) = out.as_chunks_mut::<WIDE>();
            let mut source = &source[position..];
            for out in whole {
                *out = tile(source, terms, fold);
                source = &source[WIDE..];
            }
            for out in rest.chunks_mut(NARROW) {
                // A tile may run past the end of a run, but not that of the source.
                if reach + NARROW <= source.len() {
                    out.copy_from_slice(&tile::<T, NARROW>(source, terms, fold)[..out.len()]);
                } else {
                    for (at, out) in out.iter_mut().enumerate() {
                        [*out] = tile(&source[at..], terms, fold);
                    }
                }
                source = &source[out.len()..];
            }
        });
    };
    windows.fill(context, out, piece, || (), run)
}

#[inline(always)]
fn tile<T: Arithmetic, const N: usize>(source: &[T], terms: &[Term<T>], fold: Option<impl Fn(T, T) -> T>) -> [T; N] {
    let mut sums = [T::default(); N];
    let (paired, alone) = if fold.is_some() { (terms.len() / 2, &terms[terms.len() / 2..][..1]) } else { (0, terms) };
    for &(offset, weight) in alone {
        let window = &source[offset..][..N];
        for lane in 0..N {
            sums[lane] = sums[lane].plus(window[lane].times(weight));
        }
    }
    let Some(fold) = fold else { return sums };
    for (&(offset, weight), &(mirror, _)) in terms[..paired].iter().zip(terms.iter().rev()) {
        let window = &source[offset..][..N];
        let opposite = &source[mirror..][..N];
        for lane in 0..N {
            sums[lane] = sums[lane].plus(fold(window[lane], opposite[lane]).times(weight));
        }
    }
    sums
}
