//! The QR iteration on a large block: early deflation in a window at its end, and then many shifts in one sweep, so
//! that most of the work is products (Braman, Byers and Mathias, "The multishift QR algorithm", parts I and II, 2002).

use std::ops::Range;

use faer::Conj;
use num_complex::Complex64;

use super::bulge::{Reach, Step, double_shift_column};
use super::pair::Pair;
use super::schur::Schur;
use crate::kernels::linalg::batch::Outcome;
use crate::kernels::linalg::condense;
use crate::kernels::linalg::dense::Dense;
use crate::kernels::linalg::field::{Field, TINY};
use crate::kernels::linalg::gemm::{Crew, Update, gemm};
use crate::kernels::linalg::householder;
use crate::kernels::linalg::scratch::{Scratch, padded_room};
use crate::kernels::simd::vectorized;

/// Up to this size a block takes one shift at a time. LAPACK's is the same, so small matrices get its order.
pub const SMALL: usize = 75;
/// The rows from one bulge to the next.
const SPACING: usize = 3;
/// If one part in this many of a window deflates, another window is tried before a sweep.
const FRUITFUL: usize = 6;

fn bulge_count(side: usize) -> usize {
    (side / 24).clamp(5, 40)
}

fn window_side(side: usize) -> usize {
    3 * bulge_count(side)
}

/// The elements of scratch that the iteration needs.
pub fn room(side: usize, threads: usize) -> usize {
    if side <= SMALL {
        return 0;
    }
    let frame = window_side(side) + 1;
    let restoring = condense::room(frame, threads) + householder::room(frame, frame);
    let deflation = 4 * padded_room(frame, frame) + room(frame, threads).max(restoring).max(frame * side);
    let span = SPACING * (2 * bulge_count(side) + 1);
    4 * frame + deflation.max(span * (span + side))
}

impl<T: Field> Schur<'_, T> {
    /// One window, and one sweep if that found little. Gives where the eigenvalues that have split off begin.
    pub fn advance(&mut self, block: Range<usize>, mut scratch: Scratch, crew: Crew) -> Outcome<usize> {
        let side = window_side(block.len());
        let values = scratch.vector(side)?;
        let open = self.deflate_early(&block, values, scratch.lend(), crew)?;
        let deflated = side - open;
        let end = block.end - deflated;
        if deflated * FRUITFUL < side {
            let shifts = paired::<T>(&mut values[..open]);
            let shifts = &shifts[..shifts.len().min(bulge_count(block.len()))];
            self.chase_chain(&(block.start..end), shifts, scratch, crew)?;
        }
        Ok(end)
    }

    /// Splits off the eigenvalues of a window that are also the block's. Leaves the others at the start of `values`,
    /// which is as long as the window, and gives their number.
    fn deflate_early(
        &mut self,
        block: &Range<usize>,
        values: &mut [Complex64],
        mut scratch: Scratch,
        crew: Crew,
    ) -> Outcome<usize> {
        let side = values.len();
        let top = block.end - side;
        let link = self.h[(top, top - 1)];
        // The window, with room for the column to its left.
        let mut frame = scratch.padded::<T>(side + 1, side + 1)?;
        let mut turn = scratch.identity::<T>(side, side)?;
        let mut window = Schur { h: frame.block(1..side + 1, 1..side + 1), basis: turn.column_range(0..side) };
        window.h.copy_from(&self.h.block(top..block.end, top..block.end));
        window.iterate(scratch.lend(), crew)?;
        let open = window.sort_out(link.l1_norm());
        window.write_values(&mut values[..open]);
        if open == side {
            return Ok(open);
        }
        (0..open).for_each(|at| frame[(at + 1, 0)] = link * turn[(0, at)].conjugate());
        let mut restoring = scratch.identity(side + 1, side + 1)?;
        condense::hessenberg(&mut frame, &mut restoring, scratch.lend(), crew)?;
        self.h.block(top..block.end, top - 1..block.end).copy_from(&frame.block(1..side + 1, 0..side + 1));
        let mut whole_turn = scratch.zeros(side, side)?;
        whole_turn.set_product(turn.view(), restoring.view().get(1.., 1..), crew)?;
        self.turn_outside(top..block.end, &whole_turn, &self.reach(block), scratch, crew)?;
        Ok(open)
    }

    /// Moves to the top of a window's Schur form the eigenvalues that `link` still ties to the rest, and counts them.
    fn sort_out(&mut self, link: f64) -> usize {
        let mut tied = 0;
        let mut open = self.h.rows;
        while tied < open {
            let last = open - self.size_before(open)..open;
            let mut size = self.h[(open - 1, open - 1)].l1_norm();
            if last.len() == 2 {
                let pair = Pair::at(&self.h, last.start);
                size += pair.b.l1_norm().sqrt() * pair.c.l1_norm().sqrt();
            }
            let negligible = TINY.max(f64::EPSILON * if size == 0.0 { link } else { size });
            if last.clone().all(|column| link * self.basis[(0, column)].l1_norm() <= negligible) {
                open = last.start;
            } else if self.move_up(last.clone(), tied) {
                tied += last.len();
            } else {
                break;
            }
        }
        open
    }

    /// One sweep with a bulge for each pair of shifts. The chain moves in stages, each inside a window.
    fn chase_chain(
        &mut self,
        block: &Range<usize>,
        shifts: &[[Complex64; 2]],
        mut scratch: Scratch,
        crew: Crew,
    ) -> Outcome {
        let chain = SPACING * shifts.len();
        let places = block.start..block.end - 1;
        // A stage is named by the places that the leading bulge would take in it.
        for first in (places.start..places.end + chain - SPACING).step_by(chain) {
            let leading = first..first + chain;
            // From where the last bulge starts, to the two rows that the leading one reaches below its last place.
            let top = (first + SPACING).saturating_sub(chain).max(block.start);
            let window = top..block.end.min(leading.end + 2);
            let mut scratch = scratch.lend();
            let mut turn = scratch.identity::<T>(window.len(), window.len())?;
            let reach = Reach { top: window.start, right: window.end, end: block.end };
            let h = &mut self.h;
            vectorized!(for lead in leading {
                for (number, &shifts) in shifts.iter().enumerate() {
                    let behind = SPACING * number;
                    let Some(at) = lead.checked_sub(behind).filter(|at| places.contains(at)) else { continue };
                    // The other rows of these columns of the turn are still zero.
                    let rows = first.saturating_sub(behind + window.start)..window.len().min(lead + 3 - window.start);
                    if at + 1 == places.end {
                        Step::<T, 2>::clearing(h, at).take(h, &reach, &mut turn, rows, window.start);
                        continue;
                    }
                    let step = match at == places.start {
                        true => Step::opening(h, at, double_shift_column(Pair::at(h, at), h[(at + 2, at + 1)], shifts)),
                        false => Step::clearing(h, at),
                    };
                    step.take(h, &reach, &mut turn, rows, window.start);
                }
            });
            self.turn_outside(window, &turn, &self.reach(block), scratch, crew)?;
        }
        Ok(())
    }

    /// Completes a similarity that has been made inside `window`.
    fn turn_outside(
        &mut self,
        window: Range<usize>,
        turn: &Dense<T>,
        reach: &Reach,
        mut scratch: Scratch,
        crew: Crew,
    ) -> Outcome {
        let room = scratch.vector(window.len() * self.h.rows)?;
        let mut beside = self.h.block(window.clone(), window.end..reach.right);
        let mut old = Dense::new(room, beside.rows, beside.columns);
        old.copy_from(&beside);
        gemm(beside.view_mut(), Update::Replace, (turn.view().transpose(), Conj::Yes), old.view(), crew)?;
        for mut columns in [self.h.block(reach.top..window.start, window.clone()), self.basis.column_range(window)] {
            let mut old = Dense::new(room, columns.rows, columns.columns);
            old.copy_from(&columns);
            columns.set_product(old.view(), turn.view(), crew)?;
        }
        Ok(())
    }
}

/// The values in pairs that a double shift can take, the smallest first.
fn paired<T: Field>(values: &mut [Complex64]) -> &[[Complex64; 2]] {
    let is_single = |value: &Complex64| T::IS_COMPLEX || value.im == 0.0;
    // Conjugates are neighbours, and stay so since the sorts are stable.
    values.sort_by(|a, b| is_single(a).cmp(&is_single(b)).then(a.l1_norm().total_cmp(&b.l1_norm())));
    let pairs = values.as_chunks_mut::<2>().0;
    pairs.sort_by(|a, b| a[1].l1_norm().total_cmp(&b[1].l1_norm()));
    pairs
}
