//! The tape: which buffers are traced, for which calls, and the steps that made them.
//!
//! Invariant: when a call ends, each buffer that no outer call traces is concrete again.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use smallvec::SmallVec;

use super::saved::{Kept, SavedArrays};
use crate::array::rules::Selection;
use crate::array::{Array, Contents, Context, DType, Layout, WeakArray};
use crate::budget::{Charge, ensure, fault};
use crate::runtime::{Result, Value};

/// The oldest and the newest of the calls that a buffer depends on. Calls are numbered as they start.
#[derive(Clone, Copy)]
pub(super) struct Calls {
    pub oldest: u64,
    pub newest: u64,
}

impl Calls {
    pub fn and(self, other: Self) -> Self {
        Self { oldest: self.oldest.min(other.oldest), newest: self.newest.max(other.newest) }
    }
}

/// A traced buffer, as it was at one step.
#[derive(Clone, Copy)]
pub(super) struct Version {
    pub id: u64,
    pub calls: Calls,
    /// Always real, so that a complex array and a view of its parts share a gradient.
    pub dtype: DType,
    pub len: usize,
}

/// Some elements of a buffer.
pub(super) enum Region {
    Strided(Layout),
    Picked(Box<Selection>),
}

impl Region {
    /// Of picked elements, the layout of the axes that no index takes.
    pub(super) fn layout(&self) -> &Layout {
        match self {
            Self::Strided(layout) => layout,
            Self::Picked(selection) => &selection.rest,
        }
    }
}

pub(super) struct TracedRegion {
    pub version: Version,
    pub region: Region,
}

#[expect(clippy::large_enum_variant, reason = "most steps are primitives, and a box would be an allocation for each")]
pub(super) enum Step {
    /// Elements were copied or added, with any broadcast and cast. Untraced ones come from nowhere.
    Move { from: Option<TracedRegion>, to: TracedRegion, write: Write },
    /// A primitive made new buffers. Those that cannot have a gradient have no place.
    Primitive { inputs: SmallVec<[Input; 2]>, outputs: SmallVec<[Option<TracedRegion>; 1]> },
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
    pub rule: Value,
    pub arguments: SmallVec<[Kept; 2]>,
}

pub(super) struct Entry {
    pub step: Step,
    oldest_call: u64,
    _charge: Charge,
}

struct Traced {
    owner: WeakArray,
    version: Version,
    _charge: Charge,
}

#[derive(Default)]
pub(super) struct Tape {
    entries: RefCell<Vec<Rc<Entry>>>,
    /// [`Contents::Traced`] is an index here.
    buffers: RefCell<Vec<Traced>>,
    last_id: Cell<u64>,
    pub saved: SavedArrays,
}

/// Whether the tape follows the array's buffer. It is for a function that must refuse gradients, or whose shortcut
/// would lose them. A primitive never asks.
pub fn is_traced(array: &Array) -> bool {
    matches!(array.contents(), Contents::Traced(_))
}

impl Tape {
    pub fn of(context: &Context) -> &Self {
        context.tape.get_or_init(|| Box::new(Self::default())).downcast_ref().expect("only this function sets the tape")
    }

    fn next_id(&self) -> u64 {
        self.last_id.update(|id| id + 1);
        self.last_id.get()
    }

    /// `None` unless the array is traced.
    pub fn version(&self, array: &Array) -> Result<Option<Version>> {
        let Contents::Traced(index) = array.contents() else { return Ok(None) };
        let version = self.buffers.borrow()[index as usize].version;
        ensure!(
            array.dtype().real() == version.dtype,
            NoDerivative,
            "traced {} elements have no derivative when they are viewed as {}",
            version.dtype,
            array.dtype()
        );
        Ok(Some(version))
    }

    pub fn place(&self, array: &Array) -> Result<Option<TracedRegion>> {
        Ok(self
            .version(array)?
            .map(|version| TracedRegion { version, region: Region::Strided(array.layout().clone()) }))
    }

    /// Notes that the array's buffer now depends on `calls` too.
    pub fn mark(&self, array: &Array, calls: Calls) -> Result<Version> {
        if let (Contents::Traced(index), Some(version)) = (array.contents(), self.version(array)?) {
            let version = Version { calls: version.calls.and(calls), ..version };
            self.buffers.borrow_mut()[index as usize].version = version;
            return Ok(version);
        }
        let dtype = array.dtype().real();
        let version = Version { id: self.next_id(), calls, dtype, len: array.buffer_len() / dtype.size() };
        // Twice, since a growing list may be half empty.
        let charge = array.context().budget.charge(2 * size_of::<Traced>() + WeakArray::HELD_BYTES)?;
        let mut buffers = self.buffers.borrow_mut();
        let index = u32::try_from(buffers.len()).map_err(|_| fault!(Memory, "the gradient tape is full"))?;
        array.context().budget.reserve(&mut buffers, 1)?;
        buffers.push(Traced { owner: array.weak_owner(), version, _charge: charge });
        array.set_contents(Contents::Traced(index));
        Ok(version)
    }

    /// `calls` are those that the step's result depends on.
    pub fn push(&self, context: &Context, step: Step, calls: Calls) -> Result<()> {
        // With the counts of its `Rc`, and two places in a list that may be half empty.
        let charge = context.budget.charge(size_of::<Entry>() + 4 * size_of::<usize>())?;
        let mut entries = self.entries.borrow_mut();
        context.budget.reserve(&mut entries, 1)?;
        entries.push(Rc::new(Entry { step, oldest_call: calls.oldest, _charge: charge }));
        Ok(())
    }
}

/// A call of `grad` while its function runs. Dropping it ends the call, however the function ended.
pub(super) struct Call<'a> {
    tape: &'a Tape,
    pub number: u64,
    first_entry: usize,
    first_buffer: usize,
}

impl<'a> Call<'a> {
    pub fn start(tape: &'a Tape) -> Self {
        let first_entry = tape.entries.borrow().len();
        let first_buffer = tape.buffers.borrow().len();
        Self { tape, number: tape.next_id(), first_entry, first_buffer }
    }

    /// Ends the call, and gives the steps that were taken during it.
    pub fn finish(self) -> Vec<Rc<Entry>> {
        self.tape.entries.borrow()[self.first_entry..].to_vec()
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        let mut entries = self.tape.entries.borrow_mut();
        let mut buffers = self.tape.buffers.borrow_mut();
        let own = entries.split_off(self.first_entry);
        entries.extend(own.into_iter().filter(|entry| entry.oldest_call < self.number));
        for traced in buffers.split_off(self.first_buffer) {
            let Some(owner) = traced.owner.upgrade().filter(is_traced) else { continue };
            if traced.version.calls.oldest < self.number {
                owner.set_contents(Contents::Traced(buffers.len() as u32));
                buffers.push(traced);
            } else {
                owner.set_contents(Contents::Concrete);
            }
        }
        if buffers.is_empty() {
            entries.shrink_to_fit();
            buffers.shrink_to_fit();
        }
    }
}
