//! What compiled code runs on.

use std::mem::ManuallyDrop;

use super::{Error, Iter, Raised, Value, Vm};
use crate::budget::{Holder, Tracer};
use crate::syntax::operator::Comparison;

pub type Eval<T> = std::result::Result<T, Raised>;

/// A compiled piece of a syntax tree: a closure that calls those of its children.
pub type Node<T> = Box<dyn Fn(&mut Frame) -> Eval<T>>;

/// One run of a function, a class body or a file.
pub struct Frame<'a> {
    pub vm: &'a Vm,
    pub slots: &'a mut [Value],
    /// What is being returned or yielded, or what was sent to a generator.
    pub result: Value,
    /// Present in a generator.
    pub suspension: Option<&'a mut Suspension>,
}

/// How a statement ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Next,
    Continue,
    Break,
    Return,
    Yield,
}

/// Where a generator is paused.
#[derive(Default)]
pub struct Suspension {
    /// Whether it has paused at a `yield`, and has not yet gone on from there.
    pub is_paused: bool,
    /// One entry for each statement around the `yield`, the outermost last.
    pub stack: Vec<Resume>,
    /// To be raised at the `yield`.
    pub thrown: Option<Error>,
    /// While a built-in has the generator to itself, each `yield` goes into its total and does not pause.
    pub folding: Option<(Fold, Value)>,
}

/// What a built-in makes of a generator's items.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Sum,
    /// Whether one has this truth. It ends at the first.
    Find(bool),
    /// The first that no other beats.
    Best(Comparison),
}

/// What one statement needs in order to go on. It is two words, since it moves twice for each item.
pub enum Resume {
    /// The number of the statement, branch or part that was running.
    At(usize),
    Loop(Box<Iter>),
    /// A context manager, or the iterator of a `yield from`.
    Holding(Box<Value>),
    Handler(Box<(usize, Error)>),
    /// How the body of a `try` ended, while its `finally` runs.
    Cleanup(Box<std::result::Result<(Flow, Value), Error>>),
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub fn new(vm: &'a Vm, slots: &'a mut [Value]) -> Self {
        Self { vm, slots, result: Value::None, suspension: None }
    }

    /// Empties a slot.
    #[inline(always)]
    pub fn take(&mut self, slot: usize) -> Value {
        std::mem::replace(&mut self.slots[slot], Value::Unbound)
    }

    /// The state that the statement now starting had saved, if it is being resumed.
    #[inline(always)]
    pub fn resumed(&mut self) -> Option<Resume> {
        self.suspension.as_mut()?.stack.pop()
    }

    /// Saves a statement's state as a `yield` passes out through it.
    #[inline(always)]
    pub fn suspend(&mut self, state: Resume) -> Eval<Flow> {
        if let Some(suspension) = &mut self.suspension {
            suspension.stack.push(state);
        }
        Ok(Flow::Yield)
    }
}

/// Lends `work` unbound slots on the stack.
#[inline(always)]
pub fn on_stack<const SLOTS: usize, R>(work: impl FnOnce(&mut [Value; SLOTS]) -> R) -> R {
    let mut slots = ManuallyDrop::new([const { Value::Unbound }; SLOTS]);
    let result = work(&mut slots);
    // This stands in for the array's drop, which would make a call for each slot.
    slots.iter_mut().for_each(|slot| std::mem::take(slot).release());
    result
}

/// Lends `work` this many unbound slots, which are on the stack unless they are many.
#[inline(always)]
pub fn with_slots<R>(count: usize, work: impl FnOnce(&mut [Value]) -> R) -> R {
    const FEW: usize = 4;
    const SOME: usize = 16;
    let (mut few, mut some, mut many);
    let slots = match count {
        ..=FEW => {
            few = ManuallyDrop::new([const { Value::Unbound }; FEW]);
            &mut few[..count]
        }
        _ if count <= SOME => {
            some = ManuallyDrop::new([const { Value::Unbound }; SOME]);
            &mut some[..count]
        }
        _ => {
            many = vec![Value::Unbound; count];
            &mut many[..]
        }
    };
    let result = work(slots);
    // Most slots hold numbers, and this spares a call to drop each.
    slots.iter_mut().for_each(|slot| slot.set(Value::Unbound));
    result
}

impl Holder for Resume {
    fn trace(&self, tracer: &mut Tracer) {
        match self {
            Self::At(_) => {}
            Self::Loop(iter) => iter.trace(tracer),
            Self::Holding(value) => value.trace(tracer),
            Self::Handler(handler) => Holder::trace(&handler.1, tracer),
            Self::Cleanup(outcome) => match &**outcome {
                Ok((_, value)) => value.trace(tracer),
                Err(error) => Holder::trace(error, tracer),
            },
        }
    }
}
