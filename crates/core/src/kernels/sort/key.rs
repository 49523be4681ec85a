//! Unsigned integers that are in the same order as the elements, with NaN last.

use bytemuck::{Pod, Zeroable};

use crate::array::{DType, Kind};

const SIGN: u64 = 1 << 63;
const NARROW_SIGN: u32 = 1 << 31;

/// The widest dtype that holds every value of `dtype`, which keeps the number of kernels small.
pub fn widest(dtype: DType) -> DType {
    match dtype.kind() {
        Kind::Complex => DType::C128,
        Kind::Float => DType::F64,
        _ if dtype == DType::U64 => dtype,
        _ => DType::I64,
    }
}

/// The key of the bits of an `int64`, a `uint64` or a `float64`. It puts -0.0 before 0.0.
#[inline(always)]
pub fn encode(dtype: DType, bits: u64) -> u64 {
    match dtype {
        DType::U64 => bits,
        DType::I64 => bits ^ SIGN,
        _ if f64::from_bits(bits).is_nan() => f64::NAN.to_bits() | SIGN,
        // A negative float has all its bits flipped, so that a larger magnitude comes first. Others get the top bit.
        _ => bits ^ (top_bit_everywhere(bits) | SIGN),
    }
}

#[inline(always)]
pub fn decode(dtype: DType, key: u64) -> u64 {
    match dtype {
        DType::U64 => key,
        DType::I64 => key ^ SIGN,
        _ => key ^ (top_bit_everywhere(!key) | SIGN),
    }
}

#[inline(always)]
fn top_bit_everywhere(bits: u64) -> u64 {
    (bits as i64 >> 63) as u64
}

/// As [`encode`], for an `int32`, a `uint32` or a `float32`.
#[inline(always)]
pub fn encode_narrow(dtype: DType, bits: u32) -> u32 {
    match dtype {
        DType::U32 => bits,
        DType::I32 => bits ^ NARROW_SIGN,
        _ if f32::from_bits(bits).is_nan() => f32::NAN.to_bits() | NARROW_SIGN,
        _ => bits ^ ((bits as i32 >> 31) as u32 | NARROW_SIGN),
    }
}

#[inline(always)]
pub fn decode_narrow(dtype: DType, key: u32) -> u32 {
    match dtype {
        DType::U32 => key,
        DType::I32 => key ^ NARROW_SIGN,
        _ => key ^ ((!key as i32 >> 31) as u32 | NARROW_SIGN),
    }
}

/// As [`encode`], but the two zeros tie.
#[inline(always)]
pub fn rank(dtype: DType, bits: u64) -> u64 {
    let is_negative_zero = dtype == DType::F64 && bits == SIGN;
    encode(dtype, if is_negative_zero { 0 } else { bits })
}

/// Complex numbers go by real part and then imaginary part, after all those with fewer or later NaNs.
#[inline]
pub fn complex_rank(parts: [u64; 2]) -> [u64; 3] {
    let [real_nan, imaginary_nan] = parts.map(|bits| u64::from(f64::from_bits(bits).is_nan()));
    [2 * real_nan + imaginary_nan, rank(DType::F64, parts[0]), rank(DType::F64, parts[1])]
}

/// What is sorted. Items that compare equal are identical, so every method gives the same result.
pub trait Item: Pod + Ord + Send + Sync {
    /// A number that never falls as the items rise.
    fn lead(self) -> u64;

    /// The items, if they are bare keys.
    #[inline(always)]
    fn as_keys(_items: &mut [Self]) -> Option<&mut [u64]> {
        None
    }
}

impl Item for u64 {
    #[inline(always)]
    fn as_keys(items: &mut [Self]) -> Option<&mut [u64]> {
        Some(items)
    }

    #[inline(always)]
    fn lead(self) -> u64 {
        self
    }
}

/// A key with its position, which breaks ties and so makes any sort stable.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Placed {
    pub key: u64,
    pub position: u64,
}

impl Placed {
    #[inline(always)]
    pub fn new(dtype: DType, bits: u64, position: usize) -> Self {
        Self { key: rank(dtype, bits), position: position as u64 }
    }
}

impl Ord for Placed {
    /// One wide comparison needs no branch.
    #[inline(always)]
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        let joined = |item: &Self| (u128::from(item.key) << 64) | u128::from(item.position);
        joined(self).cmp(&joined(other))
    }
}

impl PartialOrd for Placed {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Item for Placed {
    #[inline(always)]
    fn lead(self) -> u64 {
        self.key
    }
}

/// A [`complex_rank`] and a position.
impl Item for [u64; 4] {
    #[inline(always)]
    fn lead(self) -> u64 {
        // Which parts are NaN takes two bits, and leaves the rest to the real part.
        let [nans, real, ..] = self;
        (nans << 62) | (real >> 2)
    }
}
