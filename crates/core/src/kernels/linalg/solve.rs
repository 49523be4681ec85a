//! Linear systems and inverses. A solution is computed in place in its output, which is in C order.

use faer::linalg::triangular_solve as faer_solve;
use faer::{MatMut, MatRef};

use super::batch::{Batch, Failure, Outcome, Outputs, room_for, typed};
use super::field::{Field, fill_identity};
use super::gemm::Crew;
use super::loops::add_multiple;
use super::lu::{self, PANEL};
use super::matrix::{Matrix, Stack};
use crate::array::rules::Triangle;
use crate::budget::Result;

/// With no `b`, gives the inverse.
pub fn general<T: Field>(batch: &Batch, a: &Stack<T>, b: Option<&Stack<T>>) -> Result<Outputs> {
    let side = a.first.rows;
    let width = b.map_or(side, |b| b.first.columns);
    let room = |_| room_for::<T>(&[side * side]).and(room_for::<usize>(&[side]));
    batch.run((side * side).saturating_mul(side + width), &room, &|number, [x, ..], mut scratch, crew| {
        let a = a.get(number);
        let x = typed(x);
        match b {
            Some(b) => b.get(number).write_rows(x),
            None => fill_identity(x, side),
        }
        match side {
            2 => return solve_tiny::<T, 2>(a, x, width),
            3 => return solve_tiny::<T, 3>(a, x, width),
            4 => return solve_tiny::<T, 4>(a, x, width),
            _ => {}
        }
        let lu = scratch.vector(side * side)?;
        let pivots = scratch.vector(side)?;
        a.write_columns(lu);
        lu::factor(lu, side, 0, pivots, crew)?;
        let factors = Matrix::column_major(lu, side, side);
        check_diagonal(factors)?;
        swap_rows(x, width, pivots);
        substitute(factors, x, width, Triangle::Lower, true, crew)?;
        substitute(factors, x, width, Triangle::Upper, false, crew)
    })
}

/// The steps of [`general`], unrolled.
pub fn solve_tiny<T: Field, const SIDE: usize>(a: Matrix<T>, x: &mut [T], width: usize) -> Outcome {
    let mut lu: [[T; SIDE]; SIDE] = std::array::from_fn(|column| std::array::from_fn(|row| a.at(row, column)));
    let mut pivots = [0; SIDE];
    lu::eliminate(lu.as_flattened_mut(), SIDE, SIDE, 0, &mut pivots);
    let factors = Matrix::column_major(lu.as_flattened(), SIDE, SIDE);
    check_diagonal(factors)?;
    for column in 0..width {
        let mut unknowns: [T; SIDE] = std::array::from_fn(|row| x[row * width + column]);
        swap_rows(&mut unknowns, 1, &pivots);
        substitute_by_rows(factors, &mut unknowns, 1, Triangle::Lower, true);
        substitute_by_rows(factors, &mut unknowns, 1, Triangle::Upper, false);
        unknowns.into_iter().enumerate().for_each(|(row, value)| x[row * width + column] = value);
    }
    Ok(())
}

pub fn triangular<T: Field>(
    batch: &Batch,
    a: &Stack<T>,
    b: &Stack<T>,
    triangle: Triangle,
    unit: bool,
) -> Result<Outputs> {
    let side = a.first.rows;
    let width = b.first.columns;
    let is_empty = batch.factors.batch.contains(&0);
    let needs_copy_for_faer = side > PANEL && !is_empty && a.first.to_faer().is_none();
    let copied = if needs_copy_for_faer { side * side } else { 0 };
    let room = |_| room_for::<T>(&[copied]);
    batch.run((side * side).saturating_mul(width), &room, &|number, [x, ..], mut scratch, crew| {
        let mut a = a.get(number);
        let x = typed(x);
        if copied > 0 {
            let copy = scratch.vector(copied)?;
            a.write_columns(copy);
            a = Matrix::column_major(copy, side, side);
        }
        if !unit {
            check_diagonal(a)?;
        }
        b.get(number).write_rows(x);
        substitute(a, x, width, triangle, unit, crew)
    })
}

#[inline(always)]
fn check_diagonal<T: Field>(a: Matrix<T>) -> Outcome {
    (0..a.rows).all(|at| a.at(at, at) != T::default()).then_some(()).ok_or(Failure::Singular)
}

#[inline(always)]
fn swap_rows<T>(x: &mut [T], width: usize, pivots: &[usize]) {
    for (row, &pivot) in pivots.iter().enumerate() {
        (0..width).for_each(|column| x.swap(row * width + column, pivot * width + column));
    }
}

/// Replaces `x` by the solution of the system in one triangle of `a`.
fn substitute<T: Field>(
    a: Matrix<T>,
    x: &mut [T],
    width: usize,
    triangle: Triangle,
    unit: bool,
    crew: Crew,
) -> Outcome {
    let Some(large): Option<MatRef<T>> = a.to_faer().filter(|_| a.rows > PANEL) else {
        substitute_by_rows(a, x, width, triangle, unit);
        return Ok(());
    };
    let par = crew.par_for((a.rows * a.rows).saturating_mul(width));
    let x = match width {
        1 => MatMut::from_column_major_slice_mut(x, a.rows, 1),
        _ => MatMut::from_row_major_slice_mut(x, a.rows, width),
    };
    match (triangle, unit) {
        (Triangle::Lower, true) => faer_solve::solve_unit_lower_triangular_in_place(large, x, par),
        (Triangle::Lower, false) => faer_solve::solve_lower_triangular_in_place(large, x, par),
        (Triangle::Upper, true) => faer_solve::solve_unit_upper_triangular_in_place(large, x, par),
        (Triangle::Upper, false) => faer_solve::solve_upper_triangular_in_place(large, x, par),
    }
    Ok(crew.poll()?)
}

#[inline(always)]
fn substitute_by_rows<T: Field>(a: Matrix<T>, x: &mut [T], width: usize, triangle: Triangle, unit: bool) {
    for step in 0..a.rows {
        let row = if triangle == Triangle::Lower { step } else { a.rows - 1 - step };
        let (above, rest) = x.split_at_mut(row * width);
        let (current, below) = rest.split_at_mut(width);
        let known = if triangle == Triangle::Lower { above } else { below };
        let first = if triangle == Triangle::Lower { 0 } else { row + 1 };
        for at in 0..step {
            add_multiple(current, -a.at(row, first + at), &known[at * width..][..width]);
        }
        if !unit {
            current.iter_mut().for_each(|x| *x = x.over(a.at(row, row)));
        }
    }
}
