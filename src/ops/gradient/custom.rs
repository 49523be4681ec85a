//! A function whose gradient comes from a rule of the script's, and not from its steps.

use std::rc::Rc;

use super::recording::variable;
use super::saved::keep;
use super::step::{Calls, Custom, Step, TracedRegion};
use super::tape::Tape;
use crate::ops::arithmetic::is_number;
use crate::ops::array::{self as np, Operand};
use crate::ops::batch;
use crate::runtime::{Result, Value, Vm};

/// What the forward half of a custom rule gives.
pub struct CustomRun {
    pub outputs: Vec<Value>,
    /// The values that the backward half needs, in a tuple.
    pub saved: Value,
    /// It takes `saved` and a list with a gradient for each output, and gives one for each input.
    pub backward: Value,
    /// The same for forward mode: from the inputs' tangents to the outputs'.
    pub transposed: Value,
}

impl Custom {
    pub(super) fn apply(&self, vm: &Vm, half: &Value, derivatives: Vec<Value>) -> Result<Vec<Value>> {
        vm.collect(&vm.call(half, &[self.saved.value(vm)?, vm.list(derivatives)?])?)
    }
}

/// The outputs of `forward`, or `None` if no input is traced. The rule serves the innermost call that an input depends
/// on. The outer ones differentiate both of its halves.
pub fn with_custom_rule(
    vm: &Vm,
    inputs: &[Value],
    forward: impl FnOnce(Vec<Value>) -> Result<CustomRun>,
) -> Result<Option<Vec<Value>>> {
    let tape = Tape::of(&vm.context);
    let mut places = inputs.iter().map(|input| tape.place_of(input)).collect::<Result<Vec<_>>>()?;
    let calls = places.iter().flatten().map(|place| place.version.calls).reduce(Calls::and);
    let Some((outer_calls, call)) = calls.and_then(|calls| tape.innermost(calls)) else { return Ok(None) };
    // A batch repeats the primitives, and would lose the rule.
    batch::abandon_within(vm, outer_calls + 1);
    places.iter_mut().for_each(|place| drop(place.take_if(|place| !place.depends_on(call))));

    // The function may write to the arguments, and the caller to the results, so the step has copies of both.
    let mut copies = Vec::new();
    let mut lowered = Vec::new();
    for (input, place) in inputs.iter().zip(&places) {
        copies.push(place.as_ref().map_or(Ok(Value::None), |_| variable(vm, input).map(Value::Array))?);
        lowered
            .push(place.as_ref().map_or_else(|| Ok(input.clone()), |place| for_outer_calls(vm, input, place, call))?);
    }
    let CustomRun { outputs: mut results, saved, backward, transposed } = forward(lowered)?;
    let saved = keep(vm, &saved)?;
    let mut outputs = Vec::new();
    for result in &mut results {
        let is_inexact =
            (np::is_numeric(result) || is_number(result)) && Operand::new(vm, result)?.dtype().is_inexact();
        let own = is_inexact.then(|| variable(vm, result)).transpose()?;
        outputs.push(own.as_ref().map(|own| tape.marked(own, Calls::only(call))).transpose()?);
        own.into_iter().for_each(|own| *result = Value::Array(own));
    }
    let inputs = copies.iter().map(|copy| tape.place_of(copy)).collect::<Result<_>>()?;
    let charge = vm.budget.charge(size_of::<Custom>() + (copies.len() + outputs.len()) * size_of::<TracedRegion>())?;
    let step = Step::Custom(Rc::new(Custom { call, inputs, outputs, backward, transposed, saved, _charge: charge }));
    tape.push(&vm.context, step, Calls::only(call)).map(|()| Some(results))
}

/// A copy of a traced input that is a constant to `call`.
fn for_outer_calls(vm: &Vm, input: &Value, place: &TracedRegion, call: u32) -> Result<Value> {
    let oldest = place.version.calls.oldest;
    if oldest >= call {
        return np::untraced(vm, input);
    }
    let own = variable(vm, input)?;
    Tape::of(&vm.context).reassign(&own, Calls { oldest, newest: call - 1 });
    Ok(Value::Array(own))
}
