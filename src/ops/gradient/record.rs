//! Puts what a primitive has just done on the tape.

use smallvec::SmallVec;

use super::rules::rule;
use super::tape::{Input, Region, Step, Tape, TracedRegion, Write};
use crate::array::{Array, Contents, Order};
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

fn can_be_traced(array: &Array) -> bool {
    array.dtype().is_inexact() && array.contents() != Contents::ShapeOnly
}

/// Records that `primitive` made `outputs`, each in a new buffer. Its rules may ask for an input,
/// for `out`, for the `shape` of their own input, and for any of `settings`.
pub fn record(vm: &Vm, primitive: &str, inputs: &[Value], outputs: &[Array], settings: &[(&str, Value)]) -> Result<()> {
    if !outputs.iter().any(can_be_traced) {
        return Ok(());
    }
    let tape = Tape::of(&vm.context);
    let argument = |name: &str, input: &Array| match (name, outputs) {
        ("out", [only]) => Ok(Value::Array(only.clone())),
        ("out", several) => vm.tuple(several.iter().cloned().map(Value::Array).collect::<Vec<_>>()),
        ("shape", _) => vm.tuple(input.shape().iter().map(|&size| Value::Int(size as i64)).collect::<Vec<_>>()),
        _ if let Some((_, value)) = INPUT_NAMES.iter().zip(inputs).find(|pair| *pair.0 == name) => Ok(value.copy()),
        _ if let Some((_, value)) = settings.iter().find(|pair| pair.0 == name) => Ok(value.copy()),
        _ => bail!(Name, "the rule of {primitive} asks for '{name}', which it does not have"),
    };
    let mut traced = SmallVec::<[Input; 2]>::new();
    for (number, input) in inputs.iter().enumerate() {
        let Value::Array(input) = input else { continue };
        let Some(place) = tape.place(input)? else { continue };
        let rule = rule(vm, primitive, number)?;
        let Value::Function(function) = &rule else { continue };
        let names = function.code.parameters.names.iter().skip(1);
        let arguments = names.map(|name| tape.saved.keep(&argument(name, input)?)).collect::<Result<_>>()?;
        traced.push(Input { place, rule, arguments });
    }
    let Some(calls) = traced.iter().map(|input| input.place.node.calls).reduce(|a, b| a.and(b)) else { return Ok(()) };
    let mark = |output: &Array| -> Result<TracedRegion> {
        Ok(TracedRegion { node: tape.mark(output, calls)?, region: Region::Strided(output.layout().clone()) })
    };
    let outputs = outputs.iter().map(|output| can_be_traced(output).then(|| mark(output)).transpose());
    tape.push(&vm.context, Step::Primitive { inputs: traced, outputs: outputs.collect::<Result<_>>()? }, calls)
}

/// Records that a region of `source`'s buffer, or something untraced, was stored in one of `target`'s.
pub fn record_move(source: Option<(&Array, Region)>, target: &Array, to: Region, effect: Effect) -> Result<()> {
    let tape = Tape::of(target.context());
    let old = tape.node(target)?;
    let from = match source.filter(|_| can_be_traced(target)) {
        Some((source, region)) if let Some(node) = tape.node(source)? => {
            Some(TracedRegion { node, region: fixed(region)? })
        }
        _ => None,
    };
    let Some(calls) = from.as_ref().map(|from| from.node).or(old).map(|node| node.calls) else { return Ok(()) };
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
    let node = tape.mark(target, calls)?;
    tape.push(target.context(), Step::Move { from, to: TracedRegion { node, region: fixed(to)? }, write }, node.calls)
}

/// The region with its own copy of any indices, which a script may go on to change.
fn fixed(mut region: Region) -> Result<Region> {
    if let Region::Picked(selection) = &mut region {
        for pick in &mut selection.picks {
            pick.indices = copy(&pick.indices, pick.indices.dtype(), Order::C)?;
        }
    }
    Ok(region)
}
