//! `owner[key]`, to read, assign, update or delete. One element of an array or a list is reached in
//! line, and `a[i, j]` on an array builds no tuple.

use super::operator::{Operand, Pair, in_line, pair_node};
use super::{Compiler, Locate, node};
use crate::ops::{self, array};
use crate::runtime::{Dict, Eval, Frame, Node, Result, Site, Special, Value, Vm};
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
    /// The node that reads it.
    pub fn into_node(self) -> Result<Node<Value>> {
        let Self { owner, key: Key::One(key), site } = self else { return node(move |frame| self.get(frame)) };
        let pair = Pair { left: owner, right: key };
        let quick = in_line(
            #[inline(always)]
            |owner, key| quick_read(owner, std::slice::from_ref(key)),
        );
        pair_node!(pair.lend(quick, |vm, owner, key| read_any(vm, owner, std::slice::from_ref(key), &site)))
    }

    #[inline(always)]
    fn get(&self, frame: &mut Frame) -> Eval<Value> {
        let owner = self.owner.run_unless_in_place(frame)?;
        let result = with_keys!(self, frame, |keys| self.read(frame.vm, self.owner.resolve(frame, &owner), keys));
        owner.release();
        result
    }

    /// The value may be pending.
    #[inline(always)]
    pub fn set(&self, frame: &mut Frame, value: Value) -> Eval<()> {
        let owner = self.owner.run_unless_in_place(frame)?;
        let result =
            with_keys!(self, frame, |keys| self.write(frame.vm, self.owner.resolve(frame, &owner), keys, value));
        owner.release();
        result
    }

    /// Replaces the item by `change` of it. With `tries_quick`, a dict is searched only once if `quick` has the answer.
    #[inline]
    pub fn update(
        &self,
        frame: &mut Frame,
        quick: impl Fn(&Frame, &Value) -> Option<Value>,
        change: impl Fn(&mut Frame, Value) -> Eval<Value>,
        tries_quick: bool,
    ) -> Eval<()> {
        let vm = frame.vm;
        let owner = self.owner.eval(frame)?;
        let result = with_keys!(self, frame, |keys| match (entries_to_update(&owner), keys) {
            (Some(entries), [key]) if tries_quick && entries.change_plain(key, |current| quick(frame, current)) =>
                Ok(()),
            _ => match self.read(vm, &owner, keys) {
                Ok(current) => match change(frame, current) {
                    Ok(new) => self.write(vm, &owner, keys, new),
                    Err(raised) => Err(raised),
                },
                Err(raised) => Err(raised),
            },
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
        match quick_read(owner, keys) {
            Some(item) => Ok(item),
            None => read_any(vm, owner, keys, &self.site),
        }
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
                    && let at = from_start(index, || list.len())
                    && at < list.len() =>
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
            (Value::Instance(_), [key])
                if !matches!(value, Value::Pending(_))
                    && let Some(entries) = owner.entries_for(Special::SetItem) =>
            {
                entries.insert(vm, key.copy(), value)
            }
            (Value::Array(array), [_, _, ..]) => array::set(vm, array, keys, value),
            _ => as_one(vm, keys, |key| ops::set_item(vm, owner, key, value)),
        }
        .at(vm, &self.site)
    }
}

/// The entries of a dict of any class, if reading and assigning an item go straight to them.
#[inline(always)]
fn entries_to_update(owner: &Value) -> Option<&Dict> {
    match owner {
        Value::Dict(dict) => Some(dict),
        _ => owner.entries_for(Special::GetItem).and(owner.entries_for(Special::SetItem)).map(|entries| &**entries),
    }
}

#[inline(always)]
fn quick_read(owner: &Value, keys: &[Value]) -> Option<Value> {
    match (owner, keys) {
        (Value::Array(array), _) => array::quick_get(array, keys),
        (Value::List(list), &[Value::Int(index) | Value::NpInt(index)]) => list.get(from_start(index, || list.len())),
        (Value::Tuple(tuple), &[Value::Int(index) | Value::NpInt(index)]) => {
            tuple.get(from_start(index, || tuple.len())).map(Value::copy)
        }
        _ => None,
    }
}

#[inline(never)]
fn read_any(vm: &Vm, owner: &Value, keys: &[Value], site: &Site) -> Eval<Value> {
    match (owner, keys) {
        (Value::Array(array), [_, _, ..] | [Value::Int(_) | Value::Slice(_)]) if !array.is_scalar() => {
            array::get(vm, array, keys)
        }
        (Value::Dict(dict), [key]) => ops::get_entry(vm, owner, dict, key),
        (Value::Instance(_), [key]) if let Some(entries) = owner.entries_for(Special::GetItem) => {
            ops::get_entry(vm, owner, entries, key)
        }
        (Value::List(list), [Value::Slice(slice)]) => ops::slice_of_list(vm, list, slice),
        (Value::Str(text), [Value::Slice(slice)]) => ops::slice_of_text(vm, text, slice),
        _ => as_one(vm, keys, |key| ops::get_item(vm, owner, key)),
    }
    .at(vm, site)
}

/// Where an index is in a sequence. One that is before the start gives a place beyond any end.
#[inline(always)]
fn from_start(index: i64, len: impl FnOnce() -> usize) -> usize {
    usize::try_from(if index < 0 { index + len() as i64 } else { index }).unwrap_or(usize::MAX)
}

/// Calls `work` with the one key, or with a tuple of several.
#[inline(always)]
fn as_one<T>(vm: &Vm, keys: &[Value], work: impl FnOnce(&Value) -> Result<T>) -> Result<T> {
    if let [key] = keys {
        return work(key);
    }
    let tuple = vm.tuple_of(keys.iter().map(Value::copy))?;
    let result = work(&tuple);
    vm.recycle(tuple);
    result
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
