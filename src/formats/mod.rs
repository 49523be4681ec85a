//! Numbers and arrays as text. Nothing here knows a value or a file.

pub mod array;
pub mod element;
pub mod float;
