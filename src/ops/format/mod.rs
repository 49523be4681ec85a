//! The format mini-language, and the `%` operator on strings.

use crate::budget::{bail, ensure};
use crate::runtime::{Result, Value, Vm};

/// Python's `format(value, spec)`.
pub fn format(vm: &Vm, value: &Value, spec: &str) -> Result<String> {
    ensure!(spec.is_empty(), NotImplemented, "format specs are not supported");
    super::str(vm, value)
}

/// `template % arguments`.
pub fn percent(_vm: &Vm, _template: &str, _arguments: &Value) -> Result<String> {
    bail!(NotImplemented, "% on a string is not supported")
}
