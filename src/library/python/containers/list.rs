//! `list`, `tuple` and `sorted`.

use std::rc::Rc;

use super::sort;
use crate::library::prelude::*;
use crate::syntax::operator::BinaryOp;

/// A slice bound on a sequence of length `len`.
pub fn clamp(bound: isize, len: usize) -> usize {
    if bound < 0 { len.saturating_add_signed(bound) } else { (bound as usize).min(len) }
}

fn position(vm: &Vm, sequence: &Value, value: &Value, within: std::ops::Range<usize>) -> Result<usize> {
    let item = |at: usize| match sequence {
        Value::List(list) => list.get(at),
        Value::Tuple(tuple) => tuple.get(at).cloned(),
        _ => None,
    };
    for (at, item) in within.map_while(|at| Some((at, item(at)?))) {
        vm.budget.step()?;
        if vm.equal(&item, value)? {
            return Ok(at);
        }
    }
    bail!(Value, "the value is not in the {}", sequence.type_name())
}

fn items_or_empty(vm: &Vm, iterable: Given<&Value>) -> Result<Vec<Value>> {
    match iterable.0 {
        Some(iterable) => vm.collect(iterable),
        None => Ok(Vec::new()),
    }
}

builtins!(
    /// A list of an iterable's items.
    ///
    /// >>> list('ab')
    /// ['a', 'b']
    #[signature("list.__new__(iterable=..., /)")]
    fn new(vm: &Vm, iterable: Given<&Value>) -> Result<Value> {
        vm.list(items_or_empty(vm, iterable)?)
    }

    /// A tuple of an iterable's items.
    #[signature("tuple.__new__(iterable=..., /)")]
    fn new_tuple(vm: &Vm, iterable: Given<&Value>) -> Result<Value> {
        match iterable.0 {
            Some(tuple) if tuple.native_type().is(&types::TUPLE) && tuple.script_class().is_none() => Ok(tuple.clone()),
            _ => vm.tuple(items_or_empty(vm, iterable)?),
        }
    }

    /// Adds one item at the end.
    #[signature("list.append(self, item, /)")]
    #[effects(Changes, PassesOn)]
    fn append(_vm: &Vm, list: &Rc<List>, item: &Value) -> Result<()> {
        list.push(item.copy())
    }

    /// Adds an iterable's items at the end.
    #[signature("list.extend(self, iterable, /)")]
    #[effects(Changes)]
    fn extend(vm: &Vm, list: &Rc<List>, iterable: &Value) -> Result<()> {
        let Value::List(other) = iterable else { return vm.for_each(iterable, |item| list.push(item)) };
        // The items are copied first, since the other list may be this one.
        let more = other.to_vec()?;
        list.edit(more.len(), |items| items.extend(more))
    }

    /// `self += iterable`.
    #[signature("list.__iadd__(self, iterable, /)")]
    #[effects(Changes)]
    fn add_in_place(vm: &Vm, list: &Rc<List>, iterable: &Value) -> Result<Value> {
        // An array's own addition goes first, as it does in CPython.
        if matches!(iterable, Value::Array(_)) {
            return Ok(Value::NotImplemented);
        }
        extend(vm, list, iterable)?;
        Ok(Value::List(Rc::clone(list)))
    }

    /// `self *= count`.
    #[signature("list.__imul__(self, count, /)")]
    #[effects(Changes)]
    fn repeat_in_place(vm: &Vm, list: &Rc<List>, count: &Value) -> Result<Value> {
        let whole = Value::List(Rc::clone(list));
        match ops::binary(vm, BinaryOp::Multiply, &whole, count)? {
            Value::List(repeated) => {
                let repeated = repeated.to_vec()?;
                list.edit(0, |items| *items = repeated)?;
                Ok(whole)
            }
            other => Ok(other),
        }
    }

    /// Puts an item before the one at `index`.
    #[signature("list.insert(self, index, item, /)")]
    #[effects(Changes, PassesOn)]
    fn insert(_vm: &Vm, list: &Rc<List>, index: isize, item: &Value) -> Result<()> {
        list.edit(1, |items| items.insert(clamp(index, items.len()), item.copy()))
    }

    /// Removes and returns the item at `index`.
    ///
    /// >>> [1, 2, 3].pop()
    /// 3
    #[signature("list.pop(self, index=-1, /)")]
    #[effects(Changes)]
    fn pop(_vm: &Vm, list: &Rc<List>, index: isize) -> Result<Value> {
        if index == -1
            && let Some(last) = list.pop()
        {
            return Ok(last);
        }
        let at = if index < 0 { list.len().wrapping_add_signed(index) } else { index as usize };
        ensure!(list.len() > 0, Index, "pop from empty list");
        ensure!(at < list.len(), Index, "pop index out of range");
        list.edit(0, |items| items.remove(at))
    }

    /// Removes the first item that equals the value.
    #[signature("list.remove(self, value, /)")]
    #[effects(Changes)]
    fn remove(vm: &Vm, list: &Rc<List>, value: &Value) -> Result<()> {
        let at = position(vm, &Value::List(Rc::clone(list)), value, 0..usize::MAX)?;
        // A script's `__eq__` may have shortened the list.
        list.edit(0, |items| (at < items.len()).then(|| items.remove(at))).map(drop)
    }

    /// Removes every item.
    #[signature("list.clear(self, /)")]
    #[effects(Changes)]
    fn clear(_vm: &Vm, list: &Rc<List>) -> Result<()> {
        list.edit(0, std::mem::take).map(drop)
    }

    /// A new list of the same items.
    #[signature("list.copy(self, /)")]
    fn copy(vm: &Vm, list: &Rc<List>) -> Result<Value> {
        if list.is_text_column { vm.text_column(list.to_vec()?).map(Value::List) } else { vm.list(list.to_vec()?) }
    }

    /// Turns the order of the items round.
    #[signature("list.reverse(self, /)")]
    #[effects(Changes)]
    fn reverse(_vm: &Vm, list: &Rc<List>) -> Result<()> {
        list.edit(0, |items| items.reverse())
    }

    /// The position of the first item from `start` to `stop` that equals the value.
    ///
    /// >>> [5, 6, 5].index(5, 1)
    /// 2
    #[signature("list.index(self, value, start=0, stop=..., /)")]
    #[also("tuple.index")]
    fn index(vm: &Vm, sequence: &Value, value: &Value, start: &Value, stop: Given<&Value>) -> Result<usize> {
        let len = ops::len(vm, sequence)?;
        let resolve = |bound| match ops::try_index(vm, bound)? {
            Some(at) => Ok(clamp(at, len)),
            None => expected("an integer", bound),
        };
        let start = resolve(start)?;
        let stop = stop.0.map_or(Ok(len), resolve)?;
        position(vm, sequence, value, start..stop)
    }

    /// How many items equal the value.
    #[signature("list.count(self, value, /)")]
    #[also("tuple.count")]
    fn count(vm: &Vm, sequence: &Value, value: &Value) -> Result<usize> {
        let mut count = 0;
        vm.for_each(sequence, |item| {
            count += usize::from(vm.equal(&item, value)?);
            Ok(())
        })?;
        Ok(count)
    }

    /// Puts the items in ascending order, or that of `key(item)`. Equal ones keep their order.
    #[signature("list.sort(self, /, *, key=None, reverse=False)")]
    #[effects(Changes)]
    fn sort_in_place(vm: &Vm, list: &Rc<List>, key: Option<&Value>, reverse: bool) -> Result<()> {
        // The list is empty meanwhile, so any change to it shows.
        let mut sorted = list.edit(0, std::mem::take)?;
        let outcome = match vm.budget.charge(size_of_val(&*sorted)) {
            Ok(_charge) => sort::sort(vm, &mut sorted, key, reverse),
            Err(fault) => Err(fault.into()),
        };
        // The items go back even after a failure.
        let meddled = list.edit(0, |items| std::mem::replace(items, sorted))?;
        outcome?;
        ensure!(meddled.capacity() == 0, Value, "the list was changed while it was sorted");
        Ok(())
    }

    /// A list of the items in ascending order, or that of `key(item)`. Equal ones keep their order.
    ///
    /// >>> sorted([-3, 1, 2], key=abs, reverse=True)
    /// [-3, 2, 1]
    #[signature("sorted(iterable, /, *, key=None, reverse=False)")]
    fn sorted(vm: &Vm, iterable: &Value, key: Option<&Value>, reverse: bool) -> Result<Value> {
        let list = vm.new_list(vm.collect(iterable)?)?;
        sort_in_place(vm, &list, key, reverse)?;
        Ok(Value::List(list))
    }
);
