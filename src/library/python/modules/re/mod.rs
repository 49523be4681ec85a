//! The `re` module, on `fancy-regex`. Its plain functions are in `stdlib/re/`.
//!
//! Bytes are searched as the text that has a character for each of them.

pub mod found;
pub mod pattern;
mod search;
mod template;
mod translate;

use crate::library::prelude::*;
use crate::library::python::text::encoding::{Encoding, OnError};

static ERROR: Type = Type { path: "re.error", parents: &[&types::EXCEPTION], fields: &[] };

pub static TYPES: &[&Type] = &[&ERROR, &found::MATCH, &pattern::PATTERN];

/// A pattern, a subject or a replacement.
#[derive(Clone)]
pub struct Text {
    /// As the script gave it.
    value: Value,
    chars: Str,
}

from_arg! {
    Text: |vm, value| {
        let chars = match value {
            Value::Str(text) => text.clone(),
            _ if let Some(bytes) = value.downcast::<Bytes>() => {
                Str::new(vm, Encoding::Latin1.decode(vm, &bytes.read()?, OnError::Fail)?)?
            }
            _ => return expected("a string or bytes", value),
        };
        Ok(Text { value: value.clone(), chars })
    };
}

impl Text {
    fn is_bytes(&self) -> bool {
        !matches!(self.value, Value::Str(_))
    }

    fn check_same_kind(&self, other: &Self) -> Result<()> {
        ensure!(self.is_bytes() == other.is_bytes(), Type, "a pattern cannot mix strings and bytes");
        Ok(())
    }

    /// A string or bytes, as this is.
    fn like(&self, vm: &Vm, chars: &str) -> Result<Value> {
        if self.is_bytes() { vm.bytes(&Encoding::Latin1.encode(vm, chars, OnError::Fail)?) } else { vm.str(chars) }
    }
}

/// What is wrong with a pattern or a replacement, and the offset in bytes where that shows.
struct Mistake {
    message: String,
    at: usize,
}

impl Mistake {
    fn new(message: impl Into<String>, at: usize) -> Self {
        Self { message: message.into(), at }
    }

    /// An exception with the attributes that Python gives it.
    fn in_text(self, vm: &Vm, text: &Text) -> Error {
        let position = text.chars[..self.at].chars().count();
        let mut error = Error::new(&ERROR, format!("{} at position {position}", self.message));
        let mut describe = || {
            let exception = error.exception(vm)?;
            exception.set(vm, &vm.intern("msg")?, vm.str(&*self.message)?)?;
            exception.set(vm, &vm.intern("pattern")?, text.value.clone())?;
            exception.set(vm, &vm.intern("pos")?, position.into_value(vm)?)
        };
        describe().err().unwrap_or(error)
    }
}
