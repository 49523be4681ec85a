//! The stable sort of lists. A script's `<` may fail or be no order at all, which std's sort does
//! not allow, so std's is used only for keys that are known to be totally ordered.

use std::cmp::Ordering;

use crate::library::prelude::*;
use crate::syntax::operator::Comparison;

/// Runs of this length are sorted by insertion. Up to it, the comparisons are the ones that CPython
/// makes, so even a list with NaNs ends in the same order.
const RUN: usize = 63;
/// A sort by plain keys cannot be stopped, so each of its comparisons must be quick.
const LONGEST_PLAIN_TEXT: usize = 256;
const LONGEST_PLAIN_TUPLE: usize = 6;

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
    if let Some(form) = common_form(keys) {
        sort_plainly(vm, &mut order, keys, form.is_number())?;
    } else {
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

/// What each of a list's keys is, or what is at each place of it if it is a tuple.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Integer,
    Float,
    Text,
}

#[derive(PartialEq, Eq)]
enum Form {
    One(Kind),
    Tuple([Option<Kind>; LONGEST_PLAIN_TUPLE]),
}

impl Form {
    fn of(key: &Value) -> Option<Self> {
        let kind = |part: &Value| match part {
            Value::Int(_) | Value::NpInt(_) => Some(Kind::Integer),
            Value::Float(x) | Value::NpFloat(x) if !x.get().is_nan() => Some(Kind::Float),
            Value::Str(text) if text.len() <= LONGEST_PLAIN_TEXT => Some(Kind::Text),
            _ => None,
        };
        let Value::Tuple(parts) = key else { return kind(key).map(Self::One) };
        let mut kinds = [None; _];
        for (at, part) in parts.iter().enumerate() {
            *kinds.get_mut(at)? = Some(kind(part)?);
        }
        Some(Self::Tuple(kinds))
    }

    fn is_number(&self) -> bool {
        matches!(self, Self::One(Kind::Integer | Kind::Float))
    }
}

/// The form that all the keys have, which makes [`plain_order`] a total order of them.
fn common_form(keys: &[Value]) -> Option<Form> {
    let (first, rest) = keys.split_first()?;
    Form::of(first).filter(|form| rest.iter().all(|key| Form::of(key).as_ref() == Some(form)))
}

/// A word that never falls as a plain key rises. For a number, it also rises whenever the key does.
fn summary(key: &Value) -> u64 {
    const SIGN: u64 = 1 << 63;
    match key {
        Value::Int(x) | Value::NpInt(x) => *x as u64 ^ SIGN,
        Value::Float(x) | Value::NpFloat(x) => {
            // Adding 0 makes the two zeros one. The bits of a negative float grow with its magnitude.
            let bits = (x.get() + 0.0).to_bits();
            if bits & SIGN == 0 { bits ^ SIGN } else { !bits }
        }
        Value::Str(text) => {
            text.bytes().chain(std::iter::repeat(0)).take(8).fold(0, |word, byte| word << 8 | u64::from(byte))
        }
        Value::Tuple(parts) => parts.first().map_or(0, summary),
        _ => 0,
    }
}

/// Sorts by the keys' summaries, which lie side by side, and looks at the keys only where those tie.
fn sort_plainly(vm: &Vm, order: &mut [usize], keys: &[Value], are_numbers: bool) -> Result<()> {
    let mut pairs = vm.budget.try_vec(order.len())?;
    pairs.extend(order.iter().map(|&at| (summary(&keys[at]), at)));
    pairs.sort_by_key(|&(summary, _)| summary);
    if !are_numbers {
        for ties in pairs.chunk_by_mut(|a, b| a.0 == b.0).filter(|ties| ties.len() > 1) {
            vm.budget.step()?;
            ties.sort_by(|a, b| plain_order(&keys[a.1], &keys[b.1]).unwrap_or(Ordering::Equal));
        }
    }
    for (slot, (_, at)) in order.iter_mut().zip(pairs) {
        *slot = at;
    }
    Ok(())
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
