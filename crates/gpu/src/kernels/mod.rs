//! The kernels. Each declines what it cannot do before it has changed an array.
//!
//! Which elements meet, and in what order, depends only on shapes and layouts. So a run can be repeated to the bit.

pub mod gather;
pub mod linalg;
pub mod map;
pub mod matmul;
pub mod reduce;
pub mod scan;
pub mod scatter;
