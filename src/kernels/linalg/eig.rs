//! The eigenvalues and eigenvectors of any square matrix.

use bytemuck::{cast_slice, cast_slice_mut};
use faer::dyn_stack::MemStack;
use faer::linalg::evd::{evd_cplx, evd_real, evd_scratch};
use faer::{ColMut, MatMut, MatRef, Par};
use num_complex::Complex64;

use super::batch::{Batch, Failure, Outcome, Outputs, room_for, typed};
use super::eigh::wanted;
use super::field::{Field, check_finite, normalize};
use super::gemm::Crew;
use super::loops::add_multiple;
use super::lu;
use super::matrix::{Matrix, Stack};
use crate::budget::Result;

/// The steps on a smaller matrix are too short to share between threads.
const SHARED_FROM: usize = 512;

pub fn factor<T: Field>(batch: &Batch, a: &Stack<T>, left: bool, right: bool) -> Result<Outputs> {
    let side = a.first.rows;
    let sizes = [left, right].map(|is_wanted| if is_wanted { side * side } else { 0 });
    let limited = |par| if side >= SHARED_FROM { par } else { Par::Seq };
    let scratch = |par| {
        let own = room_for::<Complex64>(&[side * side, sizes[0], sizes[1], side, side, side, side * side]);
        let repair = room_for::<Complex64>(&[sizes[0].max(sizes[1])]).and(room_for::<usize>(&[side]));
        own.and(evd_scratch::<T>(side, wanted(left), wanted(right), limited(par), Default::default()).or(repair))
    };
    batch.run(batch.elimination_work().saturating_mul(2), &scratch, &|number, [w, first, second], stack, crew| {
        let (mut copy, stack) = stack.make_with(side * side, |_| T::default());
        let (mut left_basis, stack) = stack.make_with(sizes[0], |_| T::default());
        let (mut right_basis, stack) = stack.make_with(sizes[1], |_| T::default());
        let (mut weights, stack) = stack.make_with(side, |_| 1.0);
        a.get(number).write_columns(&mut copy);
        check_finite(&copy)?;
        let mut size = normalize(&mut copy);
        balance(&mut copy, &mut weights);
        size *= normalize(&mut copy);
        let values = typed::<Complex64>(w);
        solve(&copy, values, [&mut left_basis, &mut right_basis], limited(crew.par), stack)?;
        let (mut vectors, stack) = stack.make_with(side * side, |_| Complex64::default());
        let bases = [(&left_basis[..], -1), (&right_basis[..], 1)].into_iter().filter(|basis| !basis.0.is_empty());
        for ((basis, power), out) in bases.zip([first, second]) {
            unpack(basis, values, &mut vectors);
            if check_finite(&vectors).is_err() {
                replace_overflowed(&copy, values, power < 0, &mut vectors, stack, crew)?;
            }
            for vector in vectors.chunks_exact_mut(side) {
                vector.iter_mut().zip(weights.iter()).for_each(|(x, weight)| *x *= weight.powi(power));
                standardize(vector);
            }
            check_finite(&vectors).map_err(|_| Failure::NoConvergence)?;
            Matrix::column_major(&vectors, side, side).write_rows(typed(out));
        }
        values.iter_mut().for_each(|value| *value *= size);
        Ok(())
    })
}

/// Replaces `a` by `inv(D) a D`, with powers of two on the diagonal of `D` that make each row about as
/// long as its column. Without it, a badly scaled matrix loses its small eigenvalues.
fn balance<T: Field>(a: &mut [T], weights: &mut [f64]) {
    const MOST_SWEEPS: usize = 64;
    const WEIGHTS: std::ops::Range<f64> = 1e-100..1e100;
    let side = weights.len();
    for _ in 0..MOST_SWEEPS {
        let mut is_settled = true;
        for (at, weight) in weights.iter_mut().enumerate() {
            let column: f64 = a[at * side..][..side].iter().map(|x| x.l1_norm()).sum();
            let row: f64 = a[at..].iter().step_by(side).map(|x| x.l1_norm()).sum();
            let factor = ((row.log2() - column.log2()) / 2.0).round().clamp(-64.0, 64.0).exp2();
            let helps = row > 0.0 && column > 0.0 && column * factor + row / factor < 0.9 * (column + row);
            if helps && WEIGHTS.contains(&(*weight * factor)) {
                a[at * side..][..side].iter_mut().for_each(|x| *x = x.scaled(factor));
                a[at..].iter_mut().step_by(side).for_each(|x| *x = x.scaled(factor.recip()));
                (*weight, is_settled) = (*weight * factor, false);
            }
        }
        if is_settled {
            return;
        }
    }
}

/// An empty basis is not computed.
fn solve<T: Field>(a: &[T], values: &mut [Complex64], bases: [&mut [T]; 2], par: Par, stack: &mut MemStack) -> Outcome {
    fn square<T: Field, U: Field>(basis: &mut [T], side: usize) -> Option<MatMut<'_, U>> {
        (!basis.is_empty()).then(|| MatMut::from_column_major_slice_mut(cast_slice_mut(basis), side, side))
    }
    let (side, [left, right]) = (values.len(), bases);
    let outcome = if T::DTYPE.is_complex() {
        let a = MatRef::from_column_major_slice(cast_slice(a), side, side);
        let values = ColMut::from_slice_mut(values).as_diagonal_mut();
        evd_cplx::<f64>(a, values, square(left, side), square(right, side), par, stack, Default::default())
    } else {
        let a = MatRef::from_column_major_slice(cast_slice(a), side, side);
        let (mut re, stack) = stack.make_with(side, |_| 0.0);
        let (mut im, stack) = stack.make_with(side, |_| 0.0);
        let [re_out, im_out] = [&mut re[..], &mut im[..]].map(|part| ColMut::from_slice_mut(part).as_diagonal_mut());
        let outcome =
            evd_real::<f64>(a, re_out, im_out, square(left, side), square(right, side), par, stack, Default::default());
        values.iter_mut().enumerate().for_each(|(at, value)| *value = Complex64::new(re[at], im[at]));
        outcome
    };
    outcome.map_err(|_| Failure::NoConvergence)
}

/// In a real basis, the two columns of a conjugate pair are the real and the imaginary part of its first vector.
fn unpack<T: Field>(basis: &[T], values: &[Complex64], vectors: &mut [Complex64]) {
    let side = values.len();
    vectors.iter_mut().zip(basis).for_each(|(out, x)| *out = Complex64::new(x.re(), x.im()));
    let mut at = 0;
    while at + 1 < side && !T::DTYPE.is_complex() {
        if values[at].im != 0.0 {
            let (first, second) = vectors[at * side..].split_at_mut(side);
            for (x, y) in first.iter_mut().zip(second) {
                x.im = y.re;
                *y = x.conj();
            }
            at += 1;
        }
        at += 1;
    }
}

/// faer's back substitution overflows on a long Jordan chain. Each vector that did is found again by a
/// step of inverse iteration, which is rescaled as it grows.
fn replace_overflowed<T: Field>(
    a: &[T],
    values: &[Complex64],
    is_left: bool,
    vectors: &mut [Complex64],
    stack: &mut MemStack,
    crew: Crew,
) -> Outcome {
    let side = values.len();
    let (mut shifted, stack) = stack.make_with(side * side, |_| Complex64::default());
    let (mut pivots, _) = stack.make_with(side, |_| 0);
    let mut factored = None;
    for (vector, &value) in vectors.chunks_exact_mut(side).zip(values).filter(|pair| check_finite(pair.0).is_err()) {
        if factored.replace(value) != Some(value) {
            for (at, out) in shifted.iter_mut().enumerate() {
                let (row, column) = (at % side, at / side);
                let x = a[if is_left { row * side + column } else { at }].cast::<Complex64>();
                let x = if row == column { x - value } else { x };
                *out = if is_left { x.conj() } else { x };
            }
            lu::factor(&mut shifted, side, 0, &mut pivots, crew)?;
        }
        vector.fill(1.0.into());
        for (at, column) in shifted.chunks_exact(side).enumerate().rev() {
            let unknown =
                vector[at].over(if column[at].norm() < f64::EPSILON { f64::EPSILON.into() } else { column[at] });
            vector[at] = unknown;
            add_multiple(&mut vector[..at], -unknown, column);
            normalize(vector);
        }
        crew.poll()?;
    }
    Ok(())
}

/// Gives a vector length 1 and, unless it is real, a real largest entry.
fn standardize(vector: &mut [Complex64]) {
    normalize(vector);
    let length = vector.iter().map(Complex64::norm_sqr).sum::<f64>().sqrt();
    vector.iter_mut().for_each(|x| *x /= length);
    let largest = (0..vector.len()).rev().max_by(|&a, &b| vector[a].norm_sqr().total_cmp(&vector[b].norm_sqr()));
    if let Some(at) = largest.filter(|&at| vector[at].im != 0.0) {
        let turn = vector[at].conj() / vector[at].norm();
        vector.iter_mut().for_each(|x| *x *= turn);
        vector[at].im = 0.0;
    }
}
