//! Functions of one element.

pub mod complex;
pub mod integer;
mod real;
mod traits;
pub mod uniform;
pub mod vector;

pub use real::*;
pub use traits::{Arithmetic, Ordered};
