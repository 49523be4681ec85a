//! The registers of all the plans that are running in an engine.
//!
//! A callee's follow its caller's, so native code reaches both from one address.

use std::cell::{Cell, RefCell};

use crate::budget::Luxury;
use crate::jit::charge_if_ample;
use crate::platform::memory::{HUGE_PAGES_FROM, Pages};
use crate::runtime::anatomy::tag;
use crate::runtime::{Value, Vm};

/// The registers that are kept free after a kernel's own.
pub const ROOM_FOR_CALLEES: usize = 400;
const FEWEST_REGISTERS: usize = 2048;
/// A huge page would be resident as a whole.
const MOST_REGISTERS: usize = HUGE_PAGES_FROM / size_of::<Value>() - 1;
/// An entry takes more of the thread's stack than the tree's call, so deeper recursion is left to the tree.
const MOST_ENTRIES: u32 = 1000;

const _: () = assert!(tag::UNBOUND == 0, "fresh pages must hold valid values");

/// Addresses for all the registers. Only those that are charged for are touched.
struct Block {
    _pages: Pages,
    start: *mut Value,
    charges: Vec<Luxury>,
}

#[derive(Default)]
pub struct Stack {
    block: RefCell<Option<Block>>,
    entries: Cell<u32>,
    /// The free part of those that are charged for.
    pub(super) top: Cell<*mut Value>,
    end: Cell<*mut Value>,
}

/// Puts a stack back as it was, also in a panic.
struct Mark<'a>(&'a Stack, *mut Value);

impl Drop for Mark<'_> {
    #[inline]
    fn drop(&mut self) {
        let Self(stack, top) = *self;
        stack.entries.update(|entries| entries - 1);
        stack.top.set(top);
    }
}

impl Stack {
    /// The address of the word that tells where the free registers end.
    pub fn end_address(&self) -> usize {
        self.end.as_ptr().expose_provenance()
    }

    #[inline]
    pub(super) fn room(&self) -> usize {
        (self.end.get().addr() - self.top.get().addr()) / size_of::<Value>()
    }

    /// Lends `work` the registers of a kernel, unless there is no memory for them. They start with any values that own
    /// nothing.
    #[inline]
    pub fn window<R>(&self, vm: &Vm, len: usize, work: impl FnOnce(&mut [Value]) -> R) -> Option<R> {
        if self.entries.get() == MOST_ENTRIES {
            return None;
        }
        if self.room() < len + ROOM_FOR_CALLEES {
            self.grow(vm, len + ROOM_FOR_CALLEES)?;
        }
        self.entries.update(|entries| entries + 1);
        let _mark = Mark(self, self.top.get());
        self.next_window(len, work)
    }

    #[cold]
    fn grow(&self, vm: &Vm, least: usize) -> Option<()> {
        let mut block = self.block.borrow_mut();
        if block.is_none() {
            let mut pages = Pages::new(MOST_REGISTERS * size_of::<Value>()).ok()?;
            let start = pages.bytes_mut().as_mut_ptr().cast();
            *block = Some(Block { _pages: pages, start, charges: Vec::new() });
            self.top.set(start);
            self.end.set(start);
        }
        let block = block.as_mut()?;
        let charged = (self.end.get().addr() - block.start.addr()) / size_of::<Value>();
        let more = Some(charged.max(least).max(FEWEST_REGISTERS).min(MOST_REGISTERS - charged))
            .filter(|&more| more >= least)?;
        block.charges.push(charge_if_ample(vm, more * size_of::<Value>()).ok()?);
        self.end.update(|end| end.wrapping_add(more));
        Some(())
    }

    /// As [`Self::window`], for those that follow the last at once. Native code may have filled them.
    #[inline]
    pub fn next_window<R>(&self, len: usize, work: impl FnOnce(&mut [Value]) -> R) -> Option<R> {
        let start = Some(self.top.get()).filter(|top| !top.is_null() && self.room() >= len)?;
        self.top.set(start.wrapping_add(len));
        // SAFETY: they lie in the block, above all other windows, and the top stays past them until `work` has returned.
        let registers = unsafe { std::slice::from_raw_parts_mut(start, len) };
        let result = work(registers);
        registers.iter_mut().filter(|register| register.is_counted()).for_each(|register| register.set(Value::Unbound));
        self.top.set(start);
        Some(result)
    }
}
