//! The one pass over the matrix that each step of a reduction makes.
//!
//! A step needs the products of the matrix with a vector from both sides, and then changes the matrix by rank two.
//! Memory bounds all three, so the change is put off and made during the next step's products (Van Zee, van de Geijn,
//! Quintana-Ortí and Elizondo, "Families of algorithms for reducing a matrix to condensed form", 2012).

use pulp::{Arch, Simd, WithSimd};

use crate::kernels::linalg::dense::Dense;
use crate::kernels::linalg::field::Field;
use crate::kernels::linalg::lanes::{registers, registers_mut};
use crate::kernels::linalg::scratch::LINE;
use crate::platform::threads;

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
    /// Only the rows from `top` to `bottom` count. The others in the same registers have zeros in the reflector.
    pub top: usize,
    pub bottom: usize,
}

/// Some of the columns, and where their results go.
pub struct Share<'a, T> {
    /// With their padding.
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
        // The columns make a trapezium, from the height of the first down to the height just past the last.
        let tallest = self.bottom - if is_triangle { first } else { self.top };
        let lowest = if is_triangle { tallest - columns.columns } else { tallest };
        let area = columns.columns * (tallest + lowest) / 2;
        if threads < 2 || columns.columns < 2 * GROUP || area < SHARED_FROM {
            let sums = &mut sums[..height];
            sums.fill(T::default());
            return Arch::new().dispatch(Work { pass: self, share: Share { columns, first, dots, sums } });
        }
        // Each part gets an area in proportion to its threads.
        let early_threads = threads / 2;
        let fraction = early_threads as f64 / threads as f64;
        let cut = if is_triangle {
            // The area to the left of a column is half of what the square of the height has lost on the way there.
            let square_at_cut = (tallest as f64).powi(2) * (1.0 - fraction) + (lowest as f64).powi(2) * fraction;
            tallest - square_at_cut.sqrt() as usize
        } else {
            (columns.columns as f64 * fraction) as usize
        };
        let cut = cut.next_multiple_of(GROUP).min(columns.columns);
        let (early, late) = columns.split_at_column(cut);
        let (early_dots, late_dots) = dots.split_at_mut(cut);
        let (early_sums, late_sums) = sums.split_at_mut(early_threads * height);
        threads::join(
            || self.run(Share { columns: early, first, dots: early_dots, sums: early_sums }),
            || self.run(Share { columns: late, first: first + cut, dots: late_dots, sums: late_sums }),
        );
        early_sums[..height].iter_mut().zip(late_sums).for_each(|(sum, part)| *sum += *part);
    }

    /// Takes the `N` columns of `share` from `at` on.
    #[inline(always)]
    fn take_columns<S: Simd, const N: usize>(&self, simd: S, share: &mut Share<T>, at: usize, steps: &Steps<T>) {
        let lanes = size_of::<T::Register<S>>() / size_of::<T>();
        let first = share.first + at;
        let is_triangle = matches!(self.weights, Weights::Hermitian);
        let top = if is_triangle { first } else { self.top };
        let rows = top / lanes * lanes..self.bottom.next_multiple_of(lanes);
        let reflector = registers::<T, S>(&self.reflector[rows.clone()]);
        let len = reflector.len();
        let downs = [
            &registers::<T, S>(&self.change[0].0[rows.clone()])[..len],
            &registers::<T, S>(&self.change[1].0[rows.clone()])[..len],
        ];
        let zero = T::splat(simd, T::default());
        let mut factors = [[zero; 2]; N];
        let mut columns: [&mut [T::Register<S>]; N] = std::array::from_fn(|_| Default::default());
        for (offset, column) in share.columns.neighbours::<N>(at, rows.clone()).into_iter().enumerate() {
            factors[offset][0] = T::splat(simd, self.change[0].1[first + offset]);
            factors[offset][1] = T::splat(simd, self.change[1].1[first + offset]);
            columns[offset] = &mut registers_mut::<T, S>(column)[..len];
        }
        let mut dots = [zero; N];
        // The registers that cross the diagonal keep zeros above it.
        let crossing = if is_triangle { (first + N - rows.start).div_ceil(lanes).min(len) } else { 0 };
        for row in 0..crossing {
            for offset in 0..N {
                let above = (first + offset).saturating_sub(rows.start + row * lanes).min(lanes);
                let mask = registers::<T, S>(&steps[LINE - above..][..lanes])[0];
                let half = T::fused(simd, downs[0][row], factors[offset][0], columns[offset][row]);
                let changed = T::fused(simd, mask, T::fused(simd, downs[1][row], factors[offset][1], half), zero);
                columns[offset][row] = changed;
                dots[offset] = T::conj_fused(simd, reflector[row], changed, dots[offset]);
            }
        }
        for row in crossing..len {
            for offset in 0..N {
                let half = T::fused(simd, downs[0][row], factors[offset][0], columns[offset][row]);
                let changed = T::fused(simd, downs[1][row], factors[offset][1], half);
                columns[offset][row] = changed;
                dots[offset] = T::conj_fused(simd, reflector[row], changed, dots[offset]);
            }
        }
        let mut weights = [zero; N];
        for offset in 0..N {
            let dot = T::total(simd, dots[offset]);
            share.dots[at + offset] = dot;
            let weight = match self.weights {
                Weights::TopRow(scale) => {
                    let entry = bytemuck::cast_slice::<_, T>(columns[offset])[top - rows.start];
                    (entry - scale * dot).conjugate()
                }
                _ => self.reflector[first + offset],
            };
            weights[offset] = T::splat(simd, weight);
        }
        let sums = &mut registers_mut::<T, S>(&mut share.sums[rows])[..len];
        for row in 0..len {
            let mut sum = sums[row];
            for offset in 0..N {
                sum = T::fused(simd, columns[offset][row], weights[offset], sum);
            }
            sums[row] = sum;
        }
    }
}

/// A line of zeros and a line of ones, from which a register reads a mask.
type Steps<T> = [T; 2 * LINE];

struct Work<'a, T> {
    pass: Pass<'a, T>,
    share: Share<'a, T>,
}

impl<T: Field> WithSimd for Work<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let mut steps = [T::default(); 2 * LINE];
        steps[LINE..].fill(T::of(1.0));
        let count = self.share.columns.columns;
        let grouped = count - count % GROUP;
        for at in (0..grouped).step_by(GROUP) {
            self.pass.take_columns::<S, GROUP>(simd, &mut self.share, at, &steps);
        }
        for at in grouped..count {
            self.pass.take_columns::<S, 1>(simd, &mut self.share, at, &steps);
        }
    }
}
