//! Our own product loops: for small or narrow matrices, for vectors, and for the dtypes that faer lacks.

use pulp::{Arch, Simd, WithSimd};

use super::lanes::Lanes;
use super::matrix::{Matrix, Stack};
use super::tiles::Tiles;
use crate::kernels::math::Arithmetic;
use crate::kernels::simd::vectorized;

/// Shorter sums gain nothing from vectors. For a result of one column, they are added in order, from zero.
pub const LONG_SUM: usize = 8;
/// Rows that are read side by side keep more of the memory system busy, and share the loads of the other operand.
pub const ROWS_AT_ONCE: usize = 4;
/// The bytes in the widest register.
const WIDEST: usize = 64;

/// A loop for one product.
pub trait Method<T> {
    /// Puts `a @ b` in C order at the start of `out`. It may spoil the rest.
    fn multiply<S: Simd>(&mut self, simd: S, a: Matrix<T>, b: Matrix<T>, out: &mut [T]);
}

/// As many products of two stacks as fill `out`, from number `first` on.
struct Products<'a, T> {
    a: &'a Stack<'a, T>,
    b: &'a Stack<'a, T>,
    first: usize,
    out: &'a mut [T],
}

struct Run<'a, T, M>(Products<'a, T>, M);

impl<T: Lanes, M: Method<T>> WithSimd for Run<'_, T, M> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self(Products { a, b, first: mut number, mut out }, mut method) = self;
        while !out.is_empty() {
            method.multiply(simd, a.get(number), b.get(number), out);
            out = &mut out[a.first.rows * b.first.columns..];
            number += 1;
        }
    }
}

impl<T: Lanes> Products<'_, T> {
    #[inline(never)]
    fn by(self, method: impl Method<T>) {
        Arch::new().dispatch(Run(self, method));
    }

    /// For a method that uses no vectors, and so is compiled only once.
    #[inline(never)]
    fn plainly_by(self, method: impl Method<T>) {
        Run(self, method).with_simd(pulp::Scalar::new());
    }
}

/// `out += factor * row`.
#[inline(always)]
pub fn add_multiple<T: Arithmetic>(out: &mut [T], factor: T, row: &[T]) {
    out.iter_mut().zip(row).for_each(|(out, &x)| *out = out.plus(factor.times(x)));
}

/// A group of rows from `top` on. One that would pass the end repeats the last row.
#[inline(always)]
pub fn rows_from(top: usize, rows: usize) -> [usize; ROWS_AT_ONCE] {
    [top, (top + 1).min(rows - 1), (top + 2).min(rows - 1), (top + 3).min(rows - 1)]
}

/// Whether sums of `inner` terms, for a result of so many columns, are best taken along packed vectors.
pub fn suits_dots<T>(inner: usize, columns: usize) -> bool {
    let leaves_lanes_idle = columns * size_of::<T>() <= WIDEST / 2;
    // Each sum ends by adding up its lanes, which takes as long as a few registers of terms do.
    let is_long = if columns == 1 { inner >= LONG_SUM } else { inner * size_of::<T>() >= 2 * WIDEST * columns };
    leaves_lanes_idle && is_long
}

/// `out = a @ b` in C order, with any strides. No side is empty.
#[inline]
pub fn multiply<T: Lanes>(a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
    multiply_each(&a.into(), &b.into(), 0, out);
}

/// [`multiply`] for a type that has no vector loops.
pub fn multiply_plainly<T: Arithmetic>(a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
    for row in 0..a.rows {
        for column in 0..b.columns {
            let terms = (0..a.columns).map(|at| a.at(row, at).times(b.at(at, column)));
            out[row * b.columns + column] = terms.fold(T::default(), T::plus);
        }
    }
}

/// [`multiply`] for as many matrices of the stacks as fill `out`, from number `first` on.
#[inline]
pub fn multiply_each<T: Lanes>(a: &Stack<T>, b: &Stack<T>, first: usize, out: &mut [T]) {
    let Matrix { rows, columns: inner, .. } = a.first;
    let columns = b.first.columns;
    let has_packed_sums = a.first.has_packed_rows() && b.first.transposed().has_packed_rows();
    let fills_register = |len: usize| len * size_of::<T>() >= WIDEST;
    let has_packed_columns = a.first.transposed().has_packed_rows() && !a.first.has_packed_rows();
    let is_narrow = columns * size_of::<T>() <= WIDEST / 2 && rows * size_of::<T>() >= 2 * WIDEST;
    let products = Products { a, b, first, out };
    match (rows, columns) {
        (1, 1) if has_packed_sums && inner >= LONG_SUM => products.by(Dot),
        (_, _) if has_packed_sums && suits_dots::<T>(inner, columns) => products.by(Dots),
        (1, _) if has_packed_sums && inner >= LONG_SUM => products.by(Transposed(Dots)),
        (1, _) if b.first.has_packed_rows() && fills_register(columns) => products.by(SumOfRows),
        (_, 1) if a.first.transposed().has_packed_rows() && fills_register(rows) => products.by(Transposed(SumOfRows)),
        (1, _) if SumOfShortRows::suits(a.first, b.first) => products.plainly_by(SumOfShortRows),
        (_, 1) if SumOfShortRows::suits(b.first.transposed(), a.first.transposed()) => {
            products.plainly_by(Transposed(SumOfShortRows));
        }
        (_, 1) => by_elements(products, inner),
        (1, _) if !b.first.has_packed_rows() => products.plainly_by(Transposed(Elements::<0>)),
        _ if has_packed_columns && is_narrow && inner >= 2 * LONG_SUM => products.plainly_by(ByColumns(Vec::new())),
        _ => products.by(Tiles { packed: Vec::new() }),
    }
}

fn by_elements<T: Lanes>(products: Products<T>, inner: usize) {
    match inner {
        2 => products.plainly_by(Elements::<2>),
        3 => products.plainly_by(Elements::<3>),
        4 => products.plainly_by(Elements::<4>),
        5 => products.plainly_by(Elements::<5>),
        6 => products.plainly_by(Elements::<6>),
        7 => products.plainly_by(Elements::<7>),
        _ => products.plainly_by(Elements::<0>),
    }
}

/// For a result of one row or one column, which is also its own transpose.
struct Transposed<M>(M);

impl<T: Lanes, M: Method<T>> Method<T> for Transposed<M> {
    #[inline(always)]
    fn multiply<S: Simd>(&mut self, simd: S, a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
        self.0.multiply(simd, b.transposed(), a.transposed(), out);
    }
}

/// For a narrow result, from packed columns on the left. Its transpose, made in this scratch, fills the registers.
struct ByColumns<T>(Vec<T>);

impl<T: Lanes> Method<T> for ByColumns<T> {
    fn multiply<S: Simd>(&mut self, _: S, a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
        let size = a.rows * b.columns;
        self.0.resize(size, T::default());
        multiply(b.transposed(), a.transposed(), &mut self.0);
        Matrix::column_major(&self.0, a.rows, b.columns).write_rows(&mut out[..size]);
    }
}

/// For a packed row of factors, and many rows that lie side by side and are too short for a register.
struct SumOfShortRows;

impl SumOfShortRows {
    /// So many rows are added at once, each to sums of its own.
    const BLOCK: usize = 128;

    fn suits<T: Copy>(factors: Matrix<T>, b: Matrix<T>) -> bool {
        b.rows >= 4 * Self::BLOCK && (2..LONG_SUM).contains(&b.columns) && factors.has_packed_rows() && b.is_packed()
    }

    #[inline(never)]
    fn sum<T: Lanes, const LEN: usize>(factors: &[T], b: Matrix<T>, out: &mut [T]) {
        let rows = b.as_short_rows::<LEN>().unwrap_or_default();
        vectorized!({
            let mut sums = [[T::default(); Self::BLOCK]; LEN];
            for (rows, factors) in rows.chunks(Self::BLOCK).zip(factors.chunks(Self::BLOCK)) {
                for lane in 0..rows.len().min(factors.len()).min(Self::BLOCK) {
                    for (at, sums) in sums.iter_mut().enumerate() {
                        sums[lane] = sums[lane].plus(factors[lane].times(rows[lane][at]));
                    }
                }
            }
            for (out, sums) in out.iter_mut().zip(&sums) {
                let mut totals = [T::default(); LONG_SUM];
                for part in sums.as_chunks::<LONG_SUM>().0 {
                    totals.iter_mut().zip(part).for_each(|(total, &sum)| *total = total.plus(sum));
                }
                *out = totals.into_iter().fold(T::default(), T::plus);
            }
        });
    }
}

impl<T: Lanes> Method<T> for SumOfShortRows {
    fn multiply<S: Simd>(&mut self, _: S, factors: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
        let sum = match b.columns {
            2 => Self::sum::<T, 2>,
            3 => Self::sum::<T, 3>,
            4 => Self::sum::<T, 4>,
            5 => Self::sum::<T, 5>,
            6 => Self::sum::<T, 6>,
            _ => Self::sum::<T, 7>,
        };
        sum(factors.row(0), b, out);
    }
}

/// For one column, with any strides. Unless `INNER` is 0, it is the length of that column, which then stays in registers.
struct Elements<const INNER: usize>;

impl<T: Lanes, const INNER: usize> Method<T> for Elements<INNER> {
    #[inline(always)]
    fn multiply<S: Simd>(&mut self, _: S, a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
        let column: [T; INNER] = std::array::from_fn(|at| b.at(at, 0));
        if INNER > 0
            && a.rows * size_of::<T>() >= 2 * WIDEST
            && let Some(rows) = a.as_short_rows::<INNER>()
        {
            return vectorized!(short_dots(rows, column, out));
        }
        for (row, out) in out[..a.rows].iter_mut().enumerate() {
            *out = match INNER {
                0 => strided_dot(a.row_range(row, 1), b),
                _ => (0..INNER).fold(T::default(), |sum, at| sum.plus(a.at(row, at).times(column[at]))),
            };
        }
    }
}

/// The compiler gives each row a lane.
#[inline(always)]
fn short_dots<T: Arithmetic, const INNER: usize>(rows: &[[T; INNER]], column: [T; INNER], out: &mut [T]) {
    for (out, row) in out.iter_mut().zip(rows) {
        *out = (0..INNER).fold(T::default(), |sum, at| sum.plus(row[at].times(column[at])));
    }
}

#[inline(always)]
fn strided_dot<T: Arithmetic>(row: Matrix<T>, column: Matrix<T>) -> T {
    let (first, total) =
        if row.columns < LONG_SUM { (0, T::default()) } else { dot_by_fours(row, column.transposed()) };
    (first..row.columns).fold(total, |total, at| total.plus(row.at(0, at).times(column.at(at, 0))))
}

/// Sums most of the products of two rows, and also gives how many.
fn dot_by_fours<T: Arithmetic>(a: Matrix<T>, b: Matrix<T>) -> (usize, T) {
    // One running sum would lose digits over a long vector, so short runs are summed first.
    const RUN: usize = 256;
    let mut total = T::default();
    for first in (0..a.columns).step_by(RUN) {
        let [a, b] = [a, b].map(|row| row.column_range(first, RUN.min(row.columns - first)).first_row());
        let mut sums = [T::default(); 4];
        for (a, b) in a.fours().zip(b.fours()) {
            for lane in 0..4 {
                sums[lane] = sums[lane].plus(a[lane].times(b[lane]));
            }
        }
        total = total.plus(sums[0].plus(sums[1]).plus(sums[2].plus(sums[3])));
    }
    (a.columns / 4 * 4, total)
}

/// For one packed row and one packed column.
struct Dot;

impl<T: Lanes> Method<T> for Dot {
    #[inline(always)]
    fn multiply<S: Simd>(&mut self, simd: S, a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
        let lanes = T::lanes::<S>();
        let (mut row, mut column) = (a.row(0), b.transposed().row(0));
        let mut sum = T::splat(simd, T::default());
        if row.len() >= 4 * lanes {
            // Independent sums hide the time that each step takes.
            let mut sums = [sum; 4];
            let (rows, columns) = (row.chunks_exact(4 * lanes), column.chunks_exact(4 * lanes));
            (row, column) = (rows.remainder(), columns.remainder());
            for (row, column) in rows.zip(columns) {
                for (at, sum) in sums.iter_mut().enumerate() {
                    *sum = T::fused(simd, T::load::<S>(row, at * lanes), T::load::<S>(column, at * lanes), *sum);
                }
            }
            sum = T::added(simd, T::added(simd, sums[0], sums[1]), T::added(simd, sums[2], sums[3]));
        }
        while row.len() >= lanes {
            sum = T::fused(simd, T::load::<S>(row, 0), T::load::<S>(column, 0), sum);
            (row, column) = (&row[lanes..], &column[lanes..]);
        }
        if !row.is_empty() {
            sum = T::fused(simd, T::load_part(simd, row), T::load_part(simd, column), sum);
        }
        out[0] = T::total(simd, sum);
    }
}

/// For packed rows on the left and packed columns on the right.
struct Dots;

impl<T: Lanes> Method<T> for Dots {
    #[inline(always)]
    fn multiply<S: Simd>(&mut self, simd: S, a: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
        let lanes = T::lanes::<S>();
        let inner = a.columns;
        let mut top = 0;
        while top < a.rows {
            let numbers = rows_from(top, a.rows);
            let rows = [a.row(numbers[0]), a.row(numbers[1]), a.row(numbers[2]), a.row(numbers[3])];
            for number in 0..b.columns {
                let column = &b.transposed().row(number)[..inner];
                let mut sums = [T::splat(simd, T::default()); ROWS_AT_ONCE];
                let mut at = 0;
                while at + lanes <= inner {
                    let terms = T::load::<S>(column, at);
                    for row in 0..ROWS_AT_ONCE {
                        sums[row] = T::fused(simd, T::load::<S>(rows[row], at), terms, sums[row]);
                    }
                    at += lanes;
                }
                if at < inner {
                    let terms = T::load_part(simd, &column[at..]);
                    for row in 0..ROWS_AT_ONCE {
                        sums[row] = T::fused(simd, T::load_part(simd, &rows[row][at..]), terms, sums[row]);
                    }
                }
                for row in 0..ROWS_AT_ONCE {
                    out[numbers[row] * b.columns + number] = T::total(simd, sums[row]);
                }
            }
            top += ROWS_AT_ONCE;
        }
    }
}

/// For one row of factors, and packed rows that fill a register. Taking several rows in a pass spares most reads and
/// writes of the result.
struct SumOfRows;

impl<T: Lanes> Method<T> for SumOfRows {
    #[inline(always)]
    fn multiply<S: Simd>(&mut self, simd: S, factors: Matrix<T>, b: Matrix<T>, out: &mut [T]) {
        let out = &mut out[..b.columns];
        out.fill(T::default());
        let mut done = 0;
        while done < b.rows {
            done += match b.rows - done {
                8.. => add_rows::<T, S, 8>(simd, factors, b, done, out),
                3.. => add_rows::<T, S, 3>(simd, factors, b, done, out),
                _ => add_rows::<T, S, 1>(simd, factors, b, done, out),
            };
        }
    }
}

/// Adds multiples of `COUNT` rows from row `top` on, and gives that count.
#[inline(always)]
fn add_rows<T: Lanes, S: Simd, const COUNT: usize>(
    simd: S,
    factors: Matrix<T>,
    b: Matrix<T>,
    top: usize,
    out: &mut [T],
) -> usize {
    let mut terms = [(T::splat(simd, T::default()), &[][..]); COUNT];
    for (number, term) in terms.iter_mut().enumerate() {
        *term = (T::splat(simd, factors.at(0, top + number)), &b.row(top + number)[..out.len()]);
    }
    // The last register overlaps others, so its sums are made first, from what `out` held before.
    let last = out.len() - T::lanes::<S>();
    let last_sums = updated(simd, &terms, out, last);
    let mut first = 0;
    while first < last {
        let sums = updated(simd, &terms, out, first);
        T::store::<S>(out, first, sums);
        first += T::lanes::<S>();
    }
    T::store::<S>(out, last, last_sums);
    COUNT
}

/// The lanes of `sums` from `first` on, plus those of each row times its factor.
#[inline(always)]
fn updated<T: Lanes, S: Simd>(simd: S, terms: &[(T::Register<S>, &[T])], sums: &[T], first: usize) -> T::Register<S> {
    let mut register = T::load::<S>(sums, first);
    for &(factor, row) in terms {
        register = T::fused(simd, factor, T::load::<S>(row, first), register);
    }
    register
}
