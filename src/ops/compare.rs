//! The six comparisons, and `in`.

use super::array::{self, is_numeric};
use super::operators::{Kinship, attempt, kinship};
use super::{arithmetic, column, truth, try_index};
use crate::array::{Bool, Scalar};
use crate::budget::bail;
use crate::runtime::{Dict, Result, Set, Special, Value, Vm, plain_order, plainly_among};
use crate::syntax::operator::Comparison;

/// `a op b`, which for an array or an instance need not be a `bool`.
pub fn compare(vm: &Vm, op: Comparison, a: &Value, b: &Value) -> Result<Value> {
    lazy_compare(vm, op, a, b)?.settle(vm)
}

/// As [`compare`], but the operands may be pending, and so may the result.
#[inline]
pub fn lazy_compare(vm: &Vm, op: Comparison, a: &Value, b: &Value) -> Result<Value> {
    let is_numpy = is_numeric(a) || is_numeric(b);
    match arithmetic::quick_compare(op, a, b) {
        Some(answer) if is_numpy => Ok(Scalar::new(Bool::from(answer)).into()),
        Some(answer) => Ok(answer.into()),
        None if is_numpy && let Some(result) = array::compare(vm, op, a, b)? => Ok(result),
        None => python_compare(vm, op, a.settled(vm)?, b.settled(vm)?),
    }
}

fn python_compare(vm: &Vm, op: Comparison, a: &Value, b: &Value) -> Result<Value> {
    if let Some(answer) = by_identity_or_text(op, a, b).or_else(|| arithmetic::compare(op, a, b)) {
        return Ok(answer.into());
    }
    vm.budget.check_stack()?;
    let equality = |same: bool| Ok((same == (op == Comparison::Equal)).into());
    match (a, b) {
        (Value::Set(a), Value::Set(b)) => compare_sets(vm, op, a, b).map(Value::from),
        (Value::List(cells), Value::Str(_)) if cells.is_text_column => column::mask(vm, op, cells, b),
        (Value::Str(_), Value::List(cells)) if cells.is_text_column => column::mask(vm, op.reflected(), cells, a),
        (Value::Tuple(a), Value::Tuple(b)) => compare_items(vm, op, |at| (a.get(at).cloned(), b.get(at).cloned())),
        (Value::List(a), Value::List(b)) if op.is_equality() && a.len() != b.len() => equality(false),
        (Value::List(a), Value::List(b)) => compare_items(vm, op, |at| (a.get(at), b.get(at))),
        (Value::Slice(a), Value::Slice(b)) => {
            compare_items(vm, op, |at| (a.parts.get(at).cloned(), b.parts.get(at).cloned()))
        }
        (Value::Dict(a), Value::Dict(b)) if op.is_equality() => equality(dicts_equal(vm, a, b)?),
        (Value::Range(a), Value::Range(b)) if op.is_equality() => {
            equality(a.identity(vm)?.iter().zip(&b.identity(vm)?).all(|(a, b)| a.is(b)))
        }
        (Value::Method(a), Value::Method(b)) if op.is_equality() => {
            equality(a.function.is(&b.function) && a.receiver.is(&b.receiver))
        }
        _ => match by_special_methods(vm, op, a, b)? {
            Some(answer) => Ok(answer),
            None => without_special_methods(vm, op, a, b),
        },
    }
}

fn without_special_methods(vm: &Vm, op: Comparison, a: &Value, b: &Value) -> Result<Value> {
    match array::with_own_sequence(vm, a, b)? {
        Some([a, b]) => compare(vm, op, &a, &b),
        None if op.is_equality() => Ok((a.is(b) == (op == Comparison::Equal)).into()),
        None => bail!(Type, "'{}' is not supported between '{}' and '{}'", op.symbol(), a.type_name(), b.type_name()),
    }
}

/// The truth of `a op b`.
#[inline(always)]
pub fn holds(vm: &Vm, op: Comparison, a: &Value, b: &Value) -> Result<bool> {
    match arithmetic::quick_compare(op, a, b) {
        Some(answer) => Ok(answer),
        None => holds_for_others(vm, op, a, b),
    }
}

/// As [`holds`], for what is not two 64-bit numbers.
pub fn holds_for_others(vm: &Vm, op: Comparison, a: &Value, b: &Value) -> Result<bool> {
    match (a, b) {
        _ if let Some(answer) = by_identity_or_text(op, a, b) => Ok(answer),
        (Value::Set(a), Value::Set(b)) => compare_sets(vm, op, a, b),
        _ => holds_for_any(vm, op, a, b),
    }
}

#[inline(never)]
fn holds_for_any(vm: &Vm, op: Comparison, a: &Value, b: &Value) -> Result<bool> {
    let answer = match (a, b) {
        (Value::Tuple(_), Value::Tuple(_)) if let Some(order) = plain_order(a, b) => return Ok(op.accepts(Some(order))),
        (Value::Instance(_), Value::Instance(_)) if let Some(answer) = by_special_methods(vm, op, a, b)? => answer,
        (Value::Instance(_), Value::Instance(_)) => without_special_methods(vm, op, a, b)?,
        _ => compare(vm, op, a, b)?,
    };
    let truth = truth(vm, &answer);
    answer.release();
    truth
}

/// The answer for two strings, and the equality of values that have only their identity.
#[inline(always)]
fn by_identity_or_text(op: Comparison, a: &Value, b: &Value) -> Option<bool> {
    let has_only_identity = |value: &Value| match value {
        Value::None => true,
        Value::Instance(instance) => {
            instance.class.as_script().is_some_and(|class| class.lacks([Special::Eq, Special::Ne]))
        }
        _ => false,
    };
    match (a, b) {
        (Value::Str(a), Value::Str(b)) if op.is_equality() => Some((a == b) == (op == Comparison::Equal)),
        (Value::Str(a), Value::Str(b)) => Some(op.holds(&**a, &**b)),
        _ if op.is_equality() && has_only_identity(a) && has_only_identity(b) => {
            Some(a.is(b) == (op == Comparison::Equal))
        }
        _ => None,
    }
}

#[inline(never)]
fn compare_sets(vm: &Vm, op: Comparison, a: &Set, b: &Set) -> Result<bool> {
    match op {
        Comparison::NotEqual => Ok(a.len() != b.len() || !a.all_in(vm, b, true)?),
        _ if !op.holds(a.len(), b.len()) => Ok(false),
        Comparison::Greater | Comparison::GreaterEqual => b.all_in(vm, a, true),
        _ => a.all_in(vm, b, true),
    }
}

/// The truth of `a == b`. Containers use [`Vm::equal`], which first tries `is`.
pub fn equal(vm: &Vm, a: &Value, b: &Value) -> Result<bool> {
    holds(vm, Comparison::Equal, a, b)
}

fn by_special_methods(vm: &Vm, op: Comparison, a: &Value, b: &Value) -> Result<Option<Value>> {
    let has_methods =
        |value: &Value| matches!(value, Value::Instance(_) | Value::Object(_) | Value::Set(_) | Value::DType(_));
    let one_way = |op: Comparison, receiver: &Value, other: &Value| {
        if !has_methods(receiver) {
            return Ok(None);
        }
        if op == Comparison::NotEqual && vm.special(receiver, Special::Ne)?.is_none() {
            // Without `__ne__`, Python negates `__eq__`.
            return attempt(vm, Special::Eq, receiver, other)?.map(|same| Ok((!truth(vm, &same)?).into())).transpose();
        }
        attempt(vm, Special::of_comparison(op), receiver, other)
    };
    let mut tries = [(op, a, b), (op.reflected(), b, a)];
    if matches!(b, Value::Instance(_)) && kinship(a, b) == Kinship::Subclass {
        // A subclass has the first say.
        tries.reverse();
    }
    for (op, receiver, other) in tries {
        if let answer @ Some(_) = one_way(op, receiver, other)? {
            return Ok(answer);
        }
    }
    Ok(None)
}

/// Compares by the first items that differ, or else by length.
fn compare_items(vm: &Vm, op: Comparison, items: impl Fn(usize) -> (Option<Value>, Option<Value>)) -> Result<Value> {
    let mut at = 0;
    loop {
        vm.budget.step()?;
        match items(at) {
            (Some(a), Some(b)) if vm.equal(&a, &b)? => at += 1,
            (Some(_), Some(_)) if op.is_equality() => return Ok((op == Comparison::NotEqual).into()),
            (Some(a), Some(b)) => return compare(vm, op, &a, &b),
            (a, b) => return Ok(op.holds(a.is_some(), b.is_some()).into()),
        }
    }
}

fn dicts_equal(vm: &Vm, a: &Dict, b: &Dict) -> Result<bool> {
    if a.len() != b.len() {
        return Ok(false);
    }
    for (key, value) in a.entries() {
        vm.budget.step()?;
        if !b.get(vm, &key)?.map_or(Ok(false), |other| vm.equal(&value, &other))? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// `item in container`.
#[inline(always)]
pub fn contains(vm: &Vm, container: &Value, item: &Value) -> Result<bool> {
    match container {
        Value::Dict(dict) => dict.contains(vm, item),
        Value::Set(set) => set.contains(vm, item),
        _ => search(vm, container, item),
    }
}

/// `item in container`, where that is no hash table.
fn search(vm: &Vm, container: &Value, item: &Value) -> Result<bool> {
    match (container, item) {
        (Value::Array(own), _) if !own.is_scalar() => return array::contains(vm, container, item),
        (Value::Str(text), _) if let Some(part) = item.as_str() => return Ok(text.contains(part)),
        (Value::Str(_), _) => bail!(Type, "only a string can be in a string, not '{}'", item.type_name()),
        (Value::Range(range), _) if try_index(vm, item)?.is_some() => {
            return Ok(range.position(&super::to_bigint(vm, item)?).is_some());
        }
        (Value::Tuple(items), _) if let Some(is_there) = plainly_among(item, items) => return Ok(is_there),
        (Value::List(list), _) if let Some(is_there) = list.read(|items| plainly_among(item, items)) => {
            return Ok(is_there);
        }
        (Value::List(_) | Value::Tuple(_), _) => {}
        _ if let Some(entries) = container.entries_for(Special::Contains) => return entries.contains(vm, item),
        _ => {
            if let Some(answer) = vm.call_special(container, Special::Contains, std::slice::from_ref(item))? {
                return truth(vm, &answer);
            }
        }
    }
    let mut iter = vm.iterate(container)?;
    while let Some(candidate) = iter.next(vm)? {
        if vm.equal(&candidate, item)? {
            return Ok(true);
        }
        candidate.release();
    }
    Ok(false)
}
