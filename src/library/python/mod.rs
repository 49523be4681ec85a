//! Python's built-in functions, the methods of its types, and its modules.

mod io;
mod sys;

pub use sys::set_arguments;

use crate::runtime::Builtin;

pub static TABLES: &[&[Builtin]] = &[&io::BUILTINS, &sys::BUILTINS];
