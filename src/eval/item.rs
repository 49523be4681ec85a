//! `owner[key]`, to read, assign, update or delete. One element of an array or a list is reached in
//! line, and `a[i, j]` on an array builds no tuple.

use super::operator::Operand;
use super::{Compiler, Locate};
use crate::ops::{self, array};
use crate::runtime::{Eval, Frame, Result, Site, Value, Vm};
use crate::syntax::Span;
use crate::syntax::ast::{Expr, ExprKind};

pub(super) struct Item {
    owner: Operand,
    key: Key,
    site: Site,
}

enum Key {
    One(Operand),
    Two([Operand; 2]),
    Three([Operand; 3]),
}

/// Evaluates `$body` with the slice `$keys` bound to values on the stack.
macro_rules! with_keys {
    ($item:ident, $frame:ident, |$keys:ident| $body:expr) => {
        match &$item.key {
            Key::One(i) => with_keys!(@run $keys, [i.eval($frame)?], $body),
            Key::Two([i, j]) => with_keys!(@run $keys, [i.eval($frame)?, j.eval($frame)?], $body),
            Key::Three([i, j, k]) => with_keys!(@run $keys, [i.eval($frame)?, j.eval($frame)?, k.eval($frame)?], $body),
        }
    };
    (@run $keys:ident, $values:expr, $body:expr) => {{
        let mut values = std::mem::ManuallyDrop::new($values);
        let $keys = &values[..];
        let result = $body;
        // Keys are mostly numbers, and this spares a call to drop each. `$body` must not return early.
        values.iter_mut().for_each(|value| value.set(Value::None));
        result
    }};
}

impl Item {
    /// The owner, unless it is a local, which the keys cannot change and which needs no copy.
    #[inline(always)]
    fn owner(&self, frame: &mut Frame) -> Eval<Value> {
        match &self.owner {
            Operand::Local(slot, _) if !frame.slots[*slot].is_unbound() => Ok(Value::Unbound),
            other => other.eval(frame),
        }
    }

    /// The owner itself, given what [`Self::owner`] returned.
    #[inline(always)]
    fn resolve<'a>(&self, frame: &'a Frame, owner: &'a Value) -> &'a Value {
        if let Operand::Local(slot, _) = self.owner { &frame.slots[slot] } else { owner }
    }

    #[inline(always)]
    pub fn get(&self, frame: &mut Frame) -> Eval<Value> {
        let owner = self.owner(frame)?;
        let result = with_keys!(self, frame, |keys| self.read(frame.vm, self.resolve(frame, &owner), keys));
        owner.release();
        result
    }

    /// The value may be pending.
    #[inline]
    pub fn set(&self, frame: &mut Frame, value: Value) -> Eval<()> {
        let owner = self.owner(frame)?;
        let result = with_keys!(self, frame, |keys| self.write(frame.vm, self.resolve(frame, &owner), keys, value));
        owner.release();
        result
    }

    /// Replaces the item by `change` of it.
    #[inline]
    pub fn update(&self, frame: &mut Frame, change: impl Fn(&mut Frame, Value) -> Eval<Value>) -> Eval<()> {
        let vm = frame.vm;
        let owner = self.owner.eval(frame)?;
        with_keys!(self, frame, |keys| {
            self.read(vm, &owner, keys)
                .and_then(|current| change(frame, current))
                .and_then(|new| self.write(vm, &owner, keys, new))
        })
    }

    pub fn delete(&self, frame: &mut Frame) -> Eval<()> {
        let vm = frame.vm;
        let owner = self.owner.eval(frame)?;
        with_keys!(self, frame, |keys| as_one(vm, keys, |key| ops::delete_item(vm, &owner, key)).at(vm, &self.site))
    }

    #[inline(always)]
    fn read(&self, vm: &Vm, owner: &Value, keys: &[Value]) -> Eval<Value> {
        let quick = match (owner, keys) {
            (Value::Array(array), _) => array::quick_get(array, keys),
            (Value::List(list), &[Value::Int(index @ 0..)]) => list.get(index as usize),
            (Value::Tuple(tuple), &[Value::Int(index @ 0..)]) => tuple.get(index as usize).map(Value::copy),
            _ => None,
        };
        match quick {
            Some(item) => Ok(item),
            None => self.read_any(vm, owner, keys),
        }
    }

    #[inline(never)]
    fn read_any(&self, vm: &Vm, owner: &Value, keys: &[Value]) -> Eval<Value> {
        match (owner, keys) {
            (Value::Array(array), [_, _, ..] | [Value::Int(_) | Value::Slice(_)]) if !array.is_scalar() => {
                array::get(vm, array, keys)
            }
            _ => as_one(vm, keys, |key| ops::get_item(vm, owner, key)),
        }
        .at(vm, &self.site)
    }

    #[inline(always)]
    fn write(&self, vm: &Vm, owner: &Value, keys: &[Value], value: Value) -> Eval<()> {
        if let Value::Array(array) = owner
            && array::quick_set(array, keys, &value)
        {
            value.release();
            return Ok(());
        }
        self.write_any(vm, owner, keys, value)
    }

    #[inline(never)]
    fn write_any(&self, vm: &Vm, owner: &Value, keys: &[Value], value: Value) -> Eval<()> {
        match (owner, keys) {
            (Value::Dict(dict), [key]) if !matches!(value, Value::Pending(_)) => dict.insert(vm, key.copy(), value),
            (Value::List(list), &[Value::Int(index @ 0..)]) if (index as usize) < list.len() => {
                value.settle(vm).map(|value| list.set(index as usize, value))
            }
            (Value::Array(array), [_, _, ..]) => array::set(vm, array, keys, value),
            _ => as_one(vm, keys, |key| ops::set_item(vm, owner, key, value)),
        }
        .at(vm, &self.site)
    }
}

/// Calls `work` with the one key, or with a tuple of several.
#[inline(always)]
fn as_one<T>(vm: &Vm, keys: &[Value], work: impl FnOnce(&Value) -> Result<T>) -> Result<T> {
    if let [key] = keys { work(key) } else { work(&vm.tuple(keys)?) }
}

impl Compiler<'_> {
    pub(super) fn item(&self, owner: &Expr, key: &Expr, span: Span) -> Result<Item> {
        let entries = match &key.kind {
            ExprKind::Tuple(entries) if !entries.iter().any(|entry| matches!(entry.kind, ExprKind::Starred(_))) => {
                &entries[..]
            }
            _ => &[],
        };
        let key = match entries {
            [i, j] => Key::Two([self.operand(i)?, self.operand(j)?]),
            [i, j, k] => Key::Three([self.operand(i)?, self.operand(j)?, self.operand(k)?]),
            _ => Key::One(self.operand(key)?),
        };
        Ok(Item { owner: self.operand(owner)?, key, site: self.site(span) })
    }
}
