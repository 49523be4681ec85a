//! How a primitive runs on arrays that are not concrete, and how such an array stands for a scalar.

use smallvec::SmallVec;

use super::{copy, python_value};
use crate::array::{Array, Contents, Layout, Order, Role};
use crate::runtime::{Result, Value, Vm};

/// Makes traced arrays concrete until it is dropped. No script code may run meanwhile.
struct Revealed<'a>(SmallVec<[(&'a Array, Contents); 3]>);

impl Drop for Revealed<'_> {
    fn drop(&mut self) {
        self.0.iter().for_each(|(array, contents)| array.set_contents(*contents));
    }
}

/// Runs `kernel` with the elements of traced `inputs` in reach. What it makes of them is not traced,
/// so the caller must record that, unless its derivative is zero.
pub fn revealing<T>(inputs: &[&Array], kernel: impl FnOnce() -> Result<T>) -> Result<T> {
    let mut revealed = Revealed(Default::default());
    for input in inputs.iter().filter(|input| input.is_traced()) {
        revealed.0.push((input, input.contents()));
        input.set_contents(Contents::Concrete);
    }
    kernel()
}

pub(super) fn has_shape_only(inputs: &[&Array]) -> bool {
    inputs.iter().any(|input| input.contents() == Contents::ShapeOnly)
}

/// A primitive's new array, where some input is not concrete. If one is shape-only, so is the result,
/// with the layout that `rule` gives. Otherwise it is [`revealing`]'s, from the primitive itself.
pub(super) fn opaque_result(
    inputs: &[&Array],
    rule: impl FnOnce() -> crate::budget::Result<Layout>,
    primitive: impl FnOnce() -> Result<Array>,
) -> Result<Array> {
    if has_shape_only(inputs) {
        return Ok(Array::shape_only(inputs[0].context(), rule()?)?);
    }
    revealing(inputs, primitive)
}

/// Writes to `target` with `primitive`, where it or `source` is not concrete. The caller has called
/// `Vm::before_write`. If either is shape-only, the target's elements are unknown from here on.
pub(super) fn opaque_write(target: &Array, sources: &[&Array], primitive: impl FnOnce() -> Result<()>) -> Result<()> {
    let arrays: SmallVec<[&Array; 3]> = sources.iter().copied().chain([target]).collect();
    if has_shape_only(&arrays) {
        target.set_contents(Contents::ShapeOnly);
        return Ok(());
    }
    revealing(&arrays, primitive)
}

pub(super) fn values<const N: usize>(arrays: [&Array; N]) -> [Value; N] {
    arrays.map(|array| Value::Array(array.clone()))
}

/// The element of an array with no axes, as a scalar that nothing else can write to.
#[cold]
pub fn boxed(array: Array, role: Role) -> Result<Array> {
    let scalar = match array.role() {
        own if own == role => return Ok(array),
        _ if array.is_sole_handle() => array,
        _ => copy(&array, array.dtype(), Order::C)?,
    };
    scalar.set_role(role);
    Ok(scalar)
}

/// The plain scalar for a boxed one that is no longer traced. Any other value stays as it is.
pub fn unboxed(vm: &Vm, value: &Value) -> Result<Value> {
    match value {
        Value::Array(array) if array.is_concrete() && array.role() == Role::Scalar => Ok(array.item(0)?.into()),
        Value::Array(array) if array.is_concrete() && array.role() == Role::Number => python_value(vm, array.item(0)?),
        other => Ok(other.copy()),
    }
}

/// The value of a number or an array, off the tape.
pub fn untraced(vm: &Vm, value: &Value) -> Result<Value> {
    let Value::Array(array) = value else { return Ok(value.copy()) };
    revealing(&[array], || match array.is_scalar() {
        true => unboxed(vm, value),
        false => copy(array, array.dtype(), Order::Keep).map(Value::Array),
    })
}
