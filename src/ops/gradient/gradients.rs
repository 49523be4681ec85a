//! The gradient or the tangent of each traced buffer, during one sweep of the tape.
//!
//! They come and go as values, which rules take and give, and `None` is zero.

use std::ops::Range;
use std::rc::Rc;

use super::by_id::ById;
use super::step::{Region, TracedRegion, is_one_float};
use super::tape::same_layout;
use crate::array::rules::{Index, Selection, select};
use crate::array::{Array, DType, Layout, Order, Strides, same_shape};
use crate::kernels::gather::last_writes;
use crate::ops::array::{self as np, Operand, Reduction, ufuncs};
use crate::runtime::{Result, Value, Vm};
use crate::syntax::operator::BinaryOp;

enum Gradient {
    /// Zero, but for one region, whose shape and dtype the value has. That may be shared, so it is never written to.
    Sparse(Rc<Layout>, Value),
    /// Laid out as the traced buffer is.
    Dense(Array),
}

/// Whether a layout in the buffer of `place` names each of its elements once.
fn covers_all(layout: &Layout, place: &TracedRegion) -> bool {
    // In bytes, since a complex region lies in a buffer of real parts.
    layout.size() * layout.dtype.size() == place.version.len * layout.dtype.real().size()
        && !layout.may_overlap_itself()
}

fn new_dense(vm: &Vm, place: &TracedRegion, zeroed: bool) -> Result<Array> {
    let (dtype, shape) = (place.layout().dtype.real(), [place.version.len]);
    if place.version.device == np::Device::Gpu {
        return Ok(Array::on_gpu(&vm.context, Layout::contiguous(dtype, &shape)?, zeroed)?);
    }
    Ok(if zeroed { Array::zeros(&vm.context, dtype, &shape) } else { Array::dirty(&vm.context, dtype, &shape) }?)
}

impl Gradient {
    /// `place` is in its buffer.
    fn into_dense(self, vm: &Vm, place: &TracedRegion) -> Result<Array> {
        let (layout, value) = match self {
            Self::Dense(dense) => return Ok(dense),
            Self::Sparse(layout, value) => (layout, value),
        };
        let covers_all = covers_all(&layout, place);
        let dense = new_dense(vm, place, !covers_all)?;
        if covers_all { store_into(vm, &dense, &layout, value) } else { add_into(vm, &dense, &layout, value) }?;
        Ok(dense)
    }

    /// The elements at `layout`, if they can be had without a copy.
    #[inline(always)]
    fn part(&self, vm: &Vm, layout: &Layout) -> Option<Result<Value>> {
        let (array, offset) = match self {
            Self::Dense(dense) => (dense, layout.offset),
            Self::Sparse(own, value) if same_layout(own, layout) => return Some(Ok(value.copy())),
            Self::Sparse(own, Value::Array(value)) if is_packed_within(value, own, layout) => {
                (value, value.layout().offset + layout.offset - own.offset)
            }
            Self::Sparse(..) => return None,
        };
        let word = is_one_float(layout).then(|| array.word(offset)).flatten();
        Some(word.map_or_else(|| viewed_at(vm, array, layout, offset), |word| Ok(Value::np_float(word))))
    }
}

fn viewed_at(vm: &Vm, array: &Array, layout: &Layout, offset: usize) -> Result<Value> {
    Operand::result(vm, array.view(Layout { offset, ..layout.clone() })?).map(Operand::into_value)
}

/// Whether `value` lies as its region `own` does, side by side, and has all of `part`.
#[inline]
fn is_packed_within(value: &Array, own: &Layout, part: &Layout) -> bool {
    let (size, start) = (value.packed_size(), part.offset as isize);
    let extent = if part.ndim() == 0 { start..start + 1 } else { part.extent() };
    size > 0
        && own.dtype == part.dtype
        && own.packed_size() == size
        && !value.is_scalar()
        && extent.start >= own.offset as isize
        && extent.end <= (own.offset + size) as isize
        && !extent.is_empty()
}

/// A buffer that is not listed has zeros.
pub(super) struct Gradients(ById<Gradient>);

impl Gradients {
    /// Most of the buffers have these ids.
    pub fn new(ids: Range<u32>) -> Self {
        Self(ById::new(ids))
    }

    /// Drops all but those of `kept`.
    pub fn keeping(self, kept: &[u32], ids: Range<u32>) -> Self {
        Self(self.0.keeping(kept, ids))
    }

    /// The gradient of a place that is one float, if it is a plain number or there is none.
    #[inline(always)]
    pub fn word(&self, place: &TracedRegion) -> Option<Option<f64>> {
        let layout = place.one_float()?;
        let (array, offset) = match self.0.get(place.version.id) {
            None => return Some(None),
            Some(Gradient::Sparse(own, Value::NpFloat(word))) if own.offset == layout.offset => {
                return Some(Some(word.get()));
            }
            Some(Gradient::Dense(dense)) => (dense, layout.offset),
            Some(Gradient::Sparse(own, Value::Array(value))) if is_packed_within(value, own, layout) => {
                (value, value.layout().offset + layout.offset - own.offset)
            }
            Some(Gradient::Sparse(..)) => return None,
        };
        array.word(offset).map(Some)
    }

    /// As [`Self::add`], for a plain number.
    #[inline(always)]
    pub fn add_word(&mut self, vm: &Vm, place: &TracedRegion, term: f64) -> Result<()> {
        match (self.0.slot(place.version.id), &place.region) {
            (slot @ None, Region::Strided(layout)) if place.version.len == 1 && is_one_float(layout) => {
                // Forgetting `None` spares the tests that a drop would make.
                std::mem::forget(slot.replace(Gradient::Sparse(Rc::clone(layout), Value::np_float(term))));
            }
            (Some(Gradient::Sparse(own, total)), Region::Strided(layout))
                if let Value::NpFloat(so_far) = *total
                    && same_layout(own, layout) =>
            {
                total.set(Value::np_float(so_far.get() + term));
            }
            (Some(Gradient::Dense(dense)), Region::Strided(layout)) if add_in_place(dense, layout, term) => {}
            _ => return self.add(vm, place, Value::np_float(term)),
        }
        Ok(())
    }

    /// Adds to the gradient of a place. It undoes any broadcast and cast that `value` shows.
    pub fn add(&mut self, vm: &Vm, place: &TracedRegion, value: Value) -> Result<()> {
        let layout = match &place.region {
            _ if value.is_none() => return Ok(()),
            Region::Strided(layout) => layout,
            Region::Picked(selection) => return self.scatter(vm, place, selection, value, np::scatter_add),
        };
        let value = fitted(vm, value, &layout.shape, layout.dtype)?;
        match self.0.slot(place.version.id) {
            // The other elements are likely to follow one.
            slot @ None if layout.ndim() > 0 || place.version.len <= 2 => {
                std::mem::forget(slot.replace(Gradient::Sparse(Rc::clone(layout), value)));
            }
            Some(Gradient::Sparse(own, total)) if same_layout(own, layout) => {
                total.set(np::eager_binary(vm, BinaryOp::Add, total, &value)?);
            }
            Some(Gradient::Dense(dense)) => add_into(vm, dense, layout, value)?,
            _ => add_into(vm, &self.dense(vm, place)?, layout, value)?,
        }
        Ok(())
    }

    /// Replaces the tangent of a place, with any broadcast and cast.
    pub fn set(&mut self, vm: &Vm, place: &TracedRegion, value: Value) -> Result<()> {
        let id = place.version.id;
        let keeps_nothing = match (self.0.get(id), &place.region) {
            (None, Region::Picked(_)) => value.is_none(),
            (None, _) => true,
            (Some(Gradient::Sparse(own, _)), Region::Strided(layout)) if same_layout(own, layout) => true,
            (_, Region::Strided(layout)) => covers_all(layout, place),
            (_, Region::Picked(_)) => false,
        };
        if keeps_nothing {
            self.forget(id);
            return self.add(vm, place, value);
        }
        let value = if value.is_none() { Value::np_float(0.0) } else { value };
        match &place.region {
            Region::Strided(layout) => store_into(vm, &self.dense(vm, place)?, layout, value),
            Region::Picked(selection) => self.scatter(vm, place, selection, value, np::scatter),
        }
    }

    #[inline(never)]
    fn scatter(
        &mut self,
        vm: &Vm,
        place: &TracedRegion,
        selection: &Selection,
        value: Value,
        scatter: fn(&Vm, &Array, &Selection, &Array) -> Result<()>,
    ) -> Result<()> {
        let values = np::to_array(vm, &fitted(vm, value, &selection.shape(), selection.rest.dtype)?, None)?;
        scatter(vm, &viewed_as(&self.dense(vm, place)?, selection.rest.dtype)?, selection, &values)
    }

    /// The gradient of a place, which a later write to its buffer's may change.
    #[inline]
    pub fn get(&mut self, vm: &Vm, place: &TracedRegion) -> Result<Value> {
        match (self.0.get(place.version.id), &place.region) {
            (None, _) => Ok(Value::None),
            (Some(gradient), Region::Strided(layout)) if let Some(part) = gradient.part(vm, layout) => part,
            _ => self.dense(vm, place).and_then(|dense| part_of_dense(vm, dense, place)),
        }
    }

    /// `value`, or a copy if a write to the gradient of `source` could change it.
    #[inline(always)]
    pub fn detached(&self, vm: &Vm, value: Value, source: &TracedRegion) -> Result<Value> {
        if let Value::Array(array) = &value
            && let Some(base) = array.base()
            && matches!(self.0.get(source.version.id), Some(Gradient::Dense(dense)) if dense.shares_buffer(base))
        {
            return np::copy(vm, array, array.dtype(), Order::Keep).map(Value::Array);
        }
        Ok(value)
    }

    /// The gradient of a place, at the step that began to trace its buffer. The rest of it is dropped.
    #[inline]
    pub fn finish(&mut self, vm: &Vm, place: &TracedRegion) -> Result<Value> {
        match (self.0.slot(place.version.id).take(), &place.region) {
            (None, _) => Ok(Value::None),
            (Some(Gradient::Sparse(own, value)), Region::Strided(layout)) if same_layout(&own, layout) => Ok(value),
            (Some(gradient @ Gradient::Sparse(..)), Region::Strided(layout))
                if let Some(part) = gradient.part(vm, layout) =>
            {
                part
            }
            (Some(gradient), _) => part_of_dense(vm, gradient.into_dense(vm, place)?, place),
        }
    }

    /// The gradient of a place that was overwritten. What was there before had no effect, so zeros stay.
    pub fn take(&mut self, vm: &Vm, place: &TracedRegion) -> Result<Value> {
        if matches!(&place.region, Region::Strided(layout) if covers_all(layout, place)) {
            return self.finish(vm, place);
        }
        let gradient = self.get(vm, place)?;
        let taken = self.detached(vm, gradient, place)?;
        self.set(vm, place, Value::None).map(|()| taken)
    }

    #[inline]
    pub fn forget(&mut self, id: u32) {
        *self.0.slot(id) = None;
    }

    fn dense(&mut self, vm: &Vm, place: &TracedRegion) -> Result<Array> {
        let dense = match self.0.slot(place.version.id).take() {
            Some(gradient) => gradient.into_dense(vm, place)?,
            None => new_dense(vm, place, true)?,
        };
        *self.0.slot(place.version.id) = Some(Gradient::Dense(dense.clone()));
        Ok(dense)
    }
}

#[inline(never)]
fn part_of_dense(vm: &Vm, dense: Array, place: &TracedRegion) -> Result<Value> {
    let part = match &place.region {
        Region::Strided(layout) => dense.with_layout(Layout::clone(layout))?,
        Region::Picked(selection) => np::gather(vm, &viewed_as(&dense, selection.rest.dtype)?, selection)?,
    };
    Operand::result(vm, part).map(Operand::into_value)
}

fn store_into(vm: &Vm, dense: &Array, layout: &Layout, value: Value) -> Result<()> {
    if matches!(value, Value::NpFloat(x) if is_one_float(layout) && dense.set_unwatched_word(layout.offset, x.get())) {
        return Ok(());
    }
    np::copy_into(vm, &dense.view(layout.clone())?, Operand::new(vm, &value)?)
}

/// A whole buffer of real elements, as those or as complex ones.
fn viewed_as(dense: &Array, dtype: DType) -> Result<Array> {
    Ok(dense.view(Layout::contiguous(dtype, &[dense.size() * dense.dtype().size() / dtype.size()])?)?)
}

/// Where an index named a place twice, only the last value was stored, and the others have no gradient.
pub(super) fn of_stored_values(vm: &Vm, gradient: Value, selection: &Selection) -> Result<Value> {
    let Some(is_last) = last_writes(&vm.context, selection)? else { return Ok(gradient) };
    let operands = [Operand::Array(is_last), Operand::new(vm, &gradient)?, 0.0.into()];
    np::apply(vm, &ufuncs::SELECT, &operands)?.into_value().settle(vm)
}

/// `value`, summed over the axes that `shape` lacks or has only one of, and repeated along the others.
#[inline(always)]
fn fitted(vm: &Vm, value: Value, shape: &[usize], dtype: DType) -> Result<Value> {
    let is_ready = match &value {
        Value::NpFloat(_) => shape.is_empty() && dtype == DType::F64,
        Value::Array(array) => array.dtype() == dtype && same_shape(array.shape(), shape),
        _ => false,
    };
    if is_ready { Ok(value) } else { refitted(vm, Operand::new(vm, &value)?, shape, dtype).map(Operand::into_value) }
}

#[inline(never)]
fn refitted(vm: &Vm, mut value: Operand, shape: &[usize], dtype: DType) -> Result<Operand> {
    if same_shape(value.shape(), shape) {
        return value.cast(vm, dtype)?.settle(vm);
    }
    let own = value.layout().shape.clone();
    let extra = own.len().saturating_sub(shape.len());
    let is_summed = |&axis: &usize| own[axis] != 1 && (axis < extra || shape[axis + shape.len() - own.len()] == 1);
    let axes: Strides = (0..own.len()).filter(is_summed).map(|axis| axis as isize).collect();
    if !axes.is_empty() {
        // The usual sum is over just the leading axes, as for a bias.
        let is_usual = axes.len() == extra && same_shape(&own[extra..], shape);
        let options = Reduction { axes: Some(axes), keepdims: !is_usual, ..Reduction::default() };
        value = np::reduce(vm, &ufuncs::ADD, value, &options)?;
        if is_usual {
            return value.cast(vm, dtype)?.settle(vm);
        }
    }
    let summed = value.cast(vm, dtype)?.into_array(vm)?;
    let mut layout = summed.layout().clone();
    (0..extra).for_each(|_| layout.select(0, 0));
    let layout = if layout.shape[..] == *shape { layout } else { layout.broadcast(shape)? };
    Operand::result(vm, summed.with_layout(layout)?)
}

/// Adds `value` to the elements that `layout` names, as often as it names each.
#[inline]
fn add_into(vm: &Vm, dense: &Array, layout: &Layout, value: Value) -> Result<()> {
    if matches!(value, Value::NpFloat(term) if add_in_place(dense, layout, term.get())) {
        return Ok(());
    }
    if layout.size() == 0 { Ok(()) } else { add_to_view(vm, dense, layout, value) }
}

/// Says whether it could.
#[inline(always)]
fn add_in_place(dense: &Array, layout: &Layout, term: f64) -> bool {
    let old = is_one_float(layout).then(|| dense.word::<f64>(layout.offset)).flatten();
    old.is_some_and(|old| dense.set_unwatched_word(layout.offset, old + term))
}

#[inline(never)]
fn add_to_view(vm: &Vm, dense: &Array, layout: &Layout, value: Value) -> Result<()> {
    let distinct = layout.without_repeats();
    let value = Operand::new(vm, &fitted(vm, value, &distinct.shape, layout.dtype)?)?;
    let view = dense.view(distinct)?;
    if view.layout().may_overlap_itself() {
        let everything = Index::Flag(Array::zeros(&vm.context, DType::I64, &[])?);
        return np::scatter_add(vm, &view, &select(view.layout(), &[everything])?, &value.into_array(vm)?);
    }
    np::copy_into(vm, &view, np::apply(vm, &ufuncs::ADD, &[(&view).into(), value])?)
}
