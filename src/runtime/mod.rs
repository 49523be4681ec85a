//! Values, and what every operation on them needs: classes, errors, calls and the outside world.
//!
//! Invariants:
//! - No container is borrowed while script code runs. Accessors clone values out, so a script that
//!   changes a container from `__eq__` or a sort key cannot cause a panic.
//! - [`Value`] has no `Eq`, `Hash` or `Ord`: those can run script code and fail. See [`Vm::equal`].
//! - Calls into the layers below go through [`Hooks`].

mod builtin;
mod call;
mod class;
mod dict;
mod effects;
mod error;
mod files;
mod frame;
mod function;
mod iter;
mod key;
mod module;
mod object;
mod pending;
mod range;
mod scalar;
mod sequence;
mod set;
mod signature;
mod streams;
mod string;
pub mod types;
mod value;
mod vm;

pub use builtin::{Args, Builtin};
pub use class::{Class, ClassHeader, ClassRef, ExceptionState, Instance, PropertyNames};
pub use dict::{Dict, Hint};
pub use effects::{Effect, Effects};
pub use error::{Error, Raised, Result, Routine, Site, did_you_mean};
pub use files::{Files, Grant, Mode, Right, Sink, Stoppable, Ticket, read_all};
pub use frame::{Eval, Flow, Frame, Node, Resume, Suspension, with_slots};
pub use function::{Code, Function, Method, Variable};
pub use iter::{DictPart, Iter};
pub use module::{Dialect, Importer, Module};
pub use object::{Native, Object};
pub use pending::Pending;
pub use range::{Range, Slice};
pub use sequence::{List, Tuple};
pub use set::Set;
pub use signature::Parameters;
pub use streams::{Stream, Streams};
pub use string::Str;
pub use types::Type;
pub use value::Value;
pub use vm::{Hooks, Vm};
