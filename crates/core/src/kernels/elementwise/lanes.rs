//! Moves blocks between strided arrays and plain slices. All of the executor's `unsafe` is here.
//!
//! Invariants:
//! - A [`Lane`] is made from an array's layout, so each of its elements is inside that array's
//!   buffer, and it is used only while a borrow of that buffer is held.
//! - In [`transform`], threads work on disjoint ranges of the iteration. Such ranges are disjoint in
//!   the target's memory too, and a source either misses the target or has its very layout.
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

pub type Blocks<'a> = SmallVec<[&'a [u8]; 8]>;

/// The order in which elements are visited: a shape, and its axes from the slowest to the fastest.
pub struct Space {
    pub shape: Dims,
    pub order: Dims,
}

impl Space {
    #[inline]
    pub fn new(layout: &Layout, order: Order) -> Self {
        Self { shape: per_axis(&layout.shape), order: layout.axis_order(order) }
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
        Self { words: if blocks == 0 { Vec::new() } else { vec![0; (blocks * stride + CACHE_LINE - 8) / 8] }, stride }
    }

    /// All the blocks, and the distance from one to the next.
    #[inline]
    pub fn all(&mut self) -> (&mut [u8], usize) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words);
        let skipped = (bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE).min(bytes.len());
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
    /// Size and stride in bytes, fastest first. Neighbours that step evenly are merged. At least two.
    axes: SmallVec<[(usize, isize); 4]>,
    len: usize,
}

// SAFETY: a lane is only an address and strides. The module's invariants say who may use them.
unsafe impl Sync for Lane {}

impl Lane {
    fn new(buffer: *mut u8, layout: &Layout, space: &Space) -> Result<Self> {
        let element_size = layout.dtype.size();
        let shape = &space.shape[..];
        let own_shape = &layout.shape[..];
        let is_stretched = |(&own, &size): (&usize, &usize)| own == size || own == 1;
        if own_shape.len() > shape.len() || !own_shape.iter().rev().zip(shape.iter().rev()).all(is_stretched) {
            layout.broadcast(shape)?;
        }
        let mut axes = SmallVec::<[(usize, isize); 4]>::new();
        for &axis in space.order.iter().rev().filter(|&&axis| shape[axis] != 1) {
            let own = (axis + own_shape.len()).checked_sub(shape.len()).filter(|&own| own_shape[own] != 1);
            let size = shape[axis];
            let stride = own.map_or(0, |own| layout.strides[own] * element_size as isize);
            match axes.last_mut() {
                Some((inner_size, inner_stride)) if *inner_stride * *inner_size as isize == stride => {
                    *inner_size *= size
                }
                _ => axes.push((size, stride)),
            }
        }
        let len = axes.iter().map(|axis| axis.0).product();
        ensure!(len == shape.iter().product::<usize>(), Runtime, "the order of an iteration must name each axis once");
        while axes.len() < 2 {
            axes.push((1, element_size as isize));
        }
        Ok(Self { first: buffer.wrapping_add(layout.offset.wrapping_mul(element_size)), element_size, axes, len })
    }

    /// The address of element number `flat`, and its indices along the two fastest axes.
    #[inline]
    fn locate(&self, flat: usize) -> (*mut u8, usize, usize) {
        let (size, stride) = self.axes[0];
        if flat < size {
            return (self.first.wrapping_offset(flat as isize * stride), flat, 0);
        }
        let mut rest = flat / size;
        let column = flat % size;
        if let [_, (_, row_step)] = self.axes[..] {
            return (self.first.wrapping_offset(column as isize * stride + rest as isize * row_step), column, rest);
        }
        let mut offset = column as isize * stride;
        let row = rest % self.axes[1].0;
        for &(size, stride) in &self.axes[1..] {
            offset += (rest % size) as isize * stride;
            rest /= size;
        }
        (self.first.wrapping_offset(offset), column, row)
    }

    /// Where `range` starts, if its elements lie side by side.
    #[inline(always)]
    fn packed(&self, range: &Range<usize>) -> Option<*mut u8> {
        assert!(range.start < range.end && range.end <= self.len);
        let (address, column, _) = self.locate(range.start);
        let (size, stride) = self.axes[0];
        ((stride == self.element_size as isize && column + range.len() <= size) || range.len() == 1).then_some(address)
    }

    /// # Safety
    /// The buffer must be borrowed, and nothing may write to `range` of it while the result lives.
    #[inline(always)]
    unsafe fn load<'a>(&self, range: &Range<usize>, scratch: &'a mut [u8]) -> &'a [u8] {
        let bytes = range.len() * self.element_size;
        match self.packed(range) {
            // SAFETY: `packed` checked the range, and these are exactly its elements.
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
    /// Those elements must exist, and be free to read or, with `STORE`, to write.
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
        let [(width, step), (height, row_step)] = [self.axes[0], self.axes[1]];
        while !block.is_empty() {
            // Takes the rest of a row, or as many whole rows as follow at one stride.
            let (address, column, row) = self.locate(flat);
            let rows = if column == 0 { (block.len() / width).min(height - row) } else { 0 };
            let run = if rows > 0 { width } else { (width - column).min(block.len()) };
            let (all, later) = block.split_at_mut(run * rows.max(1));
            // A row that is broadcast is read once, and then doubled.
            let mut done = if !STORE && row_step == 0 && rows > 8 { run } else { all.len() };
            let now = &mut all[..done];
            // SAFETY: these are rows, or the end of one, that `locate` found inside the lane.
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
    // SAFETY: the caller's promise. `elements` is scratch, so it overlaps no array.
    unsafe {
        match (STORE, step) {
            (false, 0) if len > 32 => fill_long(elements, at(0).read_unaligned()),
            (false, 0) => elements.fill(at(0).read_unaligned()),
            (false, _) if len > 8 && step == size_of::<T>() as isize => {
                first.copy_to_nonoverlapping(elements.as_mut_ptr().cast(), size_of_val(elements));
            }
            (true, _) if len > 8 && step == size_of::<T>() as isize => {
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
        self.lanes.iter().all(|lane| lane.axes[0] == (lane.len, lane.element_size as isize))
    }

    /// Adds elements `range` of each source to `blocks`. `scratch` has a block for each, to gather into.
    #[inline]
    pub fn load<'a>(&'a self, range: Range<usize>, scratch: &'a mut Scratch, blocks: &mut Blocks<'a>) {
        for (lane, room) in self.lanes.iter().zip(scratch.blocks()) {
            // SAFETY: `with` holds a shared borrow of each buffer, so nothing writes to it.
            blocks.push(unsafe { lane.load(&range, room) });
        }
    }
}

/// Broadcasts `source` into `block`, an array of its dtype that is packed, on another buffer and not empty.
pub fn read_all(source: &Array, block: &Array) -> Result<()> {
    let from = source.scattered()?;
    let mut block_bytes = block.packed_bytes_mut()?;
    let lane = Lane::new(from.address(), source.layout(), &Space::new(block.layout(), Order::C))?;
    // SAFETY: the source is borrowed, and the slice is cut to the lane's length.
    unsafe { lane.transfer::<false>(0, &mut block_bytes[..lane.len * lane.element_size]) };
    Ok(())
}

/// The reverse of [`read_all`], for a block with the target's shape.
pub fn write_all(block: &Array, target: &Array) -> Result<()> {
    let to = target.scattered_mut()?;
    let mut block_bytes = block.packed_bytes_mut()?;
    let lane = Lane::new(to.address(), target.layout(), &Space::new(target.layout(), Order::C))?;
    // SAFETY: the target is borrowed for writing, and the slice is cut to the lane's length.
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
    let same_steps = || from.axes().zip(to.axes()).all(|(from, to)| from == to || (from.0, to.0) == (1, 1));
    let is_same =
        (from.offset, from.dtype.size(), from.ndim()) == (to.offset, to.dtype.size(), to.ndim()) && same_steps();
    source.may_overlap(target) && (!is_same || to.may_overlap_itself())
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
        let borrow = (!source.shares_buffer(target)).then(|| source.scattered()).transpose()?;
        lanes.push(Lane::new(borrow.as_ref().map_or(buffer, Readable::address), source.layout(), space)?);
        borrows.push(borrow);
    }
    let out = Lane::new(buffer, target.layout(), space)?;
    let reads_target = sources.iter().any(|source| source.may_overlap(target));
    let packed_runs = lanes.iter().chain([&out]).filter(|lane| lane.axes[0].1 == lane.element_size as isize);
    let run = packed_runs.map(|lane| lane.axes[0].0).filter(|&run| run >= LONG_RUN).min().unwrap_or(usize::MAX);

    let task = if out.len > cuts.task && target.layout().may_overlap_itself() { out.len } else { cuts.task.max(1) };
    let tasks = (0..out.len.div_ceil(task)).map(|number| number * task..out.len.min((number + 1) * task));
    let signal = context.budget.signal();
    let needs_room = |lane: &Lane| lane.axes[0].0 < LONG_RUN || lane.axes[0].1 != lane.element_size as isize;
    let needs_no_scratch = cuts.is_one_step && !reads_target && !lanes.iter().chain([&out]).any(needs_room);
    let (block, block_bytes) = if needs_no_scratch { (task, 0) } else { (cuts.block, cuts.block_bytes) };
    let rooms = lanes.iter().rposition(needs_room).map_or(0, |last| last + 1);
    let start = || (start(), Scratch::new(rooms + 1, block_bytes));
    parallel::for_each(context, tasks, start, |(compute, scratch), Range { start: mut first, end }| {
        while first < end {
            let range = first..first + block.min(end - first).min(if run < out.len { run - first % run } else { run });
            let mut rooms = scratch.blocks();
            let mut blocks = Blocks::new();
            let bytes = range.len() * out.element_size;
            let spare = rooms.next().unwrap_or_default();
            for lane in &lanes {
                let room = rooms.next().unwrap_or_default();
                // SAFETY: a source is borrowed, or is in the target's buffer. There only this thread writes
                // to this range, and it does so in place only if no source overlaps the target.
                blocks.push(unsafe { lane.load(&range, room) });
            }
            match out.packed(&range).filter(|_| !reads_target) {
                // SAFETY: the buffer is borrowed for writing, and these elements are this task's alone.
                Some(address) => compute(&blocks, unsafe { std::slice::from_raw_parts_mut(address, bytes) }),
                None => {
                    compute(&blocks, &mut spare[..bytes]);
                    // SAFETY: as above, `packed` checked the range, and `blocks` is not used again.
                    unsafe { out.transfer::<true>(first, &mut spare[..bytes]) };
                }
            }
            if first / parallel::TASK != range.end / parallel::TASK {
                signal.stop().map_or(Ok(()), Err)?;
            }
            first = range.end;
        }
        Ok(())
    })
}
