//! The rule of each primitive: from its inputs' shapes and dtypes to its outputs', or to an error.
//! A rule reads no element, so running, differentiating and checking can all share it.

mod axes;
mod elementwise;
mod fft;
mod index;
mod linalg;
mod matmul;
mod random;
mod reduce;
mod shape;
mod window;

pub use axes::{from_either_end, resolve_axes, resolve_axis, resolve_index};
pub use elementwise::{
    MAX_OPERANDS, Signature, Typing, broadcast_shapes, broadcasts_to, choose_signature, elementwise_layout,
    spreads_in_c_order,
};
pub use fft::{Transform, transformed_layout};
pub use index::{Gathered, Index, Pick, Selection, gathered_layout, select};
pub use linalg::{
    Basis, Decomposition, Factors, MOST_FACTORS, OnFailure, QrMode, System, Triangle, decomposition, solution,
};
pub use matmul::{Product, matmul};
pub use random::drawn_shape;
pub use reduce::{accumulator_dtype, reduced_layout};
pub use shape::{concatenated_layout, infer_shape};
pub use window::{Overlap, sliding_positions};
