//! Numbers that are too wide for a value's one word.
//!
//! They are made by conversions that have no budget at hand and cannot fail. So each is charged to the budget whose
//! call the thread is in, and the next poll refuses what was too much.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Budget, Charge};

thread_local! {
    /// Set only during a call into an engine, so it never keeps a part of one that moves to another thread.
    static RUNNING: RefCell<Option<Rc<Budget>>> = const { RefCell::new(None) };
}

pub struct Boxed<T> {
    number: T,
    _charge: Option<Charge>,
}

impl<T> Boxed<T> {
    pub const NUMBER_OFFSET: usize = std::mem::offset_of!(Self, number);

    #[inline(always)]
    pub fn new(number: T) -> Rc<Self> {
        // Unlike `Rc::new`, this builds it on the heap. Copying what was just written would stall.
        Rc::new_cyclic(|_| Self { number, _charge: running().map(|budget| budget.charge_on_trust(size_of::<Self>())) })
    }
}

impl<T: Copy> Boxed<T> {
    #[inline]
    pub fn get(&self) -> T {
        self.number
    }
}

/// A thread that is ending charges nothing.
#[inline(always)]
fn running() -> Option<Rc<Budget>> {
    RUNNING.try_with(|running| running.borrow().clone()).ok().flatten()
}

#[inline]
fn replace_running(budget: Option<Rc<Budget>>) -> Option<Rc<Budget>> {
    RUNNING.try_with(|running| running.replace(budget)).ok().flatten()
}

/// Until it is dropped, a budget is the one that pays on this thread. It holds the one that did before.
pub struct Running(Option<Rc<Budget>>);

impl Budget {
    #[inline]
    pub fn pay_for_boxes(self: &Rc<Self>) -> Running {
        Running(replace_running(Some(Rc::clone(self))))
    }
}

impl Drop for Running {
    #[inline]
    fn drop(&mut self) {
        replace_running(self.0.take());
    }
}
