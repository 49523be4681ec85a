//! Puts what a primitive has just done on the tape.

use smallvec::SmallVec;

use super::rules::Rule;
use super::tape::{Input, Region, Step, Tape, TracedRegion, Write};
use crate::array::rules::Selection;
use crate::array::{Array, Order};
use crate::budget::{bail, ensure};
use crate::ops::array::copy;
use crate::runtime::{Result, Value, Vm};

/// What rules call a primitive's inputs.
const INPUT_NAMES: [&str; 3] = ["x", "y", "z"];

/// What a write does to the elements that were there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Replace,
    Add,
}

/// Which elements a primitive moves.
pub enum Move {
    /// All of the source's replace all of the destination's, with any broadcast and cast.
    Copy,
    /// Those selected from the source fill the destination.
    Gather(Box<Selection>),
    /// The source's go to those selected in the destination.
    Scatter(Box<Selection>, Effect),
}

fn can_be_traced(array: &Array) -> bool {
    array.dtype().is_inexact()
}

/// Records that a primitive made `outputs`, each in a new buffer. Its rule may ask for an input,
/// for `out`, for the `shape` of its own input, and for any of its settings.
pub fn record(vm: &Vm, rule: &Rule, inputs: &[Value], outputs: &[Array]) -> Result<()> {
    if !outputs.iter().any(can_be_traced) {
        return Ok(());
    }
    let tape = Tape::of(&vm.context);
    let argument = |name: &str, input: &Array| match (name, outputs) {
        ("out", [only]) => Ok(Value::Array(only.clone())),
        ("out", several) => vm.tuple(several.iter().cloned().map(Value::Array).collect::<Vec<_>>()),
        ("shape", _) => vm.tuple(input.shape().iter().map(|&size| Value::Int(size as i64)).collect::<Vec<_>>()),
        _ if let Some((_, value)) = INPUT_NAMES.iter().zip(inputs).find(|pair| *pair.0 == name) => Ok(value.copy()),
        _ if let Some(value) = rule.setting(name) => Ok(value.copy()),
        _ => bail!(Name, "the rule of {} asks for '{name}', which it does not have", rule.name),
    };
    let mut traced = SmallVec::<[Input; 2]>::new();
    for (number, input) in inputs.iter().enumerate() {
        let Value::Array(input) = input else { continue };
        let Some(place) = tape.place(input)? else { continue };
        let rule = rule.function(vm, number)?;
        let Value::Function(function) = &rule else { continue };
        // The first parameter is the gradient.
        let names = function.code.parameters.names.iter().skip(1);
        let arguments = names.map(|name| tape.saved.keep(&argument(name, input)?)).collect::<Result<_>>()?;
        traced.push(Input { place, rule, arguments });
    }
    let Some(calls) = traced.iter().map(|input| input.place.version.calls).reduce(|a, b| a.and(b)) else {
        return Ok(());
    };
    let mark = |output: &Array| -> Result<TracedRegion> {
        Ok(TracedRegion { version: tape.mark(output, calls)?, region: Region::Strided(output.layout().clone()) })
    };
    let outputs = outputs.iter().map(|output| can_be_traced(output).then(|| mark(output)).transpose());
    tape.push(&vm.context, Step::Primitive { inputs: traced, outputs: outputs.collect::<Result<_>>()? }, calls)
}

/// Records that elements of `source`, or plain numbers, were stored in `target`.
pub fn record_move(vm: &Vm, source: Option<&Array>, target: &Array, moved: Move) -> Result<()> {
    let whole = |array: &Array| Region::Strided(array.layout().clone());
    let (picked, to, effect) = match moved {
        Move::Copy => (None, whole(target), Effect::Replace),
        Move::Gather(selection) => (Some(selection), whole(target), Effect::Replace),
        Move::Scatter(selection, effect) => (None, Region::Picked(selection), effect),
    };
    let tape = Tape::of(&vm.context);
    let old = tape.version(target)?;
    let from = match source.filter(|_| can_be_traced(target)) {
        Some(source) if let Some(version) = tape.version(source)? => {
            let region = picked.map_or_else(|| whole(source), Region::Picked);
            Some(TracedRegion { version, region: fixed(vm, region)? })
        }
        _ => None,
    };
    let Some(calls) = from.as_ref().map(|from| from.version).or(old).map(|version| version.calls) else {
        return Ok(());
    };
    if let Region::Strided(layout) = &to {
        ensure!(
            layout.size() == 0 || !layout.may_overlap_itself(),
            NoDerivative,
            "a write to a view whose elements overlap has no derivative"
        );
    }
    let write = match (old, effect) {
        (_, Effect::Add) => Write::Add,
        (None, Effect::Replace) => Write::First,
        (Some(_), Effect::Replace) => Write::Replace,
    };
    let version = tape.mark(target, calls)?;
    let to = TracedRegion { version, region: fixed(vm, to)? };
    tape.push(&vm.context, Step::Move { from, to, write }, version.calls)
}

/// The region with its own copy of any indices, which a script may go on to change.
fn fixed(vm: &Vm, mut region: Region) -> Result<Region> {
    if let Region::Picked(selection) = &mut region {
        for pick in &mut selection.picks {
            pick.indices = copy(vm, &pick.indices, pick.indices.dtype(), Order::C)?;
        }
    }
    Ok(region)
}
