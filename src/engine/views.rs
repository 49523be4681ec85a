//! Slices and ndarray's views, which cross in both directions without a copy.
#![allow(unsafe_code)]

use std::fmt;
use std::marker::PhantomData;

use ndarray::{
    Array1, ArrayBase, ArrayView, ArrayView1, ArrayViewMut, ArrayViewMut1, Axis, Dimension, RawData, ShapeBuilder,
    StrideShape,
};

use super::call::{Arg, Passed};
use super::exchange::{FromValue, Number, dimension};
use super::function::{Param, optional_params};
use crate::array::{Array, DType, Dims, Element, Layout, Loan, Strides, per_axis};
use crate::budget::{bail, ensure, fault};
use crate::runtime::{Result, Value, Vm};

/// A view or a slice to lend to a call, whose dtype and number of axes need not be known until run time. A script can
/// write to one that was made from a mutable view or slice.
///
/// ```
/// use arrlang::{AnyView, Engine};
///
/// let (counts, prices) = ([2_u8, 1], [0.5_f32, 4.0]);
/// let columns = vec![AnyView::from(&counts[..]), AnyView::from(&prices[..])];
/// let mut engine = Engine::new();
/// engine.eval::<()>("def total(counts, prices): return counts @ prices")?;
/// assert_eq!(engine.call::<f32>("total", columns)?, 5.0);
/// # Ok::<(), arrlang::Error>(())
/// ```
pub struct AnyView<'a> {
    /// The element whose indices are all 0.
    first: *mut u8,
    dtype: DType,
    shape: Dims,
    strides: Strides,
    is_writable: bool,
    borrow: PhantomData<&'a ()>,
}

// SAFETY: it stands for a shared or an exclusive borrow of numbers, and both of those can go to another thread.
unsafe impl Send for AnyView<'_> {}
// SAFETY: a shared reference to it leads to no element.
unsafe impl Sync for AnyView<'_> {}

impl AnyView<'_> {
    #[inline]
    fn new<T: Number>(first: *mut T, shape: &[usize], strides: &[isize], is_writable: bool) -> Self {
        const { assert!(size_of::<T>() == size_of::<T::Stored>()) };
        let (shape, strides) = (per_axis(shape), per_axis(strides));
        Self { first: first.cast(), dtype: T::Stored::DTYPE, shape, strides, is_writable, borrow: PhantomData }
    }

    fn layout(&self) -> Result<Layout> {
        let mut layout = Layout::contiguous(self.dtype, &self.shape)?;
        let has_elements = layout.size() > 0;
        // ndarray leaves the stride of an axis that goes nowhere arbitrary.
        for axis in (0..layout.ndim()).filter(|&axis| has_elements && self.shape[axis] > 1) {
            layout.strides[axis] = self.strides[axis];
        }
        Ok(layout)
    }
}

impl<'a, T: Number, D: Dimension> From<ArrayView<'a, T, D>> for AnyView<'a> {
    #[inline]
    fn from(view: ArrayView<'a, T, D>) -> Self {
        Self::new(view.as_ptr().cast_mut(), view.shape(), view.strides(), false)
    }
}

impl<'a, T: Number, D: Dimension> From<ArrayViewMut<'a, T, D>> for AnyView<'a> {
    #[inline]
    fn from(mut view: ArrayViewMut<'a, T, D>) -> Self {
        Self::new(view.as_mut_ptr(), view.shape(), view.strides(), true)
    }
}

impl<'a, T: Number> From<&'a [T]> for AnyView<'a> {
    #[inline]
    fn from(slice: &'a [T]) -> Self {
        ArrayView1::from(slice).into()
    }
}

impl<'a, T: Number> From<&'a mut [T]> for AnyView<'a> {
    #[inline]
    fn from(slice: &'a mut [T]) -> Self {
        ArrayViewMut1::from(slice).into()
    }
}

impl fmt::Debug for AnyView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("AnyView")
            .field("dtype", &self.dtype)
            .field("shape", &self.shape)
            .finish_non_exhaustive()
    }
}

impl Arg for AnyView<'_> {
    fn pass(self, vm: &Vm, passed: &mut Passed) -> Result<()> {
        // SAFETY: the layout names just the elements of a view, which lie in one allocation. They are borrowed for longer
        // than `passed` lives, which drops the loan, also when it unwinds. A writable view held the only way to them, and
        // is used up. Any bits that a script writes are a valid number, apart from a `bool`, which dropping the loan
        // makes 0 or 1 again.
        passed.lend(unsafe { Loan::new(&vm.context, self.first, self.layout()?, self.is_writable)? });
        Ok(())
    }
}

macro_rules! lent {
    ($($(#[$doc:meta])* [$($parameters:tt)*] $type:ty $(as $slice:ident)?;)*) => {$(
        $(#[$doc])*
        impl<T: Number, $($parameters)*> Arg for $type {
            #[inline]
            fn pass(self, vm: &Vm, passed: &mut Passed) -> Result<()> {
                AnyView::from(self$(.$slice())?).pass(vm, passed)
            }
        }
    )*};
}

lent! {
    /// The script gets a read-only array.
    [D: Dimension] ArrayView<'_, T, D>;
    /// What the script writes to the array, it writes to the host's memory.
    [D: Dimension] ArrayViewMut<'_, T, D>;
    /// The script gets a read-only array.
    [] &[T];
    /// What the script writes to the array, it writes to the host's memory.
    [] &mut [T];
    [const N: usize] &[T; N] as as_slice;
    [const N: usize] &mut [T; N] as as_mut_slice;
    [] &Vec<T> as as_slice;
    [] &mut Vec<T> as as_mut_slice;
}

/// The shape of `array` with its strides made positive, as ndarray wants them, and its lowest element's address.
fn upwards<T: Number, D: Dimension>(array: &Array, buffer: *mut T::Stored) -> Result<(StrideShape<D>, *mut T)> {
    let layout = array.layout();
    let shape = dimension::<D>(array.shape())?;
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

/// An array whose elements do not lie side by side is copied, as is whatever an `ArrayView` would copy.
impl<T: Number> Param for &[T] {
    type Item<'a> = &'a [T];

    fn with<R>(vm: &Vm, value: &Value, next: impl FnOnce(&[T]) -> R) -> Result<R> {
        match value {
            Value::Array(array) if array.packed_size() > 0 => {
                ArrayView1::<T>::with(vm, value, |view| next(view.to_slice().unwrap_or_default()))
            }
            _ => Ok(next(Array1::<T>::from_value(vm, value)?.as_slice().unwrap_or_default())),
        }
    }
}

/// Takes only a writeable array of this very dtype, whose elements lie side by side.
impl<T: Number> Param for &mut [T] {
    type Item<'a> = &'a mut [T];

    fn with<R>(vm: &Vm, value: &Value, next: impl FnOnce(&mut [T]) -> R) -> Result<R> {
        let result = ArrayViewMut1::<T>::with(vm, value, |view| view.into_slice().map(next))?;
        Ok(result.ok_or_else(|| fault!(Value, "expected an array to write to whose elements lie side by side"))?)
    }
}

optional_params! {
    [T: Number, D: Dimension] ArrayView<'b, T, D>;
    [T: Number, D: Dimension] ArrayViewMut<'b, T, D>;
    [T: Number] &'b [T];
    [T: Number] &'b mut [T];
}
