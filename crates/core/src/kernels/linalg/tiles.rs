//! Products of small or narrow matrices, by tiles of the result that stay in registers.

use pulp::Simd;

use super::lanes::Lanes;
use super::loops::{Method, ROWS_AT_ONCE, rows_from};
use super::matrix::Matrix;

/// So many rows of the left operand stay in the cache while each strip of columns is made from them.
const BAND: usize = 64;

/// For any strides. Each sum is taken in order, so the shape of a tile changes no bits.
pub struct Tiles<T> {
    /// For a right operand whose rows are not packed.
    pub packed: Vec<T>,
}

impl<T: Lanes> Method<T> for Tiles<T> {
    #[inline(always)]
    fn multiply<S: Simd>(&mut self, simd: S, a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
        let mut b = b;
        let lanes = T::lanes::<S>();
        let columns = b.columns;
        if !b.has_packed_rows() {
            self.packed.resize(b.rows * columns + lanes, T::default());
            b.write_rows(&mut self.packed[..b.rows * columns]);
            b = Matrix::column_major(&self.packed, columns, b.rows).transposed();
        }
        if columns < lanes {
            return narrow(simd, a, b, out);
        }
        let mut top = 0;
        while top < a.rows {
            let band = a.row_range(top, BAND.min(a.rows - top));
            let out = &mut out[top * columns..];
            // The last register overlaps the one before it, if the columns do not fill it.
            let last = columns - lanes;
            let mut first = 0;
            while first < last {
                strip(simd, band, b, [first, last.min(first + lanes)], out);
                first += 2 * lanes;
            }
            if first < columns {
                strip(simd, band, b, [last], out);
            }
            top += BAND;
        }
    }
}

/// Makes a register's worth of columns from each of `firsts` on.
#[inline(always)]
fn strip<T: Lanes, S: Simd, const WIDTH: usize>(
    simd: S,
    a: Matrix<T>,
    b: Matrix<T>,
    firsts: [usize; WIDTH],
    out: &mut [T],
) {
    let zero = T::splat(simd, T::default());
    let mut top = 0;
    while top < a.rows {
        let rows = rows_from(top, a.rows);
        let mut sums = [[zero; WIDTH]; ROWS_AT_ONCE];
        for at in 0..a.columns {
            let mut terms = [zero; WIDTH];
            for column in 0..WIDTH {
                terms[column] = T::load::<S>(b.onward(at, firsts[column]), 0);
            }
            for row in 0..ROWS_AT_ONCE {
                let factor = T::splat(simd, a.at(rows[row], at));
                for column in 0..WIDTH {
                    sums[row][column] = T::fused(simd, factor, terms[column], sums[row][column]);
                }
            }
        }
        for row in 0..ROWS_AT_ONCE {
            for column in 0..WIDTH {
                T::store::<S>(out, rows[row] * b.columns + firsts[column], sums[row][column]);
            }
        }
        top += ROWS_AT_ONCE;
    }
}

/// For rows that do not fill a register. Whole registers are moved wherever there is room: the extra lanes of a load
/// are never used, and those of a store are replaced by later rows.
#[inline(always)]
fn narrow<T: Lanes, S: Simd>(simd: S, a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
    let lanes = T::lanes::<S>();
    let columns = b.columns;
    let mut top = 0;
    while top < a.rows {
        let rows = rows_from(top, a.rows);
        let mut sums = [T::splat(simd, T::default()); ROWS_AT_ONCE];
        for at in 0..a.columns {
            let onward = b.onward(at, 0);
            let terms =
                if onward.len() >= lanes { T::load::<S>(onward, 0) } else { T::load_part(simd, &onward[..columns]) };
            for row in 0..ROWS_AT_ONCE {
                sums[row] = T::fused(simd, T::splat(simd, a.at(rows[row], at)), terms, sums[row]);
            }
        }
        for row in 0..ROWS_AT_ONCE {
            let first = rows[row] * columns;
            match first + lanes <= out.len() {
                true => T::store::<S>(out, first, sums[row]),
                false => T::store_part(simd, &mut out[first..first + columns], sums[row]),
            }
        }
        top += ROWS_AT_ONCE;
    }
}
