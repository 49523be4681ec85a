//! Operators, subscripts, attributes and conversions, on any value.

pub mod arithmetic;
pub mod array;
mod attribute;
pub mod batch;
mod column;
mod compare;
pub mod compensated;
mod convert;
pub mod format;
pub mod gradient;
pub mod omitted;
mod operators;
mod subscript;
mod text;

pub use attribute::{
    AttributeCache, attribute_names, delete_attribute, delete_unguarded, get_attribute, set_attribute, set_unguarded,
    try_attribute,
};
pub use compare::{compare, contains, equal, holds, holds_for_others, lazy_compare};
pub use convert::{len, to_bigint, to_complex, to_f64, to_index, to_int, to_plain, truncate, truth, try_index};
#[cfg(feature = "jit")]
pub use operators::{after_left_declined, without_special_methods};
pub use operators::{binary, in_place, lazy_binary, lazy_unary, reflected_pair, unary};
pub use subscript::{
    delete_item, get_entry, get_item, set_item, slice_bounds, slice_of_list, slice_of_text, subscript_keys,
};
pub use text::{MAX_INT_DIGITS, ascii, decimal, exception_text, is_printable, push_escape, repr, str};

/// Sees to all that has yet to read an array which is about to change, but for pending work.
pub fn before_watched_write(vm: &crate::runtime::Vm, target: &crate::array::Array) -> crate::runtime::Result<()> {
    if vm.context.following.is_rehearsing.get() {
        batch::before_write(vm, target)?;
    }
    gradient::keep_saved(vm, target)
}
