//! Runs a function on traced inputs, and sweeps its steps backwards.
//!
//! A rule gets and gives JAX's complex gradient, `d/dre - i d/dim`, with which an analytic function's
//! rule is its plain derivative. Between rules the sweep holds the conjugate, whose parts are the
//! gradients of the parts, so that `z.real` and `z.imag` are views like any other.

use std::cell::RefCell;
use std::rc::Rc;

use smallvec::SmallVec;

use super::gradients::{Gradients, of_stored_values};
use super::tape::{Call, Calls, Entry, Input, Region, Step, Tape, TracedRegion, Write};
use crate::array::{Array, Order, Role};
use crate::budget::{Charge, ensure, fault};
use crate::ops::array::{self as np, Operand, ufuncs};
use crate::runtime::{Native, Result, Value, Vm};

/// What takes gradients of a call's outputs to gradients of its inputs.
pub struct Pullback {
    call: u64,
    /// `None` after the last use.
    entries: RefCell<Option<Vec<Rc<Entry>>>>,
    inputs: Vec<(TracedRegion, Role)>,
    outputs: Vec<Option<TracedRegion>>,
    _charge: Charge,
}

impl Native for Pullback {}

/// Calls `function` on traced copies of `inputs`, which are inexact numbers and arrays.
pub fn trace(
    vm: &Vm,
    inputs: &[Value],
    function: impl FnOnce(Vec<Value>) -> Result<Vec<Value>>,
) -> Result<(Vec<Value>, Pullback)> {
    let tape = Tape::of(&vm.context);
    // The copies come first, so that to an outer call they are steps and to this one they are the start.
    let variables = inputs.iter().map(|input| variable(vm, input)).collect::<Result<Vec<_>>>()?;
    let call = Call::start(tape);
    let number = call.number;
    let mut places = Vec::new();
    for variable in &variables {
        let version = tape.mark(variable, Calls { oldest: number, newest: number })?;
        places.push((TracedRegion { version, region: Region::Strided(variable.layout().clone()) }, variable.role()));
    }
    let results = vm.upholding_refusals(|| function(variables.into_iter().map(Value::Array).collect()))?;
    let place = |result: &Value| if let Value::Array(array) = result { tape.place(array) } else { Ok(None) };
    let outputs = results.iter().map(place).collect::<Result<Vec<_>>>()?;
    let charge = vm.budget.charge((places.len() + outputs.len()) * size_of::<TracedRegion>())?;
    let entries = RefCell::new(Some(call.finish()));
    let results = results.iter().map(|result| np::unboxed(vm, result)).collect::<Result<_>>()?;
    Ok((results, Pullback { call: number, entries, inputs: places, outputs, _charge: charge }))
}

fn variable(vm: &Vm, input: &Value) -> Result<Array> {
    let operand = Operand::new(vm, input)?;
    let role = operand.role();
    let dtype = operand.dtype();
    ensure!(dtype.is_inexact(), Type, "only floats and complex numbers have gradients, not {dtype}");
    let variable = np::copy(vm, &operand.into_array(vm)?, dtype, Order::Keep)?;
    variable.set_role(role);
    Ok(variable)
}

fn conjugate(vm: &Vm, value: Operand) -> Result<Operand> {
    if value.dtype().is_complex() { np::apply(vm, &ufuncs::CONJUGATE, &[value])?.settle(vm) } else { Ok(value) }
}

impl Pullback {
    /// The gradient of each input, given that of each output or `None` for zero. The last use frees
    /// each step as it passes.
    pub fn pull(&self, vm: &Vm, cotangents: &[Value], is_last_use: bool) -> Result<Vec<Value>> {
        let entries = if is_last_use { self.entries.take() } else { self.entries.borrow().clone() };
        let entries = entries.ok_or_else(|| fault!(Runtime, "this tape has been freed"))?;
        let mut gradients = Gradients::new(vm);
        for (output, cotangent) in self.outputs.iter().zip(cotangents).filter(|pair| !pair.1.is_none()) {
            if let Some(output) = output {
                gradients.add(output, conjugate(vm, Operand::new(vm, cotangent)?)?)?;
            }
        }
        for entry in entries.into_iter().rev() {
            vm.budget.step()?;
            match &entry.step {
                Step::Move { from, to, write } => self.undo_move(vm, &mut gradients, from.as_ref(), to, *write)?,
                Step::Primitive { inputs, outputs } => self.apply_rules(vm, &mut gradients, inputs, outputs)?,
            }
        }
        self.inputs.iter().map(|(place, role)| delivered(vm, gradients.finish(place)?, place, *role)).collect()
    }

    /// Whether a place depends on this call's inputs, and not only on an outer call's.
    fn wants(&self, place: &TracedRegion) -> bool {
        place.version.calls.newest >= self.call
    }

    fn undo_move(
        &self,
        vm: &Vm,
        gradients: &mut Gradients,
        from: Option<&TracedRegion>,
        to: &TracedRegion,
        write: Write,
    ) -> Result<()> {
        let gradient = match write {
            Write::First => gradients.finish(to)?,
            Write::Replace => gradients.take(to)?,
            Write::Add => gradients.get(to)?,
        };
        let (Some(from), Some(gradient)) = (from.filter(|from| self.wants(from)), gradient) else { return Ok(()) };
        match &to.region {
            Region::Picked(selection) if write != Write::Add => {
                gradients.add(from, of_stored_values(vm, gradient, selection)?)
            }
            _ => gradients.add(from, gradient),
        }
    }

    fn apply_rules(
        &self,
        vm: &Vm,
        gradients: &mut Gradients,
        inputs: &[Input],
        outputs: &[Option<TracedRegion>],
    ) -> Result<()> {
        let mut of_outputs = SmallVec::<[Value; 3]>::new();
        for output in outputs {
            of_outputs.push(match output.as_ref().map(|output| gradients.finish(output)).transpose()?.flatten() {
                Some(gradient) => conjugate(vm, gradient)?.into_value(),
                None => Value::None,
            });
        }
        let gradient = match &of_outputs[..] {
            unused if unused.iter().all(Value::is_none) => return Ok(()),
            [only] => only.copy(),
            several => vm.tuple(several)?,
        };
        for Input { place, rule, arguments } in inputs.iter().filter(|input| self.wants(&input.place)) {
            let kept = arguments.iter().map(|argument| argument.value(vm));
            let arguments = [Ok(gradient.copy())].into_iter().chain(kept).collect::<Result<SmallVec<[Value; 4]>>>()?;
            // A rule may compute both sides of a choice, where the script's own code did not.
            let _traps = crate::ops::array::traps::suspend(vm);
            match vm.call(rule, &arguments)? {
                Value::None => {}
                share => gradients.add(place, conjugate(vm, Operand::new(vm, &share)?)?)?,
            }
        }
        Ok(())
    }
}

/// An input's gradient as a script gets it: a scalar for a scalar, and else an array of its own.
fn delivered(vm: &Vm, gradient: Option<Operand>, input: &TracedRegion, role: Role) -> Result<Value> {
    let layout = input.region.layout();
    let array = match gradient {
        Some(gradient) => conjugate(vm, gradient)?.into_array(vm)?,
        None => Array::allocate(&vm.context, layout.clone(), true)?,
    };
    if role != Role::Array {
        return Ok(Operand::result(vm, array)?.into_value());
    }
    let is_own = array.is_sole_handle() && array.base().is_none() && array.layout() == layout && array.is_writable();
    if is_own {
        return Ok(Value::Array(array));
    }
    let own = Array::allocate(&vm.context, layout.clone(), false)?;
    np::copy_into(vm, &own, Operand::Array(array)).map(|()| Value::Array(own))
}
