//! Iteration over any value.

use std::cell::RefCell;
use std::rc::Rc;

use super::range::count_items;
use super::{Dict, List, Native, Object, Range, Result, Set, Special, Str, Tuple, Value, Vm, types};
use crate::array::Array;
use crate::budget::{Holder, Tracer, bail, ensure, fault};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DictPart {
    Keys,
    Values,
    Items,
}

/// An iteration in progress. Each item counts as a step.
pub enum Iter {
    /// A range within 64 bits.
    Count {
        next: i64,
        step: i64,
        left: u64,
    },
    /// A range beyond 64 bits, and how many items it has given.
    WideRange(Rc<Range>, u64),
    List(Rc<List>, usize),
    Tuple(Rc<Tuple>, usize),
    /// With the offset, in bytes, of the next character.
    Str(Str, usize),
    Dict {
        dict: Rc<Dict>,
        part: DictPart,
        cursor: usize,
        len: usize,
    },
    Set {
        set: Rc<Set>,
        cursor: usize,
        len: usize,
    },
    Array(Array, usize),
    /// Pairs of an item of each, as `zip` and `enumerate` give.
    Pairs(Box<[Self; 2]>),
    Object(Rc<Object>),
    /// An instance with `__next__`.
    Instance(Value),
    /// An instance with only `__getitem__`.
    Indexed(Value, i64),
    Done,
}

impl Iter {
    pub fn dict(dict: Rc<Dict>, part: DictPart) -> Self {
        Self::Dict { len: dict.len(), dict, part, cursor: 0 }
    }

    #[inline]
    pub fn range(range: &Rc<Range>) -> Self {
        match range.bounds() {
            Some([start, stop, step]) => Self::count(start, stop, step),
            _ => Self::WideRange(Rc::clone(range), 0),
        }
    }

    /// The step is not 0.
    #[inline]
    pub fn count(start: i64, stop: i64, step: i64) -> Self {
        Self::Count { next: start, step, left: count_items(start, stop, step) }
    }

    /// About how many items are left, where that is known.
    pub fn size_hint(&self) -> usize {
        match self {
            Self::Count { left, .. } => usize::try_from(*left).unwrap_or(usize::MAX),
            Self::WideRange(range, taken) => usize::try_from(range.len() - taken).unwrap_or(usize::MAX),
            Self::List(list, index) => list.len().saturating_sub(*index),
            Self::Tuple(tuple, index) => tuple.len().saturating_sub(*index),
            Self::Str(text, 0) => text.char_count(),
            Self::Dict { cursor: 0, len, .. } | Self::Set { cursor: 0, len, .. } => *len,
            _ => 0,
        }
    }

    #[inline(always)]
    pub fn next(&mut self, vm: &Vm) -> Result<Option<Value>> {
        vm.budget.step()?;
        match self {
            Self::Count { left: 0, .. } => Ok(None),
            Self::Count { next, step, left } => {
                *left -= 1;
                // Only the step after the last item can wrap, and its result is never given.
                Ok(Some(Value::Int(std::mem::replace(next, next.wrapping_add(*step)))))
            }
            Self::List(list, index) if let Some(item) = list.get(*index) => {
                *index += 1;
                Ok(Some(item))
            }
            Self::Object(object) => {
                vm.budget.check_stack()?;
                object.data.next(vm)
            }
            _ => self.next_stored(vm),
        }
    }

    /// Whether each item is a new tuple of two, which [`Self::next_pair`] can spare.
    #[inline(always)]
    pub fn gives_pairs(&self) -> bool {
        matches!(self, Self::Pairs(_) | Self::Dict { part: DictPart::Items, .. })
    }

    /// Has `take` take the two parts of the next item, and tells whether there was one.
    #[inline(always)]
    pub fn next_pair(&mut self, vm: &Vm, take: impl FnOnce(Value, Value)) -> Result<bool> {
        match self {
            Self::Pairs(sources) => {
                let Some(first) = sources[0].next(vm)? else { return Ok(false) };
                let Some(second) = sources[1].next(vm)? else { return Ok(false) };
                take(first, second);
            }
            Self::Dict { dict, cursor, len, .. } => {
                vm.budget.step()?;
                let Some((key, value)) = next_entry(dict, cursor, *len)? else { return Ok(false) };
                take(key, value);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    #[inline(never)]
    fn next_tuple(&mut self, vm: &Vm) -> Result<Option<Value>> {
        let mut tuple = None;
        self.next_pair(vm, |first, second| tuple = Some(vm.pair(first, second)))?;
        tuple.transpose()
    }

    /// The items of tuples, sets and strings, which are spared the cost of entering [`Self::advance`].
    #[inline(never)]
    fn next_stored(&mut self, vm: &Vm) -> Result<Option<Value>> {
        match self {
            Self::Tuple(tuple, index) if let Some(item) = tuple.get(*index) => {
                *index += 1;
                Ok(Some(item.copy()))
            }
            Self::Set { set, cursor, len } if set.len() == *len => match set.next_item(cursor) {
                None => self.advance(vm),
                item => Ok(item),
            },
            Self::Str(text, offset) if let Some(c) = text[*offset..].chars().next() => {
                *offset += c.len_utf8();
                Ok(Some(Value::Str(vm.character(c)?)))
            }
            _ => self.advance(vm),
        }
    }

    #[inline(never)]
    fn advance(&mut self, vm: &Vm) -> Result<Option<Value>> {
        fn advanced(index: &mut usize) -> usize {
            std::mem::replace(index, *index + 1)
        }
        fn keep(kept: Value, other: Value) -> Value {
            other.release();
            kept
        }
        let item = match self {
            Self::Count { .. } | Self::List(..) | Self::Tuple(..) | Self::Str(..) | Self::Object(_) | Self::Done => {
                None
            }
            Self::WideRange(range, taken) => {
                let index = std::mem::replace(taken, *taken + 1).into();
                if range.len() > index { Some(vm.int(range.at(&index))?) } else { None }
            }
            Self::Dict { dict, part, cursor, len } => match next_entry(dict, cursor, *len)? {
                Some((key, value)) => Some(match part {
                    DictPart::Keys => keep(key, value),
                    DictPart::Values => keep(value, key),
                    DictPart::Items => vm.pair(key, value)?,
                }),
                None => None,
            },
            Self::Set { set, len, .. } => {
                ensure!(set.len() == *len, Resized, "set changed size during iteration");
                None
            }
            Self::Pairs(_) => self.next_tuple(vm)?,
            Self::Array(array, index) if array.shape().first().is_none_or(|size| *index >= *size) => None,
            Self::Array(array, index) => Some((vm.hooks.array_row)(vm, array, advanced(index))?),
            Self::Instance(instance) => {
                return match vm.call_special(instance, Special::Next, &[]) {
                    Err(error) if error.is(&types::STOP_ITERATION) => Ok(None),
                    item => item,
                };
            }
            Self::Indexed(instance, index) => {
                *index += 1;
                match vm.call_special(instance, Special::GetItem, &[Value::Int(*index - 1)]) {
                    Err(error) if error.is(&types::INDEX_ERROR) || error.is(&types::STOP_ITERATION) => None,
                    item => item?,
                }
            }
        };
        // As in Python, an iteration that has ended stays so, even if its list grows.
        if item.is_none() {
            *self = Self::Done;
        }
        Ok(item)
    }

    /// This iteration as a value that will be iterated just once, and that no script gets hold of.
    pub fn hand_over(self, vm: &Vm) -> Result<Value> {
        vm.object(&types::ITERATOR, Handed(RefCell::new(self)))
    }

    /// This iteration as a value that a script can hold.
    pub fn into_value(self, vm: &Vm) -> Result<Value> {
        match self {
            Self::Object(object) => Ok(Value::Object(object)),
            Self::Instance(instance) => Ok(instance),
            other => vm.object(&types::ITERATOR, Shared(RefCell::new(other))),
        }
    }
}

#[inline(always)]
fn next_entry(dict: &Dict, cursor: &mut usize, len: usize) -> Result<Option<(Value, Value)>> {
    ensure!(dict.len() == len, Resized, "dictionary changed size during iteration");
    Ok(dict.next_entry(cursor))
}

/// An [`Iter`] on its way to the one loop that will run it.
struct Handed(RefCell<Iter>);

impl Native for Handed {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }

    fn iterate(&self) -> Option<Iter> {
        Some(self.0.replace(Iter::Done))
    }
}

/// An [`Iter`] as a script's value.
struct Shared(RefCell<Iter>);

impl Native for Shared {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }

    fn is_iterator(&self) -> bool {
        true
    }

    fn next(&self, vm: &Vm) -> Result<Option<Value>> {
        let mut iter = self.0.try_borrow_mut().map_err(|_| fault!(Value, "this iterator is already running"))?;
        iter.next(vm)
    }
}

impl Vm {
    /// Python's `iter`.
    pub fn iterate(&self, value: &Value) -> Result<Iter> {
        match self.try_iterate(value)? {
            Some(iter) => Ok(iter),
            None => bail!(Type, "'{}' object is not iterable", value.type_name()),
        }
    }

    /// `None` if the value is of a type that cannot be iterated.
    pub fn try_iterate(&self, value: &Value) -> Result<Option<Iter>> {
        Ok(Some(match value {
            Value::Range(range) => Iter::range(range),
            Value::List(list) => Iter::List(list.clone(), 0),
            Value::Tuple(tuple) => Iter::Tuple(tuple.clone(), 0),
            Value::Str(text) => Iter::Str(text.clone(), 0),
            Value::Dict(dict) => Iter::dict(dict.clone(), DictPart::Keys),
            Value::Set(set) => Iter::Set { set: set.clone(), cursor: 0, len: set.len() },
            Value::Array(array) if array.ndim() == 0 => bail!(Type, "an array with no axes cannot be iterated"),
            Value::Array(array) => Iter::Array(array.clone(), 0),
            Value::Object(object) if object.data.is_iterator() => Iter::Object(object.clone()),
            Value::Object(object) if let Some(iter) = object.data.iterate() => iter,
            _ => match self.call_special(value, Special::Iter, &[])? {
                Some(iterator) => self.iterator(&iterator)?,
                None if self.special(value, Special::GetItem)?.is_some() => Iter::Indexed(value.clone(), 0),
                None => return Ok(None),
            },
        }))
    }

    /// A value that must already be an iterator, as `next` needs.
    pub fn iterator(&self, value: &Value) -> Result<Iter> {
        match value {
            Value::Object(object) if object.data.is_iterator() => Ok(Iter::Object(object.clone())),
            _ if self.special(value, Special::Next)?.is_some() => Ok(Iter::Instance(value.clone())),
            _ => bail!(Type, "'{}' object is not an iterator", value.type_name()),
        }
    }

    #[inline]
    pub fn for_each(&self, iterable: &Value, mut visit: impl FnMut(Value) -> Result<()>) -> Result<()> {
        let mut iter = self.iterate(iterable)?;
        while let Some(item) = iter.next(self)? {
            visit(item)?;
        }
        Ok(())
    }

    /// All the items of an iterable.
    pub fn collect(&self, iterable: &Value) -> Result<Vec<Value>> {
        if let Value::List(list) = iterable {
            return list.to_vec();
        }
        self.collect_rest(self.iterate(iterable)?)
    }

    /// The items that are left.
    pub fn collect_rest(&self, mut iter: Iter) -> Result<Vec<Value>> {
        let mut items = self.budget.try_vec(iter.size_hint())?;
        while let Some(item) = iter.next(self)? {
            self.budget.reserve(&mut items, 1)?;
            items.push(item);
        }
        Ok(items)
    }
}

impl Holder for Iter {
    fn trace(&self, tracer: &mut Tracer) {
        match self {
            Self::List(list, _) => list.trace(tracer),
            Self::Tuple(tuple, _) => tuple.trace(tracer),
            Self::Dict { dict, .. } => dict.trace(tracer),
            Self::Set { set, .. } => set.trace(tracer),
            Self::Pairs(sources) => sources.as_slice().trace(tracer),
            Self::Object(object) => object.trace(tracer),
            Self::Instance(value) | Self::Indexed(value, _) => value.trace(tracer),
            Self::Count { .. } | Self::WideRange(..) | Self::Str(..) | Self::Array(..) | Self::Done => {}
        }
    }
}
