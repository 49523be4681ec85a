//! References to a script's values that a host can keep.
//!
//! The engine holds the values, by number. A handle has only the number, so it can go to any thread.

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::exchange::{FromValue, IntoValue};
use crate::budget::fault;
use crate::runtime::{Dict, Result, Value, Vm};

/// Keeps any value of a script's alive, and gives that very value back to its engine. In another engine it is a
/// [`Value`](crate::ErrorKind::Value) error.
///
/// A handle may go to any thread, and may outlive its engine. When the last clone is dropped, the engine lets go of the
/// value at its next call or [`trim`](crate::Engine::trim). Two handles are equal if one is a clone of the other, or if
/// they lead to one object, which a number or a string is not.
///
/// ```
/// use arrlang::{Engine, Handle};
///
/// let mut engine = Engine::new();
/// let generator: Handle = engine.eval("random.default_rng(0)")?;
/// let roll: i64 = engine.call_method(&generator, "integers", (1, 7))?;
/// assert!((1..7).contains(&roll));
/// # Ok::<(), arrlang::Error>(())
/// ```
#[derive(Clone)]
pub struct Handle(Arc<Claim>);

struct Claim {
    desk: Arc<Desk>,
    number: i64,
    /// The value's, if it has one. No other value has it while this lives.
    address: Option<usize>,
}

/// Where an engine's handles are given back. Its address tells engines apart.
#[derive(Default)]
struct Desk {
    returned: Mutex<Vec<i64>>,
    /// Spares the engine the lock. It changes only under that.
    has_returns: AtomicBool,
}

impl Desk {
    fn returned(&self) -> MutexGuard<'_, Vec<i64>> {
        self.returned.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take_return(&self) -> Option<i64> {
        let mut returned = self.returned();
        let number = returned.pop();
        self.has_returns.store(!returned.is_empty(), Relaxed);
        number
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let mut returned = self.desk.returned();
        returned.push(self.number);
        self.desk.has_returns.store(true, Relaxed);
    }
}

/// The values that an engine holds for its host.
#[derive(Default)]
struct Held {
    desk: Arc<Desk>,
    values: OnceCell<Dict>,
    issued: Cell<i64>,
}

/// Lets go of the values whose handles have been dropped, and tells whether there were any.
#[inline]
pub(super) fn release_dropped(vm: &Vm) -> bool {
    let held = Held::of(vm).filter(|held| held.desk.has_returns.load(Relaxed));
    held.inspect(|held| held.release(vm)).is_some()
}

/// Gives back the room that dropped handles took.
pub(super) fn shrink(vm: &Vm) {
    if let Some(held) = Held::of(vm) {
        held.desk.returned().shrink_to_fit();
        held.values.get().inspect(|values| values.retain(|_| true));
    }
}

impl Held {
    /// `None` until the first handle is made.
    #[inline]
    fn of(vm: &Vm) -> Option<&Self> {
        vm.held.get()?.downcast_ref()
    }

    fn release(&self, vm: &Vm) {
        // Dropping a value may drop a host's object, and the handles in that.
        while self.desk.has_returns.load(Relaxed)
            && let Some((values, number)) = self.values.get().zip(self.desk.take_return())
        {
            // The search for an integer cannot fail.
            let _ = values.remove(vm, &Value::Int(number));
        }
    }
}

impl FromValue for Handle {
    fn from_value(vm: &Vm, value: &Value) -> Result<Self> {
        vm.held.get_or_init(|| Box::new(Held::default()));
        let held = Held::of(vm).unwrap_or_else(|| unreachable!("only this module sets what an engine holds"));
        held.release(vm);
        let values = match held.values.get() {
            Some(values) => values,
            None => Dict::new(vm).map(|values| held.values.get_or_init(|| values))?,
        };
        let number = held.issued.replace(held.issued.get() + 1);
        values.insert(vm, Value::Int(number), value.copy())?;
        Ok(Self(Arc::new(Claim { desk: Arc::clone(&held.desk), number, address: value.address() })))
    }
}

impl IntoValue for &Handle {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        let own = Held::of(vm).filter(|held| Arc::ptr_eq(&held.desk, &self.0.desk));
        let value = match own.and_then(|held| held.values.get()) {
            Some(values) => values.get(vm, &Value::Int(self.0.number))?,
            None => None,
        };
        Ok(value.ok_or_else(|| fault!(Value, "this handle belongs to another engine"))?)
    }
}

impl IntoValue for Handle {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        (&self).into_value(vm)
    }
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        let (own, other) = (&self.0, &other.0);
        let is_same_object = own.address.is_some() && own.address == other.address;
        Arc::ptr_eq(&own.desk, &other.desk) && (own.number == other.number || is_same_object)
    }
}

impl Eq for Handle {}

impl fmt::Debug for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Handle").field(&self.0.number).finish()
    }
}
