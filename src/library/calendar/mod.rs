//! The calendar, the local zone, and dates as text, for `datetime` and `time`. All of it rests on `jiff`.
//!
//! A day is its ordinal, which is 1 for 0001-01-01. A moment is the microseconds since the start of day 0.

mod days;
mod read;
mod write;
mod zone;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

use crate::library::prelude::*;

pub static TABLES: &[&[Builtin]] = &[&days::BUILTINS, &read::BUILTINS, &write::BUILTINS, &zone::BUILTINS];

const DAY_ZERO: Date = Date::constant(0, 12, 31);
const SECONDS_IN_DAY: i64 = 86_400;

fn ordinal_of(date: Date) -> i64 {
    date.duration_since(DAY_ZERO).as_secs() / SECONDS_IN_DAY
}

fn microseconds_of(time: Time) -> i64 {
    time.duration_since(Time::midnight()).as_micros() as i64
}

fn moment_of(date: Date, time: Time) -> i64 {
    ordinal_of(date) * SECONDS_IN_DAY * 1_000_000 + microseconds_of(time)
}

fn out_of_range() -> Error {
    fault!(Overflow, "date value out of range").into()
}

fn date_at(ordinal: isize) -> Result<Date> {
    let since = SignedDuration::from_secs((ordinal as i64).saturating_mul(SECONDS_IN_DAY));
    DAY_ZERO.checked_add(since).map_err(|_| out_of_range())
}

fn date_time_at(moment: isize) -> Result<DateTime> {
    let start = DAY_ZERO.to_datetime(Time::midnight());
    start.checked_add(SignedDuration::from_micros(moment as i64)).map_err(|_| out_of_range())
}
