//! Values, and what every operation on them needs: classes, errors, calls and the outside world.
//!
//! Invariants:
//! - No container is borrowed while script code runs. Accessors clone values out, so a script that
//!   changes a container from `__eq__` or a sort key cannot cause a panic.
//! - [`Value`] has no `Eq`, `Hash` or `Ord`: those can run script code and fail. See [`Vm::equal`].
//! - Calls into the layers below go through [`Hooks`].

#[cfg(feature = "jit")]
pub mod anatomy;
mod builtin;
mod bytes;
mod call;
mod class;
mod class_ref;
mod deque;
mod dict;
mod effects;
mod error;
mod files;
mod frame;
mod function;
mod gpu;
mod instance;
mod iter;
mod key;
mod module;
mod object;
mod pending;
mod range;
mod scalar;
mod sequence;
mod set;
mod sharing;
mod signature;
mod special;
mod spelling;
mod streams;
mod string;
pub mod types;
mod value;
mod vm;

pub use builtin::{Args, Builtin, PreparedCall};
pub use bytes::{BUFFER_ERROR, BYTEARRAY, BYTES, Bytes};
pub use class::{Class, ClassHeader};
pub use class_ref::ClassRef;
pub use deque::Deque;
pub use dict::{Dict, Hint};
pub use effects::{Effect, Effects};
pub use error::{Error, Raised, Result, Routine, Site};
pub use files::{Files, Grant, Mode, Right, Sink, Stoppable, Ticket, read_all};
pub use frame::{Eval, Flow, Fold, Frame, Node, Resume, Suspension, on_stack, with_slots};
pub use function::{Code, Definition, Function, Method, Variable};
pub use gpu::{Gpu, GpuAccess, OpenGpu};
pub use instance::{ExceptionState, Instance};
pub use iter::{DictPart, Iter};
pub use key::{plain_order, plainly_among};
pub use module::{Dialect, Importer, Module};
pub use object::{Native, Object};
pub use pending::Pending;
pub use range::{Range, Slice};
pub use sequence::{List, Tuple};
pub use set::Set;
use sharing::{ValueCell, copy_at, on_heap};
pub use signature::{Parameters, Placement};
use special::NativeSpecials;
pub use special::Special;
pub use spelling::did_you_mean;
pub use streams::{Stream, Streams};
pub use string::{Str, hash_text};
pub use types::Type;
pub use value::Value;
pub use vm::{Hooks, Vm};
