//! The eigenvectors of a matrix or a pencil in Schur form, by back substitution.

use num_complex::Complex64;

use super::pair::Pair;
use crate::kernels::linalg::batch::{Failure, Outcome};
use crate::kernels::linalg::dense::Dense;
use crate::kernels::linalg::field::{Field, TINY, check_finite, largest_part, length, normalize, power_above, scale};
use crate::kernels::linalg::gemm::Crew;
use crate::kernels::linalg::lanes::add_scaled;
use crate::kernels::linalg::matrix::transpose_square;
use crate::kernels::linalg::scratch::Scratch;

/// A vector is shrunk when an entry passes this, so that dividing by the smallest pivot cannot overflow.
const LARGEST_ENTRY: f64 = 1e6;

/// The eigenvalue `alpha / beta`. Of a real problem's conjugates, the upper one comes first.
#[derive(Clone, Copy, Default)]
pub struct Ratio {
    pub alpha: Complex64,
    pub beta: f64,
}

impl Ratio {
    /// Whether this is the second of two conjugates, which share a block.
    fn ends_pair<T: Field>(self) -> bool {
        !T::IS_COMPLEX && self.alpha.im < 0.0
    }
}

/// The pencil `a - λ b`. Without `b`, it is a plain eigenproblem.
pub struct Triangles<'a, T> {
    pub a: Dense<'a, T>,
    pub b: Option<Dense<'a, T>>,
    pub values: &'a mut [Ratio],
}

/// How the problem that was iterated on came from the caller's.
pub struct Origin<'a> {
    /// The caller's number for each row.
    pub order: &'a [usize],
    /// What each entry of a right vector was divided by.
    pub weights: &'a [f64],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl<T: Field> Triangles<'_, T> {
    /// Writes, in C order, the caller's vectors as columns of length 1. `basis` led to the Schur form on that side.
    pub fn write_vectors(
        &mut self,
        side: Side,
        basis: &Dense<T>,
        origin: &Origin,
        out: &mut [Complex64],
        mut scratch: Scratch,
        crew: Crew,
    ) -> Outcome {
        let count = self.values.len();
        let mut own = scratch.zeros(count, count)?;
        if side == Side::Left {
            self.mirror();
            self.substitute(&mut own, crew)?;
            self.mirror();
            own.elements().reverse();
        } else {
            self.substitute(&mut own, crew)?;
        }
        let mut turned = scratch.zeros(count, count)?;
        turned.set_product(basis.view(), own.view(), crew)?;
        for (column, vector) in out.chunks_exact_mut(count).enumerate() {
            let is_second = self.values[column].ends_pair::<T>();
            let is_first = self.values.get(column + 1).is_some_and(|next| next.ends_pair::<T>());
            for (row, (&target, &weight)) in origin.order.iter().zip(origin.weights).enumerate() {
                let part = |column: usize| turned[(row, column)].re();
                let entry = match (is_first, is_second) {
                    (true, _) => Complex64::new(part(column), part(column + 1)),
                    (_, true) => Complex64::new(part(column - 1), -part(column)),
                    _ => turned[(row, column)].complex(),
                };
                vector[target] = if side == Side::Left { entry / weight } else { entry * weight };
            }
            standardize::<T>(vector);
        }
        check_finite(out).map_err(|_| Failure::NoConvergence)?;
        transpose_square(out, count);
        Ok(())
    }

    /// Changes to the problem whose right vectors are this one's left vectors, upside down. Twice changes nothing.
    fn mirror(&mut self) {
        self.a.mirror();
        self.b.iter_mut().for_each(Dense::mirror);
        self.values.reverse();
        self.values.iter_mut().for_each(|value| value.alpha = value.alpha.conj());
    }

    /// The two columns of conjugates get the real and the imaginary part of the first one's vector.
    fn substitute(&mut self, vectors: &mut Dense<T>, crew: Crew) -> Outcome {
        let a_size = largest_part(self.a.elements());
        let b_size = self.b.as_mut().map_or(1.0, |b| largest_part(b.elements()));
        let mut end = self.values.len();
        while end > 0 {
            let start = self.start_of_block(end);
            let Ratio { alpha, beta } = self.values[start];
            let size = power_above((beta * a_size).max(alpha.l1_norm() * b_size));
            let shifted = Shifted { triangles: self, alpha: alpha / size, beta: beta / size };
            let parts = match end - start {
                1 => [&mut vectors.column_mut(start)[..end], &mut []],
                _ => vectors.neighbours(start, 0..end),
            };
            shifted.write_null_vector(start, Vector { parts });
            end = start;
            crew.poll()?;
        }
        Ok(())
    }

    fn start_of_block(&self, end: usize) -> usize {
        end - 1 - usize::from(self.values[end - 1].ends_pair::<T>())
    }
}

/// The singular matrix `beta a - alpha b`, whose entries are at most about 1.
struct Shifted<'a, 'b, T> {
    triangles: &'a Triangles<'b, T>,
    alpha: Complex64,
    beta: f64,
}

impl<T: Field> Shifted<'_, '_, T> {
    #[inline(always)]
    fn b_at(&self, row: usize, column: usize) -> T {
        self.triangles.b.as_ref().map_or(T::of(f64::from(row == column)), |b| b[(row, column)])
    }

    #[inline(always)]
    fn at(&self, row: usize, column: usize) -> Complex64 {
        self.triangles.a[(row, column)].complex() * self.beta - self.alpha * self.b_at(row, column).complex()
    }

    fn pair(&self, at: usize) -> Pair<Complex64> {
        Pair { a: self.at(at, at), b: self.at(at, at + 1), c: self.at(at + 1, at), d: self.at(at + 1, at + 1) }
    }

    /// The matrix is singular in the block that begins at `own`, and the vector ends with that block.
    fn write_null_vector(&self, own: usize, mut vector: Vector<T>) {
        // A smaller pivot is rounding error: the eigenvalue is repeated.
        let size = if self.beta == 0.0 { 1.0 } else { self.alpha.l1_norm() * self.b_at(own, own).l1_norm() };
        let least = TINY.max(f64::EPSILON * size);
        let mut end = vector.parts[0].len();
        while end > 0 {
            let start = self.triangles.start_of_block(end);
            let mut solved = [Complex64::ONE; 2];
            match (start == own, end - start) {
                (true, 1) => {}
                (true, _) => {
                    solved = self.pair(start).null_vector();
                    normalize(&mut solved);
                }
                (false, 1) => solved[0] = vector.get(start).over(at_least(self.at(start, start), least)),
                (false, _) => solved = solve_pair(self.pair(start), [vector.get(start), vector.get(start + 1)], least),
            }
            let solved = &mut solved[..end - start];
            if largest_part(solved) > LARGEST_ENTRY {
                let shrinking = normalize(solved).recip();
                vector.parts.iter_mut().for_each(|part| scale(part, shrinking));
            }
            for (at, &entry) in (start..).zip(&*solved) {
                vector.set(at, entry);
                vector.add(-entry * self.beta, &self.triangles.a.column(at)[..start]);
                if let Some(b) = &self.triangles.b {
                    vector.add(entry * self.alpha, &b.column(at)[..start]);
                }
            }
            end = start;
        }
    }
}

/// A complex vector of a real matrix has two parts. In any other, the second is empty.
struct Vector<'a, T> {
    parts: [&'a mut [T]; 2],
}

impl<T: Field> Vector<'_, T> {
    #[inline(always)]
    fn get(&self, at: usize) -> Complex64 {
        let first = self.parts[0][at];
        self.parts[1].get(at).map_or(first.complex(), |second| Complex64::new(first.re(), second.re()))
    }

    #[inline(always)]
    fn set(&mut self, at: usize, entry: Complex64) {
        self.parts[0][at] = T::from_complex(entry);
        if let Some(second) = self.parts[1].get_mut(at) {
            *second = T::of(entry.im);
        }
    }

    #[inline(always)]
    fn add(&mut self, factor: Complex64, column: &[T]) {
        add_scaled(&mut self.parts[0][..column.len()], T::from_complex(factor), column);
        if let Some(second) = self.parts[1].get_mut(..column.len()) {
            add_scaled(second, T::of(factor.im), column);
        }
    }
}

fn at_least(pivot: Complex64, least: f64) -> Complex64 {
    if pivot.l1_norm() < least { least.into() } else { pivot }
}

/// Elimination with complete pivoting.
fn solve_pair(Pair { a, b, c, d }: Pair<Complex64>, sides: [Complex64; 2], least: f64) -> [Complex64; 2] {
    if c.l1_norm().max(d.l1_norm()) > a.l1_norm().max(b.l1_norm()) {
        return solve_pair(Pair { a: c, b: d, c: a, d: b }, [sides[1], sides[0]], least);
    }
    if b.l1_norm() > a.l1_norm() {
        let [second, first] = solve_pair(Pair { a: b, b: a, c: d, d: c }, sides, least);
        return [first, second];
    }
    let inverse = Complex64::ONE.over(at_least(a, least));
    let multiplier = c * inverse;
    let second = (sides[1] - multiplier * sides[0]).over(at_least(d - multiplier * b, least));
    [sides[0] * inverse - b * inverse * second, second]
}

/// Gives a vector length 1 and a real largest entry. As in NumPy, that entry keeps its sign if the matrix is real.
fn standardize<T: Field>(vector: &mut [Complex64]) {
    scale(vector, length(vector).recip());
    let larger = |best: usize, at: usize| if vector[at].norm_sqr() > vector[best].norm_sqr() { at } else { best };
    let at = (1..vector.len()).fold(0, larger);
    let largest = vector[at];
    if T::IS_COMPLEX || largest.im != 0.0 {
        let sign = if T::IS_COMPLEX || largest.re >= 0.0 { 1.0 } else { -1.0 };
        let turn = largest.phase().conj() * sign;
        vector.iter_mut().for_each(|x| *x *= turn);
        vector[at].im = 0.0;
    }
}
