//! Products of small or narrow matrices, by tiles of the result that stay in registers.

use pulp::Simd;

use super::lanes::Lanes;
use super::loops::{Method, ROWS_AT_ONCE, rows_from};
use super::matrix::Matrix;
use super::stepped::Stepped;

/// So many rows of the left operand stay in the cache while each strip of columns is made from them.
const BAND: usize = 64;

/// For any strides.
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
        if columns <= lanes {
            return match a.columns {
                2 => short::<T, S, 2>(simd, a, b, out),
                3 => short::<T, S, 3>(simd, a, b, out),
                4 => short::<T, S, 4>(simd, a, b, out),
                5 => short::<T, S, 5>(simd, a, b, out),
                6 => short::<T, S, 6>(simd, a, b, out),
                7 => short::<T, S, 7>(simd, a, b, out),
                _ if a.rows == 1 => one_row(simd, a, b, out),
                _ => narrow(simd, a, b, out),
            };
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

/// `COUNT` rows from row `top` on. Those past the end repeat the last.
#[inline(always)]
fn stepped_rows<T: Copy, const COUNT: usize>(a: Matrix<T>, top: usize) -> [Stepped<T>; COUNT] {
    let mut rows = [a.row_range(top, 1).first_row(); COUNT];
    for (number, row) in rows.iter_mut().enumerate() {
        *row = a.row_range((top + number).min(a.rows - 1), 1).first_row();
    }
    rows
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
        let factors = stepped_rows::<T, ROWS_AT_ONCE>(a, top);
        let mut sums = [[zero; WIDTH]; ROWS_AT_ONCE];
        for at in 0..a.columns {
            let mut terms = [zero; WIDTH];
            for column in 0..WIDTH {
                terms[column] = T::load::<S>(b.onward(at, firsts[column]), 0);
            }
            for row in 0..ROWS_AT_ONCE {
                let factor = T::splat(simd, factors[row].get(at));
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

/// A row of `b`, which fits in one register. A whole register is read if there is room, since the extra lanes are never used.
#[inline(always)]
fn load_row<T: Lanes, S: Simd>(simd: S, b: Matrix<T>, row: usize) -> T::Register<S> {
    let onward = b.onward(row, 0);
    if onward.len() >= T::lanes::<S>() { T::load::<S>(onward, 0) } else { T::load_part(simd, &onward[..b.columns]) }
}

/// A whole register is stored if there is room, since later rows replace the extra lanes.
#[inline(always)]
fn store_row<T: Lanes, S: Simd>(simd: S, out: &mut [T], row: usize, columns: usize, sums: T::Register<S>) {
    let first = row * columns;
    match first + T::lanes::<S>() <= out.len() {
        true => T::store::<S>(out, first, sums),
        false => T::store_part(simd, &mut out[first..first + columns], sums),
    }
}

/// For rows that fit in one register.
#[inline(always)]
fn narrow<T: Lanes, S: Simd>(simd: S, a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
    let mut top = 0;
    while top < a.rows {
        // With one register for each row, it takes twice the usual rows to hide the time of a step.
        top += match a.rows - top > ROWS_AT_ONCE {
            true => narrow_rows::<T, S, { 2 * ROWS_AT_ONCE }>(simd, a, b, top, out),
            false => narrow_rows::<T, S, ROWS_AT_ONCE>(simd, a, b, top, out),
        };
    }
}

/// Makes `COUNT` rows from row `top` on, and gives that count.
#[inline(always)]
fn narrow_rows<T: Lanes, S: Simd, const COUNT: usize>(
    simd: S,
    a: Matrix<T>,
    b: Matrix<T>,
    top: usize,
    out: &mut [T],
) -> usize {
    let rows = stepped_rows::<T, COUNT>(a, top);
    let mut sums = [T::splat(simd, T::default()); COUNT];
    for at in 0..a.columns {
        let terms = load_row(simd, b, at);
        for row in 0..COUNT {
            sums[row] = T::fused(simd, T::splat(simd, rows[row].get(at)), terms, sums[row]);
        }
    }
    for (number, &sums) in sums.iter().enumerate() {
        store_row(simd, out, (top + number).min(a.rows - 1), b.columns, sums);
    }
    COUNT
}

/// As [`narrow`], where all `INNER` rows of `b` stay in registers.
#[inline(always)]
fn short<T: Lanes, S: Simd, const INNER: usize>(simd: S, a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
    let zero = T::splat(simd, T::default());
    let mut terms = [zero; INNER];
    for (at, terms) in terms.iter_mut().enumerate() {
        *terms = load_row(simd, b, at);
    }
    if let Some(rows) = a.as_short_rows::<INNER>() {
        for (row, factors) in rows.iter().enumerate() {
            let mut sums = zero;
            for at in 0..INNER {
                sums = T::fused(simd, T::splat(simd, factors[at]), terms[at], sums);
            }
            store_row(simd, out, row, b.columns, sums);
        }
        return;
    }
    for row in 0..a.rows {
        let mut sums = zero;
        for (at, &terms) in terms.iter().enumerate() {
            sums = T::fused(simd, T::splat(simd, a.at(row, at)), terms, sums);
        }
        store_row(simd, out, row, b.columns, sums);
    }
}

/// As [`narrow`], where `a` is one row. Two sums take the terms in turn, so that each step need not wait for the last.
#[inline(always)]
fn one_row<T: Lanes, S: Simd>(simd: S, a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
    let mut sums = [T::splat(simd, T::default()); 2];
    for at in 0..a.columns {
        sums = [sums[1], T::fused(simd, T::splat(simd, a.at(0, at)), load_row(simd, b, at), sums[0])];
    }
    store_row(simd, out, 0, b.columns, T::added(simd, sums[0], sums[1]));
}
