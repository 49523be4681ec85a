//! Counts the bytes that a script holds.

use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

use super::{Budget, Fault, Result, Stop, expecting_refusal, fault};
use crate::platform::memory::system_has_room;

/// No machine can give this much, so asking is an ordinary `MemoryError` under any limit.
const IMPOSSIBLE: usize = 1 << 40;
/// Filling this many bytes takes long enough to be worth a poll.
const SLOW_TO_FILL: usize = 1 << 16;
/// An allocation of up to this many bytes is no larger than that of many a value.
const NEVER_REFUSED: usize = 1 << 10;
/// Cycles are not looked for while less than this is charged.
pub(super) const FIRST_REVIEW: usize = 8 << 20;
/// Containers nested deeper than this are dropped from a queue, not by recursion.
const DEEPEST_DROP: u32 = 48;

/// What the allocator and a reference count add to each piece of memory.
const OVERHEAD: usize = 32;

/// Bytes that count against a budget until this is dropped.
pub struct Charge {
    budget: Rc<Budget>,
    bytes: Cell<usize>,
}

/// See [`Budget::charge_if_ample`].
pub struct Luxury(Charge);

impl Drop for Luxury {
    fn drop(&mut self) {
        self.0.budget.luxuries.update(|held| held - self.0.bytes());
    }
}

/// Lets a test refuse a chosen allocation, or collect cycles at each. A release build has none of it.
#[cfg(debug_assertions)]
#[derive(Default)]
pub struct Interference {
    /// The admission after this many is refused, which leaves `None`.
    pub admissions_left: Cell<Option<u64>>,
    pub collects_always: Cell<bool>,
}

impl Budget {
    #[inline]
    pub fn charge(self: &Rc<Self>, bytes: usize) -> Result<Charge> {
        self.take(bytes.saturating_add(OVERHEAD))?;
        Ok(Charge { budget: Rc::clone(self), bytes: Cell::new(bytes) })
    }

    /// A charge for what only saves time, and cannot be given back on demand. Such charges get a small share of the limit
    /// at most, and nothing once half of it is used or if the system is short.
    pub fn charge_if_ample(self: &Rc<Self>, bytes: usize) -> Option<Luxury> {
        const SHARE: usize = 16;
        /// What the system must have left besides.
        const SPARE: usize = 64 << 20;
        let most = self.most_bytes.get();
        let is_ample = self.luxuries.get().saturating_add(bytes) <= most / SHARE
            && self.charged.get().saturating_add(bytes) <= most / 2
            && (bytes <= self.headroom.credit.get() || system_has_room(bytes.saturating_add(SPARE)));
        is_ample.then(|| {
            self.luxuries.update(|held| held + bytes);
            Luxury(self.charge_on_trust(bytes))
        })
    }

    /// A small charge that is made at once, and refused at the next poll if it was too much.
    #[inline]
    pub(super) fn charge_on_trust(self: &Rc<Self>, bytes: usize) -> Charge {
        self.add(bytes + OVERHEAD);
        self.headroom.credit.update(|credit| credit.saturating_sub(bytes + OVERHEAD));
        self.has_trusted.set(true);
        Charge { budget: Rc::clone(self), bytes: Cell::new(bytes) }
    }

    /// Sets what to call before memory is refused. Only the first call counts.
    pub fn on_pressure(&self, reclaim: impl Fn() + 'static) {
        self.reclaim.get_or_init(|| Box::new(reclaim));
    }

    pub fn free_caches(&self) {
        if let Some(reclaim) = self.reclaim.get() {
            reclaim();
        }
    }

    /// Whether `bytes` more would stay under the memory limit.
    #[inline]
    pub fn has_room(&self, bytes: usize) -> bool {
        self.charged.get().saturating_add(bytes) <= self.most_bytes.get()
    }

    /// Fails as a charge of `bytes` would. For use before building what is charged once built.
    #[inline]
    pub fn admit(&self, bytes: usize) -> Result<()> {
        #[cfg(debug_assertions)]
        self.interfere()?;
        let credit = self.headroom.credit.get();
        let is_routine =
            bytes < SLOW_TO_FILL && bytes <= credit && self.charged.get() + bytes <= self.next_review.get();
        if is_routine {
            self.headroom.credit.set(credit - bytes);
            return Ok(());
        }
        self.admit_with_care(bytes)
    }

    #[cfg(debug_assertions)]
    fn interfere(&self) -> Result<()> {
        let Interference { admissions_left, collects_always } = &self.interference;
        let left = admissions_left.get();
        admissions_left.set(left.and_then(|left| left.checked_sub(1)));
        if left == Some(0) {
            return Err(self.stop(Stop::Memory));
        }
        if collects_always.get() { self.collect_cycles() } else { Ok(()) }
    }

    #[inline]
    pub fn charged(&self) -> usize {
        self.charged.get()
    }

    pub fn peak(&self) -> usize {
        self.peak.get()
    }

    /// What is charged already stays, even if it is more.
    pub fn set_memory_limit(&self, bytes: Option<usize>) {
        self.most_bytes.set(bytes.unwrap_or(usize::MAX));
        self.plan_review(0);
        if !self.has_room(0) {
            self.free_caches();
        }
    }

    /// From now on, cycles are looked for only on request and before memory is refused.
    pub fn defer_collection(&self) {
        self.defers_collection.set(true);
        self.plan_review(0);
    }

    /// Sets the next review for when what is charged, with `more`, has doubled.
    pub fn plan_review(&self, more: usize) {
        let doubled = (self.charged.get() + more).saturating_mul(2).max(FIRST_REVIEW);
        let most = self.most_bytes.get();
        self.next_review.set(if self.defers_collection.get() { most } else { doubled.min(most) });
    }

    #[inline(never)]
    fn admit_with_care(&self, bytes: usize) -> Result<()> {
        if bytes >= IMPOSSIBLE {
            return Err(out_of_memory(bytes));
        }
        if self.charged.get() + bytes > self.next_review.get() {
            self.make_room(bytes)?;
        }
        match self.headroom.credit.get().checked_sub(bytes) {
            Some(left) => self.headroom.credit.set(left),
            None => self.ask_system(bytes)?,
        }
        if bytes >= SLOW_TO_FILL { self.poll() } else { Ok(()) }
    }

    /// Frees cycles each time the charged bytes double, and caches and cycles before it refuses.
    #[cold]
    fn make_room(&self, bytes: usize) -> Result<()> {
        let free_caches = || {
            if !self.has_room(bytes) {
                self.free_caches();
            }
        };
        // A review that is not at the limit was set by the doubling.
        let is_due = self.next_review.get() < self.most_bytes.get();
        free_caches();
        if is_due || !self.has_room(bytes) {
            self.collect_cycles()?;
            free_caches();
        }
        self.plan_review(bytes);
        if self.has_room(bytes) { Ok(()) } else { Err(self.stop(Stop::Memory)) }
    }

    /// Runs `work`, whose charges count but are not refused. For the little that a host must always get.
    pub fn exempt<R>(&self, work: impl FnOnce() -> R) -> R {
        let most = self.most_bytes.replace(usize::MAX);
        let review = self.next_review.replace(usize::MAX);
        let credit = self.headroom.credit.replace(usize::MAX);
        let result = work();
        self.headroom.credit.set(credit);
        self.most_bytes.set(most);
        self.next_review.set(review);
        result
    }

    /// Runs `work`, whose charges are small. They are made at once, and refused at the next poll if they were too much.
    #[inline]
    pub fn on_trust<R>(&self, work: impl FnOnce() -> R) -> R {
        let before = self.charged.get();
        let result = self.exempt(work);
        self.headroom.credit.update(|credit| credit.saturating_sub(self.charged.get().saturating_sub(before)));
        self.has_trusted.set(true);
        result
    }

    /// Counts `bytes` that are about to be copied out for the host. One result may be as large as the memory
    /// limit, however much of it is one value many times over.
    pub fn export(&self, bytes: usize) -> Result<()> {
        let total = self.exported.get().saturating_add(bytes);
        self.exported.set(total);
        if total >= IMPOSSIBLE {
            return Err(out_of_memory(total));
        }
        if total > self.most_bytes.get().max(SLOW_TO_FILL) {
            return Err(self.stop(Stop::Memory));
        }
        let is_poll_due = total / SLOW_TO_FILL != (total - bytes) / SLOW_TO_FILL;
        if is_poll_due { self.poll() } else { Ok(()) }
    }

    /// Starts the count of [`Self::export`] afresh.
    #[inline]
    pub fn begin_export(&self) {
        self.exported.set(0);
    }

    /// An empty vector with room for `count` items, if the budget and the system allow it.
    #[inline]
    pub fn try_vec<T>(&self, count: usize) -> Result<Vec<T>> {
        // The margin that the system is asked to keep has room for this, so it need not be able to fail.
        if count <= NEVER_REFUSED / size_of::<T>().max(1) {
            self.admit(count * size_of::<T>())?;
            return Ok(Vec::with_capacity(count));
        }
        let mut items = Vec::new();
        self.reserve(&mut items, count)?;
        Ok(items)
    }

    /// Makes room for `more` items, if the budget and the system allow it.
    #[inline]
    pub fn reserve<T>(&self, items: &mut Vec<T>, more: usize) -> Result<()> {
        if items.capacity() - items.len() >= more { Ok(()) } else { self.grow(items, more) }
    }

    #[inline(never)]
    fn grow<T>(&self, items: &mut Vec<T>, more: usize) -> Result<()> {
        let bytes = grown_capacity(items.len(), items.capacity(), more).saturating_mul(size_of::<T>());
        self.admit(bytes)?;
        expecting_refusal(|| items.try_reserve(more)).map_err(|_| out_of_memory(bytes))
    }

    /// Makes room for `more` bytes of text, if the budget and the system allow it.
    #[inline]
    pub fn reserve_text(&self, text: &mut String, more: usize) -> Result<()> {
        if text.capacity() - text.len() >= more {
            return Ok(());
        }
        let bytes = grown_capacity(text.len(), text.capacity(), more);
        self.admit(bytes)?;
        expecting_refusal(|| text.try_reserve(more)).map_err(|_| out_of_memory(bytes))
    }

    #[inline]
    fn take(&self, bytes: usize) -> Result<()> {
        self.admit(bytes)?;
        self.add(bytes);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn add(&self, bytes: usize) {
        let charged = self.charged.get() + bytes;
        self.charged.set(charged);
        self.peak.update(|peak| peak.max(charged));
    }

    /// Drops the contents of a container without recursing further than [`DEEPEST_DROP`].
    #[inline]
    pub fn drop_nested<T: Any>(&self, contents: T) {
        self.drop_with(contents, drop);
    }

    /// As [`Self::drop_nested`], with a quicker way to drop each item. It leaves `items` empty.
    #[inline]
    pub fn drop_items<T: Any>(&self, items: &mut Vec<T>, release: impl Fn(T)) {
        if !items.is_empty() {
            self.drop_with(std::mem::take(items), |items| items.into_iter().for_each(release));
        }
    }

    #[inline]
    fn drop_with<T: Any>(&self, contents: T, release: impl FnOnce(T)) {
        let depth = self.drop_depth.get();
        if depth >= DEEPEST_DROP {
            return self.drop_queue.borrow_mut().push(Box::new(contents));
        }
        self.drop_depth.set(depth + 1);
        release(contents);
        if depth == 0 && !self.drop_queue.borrow().is_empty() {
            self.drain_drop_queue();
        }
        self.drop_depth.set(depth);
    }

    #[cold]
    fn drain_drop_queue(&self) {
        loop {
            // It is dropped once the queue is free again, since that may add to the queue.
            let next = self.drop_queue.borrow_mut().pop();
            if next.is_none() {
                return;
            }
        }
    }
}

/// The standard library at least doubles a vector that grows.
#[inline]
fn grown_capacity(len: usize, capacity: usize, more: usize) -> usize {
    len.saturating_add(more).max(2 * capacity)
}

impl Charge {
    #[inline]
    pub fn budget(&self) -> &Rc<Budget> {
        &self.budget
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes.get()
    }

    /// Changes the charge to `bytes`.
    #[inline]
    pub fn resize(&self, bytes: usize) -> Result<()> {
        let held = self.bytes.get();
        if bytes > held {
            self.budget.take(bytes - held)?;
        } else {
            self.budget.charged.set(self.budget.charged.get() - (held - bytes));
        }
        self.bytes.set(bytes);
        Ok(())
    }
}

impl Drop for Charge {
    #[inline]
    fn drop(&mut self) {
        self.budget.charged.set(self.budget.charged.get() - self.bytes.get() - OVERHEAD);
    }
}

#[cold]
pub fn out_of_memory(bytes: usize) -> Fault {
    const MIB: usize = 1 << 20;
    const GIB: usize = 1 << 30;
    match bytes {
        ..MIB => fault!(Memory, "the system has no more memory for this process"),
        MIB..GIB => fault!(Memory, "cannot allocate {:.1} MiB", bytes as f64 / MIB as f64),
        _ => fault!(Memory, "cannot allocate {:.1} GiB", bytes as f64 / GIB as f64),
    }
}
