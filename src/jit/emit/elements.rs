//! Casts and ufuncs on single elements. The commonest are instructions, and the rest call the ufunc's own function.

use super::Emitter;
use super::arithmetic::conditions;
use super::asm::{F32, F64, FloatCC, I64, IntCC, V};
use super::boxes::width_in_memory;
use super::state::Number;
use crate::array::{DType, Kind, OperandType, Scalar};
use crate::jit::native::helpers;
use crate::jit::types::Maker;
use crate::kernels::ufuncs::{self, Loop, Ufunc};
use crate::ops::array::{Power, comparing_ufunc, quicker_power, ufunc_of};
use crate::syntax::operator::{BinaryOp, Comparison};

const COMPARISONS: [Comparison; 6] = {
    use Comparison::*;
    [Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual]
};

/// A ufunc for operands of known types.
#[derive(Clone, Copy)]
pub struct Choice {
    pub ufunc: &'static Ufunc,
    pub chosen: &'static Loop,
}

/// An operand as promotion sees it.
#[derive(Clone, Copy)]
pub enum Typed {
    Number(Number),
    Array(DType),
}

impl Typed {
    fn operand_type(self, either_is_weak: bool) -> OperandType {
        match self {
            Self::Number(Number { dtype, maker, .. }) => {
                let weak =
                    dtype != DType::Bool && (maker == Maker::Python || (maker == Maker::Either && either_is_weak));
                OperandType { dtype, weak }
            }
            Self::Array(dtype) => dtype.into(),
        }
    }
}

impl Emitter<'_> {
    /// The low bits of a word as an integer of this dtype.
    fn wrapped(&self, dtype: DType, word: V) -> V {
        match (width_in_memory(dtype), dtype.kind()) {
            (I64, _) => word,
            (width, Kind::Signed) => self.asm.sextend(I64, self.asm.ireduce(width, word)),
            (width, _) => self.asm.uextend(I64, self.asm.ireduce(width, word)),
        }
    }

    /// Calls a helper that takes these, then the words of numbers, then a place for the second word of its result.
    fn through_bits(&mut self, helper: *const (), first: &[V], operands: &[Number], dtype: DType) -> Number {
        let (asm, high) = (self.asm, self.asm.size_of(self.words));
        let bits = operands.iter().flat_map(|&operand| self.bits_of(operand));
        let low = asm.call(I64, helper, &first.iter().copied().chain(bits).chain([high]).collect::<Vec<_>>());
        self.number_from_bits(dtype, low, || asm.load_word(high, 0))
    }

    /// As [`Scalar::cast`].
    pub(super) fn cast(&mut self, number: Number, to: DType) -> Number {
        let (asm, from, x) = (self.asm, number.dtype, number.re);
        let re = match (from, to) {
            _ if from == to => return Number { maker: Maker::NumPy, is_numpy: None, ..number },
            (DType::Bool, _) => return self.cast(Number::numpy(DType::I64, asm.uextend(I64, x)), to),
            (_, DType::Bool) if from.is_integer() => asm.test(IntCC::NotEqual, x, 0),
            (DType::F64, DType::Bool) => asm.fcmp(FloatCC::NotEqual, x, asm.f64const(0.0)),
            _ if from.is_integer() && to.is_integer() => {
                if from.fits_in(to) {
                    x
                } else {
                    self.wrapped(to, x)
                }
            }
            (DType::U64, DType::F32 | DType::F64) => asm.fcvt_from_uint(width_in_memory(to), x),
            (_, DType::F64)
                if from.is_integer()
                    && let Some(known) = asm.known_int(x) =>
            {
                asm.f64const(known as f64)
            }
            (_, DType::F32 | DType::F64) if from.is_integer() => asm.fcvt_from_sint(width_in_memory(to), x),
            (DType::F32, DType::F64) => asm.fpromote(F64, x),
            (DType::F64, DType::F32) => {
                asm.known_float(x).map_or_else(|| asm.fdemote(F32, x), |known| asm.f32const(known as f32))
            }
            (_, DType::C128) if !from.is_complex() => {
                return Number { dtype: to, im: Some(asm.f64const(0.0)), ..self.cast(number, DType::F64) };
            }
            _ => {
                return self.through_bits(
                    helpers::cast as _,
                    &[from, to].map(|dtype| asm.word(dtype.word())),
                    &[number],
                    to,
                );
            }
        };
        Number::numpy(to, re)
    }

    /// Checks that an integer dtype has room for a signed word.
    fn check_fits(&mut self, x: V, dtype: DType) {
        let (least, most) = dtype.integer_range();
        match dtype {
            DType::I64 => {}
            _ if self.asm.known_int(x).is_some_and(|known| (least..=most).contains(&known.into())) => {}
            DType::U64 => self.check_that(IntCC::SignedGreaterThan, x, -1),
            _ => self.check_same(self.wrapped(dtype, x), x),
        }
    }

    /// As an operand of a loop that was chosen for it.
    pub(super) fn as_operand(&mut self, number: Number, dtype: DType) -> Number {
        let may_be_weak_integer = number.dtype == DType::I64 && number.maker != Maker::NumPy;
        if may_be_weak_integer && dtype.is_integer() {
            self.check_fits(number.re, dtype);
        } else if may_be_weak_integer && dtype.is_inexact() && dtype.real() != DType::F64 {
            // Python's becomes a `float` first, and NumPy's does not.
            self.check_exact(number.re);
        }
        self.cast(number, dtype)
    }

    /// What an array of this dtype stores for it, where that is no more than a cast.
    pub(super) fn as_element(&mut self, number: Number, dtype: DType) -> Option<Number> {
        let own = number.dtype;
        match number.maker {
            _ if own == dtype || own == DType::Bool => {}
            Maker::NumPy if dtype.kind() != Kind::Signed || own.fits_in(dtype) => {}
            Maker::NumPy if own.fits_in(DType::I64) => self.check_fits(number.re, dtype),
            Maker::NumPy => return None,
            _ if own == DType::I64 || dtype.is_complex() || (own == DType::F64 && !dtype.is_integer()) => {}
            _ => return None,
        }
        Some(self.as_operand(number, dtype))
    }

    /// `None` unless the choice is the same whoever made the numbers. The choice may take fewer operands than there are.
    pub(super) fn choose(&mut self, ufunc: &'static Ufunc, operands: &[Typed]) -> Option<Choice> {
        let choose = |ufunc: &'static Ufunc| {
            let [weak, strong] = [true, false].map(|weak| {
                ufunc.loop_for_types(&operands.iter().map(|operand| operand.operand_type(weak)).collect::<Vec<_>>())
            });
            let is_plain = ufunc.arity == operands.len() && ufunc.second.is_none();
            is_plain
                .then(|| weak.filter(|&weak| strong.is_some_and(|strong| std::ptr::eq(weak, strong))))?
                .map(|chosen| Choice { ufunc, chosen })
        };
        let either =
            operands.iter().filter(|operand| matches!(operand, Typed::Number(number) if number.maker == Maker::Either));
        if operands.len() != ufunc.arity
            || operands.len() > 2
            || (either.count() > 1 && operands.iter().any(|operand| operand.operand_type(false).dtype == DType::Bool))
        {
            return None;
        }
        let general = choose(ufunc)?;
        let (true, &[base, exponent]) = (ufunc.is(&ufuncs::POWER), operands) else { return Some(general) };

        // The tree picks a loop by the exponent's value.
        let Typed::Number(Number { dtype: DType::I64 | DType::F64, re: exponent, .. }) = exponent else { return None };
        let known = self.asm.known_int(exponent).map(|whole| whole as f64).or(self.asm.known_float(exponent))?;
        let dtype = general.chosen.signature.output;
        if base.operand_type(false).dtype == DType::Bool
            || known.abs() > i8::MAX.into()
            || (known < 0.0 && !dtype.is_inexact())
        {
            return None;
        }
        if let (Typed::Number(base), 0.5) = (base, known) {
            // The operator and the ufunc differ on `-0.0` and `-inf`.
            let base = self.as_float(base);
            self.check_that(IntCC::SignedGreaterThan, self.asm.bitcast(I64, base), -1);
        }
        match quicker_power(Scalar::new(known).cast(dtype)) {
            Power::Unary(ufunc) => ufunc.loop_for(dtype).map(|chosen| Choice { ufunc, chosen }),
            Power::Whole => choose(&ufuncs::WHOLE_POWER),
            Power::General => Some(general),
            Power::Refused => None,
        }
    }

    pub(super) fn ufunc(&mut self, ufunc: &'static Ufunc, operands: &[Number]) -> Option<Number> {
        let choice = self.choose(ufunc, &operands.iter().copied().map(Typed::Number).collect::<Vec<_>>())?;
        Some(self.apply(choice, operands))
    }

    pub(super) fn apply(&mut self, Choice { ufunc, chosen }: Choice, operands: &[Number]) -> Number {
        let typed = operands.iter().zip(chosen.signature.inputs).take(ufunc.arity);
        let operands: Vec<Number> = typed.map(|(&operand, dtype)| self.as_operand(operand, dtype)).collect();
        let [a, b] = [operands[0], operands[operands.len() - 1]];
        let dtype = chosen.signature.output;
        let inline = match a.dtype {
            _ if a.dtype != b.dtype => None,
            DType::F32 | DType::F64 => self.of_floats(ufunc, a.re, b.re),
            DType::Bool => self.of_flags(ufunc, a.re, b.re),
            DType::C128 => {
                let is_its_own = |op: &BinaryOp| ufunc_of(*op).is_some_and(|own| own.is(ufunc));
                let op = [BinaryOp::Add, BinaryOp::Subtract, BinaryOp::Multiply].into_iter().find(is_its_own);
                if let Some(result) = op.and_then(|op| self.complex_arithmetic(op, a, b)) {
                    return result;
                }
                None
            }
            DType::F16 | DType::C64 => None,
            integer => self.of_integers(ufunc, integer, a.re, b.re),
        };
        match inline {
            Some(re) => Number::numpy(dtype, re),
            None => self.through_bits(helpers::on_elements as _, &[self.asm.address(chosen)], &[a, b], dtype),
        }
    }

    fn comparison(ufunc: &Ufunc) -> Option<(IntCC, FloatCC)> {
        COMPARISONS.into_iter().find(|&op| comparing_ufunc(op).is(ufunc)).map(conditions)
    }

    fn of_floats(&self, ufunc: &Ufunc, x: V, y: V) -> Option<V> {
        let asm = self.asm;
        let is_nan = || asm.fcmp(FloatCC::Unordered, x, x);
        let first_if = |condition| asm.select(asm.bor(asm.fcmp(condition, x, y), is_nan()), x, y);
        Some(match ufunc.key {
            _ if let Some((_, condition)) = Self::comparison(ufunc) => asm.fcmp(condition, x, y),
            "ADD" => asm.fadd(x, y),
            "SUBTRACT" => asm.fsub(x, y),
            "MULTIPLY" | "SQUARE" => asm.fmul(x, y),
            "DIVIDE" => asm.fdiv(x, y),
            "NEGATIVE" => asm.fneg(x),
            "ABSOLUTE" | "FABS" => asm.fabs(x),
            "SQRT" => asm.sqrt(x),
            "FLOOR" => asm.floor(x),
            "CEIL" => asm.ceil(x),
            "MAXIMUM" => first_if(FloatCC::GreaterThan),
            "MINIMUM" => first_if(FloatCC::LessThan),
            "ISNAN" => is_nan(),
            _ => return None,
        })
    }

    fn of_flags(&self, ufunc: &Ufunc, x: V, y: V) -> Option<V> {
        Some(match ufunc.key {
            _ if let Some((condition, _)) = Self::comparison(ufunc) => self.asm.icmp(condition, x, y),
            "BITWISE_AND" | "LOGICAL_AND" => self.asm.band(x, y),
            "BITWISE_OR" | "LOGICAL_OR" => self.asm.bor(x, y),
            "BITWISE_XOR" => self.asm.bxor(x, y),
            "INVERT" | "LOGICAL_NOT" => self.asm.not(x),
            _ => return None,
        })
    }

    fn of_integers(&mut self, ufunc: &Ufunc, dtype: DType, x: V, y: V) -> Option<V> {
        let (asm, is_signed) = (self.asm, dtype.kind() == Kind::Signed);
        let ordered = |condition: IntCC| asm.icmp(if is_signed { condition } else { condition.unsigned() }, x, y);
        let may_wrap = match ufunc.key {
            _ if let Some((condition, _)) = Self::comparison(ufunc) => return Some(ordered(condition)),
            "BITWISE_AND" => return Some(asm.band(x, y)),
            "BITWISE_OR" => return Some(asm.bor(x, y)),
            "BITWISE_XOR" => return Some(asm.bxor(x, y)),
            "MAXIMUM" => return Some(asm.select(ordered(IntCC::SignedGreaterThan), x, y)),
            "MINIMUM" => return Some(asm.select(ordered(IntCC::SignedLessThan), x, y)),
            "FLOOR_DIVIDE" | "REMAINDER" if dtype != DType::U64 => {
                return Some(self.floored(ufunc.is(&ufuncs::FLOOR_DIVIDE), x, y));
            }
            "LEFT_SHIFT" | "RIGHT_SHIFT" => {
                self.check_that(IntCC::UnsignedLessThan, y, 8 * dtype.size() as i64);
                if ufunc.is(&ufuncs::RIGHT_SHIFT) {
                    return Some(if is_signed { asm.sshr(x, y) } else { asm.ushr(x, y) });
                }
                asm.ishl(x, y)
            }
            "ADD" => asm.iadd(x, y),
            "SUBTRACT" => asm.isub(x, y),
            "MULTIPLY" | "SQUARE" => asm.imul(x, y),
            "NEGATIVE" => asm.ineg(x),
            "INVERT" => asm.bnot(x),
            "ABSOLUTE" if is_signed => asm.iabs(x),
            _ => return None,
        };
        Some(self.wrapped(dtype, may_wrap))
    }
}
