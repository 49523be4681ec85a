//! Between the two words of a [`Value`] and what the code keeps in their place.

use super::Emitter;
use super::asm::{F32, F64, I8, I16, I32, I64, IntCC, V, Width};
use super::state::{Lender, Number, Pointer, Val};
use crate::array::{DType, Kind};
use crate::jit::types::{Maker, Type};
use crate::runtime::Value;
use crate::runtime::anatomy::{Anatomy, tag};

pub const VALUE: usize = size_of::<Value>();
const PAYLOAD: usize = size_of::<u64>();
/// Where the dtype is in a narrow NumPy scalar's word.
const NARROW_DTYPE: i64 = 32;

#[derive(Clone, Copy)]
pub struct Words {
    pub tag: V,
    pub payload: V,
}

/// That of the machine's type that has the bytes of an element, or of half a `complex128`.
pub fn width_in_memory(dtype: DType) -> Width {
    match (dtype, dtype.size()) {
        (DType::F32, _) => F32,
        (DType::F64 | DType::C128, _) => F64,
        (_, 1) => I8,
        (_, 2) => I16,
        (_, 4) => I32,
        _ => I64,
    }
}

impl Emitter<'_> {
    pub(super) fn load_words(&self, (address, offset): (V, usize)) -> Words {
        Words { tag: self.asm.load_word(address, offset), payload: self.asm.load_word(address, offset + PAYLOAD) }
    }

    pub(super) fn store_words(&mut self, words: Words, (address, offset): (V, usize)) {
        self.asm.store(words.tag, address, offset);
        self.asm.store(words.payload, address, offset + PAYLOAD);
        self.state.checkpoint = None;
    }

    /// A NumPy scalar from what has the [width](width_in_memory) of its dtype.
    fn widened(&self, dtype: DType, bits: V) -> Number {
        let asm = self.asm;
        Number::numpy(
            dtype,
            match dtype.kind() {
                Kind::Bool => asm.test(IntCC::NotEqual, bits, 0),
                _ if asm.width(bits).is_float() || asm.width(bits) == I64 => bits,
                Kind::Signed => asm.sextend(I64, bits),
                _ => asm.uextend(I64, bits),
            },
        )
    }

    /// A NumPy scalar from the low bytes of a word. The second word is for `complex128`.
    pub(super) fn number_from_bits(&self, dtype: DType, low: V, high: impl FnOnce() -> V) -> Number {
        let (asm, width) = (self.asm, width_in_memory(dtype));
        let bits = if width.bits() < 64 { asm.ireduce(width.as_int(), low) } else { low };
        let number = self.widened(dtype, if width.is_float() { asm.bitcast(width, bits) } else { bits });
        Number { im: (dtype == DType::C128).then(|| asm.bitcast(F64, high())), ..number }
    }

    /// The opposite. An integer's sign fills the first word.
    pub(super) fn bits_of(&self, number: Number) -> [V; 2] {
        let asm = self.asm;
        let word = |part: V| match asm.width(part) {
            I64 => part,
            F64 => asm.bitcast(I64, part),
            F32 => asm.uextend(I64, asm.bitcast(I32, part)),
            _ => asm.uextend(I64, part),
        };
        [word(number.re), number.im.map_or_else(|| asm.int(0), word)]
    }

    pub(super) fn load_element(&self, dtype: DType, address: V, offset: usize) -> Number {
        let number = self.widened(dtype, self.asm.load(width_in_memory(dtype), address, offset));
        Number { im: (dtype == DType::C128).then(|| self.asm.load(F64, address, offset + size_of::<f64>())), ..number }
    }

    pub(super) fn store_element(&self, number: Number, address: V, offset: usize) {
        let (asm, width) = (self.asm, width_in_memory(number.dtype));
        asm.store(
            if asm.width(number.re) == width { number.re } else { asm.ireduce(width, number.re) },
            address,
            offset,
        );
        number.im.into_iter().for_each(|im| asm.store(im, address, offset + size_of::<f64>()));
    }

    /// A word that is 1 for a NumPy scalar.
    pub(super) fn numpy_flag(&self, number: Number) -> V {
        number.is_numpy.unwrap_or_else(|| self.asm.int((number.maker == Maker::NumPy).into()))
    }

    /// The words of a value, unless it has yet to be put on the heap.
    pub(super) fn words_of(&self, val: Val) -> Option<Words> {
        let asm = self.asm;
        let number = match val {
            Val::Only(kind) => {
                return Some(Words { tag: asm.word(kind.tag()?), payload: asm.word(kind.payload().unwrap_or(0)) });
            }
            Val::Pointer(pointer) => return Some(Words { tag: asm.word(pointer.tag), payload: pointer.address }),
            Val::Number(number) if number.kind().is_plain() => number,
            _ => return None,
        };
        let [bits, _] = self.bits_of(number);
        let (tag, payload) = match (number.dtype, number.maker) {
            (DType::I64, _) => (asm.plus(self.numpy_flag(number), tag::INT as i64), bits),
            (DType::F64, _) => (asm.plus(self.numpy_flag(number), tag::FLOAT as i64), bits),
            (DType::Bool, Maker::Python) => (asm.plus(bits, tag::FALSE as i64), bits),
            (DType::Bool, _) => {
                (asm.select(self.numpy_flag(number), asm.word(tag::NP_NARROW), asm.plus(bits, tag::FALSE as i64)), bits)
            }
            (dtype, _) => {
                let element = asm.band(bits, asm.int((1 << (8 * dtype.size())) - 1));
                (asm.word(tag::NP_NARROW), asm.bor(element, asm.int((dtype.word() as i64) << NARROW_DTYPE)))
            }
        };
        Some(Words { tag, payload })
    }

    /// How far a tag is past `first`, after a check that it is one of the next `count`.
    pub(super) fn tag_among(&mut self, tag: V, first: u64, count: i64) -> V {
        let distance = self.asm.plus(tag, -(first as i64));
        self.check_that(IntCC::UnsignedLessThan, distance, count);
        distance
    }

    fn unbox_number(&mut self, Words { tag, payload }: Words, dtype: DType, maker: Maker) -> Number {
        let asm = self.asm;
        let has_dtype = || asm.is(asm.ushr(payload, asm.int(NARROW_DTYPE)), dtype.word());
        let inline = self.number_from_bits(dtype, payload, || payload);
        let first_tag = if dtype == DType::I64 { tag::INT } else { tag::FLOAT };
        let number = match (dtype, maker) {
            (DType::I64 | DType::F64, Maker::Either) => {
                Number { is_numpy: Some(self.tag_among(tag, first_tag, 2)), ..inline }
            }
            (DType::I64 | DType::F64, _) => {
                self.check_is(tag, first_tag + u64::from(maker == Maker::NumPy));
                inline
            }
            (DType::Bool, Maker::Python) => {
                Number { re: asm.ireduce(I8, self.tag_among(tag, tag::FALSE, 2)), ..inline }
            }
            (DType::Bool, Maker::Either) => {
                let is_numpy = asm.band(asm.is(tag, tag::NP_NARROW), has_dtype());
                self.check(asm.bor(is_numpy, asm.is(asm.bor(tag, asm.int(1)), tag::TRUE)));
                let re = asm.select(is_numpy, inline.re, asm.is(tag, tag::TRUE));
                Number { re, is_numpy: Some(asm.uextend(I64, is_numpy)), ..inline }
            }
            (DType::C128, Maker::Python) => {
                self.check_is(tag, tag::COMPLEX);
                self.load_element(dtype, payload, Anatomy::COMPLEX)
            }
            (DType::U64 | DType::C64 | DType::C128, _) => {
                self.check_is(tag, tag::NP_WIDE);
                self.check_is(asm.load_word(payload, Anatomy::WIDE_DTYPE), dtype.word());
                self.load_element(dtype, payload, Anatomy::WIDE_ELEMENT)
            }
            _ => {
                self.check_is(tag, tag::NP_NARROW);
                self.check(has_dtype());
                inline
            }
        };
        Number { maker, ..number }
    }

    /// Checks that the value in memory has a type, if that is [definite](Type::is_definite).
    pub(super) fn unbox_at(&mut self, (address, offset): (V, usize), kind: Type, lender: Lender) -> Option<Val> {
        let asm = self.asm;
        match kind {
            // It goes straight to a register for floats.
            Type::Number(DType::F64, maker) => {
                let number = self.unbox_number(self.load_words((address, offset)), DType::F64, maker);
                Some(Val::Number(Number { re: asm.load(F64, address, offset + PAYLOAD), ..number }))
            }
            _ if kind.is_definite() => self.unbox(self.load_words((address, offset)), kind, lender),
            _ => None,
        }
    }

    pub(super) fn unbox(&mut self, words: Words, kind: Type, lender: Lender) -> Option<Val> {
        if let Type::Number(dtype, maker) = kind {
            return Some(Val::Number(self.unbox_number(words, dtype, maker)));
        }
        let (asm, tag, address) = (self.asm, kind.tag()?, words.payload);
        self.check_is(words.tag, tag);
        match kind {
            _ if let Some(payload) = kind.payload() => self.check_is(address, payload),
            Type::Tuple => self.check_is(asm.load_word(address, Anatomy::TUPLE_CLASS), 0),
            Type::Set => self.check_is(asm.load(I8, address, Anatomy::SET_IS_FROZEN), 0),
            Type::Function(code) => self.check_is(asm.load_word(address, Anatomy::FUNCTION_CODE), code),
            Type::Method(code) => _ = self.unbox_at((address, Anatomy::METHOD_FUNCTION), Type::Function(code), lender),
            Type::Bound(builtin) => {
                _ = self.unbox_at((address, Anatomy::METHOD_FUNCTION), Type::Builtin(builtin), lender)
            }
            Type::Object(native) => self.check_is(asm.load_word(address, Anatomy::OBJECT_TYPE), native.address()),
            _ => {}
        }
        Some(if kind.is_plain() { Val::Only(kind) } else { Val::Pointer(Pointer { tag, address, kind, lender }) })
    }

    /// A value that outlives the code's use of it.
    pub(super) fn constant(&self, value: &Value) -> Option<Val> {
        let (asm, kind) = (self.asm, Type::of(value));
        Some(match value {
            Value::False | Value::True => {
                Val::Number(Number::python(DType::Bool, asm.flag(matches!(value, Value::True))))
            }
            &Value::Int(x) => Val::Number(Number::python(DType::I64, asm.int(x))),
            Value::Float(x) => Val::Number(Number::python(DType::F64, asm.f64const(x.get()))),
            Value::Complex(z) => {
                let real = Number::python(DType::C128, asm.f64const(z.get().re));
                Val::Number(Number { im: Some(asm.f64const(z.get().im)), ..real })
            }
            _ if value.is_counted() => Val::Pointer(Pointer {
                tag: value.tag(),
                address: asm.word(value.payload()),
                kind,
                lender: Lender::Container,
            }),
            _ => kind.tag().map(|_| Val::Only(kind))?,
        })
    }
}
