//! The gather and scatter primitives.

use super::opaque::{opaque_result, opaque_write};
use super::{Operand, Options, apply_with};
use crate::array::rules::{Selection, gathered_layout};
use crate::array::{Array, Casting, Layout, Order};
use crate::kernels::gather as kernel;
use crate::kernels::ufuncs::{self, Ufunc};
use crate::ops::gradient::{Effect, Region, record_move};
use crate::runtime::{Result, Vm};

/// `first`, and the index arrays of a selection.
fn with_indices<'a>(first: &'a Array, selection: &'a Selection) -> impl Iterator<Item = &'a Array> {
    [first].into_iter().chain(selection.picks.iter().map(|pick| &pick.indices))
}

/// A new array of the elements that `selection` names.
pub fn gather(array: &Array, selection: &Selection) -> Result<Array> {
    if with_indices(array, selection).all(Array::is_concrete) {
        return Ok(kernel::gather(array, selection)?);
    }
    let inputs: Vec<_> = with_indices(array, selection).collect();
    let result = opaque_result(&inputs, || gathered_layout(selection), || Ok(kernel::gather(array, selection)?))?;
    let from = Region::Picked(Box::new(selection.clone()));
    record_move(Some((array, from)), &result, Region::Strided(result.layout().clone()), Effect::Replace)?;
    Ok(result)
}

/// Stores `values` at the selected places. Where one repeats, the last value stays.
pub fn scatter(vm: &Vm, target: &Array, selection: &Selection, values: &Array) -> Result<()> {
    write(vm, target, selection, values, Effect::Replace)
}

/// Adds `values` to the selected places, once for each time that a place is named.
pub fn scatter_add(vm: &Vm, target: &Array, selection: &Selection, values: &Array) -> Result<()> {
    write(vm, target, selection, values, Effect::Add)
}

fn write(vm: &Vm, target: &Array, selection: &Selection, values: &Array, effect: Effect) -> Result<()> {
    vm.before_write(target)?;
    let run = || match effect {
        Effect::Replace => Ok(kernel::scatter(target, selection, values)?),
        Effect::Add => Ok(kernel::scatter_add(target, selection, values)?),
    };
    if target.is_concrete() && with_indices(values, selection).all(Array::is_concrete) {
        return run();
    }
    opaque_write(target, &with_indices(values, selection).collect::<Vec<_>>(), run)?;
    let from = Region::Strided(values.layout().clone());
    let to = Region::Picked(Box::new(selection.clone()));
    record_move(Some((values, from)), target, to, effect)
}

/// Replaces each selected element by `ufunc` of it and its value, one after another.
pub(super) fn scatter_with(
    vm: &Vm,
    ufunc: &'static Ufunc,
    target: &Array,
    selection: &Selection,
    values: &Array,
) -> Result<()> {
    let found = ufunc.choose(&[target.dtype().into(), values.dtype().into()][..ufunc.arity], None, Casting::Unsafe)?;
    let [first, second, _] = found.signature.inputs;
    if ufunc.is(&ufuncs::ADD) && first == target.dtype() {
        return scatter_add(vm, target, selection, values);
    }
    vm.before_write(target)?;
    if target.is_traced() || values.is_traced() {
        return update_one_by_one(vm, ufunc, target, selection, values);
    }
    opaque_write(target, &with_indices(values, selection).collect::<Vec<_>>(), || {
        Ok(kernel::scatter_with(target, selection, values, found.kernel, [first, second], found.signature.output)?)
    })
}

/// [`scatter_with`] as a step for each element, so that the ufunc's own rule serves.
fn update_one_by_one(
    vm: &Vm,
    ufunc: &'static Ufunc,
    target: &Array,
    selection: &Selection,
    values: &Array,
) -> Result<()> {
    let positions = kernel::selected_positions(&vm.context, selection)?;
    let values = values.broadcast_to(positions.shape())?;
    let values = super::copy(&values, values.dtype(), Order::C)?;
    let element = |array: &Array, offset| array.view(Layout { offset, ..Layout::scalar(array.dtype()) });
    for (number, &position) in positions.slice::<i64>()?.iter().enumerate() {
        vm.budget.step()?;
        let out = element(target, position as usize)?;
        let operands = [Operand::result(out.clone())?, Operand::result(element(&values, number)?)?];
        let options = Options { out: Some(out), casting: Casting::Unsafe, ..Options::default() };
        apply_with(vm, ufunc, &operands[..ufunc.arity], &options)?;
    }
    Ok(())
}
