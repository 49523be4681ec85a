//! The loops of `json`. Its classes and options are in `stdlib/json/`.
//!
//! No crate gives Python's answers: its messages and their positions, `NaN`, integers of any size, `strict=False`,
//! and hooks that see the text of each number.

pub mod read;
pub mod write;
