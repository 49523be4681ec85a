//! Joining arrays that first get more axes, and splitting one.

use super::manipulation::joined;
use super::prelude::*;
use crate::array::{MAX_DIMS, resolve_slice, result_type};

/// Where an array that has too few axes gets more.
type Widening = fn(&mut Layout);

const AS_VECTOR: (usize, Widening) = (1, |layout| layout.insert_axis(0));
const AS_ROW: (usize, Widening) = (2, |layout| layout.insert_axis(0));
const AS_COLUMN: (usize, Widening) = (2, |layout| layout.insert_axis(layout.ndim()));
const AS_LAYER: (usize, Widening) = (3, |layout| layout.insert_axis(if layout.ndim() < 2 { 0 } else { 2 }));

fn widened(vm: &Vm, value: &Value, (ndim, add_axis): (usize, Widening)) -> Result<Array> {
    let array = np::to_array(vm, value, None)?;
    if array.ndim() >= ndim {
        return Ok(array);
    }
    Ok(array.view_with(|layout| (layout.ndim()..ndim).for_each(|_| add_axis(layout)))?)
}

/// One array for one value, and else a tuple.
fn each_widened(vm: &Vm, values: Rest, how: (usize, Widening)) -> Result<Value> {
    match values.0 {
        [only] => widened(vm, only, how).map(Value::Array),
        several => AsTuple(several.iter().map(|value| widened(vm, value, how)).collect::<Result<_>>()?).into_value(vm),
    }
}

fn parts(vm: &Vm, sequence: &Value, how: (usize, Widening)) -> Result<Vec<Array>> {
    let is_sized = matches!(sequence, Value::List(_) | Value::Tuple(_) | Value::Array(_) | Value::Range(_))
        || vm.special(sequence, Special::Len)?.is_some();
    ensure!(is_sized, Type, "the arrays to stack must be in a list or a tuple");
    vm.collect(sequence)?.iter().map(|part| widened(vm, part, how)).collect()
}

pub(super) fn join(vm: &Vm, parts: &[Array], axis: isize) -> Result<Array> {
    joined(vm, parts, Axis(axis), None, None, Casting::SameKind)?.into_array(vm)
}

builtins!(
    /// Each value as an array with at least one axis.
    ///
    /// >>> atleast_1d(3)
    /// array([3])
    #[signature("numpy.atleast_1d(*arys)")]
    fn atleast_1d(vm: &Vm, arys: Rest) -> Result<Value> {
        each_widened(vm, arys, AS_VECTOR)
    }

    /// Each value as an array with at least two axes. A vector becomes a row.
    ///
    /// >>> atleast_2d([1, 2])
    /// array([[1, 2]])
    #[signature("numpy.atleast_2d(*arys)")]
    fn atleast_2d(vm: &Vm, arys: Rest) -> Result<Value> {
        each_widened(vm, arys, AS_ROW)
    }

    /// Each value as an array with at least three axes. A matrix gets a last one.
    ///
    /// >>> atleast_3d(eye(2)).shape
    /// (2, 2, 1)
    #[signature("numpy.atleast_3d(*arys)")]
    fn atleast_3d(vm: &Vm, arys: Rest) -> Result<Value> {
        each_widened(vm, arys, AS_LAYER)
    }

    /// Joins arrays along the first axis, with vectors as rows.
    ///
    /// >>> vstack([[1, 2], [3, 4]]).tolist()
    /// [[1, 2], [3, 4]]
    #[signature("numpy.vstack(tup, *, dtype=None, casting='same_kind')")]
    #[also("numpy.row_stack")]
    fn vstack(vm: &Vm, tup: &Value, dtype: Option<DType>, casting: Casting) -> Result<Operand> {
        joined(vm, &parts(vm, tup, AS_ROW)?, Axis(0), None, dtype, casting)
    }

    /// Joins arrays along the second axis, or vectors end to end.
    ///
    /// >>> hstack([[1, 2], 3])
    /// array([1, 2, 3])
    #[signature("numpy.hstack(tup, *, dtype=None, casting='same_kind')")]
    fn hstack(vm: &Vm, tup: &Value, dtype: Option<DType>, casting: Casting) -> Result<Operand> {
        let parts = parts(vm, tup, AS_VECTOR)?;
        let are_vectors = parts.first().is_some_and(|first| first.ndim() == 1);
        joined(vm, &parts, Axis(if are_vectors { 0 } else { 1 }), None, dtype, casting)
    }

    /// Joins arrays along the third axis.
    ///
    /// >>> dstack([[1, 2], [3, 4]]).tolist()
    /// [[[1, 3], [2, 4]]]
    #[signature("numpy.dstack(tup)")]
    fn dstack(vm: &Vm, tup: &Value) -> Result<Array> {
        join(vm, &parts(vm, tup, AS_LAYER)?, 2)
    }

    /// Joins arrays along the second axis, with vectors as columns.
    ///
    /// >>> column_stack([[1, 2], [3, 4]]).tolist()
    /// [[1, 3], [2, 4]]
    #[signature("numpy.column_stack(tup)")]
    fn column_stack(vm: &Vm, tup: &Value) -> Result<Array> {
        join(vm, &parts(vm, tup, AS_COLUMN)?, 1)
    }

    /// A new array with `values` after the end of an axis, or of the flattened array.
    ///
    /// >>> append([1, 2], [[3], [4]])
    /// array([1, 2, 3, 4])
    #[signature("numpy.append(arr, values, axis=None)")]
    fn append(vm: &Vm, arr: Array, values: Array, axis: Option<Axis>) -> Result<Array> {
        let flat = |part| super::reductions::along(vm, part, None).map(|(flat, _)| flat);
        match axis {
            Some(Axis(axis)) => join(vm, &[arr, values], axis),
            None => join(vm, &[flat(arr)?, flat(values)?], 0),
        }
    }

    /// Views of the pieces between the given indices, or of that many pieces of nearly one size.
    ///
    /// >>> array_split(arange(5), 2)
    /// [array([0, 1, 2]), array([3, 4])]
    #[signature("numpy.array_split(ary, indices_or_sections, axis=0)")]
    fn array_split(vm: &Vm, ary: Array, how: &Value, axis: Axis) -> Result<Vec<Array>> {
        let axis = axis.of(&ary)?;
        let len = ary.shape()[axis];
        let mut cuts;
        let is_count = ops::try_index(vm, how)?.is_some();
        if matches!(how, Value::List(_) | Value::Tuple(_)) || (!is_count && np::to_array(vm, how, None)?.ndim() > 0) {
            let given = vm.collect(how)?;
            cuts = vm.budget.try_vec(given.len())?;
            for cut in &given {
                cuts.push(ops::slice_bounds(vm, &[cut.copy(), Value::None, Value::None])?[0]);
            }
        } else {
            let count = ops::to_index(vm, &ops::to_int(vm, how)?)?;
            ensure!(count > 0, Value, "the number of pieces must be positive");
            let count = count as usize;
            cuts = vm.budget.try_vec(count)?;
            cuts.extend((1..count).map(|number| Some((number * (len / count) + number.min(len % count)) as isize)));
        }
        let mut pieces = vm.budget.try_vec(cuts.len() + 1)?;
        let mut start = None;
        for stop in cuts.into_iter().chain([None]) {
            vm.budget.step()?;
            let range = resolve_slice([start, stop, None], len)?;
            pieces.push(ary.view_with(|layout| layout.slice_axis(axis, range))?);
            start = stop;
        }
        Ok(pieces)
    }

    /// For `r_` and `c_`: joins the entries, of which a slice stands for `points` of it. Each first gets `ndmin` axes,
    /// with its own from `place` on.
    #[signature("numpy._native.join_entries(entries, points, axis, ndmin, place)")]
    fn join_entries(
        vm: &Vm,
        entries: &Value,
        points: &Value,
        axis: isize,
        ndmin: isize,
        place: isize,
    ) -> Result<Array> {
        let operand = |entry: &Value| match entry {
            Value::Slice(_) => Operand::new(vm, &vm.call(points, std::slice::from_ref(entry))?)?.settle(vm),
            _ => Operand::new(vm, entry),
        };
        let operands = vm.collect(entries)?.iter().map(operand).collect::<Result<Vec<_>>>()?;
        ensure!(ndmin <= MAX_DIMS as isize, Value, "an array can have at most {MAX_DIMS} dimensions");
        let dtype = result_type(operands.iter().map(Operand::operand_type));
        let part = |operand: Operand| {
            let part = np::to_array(vm, &operand.into_value(), Some(dtype))?;
            let added = ndmin.saturating_sub(part.ndim() as isize);
            if added <= 0 {
                return Ok(part);
            }
            let before = if place >= 0 { place } else { place + added + 1 };
            Ok(part.view_with(|layout| {
                (0..added).for_each(|number| layout.insert_axis(if number < before { 0 } else { layout.ndim() }));
            })?)
        };
        join(vm, &operands.into_iter().map(part).collect::<Result<Vec<_>>>()?, axis)
    }
);
