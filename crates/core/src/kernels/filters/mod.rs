//! Recursive filters, filters over sliding windows, and splines. None knows of boundaries, which are the caller's.

mod correlation;
mod rank;
mod recursive;
mod spline;
mod windows;

pub use correlation::correlate;
pub use rank::select_rank;
pub use recursive::{Cascade, Direction};
pub use spline::{MOST_TAPS, Spline};
pub use windows::Windows;
