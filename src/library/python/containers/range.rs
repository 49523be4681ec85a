//! `range` and `slice`.

use crate::library::prelude::*;

/// One too large for `i128` is left for [`Range::new`] to refuse.
fn bound(vm: &Vm, value: &Value) -> Result<i128> {
    match value {
        Value::Int(x) | Value::NpInt(x) => Ok((*x).into()),
        _ => Ok(ops::to_bigint(vm, value)?.try_into().unwrap_or(i128::MAX)),
    }
}

fn position(vm: &Vm, range: &Range, value: &Value) -> Result<Option<i128>> {
    if ops::try_index(vm, value)?.is_some() {
        return Ok(range.position(bound(vm, value)?));
    }
    let mut items = Iter::range(range);
    while let Some(item) = items.next(vm)? {
        if vm.equal(&item, value)? {
            return Ok(range.position(bound(vm, &item)?));
        }
    }
    Ok(None)
}

builtins! {
    /// The integers from `start` up to but not including `stop`. One argument is the stop, from 0.
    ///
    /// >>> list(range(1, 8, 3))
    /// [1, 4, 7]
    "range.__new__(start, stop=..., step=1, /)"
    fn new(vm, start: &Value, stop: Given<&Value>, step: &Value) -> Result<Value> {
        let (start, stop) = match stop.0 {
            Some(stop) => (bound(vm, start)?, bound(vm, stop)?),
            None => (0, bound(vm, start)?),
        };
        Range::new(start, stop, bound(vm, step)?).map(Value::from)
    }

    /// Where the range begins.
    "range.start"
    fn start(_vm, range: &Range) -> Result<i128> {
        Ok(range.start)
    }

    /// The bound that the range does not reach.
    "range.stop"
    fn stop(_vm, range: &Range) -> Result<i128> {
        Ok(range.stop)
    }

    /// The distance from each item to the next.
    "range.step"
    fn step(_vm, range: &Range) -> Result<i128> {
        Ok(range.step)
    }

    /// The position of the value in the range.
    "range.index(self, value, /)"
    fn index(vm, range: &Range, value: &Value) -> Result<i128> {
        Ok(position(vm, range, value)?.ok_or_else(|| fault!(Value, "the value is not in the range"))?)
    }

    /// 1 if the value is in the range, or else 0.
    "range.count(self, value, /)"
    fn count(vm, range: &Range, value: &Value) -> Result<usize> {
        Ok(position(vm, range, value)?.is_some().into())
    }

    /// What `start:stop:step` means in a subscript. One argument is the stop.
    ///
    /// >>> 'abcd'[slice(1, 3)]
    /// 'bc'
    "slice.__new__(start, stop=..., step=None, /)"
    fn new_slice(vm, start: &Value, stop: Given<&Value>, step: &Value) -> Result<Value> {
        vm.slice(stop.0.map_or([&Value::None, start, step], |stop| [start, stop, step]).map(Value::copy))
    }

    /// What stands before the first colon.
    "slice.start"
    fn slice_start(_vm, slice: &Slice) -> Result<Value> {
        Ok(slice.parts[0].copy())
    }

    /// What stands after the first colon.
    "slice.stop"
    fn slice_stop(_vm, slice: &Slice) -> Result<Value> {
        Ok(slice.parts[1].copy())
    }

    /// What stands after the second colon.
    "slice.step"
    fn slice_step(_vm, slice: &Slice) -> Result<Value> {
        Ok(slice.parts[2].copy())
    }

    /// The arguments of the `range` of the positions that the slice picks from `length` items.
    ///
    /// >>> slice(None, None, -1).indices(3)
    /// (2, -1, -1)
    "slice.indices(self, length, /)"
    fn indices(vm, slice: &Slice, length: &Value) -> Result<(i128, i128, i128)> {
        let length = bound(vm, length)?;
        ensure!(length >= 0, Value, "the length cannot be negative");
        let picked = ops::get_item(vm, &Range::new(0, length, 1)?.into(), &vm.slice(slice.parts.clone())?)?;
        <&Range>::from_arg(vm, &picked).map(|range| (range.start, range.stop, range.step))
    }
}
