//! The tape: which buffers are traced, for which calls, and the steps that made them.
//!
//! Invariant: when a call ends, each buffer that no outer call traces is concrete again.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::forward::Stream;
use super::saved::SavedArrays;
use super::step::{Calls, Entry, Region, Step, Steps, TracedRegion, Version};
use crate::array::{Array, Context, Layout, same_shape};
use crate::budget::ensure;
use crate::ops::array::Device;
use crate::runtime::{Result, Value};

const RECENT_LAYOUTS: usize = 32;
/// The lists of buffers keep room for this many between calls.
const USUAL_BUFFERS: usize = 64;

#[derive(Default)]
pub(super) struct Tape {
    steps: RefCell<Steps>,
    /// One for each of the context's traced buffers.
    versions: RefCell<Vec<Version>>,
    last_id: Cell<u32>,
    /// The numbers of the running calls, outermost first.
    running: RefCell<Vec<u32>>,
    /// Most steps share their layouts with those just before.
    recent_layouts: RefCell<[Option<Rc<Layout>>; RECENT_LAYOUTS]>,
    pub saved: SavedArrays,
    /// The tangents of an outermost call of `jvp`.
    pub stream: RefCell<Option<Stream>>,
}

/// Whether the tape follows the array's buffer. It is for a function that must refuse gradients, or whose shortcut
/// would lose them. A primitive never asks.
#[inline]
pub fn is_traced(array: &Array) -> bool {
    array.followers().traced.is_some()
}

/// How many calls of `grad` and its kin are running their functions.
pub fn running_calls(context: &Context) -> usize {
    Tape::of(context).running.borrow().len()
}

#[inline(always)]
pub(super) fn same_layout(a: &Layout, b: &Layout) -> bool {
    std::ptr::eq(a, b)
        || (a.offset == b.offset
            && a.dtype == b.dtype
            && same_shape(&a.shape, &b.shape)
            && a.strides.iter().zip(&b.strides).all(|(a, b)| a == b))
}

impl Tape {
    #[inline]
    pub fn of(context: &Context) -> &Self {
        context.tape.get_or_init(|| Box::new(Self::default())).downcast_ref().expect("only this function sets the tape")
    }

    fn next_id(&self) -> Result<u32> {
        let id = self.last_id.get() + 1;
        ensure!(id < u32::MAX, Memory, "the gradient tape is full");
        self.last_id.set(id);
        Ok(id)
    }

    pub fn has_one_call(&self) -> bool {
        self.running.borrow().len() == 1
    }

    /// The innermost running call that may be among `calls`, and how many are running outside it.
    pub fn innermost(&self, calls: Calls) -> Option<(usize, u32)> {
        self.running.borrow().iter().copied().enumerate().rfind(|&(_, call)| call <= calls.newest)
    }

    /// `None` unless the array is traced.
    #[inline]
    pub fn version(&self, array: &Array) -> Result<Option<Version>> {
        let Some(number) = array.followers().traced else { return Ok(None) };
        let version = self.versions.borrow()[number as usize];
        let dtype = array.dtype();
        ensure!(
            dtype.is_inexact() && !dtype.is_swapped() && dtype.real().size() == version.width as usize,
            NoDerivative,
            "traced elements have no derivative when they are viewed as {dtype}"
        );
        Ok(Some(version))
    }

    #[inline]
    pub fn strided(&self, layout: &Layout) -> Region {
        let mix = layout.axes().fold(layout.offset, |mix, (size, stride)| {
            (mix ^ size).wrapping_mul(31).wrapping_add_signed(stride).rotate_right(2)
        });
        match &mut self.recent_layouts.borrow_mut()[mix % RECENT_LAYOUTS] {
            Some(recent) if same_layout(recent, layout) => Region::Strided(Rc::clone(recent)),
            slot => Region::Strided(Rc::clone(slot.insert(Rc::new(layout.clone())))),
        }
    }

    #[inline]
    pub fn place(&self, array: &Array) -> Result<Option<TracedRegion>> {
        Ok(self.version(array)?.map(|version| TracedRegion { version, region: self.strided(array.layout()) }))
    }

    /// As [`Self::place`], for any value.
    pub fn place_of(&self, value: &Value) -> Result<Option<TracedRegion>> {
        if let Value::Array(array) = value { self.place(array) } else { Ok(None) }
    }

    /// Notes that the array's buffer now depends on `calls` too.
    #[inline]
    pub fn mark(&self, array: &Array, calls: Calls) -> Result<Version> {
        if let Some(version) = self.version(array)? {
            return Ok(self.reassign(array, version.calls.and(calls)).unwrap_or(version));
        }
        let width = array.dtype().real().size();
        let version = Version {
            id: self.next_id()?,
            calls,
            width: width as u16,
            device: Device::of(array),
            len: array.buffer_len() / width,
        };
        let context = array.context();
        context.budget.reserve(&mut self.versions.borrow_mut(), 1)?;
        context.budget.reserve(&mut context.following.traced.borrow_mut(), 1)?;
        self.enlist(array, version);
        Ok(version)
    }

    /// As [`Self::mark`], with the array's place.
    #[inline]
    pub fn marked(&self, array: &Array, calls: Calls) -> Result<TracedRegion> {
        Ok(TracedRegion { version: self.mark(array, calls)?, region: self.strided(array.layout()) })
    }

    /// Has a traced buffer depend on just these calls.
    pub fn reassign(&self, array: &Array, calls: Calls) -> Option<Version> {
        let version = &mut self.versions.borrow_mut()[array.followers().traced? as usize];
        version.calls = calls;
        Some(*version)
    }

    #[inline]
    fn enlist(&self, array: &Array, version: Version) {
        let mut versions = self.versions.borrow_mut();
        array.change_followers(|followers| followers.traced = Some(versions.len() as u32));
        array.context().following.traced.borrow_mut().push(Some(array.weak_owner()));
        versions.push(version);
    }

    /// Stops tracing the buffers from number `first` on, and gives those that are alive.
    fn dismiss(&self, context: &Context, first: usize) -> Vec<(Array, Version)> {
        let mut owners = context.following.traced.borrow_mut();
        let mut versions = self.versions.borrow_mut();
        let alive = owners.drain(first..).zip(versions.drain(first..)).filter_map(|(owner, version)| {
            let owner = owner?.upgrade().filter(is_traced)?;
            owner.change_followers(|followers| followers.traced = None);
            Some((owner, version))
        });
        alive.collect()
    }

    /// `calls` are those that the step's result depends on.
    #[inline(always)]
    pub fn push(&self, context: &Context, step: Step, calls: Calls) -> Result<()> {
        self.steps.borrow_mut().push(&context.budget, Entry { step, oldest_call: calls.oldest })
    }

    /// For the one running call: hands `sweep` its steps so far, with the ids of the buffers that are alive. Those are
    /// concrete meanwhile.
    pub fn drain<T>(&self, context: &Context, sweep: impl FnOnce(&Steps, Vec<u32>) -> T) -> T {
        let mut steps = self.steps.take();
        steps.ids.end = self.last_id.get() + 1;
        let alive = self.dismiss(context, 0);
        let result = sweep(&steps, alive.iter().map(|(_, version)| version.id).collect());
        self.steps.borrow_mut().ids.start = self.last_id.get();
        alive.iter().for_each(|(owner, version)| self.enlist(owner, *version));
        result
    }
}

/// A call of `grad` while its function runs. Dropping it ends the call, however the function ended.
pub(super) struct Call<'a> {
    context: &'a Context,
    pub number: u32,
    first_entry: usize,
    first_buffer: usize,
}

impl<'a> Call<'a> {
    pub fn start(context: &'a Context) -> Result<Self> {
        let tape = Tape::of(context);
        let number = tape.next_id()?;
        tape.running.borrow_mut().push(number);
        let (first_entry, first_buffer) = (tape.steps.borrow().entries.len(), tape.versions.borrow().len());
        Ok(Self { context, number, first_entry, first_buffer })
    }

    /// Ends the call, and gives the steps that were taken during it.
    pub fn finish(self) -> Result<Steps> {
        let tape = Tape::of(self.context);
        let mut steps = match tape.has_one_call() {
            true => tape.steps.take(),
            false => tape.steps.borrow().copy_from(&self.context.budget, self.first_entry)?,
        };
        steps.ids = steps.ids.start.max(self.number)..tape.last_id.get() + 1;
        Ok(steps)
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        let tape = Tape::of(self.context);
        let is_spent = |entry: &mut Entry| entry.oldest_call >= self.number;
        tape.steps.borrow_mut().entries.extract_if(self.first_entry.., is_spent).for_each(drop);
        for (owner, version) in tape.dismiss(self.context, self.first_buffer) {
            if version.calls.oldest < self.number {
                tape.enlist(&owner, version);
            }
        }
        if tape.has_one_call() {
            // Ids need only tell apart the buffers of one recording.
            tape.last_id.set(0);
            tape.steps.take();
            tape.versions.borrow_mut().shrink_to(USUAL_BUFFERS);
            self.context.following.traced.borrow_mut().shrink_to(USUAL_BUFFERS);
        }
        tape.running.borrow_mut().pop();
    }
}
