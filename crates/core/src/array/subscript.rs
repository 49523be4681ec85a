//! Builds a view one key at a time, with no layout to copy and none to check.
//!
//! Invariant: each key keeps only entries that its axis has, so the view names only elements of its array.

use super::rules::from_either_end;
use super::{Array, FEW_AXES, Layout, resolve_slice};
use crate::budget::Result;

/// A method gives `None` for a key that does not fit, and once the view would have more than a few axes.
pub struct Subscript<'a> {
    array: &'a Array,
    /// Of the axes that no key has taken yet.
    sizes_left: &'a [usize],
    strides_left: &'a [isize],
    offset: usize,
    shape: [usize; FEW_AXES],
    strides: [isize; FEW_AXES],
    ndim: usize,
}

impl<'a> Subscript<'a> {
    #[inline(always)]
    pub fn new(array: &'a Array) -> Self {
        let Layout { offset, shape, strides, .. } = array.layout();
        Self {
            array,
            sizes_left: shape,
            strides_left: strides,
            offset: *offset,
            shape: [1; _],
            strides: [0; _],
            ndim: 0,
        }
    }

    #[inline(always)]
    fn next_axis(&mut self) -> Option<(usize, isize)> {
        Some((*self.sizes_left.split_off_first()?, *self.strides_left.split_off_first()?))
    }

    #[inline(always)]
    fn add_axis(&mut self, size: usize, stride: isize) -> Option<()> {
        *self.shape.get_mut(self.ndim)? = size;
        self.strides[self.ndim] = stride;
        self.ndim += 1;
        Some(())
    }

    #[inline(always)]
    pub fn index(&mut self, index: isize) -> Option<()> {
        let (size, stride) = self.next_axis()?;
        self.offset = self.offset.wrapping_add_signed(from_either_end(index, size)? as isize * stride);
        Some(())
    }

    #[inline(always)]
    pub fn slice(&mut self, bounds: [Option<isize>; 3]) -> Option<()> {
        let (size, stride) = self.next_axis()?;
        let range = resolve_slice(bounds, size).ok()?;
        self.offset = self.offset.wrapping_add_signed(if range.len > 0 { range.start * stride } else { 0 });
        self.add_axis(range.len, stride.checked_mul(range.step)?)
    }

    #[inline(always)]
    pub fn new_axis(&mut self) -> Option<()> {
        self.add_axis(1, 0)
    }

    /// Keeps whole axes until `count` are left.
    #[inline(always)]
    pub fn keep_all_but(&mut self, count: usize) -> Option<()> {
        while self.sizes_left.len() > count {
            let (size, stride) = self.next_axis()?;
            self.add_axis(size, stride)?;
        }
        Some(())
    }

    /// Whether there is no axis left, in the view or for a further key.
    #[inline(always)]
    pub fn is_one_element(&self) -> bool {
        self.ndim == 0 && self.sizes_left.is_empty()
    }

    /// The view, in which the axes that no key took stay whole.
    #[inline(always)]
    pub fn finish(&mut self) -> Option<Result<Array>> {
        self.keep_all_but(0)?;
        Some(self.array.view_of_few_axes(self.offset, self.shape, self.strides, self.ndim))
    }
}
