//! The places of a window inside a C-ordered array.

use crate::array::{Context, Dims};
use crate::budget::Result;
use crate::kernels::parallel::for_each_piece;

/// Every place at which a window lies wholly inside the source, in C order. They come in *runs*, along which the
/// window moves by one element of the source.
pub struct Windows {
    source: Dims,
    window: Dims,
    /// The last axis along which the window is longer than 1. A run spans it and those after it.
    run_axis: usize,
    run: usize,
}

impl Windows {
    /// The shapes have the same axes, at least one, and the window fits and is not empty.
    pub fn new(source: &[usize], window: &[usize]) -> Self {
        let run_axis = window.iter().rposition(|&len| len > 1).unwrap_or(0);
        let run = (source[run_axis] - window[run_axis] + 1) * source[run_axis + 1..].iter().product::<usize>();
        Self { source: Dims::from_slice(source), window: Dims::from_slice(window), run_axis, run }
    }

    /// How far from its start in the source a window has the element that is `number` in its own order.
    pub(super) fn offset(&self, number: usize) -> usize {
        self.position(number, self.source.len(), |axis| self.window[axis])
    }

    /// The position in the source of point `number` in a grid over its first `axes`.
    fn position(&self, mut number: usize, axes: usize, len: impl Fn(usize) -> usize) -> usize {
        let mut stride: usize = self.source[axes..].iter().product();
        let mut position = 0;
        for axis in (1..axes).rev() {
            position += number % len(axis) * stride;
            number /= len(axis);
            stride *= self.source[axis];
        }
        position + number * stride
    }

    /// Fills `out` in tasks of `piece` elements. `work` gets a task's own state, a window's position in the source,
    /// and the outputs of that window and those that follow it in a run.
    pub(super) fn fill<T: Send, S>(
        &self,
        context: &Context,
        out: &mut [T],
        piece: usize,
        start: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, usize, &mut [T]) + Sync,
    ) -> Result<()> {
        for_each_piece(context, out, piece, |mut first, mut out| {
            let mut state = start();
            while !out.is_empty() {
                let along = first % self.run;
                let places = |axis: usize| self.source[axis] - self.window[axis] + 1;
                let position = self.position(first / self.run, self.run_axis, places) + along;
                let (part, rest) = out.split_at_mut(out.len().min(self.run - along));
                work(&mut state, position, part);
                first += part.len();
                out = rest;
            }
        })
    }
}
