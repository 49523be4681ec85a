//! Reads TOML for `tomllib`, with the `toml` crate.

use num_bigint::BigInt;
use toml::de::{DeTable, DeValue};
use toml::value::{Datetime, Offset};

use crate::library::import::import;
use crate::library::prelude::*;

static DECODE_ERROR: Type = Type { path: "tomllib.TOMLDecodeError", parents: &[&types::VALUE_ERROR], fields: &[] };

pub static TYPES: &[&Type] = &[&DECODE_ERROR];

/// About how much memory the parser may take for each byte of the text.
const BYTES_TO_PARSE: usize = 64;

struct Document<'a> {
    vm: &'a Vm,
    text: &'a str,
    parse_float: Value,
}

/// The parser orders a table by its own header, and Python by the first header that passes through it.
fn first_mention(value: &toml::Spanned<DeValue>) -> usize {
    let inner = value.get_ref().as_table().into_iter().flat_map(DeTable::values);
    inner.map(first_mention).fold(value.span().start, usize::min)
}

impl Document<'_> {
    fn mistake(&self, message: &str, offset: usize) -> Error {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line = 1 + before.matches('\n').count();
        let column = 1 + before.chars().rev().take_while(|&c| c != '\n').count();
        Error::new(&DECODE_ERROR, format!("{message} (at line {line}, column {column})"))
    }

    fn table(&self, table: &DeTable) -> Result<Value> {
        let entries = Dict::new(self.vm)?;
        let mut ordered: Vec<_> = table.iter().collect();
        ordered.sort_by_cached_key(|(key, value)| first_mention(value).min(key.span().start));
        for (key, value) in ordered {
            entries.insert_text(self.vm, key.get_ref(), self.value(value)?)?;
        }
        Ok(entries.into())
    }

    fn value(&self, value: &toml::Spanned<DeValue>) -> Result<Value> {
        let vm = self.vm;
        vm.budget.check_stack()?;
        vm.budget.step()?;
        let invalid = |what: &str| self.mistake(&format!("invalid {what}"), value.span().start);
        match value.get_ref() {
            DeValue::String(text) => vm.str(&**text),
            DeValue::Boolean(flag) => Ok((*flag).into()),
            DeValue::Integer(number) => {
                let digits = Some(number.as_str().as_bytes()).filter(|digits| digits.len() <= ops::MAX_INT_DIGITS);
                let parsed = digits.and_then(|digits| BigInt::parse_bytes(digits, number.radix()));
                vm.int(parsed.ok_or_else(|| invalid("integer"))?)
            }
            DeValue::Float(_) => vm.call(&self.parse_float, &[vm.str(&self.text[value.span()])?]),
            DeValue::Datetime(moment) => self.moment(moment).map_err(|error| match error.is(&types::VALUE_ERROR) {
                true => invalid("date or time"),
                false => error,
            }),
            DeValue::Array(items) => vm.list(items.iter().map(|item| self.value(item)).collect::<Result<_>>()?),
            DeValue::Table(table) => self.table(table),
        }
    }

    /// Calls a class of the `datetime` module.
    fn make(&self, class: &str, args: &[Value]) -> Result<Value> {
        let class = import(self.vm, "datetime", Importer::Library)?.get(self.vm, class)?;
        self.vm.call(&class.unwrap_or_default(), args)
    }

    fn moment(&self, Datetime { date, time, offset }: &Datetime) -> Result<Value> {
        let mut fields: Vec<i64> = Vec::new();
        if let Some(date) = date {
            fields.extend([i64::from(date.year), date.month.into(), date.day.into()]);
        }
        if let Some(time) = time {
            let second = time.second.ok_or_else(|| fault!(Value, "a time needs its seconds"))?;
            let microsecond = time.nanosecond.unwrap_or(0) / 1000;
            fields.extend([i64::from(time.hour), time.minute.into(), second.into(), microsecond.into()]);
        }
        let mut args: Vec<Value> = fields.into_iter().map(Value::Int).collect();
        if let Some(offset) = offset {
            let minutes = if let Offset::Custom { minutes } = offset { i64::from(*minutes) } else { 0 };
            let ahead = self.make("timedelta", &[Value::Int(0), Value::Int(60 * minutes)])?;
            args.push(self.make("timezone", &[ahead])?);
        }
        let class = match (date, time) {
            (Some(_), Some(_)) => "datetime",
            (Some(_), None) => "date",
            (None, _) => "time",
        };
        self.make(class, &args)
    }
}

builtins!(
    /// The dict that TOML text describes. `parse_float` gets the spelling of each float.
    ///
    /// >>> import tomllib; tomllib.loads('[grid]\nshape = [2, 3]')
    /// {'grid': {'shape': [2, 3]}}
    #[signature("tomllib.loads(text, /, *, parse_float=...)")]
    fn loads(vm: &Vm, text: &str, parse_float: Given<&Value>) -> Result<Value> {
        vm.budget.poll()?;
        let _charge = vm.budget.charge(text.len().saturating_mul(BYTES_TO_PARSE))?;
        // The parser would keep a `\r` in a string of several lines.
        let text = &text.replace("\r\n", "\n");
        let document = Document { vm, text, parse_float: parse_float.0.cloned().unwrap_or(Value::Type(&types::FLOAT)) };
        let parsed = DeTable::parse(text);
        let table =
            parsed.map_err(|error| document.mistake(error.message(), error.span().map_or(0, |span| span.start)))?;
        document.table(table.get_ref())
    }
);
