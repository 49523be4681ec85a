//! Where an array's elements are in its buffer. Offsets and strides count elements, not bytes.

use std::ops::Range;

use smallvec::SmallVec;

use super::DType;
use crate::budget::{Result, bail, ensure};

pub const MAX_DIMS: usize = 64;

/// A layout with up to this many axes needs no allocation.
pub const FEW_AXES: usize = 4;

/// A shape, or a list of axes.
pub type Dims = SmallVec<[usize; FEW_AXES]>;
pub type Strides = SmallVec<[isize; FEW_AXES]>;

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
        Self { shape: per_axis(&self.shape), strides: per_axis(&self.strides), ..*self }
    }
}

/// `SmallVec::from_slice`, without a call of `memcpy` for the usual few axes.
#[inline(always)]
pub fn per_axis<T: Copy + Default>(entries: &[T]) -> SmallVec<[T; FEW_AXES]> {
    match entries.len() {
        len @ ..=FEW_AXES => SmallVec::from_buf_and_len(padded(entries, T::default()), len),
        _ => SmallVec::from_slice(entries),
    }
}

#[inline(always)]
fn padded<T: Copy>(entries: &[T], padding: T) -> [T; FEW_AXES] {
    let entry = |axis| entries.get(axis).copied().unwrap_or(padding);
    [entry(0), entry(1), entry(2), entry(3)]
}

/// `a == b`, without a call of `memcmp`.
#[inline(always)]
pub fn same_shape(a: &[usize], b: &[usize]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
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
    // An empty axis counts as 1, since the strides of the others must fit all the same.
    match shape.iter().try_fold(dtype.size(), |bytes, &size| bytes.checked_mul(size.max(1))) {
        Some(bytes) if bytes <= isize::MAX as usize => Ok(()),
        _ => bail!(Value, "an array of shape {} and dtype {dtype} is too big", show_shape(shape)),
    }
}

impl Layout {
    /// One element, with no axes.
    #[inline]
    pub fn scalar(dtype: DType) -> Self {
        Self { dtype, offset: 0, shape: Dims::new(), strides: Strides::new() }
    }

    /// Elements side by side, in C order.
    #[inline]
    pub fn contiguous(dtype: DType, shape: &[usize]) -> Result<Self> {
        if shape.len() > FEW_AXES {
            return Self::dense(dtype, shape, 0..shape.len());
        }
        check_shape(dtype, shape).map(|()| Self::contiguous_with_few_axes(dtype, shape))
    }

    /// The shape must have passed [`check_shape`].
    #[inline(always)]
    pub(super) fn contiguous_with_few_axes(dtype: DType, shape: &[usize]) -> Self {
        let sizes = padded(shape, 1);
        let step = |axis: usize| sizes[axis].max(1) as isize;
        let strides = [step(1) * step(2) * step(3), step(2) * step(3), step(3), 1];
        let ndim = shape.len();
        Self {
            dtype,
            offset: 0,
            shape: Dims::from_buf_and_len(sizes, ndim),
            strides: Strides::from_buf_and_len(strides, ndim),
        }
    }

    /// Elements side by side, with `axes` going from the slowest to the fastest.
    #[inline]
    pub fn dense(dtype: DType, shape: &[usize], axes: impl DoubleEndedIterator<Item = usize>) -> Result<Self> {
        check_shape(dtype, shape)?;
        // Only the length counts: every entry is replaced.
        let mut strides: Strides = per_axis(bytemuck::cast_slice(shape));
        let mut stride = 1;
        for axis in axes.rev() {
            strides[axis] = stride;
            stride *= shape[axis].max(1) as isize;
        }
        Ok(Self { dtype, offset: 0, shape: per_axis(shape), strides })
    }

    /// The layout of a copy of this one.
    #[inline]
    pub fn dense_like(&self, dtype: DType, order: Order) -> Result<Self> {
        if order == Order::C || self.ndim() <= 1 {
            return Self::contiguous(dtype, &self.shape);
        }
        Self::dense(dtype, &self.shape, self.axis_order(order).iter().copied())
    }

    /// The axes from the slowest to the fastest, as `order` asks.
    pub fn axis_order(&self, order: Order) -> Dims {
        let mut axes = match self.ndim() {
            ndim @ ..=FEW_AXES => Dims::from_buf_and_len([0, 1, 2, 3], ndim),
            ndim => (0..ndim).collect(),
        };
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

    /// The size if the elements lie side by side in C order, and else 0.
    #[inline]
    pub fn packed_size(&self) -> usize {
        if is_packed(self.axes().rev()) { self.size() } else { 0 }
    }

    #[inline]
    pub fn is_f_contiguous(&self) -> bool {
        is_packed(self.axes()) || self.size() == 0
    }

    /// Whether it has the shape of `other`, and its strides along each axis that moves.
    #[inline]
    pub fn steps_as(&self, other: &Self) -> bool {
        let is_alike = |(own, other): ((usize, isize), (usize, isize))| own == other || (own.0 == 1 && other.0 == 1);
        self.ndim() == other.ndim() && self.axes().zip(other.axes()).all(is_alike)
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
        // No two indices meet if each stride steps past all that the smaller ones reach together.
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
