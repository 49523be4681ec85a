//! What an array is: a dtype, a layout and a shared buffer. There are no loops over elements here.
//!
//! Invariant: every element that an [`Array`]'s layout names lies inside its buffer.

mod access;
mod buffer;
mod context;
mod dtype;
mod element;
mod followers;
mod footprint;
mod handle;
mod kept;
mod layout;
mod loan;
mod pin;
mod promotion;
mod resident;
pub mod rules;
mod scalar;
mod subscript;
mod texts;
mod time;
mod views;

pub use buffer::{Contents, Watch};
pub use context::Context;
pub use dtype::{DType, Kind};
pub use element::with_element;
pub use element::{Bool, Element, Wide};
pub use followers::{Followers, Following, Look};
pub use half::f16 as F16;
pub use handle::{Array, Role, WeakArray};
pub use layout::{Dims, FEW_AXES, Layout, MAX_DIMS, Order, Strides, per_axis, same_shape, show_shape};
pub use loan::{Loan, Readable, Writable};
pub use pin::Pin;
pub use promotion::{Casting, OperandType, result_type};
pub use resident::{Initial, Placement, Placing, Remote, Side, can_reside};
pub use scalar::{Raw, Scalar};
pub use subscript::Subscript;
pub use texts::{TextId, TextWriter, Texts, fitted_text};
pub use time::{Moment, NAT, Rescaling, Unit};
pub use views::{SliceRange, resolve_slice};
