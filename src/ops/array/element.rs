//! Plain numbers as elements, where they plainly fit. What does not is left to [`to_scalar`](super::to_scalar).

use crate::array::{Bool, DType, Element, Kind, OperandType, Raw, Scalar, with_element};
use crate::runtime::Value;

/// One of Python's numbers that fits a dtype, or a NumPy scalar.
#[derive(Clone, Copy)]
pub(super) struct Number {
    own: Scalar,
    is_weak: bool,
}

impl Number {
    #[inline(always)]
    pub fn of(value: &Value) -> Option<Self> {
        let (own, is_weak) = match *value {
            Value::Int(x) => (Scalar::new(x), true),
            Value::Float(x) => (Scalar::new(x.get()), true),
            Value::Complex(ref z) => (Scalar::new(z.get()), true),
            Value::True | Value::False => (Scalar::new(Bool::from(matches!(value, Value::True))), false),
            _ => (value.as_scalar()?, false),
        };
        Some(Self { own, is_weak })
    }

    #[inline(always)]
    pub fn operand_type(self) -> OperandType {
        OperandType { dtype: self.own.dtype(), weak: self.is_weak }
    }

    /// As an operand of a loop that was chosen for it, which a NumPy scalar always fits.
    #[inline(always)]
    pub fn as_operand(self, dtype: DType) -> Option<Scalar> {
        let raw = match self.own.dtype() {
            own if own == dtype => self.own.raw(),
            DType::F64 if dtype == DType::F32 => Raw::of(self.own.assume::<f64>() as f32),
            DType::I64 if dtype == DType::F64 => Raw::of(self.own.assume::<i64>() as f64),
            DType::I64 if self.is_weak => {
                holds(dtype, self.own.assume()).then(|| from_integer(self.own.assume(), dtype))?
            }
            _ => self.own.cast(dtype).raw(),
        };
        Some(Scalar::from_raw(dtype, raw))
    }

    /// Whether storing it is no error, and no more than a cast.
    #[inline(always)]
    fn may_be_stored(self, dtype: DType) -> bool {
        let own = self.own.dtype();
        match (self.is_weak, own) {
            _ if own == dtype => true,
            _ if !own.is_plain() || !dtype.is_plain() => false,
            (true, DType::I64) => true,
            (true, DType::F64) => !dtype.is_integer(),
            (true, _) => dtype.is_complex(),
            (false, _) if dtype.kind() != Kind::Signed || own.fits_in(dtype) => true,
            (false, _) => own.fits_in(DType::I64) && holds(dtype, self.own.cast(DType::I64).assume()),
        }
    }
}

/// What `to_scalar` gives for a plain number that plainly fits.
#[inline(always)]
pub(super) fn quick_element(value: &Value, dtype: DType) -> Option<Scalar> {
    let number = Number::of(value)?;
    if number.may_be_stored(dtype) { number.as_operand(dtype) } else { None }
}

/// Whether a dtype has room for an integer. Any but an integer one has.
#[inline(always)]
fn holds(dtype: DType, x: i64) -> bool {
    let unused_bits = 64 - 8 * dtype.size().min(8);
    match dtype.kind() {
        Kind::Signed => x << unused_bits >> unused_bits == x,
        Kind::Unsigned => x >= 0 && x as u64 <= u64::MAX >> unused_bits,
        _ => true,
    }
}

/// A Python integer becomes a `float` before it becomes a narrower one.
#[inline(never)]
fn from_integer(x: i64, dtype: DType) -> Raw {
    with_element!(dtype, T => Raw::of::<T>(if T::DTYPE.is_inexact() { (x as f64).cast() } else { x.cast() }))
}
