//! The loops over elements. A kernel may assume that its primitive's rule has passed.
//!
//! Invariants:
//! - Work is cut into tasks by its size alone, so the thread count changes no result.
//! - Workers get slices and a [`crate::budget::Signal`], never an `Rc`. Only the caller allocates arrays.

pub mod accelerator;
pub mod coordinates;
pub mod counting;
pub mod elementwise;
pub mod extreme;
pub mod fft;
pub mod filters;
pub mod gather;
pub mod linalg;
pub mod mask;
pub mod math;
pub mod parallel;
pub mod random;
pub mod signal;
pub mod simd;
pub mod sort;
pub mod sparse;
pub mod spatial;
pub mod special;
pub mod text;
pub mod ufuncs;
