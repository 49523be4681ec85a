//! The format mini-language, and the two kinds of template that use it: `%` and `str.format`.

mod braces;
mod number;
mod percent;
mod spec;

pub use braces::braces;
pub use percent::{percent, percent_bytes};

use self::spec::Spec;
use crate::budget::{bail, ensure};
use crate::runtime::{Result, Special, Value, Vm};

/// Python's `format(value, spec)`.
pub fn format(vm: &Vm, value: &Value, spec: &str) -> Result<String> {
    if let Value::Instance(_) | Value::Object(_) | Value::Tuple(_) = value
        && let Some(result) = vm.call_special(value, Special::Format, &[vm.str(spec)?])?
    {
        let Value::Str(text) = result else { bail!(Type, "__format__ must return a string") };
        return Ok(text.to_string());
    }
    // NumPy's scalars format as Python's do, so a float32 shows a float's digits even with no spec.
    match &super::to_plain(vm, &shown(vm, value)?)? {
        plain if spec.is_empty() => super::str(vm, plain),
        Value::Str(text) => string(vm, text, &Spec::parse(spec)?),
        time @ Value::NpWide(_) => string(vm, &super::str(vm, time)?, &Spec::parse(spec)?),
        Value::Float(x) => number::float(vm, x.get(), &Spec::parse(spec)?),
        Value::Complex(z) => number::complex(vm, z.get(), &Spec::parse(spec)?),
        other => match other.as_bigint() {
            Some(integer) => number::integer(vm, &integer, &Spec::parse(spec)?),
            None => bail!(Type, "a '{}' object does not take the format '{spec}'", value.type_name()),
        },
    }
}

/// Appends `format(value, spec)`, if the budget allows it.
#[inline]
pub fn append_formatted(vm: &Vm, text: &mut String, value: &Value, spec: &str) -> Result<()> {
    match value {
        Value::Str(piece) if spec.is_empty() => append(vm, text, piece),
        Value::Int(x) | Value::NpInt(x) if spec.is_empty() => append(vm, text, itoa::Buffer::new().format(*x)),
        _ => append(vm, text, &format(vm, value, spec)?),
    }
}

/// Text has no derivative, so a traced scalar shows its value.
fn shown(vm: &Vm, value: &Value) -> Result<Value> {
    match value {
        Value::Array(array) if array.ndim() == 0 => super::array::untraced(vm, value),
        other => Ok(other.copy()),
    }
}

fn string(vm: &Vm, text: &str, spec: &Spec) -> Result<String> {
    spec.check_kind("s", "str")?;
    let is_numeric = spec.sign.is_some() || spec.alternate || spec.no_negative_zero || spec.grouping.is_some();
    ensure!(
        !is_numeric && spec.align != Some('='),
        Value,
        "a string's format cannot have a sign, '#', 'z', '=' or grouping"
    );
    let end = spec.precision.and_then(|count| text.char_indices().nth(count)).map_or(text.len(), |(end, _)| end);
    spec.pad(vm, "", &text[..end], '<')
}

/// Appends `piece`, if the budget allows it.
#[inline]
pub fn append(vm: &Vm, text: &mut String, piece: &str) -> Result<()> {
    vm.budget.reserve_text(text, piece.len())?;
    text.push_str(piece);
    Ok(())
}

/// Appends `count` copies of `fill`, if the budget allows it.
pub fn append_copies(vm: &Vm, text: &mut String, fill: char, count: usize) -> Result<()> {
    vm.budget.reserve_text(text, count.saturating_mul(fill.len_utf8()))?;
    text.extend(std::iter::repeat_n(fill, count));
    Ok(())
}

/// The character with this code point.
pub fn character(code: isize) -> Result<char> {
    const SURROGATES: std::ops::Range<isize> = 0xd800..0xe000;
    ensure!(!SURROGATES.contains(&code), Value, "surrogate code points are not supported");
    match u32::try_from(code).ok().and_then(char::from_u32) {
        Some(c) => Ok(c),
        None => bail!(Overflow, "a code point must be in range(0x110000)"),
    }
}
