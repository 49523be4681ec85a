//! `range` and `slice`.

use num_bigint::BigInt;

use crate::library::prelude::*;

/// An integer is placed by arithmetic. Any other value, such as `2.0`, is compared with each item.
fn position(vm: &Vm, whole: &Value, value: &Value) -> Result<Option<BigInt>> {
    let range = <&Range>::from_arg(vm, whole)?;
    if ops::try_index(vm, value)?.is_some() {
        return Ok(range.position(&ops::to_bigint(vm, value)?));
    }
    let mut items = vm.iterate(whole)?;
    while let Some(item) = items.next(vm)? {
        if vm.equal(&item, value)? {
            return Ok(range.position(&ops::to_bigint(vm, &item)?));
        }
    }
    Ok(None)
}

builtins!(
    /// The integers from `start` up to but not including `stop`. One argument is the stop, from 0.
    ///
    /// >>> list(range(1, 8, 3))
    /// [1, 4, 7]
    #[signature("range.__new__(start, stop=..., step=1, /)")]
    #[effects(Looks)]
    fn new(vm: &Vm, start: BigInt, stop: Given<BigInt>, step: BigInt) -> Result<Value> {
        let range = match stop.0 {
            Some(stop) => Range::new(vm, start, stop, step)?,
            None => Range::new(vm, BigInt::ZERO, start, step)?,
        };
        Ok(range.into())
    }

    /// Where the range begins.
    #[signature("range.start")]
    fn start(_vm: &Vm, range: &Range) -> Result<BigInt> {
        Ok(range.start.clone())
    }

    /// The bound that the range does not reach.
    #[signature("range.stop")]
    fn stop(_vm: &Vm, range: &Range) -> Result<BigInt> {
        Ok(range.stop.clone())
    }

    /// The distance from each item to the next.
    #[signature("range.step")]
    fn step(_vm: &Vm, range: &Range) -> Result<BigInt> {
        Ok(range.step.clone())
    }

    /// The position of the value in the range.
    #[signature("range.index(self, value, /)")]
    #[effects(Looks)]
    fn index(vm: &Vm, range: &Value, value: &Value) -> Result<BigInt> {
        Ok(position(vm, range, value)?.ok_or_else(|| fault!(Value, "the value is not in the range"))?)
    }

    /// 1 if the value is in the range, or else 0.
    #[signature("range.count(self, value, /)")]
    #[effects(Looks)]
    fn count(vm: &Vm, range: &Value, value: &Value) -> Result<usize> {
        Ok(position(vm, range, value)?.is_some().into())
    }

    /// What `start:stop:step` means in a subscript. One argument is the stop.
    ///
    /// >>> 'abcd'[slice(1, 3)]
    /// 'bc'
    #[signature("slice.__new__(start, stop=..., step=None, /)")]
    #[effects(PassesOn)]
    fn new_slice(vm: &Vm, start: &Value, stop: Given<&Value>, step: &Value) -> Result<Value> {
        let parts = match stop.0 {
            Some(stop) => [start, stop, step],
            None => [&Value::None, start, step],
        };
        vm.slice(parts.map(Value::copy))
    }

    /// What stands before the first colon.
    #[signature("slice.start")]
    fn slice_start(_vm: &Vm, slice: &Slice) -> Result<Value> {
        Ok(slice.parts[0].copy())
    }

    /// What stands after the first colon.
    #[signature("slice.stop")]
    fn slice_stop(_vm: &Vm, slice: &Slice) -> Result<Value> {
        Ok(slice.parts[1].copy())
    }

    /// What stands after the second colon.
    #[signature("slice.step")]
    fn slice_step(_vm: &Vm, slice: &Slice) -> Result<Value> {
        Ok(slice.parts[2].copy())
    }

    /// The arguments of the `range` of the positions that the slice picks from `length` items.
    ///
    /// >>> slice(None, None, -1).indices(3)
    /// (2, -1, -1)
    #[signature("slice.indices(self, length, /)")]
    fn indices(vm: &Vm, slice: &Slice, length: BigInt) -> Result<(BigInt, BigInt, BigInt)> {
        ensure!(length >= BigInt::ZERO, Value, "the length cannot be negative");
        let whole = Range::new(vm, BigInt::ZERO, length, BigInt::ONE)?.into();
        let picked = ops::get_item(vm, &whole, &vm.slice(slice.parts.clone())?)?;
        let range = <&Range>::from_arg(vm, &picked)?;
        Ok((range.start.clone(), range.stop.clone(), range.step.clone()))
    }
);
