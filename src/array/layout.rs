//! Where an array's elements are in its buffer. Offsets and strides count elements, not bytes.

use std::ops::Range;

use smallvec::SmallVec;

use super::DType;
use crate::budget::{Result, bail, ensure};

pub const MAX_DIMS: usize = 64;

/// A shape, or a list of axes.
pub type Dims = SmallVec<[usize; 4]>;
pub type Strides = SmallVec<[isize; 4]>;

/// NumPy's `order` argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    C,
    Fortran,
    /// Fortran if the input is, else C.
    Any,
    /// As close to the input as possible.
    Keep,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Layout {
    pub dtype: DType,
    pub offset: usize,
    pub shape: Dims,
    pub strides: Strides,
}

impl Clone for Layout {
    #[inline]
    fn clone(&self) -> Self {
        Self { shape: Dims::from_slice(&self.shape), strides: Strides::from_slice(&self.strides), ..*self }
    }
}

/// A shape as Python prints a tuple.
pub fn show_shape<T: ToString>(shape: &[T]) -> String {
    let sizes: Vec<String> = shape.iter().map(T::to_string).collect();
    format!("({}{})", sizes.join(", "), if sizes.len() == 1 { "," } else { "" })
}

/// Fails unless an array of this shape could exist, so that no later product overflows.
#[inline]
pub(super) fn check_shape(dtype: DType, shape: &[usize]) -> Result<()> {
    ensure!(shape.len() <= MAX_DIMS, Value, "an array can have at most {MAX_DIMS} dimensions, not {}", shape.len());
    match shape.iter().try_fold(dtype.size(), |bytes, &size| bytes.checked_mul(size.max(1))) {
        Some(bytes) if bytes <= isize::MAX as usize => Ok(()),
        _ => bail!(Value, "an array of shape {} and dtype {dtype} is too big", show_shape(shape)),
    }
}

impl Layout {
    /// One element, with no axes.
    pub fn scalar(dtype: DType) -> Self {
        Self { dtype, offset: 0, shape: Dims::new(), strides: Strides::new() }
    }

    /// Elements side by side, in C order.
    #[inline]
    pub fn contiguous(dtype: DType, shape: &[usize]) -> Result<Self> {
        Self::dense(dtype, shape, 0..shape.len())
    }

    /// Elements side by side, with `axes` going from the slowest to the fastest.
    #[inline]
    pub fn dense(dtype: DType, shape: &[usize], axes: impl DoubleEndedIterator<Item = usize>) -> Result<Self> {
        check_shape(dtype, shape)?;
        let mut strides = Strides::from_elem(0, shape.len());
        let mut stride = 1;
        for axis in axes.rev() {
            strides[axis] = stride;
            stride *= shape[axis].max(1) as isize;
        }
        Ok(Self { dtype, offset: 0, shape: Dims::from_slice(shape), strides })
    }

    /// The layout of a copy of this one.
    pub fn dense_like(&self, dtype: DType, order: Order) -> Result<Self> {
        Self::dense(dtype, &self.shape, self.axis_order(order).into_iter())
    }

    /// The axes from the slowest to the fastest, as `order` asks.
    pub fn axis_order(&self, order: Order) -> Dims {
        let mut axes: Dims = (0..self.ndim()).collect();
        match order {
            Order::C => {}
            Order::Any | Order::Keep if self.is_c_contiguous() => {}
            Order::Fortran => axes.reverse(),
            _ if self.is_f_contiguous() => axes.reverse(),
            Order::Any => {}
            Order::Keep => axes.sort_by_key(|&axis| std::cmp::Reverse(self.strides[axis].unsigned_abs())),
        }
        axes
    }

    #[inline]
    pub fn ndim(&self) -> usize {
        self.shape.len()
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    /// Each axis's size and stride.
    #[inline]
    pub fn axes(&self) -> impl DoubleEndedIterator<Item = (usize, isize)> + ExactSizeIterator {
        self.shape.iter().copied().zip(self.strides.iter().copied())
    }

    #[inline]
    pub fn is_c_contiguous(&self) -> bool {
        is_packed(self.axes().rev()) || self.size() == 0
    }

    pub fn is_f_contiguous(&self) -> bool {
        is_packed(self.axes()) || self.size() == 0
    }

    /// The positions from the lowest element to just past the highest.
    #[inline]
    pub fn extent(&self) -> Range<isize> {
        let mut extent = self.offset as isize..self.offset as isize + 1;
        for (size, stride) in self.axes() {
            if size == 0 {
                return 0..0;
            }
            let reach = (size as isize - 1).saturating_mul(stride);
            let end = if reach < 0 { &mut extent.start } else { &mut extent.end };
            *end = end.saturating_add(reach);
        }
        extent
    }

    /// Whether two indices might name one element, as in a broadcast or a sliding window.
    pub fn may_overlap_itself(&self) -> bool {
        let mut axes: SmallVec<[(usize, usize); 4]> =
            self.axes().filter(|axis| axis.0 > 1).map(|(size, stride)| (stride.unsigned_abs(), size)).collect();
        axes.sort_unstable();
        let mut reach = 0;
        axes.into_iter().any(|(stride, size)| {
            let overlaps = stride <= reach;
            reach += stride * (size - 1);
            overlaps
        })
    }

    /// The position of the element that is number `flat` in C order.
    #[inline]
    pub fn position(&self, mut flat: usize) -> usize {
        let mut position = self.offset;
        for (size, stride) in self.axes().rev() {
            position = position.wrapping_add_signed((flat % size) as isize * stride);
            flat /= size;
        }
        position
    }
}

#[inline]
fn is_packed(mut fastest_first: impl Iterator<Item = (usize, isize)>) -> bool {
    let mut expected = 1;
    fastest_first.all(|(size, stride)| {
        let packed = size == 1 || stride == expected;
        expected *= size as isize;
        packed
    })
}
