//! The bytes of a buffer that a layout names, and whether they are all among another layout's.

use smallvec::SmallVec;

use super::{FEW_AXES, Layout};
use crate::budget::{Budget, Result};

/// Room for the axis that runs through the bytes of one element.
type PerAxis<T> = SmallVec<[T; FEW_AXES + 1]>;

#[derive(Clone, Copy)]
struct Axis {
    size: usize,
    /// In bytes, and positive.
    stride: usize,
}

/// A set of bytes: `lowest`, plus any number of steps below its size along each axis. It is never empty.
pub struct Footprint {
    lowest: usize,
    /// The shortest stride first.
    axes: PerAxis<Axis>,
}

impl Footprint {
    /// `None` if the layout has no elements. It must fit its buffer.
    pub fn of(layout: &Layout) -> Option<Self> {
        let width = layout.dtype.size();
        let extent = Some(layout.extent()).filter(|extent| !extent.is_empty())?;
        let moving = layout.axes().filter(|&(size, stride)| size > 1 && stride != 0);
        let mut axes: PerAxis<Axis> =
            moving.map(|(size, stride)| Axis { size, stride: stride.unsigned_abs() * width }).collect();
        axes.sort_unstable_by_key(|axis| axis.stride);
        axes.insert(0, Axis { size: width, stride: 1 });
        Some(Self { lowest: extent.start as usize * width, axes })
    }

    /// The same bytes, with each axis that only lengthens the one before it joined to that one.
    pub fn merged(self) -> Self {
        let mut axes = PerAxis::<Axis>::new();
        for next in self.axes {
            match axes.last_mut() {
                Some(run) if next.stride.is_multiple_of(run.stride) && next.stride / run.stride <= run.size => {
                    run.size += (next.size - 1) * (next.stride / run.stride);
                }
                _ => axes.push(next),
            }
        }
        Self { axes, ..self }
    }

    /// Whether a merged footprint leaves out any byte between its lowest and its highest.
    pub fn has_gaps(&self) -> bool {
        self.axes.len() > 1
    }

    /// Whether every byte of `inner` is one of these. Both lie in a buffer of `len` bytes.
    pub fn contains(&self, inner: &Self, len: usize, budget: &Budget) -> Result<bool> {
        if self.surely_contains(inner) == Some(true) {
            return Ok(true);
        }
        let own = self.marks(len, budget)?;
        let wanted = inner.marks(len, budget)?;
        Ok(own.iter().zip(&wanted).all(|(&is_own, &is_wanted)| is_own || !is_wanted))
    }

    /// A proof that visits no byte, and serves slices, transposes and nearly all reshapes.
    ///
    /// Each byte of `inner` is written as indices along these axes. The indices change linearly along each of
    /// `inner`'s axes, so it is enough that their extremes are in range.
    fn surely_contains(&self, inner: &Self) -> Option<bool> {
        let first = self.indices(inner.lowest)?;
        let mut least = first.clone();
        let mut most = first.clone();
        for axis in inner.axes.iter().filter(|axis| axis.size > 1) {
            let second = self.indices(inner.lowest + axis.stride)?;
            for number in 0..first.len() {
                let reach = (second[number] - first[number]) * (axis.size as i128 - 1);
                least[number] += reach.min(0);
                most[number] += reach.max(0);
            }
        }
        let stays_below_sizes = most.iter().zip(&self.axes).all(|(&index, axis)| index < axis.size as i128);
        Some(stays_below_sizes && least.iter().all(|&index| index >= 0))
    }

    /// Indices that lead to a byte, in or out of range, taking as many of the longest strides as fit.
    fn indices(&self, byte: usize) -> Option<PerAxis<i128>> {
        let mut rest = byte.checked_sub(self.lowest)?;
        let mut indices = PerAxis::from_elem(0, self.axes.len());
        for (index, axis) in indices.iter_mut().zip(&self.axes).rev() {
            *index = (rest / axis.stride) as i128;
            rest %= axis.stride;
        }
        Some(indices)
    }

    /// For each byte of the buffer, whether it is one of these.
    fn marks(&self, len: usize, budget: &Budget) -> Result<Vec<bool>> {
        let mut marks = budget.try_vec(len)?;
        marks.resize(len, false);
        marks[self.lowest] = true;
        for axis in &self.axes {
            // Each pass adds a shifted copy of the marks, which doubles the steps that they cover.
            let mut covered = 1;
            while covered < axis.size {
                budget.poll()?;
                let steps = covered.min(axis.size - covered);
                let shift = steps * axis.stride;
                (shift..len).rev().for_each(|byte| marks[byte] |= marks[byte - shift]);
                covered += steps;
            }
        }
        Ok(marks)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::array::DType;
    use crate::budget::Limits;

    const BUFFER_BYTES: usize = 128;

    /// Every layout of two short axes that fits the buffer and starts near its front.
    fn small_layouts(dtype: DType) -> Vec<Layout> {
        let axes: Vec<(usize, isize)> = (1..=3).flat_map(|size| [-2, 0, 1, 2, 3, 5].map(|step| (size, step))).collect();
        let pairs = axes.iter().flat_map(|first| axes.iter().map(move |second| [*first, *second]));
        let at = |axes: [(usize, isize); 2], offset| Layout {
            dtype,
            offset,
            shape: axes.iter().map(|axis| axis.0).collect(),
            strides: axes.iter().map(|axis| axis.1).collect(),
        };
        pairs.flat_map(|axes| [at(axes, 0), at(axes, 4)]).filter(|layout| layout.extent().start >= 0).collect()
    }

    fn bytes(layout: &Layout) -> BTreeSet<usize> {
        let width = layout.dtype.size();
        (0..layout.size()).map(|flat| layout.position(flat) * width).flat_map(|start| start..start + width).collect()
    }

    #[test]
    fn containment_and_gaps_agree_with_a_list_of_the_bytes() {
        let budget = Budget::new(Limits::default());
        let inners: Vec<Layout> = [DType::U8, DType::U16].into_iter().flat_map(small_layouts).step_by(7).collect();
        for outer in small_layouts(DType::U16) {
            let lent = Footprint::of(&outer).unwrap().merged();
            let lent_bytes = bytes(&outer);
            assert_eq!(lent.has_gaps(), lent_bytes.len() < outer.extent().len() * 2, "{outer:?}");
            for inner in &inners {
                let answer = lent.contains(&Footprint::of(inner).unwrap(), BUFFER_BYTES, &budget).unwrap();
                assert_eq!(answer, bytes(inner).is_subset(&lent_bytes), "{inner:?} in {outer:?}");
            }
        }
    }
}
