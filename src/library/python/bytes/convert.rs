//! Makes bytes from text, hexadecimal digits and integers, and those from bytes.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::{BytesLike, append, gather, is_space};
use crate::library::prelude::*;
use crate::library::python::text::encoding::{Encoding, OnError};

const HEX_DIGITS: &[u8; 16] = b"0123456789abcdef";

fn construct(
    vm: &Vm,
    source: Option<&Value>,
    encoding: Option<&str>,
    errors: Option<&str>,
    is_mutable: bool,
) -> Result<Value> {
    if let (Some(Value::Str(text)), Some(encoding)) = (source, encoding) {
        let on_error = errors.map_or(OnError::Fail, OnError::named);
        return vm.byte_string(&Encoding::named(encoding)?.encode(vm, text, on_error)?, is_mutable);
    }
    ensure!(encoding.is_none() && errors.is_none(), Type, "only a string takes an encoding");
    let Some(source) = source else { return vm.byte_string(&[], is_mutable) };
    if let Value::Instance(_) = source
        && let Some(method) = ops::try_attribute(vm, source, &vm.intern("__bytes__")?)?.filter(|_| !is_mutable)
    {
        return vm.bytes(&<&Bytes>::from_arg(vm, &vm.call(&method, &[])?)?.read()?);
    }
    let has_axes = matches!(source, Value::Array(array) if array.ndim() > 0);
    if !has_axes && let Some(count) = ops::try_index(vm, source)? {
        ensure!(count >= 0, Value, "a count of bytes cannot be negative");
        return vm.build_bytes(count as usize, is_mutable, |_| {});
    }
    vm.byte_string(&gather(vm, source)?, is_mutable)
}

fn parse_hex(vm: &Vm, digits: &str, is_mutable: bool) -> Result<Value> {
    let digit_at = |at: usize| {
        let digit = digits.as_bytes().get(at).and_then(|&byte| char::from(byte).to_digit(16));
        digit.ok_or_else(|| fault!(Value, "non-hexadecimal number found in fromhex() arg at position {at}"))
    };
    let mut bytes = Vec::new();
    let mut at = 0;
    while let Some(next) = digits.as_bytes().get(at) {
        if is_space(next) {
            at += 1;
        } else {
            append(vm, &mut bytes, &[(16 * digit_at(at)? + digit_at(at + 1)?) as u8])?;
            at += 2;
        }
    }
    vm.byte_string(&bytes, is_mutable)
}

fn is_big_endian(byteorder: &str) -> Result<bool> {
    ensure!(matches!(byteorder, "big" | "little"), Value, "byteorder must be either 'little' or 'big'");
    Ok(byteorder == "big")
}

builtins!(
    /// Bytes that never change: those of a string in an encoding, of an array, the integers of an iterable, or so many
    /// zeros.
    ///
    /// >>> bytes([104, 105]), bytes(2), bytes('é', 'utf-8')
    /// (b'hi', b'\x00\x00', b'\xc3\xa9')
    #[signature("bytes.__new__(source=..., encoding=..., errors=...)")]
    #[effects(HandlesText)]
    fn new(vm: &Vm, source: Given<&Value>, encoding: Given<&str>, errors: Given<&str>) -> Result<Value> {
        construct(vm, source.0, encoding.0, errors.0, false)
    }

    /// As `bytes`, but they can be changed.
    ///
    /// >>> packet = bytearray(b'ab'); packet[0] = 65; packet
    /// bytearray(b'Ab')
    #[signature("bytearray.__new__(source=..., encoding=..., errors=...)")]
    // A check cannot take back a change to one, so it makes none.
    #[effects(Outside)]
    fn new_mutable(vm: &Vm, source: Given<&Value>, encoding: Given<&str>, errors: Given<&str>) -> Result<Value> {
        construct(vm, source.0, encoding.0, errors.0, true)
    }

    /// The text as bytes, in UTF-8, UTF-16, UTF-32, Latin-1, cp1252 or ASCII.
    ///
    /// >>> '5 °C'.encode(), '5 °C'.encode('ascii', 'replace')
    /// (b'5 \xc2\xb0C', b'5 ?C')
    #[signature("str.encode(self, /, encoding='utf-8', errors='strict')")]
    #[effects(HandlesText)]
    fn encode(vm: &Vm, text: &str, encoding: &str, errors: &str) -> Result<Value> {
        vm.bytes(&Encoding::named(encoding)?.encode(vm, text, OnError::named(errors))?)
    }

    /// The text that the bytes encode.
    ///
    /// >>> b'5 \xb0C'.decode('latin-1')
    /// '5 °C'
    #[signature("_bytes.decode(self, /, encoding='utf-8', errors='strict')")]
    #[effects(HandlesText)]
    fn decode(vm: &Vm, bytes: BytesLike, encoding: &str, errors: &str) -> Result<String> {
        Encoding::named(encoding)?.decode(vm, &bytes, OnError::named(errors))
    }

    /// Two hexadecimal digits for each byte. Groups are counted from the right, or if negative from the left.
    ///
    /// >>> b'\x01\xab\xff'.hex(':', 2)
    /// '01:abff'
    #[signature("_bytes.hex(self, /, sep=..., bytes_per_sep=1)")]
    #[effects(HandlesText)]
    fn hex(vm: &Vm, bytes: BytesLike, sep: Given<&Value>, bytes_per_sep: isize) -> Result<String> {
        let separator = match sep.0 {
            None => None,
            Some(Value::Str(text)) => Some(text.as_bytes().to_vec()),
            Some(other) => Some(BytesLike::from_arg(vm, other)?.to_vec()),
        };
        let separator = match separator.as_deref() {
            None => None,
            Some(&[byte]) if byte.is_ascii() => Some(char::from(byte)).filter(|_| bytes_per_sep != 0),
            Some(_) => bail!(Value, "sep must be one ASCII character"),
        };
        let mut digits = String::new();
        vm.budget.reserve_text(&mut digits, bytes.len() * (2 + usize::from(separator.is_some())))?;
        for (at, byte) in bytes.iter().enumerate() {
            let counted = if bytes_per_sep < 0 { at } else { bytes.len() - at };
            digits.extend(separator.filter(|_| at > 0 && counted.is_multiple_of(bytes_per_sep.unsigned_abs())));
            digits.extend([byte >> 4, byte & 15].map(|half| char::from(HEX_DIGITS[usize::from(half)])));
        }
        Ok(digits)
    }

    /// The bytes that pairs of hexadecimal digits spell. White space may stand between the pairs.
    ///
    /// >>> bytes.fromhex('c0 de')
    /// b'\xc0\xde'
    #[signature("static bytes.fromhex(digits, /)")]
    #[effects(HandlesText)]
    fn from_hex(vm: &Vm, digits: &str) -> Result<Value> {
        parse_hex(vm, digits, false)
    }

    /// As `bytes.fromhex`.
    #[signature("static bytearray.fromhex(digits, /)")]
    #[effects(Outside)]
    fn mutable_from_hex(vm: &Vm, digits: &str) -> Result<Value> {
        parse_hex(vm, digits, true)
    }

    /// The integer as `length` bytes, if `signed` in two's complement.
    ///
    /// >>> (-2).to_bytes(2, 'little', signed=True)
    /// b'\xfe\xff'
    #[signature("int.to_bytes(self, /, length=1, byteorder='big', *, signed=False)")]
    #[effects(Looks)]
    fn to_bytes(vm: &Vm, number: BigInt, length: usize, byteorder: &str, signed: bool) -> Result<Value> {
        let is_big_endian = is_big_endian(byteorder)?;
        ensure!(signed || !number.is_negative(), Overflow, "can't convert negative int to unsigned");
        let digits = match signed {
            _ if number.is_zero() => Vec::new(),
            true => number.to_signed_bytes_le(),
            false => number.to_bytes_le().1,
        };
        ensure!(digits.len() <= length, Overflow, "int too big to convert");
        vm.build_bytes(length, false, |bytes| {
            bytes[..digits.len()].copy_from_slice(&digits);
            if number.is_negative() {
                bytes[digits.len()..].fill(u8::MAX);
            }
            if is_big_endian {
                bytes.reverse();
            }
        })
    }

    /// The integer that the bytes spell, if `signed` in two's complement.
    ///
    /// >>> int.from_bytes(b'\x01\x00', 'big')
    /// 256
    #[signature("static int.from_bytes(bytes, byteorder='big', *, signed=False)")]
    #[effects(Looks, GivesInt)]
    fn from_bytes(vm: &Vm, bytes: &Value, byteorder: &str, signed: bool) -> Result<BigInt> {
        let mut digits = gather(vm, bytes)?;
        vm.admit_int(8 * digits.len() as u64)?;
        if is_big_endian(byteorder)? {
            digits.reverse();
        }
        if !signed {
            digits.push(0);
        }
        Ok(BigInt::from_signed_bytes_le(&digits))
    }
);
