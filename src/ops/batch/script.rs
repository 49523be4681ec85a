//! What a rehearsal leaves: the steps that it took on mapped buffers.

use smallvec::SmallVec;

use super::rule::Rule;
use crate::array::{Array, DType, Layout};
use crate::budget::Charge;
use crate::ops::gradient::Kept;
use crate::runtime::{Native, Vm};

/// The buffers of one replay take about this much at a time, so that they stay near the cache.
const BATCH_BYTES: usize = 16 << 20;

/// Some elements of a mapped buffer, as one example has them.
pub(super) struct Place {
    /// Its number in [`Script::buffers`].
    pub buffer: usize,
    pub layout: Layout,
}

pub(super) enum Source {
    Mapped(Place),
    Shared(Kept),
}

#[expect(clippy::large_enum_variant, reason = "most steps are primitives, and a box would be an allocation for each")]
pub(super) enum Step {
    /// With no outputs, it writes to its first input.
    Primitive { rule: Rule, inputs: SmallVec<[Source; 2]>, outputs: SmallVec<[Place; 1]> },
    /// A shared buffer is about to be written to, so each example gets a copy of its elements.
    Spread { buffer: usize, elements: Array },
    /// The later steps hold only for examples in which the buffer has these elements.
    Guard { buffer: usize, elements: Array },
}

pub(super) struct Buffer {
    pub dtype: DType,
    pub len: usize,
    /// The number of the step that makes it, and of the last that names it.
    pub first_step: usize,
    pub last_step: usize,
    /// How many times steps and results name it.
    pub uses: usize,
}

pub struct Script {
    pub(super) buffers: Vec<Buffer>,
    pub(super) steps: Vec<Step>,
    pub(super) inputs: Vec<Place>,
    /// `None` for one that all examples share.
    pub(super) outputs: Vec<Option<Place>>,
    pub(super) charge: Charge,
}

impl Native for Script {}

impl Script {
    /// How many examples one replay should take, so that its temporaries fit in the cache and under the limit.
    pub fn most_examples(&self, vm: &Vm) -> usize {
        let mut changes = vec![0isize; self.steps.len() + 2];
        // A write copies an input, and a kernel may cast what it reads to floats.
        for buffer in self.buffers.iter().filter(|buffer| buffer.last_step < self.steps.len()) {
            let bytes = (buffer.len * buffer.dtype.size().max(size_of::<f64>())) as isize;
            changes[buffer.first_step] += bytes;
            changes[buffer.last_step + 1] -= bytes;
        }
        let held = changes.iter().scan(0, |held, change| {
            *held += change;
            Some(*held as usize)
        });
        // A rule may copy what it gets, and the results need room too.
        let room = std::iter::successors(Some(BATCH_BYTES), |room| (*room > 1).then(|| room / 2))
            .find(|room| vm.budget.has_room(8 * room));
        room.unwrap_or(0) / held.max().unwrap_or(0).max(size_of::<f64>())
    }
}
