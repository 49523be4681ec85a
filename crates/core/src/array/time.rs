//! Dates and spans of time. Each is a count of some [`Unit`], which for a date starts at 1970.

use jiff::SignedDuration;
use jiff::civil::{Date, date};

use super::{DType, Kind};

/// The count that stands for "not a time".
pub const NAT: i64 = i64::MIN;

/// From the coarsest to the finest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    /// It gives way to any other.
    Generic,
    Year,
    Month,
    Week,
    Day,
    Hour,
    Minute,
    Second,
    Millisecond,
    Microsecond,
    Nanosecond,
}

const SECOND: i64 = 1_000_000_000;
const DAY: i64 = 86_400 * SECOND;

/// The calendar repeats after this many years, which have this many days.
const CYCLE: (i64, i64) = (400, 146_097);
const EPOCH: Date = date(1970, 1, 1);

/// The code, the name, and the nanoseconds. Those of a year and a month are their means.
const FACTS: [(&str, &str, i64); 11] = [
    ("generic", "generic time units", 1),
    ("Y", "years", DAY / CYCLE.0 * CYCLE.1),
    ("M", "months", DAY / (12 * CYCLE.0) * CYCLE.1),
    ("W", "weeks", 7 * DAY),
    ("D", "days", DAY),
    ("h", "hours", 3600 * SECOND),
    ("m", "minutes", 60 * SECOND),
    ("s", "seconds", SECOND),
    ("ms", "milliseconds", 1_000_000),
    ("us", "microseconds", 1000),
    ("ns", "nanoseconds", 1),
];

impl Unit {
    pub const ALL: [Self; 11] = {
        use Unit::*;
        [Generic, Year, Month, Week, Day, Hour, Minute, Second, Millisecond, Microsecond, Nanosecond]
    };

    pub fn parse(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|unit| unit.code() == code)
    }

    pub fn code(self) -> &'static str {
        FACTS[self as usize].0
    }

    /// What follows the name of a dtype.
    pub(super) fn suffix(self) -> String {
        if self == Self::Generic { String::new() } else { format!("[{}]", self.code()) }
    }

    /// In the plural.
    pub fn name(self) -> &'static str {
        FACTS[self as usize].1
    }

    #[inline]
    pub fn nanoseconds(self) -> i64 {
        FACTS[self as usize].2
    }

    /// Whether its length depends on the date.
    #[inline]
    pub fn is_uneven(self) -> bool {
        matches!(self, Self::Year | Self::Month)
    }
}

/// A date as the calendar names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// A count of weeks reaches more years than 64 bits hold days for.
    pub year: i128,
    pub month: i8,
    pub day: i8,
    /// Since midnight.
    pub nanoseconds: i64,
}

/// Floor division, which spares the slow wide one where it can.
#[inline]
fn divided(wide: i128, by: i64) -> (i128, i64) {
    match i64::try_from(wide) {
        Ok(narrow) => (narrow.div_euclid(by).into(), narrow.rem_euclid(by)),
        Err(_) => (wide.div_euclid(by.into()), wide.rem_euclid(by.into()) as i64),
    }
}

impl Moment {
    /// The moment at which a count that is not [`NAT`] starts.
    #[inline]
    pub fn at(count: i64, unit: Unit) -> Self {
        let first_of = |years: i64, months: i64| Self {
            year: i128::from(years) + i128::from(EPOCH.year()),
            month: months as i8 + 1,
            day: 1,
            nanoseconds: 0,
        };
        let (days, nanoseconds) = match unit {
            Unit::Year => return first_of(count, 0),
            Unit::Month => return first_of(count.div_euclid(12), count.rem_euclid(12)),
            Unit::Week => (7 * i128::from(count), 0),
            _ => {
                let (days, rest) = divided(count.into(), DAY / unit.nanoseconds());
                (days, rest * unit.nanoseconds())
            }
        };
        // The calendar has four digits for a year, so whole cycles are counted apart.
        let (cycles, days) = divided(days, CYCLE.1);
        let date = EPOCH.saturating_add(SignedDuration::from_hours(24 * days));
        let year = cycles * i128::from(CYCLE.0) + i128::from(date.year());
        Self { year, month: date.month(), day: date.day(), nanoseconds }
    }

    /// The count that holds this moment, unless there is no such day. It wraps if it is too large, as NumPy's does.
    #[inline]
    pub fn count(self, unit: Unit) -> Option<i64> {
        let years = self.year - i128::from(EPOCH.year());
        let (cycles, later) = divided(years, CYCLE.0);
        let date = Date::new(EPOCH.year() + later as i16, self.month, self.day).ok()?;
        let days = cycles * i128::from(CYCLE.1) + i128::from(date.duration_since(EPOCH).as_hours() / 24);
        Some(match unit {
            Unit::Year => years as i64,
            Unit::Month => (12 * years + i128::from(self.month - 1)) as i64,
            Unit::Week => divided(days, 7).0 as i64,
            _ => {
                (days as i64).wrapping_mul(DAY / unit.nanoseconds()).wrapping_add(self.nanoseconds / unit.nanoseconds())
            }
        })
    }
}

/// How counts change from one dtype of time to another.
#[derive(Clone, Copy)]
pub enum Rescaling {
    /// Multiply by the first, and divide by the second, rounding down.
    Ratio(i64, i64),
    Calendar(Unit, Unit),
}

impl Rescaling {
    /// Between a date and a span, and from or to the generic unit, a count stays as it is.
    pub fn between(from: DType, to: DType) -> Self {
        let (old, new) = (from.unit(), to.unit());
        if from.kind() != to.kind() || old == Unit::Generic || new == Unit::Generic {
            return Self::Ratio(1, 1);
        }
        if from.kind() == Kind::Date && old.is_uneven() != new.is_uneven() {
            return Self::Calendar(old, new);
        }
        match (old.nanoseconds(), new.nanoseconds()) {
            (old, new) if old % new == 0 => Self::Ratio(old / new, 1),
            (old, new) if new % old == 0 => Self::Ratio(1, new / old),
            (old, new) => Self::Ratio(old, new),
        }
    }

    #[inline]
    pub fn apply(self, count: i64) -> i64 {
        match self {
            _ if count == NAT => NAT,
            Self::Ratio(factor, 1) => count.wrapping_mul(factor),
            Self::Ratio(factor, divisor) => divided(i128::from(count) * i128::from(factor), divisor).0 as i64,
            Self::Calendar(old, new) => Moment::at(count, old).count(new).unwrap_or(NAT),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_comes_back_from_its_moment() {
        for unit in &Unit::ALL[1..] {
            for count in [0, -1, 1, 19_782, -719_529, 1 << 40, -(1 << 50), i64::MAX, NAT + 1] {
                assert_eq!(Moment::at(count, *unit).count(*unit), Some(count), "{count} {}", unit.name());
            }
        }
    }

    #[test]
    fn leap_days_follow_the_centuries() {
        let has_leap_day = |year| Moment { year, month: 2, day: 29, nanoseconds: 0 }.count(Unit::Day).is_some();
        assert_eq!([1900, 2000, 2024, 0, -100, 12_000].map(has_leap_day), [false, true, true, true, false, true]);
    }
}
