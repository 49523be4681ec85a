//! What the tape holds: steps between regions of traced buffers.

use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::rules::Part;
use super::saved::Kept;
use crate::array::rules::Selection;
use crate::array::{DType, Layout};
use crate::budget::{Budget, Charge};
use crate::ops::array::Device;
use crate::runtime::{Result, Value};

/// A step in a list that may be half empty, with a layout, and its entries among the traced buffers and in a sweep.
const BYTES_PER_STEP: usize = 2 * size_of::<Entry>() + size_of::<Layout>() + 4 * size_of::<Version>();
const STEPS_PER_CHARGE: usize = 16;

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
    pub width: u16,
    /// Its gradient belongs there too.
    pub device: Device,
    /// In real parts.
    pub len: usize,
}

/// Some elements of a buffer.
#[derive(Clone)]
pub(super) enum Region {
    Strided(Rc<Layout>),
    Picked(Rc<Selection>),
}

#[derive(Clone)]
pub(super) struct TracedRegion {
    pub version: Version,
    pub region: Region,
}

/// Loops over single elements are common, so these have shortcuts.
#[inline(always)]
pub(super) fn is_one_float(layout: &Layout) -> bool {
    layout.ndim() == 0 && layout.dtype == DType::F64
}

impl TracedRegion {
    /// Its layout, if it [is one float](is_one_float).
    #[inline(always)]
    pub fn one_float(&self) -> Option<&Layout> {
        if let Region::Strided(layout) = &self.region
            && is_one_float(layout)
        {
            Some(layout)
        } else {
            None
        }
    }

    /// Of picked elements, the layout of the axes that no index takes.
    pub fn layout(&self) -> &Layout {
        match &self.region {
            Region::Strided(layout) => layout,
            Region::Picked(selection) => &selection.rest,
        }
    }

    /// Whether it may depend on the inputs of this call, and not only on an outer call's.
    pub fn depends_on(&self, call: u32) -> bool {
        self.version.calls.newest >= call
    }
}

#[derive(Clone)]
pub(super) enum Step {
    /// Elements were copied or added, with any broadcast and cast. Untraced ones come from nowhere.
    Move {
        from: Option<TracedRegion>,
        to: TracedRegion,
        write: Write,
    },
    /// A new buffer changes as the sum of these terms does, with any broadcast, or as the total of their elements.
    Linear {
        terms: [Option<Term>; 2],
        to: TracedRegion,
    },
    Primitive(Rc<Applied>),
    Custom(Rc<Custom>),
}

/// A region, times `factor` and then over `divisor`.
#[derive(Clone)]
pub(super) struct Term {
    pub place: TracedRegion,
    pub factor: f64,
    pub divisor: f64,
}

/// A primitive that made new buffers. Those that cannot have a gradient have no place.
pub(super) struct Applied {
    pub inputs: SmallVec<[Input; 2]>,
    pub outputs: SmallVec<[Option<TracedRegion>; 1]>,
    pub _charge: Charge,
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
    /// It takes `saved` and a tangent for each input, and gives one for each output.
    pub transposed: Value,
    pub saved: Kept,
    pub _charge: Charge,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub step: Step,
    /// The oldest call that its result depends on.
    pub oldest_call: u32,
}

/// A list of entries, which counts against the memory limit.
#[derive(Default)]
pub(super) struct Steps {
    pub entries: Vec<Entry>,
    /// The ids that were given while they were taken.
    pub ids: Range<u32>,
    /// Whether any may be [`Step::Custom`].
    pub may_have_custom: bool,
    charge: Option<Charge>,
}

impl Steps {
    #[inline(always)]
    pub fn push(&mut self, budget: &Rc<Budget>, entry: Entry) -> Result<()> {
        if self.entries.len().is_multiple_of(STEPS_PER_CHARGE) {
            self.make_room(budget, STEPS_PER_CHARGE)?;
        }
        self.may_have_custom |= matches!(entry.step, Step::Custom(_));
        self.entries.push(entry);
        Ok(())
    }

    fn make_room(&mut self, budget: &Rc<Budget>, more: usize) -> Result<()> {
        let bytes = (self.entries.len() + more) * BYTES_PER_STEP;
        match &self.charge {
            Some(charge) => charge.resize(bytes)?,
            None => self.charge = Some(budget.charge(bytes)?),
        }
        Ok(budget.reserve(&mut self.entries, more)?)
    }

    pub fn copy_from(&self, budget: &Rc<Budget>, first: usize) -> Result<Self> {
        let mut copy = Self { may_have_custom: self.may_have_custom, ..Self::default() };
        copy.make_room(budget, self.entries.len() - first)?;
        copy.entries.extend_from_slice(&self.entries[first..]);
        Ok(copy)
    }
}
