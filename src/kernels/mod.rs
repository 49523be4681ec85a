//! The loops over elements. A kernel may assume that its primitive's rule has passed.

pub mod math;
