//! Elementwise work on large arrays that waits for the rest of its expression.
//!
//! Invariants:
//! - Work that has not run is held by a [`Pending`], which [`Vm::before_write`] can see. An [`Expr`] leaves it only to
//!   run, or to join another `Pending`, and no script code runs meanwhile.
//! - A [`Value::Pending`] goes only from one node of an expression to the next: to an operator, a
//!   built-in or an assignment into an array. Anything else gets its settled value, so it is never stored.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use super::{Result, Value, Vm};
use crate::array::{Array, Layout};
use crate::kernels::elementwise::Expr;

pub struct Pending {
    layout: Layout,
    state: RefCell<State>,
    /// The result again, to be lent as a value.
    value: OnceCell<Value>,
    is_claimed: Cell<bool>,
}

enum State {
    Waiting(Expr),
    Done(Array),
}

impl Pending {
    /// That of the result.
    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn is_on_gpu(&self) -> bool {
        match &*self.state.borrow() {
            State::Waiting(work) => work.is_on_gpu(),
            State::Done(result) => result.is_on_gpu(),
        }
    }

    /// The work or, if it has run, its result.
    pub fn expr(&self) -> Expr {
        match &*self.state.borrow() {
            State::Waiting(work) => work.clone(),
            State::Done(result) => result.into(),
        }
    }

    /// The result. Work that had not run goes on waiting for any other holder, so the array is the caller's alone.
    pub fn run(&self, vm: &Vm) -> Result<Array> {
        match &*self.state.borrow() {
            State::Waiting(work) => vm.evaluate(work),
            State::Done(result) => Ok(result.clone()),
        }
    }

    /// Runs the work once for all holders.
    #[inline(never)]
    pub fn settle(&self, vm: &Vm) -> Result<&Value> {
        let result = self.run(vm)?;
        self.state.replace(State::Done(result.clone()));
        Ok(self.value.get_or_init(|| Value::Array(result)))
    }

    /// Lets the work run inside the next write, which stores it, instead of ahead of that write. The caller must drop
    /// its handle afterwards, so this does nothing if there is another.
    pub fn claim_for_store(self: &Rc<Self>) {
        self.is_claimed.set(Rc::strong_count(self) == 1);
    }

    fn must_run_before_write(&self, array: &Array) -> bool {
        !self.is_claimed.get() && matches!(&*self.state.borrow(), State::Waiting(work) if work.reads(array))
    }
}

impl Value {
    /// This value or, if it is pending, the array that it stands for.
    #[inline(always)]
    pub fn settled(&self, vm: &Vm) -> Result<&Self> {
        if let Self::Pending(pending) = self { pending.settle(vm) } else { Ok(self) }
    }

    #[inline(always)]
    pub fn settle(self, vm: &Vm) -> Result<Self> {
        if let Self::Pending(pending) = &self { pending.settle(vm).cloned() } else { Ok(self) }
    }
}

impl Vm {
    pub fn defer(&self, work: Expr) -> Rc<Pending> {
        let pending = Rc::new(Pending {
            layout: work.layout().into_owned(),
            state: RefCell::new(State::Waiting(work)),
            value: OnceCell::new(),
            is_claimed: Cell::new(false),
        });
        let mut waiting = self.pending.borrow_mut();
        waiting.retain(|other| other.strong_count() > 0);
        waiting.push(Rc::downgrade(&pending));
        pending
    }

    /// Must be called before any change to `array`'s elements or layout.
    #[inline]
    pub fn before_write(&self, array: &Array) -> Result<()> {
        if array.is_watched() { self.release_watchers(array) } else { Ok(()) }
    }

    fn release_watchers(&self, array: &Array) -> Result<()> {
        let waiting: Vec<_> = self.pending.borrow().iter().filter_map(Weak::upgrade).collect();
        for pending in waiting.iter().filter(|pending| pending.must_run_before_write(array)) {
            pending.settle(self)?;
        }
        (self.hooks.before_watched_write)(self, array)
    }
}
