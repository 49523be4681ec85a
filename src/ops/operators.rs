//! Finds what a binary or unary operator means for its operands.

use std::rc::Rc;

use super::array::{self, is_numeric};
use super::{arithmetic, format, try_index};
use crate::budget::bail;
use crate::runtime::{Result, Special, Value, Vm, types};
use crate::syntax::operator::{BinaryOp, UnaryOp};

#[inline]
pub fn binary(vm: &Vm, op: BinaryOp, a: &Value, b: &Value) -> Result<Value> {
    arithmetic::quick_binary(op, a, b).map_or_else(|| lazy_binary(vm, op, a, b)?.settle(vm), Ok)
}

/// As [`binary`], but the operands may be pending, and so may the result.
#[inline]
pub fn lazy_binary(vm: &Vm, op: BinaryOp, a: &Value, b: &Value) -> Result<Value> {
    match (a, b) {
        (Value::Instance(instance), _) if !instance.class.root().is(&types::INT) => {
            by_special_methods(vm, op, a, b.settled(vm)?)
        }
        (Value::Str(a), Value::Str(b)) if op == BinaryOp::Add => a.followed_by(vm, b).map(Value::Str),
        _ if let Some(result) = arithmetic::binary(vm, op, a, b)? => Ok(result),
        _ => other_binary(vm, op, a, b),
    }
}

/// For operands among which is an array, a NumPy scalar or a container.
fn other_binary(vm: &Vm, op: BinaryOp, a: &Value, b: &Value) -> Result<Value> {
    // A named tuple's own operators come before those of tuples and arrays.
    let defers_to_right = || !is_numeric(a) || (op == BinaryOp::Multiply && a.as_scalar().is_some());
    if (is_named_tuple(a) || (is_named_tuple(b) && defers_to_right()))
        && let [method, reflected, _] = Special::of_binary(op)
        && let Some(result) = reflected_pair(vm, method, reflected, a, b.settled(vm)?)?
    {
        return Ok(result);
    }
    // A NumPy scalar repeats a sequence, as an `int` does.
    let repeats = |sequence: &Value, count: &Value| {
        let is_boxed_integer = matches!(count, Value::Array(boxed) if boxed.is_scalar() && boxed.dtype().is_integer());
        op == BinaryOp::Multiply && is_sequence(sequence) && (count.as_scalar().is_some() || is_boxed_integer)
    };
    if (is_numeric(a) || is_numeric(b))
        && !repeats(a, b)
        && !repeats(b, a)
        && let Some(result) = array::binary(vm, op, a, b)?
    {
        return Ok(result);
    }
    python_binary(vm, op, a.settled(vm)?, b.settled(vm)?)
}

fn python_binary(vm: &Vm, op: BinaryOp, a: &Value, b: &Value) -> Result<Value> {
    sequence_binary(vm, op, a, b)?.map_or_else(|| by_special_methods(vm, op, a, b), Ok)
}

#[inline(never)]
fn by_special_methods(vm: &Vm, op: BinaryOp, a: &Value, b: &Value) -> Result<Value> {
    let [method, reflected, _] = Special::of_binary(op);
    match reflected_pair(vm, method, reflected, a, b)? {
        Some(result) => Ok(result),
        None => without_special_methods(vm, op, a, b),
    }
}

/// The rest of [`binary`], once the left operand's own method has returned `NotImplemented`.
#[cfg(feature = "jit")]
pub fn after_left_declined(vm: &Vm, op: BinaryOp, a: &Value, b: &Value) -> Result<Value> {
    let [_, reflected, _] = Special::of_binary(op);
    let result = if kinship(a, b) == Kinship::Same { None } else { attempt(vm, reflected, b, a)? };
    result.map_or_else(|| without_special_methods(vm, op, a, b), Ok)
}

#[cold]
pub fn without_special_methods(vm: &Vm, op: BinaryOp, a: &Value, b: &Value) -> Result<Value> {
    if let Some([a, b]) = array::with_own_sequence(vm, a, b)? {
        return binary(vm, op, &a, &b);
    }
    if matches!(a, Value::Instance(_))
        && let Some(repeated) = sequence_binary(vm, op, a, b)?
    {
        return Ok(repeated);
    }
    bail!(Type, "unsupported operand types for {}: '{}' and '{}'", op.symbol(), a.type_name(), b.type_name())
}

/// `a op= b`: the value to bind, which is `a` itself if it was changed in place. `b` may be pending.
pub fn in_place(vm: &Vm, op: BinaryOp, a: &Value, mut b: Value) -> Result<Value> {
    if let Value::Array(target) = a
        && !target.is_scalar()
        && (array::quick_in_place(vm, op, target, &b).is_some() || array::in_place(vm, op, target, &mut b)?)
    {
        return Ok(a.clone());
    }
    let may_have_method = matches!(
        a,
        Value::List(_)
            | Value::Tuple(_)
            | Value::Dict(_)
            | Value::Set(_)
            | Value::Array(_)
            | Value::Instance(_)
            | Value::Object(_)
    );
    if !may_have_method && let Some(result) = array::quick_binary(vm, op, a, &b, true) {
        return result;
    }
    let [.., in_place_method] = Special::of_binary(op);
    if may_have_method && let Some(result) = attempt(vm, in_place_method, a, b.settled(vm)?)? {
        return Ok(result);
    }
    binary(vm, op, a, &b)
}

pub fn unary(vm: &Vm, op: UnaryOp, operand: &Value) -> Result<Value> {
    lazy_unary(vm, op, operand)?.settle(vm)
}

/// As [`unary`], but the operand may be pending, and so may the result.
pub fn lazy_unary(vm: &Vm, op: UnaryOp, operand: &Value) -> Result<Value> {
    if is_numeric(operand) {
        return array::unary(vm, op, operand);
    }
    if let Some(result) = arithmetic::unary(vm, op, operand)? {
        return Ok(result);
    }
    match vm.call_special(operand, Special::of_unary(op), &[])? {
        Some(result) => Ok(result),
        None => bail!(Type, "bad operand type for {}: '{}'", op.symbol(), operand.type_name()),
    }
}

#[inline]
fn is_named_tuple(value: &Value) -> bool {
    matches!(value, Value::Tuple(tuple) if tuple.class.is_some())
}

fn is_sequence(value: &Value) -> bool {
    matches!(value, Value::Str(_) | Value::List(_) | Value::Tuple(_))
}

/// Calls a special method. `None` if it is missing or returns `NotImplemented`.
#[inline(always)]
pub(super) fn attempt(vm: &Vm, method: Special, receiver: &Value, other: &Value) -> Result<Option<Value>> {
    let result = vm.call_special(receiver, method, std::slice::from_ref(other))?;
    Ok(result.filter(|result| !matches!(result, Value::NotImplemented)))
}

/// Tries `a.method(b)` and `b.reflected(a)`. A subclass that overrides the reflected one goes first.
#[inline(always)]
pub fn reflected_pair(vm: &Vm, method: Special, reflected: Special, a: &Value, b: &Value) -> Result<Option<Value>> {
    match kinship(a, b) {
        Kinship::Same => attempt(vm, method, a, b),
        Kinship::Subclass if overrides(vm, reflected, a, b)? => {
            attempt(vm, reflected, b, a)?.map_or_else(|| attempt(vm, method, a, b), |result| Ok(Some(result)))
        }
        _ => attempt(vm, method, a, b)?.map_or_else(|| attempt(vm, reflected, b, a), |result| Ok(Some(result))),
    }
}

fn overrides(vm: &Vm, special: Special, a: &Value, b: &Value) -> Result<bool> {
    let method_of = |value| -> Result<_> { Ok(vm.special(value, special)?.and_then(|own| own.address())) };
    Ok(method_of(b)? != method_of(a)?)
}

/// What the class of a right operand is to that of the left.
#[derive(PartialEq, Eq)]
pub(super) enum Kinship {
    Same,
    Subclass,
    Other,
}

#[inline(always)]
pub(super) fn kinship(a: &Value, b: &Value) -> Kinship {
    let is_subclass = match (a.script_class(), b.script_class()) {
        (Some(left), Some(right)) if Rc::ptr_eq(left, right) => return Kinship::Same,
        (None, None) if a.native_type().is(b.native_type()) => return Kinship::Same,
        (Some(left), Some(right)) => right.derives_from(left),
        (Some(_), None) => false,
        (None, _) => b.native_type().is_subtype(a.native_type()),
    };
    if is_subclass { Kinship::Subclass } else { Kinship::Other }
}

fn sequence_binary(vm: &Vm, op: BinaryOp, a: &Value, b: &Value) -> Result<Option<Value>> {
    match (op, a, b) {
        (BinaryOp::Modulo, Value::Str(template), _) => format::percent(vm, template, b).and_then(|text| vm.str(text)),
        (BinaryOp::Add, Value::Tuple(a), Value::Tuple(b)) => vm.tuple(join_items(vm, &[a, b], 1)?),
        (BinaryOp::Add, Value::List(a), Value::List(b)) => vm.list(a.read(|a| b.read(|b| join_items(vm, &[a, b], 1)))?),
        (BinaryOp::Multiply, sequence, count) | (BinaryOp::Multiply, count, sequence)
            if is_sequence(sequence) && !matches!(count, Value::Array(own) if !own.is_scalar()) =>
        {
            let Some(count) = try_index(vm, count)?.map(|count| count.max(0) as usize) else {
                return match count {
                    Value::Instance(_) => Ok(None),
                    _ => bail!(
                        Type,
                        "a {} can only be multiplied by an integer, not by '{}'",
                        sequence.type_name(),
                        count.type_name()
                    ),
                };
            };
            match sequence {
                Value::Str(text) => repeat_text(vm, text, count),
                Value::Tuple(items) => vm.tuple(join_items(vm, &[items], count)?),
                Value::List(list) => vm.list(list.read(|items| join_items(vm, &[items], count))?),
                _ => return Ok(None),
            }
        }
        _ => return Ok(None),
    }
    .map(Some)
}

fn repeat_text(vm: &Vm, piece: &str, repeats: usize) -> Result<Value> {
    let mut text = String::new();
    let total = piece.len().saturating_mul(repeats);
    vm.budget.reserve_text(&mut text, total)?;
    text.push_str(&piece[..piece.len().min(total)]);
    while text.len() < total {
        text.extend_from_within(..text.len().min(total - text.len()));
    }
    vm.str(text)
}

fn join_items(vm: &Vm, parts: &[&[Value]], repeats: usize) -> Result<Vec<Value>> {
    let total = parts.iter().map(|part| part.len()).sum::<usize>().saturating_mul(repeats);
    let mut items = vm.budget.try_vec(total)?;
    if let [[only]] = parts {
        items.resize_with(total, || only.copy());
    }
    while items.len() < total {
        parts.iter().for_each(|part| items.extend(part.iter().map(Value::copy)));
    }
    Ok(items)
}
