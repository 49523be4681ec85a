//! Sets. Items keep insertion order, except that integers from 0 up come first and ascend, as
//! programs expect of `list(set(labels))`.

use std::cell::Cell;
use std::rc::Rc;

use super::{Dict, Result, Value, Vm};
use crate::array::Wide;
use crate::budget::{Holder, Tracer};

pub struct Set {
    items: Dict,
    frozen: bool,
    /// Whether a small integer was added since the items were last put in order.
    disordered: Cell<bool>,
}

/// The key by which items are put in order: a whole number from 0 up is its own, and all else ties for last.
fn rank(item: &Value) -> u64 {
    let number = item.as_int().map(Wide::Int).or_else(|| Some(item.as_scalar()?.widen()));
    match (number, item) {
        (Some(Wide::Int(x)), _) if x >= 0 => x as u64,
        (Some(Wide::UInt(x)), _) => x,
        (Some(Wide::Bool(x)), _) => x.into(),
        (_, Value::Float(x) | Value::NpFloat(x)) if x.get() >= 0.0 && x.get().fract() == 0.0 => x.get() as u64,
        _ => u64::MAX,
    }
}

impl Set {
    pub fn new(vm: &Vm, frozen: bool) -> Result<Self> {
        Ok(Self { items: Dict::new(vm)?, frozen, disordered: Cell::new(false) })
    }

    /// Use this and not `Rc::new`, so that a cycle through the set can be freed.
    pub fn share(self) -> Rc<Self> {
        self.items.budget().share(self)
    }

    pub fn is_frozen(&self) -> bool {
        self.frozen
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn contains(&self, vm: &Vm, item: &Value) -> Result<bool> {
        self.items.contains(vm, item)
    }

    pub fn add(&self, vm: &Vm, item: Value) -> Result<()> {
        let before = self.len();
        let is_small = rank(&item) < 8 * (self.len() as u64 + 8);
        self.items.insert(vm, item, Value::None)?;
        if is_small && self.len() > before {
            self.disordered.set(true);
        }
        Ok(())
    }

    /// Whether the item was there.
    pub fn remove(&self, vm: &Vm, item: &Value) -> Result<bool> {
        Ok(self.items.remove(vm, item)?.is_some())
    }

    pub fn clear(&self) -> Result<()> {
        self.items.clear()
    }

    /// The first item at or after `cursor`, which starts at 0 and is moved past it.
    pub fn next_item(&self, cursor: &mut usize) -> Option<Value> {
        if *cursor == 0 && self.disordered.take() {
            self.items.sort_by_rank(rank);
        }
        self.items.next_entry(cursor).map(|(item, _)| item)
    }

    /// The items in order. The set may change between two of them.
    pub fn items(&self) -> impl Iterator<Item = Value> {
        let mut cursor = 0;
        std::iter::from_fn(move || self.next_item(&mut cursor))
    }

    pub(super) fn hash(&self) -> u64 {
        self.items.hash_keys()
    }
}

impl From<Set> for Value {
    fn from(set: Set) -> Self {
        Self::Set(set.share())
    }
}

impl Holder for Set {
    fn trace(&self, tracer: &mut Tracer) {
        self.items.trace(tracer);
    }

    fn sever(&self) {
        Holder::sever(&self.items);
    }
}
