//! The cast and copy-into primitives.

use super::opaque::{opaque_result, opaque_write};
use super::{Operand, to_array, to_scalar};
use crate::array::{Array, DType, Element, Order, same_shape, show_shape};
use crate::budget::{bail, ensure};
use crate::kernels::elementwise::{self, Expr, SMALL};
use crate::kernels::parallel::{TASK, for_each_piece};
use crate::kernels::simd::vectorized;
use crate::ops::arithmetic::is_number;
use crate::ops::gradient::{Effect, Region, record_move};
use crate::runtime::{Result, Value, Vm};

/// A new array with the same elements.
pub fn copy(array: &Array, dtype: DType, order: Order) -> Result<Array> {
    let run = || Ok(elementwise::copy(array, dtype, order)?);
    if array.is_concrete() {
        return run();
    }
    let result = opaque_result(&[array], || array.layout().dense_like(dtype, order), run)?;
    record_copy(Some(array), &result).map(|()| result)
}

fn record_copy(source: Option<&Array>, target: &Array) -> Result<()> {
    let whole = |array: &Array| Region::Strided(array.layout().clone());
    record_move(source.map(|source| (source, whole(source))), target, whole(target), Effect::Replace)
}

/// The array itself if it has this dtype, or else a copy that does.
#[inline]
pub fn cast(array: &Array, dtype: DType) -> Result<Array> {
    if array.dtype() == dtype { Ok(array.clone()) } else { copy(array, dtype, Order::Keep) }
}

/// The array itself if it has this dtype and is C-contiguous, or else such a copy.
pub fn contiguous(array: &Array, dtype: DType) -> Result<Array> {
    if array.dtype() == dtype && array.layout().is_c_contiguous() {
        Ok(array.clone())
    } else {
        copy(array, dtype, Order::C)
    }
}

/// What an assignment into an array of `dtype` stores.
pub(super) fn assigned_operand(vm: &Vm, value: Value, dtype: DType) -> Result<Operand> {
    if super::is_numeric(&value) || is_number(&value) {
        Operand::new(vm, &value)
    } else {
        to_array(vm, &value, Some(dtype)).map(Operand::Array)
    }
}

/// `target[...] = value`.
pub fn assign(vm: &Vm, target: &Array, value: Value) -> Result<()> {
    if value.as_scalar().is_some() {
        return copy_into(vm, target, &Operand::Scalar(to_scalar(vm, &value, target.dtype())?));
    }
    let is_sequence = matches!(value, Value::List(_) | Value::Tuple(_));
    let source = assigned_operand(vm, value, target.dtype())?;
    ensure!(
        !is_sequence || source.ndim() <= target.ndim(),
        Value,
        "a sequence nested {} deep does not fit shape {}",
        source.ndim(),
        show_shape(target.shape())
    );
    copy_into(vm, target, &source)
}

/// `source` without the leading axes of size 1 that `shape` has no room for. Fails unless it then broadcasts.
pub(super) fn fitted(vm: &Vm, source: &Operand, shape: &[usize]) -> Result<Option<Array>> {
    if source.ndim() == 0 {
        return Ok(None);
    }
    let mut layout = source.layout().into_owned();
    let extra =
        layout.shape.iter().take(layout.ndim().saturating_sub(shape.len())).take_while(|&&size| size == 1).count();
    (0..extra).for_each(|_| layout.select(0, 0));
    if layout.broadcast(shape).is_err() {
        bail!(
            Value,
            "could not broadcast a value of shape {} into shape {}",
            show_shape(&source.layout().shape),
            show_shape(shape)
        );
    }
    if extra == 0 {
        return Ok(None);
    }
    Ok(Some(source.clone().into_array(vm)?.view_with(|layout| (0..extra).for_each(|_| layout.select(0, 0)))?))
}

/// Broadcasts and casts `source` into `target`, reading it as it was before. Any cast is allowed.
pub fn copy_into(vm: &Vm, target: &Array, source: &Operand) -> Result<()> {
    ensure!(target.is_writable(), Value, "this array is read-only");
    if let Operand::Array(source) = source
        && source.shares_buffer(target)
        && source.layout() == target.layout()
    {
        return Ok(());
    }
    vm.before_write(target)?;
    if target.is_concrete() && source.opaque().is_none() {
        return store(vm, target, source);
    }
    fitted(vm, source, target.shape())?;
    opaque_write(target, source.opaque().as_slice(), || store(vm, target, source))?;
    record_copy(source.opaque(), target)
}

#[inline]
fn store(vm: &Vm, target: &Array, source: &Operand) -> Result<()> {
    let is_short = (1..TASK).contains(&target.packed_size());
    if let Operand::Weak(_) | Operand::Scalar(_) = source
        && is_short
        && let Some(element) = source.scalar(vm, target.dtype())?
    {
        element.fill(&mut target.packed_bytes_mut()?);
        return Ok(());
    }
    let trimmed = if same_shape(source.shape(), target.shape()) { None } else { fitted(vm, source, target.shape())? };
    let is_small = (1..SMALL).contains(&target.size());
    let work = match (trimmed, source) {
        (Some(trimmed), _) => Expr::from(&trimmed),
        (None, Operand::Array(array)) if is_small || (is_short && is_plain_copy(array, target)) => {
            return Ok(elementwise::store_directly(array, target)?);
        }
        (None, _) if is_small && let Some(element) = source.scalar(vm, target.dtype())? => {
            return Ok(elementwise::store_directly(&Array::from_scalar(&vm.context, element)?, target)?);
        }
        (None, _) => source.expr(vm, target.dtype())?,
    };
    Ok(elementwise::store(&work, target)?)
}

fn is_plain_copy(source: &Array, target: &Array) -> bool {
    (source.packed_size(), source.dtype()) == (target.packed_size(), target.dtype()) && !source.shares_buffer(target)
}

/// A new array of one axis, whose elements are a function of their index.
pub fn generate<T: Element>(vm: &Vm, len: usize, element: impl Fn(usize) -> T + Sync + Copy) -> Result<Array> {
    Ok(Array::build(&vm.context, &[len], |out| {
        for_each_piece(&vm.context, out, TASK, |first, out| {
            vectorized!({
                // `move` copies the function and `first` into the loop, where references would stop vectorisation.
                out.iter_mut().enumerate().for_each(move |(at, out)| *out = element(first + at))
            })
        })
    })?)
}
