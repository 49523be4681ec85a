//! The `struct` module, which packs numbers into bytes as C lays them out. Its class is in `stdlib/struct.arr`.

use std::ffi::c_long;

use half::f16;
use num_traits::ToPrimitive;

use crate::library::prelude::*;
use crate::library::python::bytes::{BytesLike, write_into};

static ERROR: Type = Type { path: "struct.error", parents: &[&types::EXCEPTION], fields: &[] };

pub static TYPES: &[&Type] = &[&ERROR];

fn error<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::new(&ERROR, message))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Padding,
    Char,
    Bool,
    Signed,
    Unsigned,
    Float,
    Bytes,
    /// Bytes after one that gives their number.
    Counted,
}

/// `count` values of `size` bytes each, side by side.
struct Run {
    kind: Kind,
    code: char,
    offset: usize,
    size: usize,
    count: usize,
}

pub struct Format {
    runs: Vec<Run>,
    size: usize,
    is_big_endian: bool,
    /// Whether sizes and alignment are those of the machine's C.
    is_native: bool,
}

from_arg! {
    Format: |vm, value| match value.downcast::<Bytes>() {
        Some(bytes) => Format::parse(vm, &bytes.read()?),
        None => Format::parse(vm, <&str>::from_arg(vm, value)?.as_bytes()),
    };
}

fn kind_and_size(code: u8, is_native: bool) -> Option<(Kind, usize)> {
    let integer = if code.is_ascii_lowercase() { Kind::Signed } else { Kind::Unsigned };
    Some(match code {
        b'x' => (Kind::Padding, 1),
        b'c' => (Kind::Char, 1),
        b'?' => (Kind::Bool, 1),
        b's' => (Kind::Bytes, 1),
        b'p' => (Kind::Counted, 1),
        b'b' | b'B' => (integer, 1),
        b'h' | b'H' => (integer, 2),
        b'l' | b'L' if is_native => (integer, size_of::<c_long>()),
        b'i' | b'I' | b'l' | b'L' => (integer, 4),
        b'q' | b'Q' => (integer, 8),
        b'n' | b'N' | b'P' if is_native => (integer, size_of::<usize>()),
        b'e' => (Kind::Float, 2),
        b'f' => (Kind::Float, 4),
        b'd' => (Kind::Float, 8),
        _ => return None,
    })
}

impl Format {
    fn parse(vm: &Vm, mut spelling: &[u8]) -> Result<Self> {
        let order = spelling.first().copied().filter(|first| b"@=<>!".contains(first));
        spelling = &spelling[usize::from(order.is_some())..];
        let is_big_endian = matches!(order, Some(b'>' | b'!')) || (order != Some(b'<') && cfg!(target_endian = "big"));
        let mut format =
            Self { runs: Vec::new(), size: 0, is_big_endian, is_native: matches!(order, None | Some(b'@')) };
        let mut count: Option<usize> = None;
        for &code in spelling {
            vm.budget.step()?;
            match code {
                b'0'..=b'9' => count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add((code - b'0').into())),
                _ if code.is_ascii_whitespace() && count.is_none() => {}
                _ => format.add(vm, code, count.take().unwrap_or(1))?,
            }
        }
        if count.is_some() { error("repeat count given without format specifier") } else { Ok(format) }
    }

    fn add(&mut self, vm: &Vm, code: u8, count: usize) -> Result<()> {
        let Some((kind, size)) = kind_and_size(code, self.is_native) else { return error("bad char in struct format") };
        let offset = if self.is_native { self.size.next_multiple_of(size) } else { self.size };
        self.size = offset.saturating_add(size.saturating_mul(count));
        if isize::try_from(self.size).is_err() {
            return error("total struct size too long");
        }
        let (size, count) = match kind {
            Kind::Padding => return Ok(()),
            Kind::Bytes | Kind::Counted => (count, 1),
            _ => (size, count),
        };
        vm.budget.reserve(&mut self.runs, 1)?;
        self.runs.push(Run { kind, code: code.into(), offset, size, count });
        Ok(())
    }

    fn value_count(&self) -> usize {
        self.runs.iter().map(|run| run.count).sum()
    }

    /// For each value, its run and its bytes' place.
    fn fields(&self) -> impl Iterator<Item = (&Run, std::ops::Range<usize>)> {
        self.runs.iter().flat_map(|run| {
            let starts = (0..run.count).map(|number| run.offset + number * run.size);
            starts.map(move |start| (run, start..start + run.size))
        })
    }

    fn pack(&self, vm: &Vm, values: &[Value]) -> Result<Vec<u8>> {
        if values.len() != self.value_count() {
            return error(format!("pack expected {} items for packing (got {})", self.value_count(), values.len()));
        }
        let mut packed = vm.budget.try_vec(self.size)?;
        packed.resize(self.size, 0);
        for ((run, place), value) in self.fields().zip(values) {
            vm.budget.step()?;
            let field = &mut packed[place];
            if matches!(run.kind, Kind::Char | Kind::Bytes | Kind::Counted) {
                pack_bytes(run, value, field)?;
                continue;
            }
            field.copy_from_slice(&self.bits_of(vm, run, value)?.to_le_bytes()[..run.size]);
            if self.is_big_endian {
                field.reverse();
            }
        }
        Ok(packed)
    }

    fn bits_of(&self, vm: &Vm, run: &Run, value: &Value) -> Result<u64> {
        let or_error = |failure: Error, wanted: &str| match failure.is(&types::TYPE_ERROR) {
            true => Error::new(&ERROR, format!("required argument is not {wanted}")),
            false => failure,
        };
        match run.kind {
            Kind::Bool => Ok(ops::truth(vm, value)?.into()),
            Kind::Float => {
                self.float_bits(run, ops::to_f64(vm, value).map_err(|failure| or_error(failure, "a float"))?)
            }
            _ => {
                let number = ops::to_bigint(vm, value).map_err(|failure| or_error(failure, "an integer"))?;
                let span = 1i128 << (8 * run.size);
                let lowest = if run.kind == Kind::Signed { -span / 2 } else { 0 };
                let highest = lowest + span - 1;
                match number.to_i128().filter(|number| (lowest..=highest).contains(number)) {
                    Some(number) => Ok(number as u64),
                    None => error(format!("'{}' format requires {lowest} <= number <= {highest}", run.code)),
                }
            }
        }
    }

    fn float_bits(&self, run: &Run, x: f64) -> Result<u64> {
        let (bits, overflows) = match run.size {
            2 => (to_half(x).to_bits().into(), to_half(x).is_infinite()),
            // As in Python, the machine's own `float` becomes infinite in silence.
            4 => ((x as f32).to_bits().into(), (x as f32).is_infinite() && !self.is_native),
            _ => (x.to_bits(), false),
        };
        ensure!(!overflows || x.is_infinite(), Overflow, "float too large to pack with {} format", run.code);
        Ok(bits)
    }

    fn unpack(&self, vm: &Vm, packed: &[u8]) -> Result<Value> {
        let mut values = vm.budget.try_vec(self.value_count())?;
        for (run, place) in self.fields() {
            vm.budget.step()?;
            values.push(self.value_of(vm, run, &packed[place])?);
        }
        vm.tuple(values)
    }

    fn value_of(&self, vm: &Vm, run: &Run, field: &[u8]) -> Result<Value> {
        let shift_in = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = || if self.is_big_endian { field.iter().fold(0, shift_in) } else { field.iter().rfold(0, shift_in) };
        match (run.kind, run.size) {
            (Kind::Char | Kind::Bytes | Kind::Padding, _) | (Kind::Counted, 0) => vm.bytes(field),
            (Kind::Counted, size) => vm.bytes(&field[1..size.min(1 + usize::from(field[0]))]),
            (Kind::Bool, _) => Ok((bits() != 0).into()),
            (Kind::Unsigned, _) => vm.int(bits()),
            (Kind::Signed, size) => {
                // The shift back spreads the sign.
                let unused = u64::BITS as usize - 8 * size;
                Ok(Value::Int((bits() << unused) as i64 >> unused))
            }
            (Kind::Float, 2) => Ok(Value::float(f16::from_bits(bits() as u16).into())),
            (Kind::Float, 4) => Ok(Value::float(f32::from_bits(bits() as u32).into())),
            (Kind::Float, _) => Ok(Value::float(f64::from_bits(bits()))),
        }
    }

    /// Where the format's bytes are in a buffer of `len`. A negative offset counts from the end.
    fn place_in(&self, len: usize, offset: isize) -> Result<std::ops::Range<usize>> {
        let start = if offset < 0 { len.checked_add_signed(offset) } else { Some(offset as usize) };
        match start.filter(|&start| start <= len && self.size <= len - start) {
            Some(start) => Ok(start..start + self.size),
            None => error(format!("a buffer of {len} bytes has no {} bytes at offset {offset}", self.size)),
        }
    }
}

fn to_half(x: f64) -> f16 {
    crate::array::Scalar::new(x).cast(crate::array::DType::F16).assume()
}

/// Bytes that are too many are cut short, and too few are followed by zeros.
fn pack_bytes(run: &Run, value: &Value, field: &mut [u8]) -> Result<()> {
    let Some(bytes) = value.downcast::<Bytes>().filter(|bytes| run.kind != Kind::Char || bytes.len() == 1) else {
        let length = if run.kind == Kind::Char { " of length 1" } else { "" };
        return error(format!("argument for '{}' must be a bytes object{length}", run.code));
    };
    let (count, room) = field.split_at_mut(usize::from(run.kind == Kind::Counted).min(field.len()));
    let kept = room.len().min(bytes.len());
    room[..kept].copy_from_slice(&bytes.read()?[..kept]);
    count.fill(u8::try_from(kept).unwrap_or(u8::MAX));
    Ok(())
}

builtins!(
    /// The number of bytes that a format describes.
    ///
    /// >>> import struct; struct.calcsize('<bi'), struct.calcsize('bi')
    /// (5, 8)
    #[signature("struct.calcsize(format, /)")]
    #[effects(Looks, GivesInt)]
    fn calcsize(_vm: &Vm, format: Format) -> Result<usize> {
        Ok(format.size)
    }

    /// The values as bytes, laid out as the format says.
    ///
    /// >>> import struct; struct.pack('>2sH', b'id', 258)
    /// b'id\x01\x02'
    #[signature("struct.pack(format, /, *values)")]
    #[effects(HandlesText)]
    fn pack(vm: &Vm, format: Format, values: Rest) -> Result<Value> {
        vm.bytes(&format.pack(vm, values.0)?)
    }

    /// As `pack`, into a `bytearray` or an array from an offset on.
    #[signature("struct.pack_into(format, buffer, offset, /, *values)")]
    #[effects(Changes)]
    fn pack_into(vm: &Vm, format: Format, buffer: &Value, offset: isize, values: Rest) -> Result<()> {
        let packed = format.pack(vm, values.0)?;
        write_into(vm, buffer, |room| {
            let place = format.place_in(room.len(), offset)?;
            room[place].copy_from_slice(&packed);
            Ok(())
        })
    }

    /// A tuple of the values in bytes that have just the format's size.
    ///
    /// >>> import struct; struct.unpack('<h?', b'\xfe\xff\x01')
    /// (-2, True)
    #[signature("struct.unpack(format, buffer, /)")]
    #[effects(Looks)]
    fn unpack(vm: &Vm, format: Format, buffer: BytesLike) -> Result<Value> {
        if buffer.len() != format.size {
            return error(format!("unpack requires a buffer of {} bytes", format.size));
        }
        format.unpack(vm, &buffer)
    }

    /// As `unpack`, from an offset on. More bytes may follow.
    #[signature("struct.unpack_from(format, /, buffer, offset=0)")]
    #[effects(Looks)]
    fn unpack_from(vm: &Vm, format: Format, buffer: BytesLike, offset: isize) -> Result<Value> {
        format.unpack(vm, &buffer[format.place_in(buffer.len(), offset)?])
    }
);
