//! Reverse-mode differentiation, on one tape for all the calls of `grad` that are running.
//!
//! What is traced is a buffer, not an array. Its gradient is a buffer of the same size, so a view
//! needs no step on the tape, and reading or writing a few elements costs only those elements.
//!
//! A step either moves elements, which the sweep undoes itself, or is a primitive with a rule in
//! `stdlib/_derivatives/`. Both are undone with primitives, which an outer call records in its turn.

mod gradients;
mod pullback;
mod record;
mod rules;
mod saved;
mod tape;

pub use pullback::{Pullback, trace};
pub use record::{Effect, Move, record, record_move};
pub use rules::Rule;
pub use saved::keep_saved;
pub use tape::is_traced;
