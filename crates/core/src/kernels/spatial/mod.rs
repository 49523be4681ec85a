//! Distances, nearest neighbours and triangulations. A set of points is a slice with a row of coordinates for each.

pub mod distances;
pub mod hull;
pub mod tree;
