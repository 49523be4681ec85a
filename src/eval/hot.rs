//! Counts the turns of loops and the calls of functions, and offers the hot ones to an [`Accelerator`].
#![cfg_attr(not(feature = "jit"), expect(dead_code, reason = "only the compiler of native code reads these"))]

use std::any::Any;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::{Compiler, Origin};
use crate::ops::array::{traps, unboxed};
use crate::ops::batch::is_mapped;
use crate::runtime::{Eval, Flow, Frame, Iter, Value, Vm};
use crate::syntax::Span;
use crate::syntax::ast::Expr;

/// A later layer that may run a region in the tree's place, with the same effects.
pub struct Accelerator {
    /// The turns or calls before a region is first offered.
    pub first_wait: u32,
    pub run: fn(&Spot, &mut Frame, Progress) -> Eval<Ending>,
}

#[derive(Default)]
struct Installed(Cell<Option<&'static Accelerator>>);

impl Accelerator {
    /// Applies to all that `vm` compiles from now on.
    pub fn install(&'static self, vm: &Vm) {
        vm.state::<Installed>().0.set(Some(self));
    }

    pub(super) fn of(vm: &Vm) -> Option<&'static Self> {
        vm.state::<Installed>().0.get()
    }
}

#[derive(Clone, Copy)]
pub enum Region {
    /// A function's body, whose cells have been made.
    Body,
    /// A loop, without its `else`. It is known by the address and the span of its test or its iterable.
    Loop(usize, Span),
}

/// What a loop holds outside the frame, at the start of a turn.
#[derive(Default)]
pub struct Progress<'a> {
    pub iter: Option<&'a mut Iter>,
    /// What a comprehension is filling.
    pub collection: Option<&'a Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The tree goes on, from the start of the body or of a turn.
    Declined,
    /// The items ran out, or the test failed.
    Exhausted,
    /// By `break`, or by `return` with the value in the frame.
    Left(Flow),
}

/// A region that may become hot.
pub struct Spot {
    /// The turn that brings this to 0 is offered.
    pub wait: Cell<u32>,
    pub origin: Rc<Origin>,
    pub region: Region,
    /// The accelerator's own.
    pub state: OnceCell<Box<dyn Any>>,
    accelerator: Option<&'static Accelerator>,
}

impl Spot {
    /// Counts a turn or a call, and tells whether to [offer](Self::offer) it.
    #[inline(always)]
    pub(super) fn is_due(&self) -> bool {
        self.wait.update(|wait| wait.wrapping_sub(1));
        self.wait.get() == 0
    }

    #[inline(never)]
    pub(super) fn offer(&self, frame: &mut Frame, progress: Progress) -> Eval<Ending> {
        match self.accelerator {
            // Native code raises no floating-point error.
            Some(accelerator) if traps::are_set(frame.vm) || holds_an_example(frame) => {
                self.wait.set(accelerator.first_wait);
                Ok(Ending::Declined)
            }
            Some(accelerator) => (accelerator.run)(self, frame, progress),
            None => Ok(Ending::Declined),
        }
    }
}

/// Whether a variable has a mapped value. It unboxes the scalars that no longer are. Code that was compiled to allow
/// for either would stay slow on plain values.
fn holds_an_example(frame: &mut Frame) -> bool {
    let vm = frame.vm;
    let is_example = |slot: &mut Value| {
        if let Ok(plain) = unboxed(vm, slot) {
            slot.set(plain);
        }
        matches!(slot, Value::Array(array) if is_mapped(array))
    };
    vm.context.following.is_rehearsing.get() && frame.slots.iter_mut().any(is_example)
}

impl Compiler<'_> {
    pub(super) fn spot(&self, region: Region) -> Spot {
        let accelerator = self.accelerator;
        let wait = Cell::new(accelerator.map_or(0, |accelerator| accelerator.first_wait));
        Spot { wait, origin: Rc::clone(self.origin), region, state: OnceCell::new(), accelerator }
    }

    /// `head` is the loop's test or its iterable.
    pub(super) fn loop_spot(&self, head: &Expr) -> Spot {
        self.spot(Region::Loop(head.address(), head.span))
    }
}
