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
            Self::SameKind if from.is_number() && to.is_number() => from.kind() <= to.kind(),
            Self::SameKind => from.is_same_kind_as_other(to),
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
        if self.is_number() && to.is_number() { self.safe_targets() & to.bit() != 0 } else { self.fits_in_other(to) }
    }

    #[cold]
    fn fits_in_other(self, to: Self) -> bool {
        let is_wide_enough = to.is_open() || self.width() <= to.width();
        match (self.kind(), to.kind()) {
            (Kind::Date | Kind::Span, Kind::Text) => false,
            (_, Kind::Text) => is_wide_enough,
            (_, Kind::Span) if self.is_number() => self.fits_in(Self::I64),
            _ => self.is_same_kind_as_other(to) && (to.is_open() || self.unit() <= to.unit()),
        }
    }

    /// The rule `same_kind`, where one of the two is no number.
    #[cold]
    fn is_same_kind_as_other(self, to: Self) -> bool {
        match (self.kind(), to.kind()) {
            (Kind::Date, Kind::Date) => true,
            (Kind::Span, Kind::Span) => {
                self.is_open() || to.is_open() || self.unit().is_uneven() == to.unit().is_uneven()
            }
            (_, Kind::Span) => self.is_exact(),
            (_, Kind::Text) => !self.is_time(),
            _ => false,
        }
    }

    /// Whether the executor can make the cast: between numbers, and of anything to its truth. The others take a
    /// calendar or the table of texts, and NumPy's numeric functions do not make them unasked.
    #[inline]
    pub fn casts_plainly_to(self, to: Self) -> bool {
        self == to || to == Self::Bool || (self.is_number() && to.is_number())
    }

    /// Fails unless [`Self::casts_plainly_to`] holds.
    #[inline]
    pub fn check_plain_cast(self, to: Self) -> Result<()> {
        ensure!(
            self.casts_plainly_to(to),
            Type,
            "this operation is not defined for {self}, which it would need as {to}"
        );
        Ok(())
    }

    /// The smallest type that both fit in. Where there is none, it is one that the other cannot be cast to unasked.
    #[inline]
    pub fn promote(self, other: Self) -> Self {
        if self.is_number() && other.is_number() {
            return Self::of_row((self.safe_targets() & other.safe_targets()).trailing_zeros() as usize);
        }
        self.common_with(other).unwrap_or(if self.is_number() { other } else { self })
    }

    /// The smallest type that both fit in.
    pub fn common_with(self, other: Self) -> Result<Self> {
        let (low, high) = if self.kind() <= other.kind() { (self, other) } else { (other, self) };
        // The length of a month is known only from a date.
        let is_unknown_length = |span: Self, other: Self| {
            span.kind() == Kind::Span && span.unit().is_uneven() && !other.unit().is_uneven() && !other.is_open()
        };
        Ok(match (low.kind(), high.kind()) {
            _ if high.is_number() => self.promote(other),
            (_, Kind::Text) if !low.is_time() => Self::text(low.width().max(high.width())),
            (_, Kind::Span) if low.fits_in(Self::I64) => high,
            (Kind::Span | Kind::Date, Kind::Span | Kind::Date) => {
                let is_known = !is_unknown_length(low, high) && !is_unknown_length(high, low);
                ensure!(is_known, Type, "{self} and {other} have no common unit, as months and years vary in length");
                high.with_unit(low.unit().max(high.unit()))
            }
            _ => bail!(Type, "{self} and {other} have no common dtype"),
        })
    }

    /// The set of plain dtypes that a number fits in.
    #[inline]
    fn safe_targets(self) -> u16 {
        SAFE_TARGETS[self.row().min(COUNT - 1)]
    }

    /// The place of a number in a set of dtypes.
    #[inline]
    const fn bit(self) -> u16 {
        1_u16.unbounded_shl(self.row() as u32)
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
            targets[from.row()] |= to.bit();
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
    /// How many there are. The dtypes that are not plain count as one, and Python has three kinds of number.
    pub const COUNT: usize = COUNT + 4;

    /// Its place in a table.
    #[inline(always)]
    pub fn number(self) -> usize {
        match (self.weak, self.dtype) {
            (false, dtype) => dtype.word().min(COUNT as u64) as usize,
            (true, DType::I64) => COUNT + 1,
            (true, DType::F64) => COUNT + 2,
            (true, _) => COUNT + 3,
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
    if all_strong.count_ones() > 2 && strong.is_some_and(DType::is_number) {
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
    use super::*;

    #[test]
    fn promotion_matches_numpy() {
        for (a, b, common) in [
            (DType::I8, DType::U8, DType::I16),
            (DType::I64, DType::U64, DType::F64),
            (DType::I8, DType::F16, DType::F16),
            (DType::I16, DType::F16, DType::F32),
            (DType::I32, DType::C64, DType::C128),
            (DType::Bool, DType::U16, DType::U16),
        ] {
            assert_eq!((a.promote(b), b.promote(a)), (common, common));
        }
    }

    #[test]
    fn a_weak_operand_adds_only_its_kind() {
        for (strong, weak, common) in [
            (DType::U8, DType::I64, DType::U8),
            (DType::Bool, DType::I64, DType::I64),
            (DType::I8, DType::F64, DType::F64),
            (DType::F32, DType::F64, DType::F32),
            (DType::F16, DType::C128, DType::C64),
            (DType::I8, DType::C128, DType::C128),
        ] {
            assert_eq!(result_type([strong.into(), OperandType { dtype: weak, weak: true }]), common);
        }
    }
}
