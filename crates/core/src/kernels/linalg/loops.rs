//! Our own product loops: for tiny matrices, for vectors, and for the dtypes that faer lacks.

use super::matrix::Matrix;
use crate::kernels::math::Arithmetic;
use crate::kernels::simd::vectorized;

/// Results with up to this many columns have a loop for each width.
pub const NARROW: usize = 4;

/// The sum of `term` over pairs, with independent accumulators that stay in vector registers.
#[inline(always)]
pub fn sum_pairs<T: Arithmetic>(a: &[T], b: &[T], term: impl Fn(T, T) -> T) -> T {
    const LANES: usize = 16;
    let (a_chunks, a_tail) = a.as_chunks::<LANES>();
    let (b_chunks, b_tail) = b.as_chunks::<LANES>();
    let mut total = T::default();
    if !a_chunks.is_empty() {
        let mut lanes = [T::default(); LANES];
        for (a, b) in a_chunks.iter().zip(b_chunks) {
            for lane in 0..LANES {
                lanes[lane] = lanes[lane].plus(term(a[lane], b[lane]));
            }
        }
        total = merge(&lanes);
    }
    a_tail.iter().zip(b_tail).fold(total, |total, (&a, &b)| total.plus(term(a, b)))
}

/// Out of line, it cannot upset the vectorisation of the loop that fills the lanes.
#[inline(never)]
fn merge<T: Arithmetic>(lanes: &[T; 16]) -> T {
    let quarter = |at: usize| lanes[at].plus(lanes[at + 4]).plus(lanes[at + 8].plus(lanes[at + 12]));
    quarter(0).plus(quarter(1)).plus(quarter(2).plus(quarter(3)))
}

/// `out += factor * row`.
#[inline(always)]
pub fn add_multiple<T: Arithmetic>(out: &mut [T], factor: T, row: &[T]) {
    out.iter_mut().zip(row).for_each(|(out, &x)| *out = out.plus(factor.times(x)));
}

/// The product of a row and a column, with any strides.
pub fn dot<T: Arithmetic>(row: Matrix<T>, column: Matrix<T>) -> T {
    let column = column.transposed();
    if row.has_packed_rows() && column.has_packed_rows() {
        return vectorized!(sum_pairs(row.row(0), column.row(0), T::times));
    }
    // One running sum would lose digits over a long vector, so short runs are summed first.
    const RUN: usize = 256;
    (0..row.columns).step_by(RUN).fold(T::default(), |total, first| {
        let run = first..row.columns.min(first + RUN);
        total.plus(run.fold(T::default(), |sum, at| sum.plus(row.at(0, at).times(column.at(0, at)))))
    })
}

/// `out = a @ b` in C order, with any strides. No side is empty.
#[inline]
pub fn multiply<T: Arithmetic>(a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
    /// Shorter sums gain nothing from vectors.
    const LONG: usize = 16;
    let by_dots = a.columns >= LONG && a.has_packed_rows() && b.transposed().has_packed_rows();
    match b.columns {
        1 if by_dots && a.rows >= ROWS_AT_ONCE => vectorized!(multiply_vector(a, b.transposed().row(0), out)),
        _ if by_dots => vectorized!(multiply_by_dots(a, b.transposed(), out)),
        // The result is one column, so it is also its own transpose.
        1 if a.rows > 1 && a.columns >= LONG && a.transposed().has_packed_rows() => {
            multiply(b.transposed(), a.transposed(), out);
        }
        1 => multiply_narrow::<T, 1>(a, b, out),
        2 => multiply_narrow::<T, 2>(a, b, out),
        3 => multiply_narrow::<T, 3>(a, b, out),
        NARROW => multiply_narrow::<T, NARROW>(a, b, out),
        _ if b.has_packed_rows() => vectorized!(multiply_by_rows(a, b, out)),
        columns => {
            for (row, out) in out.chunks_exact_mut(columns).enumerate() {
                for (column, out) in out.iter_mut().enumerate() {
                    *out = (0..a.columns).fold(T::default(), |sum, at| sum.plus(a.at(row, at).times(b.at(at, column))));
                }
            }
        }
    }
}

/// Rows that are read side by side keep more of the memory system busy, and share the loads of the vector.
pub const ROWS_AT_ONCE: usize = 4;

#[inline(always)]
fn multiply_vector<T: Arithmetic>(a: Matrix<T>, vector: &[T], out: &mut [T]) {
    let (chunks, tail) = vector.as_chunks::<8>();
    for (group, out) in out.chunks_mut(ROWS_AT_ONCE).enumerate() {
        // A last group that is short repeats its last row, and drops the extra results.
        let rows: [_; ROWS_AT_ONCE] =
            std::array::from_fn(|at| a.row(group * ROWS_AT_ONCE + at.min(out.len() - 1)).as_chunks::<8>());
        let [mut first, mut second, mut third, mut fourth] = [[T::default(); 8]; ROWS_AT_ONCE];
        for ((((x, a), b), c), d) in chunks.iter().zip(rows[0].0).zip(rows[1].0).zip(rows[2].0).zip(rows[3].0) {
            add_products(&mut first, a, x);
            add_products(&mut second, b, x);
            add_products(&mut third, c, x);
            add_products(&mut fourth, d, x);
        }
        for ((out, lanes), row) in out.iter_mut().zip(&[first, second, third, fourth]).zip(rows) {
            *out = merge_eight(lanes).plus(sum_pairs(row.1, tail, T::times));
        }
    }
}

#[inline(always)]
fn add_products<T: Arithmetic>(lanes: &mut [T; 8], a: &[T; 8], b: &[T; 8]) {
    for lane in 0..8 {
        lanes[lane] = lanes[lane].plus(a[lane].times(b[lane]));
    }
}

/// Out of line for the same reason as [`merge`].
#[inline(never)]
fn merge_eight<T: Arithmetic>(&[a, b, c, d, e, f, g, h]: &[T; 8]) -> T {
    a.plus(e).plus(c.plus(g)).plus(b.plus(f).plus(d.plus(h)))
}

#[inline(always)]
fn multiply_by_dots<T: Arithmetic>(a: Matrix<T>, b_transposed: Matrix<T>, out: &mut [T]) {
    for (row, out) in out.chunks_exact_mut(b_transposed.rows).enumerate() {
        for (column, out) in out.iter_mut().enumerate() {
            *out = sum_pairs(a.row(row), b_transposed.row(column), T::times);
        }
    }
}

#[inline(always)]
fn multiply_by_rows<T: Arithmetic>(a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
    for (row, out) in out.chunks_exact_mut(b.columns).enumerate() {
        out.fill(T::default());
        for at in 0..a.columns {
            add_multiple(out, a.at(row, at), b.row(at));
        }
    }
}

/// With the width known, a row of the result stays in registers.
fn multiply_narrow<T: Arithmetic, const WIDTH: usize>(a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
    let is_packed = b.has_packed_rows();
    for (row, out) in out.as_chunks_mut::<WIDTH>().0.iter_mut().enumerate() {
        let mut sums = [T::default(); WIDTH];
        for at in 0..a.columns {
            let terms: [T; WIDTH] = match is_packed.then(|| b.row(at).first_chunk()).flatten() {
                Some(terms) => *terms,
                None => std::array::from_fn(|column| b.at(at, column)),
            };
            add_multiple(&mut sums, a.at(row, at), &terms);
        }
        *out = sums;
    }
}

#[inline]
pub fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
