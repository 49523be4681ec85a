//! The short reflectors that chase a bulge down a Hessenberg matrix.

use std::ops::Range;

use num_complex::Complex64;

use super::pair::Pair;
use crate::kernels::linalg::dense::Dense;
use crate::kernels::linalg::field::Field;
use crate::kernels::linalg::householder::make_reflector;

/// The direction of the first column of `(H - shifts[0]) (H - shifts[1])`, from the top corner of a Hessenberg matrix
/// and its next subdiagonal entry. For a real matrix the shifts are both real, or conjugate.
#[inline(always)]
pub fn double_shift_column<T: Field>(corner: Pair<T>, next: T, shifts: [Complex64; 2]) -> [T; 3] {
    let [first, second] = shifts.map(|shift| corner.a.complex() - shift);
    let size = second.l1_norm() + corner.c.l1_norm();
    if size == 0.0 {
        return [T::default(); 3];
    }
    let below = corner.c.divided(size);
    let top = below * corner.b + T::from_complex(first * (second / size));
    let middle = below * (corner.a + corner.d - T::from_complex(shifts[0] + shifts[1]));
    [top, middle, below * next]
}

/// Where one step of a chase acts.
pub struct Reach {
    /// The step changes columns from this row down,
    pub top: usize,
    /// and rows up to this column.
    pub right: usize,
    /// The end of the block that is iterated on.
    pub end: usize,
}

/// A reflector on the `N` rows or columns from `first` on.
pub struct Step<T, const N: usize> {
    first: usize,
    vector: [T; N],
    scale: T,
}

impl<T: Field, const N: usize> Step<T, N> {
    /// The step that brings in a bulge, from the first column of the shifted matrix.
    #[inline(always)]
    pub fn opening(h: &mut Dense<T>, first: usize, mut vector: [T; N]) -> Self {
        let scale = make_reflector(&mut vector);
        if first > 0 {
            // What the step would spread below this entry is negligible.
            h[(first, first - 1)] *= T::of(1.0) - scale.conjugate();
        }
        Self { first, vector, scale }
    }

    /// The step that clears the bulge from the column before `first`, as it does here.
    #[inline(always)]
    pub fn clearing(h: &mut Dense<T>, first: usize) -> Self {
        let bulge = &mut h.column_mut(first - 1)[first..first + N];
        let mut vector: [T; N] = std::array::from_fn(|at| bulge[at]);
        let scale = make_reflector(&mut vector);
        bulge.fill(T::default());
        bulge[0] = vector[0];
        Self { first, vector, scale }
    }

    /// Makes the similarity on `h`, and gathers it in some rows of `basis`, whose first column is the `offset`th.
    #[inline(always)]
    pub fn take(&self, h: &mut Dense<T>, reach: &Reach, basis: &mut Dense<T>, rows: Range<usize>, offset: usize) {
        if self.scale.is_zero() {
            return;
        }
        for column in self.first..reach.right {
            let entries = &mut h.column_mut(column)[self.first..self.first + N];
            let along = (1..N).fold(entries[0], |sum, at| sum + self.vector[at].conjugate() * entries[at]);
            let change = along * self.scale.conjugate();
            entries[0] -= change;
            (1..N).for_each(|at| entries[at] -= change * self.vector[at]);
        }
        self.mix_columns(h.neighbours(self.first, reach.top..reach.end.min(self.first + N + 1)));
        if basis.is_wanted() {
            self.mix_columns(basis.neighbours(self.first - offset, rows));
        }
    }

    #[inline(always)]
    fn mix_columns(&self, columns: [&mut [T]; N]) {
        let Self { vector, scale, .. } = *self;
        let len = columns[0].len();
        let columns = columns.map(|column| &mut column[..len]);
        #[expect(clippy::needless_range_loop, reason = "the row indexes each column, and not the columns")]
        for row in 0..len {
            let entries: [T; N] = std::array::from_fn(|at| columns[at][row]);
            let change = (1..N).fold(entries[0], |sum, at| sum + entries[at] * vector[at]) * scale;
            columns[0][row] = entries[0] - change;
            for at in 1..N {
                columns[at][row] = entries[at] - change * vector[at].conjugate();
            }
        }
    }
}
