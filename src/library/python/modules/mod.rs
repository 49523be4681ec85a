//! The parts of Python's modules that are written in Rust. The rest is in `stdlib/`.

pub mod bisect;
pub mod classes;
pub mod cmath;
pub mod combinatorics;
pub mod csv;
pub mod heapq;
pub mod itertools;
pub mod json;
pub mod math;
pub mod math_integer;
pub mod math_unary;
pub mod os;
pub mod packing;
pub mod random;
#[cfg(feature = "regex")]
pub mod re;
pub mod sys;
pub mod time;
#[cfg(feature = "toml")]
pub mod toml;
