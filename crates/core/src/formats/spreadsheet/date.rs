//! Dates as people write them in cells.

use jiff::civil::Time;
use jiff::fmt::strtime;
use smallvec::SmallVec;

use crate::array::{Moment, NAT, Unit};
use crate::formats::time::{Written, is_nat};

/// What the counts of a column of dates are in.
pub const UNIT: Unit = Unit::Microsecond;

/// Which of two numbers before a year is the day.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Debug, Default, PartialEq)]
pub struct Date {
    /// Its count in each [`DateOrder`] that makes it a date.
    pub counts: [Option<i64>; 2],
    /// Whether it has an offset from UTC, to which it was moved.
    pub has_zone: bool,
    /// Whether it is also another date with its year first, as `24/01/05` is.
    pub may_start_with_year: bool,
}

/// `None` if the cell has the form of no date.
#[inline]
pub fn read(cell: &[u8]) -> Option<Date> {
    let cell = str::from_utf8(cell).ok()?.trim();
    if is_nat(cell) || super::number::is_gap(cell) {
        return Some(Date { counts: [Some(NAT); 2], ..Date::default() });
    }
    // Any other count of digits is a serial number, or a date with no marks in it.
    let has_year =
        cell.bytes().take_while(u8::is_ascii_digit).count() == 4 && (cell.len() > 4 || cell.starts_with(['1', '2']));
    match Written::read(cell).filter(|_| has_year) {
        Some(iso) => Some(Date { counts: [iso.count(UNIT); 2], has_zone: iso.has_zone(), may_start_with_year: false }),
        None => written_out(cell),
    }
}

fn written_out(cell: &str) -> Option<Date> {
    let clock_start = cell.find(':').map_or(cell.len(), |colon| cell[..colon].trim_end_matches(char::is_numeric).len());
    let (day, clock) = cell.split_at(clock_start);
    let (since_midnight, offset) = if clock.is_empty() { (0, None) } else { time_of_day(clock)? };
    let day = day.strip_suffix('T').filter(|day| day.ends_with(char::is_numeric)).unwrap_or(day);
    let count = |[year, month, day]: [i16; 3]| {
        let (month, day) = (i8::try_from(month).ok()?, i8::try_from(day).ok()?);
        let local = Moment { year: year.into(), month, day, nanoseconds: since_midnight }.count(UNIT)?;
        Some(local - offset.unwrap_or(0))
    };
    let fields = calendar_fields(day)?;
    let [year, month, first] = fields[DateOrder::DayFirst as usize];
    let is_three_pairs = matches!(day.trim().as_bytes(), [_, _, a, _, _, b, _, _] if a == b && !a.is_ascii_digit());
    let may_start_with_year = is_three_pairs && count([2000 + first, month, year % 100]).is_some();
    Some(Date { counts: fields.map(count), has_zone: offset.is_some(), may_start_with_year })
}

/// The nanoseconds since midnight, and any offset from UTC as a count.
fn time_of_day(clock: &str) -> Option<(i64, Option<i64>)> {
    let zone_start = clock.find(['+', '-', 'Z', 'U', 'G']).unwrap_or(clock.len());
    let (clock, zone) = clock.split_at(zone_start);
    let has_seconds = clock.matches(':').count() > 1;
    let format = match (clock.contains(char::is_alphabetic), has_seconds) {
        (false, false) => "%H:%M",
        (false, true) => "%H:%M:%S%.f",
        (true, false) => "%I:%M %p",
        (true, true) => "%I:%M:%S%.f %p",
    };
    let time = Time::strptime(format, clock.replace('\u{202f}', " ").trim_end()).ok()?;
    let offset_seconds = match zone {
        "" => None,
        "Z" | "UTC" | "GMT" => Some(0),
        _ => Some(strtime::parse(if zone.contains(':') { "%:z" } else { "%z" }, zone).ok()?.offset()?.seconds()),
    };
    let per_second = Unit::Second.nanoseconds() / UNIT.nanoseconds();
    Some((
        time.duration_since(Time::midnight()).as_nanos() as i64,
        offset_seconds.map(|seconds| i64::from(seconds) * per_second),
    ))
}

/// The year, the month and the day, in each [`DateOrder`].
fn calendar_fields(text: &str) -> Option<[[i16; 3]; 2]> {
    let named = |formats: [&str; 2], word: &str| formats.iter().find_map(|format| strtime::parse(format, word).ok());
    let month_named = |word: &str| Some(i16::from(named(["%b", "%B"], word)?.month()?));
    let number = |word: &str| word.parse::<i16>().ok().filter(|_| word.len() <= 2 && !word.starts_with('+'));
    let year = |word: &str| match word.len() {
        2 => strtime::parse("%y", word).ok()?.year(),
        4 => word.parse().ok().filter(|&year| year >= 1000),
        _ => None,
    };
    let words: SmallVec<[&str; 5]> =
        text.split([' ', '/', '-', '.', ',']).filter(|word| !word.is_empty()).take(5).collect();
    let words = match words[..] {
        [weekday, ref rest @ ..] if rest.len() == 3 && named(["%a", "%A"], weekday).is_some() => rest,
        [digits] if digits.len() == 8 && digits.is_ascii() => &[&digits[..4], &digits[4..6], &digits[6..]],
        ref all => all,
    };
    Some(match *words {
        [y, m, d] if y.len() == 4 && year(y).is_some() => {
            [[year(y)?, number(m).or_else(|| month_named(m))?, number(d)?]; 2]
        }
        [a, b, y] => match (number(a), number(b)) {
            (Some(a), Some(b)) => [[year(y)?, b, a], [year(y)?, a, b]],
            (Some(day), None) => [[year(y)?, month_named(b)?, day]; 2],
            (None, day) => [[year(y)?, month_named(a)?, day?]; 2],
        },
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::time::parse_date;

    #[test]
    fn a_cell_is_read_in_each_order() {
        let cases = [
            ("2024-04-03", ["2024-04-03"; 2]),
            ("2024/4/3 8:05", ["2024-04-03T08:05"; 2]),
            ("20240403", ["2024-04-03"; 2]),
            ("03/04/2024", ["2024-04-03", "2024-03-04"]),
            ("3.4.24 23:59:58.5", ["2024-04-03T23:59:58.5", "2024-03-04T23:59:58.5"]),
            ("25-04-69", ["1969-04-25", "none"]),
            ("4/25/2024 12:05 AM", ["none", "2024-04-25T00:05"]),
            ("03-OCT-24", ["2024-10-03"; 2]),
            ("June 3, 2024 1:02:03 pm", ["2024-06-03T13:02:03"; 2]),
            ("Wed, 3 Apr 2024 00:30:00 +0200", ["2024-04-02T22:30"; 2]),
            ("30/02/2024", ["none"; 2]),
            ("N/A", ["NaT"; 2]),
        ];
        for (cell, expected) in cases {
            assert_eq!(read(cell.as_bytes()).unwrap().counts, expected.map(|iso| parse_date(iso, UNIT).ok()), "{cell}");
        }
    }

    #[test]
    fn a_number_or_a_part_of_a_date_is_none() {
        for cell in ["45385", "1712102400", "12.1124", "1.2.3", "3 April", "08:30", "Apr-24", "3/4/2024 25:00", "é:"] {
            assert_eq!(read(cell.as_bytes()), None, "{cell}");
        }
    }
}
