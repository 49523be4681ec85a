//! A selection for all the examples of a `vmap`.

use smallvec::SmallVec;

use super::generate;
use super::primitive::Batch;
use crate::array::rules::{Pick, Selection};
use crate::array::{Array, Dims, Layout};
use crate::runtime::{Result, Vm};

/// What a selection is apart from its array and its indices. It applies to a view that has an axis for each index
/// array, and then the axes that none takes.
pub(super) struct Picking {
    picked_shape: Dims,
    place: usize,
}

impl Picking {
    /// Also that view of the array. `None` if there is none, as in memory that the host lent with gaps.
    pub fn of(array: &Array, selection: &Selection) -> Option<(Self, Array)> {
        let mut layout = selection.rest.clone();
        for pick in selection.picks.iter().rev() {
            // Positions in a buffer have no size of their own.
            let size =
                if pick.size == isize::MAX as usize { array.buffer_len() / layout.dtype.size() } else { pick.size };
            layout.shape.insert(0, size);
            layout.strides.insert(0, pick.stride);
        }
        let picking = Self { picked_shape: selection.picked_shape.clone(), place: selection.place };
        Some((picking, array.view(layout).ok()?))
    }

    /// The batch's first input, what to select from it, and the axis of the examples in that. The inputs from
    /// `first_indices` on are the index arrays.
    pub fn for_batch(&self, vm: &Vm, batch: &Batch, first_indices: usize) -> Result<(Array, Selection, usize)> {
        let array = batch.stacked(vm, 0)?;
        let Layout { shape, strides, .. } = array.layout();
        let index_inputs = first_indices..batch.input_count();
        let mut rest = array.layout().clone();
        let mut picks = SmallVec::new();
        for (axis, input) in (1..).zip(index_inputs.clone()) {
            let indices = batch.aligned(vm, input, self.picked_shape.len())?.into_array(vm)?;
            picks.push(Pick { indices, axis, size: shape[axis], stride: strides[axis] });
            rest.select(1, 0);
        }
        if !index_inputs.clone().any(|input| batch.is_mapped(input)) {
            return Ok((
                array,
                Selection { rest, picks, picked_shape: self.picked_shape.clone(), place: self.place + 1 },
                0,
            ));
        }
        // Each example has indices of its own, so the examples are picked too.
        rest.select(0, 0);
        if batch.is_mapped(0) {
            let indices = generate(vm, batch.count, |example| example as i64)?;
            let indices = indices.view_with(|layout| self.picked_shape.iter().for_each(|_| layout.insert_axis(1)))?;
            picks.push(Pick { indices, axis: 0, size: batch.count, stride: strides[0] });
        }
        let selection = Selection { rest, picks, picked_shape: batch.shape_for(&self.picked_shape), place: self.place };
        Ok((array, selection, self.place))
    }
}
