//! Python's built-in functions, the methods of its types, and its modules.

mod aggregate;
mod alias;
mod bytes;
mod containers;
mod descriptor;
mod exception;
mod file;
mod globals;
mod help;
mod inspect;
mod io;
mod iterator;
mod modules;
mod numbers;
mod text;

pub use bytes::{BytesLike, byte_view};
pub use descriptor::{CACHED_PROPERTY, Property};
pub use help::signature;
#[cfg(feature = "cli")]
pub use modules::sys::set_arguments;
#[cfg(feature = "jit")]
pub use modules::{
    math::{OF_ONE, OF_TWO},
    math_unary::PLAIN,
    random::DRAWS,
};

use crate::runtime::{Builtin, Type, types};

pub static TABLES: &[&[Builtin]] = &[
    &aggregate::BUILTINS,
    &alias::BUILTINS,
    &bytes::convert::BUILTINS,
    &bytes::mutable::BUILTINS,
    &bytes::search::BUILTINS,
    &bytes::sequence::BUILTINS,
    &containers::deque::BUILTINS,
    &containers::dict::BUILTINS,
    &containers::list::BUILTINS,
    &containers::protocol::BUILTINS,
    &containers::range::BUILTINS,
    &containers::set::BUILTINS,
    &containers::set_operators::BUILTINS,
    &descriptor::BUILTINS,
    &exception::BUILTINS,
    &file::BUILTINS,
    &file::binary::BUILTINS,
    &file::gzip::BUILTINS,
    &file::memory::BUILTINS,
    &file::text::BUILTINS,
    &globals::BUILTINS,
    &help::BUILTINS,
    &inspect::BUILTINS,
    &io::BUILTINS,
    &iterator::BUILTINS,
    &modules::bisect::BUILTINS,
    &modules::classes::BUILTINS,
    &modules::cmath::BUILTINS,
    &modules::combinatorics::BUILTINS,
    &modules::csv::BUILTINS,
    &modules::heapq::BUILTINS,
    &modules::itertools::BUILTINS,
    &modules::json::read::BUILTINS,
    &modules::json::write::BUILTINS,
    &modules::math::BUILTINS,
    &modules::math_integer::BUILTINS,
    &modules::math_unary::BUILTINS,
    &modules::os::BUILTINS,
    &modules::packing::BUILTINS,
    &modules::random::BUILTINS,
    #[cfg(feature = "regex")]
    &modules::re::found::BUILTINS,
    #[cfg(feature = "regex")]
    &modules::re::pattern::BUILTINS,
    &modules::sys::BUILTINS,
    &modules::time::BUILTINS,
    #[cfg(feature = "toml")]
    &modules::toml::BUILTINS,
    &numbers::float::BUILTINS,
    &numbers::functions::BUILTINS,
    &numbers::int::BUILTINS,
    &text::case::BUILTINS,
    &text::edit::BUILTINS,
    &text::search::BUILTINS,
];

/// The types that scripts can name, beside those of the runtime.
pub static TYPES: &[&[&Type]] = &[
    &[&types::ENUMERATE, &types::ZIP],
    bytes::TYPES,
    descriptor::TYPES,
    file::TYPES,
    iterator::TYPES,
    modules::combinatorics::TYPES,
    modules::csv::TYPES,
    modules::itertools::TYPES,
    modules::packing::TYPES,
    #[cfg(feature = "regex")]
    modules::re::TYPES,
    #[cfg(feature = "toml")]
    modules::toml::TYPES,
];
