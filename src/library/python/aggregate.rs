//! The built-in functions that reduce an iterable to one value.

use crate::eval::Generator;
use crate::library::prelude::*;
use crate::ops::arithmetic::quick_binary;
use crate::runtime::Fold;
use crate::syntax::operator::{BinaryOp, Comparison};

/// The first item that no other beats by `op`.
#[inline(always)]
fn extreme(vm: &Vm, op: Comparison, key: Option<&Value>, default: Option<&Value>, values: &[Value]) -> Result<Value> {
    let name = if op == Comparison::Less { "min" } else { "max" };
    // The best item so far, and its rank if there is a key.
    let mut best: Option<(Value, Option<Value>)> = None;
    let mut consider = |item: Value| {
        let rank = match key {
            Some(key) => Some(vm.call(key, std::slice::from_ref(&item))?),
            None => None,
        };
        let wins = match &best {
            Some((best, best_rank)) => {
                ops::holds(vm, op, rank.as_ref().unwrap_or(&item), best_rank.as_ref().unwrap_or(best))?
            }
            None => true,
        };
        if wins {
            best = Some((item, rank));
        }
        Ok(())
    };
    match values {
        [] => bail!(Arguments, "{name}() needs at least one argument"),
        [iterable] if key.is_none() => best = best_item(vm, op, iterable)?.map(|item| (item, None)),
        [iterable] => vm.for_each(iterable, consider)?,
        _ if default.is_some() => bail!(Type, "{name}() takes a default only with a single iterable"),
        // The common `max(a, b)` compares in place, and copies only the winner.
        [first, rest @ ..] if key.is_none() => {
            let mut winner = first;
            for item in rest {
                if ops::holds(vm, op, item, winner)? {
                    winner = item;
                }
            }
            return Ok(winner.copy());
        }
        _ => {
            for item in values {
                consider(item.clone())?;
            }
        }
    }
    let best = best.map(|(item, _)| item).or_else(|| default.cloned());
    Ok(best.ok_or_else(|| fault!(Value, "{name}() arg is an empty sequence"))?)
}

/// As [`extreme`], for an iterable whose items are their own keys.
#[inline(always)]
fn best_item(vm: &Vm, op: Comparison, iterable: &Value) -> Result<Option<Value>> {
    let mut items = vm.iterate(iterable)?;
    let Some(mut best) = items.next(vm)? else { return Ok(None) };
    if let Some(best) = Generator::fold(vm, iterable, Fold::Best(op), &best) {
        return best.map(Some);
    }
    while let Some(item) = items.next(vm)? {
        if ops::holds(vm, op, &item, &best)? { best.set(item) } else { item.release() }
    }
    Ok(Some(best))
}

/// Whether any item's truth is `wanted`. It stops at the first.
fn has_truth(vm: &Vm, iterable: &Value, wanted: bool) -> Result<bool> {
    if let Some(found) = Generator::fold(vm, iterable, Fold::Find(wanted), &Value::False) {
        return Ok(matches!(found?, Value::True));
    }
    let mut items = vm.iterate(iterable)?;
    while let Some(item) = items.next(vm)? {
        if ops::truth(vm, &item)? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

/// `start op item`, for each item in turn.
#[inline(always)]
pub fn fold(vm: &Vm, op: BinaryOp, iterable: &Value, start: &Value) -> Result<Value> {
    let mut total = start.copy();
    vm.for_each(iterable, |item| {
        let next = match quick_binary(op, &total, &item) {
            Some(next) => next,
            None => ops::binary(vm, op, &total, &item)?,
        };
        total.set(next);
        item.release();
        Ok(())
    })?;
    Ok(total)
}

builtins!(
    /// The least of the arguments, or of one iterable's items, compared by `key` if there is one.
    ///
    /// >>> min(3, 1, 2), min([], default=0)
    /// (1, 0)
    #[signature("min(*values, key=None, default=...)")]
    #[effects(GivesBackAny, Picks)]
    fn min(vm: &Vm, key: Option<&Value>, default: Given<&Value>, values: Rest) -> Result<Value> {
        extreme(vm, Comparison::Less, key, default.0, values.0)
    }

    /// The greatest of the arguments, or of one iterable's items, compared by `key` if there is one.
    ///
    /// >>> max(['a', 'ccc', 'bb'], key=len)
    /// 'ccc'
    #[signature("max(*values, key=None, default=...)")]
    #[effects(GivesBackAny, Picks)]
    fn max(vm: &Vm, key: Option<&Value>, default: Given<&Value>, values: Rest) -> Result<Value> {
        extreme(vm, Comparison::Greater, key, default.0, values.0)
    }

    /// `start` plus each item, from the left.
    ///
    /// >>> sum(range(5))
    /// 10
    #[signature("sum(iterable, /, start=0)")]
    #[effects(OpensItems, GivesBack)]
    fn sum(vm: &Vm, iterable: &Value, start: &Value) -> Result<Value> {
        ensure!(start.as_str().is_none(), Type, "sum() cannot add strings; use ''.join(strings)");
        Generator::fold(vm, iterable, Fold::Sum, start).unwrap_or_else(|| fold(vm, BinaryOp::Add, iterable, start))
    }

    /// Whether at least one item is true.
    #[signature("any(iterable, /)")]
    fn any(vm: &Vm, iterable: &Value) -> Result<bool> {
        has_truth(vm, iterable, true)
    }

    /// Whether no item is false.
    ///
    /// >>> all([]), all([1, 0])
    /// (True, False)
    #[signature("all(iterable, /)")]
    fn all(vm: &Vm, iterable: &Value) -> Result<bool> {
        Ok(!has_truth(vm, iterable, false)?)
    }
);
