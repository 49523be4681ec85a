//! Numbers and arrays as text and as bytes. Nothing here knows a value, or opens a file.

pub mod array;
pub mod element;
pub mod float;
pub mod npy;
pub mod npz;
pub mod table;
