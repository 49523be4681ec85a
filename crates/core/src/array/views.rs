//! The view primitive: layouts that show the same buffer another way.

use super::{Array, DType, Dims, FEW_AXES, Layout, Strides, per_axis, show_shape};
use crate::budget::{Result, bail, ensure};

/// The indices that a slice picks from a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SliceRange {
    /// Valid only if `len` is not 0; otherwise it is where an insertion would go, or -1.
    pub start: isize,
    pub step: isize,
    pub len: usize,
}

impl SliceRange {
    pub fn span(start: usize, len: usize) -> Self {
        Self { start: start as isize, step: 1, len }
    }

    pub fn indices(self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        (0..self.len).map(move |number| (self.start + number as isize * self.step) as usize)
    }
}

/// Python's rule for `start:stop:step` on a sequence of length `size`.
#[inline]
pub fn resolve_slice([start, stop, step]: [Option<isize>; 3], size: usize) -> Result<SliceRange> {
    let size = size as isize;
    // A step must have a negative, and any that large takes at most one item.
    let step = step.unwrap_or(1).max(-isize::MAX);
    ensure!(step != 0, Value, "slice step cannot be zero");
    // A bound can lie one past the last item that is visited, which is -1 going backwards.
    let (lowest, highest) = if step > 0 { (0, size) } else { (-1, size - 1) };
    let clamp = |bound: isize| if bound < 0 { (bound + size).max(lowest) } else { bound.min(highest) };
    let (first, last) = if step > 0 { (lowest, highest) } else { (highest, lowest) };
    let start = start.map_or(first, clamp);
    let stop = stop.map_or(last, clamp);
    let distance = ((stop - start) * step.signum()).max(0) as usize;
    let len = if step == 1 { distance } else { distance.div_ceil(step.unsigned_abs()) };
    Ok(SliceRange { start, step, len })
}

impl Layout {
    /// Axis `i` of the result is axis `axes[i]`.
    pub fn permuted(&self, axes: &[usize]) -> Self {
        let mut result = Self { shape: per_axis(axes), strides: per_axis(bytemuck::cast_slice(axes)), ..*self };
        for ((size, stride), &axis) in result.shape.iter_mut().zip(&mut result.strides).zip(axes) {
            *size = self.shape[axis];
            *stride = self.strides[axis];
        }
        result
    }

    #[inline]
    pub fn slice_axis(&mut self, axis: usize, range: SliceRange) {
        if range.len > 0 {
            self.offset = self.offset.wrapping_add_signed(range.start * self.strides[axis]);
        }
        self.shape[axis] = range.len;
        // A step so long that this overflows leaves at most one entry, whose stride is never used.
        self.strides[axis] = self.strides[axis].checked_mul(range.step).unwrap_or(0);
    }

    pub fn reverse_axis(&mut self, axis: usize) {
        let len = self.shape[axis];
        self.slice_axis(axis, SliceRange { start: len as isize - 1, step: -1, len });
    }

    /// Removes `axis`, keeping its entry number `index`.
    #[inline]
    pub fn select(&mut self, axis: usize, index: usize) {
        self.shape.remove(axis);
        self.offset = self.offset.wrapping_add_signed(index as isize * self.strides.remove(axis));
    }

    #[inline]
    pub fn insert_axis(&mut self, axis: usize) {
        self.shape.insert(axis, 1);
        self.strides.insert(axis, 0);
    }

    /// Replaces two axes by a last one along their diagonal, which is `shift` above the main one.
    pub fn diagonal(&self, shift: isize, row_axis: usize, column_axis: usize) -> Self {
        let (shifted, other) = if shift >= 0 { (column_axis, row_axis) } else { (row_axis, column_axis) };
        let skipped = shift.unsigned_abs().min(self.shape[shifted]);
        let mut result = self.clone();
        result.slice_axis(shifted, SliceRange::span(skipped, self.shape[shifted] - skipped));
        let len = result.shape[shifted].min(self.shape[other]);
        // The later axis goes first, so that the earlier keeps its number.
        result.select(row_axis.max(column_axis), 0);
        result.select(row_axis.min(column_axis), 0);
        result.shape.push(len);
        result.strides.push(self.strides[row_axis].saturating_add(self.strides[column_axis]));
        result
    }

    /// Repeats axes of size 1, and adds leading ones, to reach `shape`.
    pub fn broadcast(&self, shape: &[usize]) -> Result<Self> {
        let mut strides: Strides = per_axis(bytemuck::cast_slice(shape));
        strides.fill(0);
        let mut fits = self.ndim() <= shape.len();
        for ((size, stride), (&wanted, new)) in self.axes().rev().zip(shape.iter().zip(&mut strides).rev()) {
            fits &= size == wanted || size == 1;
            *new = if size == 1 { 0 } else { stride };
        }
        ensure!(fits, Value, "could not broadcast shape {} to shape {}", show_shape(&self.shape), show_shape(shape));
        Ok(Self { shape: per_axis(shape), strides, ..*self })
    }

    /// Cuts each broadcast axis to one entry.
    pub fn without_repeats(&self) -> Self {
        let shape = self.axes().map(|(size, stride)| if stride == 0 { 1 } else { size }).collect();
        Self { shape, ..self.clone() }
    }

    /// The same elements, in C order, in another shape of the same size, if strides can express that.
    pub fn reshaped(&self, shape: &[usize]) -> Option<Self> {
        let mut result = Self { offset: self.offset, ..Self::contiguous(self.dtype, shape).ok()? };
        if self.is_c_contiguous() {
            return Some(result);
        }
        // Each run of old axes that step evenly is split among the new axes, fastest first.
        let mut old_axes = self.axes().rev().filter(|axis| axis.0 != 1);
        // `left` is the number of entries in the current run that no new axis has taken yet.
        let mut left = 1;
        let mut stride = 1;
        for (&size, new_stride) in shape.iter().zip(&mut result.strides).rev() {
            while left % size != 0 {
                let (old_size, old_stride) = old_axes.next()?;
                if left == 1 {
                    stride = old_stride;
                } else if old_stride != stride * left as isize {
                    return None;
                }
                left *= old_size;
            }
            *new_stride = stride;
            stride *= size as isize;
            left /= size;
        }
        Some(result)
    }

    /// The same bytes as another dtype. Only a contiguous last axis can change its length.
    pub fn reinterpreted(&self, dtype: DType) -> Result<Self> {
        let old = self.dtype.size();
        let new = dtype.size();
        let mut result = Self { dtype, ..self.clone() };
        if old == new {
            return Ok(result);
        }
        let Some((size, stride)) = self.axes().last() else {
            bail!(Value, "an array with no axes can only be viewed as a dtype of the same size")
        };
        ensure!(
            stride == 1 || size == 1 || self.size() == 0,
            Value,
            "to view it as {dtype}, the last axis must be contiguous"
        );
        ensure!(
            (size * old).is_multiple_of(new),
            Value,
            "the last axis has {} bytes, which is no multiple of the size of {dtype}",
            size * old
        );
        let last = self.ndim() - 1;
        let steps = self.axes().take(last).filter(|axis| axis.0 > 1).map(|axis| axis.1.unsigned_abs());
        ensure!(
            steps.chain([self.offset]).all(|step| (step * old).is_multiple_of(new)),
            Value,
            "a misaligned view as {dtype} is not supported"
        );
        result.offset = self.offset * old / new;
        result.strides.iter_mut().for_each(|stride| *stride = stride.saturating_mul(old as isize) / new as isize);
        result.shape[last] = size * old / new;
        result.strides[last] = 1;
        Ok(result)
    }
}

impl Array {
    /// A view whose layout is this one's after `change`.
    #[inline]
    pub fn view_with(&self, change: impl FnOnce(&mut Layout)) -> Result<Self> {
        let mut layout = self.layout().clone();
        change(&mut layout);
        self.view(layout)
    }

    pub fn permute(&self, axes: &[usize]) -> Result<Self> {
        self.view(self.layout().permuted(axes))
    }

    pub fn transpose(&self) -> Result<Self> {
        let ndim = self.ndim();
        self.with_axes(|axis| ndim - 1 - axis)
    }

    pub fn swap_axes(&self, first: usize, second: usize) -> Result<Self> {
        self.with_axes(|axis| {
            if axis == first {
                second
            } else if axis == second {
                first
            } else {
                axis
            }
        })
    }

    /// A view whose axis `i` is axis `old(i)`. `old` is a permutation.
    #[inline(always)]
    fn with_axes(&self, old: impl Fn(usize) -> usize) -> Result<Self> {
        let layout = self.layout();
        let ndim = layout.ndim();
        if ndim > FEW_AXES {
            return self.permute(&(0..ndim).map(old).collect::<Dims>());
        }
        let (own_shape, own_strides) = (&layout.shape[..], &layout.strides[..]);
        let axis = |axis: usize| if axis < ndim { (own_shape[old(axis)], own_strides[old(axis)]) } else { (1, 0) };
        let [a, b, c, d] = [axis(0), axis(1), axis(2), axis(3)];
        self.view_of_few_axes(layout.offset, [a.0, b.0, c.0, d.0], [a.1, b.1, c.1, d.1], ndim)
    }

    /// As [`Self::view_of_own`]. The sizes past `ndim` are 1.
    #[inline(always)]
    pub(super) fn view_of_few_axes(
        &self,
        offset: usize,
        shape: [usize; FEW_AXES],
        strides: [isize; FEW_AXES],
        ndim: usize,
    ) -> Result<Self> {
        let mut packed_size = 1;
        for axis in (0..FEW_AXES).rev() {
            let is_packed = shape[axis] == 1 || strides[axis] == packed_size as isize;
            packed_size = if is_packed { packed_size * shape[axis] } else { 0 };
        }
        let dtype = self.dtype();
        self.view_of_own(packed_size, || Layout {
            dtype,
            offset,
            shape: Dims::from_buf_and_len(shape, ndim),
            strides: Strides::from_buf_and_len(strides, ndim),
        })
    }

    /// The same elements in a shape of a few axes, if they are packed and it has as many.
    #[inline]
    pub fn packed_view(&self, shape: &[usize]) -> Option<Result<Self>> {
        let size = shape.iter().fold(1, |size: usize, &next| size.saturating_mul(next));
        let Layout { dtype, offset, .. } = *self.layout();
        let layout = || Layout { offset, ..Layout::contiguous_with_few_axes(dtype, shape) };
        (size > 0 && size == self.packed_size() && shape.len() <= FEW_AXES).then(|| self.view_of_own(size, layout))
    }

    pub fn move_axis(&self, from: usize, to: usize) -> Result<Self> {
        let mut axes: Dims = self.layout().axis_order(super::Order::C);
        if from < to {
            axes[from..=to].rotate_left(1)
        } else {
            axes[to..=from].rotate_right(1)
        }
        self.permute(&axes)
    }

    /// Entries `start..start + len` of an axis.
    pub fn narrow(&self, axis: usize, start: usize, len: usize) -> Result<Self> {
        self.view_with(|layout| layout.slice_axis(axis, SliceRange::span(start, len)))
    }

    pub fn select(&self, axis: usize, index: usize) -> Result<Self> {
        self.view_with(|layout| layout.select(axis, index))
    }

    pub fn insert_axis(&self, axis: usize) -> Result<Self> {
        self.view_with(|layout| layout.insert_axis(axis))
    }

    /// A read-only view, since its elements repeat.
    pub fn broadcast_to(&self, shape: &[usize]) -> Result<Self> {
        let view = self.view(self.layout().broadcast(shape)?)?;
        view.set_writable(false)?;
        Ok(view)
    }

    /// The real or the imaginary parts of a complex array.
    pub fn complex_part(&self, imaginary: bool) -> Result<Self> {
        self.view_with(|layout| {
            layout.dtype = layout.dtype.real();
            // Positions count parts now, of which each element has two.
            layout.offset = layout.offset.wrapping_mul(2).wrapping_add(imaginary.into());
            layout.strides.iter_mut().for_each(|stride| *stride = stride.saturating_mul(2));
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reshape_is_a_view_only_if_it_keeps_every_position() {
        let mut stepped = Layout::contiguous(DType::F64, &[4, 6, 4]).unwrap();
        stepped.slice_axis(0, SliceRange { start: 3, step: -2, len: 2 });
        for (shape, is_view) in [(&[2, 24][..], true), (&[2, 1, 8, 3], true), (&[48], false), (&[4, 12], false)] {
            let reshaped = stepped.reshaped(shape);
            assert_eq!(reshaped.is_some(), is_view, "{shape:?}");
            assert!(reshaped.is_none_or(|layout| (0..48).all(|flat| layout.position(flat) == stepped.position(flat))));
        }
    }
}
