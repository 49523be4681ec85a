//! What a primitive is, and [`bind`], which alone decides how one runs.

mod bind;
mod inputs;
mod output;

pub(super) use bind::bind;
pub(super) use inputs::{Inputs, Target};
pub(super) use output::Output;

use crate::array::Layout;
pub(super) use crate::kernels::accelerator::{Accelerator, unless_declined};
pub(super) use crate::ops::batch::{Batch, Batching};
pub(super) use crate::ops::gradient::{Effect, Move, Rule};
use crate::runtime::{Result, Vm};

/// One row of the table of primitives. The type is its identity, and its fields are its settings.
///
/// No method asks whether its inputs are traced, mapped or unknown. [`bind`] knows, and calls the one that applies.
pub(super) trait Primitive {
    /// The arrays whose elements it reads, after any [`Target`] that it writes to. A primitive that takes an
    /// [`Operand`](super::Operand) can fuse pending work.
    type Inputs<'a>: Inputs + Copy;
    type Output: Output;

    /// For shape-only inputs: the layouts of the output, or the error that their shapes and dtypes would cause.
    fn rule(&self, vm: &Vm, inputs: Self::Inputs<'_>) -> Result<Layouts<Self>>;

    /// For concrete inputs, and for traced ones while their elements are in reach. No script code may run then.
    fn kernel(&self, vm: &Vm, inputs: Self::Inputs<'_>) -> Result<Self::Output>;

    /// In place of the kernel, where an input is on the GPU. With `None` the kernel runs, on downloaded elements.
    fn on_gpu(&self, _vm: &Vm, _gpu: &dyn Accelerator, _inputs: Self::Inputs<'_>) -> Result<Option<Self::Output>> {
        Ok(None)
    }

    /// For traced inputs, before the kernel runs.
    fn derivative(&self, vm: &Vm, inputs: Self::Inputs<'_>) -> Result<Derivative<Self::Output>>;

    /// For mapped inputs, before the kernel runs. With `None`, only examples that agree on them run together.
    fn batching(&self, _vm: &Vm, _inputs: Self::Inputs<'_>) -> Result<Option<Batching>> {
        Ok(None)
    }
}

type Layouts<P> = <<P as Primitive>::Output as Output>::Layouts;

/// How gradients pass through a primitive.
pub(super) enum Derivative<Output> {
    /// They do not: the output is not traced.
    Zero,
    Rule(Rule),
    /// The first array that it reads has its elements moved to the target or the output.
    Move(Move),
    /// Each array that it reads is copied to one of these layouts in the output's buffer.
    Join(Vec<Layout>),
    /// The output, already made from other primitives, whose derivatives serve. The kernel does not run.
    Composed(Output),
}
