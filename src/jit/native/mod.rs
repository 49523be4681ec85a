//! What native code runs on, and the calls that it makes. All of the compiler's `unsafe` is in here.
//!
//! What is trusted is the code that `emit/` makes. Its invariants:
//! - Each register always holds a valid value, which it owns. One that is not in use owns nothing. Only the cells
//!   of a call that the code makes of itself are lent, until that call returns or leaves.
//! - Anything that the code has only borrowed is put in a register before its lender can be dropped or changed.
//! - Each word that it passes here is what the receiver's `Safety` section asks for.
#![allow(unsafe_code)]

pub mod helpers;
mod recipe;
mod stack;
pub mod strips;
mod version;

pub use recipe::{Home, Part, Recipe};
pub use stack::{ROOM_FOR_CALLEES, Stack};
pub use strips::Scratch;
pub use version::{Departure, Exit, Inlined, Outcome, Status, Tables, Version};
