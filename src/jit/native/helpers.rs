//! Short calls that native code makes. None runs a script's code or raises an error: one that cannot do its work says
//! so, with nothing changed, and the operation is then left to its node.
//!
//! # Safety
//! A tag and a payload are the words of a value that is alive throughout the call, and a lone payload is that of the
//! variant that its name says.

pub use super::version::{finish_own_call, follow_recipe, run_node};
use crate::array::rules::from_either_end;
use crate::array::{DType, Raw, Scalar};
use crate::budget::Budget;
use crate::kernels::math::float_divmod;
use crate::kernels::ufuncs::Loop;
use crate::library::plain::Draw;
use crate::runtime::anatomy::tag;
use crate::runtime::{Dict, Special, Value, Vm};

/// What [`find_entry`] gives in place of an address.
pub const MISSING: u64 = 0;
pub const UNDECIDED: u64 = 1;

macro_rules! lend {
    ($($name:pat = ($tag:expr, $payload:expr)),+; $otherwise:stmt) => {$(
        // SAFETY: the promise that the module's documentation asks of callers.
        let lent = unsafe { Value::lent($tag, $payload) };
        #[allow(irrefutable_let_patterns, reason = "some callers take any value")]
        let $name = &*lent else { $otherwise };
    )+};
}

pub extern "C" fn renew_steps(budget: &Budget) {
    budget.renew_steps();
}

/// Empties a home.
pub extern "C" fn release(home: &mut Value) {
    home.set(Value::Unbound);
}

pub unsafe extern "C" fn pin(array: u64) {
    lend!(Value::Array(array) = (tag::ARRAY, array); return);
    array.pinned();
}

/// Draws with finite parameters, from a generator or from a method that is bound to one. It gives NaN if it does not.
pub unsafe extern "C" fn draw(vm: &Vm, draw: &Draw, tag: u64, generator: u64, first: f64, second: f64) -> f64 {
    lend!(generator = (tag, generator); return f64::NAN);
    if vm.before_effect().is_err() {
        return f64::NAN;
    }
    (draw.run)(vm, if let Value::Method(bound) = generator { &bound.receiver } else { generator }, [first, second])
        .unwrap_or(f64::NAN)
}

pub unsafe extern "C" fn push(list: u64, tag: u64, payload: u64) -> u64 {
    lend!(Value::List(list) = (tag::LIST, list), item = (tag, payload); return 0);
    list.push(item.copy()).is_ok().into()
}

pub unsafe extern "C" fn pop(list: u64, out: &mut Value) -> u64 {
    lend!(Value::List(list) = (tag::LIST, list); return 0);
    list.pop().map(|item| out.set(item)).is_some().into()
}

/// The second word of the engine's own string for a character of an ASCII text, or 0.
pub unsafe extern "C" fn character(vm: &Vm, text: u64, index: isize) -> u64 {
    lend!(Value::Str(text) = (tag::STR, text); return 0);
    let at = from_either_end(index, text.len()).filter(|_| text.is_ascii());
    at.and_then(|at| vm.character(text.as_bytes()[at].into()).ok()).map_or(0, |kept| Value::Str(kept).payload())
}

/// The index is in range.
pub unsafe extern "C" fn set_item(list: u64, index: usize, tag: u64, payload: u64) {
    lend!(Value::List(list) = (tag::LIST, list), item = (tag, payload); return);
    list.set(index, item.copy());
}

pub unsafe extern "C" fn set_field(instance: u64, place: usize, tag: u64, payload: u64) -> u64 {
    lend!(Value::Instance(instance) = (tag::INSTANCE, instance), value = (tag, payload); return 0);
    instance.set_field(place, value.copy()).is_none().into()
}

pub unsafe extern "C" fn set_cell(cell: u64, tag: u64, payload: u64) {
    lend!(Value::Cell(cell) = (tag::CELL, cell), value = (tag, payload); return);
    cell.set(value.copy());
}

/// The table of a dict, or of an instance that leaves this method to the dict that it derives from.
fn entries(owner: &Value, special: Special) -> Option<&Dict> {
    match owner {
        Value::Dict(dict) => Some(dict),
        _ => owner.entries_for(special).map(|dict| &**dict),
    }
}

/// The address of the value under a key, which lasts until the table changes.
pub unsafe extern "C" fn find_entry(owner_tag: u64, owner: u64, tag: u64, payload: u64) -> u64 {
    lend!(owner = (owner_tag, owner), key = (tag, payload); return UNDECIDED);
    match entries(owner, Special::GetItem).and_then(|dict| dict.plain_place(key)) {
        Some(Some(value)) => value.expose_provenance() as u64,
        Some(None) => MISSING,
        None => UNDECIDED,
    }
}

/// 0 or 1, or 2 if that is not decided.
pub unsafe extern "C" fn contains(owner_tag: u64, owner: u64, tag: u64, payload: u64) -> u64 {
    lend!(owner = (owner_tag, owner), key = (tag, payload); return 2);
    let table = if let Value::Set(set) = owner { Some(set.table()) } else { entries(owner, Special::Contains) };
    table.and_then(|table| table.plain_place(key)).map_or(2, |place| place.is_some().into())
}

pub unsafe extern "C" fn set_entry(owner_tag: u64, owner: u64, key_tag: u64, key: u64, tag: u64, payload: u64) -> u64 {
    lend!(owner = (owner_tag, owner), key = (key_tag, key), value = (tag, payload); return 0);
    entries(owner, Special::SetItem).is_some_and(|dict| dict.insert_plain(key, value)).into()
}

pub unsafe extern "C" fn add_to_set(set: u64, tag: u64, payload: u64) -> u64 {
    lend!(Value::Set(set) = (tag::SET, set), item = (tag, payload); return 0);
    set.table().plain_place(item).is_some_and(|place| place.is_some() || set.add_missing(item).is_ok()).into()
}

pub unsafe extern "C" fn remove_from_set(set: u64, tag: u64, payload: u64) -> u64 {
    lend!(Value::Set(set) = (tag::SET, set), item = (tag, payload); return 0);
    set.table().remove_plain(item).into()
}

/// Of a string, a dict or a set.
pub unsafe extern "C" fn len(tag: u64, payload: u64) -> usize {
    lend!(value = (tag, payload); return 0);
    match value {
        Value::Str(text) => text.char_count(),
        Value::Dict(dict) => dict.len(),
        Value::Set(set) => set.len(),
        _ => 0,
    }
}

pub unsafe extern "C" fn texts_equal(left: u64, right: u64) -> u64 {
    lend!(Value::Str(left) = (tag::STR, left), Value::Str(right) = (tag::STR, right); return 0);
    (left == right).into()
}

/// An element in two words. A narrow integer fills the first with its sign.
fn raw(dtype: DType, low: u64, high: u64) -> Raw {
    Raw::of([low & u64::MAX >> (64 - 8 * dtype.size().min(8)), high])
}

/// A ufunc on one element, or two. It gives the first word of the result, and puts the second in `high`.
pub extern "C" fn on_elements(chosen: &Loop, a: u64, a_high: u64, b: u64, b_high: u64, high: &mut u64) -> u64 {
    let [first, second, _] = chosen.signature.inputs;
    let low;
    [low, *high] = (chosen.on_elements)(raw(first, a, a_high), raw(second, b, b_high), Raw::default()).get();
    low
}

pub extern "C" fn cast(from: usize, to: usize, low: u64, high: u64, result_high: &mut u64) -> u64 {
    let (from, result_low) = (DType::ALL[from], &mut 0);
    [*result_low, *result_high] = Scalar::from_raw(from, raw(from, low, high)).cast(DType::ALL[to]).raw().get();
    *result_low
}

pub extern "C" fn unary(function: &fn(f64) -> f64, x: f64) -> f64 {
    function(x)
}

pub extern "C" fn binary(function: &fn(f64, f64) -> f64, x: f64, y: f64) -> f64 {
    function(x, y)
}

/// The tree's own functions for Python's floats, where they do not raise.
pub static POWER: fn(f64, f64) -> f64 =
    |base, exponent| if exponent == 2.0 { base * base } else { base.powf(exponent) };
pub static QUOTIENT: fn(f64, f64) -> f64 = |a, b| float_divmod(a, b).0;
pub static REMAINDER: fn(f64, f64) -> f64 = |a, b| float_divmod(a, b).1;
pub static COMPLEX_SIZE: fn(f64, f64) -> f64 = |re, im| num_complex::Complex64::new(re, im).norm();
