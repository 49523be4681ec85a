//! `strptime` and `fromisoformat`.
//!
//! `jiff` reads more than Python does: `24` as a year for `%Y`, say. Programs try formats in turn and rely on the
//! refusals, so each directive is given only as much text as Python would let it have.

use jiff::civil::{Date, Time};
use jiff::fmt::strtime::{self, BrokenDownTime, Meridiem};
use jiff::fmt::temporal::Pieces;

use super::{microseconds_of, moment_of, ordinal_of};
use crate::library::prelude::*;

const DIRECTIVES: &str = "aAbBdfGHIjmMpSuUVwWyYzZ";
const COMPOSITES: [(&str, &str); 3] = [("%c", "%a %b %d %H:%M:%S %Y"), ("%x", "%m/%d/%y"), ("%X", "%H:%M:%S")];
const DEFAULT_YEAR: i16 = 1900;

/// What one directive read.
struct Field<'a> {
    letter: char,
    text: &'a str,
    value: BrokenDownTime,
}

/// The fewest and the most bytes that a directive reads.
fn widths(letter: char) -> (usize, usize) {
    match letter {
        'Y' | 'G' => (4, 4),
        'y' | 'p' => (2, 2),
        'u' | 'w' => (1, 1),
        'j' => (1, 3),
        'f' => (1, 6),
        'a' | 'b' | 'Z' => (3, 3),
        'A' | 'B' => (3, "September".len()),
        'z' => (1, "+00:00:00".len()),
        _ => (1, 2),
    }
}

/// `None` unless the directive reads all of `text`.
fn read_field(letter: char, text: &str) -> Option<Field<'_>> {
    let digits = if letter == 'd' { text.strip_prefix(' ').unwrap_or(text) } else { text };
    let is_number = digits.bytes().all(|byte| byte.is_ascii_digit());
    let value = match letter {
        'Z' => ["UTC", "GMT"].iter().any(|name| name.eq_ignore_ascii_case(text)).then(BrokenDownTime::default),
        'z' if text == "Z" => strtime::parse("%z", "+0000").ok(),
        'z' => strtime::parse(if text.contains(':') { "%:z" } else { "%z" }, text).ok(),
        // `jiff` takes a leap second for the one before it.
        'S' if text == "60" => None,
        _ if is_number || "aAbBp".contains(letter) => strtime::parse([b'%', letter as u8], text).ok(),
        _ => None,
    };
    Some(Field { letter, text, value: value? })
}

/// What is left of `text` after a part of a format that has no directive.
fn after_literal<'a>(literal: &str, mut text: &'a str) -> Option<&'a str> {
    let mut wanted = literal.chars().peekable();
    while let Some(next) = wanted.next() {
        if !next.is_whitespace() {
            text = text.strip_prefix(|found: char| found.to_lowercase().eq(next.to_lowercase()))?;
        } else if !wanted.peek().is_some_and(|later| later.is_whitespace()) {
            text = text.strip_prefix(char::is_whitespace)?.trim_start();
        }
    }
    Some(text)
}

/// A format, as the text before each directive with that directive's letter, and the text after the last.
struct Format {
    steps: Vec<(String, char)>,
    end: String,
}

impl Format {
    fn new(format: &str) -> Result<Self> {
        let mut parsed = Self { steps: Vec::new(), end: String::new() };
        parsed.extend(format)?;
        Ok(parsed)
    }

    fn extend(&mut self, format: &str) -> Result<()> {
        let mut characters = format.chars();
        while let Some(character) = characters.next() {
            if character != '%' {
                self.end.push(character);
                continue;
            }
            let Some(letter) = characters.next() else { bail!(Value, "stray % in format '{format}'") };
            if letter == '%' {
                self.end.push('%');
            } else if let Some((_, parts)) = COMPOSITES.iter().find(|(name, _)| name.ends_with(letter)) {
                self.extend(parts)?;
            } else {
                ensure!(DIRECTIVES.contains(letter), Value, "'{letter}' is a bad directive in format '{format}'");
                // This also bounds the search in `read`.
                let is_new = self.steps.iter().all(|(_, earlier)| *earlier != letter);
                ensure!(is_new, Value, "%{letter} comes twice in format '{format}'");
                self.steps.push((std::mem::take(&mut self.end), letter));
            }
        }
        Ok(())
    }

    /// Reads the directives that `fields` still lacks, each as long as the later ones allow. Gives the text left over.
    fn read<'a>(&self, vm: &Vm, text: &'a str, fields: &mut Vec<Field<'a>>) -> Result<Option<&'a str>> {
        vm.budget.step()?;
        let Some((literal, letter)) = self.steps.get(fields.len()) else { return Ok(after_literal(&self.end, text)) };
        let Some(text) = after_literal(literal, text) else { return Ok(None) };
        let (fewest, most) = widths(*letter);
        for field in (fewest..=most).rev().filter_map(|width| read_field(*letter, text.get(..width)?)) {
            let rest = &text[field.text.len()..];
            fields.push(field);
            if let left @ Some(_) = self.read(vm, rest, fields)? {
                return Ok(left);
            }
            fields.pop();
        }
        Ok(None)
    }
}

fn last<T>(fields: &[Field], part: impl Fn(&BrokenDownTime) -> Option<T>) -> Option<T> {
    fields.iter().rev().find_map(|field| part(&field.value))
}

fn date_of(fields: &[Field]) -> std::result::Result<Date, jiff::Error> {
    let year = last(fields, BrokenDownTime::year).unwrap_or(DEFAULT_YEAR);
    let mut parts = BrokenDownTime::default();
    parts.set_year(Some(year))?;
    if let day @ Some(_) = last(fields, BrokenDownTime::day_of_year) {
        parts.set_day_of_year(day)?;
        return parts.to_date();
    }
    parts.set_weekday(last(fields, BrokenDownTime::weekday));
    parts.set_sunday_based_week(last(fields, BrokenDownTime::sunday_based_week))?;
    parts.set_monday_based_week(last(fields, BrokenDownTime::monday_based_week))?;
    parts.set_iso_week(last(fields, BrokenDownTime::iso_week))?;
    parts.set_iso_week_year(last(fields, BrokenDownTime::iso_week_year))?;
    let has_week = parts.sunday_based_week().or(parts.monday_based_week()).is_some() && parts.weekday().is_some();
    if has_week || parts.iso_week().is_some() || parts.iso_week_year().is_some() {
        return parts.to_date();
    }
    let month = last(fields, BrokenDownTime::month).unwrap_or(1);
    Date::new(year, month, last(fields, BrokenDownTime::day).unwrap_or(1))
}

fn time_of(fields: &[Field]) -> std::result::Result<Time, jiff::Error> {
    let mut hour = last(fields, BrokenDownTime::hour).unwrap_or(0);
    if fields.iter().any(|field| field.letter == 'I') {
        let is_afternoon = last(fields, BrokenDownTime::meridiem) == Some(Meridiem::PM);
        hour = hour % 12 + if is_afternoon { 12 } else { 0 };
    }
    let minute = last(fields, BrokenDownTime::minute).unwrap_or(0);
    let second = last(fields, BrokenDownTime::second).unwrap_or(0);
    Time::new(hour, minute, second, last(fields, BrokenDownTime::subsec_nanosecond).unwrap_or(0))
}

/// The date that starts ISO text, and the rest.
fn iso_date(text: &str) -> Option<(Date, &str)> {
    const FORMS: [(&str, usize); 4] = [("%Y-%m-%d", 10), ("%G-W%V-%u", 10), ("%Y%m%d", 8), ("%GW%V%u", 8)];
    FORMS.into_iter().find_map(|(form, length)| {
        let (date, rest) = text.split_at_checked(length)?;
        let is_bare = !date.starts_with(['+', '-']) && !date.contains(char::is_whitespace);
        Date::strptime(form, date).ok().filter(|date| is_bare && date.year() > 0).map(|date| (date, rest))
    })
}

/// An ISO time of day, and its offset in seconds.
fn iso_time(text: &str) -> Option<(Time, Option<i64>)> {
    let second = if text.get(2..3) == Some(":") { text.get(6..8) } else { text.get(4..6) };
    if second == Some("60") || text.contains(['[', 'z']) || text.len() > 64 {
        return None;
    }
    let whole = format!("{DEFAULT_YEAR}-01-01T{text}");
    let pieces = Pieces::parse(&whole).ok()?;
    Some((pieces.time()?, pieces.to_numeric_offset().map(|offset| offset.seconds().into())))
}

fn not_iso(text: &str) -> Error {
    fault!(Value, "Invalid isoformat string: '{text}'").into()
}

builtins!(
    /// The moment in `text`, its offset in seconds if it has one, and its zone's name if it has one.
    #[signature("_calendar.read(text, format, /)")]
    #[effects(Looks)]
    fn read(vm: &Vm, text: &str, format: &str) -> Result<(i64, Option<i64>, Option<String>)> {
        let _room = vm.budget.charge(2 * format.len())?;
        let mut fields = Vec::new();
        let Some(rest) = Format::new(format)?.read(vm, text, &mut fields)? else {
            bail!(Value, "time data '{text}' does not match format '{format}'")
        };
        ensure!(rest.is_empty(), Value, "unconverted data remains: {rest}");
        let is_by_month = fields.iter().any(|field| field.letter == 'd');
        let problem = if is_by_month { "day is out of range for month" } else { "these fields do not give a date" };
        let date = date_of(&fields).map_err(|_| fault!(Value, "{problem}"))?;
        ensure!(date.year() > 0, Value, "year {} is out of range", date.year());
        let time = time_of(&fields).map_err(|error| fault!(Value, "{error}"))?;
        let offset = last(&fields, BrokenDownTime::offset).map(|offset| offset.seconds().into());
        let zone = fields.iter().find(|field| field.letter == 'Z').map(|field| field.text.to_owned());
        Ok((moment_of(date, time), offset, zone))
    }

    /// The ordinal of an ISO date.
    #[signature("_calendar.read_iso_date(text, /)")]
    #[effects(Looks, GivesInt)]
    fn read_iso_date(_vm: &Vm, text: &str) -> Result<i64> {
        let (date, _) = iso_date(text).filter(|(_, rest)| rest.is_empty()).ok_or_else(|| not_iso(text))?;
        Ok(ordinal_of(date))
    }

    /// The microseconds since midnight of an ISO time, and its offset in seconds if it has one.
    #[signature("_calendar.read_iso_time(text, /)")]
    #[effects(Looks)]
    fn read_iso_time(_vm: &Vm, text: &str) -> Result<(i64, Option<i64>)> {
        let (time, offset) = iso_time(text.strip_prefix('T').unwrap_or(text)).ok_or_else(|| not_iso(text))?;
        Ok((microseconds_of(time), offset))
    }

    /// The moment of an ISO date, which any one character and a time may follow, and its offset if it has one.
    #[signature("_calendar.read_iso_moment(text, /)")]
    #[effects(Looks)]
    fn read_iso_moment(_vm: &Vm, text: &str) -> Result<(i64, Option<i64>)> {
        let (date, rest) = iso_date(text).ok_or_else(|| not_iso(text))?;
        let (time, offset) = match rest.strip_prefix(|_| true) {
            Some(time) => iso_time(time).ok_or_else(|| not_iso(text))?,
            None => (Time::midnight(), None),
        };
        Ok((moment_of(date, time), offset))
    }
);
