//! Elements beyond the plain numbers that kernels compute on: dates, spans, text, and numbers with swapped bytes.
//!
//! The primitives that only move elements take these as they are. For the others they become integers that stand for
//! them, and the result gets its dtype back. No shortcut takes them, and a numeric kernel refuses to cast them, so
//! what is not listed here is a `TypeError`.

mod element;
mod order;
mod recast;
mod text;
mod time;

pub use element::{element_value, natural_time, python_time, to_text_or_time};
pub(super) use element::{python_text_or_time, text_of};
pub(super) use order::{order_keys, search, sorted};
pub use recast::{convert, filled_in};
pub use text::factors;
pub(super) use time::{closed_ufunc, on_counts};

use super::{Operand, apply};
use crate::array::rules::Typing;
use crate::array::{Array, DType, Layout, Scalar};
use crate::budget::{bail, ensure};
use crate::kernels::ufuncs::Ufunc;
use crate::runtime::{Result, Vm};

/// A ufunc of operands that are not all plain.
#[cold]
pub(super) fn apply_ufunc(vm: &Vm, ufunc: &'static Ufunc, operands: &[Operand]) -> Result<Operand> {
    let is_truth = |number: usize| ufunc.typing == Typing::Logical || (ufunc.typing == Typing::Select && number == 0);
    let plainer = |(number, operand): (usize, &Operand)| match operand.dtype() {
        dtype if dtype.is_plain() => Ok(operand.clone()),
        _ if is_truth(number) => operand.cast(vm, DType::Bool),
        dtype => operand.cast(vm, dtype.native()),
    };
    let operands = operands.iter().enumerate().map(plainer).collect::<Result<Vec<_>>>()?;
    let result = match &operands[..] {
        _ if operands.iter().all(|operand| operand.dtype().is_plain()) => Some(apply(vm, ufunc, &operands)?),
        [condition, a, b] => Some(select(vm, ufunc, condition, [a, b])?),
        [a, b] if a.dtype().is_text() && b.dtype().is_text() => text::of_two(vm, ufunc, [a, b])?,
        [a, b] => time::of_two(vm, ufunc, [a, b])?,
        [x] => time::of_one(vm, ufunc, x)?,
        _ => None,
    };
    let Some(result) = result else {
        let dtypes: Vec<String> = operands.iter().map(|operand| operand.dtype().to_string()).collect();
        bail!(Type, "{} is not defined for {}", ufunc.name, dtypes.join(" and "))
    };
    Ok(result)
}

/// Whether elements of these dtypes can be equal. NumPy's `==` calls all others unequal, where its ufunc fails.
pub(super) fn are_comparable(a: DType, b: DType) -> bool {
    match (a.is_number(), b.is_number()) {
        (true, true) => true,
        (false, false) => a.kind() == b.kind(),
        _ => time::as_time(a).kind() == time::as_time(b).kind(),
    }
}

fn select(vm: &Vm, ufunc: &'static Ufunc, condition: &Operand, choices: [&Operand; 2]) -> Result<Operand> {
    let dtype = choices[0].dtype().common_with(choices[1].dtype())?;
    let is_python_number = |choice: &&Operand| choice.operand_type().weak;
    ensure!(!(dtype.is_text() && choices.iter().any(is_python_number)), Type, "text and a number have no common dtype");
    let [a, b] = choices.map(|choice| stored(vm, choice, dtype));
    labelled(vm, apply(vm, ufunc, &[condition.clone(), a?, b?])?, dtype)
}

/// The same elements, seen as the integers that they are stored as.
pub(super) fn stored_view(array: &Array) -> Result<Array> {
    Ok(array.view(Layout { dtype: array.dtype().stored_as(), ..array.layout().clone() })?)
}

/// The integers that stand for an operand's elements once they have `dtype`.
pub(super) fn stored(vm: &Vm, operand: &Operand, dtype: DType) -> Result<Operand> {
    Ok(match operand.convert(vm, dtype)? {
        Operand::Scalar(element) => Operand::Scalar(Scalar::from_raw(dtype.stored_as(), element.raw())),
        other => Operand::Array(stored_view(&other.into_array(vm)?)?),
    })
}

/// Gives `dtype` to a new result of such integers.
fn labelled(vm: &Vm, result: Operand, dtype: DType) -> Result<Operand> {
    match result {
        Operand::Scalar(count) if dtype.is_time() => Ok(Operand::Scalar(Scalar::from_raw(dtype, count.raw()))),
        _ => Operand::result(vm, result.into_array(vm)?.relabelled(dtype)?),
    }
}
