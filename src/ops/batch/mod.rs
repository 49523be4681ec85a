//! `vmap`: one example runs while its primitives are noted, and those are then repeated on all the examples at once.
//!
//! The first run is a *rehearsal*. In it a buffer is *mapped* if its elements come from the example, and a primitive
//! that takes a mapped buffer is a step of the *script*. A *replay* gives each mapped buffer a leading axis, and runs
//! each step's batching rule.
//!
//! Anything else that reads a mapped buffer, as a condition does, leaves a *guard*: the script holds only for examples
//! that have the same elements there. What cannot be repeated at all, such as a random draw, *abandons* the rehearsal.
//! That then goes on as the first turn of a plain loop, so no effect comes twice or out of order.

mod rehearsal;
mod replay;
mod rule;
mod script;

pub use rehearsal::{Rehearsed, abandon, abandon_within, before_effect, before_write, lend_part, rehearse, start_step};
pub use replay::Replayed;
pub use rule::{Batch, Batching};
pub use script::Script;

use crate::array::Array;

/// Whether the array's elements differ between the examples of a `vmap` that is rehearsing.
#[inline]
pub fn is_mapped(array: &Array) -> bool {
    array.followers().maps != 0
}
