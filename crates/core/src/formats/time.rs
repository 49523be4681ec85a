//! Dates as ISO 8601 text, with NumPy's shorter forms and longer years, and spans as words.

use crate::array::{Moment, NAT, Unit};
use crate::budget::{Result, bail, ensure};

/// A date as it was written.
#[derive(Clone, Copy)]
pub struct Written {
    /// `None` for NaT.
    moment: Option<Moment>,
    /// How far its zone is ahead of UTC, if it has one.
    offset_minutes: Option<i64>,
    /// That of its last field, or `None` if that is finer than any.
    unit: Option<Unit>,
}

/// What is left of a text.
struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    #[inline]
    fn takes(&mut self, marks: &[u8]) -> bool {
        self.0.first().is_some_and(|first| marks.contains(first)) && self.0.split_off_first().is_some()
    }

    #[inline]
    fn digits(&mut self) -> &[u8] {
        let count = self.0.iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.0.split_off(..count).unwrap_or_default()
    }

    /// Two digits that make a number below `end`.
    #[inline]
    fn pair(&mut self, end: i64) -> Option<i64> {
        let pair = self.0.split_off(..2).filter(|pair| pair.iter().all(u8::is_ascii_digit))?;
        Some(number(pair)).filter(|&number| number < end)
    }

    /// The fields from the year on, as far as they go, and the unit of the last.
    #[inline]
    fn moment(&mut self) -> Option<(Moment, Option<Unit>)> {
        let sign = if self.0.starts_with(b"-") { -1 } else { 1 };
        self.takes(b"+-");
        let year = Some(self.digits()).filter(|digits| (1..=18).contains(&digits.len())).map(number)?;
        let mut moment = Moment { year: (sign * year).into(), month: 1, day: 1, nanoseconds: 0 };
        if !self.takes(b"-") {
            return Some((moment, Some(Unit::Year)));
        }
        moment.month = self.pair(13)? as i8;
        if !self.takes(b"-") {
            return Some((moment, Some(Unit::Month)));
        }
        moment.day = self.pair(32)? as i8;
        let mut last = Unit::Day;
        for (marks, unit, end) in [(&b"T "[..], Unit::Hour, 24), (b":", Unit::Minute, 60), (b":", Unit::Second, 60)] {
            if !self.takes(marks) {
                return Some((moment, Some(last)));
            }
            moment.nanoseconds += self.pair(end)? * unit.nanoseconds();
            last = unit;
        }
        if !self.takes(b".") {
            return Some((moment, Some(last)));
        }
        let fraction = self.digits();
        let kept = &fraction[..fraction.len().min(9)];
        moment.nanoseconds += number(kept) * 10_i64.pow(9 - kept.len() as u32);
        let units = [Unit::Millisecond, Unit::Microsecond, Unit::Nanosecond];
        Some((moment, units.get(fraction.len().saturating_sub(1) / 3).copied()))
    }

    /// `Z`, `+01`, `-0530` or `+05:30`, in minutes.
    fn zone(&mut self) -> Option<i64> {
        if self.takes(b"Z") {
            return Some(0);
        }
        let sign = if self.takes(b"-") { -1 } else { self.takes(b"+").then_some(1)? };
        let hours = self.pair(24)?;
        let minutes = if self.takes(b":") || !self.0.is_empty() { self.pair(60)? } else { 0 };
        Some(sign * (60 * hours + minutes))
    }
}

#[inline]
fn number(digits: &[u8]) -> i64 {
    digits.iter().fold(0, |number, digit| 10 * number + i64::from(digit - b'0'))
}

pub fn is_nat(text: &str) -> bool {
    text.is_empty() || text.eq_ignore_ascii_case("NaT")
}

impl Written {
    /// `None` unless the text has the form of a date. The day may still be one that its month lacks.
    #[inline]
    pub fn read(text: &str) -> Option<Self> {
        if is_nat(text) {
            return Some(Self { moment: None, offset_minutes: None, unit: Some(Unit::Generic) });
        }
        let mut fields = Fields(text.trim_ascii().as_bytes());
        let (moment, unit) = fields.moment()?;
        let has_time = unit.is_none_or(|unit| unit > Unit::Day);
        let offset_minutes = if has_time && !fields.0.is_empty() { Some(fields.zone()?) } else { None };
        fields.0.is_empty().then_some(Self { moment: Some(moment), offset_minutes, unit })
    }

    /// Its count in UTC, unless there is no such day.
    #[inline]
    pub fn count(self, unit: Unit) -> Option<i64> {
        let Some(moment) = self.moment else { return Some(NAT) };
        let Some(offset) = self.offset_minutes else { return moment.count(unit) };
        let minute = Moment::at(moment.count(Unit::Minute)?.wrapping_sub(offset), Unit::Minute);
        let nanoseconds = minute.nanoseconds + moment.nanoseconds % Unit::Minute.nanoseconds();
        Moment { nanoseconds, ..minute }.count(unit)
    }

    pub fn has_zone(self) -> bool {
        self.offset_minutes.is_some()
    }
}

#[cold]
fn not_a_date<T>(text: &str) -> Result<T> {
    bail!(Value, "{text:?} is not a date; write one as in '2024-03-05' or '2024-03-05T07:08:09'")
}

/// The unit that keeps all of a written date.
pub fn unit_of(text: &str) -> Result<Unit> {
    let unit = Written::read(text).map_or_else(|| not_a_date(text), Ok)?.unit;
    ensure!(unit.is_some(), Value, "{text:?} is finer than nanoseconds, which are the finest unit; ask for those");
    Ok(unit.unwrap_or(Unit::Nanosecond))
}

#[inline]
pub fn parse_date(text: &str, unit: Unit) -> Result<i64> {
    Written::read(text).and_then(|date| date.count(unit)).map_or_else(|| not_a_date(text), Ok)
}

/// A span is written as its bare count.
pub fn parse_span(text: &str) -> Result<i64> {
    match text.trim_ascii_start().parse() {
        _ if is_nat(text) => Ok(NAT),
        Ok(count) => Ok(count),
        Err(_) => bail!(Value, "{text:?} is not a count of time"),
    }
}

/// A date, down to its unit.
pub fn date_text(count: i64, unit: Unit) -> String {
    if count == NAT {
        return "NaT".to_owned();
    }
    let Moment { year, month, day, nanoseconds } = Moment::at(count, unit);
    let clock = |field: Unit, end: i64| nanoseconds / field.nanoseconds() % end;
    let fields = [
        (Unit::Month, "-", 2, month.into()),
        (Unit::Week, "-", 2, day.into()),
        (Unit::Hour, "T", 2, clock(Unit::Hour, 24)),
        (Unit::Minute, ":", 2, clock(Unit::Minute, 60)),
        (Unit::Second, ":", 2, clock(Unit::Second, 60)),
        (Unit::Millisecond, ".", 3, clock(Unit::Millisecond, 1000)),
        (Unit::Microsecond, "", 3, clock(Unit::Microsecond, 1000)),
        (Unit::Nanosecond, "", 3, clock(Unit::Nanosecond, 1000)),
    ];
    let mut text = String::with_capacity("1970-01-01T00:00:00.000000000".len());
    let push_digits = |text: &mut String, number: i64, width: usize| {
        let digits = [1000, 100, 10, 1].map(|place| char::from(b'0' + (number / place % 10) as u8));
        text.extend(&digits[digits.len() - width..]);
    };
    match i64::try_from(year) {
        Ok(year @ 0..10_000) => push_digits(&mut text, year, 4),
        _ => text += &format!("{year:04}"),
    }
    for (_, mark, width, number) in fields.into_iter().take_while(|field| field.0 <= unit) {
        text += mark;
        push_digits(&mut text, number, width);
    }
    text
}

pub fn span_text(count: i64, unit: Unit) -> String {
    if count == NAT { "NaT".to_owned() } else { format!("{count} {}", unit.name()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_as_it_is_written() {
        for text in ["2024", "-012-03", "12024-02-29", "1969-12-31T23", "1969-12-31T23:59:59.999999999", "NaT"] {
            let unit = unit_of(text).unwrap();
            assert_eq!(date_text(parse_date(text, unit).unwrap(), unit), text);
        }
    }

    #[test]
    fn a_zone_moves_a_date_to_utc() {
        let count = parse_date("2024-01-01 00:15:07.5+05:30", Unit::Millisecond).unwrap();
        assert_eq!(date_text(count, Unit::Millisecond), "2023-12-31T18:45:07.500");
    }

    #[test]
    fn what_is_no_date_is_refused() {
        for text in ["2023-02-29", "2024-00", "2024-3-5", "05/03/2024", "2024-03-05T24", "2024-03-05Z", "-", " ", "é"]
        {
            assert!(parse_date(text, Unit::Second).is_err(), "{text}");
        }
    }
}
