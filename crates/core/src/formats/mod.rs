//! Numbers and arrays as text and as bytes. Nothing here knows a value, or opens a file.

pub mod array;
pub mod element;
#[cfg(feature = "plot")]
pub mod figure;
pub mod float;
pub mod npy;
pub mod npz;
pub mod packed;
pub mod screen;
pub mod spreadsheet;
pub mod table;
pub mod text;
pub mod time;
