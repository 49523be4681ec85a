//! Reduces an expression along axes, without storing it.
//!
//! Where the fastest axis is reduced, each result is a *row*, folded pairwise. Otherwise results are
//! *columns*, and whole rows of them are combined in order. Which elements meet, and in what order,
//! depends only on the shape and the axis order: not on the block size, fusion or the thread count.

use std::ops::Range;
use std::rc::Rc;

use super::fold::{Fold, RowKernel, split, widening_sums};
use super::lanes::{Blocks, Reader, Space};
use super::program::{Program, SHARED_FROM, SHORTEST_BLOCK};
use super::scratch::Scratch;
use super::{Expr, Kernel, Operation};
use crate::array::rules::reduced_layout;
use crate::array::{Array, Context, DType, Dims, Layout, Order, Raw, Scalar};
use crate::budget::{Result, Signal};
use crate::kernels::parallel::{self, Progress, TASK};

/// A long reduction with few results is cut into at most this many parts, for threads to share.
const MOST_PARTS: usize = 64;
/// The same for columns, where each part has a whole row of results that must be reduced again.
const MOST_COLUMN_PARTS: usize = MOST_PARTS / 4;
const FEWEST_ROWS_IN_PART: usize = 64;
/// The most columns that are combined at once, so that their totals stay in the cache.
const WIDEST_PIECE: usize = 4096;
const ELEMENTS_BETWEEN_POLLS: usize = 4 * TASK;
/// The flags that are searched before threads take part.
const FIRST_SEARCHED: usize = 2048;
/// Fetching a block costs about as much as this many of its elements.
const COST_OF_A_BLOCK: usize = 16;

/// A binary ufunc's loop for one dtype.
#[derive(Clone, Copy)]
pub struct Reducer {
    pub dtype: DType,
    pub combine: Kernel,
    pub on_elements: fn(Raw, Raw, Raw) -> Raw,
    /// Whether `combine` can work in place.
    pub is_versatile: bool,
    pub fold: Option<Fold>,
    /// The kernel of `fold`, if it has one for the dtype.
    pub rows: Option<RowKernel>,
    /// Whether the order of the elements matters only to rounding.
    pub is_reorderable: bool,
}

impl Reducer {
    #[inline(always)]
    pub fn combine_scalars(&self, a: Scalar, b: Scalar) -> Scalar {
        Scalar::from_raw(self.dtype, (self.on_elements)(a.raw(), b.raw(), Raw::default()))
    }

    /// Whether no further element can change a total, as when `any` has met a true one.
    #[inline]
    fn is_decided(&self, total: Scalar) -> bool {
        match self.fold.filter(|_| self.dtype == DType::Bool) {
            Some(Fold::Sum | Fold::Max) => total.is_true(),
            Some(Fold::Product | Fold::Min) => !total.is_true(),
            _ => false,
        }
    }

    /// A kernel that folds rows of a narrower dtype, as they are.
    #[inline]
    pub(super) fn widening_rows(&self, from: DType) -> Option<RowKernel> {
        if self.fold == Some(Fold::Sum) { widening_sums(from, self.dtype) } else { None }
    }

    /// Combines rows as long as `out`, one after another. Unless the kernel is versatile, `spare` has room for one.
    #[inline]
    pub(super) fn combine_rows(&self, rows: &[u8], out: &mut [u8], spare: &mut [u8]) {
        let (first, mut rest) = rows.split_at(out.len());
        match rest.split_off(..out.len()) {
            Some(second) => (self.combine)(&[first, second, &[]], out),
            None => out.copy_from_slice(first),
        }
        while let Some(row) = rest.split_off(..out.len()) {
            if self.is_versatile {
                (self.combine)(&[&[], row, &[]], out);
            } else {
                spare.copy_from_slice(out);
                (self.combine)(&[spare, row, &[]], out);
            }
        }
    }
}

/// The order in which a reduction visits elements: as `[results / width, depth, width]`, of which it reduces the
/// middle axis.
pub(super) struct Iteration {
    /// The axes whose size is not 1, from the slowest.
    pub order: Dims,
    pub depth: usize,
    pub width: usize,
}

impl Iteration {
    pub fn new(layout: &Layout, axes: &[usize]) -> Self {
        let shape = &layout.shape[..];
        let mut moving = layout.axis_order(Order::Keep);
        moving.retain(|&mut axis| shape[axis] != 1);
        // The axes that are faster than every reduced one make the columns. The other kept axes move to the front.
        let after_last_reduced = moving.iter().rposition(|axis| axes.contains(axis)).map_or(0, |last| last + 1);
        let (slow, fast) = moving.split_at_mut(after_last_reduced);
        slow.sort_by_key(|axis| axes.contains(axis));
        let size_of = |axes: &[usize]| axes.iter().map(|&axis| shape[axis]).product();
        Self { depth: size_of(axes), width: size_of(fast), order: moving }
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
    let Iteration { order, depth, width } = Iteration::new(&layout, axes);
    let space = Space::in_order(&layout.shape, order)?;
    let rows = reducer.rows.filter(|_| width == 1);
    let (expr, rows) = match expr {
        Expr::Step(step)
            if let Operation::Cast { from, .. } = step.operation
                && let Some(widening) = rows.and(reducer.widening_rows(from)) =>
        {
            (&step.operands[0], Some(widening))
        }
        _ => (expr, rows),
    };
    let (program, sources) = Program::new(expr, layout.size())?;
    Reader::with(&sources, &space, |reader| {
        let needs_no_scratch = program.is_a_load() && reader.is_packed();
        let job = Job {
            program: &program,
            reader,
            sources: sources.len(),
            reducer,
            signal: context.budget.signal(),
            block: if needs_no_scratch { 2 * TASK } else { program.cuts().block },
            depth,
            width,
        };
        let out = &mut result.bytes_mut()?[..results * size];
        match rows {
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

/// `depth` and `width` are those of the [`Iteration`].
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
        let Job { program, reader, signal, .. } = self.job;
        self.since_poll += range.len() + COST_OF_A_BLOCK;
        if self.since_poll > ELEMENTS_BETWEEN_POLLS {
            self.since_poll = 0;
            signal.poll()?;
        }
        let bytes = range.len() * program.result_size;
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
            let early = self.pairwise(rows, range.start..middle)?;
            if reducer.is_decided(early) {
                return Ok(early);
            }
            let late = self.pairwise(rows, middle..range.end)?;
            return Ok(reducer.combine_scalars(early, late));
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
        let has_few_long_rows = len > task.max(SHORTEST_BLOCK) && out.len() / size < MOST_PARTS;
        if has_few_long_rows {
            for (row, out) in out.chunks_exact_mut(size).enumerate() {
                out.copy_from_slice(self.long_row(context, rows, row * len..(row + 1) * len)?.bytes());
            }
            return Ok(());
        }
        let rows_in_task = task.div_ceil(len);
        let row_fits_block = len <= self.block;
        let rows_at_once = (self.block / len).max(1);
        let fold_task = |worker: &mut Worker, (task, out): (usize, &mut [u8])| {
            for (number, out) in out.chunks_mut(rows_at_once * size).enumerate() {
                let first = (task * rows_in_task + number * rows_at_once) * len;
                if row_fits_block {
                    let row_count = out.len() / size;
                    rows(worker.block(first..first + row_count * len)?, len, out);
                } else {
                    out.copy_from_slice(worker.pairwise(rows, first..first + len)?.bytes());
                }
            }
            Ok(())
        };
        parallel::for_each(context, out.chunks_mut(rows_in_task * size).enumerate(), || self.worker(), fold_task)
    }

    /// Gives the subtrees at one level of the pairwise tree to different threads.
    fn long_row(&self, context: &Context, rows: RowKernel, row: Range<usize>) -> Result<Scalar> {
        if self.reducer.dtype == DType::Bool {
            // A search for a flag usually ends before a thread could join it.
            let start = row.start..row.end.min(row.start + FIRST_SEARCHED);
            let found = self.worker().pairwise(rows, start).map_err(|stop| context.budget.stop(stop))?;
            if self.reducer.is_decided(found) {
                return Ok(found);
            }
        }
        let mut parts = vec![(row, Scalar::zero(self.reducer.dtype))];
        // Well above the length at which a row kernel stops splitting, so that these splits are ones that it makes too.
        let worth_splitting = self.program.cuts().task.max(4 * SHORTEST_BLOCK);
        while parts.len() < MOST_PARTS && parts[0].0.len() > worth_splitting {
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
        let worth_a_thread = self.depth * results / (4 * TASK);
        let most_parts = worth_a_thread.min(self.depth / FEWEST_ROWS_IN_PART).min(MOST_COLUMN_PARTS);
        let parts = if may_split { most_parts } else { 1 };
        if parts <= 1 {
            return self.column_parts(context, self.depth, [out].into_iter());
        }
        let rows_each = self.depth.div_ceil(parts);
        let partial = Array::dirty(context, dtype, &[self.depth.div_ceil(rows_each), results])?;
        let bytes = out.len();
        let total = partial.size() * dtype.size();
        self.column_parts(context, rows_each, partial.bytes_mut()?[..total].chunks_exact_mut(bytes))?;
        let combined = reduce(context, &Expr::from(&partial), &[0], self.reducer)?;
        out.copy_from_slice(&combined.bytes()?[..bytes]);
        Ok(())
    }

    /// Each of `parts` gets all the results for the next `rows_each` rows.
    fn column_parts<'o>(
        &self,
        context: &Context,
        rows_each: usize,
        parts: impl Iterator<Item = &'o mut [u8]>,
    ) -> Result<()> {
        let size = self.reducer.dtype.size();
        // The results in one task.
        let piece = if self.has_narrow_rows() {
            self.width * TASK.div_ceil(self.width * rows_each)
        } else {
            let is_shared = self.width * rows_each * size >= SHARED_FROM && rows_each == self.depth;
            let pieces_in_row = self.width.div_ceil(WIDEST_PIECE).next_multiple_of(if is_shared { 2 } else { 1 });
            self.width.div_ceil(pieces_in_row).max(TASK / rows_each)
        };
        let pieces = parts.enumerate().flat_map(|(part, out)| {
            out.chunks_mut(piece * size).enumerate().map(move |(number, out)| (part, number * piece, out))
        });
        // Narrow rows are stacked up to the shortest block, if there are that many.
        let most_totals = self.width.clamp(SHORTEST_BLOCK, WIDEST_PIECE).min(self.width * self.depth);
        let start = || (self.worker(), Scratch::new(2, most_totals * size));
        let tasks = pieces.collect::<Vec<_>>().into_iter();
        parallel::for_each(context, tasks, start, |(worker, room), (part, mut result_number, mut out)| {
            let rows = part * rows_each..self.depth.min((part + 1) * rows_each);
            while !out.is_empty() {
                let group = result_number / self.width;
                let column = result_number % self.width;
                let count = (self.width - column).min(out.len() / size).min(WIDEST_PIECE);
                let (now, later) = out.split_at_mut(count * size);
                let first = (group * self.depth + rows.start) * self.width + column;
                let totals = Totals::new(room, &self.reducer);
                if self.has_narrow_rows() {
                    self.fold_narrow_rows(worker, totals, first, rows.len(), now)?;
                } else {
                    self.fold_wide_rows(worker, totals, first, rows.len(), now)?;
                }
                result_number += count;
                out = later;
            }
            Ok(())
        })
    }

    /// Whether a whole row fits in any block. Then no task takes less than whole rows.
    fn has_narrow_rows(&self) -> bool {
        self.width <= SHORTEST_BLOCK
    }

    /// Combines `rows` rows, of as many columns as `out` has, from element number `first` on.
    fn fold_wide_rows(
        &self,
        worker: &mut Worker,
        mut totals: Totals,
        first: usize,
        rows: usize,
        out: &mut [u8],
    ) -> Progress {
        let size = self.reducer.dtype.size();
        let columns = out.len() / size;
        for row in 0..rows {
            for column in (0..columns).step_by(self.block) {
                let start = first + row * self.width + column;
                let elements = worker.block(start..start + self.block.min(columns - column))?;
                totals.add(column * size, elements, row == 0);
            }
        }
        out.copy_from_slice(&totals.current[..out.len()]);
        Ok(())
    }

    /// The same for whole rows. Many of them are taken as fewer wide ones, whose columns are merged at the end.
    fn fold_narrow_rows(
        &self,
        worker: &mut Worker,
        mut totals: Totals,
        first: usize,
        rows: usize,
        out: &mut [u8],
    ) -> Progress {
        let may_regroup = self.reducer.is_reorderable && rows > SHORTEST_BLOCK;
        // A power of two, so that the merging can go by halves.
        let mut stacked = if may_regroup { 1 << (SHORTEST_BLOCK / self.width).ilog2() } else { 1 };
        let wide = stacked * self.width;
        let wide_bytes = wide * self.reducer.dtype.size();
        let whole_rows = self.block / wide * wide;
        let end = first + rows * self.width;
        for start in (first..end).step_by(whole_rows) {
            let elements = worker.block(start..end.min(start + whole_rows))?;
            for (number, row) in elements.chunks(wide_bytes).enumerate() {
                totals.add(0, row, start == first && number == 0);
            }
        }
        while stacked > 1 {
            stacked /= 2;
            let half = stacked * out.len();
            let (low, high) = totals.current[..2 * half].split_at(half);
            (self.reducer.combine)(&[low, high, &[]], &mut totals.spare[..half]);
            std::mem::swap(&mut totals.current, &mut totals.spare);
        }
        out.copy_from_slice(&totals.current[..out.len()]);
        Ok(())
    }
}

/// Running results.
struct Totals<'a> {
    current: &'a mut [u8],
    /// For a kernel that cannot work in place.
    spare: &'a mut [u8],
    reducer: &'a Reducer,
}

impl<'a> Totals<'a> {
    /// `room` has two blocks.
    fn new(room: &'a mut Scratch, reducer: &'a Reducer) -> Self {
        let mut blocks = room.blocks();
        Self { current: blocks.next().unwrap_or_default(), spare: blocks.next().unwrap_or_default(), reducer }
    }

    #[inline]
    fn add(&mut self, offset: usize, elements: &[u8], is_first: bool) {
        let totals = &mut self.current[offset..][..elements.len()];
        if is_first {
            totals.copy_from_slice(elements);
        } else if self.reducer.is_versatile {
            (self.reducer.combine)(&[&[], elements, &[]], totals);
        } else {
            let earlier = &mut self.spare[..elements.len()];
            earlier.copy_from_slice(totals);
            (self.reducer.combine)(&[earlier, elements, &[]], totals);
        }
    }
}
