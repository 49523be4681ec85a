//! Differentiation, on one tape for all the calls of `grad` and `jvp` that are running. Reverse mode sweeps a call's
//! steps backwards, and forward mode sweeps the same steps forwards.
//!
//! What is traced is a buffer, not an array. Its gradient or tangent is a buffer of the same size, so a view
//! needs no step on the tape, and reading or writing a few elements costs only those elements.
//!
//! A step either moves elements, which a sweep follows itself, or is a primitive with a rule in
//! `stdlib/_derivatives/`. Both are swept with primitives, which an outer call or `vmap` records in its turn.

mod backward;
mod by_id;
mod custom;
mod forward;
mod gradients;
mod record;
mod recording;
mod rules;
mod saved;
mod shortcuts;
mod step;
mod tape;

pub use custom::{CustomRun, with_custom_rule};
pub use forward::{keep_up, push_along};
pub use record::{Effect, Move, mask_gradient, record, record_join, record_move};
pub use recording::{Recording, trace};
pub use rules::Rule;
pub use saved::{Kept, keep, keep_saved};
pub use shortcuts::{arithmetic, read_element, total};
pub use tape::{is_traced, running_calls};
