//! The gradient or the tangent of each traced buffer, during one sweep of the tape.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use super::tape::{Region, TracedRegion, same_layout};
use crate::array::rules::{Index, Selection, select};
use crate::array::{Array, DType, Layout, Order, Scalar, Strides, same_shape};
use crate::kernels::gather::last_writes;
use crate::ops::array::{self as np, Operand, Reduction, ufuncs};
use crate::runtime::{Result, Vm};

enum Gradient {
    /// Zero, but for one region. The value may be shared, so it is never written to.
    Sparse(Rc<Layout>, Operand),
    /// Laid out as the traced buffer is.
    Dense(Array),
}

/// Whether a layout in the buffer of `place` names each of its elements once.
fn covers_all(layout: &Layout, place: &TracedRegion) -> bool {
    // In bytes, since a complex region lies in a buffer of real parts.
    layout.size() * layout.dtype.size() == place.version.len * layout.dtype.real().size() && !layout.may_overlap_itself()
}

fn new_dense(vm: &Vm, place: &TracedRegion, zeroed: bool) -> Result<Array> {
    let (dtype, shape) = (place.layout().dtype.real(), [place.version.len]);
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
        match covers_all {
            true => np::copy_into(vm, &dense.view(Layout::clone(&layout))?, value)?,
            false => add_into(vm, &dense, &layout, value)?,
        }
        Ok(dense)
    }

    /// The elements at `layout`, if they can be had without a copy.
    #[inline]
    fn part(&self, vm: &Vm, layout: &Layout) -> Result<Option<Operand>> {
        let (array, offset) = match self {
            Self::Dense(dense) => (dense, layout.offset),
            Self::Sparse(own, value) if same_layout(own, layout) => return Ok(Some(value.clone())),
            Self::Sparse(own, Operand::Array(value)) if is_packed_within(value, own, layout) => {
                (value, value.layout().offset + layout.offset - own.offset)
            }
            Self::Sparse(..) => return Ok(None),
        };
        if layout.ndim() == 0
            && layout.dtype == array.dtype()
            && let Some(element) = array.element(offset)
        {
            return Ok(Some(Operand::Scalar(element)));
        }
        Operand::result(vm, array.view(Layout { offset, ..layout.clone() })?).map(Some)
    }
}

/// Whether `value` lies as its region `own` does, side by side, and has all of `part`.
#[inline]
fn is_packed_within(value: &Array, own: &Layout, part: &Layout) -> bool {
    let (size, extent) = (value.packed_size(), part.extent());
    size > 0
        && own.dtype == part.dtype
        && own.packed_size() == size
        && !value.is_scalar()
        && extent.start >= own.offset as isize
        && extent.end <= (own.offset + size) as isize
        && !extent.is_empty()
}

/// By the id of a buffer. One that is not listed has zeros.
#[derive(Default)]
pub(super) struct Gradients(foldhash::HashMap<u32, Gradient>);

impl Gradients {
    /// Adds to the gradient of a place. It undoes any broadcast and cast that `value` shows.
    pub fn add(&mut self, vm: &Vm, place: &TracedRegion, value: Operand) -> Result<()> {
        let layout = match &place.region {
            Region::Strided(layout) => layout,
            Region::Picked(selection) => {
                let values = fitted(vm, value, &selection.shape(), selection.rest.dtype)?.into_array(vm)?;
                return np::scatter_add(vm, &self.dense_for_picks(vm, place)?, selection, &values);
            }
        };
        let value = fitted(vm, value, &layout.shape, layout.dtype)?;
        match self.0.entry(place.version.id) {
            Entry::Vacant(vacant) => drop(vacant.insert(Gradient::Sparse(Rc::clone(layout), value))),
            Entry::Occupied(occupied) => match occupied.into_mut() {
                Gradient::Sparse(own, total) if same_layout(own, layout) => *total = sum(vm, total, value)?,
                Gradient::Dense(dense) => add_into(vm, dense, layout, value)?,
                Gradient::Sparse(..) => add_into(vm, &self.dense(vm, place)?, layout, value)?,
            },
        }
        Ok(())
    }

    /// Replaces the tangent of a place, with any broadcast and cast. `None` is zero.
    pub fn set(&mut self, vm: &Vm, place: &TracedRegion, value: Option<Operand>) -> Result<()> {
        let id = place.version.id;
        let keeps_nothing = match (self.0.get(&id), &place.region) {
            (None, Region::Picked(_)) => value.is_none(),
            (None, _) => true,
            (Some(Gradient::Sparse(own, _)), Region::Strided(layout)) if same_layout(own, layout) => true,
            (_, Region::Strided(layout)) => covers_all(layout, place),
            (_, Region::Picked(_)) => false,
        };
        if keeps_nothing {
            self.forget(id);
            return value.map_or(Ok(()), |value| self.add(vm, place, value));
        }
        let dtype = place.layout().dtype;
        let value = value.unwrap_or(Operand::Scalar(Scalar::zero(dtype)));
        match &place.region {
            Region::Strided(layout) => store_into(vm, &self.dense(vm, place)?, layout, value),
            Region::Picked(selection) => {
                let values = fitted(vm, value, &selection.shape(), dtype)?.into_array(vm)?;
                np::scatter(vm, &self.dense_for_picks(vm, place)?, selection, &values)
            }
        }
    }

    /// The gradient of a place, which a later write to its buffer's may change.
    pub fn get(&mut self, vm: &Vm, place: &TracedRegion) -> Result<Option<Operand>> {
        let Some(gradient) = self.0.get(&place.version.id) else { return Ok(None) };
        match &place.region {
            Region::Strided(layout) if let Some(part) = gradient.part(vm, layout)? => Ok(Some(part)),
            Region::Strided(layout) => Gradient::Dense(self.dense(vm, place)?).part(vm, layout),
            Region::Picked(selection) => {
                Ok(Some(Operand::Array(np::gather(vm, &self.dense_for_picks(vm, place)?, selection)?)))
            }
        }
    }

    /// `value`, or a copy if a write to the gradient of `source` could change it.
    #[inline]
    pub fn detached(&self, vm: &Vm, value: Operand, source: &TracedRegion) -> Result<Operand> {
        if let Operand::Array(array) = &value
            && matches!(self.0.get(&source.version.id), Some(Gradient::Dense(dense)) if dense.shares_buffer(array))
        {
            return np::copy(vm, array, array.dtype(), Order::Keep).map(Operand::Array);
        }
        Ok(value)
    }

    /// The gradient of a place, at the step that began to trace its buffer. The rest of it is dropped.
    #[inline]
    pub fn finish(&mut self, vm: &Vm, place: &TracedRegion) -> Result<Option<Operand>> {
        match (self.0.remove(&place.version.id), &place.region) {
            (None, _) => Ok(None),
            (Some(Gradient::Sparse(own, value)), Region::Strided(layout)) if same_layout(&own, layout) => Ok(Some(value)),
            (Some(gradient), _) => last_part(vm, gradient, place),
        }
    }

    /// The gradient of a place that was overwritten. What was there before had no effect, so zeros stay.
    pub fn take(&mut self, vm: &Vm, place: &TracedRegion) -> Result<Option<Operand>> {
        if matches!(&place.region, Region::Strided(layout) if covers_all(layout, place)) {
            return self.finish(vm, place);
        }
        let Some(gradient) = self.get(vm, place)? else { return Ok(None) };
        let taken = self.detached(vm, gradient, place)?;
        self.set(vm, place, None).map(|()| Some(taken))
    }

    #[inline]
    pub fn forget(&mut self, id: u32) {
        self.0.remove(&id);
    }

    pub fn keep_only(&mut self, ids: &[u32]) {
        self.0 = ids.iter().filter_map(|id| self.0.remove_entry(id)).collect();
    }

    fn dense_for_picks(&mut self, vm: &Vm, place: &TracedRegion) -> Result<Array> {
        viewed_as(&self.dense(vm, place)?, place.layout().dtype)
    }

    fn dense(&mut self, vm: &Vm, place: &TracedRegion) -> Result<Array> {
        let dense = match self.0.remove(&place.version.id) {
            Some(gradient) => gradient.into_dense(vm, place)?,
            None => new_dense(vm, place, true)?,
        };
        self.0.insert(place.version.id, Gradient::Dense(dense.clone()));
        Ok(dense)
    }
}

fn last_part(vm: &Vm, gradient: Gradient, place: &TracedRegion) -> Result<Option<Operand>> {
    Ok(Some(match (&place.region, gradient) {
        (Region::Strided(layout), Gradient::Dense(dense)) if layout.ndim() > 0 => {
            Operand::Array(dense.with_layout(Layout::clone(layout))?)
        }
        (Region::Strided(layout), gradient) => match gradient.part(vm, layout)? {
            Some(part) => part,
            None => return last_part(vm, Gradient::Dense(gradient.into_dense(vm, place)?), place),
        },
        (Region::Picked(selection), gradient) => {
            let dense = viewed_as(&gradient.into_dense(vm, place)?, selection.rest.dtype)?;
            Operand::Array(np::gather(vm, &dense, selection)?)
        }
    }))
}

/// Both have one shape and dtype.
#[inline]
fn sum(vm: &Vm, a: &Operand, b: Operand) -> Result<Operand> {
    match (a, &b) {
        (Operand::Scalar(a), Operand::Scalar(b)) if a.dtype() == DType::F64 => {
            Ok(Operand::Scalar(Scalar::new(a.assume::<f64>() + b.assume::<f64>())))
        }
        _ => np::apply(vm, &ufuncs::ADD, &[a.clone(), b])?.settle(vm),
    }
}

fn store_into(vm: &Vm, dense: &Array, layout: &Layout, value: Operand) -> Result<()> {
    let is_one_element = layout.ndim() == 0 && layout.dtype == dense.dtype();
    if matches!(value, Operand::Scalar(element) if is_one_element && dense.set_unwatched(layout.offset, element)) {
        return Ok(());
    }
    np::copy_into(vm, &dense.view(layout.clone())?, value)
}

/// A whole buffer of real elements, as those or as complex ones.
fn viewed_as(dense: &Array, dtype: DType) -> Result<Array> {
    Ok(dense.view(Layout::contiguous(dtype, &[dense.size() * dense.dtype().size() / dtype.size()])?)?)
}

/// Where an index named a place twice, only the last value was stored, and the others have no gradient.
pub(super) fn of_stored_values(vm: &Vm, gradient: Operand, selection: &Selection) -> Result<Operand> {
    let Some(is_last) = last_writes(&vm.context, selection)? else { return Ok(gradient) };
    np::apply(vm, &ufuncs::SELECT, &[Operand::Array(is_last), gradient, 0.0.into()])?.settle(vm)
}

/// `value`, summed over the axes that `shape` lacks or has only one of, and repeated along the others.
#[inline]
fn fitted(vm: &Vm, value: Operand, shape: &[usize], dtype: DType) -> Result<Operand> {
    let is_ready = matches!(value, Operand::Scalar(_) | Operand::Array(_)) && value.dtype() == dtype;
    if is_ready && same_shape(value.shape(), shape) { Ok(value) } else { refitted(vm, value, shape, dtype) }
}

fn refitted(vm: &Vm, mut value: Operand, shape: &[usize], dtype: DType) -> Result<Operand> {
    if same_shape(value.shape(), shape) {
        return value.cast(vm, dtype)?.settle(vm);
    }
    let own = value.layout().shape.clone();
    let extra = own.len().saturating_sub(shape.len());
    let is_summed = |&axis: &usize| own[axis] != 1 && (axis < extra || shape[axis + shape.len() - own.len()] == 1);
    let axes: Strides = (0..own.len()).filter(is_summed).map(|axis| axis as isize).collect();
    if !axes.is_empty() {
        let options = Reduction { axes: Some(axes), keepdims: true, ..Reduction::default() };
        value = np::reduce(vm, &ufuncs::ADD, value, &options)?;
    }
    let summed = value.cast(vm, dtype)?.into_array(vm)?;
    let mut layout = summed.layout().clone();
    (0..extra).for_each(|_| layout.select(0, 0));
    let layout = if layout.shape[..] == *shape { layout } else { layout.broadcast(shape)? };
    Operand::result(vm, summed.with_layout(layout)?)
}

/// Adds `value` to the elements that `layout` names, as often as it names each.
fn add_into(vm: &Vm, dense: &Array, layout: &Layout, value: Operand) -> Result<()> {
    if layout.size() == 0 {
        return Ok(());
    }
    // A shortcut for loops over single elements.
    if let Operand::Scalar(term) = value
        && (layout.dtype, dense.dtype()) == (DType::F64, DType::F64)
        && let Some(sum) = dense.word(layout.offset).map(|bits| f64::from_bits(bits) + term.get::<f64>())
        && dense.set_unwatched_word(layout.offset, sum.to_bits())
    {
        return Ok(());
    }
    let distinct = layout.without_repeats();
    let value = fitted(vm, value, &distinct.shape, layout.dtype)?;
    let view = dense.view(distinct)?;
    if view.layout().may_overlap_itself() {
        let everything = Index::Flag(Array::zeros(&vm.context, DType::I64, &[])?);
        return np::scatter_add(vm, &view, &select(view.layout(), &[everything])?, &value.into_array(vm)?);
    }
    np::copy_into(vm, &view, np::apply(vm, &ufuncs::ADD, &[(&view).into(), value])?)
}
