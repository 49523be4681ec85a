//! The values that rules, and the batches of `vmap`, will need. An array is saved by reference, and copied only if
//! it is written to.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::shortcuts::peek;
use super::tape::Tape;
use crate::array::{Array, Order, Watch};
use crate::budget::Charge;
use crate::ops::array::copy;
use crate::runtime::{Result, Value, Vm};

/// Roughly what an `Rc`'s counts, an entry in the map and a place in its list take.
const BOOKKEEPING_BYTES: usize = 12 * size_of::<usize>();

pub enum Kept {
    /// A value that cannot change.
    Fixed(Value),
    /// A scalar that is followed. Nothing writes to it, but `vmap` tells by the watch who holds it.
    Boxed(Watch),
    Array(Rc<Saved>),
    Tuple(Rc<Vec<Kept>>),
}

pub struct Saved {
    array: RefCell<Watch>,
    _charge: Charge,
}

/// By the address of a buffer, what is saved of it.
#[derive(Default)]
pub(super) struct SavedArrays(RefCell<foldhash::HashMap<usize, Vec<Weak<Saved>>>>);

/// The value as it is now, whatever is written to its arrays later.
pub fn keep(vm: &Vm, value: &Value) -> Result<Kept> {
    Ok(match value {
        Value::Array(boxed) if boxed.is_scalar() => Kept::Boxed(Watch::new(boxed.clone())),
        Value::Array(array) => Kept::Array(Tape::of(&vm.context).saved.save(array)?),
        Value::Tuple(items) => items.iter().map(|item| keep(vm, item)).collect::<Result<_>>()?,
        other => Kept::Fixed(other.copy()),
    })
}

impl FromIterator<Self> for Kept {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Self::Tuple(Rc::new(items.into_iter().collect()))
    }
}

impl Tape {
    /// As [`keep`], for an input of a primitive.
    #[inline]
    pub(super) fn keep_for_rule(&self, value: &Value) -> Result<Kept> {
        if let Value::Array(array) = value { self.keep_array(array) } else { Ok(Kept::Fixed(value.copy())) }
    }

    #[inline]
    pub(super) fn keep_array(&self, array: &Array) -> Result<Kept> {
        if !array.is_scalar() {
            return self.saved.save(array).map(Kept::Array);
        }
        // If nothing will follow the rule's use of it, the number does, and its box can be used again.
        let element = self.has_one_call().then(|| peek(array, array.layout().offset)).flatten();
        Ok(element.map_or_else(|| Kept::Boxed(Watch::new(array.clone())), |own| Kept::Fixed(Value::np_float(own))))
    }
}

impl SavedArrays {
    fn save(&self, array: &Array) -> Result<Rc<Saved>> {
        let charge = array.context().budget.charge(size_of::<Saved>() + BOOKKEEPING_BYTES)?;
        let mut by_buffer = self.0.borrow_mut();
        let views = by_buffer.entry(array.buffer_address()).or_default();
        // A loop saves the same matrix on each turn, and one copy will do for all.
        if let Some(last) = views.last().and_then(Weak::upgrade)
            && last.array.borrow().array().layout() == array.layout()
        {
            return Ok(last);
        }
        // Dead entries go only when the list is full, and it then doubles, so that a save takes constant time.
        if views.len() == views.capacity() {
            views.retain(|view| view.strong_count() > 0);
            views.reserve(views.len());
        }
        let saved = Rc::new(Saved { array: RefCell::new(Watch::new(array.clone())), _charge: charge });
        views.push(Rc::downgrade(&saved));
        Ok(saved)
    }

    /// The view of a buffer that was saved last. It forgets those that have been dropped or copied.
    fn last_of(&self, buffer: usize) -> Option<Rc<Saved>> {
        let mut by_buffer = self.0.borrow_mut();
        let views = by_buffer.get_mut(&buffer)?;
        while let Some(view) = views.last() {
            match view.upgrade().filter(|saved| saved.array.borrow().array().buffer_address() == buffer) {
                Some(saved) => return Some(saved),
                None => drop(views.pop()),
            }
        }
        by_buffer.remove(&buffer);
        None
    }
}

impl Drop for Saved {
    fn drop(&mut self) {
        let array = self.array.get_mut().array();
        Tape::of(array.context()).saved.last_of(array.buffer_address());
    }
}

impl Kept {
    #[inline(always)]
    pub fn value(&self, vm: &Vm) -> Result<Value> {
        match self {
            Self::Fixed(number @ Value::NpFloat(_)) => Ok(number.copy()),
            Self::Array(saved) => Ok(Value::Array(saved.array.borrow().array().clone())),
            _ => self.other_value(vm),
        }
    }

    fn other_value(&self, vm: &Vm) -> Result<Value> {
        match self {
            // Never as a Python number, whose arithmetic raises where NumPy's gives an infinity.
            Self::Boxed(boxed) if let Some(element) = boxed.array().try_item()? => Ok(element.into()),
            Self::Boxed(boxed) => Ok(Value::Array(boxed.array().clone())),
            Self::Fixed(value) => Ok(value.copy()),
            Self::Array(_) => self.value(vm),
            Self::Tuple(items) => vm.tuple(items.iter().map(|item| item.value(vm)).collect::<Result<Vec<_>>>()?),
        }
    }
}

/// Gives the tape its own copy of whatever it saved of a buffer that is about to change.
pub fn keep_saved(vm: &Vm, target: &Array) -> Result<()> {
    let saved_arrays = &Tape::of(target.context()).saved;
    while let Some(saved) = saved_arrays.last_of(target.buffer_address()) {
        vm.budget.step()?;
        let original = saved.array.borrow().array().clone();
        saved.array.replace(Watch::new(copy(vm, &original, original.dtype(), Order::Keep)?));
    }
    Ok(())
}
