//! The loops of `json`. Its classes and options are in `stdlib/json/`.
//!
//! No crate gives Python's answers: its messages and their positions, `NaN`, integers of any size, `strict=False`,
//! and hooks that see the text of each number.

pub mod read;
pub mod write;

use crate::library::prelude::*;

/// Runs `work` one level deeper, so that JSON can nest about as deep as calls can.
fn nested<T>(vm: &Vm, work: impl FnOnce() -> Result<T>) -> Result<T> {
    vm.nested(|| work().map_err(|error| vm.raise(error))).map_err(|raised| vm.catch(raised))
}
