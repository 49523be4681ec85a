//! Sets. Items keep insertion order, except that integers from 0 up come first and ascend, as
//! programs expect of `list(set(labels))`.
//!
//! They are put in that order only when it shows. A large set that is used as a work list would then be sorted for
//! each item that is taken, so its first item comes from a heap instead.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use super::{Dict, Result, Value, Vm};
use crate::array::Wide;
use crate::budget::{Charge, Holder, Tracer};

/// The rank of all that is no whole number from 0 up.
const LAST: u64 = u64::MAX;
/// A sort is paid for once one item in this many was added since the last.
const ITEMS_FOR_EACH_ADDED: usize = 16;
/// Marks the cursor after a first item that came from the heap. The other bits are that item's rank, as far as they go.
const AFTER_LEAST: usize = 1 << (usize::BITS - 1);

pub struct Set {
    items: Dict,
    pub(super) frozen: bool,
    /// How many small integers were added since the items were last put in order.
    unsorted: Cell<usize>,
    ranks: RefCell<Option<Box<Ranks>>>,
}

/// The ranks of all the whole numbers in a set, and of some that have left it.
struct Ranks {
    heap: BinaryHeap<Reverse<u64>>,
    _charge: Charge,
}

/// The key by which items are put in order: a whole number from 0 up is its own, and all else ties for last.
#[inline]
fn rank(item: &Value) -> u64 {
    match *item {
        Value::Int(x) | Value::NpInt(x) => u64::try_from(x).unwrap_or(LAST),
        Value::Str(_) | Value::Tuple(_) => LAST,
        _ => rank_of_other(item),
    }
}

fn after(least: &Value) -> usize {
    AFTER_LEAST | rank(least) as usize
}

fn rank_of_other(item: &Value) -> u64 {
    let number = item
        .as_int()
        .map(Wide::Int)
        .or_else(|| Some(item.as_scalar().filter(|scalar| scalar.dtype().is_number())?.to_wide()));
    match (number, item) {
        (Some(Wide::Int(x)), _) if x >= 0 => x as u64,
        (Some(Wide::UInt(x)), _) => x,
        (Some(Wide::Bool(x)), _) => x.into(),
        (_, Value::Float(x) | Value::NpFloat(x)) if x.get() >= 0.0 && x.get().fract() == 0.0 => x.get() as u64,
        _ => LAST,
    }
}

impl Set {
    /// How much room is made for items of which many may turn out not to be added.
    pub const ROOM_ON_TRUST: usize = 64;

    pub fn new(vm: &Vm, frozen: bool) -> Result<Self> {
        Ok(Self::of(Dict::new(vm)?, frozen))
    }

    fn of(items: Dict, frozen: bool) -> Self {
        Self { items, frozen, unsorted: Cell::new(0), ranks: RefCell::default() }
    }

    pub fn copy(&self, frozen: bool) -> Result<Self> {
        Ok(Self { unsorted: self.unsorted.clone(), ..Self::of(self.items.copy()?, frozen) })
    }

    /// Use this and not `Rc::new`, so that a cycle through the set can be freed.
    pub fn share(self) -> Rc<Self> {
        let shared = Rc::new(self);
        shared.items.budget().track(&shared);
        shared
    }

    pub fn is_frozen(&self) -> bool {
        self.frozen
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Its items are the keys.
    #[cfg(feature = "jit")]
    pub fn table(&self) -> &Dict {
        &self.items
    }

    /// Adds an integer or a string that is not there.
    #[cfg(feature = "jit")]
    pub fn add_missing(&self, item: &Value) -> Result<()> {
        super::key::plain_hash(item).map_or(Ok(()), |hash| self.add_new(hash, item.copy()))
    }

    /// Makes room for `more` items.
    pub fn reserve(&self, more: usize) -> Result<()> {
        self.items.reserve(more)
    }

    #[inline]
    pub fn contains(&self, vm: &Vm, item: &Value) -> Result<bool> {
        self.items.contains(vm, item)
    }

    pub fn add(&self, vm: &Vm, item: Value) -> Result<()> {
        self.add_hashed(vm, vm.hash(&item)?, item)
    }

    #[inline(always)]
    fn add_hashed(&self, vm: &Vm, hash: u64, item: Value) -> Result<()> {
        if self.items.find(vm, hash, &item)?.is_some() {
            item.release();
            return Ok(());
        }
        self.add_new(hash, item)
    }

    #[inline(always)]
    fn add_new(&self, hash: u64, item: Value) -> Result<()> {
        let rank = rank(&item);
        let is_small = rank < 8 * (self.len() as u64 + 8);
        self.unsorted.update(|count| count + usize::from(is_small));
        let mut ranks = self.ranks.borrow_mut();
        match ranks.as_deref_mut() {
            Some(Ranks { heap, .. }) if heap.len() == heap.capacity() => *ranks = None,
            Some(Ranks { heap, .. }) if rank != LAST => heap.push(Reverse(rank)),
            _ => {}
        }
        self.items.append(hash, item, Value::None)
    }

    /// Whether the item was there.
    #[inline]
    pub fn remove(&self, vm: &Vm, item: &Value) -> Result<bool> {
        Ok(self.items.remove(vm, item)?.is_some())
    }

    /// Removes the first item.
    pub fn pop(&self, vm: &Vm) -> Result<Option<Value>> {
        let Some((hash, item)) = self.next_hashed(&mut 0) else { return Ok(None) };
        self.items.remove_hashed(vm, hash, &item)?;
        Ok(Some(item))
    }

    pub fn clear(&self) -> Result<()> {
        self.ranks.take();
        self.items.clear()
    }

    /// The first item at or after `cursor`, which starts at 0 and is moved past it.
    #[inline]
    pub fn next_item(&self, cursor: &mut usize) -> Option<Value> {
        self.next_hashed(cursor).map(|(_, item)| item)
    }

    #[inline(always)]
    fn next_hashed(&self, cursor: &mut usize) -> Option<(u64, Value)> {
        match *cursor {
            0 if self.unsorted.get() > 0 => self.first_of_unsorted(cursor),
            AFTER_LEAST.. => self.second_of_unsorted(cursor),
            _ => self.items.next_key(cursor),
        }
    }

    fn first_of_unsorted(&self, cursor: &mut usize) -> Option<(u64, Value)> {
        let is_sort_due = self.ranks.borrow().is_none() && self.unsorted.get() * ITEMS_FOR_EACH_ADDED >= self.len();
        if !is_sort_due && let Some(least) = self.least() {
            // With no whole number left, the items are in order as they stand.
            let Some(least) = least else {
                self.unsorted.set(0);
                return self.items.next_key(cursor);
            };
            *cursor = after(&least.1);
            return Some(least);
        }
        self.sort();
        self.items.next_key(cursor)
    }

    fn second_of_unsorted(&self, cursor: &mut usize) -> Option<(u64, Value)> {
        self.sort();
        let given = std::mem::take(cursor);
        // The item that was given may have been removed since.
        self.items.next_key(cursor).filter(|(_, item)| after(item) != given).or_else(|| self.items.next_key(cursor))
    }

    /// The least whole number, if there is one. `None` if there is no memory for the heap.
    fn least(&self) -> Option<Option<(u64, Value)>> {
        let mut ranks = self.ranks.borrow_mut();
        if ranks.is_none() {
            *ranks = Some(self.heap_of_ranks()?);
        }
        let heap = &mut ranks.as_mut()?.heap;
        while let Some(&Reverse(least)) = heap.peek() {
            let hash = super::key::hash_number(Wide::UInt(least));
            if let Some(item) = self.items.key_with(hash, |item| rank(item) == least) {
                return Some(Some((hash, item)));
            }
            heap.pop();
        }
        Some(None)
    }

    fn heap_of_ranks(&self) -> Option<Box<Ranks>> {
        let budget = self.items.budget();
        let room = 2 * self.len();
        let bytes = room * size_of::<u64>();
        // A refused charge would stop the script, which can do without the heap.
        let charge = budget.has_room(2 * bytes).then(|| budget.charge(bytes))?.ok()?;
        let mut ranks = budget.try_vec(room).ok()?;
        ranks.extend(self.items.entries().map(|(item, _)| rank(&item)).filter(|&rank| rank != LAST).map(Reverse));
        Some(Box::new(Ranks { heap: ranks.into(), _charge: charge }))
    }

    fn sort(&self) {
        self.ranks.take();
        if self.unsorted.take() > 0 {
            self.items.sort_by_rank(rank);
        }
    }

    /// The items in order. The set may change between two of them.
    pub fn items(&self) -> impl Iterator<Item = Value> {
        let mut cursor = 0;
        std::iter::from_fn(move || self.next_item(&mut cursor))
    }

    /// Gives `visit` each item and its stored hash, in no set order, while it says to go on. Tells whether it did.
    #[inline]
    fn all_hashed(&self, vm: &Vm, mut visit: impl FnMut(u64, Value) -> Result<bool>) -> Result<bool> {
        let mut cursor = 0;
        // An item's `__eq__` may add to the set, and must not keep this going.
        for _ in 0..self.len() {
            let Some((hash, item)) = self.items.next_key(&mut cursor) else { break };
            vm.budget.step()?;
            if !visit(hash, item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether `item in other` is `wanted` for every item.
    #[inline]
    pub fn all_in(&self, vm: &Vm, other: &Self, wanted: bool) -> Result<bool> {
        match self.items.all_plainly_in(&other.items, wanted) {
            Some(answer) => Ok(answer),
            None => self.all_in_by_script(vm, other, wanted),
        }
    }

    fn all_in_by_script(&self, vm: &Vm, other: &Self, wanted: bool) -> Result<bool> {
        vm.budget.check_stack()?;
        self.all_hashed(vm, |hash, item| {
            let is_there = other.items.find(vm, hash, &item)?.is_some();
            item.release();
            Ok(is_there == wanted)
        })
    }

    /// A new set of the items for which `item in other` is `wanted`.
    pub fn those_in(&self, vm: &Vm, other: &Self, wanted: bool, frozen: bool) -> Result<Self> {
        self.sort();
        if let Some(items) = self.items.plainly_filtered(&other.items, wanted)? {
            return Ok(Self::of(items, frozen));
        }
        let result = Self::new(vm, frozen)?;
        result.reserve(self.len().min(Self::ROOM_ON_TRUST))?;
        self.all_hashed(vm, |hash, item| {
            if other.items.find(vm, hash, &item)?.is_some() == wanted {
                result.add_new(hash, item)?;
            }
            Ok(true)
        })?;
        Ok(result)
    }

    pub fn add_all(&self, vm: &Vm, other: &Self) -> Result<()> {
        other.sort();
        other.all_hashed(vm, |hash, item| self.add_hashed(vm, hash, item).map(|()| true)).map(drop)
    }

    pub fn remove_all(&self, vm: &Vm, other: &Self) -> Result<()> {
        other.all_hashed(vm, |hash, item| self.items.remove_hashed(vm, hash, &item).map(|_| true)).map(drop)
    }

    /// Removes those of the other's items that are here, and adds the rest.
    pub fn toggle_all(&self, vm: &Vm, other: &Self) -> Result<()> {
        other.sort();
        let toggle = |hash, item| {
            if self.items.remove_hashed(vm, hash, &item)?.is_none() {
                self.add_new(hash, item)?;
            }
            Ok(true)
        };
        other.all_hashed(vm, toggle).map(drop)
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
