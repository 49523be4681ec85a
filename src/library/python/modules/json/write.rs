//! Values as JSON text.

use std::fmt::Write;

use crate::array::DType;
use crate::formats::float;
use crate::library::prelude::*;
use crate::library::python::containers::list::sorted;
use crate::ops::format::{append, append_formatted};

struct Writer<'a> {
    vm: &'a Vm,
    text: String,
    /// Gives what to write in place of a value that JSON has no form for.
    default: &'a Value,
    indent: Option<&'a str>,
    item_separator: &'a str,
    key_separator: &'a str,
    skips_keys: bool,
    is_ascii: bool,
    checks_cycles: bool,
    allows_nan: bool,
    sorts_keys: bool,
    /// The addresses of the values that are being written.
    open: Vec<usize>,
    /// How many of those are arrays or objects.
    depth: usize,
}

impl Writer<'_> {
    #[inline]
    fn push(&mut self, piece: &str) -> Result<()> {
        append(self.vm, &mut self.text, piece)
    }

    fn string(&mut self, text: &str) -> Result<()> {
        let is_ascii = self.is_ascii;
        let needs_escape = |byte: &u8| matches!(byte, ..b' ' | b'"' | b'\\') || (is_ascii && *byte > b'~');
        self.push("\"")?;
        let mut rest = text;
        while let Some(at) = rest.as_bytes().iter().position(needs_escape) {
            self.push(&rest[..at])?;
            let mut chars = rest[at..].chars();
            self.escape(chars.next().unwrap_or_default())?;
            rest = chars.as_str();
        }
        self.push(rest)?;
        self.push("\"")
    }

    fn escape(&mut self, c: char) -> Result<()> {
        self.vm.budget.step()?;
        let short = match c {
            '"' => "\\\"",
            '\\' => "\\\\",
            '\n' => "\\n",
            '\r' => "\\r",
            '\t' => "\\t",
            '\x08' => "\\b",
            '\x0c' => "\\f",
            _ => {
                self.vm.budget.reserve_text(&mut self.text, 2 * "\\uXXXX".len())?;
                for unit in c.encode_utf16(&mut [0; 2]) {
                    // Writing to a string cannot fail.
                    let _ = write!(self.text, "\\u{unit:04x}");
                }
                return Ok(());
            }
        };
        self.push(short)
    }

    /// Writes a number, a bool or `None`, and tells whether the value was one.
    fn literal(&mut self, value: &Value) -> Result<bool> {
        let vm = self.vm;
        match value {
            Value::None => self.push("null"),
            Value::True => self.push("true"),
            Value::False => self.push("false"),
            Value::Int(_) | Value::BigInt(_) => append_formatted(vm, &mut self.text, value, ""),
            _ if value.native_type().is_subtype(&types::FLOAT) => {
                // Text has no derivative, so a traced scalar shows its value.
                self.float(ops::to_f64(vm, &ops::array::untraced(vm, value)?)?)
            }
            _ if value.is_int_instance() => append_formatted(vm, &mut self.text, &ops::to_int(vm, value)?, ""),
            _ => return Ok(false),
        }
        .map(|()| true)
    }

    fn float(&mut self, x: f64) -> Result<()> {
        let text = float::repr(x, DType::F64);
        ensure!(self.allows_nan || x.is_finite(), Value, "{text} cannot be written with allow_nan=False");
        self.push(match &*text {
            "nan" => "NaN",
            "inf" => "Infinity",
            "-inf" => "-Infinity",
            finite => finite,
        })
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        let vm = self.vm;
        vm.budget.step()?;
        if let Some(text) = value.as_str() {
            return self.string(text);
        }
        if self.literal(value)? {
            return Ok(());
        }
        let address = value.address().unwrap_or_default();
        let is_open = self.checks_cycles && address != 0 && self.open.contains(&address);
        ensure!(!is_open, Value, "Circular reference detected");
        self.open.push(address);
        vm.deeper(|| match value {
            Value::List(_) | Value::Tuple(_) => self.array(value),
            _ if value.native_type().is(&types::DICT) => self.object(value),
            _ => self.value(&vm.call(self.default, std::slice::from_ref(value))?),
        })?;
        self.open.pop();
        Ok(())
    }

    fn new_line(&mut self) -> Result<()> {
        let Some(indent) = self.indent else { return Ok(()) };
        self.push("\n")?;
        (0..self.depth).try_for_each(|_| self.push(indent))
    }

    /// Has `write` add each item between the brackets, and say whether it did.
    fn items<T>(
        &mut self,
        [opening, closing]: [&str; 2],
        mut next: impl FnMut() -> Result<Option<T>>,
        write: impl Fn(&mut Self, T) -> Result<bool>,
    ) -> Result<()> {
        self.push(opening)?;
        self.depth += 1;
        let mut is_empty = true;
        while let Some(item) = next()? {
            let before = self.text.len();
            if !is_empty {
                self.push(self.item_separator)?;
            }
            self.new_line()?;
            if write(self, item)? {
                is_empty = false;
            } else {
                self.text.truncate(before);
            }
        }
        self.depth -= 1;
        if !is_empty {
            self.new_line()?;
        }
        self.push(closing)
    }

    fn array(&mut self, sequence: &Value) -> Result<()> {
        let vm = self.vm;
        let mut items = vm.iterate(sequence)?;
        self.items(["[", "]"], || items.next(vm), |writer, item| writer.value(&item).map(|()| true))
    }

    fn object(&mut self, mapping: &Value) -> Result<()> {
        let vm = self.vm;
        if let (Value::Dict(dict), false) = (mapping, self.sorts_keys) {
            // `default` may change the dict meanwhile.
            let dict = Dict::copy(dict)?;
            let mut entries = dict.entries();
            return self.items(["{", "}"], || Ok(entries.next()), |writer, (key, value)| writer.entry(&key, &value));
        }
        let pairs = vm.call(&ops::get_attribute(vm, mapping, &vm.intern("items")?)?, &[])?;
        let mut pairs = vm.iterate(&if self.sorts_keys { sorted(vm, &pairs, None, false)? } else { pairs })?;
        let write = |writer: &mut Self, pair: Value| match &pair {
            Value::Tuple(pair) if let [key, value] = &pair[..] => writer.entry(key, value),
            _ => bail!(Value, "items() must give pairs"),
        };
        self.items(["{", "}"], || pairs.next(vm), write)
    }

    fn entry(&mut self, key: &Value, value: &Value) -> Result<bool> {
        if let Some(key) = key.as_str() {
            self.string(key)?;
        } else {
            self.push("\"")?;
            if !self.literal(key)? {
                let name = key.class().name().to_owned();
                ensure!(self.skips_keys, Type, "keys must be str, int, float, bool or None, not {name}");
                return Ok(false);
            }
            self.push("\"")?;
        }
        self.push(self.key_separator)?;
        self.value(value).map(|()| true)
    }
}

builtins!(
    /// For `json`: the value as text.
    #[signature(
        "_json.write(value, default, indent, item_separator, key_separator, skipkeys, ensure_ascii, \
        check_circular, allow_nan, sort_keys, /)"
    )]
    #[effects(AsksAllTypes)]
    fn write(
        vm: &Vm,
        value: &Value,
        default: &Value,
        indent: Option<&str>,
        item_separator: &str,
        key_separator: &str,
        skips_keys: bool,
        is_ascii: bool,
        checks_cycles: bool,
        allows_nan: bool,
        sorts_keys: bool,
    ) -> Result<String> {
        let mut writer = Writer {
            vm,
            text: String::new(),
            default,
            indent,
            item_separator,
            key_separator,
            skips_keys,
            is_ascii,
            checks_cycles,
            allows_nan,
            sorts_keys,
            open: Vec::new(),
            depth: 0,
        };
        writer.value(value)?;
        Ok(writer.text)
    }
);
