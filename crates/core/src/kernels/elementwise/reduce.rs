//! Reduces an expression along axes, without storing it.
//!
//! Where the fastest axis is reduced, each result is a *row*, folded pairwise. Otherwise results are
//! *columns*, and whole rows of them are combined in order. Which elements meet, and in what order,
//! depends only on the shape and the axis order: not on the block size, fusion or the thread count.

use std::ops::Range;
use std::rc::Rc;

use super::fold::{RowKernel, split};
use super::lanes::{Blocks, Reader, Scratch, Space};
use super::program::{Program, SHORTEST_BLOCK};
use super::{Expr, Kernel};
use crate::array::rules::reduced_layout;
use crate::array::{Array, Context, DType, Dims, Order, Scalar};
use crate::budget::{Result, Signal};
use crate::kernels::parallel::{self, Progress, TASK};

/// A long reduction with few results is cut into at most this many parts, for threads to share.
const MOST_PARTS: usize = 64;

/// A binary ufunc's loop for one dtype.
#[derive(Clone, Copy)]
pub struct Reducer {
    pub dtype: DType,
    pub combine: Kernel,
    pub rows: Option<RowKernel>,
    /// Whether the order of the elements matters only to rounding.
    pub is_reorderable: bool,
}

impl Reducer {
    pub fn combine_scalars(&self, a: Scalar, b: Scalar) -> Scalar {
        let mut result = Scalar::zero(self.dtype);
        (self.combine)(&[a.bytes(), b.bytes(), &[]], result.bytes_mut());
        result
    }
}

/// Reduces `expr`, which has the reducer's dtype, along `axes`, none of which is empty. They stay
/// in the result, with size 1.
pub fn reduce(context: &Rc<Context>, expr: &Expr, axes: &[usize], reducer: Reducer) -> Result<Array> {
    let layout = expr.layout();
    let result = Array::allocate(context, reduced_layout(reducer.dtype, &layout, axes)?, false)?;
    let results = result.size();
    let size = reducer.dtype.size();
    if results == 0 {
        return Ok(result);
    }
    let moving: Dims = layout.axis_order(Order::Keep).into_iter().filter(|&axis| layout.shape[axis] != 1).collect();
    let (slow, fast) = moving.split_at(moving.iter().rposition(|axis| axes.contains(axis)).map_or(0, |last| last + 1));
    let (reduced, kept): (Dims, Dims) = slow.iter().copied().partition(|axis| axes.contains(axis));
    let space = Space { shape: layout.shape.clone(), order: [&kept[..], &reduced, fast].concat().into() };
    let depth = layout.size() / results;
    let width = fast.iter().map(|&axis| layout.shape[axis]).product();

    let (program, sources) = Program::new(expr, layout.size())?;
    Reader::with(&sources, &space, |reader| {
        let job = Job {
            program: &program,
            reader,
            sources: sources.len(),
            reducer,
            signal: context.budget.signal(),
            block: if program.is_a_load() && reader.is_packed() { 2 * TASK } else { program.cuts().block },
            depth,
            width,
        };
        let out = &mut result.bytes_mut()?[..results * size];
        match reducer.rows.filter(|_| width == 1) {
            Some(rows) => job.rows(context, rows, out),
            None => job.columns(context, out),
        }
    })?;
    Ok(result)
}

/// Adds 0.0 to each element of a new array of floats or complex numbers. A sum that starts from zero is never -0.0.
pub fn add_zero(sums: &Array) -> Result<()> {
    let bytes = &mut sums.bytes_mut()?[..sums.size() * sums.dtype().size()];
    match sums.dtype().real() {
        DType::F32 => bytemuck::cast_slice_mut(bytes).iter_mut().for_each(|sum: &mut f32| *sum += 0.0),
        _ => bytemuck::cast_slice_mut(bytes).iter_mut().for_each(|sum: &mut f64| *sum += 0.0),
    }
    Ok(())
}

/// The iteration is `[results / width, depth, width]`, and its middle axis is reduced.
struct Job<'a> {
    program: &'a Program,
    reader: &'a Reader<'a>,
    sources: usize,
    reducer: Reducer,
    signal: Signal<'a>,
    /// The most elements that a worker can give at once.
    block: usize,
    depth: usize,
    width: usize,
}

/// One thread's means of computing blocks of the expression.
struct Worker<'a> {
    job: &'a Job<'a>,
    loads: Scratch,
    registers: Scratch,
    computed: Scratch,
    since_poll: usize,
}

impl Worker<'_> {
    fn block(&mut self, range: Range<usize>) -> Progress<&[u8]> {
        let Job { program, reader, reducer, signal, .. } = self.job;
        self.since_poll += range.len() + 16;
        if self.since_poll > 4 * TASK {
            self.since_poll = 0;
            signal.stop().map_or(Ok(()), Err)?;
        }
        let bytes = range.len() * reducer.dtype.size();
        let mut blocks = Blocks::new();
        reader.load(range, &mut self.loads, &mut blocks);
        if program.is_a_load() {
            return Ok(blocks[0]);
        }
        let out = &mut self.computed.blocks().next().unwrap_or_default()[..bytes];
        program.run(&mut self.registers, &blocks, out);
        Ok(out)
    }

    fn pairwise(&mut self, rows: RowKernel, range: Range<usize>) -> Progress<Scalar> {
        let reducer = self.job.reducer;
        let len = range.len();
        if len > self.job.block {
            let middle = range.start + split(len);
            return Ok(reducer
                .combine_scalars(self.pairwise(rows, range.start..middle)?, self.pairwise(rows, middle..range.end)?));
        }
        let mut result = Scalar::zero(reducer.dtype);
        rows(self.block(range)?, len, result.bytes_mut());
        Ok(result)
    }
}

impl Job<'_> {
    fn worker(&self) -> Worker<'_> {
        let bytes = self.program.cuts().block_bytes;
        let loads = Scratch::new(self.sources, if self.reader.is_packed() { 0 } else { bytes });
        let computed = Scratch::new((!self.program.is_a_load()).into(), bytes);
        Worker { job: self, loads, registers: self.program.registers(), computed, since_poll: 0 }
    }

    fn rows(&self, context: &Rc<Context>, rows: RowKernel, out: &mut [u8]) -> Result<()> {
        let len = self.depth;
        let size = self.reducer.dtype.size();
        let task = self.program.cuts().task;
        if len > task.max(SHORTEST_BLOCK) && out.len() / size < MOST_PARTS {
            return out.chunks_exact_mut(size).enumerate().try_for_each(|(row, out)| {
                self.long_row(context, rows, row * len..(row + 1) * len)
                    .map(|result| out.copy_from_slice(result.bytes()))
            });
        }
        let per_task = task.div_ceil(len);
        let per_block = self.block / len;
        parallel::for_each(
            context,
            out.chunks_mut(per_task * size).enumerate(),
            || self.worker(),
            |worker, (task, out)| {
                for (number, out) in out.chunks_mut(per_block.max(1) * size).enumerate() {
                    let first = (task * per_task + number * per_block.max(1)) * len;
                    match per_block {
                        0 => out.copy_from_slice(worker.pairwise(rows, first..first + len)?.bytes()),
                        _ => rows(worker.block(first..first + out.len() / size * len)?, len, out),
                    }
                }
                Ok(())
            },
        )
    }

    /// Gives the subtrees at one level of the pairwise tree to different threads.
    fn long_row(&self, context: &Context, rows: RowKernel, row: Range<usize>) -> Result<Scalar> {
        let mut parts = vec![(row, Scalar::zero(self.reducer.dtype))];
        while parts.len() < MOST_PARTS && parts[0].0.len() > self.program.cuts().task.max(4 * SHORTEST_BLOCK) {
            let halves = |(range, zero): (Range<usize>, Scalar)| {
                let middle = range.start + split(range.len());
                [(range.start..middle, zero), (middle..range.end, zero)]
            };
            parts = parts.into_iter().flat_map(halves).collect();
        }
        parallel::for_each(
            context,
            parts.iter_mut(),
            || self.worker(),
            |worker, (range, result)| worker.pairwise(rows, range.clone()).map(|folded| *result = folded),
        )?;
        let mut results: Vec<Scalar> = parts.into_iter().map(|part| part.1).collect();
        while results.len() > 1 {
            results = results.chunks_exact(2).map(|pair| self.reducer.combine_scalars(pair[0], pair[1])).collect();
        }
        Ok(results[0])
    }

    fn columns(&self, context: &Rc<Context>, out: &mut [u8]) -> Result<()> {
        let dtype = self.reducer.dtype;
        let results = out.len() / self.reducer.dtype.size();
        let may_split = self.reducer.is_reorderable && results == self.width;
        let parts =
            if may_split { (self.depth * results / (4 * TASK)).min(self.depth / 64).min(MOST_PARTS / 4) } else { 1 };
        if parts <= 1 {
            return self.column_parts(context, self.depth, [out].into_iter());
        }
        let rows_each = self.depth.div_ceil(parts);
        let partial = Array::dirty(context, dtype, &[self.depth.div_ceil(rows_each), results])?;
        let bytes = out.len();
        let total = partial.size() * dtype.size();
        self.column_parts(context, rows_each, partial.bytes_mut()?[..total].chunks_exact_mut(bytes))?;
        out.copy_from_slice(&reduce(context, &Expr::from(&partial), &[0], self.reducer)?.bytes()?[..bytes]);
        Ok(())
    }

    /// Each of `parts` gets all the results for the next `rows_each` rows.
    fn column_parts<'o>(
        &self,
        context: &Context,
        rows_each: usize,
        parts: impl Iterator<Item = &'o mut [u8]>,
    ) -> Result<()> {
        const WIDEST_PIECE: usize = 4096;
        let size = self.reducer.dtype.size();
        let piece = match self.width {
            width @ ..=SHORTEST_BLOCK => width * TASK.div_ceil(width * rows_each),
            width => width.div_ceil(width.div_ceil(WIDEST_PIECE)).max(TASK / rows_each),
        };
        let pieces = parts.enumerate().flat_map(|(part, out)| {
            out.chunks_mut(piece * size).enumerate().map(move |(number, out)| (part, number * piece, out))
        });
        let start = || {
            (
                self.worker(),
                Scratch::new(2, self.width.clamp(SHORTEST_BLOCK, WIDEST_PIECE).min(self.width * self.depth) * size),
            )
        };
        parallel::for_each(
            context,
            pieces.collect::<Vec<_>>().into_iter(),
            start,
            |(worker, totals), (part, mut first, mut out)| {
                let rows = part * rows_each..self.depth.min((part + 1) * rows_each);
                while !out.is_empty() {
                    let group = first / self.width;
                    let column = first % self.width;
                    let count = (self.width - column).min(out.len() / size).min(WIDEST_PIECE);
                    let (now, later) = out.split_at_mut(count * size);
                    self.fold_columns(
                        worker,
                        totals,
                        (group * self.depth + rows.start) * self.width + column,
                        rows.len(),
                        now,
                    )?;
                    (first, out) = (first + count, later);
                }
                Ok(())
            },
        )
    }

    /// Combines `rows` rows, of as many columns as `out` has, from element number `first` on.
    fn fold_columns(
        &self,
        worker: &mut Worker,
        totals: &mut Scratch,
        first: usize,
        rows: usize,
        out: &mut [u8],
    ) -> Progress {
        let size = self.reducer.dtype.size();
        let block = self.block;
        let combine = self.reducer.combine;
        let mut totals = totals.blocks();
        let mut totals =
            Totals { current: totals.next().unwrap_or_default(), next: totals.next().unwrap_or_default(), combine };
        if self.width > SHORTEST_BLOCK {
            for row in 0..rows {
                for offset in (0..out.len() / size).step_by(block) {
                    let start = first + row * self.width + offset;
                    totals.add(
                        offset * size,
                        worker.block(start..start + block.min(out.len() / size - offset))?,
                        row == 0,
                    );
                }
                totals.advance();
            }
            out.copy_from_slice(&totals.current[..out.len()]);
            return Ok(());
        }
        // Many narrow rows are taken as fewer wide ones, whose columns are merged at the end.
        let may_regroup = self.reducer.is_reorderable && rows > SHORTEST_BLOCK;
        let mut stacked = if may_regroup { 1 << (SHORTEST_BLOCK / self.width).ilog2() } else { 1 };
        let wide = stacked * self.width;
        let end = first + rows * self.width;
        for start in (first..end).step_by(block / wide * wide) {
            for (number, row) in
                worker.block(start..end.min(start + block / wide * wide))?.chunks(wide * size).enumerate()
            {
                totals.add(0, row, start == first && number == 0);
                totals.next[row.len()..wide * size].copy_from_slice(&totals.current[row.len()..wide * size]);
                totals.advance();
            }
        }
        while stacked > 1 {
            stacked /= 2;
            let (low, high) = totals.current[..2 * stacked * out.len()].split_at(stacked * out.len());
            combine(&[low, high, &[]], &mut totals.next[..low.len()]);
            totals.advance();
        }
        out.copy_from_slice(&totals.current[..out.len()]);
        Ok(())
    }
}

/// Running results. A kernel cannot write to its input, so there are two copies that take turns.
struct Totals<'a> {
    current: &'a mut [u8],
    next: &'a mut [u8],
    combine: Kernel,
}

impl Totals<'_> {
    #[inline]
    fn add(&mut self, offset: usize, elements: &[u8], is_first: bool) {
        let range = offset..offset + elements.len();
        if is_first {
            self.next[range].copy_from_slice(elements);
        } else {
            (self.combine)(&[&self.current[range.clone()], elements, &[]], &mut self.next[range]);
        }
    }

    fn advance(&mut self) {
        std::mem::swap(&mut self.current, &mut self.next);
    }
}
