//! The primitives between flat indices and an index along each axis. Sizes go from the slowest axis to the fastest.

use smallvec::SmallVec;

use super::primitive::{Batching, Derivative, Primitive, bind};
use super::{contiguous, copy};
use crate::array::{Array, DType, FEW_AXES, Layout, Order};
use crate::budget::ensure;
use crate::kernels::{coordinates, gather};
use crate::runtime::{Result, Vm};

pub type Coordinates = SmallVec<[Array; FEW_AXES]>;

/// The product of `sizes` must fit an `int64`.
pub fn unravel(vm: &Vm, flat: &Array, sizes: &[usize]) -> Result<Coordinates> {
    bind(vm, &Unravel(sizes), flat)
}

struct Unravel<'s>(&'s [usize]);

impl Primitive for Unravel<'_> {
    type Inputs<'a> = &'a Array;
    type Output = Coordinates;

    fn rule(&self, _vm: &Vm, flat: &Array) -> Result<Vec<Layout>> {
        Ok(vec![Layout::contiguous(DType::I64, flat.shape())?; self.0.len()])
    }

    fn kernel(&self, vm: &Vm, flat: &Array) -> Result<Coordinates> {
        let size = self.0.iter().product::<usize>();
        let rest = copy(vm, flat, DType::I64, Order::C)?;
        let (least, most) = gather::bounds(&vm.context, &rest.slice()?)?;
        ensure!(least >= 0 && most < size as i64, Value, "an index is out of bounds for an array of size {size}");
        let mut axes = Coordinates::new();
        for &size in self.0.iter().skip(1).rev() {
            let along = Array::dirty(&vm.context, DType::I64, flat.shape())?;
            coordinates::split_off_axis(&vm.context, &mut rest.slice_mut()?, size as u64, &mut along.slice_mut()?)?;
            axes.push(along);
        }
        axes.extend((!self.0.is_empty()).then_some(rest));
        axes.reverse();
        Ok(axes)
    }

    fn derivative(&self, _vm: &Vm, _: &Array) -> Result<Derivative<Coordinates>> {
        Ok(Derivative::Zero)
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let sizes = self.0.to_vec();
        Ok(Batching::of_several(move |vm, batch| unravel(vm, &batch.array(vm, 0)?, &sizes)))
    }
}

/// There is an array of `indices` for each of `sizes`, and all have `shape`.
pub fn flat_indices(vm: &Vm, indices: &[Array], sizes: &[usize], shape: &[usize]) -> Result<Array> {
    bind(vm, &FlatIndices { sizes, shape }, indices)
}

struct FlatIndices<'s> {
    sizes: &'s [usize],
    shape: &'s [usize],
}

impl Primitive for FlatIndices<'_> {
    type Inputs<'a> = &'a [Array];
    type Output = Array;

    fn rule(&self, _vm: &Vm, _: &[Array]) -> Result<Layout> {
        Ok(Layout::contiguous(DType::I64, self.shape)?)
    }

    fn kernel(&self, vm: &Vm, indices: &[Array]) -> Result<Array> {
        let packed = indices.iter().map(|along| contiguous(vm, along, DType::I64)).collect::<Result<Coordinates>>()?;
        let mut lists = SmallVec::<[_; FEW_AXES]>::new();
        for along in &packed {
            lists.push(along.slice::<u64>()?);
        }
        let axes: SmallVec<[_; FEW_AXES]> =
            lists.iter().zip(self.sizes).map(|(list, &size)| (&**list, size as u64)).collect();
        let flat = Array::dirty(&vm.context, DType::I64, self.shape)?;
        let is_in_bounds = coordinates::join_axes(&vm.context, &axes, &mut flat.slice_mut()?)?;
        ensure!(is_in_bounds, Value, "an index is out of bounds for its axis");
        Ok(flat)
    }

    fn derivative(&self, _vm: &Vm, _: &[Array]) -> Result<Derivative<Array>> {
        Ok(Derivative::Zero)
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let (sizes, shape) = (self.sizes.to_vec(), self.shape.to_vec());
        Ok(Batching::new(move |vm, batch| {
            let indices = batch.all_stacked(vm)?;
            flat_indices(vm, &indices, &sizes, &batch.shape_for(&shape))
        }))
    }
}
