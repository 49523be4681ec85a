//! The methods of `collections.deque` that are quick or reach its items. The others are in `stdlib/`.

use crate::library::prelude::*;
use crate::library::python::iterator::lazy;

from_arg! {
    &'a Deque: |_, value| match value {
        Value::Instance(instance) if let Some(deque) = instance.deque() => Ok(deque),
        _ => expected("a deque", value),
    };
}

#[derive(Clone, Copy)]
enum End {
    Left,
    Right,
}

/// Adds an item, and drops one from the other end if the deque is then too long.
#[inline]
fn push(deque: &Deque, end: End, item: Value) -> Result<()> {
    let is_full = deque.max_len.get() == Some(deque.len());
    let dropped = deque.edit(1, |items| match end {
        End::Left => {
            items.push_front(item);
            items.pop_back_if(|_| is_full)
        }
        End::Right => {
            items.push_back(item);
            items.pop_front_if(|_| is_full)
        }
    })?;
    dropped.unwrap_or_default().release();
    Ok(())
}

#[inline]
fn take(deque: &Deque, end: End) -> Result<Value> {
    ensure!(deque.len() > 0, Index, "pop from an empty deque");
    let taken = deque.edit(0, |items| match end {
        End::Left => items.pop_front(),
        End::Right => items.pop_back(),
    })?;
    Ok(taken.unwrap_or_default())
}

fn push_all(vm: &Vm, own: &Value, end: End, iterable: &Value) -> Result<()> {
    let deque = <&Deque>::from_arg(vm, own)?;
    let source = if own.is(iterable) { &vm.list(vm.collect(iterable)?)? } else { iterable };
    vm.for_each(source, |item| push(deque, end, item))
}

fn position(vm: &Vm, deque: &Deque, index: &Value) -> Result<usize> {
    let Some(index) = ops::try_index(vm, index)? else { return expected("an integer", index) };
    let at = if index < 0 { deque.len().wrapping_add_signed(index) } else { index as usize };
    ensure!(at < deque.len(), Index, "deque index out of range");
    Ok(at)
}

/// An iterator that starts at one end, and fails once the deque has changed.
fn visit(vm: &Vm, own: &Value, start: End) -> Result<Value> {
    let deque = <&Deque>::from_arg(vm, own)?;
    let edits = deque.edits();
    let mut positions = 0..deque.len();
    lazy(vm, &types::ITERATOR, Some(own.clone()), move |vm, own| {
        let Some(source) = &own else { return Ok(None) };
        let deque = <&Deque>::from_arg(vm, source)?;
        ensure!(deque.edits() == edits, Resized, "deque mutated during iteration");
        let next = match start {
            End::Left => positions.next(),
            End::Right => positions.next_back(),
        };
        let item = next.and_then(|at| deque.get(at));
        if item.is_none() {
            *own = None;
        }
        Ok(item)
    })
}

builtins!(
    /// A sequence that is quick to change at both ends, and with `maxlen` drops items from the far one.
    ///
    /// >>> from collections import deque; deque('abc', 2)
    /// deque(['b', 'c'], maxlen=2)
    #[signature("collections.deque.__new__(iterable=..., maxlen=None)")]
    fn new(vm: &Vm, iterable: Given<&Value>, maxlen: Option<isize>) -> Result<Value> {
        let deque = Value::Instance(Instance::new(vm, ClassRef::Native(&types::DEQUE), &[])?);
        init(vm, &deque, iterable, maxlen).map(|()| deque)
    }

    /// Replaces the items and `maxlen`.
    #[signature("collections.deque.__init__(self, /, iterable=..., maxlen=None)")]
    #[effects(Changes)]
    fn init(vm: &Vm, own: &Value, iterable: Given<&Value>, maxlen: Option<isize>) -> Result<()> {
        let deque = <&Deque>::from_arg(vm, own)?;
        ensure!(maxlen.is_none_or(|most| most >= 0), Value, "maxlen cannot be negative");
        deque.max_len.set(maxlen.map(isize::unsigned_abs));
        deque.clear()?;
        iterable.0.map_or(Ok(()), |iterable| push_all(vm, own, End::Right, iterable))
    }

    /// The greatest length, or `None`.
    #[signature("collections.deque.maxlen")]
    fn maxlen(_vm: &Vm, deque: &Deque) -> Result<Option<usize>> {
        Ok(deque.max_len.get())
    }

    /// Adds an item on the right.
    #[signature("collections.deque.append(self, item, /)")]
    #[effects(Changes, PassesOn)]
    fn append(_vm: &Vm, deque: &Deque, item: &Value) -> Result<()> {
        push(deque, End::Right, item.copy())
    }

    /// Adds an item on the left.
    #[signature("collections.deque.appendleft(self, item, /)")]
    #[effects(Changes)]
    fn append_left(_vm: &Vm, deque: &Deque, item: &Value) -> Result<()> {
        push(deque, End::Left, item.copy())
    }

    /// Removes and returns the rightmost item.
    #[signature("collections.deque.pop(self, /)")]
    #[effects(Changes)]
    fn pop(_vm: &Vm, deque: &Deque) -> Result<Value> {
        take(deque, End::Right)
    }

    /// Removes and returns the leftmost item.
    #[signature("collections.deque.popleft(self, /)")]
    #[effects(Changes)]
    fn pop_left(_vm: &Vm, deque: &Deque) -> Result<Value> {
        take(deque, End::Left)
    }

    /// Adds each item on the right.
    #[signature("collections.deque.extend(self, iterable, /)")]
    #[effects(Changes)]
    fn extend(vm: &Vm, own: &Value, iterable: &Value) -> Result<()> {
        push_all(vm, own, End::Right, iterable)
    }

    /// Adds each item on the left, which reverses their order.
    #[signature("collections.deque.extendleft(self, iterable, /)")]
    #[effects(Changes)]
    fn extend_left(vm: &Vm, own: &Value, iterable: &Value) -> Result<()> {
        push_all(vm, own, End::Left, iterable)
    }

    /// Moves `n` items from the right end to the left, or if it is negative the other way.
    #[signature("collections.deque.rotate(self, n=1, /)")]
    #[effects(Changes)]
    fn rotate(_vm: &Vm, deque: &Deque, n: isize) -> Result<()> {
        if deque.len() < 2 {
            return Ok(());
        }
        deque.edit(0, |items| items.rotate_right(n.rem_euclid(items.len() as isize) as usize))
    }

    /// Adds an item before a position.
    #[signature("collections.deque.insert(self, position, item, /)")]
    #[effects(Changes)]
    fn insert(_vm: &Vm, deque: &Deque, position: isize, item: &Value) -> Result<()> {
        ensure!(deque.max_len.get() != Some(deque.len()), Index, "the deque is already at its maximum size");
        deque.edit(1, |items| items.insert(super::list::clamp(position, items.len()), item.copy()))
    }

    /// Reverses the items in place.
    #[signature("collections.deque.reverse(self, /)")]
    #[effects(Changes)]
    fn reverse(_vm: &Vm, deque: &Deque) -> Result<()> {
        deque.edit(0, |items| items.make_contiguous().reverse())
    }

    /// Removes every item.
    #[signature("collections.deque.clear(self, /)")]
    #[effects(Changes)]
    fn clear(_vm: &Vm, deque: &Deque) -> Result<()> {
        deque.clear()
    }

    /// `self[index]`.
    #[signature("collections.deque.__getitem__(self, index, /)")]
    #[effects(GivesBackAny)]
    fn get_item(vm: &Vm, deque: &Deque, index: &Value) -> Result<Option<Value>> {
        Ok(deque.get(position(vm, deque, index)?))
    }

    /// `self[index] = item`.
    #[signature("collections.deque.__setitem__(self, index, item, /)")]
    #[effects(Changes)]
    fn set_item(vm: &Vm, deque: &Deque, index: &Value, item: &Value) -> Result<()> {
        deque.set(position(vm, deque, index)?, item.copy());
        Ok(())
    }

    /// `del self[index]`.
    #[signature("collections.deque.__delitem__(self, index, /)")]
    #[effects(Changes)]
    fn delete_item(vm: &Vm, deque: &Deque, index: &Value) -> Result<()> {
        let at = position(vm, deque, index)?;
        deque.edit(0, |items| items.remove(at)).map(drop)
    }

    /// The number of items.
    #[signature("collections.deque.__len__(self, /)")]
    #[effects(Looks, GivesInt)]
    fn len(_vm: &Vm, deque: &Deque) -> Result<usize> {
        Ok(deque.len())
    }

    /// An iterator from the left.
    #[signature("collections.deque.__iter__(self, /)")]
    fn iter(vm: &Vm, own: &Value) -> Result<Value> {
        visit(vm, own, End::Left)
    }

    /// An iterator from the right.
    #[signature("collections.deque.__reversed__(self, /)")]
    fn reversed(vm: &Vm, own: &Value) -> Result<Value> {
        visit(vm, own, End::Right)
    }

    /// Fails: a deque can change, and so cannot be a key.
    #[signature("collections.deque.__hash__(self, /)")]
    fn hash(_vm: &Vm, own: &Value) -> Result<()> {
        bail!(Type, "unhashable type: '{}'", own.type_name())
    }
);
