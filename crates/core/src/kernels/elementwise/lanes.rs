//! Moves blocks between strided arrays and plain slices. All of the executor's `unsafe` is here.
//!
//! Invariants:
//! 1. Each element of a [`Lane`] is an element of its array, and so inside that array's buffer. `Lane::new` checks
//!    that the layout broadcasts to the [`Space`], whose order names each moving axis once.
//! 2. A lane never leaves the function that borrowed its buffer, or the closure that that function calls.
//! 3. In [`transform`], threads work on disjoint ranges of the iteration. Such ranges are disjoint in the target's
//!    memory too, since a target that may overlap itself is one task.
//! 4. There, a source either misses the target or has its very layout: [`conflicts`] refuses the rest.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use smallvec::SmallVec;

use crate::array::{Array, Context, Dims, Layout, Order, Readable, per_axis};
use crate::budget::{Result, ensure};
use crate::kernels::parallel;
use crate::kernels::simd::vectorized;

/// Runs at least this long are borrowed one by one, not gathered into whole blocks.
const LONG_RUN: usize = 96;
const CACHE_LINE: usize = 64;
/// A broadcast row that repeats more often than this is read once, and then doubled.
const FEW_REPEATS: usize = 8;
/// A run of up to this many elements is moved sooner by a loop than by a call of `memcpy`.
const SHORT_COPY: usize = 8;
/// Filling up to this many elements does not repay the choice of an instruction set.
const SHORT_FILL: usize = 32;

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

/// Aligned room for blocks.
pub struct Scratch {
    /// Aligning these by hand is quicker than asking the allocator to.
    words: Vec<u64>,
    stride: usize,
}

impl Scratch {
    pub fn new(blocks: usize, block_bytes: usize) -> Self {
        let stride = block_bytes.max(1).next_multiple_of(CACHE_LINE);
        // Words are aligned to their own size, so the first line starts less than a line into them.
        let slack = CACHE_LINE - size_of::<u64>();
        let words = if blocks == 0 { Vec::new() } else { vec![0; (blocks * stride + slack) / size_of::<u64>()] };
        Self { words, stride }
    }

    /// All the blocks, and the distance from one to the next.
    #[inline]
    pub fn all(&mut self) -> (&mut [u8], usize) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words);
        let to_next_line = bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        let skipped = to_next_line.min(bytes.len());
        (&mut bytes[skipped..], self.stride)
    }

    #[inline]
    pub fn blocks(&mut self) -> std::slice::ChunksExactMut<'_, u8> {
        let (all, stride) = self.all();
        all.chunks_exact_mut(stride)
    }
}

/// One array as the iteration meets it.
struct Lane {
    first: *mut u8,
    element_size: usize,
    /// Fastest first. Neighbours that step evenly are merged. At least two, so that there are columns and rows.
    axes: SmallVec<[Axis; 4]>,
    len: usize,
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
        Ok(Self { first, element_size, axes, len })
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
        self.packed_run().filter(|&run| run >= LONG_RUN)
    }

    /// Finds element number `flat`. A division is slow, so the usual cases do with none or one.
    #[inline]
    fn locate(&self, flat: usize) -> Spot {
        let columns = self.axes[0];
        if flat < columns.size {
            return Spot { address: self.first.wrapping_offset(flat as isize * columns.step), column: flat, row: 0 };
        }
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
    unsafe fn load<'a>(&self, range: &Range<usize>, scratch: &'a mut [u8]) -> &'a [u8] {
        let bytes = range.len() * self.element_size;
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
    unsafe fn transfer<const STORE: bool>(&self, start: usize, block: &mut [u8]) {
        use bytemuck::cast_slice_mut as typed;
        // SAFETY: the caller's promise, and each type has the size of an element.
        unsafe {
            match self.element_size {
                1 => self.transfer_as::<u8, STORE>(start, block),
                2 => self.transfer_as::<u16, STORE>(start, typed(block)),
                4 => self.transfer_as::<u32, STORE>(start, typed(block)),
                8 => self.transfer_as::<u64, STORE>(start, typed(block)),
                _ => self.transfer_as::<[u64; 2], STORE>(start, typed(block)),
            }
        }
    }

    /// # Safety
    /// As for [`Self::transfer`], with `T` the size of an element.
    unsafe fn transfer_as<T: Pod, const STORE: bool>(&self, mut flat: usize, mut block: &mut [T]) {
        let Axis { size: width, step } = self.axes[0];
        let Axis { size: height, step: row_step } = self.axes[1];
        while !block.is_empty() {
            // Takes the rest of a row, or as many whole rows as follow at one stride.
            let Spot { address, column, row } = self.locate(flat);
            let whole_rows = if column == 0 { (block.len() / width).min(height - row) } else { 0 };
            let run = if whole_rows > 0 { width } else { (width - column).min(block.len()) };
            let (all, later) = block.split_at_mut(run * whole_rows.max(1));
            let repeats_one_row = !STORE && row_step == 0 && whole_rows > FEW_REPEATS;
            let mut done = if repeats_one_row { run } else { all.len() };
            let now = &mut all[..done];
            // SAFETY: `run` stops at the end of a row and `whole_rows` at the last row, so these steps from `address`
            // meet the lane's elements from `flat` on, and no more of them than the caller vouched for.
            unsafe {
                // A constant length unrolls the short rows of points and pixels.
                match run {
                    2 => transfer_rows::<T, STORE>(address, [row_step, step], 2, now),
                    3 => transfer_rows::<T, STORE>(address, [row_step, step], 3, now),
                    4 => transfer_rows::<T, STORE>(address, [row_step, step], 4, now),
                    8 => transfer_rows::<T, STORE>(address, [row_step, step], 8, now),
                    _ => transfer_rows::<T, STORE>(address, [row_step, step], run, now),
                }
            }
            while done < all.len() {
                all.copy_within(..done.min(all.len() - done), done);
                done *= 2;
            }
            flat += all.len();
            block = later;
        }
    }
}

/// # Safety
/// As for [`transfer_run`], for each of the rows of `run` elements, which are `row_step` bytes apart.
#[inline(always)]
unsafe fn transfer_rows<T: Pod, const STORE: bool>(
    first: *mut u8,
    [row_step, step]: [isize; 2],
    run: usize,
    rows: &mut [T],
) {
    for (number, elements) in rows.chunks_exact_mut(run).enumerate() {
        // SAFETY: the caller's promise.
        unsafe { transfer_run::<T, STORE>(first.wrapping_offset(number as isize * row_step), step, elements) };
    }
}

/// # Safety
/// `elements.len()` elements, `step` bytes apart from `first` on, must be free to read or to write.
#[inline(always)]
unsafe fn transfer_run<T: Pod, const STORE: bool>(first: *mut u8, step: isize, elements: &mut [T]) {
    let len = elements.len();
    let at = |number: usize| first.wrapping_offset(number as isize * step).cast::<T>();
    let is_long_and_packed = || len > SHORT_COPY && step == size_of::<T>() as isize;
    // SAFETY: the caller's promise. `elements` is an exclusive borrow, so the two sides of a copy do not overlap.
    unsafe {
        match (STORE, step) {
            (false, 0) if len > SHORT_FILL => fill_long(elements, at(0).read_unaligned()),
            (false, 0) => elements.fill(at(0).read_unaligned()),
            (false, _) if is_long_and_packed() => {
                first.copy_to_nonoverlapping(elements.as_mut_ptr().cast(), size_of_val(elements));
            }
            (true, _) if is_long_and_packed() => {
                first.copy_from_nonoverlapping(elements.as_ptr().cast(), size_of_val(elements));
            }
            (false, _) => {
                elements.iter_mut().enumerate().for_each(|(number, element)| *element = at(number).read_unaligned())
            }
            (true, _) => elements.iter().enumerate().for_each(|(number, element)| at(number).write_unaligned(*element)),
        }
    }
}

#[inline(never)]
fn fill_long<T: Pod>(elements: &mut [T], element: T) {
    vectorized!(elements.fill(element));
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

/// Broadcasts `source` into `block`, an array of its dtype that is packed, on another buffer and not empty.
pub fn read_all(source: &Array, block: &Array) -> Result<()> {
    let from = source.scattered()?;
    let mut block_bytes = block.packed_bytes_mut()?;
    let lane = Lane::new(from.address(), source.layout(), &Space::new(block.layout(), Order::C))?;
    // SAFETY: `from` borrows the source for reading, and the slice is cut to the lane's length.
    unsafe { lane.transfer::<false>(0, &mut block_bytes[..lane.len * lane.element_size]) };
    Ok(())
}

/// The reverse of [`read_all`], for a block with the target's shape.
pub fn write_all(block: &Array, target: &Array) -> Result<()> {
    let to = target.scattered_mut()?;
    let mut block_bytes = block.packed_bytes_mut()?;
    let lane = Lane::new(to.address(), target.layout(), &Space::new(target.layout(), Order::C))?;
    // SAFETY: `to` borrows the target for writing, and the slice is cut to the lane's length.
    unsafe { lane.transfer::<true>(0, &mut block_bytes[..lane.len * lane.element_size]) };
    Ok(())
}

/// Whether storing into `target` block by block could change what `source` has yet to give.
pub fn conflicts(source: &Array, target: &Array) -> bool {
    if !source.shares_buffer(target) {
        return false;
    }
    let from = source.layout();
    let to = target.layout();
    let starts_alike = from.offset == to.offset && from.dtype.size() == to.dtype.size() && from.ndim() == to.ndim();
    // The stride of an axis of size 1 is never used.
    let steps_alike = |(from, to): ((usize, isize), (usize, isize))| from == to || (from.0 == 1 && to.0 == 1);
    let has_same_layout = starts_alike && from.axes().zip(to.axes()).all(steps_alike);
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
}

impl Plan {
    #[inline]
    fn new(cuts: Cuts, sources: &[Lane], out: &Lane, target: &Layout, reads_target: bool) -> Self {
        let all_lanes = || sources.iter().chain([out]);
        let is_gathered = |lane: &Lane| lane.long_run().is_none();
        // Two threads must not store into one element (invariant 3).
        let must_be_one_task = out.len > cuts.task && target.may_overlap_itself();
        let task = if must_be_one_task { out.len } else { cuts.task.max(1) };
        let needs_scratch = !cuts.is_one_step || reads_target || all_lanes().any(is_gathered);
        Self {
            task,
            block: if needs_scratch { cuts.block } else { task },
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
        lanes.push(Lane::new(borrow.as_ref().map_or(buffer, Readable::address), source.layout(), space)?);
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
                // SAFETY: `written` borrows the buffer, these bytes are this task's alone (invariant 3), and without
                // `reads_target` none of `blocks` covers them.
                Some(address) => compute(&blocks, unsafe { std::slice::from_raw_parts_mut(address, bytes) }),
                None => {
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
