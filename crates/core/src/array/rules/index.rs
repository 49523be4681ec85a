//! The rule of a subscript: the view that its basic part makes, and what index arrays then pick.

use smallvec::SmallVec;

use super::{broadcast_shapes, resolve_index};
use crate::array::{Array, DType, Dims, Layout, MAX_DIMS, Order, Strides, per_axis, resolve_slice, show_shape};
use crate::budget::{Result, ensure, fault};

/// One entry of a subscript. A mask has already become the index arrays of its true elements.
#[derive(Clone)]
pub enum Index {
    Int(isize),
    Slice([Option<isize>; 3]),
    NewAxis,
    Ellipsis,
    /// Integers, and the length of the mask's axis if they came from one.
    Array(Array, Option<usize>),
    /// A `True` or `False`: it adds an axis, and picks its one entry or none.
    Flag(Array),
}

/// An index array, and the axis that it indexes.
#[derive(Clone)]
pub struct Pick {
    pub indices: Array,
    pub axis: usize,
    pub size: usize,
    pub stride: isize,
}

#[derive(Clone)]
pub struct Selection {
    /// The axes that no index array takes. With no picks, this is the result.
    pub rest: Layout,
    pub picks: SmallVec<[Pick; 2]>,
    /// The shape that the index arrays broadcast to.
    pub picked_shape: Dims,
    /// How many of the axes of `rest` come before the picked ones in the result.
    pub place: usize,
}

impl Selection {
    /// The entries of one axis at `indices`, which are integers.
    #[inline]
    pub fn along(layout: &Layout, axis: usize, indices: &Array) -> Result<Self> {
        let picked_shape = per_axis(indices.shape());
        ensure!(
            layout.ndim() + picked_shape.len() <= MAX_DIMS + 1,
            Index,
            "an array can have at most {MAX_DIMS} dimensions"
        );
        let mut rest = Layout { shape: Dims::new(), strides: Strides::new(), ..*layout };
        for (_, (size, stride)) in layout.axes().enumerate().filter(|each| each.0 != axis) {
            rest.shape.push(size);
            rest.strides.push(stride);
        }
        let mut picks = SmallVec::new();
        picks.push(Pick { indices: indices.clone(), axis, size: layout.shape[axis], stride: layout.strides[axis] });
        Ok(Self { rest, picks, picked_shape, place: axis })
    }

    /// The elements at a vector of positions in a buffer, each of which some layout of that buffer names.
    pub fn at_positions(dtype: DType, positions: Array) -> Self {
        let picked_shape = per_axis(positions.shape());
        let pick = Pick { indices: positions, axis: 0, size: isize::MAX as usize, stride: 1 };
        Self { rest: Layout::scalar(dtype), picks: smallvec::smallvec![pick], picked_shape, place: 0 }
    }

    #[inline]
    pub fn shape(&self) -> Dims {
        let (before, after) = self.rest.shape.split_at(self.place);
        let mut shape = per_axis(before);
        self.picked_shape.iter().chain(after).for_each(|&size| shape.push(size));
        shape
    }
}

/// How selected elements are laid out in a new array.
#[derive(Clone, Copy)]
pub enum Gathered {
    /// The picked axes are the slowest, wherever they stand in the shape, and the others keep their order in memory.
    /// NumPy's subscripts give this.
    PickedFirst,
    InCOrder,
}

impl Gathered {
    /// The axes that no index array takes, from the slowest, and how many of them are slower than the picked ones.
    #[inline]
    pub fn rest_axes(self, selection: &Selection) -> (Dims, usize) {
        match self {
            Self::PickedFirst => (selection.rest.axis_order(Order::Keep), 0),
            Self::InCOrder => (selection.rest.axis_order(Order::C), selection.place),
        }
    }

    /// Whether it is C order for this selection.
    #[inline]
    pub fn is_c_order(self, selection: &Selection) -> bool {
        matches!(self, Self::InCOrder) || (selection.place == 0 && selection.rest.ndim() <= 1)
    }
}

pub fn gathered_layout(selection: &Selection, order: Gathered) -> Result<Layout> {
    let picked = selection.place..selection.place + selection.picked_shape.len();
    let (rest, place) = order.rest_axes(selection);
    let in_result = |&axis: &usize| if axis < picked.start { axis } else { axis + picked.len() };
    let axes = rest[..place].iter().map(in_result).chain(picked.clone()).chain(rest[place..].iter().map(in_result));
    Layout::dense(selection.rest.dtype, &selection.shape(), axes)
}

pub fn select(layout: &Layout, indices: &[Index]) -> Result<Selection> {
    let count = |test: fn(&Index) -> bool| indices.iter().filter(|index| test(index)).count();
    let taken = count(|index| matches!(index, Index::Int(_) | Index::Slice(_) | Index::Array(..)));
    let ndim = layout.ndim();
    ensure!(taken <= ndim, Index, "too many indices: {taken} for an array of shape {}", show_shape(&layout.shape));
    ensure!(count(|index| matches!(index, Index::Ellipsis)) <= 1, Index, "an index can have only one ellipsis");

    let mut rest = Layout { shape: Dims::new(), strides: Strides::new(), ..*layout };
    let mut picks = SmallVec::<[Pick; 2]>::new();
    let keep = |rest: &mut Layout, axes: std::ops::Range<usize>| {
        for axis in axes.clone() {
            rest.shape.push(layout.shape[axis]);
            rest.strides.push(layout.strides[axis]);
        }
        axes.end
    };
    // Picked axes stay in place if their indices, integers included, are adjacent; else they go first.
    let mut axis = 0;
    let mut place = 0;
    let mut last_picking = None;
    for (number, index) in indices.iter().enumerate() {
        if matches!(index, Index::Int(_) | Index::Array(..) | Index::Flag(_)) {
            place = match last_picking.replace(number) {
                None => rest.ndim(),
                Some(last) if last + 1 == number => place,
                Some(_) => 0,
            };
        }
        match index {
            Index::Int(entry) => {
                let entry = resolve_index(*entry, axis, layout.shape[axis])?;
                rest.offset = rest.offset.wrapping_add_signed(entry as isize * layout.strides[axis]);
                axis += 1;
            }
            Index::Slice(bounds) => {
                let range = resolve_slice(*bounds, layout.shape[axis])?;
                axis = keep(&mut rest, axis..axis + 1);
                rest.slice_axis(rest.ndim() - 1, range);
            }
            Index::NewAxis => rest.insert_axis(rest.ndim()),
            Index::Ellipsis => axis = keep(&mut rest, axis..axis + ndim - taken),
            Index::Array(indices, mask_size) => {
                let size = layout.shape[axis];
                let mask_size = mask_size.unwrap_or(size);
                ensure!(
                    mask_size == size,
                    Index,
                    "the mask has size {mask_size} along axis {axis}, where the array of shape {} has {size}",
                    show_shape(&layout.shape)
                );
                picks.push(Pick { indices: indices.clone(), axis, size, stride: layout.strides[axis] });
                axis += 1;
            }
            Index::Flag(indices) => picks.push(Pick { indices: indices.clone(), axis, size: 1, stride: 0 }),
        }
    }
    keep(&mut rest, axis..ndim);
    let picked_shape = broadcast_shapes(picks.iter().map(|pick| pick.indices.shape()))
        .map_err(|error| fault!(Index, "the index arrays do not match: {}", error.into_parts().1))?;
    ensure!(rest.ndim() + picked_shape.len() <= MAX_DIMS, Index, "an array can have at most {MAX_DIMS} dimensions");
    Ok(Selection { rest, picks, picked_shape, place })
}
