//! Copies and drops values in line. It is most of what the evaluator does, and `clone` and `drop` each cost a call and a
//! jump table for it.
#![allow(unsafe_code)]

use std::cell::{RefCell, UnsafeCell};
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ops::Deref;
use std::rc::Rc;

use super::{Function, Value};
use crate::budget::{Budget, Holder, Tracer};

/// The payload of a value that is on the heap.
trait Handle {
    fn owners(&self) -> usize;
}

impl<T> Handle for Rc<T> {
    #[inline(always)]
    fn owners(&self) -> usize {
        Self::strong_count(self)
    }
}

/// Evaluates `$body` on the payload of a value that is on the heap, and `$otherwise` for one that owns nothing. Where
/// the arms compile to the same code, what is left of the match is one comparison.
macro_rules! with_handle {
    ($value:expr, |$handle:ident| $body:expr, else $otherwise:expr) => {
        with_handle!(@arms $value, $handle, $body, $otherwise,
            NpWide BigInt Complex Str Array Tuple List Dict Set Range Slice Pending Function Method Class Instance Module
            Object Cell)
    };
    (@arms $value:expr, $handle:ident, $body:expr, $otherwise:expr, $($variant:ident)*) => {
        match $value {
            $(Value::$variant($handle) => $body,)*
            Value::Unbound | Value::None | Value::False | Value::True | Value::Ellipsis | Value::NotImplemented
            | Value::Int(_) | Value::NpInt(_) | Value::Float(_) | Value::NpFloat(_) | Value::NpNarrow(_)
            | Value::DType(_) | Value::Type(_) | Value::Builtin(_) | Value::Ufunc(_) => $otherwise,
        }
    };
}

impl Value {
    /// How many share the value, if it is on the heap.
    #[inline(always)]
    pub(super) fn owners(&self) -> Option<usize> {
        with_handle!(self, |handle| Some(handle.owners()), else None)
    }

    /// `clone`, in line.
    #[inline(always)]
    pub fn copy(&self) -> Self {
        match self.owners() {
            None => {}
            // `Rc` does the same. Testing it here spares each variant its own test, so that they compile alike.
            Some(usize::MAX) => std::process::abort(),
            Some(_) => with_handle!(self, |handle| std::mem::forget(handle.clone()), else {}),
        }
        // SAFETY: the payload is `Copy`, or else a counted pointer. That has just been cloned and the clone forgotten,
        // which leaves one count for this copy to own.
        unsafe { std::ptr::read(self) }
    }

    /// The function that it is, or else itself. A `match` that moves the payload out would still call the drop.
    #[inline(always)]
    pub fn into_function(self) -> Result<Rc<Function>, Self> {
        let value = ManuallyDrop::new(self);
        match &*value {
            // SAFETY: `value` is never dropped, so its payload is read out just this once.
            Self::Function(function) => Ok(unsafe { std::ptr::read(function) }),
            _ => Err(ManuallyDrop::into_inner(value)),
        }
    }

    /// `drop`, with no call unless this is the last owner.
    #[inline(always)]
    pub fn release(self) {
        self.release_with(drop_apart);
    }

    /// Releases an item of a container that is being dropped, to any depth.
    #[inline(always)]
    pub fn release_from(&mut self, budget: &Budget) {
        std::mem::take(self).release_with(|last| drop_nested(last, budget));
    }

    #[inline(always)]
    fn release_with(self, drop_last: impl FnOnce(Self)) {
        let value = ManuallyDrop::new(self);
        match value.owners() {
            None => {}
            Some(1) => drop_last(ManuallyDrop::into_inner(value)),
            // SAFETY: `value` is never dropped, so its payload is read out just this once.
            Some(_) => with_handle!(&*value, |handle| drop(unsafe { std::ptr::read(handle) }), else {}),
        }
    }
}

/// `Rc::new(make())`, with the value written straight to the heap and not copied there.
#[inline(always)]
pub(super) fn on_heap<T>(make: impl FnOnce() -> T) -> Rc<T> {
    let mut place = Rc::new(MaybeUninit::uninit());
    // SAFETY: `place` is the only handle, and its value is written before it is assumed to be there.
    unsafe {
        Rc::get_mut(&mut place).unwrap_unchecked().write(make());
        place.assume_init()
    }
}

#[inline(never)]
fn drop_apart(value: Value) {
    drop(value);
}

#[inline(never)]
fn drop_nested(value: Value, budget: &Budget) {
    budget.drop_nested(value);
}

/// A copy of one of `values`, with no write to their borrow flag. It is unbound if there is none at `place`.
#[inline(always)]
pub(super) fn copy_at<T: Deref<Target = [Value]> + Plain>(values: &RefCell<T>, place: usize) -> Value {
    // SAFETY: the reference ends here, and neither a plain row nor `copy` runs code that could borrow the cell.
    match unsafe { values.try_borrow_unguarded() } {
        Ok(values) if let Some(value) = values.get(place) => value.copy(),
        _ => Value::Unbound,
    }
}

/// A row of values from the standard library.
pub(super) trait Plain {}
impl Plain for Vec<Value> {}
impl Plain for Box<[Value]> {}

/// A `Cell` that can be read by copying, and so needs no borrow flag.
#[repr(transparent)]
pub struct ValueCell(UnsafeCell<Value>);

impl ValueCell {
    pub const fn new(value: Value) -> Self {
        Self(UnsafeCell::new(value))
    }

    #[inline(always)]
    pub fn get(&self) -> Value {
        // SAFETY: the cell stays on one thread and lends nothing out, and `copy` runs no code that could reach it.
        unsafe { (*self.0.get()).copy() }
    }

    #[inline(always)]
    pub fn is_unbound(&self) -> bool {
        // SAFETY: as in `get`.
        unsafe { (*self.0.get()).is_unbound() }
    }

    #[inline(always)]
    pub fn replace(&self, value: Value) -> Value {
        // SAFETY: as in `get`. The old value is dropped only after the reference has ended.
        unsafe { std::mem::replace(&mut *self.0.get(), value) }
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut Value {
        self.0.get_mut()
    }
}

impl Holder for ValueCell {
    fn trace(&self, tracer: &mut Tracer) {
        // The tracer goes by counts of references, so it must see the value itself and no copy.
        let value = self.replace(Value::Unbound);
        value.trace(tracer);
        self.replace(value).release();
    }
}
