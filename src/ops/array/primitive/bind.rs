//! The one place that looks at what a primitive's inputs hold.

use smallvec::SmallVec;

use super::inputs::Input;
use super::{Derivative, Inputs, Output, Primitive};
use crate::array::{Array, Contents};
use crate::ops::batch::{is_mapped, start_step};
use crate::ops::gradient::{is_traced, keep_up, record, record_join, record_move};
use crate::runtime::{Result, Value, Vm};

/// Runs a primitive.
///
/// | inputs | what runs |
/// | --- | --- |
/// | all concrete or pending | the kernel, which may fuse the pending work |
/// | any shape-only | the rule; the output and the target are shape-only |
/// | otherwise, any traced | the kernel, and the tape gets a step from the derivative |
/// | otherwise, any mapped | the kernel, and each `vmap` that maps one gets a step from the batching rule |
///
/// If any input is on the GPU, so is the output, and the kernel is the GPU's where the row has one.
#[inline(always)]
pub fn bind<P: Primitive>(vm: &Vm, primitive: &P, inputs: P::Inputs<'_>) -> Result<P::Output> {
    if let Some(target) = inputs.target() {
        vm.before_write(target)?;
    }
    if inputs.arrays().all(Array::is_known) {
        run_kernel(vm, primitive, inputs)
    } else if inputs.arrays().any(|array| matches!(array.contents(), Contents::ShapeOnly)) {
        run_on_shapes(vm, primitive, inputs)
    } else {
        run_followed(vm, primitive, inputs)
    }
}

#[inline(always)]
fn run_kernel<P: Primitive>(vm: &Vm, primitive: &P, inputs: P::Inputs<'_>) -> Result<P::Output> {
    if vm.may_have_unusual_arrays() && inputs.each().any(Input::is_on_gpu) {
        return run_beside_gpu(vm, primitive, inputs);
    }
    primitive.kernel(vm, inputs)
}

#[cold]
#[inline(never)]
fn run_beside_gpu<P: Primitive>(vm: &Vm, primitive: &P, inputs: P::Inputs<'_>) -> Result<P::Output> {
    let _placing = vm.context.placement.place_all(true);
    primitive.on_gpu(vm, vm.accelerator()?, inputs)?.map_or_else(|| primitive.kernel(vm, inputs), Ok)
}

#[cold]
fn run_on_shapes<P: Primitive>(vm: &Vm, primitive: &P, inputs: P::Inputs<'_>) -> Result<P::Output> {
    let layouts = primitive.rule(vm, inputs)?;
    if let Some(target) = inputs.target() {
        target.forget_elements();
    }
    P::Output::shape_only(vm, layouts)
}

/// Pending work runs first and is not fused, since a rule may need its result.
#[inline]
fn values(vm: &Vm, inputs: impl Inputs) -> Result<SmallVec<[Value; 3]>> {
    let mut values = SmallVec::new();
    for input in inputs.each() {
        values.push(input.value(vm)?);
    }
    Ok(values)
}

#[inline(never)]
fn run_followed<P: Primitive>(vm: &Vm, primitive: &P, inputs: P::Inputs<'_>) -> Result<P::Output> {
    let derivative = if inputs.arrays().any(is_traced) { primitive.derivative(vm, inputs)? } else { Derivative::Zero };
    let given = match derivative {
        Derivative::Composed(output) => return Ok(output),
        Derivative::Rule(_) => values(vm, inputs)?,
        _ => SmallVec::new(),
    };
    let output = match inputs.arrays().any(is_mapped) {
        true => run_mapped(vm, primitive, inputs)?,
        false => run_revealed(vm, primitive, inputs)?,
    };
    let destination = inputs.target().or(output.buffers().first());
    match (derivative, destination) {
        (Derivative::Rule(rule), _) => record(vm, &rule, &given, output.buffers())?,
        (Derivative::Move(moved), Some(to)) => record_move(vm, inputs.each().find_map(Input::source), to, moved)?,
        (Derivative::Join(layouts), Some(joined)) => record_join(vm, inputs.arrays().zip(layouts), joined)?,
        _ => return output.delivered(vm),
    }
    keep_up(vm)?;
    output.delivered(vm)
}

#[inline(never)]
fn run_mapped<P: Primitive>(vm: &Vm, primitive: &P, inputs: P::Inputs<'_>) -> Result<P::Output> {
    let step = start_step(vm, primitive.batching(vm, inputs)?, values(vm, inputs)?, inputs.target())?;
    let output = run_revealed(vm, primitive, inputs);
    if let Some(step) = step {
        step.finish(vm, output.as_ref().ok().map(Output::buffers))?;
    }
    output
}

#[inline(never)]
fn run_revealed<P: Primitive>(vm: &Vm, primitive: &P, inputs: P::Inputs<'_>) -> Result<P::Output> {
    let mut revealed = Revealed(SmallVec::new());
    inputs.arrays().for_each(|array| revealed.add(array));
    run_kernel(vm, primitive, inputs)?.into_buffers(vm)
}

/// Makes followed arrays concrete until it is dropped.
struct Revealed<'a>(SmallVec<[(&'a Array, Contents); 3]>);

impl<'a> Revealed<'a> {
    #[inline(always)]
    fn add(&mut self, array: &'a Array) {
        // A second view of a buffer finds it revealed already.
        if let followed @ Contents::Followed(_) = array.contents() {
            self.0.push((array, followed));
            array.set_contents(Contents::Concrete);
        }
    }
}

impl Drop for Revealed<'_> {
    fn drop(&mut self) {
        self.0.iter().for_each(|(array, followed)| array.set_contents(*followed));
    }
}
