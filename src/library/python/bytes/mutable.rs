//! The methods that change a `bytearray`.

use super::sequence::{Places, repeat};
use super::{BytesLike, gather, to_byte};
use crate::array::SliceRange;
use crate::library::prelude::*;

/// The receiver of a method that would not do for `bytes`.
pub struct Mutable<'a>(&'a Bytes);

from_arg! {
    Mutable<'a>: |_, value| match value.downcast::<Bytes>() {
        Some(bytes) if bytes.is_mutable() => Ok(Mutable(bytes)),
        _ => expected("a bytearray", value),
    };
}

impl Mutable<'_> {
    fn push(&self, vm: &Vm, more: &[u8]) -> Result<()> {
        self.0.splice(vm, self.0.len()..self.0.len(), more)
    }

    fn replace_all(&self, vm: &Vm, content: &[u8]) -> Result<()> {
        self.0.splice(vm, 0..self.0.len(), content)
    }

    fn set_slice(&self, vm: &Vm, range: SliceRange, new: &[u8]) -> Result<()> {
        if range.step == 1 {
            let start = range.start as usize;
            return self.0.splice(vm, start..start + range.len, new);
        }
        if new.is_empty() {
            return self.delete_each(vm, range);
        }
        ensure!(
            new.len() == range.len,
            Value,
            "cannot assign {} bytes to an extended slice of {}",
            new.len(),
            range.len
        );
        let mut content = self.0.write(vm)?;
        range.indices().zip(new).for_each(|(at, &byte)| content[at] = byte);
        Ok(())
    }

    fn delete_each(&self, vm: &Vm, range: SliceRange) -> Result<()> {
        let is_picked = |at: usize| {
            let distance = at as isize - range.start;
            distance % range.step == 0 && (0..range.len as isize).contains(&(distance / range.step))
        };
        let mut kept = vm.budget.try_vec(self.0.len() - range.len)?;
        kept.extend(self.0.read()?.iter().enumerate().filter(|(at, _)| !is_picked(*at)).map(|(_, byte)| byte));
        self.replace_all(vm, &kept)
    }
}

builtins!(
    /// `self[key] = value`.
    #[signature("bytearray.__setitem__(self, key, value, /)")]
    #[effects(Changes)]
    fn set_item(vm: &Vm, bytes: Mutable, key: &Value, value: &Value) -> Result<()> {
        // The value comes first, since its code could change the length.
        let new = if let Value::Slice(_) = key { gather(vm, value)? } else { vec![to_byte(vm, value)?] };
        match Places::of(vm, bytes.0, key)? {
            Places::One(at) => {
                bytes.0.write(vm)?[at] = new[0];
                Ok(())
            }
            Places::Many(range) => bytes.set_slice(vm, range, &new),
        }
    }

    /// `del self[key]`.
    #[signature("bytearray.__delitem__(self, key, /)")]
    #[effects(Changes)]
    fn delete_item(vm: &Vm, bytes: Mutable, key: &Value) -> Result<()> {
        match Places::of(vm, bytes.0, key)? {
            Places::One(at) => bytes.0.splice(vm, at..at + 1, &[]),
            Places::Many(range) => bytes.set_slice(vm, range, &[]),
        }
    }

    /// `self += other`.
    #[signature("bytearray.__iadd__(self, other, /)")]
    #[effects(Changes)]
    fn add_in_place(vm: &Vm, own: &Value, other: &Value) -> Result<Value> {
        BytesLike::from_arg(vm, other)?;
        extend(vm, Mutable::from_arg(vm, own)?, other)?;
        Ok(own.clone())
    }

    /// `self *= count`.
    #[signature("bytearray.__imul__(self, count, /)")]
    #[effects(Changes)]
    fn repeat_in_place(vm: &Vm, own: &Value, count: isize) -> Result<Value> {
        let bytes = Mutable::from_arg(vm, own)?;
        let repeated = repeat(vm, bytes.0, &Value::Int(count as i64))?;
        bytes.replace_all(vm, &BytesLike::from_arg(vm, &repeated)?)?;
        Ok(own.clone())
    }

    /// Adds a byte at the end.
    #[signature("bytearray.append(self, byte, /)")]
    #[effects(Changes)]
    fn append(vm: &Vm, bytes: Mutable, byte: &Value) -> Result<()> {
        bytes.push(vm, &[to_byte(vm, byte)?])
    }

    /// Adds bytes, or the integers of an iterable, at the end.
    #[signature("bytearray.extend(self, more, /)")]
    #[effects(Changes)]
    fn extend(vm: &Vm, bytes: Mutable, more: &Value) -> Result<()> {
        bytes.push(vm, &gather(vm, more)?)
    }

    /// Adds a byte before a position.
    #[signature("bytearray.insert(self, position, byte, /)")]
    #[effects(Changes)]
    fn insert(vm: &Vm, bytes: Mutable, position: isize, byte: &Value) -> Result<()> {
        let byte = to_byte(vm, byte)?;
        let len = bytes.0.len();
        let at = if position < 0 { len.saturating_add_signed(position) } else { len.min(position as usize) };
        bytes.0.splice(vm, at..at, &[byte])
    }

    /// Removes and returns the byte at a position.
    #[signature("bytearray.pop(self, position=-1, /)")]
    #[effects(Changes)]
    fn pop(vm: &Vm, bytes: Mutable, position: isize) -> Result<Value> {
        let key = Value::Int(position as i64);
        let byte = super::sequence::get_item(vm, bytes.0, &key)?;
        delete_item(vm, bytes, &key).map(|()| byte)
    }

    /// Removes the first byte with this value.
    #[signature("bytearray.remove(self, byte, /)")]
    #[effects(Changes)]
    fn remove(vm: &Vm, bytes: Mutable, byte: &Value) -> Result<()> {
        let byte = to_byte(vm, byte)?;
        let at = memchr::memchr(byte, &bytes.0.read()?).ok_or_else(|| fault!(Value, "value not found in bytearray"))?;
        bytes.0.splice(vm, at..at + 1, &[])
    }

    /// Reverses the bytes in place.
    #[signature("bytearray.reverse(self, /)")]
    #[effects(Changes)]
    fn reverse(vm: &Vm, bytes: Mutable) -> Result<()> {
        vm.budget.poll()?;
        bytes.0.write(vm)?.reverse();
        Ok(())
    }

    /// Removes every byte.
    #[signature("bytearray.clear(self, /)")]
    #[effects(Changes)]
    fn clear(vm: &Vm, bytes: Mutable) -> Result<()> {
        bytes.replace_all(vm, &[])
    }

    /// A new `bytearray` with the same bytes.
    #[signature("bytearray.copy(self, /)")]
    #[also("bytearray.__copy__")]
    fn copy(vm: &Vm, bytes: BytesLike) -> Result<Value> {
        vm.byte_string(&bytes, true)
    }
);
