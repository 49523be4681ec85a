//! Cascades of recursive filters, in the transposed direct form II (Oppenheim and Schafer, section 6.4).
//!
//! Each sample waits for the one before it, so several rows go side by side in the lanes of a register. Nothing is
//! fused or reordered: a filter of high order magnifies any change in rounding.

use num_traits::Num;

use crate::array::{Context, Element};
use crate::budget::{Result, Signal};
use crate::kernels::parallel::{Progress, TASK, for_each};
use crate::kernels::simd::vectorized;

/// So many samples of each row pass through one section before the next.
const BLOCK: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forwards,
    Backwards,
}

pub struct Cascade<'a, T> {
    /// For each section, `order + 1` of the numerator and then as many of the denominator, whose first is taken as 1.
    pub coefficients: &'a [T],
    /// At least 1.
    pub order: usize,
    pub direction: Direction,
}

impl<T: Element + Num> Cascade<'_, T> {
    /// Filters each row of `len` samples. `states` has `order` delays for each section of each row, and is updated.
    pub fn run(&self, context: &Context, signal: &[T], len: usize, states: &mut [T], out: &mut [T]) -> Result<()> {
        match signal.len() / len {
            ..3 => self.run_in::<1>(context, signal, len, states, out),
            _ => self.run_in::<4>(context, signal, len, states, out),
        }
    }

    fn run_in<const LANES: usize>(
        &self,
        context: &Context,
        signal: &[T],
        len: usize,
        states: &mut [T],
        out: &mut [T],
    ) -> Result<()> {
        let delays = self.coefficients.len() / (2 * self.order + 2) * self.order;
        let _scratch = context.budget.charge(delays.saturating_mul(size_of::<[T; LANES]>() * context.threads()))?;
        let rows_in_task = LANES * TASK.div_ceil(len.saturating_mul(delays));
        let samples = signal.chunks(rows_in_task * len).zip(out.chunks_mut(rows_in_task * len));
        let tasks = samples.zip(states.chunks_mut(rows_in_task * delays));
        let stop = context.budget.signal();
        let start = || (vec![[T::zero(); LANES]; delays], vec![[T::zero(); LANES]; BLOCK.min(len)]);
        for_each(context, tasks, start, |(state, block), ((signal, out), states)| {
            let groups = signal.chunks(LANES * len).zip(out.chunks_mut(LANES * len));
            for ((signal, out), states) in groups.zip(states.chunks_mut(LANES * delays)) {
                interleave(states, delays, 0, state);
                self.run_group(signal, len, state, block, out, stop)?;
                separate(state, states, delays, 0);
            }
            Ok(())
        })
    }

    fn run_group<const LANES: usize>(
        &self,
        signal: &[T],
        len: usize,
        state: &mut [[T; LANES]],
        block: &mut [[T; LANES]],
        out: &mut [T],
        stop: Signal,
    ) -> Progress {
        let is_backwards = self.direction == Direction::Backwards;
        for done in (0..len).step_by(BLOCK) {
            stop.poll()?;
            let block = &mut block[..BLOCK.min(len - done)];
            let first = if is_backwards { len - done - block.len() } else { done };
            interleave(signal, len, first, block);
            if is_backwards {
                block.reverse();
            }
            self.run_block(state, block);
            if is_backwards {
                block.reverse();
            }
            separate(block, out, len, first);
        }
        Ok(())
    }

    fn run_block<const LANES: usize>(&self, state: &mut [[T; LANES]], block: &mut [[T; LANES]]) {
        // The waits of several short sections overlap when they share a loop.
        let together = if self.order == 2 { 4 } else { 1 };
        let coefficients = self.coefficients.chunks(together * (2 * self.order + 2));
        for (coefficients, state) in coefficients.zip(state.chunks_mut(together * self.order)) {
            match (self.order, state.len()) {
                _ if T::DTYPE.is_complex() => in_memory(coefficients, self.order, state, block),
                (1, _) => in_registers::<T, LANES, 1, 1>(coefficients, state, block),
                (2, 2) => in_registers::<T, LANES, 2, 1>(coefficients, state, block),
                (2, 4) => in_registers::<T, LANES, 2, 2>(coefficients, state, block),
                (2, 6) => in_registers::<T, LANES, 2, 3>(coefficients, state, block),
                (2, 8) => in_registers::<T, LANES, 2, 4>(coefficients, state, block),
                (3, _) => in_registers::<T, LANES, 3, 1>(coefficients, state, block),
                (4, _) => in_registers::<T, LANES, 4, 1>(coefficients, state, block),
                (5, _) => in_registers::<T, LANES, 5, 1>(coefficients, state, block),
                (6, _) => in_registers::<T, LANES, 6, 1>(coefficients, state, block),
                (8, _) => in_registers::<T, LANES, 8, 1>(coefficients, state, block),
                (10, _) => in_registers::<T, LANES, 10, 1>(coefficients, state, block),
                (12, _) => in_registers::<T, LANES, 12, 1>(coefficients, state, block),
                _ => in_memory(coefficients, self.order, state, block),
            }
        }
    }
}

/// Takes from `first` on in each row of `len`. Lanes that get no row of their own repeat the last.
fn interleave<T: Element, const LANES: usize>(rows: &[T], len: usize, first: usize, lanes: &mut [[T; LANES]]) {
    let last = rows.len() - len;
    let rows: [&[T]; LANES] = std::array::from_fn(|lane| &rows[(lane * len).min(last) + first..][..lanes.len()]);
    for (at, lanes) in lanes.iter_mut().enumerate() {
        *lanes = std::array::from_fn(|lane| rows[lane][at]);
    }
}

fn separate<T: Element, const LANES: usize>(lanes: &[[T; LANES]], rows: &mut [T], len: usize, first: usize) {
    for (lane, row) in rows.chunks_mut(len).take(LANES).enumerate() {
        row[first..].iter_mut().zip(lanes).for_each(|(x, lanes)| *x = lanes[lane]);
    }
}

fn in_registers<T: Element + Num, const LANES: usize, const ORDER: usize, const SECTIONS: usize>(
    coefficients: &[T],
    state: &mut [[T; LANES]],
    block: &mut [[T; LANES]],
) {
    vectorized!({
        let width = 2 * ORDER + 2;
        let coefficients = &coefficients[..SECTIONS * width];
        let mut held = [[[T::zero(); LANES]; ORDER]; SECTIONS];
        held.as_flattened_mut().copy_from_slice(state);
        for sample in block {
            let mut passing = *sample;
            for (section, held) in held.iter_mut().enumerate() {
                passing = step(&coefficients[section * width..][..width], held, passing);
            }
            *sample = passing;
        }
        state.copy_from_slice(held.as_flattened());
    });
}

fn in_memory<T: Element + Num, const LANES: usize>(
    coefficients: &[T],
    order: usize,
    state: &mut [[T; LANES]],
    block: &mut [[T; LANES]],
) {
    vectorized!(for (coefficients, state) in coefficients.chunks(2 * order + 2).zip(state.chunks_mut(order)) {
        for sample in &mut *block {
            *sample = step(coefficients, state, *sample);
        }
    });
}

#[inline(always)]
fn step<T: Element + Num, const LANES: usize>(
    coefficients: &[T],
    state: &mut [[T; LANES]],
    x: [T; LANES],
) -> [T; LANES] {
    let order = state.len();
    let (b, a) = coefficients.split_at(order + 1);
    let y: [T; LANES] = std::array::from_fn(|lane| state[0][lane] + b[0] * x[lane]);
    for delay in 1..order {
        let older = state[delay];
        state[delay - 1] = std::array::from_fn(|lane| older[lane] + b[delay] * x[lane] - a[delay] * y[lane]);
    }
    state[order - 1] = std::array::from_fn(|lane| b[order] * x[lane] - a[order] * y[lane]);
    y
}
