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
    #[inline(always)]
    pub fn get(&self, frame: &mut Frame) -> Eval<Value> {
        let owner = self.owner.run_unless_in_place(frame)?;
        let result = with_keys!(self, frame, |keys| self.read(frame.vm, self.owner.resolve(frame, &owner), keys));
        owner.release();
        result
    }

    /// The value may be pending.
    #[inline]
    pub fn set(&self, frame: &mut Frame, value: Value) -> Eval<()> {
        let owner = self.owner.run_unless_in_place(frame)?;
        let result =
            with_keys!(self, frame, |keys| self.write(frame.vm, self.owner.resolve(frame, &owner), keys, value));
        owner.release();
        result
    }

    /// Replaces the item by `change` of it.
    #[inline]
    pub fn update(&self, frame: &mut Frame, change: impl Fn(&mut Frame, Value) -> Eval<Value>) -> Eval<()> {
        let vm = frame.vm;
        let owner = self.owner.eval(frame)?;
        let result = with_keys!(self, frame, |keys| {
            self.read(vm, &owner, keys)
                .and_then(|current| change(frame, current))
                .and_then(|new| self.write(vm, &owner, keys, new))
        });
        owner.release();
        result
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
            (Value::List(list), &[Value::Int(index) | Value::NpInt(index)]) => {
                list.read(|items| position(index, items.len()).map(|at| items[at].copy()))
            }
            (Value::Tuple(tuple), &[Value::Int(index) | Value::NpInt(index)]) => {
                position(index, tuple.len()).map(|at| tuple[at].copy())
            }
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
            (Value::Dict(dict), [key]) => ops::get_entry(vm, owner, dict, key),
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
        match (owner, keys) {
            (Value::List(list), &[Value::Int(index) | Value::NpInt(index)])
                if !matches!(value, Value::Pending(_))
                    && let Some(at) = position(index, list.len()) =>
            {
                list.set(at, value);
                Ok(())
            }
            _ => self.write_any(vm, owner, keys, value),
        }
    }

    #[inline(never)]
    fn write_any(&self, vm: &Vm, owner: &Value, keys: &[Value], value: Value) -> Eval<()> {
        match (owner, keys) {
            (Value::Dict(dict), [key]) if !matches!(value, Value::Pending(_)) => dict.insert(vm, key.copy(), value),
            (Value::Array(array), [_, _, ..]) => array::set(vm, array, keys, value),
            _ => as_one(vm, keys, |key| ops::set_item(vm, owner, key, value)),
        }
        .at(vm, &self.site)
    }
}

/// Where an index is in a sequence, if it is in range.
#[inline(always)]
fn position(index: i64, len: usize) -> Option<usize> {
    let from_start = if index < 0 { index + len as i64 } else { index };
    usize::try_from(from_start).ok().filter(|&at| at < len)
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
