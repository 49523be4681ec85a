//! What native code calls in place of some built-ins, on plain floats. Each row is beside the built-in that it stands for.

use crate::runtime::{Value, Vm};

use super::numpy::DRAWS as NUMPY_DRAWS;
use super::python::{FRACTION, OF_ONE, OF_TWO, PLAIN};

/// A built-in that draws one float from its first argument.
pub struct Draw {
    pub path: &'static str,
    /// Those of the distribution's parameters.
    pub defaults: [f64; 2],
    /// How many of them a call may give.
    pub most_given: usize,
    /// `None`, with nothing drawn, where the built-in would fail.
    pub run: fn(&Vm, &Value, [f64; 2]) -> Option<f64>,
}

fn has_path(signature: &str, path: &str) -> bool {
    signature.split('(').next() == Some(path)
}

/// The function that gives what a built-in of one float does, wherever that is finite.
pub fn of_one(path: &str) -> Option<&'static fn(f64) -> f64> {
    PLAIN.iter().chain(OF_ONE).find(|row| has_path(row.0, path)).map(|row| &row.1)
}

/// The same for two.
pub fn of_two(path: &str) -> Option<&'static fn(f64, f64) -> f64> {
    OF_TWO.iter().find(|row| row.0 == path).map(|row| &row.1)
}

pub fn draw(path: &str) -> Option<&'static Draw> {
    NUMPY_DRAWS.iter().chain([&FRACTION]).find(|draw| draw.path == path)
}
