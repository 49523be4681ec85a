//! The eigenvalues and eigenvectors of any square matrix, and of a pencil of two.

mod balance;
mod bulge;
mod multishift;
mod pair;
mod qz;
mod reorder;
mod schur;
mod vectors;

use num_complex::Complex64;

use self::qz::Pencil;
use self::schur::Schur;
use self::vectors::{Origin, Ratio, Side, Triangles};
use super::batch::{Batch, Outcome, Outputs, room_for, typed};
use super::dense::Dense;
use super::field::{Field, bring_into_range, check_finite, normalize, scale};
use super::matrix::{Matrix, Stack};
use super::scratch::{Scratch, padded_room};
use super::{condense, householder};
use crate::budget::Result;

pub fn of_matrix<T: Field>(batch: &Batch, a: &Stack<T>, left: bool, right: bool) -> Result<Outputs> {
    let side = a.first.rows;
    let basis_size = if left || right { side * side } else { 0 };
    let room = |threads: usize| {
        let reduction = side + condense::room(side, threads) + householder::room(side, side);
        let stages = reduction.max(multishift::room(side, threads)).max(2 * basis_size);
        room_for::<T>(&[padded_room(side, side), basis_size, stages, 6 * side])
    };
    batch.run(batch.elimination_work().saturating_mul(4), &room, &|number, [w, first, second], mut scratch, crew| {
        let a = a.get(number);
        let order = scratch.indices(side)?;
        let core = balance::isolate(order, |row, column| !a.at(row, column).is_zero(), scratch.lend())?;
        let mut h = reordered(a, 0, order, &mut scratch)?;
        let mut size = bring_into_range(h.elements());
        let weights = scratch.vector(side)?;
        weights.fill(1.0);
        balance::equilibrate(&mut h, core, weights, scratch.lend(), crew)?;
        size *= bring_into_range(h.elements());
        let mut basis = scratch.basis(side, left || right)?;
        condense::hessenberg(&mut h, &mut basis, scratch.lend(), crew)?;
        let mut schur = Schur { h, basis };
        schur.iterate(scratch.lend(), crew)?;
        let w = typed(w);
        schur.write_values(w);
        let values = scratch.vector(side)?;
        for (value, w) in values.iter_mut().zip(w) {
            *value = Ratio { alpha: *w, beta: 1.0 };
            *w *= size;
        }
        let mut triangles = Triangles { a: schur.h, b: None, values };
        let origin = Origin { order, weights };
        for (side, out) in wanted_sides(left, right).zip([first, second]) {
            triangles.write_vectors(side, &schur.basis, &origin, typed(out), scratch.lend(), crew)?;
        }
        Ok(())
    })
}

/// The Schur form, and its basis.
pub fn triangular_form<T: Field>(batch: &Batch, a: &Stack<T>) -> Result<Outputs> {
    let side = a.first.rows;
    let room = |threads: usize| {
        let reduction = side + condense::room(side, threads) + householder::room(side, side);
        room_for::<T>(&[padded_room(side, side), side * side, reduction.max(multishift::room(side, threads)), 6 * side])
    };
    batch.run(batch.elimination_work().saturating_mul(4), &room, &|number, [form, vectors, _], mut scratch, crew| {
        let a = a.get(number);
        let order = scratch.indices(side)?;
        balance::isolate(order, |row, column| !a.at(row, column).is_zero(), scratch.lend())?;
        let mut h = reordered(a, 0, order, &mut scratch)?;
        let size = bring_into_range(h.elements());
        let mut basis = scratch.basis(side, true)?;
        condense::hessenberg(&mut h, &mut basis, scratch.lend(), crew)?;
        let mut schur = Schur { h, basis };
        schur.iterate(scratch.lend(), crew)?;
        scale(schur.h.elements(), size);
        let [form, vectors] = [form, vectors].map(typed::<T>);
        for (row, &origin) in order.iter().enumerate() {
            for column in 0..side {
                form[row * side + column] = schur.h[(row, column)];
                vectors[origin * side + column] = schur.basis[(row, column)];
            }
        }
        Ok(())
    })
}

/// Each matrix of `both` is the two of a pencil, side by side.
pub fn of_pencil<T: Field>(batch: &Batch, both: &Stack<T>, left: bool, right: bool) -> Result<Outputs> {
    let side = both.first.rows;
    let bases = usize::from(left) + usize::from(right);
    let stages = (side + householder::room(side, side)).max(if bases > 0 { 2 * side * side } else { 0 });
    let room = |_| room_for::<T>(&[2 * padded_room(side, side), bases * side * side, stages, 6 * side]);
    batch.run(batch.elimination_work().saturating_mul(8), &room, &|number, [w, first, second], mut scratch, crew| {
        let both = both.get(number);
        let order = scratch.indices(side)?;
        let is_linked = |row, column| !both.at(row, column).is_zero() || !both.at(row, side + column).is_zero();
        let core = balance::isolate(order, is_linked, scratch.lend())?;
        let mut a = reordered(both, 0, order, &mut scratch)?;
        let mut b = reordered(both, side, order, &mut scratch)?;
        let a_size = normalize(a.elements());
        let b_size = normalize(b.elements());
        let mut pencil = Pencil { a, b, left: scratch.basis(side, left)?, right: scratch.basis(side, right)? };
        let values = scratch.vector(side)?;
        pencil.reduce(scratch.lend(), crew)?;
        pencil.iterate(core, values, crew)?;
        let (alphas, betas) = typed::<Complex64>(w).split_at_mut(side);
        for (at, value) in values.iter().enumerate() {
            alphas[at] = value.alpha * a_size;
            betas[at] = (value.beta * b_size).into();
        }
        let weights = scratch.vector(side)?;
        weights.fill(1.0);
        let mut triangles = Triangles { a: pencil.a, b: Some(pencil.b), values };
        for (side, out) in wanted_sides(left, right).zip([first, second]) {
            let basis = if side == Side::Left { &pencil.left } else { &pencil.right };
            triangles.write_vectors(side, basis, &Origin { order, weights }, typed(out), scratch.lend(), crew)?;
        }
        Ok(())
    })
}

fn wanted_sides(left: bool, right: bool) -> impl Iterator<Item = Side> {
    left.then_some(Side::Left).into_iter().chain(right.then_some(Side::Right))
}

/// The square of `source` that begins at `first_column`, with its rows and columns in this order.
fn reordered<'a, T: Field>(
    source: Matrix<T>,
    first_column: usize,
    order: &[usize],
    scratch: &mut Scratch<'a>,
) -> Outcome<Dense<'a, T>> {
    let mut square = scratch.padded(order.len(), order.len())?;
    for (at, &column) in order.iter().enumerate() {
        let entries = square.column_mut(at).iter_mut().zip(order);
        entries.for_each(|(entry, &row)| *entry = source.at(row, first_column + column));
    }
    check_finite(square.elements())?;
    Ok(square)
}
