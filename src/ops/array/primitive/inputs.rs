//! What a primitive can take: arrays, operands and selections, alone or in a tuple.

use std::iter::once;

use crate::array::Array;
use crate::array::rules::Selection;
use crate::ops::array::Operand;
use crate::runtime::{Result, Value, Vm};

/// The array that a primitive writes to. It is the first input.
#[derive(Clone, Copy)]
pub struct Target<'a>(pub &'a Array);

#[derive(Clone, Copy)]
pub enum Input<'a> {
    Target(&'a Array),
    Source(&'a Array),
    /// A plain number, or pending work on concrete arrays.
    Plain(&'a Operand),
}

impl<'a> Input<'a> {
    #[inline(always)]
    pub fn source(self) -> Option<&'a Array> {
        if let Self::Source(array) = self { Some(array) } else { None }
    }

    #[inline(always)]
    fn target(self) -> Option<&'a Array> {
        if let Self::Target(array) = self { Some(array) } else { None }
    }

    pub fn is_on_gpu(self) -> bool {
        match self {
            Self::Target(array) | Self::Source(array) => array.is_on_gpu(),
            Self::Plain(operand) => matches!(operand, Operand::Pending(work) if work.is_on_gpu()),
        }
    }

    /// It is never pending.
    pub fn value(self, vm: &Vm) -> Result<Value> {
        match self {
            Self::Target(array) | Self::Source(array) => Ok(Value::Array(array.clone())),
            Self::Plain(operand) => operand.clone().into_value().settle(vm),
        }
    }
}

pub trait Inputs {
    /// In the order in which a gradient rule calls them `x`, `y` and `z`.
    fn each(&self) -> impl Iterator<Item = Input<'_>>;

    #[inline(always)]
    fn target(&self) -> Option<&Array> {
        self.each().next().and_then(Input::target)
    }

    /// The target and the sources.
    #[inline(always)]
    fn arrays(&self) -> impl Iterator<Item = &Array> {
        self.each().filter_map(|input| input.source().or(input.target()))
    }
}

impl Inputs for Target<'_> {
    #[inline(always)]
    fn each(&self) -> impl Iterator<Item = Input<'_>> {
        once(Input::Target(self.0))
    }
}

impl Inputs for &Array {
    #[inline(always)]
    fn each(&self) -> impl Iterator<Item = Input<'_>> {
        once(Input::Source(self))
    }
}

impl Inputs for Option<&Array> {
    #[inline(always)]
    fn each(&self) -> impl Iterator<Item = Input<'_>> {
        self.iter().copied().map(Input::Source)
    }
}

impl<const N: usize> Inputs for [&Array; N] {
    #[inline(always)]
    fn each(&self) -> impl Iterator<Item = Input<'_>> {
        self.iter().copied().map(Input::Source)
    }
}

impl Inputs for &[Array] {
    #[inline(always)]
    fn each(&self) -> impl Iterator<Item = Input<'_>> {
        self.iter().map(Input::Source)
    }
}

/// The arrays among the values.
impl Inputs for &[Value] {
    #[inline(always)]
    fn each(&self) -> impl Iterator<Item = Input<'_>> {
        self.iter().filter_map(|value| if let Value::Array(array) = value { Some(Input::Source(array)) } else { None })
    }
}

impl<'a> From<&'a Operand> for Input<'a> {
    #[inline(always)]
    fn from(operand: &'a Operand) -> Self {
        if let Operand::Array(array) = operand { Self::Source(array) } else { Self::Plain(operand) }
    }
}

impl Inputs for &Operand {
    #[inline(always)]
    fn each(&self) -> impl Iterator<Item = Input<'_>> {
        once(Input::from(*self))
    }
}

impl Inputs for &[Operand] {
    #[inline(always)]
    fn each(&self) -> impl Iterator<Item = Input<'_>> {
        self.iter().map(Input::from)
    }
}

/// Its arrays of indices.
impl Inputs for &Selection {
    #[inline(always)]
    fn each(&self) -> impl Iterator<Item = Input<'_>> {
        self.picks.iter().map(|pick| Input::Source(&pick.indices))
    }
}

impl<A: Inputs, B: Inputs> Inputs for (A, B) {
    #[inline(always)]
    fn each(&self) -> impl Iterator<Item = Input<'_>> {
        self.0.each().chain(self.1.each())
    }
}

impl<A: Inputs, B: Inputs, C: Inputs> Inputs for (A, B, C) {
    #[inline(always)]
    fn each(&self) -> impl Iterator<Item = Input<'_>> {
        self.0.each().chain(self.1.each()).chain(self.2.each())
    }
}
