//! The tape: which buffers are traced, for which calls, and the steps that made them.
//!
//! Invariant: when a call ends, each buffer that no outer call traces is concrete again.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use smallvec::SmallVec;

use super::forward::Stream;
use super::rules::Part;
use super::saved::{Kept, SavedArrays};
use crate::array::rules::Selection;
use crate::array::{Array, Context, Layout, same_shape};
use crate::budget::{Charge, ensure, fault};
use crate::runtime::{Result, Value};

const RECENT_LAYOUTS: usize = 32;
/// A step with the counts of its `Rc`, a layout, and its share of lists that may be half empty.
const BYTES_PER_STEP: usize = size_of::<Entry>() + size_of::<Layout>() + 2 * size_of::<Version>() + 64;

/// The oldest and the newest of the calls that a buffer depends on. Calls are numbered as they start.
#[derive(Clone, Copy)]
pub(super) struct Calls {
    pub oldest: u32,
    pub newest: u32,
}

impl Calls {
    pub fn only(call: u32) -> Self {
        Self { oldest: call, newest: call }
    }

    pub fn and(self, other: Self) -> Self {
        Self { oldest: self.oldest.min(other.oldest), newest: self.newest.max(other.newest) }
    }
}

/// A traced buffer, as it was at one step.
#[derive(Clone, Copy)]
pub(super) struct Version {
    pub id: u32,
    pub calls: Calls,
    /// The size of a real part, so that a complex array and a view of its parts share a gradient.
    width: u32,
    /// In real parts.
    pub len: usize,
}

/// Some elements of a buffer.
pub(super) enum Region {
    Strided(Rc<Layout>),
    Picked(Box<Selection>),
}

pub(super) struct TracedRegion {
    pub version: Version,
    pub region: Region,
}

impl TracedRegion {
    /// Of picked elements, the layout of the axes that no index takes.
    pub fn layout(&self) -> &Layout {
        match &self.region {
            Region::Strided(layout) => layout,
            Region::Picked(selection) => &selection.rest,
        }
    }

    /// Whether it depends on the inputs of this call, and not only on an outer call's.
    pub fn depends_on(&self, call: u32) -> bool {
        self.version.calls.newest >= call
    }
}

#[expect(clippy::large_enum_variant, reason = "most steps are primitives, and a box would be an allocation for each")]
pub(super) enum Step {
    /// Elements were copied or added, with any broadcast and cast. Untraced ones come from nowhere.
    Move { from: Option<TracedRegion>, to: TracedRegion, write: Write },
    /// A primitive made new buffers. Those that cannot have a gradient have no place.
    Primitive { inputs: SmallVec<[Input; 2]>, outputs: SmallVec<[Option<TracedRegion>; 1]> },
    Custom(Box<Custom>),
}

/// What a move did to the elements that were there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Write {
    /// The buffer was not traced before, so no earlier step has a use for its gradient.
    First,
    Replace,
    Add,
}

/// A traced input of a primitive, its rule, and the rule's arguments after the gradient.
pub(super) struct Input {
    pub place: TracedRegion,
    pub rule: Rc<Part>,
    pub arguments: SmallVec<[Kept; 2]>,
}

/// A call of a function that has a rule of the script's. Only the sweeps of `call` use it.
pub(super) struct Custom {
    pub call: u32,
    pub inputs: Vec<Option<TracedRegion>>,
    pub outputs: Vec<Option<TracedRegion>>,
    /// It takes `saved` and a gradient for each output, and gives one for each input.
    pub backward: Value,
    pub saved: Kept,
}

pub(super) struct Entry {
    pub step: Step,
    oldest_call: u32,
    _charge: Charge,
}

#[derive(Default)]
pub(super) struct Tape {
    entries: RefCell<Vec<Rc<Entry>>>,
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
        let id = self.last_id.get().checked_add(1).ok_or_else(|| fault!(Memory, "the gradient tape is full"))?;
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
        let version = Version { id: self.next_id()?, calls, width: width as u32, len: array.buffer_len() / width };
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
        let charge = context.budget.charge(BYTES_PER_STEP)?;
        let mut entries = self.entries.borrow_mut();
        context.budget.reserve(&mut entries, 1)?;
        entries.push(Rc::new(Entry { step, oldest_call: calls.oldest, _charge: charge }));
        Ok(())
    }

    /// For the one running call: hands `sweep` its steps so far, with the ids of the buffers that are alive. Those are
    /// concrete meanwhile.
    pub fn drain<T>(&self, context: &Context, sweep: impl FnOnce(&[Rc<Entry>], Vec<u32>) -> T) -> T {
        let entries = self.entries.take();
        let alive = self.dismiss(context, 0);
        let result = sweep(&entries, alive.iter().map(|(_, version)| version.id).collect());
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
        let (first_entry, first_buffer) = (tape.entries.borrow().len(), tape.versions.borrow().len());
        Ok(Self { context, number, first_entry, first_buffer })
    }

    /// Ends the call, and gives the steps that were taken during it.
    pub fn finish(self) -> Vec<Rc<Entry>> {
        let tape = Tape::of(self.context);
        if tape.has_one_call() { tape.entries.take() } else { tape.entries.borrow()[self.first_entry..].to_vec() }
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        let tape = Tape::of(self.context);
        let own = tape.entries.borrow_mut().split_off(self.first_entry);
        let (outer, spent): (Vec<_>, Vec<_>) = own.into_iter().partition(|entry| entry.oldest_call < self.number);
        tape.entries.borrow_mut().extend(outer);
        for (owner, version) in tape.dismiss(self.context, self.first_buffer) {
            if version.calls.oldest < self.number {
                tape.enlist(&owner, version);
            }
        }
        drop(spent);
        if tape.has_one_call() {
            // Ids need only tell apart the buffers of one recording.
            tape.last_id.set(0);
            drop((tape.entries.take(), tape.versions.take(), self.context.following.traced.take()));
        }
        tape.running.borrow_mut().pop();
    }
}
