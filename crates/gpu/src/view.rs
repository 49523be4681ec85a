//! Elements on the GPU: what kernels take and give in place of arrays.

use std::any::Any;
use std::ops::Range;
use std::rc::Rc;

use arrlang_core::array::{Array, DType, Initial, Layout, Remote, Side};
use arrlang_core::budget::{Result, fault};
use arrlang_core::kernels::accelerator::{Attempt, Miss};
use arrlang_core::kernels::elementwise::contiguous;

use crate::device::{Device, Memory};

/// Shaders count in 32 bits, and may add two counts.
pub const MOST_ELEMENTS: usize = i32::MAX as usize;

/// Declines the work unless the condition holds.
pub fn require(condition: bool) -> Attempt<()> {
    if condition { Ok(()) } else { Err(Miss::Declined) }
}

#[derive(Clone)]
pub struct View {
    pub memory: Rc<Memory>,
    pub layout: Layout,
}

fn memory_of(remote: Rc<dyn Remote>) -> Result<Rc<Memory>> {
    (remote as Rc<dyn Any>).downcast().map_err(|_| fault!(Runtime, "this array is on another GPU"))
}

impl View {
    pub fn dtype(&self) -> DType {
        self.layout.dtype
    }

    /// Other elements of the same memory.
    pub fn with(&self, layout: Layout) -> Self {
        Self { memory: Rc::clone(&self.memory), layout }
    }

    /// The bytes from the lowest element to the end of the highest.
    pub fn bytes(&self) -> Range<usize> {
        let (extent, size) = (self.layout.extent(), self.dtype().size());
        extent.start as usize * size..extent.end as usize * size
    }
}

impl Device {
    /// Whether shaders can reach the elements of an array.
    pub fn reaches(&self, array: &Array) -> bool {
        self.has(array.dtype()) && array.buffer_len() / array.dtype().size() <= MOST_ELEMENTS
    }

    /// An operand. One on the CPU, or a small part of a buffer that only the host has, is uploaded for this use alone,
    /// without its gaps and repeats.
    pub fn read(self: &Rc<Self>, array: &Array) -> Attempt<View> {
        require(self.reaches(array))?;
        if array.is_on_gpu() && !array.rent_to_read(Side::Gpu) {
            let remote = array.remote(|initial| Ok(self.filled(array.buffer_len(), initial)?))?;
            return Ok(View { memory: memory_of(remote)?, layout: array.layout().clone() });
        }
        let packed = contiguous(&array.view(array.layout().without_repeats())?, array.dtype())?;
        let bytes = packed.packed_bytes()?;
        let layout = Layout::contiguous(array.dtype(), packed.shape())?.broadcast(array.shape())?;
        Ok(View { memory: self.filled(bytes.len(), Initial::Bytes(&bytes))?, layout })
    }

    /// A target, which is on the GPU.
    pub fn write(self: &Rc<Self>, array: &Array) -> Attempt<View> {
        require(self.reaches(array))?;
        let remote = array.remote_mut(|initial| Ok(self.filled(array.buffer_len(), initial)?))?;
        Ok(View { memory: memory_of(remote)?, layout: array.layout().clone() })
    }

    /// A result, all of whose elements the kernel must write. The layout is dense.
    pub fn result(self: &Rc<Self>, layout: Layout) -> Attempt<(Array, View)> {
        require(self.has(layout.dtype) && layout.size() <= MOST_ELEMENTS)?;
        let array = Array::on_gpu(&self.context, layout, false)?;
        let view = self.write(&array)?;
        Ok((array, view))
    }

    /// Room for a kernel's own elements, in C order.
    pub fn scratch(self: &Rc<Self>, dtype: DType, shape: &[usize]) -> Attempt<View> {
        self.dense_scratch(Layout::contiguous(dtype, shape)?)
    }

    pub fn dense_scratch(self: &Rc<Self>, layout: Layout) -> Attempt<View> {
        require(self.has(layout.dtype) && layout.size() <= MOST_ELEMENTS)?;
        Ok(View { memory: self.allocate(layout.size() * layout.dtype.size())?, layout })
    }

    /// Waits for a view's first element, which is a `bool`.
    pub fn is_set(&self, flag: &View) -> Result<bool> {
        let mut byte = [0];
        flag.memory.read(flag.layout.offset, &mut byte).map(|()| byte != [0])
    }
}
