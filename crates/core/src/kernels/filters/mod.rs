//! Recursive filters, and filters over sliding windows. None knows of boundaries: the caller pads.

mod correlation;
mod rank;
mod recursive;
mod windows;

pub use correlation::correlate;
pub use rank::select_rank;
pub use recursive::{Cascade, Direction};
pub use windows::Windows;
