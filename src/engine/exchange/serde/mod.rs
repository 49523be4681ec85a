//! The host's own types, through serde.

mod read;
mod write;

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::nesting::Nesting;
use super::{FromValue, IntoValue};
use crate::budget::{brief, fault};
use crate::ops;
use crate::runtime::{Error, Result, Value, Vm};

/// Passes any type that serde knows, in the form that JSON gives it, but with no text in between.
///
/// A struct or a map is a `dict`, whose keys are strings, and a sequence or a tuple is a `list`. An enum's variant is
/// its name, or a `dict` from its name to its contents. NaN and the infinities stay floats.
///
/// A script can also give an array, a tuple, a set or a deque for a sequence, a dataclass or a named tuple for a struct,
/// and NumPy's scalars for numbers. An `f32` gets the nearest number, and other conversions are exact, where the type
/// says what it wants. Under `tag`, `untagged` or `flatten` it is serde that rounds, and `serde_json::Value` makes a null of
/// NaN and the infinities.
///
/// ```
/// use arrlang::{Engine, Serde};
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Order {
///     prices: Vec<f64>,
/// }
///
/// let mut engine = Engine::new();
/// engine.eval::<()>("def taxed(order): return {'prices': array(order['prices']) * 1.25}")?;
/// let Serde::<Order>(taxed) = engine.call("taxed", (Serde(Order { prices: vec![4.0] }),))?;
/// assert_eq!(taxed.prices, [5.0]);
/// # Ok::<(), arrlang::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Serde<T>(pub T);

impl<T: Serialize> IntoValue for Serde<T> {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        Ok(vm.call_host("a Serialize implementation", move || self.0.serialize(write::Writer(vm)))??)
    }
}

impl<T: DeserializeOwned> FromValue for Serde<T> {
    fn from_value(vm: &Vm, value: &Value) -> Result<Self> {
        let read = || T::deserialize(read::Reader::new(vm, value, &Nesting::default()));
        Ok(Self(vm.call_host("a Deserialize implementation", read)??))
    }
}

/// An error on its way through serde.
pub struct Failure {
    error: Error,
    /// The subscripts that lead to the culprit, innermost first.
    path: Vec<String>,
}

type Outcome<T> = std::result::Result<T, Failure>;

impl Failure {
    /// Of a longer path, a message shows the end.
    const LONGEST_PATH: usize = 12;

    #[cold]
    fn at(mut self, subscript: fmt::Arguments) -> Self {
        if self.path.len() < Self::LONGEST_PATH {
            self.path.push(brief(subscript));
        } else if self.path.len() == Self::LONGEST_PATH {
            self.path.push("…".to_owned());
        }
        self
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, path: Vec::new() }
    }
}

impl From<crate::budget::Fault> for Failure {
    fn from(fault: crate::budget::Fault) -> Self {
        Error::from(fault).into()
    }
}

impl From<Failure> for Error {
    fn from(Failure { error, path }: Failure) -> Self {
        let path: String = path.into_iter().rev().collect();
        if path.is_empty() { error } else { error.in_context(&format!("at {path}")) }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.error.plain_message().unwrap_or("the conversion failed"))
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Failure {}

impl serde::ser::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Self {
        fault!(Type, "{message}").into()
    }
}

impl serde::de::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Self {
        fault!(Type, "{message}").into()
    }
}

/// The string that JSON makes of a key that is a number or a flag.
fn key_as_text(vm: &Vm, key: &Value) -> Result<Option<String>> {
    let is_number = ops::arithmetic::is_number(key) || key.as_scalar().is_some();
    // JSON's flags are in lower case.
    is_number.then(|| Ok(ops::str(vm, key)?.to_lowercase())).transpose()
}
