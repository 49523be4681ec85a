//! How a [`Value`] holds a NumPy scalar.

use super::Value;
use crate::array::{DType, Raw, Scalar};
use crate::budget::Boxed;

/// A dtype's number in the high half, and the element in the low half.
#[derive(Clone, Copy)]
pub struct Narrow(u64);

impl Narrow {
    #[inline(always)]
    fn new(scalar: Scalar) -> Self {
        Self(scalar.dtype().word() << u32::BITS | u64::from(scalar.first_word()))
    }

    #[inline(always)]
    fn get(self) -> Scalar {
        let dtype = DType::ALL.get((self.0 >> u32::BITS) as usize).copied().unwrap_or(DType::Bool);
        Scalar::from_raw(dtype, Raw::of(self.0 as u32))
    }
}

impl Value {
    /// A `np.bool`.
    #[inline(always)]
    pub fn as_np_bool(&self) -> Option<bool> {
        match self {
            Self::NpNarrow(Narrow(bits)) if bits >> u32::BITS == DType::Bool.word() => Some(*bits as u32 != 0),
            _ => None,
        }
    }

    /// A NumPy scalar.
    #[inline(always)]
    pub fn as_scalar(&self) -> Option<Scalar> {
        Some(match self {
            Self::NpInt(x) => Scalar::new(*x),
            Self::NpFloat(x) => Scalar::new(x.get()),
            Self::NpNarrow(narrow) => narrow.get(),
            Self::NpWide(scalar) => scalar.get(),
            _ => return None,
        })
    }
}

/// The scalar is not text.
impl From<Scalar> for Value {
    #[inline(always)]
    fn from(scalar: Scalar) -> Self {
        match scalar.dtype() {
            DType::I64 => Self::NpInt(scalar.assume()),
            DType::F64 => Self::np_float(scalar.assume()),
            dtype if dtype.is_plain() && dtype.size() <= size_of::<u32>() => Self::NpNarrow(Narrow::new(scalar)),
            dtype => wide(dtype, scalar.raw()),
        }
    }
}

#[inline(never)]
fn wide(dtype: DType, raw: Raw) -> Value {
    let scalar = Scalar::from_raw(dtype, raw);
    if dtype.is_swapped() { scalar.cast(dtype.native()).into() } else { Value::NpWide(Boxed::new(scalar)) }
}
