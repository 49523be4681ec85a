//! Operators, comparisons and truth. Python's numbers get Python's rules, wherever those give a 64-bit result.

use cranelift_codegen::ir::Opcode;

use super::asm::{F64, FloatCC, I8, I64, IntCC, V};
use super::boxes::Words;
use super::state::{Number, Object, Val};
use super::{Emitter, Task};
use crate::array::DType;
use crate::jit::native::helpers;
use crate::jit::types::{Maker, Type};
use crate::ops::array::{comparing_ufunc, ufunc_of, unary_ufunc};
use crate::runtime::anatomy::tag;
use crate::syntax::operator::{BinaryOp, Comparison, Relation, UnaryOp};

/// No integer of up to this size is rounded when it becomes a float.
pub const EXACT: i64 = 1 << f64::MANTISSA_DIGITS;
const MOST_MULTIPLIED: i64 = 4;

pub fn conditions(op: Comparison) -> (IntCC, FloatCC) {
    match op {
        Comparison::Equal => (IntCC::Equal, FloatCC::Equal),
        Comparison::NotEqual => (IntCC::NotEqual, FloatCC::NotEqual),
        Comparison::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
        Comparison::LessEqual => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
        Comparison::Greater => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
        Comparison::GreaterEqual => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
    }
}

fn may_be_python(numbers: &[Number]) -> bool {
    numbers.iter().all(|number| number.maker != Maker::NumPy)
}

impl Emitter<'_> {
    pub(super) fn check_exact(&mut self, integer: V) {
        if self.asm.known_int(integer).is_none_or(|known| known.unsigned_abs() > EXACT as u64) {
            self.check_that(IntCC::UnsignedLessThanOrEqual, self.asm.plus(integer, EXACT), 2 * EXACT);
        }
    }

    pub(super) fn is_finite(&self, x: V) -> V {
        self.asm.fcmp(FloatCC::LessThan, self.asm.fabs(x), self.asm.f64const(f64::INFINITY))
    }

    pub(super) fn finite(&mut self, x: V) -> V {
        self.check(self.is_finite(x));
        x
    }

    /// A Python `bool`, `int` or `float` as a float.
    pub(super) fn as_float(&mut self, number: Number) -> V {
        self.cast(number, DType::F64).re
    }

    /// An operand that has been both an integer and a float, as a float that equals it.
    pub(super) fn mixed_as_float(&mut self, task: Task, place: usize) -> Option<Number> {
        if !self.is_mixed(task, place) {
            return self.number(task, place);
        }
        let asm = self.asm;
        let Words { tag, payload } = self.load_words(self.address_of(self.arg_home(task, place)?));
        let is_integer = asm.test(IntCC::UnsignedLessThan, self.tag_among(tag, tag::INT, 4), 2);
        self.check_exact(asm.select(is_integer, payload, asm.int(0)));
        let re = asm.bitcast(F64, asm.select(is_integer, asm.bitcast(I64, asm.fcvt_from_sint(F64, payload)), payload));
        Some(Number {
            maker: Maker::Either,
            is_numpy: Some(asm.band(tag, asm.int(1))),
            ..Number::python(DType::F64, re)
        })
    }

    /// Whether an operand may be an integer or a float.
    pub(super) fn is_mixed(&mut self, task: Task, place: usize) -> bool {
        task.seen.arg(place) == Type::Real && self.operand(task, place) == Some(Val::Unknown)
    }

    /// Two operands. Beside a float it does not matter whether the other is an integer, nor at all if it `is_compared`.
    fn two_numbers(&mut self, task: Task, is_compared: bool) -> Option<[Number; 2]> {
        let is_mixed = [0, 1].map(|place| self.is_mixed(task, place));
        for place in (0..2).filter(|&place| is_mixed[place] && !(is_compared && is_mixed[1 - place])) {
            self.number(task, 1 - place)
                .filter(|other| other.dtype == DType::F64 || (is_compared && other.dtype == DType::I64))?;
        }
        Some([self.mixed_as_float(task, 0)?, self.mixed_as_float(task, 1)?])
    }

    /// `+`, `-` or `*` where it depends on the operands whether the result is an integer or a float. Both are computed.
    pub(super) fn on_mixed(&mut self, task: Task, op: BinaryOp) -> Option<()> {
        let asm = self.asm;
        let mut is_real = |place| {
            self.is_mixed(task, place) || self.number(task, place).is_some_and(|number| number.dtype == DType::I64)
        };
        let opcode = match op {
            _ if !(is_real(0) && is_real(1) && task.seen.result(0).is_real()) => return None,
            BinaryOp::Add => Opcode::Iadd,
            BinaryOp::Subtract => Opcode::Isub,
            BinaryOp::Multiply => Opcode::Imul,
            _ => return None,
        };
        let [a, b] = [self.lent_words(task, 0)?, self.lent_words(task, 1)?];
        let [x, y] =
            [self.mixed_as_float(task, 0)?, self.mixed_as_float(task, 1)?].map(|operand| self.as_float(operand));
        // Among the four tags, one bit tells a float and another NumPy.
        let kinds = asm.bor(asm.plus(a.tag, -(tag::INT as i64)), asm.plus(b.tag, -(tag::INT as i64)));
        let is_whole = asm.test(IntCC::UnsignedLessThan, kinds, (tag::FLOAT - tag::INT) as i64);
        let (whole, overflows) = asm.overflowing(opcode, a.payload, b.payload);
        self.check(asm.not(asm.band(is_whole, overflows)));
        let payload = asm.select(is_whole, whole, asm.bitcast(I64, self.on_floats(op, x, y, false)?));
        self.put_words(self.out(task), Words { tag: asm.plus(kinds, tag::INT as i64), payload }, false);
        self.spend(task);
        Some(())
    }

    /// A result, which is NumPy's if either operand is.
    fn result_of(&self, operands: &[Number], dtype: DType, re: V) -> Number {
        let is_numpy = operands.iter().filter_map(|operand| operand.is_numpy).reduce(|a, b| self.asm.bor(a, b));
        Number {
            maker: if is_numpy.is_some() { Maker::Either } else { Maker::Python },
            is_numpy,
            ..Number::python(dtype, re)
        }
    }

    pub(super) fn binary(&mut self, task: Task, op: BinaryOp) -> Option<Val> {
        if task.seen.args.iter().any(|seen| matches!(seen, Type::Array(_))) {
            return match op {
                BinaryOp::MatMul => self.product(task, [0, 1]),
                _ => self.on_arrays(task, ufunc_of(op)?, &[0, 1]),
            };
        }
        // A large integer or a complex power has come of it.
        let is_usual = task.seen.result(0) != Type::Any;
        let operands = self.two_numbers(task, false).filter(|_| is_usual)?;
        self.on_numbers(op, operands).map(Val::Number)
    }

    pub(super) fn update(&mut self, task: Task, op: BinaryOp) -> Option<Val> {
        match task.seen.arg(0) {
            Type::Array(_) => self.in_place(task, ufunc_of(op)?),
            _ => self.binary(task, op),
        }
    }

    pub(super) fn on_numbers(&mut self, op: BinaryOp, operands @ [a, b]: [Number; 2]) -> Option<Number> {
        if !may_be_python(&operands) {
            return self.ufunc(ufunc_of(op)?, &operands);
        }
        let is_certain = operands.iter().all(|operand| operand.maker == Maker::Python);
        let (dtype, re) = match a.dtype.promote(b.dtype) {
            DType::Bool if matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) => {
                (DType::Bool, self.on_integers(op, a.re, b.re)?)
            }
            DType::Bool if !is_certain => return None,
            DType::Bool | DType::I64 => {
                let [x, y] = operands.map(|operand| self.cast(operand, DType::I64).re);
                if op == BinaryOp::Divide {
                    [x, y].into_iter().for_each(|integer| self.check_exact(integer));
                    let [x, y] = operands.map(|operand| self.as_float(operand));
                    (DType::F64, self.on_floats(op, x, y, is_certain)?)
                } else {
                    (DType::I64, self.on_integers(op, x, y)?)
                }
            }
            DType::F64 => {
                let [x, y] = operands.map(|operand| self.as_float(operand));
                (DType::F64, self.on_floats(op, x, y, is_certain)?)
            }
            _ => return self.on_complex(op, operands).filter(|_| is_certain),
        };
        Some(self.result_of(&operands, dtype, re))
    }

    fn checked(&mut self, opcode: Opcode, x: V, y: V) -> V {
        let (result, overflows) = self.asm.overflowing(opcode, x, y);
        self.leave_if(overflows, true, super::exits::Cause::Check);
        result
    }

    /// `//` or `%` on signed words, after a check that the divisor is positive.
    pub(super) fn floored(&mut self, is_quotient: bool, x: V, y: V) -> V {
        let asm = self.asm;
        if let Some(power) = asm.known_int(y).filter(|&y| y > 0 && y.count_ones() == 1) {
            return if is_quotient {
                asm.sshr(x, asm.int(power.trailing_zeros().into()))
            } else {
                asm.band(x, asm.int(power - 1))
            };
        }
        self.check_that(IntCC::SignedGreaterThan, y, 0);
        // Flipping the bits of a negative dividend, and then of the quotient, rounds down.
        let sign = asm.sshr(x, asm.int(63));
        let quotient = asm.bxor(asm.udiv(asm.bxor(x, sign), y), sign);
        if is_quotient { quotient } else { asm.isub(x, asm.imul(quotient, y)) }
    }

    fn on_integers(&mut self, op: BinaryOp, x: V, y: V) -> Option<V> {
        let asm = self.asm;
        Some(match op {
            BinaryOp::Add => self.checked(Opcode::Iadd, x, y),
            BinaryOp::Subtract => self.checked(Opcode::Isub, x, y),
            BinaryOp::Multiply => self.checked(Opcode::Imul, x, y),
            BinaryOp::FloorDivide | BinaryOp::Modulo => self.floored(op == BinaryOp::FloorDivide, x, y),
            BinaryOp::Power => {
                let count = asm.known_int(y).filter(|count| (1..=MOST_MULTIPLIED).contains(count))?;
                (1..count).fold(x, |power, _| self.checked(Opcode::Imul, power, x))
            }
            BinaryOp::ShiftLeft => {
                self.check_that(IntCC::UnsignedLessThan, y, 63);
                let shifted = asm.ishl(x, y);
                self.check_same(asm.sshr(shifted, y), x);
                shifted
            }
            BinaryOp::ShiftRight => {
                self.check_that(IntCC::SignedGreaterThan, y, -1);
                asm.sshr(x, asm.known_int(y).map_or_else(|| asm.smin(y, asm.int(63)), |count| asm.int(count.min(63))))
            }
            BinaryOp::And => asm.band(x, y),
            BinaryOp::Or => asm.bor(x, y),
            BinaryOp::Xor => asm.bxor(x, y),
            BinaryOp::Divide | BinaryOp::MatMul => return None,
        })
    }

    pub(super) fn call_on_two(&self, function: &'static fn(f64, f64) -> f64, x: V, y: V) -> V {
        self.asm.call(F64, helpers::binary as _, &[self.asm.address(function), x, y])
    }

    fn on_floats(&mut self, op: BinaryOp, x: V, y: V, is_python: bool) -> Option<V> {
        let asm = self.asm;
        let divides = matches!(op, BinaryOp::Divide | BinaryOp::FloorDivide | BinaryOp::Modulo);
        if divides && asm.known_float(y).is_none_or(|divisor| divisor == 0.0) {
            self.check(asm.fcmp(FloatCC::NotEqual, y, asm.f64const(0.0)));
        }
        Some(match op {
            BinaryOp::Add => asm.fadd(x, y),
            BinaryOp::Subtract => asm.fsub(x, y),
            BinaryOp::Multiply => asm.fmul(x, y),
            BinaryOp::Divide => asm.fdiv(x, y),
            BinaryOp::Power if asm.known_float(y) == Some(2.0) => self.finite(asm.fmul(x, x)),
            BinaryOp::Power if is_python => self.finite(self.call_on_two(&helpers::POWER, x, y)),
            BinaryOp::FloorDivide if is_python => self.call_on_two(&helpers::QUOTIENT, x, y),
            BinaryOp::Modulo if is_python => self.call_on_two(&helpers::REMAINDER, x, y),
            _ => return None,
        })
    }

    /// Both are `complex128`, and so is the result, with the first one's maker.
    pub(super) fn complex_arithmetic(&self, op: BinaryOp, a: Number, b: Number) -> Option<Number> {
        let (asm, a_im, b_im) = (self.asm, a.im?, b.im?);
        let (re, im) = match op {
            BinaryOp::Add => (asm.fadd(a.re, b.re), asm.fadd(a_im, b_im)),
            BinaryOp::Subtract => (asm.fsub(a.re, b.re), asm.fsub(a_im, b_im)),
            BinaryOp::Multiply => (
                asm.fsub(asm.fmul(a.re, b.re), asm.fmul(a_im, b_im)),
                asm.fadd(asm.fmul(a.re, b_im), asm.fmul(a_im, b.re)),
            ),
            _ => return None,
        };
        Some(Number { re, im: Some(im), ..a })
    }

    fn on_complex(&mut self, op: BinaryOp, operands: [Number; 2]) -> Option<Number> {
        let asm = self.asm;
        let [a, b] = operands.map(|operand| Number { maker: Maker::Python, ..self.cast(operand, DType::C128) });
        if op == BinaryOp::Power && operands[1].im.is_none() && asm.known_float(b.re) == Some(2.0) {
            let one = Number { re: asm.f64const(1.0), im: Some(asm.f64const(0.0)), ..a };
            let square =
                self.complex_arithmetic(BinaryOp::Multiply, one, self.complex_arithmetic(BinaryOp::Multiply, a, a)?)?;
            self.check(asm.band(self.is_finite(square.re), self.is_finite(square.im?)));
            return Some(square);
        }
        if op != BinaryOp::Divide {
            return self.complex_arithmetic(op, a, b);
        }
        // Smith's method, with the parts swapped where the divisor's imaginary one is the larger.
        let (a_im, b_im, zero) = (a.im?, b.im?, asm.f64const(0.0));
        self.check(asm.bor(asm.fcmp(FloatCC::NotEqual, b.re, zero), asm.fcmp(FloatCC::NotEqual, b_im, zero)));
        let is_wide = asm.fcmp(FloatCC::GreaterThanOrEqual, asm.fabs(b.re), asm.fabs(b_im));
        let ordered = |x, y| (asm.select(is_wide, x, y), asm.select(is_wide, y, x));
        let ((large, small), (first, second)) = (ordered(b.re, b_im), ordered(a.re, a_im));
        let ratio = asm.fdiv(small, large);
        let (scale, crossed) = (asm.fadd(large, asm.fmul(small, ratio)), asm.fmul(first, ratio));
        let im = asm.select(is_wide, asm.fsub(second, crossed), asm.fsub(crossed, second));
        Some(Number {
            re: asm.fdiv(asm.fadd(first, asm.fmul(second, ratio)), scale),
            im: Some(asm.fdiv(im, scale)),
            ..a
        })
    }

    pub(super) fn unary(&mut self, task: Task, op: UnaryOp, place: usize) -> Option<Val> {
        if let Type::Array(_) = task.seen.arg(place) {
            return self.on_arrays(task, unary_ufunc(op), &[place]);
        }
        let (asm, x) = (self.asm, self.number(task, place)?);
        Some(Val::Number(match (x.dtype, op) {
            _ if x.maker == Maker::NumPy => self.ufunc(unary_ufunc(op), &[x])?,
            (DType::Bool, _) => return None,
            (_, UnaryOp::Plus) => x,
            (DType::I64, UnaryOp::Invert) => Number { re: asm.bnot(x.re), ..x },
            (DType::I64, _) => {
                self.check_that(IntCC::NotEqual, x.re, i64::MIN);
                Number { re: if op == UnaryOp::Negate { asm.ineg(x.re) } else { asm.iabs(x.re) }, ..x }
            }
            (_, UnaryOp::Invert) => return None,
            (_, UnaryOp::Negate) => Number { re: asm.fneg(x.re), im: x.im.map(|im| asm.fneg(im)), ..x },
            (DType::F64, _) => Number { re: asm.fabs(x.re), ..x },
            _ => Number::python(DType::F64, self.finite(self.call_on_two(&helpers::COMPLEX_SIZE, x.re, x.im?))),
        }))
    }

    pub(super) fn compare(&mut self, op: Comparison, operands @ [a, b]: [Number; 2]) -> Option<Number> {
        if !may_be_python(&operands) {
            // A float of either maker may stand for an integer, which must be compared with another exactly.
            if operands.iter().any(|operand| operand.kind() == Type::Number(DType::F64, Maker::Either)) {
                operands
                    .iter()
                    .filter(|operand| operand.dtype == DType::I64)
                    .for_each(|integer| self.check_exact(integer.re));
            }
            return self.ufunc(comparing_ufunc(op), &operands);
        }
        let (of_integers, of_floats) = conditions(op);
        let holds = match a.dtype.promote(b.dtype) {
            DType::Bool | DType::I64 => {
                let [x, y] = operands.map(|operand| self.cast(operand, DType::I64).re);
                self.asm.icmp(of_integers, x, y)
            }
            DType::F64 => {
                operands
                    .iter()
                    .filter(|operand| operand.dtype == DType::I64)
                    .for_each(|integer| self.check_exact(integer.re));
                let [x, y] = operands.map(|operand| self.as_float(operand));
                self.asm.fcmp(of_floats, x, y)
            }
            _ => return None,
        };
        Some(self.result_of(&operands, DType::Bool, holds))
    }

    pub(super) fn relate(&mut self, task: Task, relation: Relation, as_truth: bool) -> Option<Val> {
        let asm = self.asm;
        let (holds, is_negated) = match relation {
            Relation::Compare(op) if op.is_equality() && task.seen.args[..] == [Type::Str; 2] => {
                let texts = [self.pointer(task, 0, tag::STR)?.address, self.pointer(task, 1, tag::STR)?.address];
                (asm.ireduce(I8, asm.call(I64, helpers::texts_equal as _, &texts)), op == Comparison::NotEqual)
            }
            Relation::Compare(op) if task.seen.args.iter().any(|seen| matches!(seen, Type::Array(_))) => {
                return (!as_truth).then(|| self.on_arrays(task, comparing_ufunc(op), &[0, 1]))?;
            }
            Relation::Compare(op) => {
                let operands = self.two_numbers(task, true)?;
                let answer = self.compare(op, operands)?;
                return Some(Val::Number(if as_truth { Number::python(DType::Bool, answer.re) } else { answer }));
            }
            Relation::Is | Relation::IsNot => (self.is_identical(task)?, relation == Relation::IsNot),
            Relation::In | Relation::NotIn => (self.contains(task)?, relation == Relation::NotIn),
        };
        Some(Val::Number(Number::python(DType::Bool, if is_negated { asm.not(holds) } else { holds })))
    }

    fn is_identical(&mut self, task: Task) -> Option<V> {
        let asm = self.asm;
        match (self.operand(task, 0)?, self.operand(task, 1)?) {
            (Val::Unknown, Val::Only(Type::None)) => Some(asm.is(self.lent_words(task, 0)?.tag, tag::NONE)),
            (left, right @ Val::Only(Type::None)) | (left @ Val::Only(_), right @ Val::Only(_)) => {
                Some(asm.flag(left == right))
            }
            (_, Val::Pointer(right)) if matches!(right.tag, tag::INSTANCE | tag::LIST) => {
                let left = self.lent_words(task, 0)?;
                Some(asm.band(asm.is(left.tag, right.tag), asm.icmp(IntCC::Equal, left.payload, right.address)))
            }
            _ => None,
        }
    }

    pub(super) fn truth(&mut self, task: Task, place: usize) -> Option<V> {
        let asm = self.asm;
        let val = if self.is_mixed(task, place) {
            Val::Number(self.mixed_as_float(task, place)?)
        } else {
            self.operand(task, place)?
        };
        match val {
            Val::Number(number) => Some(self.cast(number, DType::Bool).re),
            Val::Only(Type::None) => Some(asm.flag(false)),
            _ if let Type::Instance(class) | Type::Optional(class) = task.seen.arg(place) => {
                class.is_always_true.then(|| self.is_present(task, place, class))?
            }
            Val::Object(id) if !matches!(self.state.objects[&id], Object::Tuple(_) | Object::List(_)) => None,
            _ if matches!(task.seen.arg(place), Type::Array(_)) => None,
            _ => self.length(task, place).map(|len| asm.test(IntCC::NotEqual, len, 0)),
        }
    }
}
