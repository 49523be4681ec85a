//! NumPy 2's rules for mixing and casting types.

use super::{DType, Kind};
use crate::budget::{Result, bail, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Casting {
    No,
    Safe,
    SameKind,
    Unsafe,
}

impl Casting {
    pub fn parse(word: &str) -> Result<Self> {
        Ok(match word {
            "no" | "equiv" => Self::No,
            "safe" => Self::Safe,
            "same_kind" => Self::SameKind,
            "unsafe" => Self::Unsafe,
            _ => bail!(Value, "casting must be 'no', 'equiv', 'safe', 'same_kind' or 'unsafe', not {word:?}"),
        })
    }

    #[inline]
    pub fn allows(self, from: DType, to: DType) -> bool {
        match self {
            Self::No => from == to,
            Self::Safe => from.fits_in(to),
            Self::SameKind => from.kind() <= to.kind(),
            Self::Unsafe => true,
        }
    }

    /// `what` names the value that is cast.
    pub fn check(self, from: DType, to: DType, what: impl std::fmt::Display) -> Result<()> {
        let rule = ["no", "safe", "same_kind", "unsafe"][self as usize];
        ensure!(self.allows(from, to), Type, "cannot cast {what} from {from} to {to} under the rule '{rule}'");
        Ok(())
    }
}

impl DType {
    /// Whether NumPy calls the cast safe. It does so for 64-bit integers to `float64`.
    #[inline]
    pub fn fits_in(self, to: Self) -> bool {
        SAFE_TARGETS[self as usize] & to.bit() != 0
    }

    /// The smallest type that both fit in.
    #[inline]
    pub fn promote(self, other: Self) -> Self {
        let common_targets = SAFE_TARGETS[self as usize] & SAFE_TARGETS[other as usize];
        Self::ALL[common_targets.trailing_zeros() as usize]
    }

    /// Its place in a set of dtypes.
    #[inline]
    const fn bit(self) -> u16 {
        1 << self as u8
    }
}

const COUNT: usize = DType::ALL.len();

/// For each dtype, the set of those that it fits in.
const SAFE_TARGETS: [u16; COUNT] = {
    let mut targets = [0; COUNT];
    let mut pair = 0;
    while pair < COUNT * COUNT {
        let from = DType::ALL[pair / COUNT];
        let to = DType::ALL[pair % COUNT];
        if is_safe_cast(from, to) {
            targets[from as usize] |= to.bit();
        }
        pair += 1;
    }
    targets
};

const fn is_safe_cast(from: DType, to: DType) -> bool {
    let size = from.real().size();
    let room = to.real().size();
    match (from.kind(), to.kind()) {
        (Kind::Bool, _) => true,
        (from, to) if from as u8 > to as u8 => false,
        (Kind::Unsigned, Kind::Signed) => room > size,
        (Kind::Unsigned | Kind::Signed, Kind::Float | Kind::Complex) => room > size || room == size_of::<f64>(),
        _ => room >= size,
    }
}

/// An operand's type as promotion sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OperandType {
    pub dtype: DType,
    /// A Python `int`, `float` or `complex`: it adds its kind to a result, but not its precision.
    pub weak: bool,
}

impl OperandType {
    /// How many there are. Python has three kinds of number.
    pub const COUNT: usize = COUNT + 3;

    /// Its place in a table.
    #[inline(always)]
    pub fn number(self) -> usize {
        match (self.weak, self.dtype) {
            (false, dtype) => dtype as usize,
            (true, DType::I64) => COUNT,
            (true, DType::F64) => COUNT + 1,
            (true, _) => COUNT + 2,
        }
    }
}

impl From<DType> for OperandType {
    #[inline]
    fn from(dtype: DType) -> Self {
        Self { dtype, weak: false }
    }
}

/// The type in which operands meet. With no operands it is `float64`.
#[inline]
pub fn result_type(operands: impl IntoIterator<Item = OperandType>) -> DType {
    let mut strong = None::<DType>;
    let mut weak = None::<DType>;
    let mut all_strong = 0_u16;
    for OperandType { dtype, weak: is_weak } in operands {
        let group = if is_weak { &mut weak } else { &mut strong };
        *group = Some(group.map_or(dtype, |so_far| so_far.promote(dtype)));
        all_strong |= if is_weak { 0 } else { dtype.bit() };
    }
    // Promotion is not associative: int16 and uint16 each fit float32, though their common int32 does not.
    if all_strong.count_ones() > 2 {
        let highest_first = DType::ALL.into_iter().rev().filter(|dtype| all_strong & dtype.bit() != 0);
        strong = highest_first.reduce(DType::promote);
    }
    match (strong, weak) {
        (Some(strong), Some(weak)) => match (strong.kind(), weak.kind()) {
            (Kind::Float, Kind::Complex) => strong.promote(DType::C64),
            (Kind::Unsigned, Kind::Signed) => strong,
            (have, want) if have >= want => strong,
            _ => weak,
        },
        (strong, weak) => strong.or(weak).unwrap_or(DType::F64),
    }
}

#[cfg(test)]
mod tests {
    use super::DType::*;
    use super::*;

    #[test]
    fn promotion_matches_numpy() {
        for (a, b, common) in
            [(I8, U8, I16), (I64, U64, F64), (I8, F16, F16), (I16, F16, F32), (I32, C64, C128), (Bool, U16, U16)]
        {
            assert_eq!((a.promote(b), b.promote(a)), (common, common));
        }
    }

    #[test]
    fn a_weak_operand_adds_only_its_kind() {
        for (strong, weak, common) in
            [(U8, I64, U8), (Bool, I64, I64), (I8, F64, F64), (F32, F64, F32), (F16, C128, C64), (I8, C128, C128)]
        {
            assert_eq!(result_type([strong.into(), OperandType { dtype: weak, weak: true }]), common);
        }
    }
}
