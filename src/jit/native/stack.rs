//! The registers of all the plans that are running in an engine.
//!
//! A callee's follow its caller's, so native code reaches both from one address.

use std::cell::{Cell, RefCell};

use crate::budget::Luxury;
use crate::jit::charge_if_ample;
use crate::runtime::{Value, Vm};

/// The registers that are kept free after a kernel's own.
pub const ROOM_FOR_CALLEES: usize = 400;
const FIRST_CHUNK: usize = 2048;

struct Chunk {
    registers: *mut [Value],
    _charge: Luxury,
}

impl Drop for Chunk {
    fn drop(&mut self) {
        // SAFETY: it came from a box, and no window is in a chunk that is dropped.
        drop(unsafe { Box::from_raw(self.registers) });
    }
}

#[derive(Default)]
pub struct Stack {
    chunks: RefCell<Vec<Chunk>>,
    /// How many of them hold a window.
    used: Cell<usize>,
    /// The free part of the last of those.
    pub(super) top: Cell<*mut Value>,
    end: Cell<*mut Value>,
}

/// Puts a stack back as it was, also in a panic.
struct Mark<'a>(&'a Stack, usize, *mut Value, *mut Value);

impl Drop for Mark<'_> {
    #[inline]
    fn drop(&mut self) {
        let Self(stack, used, top, end) = *self;
        if used == 0 && stack.chunks.borrow().len() > 1 {
            stack.chunks.borrow_mut().truncate(1);
        }
        stack.used.set(used);
        stack.top.set(top);
        stack.end.set(end);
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
        let _mark = Mark(self, self.used.get(), self.top.get(), self.end.get());
        if self.room() < len + ROOM_FOR_CALLEES {
            self.enter_chunk(vm, len + ROOM_FOR_CALLEES)?;
        }
        self.next_window(len, work)
    }

    fn enter_chunk(&self, vm: &Vm, least: usize) -> Option<()> {
        let (mut chunks, number) = (self.chunks.borrow_mut(), self.used.get());
        if chunks.get(number).is_none_or(|chunk| chunk.registers.len() < least) {
            let len = least.max(FIRST_CHUNK << number.min(5));
            let charge = charge_if_ample(vm, len * size_of::<Value>()).ok()?;
            chunks.truncate(number);
            chunks.push(Chunk { registers: Box::into_raw(vec![Value::Unbound; len].into()), _charge: charge });
        }
        let registers = chunks[number].registers;
        self.used.set(number + 1);
        self.top.set(registers.cast());
        self.end.set(registers.cast::<Value>().wrapping_add(registers.len()));
        Some(())
    }

    /// As [`Self::window`], for those that follow the last at once. Native code may have filled them.
    #[inline]
    pub fn next_window<R>(&self, len: usize, work: impl FnOnce(&mut [Value]) -> R) -> Option<R> {
        let start = Some(self.top.get()).filter(|top| !top.is_null() && self.room() >= len)?;
        self.top.set(start.wrapping_add(len));
        // SAFETY: they lie in a chunk, above all other windows, and the top stays past them until `work` has returned.
        let registers = unsafe { std::slice::from_raw_parts_mut(start, len) };
        let result = work(registers);
        registers.iter_mut().filter(|register| register.is_counted()).for_each(|register| register.set(Value::Unbound));
        self.top.set(start);
        Some(result)
    }
}
