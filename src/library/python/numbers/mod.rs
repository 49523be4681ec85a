//! Python's numbers: their constructors and methods, and the built-in functions on them.

pub mod float;
pub mod functions;
pub mod int;
pub mod parse;
