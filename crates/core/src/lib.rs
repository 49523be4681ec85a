//! What the language [Arr](https://docs.rs/arrlang) stands on: the platform, budgets, arrays, kernels and file formats.
//!
//! This crate knows no script value. It is apart from `arrlang` so that a change to the language compiles no kernel,
//! and it promises no stable interface: depend on `arrlang`.

// Each module uses only those above it. `docs/architecture.md` has the map.
pub mod platform;

pub mod budget;

pub mod array;

pub mod kernels;

pub mod formats;
