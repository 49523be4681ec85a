//! The methods of `bytes` and `bytearray` that look for a part, split, trim, join or replace.

use memchr::memmem;

use super::{BytesLike, append, is_space, like, to_byte};
use crate::library::prelude::*;

/// What is looked for: a run of bytes, or one byte as an integer.
pub enum Needle<'a> {
    Run(BytesLike<'a>),
    One([u8; 1]),
}

impl std::ops::Deref for Needle<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Run(run) => run,
            Self::One(byte) => byte,
        }
    }
}

from_arg! {
    Needle<'a>: |vm, value| match value {
        Value::Object(_) | Value::Array(_) | Value::Str(_) => BytesLike::from_arg(vm, value).map(Needle::Run),
        _ => Ok(Needle::One([to_byte(vm, value)?])),
    };
}

/// Gives `look` `bytes[start:end]` and the index where that starts, unless it would start after its end.
fn within<T>(
    vm: &Vm,
    bytes: &Bytes,
    [start, end]: [&Value; 2],
    look: impl FnOnce(usize, &[u8]) -> T,
) -> Result<Option<T>> {
    let [start, end, _] = ops::slice_bounds(vm, &[start.copy(), end.copy(), Value::None])?;
    let len = bytes.len();
    let resolve = |bound: isize| if bound < 0 { len.saturating_add_signed(bound) } else { bound as usize };
    let start = start.map_or(0, resolve);
    let end = end.map_or(len, resolve).min(len);
    Ok(bytes.read()?.get(start..end).map(|window| look(start, window)))
}

fn index_or_minus_one(found: Option<Option<usize>>) -> isize {
    found.flatten().map_or(-1, |at| at as isize)
}

/// Whether `test` holds for the bytes, or for one in the tuple, that `affixes` is.
fn has_affix(
    vm: &Vm,
    bytes: &Bytes,
    affixes: &Value,
    bounds: [&Value; 2],
    test: fn(&[u8], &[u8]) -> bool,
) -> Result<bool> {
    let affixes = if let Value::Tuple(affixes) = affixes { affixes } else { std::slice::from_ref(affixes) };
    for affix in affixes {
        let affix = BytesLike::from_arg(vm, affix)?;
        if within(vm, bytes, bounds, |_, window| test(window, &affix))? == Some(true) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A negative count is no limit.
fn at_most(count: isize) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}

/// A list of the parts that `cut` takes from the start of the bytes, until it gives none.
fn parts(vm: &Vm, bytes: &Bytes, mut cut: impl for<'a> FnMut(&mut &'a [u8]) -> Option<&'a [u8]>) -> Result<Value> {
    let content = bytes.read()?;
    let mut rest = &*content;
    let list = vm.new_list(Vec::new())?;
    while let Some(part) = cut(&mut rest) {
        vm.budget.step()?;
        list.push(like(vm, bytes, part)?)?;
    }
    Ok(Value::List(list))
}

fn split_at_separator(vm: &Vm, bytes: &Bytes, separator: &[u8], most_splits: usize) -> Result<Value> {
    ensure!(!separator.is_empty(), Value, "empty separator");
    let finder = memmem::Finder::new(separator);
    let mut splits_left = Some(most_splits);
    parts(vm, bytes, |rest| {
        let found = if splits_left? > 0 { finder.find(rest) } else { None };
        splits_left = found.and(splits_left).map(|left| left - 1);
        let part = &rest[..found.unwrap_or(rest.len())];
        *rest = rest.get(part.len() + separator.len()..).unwrap_or_default();
        Some(part)
    })
}

fn split_at_space(vm: &Vm, bytes: &Bytes, mut splits_left: usize) -> Result<Value> {
    parts(vm, bytes, |rest| {
        *rest = &rest[rest.iter().position(|byte| !is_space(byte))?..];
        let end = rest.iter().position(is_space).filter(|_| splits_left > 0).unwrap_or(rest.len());
        splits_left = splits_left.saturating_sub(1);
        rest.split_off(..end)
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Ends {
    Start,
    End,
    Both,
}

fn trimmed(vm: &Vm, bytes: &Bytes, unwanted: Option<BytesLike>, ends: Ends) -> Result<Value> {
    let mut is_unwanted = [false; 256];
    for &byte in unwanted.as_deref().unwrap_or(b" \t\n\r\x0b\x0c") {
        is_unwanted[usize::from(byte)] = true;
    }
    let is_wanted = |&byte: &u8| !is_unwanted[usize::from(byte)];
    let content = bytes.read()?;
    let mut kept = &*content;
    if ends != Ends::End {
        kept = &kept[kept.iter().position(is_wanted).unwrap_or(kept.len())..];
    }
    if ends != Ends::Start {
        kept = &kept[..kept.iter().rposition(is_wanted).map_or(0, |last| last + 1)];
    }
    like(vm, bytes, kept)
}

builtins!(
    /// The index of the first `sub` in `self[start:end]`, or -1.
    ///
    /// >>> b'banana'.find(b'an', 2)
    /// 3
    #[signature("_bytes.find(self, sub, start=None, end=None, /)")]
    #[effects(HandlesText)]
    fn find(vm: &Vm, bytes: &Bytes, sub: Needle, start: &Value, end: &Value) -> Result<isize> {
        within(vm, bytes, [start, end], |first, window| Some(first + memmem::find(window, &sub)?))
            .map(index_or_minus_one)
    }

    /// The index of the last `sub` in `self[start:end]`, or -1.
    #[signature("_bytes.rfind(self, sub, start=None, end=None, /)")]
    #[effects(HandlesText)]
    fn rfind(vm: &Vm, bytes: &Bytes, sub: Needle, start: &Value, end: &Value) -> Result<isize> {
        within(vm, bytes, [start, end], |first, window| Some(first + memmem::rfind(window, &sub)?))
            .map(index_or_minus_one)
    }

    /// How often `sub` occurs in `self[start:end]` without overlapping.
    #[signature("_bytes.count(self, sub, start=None, end=None, /)")]
    #[effects(HandlesText)]
    fn count(vm: &Vm, bytes: &Bytes, sub: Needle, start: &Value, end: &Value) -> Result<usize> {
        Ok(within(vm, bytes, [start, end], |_, window| memmem::find_iter(window, &*sub).count())?.unwrap_or(0))
    }

    /// Whether `self[start:end]` begins with the prefix, or with one of a tuple of them.
    #[signature("_bytes.startswith(self, prefix, start=None, end=None, /)")]
    #[effects(HandlesText)]
    fn startswith(vm: &Vm, bytes: &Bytes, prefix: &Value, start: &Value, end: &Value) -> Result<bool> {
        has_affix(vm, bytes, prefix, [start, end], <[u8]>::starts_with)
    }

    /// Whether `self[start:end]` finishes with the suffix, or with one of a tuple of them.
    #[signature("_bytes.endswith(self, suffix, start=None, end=None, /)")]
    #[effects(HandlesText)]
    fn endswith(vm: &Vm, bytes: &Bytes, suffix: &Value, start: &Value, end: &Value) -> Result<bool> {
        has_affix(vm, bytes, suffix, [start, end], <[u8]>::ends_with)
    }

    /// The parts between each `sep`, or between runs of white space.
    ///
    /// >>> b'a,b,,c'.split(b',', 2)
    /// [b'a', b'b', b',c']
    #[signature("_bytes.split(self, /, sep=None, maxsplit=-1)")]
    #[effects(HandlesText)]
    fn split(vm: &Vm, bytes: &Bytes, sep: Option<BytesLike>, maxsplit: isize) -> Result<Value> {
        match sep {
            Some(sep) => split_at_separator(vm, bytes, &sep, at_most(maxsplit)),
            None => split_at_space(vm, bytes, at_most(maxsplit)),
        }
    }

    /// The lines, with their line ends if `keepends` is true.
    #[signature("_bytes.splitlines(self, /, keepends=False)")]
    #[effects(HandlesText)]
    fn splitlines(vm: &Vm, bytes: &Bytes, keepends: bool) -> Result<Value> {
        parts(vm, bytes, |rest| {
            let end = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            let line_end = if rest[end..].starts_with(b"\r\n") { 2 } else { 1 };
            let line = rest.split_off(..rest.len().min(end + line_end))?;
            (!line.is_empty()).then(|| if keepends { line } else { &line[..end] })
        })
    }

    /// The bytes without white space, or without any of `bytes`, at their ends.
    ///
    /// >>> b'REC\0\0'.strip(b'\0')
    /// b'REC'
    #[signature("_bytes.strip(self, bytes=None, /)")]
    #[effects(HandlesText)]
    fn strip(vm: &Vm, own: &Bytes, bytes: Option<BytesLike>) -> Result<Value> {
        trimmed(vm, own, bytes, Ends::Both)
    }

    /// As `strip`, at the start only.
    #[signature("_bytes.lstrip(self, bytes=None, /)")]
    #[effects(HandlesText)]
    fn lstrip(vm: &Vm, own: &Bytes, bytes: Option<BytesLike>) -> Result<Value> {
        trimmed(vm, own, bytes, Ends::Start)
    }

    /// As `strip`, at the end only.
    #[signature("_bytes.rstrip(self, bytes=None, /)")]
    #[effects(HandlesText)]
    fn rstrip(vm: &Vm, own: &Bytes, bytes: Option<BytesLike>) -> Result<Value> {
        trimmed(vm, own, bytes, Ends::End)
    }

    /// The bytes of each item of an iterable, with these between them.
    ///
    /// >>> b', '.join([b'a', b'b'])
    /// b'a, b'
    #[signature("_bytes.join(self, iterable, /)")]
    #[effects(HandlesText)]
    fn join(vm: &Vm, separator: &Bytes, iterable: &Value) -> Result<Value> {
        let mut joined = Vec::new();
        for (number, item) in vm.collect(iterable)?.iter().enumerate() {
            if number > 0 {
                append(vm, &mut joined, &separator.read()?)?;
            }
            append(vm, &mut joined, &BytesLike::from_arg(vm, item)?)?;
        }
        like(vm, separator, &joined)
    }

    /// The bytes with `new` in place of each `old`, or of the first `count`.
    #[signature("_bytes.replace(self, old, new, count=-1, /)")]
    #[effects(HandlesText)]
    fn replace(vm: &Vm, bytes: &Bytes, old: BytesLike, new: BytesLike, count: isize) -> Result<Value> {
        let content = bytes.read()?;
        let mut result = Vec::new();
        let mut copied = 0;
        for at in memmem::find_iter(&content, &*old).take(at_most(count)) {
            append(vm, &mut result, &content[copied..at])?;
            append(vm, &mut result, &new)?;
            copied = at + old.len();
        }
        append(vm, &mut result, &content[copied..])?;
        like(vm, bytes, &result)
    }

    /// The bytes without those in `delete`, each looked up in a table of 256.
    ///
    /// >>> b'a-b'.translate(bytes.maketrans(b'a', b'A'), b'-')
    /// b'Ab'
    #[signature("_bytes.translate(self, table, /, delete=...)")]
    #[effects(HandlesText)]
    fn translate(vm: &Vm, bytes: &Bytes, table: Option<BytesLike>, delete: Given<BytesLike>) -> Result<Value> {
        let mut results: [Option<u8>; 256] = std::array::from_fn(|byte| Some(byte as u8));
        if let Some(table) = table {
            ensure!(table.len() == results.len(), Value, "a translation table must be 256 bytes long");
            results = std::array::from_fn(|byte| Some(table[byte]));
        }
        for &byte in delete.0.as_deref().unwrap_or_default() {
            results[usize::from(byte)] = None;
        }
        let mut translated = vm.budget.try_vec(bytes.len())?;
        translated.extend(bytes.read()?.iter().filter_map(|&byte| results[usize::from(byte)]));
        like(vm, bytes, &translated)
    }
);
