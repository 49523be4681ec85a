//! The stable sort of lists. A script's `<` may fail or be no order at all, which std's sort does
//! not allow, so std's is used only for keys that are known to be totally ordered.

use crate::library::prelude::*;
use crate::syntax::operator::Comparison;

/// Runs of this length are sorted by insertion. Up to it, the comparisons are the ones that CPython
/// makes, so even a list with NaNs ends in the same order.
const RUN: usize = 63;
/// A sort by plain keys cannot be stopped, so each of its comparisons must be quick.
const LONGEST_PLAIN_TEXT: usize = 256;

/// Reorders `items`, and leaves them as they were if that fails.
pub fn sort(vm: &Vm, items: &mut Vec<Value>, key: Option<&Value>, reverse: bool) -> Result<()> {
    let mut computed = vm.budget.try_vec(key.map_or(0, |_| items.len()))?;
    if let Some(key) = key {
        for item in items.iter() {
            vm.budget.step()?;
            computed.push(vm.call(key, std::slice::from_ref(item))?);
        }
    }
    let keys = if key.is_some() { &computed } else { &*items };
    let mut order = vm.budget.try_vec(keys.len())?;
    order.extend(0..keys.len());
    // Reversing before and after keeps equal items in their order.
    if reverse {
        order.reverse();
    }
    let is_sorted = sort_by_plain_key(vm, &mut order, |at| integer_key(&keys[at]))?
        || sort_by_plain_key(vm, &mut order, |at| float_key(&keys[at]))?
        || sort_by_plain_key(vm, &mut order, |at| keys[at].as_str().filter(|text| text.len() <= LONGEST_PLAIN_TEXT))?;
    if !is_sorted {
        merge_sort(&mut order, &mut vm.budget.try_vec(keys.len())?, &|a, b| {
            vm.budget.step()?;
            ops::holds(vm, Comparison::Less, &keys[a], &keys[b])
        })?;
    }
    if reverse {
        order.reverse();
    }
    let mut sorted = vm.budget.try_vec(items.len())?;
    sorted.extend(order.into_iter().map(|at| std::mem::take(&mut items[at])));
    *items = sorted;
    Ok(())
}

fn integer_key(key: &Value) -> Option<i64> {
    if let Value::Int(x) | Value::NpInt(x) = key { Some(*x) } else { None }
}

/// An integer that is ordered as the float is. Adding 0 makes the two zeros one.
fn float_key(key: &Value) -> Option<i64> {
    let (Value::Float(x) | Value::NpFloat(x)) = key else { return None };
    let bits = (x.get() + 0.0).to_bits() as i64;
    // The bits of a negative float grow with its magnitude, so all but the sign are flipped.
    let ordered = if bits < 0 { bits ^ i64::MAX } else { bits };
    (!x.get().is_nan()).then_some(ordered)
}

/// Sorts `order` if every position has a key, and tells whether it did.
fn sort_by_plain_key<K: Ord + Copy>(vm: &Vm, order: &mut [usize], key: impl Fn(usize) -> Option<K>) -> Result<bool> {
    if !order.iter().all(|&at| key(at).is_some()) {
        return Ok(false);
    }
    let mut pairs = vm.budget.try_vec(order.len())?;
    pairs.extend(order.iter().filter_map(|&at| Some((key(at)?, at))));
    pairs.sort_by_key(|&(key, _)| key);
    for (slot, (_, at)) in order.iter_mut().zip(pairs) {
        *slot = at;
    }
    Ok(true)
}

fn merge_sort(
    order: &mut [usize],
    scratch: &mut Vec<usize>,
    less: &impl Fn(usize, usize) -> Result<bool>,
) -> Result<()> {
    if order.len() <= RUN {
        return insertion_sort(order, less);
    }
    let middle = order.len() / 2;
    merge_sort(&mut order[..middle], scratch, less)?;
    merge_sort(&mut order[middle..], scratch, less)?;
    let halves_are_in_order = !less(order[middle], order[middle - 1])?;
    if halves_are_in_order {
        return Ok(());
    }
    scratch.clear();
    scratch.extend_from_slice(&order[..middle]);
    let mut left = 0;
    let mut right = middle;
    while left < middle {
        // One place is filled for each item that has been taken from either half.
        let target = left + right - middle;
        if right < order.len() && less(order[right], scratch[left])? {
            order[target] = order[right];
            right += 1;
        } else {
            order[target] = scratch[left];
            left += 1;
        }
    }
    Ok(())
}

/// Keeps the ascending or strictly descending run at the start, and inserts the rest by bisection.
fn insertion_sort(order: &mut [usize], less: &impl Fn(usize, usize) -> Result<bool>) -> Result<()> {
    let [first, second, ..] = *order else { return Ok(()) };
    let descends = less(second, first)?;
    let mut run = 2;
    while run < order.len() && less(order[run], order[run - 1])? == descends {
        run += 1;
    }
    if descends {
        order[..run].reverse();
    }
    for next in run..order.len() {
        let mut low = 0;
        let mut high = next;
        while low < high {
            let middle = (low + high) / 2;
            if less(order[next], order[middle])? {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        order[low..=next].rotate_right(1);
    }
    Ok(())
}
