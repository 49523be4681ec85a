//! `repr`, `str` and `ascii`.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt::Write;

use num_bigint::BigInt;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::array::DType;
use crate::budget::bail;
use crate::formats::float;
use crate::runtime::{ClassRef, Instance, Result, Special, Value, Vm, types};

/// CPython's cap on the decimal digits of an integer, since the conversion takes quadratic time.
pub const MAX_INT_DIGITS: usize = 4300;
const LONGEST_ESCAPE: usize = "\\U0010ffff".len();

/// The containers that are being written, so that one inside itself is shown as `...`.
#[derive(Default)]
struct OpenContainers(RefCell<HashSet<usize>>);

pub fn repr(vm: &Vm, value: &Value) -> Result<String> {
    let mut writer = Writer { vm, text: String::new() };
    writer.value(value)?;
    Ok(writer.text)
}

pub fn str(vm: &Vm, value: &Value) -> Result<String> {
    match value {
        Value::Str(text) => copied(vm, text),
        Value::Int(_) | Value::Float(_) | Value::List(_) | Value::Dict(_) => repr(vm, value),
        _ => match by_method(vm, value, Special::Str)? {
            Some(text) => Ok(text),
            None => repr(vm, value),
        },
    }
}

fn copied(vm: &Vm, text: &str) -> Result<String> {
    vm.budget.admit(text.len())?;
    Ok(text.to_owned())
}

pub fn ascii(vm: &Vm, value: &Value) -> Result<String> {
    let mut text = String::new();
    for c in repr(vm, value)?.chars() {
        vm.budget.reserve_text(&mut text, LONGEST_ESCAPE)?;
        if c.is_ascii() { text.push(c) } else { push_escape(&mut text, c) }
    }
    Ok(text)
}

fn by_method(vm: &Vm, value: &Value, method: Special) -> Result<Option<String>> {
    match vm.call_special(value, method, &[])? {
        Some(Value::Str(text)) => copied(vm, &text).map(Some),
        Some(other) => bail!(Type, "{} must return a string, not '{}'", method.name(), other.type_name()),
        None => Ok(None),
    }
}

/// Python's `str.isprintable`, for one character.
pub fn is_printable(c: char) -> bool {
    c == ' ' || !matches!(c.general_category_group(), GeneralCategoryGroup::Other | GeneralCategoryGroup::Separator)
}

/// Adds a character as `\x`, `\u` or `\U` and its code.
pub fn push_escape(text: &mut String, c: char) {
    let _ = match u32::from(c) {
        code @ ..0x100 => write!(text, "\\x{code:02x}"),
        code @ ..0x10000 => write!(text, "\\u{code:04x}"),
        code => write!(text, "\\U{code:08x}"),
    };
}

/// An integer in base 10.
pub fn decimal(number: &BigInt) -> Result<String> {
    if let Ok(small) = i64::try_from(number) {
        return Ok(itoa::Buffer::new().format(small).to_owned());
    }
    // A digit is worth less than four bits, so a number with more is too long, and is spared the conversion.
    if number.bits() <= 4 * MAX_INT_DIGITS as u64 {
        let text = number.to_string();
        if text.trim_start_matches('-').len() <= MAX_INT_DIGITS {
            return Ok(text);
        }
    }
    bail!(Value, "an integer of over {MAX_INT_DIGITS} digits cannot be written in decimal")
}

fn class_path(class: &ClassRef) -> String {
    match class {
        ClassRef::Native(native) => native.path.to_owned(),
        ClassRef::Script(class) => {
            let module = class.attributes.get_text("__module__").unwrap_or_default();
            match module.as_str().unwrap_or("?") {
                "builtins" => class.qualified_name.to_string(),
                module => format!("{module}.{}", class.qualified_name),
            }
        }
    }
}

struct Writer<'a> {
    vm: &'a Vm,
    text: String,
}

impl Writer<'_> {
    fn push(&mut self, piece: &str) -> Result<()> {
        self.vm.budget.reserve_text(&mut self.text, piece.len())?;
        self.text.push_str(piece);
        Ok(())
    }

    fn quoted(&mut self, text: &str) -> Result<()> {
        // Python prefers single quotes, unless double ones spare an escape.
        let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
        let Self { vm, text: result } = self;
        vm.budget.reserve_text(result, text.len() + LONGEST_ESCAPE + 2)?;
        result.push(quote);
        for c in text.chars() {
            vm.budget.reserve_text(result, LONGEST_ESCAPE + 1)?;
            match c {
                '\n' => result.push_str("\\n"),
                '\r' => result.push_str("\\r"),
                '\t' => result.push_str("\\t"),
                _ if c == quote || c == '\\' => result.extend(['\\', c]),
                _ if c.is_ascii_graphic() || is_printable(c) => result.push(c),
                _ => push_escape(result, c),
            }
        }
        result.push(quote);
        Ok(())
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        let vm = self.vm;
        vm.budget.check_stack()?;
        vm.budget.step()?;
        let plain = |item| (None, item);
        let address = value.address().unwrap_or_default();
        let text = match value {
            Value::Unbound | Value::None => return self.push("None"),
            Value::True => return self.push("True"),
            Value::False => return self.push("False"),
            Value::Ellipsis => return self.push("Ellipsis"),
            Value::NotImplemented => return self.push("NotImplemented"),
            Value::Int(x) => return self.push(itoa::Buffer::new().format(*x)),
            Value::BigInt(x) => decimal(x)?,
            Value::Float(x) => float::repr(x.get(), DType::F64),
            Value::Complex(z) => float::complex_repr(z.get(), DType::C128),
            Value::Str(text) if text.is_numpy() => {
                self.push("np.str_(")?;
                self.quoted(text)?;
                return self.push(")");
            }
            Value::Str(text) => return self.quoted(text),
            Value::Tuple(_) | Value::Class(_)
                if value.script_class().is_some()
                    && let Some(text) = by_method(vm, value, Special::Repr)? =>
            {
                text
            }
            Value::Tuple(tuple) if !tuple.native_type.fields.is_empty() => {
                self.push(tuple.native_type.name())?;
                let labels = tuple.native_type.fields.iter().map(|field| Some(Label::Field(field)));
                return self.items(address, ["(", ")"], labels.zip(tuple.iter().cloned()));
            }
            Value::Tuple(tuple) => {
                let close = if tuple.len() == 1 { ",)" } else { ")" };
                return self.items(address, ["(", close], tuple.iter().cloned().map(plain));
            }
            Value::List(list) => {
                // An item's `__repr__` may change the list, so each item is fetched afresh.
                let items = (0..).map_while(|at| list.get(at));
                return self.items(address, ["[", "]"], items.map(plain));
            }
            Value::Dict(dict) => {
                let entries = dict.entries().map(|(key, item)| (Some(Label::Key(key)), item));
                return self.items(address, ["{", "}"], entries);
            }
            Value::Set(set) if set.len() == 0 => format!("{}()", value.type_name()),
            Value::Set(set) => {
                let brackets = if set.is_frozen() { ["frozenset({", "})"] } else { ["{", "}"] };
                return self.items(address, brackets, set.items().map(plain));
            }
            Value::Slice(slice) => return self.items(address, ["slice(", ")"], slice.parts.iter().cloned().map(plain)),
            Value::Range(range) if range.step == BigInt::ONE => {
                format!("range({}, {})", decimal(&range.start)?, decimal(&range.stop)?)
            }
            Value::Range(range) => {
                format!("range({}, {}, {})", decimal(&range.start)?, decimal(&range.stop)?, decimal(&range.step)?)
            }
            Value::Type(native) => format!("<class '{}'>", native.path),
            Value::Class(class) => format!("<class '{}'>", class_path(&ClassRef::Script(class.clone()))),
            Value::Function(function) => format!("<function {} at {address:#x}>", function.code.qualified_name),
            Value::Builtin(builtin) => format!("<built-in function {}>", builtin.name()),
            Value::Method(method) => format!("<bound method of a '{}' object>", method.receiver.type_name()),
            Value::Module(module) => format!("<module '{}'>", module.name),
            _ => match (by_method(vm, value, Special::Repr)?, value) {
                (Some(text), _) => text,
                (None, Value::Instance(instance)) if instance.exception().is_some() => {
                    return self.exception(address, instance);
                }
                (None, _) => format!("<{} object at {address:#x}>", class_path(&value.class())),
            },
        };
        self.push(&text)
    }

    fn exception(&mut self, address: usize, exception: &Instance) -> Result<()> {
        self.push(exception.class.name())?;
        self.items(address, ["(", ")"], exception.args().into_iter().map(|item| (None, item)))
    }

    /// Writes the container at `address`, or `...` for its items if it is being written already.
    fn items(
        &mut self,
        address: usize,
        [open, close]: [&str; 2],
        items: impl Iterator<Item = (Option<Label>, Value)>,
    ) -> Result<()> {
        let containers = &self.vm.state::<OpenContainers>().0;
        self.push(open)?;
        if !containers.borrow_mut().insert(address) {
            self.push("...")?;
            return self.push(close.trim_start_matches(','));
        }
        let written = self.separated(items);
        containers.borrow_mut().remove(&address);
        written?;
        self.push(close)
    }

    fn separated(&mut self, items: impl Iterator<Item = (Option<Label>, Value)>) -> Result<()> {
        for (number, (label, item)) in items.enumerate() {
            if number > 0 {
                self.push(", ")?;
            }
            match label {
                Some(Label::Key(key)) => {
                    self.value(&key)?;
                    self.push(": ")?;
                }
                Some(Label::Field(name)) => {
                    self.push(name)?;
                    self.push("=")?;
                }
                None => {}
            }
            self.value(&item)?;
        }
        Ok(())
    }
}

enum Label {
    Key(Value),
    Field(&'static str),
}

/// `str` of an exception whose class does not define its own.
pub fn exception_text(vm: &Vm, exception: &Instance) -> Result<String> {
    match &exception.args()[..] {
        [] => Ok(String::new()),
        [key] if exception.class.root().is_subtype(&types::KEY_ERROR) => repr(vm, key),
        [only] => str(vm, only),
        several => repr(vm, &vm.tuple(several)?),
    }
}
