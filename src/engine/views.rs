//! ndarray's views, which cross in both directions without a copy.
#![allow(unsafe_code)]

use ndarray::{ArrayBase, ArrayView, ArrayViewMut, Axis, Dimension, RawData, ShapeBuilder, StrideShape};

use super::exchange::{FromValue, Number, dimension};
use super::function::{Arg, Param, Passed, pass_loan};
use crate::array::{Array, DType, Dims, Element, Layout, Loan, MAX_DIMS, Strides};
use crate::budget::{bail, ensure};
use crate::runtime::{Result, Value, Vm};

/// The layout of a view that the host lends.
fn layout<T: Number>(shape: &[usize], strides: &[isize]) -> Result<Layout> {
    const { assert!(size_of::<T>() == size_of::<T::Stored>()) };
    ensure!(shape.len() <= MAX_DIMS, Value, "an array can have at most {MAX_DIMS} dimensions, not {}", shape.len());
    let dense = Layout::contiguous(T::Stored::DTYPE, shape)?;
    // ndarray leaves the stride of an axis that goes nowhere arbitrary.
    let stride = |axis: usize| if shape[axis] > 1 && dense.size() > 0 { strides[axis] } else { dense.strides[axis] };
    Ok(Layout { strides: (0..shape.len()).map(stride).collect::<Strides>(), shape: Dims::from_slice(shape), ..dense })
}

/// The script gets a read-only array.
impl<T: Number, D: Dimension> Arg for ArrayView<'_, T, D> {
    fn pass<R>(self, vm: &Vm, passed: Passed, next: impl FnOnce(Passed) -> Result<R>) -> Result<R> {
        let layout = layout::<T>(self.shape(), self.strides())?;
        // SAFETY: the layout names just the view's elements, which lie in one allocation and are free to read while
        // `self` lives. The loan is read-only, and `pass_loan` drops it before then, also when it unwinds.
        let loan = unsafe { Loan::new(&vm.context, self.as_ptr().cast_mut().cast(), layout, false)? };
        pass_loan(vm, loan, passed, next)
    }
}

/// What the script writes to the array, it writes to the host's memory.
impl<T: Number, D: Dimension> Arg for ArrayViewMut<'_, T, D> {
    fn pass<R>(mut self, vm: &Vm, passed: Passed, next: impl FnOnce(Passed) -> Result<R>) -> Result<R> {
        let layout = layout::<T>(self.shape(), self.strides())?;
        // SAFETY: as for a shared view, and `self` holds the only way to the elements and is not used again. Any bits
        // that a script writes are a valid number, apart from a `bool`, which dropping the loan makes 0 or 1 again.
        let loan = unsafe { Loan::new(&vm.context, self.as_mut_ptr().cast(), layout, true)? };
        pass_loan(vm, loan, passed, next)
    }
}

/// The shape of `array` with its strides made positive, as ndarray wants them, and its lowest element's address.
fn upwards<T: Number, D: Dimension>(array: &Array, buffer: *mut T::Stored) -> Result<(StrideShape<D>, *mut T)> {
    let layout = array.layout();
    let shape = dimension::<D>(array)?;
    let mut strides = shape.clone();
    for (out, (size, stride)) in strides.slice_mut().iter_mut().zip(layout.axes()) {
        *out = if size > 1 { stride.unsigned_abs() } else { 0 };
    }
    Ok((shape.strides(strides), buffer.wrapping_offset(layout.extent().start).cast()))
}

/// Turns the axes back that [`upwards`] turned.
fn directed<S: RawData, D: Dimension>(mut view: ArrayBase<S, D>, array: &Array) -> ArrayBase<S, D> {
    for (axis, &stride) in array.layout().strides.iter().enumerate() {
        if stride < 0 {
            view.invert_axis(Axis(axis));
        }
    }
    view
}

/// Whether the host can read the array's own memory as `T`. A script's bool can be any byte, and Rust's cannot.
fn can_be_borrowed<T: Number>(array: &Array) -> bool {
    array.dtype() == T::Stored::DTYPE && array.dtype() != DType::Bool && array.size() > 0
}

/// An array of another dtype, or a list, is copied if no element changes by that.
impl<T: Number, D: Dimension> Param for ArrayView<'_, T, D> {
    type Item<'a> = ArrayView<'a, T, D>;

    fn with<R>(vm: &Vm, value: &Value, next: impl FnOnce(ArrayView<'_, T, D>) -> R) -> Result<R> {
        match value {
            Value::Array(array) if can_be_borrowed::<T>(array) => {
                // A broadcast array can be far larger than its memory, and the host may loop over it or copy it.
                if array.layout().may_overlap_itself() {
                    vm.budget.export(array.size().saturating_mul(size_of::<T>()))?;
                }
                let borrowed = array.scattered()?;
                let (shape, lowest) = upwards::<T, D>(array, borrowed.address())?;
                // SAFETY: `upwards` names just the array's elements, which lie in its buffer and, as `can_be_borrowed`
                // checked, are valid as `T`. `borrowed` refuses every write for as long as `next` has the view.
                let view = unsafe { ArrayView::from_shape_ptr(shape, lowest) };
                Ok(next(directed(view, array)))
            }
            _ => Ok(next(ndarray::Array::<T, D>::from_value(vm, value)?.view())),
        }
    }
}

/// Takes only a writeable array of this very dtype.
impl<T: Number, D: Dimension> Param for ArrayViewMut<'_, T, D> {
    type Item<'a> = ArrayViewMut<'a, T, D>;

    fn with<R>(vm: &Vm, value: &Value, next: impl FnOnce(ArrayViewMut<'_, T, D>) -> R) -> Result<R> {
        let wanted = T::Stored::DTYPE;
        let Value::Array(array) = value else {
            bail!(Type, "expected an array to write to, not '{}'", value.type_name())
        };
        ensure!(
            array.dtype() == wanted,
            Type,
            "expected an array of {wanted} to write to, not one of {}",
            array.dtype()
        );
        if array.size() == 0 {
            return Ok(next(ndarray::Array::<T, D>::from_value(vm, value)?.view_mut()));
        }
        ensure!(!array.layout().may_overlap_itself(), Value, "an array whose elements overlap cannot be written to");
        vm.before_write(array)?;
        let mut borrowed = array.scattered_mut::<T::Stored>()?;
        if wanted == DType::Bool {
            // A script's bool can be any byte. The round trip makes it 0 or 1, as Rust needs.
            for position in (0..array.size()).map(|flat| array.layout().position(flat)) {
                borrowed[position] = T::loaded(borrowed[position]).stored();
            }
        }
        let (shape, lowest) = upwards::<T, D>(array, borrowed.address())?;
        // SAFETY: `upwards` names just the array's elements, which lie in its buffer. The checks above found them
        // distinct and made them valid as `T`. `borrowed` refuses every other use for as long as `next` has the view.
        let view = unsafe { ArrayViewMut::from_shape_ptr(shape, lowest) };
        Ok(next(directed(view, array)))
    }
}
