//! Converts between the fields of dates and times, and their numbers.

use std::ops::RangeInclusive;

use jiff::civil::{Date, ISOWeekDate, Time, Weekday};

use super::{date_at, microseconds_of, ordinal_of};
use crate::library::prelude::*;

fn field<T: TryFrom<isize>>(name: &str, value: isize, range: RangeInclusive<isize>) -> Result<T> {
    match T::try_from(value) {
        Ok(narrowed) if range.contains(&value) => Ok(narrowed),
        _ => bail!(Value, "{name} must be in {}..{}", range.start(), range.end()),
    }
}

fn checked_year(year: isize) -> Result<i16> {
    ensure!((1..=9999).contains(&year), Value, "year {year} is out of range");
    Ok(year as i16)
}

builtins!(
    /// The ordinal of a date.
    #[signature("_calendar.ordinal(year, month, day, /)")]
    #[effects(Looks, GivesInt)]
    fn ordinal(_vm: &Vm, year: isize, month: isize, day: isize) -> Result<i64> {
        let year = checked_year(year)?;
        let month = field("month", month, 1..=12)?;
        let date = i8::try_from(day).ok().and_then(|day| Date::new(year, month, day).ok());
        Ok(ordinal_of(date.ok_or_else(|| fault!(Value, "day is out of range for month"))?))
    }

    /// The microseconds from midnight to a time of day.
    #[signature("_calendar.since_midnight(hour, minute, second, microsecond, /)")]
    #[effects(Looks, GivesInt)]
    fn since_midnight(_vm: &Vm, hour: isize, minute: isize, second: isize, microsecond: isize) -> Result<i64> {
        let hour = field("hour", hour, 0..=23)?;
        let minute = field("minute", minute, 0..=59)?;
        let second = field("second", second, 0..=59)?;
        let microsecond: i32 = field("microsecond", microsecond, 0..=999_999)?;
        Ok(microseconds_of(Time::constant(hour, minute, second, microsecond * 1000)))
    }

    /// The year, the month and the day of an ordinal.
    #[signature("_calendar.fields(ordinal, /)")]
    #[effects(Looks)]
    fn fields(_vm: &Vm, ordinal: isize) -> Result<(i64, i64, i64)> {
        let date = date_at(ordinal)?;
        Ok((date.year().into(), date.month().into(), date.day().into()))
    }

    /// The ISO year, week and weekday of an ordinal.
    #[signature("_calendar.iso_fields(ordinal, /)")]
    #[effects(Looks)]
    fn iso_fields(_vm: &Vm, ordinal: isize) -> Result<(i64, i64, i64)> {
        let date = date_at(ordinal)?.iso_week_date();
        Ok((date.year().into(), date.week().into(), date.weekday().to_monday_one_offset().into()))
    }

    /// The ordinal of a day in an ISO week.
    #[signature("_calendar.iso_ordinal(year, week, day, /)")]
    #[effects(Looks, GivesInt)]
    fn iso_ordinal(_vm: &Vm, year: isize, week: isize, day: isize) -> Result<i64> {
        let year = checked_year(year)?;
        let week = field("week", week, 1..=53)?;
        let weekday = Weekday::Sunday.wrapping_add(field::<i8>("day", day, 1..=7)?);
        let date = ISOWeekDate::new(year, week, weekday).map_err(|_| fault!(Value, "{year} has no week {week}"))?;
        Ok(ordinal_of(date.date()))
    }
);
