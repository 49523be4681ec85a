//! The gradient of each traced buffer, during one sweep of the tape.

use super::tape::{Region, TracedRegion, Version};
use crate::array::rules::{Index, Selection, select};
use crate::array::{Array, DType, Layout, Order, Scalar, Strides};
use crate::kernels::gather::last_writes;
use crate::ops::array::{self as np, Operand, Reduction, ufuncs};
use crate::runtime::{Result, Vm};

enum Gradient {
    /// Zero, but for one region. The value may be shared, so it is never written to.
    Sparse(Layout, Operand),
    /// Laid out as the traced buffer is.
    Dense(Array),
}

impl Gradient {
    fn into_dense(self, vm: &Vm, version: &Version) -> Result<Array> {
        let (layout, value) = match self {
            Self::Dense(dense) => return Ok(dense),
            Self::Sparse(layout, value) => (layout, value),
        };
        // In bytes, since a complex region lies in a buffer of real parts.
        let is_as_large = layout.size() * layout.dtype.size() == version.len * version.dtype.size();
        let covers_all = is_as_large && !layout.may_overlap_itself();
        let dense = Array::allocate(&vm.context, Layout::contiguous(version.dtype, &[version.len])?, !covers_all)?;
        match covers_all {
            true => np::copy_into(vm, &dense.view(layout)?, value)?,
            false => add_into(vm, &dense, &layout, value)?,
        }
        Ok(dense)
    }
}

/// A buffer that is not listed has a gradient of zero.
pub(super) struct Gradients<'a> {
    vm: &'a Vm,
    by_version: foldhash::HashMap<u64, Gradient>,
}

impl<'a> Gradients<'a> {
    pub fn new(vm: &'a Vm) -> Self {
        Self { vm, by_version: Default::default() }
    }

    /// Adds to the gradient of a place. It undoes any broadcast and cast that `value` shows.
    pub fn add(&mut self, TracedRegion { version, region }: &TracedRegion, value: Operand) -> Result<()> {
        let vm = self.vm;
        let layout = match region {
            Region::Strided(layout) => layout,
            Region::Picked(selection) => {
                let values = fitted(vm, value, &selection.shape(), selection.rest.dtype)?.into_array(vm)?;
                return np::scatter_add(vm, &self.dense_as(version, selection.rest.dtype)?, selection, &values);
            }
        };
        let value = fitted(vm, value, &layout.shape, layout.dtype)?;
        match self.by_version.get_mut(&version.id) {
            None => drop(self.by_version.insert(version.id, Gradient::Sparse(layout.clone(), value))),
            Some(Gradient::Sparse(own, sum)) if own == layout => {
                *sum = np::apply(vm, &ufuncs::ADD, &[sum.clone(), value])?.settle(vm)?;
            }
            Some(_) => add_into(vm, &self.dense(version)?, layout, value)?,
        }
        Ok(())
    }

    /// The gradient of a place, which a later [`Self::add`] may change.
    pub fn get(&mut self, TracedRegion { version, region }: &TracedRegion) -> Result<Option<Operand>> {
        let vm = self.vm;
        Ok(Some(match (self.by_version.get(&version.id), region) {
            (None, _) => return Ok(None),
            (Some(Gradient::Sparse(own, value)), Region::Strided(layout)) if own == layout => value.clone(),
            (_, Region::Strided(layout)) => Operand::result(vm, self.dense(version)?.view(layout.clone())?)?,
            (_, Region::Picked(selection)) => {
                Operand::Array(np::gather(vm, &self.dense_as(version, selection.rest.dtype)?, selection)?)
            }
        }))
    }

    /// The gradient of a place, at the step that began to trace its buffer. The rest of it is dropped.
    pub fn finish(&mut self, TracedRegion { version, region }: &TracedRegion) -> Result<Option<Operand>> {
        let vm = self.vm;
        match (self.by_version.remove(&version.id), region) {
            (None, _) => Ok(None),
            (Some(Gradient::Sparse(own, value)), Region::Strided(layout)) if own == *layout => Ok(Some(value)),
            (Some(gradient), Region::Strided(layout)) => {
                Operand::result(vm, gradient.into_dense(vm, version)?.with_layout(layout.clone())?).map(Some)
            }
            (Some(gradient), Region::Picked(selection)) => {
                let dense = viewed_as(&gradient.into_dense(vm, version)?, selection.rest.dtype)?;
                Ok(Some(Operand::Array(np::gather(vm, &dense, selection)?)))
            }
        }
    }

    /// The gradient of a place that was overwritten. What was there before had no effect, so zeros stay.
    pub fn take(&mut self, place: &TracedRegion) -> Result<Option<Operand>> {
        let vm = self.vm;
        let Some(gradient) = self.get(place)? else { return Ok(None) };
        let Some(Gradient::Dense(dense)) = self.by_version.get(&place.version.id) else { return self.finish(place) };
        let zero = Operand::Scalar(Scalar::zero(gradient.dtype()));
        match &place.region {
            Region::Strided(layout) => {
                let view = dense.view(layout.clone())?;
                let taken = if view.ndim() == 0 {
                    gradient
                } else {
                    Operand::Array(np::copy(vm, &view, layout.dtype, Order::Keep)?)
                };
                np::copy_into(vm, &view, zero).map(|()| Some(taken))
            }
            Region::Picked(selection) => {
                np::scatter(vm, &viewed_as(dense, gradient.dtype())?, selection, &zero.into_array(vm)?)?;
                Ok(Some(gradient))
            }
        }
    }

    fn dense_as(&mut self, version: &Version, dtype: DType) -> Result<Array> {
        viewed_as(&self.dense(version)?, dtype)
    }

    fn dense(&mut self, version: &Version) -> Result<Array> {
        let dense = match self.by_version.remove(&version.id) {
            Some(gradient) => gradient.into_dense(self.vm, version)?,
            None => Array::zeros(&self.vm.context, version.dtype, &[version.len])?,
        };
        self.by_version.insert(version.id, Gradient::Dense(dense.clone()));
        Ok(dense)
    }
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
fn fitted(vm: &Vm, mut value: Operand, shape: &[usize], dtype: DType) -> Result<Operand> {
    if value.layout().shape[..] == *shape {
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
