//! Reverse mode: sweeps a call's steps from the last.
//!
//! A rule gets and gives JAX's complex gradient, `d/dre - i d/dim`, with which an analytic function's
//! rule is its plain derivative. Between rules the sweep holds the conjugate, whose parts are the
//! gradients of the parts, so that `z.real` and `z.imag` are views like any other.

use std::rc::Rc;

use super::gradients::{Gradients, of_stored_values};
use super::recording::{Recording, delivered};
use super::step::{Custom, Input, Region, Step, Term, TracedRegion, Write};
use crate::array::Role;
use crate::ops::array::{self as np, Operand, traps, ufuncs};
use crate::runtime::{Result, Value, Vm, with_slots};

#[inline(always)]
fn conjugate(vm: &Vm, value: Value) -> Result<Value> {
    match &value {
        Value::None | Value::NpFloat(_) => Ok(value),
        Value::Array(array) if !array.dtype().is_complex() => Ok(value),
        _ => conjugate_any(vm, &value),
    }
}

fn conjugate_any(vm: &Vm, value: &Value) -> Result<Value> {
    let operand = Operand::new(vm, value)?;
    let result = if operand.dtype().is_complex() { np::apply(vm, &ufuncs::CONJUGATE, &[operand])? } else { operand };
    result.into_value().settle(vm)
}

impl Input {
    /// Calls one of the rule's functions on `first` and what was saved for it.
    #[inline]
    pub(super) fn apply(&self, vm: &Vm, function: &Value, first: Value) -> Result<Value> {
        let Value::Function(function) = function else { return Ok(Value::None) };
        with_slots(function.code.slot_count, |slots| {
            slots[0].init(first);
            for (slot, argument) in slots[1..].iter_mut().zip(&self.arguments) {
                slot.init(argument.value(vm)?);
            }
            function.run(vm, slots).map_err(|raised| vm.catch(raised))
        })
    }
}

impl Recording {
    /// The gradient of each input, given that of each output or `None` for zero. The last use frees
    /// each step as it passes.
    pub fn pull(&self, vm: &Vm, cotangents: &[Value], is_last_use: bool) -> Result<Vec<Value>> {
        // A rule may compute both sides of a choice, where the script's own code did not.
        let _traps = traps::suspend(vm);
        let steps = self.steps(is_last_use)?;
        let mut sweep = Sweep { vm, call: self.call, gradients: Gradients::new(steps.ids.clone()) };
        for (output, cotangent) in self.outputs.iter().zip(cotangents) {
            if let Some((output, _)) = output {
                sweep.add(output, cotangent.copy())?;
            }
        }
        match Rc::try_unwrap(steps) {
            Ok(own) => own.entries.into_iter().rev().try_for_each(|entry| sweep.undo(&entry.step))?,
            Err(shared) => shared.entries.iter().rev().try_for_each(|entry| sweep.undo(&entry.step))?,
        }
        let finish = |(place, role): &(TracedRegion, Role)| {
            delivered(vm, conjugate(vm, sweep.gradients.finish(vm, place)?)?, place, *role)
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
    fn add(&mut self, place: &TracedRegion, gradient: Value) -> Result<()> {
        self.gradients.add(self.vm, place, conjugate(self.vm, gradient)?)
    }

    fn undo(&mut self, step: &Step) -> Result<()> {
        self.vm.budget.step()?;
        match step {
            Step::Move { from, to, write } => self.undo_move(from.as_ref(), to, *write),
            Step::Linear { terms, to } => self.undo_linear(terms, to),
            Step::Primitive(applied) => self.apply_rules(&applied.inputs, &applied.outputs),
            Step::Custom(custom) if custom.call == self.call => self.apply_custom_rule(custom),
            Step::Custom(_) => Ok(()),
        }
    }

    #[inline]
    fn undo_linear(&mut self, terms: &[Option<Term>; 2], to: &TracedRegion) -> Result<()> {
        let Self { vm, call, gradients } = self;
        let mut wanted = terms.iter().flatten().filter(|term| term.place.depends_on(*call));
        match gradients.finish(vm, to)? {
            Value::NpFloat(word) => {
                wanted.try_for_each(|term| gradients.add_word(vm, &term.place, term.scale_word(word.get())))
            }
            other => wanted.try_for_each(|term| gradients.add(vm, &term.place, term.scale(vm, other.copy())?)),
        }
    }

    fn undo_move(&mut self, from: Option<&TracedRegion>, to: &TracedRegion, write: Write) -> Result<()> {
        let Self { vm, call, gradients } = self;
        let gradient = match write {
            Write::First => gradients.finish(vm, to)?,
            Write::Replace => gradients.take(vm, to)?,
            Write::Add => gradients.get(vm, to)?,
        };
        let Some(from) = from.filter(|from| from.depends_on(*call) && !gradient.is_none()) else { return Ok(()) };
        match &to.region {
            Region::Picked(selection) if write != Write::Add => {
                gradients.add(vm, from, of_stored_values(vm, gradient, selection)?)
            }
            _ if let Value::NpFloat(word) = gradient => gradients.add_word(vm, from, word.get()),
            _ => gradients.add(vm, from, gradient),
        }
    }

    #[inline]
    fn finish(&mut self, output: Option<&TracedRegion>) -> Result<Value> {
        output.map_or(Ok(Value::None), |output| conjugate(self.vm, self.gradients.finish(self.vm, output)?))
    }

    fn apply_rules(&mut self, inputs: &[Input], outputs: &[Option<TracedRegion>]) -> Result<()> {
        let (vm, call) = (self.vm, self.call);
        let gradient = match outputs {
            [only] => self.finish(only.as_ref())?,
            several => {
                let gradients =
                    several.iter().map(|output| self.finish(output.as_ref())).collect::<Result<Vec<_>>>()?;
                if gradients.iter().all(Value::is_none) { Value::None } else { vm.tuple(gradients)? }
            }
        };
        for input in inputs.iter().filter(|input| input.place.depends_on(call) && !gradient.is_none()) {
            self.add(&input.place, input.apply(vm, &input.rule.backward, gradient.copy())?)?;
        }
        Ok(())
    }

    /// The outputs keep their gradients, for whatever else the function's own steps depend on.
    fn apply_custom_rule(&mut self, custom: &Custom) -> Result<()> {
        let vm = self.vm;
        let mut is_used = false;
        let mut of_outputs = Vec::new();
        for output in &custom.outputs {
            let Some(place) = output else {
                of_outputs.push(Value::None);
                continue;
            };
            let gradient = conjugate(vm, self.gradients.get(vm, place)?)?;
            is_used |= !gradient.is_none();
            let role = if place.layout().ndim() == 0 { Role::Scalar } else { Role::Array };
            of_outputs.push(delivered(vm, gradient, place, role)?);
        }
        let gradients = if is_used { custom.apply(vm, &custom.backward, of_outputs)? } else { Vec::new() };
        for (input, gradient) in custom.inputs.iter().zip(gradients) {
            if let Some(input) = input {
                self.add(input, gradient)?;
            }
        }
        Ok(())
    }
}
