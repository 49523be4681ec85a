//! The primitives that gather and scatter elements, and find the true ones.

use std::rc::Rc;

use smallvec::SmallVec;

use super::picking::Picking;
use super::primitive::{
    Accelerator, Batch, Batching, Derivative, Effect, Move, Primitive, Target, bind, unless_declined,
};
use super::{Operand, Options, apply_with};
use crate::array::rules::{Gathered, Selection, Signature, gathered_layout};
use crate::array::{Array, Casting, DType, FEW_AXES, Layout, Order, Scalar};
use crate::budget::bail;
use crate::kernels::ufuncs::{self, Loop, Ufunc};
use crate::kernels::{gather as kernel, mask};
use crate::runtime::{Result, Vm};

/// A new array of the elements that `selection` names.
pub fn gather(vm: &Vm, array: &Array, selection: &Selection) -> Result<Array> {
    bind(vm, &Gather(Gathered::PickedFirst), (array, selection))
}

/// A new array in C order of the entries of an axis at `indices`, which are integers.
pub fn take(vm: &Vm, array: &Array, axis: usize, indices: &Array) -> Result<Array> {
    if let Some(taken) = kernel::short::gather(array, indices)? {
        return Ok(taken);
    }
    let repacked = is_worth_repacking(array, axis, indices).then(|| super::copy(vm, array, array.dtype(), Order::C));
    let repacked = repacked.transpose()?;
    let array = repacked.as_ref().unwrap_or(array);
    bind(vm, &Gather(Gathered::InCOrder), (array, &Selection::along(array.layout(), axis, indices)?))
}

/// Whether most of a large array is taken across the grain, so that each element would cost a miss of the cache.
#[inline]
fn is_worth_repacking(array: &Array, axis: usize, indices: &Array) -> bool {
    const CACHED_BYTES: usize = 2 << 20;
    let Layout { shape, strides, dtype, .. } = array.layout();
    array.packed_size() == 0
        && array.size() > CACHED_BYTES / dtype.size()
        && indices.size() >= shape[axis] / 2
        && (1..strides[strides.len() - 1].unsigned_abs()).contains(&strides[axis].unsigned_abs())
        && has_room_to_repack(array)
}

/// Whether the memory limit allows a copy that only saves time, and then a result as large.
pub(super) fn has_room_to_repack(array: &Array) -> bool {
    array.context().budget.has_room(array.size().saturating_mul(2 * array.dtype().size()))
}

struct Gather(Gathered);

impl Primitive for Gather {
    type Inputs<'a> = (&'a Array, &'a Selection);
    type Output = Array;

    fn rule(&self, _vm: &Vm, (_, selection): Self::Inputs<'_>) -> Result<Layout> {
        Ok(gathered_layout(selection, self.0)?)
    }

    fn kernel(&self, _vm: &Vm, (array, selection): Self::Inputs<'_>) -> Result<Array> {
        Ok(kernel::gather(array, selection, self.0)?)
    }

    fn on_gpu(&self, _vm: &Vm, gpu: &dyn Accelerator, (array, selection): Self::Inputs<'_>) -> Result<Option<Array>> {
        Ok(unless_declined(gpu.gather(array, selection, self.0))?)
    }

    fn derivative(&self, _vm: &Vm, (_, selection): Self::Inputs<'_>) -> Result<Derivative<Array>> {
        Ok(Derivative::Move(Move::Gather(Rc::new(selection.clone()))))
    }

    fn batching(&self, _vm: &Vm, (array, selection): Self::Inputs<'_>) -> Result<Option<Batching>> {
        Ok(Picking::of(array, selection).and_then(|(picking, view)| {
            let gather = move |vm: &Vm, batch: &Batch| {
                let (source, selection, examples_axis) = picking.for_batch(vm, batch, 1)?;
                Ok(bind(vm, &Self(Gathered::InCOrder), (&source, &selection))?.move_axis(examples_axis, 0)?)
            };
            Some(Batching::new(gather)?.seeing(view))
        }))
    }
}

/// Stores `values` at the selected places. Where one repeats, the last value stays.
pub fn scatter(vm: &Vm, target: &Array, selection: &Selection, values: &Array) -> Result<()> {
    bind(vm, &Scatter(Effect::Replace), (Target(target), values, selection))
}

/// Adds `values` to the selected places, once for each time that a place is named.
pub fn scatter_add(vm: &Vm, target: &Array, selection: &Selection, values: &Array) -> Result<()> {
    bind(vm, &Scatter(Effect::Add), (Target(target), values, selection))
}

struct Scatter(Effect);

impl Primitive for Scatter {
    type Inputs<'a> = (Target<'a>, &'a Array, &'a Selection);
    type Output = ();

    fn rule(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<()> {
        Ok(())
    }

    fn kernel(&self, _vm: &Vm, (Target(target), values, selection): Self::Inputs<'_>) -> Result<()> {
        match self.0 {
            Effect::Replace => Ok(kernel::scatter(target, selection, values)?),
            Effect::Add => Ok(kernel::scatter_add(target, selection, values)?),
        }
    }

    fn on_gpu(
        &self,
        _vm: &Vm,
        gpu: &dyn Accelerator,
        (Target(target), values, selection): Self::Inputs<'_>,
    ) -> Result<Option<()>> {
        let update = matches!(self.0, Effect::Add).then_some(&ufuncs::ADD);
        Ok(unless_declined(gpu.scatter(target, selection, values, update))?)
    }

    fn derivative(&self, _vm: &Vm, (.., selection): Self::Inputs<'_>) -> Result<Derivative<()>> {
        Ok(Derivative::Move(Move::Scatter(Rc::new(selection.clone()), self.0)))
    }

    fn batching(&self, _vm: &Vm, (Target(target), _, selection): Self::Inputs<'_>) -> Result<Option<Batching>> {
        Ok(batched_scatter(target, selection, Self(self.0)))
    }
}

fn batched_scatter<P>(target: &Array, selection: &Selection, scatter: P) -> Option<Batching>
where
    P: for<'a> Primitive<Inputs<'a> = (Target<'a>, &'a Array, &'a Selection), Output = ()> + 'static,
{
    let (picking, view) = Picking::of(target, selection)?;
    let rule = move |vm: &Vm, batch: &Batch| {
        let (target, selection, examples_axis) = picking.for_batch(vm, batch, 2)?;
        let ndim = selection.shape().len() - 1;
        let values = batch.aligned(vm, 1, ndim)?.into_array(vm)?;
        let values = match batch.is_mapped(1) {
            true => values.move_axis(0, examples_axis)?,
            false if let Some(axis) = (examples_axis + values.ndim()).checked_sub(ndim) => values.insert_axis(axis)?,
            false => values,
        };
        bind(vm, &scatter, (Target(&target), &values, &selection))
    };
    Some(Batching::of_write(rule)?.seeing(view))
}

/// Replaces each selected element by `ufunc` of it and its value, one after another.
pub(super) fn scatter_with(
    vm: &Vm,
    ufunc: &'static Ufunc,
    target: &Array,
    selection: &Selection,
    values: &Array,
) -> Result<()> {
    let types = [target.dtype().into(), values.dtype().into()];
    let chosen = ufunc.choose(&types[..ufunc.arity], None, Casting::Unsafe)?;
    if ufunc.is(&ufuncs::ADD) && chosen.signature.inputs[0] == target.dtype() {
        return scatter_add(vm, target, selection, values);
    }
    bind(vm, &ScatterWith { ufunc, chosen }, (Target(target), values, selection))
}

struct ScatterWith {
    ufunc: &'static Ufunc,
    chosen: &'static Loop,
}

impl ScatterWith {
    /// Whether computing in the target's dtype gives the answer, though the loop may be for a wider one. That of
    /// `add.at(counts, places, 1)` is.
    fn suits_own_dtype(&self, dtype: DType, values: &Array) -> Result<bool> {
        let Signature { inputs: [first, second, _], output } = self.chosen.signature;
        let is_alike = output.kind() == dtype.kind() || (output.is_integer() && dtype.is_integer());
        if self.ufunc.arity != 2 || first != output || second != output || !is_alike {
            return Ok(false);
        }
        let wraps_alike = dtype.is_integer() && (self.ufunc.is(&ufuncs::ADD) || self.ufunc.is(&ufuncs::SUBTRACT));
        if output == dtype || wraps_alike {
            return Ok(true);
        }
        let one = (values.size() == 1).then(|| values.item(0)).transpose()?;
        let only_rounds = |narrowed: Scalar| dtype == DType::F32 && narrowed.get::<f32>().is_normal();
        Ok(one.is_some_and(|one| only_rounds(one.cast(dtype)) || one.cast(dtype).cast(output) == one.cast(output)))
    }
}

impl Primitive for ScatterWith {
    type Inputs<'a> = (Target<'a>, &'a Array, &'a Selection);
    type Output = ();

    fn rule(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<()> {
        Ok(())
    }

    fn kernel(&self, _vm: &Vm, (Target(target), values, selection): Self::Inputs<'_>) -> Result<()> {
        let &Loop { signature, kernel: update, .. } = self.chosen;
        let [first, second, _] = signature.inputs;
        Ok(kernel::scatter_with(target, selection, values, update, [first, second], signature.output)?)
    }

    fn on_gpu(
        &self,
        _vm: &Vm,
        gpu: &dyn Accelerator,
        (Target(target), values, selection): Self::Inputs<'_>,
    ) -> Result<Option<()>> {
        if !self.suits_own_dtype(target.dtype(), values)? {
            return Ok(None);
        }
        Ok(unless_declined(gpu.scatter(target, selection, values, Some(self.ufunc)))?)
    }

    fn derivative(&self, vm: &Vm, (Target(target), values, selection): Self::Inputs<'_>) -> Result<Derivative<()>> {
        update_one_by_one(vm, self.ufunc, target, selection, values).map(Derivative::Composed)
    }

    fn batching(&self, _vm: &Vm, (Target(target), _, selection): Self::Inputs<'_>) -> Result<Option<Batching>> {
        Ok(batched_scatter(target, selection, Self { ..*self }))
    }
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
    let values = super::copy(vm, &values, values.dtype(), Order::C)?;
    let element = |array: &Array, offset| array.view(Layout { offset, ..Layout::scalar(array.dtype()) });
    for (number, &position) in positions.slice::<i64>()?.iter().enumerate() {
        vm.budget.step()?;
        let out = element(target, position as usize)?;
        let operands = [Operand::result(vm, out.clone())?, Operand::result(vm, element(&values, number)?)?];
        let options = Options { out: Some(out), casting: Casting::Unsafe, ..Options::default() };
        apply_with(vm, ufunc, &operands[..ufunc.arity], &options)?;
    }
    Ok(())
}

type IndexArrays = SmallVec<[Array; FEW_AXES]>;

/// For each axis, the indices of the elements that are true.
pub fn nonzero(vm: &Vm, array: &Array) -> Result<Vec<Array>> {
    bind(vm, &Nonzero, array).map(IndexArrays::into_vec)
}

struct Nonzero;

impl Primitive for Nonzero {
    type Inputs<'a> = &'a Array;
    type Output = IndexArrays;

    fn rule(&self, _vm: &Vm, _: &Array) -> Result<Vec<Layout>> {
        bail!(Unknown, "the number of true elements is not known")
    }

    fn kernel(&self, _vm: &Vm, array: &Array) -> Result<IndexArrays> {
        Ok(mask::nonzero(array)?.into())
    }

    fn derivative(&self, _vm: &Vm, _: &Array) -> Result<Derivative<IndexArrays>> {
        Ok(Derivative::Zero)
    }
}
