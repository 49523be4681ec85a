//! The special methods of `bytes` and `bytearray`: their operators, items and text.

use std::cmp::Ordering;
use std::fmt::Write;
use std::hash::BuildHasher;

use super::search::Needle;
use super::{BytesLike, like};
use crate::array::{SliceRange, resolve_slice};
use crate::library::prelude::*;
use crate::library::python::iterator::lazy;
use crate::ops::format;

/// What a subscript picks.
pub(super) enum Places {
    One(usize),
    Many(SliceRange),
}

impl Places {
    pub fn of(vm: &Vm, bytes: &Bytes, key: &Value) -> Result<Self> {
        if let Value::Slice(slice) = key {
            let bounds = ops::slice_bounds(vm, &slice.parts)?;
            return Ok(Self::Many(resolve_slice(bounds, bytes.len())?));
        }
        let Some(index) = ops::try_index(vm, key)? else { return expected("an integer or a slice", key) };
        let at = if index < 0 { bytes.len().wrapping_add_signed(index) } else { index as usize };
        ensure!(at < bytes.len(), Index, "index out of range");
        Ok(Self::One(at))
    }
}

fn compare(bytes: &Bytes, other: &Value, accepts: fn(Ordering) -> bool) -> Result<Value> {
    let Some(other) = other.downcast::<Bytes>() else { return Ok(Value::NotImplemented) };
    Ok(accepts(bytes.read()?.cmp(&*other.read()?)).into())
}

fn literal(vm: &Vm, bytes: &Bytes) -> Result<String> {
    const LONGEST_ESCAPE: usize = "\\xff".len();
    let content = bytes.read()?;
    // Python prefers single quotes, unless double ones spare an escape.
    let quote = if content.contains(&b'\'') && !content.contains(&b'"') { '"' } else { '\'' };
    let mut text = format!("b{quote}");
    for c in content.iter().copied().map(char::from) {
        vm.budget.reserve_text(&mut text, LONGEST_ESCAPE + 1)?;
        // A `bytearray` escapes a single quote in either kind of quotes.
        let is_quote = c == quote || (c == '\'' && bytes.is_mutable());
        match c {
            '\n' | '\r' | '\t' | '\\' => text.extend(c.escape_default()),
            _ if is_quote => text.extend(['\\', c]),
            ' '..='~' => text.push(c),
            _ => drop(write!(text, "\\x{:02x}", u32::from(c))),
        }
    }
    text.push(quote);
    Ok(text)
}

builtins!(
    /// The number of bytes.
    #[signature("_bytes.__len__(self, /)")]
    #[effects(Looks, GivesInt)]
    fn len(_vm: &Vm, bytes: &Bytes) -> Result<usize> {
        Ok(bytes.len())
    }

    /// One byte as an integer, or a slice as bytes.
    #[signature("_bytes.__getitem__(self, key, /)")]
    #[effects(Looks)]
    fn get_item(vm: &Vm, bytes: &Bytes, key: &Value) -> Result<Value> {
        let places = Places::of(vm, bytes, key)?;
        let content = bytes.peek()?;
        match places {
            Places::One(at) => Ok(Value::Int(content[at].into())),
            Places::Many(SliceRange { len: 0, .. }) => like(vm, bytes, &[]),
            Places::Many(SliceRange { start, step: 1, len }) => like(vm, bytes, &content[start as usize..][..len]),
            Places::Many(range) => vm.build_bytes(range.len, bytes.is_mutable(), |picked| {
                picked.iter_mut().zip(range.indices()).for_each(|(byte, at)| *byte = content[at]);
            }),
        }
    }

    /// An iterator over the bytes, as integers.
    #[signature("_bytes.__iter__(self, /)")]
    fn iter(vm: &Vm, own: &Value) -> Result<Value> {
        let mut positions = 0..;
        lazy(vm, &types::ITERATOR, own.clone(), move |vm, own| {
            let content = <&Bytes>::from_arg(vm, own)?.peek()?;
            Ok(positions.next().and_then(|at: usize| content.get(at)).map(|&byte| Value::Int(byte.into())))
        })
    }

    /// Whether a byte, or a run of them, is among these.
    #[signature("_bytes.__contains__(self, sub, /)")]
    #[effects(Looks)]
    fn contains(_vm: &Vm, bytes: BytesLike, sub: Needle) -> Result<bool> {
        Ok(memchr::memmem::find(&bytes, &sub).is_some())
    }

    /// `self + other`.
    #[signature("_bytes.__add__(self, other, /)")]
    #[effects(Looks)]
    fn add(vm: &Vm, bytes: &Bytes, other: &Value) -> Result<Value> {
        let Some(other) = other.downcast::<Bytes>() else { return Ok(Value::NotImplemented) };
        let first = bytes.read()?;
        let second = other.read()?;
        vm.build_bytes(first.len() + second.len(), bytes.is_mutable(), |joined| {
            let (start, end) = joined.split_at_mut(first.len());
            start.copy_from_slice(&first);
            end.copy_from_slice(&second);
        })
    }

    /// `self * count`.
    #[signature("_bytes.__mul__(self, count, /)")]
    #[also("_bytes.__rmul__")]
    #[effects(Looks)]
    fn repeat(vm: &Vm, bytes: &Bytes, count: &Value) -> Result<Value> {
        let Some(count) = ops::try_index(vm, count)? else { return Ok(Value::NotImplemented) };
        let piece = bytes.read()?;
        let total = piece.len().saturating_mul(count.max(0) as usize);
        vm.budget.admit(total)?;
        vm.build_bytes(total, bytes.is_mutable(), |repeated| match *piece {
            [] => {}
            [byte] => repeated.fill(byte),
            _ => repeated.chunks_exact_mut(piece.len()).for_each(|place| place.copy_from_slice(&piece)),
        })
    }

    /// `self % values`, as for a string. `%s` and `%b` take bytes.
    #[signature("_bytes.__mod__(self, values, /)")]
    #[effects(HandlesText)]
    fn format_values(vm: &Vm, template: &Bytes, values: &Value) -> Result<Value> {
        like(vm, template, &format::percent_bytes(vm, template, values)?)
    }

    /// `self == other`.
    #[signature("_bytes.__eq__(self, other, /)")]
    #[effects(Looks)]
    fn equal(_vm: &Vm, bytes: &Bytes, other: &Value) -> Result<Value> {
        compare(bytes, other, Ordering::is_eq)
    }

    /// `self < other`.
    #[signature("_bytes.__lt__(self, other, /)")]
    #[effects(Looks)]
    fn less(_vm: &Vm, bytes: &Bytes, other: &Value) -> Result<Value> {
        compare(bytes, other, Ordering::is_lt)
    }

    /// `self <= other`.
    #[signature("_bytes.__le__(self, other, /)")]
    #[effects(Looks)]
    fn less_or_equal(_vm: &Vm, bytes: &Bytes, other: &Value) -> Result<Value> {
        compare(bytes, other, Ordering::is_le)
    }

    /// A hash of the bytes. A `bytearray` can change, and so has none.
    #[signature("_bytes.__hash__(self, /)")]
    #[effects(Looks)]
    fn hash(_vm: &Vm, bytes: &Bytes) -> Result<i64> {
        ensure!(!bytes.is_mutable(), Type, "unhashable type: 'bytearray'");
        Ok(foldhash::fast::FixedState::default().hash_one(&*bytes.read()?) as i64)
    }

    /// The bytes as they would be written in a script.
    #[signature("_bytes.__repr__(self, /)")]
    #[effects(HandlesText)]
    fn repr(vm: &Vm, bytes: &Bytes) -> Result<String> {
        let literal = literal(vm, bytes)?;
        Ok(if bytes.is_mutable() { format!("bytearray({literal})") } else { literal })
    }
);
