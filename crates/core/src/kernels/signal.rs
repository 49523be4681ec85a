//! Sliding products and linear interpolation.

use super::math::Arithmetic;
use super::parallel::{TASK, for_each_piece};
use super::simd::vectorized;
use super::sort::{SEARCH_LANES, counts_before};
use crate::array::Context;
use crate::budget::Result;

/// This many neighbouring sums stay in registers while the taps go by.
const TILE: usize = 32;

/// `out[i]` is the sum of `signal[i + j - lead] * taps[j]` over the `j` for which both exist.
/// There is at least one such `j` for each `i`.
pub fn correlate<T: Arithmetic>(context: &Context, signal: &[T], taps: &[T], lead: usize, out: &mut [T]) -> Result<()> {
    // The taps that meet the signal for output `i`.
    let meeting = |i: usize| lead.saturating_sub(i)..taps.len().min(signal.len() + lead - i);
    let sum = |i: usize, some: std::ops::Range<usize>| match some.is_empty() {
        true => T::default(),
        false => dot(&signal[i + some.start - lead..][..some.len()], &taps[some]),
    };
    let tiles_in_task = TASK.div_ceil(2 * taps.len());
    for_each_piece(context, out, tiles_in_task * TILE, |first, out| {
        for (out, i) in out.chunks_mut(TILE).zip((first..).step_by(TILE)) {
            // The taps that meet the signal for every output of the tile.
            let shared = meeting(i).start..meeting(i + out.len() - 1).end;
            if out.len() < TILE || shared.is_empty() {
                out.iter_mut().zip(i..).for_each(|(out, i)| *out = sum(i, meeting(i)));
                continue;
            }
            out.copy_from_slice(&tile(&signal[i + shared.start - lead..], &taps[shared.clone()]));
            if shared.len() < taps.len() {
                for (out, i) in out.iter_mut().zip(i..) {
                    let before = sum(i, meeting(i).start..shared.start);
                    let after = sum(i, shared.end..meeting(i).end);
                    *out = before.plus(*out).plus(after);
                }
            }
        }
    })
}

fn tile<T: Arithmetic>(signal: &[T], taps: &[T]) -> [T; TILE] {
    vectorized!({
        let mut sums = [T::default(); TILE];
        for (window, &tap) in signal.windows(TILE).zip(taps) {
            for lane in 0..TILE {
                sums[lane] = sums[lane].plus(window[lane].times(tap));
            }
        }
        sums
    })
}

fn dot<T: Arithmetic>(a: &[T], b: &[T]) -> T {
    const LANES: usize = 8;
    let (a_blocks, a_rest) = a.as_chunks::<LANES>();
    let (b_blocks, b_rest) = b.as_chunks::<LANES>();
    let mut sums = [T::default(); LANES];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        sums = std::array::from_fn(|lane| sums[lane].plus(a[lane].times(b[lane])));
    }
    let blocks = if a_blocks.is_empty() { T::default() } else { sums.into_iter().fold(T::default(), T::plus) };
    a_rest.iter().zip(b_rest).fold(blocks, |sum, (&a, &b)| sum.plus(a.times(b)))
}

/// The broken line through the points `(xs, ys)`, of which there is at least one, at each of `at`.
/// `outside` has the values to the left and to the right of all points.
pub fn interpolate(
    context: &Context,
    at: &[f64],
    xs: &[f64],
    ys: &[f64],
    outside: [f64; 2],
    out: &mut [f64],
) -> Result<()> {
    /// Values that come in order are mostly within so many segments of those before them.
    const NEAR: usize = 15;
    let last = xs.len() - 1;
    for_each_piece(context, out, TASK / 8, |first, out| {
        let mut previous = 0;
        for (out, at) in out.chunks_mut(SEARCH_LANES).zip(at[first..].chunks(SEARCH_LANES)) {
            let wanted: [f64; SEARCH_LANES] = std::array::from_fn(|lane| at[lane.min(at.len() - 1)]);
            let are_within = |end: usize| wanted.iter().fold(true, |all, &x| all & (xs[previous] <= x) & (x < xs[end]));
            let mut ends = [previous + 1, previous + NEAR].into_iter();
            let (start, end) =
                ends.find(|&end| end <= last && are_within(end)).map_or((0, last + 1), |end| (previous, end));
            let passed = counts_before(&xs[start + 1..end], wanted, |point, x| point <= x);
            for ((out, x), passed) in out.iter_mut().zip(wanted).zip(passed) {
                let left = start + passed;
                *out = if x.is_nan() && last > 0 {
                    x
                } else if x < xs[0] || x > xs[last] {
                    outside[usize::from(x > xs[last])]
                } else if left == last || xs[left] == x {
                    ys[left]
                } else {
                    on_segment(x, &xs[left..], &ys[left..])
                };
                previous = left;
            }
        }
    })
}

/// An infinite end can give NaN from one side and a number from the other.
#[inline(always)]
fn on_segment(x: f64, xs: &[f64], ys: &[f64]) -> f64 {
    let slope = (ys[1] - ys[0]) / (xs[1] - xs[0]);
    let from = |end: usize| Some(slope * (x - xs[end]) + ys[end]).filter(|y| !y.is_nan());
    from(0).or_else(|| from(1)).unwrap_or(if ys[0] == ys[1] { ys[0] } else { f64::NAN })
}
