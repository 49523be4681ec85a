//! A call stack apart from the thread's own. It grows toward lower addresses.

use std::io;
use std::ops::Range;

use corosensei::stack::{DefaultStack, Stack as _};

pub struct Stack(DefaultStack);

impl Stack {
    /// It takes address space only: a page costs memory once it is touched.
    pub fn new(bytes: usize) -> io::Result<Self> {
        DefaultStack::new(bytes).map(Self)
    }

    #[inline]
    pub fn addresses(&self) -> Range<usize> {
        self.0.limit().get()..self.0.base().get()
    }

    /// Calls `work` on this stack, in the same thread. A panic passes through.
    #[inline]
    pub fn run<R>(&mut self, work: impl FnOnce() -> R) -> R {
        corosensei::on_stack(&mut self.0, work)
    }
}

/// An address in the caller's frame, on whichever stack is in use.
#[inline(always)]
pub fn position() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}
