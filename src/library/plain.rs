//! What native code calls in place of some built-ins, on plain floats. Each row is beside the built-in that it stands for.

use std::ops::RangeInclusive;

use crate::array::DType;
use crate::runtime::{Value, Vm};

use super::numpy::{FLOAT_DRAWS, INTEGER_DRAWS};
use super::python::{DRAWS, OF_ONE, OF_TWO, PLAIN};

pub type OfOne = fn(f64) -> f64;
pub type OfTwo = fn(f64, f64) -> f64;

/// A built-in that draws one number from its first argument.
pub struct Draw {
    pub path: &'static str,
    /// Those of the distribution's parameters.
    pub defaults: [f64; 2],
    /// How many of them a call may give.
    pub given: RangeInclusive<usize>,
    /// `int64` or `float64`, and whether that is a NumPy scalar. For an integer the parameters are integers too.
    pub gives: (DType, bool),
    /// `None`, with nothing drawn, where the built-in would fail.
    pub run: fn(&Vm, &Value, [f64; 2]) -> Option<f64>,
}

fn has_path(signature: &str, path: &str) -> bool {
    signature.split('(').next() == Some(path)
}

/// The function that gives what a built-in of one float does, wherever that is finite.
pub fn of_one(path: &str) -> Option<&'static OfOne> {
    PLAIN.iter().chain(OF_ONE).find(|row| has_path(row.0, path)).map(|row| &row.1)
}

/// The same for two.
pub fn of_two(path: &str) -> Option<&'static OfTwo> {
    OF_TWO.iter().find(|row| row.0 == path).map(|row| &row.1)
}

pub fn draw(path: &str) -> Option<&'static Draw> {
    FLOAT_DRAWS.iter().chain(&INTEGER_DRAWS).chain(&DRAWS).find(|draw| draw.path == path)
}
