//! Products of small or narrow matrices with any strides, by tiles of the result that stay in registers.
//!
//! A check on each read would double the instructions of the inner loop, so each operand is checked once, as a whole.
#![allow(unsafe_code)]

use super::matrix::Matrix;
use crate::kernels::math::Arithmetic;

/// The rows of a tile, which share the loads of the right operand.
const HEIGHT: usize = 4;
/// A row of a tile has at most this many bytes, so that the tile fits the registers of AVX2 too.
const WIDEST_BYTES: usize = 64;
/// So many rows of the left operand stay in the cache while each strip of columns is made from them.
const BAND: usize = 64;

/// Panics unless the matrix has elements, and all of them lie in its data.
#[inline(always)]
fn check<T: Copy>(matrix: Matrix<T>) {
    let last_row = matrix.rows.wrapping_sub(1);
    let last_column = matrix.columns.wrapping_sub(1);
    let corners = [(0, 0), (0, last_column), (last_row, 0), (last_row, last_column)];
    let furthest = corners.into_iter().fold(0, |furthest, (row, column)| matrix.position(row, column).max(furthest));
    assert!(matrix.rows > 0 && matrix.columns > 0 && furthest < matrix.data.len());
}

/// `out = a @ b` in C order. No side is empty. Each sum is taken in order, so the shape of a tile changes no bits.
#[inline(always)]
pub fn multiply<T: Arithmetic>(a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
    check(a);
    check(b);
    assert!(a.columns == b.rows);
    let columns = b.columns;
    for top in (0..a.rows).step_by(BAND) {
        let band = a.row_range(top, BAND.min(a.rows - top));
        let out = &mut out[top * columns..];
        let mut done = 0;
        while done < columns {
            // A strip that is too wide for what is left overlaps the one before it, which is quicker than narrow ones.
            let suits = |width: usize| {
                width * size_of::<T>() <= WIDEST_BYTES && width <= columns && 2 * (columns - done) > width
            };
            done = match () {
                () if suits(16) => strip::<T, 16>(band, b, done, out),
                () if suits(8) => strip::<T, 8>(band, b, done, out),
                () if suits(4) => strip::<T, 4>(band, b, done, out),
                () if columns == 3 => strip::<T, 3>(band, b, done, out),
                () if suits(2) => strip::<T, 2>(band, b, done, out),
                () => strip::<T, 1>(band, b, done, out),
            };
        }
    }
}

/// Makes `WIDTH` columns, from `wanted` on or else the last, and gives the number of the next. The operands are rows of
/// matrices that [`multiply`] has checked.
#[inline(always)]
fn strip<T: Arithmetic, const WIDTH: usize>(a: Matrix<T>, b: Matrix<T>, wanted: usize, out: &mut [T]) -> usize {
    assert!(WIDTH <= b.columns);
    let first = wanted.min(b.columns - WIDTH);
    // SAFETY: it is called only with a row and a column of the matrix. A position is linear in those, so it lies between
    // the corners that `check` found in the data.
    let read = |matrix: Matrix<T>, row, column| unsafe { *matrix.data.get_unchecked(matrix.position(row, column)) };
    let is_packed = WIDTH > 1 && b.has_packed_rows();
    for top in (0..a.rows).step_by(HEIGHT) {
        // A last tile that is short repeats its last row.
        let rows: [usize; HEIGHT] = std::array::from_fn(|row| (top + row).min(a.rows - 1));
        let mut sums = [[T::default(); WIDTH]; HEIGHT];
        let mut add = |at: usize, terms: [T; WIDTH]| {
            for row in 0..HEIGHT {
                let factor = read(a, rows[row], at);
                for column in 0..WIDTH {
                    sums[row][column] = sums[row][column].plus(factor.times(terms[column]));
                }
            }
        };
        if is_packed {
            for at in 0..a.columns {
                // SAFETY: as for `read`. The rows are packed, and have `WIDTH` elements from column `first` on.
                add(at, unsafe { *b.data.as_ptr().add(b.position(at, first)).cast() });
            }
        } else {
            for at in 0..a.columns {
                add(at, std::array::from_fn(|column| read(b, at, first + column)));
            }
        }
        for row in 0..HEIGHT {
            out[rows[row] * b.columns + first..][..WIDTH].copy_from_slice(&sums[row]);
        }
    }
    first + WIDTH
}
