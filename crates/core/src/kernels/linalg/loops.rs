//! Our own product loops: for tiny matrices, for vectors, and for the dtypes that faer lacks.

use super::matrix::{Matrix, Stack};
use super::tiles;
use crate::kernels::math::Arithmetic;
use crate::kernels::simd::vectorized;

/// The elements that the loops here take at once.
const LANES: usize = 8;
/// Shorter sums gain nothing from vectors.
const LONG_SUM: usize = 16;
/// Rows that are read side by side keep more of the memory system busy, and share the loads of the other operand.
pub const ROWS_AT_ONCE: usize = 4;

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
#[inline]
pub fn dot<T: Arithmetic>(row: Matrix<T>, column: Matrix<T>) -> T {
    let column = column.transposed();
    let term = |at: usize| row.at(0, at).times(column.at(0, at));
    if row.columns < LONG_SUM {
        return (0..row.columns).fold(T::default(), |sum, at| sum.plus(term(at)));
    }
    if row.has_packed_rows() && column.has_packed_rows() {
        return packed_dot(row.row(0), column.row(0));
    }
    strided_dot(row, column)
}

fn packed_dot<T: Arithmetic>(a: &[T], b: &[T]) -> T {
    vectorized!(sum_pairs(a, b, T::times))
}

/// Of two rows.
fn strided_dot<T: Arithmetic>(a: Matrix<T>, b: Matrix<T>) -> T {
    // One running sum would lose digits over a long vector, so short runs are summed first.
    const RUN: usize = 256;
    let term = |at: usize| a.at(0, at).times(b.at(0, at));
    let fours = a.columns / 4 * 4;
    let rest = (fours..a.columns).fold(T::default(), |sum, at| sum.plus(term(at)));
    (0..fours).step_by(RUN).fold(rest, |total, first| {
        let mut sums = [T::default(); 4];
        for at in (first..fours.min(first + RUN)).step_by(4) {
            sums = std::array::from_fn(|lane| sums[lane].plus(term(at + lane)));
        }
        total.plus(sums[0].plus(sums[1]).plus(sums[2].plus(sums[3])))
    })
}

/// Whether sums of `inner` terms, for a result of so many columns, are best taken along packed vectors.
pub fn suits_dots(inner: usize, columns: usize) -> bool {
    inner >= LONG_SUM * columns && columns < LANES
}

/// `out = a @ b` in C order, with any strides. No side is empty.
#[inline]
pub fn multiply<T: Arithmetic>(a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
    multiply_each(&a.into(), &b.into(), 0, out);
}

/// [`multiply`] for as many matrices of the stacks as fill `out`, from number `first` on.
#[inline(never)]
pub fn multiply_each<T: Arithmetic>(a: &Stack<T>, b: &Stack<T>, first: usize, mut out: &mut [T]) {
    let Matrix { rows, columns: inner, .. } = a.first;
    let columns = b.first.columns;
    let outs = (first..).map_while(move |number| Some((number, out.split_off_mut(..rows * columns)?)));
    if rows == 1 && columns == 1 {
        outs.for_each(|(at, out)| out[0] = dot(a.get(at), b.get(at)));
    } else if suits_dots(inner, columns) && a.first.has_packed_rows() && b.first.transposed().has_packed_rows() {
        outs.for_each(|(at, out)| by_dots(a.get(at), b.get(at).transposed(), out));
    } else if rows == 1 && inner >= LONG_SUM && b.first.transposed().has_packed_rows() && a.first.has_packed_rows() {
        // A result of one row or one column is also its own transpose.
        outs.for_each(|(at, out)| by_dots(b.get(at).transposed(), a.get(at), out));
    } else if rows == 1 && columns >= LANES && b.first.has_packed_rows() {
        outs.for_each(|(at, out)| combine_rows(a.get(at), b.get(at), out));
    } else if columns == 1 && rows >= LANES && a.first.transposed().has_packed_rows() {
        outs.for_each(|(at, out)| combine_rows(b.get(at).transposed(), a.get(at).transposed(), out));
    } else {
        vectorized!(for (at, out) in outs {
            tiles::multiply(a.get(at), b.get(at), out);
        });
    }
}

/// `out = a @ vectors.T`, where both have packed rows.
fn by_dots<T: Arithmetic>(a: Matrix<T>, vectors: Matrix<T>, out: &mut [T]) {
    vectorized!(for top in (0..a.rows).step_by(ROWS_AT_ONCE) {
        // A last group that is short repeats its last row.
        let numbers: [usize; ROWS_AT_ONCE] = std::array::from_fn(|at| (top + at).min(a.rows - 1));
        let rows = numbers.map(|number| a.row(number).as_chunks::<LANES>());
        for column in 0..vectors.rows {
            let (chunks, tail) = vectors.row(column).as_chunks::<LANES>();
            let [mut first, mut second, mut third, mut fourth] = [[T::default(); LANES]; ROWS_AT_ONCE];
            for ((((x, a), b), c), d) in chunks.iter().zip(rows[0].0).zip(rows[1].0).zip(rows[2].0).zip(rows[3].0) {
                add_products(&mut first, a, x);
                add_products(&mut second, b, x);
                add_products(&mut third, c, x);
                add_products(&mut fourth, d, x);
            }
            for ((number, lanes), row) in numbers.iter().zip(&[first, second, third, fourth]).zip(&rows) {
                let rest = row.1.iter().zip(tail).fold(T::default(), |sum, (&a, &b)| sum.plus(a.times(b)));
                out[number * vectors.rows + column] = merge_eight(lanes).plus(rest);
            }
        }
    });
}

#[inline(always)]
fn add_products<T: Arithmetic>(lanes: &mut [T; LANES], a: &[T; LANES], b: &[T; LANES]) {
    for lane in 0..LANES {
        lanes[lane] = lanes[lane].plus(a[lane].times(b[lane]));
    }
}

/// Out of line for the same reason as [`merge`].
#[inline(never)]
fn merge_eight<T: Arithmetic>(&[a, b, c, d, e, f, g, h]: &[T; 8]) -> T {
    a.plus(e).plus(c.plus(g)).plus(b.plus(f).plus(d.plus(h)))
}

/// `out = factors @ b`, for one row of factors and packed rows of at least [`LANES`] elements. Taking several rows in a
/// pass spares most reads and writes of `out`.
fn combine_rows<T: Arithmetic>(factors: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
    out.fill(T::default());
    vectorized!({
        let mut done = 0;
        while done < b.rows {
            done += match b.rows - done {
                8.. => add_rows::<T, 8>(factors, b, done, out),
                3.. => add_rows::<T, 3>(factors, b, done, out),
                _ => add_rows::<T, 1>(factors, b, done, out),
            };
        }
    });
}

/// Adds multiples of `COUNT` rows from row `top` on, and gives that count.
#[inline(always)]
fn add_rows<T: Arithmetic, const COUNT: usize>(factors: Matrix<T>, b: Matrix<T>, top: usize, out: &mut [T]) -> usize {
    let len = out.len();
    let mut terms = [(T::default(), &[][..]); COUNT];
    for (term, row) in terms.iter_mut().zip(top..) {
        *term = (factors.at(0, row), &b.row(row)[..len]);
    }
    // The last lanes overlap others, so their sums are made first, from what `out` held before.
    let last = updated(&terms, out, len - LANES);
    let mut first = 0;
    while first < len - LANES {
        let sums = updated(&terms, out, first);
        out[first..first + LANES].copy_from_slice(&sums);
        first += LANES;
    }
    out[len - LANES..].copy_from_slice(&last);
    COUNT
}

/// The lanes of `sums` from `first` on, plus those of each row times its factor.
#[inline(always)]
fn updated<T: Arithmetic>(terms: &[(T, &[T])], sums: &[T], first: usize) -> [T; LANES] {
    let mut lanes = [T::default(); LANES];
    lanes.copy_from_slice(&sums[first..first + LANES]);
    for &(factor, row) in terms {
        let row = &row[first..first + LANES];
        for lane in 0..LANES {
            lanes[lane] = lanes[lane].plus(factor.times(row[lane]));
        }
    }
    lanes
}

#[inline]
pub fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
