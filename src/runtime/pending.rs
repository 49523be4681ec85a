//! Elementwise work on large arrays that waits for the rest of its expression.
//!
//! Invariants:
//! - A [`Value::Pending`] goes only from one node of an expression to the next: to an operator, a
//!   built-in or an assignment into an array. Anything else gets its settled value, so it is never stored.
//! - Before an array is written to, the work that has yet to read its buffer runs.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::{Result, Value, Vm};
use crate::array::Array;
use crate::kernels::elementwise::{Expr, evaluate};

pub struct Pending {
    /// `None` once it has run.
    work: RefCell<Option<Expr>>,
    result: OnceCell<Value>,
}

impl Pending {
    /// The work, unless it has run.
    pub fn work(&self) -> Option<Expr> {
        self.work.borrow().clone()
    }

    #[inline(never)]
    fn settle(&self, vm: &Vm) -> Result<&Value> {
        let result = self.work().map(|work| evaluate(&vm.context, &work)).transpose()?;
        self.work.take();
        Ok(self.result.get_or_init(|| result.map_or(Value::None, Value::Array)))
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
    pub fn defer(&self, work: Expr) -> Value {
        let pending = Rc::new(Pending { work: RefCell::new(Some(work)), result: OnceCell::new() });
        let mut waiting = self.pending.borrow_mut();
        waiting.retain(|other| other.strong_count() > 0);
        waiting.push(Rc::downgrade(&pending));
        Value::Pending(pending)
    }

    /// Must be called before any change to `array`'s elements or layout. The work that is about to
    /// be stored must already have left its [`Pending`], or it runs here and is not fused.
    #[inline]
    pub fn before_write(&self, array: &Array) -> Result<()> {
        if array.is_watched() { self.release_watchers(array) } else { Ok(()) }
    }

    fn release_watchers(&self, array: &Array) -> Result<()> {
        let waiting: Vec<_> = self.pending.borrow().iter().filter_map(std::rc::Weak::upgrade).collect();
        waiting.iter().try_for_each(|pending| pending.settle(self).map(drop))?;
        (self.hooks.keep_saved)(array)
    }
}
