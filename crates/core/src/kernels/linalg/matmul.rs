//! The matrix product: picks a loop for the sizes and the dtype, and spreads it over threads.

use faer::traits::ComplexField;
use faer::{Conj, MatMut};

use super::gemm::{Crew, Update, WORTH_THREADS, gemm};
use super::loops::{NARROW, ROWS_AT_ONCE, dot, multiply};
use super::matrix::{Matrix, Stack, Vector};
use crate::array::rules::Product;
use crate::array::{Array, Context, DType, Order, with_element};
use crate::budget::{Result, fault};
use crate::kernels::elementwise::{copy, without_gaps};
use crate::kernels::math::Arithmetic;
use crate::kernels::parallel::{Progress, TASK, for_each, for_each_piece};

/// Up to this many multiplications for each matrix, our own loops beat a call of faer.
const TINY: usize = 8 * 8 * 8;
/// Multiplications in a task of our own loops.
const LOOP_TASK: usize = 4 * TASK;

/// The dtype in which a product is computed. Integers wrap alike in any wider type.
#[inline]
pub fn matmul_dtype(result: DType) -> DType {
    match result {
        DType::I8 | DType::U8 | DType::I16 | DType::U16 | DType::U32 => DType::I32,
        DType::U64 => DType::I64,
        DType::F16 => DType::F32,
        other => other,
    }
}

/// One product of matrices that faer can view, into C order.
type Gemm<T> = fn(Matrix<T>, Matrix<T>, &mut [T], Crew) -> Progress;

/// The operands and the result have the dtype from [`matmul_dtype`].
pub fn matmul(a: &Array, b: &Array, product: &Product) -> Result<Array> {
    let dtype = a.dtype();
    if product.inner == 0 || product.output.size() == 0 {
        return Array::zeros(a.context(), dtype, &product.output.shape);
    }
    let a = &*without_gaps(a)?;
    let b = &*without_gaps(b)?;
    with_element!(dtype, T in [F32, F64, C64, C128] => matmul_as::<T>(a, b, product, Some(on_faer::<T>)), else
        with_element!(dtype, T in [Bool, I32, I64] => matmul_as::<T>(a, b, product, None), else
            Err(fault!(Runtime, "no matrix product is compiled for {dtype}"))))
}

/// [`matmul`] without its preparations, for concrete matrices and vectors of `float64` whose product is tiny and
/// is no single number.
pub fn tiny_product(a: &Array, b: &Array) -> Option<Result<Array>> {
    let (sizes, inner, ndim) = match (a.shape(), b.shape()) {
        (&[rows, inner], &[other, columns]) if inner == other => ([rows, columns], inner, 2),
        (&[len, inner], &[other]) | (&[inner], &[other, len]) if inner == other => ([len, 1], inner, 1),
        _ => return None,
    };
    let size = sizes[0].saturating_mul(sizes[1]);
    let is_usable = |array: &Array| array.dtype() == DType::F64;
    let is_tiny = size > 1 && (1..=TINY).contains(&size.saturating_mul(inner));
    if !(is_tiny && is_usable(a) && is_usable(b)) {
        return None;
    }
    let left = a.elements::<f64>().ok()?;
    let right = b.elements::<f64>().ok()?;
    Some(Array::build(a.context(), &sizes[..ndim], |out| {
        multiply(Matrix::new(&left, a.layout(), Vector::Row), Matrix::new(&right, b.layout(), Vector::Column), out);
        Ok(())
    }))
}

/// The product of two vectors that are too short for threads.
#[inline]
pub fn packed_dot(a: &[f64], b: &[f64]) -> f64 {
    dot(Matrix::column_major(a, a.len(), 1).transposed(), Matrix::column_major(b, b.len(), 1))
}

fn on_faer<T: Arithmetic + ComplexField>(a: Matrix<T>, b: Matrix<T>, out: &mut [T], crew: Crew) -> Progress {
    let (Some(left), Some(right)) = (a.to_faer(), b.to_faer()) else {
        multiply(a, b, out);
        return Ok(());
    };
    let out = MatMut::from_row_major_slice_mut(out, a.rows, b.columns);
    gemm(out, Update::Replace, (left, Conj::No), right, crew)
}

/// A copy of the operand, if its strides would slow a large product down.
fn repacked<T: Arithmetic>(operand: &Array, vector: Vector) -> Result<Option<Array>> {
    let elements = operand.elements::<T>()?;
    let matrix = Stack::new(&elements, operand.layout(), &[], vector).first;
    let is_fit = match (matrix.rows, matrix.columns) {
        (1, _) => matrix.has_packed_rows(),
        (_, 1) => matrix.transposed().has_packed_rows(),
        _ => matrix.to_faer().is_some(),
    };
    (!is_fit).then(|| copy(operand, T::DTYPE, Order::C)).transpose()
}

fn matmul_as<T: Arithmetic>(a: &Array, b: &Array, product: &Product, large: Option<Gemm<T>>) -> Result<Array> {
    let context = a.context();
    let &Product { rows, inner, columns, .. } = product;
    let is_one_dot = product.output.size() == 1;
    let is_tiny = rows.saturating_mul(inner).saturating_mul(columns) <= TINY;
    // A dot product reads each element once, as a copy would.
    let copies = match is_one_dot || is_tiny {
        true => [None, None],
        false => [repacked::<T>(a, Vector::Row)?, repacked::<T>(b, Vector::Column)?],
    };
    let a = copies[0].as_ref().unwrap_or(a);
    let b = copies[1].as_ref().unwrap_or(b);
    let elements = [a.elements::<T>()?, b.elements::<T>()?];
    let a = Stack::new(&elements[0], a.layout(), &product.batch, Vector::Row);
    let b = Stack::new(&elements[1], b.layout(), &product.batch, Vector::Column);
    Array::build(context, &product.output.shape, |out: &mut [T]| {
        if is_one_dot {
            return long_dot(context, a.first, b.first).map(|total| out[0] = total);
        }
        if product.batch.is_empty() && out.len().saturating_mul(inner) <= TINY {
            multiply(a.first, b.first, out);
            return Ok(());
        }
        // A stack times one matrix is one tall product, if the stack's rows step evenly.
        let (a, b) = match a.joined().filter(|tall| b.is_repeated() && tall.to_faer().is_some()) {
            Some(tall) => (tall.into(), b.first.into()),
            None => (a, b),
        };
        let rows = a.first.rows;
        let work = (rows * columns).saturating_mul(inner);
        let has_vector = rows == 1 || columns == 1;
        let is_narrow = inner <= NARROW && columns <= NARROW;
        let suits_faer = work > TINY && !has_vector && !is_narrow;
        match large.filter(|_| suits_faer) {
            Some(large) => spread_gemm(context, &a, &b, out, large),
            // One row times a matrix is cut along the matrix, as its transpose would be.
            None if rows == 1 && out.len() == columns => {
                spread_loops(context, &b.first.transposed().into(), &a.first.transposed().into(), out)
            }
            None => spread_loops(context, &a, &b, out),
        }
    })
}

/// Adds fixed pieces, so that the thread count changes nothing.
fn long_dot<T: Arithmetic>(context: &Context, row: Matrix<T>, column: Matrix<T>) -> Result<T> {
    let len = row.columns;
    if len <= LOOP_TASK {
        return Ok(dot(row, column));
    }
    let mut sums = context.budget.try_vec(len.div_ceil(LOOP_TASK))?;
    sums.resize(len.div_ceil(LOOP_TASK), T::default());
    for_each_piece(context, &mut sums, 1, |piece, sum| {
        let first = piece * LOOP_TASK;
        let count = LOOP_TASK.min(len - first);
        sum[0] = dot(row.transposed().row_range(first, count).transposed(), column.row_range(first, count));
    })?;
    Ok(sums.into_iter().fold(T::default(), T::plus))
}

/// The sum of the squares of packed elements.
pub fn sum_of_squares(context: &Context, elements: &[f64]) -> Result<f64> {
    let column = Matrix::column_major(elements, elements.len(), 1);
    long_dot(context, column.transposed(), column)
}

/// A task is a run of rows of the result, which may span several matrices.
fn spread_loops<T: Arithmetic>(context: &Context, a: &Stack<T>, b: &Stack<T>, out: &mut [T]) -> Result<()> {
    /// A matrix that is read down its columns needs runs this long to use the memory well.
    const COLUMN_RUN: usize = 512;
    let rows = a.first.rows;
    let columns = b.first.columns;
    let fewest_rows = if columns == 1 && !a.first.has_packed_rows() { COLUMN_RUN.min(rows) } else { 1 };
    let rows_in_task = (LOOP_TASK / (a.first.columns * columns)).max(fewest_rows);
    let rows_in_task = if columns == 1 { rows_in_task.next_multiple_of(ROWS_AT_ONCE) } else { rows_in_task };
    for_each_piece(context, out, rows_in_task * columns, |first, mut out| {
        let mut number = first / columns / rows;
        let mut row = first / columns % rows;
        while !out.is_empty() {
            let whole = (rows - row) * columns;
            let count = if whole <= out.len() { rows - row } else { out.len() / columns };
            let (run, rest) = out.split_at_mut(count * columns);
            multiply(a.get(number).row_range(row, count), b.get(number), run);
            out = rest;
            number += 1;
            row = 0;
        }
    })
}

/// Threads go across a batch that has enough matrices for them, and else into each product.
fn spread_gemm<T: Arithmetic>(
    context: &Context,
    a: &Stack<T>,
    b: &Stack<T>,
    out: &mut [T],
    large: Gemm<T>,
) -> Result<()> {
    let size = a.first.rows * b.first.columns;
    let work = size.saturating_mul(a.first.columns);
    let count = out.len() / size;
    let run = |first: usize, out: &mut [T], crew| {
        (first..).zip(out.chunks_exact_mut(size)).try_for_each(|(at, out)| large(a.get(at), b.get(at), out, crew))
    };
    if work >= WORTH_THREADS && count < 2 * context.threads() {
        let crew = Crew::shared(context);
        return crew.run(|| run(0, out, crew)).map_err(|stop| context.budget.stop(stop));
    }
    let crew = Crew::alone(context);
    let in_task = (WORTH_THREADS / 2).div_ceil(work);
    let tasks = out.chunks_mut(in_task * size).enumerate();
    for_each(context, tasks, || (), |(), (task, out)| run(task * in_task, out, crew))
}
