//! Arr is NumPy's language without Python: the numeric part of Python 3.11, with NumPy built in.
//!
//! ```
//! let mut engine = arrlang::Engine::new();
//! engine.set("scale", 3)?;
//! assert_eq!(engine.eval::<i64>("scale * 2")?, 6);
//! # Ok::<(), arrlang::Error>(())
//! ```
#![warn(missing_docs)]

// Each module uses only those above it. `docs/architecture.md` has the map.
use arrlang_core::{array, budget, formats, kernels, platform};

mod syntax;

mod runtime;

mod ops;

mod eval;

mod library;

#[cfg(feature = "jit")]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command asks for explanations"))]
mod jit;

mod check;

mod engine;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "serde")]
pub use engine::Serde;
pub use engine::{
    AnyArray, AnyView, Arg, Args, Context, Data, Engine, EngineBuilder, Error, ErrorKind, Frame, FromValue, Handle,
    HostFn, InterruptHandle, IntoValue, Number, Object, Param, Raise, Result, Return, Script, TypeBuilder, Usage,
};
pub use {half, miette, ndarray, num_complex};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;
