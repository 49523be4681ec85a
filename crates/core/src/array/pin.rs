//! What native code reads in place of an array's layout and buffer.
//!
//! Invariant: a pin whose stamp has the context's [epoch](Context::pin_epoch) is true. A change to one array clears
//! its stamp, and a change to a buffer, which any number of views may share, starts a new epoch.

use std::cell::Cell;

use super::{Array, Context, DType, FEW_AXES};

/// An epoch leaves this many low bits of a stamp to the dtype and the rank.
const FORM_BITS: u32 = 8;

#[derive(Default)]
#[repr(C)]
pub struct Pin {
    /// The epoch plus the [form](Self::form), or 0.
    pub stamp: Cell<u64>,
    /// The address of the element whose indices are all 0.
    pub first: Cell<usize>,
    /// 1 if elements may be stored with no more ado, and else 0.
    pub is_writable: Cell<u64>,
    pub shape: [Cell<usize>; FEW_AXES],
    /// In bytes.
    pub strides: [Cell<isize>; FEW_AXES],
}

impl Pin {
    pub const FIRST_EPOCH: u64 = 1 << FORM_BITS;

    pub fn form(dtype: DType, ndim: usize) -> u64 {
        dtype.word() << 3 | ndim as u64
    }
}

impl Context {
    #[inline]
    pub fn unpin_all(&self) {
        self.pin_epoch.update(|epoch| epoch + Pin::FIRST_EPOCH);
    }
}

impl Array {
    /// Whether it has from one to a few axes, and plain elements that can be read where they lie.
    pub fn can_be_pinned(&self) -> bool {
        (1..=FEW_AXES).contains(&self.ndim()) && self.dtype().is_plain() && self.is_in_reach() && !self.has_gaps()
    }

    /// Brings the pin up to date and gives it, if the array [can be pinned](Self::can_be_pinned).
    pub fn pinned(&self) -> Option<&Pin> {
        let (pin, layout) = (self.can_be_pinned().then(|| self.pin())?, self.layout());
        let is_writable = self.is_free_to_write() && (self.packed_size() > 0 || !layout.may_overlap_itself());
        let start = match is_writable.then(|| self.scattered_mut::<u8>()) {
            Some(writable) => writable.ok()?.address(),
            None => self.scattered::<u8>().ok()?.address(),
        };
        let size = layout.dtype.size();
        pin.first.set(start.expose_provenance().wrapping_add(layout.offset.wrapping_mul(size)));
        pin.is_writable.set(is_writable.into());
        for (axis, (len, stride)) in layout.axes().enumerate() {
            pin.shape[axis].set(len);
            // Only an axis that never moves can have a stride whose bytes overflow.
            pin.strides[axis].set(stride.wrapping_mul(size as isize));
        }
        pin.stamp.set(self.context().pin_epoch.get() + Pin::form(layout.dtype, layout.ndim()));
        Some(pin)
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::array::{Layout, Watch};
    use crate::budget::{Budget, Limits};

    #[test]
    fn a_change_to_an_array_or_its_buffer_outdates_a_pin() {
        let context = Context::new(Rc::new(Budget::new(Limits::default())), None);
        let changes: [fn(&Array, &Array); 5] = [
            |_, view| view.set_writable(false).unwrap(),
            |_, view| view.replace_layout(Layout::contiguous(DType::F64, &[2]).unwrap()).unwrap(),
            |owner, _| owner.grow(4, 400).unwrap(),
            |owner, _| owner.forget_elements(),
            |owner, _| drop(Watch::new(owner.clone())),
        ];
        for change in changes {
            let owner = Array::zeros(&context, DType::F64, &[4]).unwrap();
            let view = owner.view(owner.layout().clone()).unwrap();
            let pin = view.pinned().unwrap();
            let is_current = || pin.stamp.get() == context.pin_epoch.get() + Pin::form(DType::F64, 1);
            assert!(is_current());
            change(&owner, &view);
            assert!(!is_current());
        }
    }
}
