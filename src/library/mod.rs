//! What scripts can name: Python's built-ins, `numpy`, the other modules, and the loader of `stdlib/`.
//!
//! Everything is found by path, such as `len`, `str.split` or `numpy.linalg.solve`, in tables that
//! all engines share. An engine makes a value for a name only when a script uses it.

mod batch;
mod calendar;
mod convert;
mod declare;
mod filters;
mod gradient;
pub mod host;
mod import;
mod introspection;
mod nests;
mod numpy;
#[cfg(feature = "jit")]
pub mod plain;
#[cfg(feature = "plot")]
mod plot;
mod predefined;
mod python;
mod registry;
mod sparse;
mod stdlib;
mod terminal;

pub use import::{copy_import_settings, has_no_code, import, loaded, reload, search_path};
pub use numpy::call_ufunc;
pub use predefined::{predefined, predefined_has, undefined};
#[cfg(feature = "cli")]
pub use python::set_arguments;
pub use python::{Property, signature};
pub use registry::{effects, member, member_names, module_attribute};
#[cfg(feature = "cli")]
pub use terminal::{Terminal, attach_terminal};

/// What nearly every file of built-ins needs.
mod prelude {
    pub(crate) use super::convert::*;
    pub(crate) use super::declare::builtins;
    pub(crate) use crate::budget::{Holder, Tracer, bail, ensure, fault};
    pub(crate) use crate::ops;
    pub(crate) use crate::runtime::*;
}
