//! Householder reflectors, with LAPACK's conventions and so its signs.
//!
//! A reflector is `I - scale v v*`. The first entry of `v` is 1, and the others are its *tail*.

use faer::{Conj, MatMut, MatRef};

use super::batch::Outcome;
use super::dense::Dense;
use super::field::{Field, SAFE_SQUARES, normalize};
use super::gemm::{Crew, Update, gemm};
use super::lanes::{add_scaled, dot};
use super::scratch::Scratch;

/// This many reflectors are applied together, as products.
const BLOCK: usize = 48;
/// Up to this many columns take reflectors one at a time.
const NARROW: usize = 12;

/// The elements of scratch that reflectors of `height` need for a target of `width` columns.
pub fn room(height: usize, width: usize) -> usize {
    // A block's vectors, two squares of its size, and two products of it with the target.
    if width <= NARROW { 0 } else { BLOCK.min(height) * (height + 2 * BLOCK + 2 * width) }
}

/// Finds the reflector whose adjoint takes `column` to a real multiple of the first axis. Leaves that
/// multiple and the tail in the column, and gives the scale.
#[inline(always)]
pub fn make_reflector<T: Field>(column: &mut [T]) -> T {
    let is_there_already = column[0].im() == 0.0 && column[1..].iter().all(|x| x.is_zero());
    if is_there_already {
        return T::default();
    }
    let mut squares = dot(column, column).re();
    let mut size = 1.0;
    if !SAFE_SQUARES.contains(&squares) {
        size = normalize(column);
        squares = dot(column, column).re();
    }
    // The sign is the one that avoids cancellation.
    let image = -squares.sqrt().copysign(column[0].re());
    let shifted = column[0] - T::of(image);
    let inverse = T::of(1.0).over(shifted);
    column[1..].iter_mut().for_each(|x| *x *= inverse);
    column[0] = T::of(image * size);
    shifted.divided(-image)
}

/// Applies one reflector to the last rows of `target`.
pub fn reflect<T: Field>(target: &mut Dense<T>, tail: &[T], scale: T) {
    if scale.is_zero() {
        return;
    }
    let first = target.rows - tail.len() - 1;
    for column in 0..target.columns {
        let (head, below) = target.column_mut(column)[first..].split_at_mut(1);
        let factor = -scale * (head[0] + dot(tail, below));
        head[0] += factor;
        add_scaled(below, factor, tail);
    }
}

/// The QR factorisation in place: R above, and below it the tail of a reflector for each of `scales`.
pub fn triangularize<T: Field>(mut a: Dense<T>, scales: &mut [T], mut scratch: Scratch, crew: Crew) -> Outcome {
    // A panel is itself done by narrower panels, so that most of its work is products too.
    let width = match a.columns {
        ..=NARROW => 1,
        columns if columns <= BLOCK => NARROW,
        _ => BLOCK,
    };
    for (number, scales) in scales.chunks_mut(width).enumerate() {
        let first = number * width;
        let (mut panel, mut rest) = a.block(first..a.rows, first..a.columns).split_at_column(scales.len());
        match scales {
            [only] => *only = make_reflector(panel.column_mut(0)),
            _ => triangularize(panel.column_range(0..scales.len()), scales, scratch.lend(), crew)?,
        }
        Reflectors { tails: panel, scales }.apply_together(&mut rest, Form::Adjoint, scratch.lend(), crew)?;
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Plain,
    Adjoint,
}

/// A product of reflectors, one for each scale. Their tails lie below the diagonal.
pub struct Reflectors<'a, T> {
    pub tails: Dense<'a, T>,
    pub scales: &'a [T],
}

impl<'a, T: Field> Reflectors<'a, T> {
    /// Reflectors whose tails lie below the subdiagonal. They act on all rows but the first.
    pub fn below_subdiagonal(packed: &'a mut Dense<T>, scales: &'a [T]) -> Self {
        Self { tails: packed.block(1..packed.rows, 0..scales.len()), scales }
    }

    /// Multiplies the last rows of `target` by the product, or by its adjoint.
    pub fn apply(&mut self, target: &mut Dense<T>, form: Form, mut scratch: Scratch, crew: Crew) -> Outcome {
        let blocks = self.scales.len().div_ceil(BLOCK);
        for turn in 0..blocks {
            let block = self.block(if form == Form::Adjoint { turn } else { blocks - 1 - turn });
            let mut reached = target.block(target.rows - block.tails.rows..target.rows, 0..target.columns);
            block.apply_together(&mut reached, form, scratch.lend(), crew)?;
        }
        Ok(())
    }

    /// [`Self::apply`] for the first columns of an identity, of which each block changes only a corner.
    pub fn expand(&mut self, identity: &mut Dense<T>, mut scratch: Scratch, crew: Crew) -> Outcome {
        for number in (0..self.scales.len().div_ceil(BLOCK)).rev() {
            let block = self.block(number);
            let first = identity.rows - block.tails.rows;
            let mut corner = identity.block(first..identity.rows, first..identity.columns);
            block.apply_together(&mut corner, Form::Plain, scratch.lend(), crew)?;
        }
        Ok(())
    }

    fn block(&mut self, number: usize) -> Reflectors<'_, T> {
        let steps = number * BLOCK..self.scales.len().min((number + 1) * BLOCK);
        Reflectors { tails: self.tails.block(steps.start..self.tails.rows, steps.clone()), scales: &self.scales[steps] }
    }

    fn tail(&self, step: usize) -> &[T] {
        &self.tails.column(step)[step + 1..]
    }

    /// Applies one block to a target of its own height.
    fn apply_together(&self, target: &mut Dense<T>, form: Form, mut scratch: Scratch, crew: Crew) -> Outcome {
        let count = self.scales.len();
        let is_too_small_for_products = target.columns <= NARROW || count < NARROW / 2;
        if is_too_small_for_products || self.scales.iter().all(|scale| scale.is_zero()) {
            for turn in 0..count {
                match form {
                    Form::Adjoint => reflect(target, self.tail(turn), self.scales[turn].conjugate()),
                    Form::Plain => reflect(target, self.tail(count - 1 - turn), self.scales[count - 1 - turn]),
                }
            }
            return Ok(crew.poll()?);
        }
        // The product is `I - V M V*`, with the vectors in V and a triangular M (Schreiber and Van Loan, 1989).
        let mut vectors = scratch.identity(target.rows, count)?;
        (0..count).for_each(|step| vectors.column_mut(step)[step + 1..].copy_from_slice(self.tail(step)));
        let adjoint = (vectors.view().transpose(), Conj::Yes);
        let mut overlaps = scratch.zeros(count, count)?;
        gemm(overlaps.view_mut(), Update::Replace, adjoint, vectors.view(), crew)?;
        let mut middle = scratch.zeros(count, count)?;
        for (step, &scale) in self.scales.iter().enumerate() {
            for earlier in 0..step {
                let [known, new] = middle.pair(earlier, step);
                add_scaled(&mut new[..=earlier], -scale * overlaps[(earlier, step)], known);
            }
            middle[(step, step)] = scale;
        }
        let middle: (MatRef<T>, _) = match form {
            Form::Plain => (middle.view(), Conj::No),
            Form::Adjoint => (middle.view().transpose(), Conj::Yes),
        };
        let mut along = scratch.zeros(count, target.columns)?;
        gemm(along.view_mut(), Update::Replace, adjoint, target.view(), crew)?;
        let mut weights = scratch.zeros(count, target.columns)?;
        gemm(weights.view_mut(), Update::Replace, middle, along.view(), crew)?;
        let target: MatMut<T> = target.view_mut();
        Ok(gemm(target, Update::Subtract, (vectors.view(), Conj::No), weights.view(), crew)?)
    }
}
