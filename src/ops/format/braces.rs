//! The templates of `str.format`.

use super::spec::{take, take_count};
use super::{append, format};
use crate::budget::{bail, ensure};
use crate::ops;
use crate::runtime::{Result, Str, Value, Vm};

/// A field's format may hold fields, but theirs may not.
const DEEPEST_FIELD: usize = 2;

/// Fills in `template`. Named fields are looked up in the mapping `named`.
pub fn braces(vm: &Vm, template: &str, positional: &[Value], named: &Value) -> Result<String> {
    Filler { vm, positional, named, automatic: 0, has_numbered: false }.template(template, 1)
}

struct Filler<'a> {
    vm: &'a Vm,
    positional: &'a [Value],
    named: &'a Value,
    /// How many fields with no name or number there have been.
    automatic: usize,
    has_numbered: bool,
}

/// Takes the text before the first of `stops`, or all of it.
fn take_until<'a>(rest: &mut &'a str, stops: &str) -> &'a str {
    let end = rest.find(|c| stops.contains(c)).unwrap_or(rest.len());
    let (taken, after) = rest.split_at(end);
    *rest = after;
    taken
}

/// Takes a field's path. Between square brackets, any character is part of the key.
fn take_path<'a>(rest: &mut &'a str) -> &'a str {
    let whole = *rest;
    take_until(rest, "[!:{}");
    while take(rest, "[").is_some() {
        take_until(rest, "]");
        take_until(rest, "[!:{}");
    }
    &whole[..whole.len() - rest.len()]
}

/// Takes `!r`, `!s` or `!a`, if one comes next.
fn take_conversion(rest: &mut &str) -> Result<Option<char>> {
    if take(rest, "!").is_none() {
        return Ok(None);
    }
    let letter = take(rest, "rsa");
    ensure!(letter.is_some(), Value, "a conversion in a format string must be !r, !s or !a");
    Ok(letter)
}

/// Takes a field's spec, which may be empty or hold fields, and the brace that closes the field.
fn take_spec<'a>(rest: &mut &'a str) -> Result<&'a str> {
    let has_colon = take(rest, ":").is_some();
    let mut open_braces = 1;
    let closes_field = |c| {
        match c {
            '{' => open_braces += 1,
            '}' => open_braces -= 1,
            _ => {}
        }
        open_braces == 0_usize
    };
    match rest.split_once(closes_field) {
        Some((spec, after)) if has_colon || spec.is_empty() => {
            *rest = after;
            Ok(spec)
        }
        _ => bail!(Value, "expected '}}' in a format string"),
    }
}

/// The number that `name` is, if it is all digits.
fn as_number(mut name: &str) -> Result<Option<usize>> {
    Ok(take_count(&mut name)?.filter(|_| name.is_empty()))
}

impl Filler<'_> {
    fn template(&mut self, mut rest: &str, depth: usize) -> Result<String> {
        let mut text = String::new();
        loop {
            self.vm.budget.step()?;
            append(self.vm, &mut text, take_until(&mut rest, "{}"))?;
            let piece = match take(&mut rest, "{}") {
                None => return Ok(text),
                Some('{') if take(&mut rest, "{").is_some() => "{".to_owned(),
                Some('{') => self.field(&mut rest, depth)?,
                _ if take(&mut rest, "}").is_some() => "}".to_owned(),
                _ => bail!(Value, "single '}}' in a format string"),
            };
            append(self.vm, &mut text, &piece)?;
        }
    }

    /// Takes a field, whose opening brace has been taken.
    fn field(&mut self, rest: &mut &str, depth: usize) -> Result<String> {
        ensure!(depth <= DEEPEST_FIELD, Value, "the fields of a format string are nested too deeply");
        let vm = self.vm;
        let path = take_path(rest);
        let conversion = take_conversion(rest)?;
        let spec = take_spec(rest)?;
        let value = self.value(path)?;
        let value = match conversion {
            Some('r') => vm.str(ops::repr(vm, &value)?)?,
            Some('a') => vm.str(ops::ascii(vm, &value)?)?,
            Some(_) => vm.str(ops::str(vm, &value)?)?,
            None => value,
        };
        format(vm, &value, &self.template(spec, depth + 1)?)
    }

    /// The value of a path such as `0.real` or `table[key]`.
    fn value(&mut self, mut path: &str) -> Result<Value> {
        let vm = self.vm;
        let mut value = self.argument(take_until(&mut path, ".["))?;
        while let Some(opener) = take(&mut path, ".[") {
            let name = take_until(&mut path, if opener == '.' { ".[" } else { "]" });
            ensure!(!name.is_empty(), Value, "empty attribute or key in a format string");
            value = if opener == '.' {
                ops::get_attribute(vm, &value, &Str::new(vm, name)?)?
            } else {
                take(&mut path, "]");
                let key = match as_number(name)? {
                    Some(index) => vm.int(index)?,
                    None => vm.str(name)?,
                };
                ops::get_item(vm, &value, &key)?
            };
        }
        ensure!(path.is_empty(), Value, "only '.' or '[' may follow ']' in a format string");
        Ok(value)
    }

    fn argument(&mut self, name: &str) -> Result<Value> {
        let index = match as_number(name)? {
            Some(index) => {
                self.has_numbered = true;
                index
            }
            None if name.is_empty() => {
                self.automatic += 1;
                self.automatic - 1
            }
            None => return ops::get_item(self.vm, self.named, &self.vm.str(name)?),
        };
        let is_mixed = self.has_numbered && self.automatic > 0;
        ensure!(!is_mixed, Value, "a format string cannot mix numbered and automatic fields");
        match self.positional.get(index) {
            Some(value) => Ok(value.clone()),
            None => bail!(Index, "no argument {index} for the format string"),
        }
    }
}
