//! Moves blocks between strided arrays and plain slices.
//!
//! Invariants:
//! 1. Each element of a [`Lane`] is an element of its array, and so inside that array's buffer. `Lane::new` checks
//!    that the layout broadcasts to the [`Space`], whose order names each moving axis once.
//! 2. A lane never leaves the function that borrowed its buffer, or the closure that that function calls.
//! 3. In [`transform`] and [`transform_marked`], threads work on disjoint ranges of the iteration. Such ranges are
//!    disjoint in the target's memory too, since a target that may overlap itself is one task, or is refused.
//! 4. There, a source either misses the target or has its very layout: [`conflicts`] refuses the rest.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;

use smallvec::SmallVec;

use super::plane::{self, copy_plane};
use super::scratch::Scratch;
use super::stream::Stream;
use crate::array::{Array, Context, Dims, Layout, Order, Readable, per_axis, same_shape};
use crate::budget::{Result, ensure};
use crate::kernels::mask::for_each_stretch;
use crate::kernels::parallel;

/// Runs at least this long are borrowed one by one, not gathered into whole blocks.
const LONG_RUN: usize = 96;
/// A broadcast row of up to this many bytes is laid out over a whole block, once.
const LONGEST_TILED: usize = 4096;
/// A broadcast row that repeats more often than this is read once, and then doubled.
const FEW_REPEATS: usize = 8;
/// Short blocks keep all the sources and the streamed target moving at once.
const STREAMED_BLOCK_BYTES: usize = 1024;
/// A mask is read this many flags at a time.
const FLAGS_AT_ONCE: usize = 4096;
/// A task of a sparse store covers this many flags.
const FLAGS_IN_TASK: usize = 4 * parallel::TASK;

pub type Blocks<'a> = SmallVec<[&'a [u8]; 8]>;

/// The order in which elements are visited: a shape, and its axes from the slowest to the fastest.
pub struct Space {
    shape: Dims,
    /// Each axis whose size is not 1 is here exactly once.
    order: Dims,
}

impl Space {
    #[inline]
    pub fn new(layout: &Layout, order: Order) -> Self {
        Self { shape: per_axis(&layout.shape), order: layout.axis_order(order) }
    }

    /// `order` may leave out the axes of size 1.
    pub fn in_order(shape: &[usize], order: Dims) -> Result<Self> {
        let is_named_once = |axis: usize| order.iter().filter(|&&named| named == axis).count() == 1;
        let is_complete = (0..shape.len()).all(|axis| shape[axis] == 1 || is_named_once(axis));
        ensure!(is_complete, Runtime, "the order of an iteration must name each axis once");
        Ok(Self { shape: per_axis(shape), order })
    }
}

/// One array as the iteration meets it.
struct Lane {
    first: *mut u8,
    element_size: usize,
    /// Fastest first. Neighbours that step evenly are merged. At least two, so that there are columns and rows.
    axes: SmallVec<[Axis; 4]>,
    len: usize,
    /// If it is one short row many times over: that row, repeated so that any block is a part of this.
    tiled: Option<Scratch>,
}

#[derive(Clone, Copy)]
struct Axis {
    size: usize,
    /// In bytes.
    step: isize,
}

/// Where an element of a lane is, in memory and along the two fastest axes.
struct Spot {
    address: *mut u8,
    column: usize,
    row: usize,
}

// SAFETY: a lane's safe methods only compute addresses. Those that follow one are unsafe, and ask their caller to
// keep other threads away.
unsafe impl Sync for Lane {}

impl Lane {
    fn new(buffer: *mut u8, layout: &Layout, space: &Space) -> Result<Self> {
        let element_size = layout.dtype.size();
        let shape = &space.shape[..];
        let own_shape = &layout.shape[..];
        let stretches = |(&own, &size): (&usize, &usize)| own == size || own == 1;
        let plainly_broadcasts =
            own_shape.len() <= shape.len() && own_shape.iter().rev().zip(shape.iter().rev()).all(stretches);
        if !plainly_broadcasts {
            // Only the verdict of the full rule is wanted.
            layout.broadcast(shape)?;
        }
        let mut axes = SmallVec::<[Axis; 4]>::new();
        for &axis in space.order.iter().rev().filter(|&&axis| shape[axis] != 1) {
            // Shapes line up at their ends. Along an axis that the array lacks or stretches, it stands still.
            let own_axis = (axis + own_shape.len()).checked_sub(shape.len()).filter(|&own| own_shape[own] != 1);
            let step = own_axis.map_or(0, |own| layout.strides[own] * element_size as isize);
            let size = shape[axis];
            match axes.last_mut() {
                Some(faster) if faster.step * faster.size as isize == step => faster.size *= size,
                _ => axes.push(Axis { size, step }),
            }
        }
        let len = axes.iter().map(|axis| axis.size).product();
        while axes.len() < 2 {
            axes.push(Axis { size: 1, step: element_size as isize });
        }
        // The offset of an empty array may be anything.
        let first = buffer.wrapping_add(layout.offset.wrapping_mul(element_size));
        Ok(Self { first, element_size, axes, len, tiled: None })
    }

    /// Prepares a lane that repeats one short row, so that blocks of up to `block` elements need no gathering.
    ///
    /// # Safety
    /// Its elements must be free to read.
    unsafe fn tile(&mut self, block: usize) {
        let [Axis { size: width, .. }, Axis { step: 0, .. }] = self.axes[..] else { return };
        let bytes = (block + width) * self.element_size;
        if width * self.element_size <= LONGEST_TILED && self.len >= 2 * (block + width) {
            let mut tiled = Scratch::new(1, bytes);
            // SAFETY: the lane has more than `block + width` elements, and the caller keeps writers away.
            unsafe { self.transfer::<false>(0, &mut tiled.all().0[..bytes]) };
            self.tiled = Some(tiled);
        }
    }

    /// The length of each run along the fastest axis, if a run's elements lie side by side.
    #[inline(always)]
    fn packed_run(&self) -> Option<usize> {
        let Axis { size, step } = self.axes[0];
        (step == self.element_size as isize).then_some(size)
    }

    /// The same, if the runs are long enough to be borrowed one by one.
    #[inline]
    fn long_run(&self) -> Option<usize> {
        self.packed_run().filter(|&run| run >= LONG_RUN && self.tiled.is_none())
    }

    /// Finds element number `flat`. A division is slow, so the usual cases do with none or one.
    #[inline(always)]
    fn locate(&self, flat: usize) -> Spot {
        let columns = self.axes[0];
        if flat < columns.size {
            return Spot { address: self.first.wrapping_offset(flat as isize * columns.step), column: flat, row: 0 };
        }
        self.locate_past_first_row(flat)
    }

    #[inline]
    fn locate_past_first_row(&self, flat: usize) -> Spot {
        let columns = self.axes[0];
        let mut rest = flat / columns.size;
        let column = flat % columns.size;
        let mut offset = column as isize * columns.step;
        if let [_, rows] = self.axes[..] {
            return Spot { address: self.first.wrapping_offset(offset + rest as isize * rows.step), column, row: rest };
        }
        let row = rest % self.axes[1].size;
        for &Axis { size, step } in &self.axes[1..] {
            offset += (rest % size) as isize * step;
            rest /= size;
        }
        Spot { address: self.first.wrapping_offset(offset), column, row }
    }

    /// Where `range` starts, if its elements lie side by side. Panics unless it is inside the lane and not empty.
    #[inline(always)]
    fn packed(&self, range: &Range<usize>) -> Option<*mut u8> {
        assert!(range.start < range.end && range.end <= self.len);
        let Spot { address, column, .. } = self.locate(range.start);
        let is_in_one_run = self.packed_run().is_some_and(|run| column + range.len() <= run);
        (is_in_one_run || range.len() == 1).then_some(address)
    }

    /// Elements `range`, where they lie if they are side by side, and else gathered into `scratch`.
    ///
    /// # Safety
    /// The buffer must stay borrowed, and nothing may write to these elements, while the result lives.
    #[inline(always)]
    unsafe fn load<'a>(&'a self, range: &Range<usize>, scratch: &'a mut [u8]) -> &'a [u8] {
        let bytes = range.len() * self.element_size;
        if let Some(tiled) = &self.tiled {
            return &tiled.written()[range.start % self.axes[0].size * self.element_size..][..bytes];
        }
        match self.packed(range) {
            // SAFETY: `packed` found that these bytes are exactly the range's elements, which are in the buffer
            // (invariant 1). The caller keeps writers away.
            Some(address) => unsafe { std::slice::from_raw_parts(address, bytes) },
            None => {
                // SAFETY: `packed` checked the range, and the caller keeps writers away.
                unsafe { self.transfer::<false>(range.start, &mut scratch[..bytes]) };
                &scratch[..bytes]
            }
        }
    }

    /// Copies the elements from number `start` into `block`, or from it if `STORE`.
    ///
    /// # Safety
    /// The lane must have as many elements from `start` on as `block` holds. They must be free to read or, with
    /// `STORE`, to write.
    unsafe fn transfer<const STORE: bool>(&self, mut flat: usize, mut block: &mut [u8]) {
        let Axis { size: width, step } = self.axes[0];
        let Axis { size: height, step: row_step } = self.axes[1];
        let element_size = self.element_size;
        while !block.is_empty() {
            // Takes the rest of a row, or as many whole rows as follow at one stride.
            let Spot { address, column, row } = self.locate(flat);
            let left = block.len() >> element_size.trailing_zeros();
            let whole_rows = if column == 0 && left >= width { (left / width).min(height - row) } else { 0 };
            let run = if whole_rows > 0 { width } else { (width - column).min(left) };
            let count = run * whole_rows.max(1);
            let (all, later) = block.split_at_mut(count * element_size);
            let repeats_one_row = !STORE && row_step == 0 && whole_rows > FEW_REPEATS;
            let rows = if repeats_one_row { 1 } else { whole_rows.max(1) };
            let axis = |size, in_lane, in_block: usize| match STORE {
                true => plane::Axis { size, from: in_block as isize, to: in_lane },
                false => plane::Axis { size, from: in_lane, to: in_block as isize },
            };
            let [from, to] = if STORE { [all.as_mut_ptr(), address] } else { [address, all.as_mut_ptr()] };
            let columns = axis(run, step, element_size);
            // SAFETY: `run` stops at the end of a row and `whole_rows` at the last row, so these steps from `address`
            // meet the lane's elements from `flat` on, and no more of them than the caller vouched for. `all` has room
            // for as many, and is an exclusive borrow.
            unsafe { copy_plane(from, to, element_size, columns, axis(rows, row_step, run * element_size)) };
            let mut done = rows * run * element_size;
            while done < all.len() {
                all.copy_within(..done.min(all.len() - done), done);
                done *= 2;
            }
            flat += count;
            block = later;
        }
    }

    /// As [`Self::transfer`], for the elements with these numbers.
    ///
    /// # Safety
    /// The lane must have those elements. They must be free to read or, with `STORE`, to write.
    unsafe fn transfer_each<const STORE: bool>(&self, numbers: &[usize], block: &mut [u8]) {
        // SAFETY: the caller's promise, and each arm has the size of an element.
        unsafe {
            match self.element_size {
                1 => self.transfer_each_of::<STORE, 1>(numbers, block),
                2 => self.transfer_each_of::<STORE, 2>(numbers, block),
                4 => self.transfer_each_of::<STORE, 4>(numbers, block),
                8 => self.transfer_each_of::<STORE, 8>(numbers, block),
                _ => self.transfer_each_of::<STORE, 16>(numbers, block),
            }
        }
    }

    /// # Safety
    /// As for [`Self::transfer_each`], and `SIZE` must be that of an element.
    #[inline(always)]
    unsafe fn transfer_each_of<const STORE: bool, const SIZE: usize>(&self, numbers: &[usize], block: &mut [u8]) {
        for (&number, element) in numbers.iter().zip(block.as_chunks_mut::<SIZE>().0) {
            let address = self.locate(number).address.cast::<[u8; SIZE]>();
            // SAFETY: the caller's promise, and invariant 1. Bytes need no alignment.
            unsafe { if STORE { address.write(*element) } else { *element = address.read() } }
        }
    }
}

/// Reads blocks of some arrays, from any thread.
pub struct Reader<'a> {
    lanes: SmallVec<[Lane; 4]>,
    borrows: PhantomData<&'a [u8]>,
}

impl Reader<'_> {
    /// Lends `work` a reader of `sources`, which are broadcast to the space.
    pub fn with<R>(sources: &[Array], space: &Space, work: impl FnOnce(&Reader) -> Result<R>) -> Result<R> {
        let borrows = sources.iter().map(Array::scattered).collect::<Result<SmallVec<[_; 4]>>>()?;
        let lanes =
            sources.iter().zip(&borrows).map(|(source, bytes)| Lane::new(bytes.address(), source.layout(), space));
        work(&Reader { lanes: lanes.collect::<Result<_>>()?, borrows: PhantomData })
    }

    /// Whether every source lies side by side, so that a block of any length needs no scratch.
    pub fn is_packed(&self) -> bool {
        self.lanes.iter().all(|lane| lane.packed_run() == Some(lane.len))
    }

    /// Adds elements `range` of each source to `blocks`. `scratch` has a block for each, to gather into.
    #[inline]
    pub fn load<'a>(&'a self, range: Range<usize>, scratch: &'a mut Scratch, blocks: &mut Blocks<'a>) {
        for (lane, room) in self.lanes.iter().zip(scratch.blocks()) {
            // SAFETY: `with` holds a shared borrow of each buffer for longer than `self` lives, so nothing writes.
            blocks.push(unsafe { lane.load(&range, room) });
        }
    }
}

/// Whether storing into `target` block by block could change what `source` has yet to give.
pub fn conflicts(source: &Array, target: &Array) -> bool {
    if !source.shares_buffer(target) {
        return false;
    }
    let from = source.layout();
    let to = target.layout();
    let has_same_layout = from.offset == to.offset && from.dtype.size() == to.dtype.size() && from.steps_as(to);
    // With the same layout each element is read just before it is stored, unless the target names it twice.
    source.may_overlap(target) && (!has_same_layout || to.may_overlap_itself())
}

/// How [`transform`] cuts its work.
#[derive(Clone, Copy)]
pub struct Cuts {
    /// Elements in a block.
    pub block: usize,
    /// Bytes in a block of the widest dtype.
    pub block_bytes: usize,
    /// Elements in a task.
    pub task: usize,
    /// Whether the computation keeps no blocks of its own, and so can take longer ones.
    pub is_one_step: bool,
    /// Whether it reads what a block of the target holds, and then overwrites that.
    pub is_in_place: bool,
    /// Whether the start of the result would be out of the cache by the end anyway.
    pub outgrows_cache: bool,
}

/// How [`transform`] cuts its work, once the lanes are known.
struct Plan {
    /// Elements in a task.
    task: usize,
    /// The most elements in a block.
    block: usize,
    /// The shortest of the runs that are borrowed, unless it is the whole iteration.
    run: Option<usize>,
    /// Blocks of scratch: one for the result, and one for each source up to the last that is gathered.
    rooms: usize,
    room_bytes: usize,
    /// Whether blocks are stored past the cache.
    streams: bool,
}

impl Plan {
    #[inline]
    fn new(cuts: Cuts, sources: &[Lane], out: &Lane, target: &Layout, reads_target: bool) -> Self {
        let all_lanes = || sources.iter().chain([out]);
        let is_gathered = |lane: &Lane| lane.long_run().is_none();
        // Two threads must not store into one element (invariant 3).
        let must_be_one_task = out.len > cuts.task && target.may_overlap_itself();
        let task = if must_be_one_task { out.len } else { cuts.task.max(1) };
        let is_written_once = !(reads_target || cuts.is_in_place) && out.packed_run() == Some(out.len);
        // One step over a whole task already overlaps its loads, its work and its stores, which short blocks would undo.
        let streams = Stream::EXISTS && cuts.outgrows_cache && is_written_once && !cuts.is_one_step;
        let longest_block = if streams { STREAMED_BLOCK_BYTES / out.element_size } else { usize::MAX };
        let needs_scratch = streams || !cuts.is_one_step || reads_target || all_lanes().any(is_gathered);
        Self {
            task,
            streams,
            block: if needs_scratch { cuts.block.min(longest_block) } else { task },
            run: all_lanes().filter_map(Lane::long_run).min().filter(|&run| run < out.len),
            rooms: 1 + sources.iter().rposition(is_gathered).map_or(0, |last| last + 1),
            room_bytes: if needs_scratch { cuts.block_bytes } else { 0 },
        }
    }

    /// The next block of a task, of which elements `first..end` are left.
    #[inline(always)]
    fn next_block(&self, first: usize, end: usize) -> Range<usize> {
        // A block that stays inside one packed run can be borrowed instead of gathered.
        let rest_of_run = self.run.map_or(usize::MAX, |run| run - first % run);
        first..first + self.block.min(end - first).min(rest_of_run)
    }
}

/// Fills `target` block by block. Each thread makes its own `compute`, which turns blocks of the
/// sources into one of the target. No source may conflict with the target.
pub fn transform<C: FnMut(&[&[u8]], &mut [u8])>(
    context: &Context,
    sources: &[Array],
    target: &Array,
    space: &Space,
    cuts: Cuts,
    start: impl Fn() -> C + Sync,
) -> Result<()> {
    let is_safe = *space.shape == *target.shape() && !sources.iter().any(|source| conflicts(source, target));
    ensure!(is_safe, Runtime, "an operand overlaps the array that it is stored into");
    let written = target.scattered_mut()?;
    let buffer = written.address();
    let mut borrows = SmallVec::<[_; 4]>::new();
    let mut lanes = SmallVec::<[Lane; 4]>::new();
    for source in sources {
        // A source in the target's buffer is reached through the target's borrow.
        let borrow = (!source.shares_buffer(target)).then(|| source.scattered()).transpose()?;
        let mut lane = Lane::new(borrow.as_ref().map_or(buffer, Readable::address), source.layout(), space)?;
        // SAFETY: its buffer is borrowed, and nothing is stored yet. A lane that repeats misses the target.
        unsafe { lane.tile(cuts.block) };
        lanes.push(lane);
        borrows.push(borrow);
    }
    let out = Lane::new(buffer, target.layout(), space)?;
    let reads_target = sources.iter().any(|source| source.may_overlap(target));
    let plan = Plan::new(cuts, &lanes, &out, target.layout(), reads_target);

    let task = plan.task;
    let tasks = (0..out.len.div_ceil(task)).map(|number| number * task..out.len.min((number + 1) * task));
    let signal = context.budget.signal();
    let start = || (start(), Scratch::new(plan.rooms, plan.room_bytes));
    parallel::for_each(context, tasks, start, |(compute, scratch), Range { start: mut first, end }| {
        let stream = plan.streams.then(|| Stream);
        while first < end {
            let range = plan.next_block(first, end);
            let mut rooms = scratch.blocks();
            let mut blocks = Blocks::new();
            let bytes = range.len() * out.element_size;
            let spare = rooms.next().unwrap_or_default();
            for lane in &lanes {
                let room = rooms.next().unwrap_or_default();
                // SAFETY: `borrows` keeps writers from a source on another buffer. One on the target's either misses
                // the target, or has in this range the very elements that this task alone stores (invariants 3 and
                // 4). Then `reads_target` holds, so the store waits until `blocks` has been used.
                blocks.push(unsafe { lane.load(&range, room) });
            }
            match out.packed(&range).filter(|_| !reads_target) {
                Some(address) if let Some(stream) = &stream => {
                    compute(&blocks, &mut spare[..bytes]);
                    // SAFETY: as below, and no later block of this task reads or stores these bytes.
                    unsafe { stream.store(&spare[..bytes], std::slice::from_raw_parts_mut(address, bytes)) };
                }
                // SAFETY: `written` borrows the buffer, these bytes are this task's alone (invariant 3), and without
                // `reads_target` none of `blocks` covers them.
                Some(address) => compute(&blocks, unsafe { std::slice::from_raw_parts_mut(address, bytes) }),
                None => {
                    if cuts.is_in_place {
                        // SAFETY: `packed` checked the range, and its elements are this task's alone.
                        unsafe { out.transfer::<false>(first, &mut spare[..bytes]) };
                    }
                    compute(&blocks, &mut spare[..bytes]);
                    // SAFETY: `packed` checked the range, its elements are this task's alone, and `blocks`, which may
                    // cover them, is not used again.
                    unsafe { out.transfer::<true>(first, &mut spare[..bytes]) };
                }
            }
            // One task may be the whole array, so polls between tasks are not enough.
            let is_poll_due = first / parallel::TASK != range.end / parallel::TASK;
            if is_poll_due {
                signal.poll()?;
            }
            first = range.end;
        }
        Ok(())
    })
}

/// As [`transform`], for just the elements that `mask` marks, which are fetched one by one. It says whether it
/// stored them, which it does not where that could change what it has yet to read.
pub fn transform_marked<C: FnMut(&[&[u8]], &mut [u8])>(
    sources: &[Array],
    mask: &Array,
    target: &Array,
    cuts: Cuts,
    start: impl Fn() -> C + Sync,
) -> Result<bool> {
    if mask.dtype().size() != 1
        || mask.shares_buffer(target)
        || (target.packed_size() == 0 && target.layout().may_overlap_itself())
        || sources.iter().any(|source| conflicts(source, target))
    {
        return Ok(false);
    }
    // Only the mask is read through, so it sets the order.
    let leader = if same_shape(mask.shape(), target.shape()) { mask } else { target };
    let space = Space::new(leader.layout(), Order::Keep);
    let written = target.scattered_mut()?;
    let buffer = written.address();
    let mut borrows = SmallVec::<[_; 4]>::new();
    let mut lane_of = |array| -> Result<Lane> {
        let borrow = (!Array::shares_buffer(array, target)).then(|| Array::scattered(array)).transpose()?;
        let address = borrow.as_ref().map_or(buffer, Readable::address);
        borrows.push(borrow);
        Lane::new(address, Array::layout(array), &space)
    };
    let flags = lane_of(mask)?;
    let out = lane_of(target)?;
    let lanes = sources.iter().map(lane_of).collect::<Result<SmallVec<[Lane; 4]>>>()?;

    let start = || (start(), Scratch::new(lanes.len() + 1, cuts.block_bytes.max(FLAGS_AT_ONCE)));
    parallel::for_each(target.context(), (0..out.len).step_by(FLAGS_IN_TASK), start, |(compute, scratch), first| {
        let end = out.len.min(first + FLAGS_IN_TASK);
        let mut marked = Vec::with_capacity(cuts.block);
        for first in (first..end).step_by(FLAGS_AT_ONCE) {
            // SAFETY: `borrows` keeps writers from the mask, which is not on the target's buffer.
            let flags = unsafe { flags.load(&(first..end.min(first + FLAGS_AT_ONCE)), scratch.all().0) };
            for_each_stretch(flags, |stretch| marked.extend(stretch.map(|at| first + at)));
        }
        for numbers in marked.chunks(cuts.block) {
            let mut rooms = scratch.blocks();
            let results = &mut rooms.next().unwrap_or_default()[..numbers.len() * out.element_size];
            let mut blocks = Blocks::new();
            for (lane, room) in lanes.iter().zip(rooms) {
                let room = &mut room[..numbers.len() * lane.element_size];
                // SAFETY: the numbers are in this task's range of the space. `borrows` keeps writers from a source on
                // another buffer, and one on the target's has there what this task alone stores (invariants 3 and 4).
                unsafe { lane.transfer_each::<false>(numbers, room) };
                blocks.push(room);
            }
            compute(&blocks, results);
            // SAFETY: `written` borrows the buffer, and these elements are this task's alone (invariant 3).
            unsafe { out.transfer_each::<true>(numbers, results) };
        }
        Ok(())
    })?;
    Ok(true)
}
