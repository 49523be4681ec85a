//! `set` and `frozenset`, and the algebra that they share with a dict's keys and items.

use std::rc::Rc;

use super::dict::{View, key_error};
use crate::library::prelude::*;

#[derive(Clone, Copy)]
pub enum Algebra {
    Union,
    Intersection,
    Difference,
    SymmetricDifference,
}

pub fn is_set_like(value: &Value) -> bool {
    matches!(value, Value::Set(_)) || value.downcast::<View>().is_some_and(|view| view.part != DictPart::Values)
}

fn collect(vm: &Vm, iterable: Option<&Value>, frozen: bool) -> Result<Rc<Set>> {
    if let Some(Value::Set(set)) = iterable {
        return Ok(set.copy(frozen)?.share());
    }
    let set = Set::new(vm, frozen)?;
    if let Some(iterable) = iterable {
        let mut items = vm.iterate(iterable)?;
        set.reserve(items.size_hint().min(Set::ROOM_ON_TRUST))?;
        while let Some(item) = items.next(vm)? {
            set.add(vm, item)?;
        }
    }
    Ok(set.share())
}

/// The items in a form that `in` searches quickly.
fn searchable(vm: &Vm, iterable: &Value) -> Result<Value> {
    if is_set_like(iterable) { Ok(iterable.clone()) } else { collect(vm, Some(iterable), false).map(Value::Set) }
}

/// Whether `item in container` is `wanted` for every item.
pub fn all_in(vm: &Vm, items: &Value, container: &Value, wanted: bool) -> Result<bool> {
    if let (Value::Set(items), Value::Set(container)) = (items, container) {
        // Sets are disjoint either way round, so the smaller one is walked.
        let swaps = !wanted && container.len() < items.len();
        return if swaps { container.all_in(vm, items, wanted) } else { items.all_in(vm, container, wanted) };
    }
    let mut items = vm.iterate(items)?;
    while let Some(item) = items.next(vm)? {
        if ops::contains(vm, container, &item)? != wanted {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Algebra {
    /// A new set, which is frozen if `left` is.
    pub fn combine(self, vm: &Vm, left: &Value, others: &[Value]) -> Result<Value> {
        let frozen = matches!(left, Value::Set(set) if set.is_frozen());
        // Copying a set is quicker than searching for its items, so a few are best removed from a copy.
        let removes_few = matches!(
            (self, left, others),
            (Self::Difference, Value::Set(set), [Value::Set(other), ..]) if other.len() < set.len() / 2
        );
        let (Self::Intersection | Self::Difference, [first, rest @ ..], false) = (self, others, removes_few) else {
            let result = collect(vm, Some(left), frozen)?;
            self.apply(vm, &result, others)?;
            return Ok(Value::Set(result));
        };
        // These two only keep some of the items, so `left` need not be copied first.
        let keeps_shared = matches!(self, Self::Intersection);
        let first = searchable(vm, first)?;
        // An intersection walks the smaller side.
        let swaps = keeps_shared && is_set_like(left) && ops::len(vm, &first)? <= ops::len(vm, left)?;
        let (walked, searched) = if swaps { (&first, left) } else { (left, &first) };
        let result = if let (Value::Set(walked), Value::Set(searched)) = (walked, searched) {
            walked.those_in(vm, searched, keeps_shared, frozen)?.share()
        } else {
            let result = collect(vm, None, frozen)?;
            vm.for_each(walked, |item| {
                let is_kept = ops::contains(vm, searched, &item)? == keeps_shared;
                if is_kept { result.add(vm, item) } else { Ok(()) }
            })?;
            result
        };
        self.apply(vm, &result, rest)?;
        Ok(Value::Set(result))
    }

    /// Changes `set` in place.
    pub fn apply(self, vm: &Vm, set: &Rc<Set>, others: &[Value]) -> Result<()> {
        for other in others {
            self.apply_one(vm, set, other)?;
        }
        Ok(())
    }

    fn apply_one(self, vm: &Vm, set: &Rc<Set>, other: &Value) -> Result<()> {
        match (self, other) {
            (Self::Union, Value::Set(other)) => set.add_all(vm, other),
            (Self::Union, _) => vm.for_each(other, |item| set.add(vm, item)),
            (Self::Difference, Value::Set(other)) => set.remove_all(vm, other),
            // It may be an iterator over `set` itself, so it is read to its end before anything is removed.
            (Self::Difference, _) => vm.collect(other)?.iter().try_for_each(|item| set.remove(vm, item).map(drop)),
            (Self::Intersection, _) => {
                let kept = self.combine(vm, &Value::Set(Rc::clone(set)), std::slice::from_ref(other))?;
                set.clear()?;
                Self::Union.apply_one(vm, set, &kept)
            }
            (Self::SymmetricDifference, _) => set.toggle_all(vm, &*collect(vm, Some(other), false)?),
        }
    }
}

/// A `set`, and not a `frozenset`.
pub struct Mutable<'a>(pub &'a Rc<Set>);

from_arg! {
    Mutable<'a>: |_, value| match value {
        Value::Set(set) if !set.is_frozen() => Ok(Mutable(set)),
        _ => expected("a set", value),
    };
}

builtins!(
    /// A set of an iterable's distinct items.
    ///
    /// >>> set([2, 0, 2, 1])
    /// {0, 1, 2}
    #[signature("set.__new__(iterable=..., /)")]
    fn new(vm: &Vm, iterable: Given<&Value>) -> Result<Value> {
        collect(vm, iterable.0, false).map(Value::Set)
    }

    /// A set that cannot change, and so can be a key.
    #[signature("frozenset.__new__(iterable=..., /)")]
    fn new_frozen(vm: &Vm, iterable: Given<&Value>) -> Result<Value> {
        collect(vm, iterable.0, true).map(Value::Set)
    }

    /// Adds an item, unless an equal one is there.
    #[signature("set.add(self, item, /)")]
    #[effects(Changes)]
    fn add(vm: &Vm, set: Mutable, item: &Value) -> Result<()> {
        set.0.add(vm, item.copy())
    }

    /// Removes an item, if it is there.
    #[signature("set.discard(self, item, /)")]
    #[effects(Changes)]
    fn discard(vm: &Vm, set: Mutable, item: &Value) -> Result<()> {
        set.0.remove(vm, item).map(drop)
    }

    /// Removes an item. A missing one is a `KeyError`.
    #[signature("set.remove(self, item, /)")]
    #[effects(Changes)]
    fn remove(vm: &Vm, set: Mutable, item: &Value) -> Result<()> {
        if set.0.remove(vm, item)? { Ok(()) } else { Err(key_error(vm, item)) }
    }

    /// Removes and returns the first item.
    #[signature("set.pop(self, /)")]
    #[effects(Changes)]
    fn pop(vm: &Vm, set: Mutable) -> Result<Value> {
        set.0.pop(vm)?.ok_or_else(|| Error::new(&types::KEY_ERROR, "pop from an empty set"))
    }

    /// Removes every item.
    #[signature("set.clear(self, /)")]
    #[effects(Changes)]
    fn clear(_vm: &Vm, set: Mutable) -> Result<()> {
        set.0.clear()
    }

    /// A new set of the same items.
    #[signature("set.copy(self, /)")]
    #[also("frozenset.copy")]
    fn copy(vm: &Vm, set: &Value) -> Result<Value> {
        Algebra::Union.combine(vm, set, &[])
    }

    /// The items that are in this set or in any of the others.
    ///
    /// >>> {1}.union([2], range(2))
    /// {0, 1, 2}
    #[signature("set.union(self, /, *others)")]
    #[also("frozenset.union")]
    #[effects(ComparesItems)]
    fn union(vm: &Vm, set: &Value, others: Rest) -> Result<Value> {
        Algebra::Union.combine(vm, set, others.0)
    }

    /// The items that are in this set and in all of the others.
    #[signature("set.intersection(self, /, *others)")]
    #[also("frozenset.intersection")]
    #[effects(ComparesItems)]
    fn intersection(vm: &Vm, set: &Value, others: Rest) -> Result<Value> {
        Algebra::Intersection.combine(vm, set, others.0)
    }

    /// The items that are in this set and in none of the others.
    #[signature("set.difference(self, /, *others)")]
    #[also("frozenset.difference")]
    #[effects(ComparesItems)]
    fn difference(vm: &Vm, set: &Value, others: Rest) -> Result<Value> {
        Algebra::Difference.combine(vm, set, others.0)
    }

    /// The items that are in just one of the two.
    #[signature("set.symmetric_difference(self, other, /)")]
    #[also("frozenset.symmetric_difference")]
    #[effects(ComparesItems)]
    fn symmetric_difference(vm: &Vm, set: &Value, other: &Value) -> Result<Value> {
        Algebra::SymmetricDifference.combine(vm, set, std::slice::from_ref(other))
    }

    /// As `union`, in place.
    #[signature("set.update(self, /, *others)")]
    #[effects(Changes)]
    fn update(vm: &Vm, set: Mutable, others: Rest) -> Result<()> {
        Algebra::Union.apply(vm, set.0, others.0)
    }

    /// As `intersection`, in place.
    #[signature("set.intersection_update(self, /, *others)")]
    #[effects(Changes)]
    fn intersection_update(vm: &Vm, set: Mutable, others: Rest) -> Result<()> {
        Algebra::Intersection.apply(vm, set.0, others.0)
    }

    /// As `difference`, in place.
    #[signature("set.difference_update(self, /, *others)")]
    #[effects(Changes)]
    fn difference_update(vm: &Vm, set: Mutable, others: Rest) -> Result<()> {
        Algebra::Difference.apply(vm, set.0, others.0)
    }

    /// As `symmetric_difference`, in place.
    #[signature("set.symmetric_difference_update(self, other, /)")]
    #[effects(Changes)]
    fn symmetric_difference_update(vm: &Vm, set: Mutable, other: &Value) -> Result<()> {
        Algebra::SymmetricDifference.apply(vm, set.0, std::slice::from_ref(other))
    }

    /// Whether every item of this set is in the iterable.
    #[signature("set.issubset(self, other, /)")]
    #[also("frozenset.issubset")]
    #[effects(ComparesItems)]
    fn issubset(vm: &Vm, set: &Value, other: &Value) -> Result<bool> {
        all_in(vm, set, &searchable(vm, other)?, true)
    }

    /// Whether every item of the iterable is in this set.
    #[signature("set.issuperset(self, other, /)")]
    #[also("frozenset.issuperset")]
    #[effects(ComparesItems)]
    fn issuperset(vm: &Vm, set: &Value, other: &Value) -> Result<bool> {
        all_in(vm, other, set, true)
    }

    /// Whether no item of the iterable is in this set.
    #[signature("set.isdisjoint(self, other, /)")]
    #[also("frozenset.isdisjoint", "dict_keys.isdisjoint", "dict_items.isdisjoint")]
    fn isdisjoint(vm: &Vm, set: &Value, other: &Value) -> Result<bool> {
        all_in(vm, other, set, false)
    }
);
