//! Loops along a row for the commonest reductions. Any other ufunc is reduced by its own kernel.

use bytemuck::{cast_slice, cast_slice_mut};
use num_traits::PrimInt;

use crate::array::{DType, Element, with_element};
use crate::kernels::mask;
use crate::kernels::math::{Arithmetic, Ordered};
use crate::kernels::simd::vectorized;

/// The longest run that a pairwise sum adds without splitting it.
const LEAF: usize = 128;
/// The running sums in a leaf, which is NumPy's number. A shorter row is added in order.
pub const LANES: usize = 8;
/// A shorter row fills the lanes at most once, so vectors gain nothing on it.
const VECTORS_FROM: usize = 2 * LANES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// Also `or`, on `bool`.
    Sum,
    /// Also `and`, on `bool`.
    Product,
    Max,
    Min,
    /// As `Max`, but a NaN loses.
    MaxOfNumbers,
    MinOfNumbers,
}

/// Takes rows of the given length, and writes one element for each (to fold) or as many (to scan).
pub type RowKernel = fn(&[u8], usize, &mut [u8]);

/// Where a pairwise reduction splits `len` elements. It is NumPy's rule, so sums have NumPy's bits.
#[inline]
pub fn split(len: usize) -> usize {
    len / 2 / LANES * LANES
}

macro_rules! row_kernel {
    ($dtype:expr, $T:ident => $kernel:expr) => {
        with_element!(
            $dtype,
            $T in [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, C64, C128] => Some($kernel as RowKernel),
            else None
        )
    };
}

impl Fold {
    pub fn rows(self, dtype: DType) -> Option<RowKernel> {
        match self {
            Self::Sum | Self::Max if dtype == DType::Bool => Some(|rows, len, out| flags(rows, len, out, mask::any)),
            Self::Product | Self::Min if dtype == DType::Bool => {
                Some(|rows, len, out| flags(rows, len, out, mask::all))
            }
            Self::Sum => row_kernel!(dtype, T => sums::<T>),
            Self::Product => row_kernel!(dtype, T => products::<T>),
            Self::Max => row_kernel!(dtype, T => extremes::<T, true>),
            Self::Min => row_kernel!(dtype, T => extremes::<T, false>),
            Self::MaxOfNumbers | Self::MinOfNumbers if !dtype.is_inexact() => {
                if self == Self::MaxOfNumbers { Self::Max } else { Self::Min }.rows(dtype)
            }
            Self::MaxOfNumbers => with_element!(dtype, T in [F32, F64] => Some(extreme_numbers::<T, true>), else None),
            Self::MinOfNumbers => with_element!(dtype, T in [F32, F64] => Some(extreme_numbers::<T, false>), else None),
        }
    }

    pub fn scans(self, dtype: DType) -> Option<RowKernel> {
        match self {
            Self::Sum => row_kernel!(dtype, T => |rows, len, out| scan_rows(rows, len, out, T::plus)),
            Self::Product => row_kernel!(dtype, T => |rows, len, out| scan_rows(rows, len, out, T::times)),
            Self::Max => row_kernel!(dtype, T => |rows, len, out| scan_rows(rows, len, out, T::larger)),
            Self::Min => row_kernel!(dtype, T => |rows, len, out| scan_rows(rows, len, out, T::smaller)),
            Self::MaxOfNumbers | Self::MinOfNumbers => None,
        }
    }
}

/// The kernel that sums rows of narrow integers into `to`, with no cast of each element.
///
/// It is given too few at once for a sum to be rounded in `float64`, so it has the bits of a cast and a pairwise sum.
pub fn widening_sums(from: DType, to: DType) -> Option<RowKernel> {
    with_element!(from, T in [Bool, I8, U8, I16, U16, I32, U32] => match to {
        DType::I64 | DType::U64 => Some(widened::<T, i64> as RowKernel),
        DType::F64 => Some(widened::<T, f64> as RowKernel),
        _ => None,
    }, else None)
}

fn widened<T: Element, Total: Element>(rows: &[u8], len: usize, out: &mut [u8]) {
    for (out, row) in cast_slice_mut::<u8, Total>(out).iter_mut().zip(cast_slice::<u8, T>(rows).chunks_exact(len)) {
        let total: i64 = if len < VECTORS_FROM { row.iter().map(|x| x.cast::<i64>()).sum() } else { long_total(row) };
        *out = total.cast();
    }
}

#[inline(never)]
fn long_total<T: Element>(row: &[T]) -> i64 {
    /// So many elements of 16 bits have a sum that fits in 32. Narrow sums put more lanes in a register.
    const PIECE: usize = 1 << 15;
    let mut total = 0;
    vectorized!(for piece in row.chunks(PIECE) {
        total += match T::DTYPE {
            DType::Bool => piece.iter().fold(0, |sum: u16, x| sum.wrapping_add(x.cast())).into(),
            DType::I32 | DType::U32 => piece.iter().fold(0, |sum: i64, x| sum.wrapping_add(x.cast())),
            _ => piece.iter().fold(0, |sum: i32, x| sum.wrapping_add(x.cast())).into(),
        };
    });
    total
}

#[inline(always)]
fn each_row<T: Element>(rows: &[u8], len: usize, out: &mut [u8], fold: impl Fn(&[T]) -> T) {
    for (out, row) in cast_slice_mut(out).iter_mut().zip(cast_slice(rows).chunks_exact(len)) {
        *out = fold(row);
    }
}

fn flags(rows: &[u8], len: usize, out: &mut [u8], fold: impl Fn(&[u8]) -> bool) {
    each_row(rows, len, out, |row: &[u8]| fold(row).into());
}

#[inline(always)]
fn in_order<T: Element>(row: &[T], combine: impl Fn(T, T) -> T) -> T {
    row[1..].iter().fold(row[0], |so_far, &x| combine(so_far, x))
}

/// Adds at least eight elements in eight lanes, which the compiler keeps in vector registers.
#[inline(always)]
fn leaf_sum<T: Arithmetic>(row: &[T]) -> T {
    let ([first, chunks @ ..], tail) = row.as_chunks::<LANES>() else { return T::default() };
    let mut lanes = *first;
    for chunk in chunks {
        (0..LANES).for_each(|lane| lanes[lane] = lanes[lane].plus(chunk[lane]));
    }
    // Passing the address of `lanes` itself would keep them in memory.
    let merged = lanes;
    tail.iter().fold(merge_lanes(&merged), |sum, &x| sum.plus(x))
}

/// Out of line, it cannot upset the vectorisation of the loop that fills the lanes.
#[inline(never)]
fn merge_lanes<T: Arithmetic>(lanes: &[T; LANES]) -> T {
    short_sum(lanes)
}

fn sums<T: Arithmetic>(rows: &[u8], len: usize, out: &mut [u8]) {
    match len {
        // Integers add up alike in any order, so the compiler is free to choose one.
        VECTORS_FROM.. if !const { T::DTYPE.row() >= DType::F16.row() } => vectorized!(each_row(
            rows,
            len,
            out,
            #[inline(always)]
            |row| in_order(row, T::plus)
        )),
        // A constant length unrolls the short rows of points and pixels.
        2 => each_row(rows, 2, out, |row| in_order(row, T::plus)),
        3 => each_row(rows, 3, out, |row| in_order(row, T::plus)),
        4 => each_row(rows, 4, out, |row| in_order(row, T::plus)),
        ..VECTORS_FROM => each_row(rows, len, out, short_sum::<T>),
        _ if len <= LEAF => vectorized!(each_row(
            rows,
            len,
            out,
            #[inline(always)]
            |row| leaf_sum::<T>(row)
        )),
        _ => each_row(rows, len, out, pairwise_sum::<T>),
    }
}

/// What [`leaf_sum`] gives for a row that fills its lanes at most once.
#[inline(always)]
fn short_sum<T: Arithmetic>(row: &[T]) -> T {
    let Some((&[a, b, c, d, e, f, g, h], tail)) = row.split_first_chunk() else { return in_order(row, T::plus) };
    let low = a.plus(b).plus(c.plus(d));
    let high = e.plus(f).plus(g.plus(h));
    tail.iter().fold(low.plus(high), |sum, &x| sum.plus(x))
}

pub fn pairwise_sum<T: Arithmetic>(row: &[T]) -> T {
    match row.len() {
        0 => T::default(),
        1..VECTORS_FROM => short_sum(row),
        VECTORS_FROM..=LEAF => vectorized!(leaf_sum(row)),
        // Two leaves share one choice of an instruction set. The second is the longer.
        len if len - split(len) <= LEAF => vectorized!(leaf_sum(&row[..split(len)]).plus(leaf_sum(&row[split(len)..]))),
        len => pairwise_sum(&row[..split(len)]).plus(pairwise_sum(&row[split(len)..])),
    }
}

fn products<T: Arithmetic>(rows: &[u8], len: usize, out: &mut [u8]) {
    /// Long rows are split as the executor splits them, so that its block size changes no bits.
    fn product<T: Arithmetic>(row: &[T]) -> T {
        match row.len() {
            ..=super::program::SHORTEST_BLOCK => in_order(row, T::times),
            len => product(&row[..split(len)]).times(product(&row[split(len)..])),
        }
    }
    // Integers multiply alike in any order, so the compiler is free to choose one.
    if const { T::DTYPE.row() < DType::F16.row() } && len >= VECTORS_FROM {
        return vectorized!(each_row(
            rows,
            len,
            out,
            #[inline(always)]
            |row| in_order(row, T::times)
        ));
    }
    each_row(rows, len, out, product::<T>);
}

fn extremes<T: Ordered, const MAX: bool>(rows: &[u8], len: usize, out: &mut [u8]) {
    let pick = |a: T, b: T| if MAX { a.larger(b) } else { a.smaller(b) };
    match T::DTYPE {
        DType::F32 if len >= VECTORS_FROM => {
            float_extremes::<i32, MAX, false>(rows, len, out, f32::INFINITY.to_bits() as i32)
        }
        DType::F64 if len >= VECTORS_FROM => {
            float_extremes::<i64, MAX, false>(rows, len, out, f64::INFINITY.to_bits() as i64)
        }
        _ if len < VECTORS_FROM => each_row(rows, len, out, |row| in_order(row, pick)),
        _ => vectorized!(each_row(
            rows,
            len,
            out,
            #[inline(always)]
            |row| in_order(row, pick)
        )),
    }
}

fn extreme_numbers<T: Ordered, const MAX: bool>(rows: &[u8], len: usize, out: &mut [u8]) {
    let pick = |a: T, b: T| if (if MAX { b.is_below(a) } else { a.is_below(b) }) | b.has_nan() { a } else { b };
    match T::DTYPE {
        _ if len < VECTORS_FROM => each_row(rows, len, out, |row| in_order(row, pick)),
        DType::F32 => float_extremes::<i32, MAX, true>(rows, len, out, f32::INFINITY.to_bits() as i32),
        _ => float_extremes::<i64, MAX, true>(rows, len, out, f64::INFINITY.to_bits() as i64),
    }
}

/// Compares floats by their bits, as integers, whose extremes the compiler can vectorise.
fn float_extremes<Bits: Element + PrimInt, const MAX: bool, const NAN_LOSES: bool>(
    rows: &[u8],
    len: usize,
    out: &mut [u8],
    infinity: Bits,
) {
    let magnitude = |bits: Bits| bits & Bits::max_value();
    let sign_everywhere = |bits: Bits| bits >> (8 * size_of::<Bits>() - 1);
    // Flipping a negative float's magnitude puts the integers in the floats' order. Doing it again undoes it.
    let key = |bits: Bits| bits ^ magnitude(sign_everywhere(bits));
    vectorized!(each_row(
        rows,
        len,
        out,
        #[inline(always)]
        |row: &[Bits]| {
            // No number has this key.
            let worst = if MAX { Bits::min_value() } else { Bits::max_value() };
            let mut best = worst;
            let mut largest = Bits::zero();
            for &bits in row {
                let new = if NAN_LOSES && magnitude(bits) > infinity { worst } else { key(bits) };
                best = if MAX { best.max(new) } else { best.min(new) };
                largest = largest.max(magnitude(bits));
            }
            // Only NaN has a magnitude beyond infinity's.
            match NAN_LOSES {
                true if best == worst => row[0],
                false if largest > infinity => largest,
                _ => key(best),
            }
        }
    ));
}

fn scan_rows<T: Element>(rows: &[u8], len: usize, out: &mut [u8], combine: impl Fn(T, T) -> T) {
    let rows: &[T] = cast_slice(rows);
    let out: &mut [T] = cast_slice_mut(out);
    for (out, row) in out.chunks_exact_mut(len).zip(rows.chunks_exact(len)) {
        let mut so_far = row[0];
        out[0] = so_far;
        for (out, &x) in out[1..].iter_mut().zip(&row[1..]) {
            so_far = combine(so_far, x);
            *out = so_far;
        }
    }
}
