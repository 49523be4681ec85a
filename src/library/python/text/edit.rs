//! The functions that make text, and the methods of `str` that trim, pad, join or replace.

use super::is_space;
use crate::library::prelude::*;
use crate::library::python::bytes::convert::decode;
use crate::ops::format::{self, append, append_copies, character};

/// The test of whether a character is one of `chars`, or with none, whether it is white space.
fn among(chars: Option<&str>) -> impl Fn(char) -> bool {
    const FEW: usize = 64;
    // A search of many characters for each one of a long text could not be stopped.
    let many = chars.filter(|chars| chars.len() > FEW).map(|chars| {
        let mut is_among = vec![false; char::MAX as usize + 1];
        for c in chars.chars() {
            is_among[c as usize] = true;
        }
        is_among
    });
    move |c| match (&many, chars) {
        (Some(is_among), _) => is_among[c as usize],
        (None, Some(chars)) => chars.chars().any(|listed| listed == c),
        (None, None) => is_space(c),
    }
}

fn only_character(text: &str) -> Option<char> {
    text.parse().ok()
}

fn missing(text: &Str, width: isize) -> usize {
    (width.max(0) as usize).saturating_sub(text.char_count())
}

fn padded(vm: &Vm, text: &str, fill: &str, before: usize, after: usize) -> Result<String> {
    let fill = only_character(fill).ok_or_else(|| fault!(Type, "the fill must be exactly one character"))?;
    let mut result = String::new();
    vm.budget.reserve_text(&mut result, (before + after).saturating_add(text.len()))?;
    append_copies(vm, &mut result, fill, before)?;
    append(vm, &mut result, text)?;
    append_copies(vm, &mut result, fill, after)?;
    Ok(result)
}

fn code_point(c: char) -> Value {
    Value::Int(u32::from(c).into())
}

builtins!(
    /// The value as `print` would show it, or with an encoding the text of bytes.
    ///
    /// >>> str(1.5)
    /// '1.5'
    #[signature("str.__new__(object='', encoding=..., errors=...)")]
    #[effects(HandlesText)]
    fn new(vm: &Vm, object: &Value, encoding: Given<&str>, errors: Given<&str>) -> Result<Value> {
        match object {
            _ if encoding.0.or(errors.0).is_some() => {
                let bytes = FromArg::from_arg(vm, object)?;
                vm.str(decode(vm, bytes, encoding.0.unwrap_or("utf-8"), errors.0.unwrap_or("strict"))?)
            }
            Value::Str(text) => text.part(vm, text),
            Value::Int(x) => vm.str(itoa::Buffer::new().format(*x)),
            _ => vm.str(ops::str(vm, object)?),
        }
    }

    /// The value as the REPL would show it.
    #[signature("repr(value, /)")]
    #[effects(HandlesText)]
    fn repr(vm: &Vm, value: &Value) -> Result<String> {
        ops::repr(vm, value)
    }

    /// As `repr`, with escapes for all that is not ASCII.
    #[signature("ascii(value, /)")]
    #[effects(HandlesText)]
    fn ascii(vm: &Vm, value: &Value) -> Result<String> {
        ops::ascii(vm, value)
    }

    /// The value as an f-string would show it with this format.
    ///
    /// >>> format(1234.5, ',.2f')
    /// '1,234.50'
    #[signature("format(value, format_spec='', /)")]
    #[effects(HandlesText)]
    fn format_value(vm: &Vm, value: &Value, format_spec: &str) -> Result<String> {
        format::format(vm, value, format_spec)
    }

    /// The character with this code point.
    #[signature("chr(code, /)")]
    fn chr(vm: &Vm, code: isize) -> Result<Str> {
        // CPython converts to a C `int` first, so a code beyond that is an `OverflowError`, which `character` gives.
        let overflows = i32::try_from(code).is_err();
        let is_in_range = (0..=char::MAX as isize).contains(&code);
        ensure!(overflows || is_in_range, Value, "chr() needs a code in range(0x110000)");
        vm.character(character(code)?)
    }

    /// The code point of a character.
    ///
    /// >>> ord('A')
    /// 65
    #[signature("ord(character, /)")]
    fn ord(vm: &Vm, character: &Value) -> Result<Value> {
        let only = match character.downcast::<Bytes>() {
            Some(bytes) => bytes.peek()?.first().filter(|_| bytes.len() == 1).map(|&byte| byte.into()),
            None => only_character(FromArg::from_arg(vm, character)?),
        };
        Ok(code_point(only.ok_or_else(|| fault!(Type, "ord() needs exactly one character"))?))
    }

    /// Replaces each field in braces with an argument.
    ///
    /// >>> '{} is {x:.1f}'.format('x', x=2)
    /// 'x is 2.0'
    #[signature("str.format(self, /, *args, **kwargs)")]
    #[effects(HandlesText)]
    fn format_method(vm: &Vm, template: &str, args: Rest, kwargs: &Value) -> Result<String> {
        format::braces(vm, template, args.0, kwargs)
    }

    /// As `format`, with the named fields taken from a mapping.
    #[signature("str.format_map(self, mapping, /)")]
    #[effects(HandlesText)]
    fn format_map(vm: &Vm, template: &str, mapping: &Value) -> Result<String> {
        format::braces(vm, template, &[], mapping)
    }

    /// The strings of an iterable, with this one between them.
    ///
    /// >>> '-'.join('abc')
    /// 'a-b-c'
    #[signature("str.join(self, iterable, /)")]
    #[effects(HandlesText)]
    fn join(vm: &Vm, separator: &str, iterable: &Value) -> Result<String> {
        let items = if let Value::List(list) = iterable { list } else { &vm.new_list(vm.collect(iterable)?)? };
        items.read(|items| {
            let lengths = items.iter().map(|item| item.as_str().map_or(0, str::len) + separator.len());
            let mut text = String::new();
            vm.budget
                .reserve_text(&mut text, lengths.fold(0, usize::saturating_add).saturating_sub(separator.len()))?;
            for (number, item) in items.iter().enumerate() {
                let Some(piece) = item.as_str() else {
                    bail!(Type, "join() needs strings, but item {number} is a '{}'", item.type_name())
                };
                if number > 0 && !separator.is_empty() {
                    text.push_str(separator);
                }
                text.push_str(piece);
            }
            Ok(text)
        })
    }

    /// The text without white space, or without any of `chars`, at its ends.
    ///
    /// >>> '--a-b-'.strip('-')
    /// 'a-b'
    #[signature("str.strip(self, chars=None, /)")]
    #[effects(HandlesText)]
    fn strip(vm: &Vm, text: &Str, chars: Option<&str>) -> Result<Value> {
        text.part(vm, text.trim_matches(among(chars)))
    }

    /// As `strip`, at the start only.
    #[signature("str.lstrip(self, chars=None, /)")]
    #[effects(HandlesText)]
    fn lstrip(vm: &Vm, text: &Str, chars: Option<&str>) -> Result<Value> {
        text.part(vm, text.trim_start_matches(among(chars)))
    }

    /// As `strip`, at the end only.
    #[signature("str.rstrip(self, chars=None, /)")]
    #[effects(HandlesText)]
    fn rstrip(vm: &Vm, text: &Str, chars: Option<&str>) -> Result<Value> {
        text.part(vm, text.trim_end_matches(among(chars)))
    }

    /// The text without the prefix, if it has it.
    #[signature("str.removeprefix(self, prefix, /)")]
    #[effects(HandlesText)]
    fn removeprefix(vm: &Vm, text: &str, prefix: &str) -> Result<Value> {
        vm.str(text.strip_prefix(prefix).unwrap_or(text))
    }

    /// The text without the suffix, if it has it.
    #[signature("str.removesuffix(self, suffix, /)")]
    #[effects(HandlesText)]
    fn removesuffix(vm: &Vm, text: &str, suffix: &str) -> Result<Value> {
        vm.str(text.strip_suffix(suffix).unwrap_or(text))
    }

    /// The text with `new` in place of each `old`, or of the first `count`.
    ///
    /// >>> 'a.b.c'.replace('.', '', 1)
    /// 'ab.c'
    #[signature("str.replace(self, old, new, count=-1, /)")]
    #[effects(HandlesText)]
    fn replace(vm: &Vm, text: &str, old: &str, new: &str, count: isize) -> Result<String> {
        let mut result = String::new();
        vm.budget.reserve_text(&mut result, text.len())?;
        let mut copied = 0;
        let most = usize::try_from(count).unwrap_or(usize::MAX);
        for (at, _) in text.match_indices(old).take(most) {
            append(vm, &mut result, &text[copied..at])?;
            append(vm, &mut result, new)?;
            copied = at + old.len();
        }
        append(vm, &mut result, &text[copied..])?;
        Ok(result)
    }

    /// The text, filled on the right to `width`.
    #[signature("str.ljust(self, width, fillchar=' ', /)")]
    #[effects(HandlesText)]
    fn ljust(vm: &Vm, text: &Str, width: isize, fillchar: &str) -> Result<String> {
        padded(vm, text, fillchar, 0, missing(text, width))
    }

    /// The text, filled on the left to `width`.
    #[signature("str.rjust(self, width, fillchar=' ', /)")]
    #[effects(HandlesText)]
    fn rjust(vm: &Vm, text: &Str, width: isize, fillchar: &str) -> Result<String> {
        padded(vm, text, fillchar, missing(text, width), 0)
    }

    /// The text, filled on both sides to `width`.
    ///
    /// >>> 'ab'.center(5, '*')
    /// '**ab*'
    #[signature("str.center(self, width, fillchar=' ', /)")]
    #[effects(HandlesText)]
    fn center(vm: &Vm, text: &Str, width: isize, fillchar: &str) -> Result<String> {
        let missing = missing(text, width);
        // CPython puts an odd fill character on the left only if the width is odd too.
        let leans_left = missing % 2 == 1 && width % 2 == 1;
        let before = missing / 2 + usize::from(leans_left);
        padded(vm, text, fillchar, before, missing - before)
    }

    /// The text, filled to `width` with zeros after any sign.
    ///
    /// >>> '-7'.zfill(4)
    /// '-007'
    #[signature("str.zfill(self, width, /)")]
    #[effects(HandlesText)]
    fn zfill(vm: &Vm, text: &Str, width: isize) -> Result<String> {
        let (sign, digits) = text.split_at(text.starts_with(['+', '-']).into());
        Ok(sign.to_owned() + &padded(vm, digits, "0", missing(text, width), 0)?)
    }

    /// The text with spaces up to the next tab stop in place of each tab.
    #[signature("str.expandtabs(self, /, tabsize=8)")]
    #[effects(HandlesText)]
    fn expandtabs(vm: &Vm, text: &str, tabsize: isize) -> Result<String> {
        let size = tabsize.max(0) as usize;
        let mut result = String::new();
        let mut column = 0usize;
        for c in text.chars() {
            let fill = if c == '\t' { ' ' } else { c };
            let count = match c {
                '\t' if size == 0 => 0,
                '\t' => size - column % size,
                _ => 1,
            };
            append_copies(vm, &mut result, fill, count)?;
            column = if matches!(c, '\n' | '\r') { 0 } else { column + count };
        }
        Ok(result)
    }

    /// A table for `translate`: from a dict, or from each of `x` to that of `y`, dropping those of `z`.
    #[signature("static str.maketrans(x, y=..., z='', /)")]
    #[effects(HandlesText)]
    fn maketrans(vm: &Vm, x: &Value, y: Given<&Str>, z: &str) -> Result<Dict> {
        let table = Dict::new(vm)?;
        if let Some(to) = y.0 {
            let from = <&Str>::from_arg(vm, x)?;
            ensure!(from.char_count() == to.char_count(), Value, "maketrans() needs two strings of one length");
            let targets = to.chars().map(code_point).chain(std::iter::repeat(Value::None));
            for (c, target) in from.chars().chain(z.chars()).zip(targets) {
                table.insert(vm, code_point(c), target)?;
            }
            return Ok(table);
        }
        for (key, value) in <&std::rc::Rc<Dict>>::from_arg(vm, x)?.entries() {
            let key = match key.as_str().map(only_character) {
                Some(Some(c)) => code_point(c),
                Some(None) => bail!(Value, "a key of a translation table must be one character"),
                None => vm.int(ops::to_bigint(vm, &key)?)?,
            };
            table.insert(vm, key, value)?;
        }
        Ok(table)
    }

    /// The text with each code point looked up in `table`, where `None` drops it.
    ///
    /// >>> 'abc'.translate(str.maketrans('a', 'A', 'c'))
    /// 'Ab'
    #[signature("str.translate(self, table, /)")]
    #[effects(HandlesText)]
    fn translate(vm: &Vm, text: &str, table: &Value) -> Result<String> {
        let mut result = String::new();
        for c in text.chars() {
            vm.budget.step()?;
            match ops::get_item(vm, table, &code_point(c)) {
                Err(error) if error.is(&types::LOOKUP_ERROR) => append_copies(vm, &mut result, c, 1)?,
                found => match found? {
                    Value::None => {}
                    Value::Str(piece) => append(vm, &mut result, &piece)?,
                    code => append(vm, &mut result, &chr(vm, ops::to_index(vm, &code)?)?)?,
                },
            }
        }
        Ok(result)
    }
);
