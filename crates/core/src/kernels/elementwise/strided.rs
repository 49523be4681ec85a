//! Copies elements between any two layouts, at any size.
//!
//! Invariants:
//! 1. A [`Route`] names elements of its source and of its target alone, and so stays inside their buffers.
//! 2. It never leaves the function that borrowed those.
//! 3. Threads take disjoint parts of one axis, and only of a target that names no element twice.
#![allow(unsafe_code)]

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::plane::{Axis, copy_plane};
use crate::array::{Array, Context, Layout, Scalar};
use crate::budget::{Result, ensure};
use crate::kernels::parallel::{self, TASK};

/// What a thread copies at once, where the elements lie side by side.
const TASK_BYTES: usize = 8 * TASK;
/// A task takes a multiple of this many entries of a long axis, so that two seldom share a cache line.
const GRAIN: usize = 64;
/// The most elements of a plane that is not worth a call of its own.
const TINY_PLANE: usize = 48;

/// Where each element comes from and goes to.
#[derive(Clone)]
struct Route {
    from: *const u8,
    to: *mut u8,
    element_size: usize,
    /// The target's fastest first. Neighbours that step evenly on both sides are merged.
    axes: SmallVec<[Axis; 4]>,
}

// SAFETY: only `follow` goes to the addresses, and it asks its caller to keep other threads away.
unsafe impl Sync for Route {}

impl Route {
    /// `from` and `to` are the addresses of position 0. The target is not empty, and its positions count the source's
    /// elements.
    #[inline(always)]
    fn new(from: *const u8, source: &Layout, to: *mut u8, target: &Layout) -> Result<Self> {
        let element_size = source.dtype.size();
        let mut from = from.wrapping_add(source.offset * element_size);
        let mut to = to.wrapping_add(target.offset * element_size);
        let mut fits = source.ndim() <= target.ndim();
        let mut source_axes = source.axes().rev();
        let mut axes = SmallVec::<[Axis; 4]>::new();
        let mut is_sorted = true;
        for (size, stride) in target.axes().rev() {
            let (own_size, own_stride) = source_axes.next().unwrap_or((1, 0));
            fits &= own_size == size || own_size == 1;
            if size > 1 {
                let bytes = |stride: isize| stride * element_size as isize;
                let own_stride = if own_size == 1 { 0 } else { own_stride };
                let mut axis = Axis { size, from: bytes(own_stride), to: bytes(stride) };
                // Walked from its other end, a reversed view is as plain a run as any.
                if axis.to < 0 && axis.from <= 0 {
                    from = from.wrapping_offset(axis.from * (size as isize - 1));
                    to = to.wrapping_offset(axis.to * (size as isize - 1));
                    axis = Axis { size, from: -axis.from, to: -axis.to };
                }
                is_sorted &= axes.last().is_none_or(|faster| faster.to.abs() <= axis.to.abs());
                push_or_merge(&mut axes, axis);
            }
        }
        ensure!(fits, Runtime, "a copy needs a source that broadcasts to its target");
        if !is_sorted {
            axes = in_memory_order(axes);
        }
        Ok(Self { from, to, element_size, axes })
    }

    /// Whether it is one run, side by side at both ends.
    fn is_one_run(&self) -> bool {
        matches!(self.axes[..], [Axis { from, to, .. }] if from == to && to == self.element_size as isize)
    }

    /// Makes the source's fastest axis the second, so that a plane reads whole cache lines. Says whether that
    /// differs from the target's.
    fn bring_source_forward(&mut self) -> bool {
        let moving = (0..self.axes.len()).filter(|&axis| self.axes[axis].from != 0);
        let fastest = moving.min_by_key(|&axis| self.axes[axis].from.abs()).unwrap_or(0);
        let is_transposed = fastest > 0 && self.axes[0].from != 0;
        if is_transposed {
            self.axes[1..=fastest].rotate_right(1);
        }
        is_transposed
    }

    /// # Safety
    /// The source's elements must be free to read, and the target's to write. None may be among both.
    #[inline(always)]
    unsafe fn follow(&self) {
        const ONE: Axis = Axis { size: 1, from: 0, to: 0 };
        let Self { from, to, element_size, .. } = *self;
        // SAFETY: the caller's promise, and invariant 1.
        unsafe {
            match self.axes[..] {
                [] => copy_plane(from, to, element_size, ONE, ONE),
                [columns] => copy_plane(from, to, element_size, columns, ONE),
                [columns, rows] => copy_plane(from, to, element_size, columns, rows),
                _ => copy_planes(from, to, element_size, &self.axes),
            }
        }
    }

    /// # Safety
    /// As for [`Self::follow`]. Unless it is too small for threads, the target must name none twice.
    #[inline(always)]
    unsafe fn follow_in_tasks(self, context: &Context, size: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe {
            if size < TASK / 2 {
                self.follow();
                return Ok(());
            }
            self.share(context, size)
        }
    }

    /// # Safety
    /// As for [`Self::follow_in_tasks`].
    #[inline(never)]
    unsafe fn share(mut self, context: &Context, size: usize) -> Result<()> {
        let is_transposed = self.bring_source_forward();
        let first = self.axes[0];
        let has_runs =
            first.size >= GRAIN && first.to == self.element_size as isize && [0, first.to].contains(&first.from);
        // Half a task for each of two threads already pays.
        let in_task = if has_runs { TASK_BYTES / self.element_size } else { TASK / 2 };
        let wanted = if size >= in_task { size.div_ceil(in_task).next_multiple_of(2) } else { 1 };
        let slowest = self.axes.len() - 1;
        let longest = (0..=slowest).min_by_key(|&axis| Reverse(self.axes[axis].size)).unwrap_or(0);
        let cut = if is_transposed || self.axes[slowest].size < 4 * wanted { longest } else { slowest };
        let axis = self.axes[cut];
        let piece = axis.size.div_ceil(wanted).next_multiple_of(if cut == 0 || is_transposed { GRAIN } else { 1 });
        let route = &self;
        let copy_part = |(): &mut (), first: usize| {
            let mut part = route.clone();
            part.from = part.from.wrapping_offset(first as isize * axis.from);
            part.to = part.to.wrapping_offset(first as isize * axis.to);
            part.axes[cut].size = piece.min(axis.size - first);
            // SAFETY: the caller's promise covers the whole route, and no other task has this part (invariant 3).
            unsafe { part.follow() };
            Ok(())
        };
        parallel::for_each(context, (0..axis.size).step_by(piece), || (), copy_part)
    }
}

#[inline(always)]
fn push_or_merge(axes: &mut SmallVec<[Axis; 4]>, axis: Axis) {
    let continues =
        |faster: &Axis| [faster.from, faster.to].map(|step| step * faster.size as isize) == [axis.from, axis.to];
    match axes.last_mut() {
        Some(faster) if continues(faster) => faster.size *= axis.size,
        _ => axes.push(axis),
    }
}

#[inline(never)]
fn in_memory_order(mut axes: SmallVec<[Axis; 4]>) -> SmallVec<[Axis; 4]> {
    axes.sort_unstable_by_key(|axis| axis.to.abs());
    let mut merged = SmallVec::new();
    axes.iter().for_each(|&axis| push_or_merge(&mut merged, axis));
    merged
}

/// # Safety
/// As for [`copy_plane`], along all of `axes`, which are at least two.
unsafe fn copy_planes(from: *const u8, to: *mut u8, element_size: usize, axes: &[Axis]) {
    // SAFETY: the caller's promise.
    unsafe {
        match axes {
            &[columns, rows] => copy_plane(from, to, element_size, columns, rows),
            // A call for each tiny plane would cost more than its elements, so the longer axis becomes the rows.
            &[columns, rows, planes] if columns.size * rows.size <= TINY_PLANE && planes.size > rows.size => {
                copy_planes(from, to, element_size, &[columns, planes, rows])
            }
            [faster @ .., slowest] => {
                for index in 0..slowest.size as isize {
                    let from = from.wrapping_offset(index * slowest.from);
                    copy_planes(from, to.wrapping_offset(index * slowest.to), element_size, faster);
                }
            }
            [] => {}
        }
    }
}

/// Whether a target can be written here. One that is large and names an element twice is left to the executor.
#[inline(always)]
fn is_fit(target: &Array, size: usize) -> bool {
    size < TASK / 2 || target.packed_size() > 0 || !target.layout().may_overlap_itself()
}

/// Broadcasts `source` into `target`, which has its dtype. Says whether it did, which it does not if it would have
/// to keep a copy of elements that it overwrites.
pub fn copy_elements(source: &Array, target: &Array) -> Result<bool> {
    ensure!(source.dtype() == target.dtype(), Runtime, "a copy cannot cast");
    let size = target.size();
    let overlaps = source.may_overlap(target);
    if size == 0 || !is_fit(target, size) {
        return Ok(size == 0);
    }
    let written = target.scattered_mut::<u8>()?;
    // A source in the target's buffer is reached through the target's borrow.
    let read = if source.shares_buffer(target) { None } else { Some(source.scattered::<u8>()?) };
    let from = read.as_ref().map_or(written.address(), |read| read.address());
    let route = Route::new(from, source.layout(), written.address(), target.layout())?;
    if !overlaps {
        // SAFETY: both buffers are borrowed, the two arrays do not overlap, and `is_fit` held.
        unsafe { route.follow_in_tasks(target.context(), size)? };
    } else if route.is_one_run() {
        // SAFETY: `written` borrows the buffer, both runs are inside it (invariant 1), and this copy may overlap.
        unsafe { std::ptr::copy(route.from, route.to, size * route.element_size) };
    } else {
        return Ok(false);
    }
    Ok(true)
}

/// Broadcasts `source` into `room`, where the elements lie as in `dense`, which has some.
#[inline]
pub(super) fn gather(source: &Array, dense: &Layout, room: &mut [u8]) -> Result<()> {
    let read = source.scattered::<u8>()?;
    let route = Route::new(read.address(), source.layout(), room.as_mut_ptr(), dense)?;
    let reach = |bytes: usize, axis: &Axis| (axis.to == bytes as isize).then(|| bytes * axis.size);
    let fits = dense.offset == 0 && route.axes.iter().try_fold(route.element_size, reach) == Some(room.len());
    ensure!(fits && dense.size() > 0, Runtime, "a layout does not fit the room for its elements");
    // SAFETY: `read` borrows the source, and the route's target is exactly `room`, which is an exclusive borrow.
    unsafe { route.follow() };
    Ok(())
}

/// Repeats `element`, cast, all through `target`. Says whether it did.
pub fn fill_elements(element: Scalar, target: &Array) -> Result<bool> {
    let element = element.cast(target.dtype());
    let size = target.size();
    if size == 0 || !is_fit(target, size) {
        return Ok(size == 0);
    }
    let written = target.scattered_mut::<u8>()?;
    let route =
        Route::new(element.bytes().as_ptr(), &Layout::scalar(element.dtype()), written.address(), target.layout())?;
    // SAFETY: the target is borrowed, the source is a local, and `is_fit` held.
    unsafe { route.follow_in_tasks(target.context(), size)? };
    Ok(true)
}
