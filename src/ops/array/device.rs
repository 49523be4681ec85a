//! Where arrays are, and the primitive that moves one.

use std::borrow::Cow;

use super::primitive::{Batching, Derivative, Move, Primitive, bind};
use crate::array::{Array, Layout, Order, Side, can_reside};
use crate::budget::ensure;
use crate::kernels::accelerator::{self, Report};
use crate::runtime::{GpuAccess, Result, Vm};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Device {
    Cpu,
    Gpu,
}

impl Device {
    #[inline]
    pub fn of(array: &Array) -> Self {
        if array.is_on_gpu() { Self::Gpu } else { Self::Cpu }
    }

    /// The device that stands for it in this engine. Fails for a GPU that cannot be had.
    pub fn resolved(self, vm: &Vm) -> Result<Self> {
        match (self, vm.gpu.access) {
            (Self::Cpu, _) | (_, GpuAccess::Pretended) => Ok(Self::Cpu),
            (Self::Gpu, _) => vm.accelerator().map(|_| Self::Gpu),
        }
    }
}

pub fn gpu_report(vm: &Vm) -> Result<Report> {
    Ok(vm.accelerator()?.report())
}

/// The array itself if it is on that device, or else a copy there.
pub fn to_device(vm: &Vm, array: Array, device: Device) -> Result<Array> {
    let device = device.resolved(vm)?;
    if Device::of(&array) == device {
        return Ok(array);
    }
    ensure!(can_reside(array.dtype()), Type, "an array of text cannot be on the GPU");
    bind(vm, &Transfer(device), &array)
}

/// For code that reads the elements on the host: the array, or a copy if it is a small part of a buffer on the GPU.
#[inline]
pub fn for_reading<'a>(vm: &Vm, array: &'a Array) -> Result<Cow<'a, Array>> {
    match array.is_on_gpu() && array.rent_to_read(Side::Host) {
        true => bind(vm, &Transfer(Device::Cpu), array).map(Cow::Owned),
        false => Ok(Cow::Borrowed(array)),
    }
}

/// The array that `make` gives, on the device that was asked for, if one was.
#[inline(always)]
pub fn made_on(vm: &Vm, device: Option<Device>, make: impl FnOnce() -> Result<Array>) -> Result<Array> {
    let Some(device) = device else { return make() };
    let _placing = vm.context.placement.place_all(device.resolved(vm)? == Device::Gpu);
    to_device(vm, make()?, device)
}

#[derive(Clone, Copy)]
struct Transfer(Device);

impl Primitive for Transfer {
    type Inputs<'a> = &'a Array;
    type Output = Array;

    fn rule(&self, _vm: &Vm, array: &Array) -> Result<Layout> {
        Ok(array.layout().dense_like(array.dtype(), Order::Keep)?)
    }

    fn kernel(&self, vm: &Vm, array: &Array) -> Result<Array> {
        let transfer = if self.0 == Device::Gpu { accelerator::upload } else { accelerator::download };
        Ok(transfer(vm.accelerator()?, array, self.rule(vm, array)?)?)
    }

    fn derivative(&self, _vm: &Vm, _: &Array) -> Result<Derivative<Array>> {
        Ok(Derivative::Move(Move::Copy))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let device = self.0;
        Ok(Batching::new(move |vm, batch| to_device(vm, batch.array(vm, 0)?, device)))
    }
}
