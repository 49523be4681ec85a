//! Functions of one element.

mod real;

pub use real::*;
