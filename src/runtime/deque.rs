//! The items of a `collections.deque`.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::{Result, Value, Vm};
use crate::budget::{Charge, Holder, Tracer, expecting_refusal, out_of_memory};

pub struct Deque {
    items: RefCell<VecDeque<Value>>,
    pub max_len: Cell<Option<usize>>,
    /// Counts the edits, so that an iterator can tell that there was one.
    edits: Cell<u64>,
    charge: Charge,
}

impl Deque {
    pub(super) fn new(vm: &Vm) -> Result<Self> {
        let charge = vm.budget.charge(0)?;
        Ok(Self { items: RefCell::default(), max_len: Cell::new(None), edits: Cell::new(0), charge })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items.borrow().len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.items.borrow().get(index).map(Value::copy)
    }

    /// Does nothing if there is no such item. As in CPython, it does not count as an edit.
    pub fn set(&self, index: usize, value: Value) {
        if let Some(item) = self.items.borrow_mut().get_mut(index) {
            item.set(value);
        }
    }

    #[inline]
    pub fn edits(&self) -> u64 {
        self.edits.get()
    }

    /// Lends the items to `change`, which may add up to `more` and must not run script code.
    #[inline]
    pub fn edit<R>(&self, more: usize, change: impl FnOnce(&mut VecDeque<Value>) -> R) -> Result<R> {
        let mut items = self.items.borrow_mut();
        if items.capacity() - items.len() < more {
            self.grow(&mut items, more)?;
        }
        self.edits.update(|edits| edits + 1);
        Ok(change(&mut items))
    }

    #[cold]
    fn grow(&self, items: &mut VecDeque<Value>, more: usize) -> Result<()> {
        const LEAST_ROOM: usize = 4;
        let room = (items.len() + more).max(2 * items.capacity()).max(LEAST_ROOM);
        let bytes = room.saturating_mul(size_of::<Value>());
        self.charge.resize(bytes)?;
        Ok(expecting_refusal(|| items.try_reserve_exact(room - items.len())).map_err(|_| out_of_memory(bytes))?)
    }

    /// Removes every item, and frees their room.
    pub fn clear(&self) -> Result<()> {
        drop(self.edit(0, std::mem::take)?);
        Ok(self.charge.resize(0)?)
    }
}

impl Holder for Deque {
    fn trace(&self, tracer: &mut Tracer) {
        self.items.try_borrow().iter().flat_map(|items| items.iter()).for_each(|item| item.trace(tracer));
    }

    fn sever(&self) {
        drop(self.items.take());
    }
}
