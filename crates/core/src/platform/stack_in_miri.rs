//! Stands in for `stack.rs` under Miri, which cannot switch stacks, and whose own has no end.

use std::io;
use std::ops::Range;

pub struct Stack;

impl Stack {
    pub fn new(_bytes: usize) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn addresses(&self) -> Range<usize> {
        0..position()
    }

    pub fn run<R>(&mut self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

pub fn position() -> usize {
    usize::MAX
}
