//! Lists, tuples, dicts, sets, ranges and slices.

pub mod deque;
pub mod dict;
pub mod list;
pub mod protocol;
pub mod range;
pub mod set;
pub mod set_operators;
mod sort;
