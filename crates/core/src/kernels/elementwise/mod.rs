//! The blocked executor, through which all elementwise work and every reduction on large arrays goes. Short ones
//! take the same kernels [directly](direct).
//!
//! An [`Expr`] becomes a short program over blocks that fit the first-level cache. Each input is
//! borrowed where it is contiguous and gathered where it is not, each step is a [`Kernel`] over
//! slices, and the last block is stored or reduced. So strides, broadcasting, casts and threads are
//! written once, and fusing steps changes no bits.

mod cast;
pub mod direct;
mod expr;
pub mod fold;
mod lanes;
mod map;
pub mod moments;
mod plane;
mod program;
mod reduce;
mod reduce_directly;
mod scan;
mod scratch;
mod sparse;
mod stream;
mod stretches;
mod strided;

pub use cast::cast_kernel;
pub use direct::SMALL;
pub use expr::{Expr, Operation};
pub use map::{contiguous, copy, evaluate, fill, store, store_array, without_gaps};
pub use reduce::{Reducer, add_zero, reduce};
pub use reduce_directly::{reduce_all, reduce_axes};
pub use scan::scan;
pub use sparse::{is_sparse, store_marked};
pub use stretches::{reduce_stretches, stretch};

use crate::array::rules::MAX_OPERANDS;

/// One block of each operand, as bytes that are aligned for its dtype. Unused ones are empty.
pub type Inputs<'a> = [&'a [u8]; MAX_OPERANDS];

/// Computes a block of output from blocks with as many elements.
pub type Kernel = fn(&Inputs, &mut [u8]);
