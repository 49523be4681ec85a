//! Puts what a primitive has just done on the tape.

use std::rc::Rc;

use smallvec::SmallVec;

use super::rules::{Need, Rule};
use super::saved::Kept;
use super::step::{Applied, Calls, Input, Region, Step, TracedRegion, Write};
use super::tape::{Tape, is_traced};
use crate::array::rules::Selection;
use crate::array::{Array, Layout, Order, Scalar};
use crate::budget::ensure;
use crate::ops::array::{Operand, apply, copy, ufuncs};
use crate::runtime::{Result, Value, Vm};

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
    Gather(Rc<Selection>),
    /// The source's go to those selected in the destination.
    Scatter(Rc<Selection>, Effect),
}

#[inline]
fn can_be_traced(array: &Array) -> bool {
    array.dtype().is_inexact()
}

/// Records that a primitive made `outputs`, each in a new buffer.
pub fn record(vm: &Vm, rule: &Rule, inputs: &[Value], outputs: &[Array]) -> Result<()> {
    if !outputs.iter().any(can_be_traced) {
        return Ok(());
    }
    let tape = Tape::of(&vm.context);
    let parts = rule.parts(vm)?;
    let keep = |need: Need, input: &Array| match (need, outputs) {
        (Need::Input(number), _) => inputs.get(number).map_or(Ok(Kept::Fixed(Value::None)), |x| tape.keep_for_rule(x)),
        (Need::Out, [only]) => tape.keep_array(only),
        (Need::Out, several) => several.iter().map(|output| tape.keep_array(output)).collect(),
        (Need::Shape, _) => vm.tuple_of(input.shape().iter().map(|&size| Value::Int(size as i64))).map(Kept::Fixed),
        (Need::Setting(number), _) => Ok(Kept::Fixed(rule.settings[number].1.copy())),
    };
    let charge = vm.budget.charge(size_of::<Applied>())?;
    let mut applied = Rc::new(Applied { inputs: SmallVec::new(), outputs: SmallVec::new(), _charge: charge });
    // It is filled where it lies, since moving it costs as much as a short kernel.
    let Some(Applied { inputs: traced, outputs: places, .. }) = Rc::get_mut(&mut applied) else { return Ok(()) };
    let mut calls = None::<Calls>;
    for (input, part) in inputs.iter().zip(&*parts) {
        let (Value::Array(input), Some(part)) = (input, part) else { continue };
        let Some(place) = tape.place(input)? else { continue };
        calls = Some(calls.map_or(place.version.calls, |calls| calls.and(place.version.calls)));
        let mut arguments = SmallVec::new();
        for &need in &part.needs {
            arguments.push(keep(need, input)?);
        }
        traced.push(Input { place, rule: Rc::clone(part), arguments });
    }
    let Some(calls) = calls else { return Ok(()) };
    for output in outputs {
        places.push(if can_be_traced(output) { Some(tape.marked(output, calls)?) } else { None });
    }
    tape.push(&vm.context, Step::Primitive(applied), calls)
}

/// Records that elements of `source`, or plain numbers, were stored in `target`.
pub fn record_move(vm: &Vm, source: Option<&Array>, target: &Array, moved: Move) -> Result<()> {
    let tape = Tape::of(&vm.context);
    let (picked, to, effect) = match moved {
        Move::Copy => (None, tape.strided(target.layout()), Effect::Replace),
        Move::Gather(selection) => (Some(selection), tape.strided(target.layout()), Effect::Replace),
        Move::Scatter(selection, effect) => (None, Region::Picked(selection), effect),
    };
    let old = tape.version(target)?;
    let from = match source.filter(|_| can_be_traced(target)) {
        Some(source) if let Some(version) = tape.version(source)? => {
            let region = picked.map_or_else(|| tape.strided(source.layout()), Region::Picked);
            Some(TracedRegion { version, region: fixed(vm, region)? })
        }
        _ => None,
    };
    let Some(calls) = from.as_ref().map(|from| from.version).or(old).map(|version| version.calls) else {
        return Ok(());
    };
    if let Region::Strided(layout) = &to {
        ensure!(
            target.packed_size() > 0 || layout.size() == 0 || !layout.may_overlap_itself(),
            NoDerivative,
            "a write to a view whose elements overlap has no derivative"
        );
    }
    let write = match (old, effect) {
        (_, Effect::Add) => Write::Add,
        (None, Effect::Replace) => Write::First,
        (Some(_), Effect::Replace) => Write::Replace,
    };
    let to = fixed(vm, to)?;
    let version = tape.mark(target, calls)?;
    tape.push(&vm.context, Step::Move { from, to: TracedRegion { version, region: to }, write }, version.calls)
}

/// Records that each of `parts` was copied to its layout in the buffer of a new array. No two of those overlap.
pub fn record_join<'a>(vm: &Vm, parts: impl Iterator<Item = (&'a Array, Layout)>, joined: &Array) -> Result<()> {
    let tape = Tape::of(&vm.context);
    let mut write = Write::First;
    for (part, layout) in parts.filter(|_| can_be_traced(joined)) {
        vm.budget.step()?;
        let Some(from) = tape.place(part)? else { continue };
        let version = tape.mark(joined, from.version.calls)?;
        let to = TracedRegion { version, region: tape.strided(&layout) };
        // Adding to zeros spares a sweep the clearing of what each part replaced.
        let write = std::mem::replace(&mut write, Write::Add);
        tape.push(&vm.context, Step::Move { from: Some(from), to, write }, version.calls)?;
    }
    Ok(())
}

/// The operand, for a caller that will use it only where `mask` is true. The slope elsewhere may be NaN, and does
/// not reach it.
pub fn mask_gradient(vm: &Vm, operand: &Operand, mask: &Operand) -> Result<Operand> {
    if !matches!(operand, Operand::Array(array) if is_traced(array)) {
        return Ok(operand.clone());
    }
    apply(vm, &ufuncs::SELECT, &[mask.clone(), operand.clone(), Operand::Scalar(Scalar::zero(operand.dtype()))])
}

/// The region with its own copy of any indices, which a script may go on to change.
#[inline]
fn fixed(vm: &Vm, mut region: Region) -> Result<Region> {
    if let Region::Picked(selection) = &mut region {
        for pick in &mut Rc::make_mut(selection).picks {
            pick.indices = copy(vm, &pick.indices, pick.indices.dtype(), Order::C)?;
        }
    }
    Ok(region)
}
