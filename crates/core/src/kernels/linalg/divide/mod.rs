//! The step that joins two solved halves in divide and conquer, for eigenvalues and for singular values.
//!
//! In the bases of its halves, the matrix is a diagonal plus `z zᵀ`, or a diagonal with `z` for one row. Its vectors
//! are built from the `z` for which the computed values are exact, which makes them orthogonal however close the values
//! are (Gu and Eisenstat, SIAM Journal on Matrix Analysis and Applications 16, 1995, pages 79 and 172).

mod secular;

use self::secular::{Equation, Root};
use super::batch::Outcome;
use super::dense::Dense;
use super::field::{ROUNDING, largest_part, length, power_above, scale};
use super::gemm::Crew;
use super::rotation::Rotation;
use super::scratch::Scratch;
use crate::kernels::simd::vectorized;

/// Up to this size a band is left to the QR iteration. LAPACK's is the same, so small matrices get its signs.
pub const LEAF: usize = 25;

/// The floats of scratch that a band of this size needs.
pub fn room(side: usize) -> usize {
    if side <= LEAF { 0 } else { 2 * (side + 8) * (side + 1) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Problem {
    Eigenvalues,
    SingularValues,
}

pub struct Halves<'a, 'b> {
    pub problem: Problem,
    /// In any order. For singular values, the one that is zero at `split - 1` stands for the row that holds `z`.
    pub values: &'a mut [f64],
    pub z: &'a mut [f64],
    /// The eigenvectors, or the right and then the left singular vectors.
    pub bases: &'a mut [Dense<'b, f64>],
    /// The first row of the second half.
    pub split: usize,
}

impl Halves<'_, '_> {
    /// Replaces the values and the vectors by those of the whole, in no order.
    pub fn join(mut self, mut scratch: Scratch, crew: Crew) -> Outcome {
        let coupling = length(self.z);
        if coupling == 0.0 {
            return Ok(());
        }
        // An eigenproblem's `z` is a square root, so both are scaled by a power of two.
        let size = match self.problem {
            Problem::Eigenvalues => {
                let z_size = power_above(coupling.max(largest_part(self.values).sqrt()));
                (z_size * z_size).max(f64::MIN_POSITIVE)
            }
            Problem::SingularValues => power_above(coupling.max(largest_part(self.values))),
        };
        let z_size = if self.problem == Problem::Eigenvalues { size.sqrt() } else { size };
        scale(self.values, size.recip());
        scale(self.z, z_size.recip());
        let order = scratch.indices(self.values.len())?;
        let count = self.deflate(order);
        if count > 0 {
            self.solve(&order[..count], scratch, crew)?;
        }
        scale(self.values, size);
        Ok(())
    }

    /// Sets aside each value that is already one of the whole's. Leaves the others, ascending, at the start of
    /// `order`, and gives their number.
    fn deflate(&mut self, order: &mut [usize]) -> usize {
        let coupling = length(self.z);
        let is_singular = self.problem == Problem::SingularValues;
        // In `z zᵀ` each entry of `z` is multiplied by all of it.
        let influence = if is_singular { 1.0 } else { coupling };
        let whole = influence * coupling;
        let tolerance = 8.0 * ROUNDING * largest_part(self.values).max(whole);
        let row = is_singular.then(|| self.split - 1);
        let is_ordinary = |at: usize| Some(at) != row;
        order.sort_unstable_by(|&a, &b| {
            is_ordinary(a).cmp(&is_ordinary(b)).then(self.values[a].total_cmp(&self.values[b]))
        });
        let mut count = 0;
        for position in 0..order.len() {
            let at = order[position];
            let is_weak = self.z[at].abs() * influence <= tolerance;
            if is_weak && is_ordinary(at) {
                continue;
            }
            // The row of `z` cannot be set aside, so it is kept distinct by changes within the tolerance.
            if is_weak {
                self.z[at] = tolerance;
            } else if is_singular && is_ordinary(at) {
                self.values[at] = self.values[at].max(tolerance / 2.0);
            }
            if count > 0 && is_ordinary(order[count - 1]) && self.absorb(order[count - 1], at, tolerance) {
                count -= 1;
            }
            order[count] = at;
            count += 1;
        }
        count
    }

    /// If two values are close enough, turns their vectors so that only `later` has a part in `z`.
    fn absorb(&mut self, earlier: usize, later: usize, tolerance: f64) -> bool {
        let (rotation, joint) = Rotation::clearing(self.z[later], self.z[earlier]);
        let gap = self.values[later] - self.values[earlier];
        let neglected = if self.problem == Problem::Eigenvalues { gap * rotation.cos * rotation.sin } else { gap };
        if neglected.abs() > tolerance {
            return false;
        }
        let moved = gap * rotation.sin * rotation.sin;
        self.values[earlier] += moved;
        self.values[later] -= moved;
        self.z[later] = joint;
        self.bases.iter_mut().for_each(|basis| basis.rotate_columns(later, earlier, rotation));
        true
    }

    /// Solves the part that the columns `kept` span. Its results take the first columns.
    fn solve(&mut self, kept: &[usize], mut scratch: Scratch, crew: Crew) -> Outcome {
        let count = kept.len();
        let values = scratch.vector(count)?;
        let weights = scratch.vector(count)?;
        for (position, &at) in kept.iter().enumerate() {
            values[position] = self.values[at];
            weights[position] = self.z[at];
        }
        let equation = Equation { problem: self.problem, values, weights };
        let roots = scratch.vector::<Root>(count)?;
        let gaps = scratch.vector(count)?;
        for (number, root) in roots.iter_mut().enumerate() {
            *root = equation.root(number, gaps)?;
            crew.poll()?;
        }
        let exact_z = scratch.vector(count)?;
        write_exact_z(&equation, roots, exact_z, gaps, scratch.lend().vector(count)?);
        let is_kept = scratch.vector::<bool>(self.values.len())?;
        kept.iter().for_each(|&at| is_kept[at] = true);
        // What was set aside among the first columns moves to where a kept one was.
        let moves = (0..count).filter(|&at| !is_kept[at]).zip((count..is_kept.len()).filter(|&at| is_kept[at]));
        for (number, basis) in self.bases.iter_mut().enumerate() {
            let mut scratch = scratch.lend();
            let layout = Layout::of(basis, kept, self.split, &mut scratch)?;
            let mut old = scratch.zeros(basis.rows, count)?;
            for (column, &position) in layout.positions.iter().enumerate() {
                old.column_mut(column).copy_from_slice(basis.column(kept[position]));
            }
            moves.clone().for_each(|(from, to)| basis.swap_columns(from, to));
            let mut vectors = scratch.zeros(count, count)?;
            for (column, &root) in roots.iter().enumerate() {
                let is_left = number == 1;
                write_vector(&equation, root, exact_z, is_left, gaps);
                let inverse = length(gaps).recip();
                let entries = vectors.column_mut(column).iter_mut().zip(layout.positions);
                entries.for_each(|(entry, &position)| *entry = gaps[position] * inverse);
            }
            let upper_half = (0..self.split, 0..layout.upper);
            let lower_half = (self.split..basis.rows, layout.only_upper..count);
            for (rows, inner) in [upper_half, lower_half] {
                let old = old.view().get(rows.clone(), inner.clone());
                basis.block(rows, 0..count).set_product(old, vectors.view().get(inner, ..), crew)?;
            }
        }
        moves.for_each(|(from, to)| self.values.swap(from, to));
        self.values.iter_mut().zip(&*roots).for_each(|(value, &root)| *value = equation.value(root));
        Ok(())
    }
}

/// Löwner's formula for the `z` that has exactly these roots.
fn write_exact_z(equation: &Equation, roots: &[Root], z: &mut [f64], to_root: &mut [f64], to_pole: &mut [f64]) {
    z.fill(1.0);
    vectorized!(for (number, root) in roots.iter().enumerate() {
        equation.write_gaps(root.pole, to_root);
        equation.write_gaps(number, to_pole);
        to_pole[number] = 1.0;
        for ((product, gap), pole) in z.iter_mut().zip(&*to_root).zip(&*to_pole) {
            *product *= (gap - root.offset) / pole;
        }
    });
    z.iter_mut().zip(equation.weights).for_each(|(product, &weight)| *product = product.abs().sqrt().copysign(weight));
}

/// The eigenvector, or the right or the left singular vector, of one root, at any length.
fn write_vector(equation: &Equation, root: Root, z: &[f64], is_left: bool, vector: &mut [f64]) {
    vectorized!({
        equation.write_gaps(root.pole, vector);
        vector.iter_mut().zip(z).for_each(|(entry, z)| *entry = z / (*entry - root.offset));
    });
    if is_left {
        vector.iter_mut().zip(equation.values).for_each(|(entry, value)| *entry *= value);
        vector[0] = -1.0;
    }
}

/// The kept columns of a basis, ordered so that the products can skip the halves that are zero.
struct Layout<'a> {
    /// First the columns that lie in the upper half, then those in both, then those in the lower.
    positions: &'a [usize],
    only_upper: usize,
    upper: usize,
}

/// The halves in which a column is not zero.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Support {
    #[default]
    Upper,
    Both,
    Lower,
}

impl<'a> Layout<'a> {
    fn of(basis: &Dense<f64>, kept: &[usize], split: usize, scratch: &mut Scratch<'a>) -> Outcome<Self> {
        let positions = scratch.indices(kept.len())?;
        let kinds = scratch.vector::<Support>(kept.len())?;
        for (kind, &at) in kinds.iter_mut().zip(kept) {
            let (upper, lower) = basis.column(at).split_at(split);
            let is_zero = |half: &[f64]| half.iter().all(|&x| x == 0.0);
            *kind = if is_zero(lower) {
                Support::Upper
            } else if is_zero(upper) {
                Support::Lower
            } else {
                Support::Both
            };
        }
        positions.sort_unstable_by_key(|&position| (kinds[position], position));
        let before = |kind| positions.partition_point(|&position| kinds[position] < kind);
        Ok(Self { only_upper: before(Support::Both), upper: before(Support::Lower), positions })
    }
}
