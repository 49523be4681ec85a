//! The QZ iteration, which makes both matrices of a pencil triangular without inverting either (Moler and Stewart,
//! 1973; Golub and Van Loan, "Matrix Computations", section 7.7). Of a real pencil, the first keeps a block of size two
//! for each pair of conjugate eigenvalues.

use std::ops::Range;

use num_complex::Complex64;

use super::bulge::double_shift_column;
use super::pair::Pair;
use super::schur::{CYCLE, MOST_SWEEPS, odd_direction};
use super::vectors::Ratio;
use crate::kernels::linalg::batch::{Failure, Outcome};
use crate::kernels::linalg::dense::Dense;
use crate::kernels::linalg::field::{Field, TINY, length};
use crate::kernels::linalg::gemm::Crew;
use crate::kernels::linalg::householder::{Form, Reflectors, triangularize};
use crate::kernels::linalg::rotation::Rotation;
use crate::kernels::linalg::scratch::Scratch;
use crate::kernels::linalg::svd::bidiagonal::solve_pair;

/// The pencil that the iteration began with is always `left @ (a - λ b) @ adjoint(right)`. Both are normalised.
pub struct Pencil<'a, T> {
    pub a: Dense<'a, T>,
    pub b: Dense<'a, T>,
    pub left: Dense<'a, T>,
    pub right: Dense<'a, T>,
}

impl<T: Field> Pencil<'_, T> {
    /// Makes `b` triangular and `a` Hessenberg. The bases start as identities.
    pub fn reduce(&mut self, mut scratch: Scratch, crew: Crew) -> Outcome {
        let side = self.a.rows;
        let scales = scratch.vector(side)?;
        triangularize(self.b.column_range(0..side), scales, scratch.lend(), crew)?;
        let mut reflectors = Reflectors { tails: self.b.column_range(0..side), scales };
        reflectors.apply(&mut self.a, Form::Adjoint, scratch.lend(), crew)?;
        if self.left.is_wanted() {
            reflectors.expand(&mut self.left, scratch, crew)?;
        }
        (0..side).for_each(|column| self.b.column_mut(column)[column + 1..].fill(T::default()));
        for column in 0..side {
            for row in (column + 2..side).rev() {
                self.clear_in_column(row, column, side, &(0..side));
            }
            crew.poll()?;
        }
        Ok(())
    }

    /// Outside `core` the pencil came triangular, so its entries there are exact, however small they are.
    pub fn iterate(&mut self, core: Range<usize>, values: &mut [Ratio], crew: Crew) -> Outcome {
        let [a_floor, b_floor] = [&self.a, &self.b].map(|matrix| {
            let lengths = core.clone().map(|column| length(&matrix.column(column)[core.clone()]));
            TINY.max(f64::EPSILON * lengths.fold(0.0, f64::hypot))
        });
        let mut end = self.a.rows;
        let mut sweeps = 0;
        while end > 0 {
            // An entry is measured against its neighbours at first, which spares small eigenvalues.
            let block = self.last_block(end, if sweeps < CYCLE { TINY } else { a_floor });
            let start = block.start;
            let vanished = block.clone().rev().find(|at| core.contains(at) && self.b[(*at, *at)].l1_norm() <= b_floor);
            if let Some(at) = vanished {
                self.b[(at, at)] = T::default();
            }
            if block.len() == 1 {
                let b = self.b[(start, start)];
                let alpha = (self.a[(start, start)] * b.phase().conjugate()).complex();
                values[start] = Ratio { alpha, beta: b.magnitude() };
                end = start;
                sweeps = 0;
            } else if let Some(at) = vanished {
                self.split_off_infinity(at, &block);
            } else if !T::IS_COMPLEX && block.len() == 2 {
                if let Some(conjugates) = self.settle_pair(&block, b_floor) {
                    values[block].copy_from_slice(&conjugates);
                    end = start;
                    sweeps = 0;
                }
            } else if sweeps < MOST_SWEEPS {
                sweeps += 1;
                self.sweep(&block, self.shift(&block, sweeps));
            } else {
                return Err(Failure::NoConvergence);
            }
            crew.poll()?;
        }
        Ok(())
    }

    /// The rows before `end` that lie below the last negligible subdiagonal entry, which it clears.
    fn last_block(&mut self, end: usize, floor: f64) -> Range<usize> {
        let split = (1..end).rev().find(|&row| {
            let Pair { a, c, d, .. } = Pair::at(&self.a, row - 1);
            c.l1_norm() <= floor.max(f64::EPSILON * (a.l1_norm() + d.l1_norm()))
        });
        let Some(row) = split else { return 0..end };
        self.a[(row, row - 1)] = T::default();
        row..end
    }

    /// The block of `a` at `at` times the inverse of that of `b`.
    fn quotient(&self, at: usize) -> Pair<T> {
        let top = Pair::at(&self.a, at);
        let under = Pair::at(&self.b, at);
        let a = top.a.over(under.a);
        let c = top.c.over(under.a);
        Pair { a, b: (top.b - a * under.b).over(under.d), c, d: (top.d - c * under.b).over(under.d) }
    }

    fn shift(&self, block: &Range<usize>, sweep: usize) -> Complex64 {
        let corner = self.quotient(block.end - 2);
        match sweep.is_multiple_of(CYCLE) {
            true => corner.d.complex() + odd_direction::<T>(sweep) * corner.c.magnitude(),
            false => corner.values()[1],
        }
    }

    /// A shift of a real pencil that is not real is taken together with its conjugate.
    fn sweep(&mut self, block: &Range<usize>, shift: Complex64) {
        let start = block.start;
        let corner = self.quotient(start);
        let is_double = !T::IS_COMPLEX && shift.im != 0.0;
        let mut column = [corner.a - T::from_complex(shift), corner.c, T::default()];
        if is_double {
            let next = self.a[(start + 2, start + 1)].over(self.b[(start + 1, start + 1)]);
            column = double_shift_column(corner, next, [shift, shift.conj()]);
        }
        let bulge = 1 + usize::from(is_double);
        for at in (0..bulge).rev() {
            let rotation;
            (rotation, column[at]) = Rotation::clearing(column[at], column[at + 1]);
            self.rotate_rows(start + at, start, rotation, block);
            self.restore_b(start + at + 1, block.end.min(start + bulge + 2), block);
        }
        for column in block.clone() {
            for row in (column + 2..block.end.min(column + bulge + 2)).rev() {
                self.clear_in_column(row, column, block.end.min(column + bulge + 3), block);
            }
        }
    }

    /// Moves a zero on the diagonal of `b` to an end of the block, where it splits off.
    fn split_off_infinity(&mut self, zero: usize, block: &Range<usize>) {
        if zero == block.start {
            let (rotation, _) = Rotation::clearing(self.a[(zero, zero)], self.a[(zero + 1, zero)]);
            self.rotate_rows(zero, zero, rotation, block);
            self.a[(zero + 1, zero)] = T::default();
            return;
        }
        for at in zero..block.end {
            let row = (at + 1).min(block.end - 1);
            if row > at {
                let (rotation, _) = Rotation::clearing(self.b[(at, row)], self.b[(row, row)]);
                self.rotate_rows(at, at - 1, rotation, block);
                self.b[(row, row)] = T::default();
            }
            let (rotation, _) = Rotation::clearing(self.a[(row, at)], self.a[(row, at - 1)]);
            self.rotate_columns([at, at - 1], row + 1, rotation.conj(), block);
            self.a[(row, at - 1)] = T::default();
        }
    }

    /// Gives the eigenvalues of a real block of size two if they are conjugates. Otherwise it prepares them to
    /// split off.
    fn settle_pair(&mut self, block: &Range<usize>, b_floor: f64) -> Option<[Ratio; 2]> {
        let at = block.start;
        let estimate = self.quotient(at).values()[0];
        if !self.b[(at, at + 1)].is_zero() {
            self.diagonalize_b(block);
        }
        let [upper, lower] = [at, at + 1].map(|at| self.b[(at, at)].magnitude());
        if lower <= b_floor {
            return None;
        }
        let values = self.quotient(at).values();
        if values[0].im != 0.0 {
            let beta = (upper * lower).sqrt();
            return Some(values.map(|value| Ratio { alpha: value * beta, beta }));
        }
        // The estimate only keeps the eigenvalues in the order that a sweep would leave.
        let [first, second] = values.map(|value| (value - estimate).l1_norm());
        self.split_pair(block, T::from_complex(values[usize::from(second < first)]));
        None
    }

    /// For a real block of size two. Its quotient is then accurate in every entry.
    fn diagonalize_b(&mut self, block: &Range<usize>) {
        let at = block.start;
        let Pair { a, b, d, .. } = Pair::at(&self.b, at).map(T::re);
        let solved = solve_pair(a, b, d);
        self.rotate_rows(at, at, solved.left.cast(), block);
        self.rotate_columns([at, at + 1], block.end, solved.right.cast(), block);
        Pair { a: solved.values[0], b: 0.0, c: 0.0, d: solved.values[1] }.map(T::of).store(&mut self.b, at);
    }

    /// Makes a real block of size two triangular, by turning the eigenvector of `value` onto the first axis.
    fn split_pair(&mut self, block: &Range<usize>, value: T) {
        let at = block.start;
        let top = Pair::at(&self.a, at);
        let under = Pair::at(&self.b, at).map(|x| x * value);
        let rows = [[top.a - under.a, top.b], [top.c, top.d - under.d]];
        let [first, second] = rows.map(|row| row[0].l1_norm() + row[1].l1_norm());
        let row = rows[usize::from(second > first)];
        let (of_columns, _) = Rotation::clearing(row[1], row[0]);
        self.rotate_columns([at + 1, at], block.end, of_columns, block);
        // The first columns are now parallel. The one whose error counts for less gives the direction.
        let guide = if top.size() >= under.size() { &self.b } else { &self.a };
        let (of_rows, _) = Rotation::clearing(guide[(at, at)], guide[(at + 1, at)]);
        self.rotate_rows(at, at, of_rows, block);
        self.a[(at + 1, at)] = T::default();
        self.b[(at + 1, at)] = T::default();
    }

    /// Clears an entry of `a` with the one above it. `a` is zero from the row `bottom` on in the columns that turn.
    fn clear_in_column(&mut self, row: usize, column: usize, bottom: usize, block: &Range<usize>) {
        if !self.a[(row, column)].is_zero() {
            let (rotation, _) = Rotation::clearing(self.a[(row - 1, column)], self.a[(row, column)]);
            self.rotate_rows(row - 1, column, rotation, block);
            self.a[(row, column)] = T::default();
            self.restore_b(row, bottom, block);
        }
    }

    /// Clears the entry below the diagonal that a rotation of rows has made in `b`.
    fn restore_b(&mut self, row: usize, bottom: usize, block: &Range<usize>) {
        let (rotation, _) = Rotation::clearing(self.b[(row, row)], self.b[(row, row - 1)]);
        self.rotate_columns([row, row - 1], bottom, rotation.conj(), block);
        self.b[(row, row - 1)] = T::default();
    }

    /// Without vectors, what lies outside the block is of no use.
    fn span(&self, block: &Range<usize>) -> Range<usize> {
        if self.left.is_wanted() || self.right.is_wanted() { 0..self.a.rows } else { block.clone() }
    }

    /// Rotates the row `first` and the next. In `a` they are zero before `column`.
    fn rotate_rows(&mut self, first: usize, column: usize, rotation: Rotation<T>, block: &Range<usize>) {
        let end = self.span(block).end;
        self.a.rotate_rows(first, column..end, rotation);
        self.b.rotate_rows(first, first..end, rotation);
        self.left.rotate_columns(first, first + 1, rotation);
    }

    fn rotate_columns(&mut self, columns: [usize; 2], bottom: usize, rotation: Rotation<T>, block: &Range<usize>) {
        let [first, second] = columns;
        let top = self.span(block).start;
        let last = first.max(second);
        self.a.block(top..bottom, 0..last + 1).rotate_columns(first, second, rotation);
        self.b.block(top..last + 1, 0..last + 1).rotate_columns(first, second, rotation);
        self.right.rotate_columns(first, second, rotation);
    }
}
