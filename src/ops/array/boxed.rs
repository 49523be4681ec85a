//! Scalars that are traced or unknown. Only a buffer can be either, so they are boxed in arrays with no axes.

use super::{copy, python_value, stop_gradient};
use crate::array::{Array, Order, Role, Scalar};
use crate::budget::ensure;
use crate::runtime::{Result, Value, Vm};

/// The element of an array with no axes, as a scalar that nothing else can write to.
#[cold]
pub fn boxed(vm: &Vm, array: Array, role: Role) -> Result<Array> {
    // A `np.str_` is a string, for which no array can stand.
    ensure!(!array.dtype().is_text(), Unknown, "this text is not known");
    let scalar = match array.role() {
        own if own == role => return Ok(array),
        _ if array.is_sole_handle() => array,
        _ => copy(vm, &array, array.dtype(), Order::C)?,
    };
    scalar.set_role(role);
    Ok(scalar)
}

/// The plain scalar for a boxed one that is no longer traced. Any other value stays as it is.
pub fn unboxed(vm: &Vm, value: &Value) -> Result<Value> {
    let Value::Array(array) = value else { return Ok(value.copy()) };
    match array.role() {
        Role::Scalar if let Some(element) = array.try_item()? => super::element_value(vm, element),
        Role::Number if let Some(element) = array.try_item()? => python_value(vm, element),
        _ => Ok(value.copy()),
    }
}

/// The value of a number or an array, off the tape.
pub fn untraced(vm: &Vm, value: &Value) -> Result<Value> {
    let Value::Array(array) = value else { return Ok(value.copy()) };
    let plain = stop_gradient(vm, array)?;
    plain.set_role(array.role());
    unboxed(vm, &Value::Array(plain))
}

/// The element of an array of size 1, for a use that has no gradient, such as a condition.
#[inline]
pub fn untraced_item(vm: &Vm, array: &Array) -> Result<Scalar> {
    match array.try_item()? {
        Some(element) => Ok(element),
        None => Ok(stop_gradient(vm, array)?.item(0)?),
    }
}
