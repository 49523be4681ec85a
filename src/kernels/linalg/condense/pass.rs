//! The one pass over the matrix that each step of a reduction makes.
//!
//! A step needs the products of the matrix with a vector from both sides, and then changes the matrix by rank two.
//! Memory bounds all three, so the change is put off and made during the next step's products (Van Zee, van de Geijn,
//! Quintana-Ortí and Elizondo, "Families of algorithms for reducing a matrix to condensed form", 2012).

use std::ops::Range;

use pulp::{Arch, Scalar, Simd, WithSimd};

use crate::kernels::linalg::dense::Dense;
use crate::kernels::linalg::field::Field;
use crate::kernels::linalg::lanes::{registers, registers_mut};

/// Columns that are taken together share the loads of the vectors.
const GROUP: usize = 4;
/// A pass over fewer elements is over before a second thread could join it.
const SHARED_FROM: usize = 40_000;

/// How each column counts in the product from the right.
#[derive(Clone, Copy)]
pub enum Weights<T> {
    /// By its entry in the reflector.
    Reflector,
    /// The same, for a Hermitian matrix of which only the lower triangle is kept.
    Hermitian,
    /// By the conjugate of its top entry once a reflector of this scale has acted on it.
    TopRow(T),
}

/// All vectors are indexed as the whole matrix is.
#[derive(Clone, Copy)]
pub struct Pass<'a, T> {
    /// The matrix is first increased by the outer products of these columns and rows.
    pub change: [(&'a [T], &'a [T]); 2],
    pub reflector: &'a [T],
    pub weights: Weights<T>,
    /// The rows before this one are left alone.
    pub top: usize,
}

/// Some of the columns, and where their results go.
pub struct Share<'a, T> {
    pub columns: Dense<'a, T>,
    /// The number of the first column in the whole matrix.
    pub first: usize,
    /// The reflector's adjoint times each column.
    pub dots: &'a mut [T],
    /// The weighted sum of the columns, followed by as much room again for each further thread.
    pub sums: &'a mut [T],
}

impl<T: Field> Pass<'_, T> {
    pub fn run(self, share: Share<T>) {
        let Share { columns, first, dots, sums } = share;
        let height = columns.rows;
        let threads = sums.len() / height;
        let is_triangle = matches!(self.weights, Weights::Hermitian);
        let (tallest, lowest) = match is_triangle {
            true => (height - first, height - first - columns.columns),
            false => (height - self.top, height - self.top),
        };
        if threads < 2 || columns.columns < 2 * GROUP || columns.columns * (tallest + lowest) / 2 < SHARED_FROM {
            let sums = &mut sums[..height];
            sums.fill(T::default());
            return Arch::new().dispatch(Work { pass: self, share: Share { columns, first, dots, sums } });
        }
        // Each part gets an area in proportion to its threads.
        let early_threads = threads / 2;
        let fraction = early_threads as f64 / threads as f64;
        let cut = match is_triangle {
            true => {
                tallest
                    - ((tallest as f64).powi(2) * (1.0 - fraction) + (lowest as f64).powi(2) * fraction).sqrt() as usize
            }
            false => (columns.columns as f64 * fraction) as usize,
        };
        let cut = cut.next_multiple_of(GROUP).min(columns.columns);
        let (early, late) = columns.split_at_column(cut);
        let (early_dots, late_dots) = dots.split_at_mut(cut);
        let (early_sums, late_sums) = sums.split_at_mut(early_threads * height);
        rayon::join(
            || self.run(Share { columns: early, first, dots: early_dots, sums: early_sums }),
            || self.run(Share { columns: late, first: first + cut, dots: late_dots, sums: late_sums }),
        );
        early_sums[..height].iter_mut().zip(late_sums).for_each(|(sum, part)| *sum = *sum + *part);
    }

    /// Takes the `N` columns of `share` from `at` on.
    #[inline(always)]
    fn take_columns<S: Simd, const N: usize>(&self, simd: S, share: &mut Share<T>, at: usize) {
        let first = share.first + at;
        let height = share.columns.rows;
        let mut dots = [T::default(); N];
        let mut top = self.top;
        if let Weights::Hermitian = self.weights {
            // The rows that cross the diagonal belong to only some of the columns.
            top = first + N;
            for (offset, dot) in dots.iter_mut().enumerate() {
                let column = first + offset;
                [*dot] = self.change_and_dot(Scalar, share, at + offset, column..top);
                add_columns(Scalar, share, at + offset, column + 1..top, [self.reflector[column]]);
            }
        }
        let ragged = top + T::in_whole_registers::<S>(height - top);
        let body: [T; N] = self.change_and_dot(simd, share, at, top..ragged);
        let rest: [T; N] = self.change_and_dot(Scalar, share, at, ragged..height);
        let mut weights = [T::default(); N];
        for offset in 0..N {
            let dot = dots[offset] + body[offset] + rest[offset];
            share.dots[at + offset] = dot;
            weights[offset] = match self.weights {
                Weights::TopRow(scale) => (share.columns[(top, at + offset)] - scale * dot).conjugate(),
                _ => self.reflector[first + offset],
            };
        }
        add_columns(simd, share, at, top..ragged, weights);
        add_columns(Scalar, share, at, ragged..height, weights);
    }

    #[inline(always)]
    fn change_and_dot<S: Simd, const N: usize>(
        &self,
        simd: S,
        share: &mut Share<T>,
        at: usize,
        rows: Range<usize>,
    ) -> [T; N] {
        let reflector = registers::<T, S>(&self.reflector[rows.clone()]);
        let len = reflector.len();
        let downs = self.change.map(|(down, _)| &registers::<T, S>(&down[rows.clone()])[..len]);
        let zero = T::splat(simd, T::default());
        let mut factors = [[zero; 2]; N];
        for (offset, factors) in factors.iter_mut().enumerate() {
            let column = share.first + at + offset;
            *factors = [T::splat(simd, self.change[0].1[column]), T::splat(simd, self.change[1].1[column])];
        }
        let columns = share.columns.neighbours::<N>(at, rows).map(|column| &mut registers_mut::<T, S>(column)[..len]);
        let mut sums = [zero; N];
        for row in 0..len {
            for offset in 0..N {
                let half = T::fused(simd, downs[0][row], factors[offset][0], columns[offset][row]);
                let changed = T::fused(simd, downs[1][row], factors[offset][1], half);
                columns[offset][row] = changed;
                sums[offset] = T::conj_fused(simd, reflector[row], changed, sums[offset]);
            }
        }
        let mut dots = [T::default(); N];
        for offset in 0..N {
            dots[offset] = T::total(simd, sums[offset]);
        }
        dots
    }
}

/// Adds some rows of `N` columns, weighted, to the sums.
#[inline(always)]
fn add_columns<T: Field, S: Simd, const N: usize>(
    simd: S,
    share: &mut Share<T>,
    at: usize,
    rows: Range<usize>,
    weights: [T; N],
) {
    let sums = registers_mut::<T, S>(&mut share.sums[rows.clone()]);
    let columns = share.columns.neighbours::<N>(at, rows).map(|column| &registers::<T, S>(column)[..sums.len()]);
    let mut factors = [T::splat(simd, T::default()); N];
    for offset in 0..N {
        factors[offset] = T::splat(simd, weights[offset]);
    }
    for (row, sum) in sums.iter_mut().enumerate() {
        for offset in 0..N {
            *sum = T::fused(simd, columns[offset][row], factors[offset], *sum);
        }
    }
}

struct Work<'a, T> {
    pass: Pass<'a, T>,
    share: Share<'a, T>,
}

impl<T: Field> WithSimd for Work<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let count = self.share.columns.columns;
        let grouped = count - count % GROUP;
        for at in (0..grouped).step_by(GROUP) {
            self.pass.take_columns::<S, GROUP>(simd, &mut self.share, at);
        }
        for at in grouped..count {
            self.pass.take_columns::<S, 1>(simd, &mut self.share, at);
        }
    }
}
