//! All that Arr asks of the system that it runs on: a stack, clocks, entropy, threads, memory maps and files.
//!
//! A port to another system changes this folder alone, and `tests/layers.rs` holds the other layers to that. What is
//! here decides nothing: how much to take, and what a script may do, is for the callers to say.

pub mod clock;
pub mod code;
pub mod entropy;
pub mod files;
pub mod memory;
#[cfg_attr(miri, path = "stack_in_miri.rs")]
pub mod stack;
pub mod threads;
