//! The matrix product: picks a loop for the sizes and the dtype, and spreads it over threads.

use faer::traits::ComplexField;
use faer::{Conj, MatMut};

use super::gemm::{Crew, Update, WORTH_THREADS, gemm, upper_gram};
use super::lanes::Lanes;
use super::loops::{ROWS_AT_ONCE, multiply, multiply_each, multiply_plainly, suits_dots};
use super::matrix::{Matrix, Stack, Vector, for_each_below_diagonal};
use crate::array::rules::Product;
use crate::array::{Array, Context, DType, Element, Order, with_element};
use crate::budget::{Result, fault};
use crate::kernels::elementwise::{copy, without_gaps};
use crate::kernels::parallel::{Progress, TASK, evened, for_each, for_each_piece};

/// Up to this many multiplications for each matrix, no preparation pays.
pub const TINY: usize = 8 * 8 * 8;
/// Multiplications in a task of our own loops.
const LOOP_TASK: usize = 2 * TASK;
/// A piece of a sum has at least this many terms, so that adding the pieces up costs little.
const FEWEST_TERMS: usize = 128;
/// A result with no more rows and columns can be summed in pieces.
const MOST_SUMMED_APART: usize = 64;
/// A right operand of this size stays near enough for our own loops to read it again and again.
const CACHED_BYTES: usize = 16 << 10;
/// From this side, computing one triangle of a symmetric product saves time.
const WORTH_TRIANGLE: usize = 48;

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

/// [`matmul`] without its preparations, for concrete matrices and vectors of one dtype whose product is tiny.
#[inline]
pub fn tiny_product(a: &Array, b: &Array) -> Option<Result<Array>> {
    let (sizes, inner, ndim) = match (a.shape(), b.shape()) {
        (&[rows, inner], &[other, columns]) if inner == other => ([rows, columns], inner, 2),
        (&[len, inner], &[other]) | (&[inner], &[other, len]) if inner == other => ([len, 1], inner, 1),
        (&[inner], &[other]) if inner == other => ([1, 1], inner, 0),
        _ => return None,
    };
    let work = sizes[0].saturating_mul(sizes[1]).saturating_mul(inner);
    if !(1..=TINY).contains(&work) || a.dtype() != b.dtype() {
        return None;
    }
    let shape = &sizes[..ndim];
    // For so little work, a plain loop is quicker than casts to a wider type and back.
    with_element!(a.dtype(), T in [F32, F64, C64, C128, Bool, I32, I64] => tiny_as::<T>(a, b, shape, multiply), else
        with_element!(a.dtype(), T in [I8, U8, I16, U16, U32, U64] => tiny_as::<T>(a, b, shape, multiply_plainly), else None))
}

/// A matrix that is no array's. A vector is one row on the left and one column on the right, with a stride of 0 across.
pub struct Factor<'a> {
    pub bytes: &'a [u8],
    /// In elements, as the strides are.
    pub offset: usize,
    pub shape: [usize; 2],
    pub strides: [isize; 2],
}

/// The bits of [`matmul`] in C order, for a product that is [`TINY`] or is of two vectors too short for threads. No side
/// is empty, and `dtype` is its own [`matmul_dtype`].
pub fn short_product(dtype: DType, a: &Factor, b: &Factor, out: &mut [u8]) {
    fn matrix<'a, T: Element>(factor: &Factor<'a>) -> Matrix<'a, T> {
        Matrix::strided(bytemuck::cast_slice(factor.bytes), factor.offset, factor.shape, factor.strides)
    }
    with_element!(dtype, T in [F32, F64, C64, C128, Bool, I32, I64] =>
        multiply(matrix::<T>(a), matrix(b), bytemuck::cast_slice_mut(out)), else ())
}

#[inline(always)]
fn tiny_as<T: Element>(
    a: &Array,
    b: &Array,
    shape: &[usize],
    multiply: impl Fn(Matrix<T>, Matrix<T>, &mut [T]),
) -> Option<Result<Array>> {
    let left = a.elements::<T>().ok()?;
    let right = b.elements::<T>().ok()?;
    Some(Array::build(a.context(), shape, |out| {
        multiply(Matrix::new(&left, a.layout(), Vector::Row), Matrix::new(&right, b.layout(), Vector::Column), out);
        Ok(())
    }))
}

fn on_faer<T: Lanes + ComplexField>(a: Matrix<T>, b: Matrix<T>, out: &mut [T], crew: Crew) -> Progress {
    let (Some(left), Some(right)) = (a.to_faer(), b.to_faer()) else {
        multiply(a, b, out);
        return Ok(());
    };
    if a.rows >= WORTH_TRIANGLE && a.is(b.transposed()) {
        upper_gram(out, left, crew)?;
        for_each_below_diagonal(a.rows, |row, column| out[row * a.rows + column] = out[column * a.rows + row]);
        return Ok(());
    }
    let out = MatMut::from_row_major_slice_mut(out, a.rows, b.columns);
    gemm(out, Update::Replace, (left, Conj::No), right, crew)
}

/// Whether faer makes a product of these sizes sooner than our own loops do. It first packs its operands, which pays
/// only if their elements are used many times.
fn suits_faer(dtype: DType, rows: usize, inner: usize, columns: usize) -> bool {
    let row_bytes = columns * dtype.size();
    let is_narrow = row_bytes <= 96 || rows == 1;
    // Our loops share a long sum among threads, which faer does not.
    let is_deep = rows.max(columns) <= MOST_SUMMED_APART && inner >= 2 * FEWEST_TERMS;
    dtype.is_inexact() && !is_narrow && !is_deep && inner.saturating_mul(row_bytes) > CACHED_BYTES
}

/// The operand with its matrices laid out in C order, or if `by_columns` in Fortran's.
fn repacked(operand: &Array, by_columns: bool) -> Result<Array> {
    let last = operand.ndim() - 1;
    if !by_columns || last == 0 {
        return copy(operand, operand.dtype(), Order::C);
    }
    copy(&operand.swap_axes(last - 1, last)?, operand.dtype(), Order::C)?.swap_axes(last - 1, last)
}

/// Copies of the operands whose strides would slow a product down, where they are read often enough to repay that.
fn faster_operands<T: Lanes>(a: &Array, b: &Array, product: &Product) -> Result<[Option<Array>; 2]> {
    let &Product { rows, inner, columns, .. } = product;
    let elements = [a.elements::<T>()?, b.elements::<T>()?];
    let left = Matrix::new(&elements[0], a.layout(), Vector::Row);
    let right = Matrix::new(&elements[1], b.layout(), Vector::Column);
    let copied = |operand, is_needed: bool, by_columns| is_needed.then(|| repacked(operand, by_columns)).transpose();
    if suits_faer(T::DTYPE, rows, inner, columns) {
        return Ok([copied(a, left.to_faer().is_none(), false)?, copied(b, right.to_faer().is_none(), false)?]);
    }
    // A task may read all of `b` without polling, which only the memory for a copy bounds.
    let size = inner.saturating_mul(columns);
    let is_far_broadcast = columns > 1 && size > elements[1].len().max(LOOP_TASK);
    let has_packed_columns = right.transposed().has_packed_rows();
    let uses = product.output.size().saturating_mul(inner) / b.size();
    let is_reused = uses >= 4 * ROWS_AT_ONCE && (uses > rows || b.ndim() <= 2);
    let by_dots = suits_dots::<T>(inner, columns) && left.has_packed_rows();
    let is_fit = if by_dots { has_packed_columns } else { right.has_packed_rows() };
    // Tiles pack each matrix for themselves, in memory that is not charged.
    let is_large_for_tiles = rows > 1 && columns > 1 && size > TASK / 4;
    let is_row_for_dots = rows == 1 && columns >= 4 * ROWS_AT_ONCE && has_packed_columns;
    Ok([
        copied(a, is_row_for_dots && !left.has_packed_rows(), false)?,
        copied(b, is_far_broadcast || ((is_reused || is_large_for_tiles) && !is_fit), by_dots)?,
    ])
}

fn matmul_as<T: Lanes>(a: &Array, b: &Array, product: &Product, large: Option<Gemm<T>>) -> Result<Array> {
    let context = a.context();
    let &Product { inner, columns, .. } = product;
    let is_tiny = product.output.size().saturating_mul(inner) <= TINY;
    let copies = if is_tiny { [None, None] } else { faster_operands::<T>(a, b, product)? };
    let a = copies[0].as_ref().unwrap_or(a);
    let b = copies[1].as_ref().unwrap_or(b);
    let elements = [a.elements::<T>()?, b.elements::<T>()?];
    let a = Stack::new(&elements[0], a.layout(), &product.batch, Vector::Row);
    let b = Stack::new(&elements[1], b.layout(), &product.batch, Vector::Column);
    Array::build(context, &product.output.shape, |out: &mut [T]| {
        if is_tiny {
            multiply_each(&a, &b, 0, out);
            return Ok(());
        }
        // A stack times one matrix is one tall product, if the stack's rows step evenly.
        let (a, b) = match a.joined().filter(|_| b.is_repeated()) {
            Some(tall) => (tall.into(), b.first.into()),
            None => (a, b),
        };
        let can_use_faer = || a.first.to_faer().is_some() && b.first.to_faer().is_some();
        match large.filter(|_| suits_faer(T::DTYPE, a.first.rows, inner, columns) && can_use_faer()) {
            Some(large) => spread_gemm(context, &a, &b, out, large),
            None => spread_loops(context, &a, &b, out),
        }
    })
}

/// The time that our own loops take for a product, where 1 is a term of a long dot product.
fn cost<T>(rows: usize, inner: usize, columns: usize) -> usize {
    // A term for a whole register of columns takes a few times as long as that.
    let term = if columns == 1 { 1 } else { columns.min(3 * (columns * size_of::<T>()).div_ceil(64)) };
    // Starting on a row costs about as much as a few more terms.
    rows.saturating_mul(inner + 4).saturating_mul(if rows == 1 { columns } else { term })
}

/// Threads go across a batch of small products, and else into each product.
fn spread_loops<T: Lanes>(context: &Context, a: &Stack<T>, b: &Stack<T>, out: &mut [T]) -> Result<()> {
    /// Starting on a matrix costs about as much as this many multiplications.
    const START: usize = 64;
    let size = a.first.rows * b.first.columns;
    let work = cost::<T>(a.first.rows, a.first.columns, b.first.columns);
    if work <= LOOP_TASK {
        let piece = evened((LOOP_TASK / (work + START)).max(1), out.len() / size) * size;
        return for_each_piece(context, out, piece, |first, out| multiply_each(a, b, first / size, out));
    }
    (0..).zip(out.chunks_mut(size)).try_for_each(|(at, out)| spread_one(context, a.get(at), b.get(at), out))
}

/// Cuts one product so that each task reads its own stretch of the larger operand.
fn spread_one<T: Lanes>(context: &Context, a: Matrix<T>, b: Matrix<T>, out: &mut [T]) -> Result<()> {
    if a.rows == 1 && b.columns > 1 {
        // A result of one row is also its own transpose.
        return spread_one(context, b.transposed(), a.transposed(), out);
    }
    let has_few_results = a.rows.max(b.columns) <= MOST_SUMMED_APART && a.columns >= 4 * a.rows;
    let adds_up_columns = b.columns == 1 && !a.has_packed_rows();
    if (has_few_results || adds_up_columns) && a.columns >= 2 * FEWEST_TERMS {
        return spread_terms(context, a, b, out);
    }
    let work_in_row = cost::<T>(ROWS_AT_ONCE, a.columns, b.columns) / ROWS_AT_ONCE;
    let rows_in_task = evened(LOOP_TASK.div_ceil(work_in_row), a.rows).next_multiple_of(ROWS_AT_ONCE);
    for_each_piece(context, out, rows_in_task * b.columns, |first, out| {
        multiply(a.row_range(first / b.columns, out.len() / b.columns), b, out);
    })
}

/// Cuts each sum into pieces. Their sizes are fixed, so the thread count changes nothing.
fn spread_terms<T: Lanes>(context: &Context, a: Matrix<T>, b: Matrix<T>, out: &mut [T]) -> Result<()> {
    /// Each piece keeps a whole result of its own.
    const MOST_PIECES: usize = 256;
    let size = out.len();
    let work_in_term = cost::<T>(a.rows, FEWEST_TERMS, b.columns) / FEWEST_TERMS;
    let fewest = FEWEST_TERMS.max(a.columns / MOST_PIECES);
    let terms = evened((LOOP_TASK / work_in_term).max(fewest), a.columns).next_multiple_of(16);
    let pieces = a.columns.div_ceil(terms);
    let mut partial = context.budget.try_vec(pieces.saturating_mul(size))?;
    partial.resize(pieces * size, T::default());
    for_each_piece(context, &mut partial, size, |first, sums| {
        let first = first / size * terms;
        let count = terms.min(a.columns - first);
        multiply(a.column_range(first, count), b.row_range(first, count), sums);
    })?;
    out.fill(T::default());
    for sums in partial.chunks(size) {
        out.iter_mut().zip(sums).for_each(|(out, &sum)| *out = out.plus(sum));
    }
    Ok(())
}

/// Threads go across a batch that has enough matrices for them, and else into each product.
fn spread_gemm<T: Lanes>(context: &Context, a: &Stack<T>, b: &Stack<T>, out: &mut [T], large: Gemm<T>) -> Result<()> {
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
