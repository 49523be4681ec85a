//! The QR iteration, from a Hessenberg matrix to a triangular one. A real matrix keeps a block of size two for each
//! pair of conjugate eigenvalues (Golub and Van Loan, "Matrix Computations", section 7.5).
//!
//! The order of the eigenvalues depends on every shift, so the shifts are the customary ones.

use std::ops::Range;

use num_complex::Complex64;

use super::bulge::{Reach, Step, double_shift_column};
use super::multishift::SMALL;
use super::pair::Pair;
use crate::kernels::linalg::batch::{Failure, Outcome};
use crate::kernels::linalg::dense::Dense;
use crate::kernels::linalg::field::{Field, TINY, largest_part};
use crate::kernels::linalg::gemm::Crew;
use crate::kernels::linalg::rotation::Rotation;
use crate::kernels::linalg::scratch::Scratch;
use crate::kernels::simd::vectorized;

/// One eigenvalue takes fewer than three on average.
pub const MOST_SWEEPS: usize = 600;
/// After this many sweeps for one eigenvalue, an entry is dropped if it is small beside the whole block.
pub const PATIENCE: usize = 60;
/// One sweep in this many takes a shift that breaks a cycle.
pub const CYCLE: usize = 10;
/// How often in a row many shifts may find nothing, before single sweeps take over.
const MOST_STALLS: usize = 4;

/// The matrix that the iteration began with is always `basis @ h @ adjoint(basis)`. If the basis is not wanted, only
/// the blocks on the diagonal of `h` are kept right.
pub struct Schur<'a, T> {
    pub h: Dense<'a, T>,
    pub basis: Dense<'a, T>,
}

impl<T: Field> Schur<'_, T> {
    pub fn iterate(&mut self, mut scratch: Scratch, crew: Crew) -> Outcome {
        let mut end = self.h.rows;
        let mut stalls = 0;
        while end > 0 {
            let block = self.last_block(0..end, TINY);
            let remaining = match block.len() > SMALL && stalls < MOST_STALLS {
                true => self.advance(block, scratch.lend(), crew)?,
                false => self.settle_last(block, crew)?,
            };
            stalls = if remaining == end { stalls + 1 } else { 0 };
            end = remaining;
        }
        if !T::IS_COMPLEX {
            (1..self.h.rows).for_each(|below| self.standardize(below - 1));
        }
        Ok(())
    }

    /// The size of the block of a Schur form that ends at `end`.
    pub fn size_before(&self, end: usize) -> usize {
        if end > 1 && !self.h[(end - 1, end - 2)].is_zero() { 2 } else { 1 }
    }

    /// The eigenvalues of the first rows of a Schur form.
    pub fn write_values(&self, values: &mut [Complex64]) {
        let mut end = values.len();
        while end > 0 {
            let start = end - self.size_before(end);
            match &mut values[start..end] {
                [only] => *only = self.h[(start, start)].complex(),
                both => both.copy_from_slice(&Pair::at(&self.h, start).values()),
            }
            end = start;
        }
    }

    pub fn reach(&self, block: &Range<usize>) -> Reach {
        match self.basis.is_wanted() {
            true => Reach { top: 0, right: self.h.columns, end: block.end },
            false => Reach { top: block.start, right: block.end, end: block.end },
        }
    }

    /// A similarity by a rotation of `first` and the next, inside `block`.
    pub fn rotate(&mut self, first: usize, block: &Range<usize>, rotation: Rotation<T>) {
        let reach = self.reach(block);
        self.h.rotate_rows(first, block.start..reach.right, rotation);
        self.h.block(reach.top..block.end, first..first + 2).rotate_columns(0, 1, rotation);
        self.basis.rotate_columns(first, first + 1, rotation);
    }

    /// Makes a block of size two triangular, or its diagonal even if its eigenvalues are not real.
    fn standardize(&mut self, at: usize) {
        let mut pair = Pair::at(&self.h, at).map(T::re);
        let mut turn = |(rotation, result): (Rotation<f64>, Pair<f64>)| {
            self.rotate(at, &(at..at + 2), rotation.cast());
            result.map(T::of).store(&mut self.h, at);
            result
        };
        if pair.c != 0.0 && pair.is_conjugate() {
            pair = turn(pair.with_equal_diagonal());
        }
        if pair.c != 0.0 && !pair.is_conjugate() {
            turn(pair.triangular());
        }
    }

    /// The part of `range` below its last negligible subdiagonal entry, which it clears.
    pub fn last_block(&mut self, range: Range<usize>, floor: f64) -> Range<usize> {
        let split = (range.start + 1..range.end).rev().find(|&row| self.is_negligible(row, floor));
        let Some(row) = split else { return range };
        self.h[(row, row - 1)] = T::default();
        row..range.end
    }

    /// The test of Ahues and Tisseur (LAPACK Working Note 122), which spares small eigenvalues.
    #[inline]
    fn is_negligible(&self, row: usize, floor: f64) -> bool {
        let Pair { a, b, c, d } = Pair::at(&self.h, row - 1);
        let below = c.l1_norm();
        if below <= floor {
            return true;
        }
        let mut nearby = a.l1_norm() + d.l1_norm();
        if nearby == 0.0 {
            let neighbours = [row - 1, row + 1].into_iter().filter(|row| (1..self.h.rows).contains(row));
            nearby = neighbours.map(|row| self.h[(row, row - 1)].l1_norm()).sum();
        }
        if below > f64::EPSILON * nearby {
            return false;
        }
        // Dropping `c` moves the eigenvalue at `d` by about `b c / (a - d)`. Dividing by `size` avoids overflow.
        let size = nearby + b.l1_norm();
        let coupling = below * (b.l1_norm() / size);
        let allowed = f64::EPSILON * d.l1_norm() * ((a - d).l1_norm() / size);
        coupling <= TINY.max(allowed)
    }

    /// Sweeps until the last eigenvalue of `block`, or the last two, split off. Gives where they begin.
    fn settle_last(&mut self, mut block: Range<usize>, crew: Crew) -> Outcome<usize> {
        let mut floor = TINY;
        for sweep in 1..=MOST_SWEEPS {
            let largest_settled = if T::IS_COMPLEX { 1 } else { 2 };
            if block.len() <= largest_settled {
                return Ok(block.start);
            }
            let shift = self.shift(&block, sweep);
            if T::IS_COMPLEX {
                self.sweep(&block, |h, at| [h[(at, at)] - T::from_complex(shift), h[(at + 1, at)]]);
            } else {
                let shifts = [shift, shift.conj()];
                self.sweep(&block, |h, at| double_shift_column(Pair::at(h, at), h[(at + 2, at + 1)], shifts));
            }
            if sweep == PATIENCE {
                let sizes = block.clone().map(|column| largest_part(&self.h.column(column)[block.clone()]));
                floor = TINY.max(f64::EPSILON * sizes.fold(0.0, f64::max));
            }
            block = self.last_block(block, floor);
            crew.poll()?;
        }
        Err(Failure::NoConvergence)
    }

    fn shift(&self, block: &Range<usize>, sweep: usize) -> Complex64 {
        let last = block.end - 1;
        let link = |row: usize| self.h[(row, row - 1)].magnitude();
        if sweep.is_multiple_of(CYCLE) {
            let is_at_top = !sweep.is_multiple_of(2 * CYCLE);
            let [centre, near, far] = match is_at_top {
                true => [block.start, block.start + 1, block.start + 2],
                false => [last, last, last - 1],
            };
            let radius = if T::IS_COMPLEX { link(near) } else { link(near) + link(far) };
            return self.h[(centre, centre)].complex() + odd_direction::<T>(sweep) * radius;
        }
        let corner = Pair::at(&self.h, last - 1);
        if T::IS_COMPLEX { corner.values()[1] } else { nearer_real_value(corner.map(T::re)) }
    }

    /// `shifted` gives the first column of the shifted matrix that would begin at a row.
    #[inline(always)]
    fn sweep<const N: usize>(&mut self, block: &Range<usize>, shifted: impl Fn(&Dense<T>, usize) -> [T; N]) {
        // Two small subdiagonal entries in a row split the matrix too, for the purpose of one sweep.
        let can_begin = |&at: &usize| {
            let column = shifted(&self.h, at).map(|x| x.l1_norm());
            let total: f64 = column.iter().sum();
            let nearby: f64 = (at - 1..at + 2).map(|at| self.h[(at, at)].l1_norm()).sum();
            let spread = column[1..].iter().sum::<f64>() / total;
            self.h[(at, at - 1)].l1_norm() * spread <= f64::EPSILON * (column[0] / total) * nearby
        };
        let last = block.end - N;
        let first = (block.start + 1..=last).rev().find(can_begin).unwrap_or(block.start);
        let column = shifted(&self.h, first);
        let reach = self.reach(block);
        let Self { h, basis } = self;
        let rows = 0..basis.rows;
        vectorized!({
            for at in first..=last {
                let step = if at == first { Step::opening(h, at, column) } else { Step::clearing(h, at) };
                step.take(h, &reach, basis, rows.clone(), 0);
            }
            if N > 2 {
                Step::<T, 2>::clearing(h, last + 1).take(h, &reach, basis, rows, 0);
            }
        });
    }
}

/// The direction of a shift that breaks a cycle: at first that of Martin, Peters and Wilkinson (1970), and then
/// one that never repeats.
pub fn odd_direction<T: Field>(sweep: usize) -> Complex64 {
    match sweep <= 2 * CYCLE {
        true => Complex64::new(0.75, if T::IS_COMPLEX { 0.0 } else { 0.4375_f64.sqrt() }),
        false => Complex64::cis(sweep as f64),
    }
}

/// The eigenvalue nearer to the last entry. Where they are equally near, this way of rounding picks NumPy's.
fn nearer_real_value(corner: Pair<f64>) -> Complex64 {
    let size = corner.size();
    let Pair { a, b, c, d } = corner.map(|x| x / size);
    let mean = (a + d) / 2.0;
    let discriminant = b * c - (a - mean) * (d - mean);
    let root = discriminant.abs().sqrt();
    if discriminant <= 0.0 {
        return Complex64::new(mean, root) * size;
    }
    let is_upper = (mean + root - d).abs() <= (mean - root - d).abs();
    let nearer = if is_upper { mean + root } else { mean - root };
    (nearer * size).into()
}
