//! An iteration in progress, as values in registers.
//!
//! A cursor is a source, a position and a count of the items that are left. The source of a range is its step, and that
//! of a list, a tuple or an array is itself. Any other iteration is wrapped in an object. A loop over `zip(...)` or
//! `enumerate(...)` has two cursors, of which the second is unbound unless the call gave pairs.

use std::cell::RefCell;

use super::plan::Op;
use crate::budget::{Holder, Tracer};
use crate::runtime::{Iter, Native, Result, Value, Vm, types};

pub const SIZE: usize = 3;

/// Whether an operation changes its argument at this place.
pub fn advances(op: &Op, place: usize) -> bool {
    matches!(op, Op::Next { .. }) && !place.is_multiple_of(SIZE)
}

struct Wrapped(RefCell<Iter>);

impl Native for Wrapped {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

pub fn store(vm: &Vm, iter: Iter, cursors: &mut [Value]) -> Result<()> {
    let (first, second) = cursors.split_at_mut(SIZE);
    match iter {
        Iter::Pairs(sources) if !second.is_empty() => {
            let [left, right] = *sources;
            store_one(vm, left, first)?;
            store_one(vm, right, second)
        }
        _ => {
            second.iter_mut().for_each(|register| register.set(Value::Unbound));
            store_one(vm, iter, first)
        }
    }
}

fn store_one(vm: &Vm, iter: Iter, cursor: &mut [Value]) -> Result<()> {
    let (source, position, left) = match iter {
        Iter::Count { next, step, left } => (Value::Int(step), next, left as i64),
        Iter::List(list, index) => (Value::List(list), index as i64, 0),
        Iter::Tuple(tuple, index) => (Value::Tuple(tuple), index as i64, 0),
        Iter::Array(array, index) => (Value::Array(array), index as i64, 0),
        // The tree needs no memory for it, so it must not be what passes a limit.
        other => (vm.budget.exempt(|| vm.object(&types::ITERATOR, Wrapped(RefCell::new(other))))?, 0, 0),
    };
    cursor[0].set(source);
    cursor[1].set(Value::Int(position));
    cursor[2].set(Value::Int(left));
    Ok(())
}

/// The iteration that the cursors stand for. They must not be used again.
pub fn take(cursors: &[Value]) -> Iter {
    let one = |cursor: &[Value]| match cursor[0].downcast::<Wrapped>() {
        Some(wrapped) => wrapped.0.replace(Iter::Done),
        None => unwrapped(cursor),
    };
    match pair(cursors) {
        true => Iter::Pairs(Box::new([one(cursors), one(&cursors[SIZE..])])),
        false => one(cursors),
    }
}

/// Whether there are two.
pub fn pair(cursors: &[Value]) -> bool {
    cursors.get(SIZE).is_some_and(|source| !source.is_unbound())
}

fn unwrapped(cursor: &[Value]) -> Iter {
    let [position, left] = [1, 2].map(|at| cursor[at].as_int().unwrap_or_default());
    match &cursor[0] {
        &Value::Int(step) => Iter::Count { next: position, step, left: left as u64 },
        Value::List(list) => Iter::List(list.clone(), position as usize),
        Value::Tuple(tuple) => Iter::Tuple(tuple.clone(), position as usize),
        Value::Array(array) => Iter::Array(array.clone(), position as usize),
        _ => Iter::Done,
    }
}

fn next_of_one(vm: &Vm, cursor: &mut [Value], spares_tuple: bool) -> Result<Option<Value>> {
    if let Some(Wrapped(iter)) = cursor[0].downcast() {
        let mut iter = iter.borrow_mut();
        if !(spares_tuple && iter.gives_pairs()) {
            return iter.next(vm);
        }
        let mut pair = None;
        iter.next_pair(vm, |first, second| pair = Some(vm.pair(first, second)))?;
        return pair.transpose();
    }
    let mut iter = unwrapped(cursor);
    let item = iter.next(vm)?;
    if item.is_some() {
        store_one(vm, iter, cursor)?;
    }
    Ok(item)
}

/// As [`Iter::next`] or, if the tree `spares_tuple`, with the steps of [`Iter::next_pair`].
pub fn next(vm: &Vm, cursors: &mut [Value], spares_tuple: bool) -> Result<Option<Value>> {
    if !pair(cursors) {
        return next_of_one(vm, cursors, spares_tuple);
    }
    if !spares_tuple {
        vm.budget.step()?;
    }
    let Some(first) = next_of_one(vm, cursors, false)? else { return Ok(None) };
    let Some(second) = next_of_one(vm, &mut cursors[SIZE..], false)? else { return Ok(None) };
    vm.pair(first, second).map(Some)
}
