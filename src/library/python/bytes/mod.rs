//! `bytes` and `bytearray`. The methods that are only compositions are in `stdlib/_bytes.arr`.

pub mod convert;
pub mod mutable;
pub mod search;
pub mod sequence;

use std::cell::Ref;

use crate::array::{Array, DType};
use crate::library::prelude::*;

pub static TYPES: &[&Type] = &[&BYTES, &BYTEARRAY, &BUFFER_ERROR];

/// The bytes of a `bytes`, a `bytearray` or a contiguous array.
pub struct BytesLike<'a>(Ref<'a, [u8]>);

impl std::ops::Deref for BytesLike<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

from_arg! {
    &'a Bytes: |_, value| value.downcast().map_or_else(|| expected("bytes", value), Ok);
    BytesLike<'a>: |_, value| match value {
        Value::Array(array) if !array.is_scalar() => {
            check_serves_as_bytes(array)?;
            Ok(BytesLike(array.packed_bytes()?))
        }
        _ if let Some(bytes) = value.downcast::<Bytes>() => bytes.read().map(BytesLike),
        _ => expected("a bytes-like object", value),
    };
}

fn check_serves_as_bytes(array: &Array) -> Result<()> {
    ensure!(!array.dtype().is_text(), Type, "an array of text cannot serve as bytes; tobytes() gives a copy of them");
    ensure!(array.packed_size() == array.size(), Value, "an array must be C-contiguous to serve as bytes");
    Ok(())
}

/// A `bytes`, a `bytearray` or a contiguous array as a flat array of `uint8` on the same memory. It is read-only if
/// the value is.
pub fn byte_view(vm: &Vm, value: &Value) -> Result<Array> {
    match value {
        Value::Array(array) if !array.is_scalar() => {
            check_serves_as_bytes(array)?;
            let flat = ops::array::reshape(vm, array, &[array.size()])?;
            Ok(flat.view(flat.layout().reinterpreted(DType::U8)?)?)
        }
        _ if let Some(bytes) = value.downcast::<Bytes>() => bytes.view(),
        _ => expected("a bytes-like object", value),
    }
}

/// Has `fill` write into a `bytearray` or a contiguous array.
pub fn write_into<T>(vm: &Vm, target: &Value, fill: impl FnOnce(&mut [u8]) -> Result<T>) -> Result<T> {
    let view = byte_view(vm, target)?;
    if !view.is_writable() {
        return expected("a bytes-like object that can be changed", target);
    }
    vm.before_write(&view)?;
    fill(&mut view.packed_bytes_mut()?)
}

/// Appends `piece`, if the budget allows it.
pub fn append(vm: &Vm, bytes: &mut Vec<u8>, piece: &[u8]) -> Result<()> {
    vm.budget.reserve(bytes, piece.len())?;
    bytes.extend_from_slice(piece);
    Ok(())
}

/// A value of the same type as `model`.
fn like(vm: &Vm, model: &Bytes, content: &[u8]) -> Result<Value> {
    vm.byte_string(content, model.is_mutable())
}

fn to_byte(vm: &Vm, value: &Value) -> Result<u8> {
    let Some(number) = ops::try_index(vm, value)? else { return expected("an integer", value) };
    Ok(u8::try_from(number).map_err(|_| fault!(Value, "a byte must be in range(0, 256)"))?)
}

/// A copy of the bytes of a bytes-like value, or the integers of any other iterable.
fn gather(vm: &Vm, source: &Value) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match source {
        Value::Array(array) => {
            append(vm, &mut bytes, &ops::array::contiguous(vm, array, array.dtype())?.packed_bytes()?)?
        }
        Value::Str(_) => bail!(Type, "a string needs an encoding to become bytes"),
        _ if let Some(other) = source.downcast::<Bytes>() => append(vm, &mut bytes, &other.read()?)?,
        _ if let Some(scalar) = source.as_scalar() => bytes.extend_from_slice(scalar.bytes()),
        _ => vm.for_each(source, |item| append(vm, &mut bytes, &[to_byte(vm, &item)?]))?,
    }
    Ok(bytes)
}

/// Unlike Rust, Python counts the vertical tab as white space.
fn is_space(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == b'\x0b'
}
