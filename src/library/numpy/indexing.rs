//! Reading and writing by position, and the index arrays for it. The rarer functions are in `stdlib/`.

use smallvec::SmallVec;

use super::prelude::*;
use super::reductions::along;
use crate::array::{FEW_AXES, same_shape};

/// What becomes of an index that is out of bounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::library) enum Mode {
    Raise,
    Wrap,
    Clip,
}

/// An array of integers. A list may also hold floats, which are truncated.
pub(in crate::library) struct Indices(Array);

from_arg! {
    Mode: |_, value| match value.as_str() {
        Some("raise") => Ok(Mode::Raise),
        Some("wrap") => Ok(Mode::Wrap),
        Some("clip") => Ok(Mode::Clip),
        _ => bail!(Value, "mode must be 'raise', 'wrap' or 'clip'"),
    };
    Indices: |vm, value| {
        let indices = np::to_array(vm, value, None)?;
        let is_array = matches!(value, Value::Array(array) if !array.is_scalar());
        if is_array { integers(vm, &indices) } else { np::cast(vm, &indices, DType::I64) }.map(Indices)
    };
}

fn integers(vm: &Vm, indices: &Array) -> Result<Array> {
    ensure!(indices.dtype().is_exact(), Type, "indices must be integers, not {}", indices.dtype());
    np::cast(vm, indices, DType::I64)
}

/// The indices, brought into an axis of `len` entries unless the mode is to raise.
fn within(vm: &Vm, indices: Array, len: usize, mode: Mode) -> Result<Array> {
    let with = |ufunc, indices, number: usize| np::apply(vm, ufunc, &[indices, (number as i64).into()]);
    match mode {
        Mode::Wrap if len > 0 => with(&ufuncs::REMAINDER, Operand::Array(indices), len)?.into_array(vm),
        Mode::Clip if len > 0 => {
            with(&ufuncs::MINIMUM, with(&ufuncs::MAXIMUM, Operand::Array(indices), 0)?, len - 1)?.into_array(vm)
        }
        _ => Ok(indices),
    }
}

/// A vector as an array of `ndim` axes that lies along `axis`.
fn lying_along(vector: Array, axis: usize, ndim: usize) -> Result<Array> {
    let mut layout = vector.layout().clone();
    (0..ndim).filter(|&each| each != axis).for_each(|each| layout.insert_axis(each));
    Ok(vector.with_layout(layout)?)
}

/// The subscript that takes `indices` along an axis, and every entry of the others.
fn along_axis(vm: &Vm, arr: &Array, indices: Array, axis: Axis) -> Result<SmallVec<[Value; FEW_AXES]>> {
    ensure!(indices.dtype().is_integer(), Index, "indices must be integers, not {}", indices.dtype());
    ensure!(
        indices.ndim() == arr.ndim(),
        Value,
        "indices of shape {} need as many axes as the array of shape {}",
        show_shape(indices.shape()),
        show_shape(arr.shape())
    );
    let axis = axis.of(arr)?;
    let mut keys = SmallVec::new();
    for (each, &size) in arr.shape().iter().enumerate() {
        let every_entry = || lying_along(np::generate(vm, size, |at| at as i64)?, each, arr.ndim());
        keys.push(Value::Array(if each == axis { indices.clone() } else { every_entry()? }));
    }
    Ok(keys)
}

/// The sizes of a shape, from the slowest axis to the fastest, and whether that reverses them.
fn slowest_first(shape: &Ints, order: &Value) -> Result<(Dims, bool)> {
    let mut sizes = shape.sizes()?;
    let size = sizes.iter().try_fold(1i64, |product, &size| product.checked_mul(size.max(1) as i64));
    ensure!(size.is_some(), Value, "an array of shape {} is too big", show_shape(&sizes));
    match order.as_str() {
        Some("C") => return Ok((sizes, false)),
        Some("F") => sizes.reverse(),
        _ => bail!(Value, "order must be 'C' or 'F'"),
    }
    Ok((sizes, true))
}

pub(super) fn true_positions(vm: &Vm, vector: &Array) -> Result<Array> {
    Ok(np::nonzero(vm, vector)?.swap_remove(0))
}

builtins!(
    /// Integer indices, brought into an axis as `take` does for this mode. It is for `stdlib/`.
    #[signature("numpy._native.bounded(indices, length, mode)")]
    fn bounded(vm: &Vm, indices: Indices, length: usize, mode: Mode) -> Result<Array> {
        within(vm, indices.0, length, mode)
    }

    /// The entries of an axis, or of the flattened array, at the given indices.
    ///
    /// >>> take([4, 5, 6], [2, 3], mode='wrap')
    /// array([6, 4])
    #[signature("numpy.take(a, indices, axis=None, out=None, mode='raise')")]
    #[also("numpy.ndarray.take")]
    fn take(
        vm: &Vm,
        a: Array,
        indices: Indices,
        axis: Option<Axis>,
        out: Option<Target>,
        mode: Mode,
    ) -> Result<Operand> {
        let (a, axis) = along(vm, a, axis)?;
        let taken = np::take(vm, &a, axis, &within(vm, indices.0, a.shape()[axis], mode)?)?;
        store(vm, Operand::result(vm, taken)?, out)
    }

    /// From each vector along an axis, the elements at its own indices, as `argsort` gives them.
    ///
    /// >>> take_along_axis(array([[1, 2], [3, 4]]), array([[1], [0]]), 1).tolist()
    /// [[2], [3]]
    #[signature("numpy.take_along_axis(arr, indices, axis=-1)")]
    fn take_along_axis(vm: &Vm, arr: Array, indices: Array, axis: Option<Axis>) -> Result<Value> {
        let arr = if axis.is_none() { np::ravel(vm, &arr, Order::C)? } else { arr };
        np::get(vm, &arr, &along_axis(vm, &arr, indices, axis.unwrap_or(Axis(0)))?)
    }

    /// Assigns to the elements that `take_along_axis` would read.
    ///
    /// >>> a = zeros((2, 2), int); put_along_axis(a, array([[1], [0]]), 7, 1); a.tolist()
    /// [[0, 7], [7, 0]]
    #[signature("numpy.put_along_axis(arr, indices, values, axis)")]
    fn put_along_axis(vm: &Vm, arr: Target, indices: Array, values: &Value, axis: Option<Axis>) -> Result<()> {
        let Target(arr) = arr;
        if let Some(axis) = axis {
            return np::set(vm, &arr, &along_axis(vm, &arr, indices, axis)?, values.clone());
        }
        let flat = np::reshape(vm, &arr, &[arr.size()])?;
        np::set(vm, &flat, &[Value::Array(indices)], values.clone())?;
        if !flat.shares_buffer(&arr) {
            np::copy_into(vm, &arr, Operand::Array(np::reshape(vm, &flat, arr.shape())?))?;
        }
        Ok(())
    }

    /// Where the mask is true, assigns what the values, repeated to the array's size, have there.
    ///
    /// >>> a = zeros(3); putmask(a, [1, 0, 1], [7, 8, 9]); a
    /// array([7., 0., 9.])
    #[signature("numpy.putmask(a, mask, values)")]
    fn putmask(vm: &Vm, a: Target, mask: &Value, values: &Value) -> Result<()> {
        let Target(a) = a;
        let mask = np::to_array(vm, mask, Some(DType::Bool))?;
        ensure!(
            mask.size() == a.size(),
            Value,
            "a mask of shape {} does not fit an array of shape {}",
            show_shape(mask.shape()),
            show_shape(a.shape())
        );
        let shaped = |array: Array, shape: &[usize]| match same_shape(array.shape(), shape) {
            true => Ok(array),
            false => np::reshape(vm, &array, shape),
        };
        let values = np::to_array(vm, values, Some(a.dtype()))?;
        let values = match values.size() {
            0 => return Ok(()),
            1 => shaped(values, &[])?,
            size if size == a.size() => shaped(values, a.shape())?,
            size => {
                let in_turn = np::generate(vm, a.size(), |at| (at % size) as i64)?;
                shaped(np::take(vm, &shaped(values, &[size])?, 0, &in_turn)?, a.shape())?
            }
        };
        let mask = shaped(mask, a.shape())?;
        np::put_where(vm, a, mask, values)
    }

    /// The positions in the flattened array of the elements that are not zero.
    ///
    /// >>> np.flatnonzero([0, 7, 8])
    /// array([1, 2])
    #[signature("numpy.flatnonzero(a)")]
    fn flatnonzero(vm: &Vm, a: Array) -> Result<Array> {
        true_positions(vm, &along(vm, a, None)?.0)
    }

    /// Index arrays that pick every combination of the given vectors of indices.
    ///
    /// >>> arange(9).reshape(3, 3)[ix_([0, 2], [0, 2])].tolist()
    /// [[0, 2], [6, 8]]
    #[signature("numpy.ix_(*args)")]
    fn ix(vm: &Vm, args: Rest) -> Result<AsTuple<Array>> {
        let ndim = args.0.len();
        let spread = |(axis, arg): (usize, &Value)| {
            let vector = np::to_array(vm, arg, None)?;
            ensure!(vector.ndim() == 1, Value, "ix_ takes vectors");
            let indices = match vector.dtype() {
                DType::Bool => true_positions(vm, &vector)?,
                _ if vector.size() == 0 && !matches!(arg, Value::Array(_)) => np::cast(vm, &vector, DType::I64)?,
                _ => vector,
            };
            lying_along(indices, axis, ndim)
        };
        args.0.iter().enumerate().map(spread).collect::<Result<_>>().map(AsTuple)
    }

    /// The index along each axis of a shape, for flat indices.
    ///
    /// >>> unravel_index([6], (3, 4))
    /// (array([1]), array([2]))
    #[signature("numpy.unravel_index(indices, shape, order='C')")]
    fn unravel_index(vm: &Vm, indices: Array, shape: Ints, order: &Value) -> Result<Value> {
        let (sizes, is_reversed) = slowest_first(&shape, order)?;
        let mut axes = np::unravel(vm, &integers(vm, &indices)?, &sizes)?;
        if is_reversed {
            axes.reverse();
        }
        vm.tuple(axes.into_iter().map(|along| OrScalar(along).into_value(vm)).collect::<Result<Vec<_>>>()?)
    }

    /// The flat indices in a shape, for an index along each of its axes.
    ///
    /// >>> ravel_multi_index((1, 2), (3, 4))
    /// np.int64(6)
    #[signature("numpy.ravel_multi_index(multi_index, dims, mode='raise', order='C')")]
    fn ravel_multi_index(vm: &Vm, multi_index: Arrays, dims: Ints, mode: &Value, order: &Value) -> Result<OrScalar> {
        let Arrays(mut indices) = multi_index;
        let (sizes, is_reversed) = slowest_first(&dims, order)?;
        let ndim = sizes.len();
        ensure!(
            indices.len() == ndim,
            Value,
            "shape {} needs {ndim} index arrays, not {}",
            show_shape(&dims.0),
            indices.len()
        );
        let modes = if mode.as_str().is_some() { None } else { Some(vm.collect(mode)?) };
        ensure!(modes.as_ref().is_none_or(|modes| modes.len() == ndim), Value, "give one mode, or one for each axis");
        let shape = rules::broadcast_shapes(indices.iter().map(Array::shape))?;
        for (axis, along) in indices.iter_mut().enumerate() {
            let mode = Mode::from_arg(vm, modes.as_ref().map_or(mode, |modes| &modes[axis]))?;
            *along = within(vm, integers(vm, along)?, dims.0[axis] as usize, mode)?;
            if !same_shape(along.shape(), &shape) {
                *along = along.broadcast_to(&shape)?;
            }
        }
        if is_reversed {
            indices.reverse();
        }
        np::flat_indices(vm, &indices, &sizes, &shape).map(OrScalar)
    }
);
