//! The singular value decomposition.
//!
//! A wide matrix is done as its adjoint. The routes, and the shapes at which they change, are LAPACK's, since they
//! decide the signs of the vectors.

pub mod bidiagonal;

use faer::dyn_stack::StackReq;

use self::bidiagonal::{Bases, diagonalize, diagonalize_lower};
use super::batch::{Batch, Outcome, Outputs, room_for, typed};
use super::condense::{self, Band, RightReflectors};
use super::dense::Dense;
use super::divide;
use super::field::{Field, bring_into_range, check_finite, conjugate, fill_identity, scale};
use super::gemm::Crew;
use super::householder::{self, Form, Reflectors, triangularize};
use super::matrix::{Matrix, Stack};
use super::scratch::{Scratch, padded_room};
use crate::array::rules::Basis;
use crate::budget::Result;

pub fn factor<T: Field>(batch: &Batch, a: &Stack<T>, basis: Option<Basis>) -> Result<Outputs> {
    let Matrix { rows, columns, .. } = a.first;
    let short = rows.min(columns);
    let long = rows.max(columns);
    if short == 0 {
        return batch.run(long, &|_| StackReq::EMPTY, &|_, [_, u, vh], _, _| {
            fill_identity::<T>(typed(u), rows);
            fill_identity::<T>(typed(vh), columns);
            Ok(())
        });
    }
    let is_wide = rows < columns;
    let vectors_for = |side| basis.map_or(0, |basis| basis.count(side, short));
    let left = vectors_for(rows);
    let right = vectors_for(columns);
    let room = |threads: usize| {
        let square = if is_oblong::<T>(long, short) { padded_room(short, short) } else { 0 };
        let reduced = if square > 0 { short } else { long };
        let vectors = if basis.is_some() { short * short } else { 0 };
        let own = room_for::<T>(&[padded_room(long, short), square, 6 * short, rows * left, vectors]);
        let reduction = condense::room(reduced, threads).max(householder::room(long, short.max(left).max(right)));
        let iteration = if basis.is_some() { 2 * vectors + divide::room(short) } else { 0 };
        own.and(room_for::<T>(&[reduction]).or(room_for::<f64>(&[iteration])))
    };
    batch.run(batch.elimination_work().saturating_mul(4), &room, &|number, [s, u_out, vh], mut scratch, crew| {
        let mut tall = scratch.padded(long, short)?;
        if is_wide {
            tall.fill_packed(|elements| a.get(number).write_rows(elements));
            conjugate(tall.elements());
        } else {
            tall.fill_packed(|elements| a.get(number).write_columns(elements));
        }
        check_finite(tall.elements())?;
        let size = bring_into_range(tall.elements());
        let mut u = scratch.identity(if basis.is_some() { rows } else { 0 }, left)?;
        // By columns, V lies as its transpose does by rows.
        fill_identity::<T>(typed(vh), columns);
        let mut v = Dense::new(typed::<T>(vh), if basis.is_some() { columns } else { 0 }, right);
        let values = typed(s);
        let factors = match is_wide {
            true => Factors { values, long: v.column_range(0..right), short: u.column_range(0..left) },
            false => Factors { values, long: u.column_range(0..left), short: v.column_range(0..right) },
        };
        if is_oblong::<T>(long, short) {
            through_triangle(tall, factors, is_wide, scratch, crew)?;
        } else {
            through_band(tall, factors, is_wide, scratch, crew)?;
        }
        scale(typed::<f64>(s), size);
        u.write_rows(typed(u_out));
        conjugate(v.elements());
        Ok(())
    })
}

/// Whether it saves work to take a QR factorisation first.
fn is_oblong<T: Field>(long: usize, short: usize) -> bool {
    long >= if T::IS_COMPLEX { short * 17 / 9 } else { short * 11 / 6 }
}

/// Where the decomposition of a tall matrix goes. The bases start as identities, or are unwanted.
struct Factors<'a, T> {
    values: &'a mut [f64],
    long: Dense<'a, T>,
    short: Dense<'a, T>,
}

/// `is_adjoint` says that the caller's matrix is the adjoint of `tall`.
fn through_triangle<T: Field>(
    mut tall: Dense<T>,
    factors: Factors<T>,
    is_adjoint: bool,
    mut scratch: Scratch,
    crew: Crew,
) -> Outcome {
    let Factors { values, mut long, mut short } = factors;
    let side = tall.columns;
    let scales = scratch.vector(side)?;
    triangularize(tall.column_range(0..side), scales, scratch.lend(), crew)?;
    let mut triangle = scratch.padded(side, side)?;
    for column in 0..side {
        for (row, &x) in tall.column(column)[..=column].iter().enumerate() {
            if is_adjoint { triangle[(column, row)] = x.conjugate() } else { triangle[(row, column)] = x }
        }
    }
    let corner = long.block(0..side, 0..side);
    let factors = match is_adjoint {
        true => Factors { values, long: short.column_range(0..side), short: corner },
        false => Factors { values, long: corner, short: short.column_range(0..side) },
    };
    through_band(triangle, factors, false, scratch.lend(), crew)?;
    if long.is_wanted() {
        Reflectors { tails: tall, scales }.apply(&mut long, Form::Plain, scratch, crew)?;
    }
    Ok(())
}

fn through_band<T: Field>(
    mut tall: Dense<T>,
    factors: Factors<T>,
    is_adjoint: bool,
    mut scratch: Scratch,
    crew: Crew,
) -> Outcome {
    let Factors { values, mut long, mut short } = factors;
    let side = tall.columns;
    let has_vectors = long.is_wanted();
    let mut band = Band { diagonal: values, beside: scratch.vector(side)? };
    let scales = scratch.vector(side)?;
    let mut right = RightReflectors { tails: scratch.basis(side, has_vectors)?, scales: scratch.vector(side - 1)? };
    condense::bidiagonal(&mut tall, &mut band, scales, &mut right, scratch.lend(), crew)?;
    {
        let mut scratch = scratch.lend();
        let mut bases = Bases { left: scratch.basis(side, has_vectors)?, right: scratch.basis(side, has_vectors)? };
        if is_adjoint {
            diagonalize_lower(&mut band, &mut bases, scratch, crew)?;
        } else {
            diagonalize(&mut band, &mut bases, scratch, crew)?;
        }
        if !has_vectors {
            return Ok(());
        }
        long.copy_from_real(if is_adjoint { &bases.right } else { &bases.left });
        short.copy_from_real(if is_adjoint { &bases.left } else { &bases.right });
    }
    Reflectors { tails: tall, scales }.apply(&mut long, Form::Plain, scratch.lend(), crew)?;
    Reflectors::below_subdiagonal(&mut right.tails, right.scales).apply(&mut short, Form::Plain, scratch, crew)
}
