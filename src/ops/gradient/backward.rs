//! Reverse mode: sweeps a call's steps from the last.
//!
//! A rule gets and gives JAX's complex gradient, `d/dre - i d/dim`, with which an analytic function's
//! rule is its plain derivative. Between rules the sweep holds the conjugate, whose parts are the
//! gradients of the parts, so that `z.real` and `z.imag` are views like any other.

use std::rc::Rc;

use smallvec::SmallVec;

use super::gradients::{Gradients, of_stored_values};
use super::recording::{Recording, delivered};
use super::tape::{Custom, Input, Region, Step, TracedRegion, Write};
use crate::array::Role;
use crate::ops::array::{self as np, Operand, traps, ufuncs};
use crate::runtime::{Result, Value, Vm, with_slots};

#[inline]
fn conjugate(vm: &Vm, value: Operand) -> Result<Operand> {
    if value.dtype().is_complex() { np::apply(vm, &ufuncs::CONJUGATE, &[value])?.settle(vm) } else { Ok(value) }
}

impl Input {
    /// Calls one of the rule's functions on `first` and what was saved for it.
    #[inline]
    pub(super) fn apply(&self, vm: &Vm, function: &Value, first: Value) -> Result<Value> {
        with_slots(1 + self.arguments.len(), |slots| {
            slots[0].init(first);
            for (slot, argument) in slots[1..].iter_mut().zip(&self.arguments) {
                slot.init(argument.value(vm)?);
            }
            // A rule may compute both sides of a choice, where the script's own code did not.
            let _traps = traps::suspend(vm);
            vm.call(function, slots)
        })
    }
}

/// What a rule takes for the gradients of its outputs: the only one, or a tuple.
#[inline]
pub(super) fn as_one(vm: &Vm, gradients: &[Value]) -> Result<Value> {
    if let [only] = gradients { Ok(only.copy()) } else { vm.tuple(gradients) }
}

impl Recording {
    /// The gradient of each input, given that of each output or `None` for zero. The last use frees
    /// each step as it passes.
    pub fn pull(&self, vm: &Vm, cotangents: &[Value], is_last_use: bool) -> Result<Vec<Value>> {
        let mut sweep = Sweep { vm, call: self.call, gradients: Gradients::default() };
        for (output, cotangent) in self.outputs.iter().zip(cotangents) {
            if let Some((output, _)) = output {
                sweep.add(output, cotangent)?;
            }
        }
        match Rc::try_unwrap(self.entries(is_last_use)?) {
            Ok(own) => own.into_iter().rev().try_for_each(|entry| sweep.undo(&entry.step))?,
            Err(shared) => shared.iter().rev().try_for_each(|entry| sweep.undo(&entry.step))?,
        }
        let finish = |(place, role): &(TracedRegion, Role)| {
            let gradient = sweep.gradients.finish(vm, place)?.map(|gradient| conjugate(vm, gradient));
            delivered(vm, gradient.transpose()?, place, *role)
        };
        self.inputs.iter().map(finish).collect()
    }
}

struct Sweep<'a> {
    vm: &'a Vm,
    call: u32,
    gradients: Gradients,
}

impl Sweep<'_> {
    /// Adds a gradient as a rule or a script gives it.
    #[inline]
    fn add(&mut self, place: &TracedRegion, gradient: &Value) -> Result<()> {
        if gradient.is_none() {
            return Ok(());
        }
        self.gradients.add(self.vm, place, conjugate(self.vm, Operand::new(self.vm, gradient)?)?)
    }

    fn undo(&mut self, step: &Step) -> Result<()> {
        self.vm.budget.step()?;
        match step {
            Step::Move { from, to, write } => self.undo_move(from.as_ref(), to, *write),
            Step::Primitive { inputs, outputs } => self.apply_rules(inputs, outputs),
            Step::Custom(custom) if custom.call == self.call => self.apply_custom_rule(custom),
            Step::Custom(_) => Ok(()),
        }
    }

    fn undo_move(&mut self, from: Option<&TracedRegion>, to: &TracedRegion, write: Write) -> Result<()> {
        let Self { vm, call, gradients } = self;
        let gradient = match write {
            Write::First => gradients.finish(vm, to)?,
            Write::Replace => gradients.take(vm, to)?,
            Write::Add => gradients.get(vm, to)?,
        };
        let (Some(from), Some(gradient)) = (from.filter(|from| from.depends_on(*call)), gradient) else {
            return Ok(());
        };
        match &to.region {
            Region::Picked(selection) if write != Write::Add => {
                gradients.add(vm, from, of_stored_values(vm, gradient, selection)?)
            }
            _ => gradients.add(vm, from, gradient),
        }
    }

    fn apply_rules(&mut self, inputs: &[Input], outputs: &[Option<TracedRegion>]) -> Result<()> {
        let (vm, call) = (self.vm, self.call);
        let mut of_outputs = SmallVec::<[Value; 3]>::new();
        for output in outputs {
            let gradient = output.as_ref().map_or(Ok(None), |output| self.gradients.finish(vm, output))?;
            of_outputs.push(gradient.map_or(Ok(Value::None), |own| conjugate(vm, own).map(Operand::into_value))?);
        }
        if of_outputs.iter().all(Value::is_none) {
            return Ok(());
        }
        for input in inputs.iter().filter(|input| input.place.depends_on(call)) {
            self.add(&input.place, &input.apply(vm, &input.rule.backward, as_one(vm, &of_outputs)?)?)?;
        }
        Ok(())
    }

    /// The outputs keep their gradients, for whatever else the function's own steps depend on.
    fn apply_custom_rule(&mut self, custom: &Custom) -> Result<()> {
        let vm = self.vm;
        let mut of_outputs = Vec::new();
        for output in &custom.outputs {
            let gradient = output.as_ref().map_or(Ok(None), |output| self.gradients.get(vm, output))?;
            of_outputs.push(gradient.map(|gradient| conjugate(vm, gradient)).transpose()?);
        }
        if of_outputs.iter().all(Option::is_none) {
            return Ok(());
        }
        let for_script = |(output, gradient): (&Option<TracedRegion>, Option<Operand>)| match output {
            Some(place) => delivered(vm, gradient, place, if place.layout().ndim() == 0 { Role::Scalar } else { Role::Array }),
            None => Ok(Value::None),
        };
        let of_outputs = custom.outputs.iter().zip(of_outputs).map(for_script).collect::<Result<_>>()?;
        for (input, gradient) in custom.inputs.iter().zip(custom.apply(vm, of_outputs)?) {
            if let Some(input) = input {
                self.add(input, &gradient)?;
            }
        }
        Ok(())
    }
}
