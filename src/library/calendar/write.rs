//! `strftime`. `jiff` writes each directive, apart from those that it spells otherwise than Python does.

use jiff::civil::Weekday;
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};

use super::date_time_at;
use crate::library::prelude::*;

/// The directives that mean the same to `jiff` as to Python.
const SHARED: &str = "aAbBcCdDeFgGhHIjklmMnpPrRStTuUVwWxXyY%";
/// No directive writes more bytes than this for each of its own, apart from a zone's name.
const GROWTH: usize = 16;

/// The directive that starts `format`, with its flags and width.
fn first_directive(format: &str) -> &str {
    let letter = format.char_indices().skip(1).find(|(_, c)| !matches!(c, '-' | '_' | '^' | '#' | '0'..='9'));
    letter.map_or(format, |(at, letter)| &format[..at + letter.len_utf8()])
}

fn write_directive(fields: &BrokenDownTime, directive: &str, text: &mut String) -> Result<()> {
    let directive = match directive {
        "%Y" => "%-Y",
        "%G" => "%-G",
        "%F" => "%-Y-%m-%d",
        "%r" => "%I:%M:%S %p",
        _ if directive.len() > 1 && directive.ends_with(|letter| SHARED.contains(letter)) => directive,
        _ if directive.ends_with(['s', 'E', 'O']) => bail!(NotImplemented, "strftime does not support {directive}"),
        _ => {
            text.push_str(directive);
            return Ok(());
        }
    };
    let written = fields.format_with_config(&Config::new().custom(PosixCustom::new()), directive, text);
    written.map_err(|_| fault!(Value, "strftime cannot write {directive}").into())
}

builtins!(
    /// A moment as text. `fraction`, `offset` and `zone` stand for `%f`, `%z` and `%Z`. A weekday, from 0 for Monday,
    /// and a day of the year replace the moment's own.
    #[signature("_calendar.write(format, moment, fraction, offset, zone, weekday=None, day_of_year=None, /)")]
    #[effects(Looks)]
    fn write(
        vm: &Vm,
        format: &str,
        moment: isize,
        fraction: &str,
        offset: &str,
        zone: &str,
        weekday: Option<isize>,
        day_of_year: Option<isize>,
    ) -> Result<String> {
        let mut fields = BrokenDownTime::from(date_time_at(moment)?);
        if let Some(weekday) = weekday {
            fields.set_weekday(Some(Weekday::Monday.wrapping_add(weekday as i64)));
        }
        if let Some(day) = day_of_year {
            let day = i16::try_from(day).unwrap_or(i16::MAX);
            fields.set_day_of_year(Some(day)).map_err(|_| fault!(Value, "day of year out of range"))?;
        }
        let _room = vm.budget.charge(format.len().saturating_mul(GROWTH + zone.len()))?;
        let mut text = String::new();
        let mut rest = format;
        while let Some(start) = rest.find('%') {
            vm.budget.step()?;
            text.push_str(&rest[..start]);
            let directive = first_directive(&rest[start..]);
            match directive {
                "%f" => text.push_str(fraction),
                "%z" => text.push_str(offset),
                "%Z" => text.push_str(zone),
                _ => write_directive(&fields, directive, &mut text)?,
            }
            rest = &rest[start + directive.len()..];
        }
        Ok(text + rest)
    }
);
