//! The `%` operator on strings and bytes.

use super::spec::{Spec, take, take_count};
use super::{append, append_formatted, character, number, string};
use crate::budget::{bail, ensure, fault};
use crate::ops;
use crate::runtime::{Bytes, Result, Special, Value, Vm};

/// What a template and its result consist of.
#[derive(Clone, Copy, PartialEq)]
enum Alphabet {
    Text,
    /// Each character stands for the byte with its code.
    Bytes,
}

/// `template % arguments`.
pub fn percent(vm: &Vm, template: &str, arguments: &Value) -> Result<String> {
    fill(vm, Alphabet::Text, template, arguments)
}

pub fn percent_bytes(vm: &Vm, template: &Bytes, arguments: &Value) -> Result<Vec<u8>> {
    Ok(narrowed(&fill(vm, Alphabet::Bytes, &widened(vm, template)?, arguments)?))
}

fn widened(vm: &Vm, bytes: &Bytes) -> Result<String> {
    vm.budget.admit(2 * bytes.len())?;
    Ok(bytes.read()?.iter().copied().map(char::from).collect())
}

fn narrowed(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).collect()
}

fn fill(vm: &Vm, alphabet: Alphabet, template: &str, arguments: &Value) -> Result<String> {
    let is_mapping = match arguments {
        Value::Dict(_) | Value::List(_) | Value::Range(_) | Value::Array(_) => true,
        _ if alphabet == Alphabet::Bytes && arguments.downcast::<Bytes>().is_some() => false,
        Value::Instance(_) | Value::Object(_) => vm.special(arguments, Special::GetItem)?.is_some(),
        _ => false,
    };
    let mut values = if let Value::Tuple(values) = arguments { values } else { std::slice::from_ref(arguments) };
    let mut text = String::new();
    vm.budget.reserve_text(&mut text, 2 * template.len())?;
    let mut rest = template;
    while let Some((literal, field)) = rest.split_once('%') {
        vm.budget.step()?;
        append(vm, &mut text, literal)?;
        rest = field;
        // The commonest conversions have no spec to parse.
        if let (Some(kind), [value @ (Value::Str(_) | Value::Int(_)), later @ ..]) = (rest.chars().next(), values)
            && ((kind == 's' && alphabet == Alphabet::Text) || (kind == 'd' && value.as_int().is_some()))
        {
            append_formatted(vm, &mut text, value, "")?;
            (rest, values) = (&rest[1..], later);
            continue;
        }
        let piece = if take(&mut rest, "%").is_some() {
            "%".to_owned()
        } else if take(&mut rest, "(").is_some() {
            ensure!(is_mapping, Type, "a format with keys needs a mapping");
            let key = take_key(&mut rest)?;
            let key = if alphabet == Alphabet::Text { vm.str(key) } else { vm.bytes(&narrowed(key)) }?;
            let value = ops::get_item(vm, arguments, &key)?;
            values = &[];
            convert(vm, alphabet, &mut rest, &mut &[value][..])?
        } else {
            convert(vm, alphabet, &mut rest, &mut values)?
        };
        append(vm, &mut text, &piece)?;
    }
    ensure!(values.is_empty() || is_mapping, Arguments, "not all arguments converted during string formatting");
    append(vm, &mut text, rest)?;
    Ok(text)
}

/// Takes the text up to the parenthesis that closes the one just taken.
fn take_key<'a>(rest: &mut &'a str) -> Result<&'a str> {
    let mut depth = 1;
    let closes = |c| {
        depth += isize::from(c == '(') - isize::from(c == ')');
        depth == 0
    };
    let key;
    (key, *rest) = rest.split_once(closes).ok_or_else(|| fault!(Value, "incomplete format key"))?;
    Ok(key)
}

fn next_value<'a>(values: &mut &'a [Value]) -> Result<&'a Value> {
    Ok(values.split_off_first().ok_or_else(|| fault!(Arguments, "not enough arguments for format string"))?)
}

/// A width or a precision: digits, or `*` for the next value.
fn take_size(vm: &Vm, rest: &mut &str, values: &mut &[Value]) -> Result<isize> {
    match take(rest, "*") {
        Some(_) => ops::to_index(vm, next_value(values)?),
        None => Ok(take_count(rest)?.unwrap_or(0) as isize),
    }
}

fn take_spec(vm: &Vm, rest: &mut &str, values: &mut &[Value]) -> Result<Spec> {
    let flags;
    (flags, *rest) = rest.split_at(rest.find(|c| !"-+ #0".contains(c)).unwrap_or(rest.len()));
    let width = take_size(vm, rest, values)?;
    let precision = take(rest, ".").map(|_| take_size(vm, rest, values)).transpose()?;
    take(rest, "hlL");
    let mut chars = rest.chars();
    let kind = chars.next().ok_or_else(|| fault!(Value, "incomplete format"))?;
    *rest = chars.as_str();
    let is_left = flags.contains('-') || width < 0;
    Ok(Spec {
        align: is_left.then_some('<'),
        sign: ['+', ' '].into_iter().find(|&sign| flags.contains(sign)),
        alternate: flags.contains('#'),
        zero_padded: flags.contains('0') && !is_left,
        width: width.unsigned_abs(),
        precision: precision.map(|count| count.max(0) as usize),
        kind: Some(kind),
        ..Spec::default()
    })
}

/// Takes one conversion from `rest`, and the values that it uses.
fn convert(vm: &Vm, alphabet: Alphabet, rest: &mut &str, values: &mut &[Value]) -> Result<String> {
    let spec = take_spec(vm, rest, values)?;
    let value = &super::shown(vm, next_value(values)?)?;
    let as_text = |text: &str, precision| {
        string(vm, text, &Spec { align: spec.align.or(Some('>')), width: spec.width, precision, ..Spec::default() })
    };
    let kind = spec.kind.unwrap_or_default();
    if alphabet == Alphabet::Bytes && "sbrc".contains(kind) {
        return as_text(&as_bytes(vm, kind, value)?, spec.precision.filter(|_| kind != 'c'));
    }
    match (kind, value) {
        ('s', _) => as_text(&ops::str(vm, value)?, spec.precision),
        ('r', _) => as_text(&ops::repr(vm, value)?, spec.precision),
        ('a', _) => as_text(&ops::ascii(vm, value)?, spec.precision),
        ('c', Value::Str(text)) if text.char_count() == 1 => as_text(text, None),
        ('c', _) => as_text(&character(ops::to_index(vm, value)?)?.to_string(), None),
        ('d' | 'i' | 'u', _) => number::padded_digits(vm, &ops::to_bigint(vm, &ops::to_int(vm, value)?)?, &spec),
        ('o' | 'x' | 'X', _) => number::padded_digits(vm, &ops::to_bigint(vm, value)?, &spec),
        ('e' | 'E' | 'f' | 'F' | 'g' | 'G', _) => number::float(vm, ops::to_f64(vm, value)?, &spec),
        (kind, _) => bail!(Value, "unsupported format character {kind:?}"),
    }
}

/// The conversions that mean something else in a template of bytes.
fn as_bytes(vm: &Vm, kind: char, value: &Value) -> Result<String> {
    match (kind, value.downcast::<Bytes>()) {
        ('r', _) => ops::ascii(vm, value),
        ('c', None) => match u8::try_from(ops::to_index(vm, value)?) {
            Ok(byte) => Ok(char::from(byte).to_string()),
            Err(_) => bail!(Overflow, "%c needs an integer in range(256)"),
        },
        ('c', Some(bytes)) if bytes.len() != 1 => bail!(Type, "%c needs an integer or exactly one byte"),
        (_, Some(bytes)) => widened(vm, bytes),
        (_, None) => bail!(Type, "%{kind} needs bytes, not '{}'", value.type_name()),
    }
}
