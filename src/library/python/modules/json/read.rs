//! Values from JSON text.

use hashbrown::HashTable;

use crate::library::prelude::*;
use crate::library::python::numbers::parse;
use crate::ops::format::{append, append_copies, character};

/// Only this many different keys are shared among the objects of one text.
const MOST_SHARED_KEYS: usize = 4096;

/// The functions that make values in place of the reader.
#[derive(Default)]
struct Hooks<'a> {
    object: Option<&'a Value>,
    pairs: Option<&'a Value>,
    float: Option<&'a Value>,
    int: Option<&'a Value>,
    constant: Option<&'a Value>,
}

struct Reader<'a> {
    vm: &'a Vm,
    source: &'a Str,
    text: &'a str,
    /// In bytes.
    at: usize,
    is_strict: bool,
    hooks: Hooks<'a>,
    keys: HashTable<Str>,
    /// The items of the arrays and objects that are open, so that each is made at its final size.
    open: Vec<Value>,
}

impl<'a> Reader<'a> {
    #[cold]
    fn fail<T>(&self, message: &str, at: usize) -> Result<T> {
        let vm = self.vm;
        let class = (vm.hooks.member)(vm, "json", "JSONDecodeError")?.unwrap_or_default();
        let position = self.text[..at].chars().count().into_value(vm)?;
        match vm.call(&class, &[vm.str(message)?, Value::Str(self.source.clone()), position])? {
            Value::Instance(exception) => Err(Error::thrown(exception)),
            _ => bail!(Value, "{message}"),
        }
    }

    #[inline]
    fn byte(&self, at: usize) -> Option<u8> {
        self.text.as_bytes().get(at).copied()
    }

    #[inline]
    fn end_of_run(&self, start: usize, belongs: impl Fn(u8) -> bool) -> usize {
        let rest = &self.text.as_bytes()[start..];
        start + rest.iter().position(|&byte| !belongs(byte)).unwrap_or(rest.len())
    }

    #[inline]
    fn skip_blanks(&mut self) {
        while matches!(self.byte(self.at), Some(b' ' | b'\t' | b'\n' | b'\r')) {
            self.at += 1;
        }
    }

    /// Whether `mark` comes next, blanks aside. If so, it moves past that and the blanks after it.
    #[inline]
    fn take(&mut self, mark: u8) -> bool {
        self.skip_blanks();
        let is_there = self.byte(self.at) == Some(mark);
        if is_there {
            self.at += 1;
            self.skip_blanks();
        }
        is_there
    }

    /// As [`Self::take`], but the blanks after the mark are not part of the value that it closes.
    #[inline]
    fn close(&mut self, mark: u8) -> bool {
        self.skip_blanks();
        let is_there = self.byte(self.at) == Some(mark);
        self.at += usize::from(is_there);
        is_there
    }

    fn value(&mut self) -> Result<Value> {
        self.vm.budget.step()?;
        let is_digit = |at| self.byte(at).is_some_and(|byte| byte.is_ascii_digit());
        match self.byte(self.at) {
            Some(b'"') => self.string(Self::plain_string),
            Some(b'[') => self.vm.deeper(|| self.array()),
            Some(b'{') => self.vm.deeper(|| self.object()),
            Some(first) if is_digit(self.at + usize::from(first == b'-')) => self.number(),
            _ => self.word(),
        }
    }

    fn word(&mut self) -> Result<Value> {
        let words = [
            ("null", Value::None),
            ("true", Value::True),
            ("false", Value::False),
            ("NaN", Value::float(f64::NAN)),
            ("Infinity", Value::float(f64::INFINITY)),
            ("-Infinity", Value::float(f64::NEG_INFINITY)),
        ];
        let Some((word, value)) = words.into_iter().find(|(word, _)| self.text[self.at..].starts_with(word)) else {
            return self.fail("Expecting value", self.at);
        };
        self.at += word.len();
        match (self.hooks.constant, &value) {
            (Some(hook), Value::Float(_)) => self.vm.call(hook, &[self.vm.str(word)?]),
            _ => Ok(value),
        }
    }

    fn number(&mut self) -> Result<Value> {
        let start = self.at;
        let digits_from = |at| self.end_of_run(at, |byte| byte.is_ascii_digit());
        // The end of the digits after a mark of `length` bytes. With no digit there, the mark is not the number's.
        let after_mark = |at: usize, length: usize| Some(digits_from(at + length)).filter(|&end| end > at + length);
        let first = start + usize::from(self.byte(start) == Some(b'-'));
        let whole_end = if self.byte(first) == Some(b'0') { first + 1 } else { digits_from(first) };
        let mut end = whole_end;
        if self.byte(end) == Some(b'.') {
            end = after_mark(end, 1).unwrap_or(end);
        }
        if matches!(self.byte(end), Some(b'e' | b'E')) {
            end = after_mark(end, 1 + usize::from(matches!(self.byte(end + 1), Some(b'+' | b'-')))).unwrap_or(end);
        }
        self.at = end;
        let spelling = &self.text[start..end];
        match if end == whole_end { self.hooks.int } else { self.hooks.float } {
            Some(hook) => self.vm.call(hook, &[self.vm.str(spelling)?]),
            None if end > whole_end => Ok(Value::float(spelling.parse().unwrap_or(f64::NAN))),
            None if let Ok(small) = spelling.parse() => Ok(Value::Int(small)),
            None => self.vm.int(parse::integer(self.vm, spelling, 10)?.unwrap_or_default()),
        }
    }

    fn plain_string(&mut self, text: &str) -> Result<Value> {
        self.vm.str(text)
    }

    /// Objects tend to have the same keys, and then share them.
    fn key(&mut self, text: &str) -> Result<Value> {
        let hash = hash_text(text);
        if let Some(known) = self.keys.find(hash, |known| **known == *text) {
            return Ok(Value::Str(known.clone()));
        }
        let key = Str::new(self.vm, text)?;
        if self.keys.len() < MOST_SHARED_KEYS {
            self.keys.insert_unique(hash, key.clone(), Str::hash);
        }
        Ok(Value::Str(key))
    }

    /// Reads the string that opens here, and has `make` give its value.
    #[inline]
    fn string(&mut self, make: impl FnOnce(&mut Self, &str) -> Result<Value>) -> Result<Value> {
        let opening = self.at;
        let mut unescaped = String::new();
        self.at += 1;
        loop {
            let is_strict = self.is_strict;
            let end = self.end_of_run(self.at, |byte| byte != b'"' && byte != b'\\' && (byte >= b' ' || !is_strict));
            let run: &'a str = &self.text[self.at..end];
            self.at = end + 1;
            match self.byte(end) {
                Some(b'"') if unescaped.is_empty() => return make(self, run),
                Some(b'"') => return append(self.vm, &mut unescaped, run).and_then(|()| make(self, &unescaped)),
                Some(b'\\') if self.at < self.text.len() => {
                    append(self.vm, &mut unescaped, run)?;
                    append_copies(self.vm, &mut unescaped, self.escape()?, 1)?;
                }
                Some(b'\\') | None => return self.fail("Unterminated string starting at", opening),
                Some(_) => return self.fail("Invalid control character at", end),
            }
        }
    }

    /// Reads what follows a backslash.
    fn escape(&mut self) -> Result<char> {
        self.vm.budget.step()?;
        let escaped = match self.byte(self.at) {
            Some(b'u') => return self.code_point(),
            Some(same @ (b'"' | b'\\' | b'/')) => same.into(),
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(b'b') => '\x08',
            Some(b'f') => '\x0c',
            _ => return self.fail("Invalid \\escape", self.at - 1),
        };
        self.at += 1;
        Ok(escaped)
    }

    /// Reads `uXXXX`, or a pair of those that are the halves of one character.
    fn code_point(&mut self) -> Result<char> {
        let first = self.code_unit(self.at)?;
        self.at += "uXXXX".len();
        if self.text[self.at..].starts_with("\\u")
            && char::from_u32(first.into()).is_none()
            && let Some(Ok(joined)) = char::decode_utf16([first, self.code_unit(self.at + 1)?]).next()
        {
            self.at += "\\uXXXX".len();
            return Ok(joined);
        }
        character(first as isize)
    }

    /// The number after the `u` at `at`. As in CPython, it cannot be the last of the text.
    fn code_unit(&self, at: usize) -> Result<u16> {
        let digits =
            self.text.get(at + 1..at + 5).filter(|digits| !digits.starts_with('+') && at + 5 < self.text.len());
        match digits.and_then(|digits| u16::from_str_radix(digits, 16).ok()) {
            Some(unit) => Ok(unit),
            None => self.fail("Invalid \\uXXXX escape", at),
        }
    }

    #[inline]
    fn hold(&mut self, item: Value) -> Result<()> {
        self.vm.budget.reserve(&mut self.open, 1)?;
        self.open.push(item);
        Ok(())
    }

    /// Moves past an opening bracket, and has `item` read each item up to the `closing` one. Gives where in
    /// [`Self::open`] they start.
    #[inline]
    fn items(&mut self, closing: u8, item: impl Fn(&mut Self) -> Result<()>) -> Result<usize> {
        let first = self.open.len();
        self.at += 1;
        while !self.close(closing) {
            if self.open.len() > first && !self.take(b',') {
                return self.fail("Expecting ',' delimiter", self.at);
            }
            item(self)?;
        }
        Ok(first)
    }

    fn array(&mut self) -> Result<Value> {
        let first = self.items(b']', |reader| reader.value().and_then(|item| reader.hold(item)))?;
        let mut items = self.vm.budget.try_vec(self.open.len() - first)?;
        items.extend(self.open.drain(first..));
        self.vm.list(items)
    }

    fn entry(&mut self) -> Result<()> {
        if self.byte(self.at) != Some(b'"') {
            return self.fail("Expecting property name enclosed in double quotes", self.at);
        }
        self.string(Self::key).and_then(|key| self.hold(key))?;
        if !self.take(b':') {
            return self.fail("Expecting ':' delimiter", self.at);
        }
        self.value().and_then(|value| self.hold(value))
    }

    fn object(&mut self) -> Result<Value> {
        let vm = self.vm;
        let first = self.items(b'}', Self::entry)?;
        let count = (self.open.len() - first) / 2;
        let mut items = self.open.drain(first..);
        let mut entries = std::iter::from_fn(|| Some([items.next()?, items.next()?]));
        if let Some(hook) = self.hooks.pairs {
            let pairs = vm.new_list(Vec::new())?;
            entries.try_for_each(|pair| pairs.push(vm.tuple(pair)?))?;
            return vm.call(hook, &[Value::List(pairs)]);
        }
        let dict = Dict::new(vm)?;
        dict.reserve(count)?;
        entries.try_for_each(|[key, value]| dict.insert(vm, key, value))?;
        match self.hooks.object {
            Some(hook) => vm.call(hook, &[dict.into()]),
            None => Ok(dict.into()),
        }
    }
}

builtins!(
    /// For `json`: the value that starts at an index, and the index after it. A hook may be `None`.
    #[signature(
        "_json.read(text, start, strict, object_hook, object_pairs_hook, parse_float, parse_int, \
        parse_constant, /)"
    )]
    fn read(
        vm: &Vm,
        text: &Str,
        start: usize,
        strict: bool,
        object: Option<&Value>,
        pairs: Option<&Value>,
        float: Option<&Value>,
        int: Option<&Value>,
        constant: Option<&Value>,
    ) -> Result<(Value, usize)> {
        let is_not = |native| move |hook: &&Value| !hook.is(&Value::Type(native));
        let float = float.filter(is_not(&types::FLOAT));
        let int = int.filter(is_not(&types::INT));
        let hooks = Hooks { object, pairs, float, int, constant: constant.filter(is_not(&types::FLOAT)) };
        let at = text.byte_offset(start);
        let mut reader =
            Reader { vm, source: text, text, at, is_strict: strict, hooks, keys: HashTable::new(), open: Vec::new() };
        let value = reader.value()?;
        let read = &text[at..reader.at];
        Ok((value, start + if text.is_ascii() { read.len() } else { read.chars().count() }))
    }
);
