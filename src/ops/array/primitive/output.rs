//! What a primitive can give: an array, several, an operand, or nothing when it writes to a target.

use crate::array::{Array, Layout, Role};
use crate::ops::array::Operand;
use crate::runtime::{Result, Vm};

pub trait Output: Sized {
    /// What the primitive's rule says of it.
    type Layouts;

    fn shape_only(vm: &Vm, layouts: Self::Layouts) -> Result<Self>;

    /// The same with every element in a buffer, which the tape can mark.
    fn into_buffers(self, _vm: &Vm) -> Result<Self> {
        Ok(self)
    }

    fn buffers(&self) -> &[Array];

    /// Undoes [`Self::into_buffers`] for what the tape did not mark.
    fn delivered(self, _vm: &Vm) -> Result<Self> {
        Ok(self)
    }
}

impl Output for () {
    type Layouts = ();

    fn shape_only(_vm: &Vm, (): ()) -> Result<Self> {
        Ok(())
    }

    fn buffers(&self) -> &[Array] {
        &[]
    }
}

impl Output for Array {
    type Layouts = Layout;

    fn shape_only(vm: &Vm, layout: Layout) -> Result<Self> {
        Ok(Self::shape_only(&vm.context, layout)?)
    }

    fn buffers(&self) -> &[Array] {
        std::slice::from_ref(self)
    }
}

impl<Store: smallvec::Array<Item = Array>> Output for smallvec::SmallVec<Store> {
    type Layouts = Vec<Layout>;

    fn shape_only(vm: &Vm, layouts: Vec<Layout>) -> Result<Self> {
        layouts.into_iter().map(|layout| Ok(Array::shape_only(&vm.context, layout)?)).collect()
    }

    fn buffers(&self) -> &[Array] {
        self
    }
}

impl Output for Operand {
    type Layouts = Layout;

    fn shape_only(vm: &Vm, layout: Layout) -> Result<Self> {
        Self::result(vm, Array::shape_only(&vm.context, layout)?)
    }

    fn into_buffers(self, vm: &Vm) -> Result<Self> {
        let array = self.into_array(vm)?;
        if array.ndim() == 0 {
            array.set_role(Role::Scalar);
        }
        Ok(Self::Array(array))
    }

    fn buffers(&self) -> &[Array] {
        if let Self::Array(array) = self { std::slice::from_ref(array) } else { &[] }
    }

    fn delivered(self, vm: &Vm) -> Result<Self> {
        if let Self::Array(array) = self { Self::result(vm, array) } else { Ok(self) }
    }
}
