//! The one place that looks at what a primitive's inputs hold.

use smallvec::SmallVec;

use super::inputs::Input;
use super::{Derivative, Inputs, Output, Primitive};
use crate::array::{Array, Contents};
use crate::ops::gradient::{record, record_move};
use crate::runtime::{Result, Value, Vm};

/// Runs a primitive.
///
/// | inputs | what runs |
/// | --- | --- |
/// | all concrete or pending | the kernel, which may fuse the pending work |
/// | any shape-only | the rule; the output and the target are shape-only |
/// | otherwise, any traced | the kernel, and the tape gets a step from the derivative |
#[inline(always)]
pub fn bind<P: Primitive>(vm: &Vm, primitive: &P, inputs: P::Inputs<'_>) -> Result<P::Output> {
    if let Some(target) = inputs.target() {
        vm.before_write(target)?;
    }
    if inputs.arrays().all(|array| array.contents() == Contents::Concrete) {
        primitive.kernel(vm, inputs)
    } else if inputs.arrays().any(|array| array.contents() == Contents::ShapeOnly) {
        run_on_shapes(vm, primitive, inputs)
    } else {
        run_on_tape(vm, primitive, inputs)
    }
}

#[cold]
fn run_on_shapes<P: Primitive>(vm: &Vm, primitive: &P, inputs: P::Inputs<'_>) -> Result<P::Output> {
    let layouts = primitive.rule(vm, inputs)?;
    if let Some(target) = inputs.target() {
        target.forget_elements();
    }
    P::Output::shape_only(vm, layouts)
}

#[inline(never)]
fn run_on_tape<P: Primitive>(vm: &Vm, primitive: &P, inputs: P::Inputs<'_>) -> Result<P::Output> {
    let run_kernel = || {
        let _revealed = Revealed::new(inputs.arrays());
        primitive.kernel(vm, inputs)?.into_buffers(vm)
    };
    let output = match primitive.derivative(vm, inputs)? {
        Derivative::Composed(output) => return Ok(output),
        Derivative::Zero => run_kernel()?,
        Derivative::Rule(rule) => {
            // The rule may need pending work's result, so that runs first and is not fused.
            let values = inputs.each().map(|input| input.value(vm)).collect::<Result<SmallVec<[Value; 3]>>>()?;
            let output = run_kernel()?;
            record(vm, &rule, &values, output.buffers())?;
            output
        }
        Derivative::Move(moved) => {
            let output = run_kernel()?;
            let source = inputs.each().find_map(Input::source);
            if let Some(destination) = inputs.target().or(output.buffers().first()) {
                record_move(vm, source, destination, moved)?;
            }
            output
        }
    };
    output.delivered(vm)
}

/// Makes traced arrays concrete until it is dropped.
struct Revealed<'a>(SmallVec<[(&'a Array, Contents); 3]>);

impl<'a> Revealed<'a> {
    fn new(arrays: impl Iterator<Item = &'a Array>) -> Self {
        let mut revealed = Self(SmallVec::new());
        for array in arrays {
            // A second view of a buffer finds it revealed already.
            if let traced @ Contents::Traced(_) = array.contents() {
                revealed.0.push((array, traced));
                array.set_contents(Contents::Concrete);
            }
        }
        revealed
    }
}

impl Drop for Revealed<'_> {
    fn drop(&mut self) {
        self.0.iter().for_each(|(array, traced)| array.set_contents(*traced));
    }
}
