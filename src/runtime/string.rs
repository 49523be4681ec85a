//! Immutable text.

use std::cell::Cell;
use std::hash::BuildHasher;
use std::rc::Rc;

use super::{Result, Value, Vm};
use crate::budget::Charge;

/// A pass over text of this many bytes is no longer a quick step.
const SLOW_FROM: usize = 1 << 20;

#[derive(Clone)]
pub struct Str(Rc<Data>);

struct Data {
    text: Box<str>,
    char_count: usize,
    /// 0 until it is needed.
    hash: Cell<u64>,
    charge: Charge,
}

impl Drop for Data {
    #[inline]
    fn drop(&mut self) {
        if self.text.len() >= SLOW_FROM {
            self.charge.budget().remove_slow_value();
        }
    }
}

/// Never 0, which marks a string that has not been hashed.
pub(super) fn hash_text(text: &str) -> u64 {
    foldhash::fast::FixedState::default().hash_one(text).max(1)
}

impl Str {
    pub fn new(vm: &Vm, text: impl Into<Box<str>>) -> Result<Self> {
        let text = text.into();
        let charge = vm.budget.charge(size_of::<Data>() + text.len())?;
        if text.len() >= SLOW_FROM {
            vm.budget.add_slow_value();
        }
        Ok(Self(Rc::new(Data { char_count: text.chars().count(), text, hash: Cell::new(0), charge })))
    }

    #[inline(always)]
    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Python's `len`: the number of code points.
    pub fn char_count(&self) -> usize {
        self.0.char_count
    }

    /// Where code point number `index` starts, or the end of the text.
    pub fn byte_offset(&self, index: usize) -> usize {
        let is_ascii = self.char_count() == self.len();
        if is_ascii {
            return index.min(self.len());
        }
        self.char_indices().nth(index).map_or(self.len(), |(offset, _)| offset)
    }

    #[inline]
    pub fn hash(&self) -> u64 {
        if self.0.hash.get() == 0 {
            self.0.hash.set(hash_text(self));
        }
        self.0.hash.get()
    }
}

impl std::ops::Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0.text
    }
}

impl PartialEq for Str {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.is(other) || self.0.text == other.0.text
    }
}

impl std::fmt::Display for Str {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.text.fmt(formatter)
    }
}

impl Vm {
    /// Text that may be large should first be built with [`crate::budget::Budget::reserve_text`].
    pub fn str(&self, text: impl Into<Box<str>>) -> Result<Value> {
        Str::new(self, text).map(Value::Str)
    }

    /// The engine's one copy of a name, so that names usually compare by address.
    pub fn intern(&self, name: &str) -> Result<Str> {
        let hash = hash_text(name);
        let mut interned = self.interned.borrow_mut();
        if let Some(known) = interned.find(hash, |known| **known == *name) {
            return Ok(known.clone());
        }
        Ok(interned.insert_unique(hash, Str::new(self, name)?, Str::hash).get().clone())
    }
}
