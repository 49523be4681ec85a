//! Reads, assigns and deletes `owner[key]`.

use std::rc::Rc;

use compact_str::CompactString;
use num_bigint::BigInt;
use num_traits::Signed;

use super::{array, column, to_bigint, try_index};
use crate::array::{SliceRange, resolve_slice};
use crate::budget::{bail, ensure};
use crate::runtime::{Dict, Error, List, Range, Result, Slice, Special, Str, Value, Vm, types};

/// A slice's start, stop and step as integers.
#[inline(always)]
pub fn slice_bounds(vm: &Vm, parts: &[Value; 3]) -> Result<[Option<isize>; 3]> {
    #[inline(always)]
    fn bound(vm: &Vm, part: &Value) -> Result<Option<isize>> {
        if part.is_none() {
            return Ok(None);
        }
        let index = try_index(vm, part)?;
        ensure!(index.is_some(), Type, "a slice takes integers or None, not '{}'", part.type_name());
        Ok(index)
    }
    Ok([bound(vm, &parts[0])?, bound(vm, &parts[1])?, bound(vm, &parts[2])?])
}

/// The entries of an array's subscript.
#[inline]
pub fn subscript_keys(key: &Value) -> &[Value] {
    if let Value::Tuple(keys) = key { keys } else { std::slice::from_ref(key) }
}

/// The place of one item. `len` is asked for only after the key's `__index__` has run, since that can change a list.
#[inline]
fn position(vm: &Vm, owner: &Value, key: &Value, len: impl Fn() -> usize) -> Result<usize> {
    let Some(index) = try_index(vm, key)? else {
        bail!(Type, "{} indices must be integers or slices, not '{}'", owner.type_name(), key.type_name())
    };
    let len = len();
    let position = if index < 0 { len.wrapping_add_signed(index) } else { index as usize };
    ensure!(position < len, Index, "{} index out of range", owner.type_name());
    Ok(position)
}

/// What a slice picks from `len` items, if it has no step and its bounds are 64-bit.
#[inline(always)]
fn plain_places(slice: &Slice, len: usize) -> Option<std::ops::Range<usize>> {
    let place = |bound: &Value, default: usize| match *bound {
        Value::None => Some(default),
        Value::Int(bound) => Some(if bound < 0 { bound + len as i64 } else { bound }.clamp(0, len as i64) as usize),
        _ => None,
    };
    let [start, stop, Value::None] = &slice.parts else { return None };
    let start = place(start, 0)?;
    Some(start..place(stop, len)?.max(start))
}

pub fn slice_of_list(vm: &Vm, list: &List, slice: &Slice) -> Result<Value> {
    if let Some(places) = plain_places(slice, list.len()).filter(|_| !list.is_text_column) {
        return list.read(|items| vm.list_of(items[places].iter().map(Value::copy)));
    }
    let bounds = slice_bounds(vm, &slice.parts)?;
    list.read(|items| {
        let part = picked(items, resolve_slice(bounds, items.len())?);
        if !list.is_text_column {
            return vm.list_of(part);
        }
        let mut cells = vm.budget.try_vec(part.len())?;
        cells.extend(part);
        vm.text_column(cells).map(Value::List)
    })
}

pub fn slice_of_text(vm: &Vm, text: &Str, slice: &Slice) -> Result<Value> {
    if text.is_ascii()
        && let Some(places) = plain_places(slice, text.len())
    {
        return text.part(vm, &text[places]);
    }
    substring(vm, text, resolve_slice(slice_bounds(vm, &slice.parts)?, text.char_count())?)
}

#[inline(always)]
fn picked(items: &[Value], SliceRange { start, step, len }: SliceRange) -> impl ExactSizeIterator<Item = Value> {
    (0..len).map(move |number| items[(start + number as isize * step) as usize].copy())
}

pub fn get_item(vm: &Vm, owner: &Value, key: &Value) -> Result<Value> {
    match owner {
        Value::Dict(dict) => get_entry(vm, owner, dict, key),
        Value::List(list) => match key {
            Value::Slice(slice) => slice_of_list(vm, list, slice),
            _ if list.is_text_column && column::selects_several(key) => column::select(vm, list, key),
            _ => Ok(list.get(position(vm, owner, key, || list.len())?).unwrap_or_default()),
        },
        Value::Tuple(tuple) => match key {
            Value::Slice(slice) => {
                vm.tuple_of(picked(tuple, resolve_slice(slice_bounds(vm, &slice.parts)?, tuple.len())?))
            }
            _ => Ok(tuple[position(vm, owner, key, || tuple.len())?].copy()),
        },
        Value::Str(text) => match key {
            Value::Slice(slice) => slice_of_text(vm, text, slice),
            _ => substring(vm, text, SliceRange::span(position(vm, owner, key, || text.char_count())?, 1)),
        },
        Value::Range(range) => range_item(vm, range, key),
        _ if let Some(entries) = owner.entries_for(Special::GetItem) => get_entry(vm, owner, entries, key),
        Value::Type(_) => {
            Ok(vm.call_special(owner, Special::ClassGetItem, std::slice::from_ref(key))?.unwrap_or_default())
        }
        Value::Array(array) if !array.is_scalar() => array::get(vm, array, subscript_keys(key)),
        _ if array::is_numeric(owner) => array::get(vm, &array::to_array(vm, owner, None)?, subscript_keys(key)),
        _ => match vm.call_special(owner, Special::GetItem, std::slice::from_ref(key))? {
            Some(item) => Ok(item),
            None => bail!(Type, "'{}' object is not subscriptable", owner.type_name()),
        },
    }
}

/// `dict.__getitem__`, which lets the class of the `owner` of the entries answer for a key that is missing.
#[inline]
pub fn get_entry(vm: &Vm, owner: &Value, entries: &Dict, key: &Value) -> Result<Value> {
    match entries.get(vm, key)? {
        Some(value) => Ok(value),
        None => {
            vm.call_special(owner, Special::Missing, std::slice::from_ref(key))?.ok_or_else(|| missing_key(vm, key))
        }
    }
}

fn missing_key(vm: &Vm, key: &Value) -> Error {
    Error::with_args(vm, &types::KEY_ERROR, std::slice::from_ref(key))
}

#[inline(always)]
fn substring(vm: &Vm, text: &Str, SliceRange { start, step, len }: SliceRange) -> Result<Value> {
    match start as usize {
        _ if len == 0 => vm.str(""),
        first if step == 1 => text.part(vm, &text[text.byte_offset(first)..text.byte_offset(first + len)]),
        _ => every_nth(vm, text, SliceRange { start, step, len }),
    }
}

fn every_nth(vm: &Vm, text: &Str, SliceRange { start, step, len }: SliceRange) -> Result<Value> {
    let stride = step.unsigned_abs();
    match start as usize {
        first if step > 0 => {
            vm.str(text[text.byte_offset(first)..].chars().step_by(stride).take(len).collect::<CompactString>())
        }
        last => vm
            .str(text[..text.byte_offset(last + 1)].chars().rev().step_by(stride).take(len).collect::<CompactString>()),
    }
}

fn range_item(vm: &Vm, range: &Range, key: &Value) -> Result<Value> {
    let len = range.len();
    let from_start = |index: BigInt| if index.is_negative() { index + &len } else { index };
    if let Value::Slice(slice) = key {
        let [start, stop, step] = slice.parts.each_ref().map(|part| (!part.is_none()).then(|| to_bigint(vm, part)));
        let step = step.unwrap_or(Ok(BigInt::ONE))?;
        let (lowest, highest) = if step.is_positive() { (BigInt::ZERO, len.clone()) } else { ((-1).into(), &len - 1) };
        let (first, last) = if step.is_positive() { (&lowest, &highest) } else { (&highest, &lowest) };
        let clamp = |bound| from_start(bound).clamp(lowest.clone(), highest.clone());
        let start = start.transpose()?.map(clamp);
        let stop = stop.transpose()?.map(clamp);
        let start = range.at(start.as_ref().unwrap_or(first));
        let stop = range.at(stop.as_ref().unwrap_or(last));
        return Ok(Range::new(vm, start, stop, &range.step * step)?.into());
    }
    let index = from_start(to_bigint(vm, key)?);
    ensure!(!index.is_negative() && index < len, Index, "range index out of range");
    vm.int(range.at(&index))
}

pub fn set_item(vm: &Vm, owner: &Value, key: &Value, value: Value) -> Result<()> {
    if let Value::Array(array) = owner {
        return array::set(vm, array, subscript_keys(key), value);
    }
    let value = value.settle(vm)?;
    match (owner, key) {
        (Value::Dict(dict), _) => dict.insert(vm, key.copy(), value),
        _ if let Some(entries) = owner.entries_for(Special::SetItem) => entries.insert(vm, key.copy(), value),
        (Value::List(list), Value::Slice(slice)) => set_slice(vm, list, slice, &value),
        (Value::List(list), _) if list.is_text_column && column::selects_several(key) => {
            column::assign(vm, list, key, value)
        }
        (Value::List(list), _) => {
            list.set(position(vm, owner, key, || list.len())?, value);
            Ok(())
        }
        _ => match vm.call_special(owner, Special::SetItem, &[key.clone(), value])? {
            Some(_) => Ok(()),
            None => bail!(Type, "'{}' object does not support item assignment", owner.type_name()),
        },
    }
}

fn set_slice(vm: &Vm, list: &Rc<List>, slice: &Slice, iterable: &Value) -> Result<()> {
    let source = match iterable {
        Value::List(other) if !Rc::ptr_eq(other, list) => other,
        _ => &vm.new_list(vm.collect(iterable)?)?,
    };
    let bounds = slice_bounds(vm, &slice.parts)?;
    let range = resolve_slice(bounds, list.len())?;
    source.read(|new| {
        if new.len() == range.len {
            list.set_each(range.indices(), new);
            return Ok(());
        }
        ensure!(range.step == 1, Value, "cannot assign {} items to an extended slice of {}", new.len(), range.len);
        let replaced = range.start as usize..range.start as usize + range.len;
        list.edit(new.len().saturating_sub(range.len), |items| {
            drop(items.splice(replaced, new.iter().map(Value::copy)))
        })
    })
}

pub fn delete_item(vm: &Vm, owner: &Value, key: &Value) -> Result<()> {
    match owner {
        Value::Dict(dict) => dict.remove(vm, key)?.map(drop).ok_or_else(|| missing_key(vm, key)),
        Value::List(list) if let Value::Slice(slice) = key => {
            let bounds = slice_bounds(vm, &slice.parts)?;
            let range = resolve_slice(bounds, list.len())?;
            list.edit(0, |items| match range.step {
                1 => drop(items.drain(range.start as usize..range.start as usize + range.len)),
                _ => {
                    range.indices().for_each(|at| items[at] = Value::Unbound);
                    items.retain(|item| !item.is_unbound());
                }
            })
        }
        Value::List(list) => {
            let at = position(vm, owner, key, || list.len())?;
            list.edit(0, |items| drop(items.remove(at)))
        }
        Value::Array(_) => bail!(Value, "cannot delete array elements; np.delete makes a copy without them"),
        _ => match vm.call_special(owner, Special::DelItem, std::slice::from_ref(key))? {
            Some(_) => Ok(()),
            None => bail!(Type, "'{}' object does not support item deletion", owner.type_name()),
        },
    }
}
