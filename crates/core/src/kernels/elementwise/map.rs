//! Runs an expression into an array.

use std::borrow::Cow;
use std::rc::Rc;

use smallvec::SmallVec;

use super::direct::{self, Input, Sequel};
use super::lanes::{Space, conflicts, transform};
use super::program::{Program, SHORTEST_BLOCK};
use super::scratch::Scratch;
use super::strided::{copy_elements, fill_elements, gather};
use super::{Expr, Operation, SMALL, cast_kernel};
use crate::array::{Array, Context, DType, Layout, Order, Scalar, same_shape};
use crate::budget::Result;
use crate::kernels::parallel::TASK;

/// The expression's value, in a new array whose axes are in the order of its operands'.
pub fn evaluate(context: &Rc<Context>, expr: &Expr) -> Result<Array> {
    if let Some(result) = evaluate_directly(expr)? {
        return Ok(result);
    }
    let result = Array::allocate(context, expr.layout().dense_like(expr.dtype(), Order::Keep)?, false)?;
    store(expr, &result)?;
    Ok(result)
}

/// The value of one short step, with which nothing was fused after all.
fn evaluate_directly(expr: &Expr) -> Result<Option<Array>> {
    fn input(operand: &Expr) -> Option<Input<'_>> {
        match operand {
            Expr::Scalar(scalar) => Some(Input::Scalar(scalar)),
            Expr::Array(watched) => Some(watched.array()).filter(|array| array.ndim() > 0).map(Input::Array),
            Expr::Step(_) => None,
        }
    }
    let Expr::Step(step) = expr else { return Ok(None) };
    let Operation::Ufunc(_, chosen) = step.operation else { return Ok(None) };
    match step.operands.iter().map(input).collect::<Option<SmallVec<[_; 3]>>>() {
        Some(inputs) => direct::apply_to_any(chosen, &inputs, Sequel::None),
        None => Ok(None),
    }
}

/// Casts and broadcasts the expression into `target`. Operands are read as they were before.
pub fn store(expr: &Expr, target: &Array) -> Result<()> {
    let context = target.context();
    let expr = expr.clone().cast(target.dtype())?;
    let (program, mut sources) = Program::storing(&expr, target)?;
    if sources.iter().any(|source| conflicts(source, target)) {
        return store(&Expr::from(&evaluate(context, &expr)?), target);
    }
    let target = turned_forward(target, &mut sources)?;
    let space = Space::new(target.layout(), Order::Keep);
    transform(context, &sources, &target, &space, program.cuts(), || {
        let mut registers = program.registers();
        let program = &program;
        move |blocks: &[&[u8]], out: &mut [u8]| program.run(&mut registers, blocks, out)
    })
}

/// Reverses, in the target and the sources alike, each axis along which most of them run backward.
fn turned_forward<'a>(target: &'a Array, sources: &mut [Array]) -> Result<Cow<'a, Array>> {
    let mut turned = Cow::Borrowed(target);
    for (axis, (size, stride)) in target.layout().axes().enumerate() {
        if stride >= 0 || size < 2 || target.layout().may_overlap_itself() {
            continue;
        }
        // Shapes line up at their ends.
        let own_axis = |source: &Array| {
            (axis + source.ndim()).checked_sub(target.ndim()).filter(|&own| source.shape()[own] == size)
        };
        let direction = |source: &Array| Some(source.layout().strides[own_axis(source)?].signum());
        if sources.iter().filter_map(direction).sum::<isize>() > 0 {
            continue;
        }
        turned = Cow::Owned(turned.view_with(|layout| layout.reverse_axis(axis))?);
        for source in &mut *sources {
            if let Some(own) = own_axis(source) {
                *source = source.view_with(|layout| layout.reverse_axis(own))?;
            }
        }
    }
    Ok(turned)
}

/// Casts and broadcasts `source` into `target`. It is read as it was before.
pub fn store_array(source: &Array, target: &Array) -> Result<()> {
    if source.dtype() == target.dtype() {
        // An array on the target's buffer cannot be borrowed beside it.
        if target.packed_size() < SHORTEST_BLOCK
            && same_shape(source.shape(), target.shape())
            && let Some(elements) = source.try_packed_bytes()
            && let Some(mut out) = target.unwatched_packed_bytes()
        {
            out.copy_from_slice(&elements);
            return Ok(());
        }
        if copy_elements(source, target)? {
            return Ok(());
        }
    } else if source.size() >= SMALL {
        return store(&source.into(), target);
    }
    let apart = copy(source, target.dtype(), Order::Keep)?;
    if copy_elements(&apart, target)? { Ok(()) } else { store(&Expr::from(&apart), target) }
}

/// Repeats `element`, cast, all through `target`.
pub fn fill(element: Scalar, target: &Array) -> Result<()> {
    element.dtype().check_plain_cast(target.dtype())?;
    let element = element.cast(target.dtype());
    if target.packed_size() < SHORTEST_BLOCK / 8
        && let Some(mut out) = target.unwatched_packed_bytes()
    {
        element.fill(&mut out);
        return Ok(());
    }
    if fill_elements(element, target)? { Ok(()) } else { store(&Expr::Scalar(element), target) }
}

pub fn copy(array: &Array, dtype: DType, order: Order) -> Result<Array> {
    let gives_c_order = order == Order::C || array.ndim() <= 1 || (order != Order::Fortran && array.packed_size() > 0);
    let result = match gives_c_order {
        true => Array::dirty(array.context(), dtype, array.shape())?,
        false => Array::allocate(array.context(), array.layout().dense_like(dtype, order)?, false)?,
    };
    copy_to_new(array, &result).map(|()| result)
}

/// Casts and broadcasts `source` into a new array with this dense layout.
pub(super) fn arranged(source: &Array, layout: Layout) -> Result<Array> {
    let result = Array::allocate(source.context(), layout, false)?;
    copy_to_new(source, &result).map(|()| result)
}

/// `result` is dense, and has a buffer of its own.
#[inline(always)]
fn copy_to_new(source: &Array, result: &Array) -> Result<()> {
    let count = result.size();
    let is_alike = count > 0 && source.packed_size() == count && result.packed_size() == count;
    if source.dtype() == result.dtype() {
        if is_alike && count < SHORTEST_BLOCK {
            result.packed_bytes_mut()?.copy_from_slice(&source.packed_bytes()?);
            return Ok(());
        }
        return copy_elements(source, result).map(drop);
    }
    if !(source.dtype().is_plain() && result.dtype().is_plain()) {
        return store(&source.into(), result);
    }
    let kernel = cast_kernel(source.dtype(), result.dtype());
    if is_alike && count < TASK / 2 {
        kernel(&[&source.packed_bytes()?, &[], &[]], &mut result.packed_bytes_mut()?);
    } else if (1..SMALL).contains(&count) {
        let bytes = count * source.dtype().size();
        let mut scratch = Scratch::new(1, bytes);
        let gathered = &mut scratch.all().0[..bytes];
        gather(source, result.layout(), gathered)?;
        kernel(&[gathered, &[], &[]], &mut result.bytes_mut()?);
    } else {
        store(&source.into(), result)?;
    }
    Ok(())
}

/// The array itself if it has this dtype and is C-contiguous, or else such a copy. Kernels that want
/// a plain slice start with this and [`Array::slice`].
#[inline]
pub fn contiguous(array: &Array, dtype: DType) -> Result<Array> {
    if array.dtype() == dtype && array.layout().is_c_contiguous() {
        Ok(array.clone())
    } else {
        copy(array, dtype, Order::C)
    }
}

/// The array itself, or a copy if its buffer is one that no slice may span. For kernels that follow
/// strides through [`Array::elements`].
#[inline]
pub fn without_gaps(array: &Array) -> Result<Cow<'_, Array>> {
    if array.has_gaps() { copy(array, array.dtype(), Order::Keep).map(Cow::Owned) } else { Ok(Cow::Borrowed(array)) }
}
