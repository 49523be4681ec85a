//! Random numbers. Those of a seeded generator are constants, until it is not known how many it has given.

use std::cell::RefCell;

use super::Checker;
use super::unknown::{Unknown, blurred};
use crate::array::Array;
use crate::ops;
use crate::runtime::{Effect, Effects, Result, Value, Vm};

/// The generators whose state is known.
#[derive(Default)]
pub struct Generators(RefCell<foldhash::HashMap<usize, Value>>);

impl Generators {
    /// Tells whether its state had been known.
    pub fn disturb(&self, generator: &Value) -> bool {
        generator.address().is_some_and(|address| self.0.borrow_mut().remove(&address).is_some())
    }

    pub fn disturb_all(&self) {
        self.0.take();
    }

    fn trust(&self, generator: &Value) {
        self.0.borrow_mut().extend(generator.address().map(|address| (address, generator.clone())));
    }
}

/// Known floats in the shape of a distribution's parameter, so that a draw has its shape.
pub fn sample_parameter(vm: &Vm, value: &Value) -> Result<Option<Value>> {
    let Value::Array(array) = value else { return Ok(None) };
    if array.is_known() || !array.dtype().is_inexact() {
        return Ok(None);
    }
    let half: Array = ops::array::to_array(vm, &Value::float(0.5), Some(array.dtype()))?;
    Ok(Some(if array.is_scalar() { Value::float(0.5) } else { Value::Array(half.broadcast_to(array.shape())?) }))
}

/// What is known of the `result` of a random function. `is_exact` says that it got the real arguments.
pub fn outcome(vm: &Vm, effects: Effects, arguments: &[Value], result: Value, is_exact: bool) -> Result<Value> {
    let checker = Checker::of(vm);
    let generators = &checker.generators;
    let is_certain = is_exact && checker.paths.is_certain();
    let (generator, seeds) = match arguments {
        [generator @ Value::Object(_), rest @ ..] => (Some(generator), rest),
        seeds => (None, seeds),
    };
    let is_seeded = is_certain && seeds.first().is_some_and(|seed| !seed.is_none());
    match (generator, &result) {
        // It made a generator.
        (None, Value::Object(_)) if is_seeded => generators.trust(&result),
        (None, Value::Object(_)) => {}
        // The result may share the stream, and move it on.
        (Some(generator), Value::Object(_)) => _ = generators.disturb(generator),
        (Some(generator), _) => {
            let is_complete = !matches!(&result, Value::Array(array) if !array.is_known());
            let was_known = generators.disturb(generator);
            let is_known = was_known && is_certain && is_complete;
            if effects.has(Effect::Seeds) {
                if is_seeded {
                    generators.trust(generator);
                }
            } else if is_known {
                generators.trust(generator);
            } else {
                return blurred(vm, &result);
            }
        }
        (None, _) => return Unknown::Any.value(vm),
    }
    Ok(result)
}
