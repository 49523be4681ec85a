//! Turning, rolling, tiling, inserting and deleting. The rarer functions are in `stdlib/`.

use super::indexing::true_positions;
use super::prelude::*;
use crate::array::{per_axis, resolve_slice};
use crate::syntax::operator::BinaryOp;

/// The array and one of its axes, or with none, the flattened array and its only one.
fn with_axis(vm: &Vm, a: Array, axis: Option<Axis>) -> Result<(Array, usize)> {
    match axis {
        Some(axis) => axis.of(&a).map(|axis| (a, axis)),
        None => super::reductions::along(vm, a, None),
    }
}

/// A copy, laid out like `a`, in which each axis has moved on by the sum of the distances that go with it.
pub(super) fn rolled(vm: &Vm, a: &Array, moves: impl Iterator<Item = (isize, isize)>) -> Result<Array> {
    let mut shifts = per_axis(a.shape());
    shifts.fill(0);
    for (distance, axis) in moves {
        vm.budget.step()?;
        let axis = Axis(axis).of(a)?;
        let size = a.shape()[axis].max(1);
        shifts[axis] = (shifts[axis] + distance.rem_euclid(size as isize) as usize) % size;
    }
    let result = Array::allocate(&vm.context, a.layout().dense_like(a.dtype(), Order::Keep)?, false)?;
    if a.size() > 0 {
        copy_rolled(vm, a, &result, &shifts)?;
    }
    Ok(result)
}

/// `shifts` are those of the first axes. Each that is not 0 cuts the work in two.
fn copy_rolled(vm: &Vm, source: &Array, target: &Array, shifts: &[usize]) -> Result<()> {
    vm.budget.step()?;
    let Some(axis) = shifts.iter().rposition(|&shift| shift > 0) else {
        return np::copy_into(vm, target, source.into());
    };
    let shift = shifts[axis];
    let stay = source.shape()[axis] - shift;
    copy_rolled(vm, &source.narrow(axis, 0, stay)?, &target.narrow(axis, shift, stay)?, &shifts[..axis])?;
    copy_rolled(vm, &source.narrow(axis, stay, shift)?, &target.narrow(axis, 0, shift)?, &shifts[..axis])
}

/// The distances of `roll`, which truncates floats.
fn distances(vm: &Vm, shift: &Value, size: usize) -> Result<Vec<isize>> {
    // Moving by the array's size changes none of its axes.
    let distance = |shift: &Value| -> Result<isize> {
        match *shift {
            Value::Int(distance) => Ok(distance as isize),
            _ => Ok(isize::try_from(ops::to_bigint(vm, &ops::to_int(vm, shift)?)? % size.max(1)).unwrap_or(0)),
        }
    };
    if let Value::Int(_) | Value::BigInt(_) = shift {
        return Ok(vec![distance(shift)?]);
    }
    let shifts = np::stop_gradient(vm, &np::to_array(vm, shift, None)?)?;
    ensure!(shifts.ndim() <= 1, Value, "shift must be a number or a vector of them");
    let mut distances = vm.budget.try_vec(shifts.size())?;
    for at in 0..shifts.size() {
        vm.budget.step()?;
        distances.push(distance(&shifts.item(at)?.into())?);
    }
    Ok(distances)
}

/// The entries of an axis that a slice, an index, or a sequence of indices or flags names.
fn positions(vm: &Vm, obj: &Value, len: usize) -> Result<Array> {
    if let Value::Slice(slice) = obj {
        let range = resolve_slice(ops::slice_bounds(vm, &slice.parts)?, len)?;
        return np::generate(vm, range.len, move |at| (range.start + at as isize * range.step) as i64);
    }
    let positions = np::to_array(vm, obj, None)?;
    let is_empty_list = positions.size() == 0 && !matches!(obj, Value::Array(_));
    if is_empty_list { np::cast(vm, &positions, DType::I64) } else { Ok(positions) }
}

/// Flags for an axis of `len` entries, which are true but at `positions`.
fn all_but(vm: &Vm, positions: Array, len: usize) -> Result<Value> {
    let flags = Array::dirty(&vm.context, DType::Bool, &[len])?;
    np::assign(vm, &flags, Value::True)?;
    np::set(vm, &flags, &[Value::Array(positions)], Value::False)?;
    Ok(Value::Array(flags))
}

/// The subscript that applies `key` to one axis.
fn at_axis(vm: &Vm, axis: usize, key: Value) -> Result<Vec<Value>> {
    let whole = vm.call(&Value::Type(&types::SLICE), &[Value::None])?;
    Ok(std::iter::repeat_n(whole, axis).chain([key]).collect())
}

/// `arr`, with `gap` entries that are yet to be written in place of the `removed` ones from `start` on.
fn spliced(vm: &Vm, arr: &Array, axis: usize, start: usize, removed: usize, gap: usize) -> Result<Array> {
    let after = arr.shape()[axis] - start - removed;
    let result = resized_axis(vm, arr, axis, (start + after).saturating_add(gap))?;
    for (from, to, len) in [(0, 0, start), (start + removed, start + gap, after)] {
        np::copy_into(vm, &result.narrow(axis, to, len)?, Operand::Array(arr.narrow(axis, from, len)?))?;
    }
    Ok(result)
}

/// A new array like `arr` but for the length of one axis. The caller must write every element.
fn resized_axis(vm: &Vm, arr: &Array, axis: usize, len: usize) -> Result<Array> {
    let mut shape = per_axis(arr.shape());
    shape[axis] = len;
    let layout = Layout::dense(arr.dtype(), &shape, arr.layout().axis_order(Order::Any).into_iter())?;
    Ok(Array::allocate(&vm.context, layout, false)?)
}

/// A place to insert at, counted from the start.
fn place_in(index: i64, axis: usize, len: usize) -> Result<usize> {
    let place = if index < 0 { index + len as i64 } else { index };
    ensure!(
        (0..=len as i64).contains(&place),
        Index,
        "an index to insert at is out of bounds for axis {axis} with size {len}"
    );
    Ok(place as usize)
}

/// `insert` at one place. If that was given as a number, the first axis of `values` is the one that runs along `axis`.
fn insert_once(vm: &Vm, arr: &Array, axis: usize, index: i64, is_number: bool, values: &Value) -> Result<Array> {
    let place = place_in(index, axis, arr.shape()[axis])?;
    let mut values = np::to_array(vm, values, Some(arr.dtype()))?;
    if values.ndim() > 0 {
        values = values.view_with(|layout| (layout.ndim()..arr.ndim()).for_each(|_| layout.insert_axis(0)))?;
        values = if is_number { values.move_axis(0, axis)? } else { values };
    }
    let count = values.shape().get(axis).copied().unwrap_or(1);
    let result = spliced(vm, arr, axis, place, 0, count)?;
    np::copy_into(vm, &result.narrow(axis, place, count)?, Operand::Array(values))?;
    Ok(result)
}

/// `insert` with one value for each of `indices`.
fn insert_each(vm: &Vm, arr: &Array, axis: usize, indices: &Array, values: &Value) -> Result<Array> {
    let len = arr.shape()[axis];
    let indices = np::contiguous(vm, indices, DType::I64)?;
    let result = resized_axis(vm, arr, axis, len + indices.size())?;
    if let Some(bytes) = indices.try_packed_bytes() {
        bytemuck::cast_slice(&bytes).iter().try_for_each(|&index| place_in(index, axis, len).map(drop))?;
    }
    let is_negative = np::apply(vm, &ufuncs::LESS, &[Operand::from(&indices), 0.into()])?;
    let wrapped = np::apply(vm, &ufuncs::ADD, &[Operand::from(&indices), (len as i64).into()])?;
    let starts = np::apply(vm, &ufuncs::SELECT, &[is_negative, wrapped, Operand::Array(indices)])?.into_array(vm)?;
    // Each value moves on by the number of values that go in before it.
    let order = np::argsort(vm, &starts, 0, None)?;
    let before = np::argsort(vm, &order, 0, None)?;
    let places = np::apply(vm, &ufuncs::ADD, &[starts, before].map(Operand::Array))?.into_array(vm)?;
    let old = all_but(vm, places.clone(), result.shape()[axis])?;
    np::set(vm, &result, &at_axis(vm, axis, Value::Array(places))?, values.clone())?;
    np::set(vm, &result, &at_axis(vm, axis, old)?, Value::Array(arr.clone()))?;
    Ok(result)
}

builtins!(
    /// A view that is turned by `k` quarter turns, from the first of two axes toward the second.
    ///
    /// >>> rot90([[1, 2], [3, 4]]).tolist()
    /// [[2, 4], [1, 3]]
    #[signature("numpy.rot90(m, k=1, axes=...)")]
    fn rot90(vm: &Vm, m: Array, k: &Value, axes: Option<Ints>) -> Result<Array> {
        let turns = ops::to_index(vm, &ops::to_int(vm, &ops::binary(vm, BinaryOp::Modulo, k, &Value::Int(4))?)?)?;
        let axes = axes.unwrap_or_else(|| Ints(per_axis(&[0, 1])));
        let ndim = m.ndim() as isize;
        let are_axes = axes.0.len() == 2 && axes.0.iter().all(|axis| (-ndim..ndim).contains(axis));
        ensure!(
            are_axes,
            Value,
            "{} are not two axes of an array of shape {}",
            show_shape(&axes.0),
            show_shape(m.shape())
        );
        let axes = axes.axes(m.ndim())?;
        Ok(m.view_with(|layout| {
            for _ in 0..turns.rem_euclid(4) {
                layout.reverse_axis(axes[1]);
                layout.shape.swap(axes[0], axes[1]);
                layout.strides.swap(axes[0], axes[1]);
            }
        })?)
    }

    /// Shifts the elements along axes. Those that pass the end come back at the start.
    ///
    /// >>> roll([1, 2, 3], 1)
    /// array([3, 1, 2])
    #[signature("numpy.roll(a, shift, axis=None)")]
    fn roll(vm: &Vm, a: Array, shift: &Value, axis: Option<Ints>) -> Result<Array> {
        let distances = distances(vm, shift, a.size())?;
        let Some(Ints(axes)) = axis else {
            let (flat, _) = with_axis(vm, a.clone(), None)?;
            let result = rolled(vm, &flat, distances.into_iter().map(|distance| (distance, 0)))?;
            return Ok(result.with_layout(Layout::contiguous(a.dtype(), a.shape())?)?);
        };
        ensure!(a.ndim() > 0 || !axes.is_empty(), Value, "an array with no axes cannot be rolled along axes");
        let count = rules::broadcast_shapes([&[distances.len()][..], &[axes.len()]].into_iter())?[0];
        rolled(vm, &a, distances.iter().copied().cycle().zip(axes.iter().copied().cycle()).take(count))
    }

    /// Repeats the whole array `reps` times along each axis.
    ///
    /// >>> tile([1, 2], 2)
    /// array([1, 2, 1, 2])
    #[signature("numpy.tile(A, reps)")]
    fn tile(vm: &Vm, a: Array, reps: &Value) -> Result<Array> {
        let is_iterable = matches!(reps, Value::Object(_) | Value::Set(_))
            || (matches!(reps, Value::Instance(_)) && ops::try_index(vm, reps)?.is_none());
        let listed = is_iterable.then(|| vm.tuple(vm.collect(reps)?)).transpose()?;
        let Shape(counts) = Shape::from_arg(vm, listed.as_ref().unwrap_or(reps))?;
        let ndim = a.ndim().max(counts.len());
        let axes = std::iter::repeat_n((1, 0), ndim - a.ndim()).chain(a.layout().axes());
        let counts = std::iter::repeat_n(1, ndim - counts.len()).chain(counts.iter().copied());
        // Each count is a broadcast along a new axis, which then merges with the one after it.
        let mut spread = Layout { offset: a.layout().offset, ..Layout::scalar(a.dtype()) };
        let mut shape = Dims::new();
        for ((size, stride), count) in axes.zip(counts) {
            shape.push(size.saturating_mul(count));
            for (size, stride) in [(count, 0), (size, stride)].into_iter().filter(|axis| axis.0 != 1) {
                spread.shape.push(size);
                spread.strides.push(stride);
            }
        }
        let layout = Layout::contiguous(a.dtype(), &shape)?;
        Ok(np::copy(vm, &a.view(spread)?, a.dtype(), Order::C)?.with_layout(layout)?)
    }

    /// A new array without some entries of an axis, or of the flattened array.
    ///
    /// >>> delete([4, 5, 6], 1)
    /// array([4, 6])
    #[signature("numpy.delete(arr, obj, axis=None)")]
    fn delete(vm: &Vm, arr: Array, obj: &Value, axis: Option<Axis>) -> Result<Value> {
        let (arr, axis) = with_axis(vm, arr, axis)?;
        let len = arr.shape()[axis];
        if let Value::Int(index) | Value::NpInt(index) = obj {
            let index = rules::resolve_index(*index as isize, axis, len)?;
            return spliced(vm, &arr, axis, index, 1, 0).map(Value::Array);
        }
        let positions = positions(vm, obj, len)?;
        ensure!(
            positions.dtype() != DType::Bool || positions.shape() == [len],
            Value,
            "a mask of what to delete must have shape ({len},), not {}",
            show_shape(positions.shape())
        );
        np::get(vm, &arr, &at_axis(vm, axis, all_but(vm, positions, len)?)?)
    }

    /// A new array with `values` before the given indices of an axis, or of the flattened array.
    ///
    /// >>> insert([1, 3], 1, 2)
    /// array([1, 2, 3])
    #[signature("numpy.insert(arr, obj, values, axis=None)")]
    fn insert(vm: &Vm, arr: Array, obj: &Value, values: &Value, axis: Option<Axis>) -> Result<Array> {
        let (arr, axis) = with_axis(vm, arr, axis)?;
        let mut indices = positions(vm, obj, arr.shape()[axis])?;
        ensure!(indices.ndim() <= 1, Value, "the places to insert at must be one index or a vector of them");
        if indices.dtype() == DType::Bool {
            indices = true_positions(vm, &np::ravel(vm, &indices, Order::C)?)?;
        }
        if indices.dtype() == DType::U64 {
            // Any place beyond the signed ones is out of bounds, and must not wrap to a negative one.
            indices = np::apply(vm, &ufuncs::MINIMUM, &[Operand::Array(indices), i64::MAX.into()])?.into_array(vm)?;
        }
        if indices.size() == 1 {
            ensure!(indices.dtype().is_integer(), Type, "the place to insert at must be an integer");
            return insert_once(vm, &arr, axis, indices.item(0)?.get(), indices.ndim() == 0, values);
        }
        ensure!(indices.dtype().is_integer(), Index, "the places to insert at must be integers");
        insert_each(vm, &arr, axis, &indices, values)
    }
);
