//! Runs an expression into an array.

use std::borrow::Cow;
use std::rc::Rc;

use super::lanes::{Space, conflicts, transform};
use super::program::Program;
use super::{Expr, SMALL, spread};
use crate::array::{Array, Context, DType, Order};
use crate::budget::Result;
use crate::kernels::parallel::TASK;

/// The expression's value, in a new array whose axes are in the order of its operands'.
pub fn evaluate(context: &Rc<Context>, expr: &Expr) -> Result<Array> {
    let result = Array::allocate(context, expr.layout().dense_like(expr.dtype(), Order::Keep)?, false)?;
    store(expr, &result)?;
    Ok(result)
}

/// Casts and broadcasts the expression into `target`. Operands are read as they were before.
pub fn store(expr: &Expr, target: &Array) -> Result<()> {
    let context = target.context();
    let layout = target.layout();
    let expr = expr.clone().cast(target.dtype())?;
    let (program, sources) = Program::new(&expr, layout.size())?;
    if sources.iter().any(|source| conflicts(source, target)) {
        return store(&Expr::from(&evaluate(context, &expr)?), target);
    }
    let space = Space::new(layout, Order::Keep);
    transform(context, &sources, target, &space, program.cuts(), || {
        let mut registers = program.registers();
        let program = &program;
        move |blocks: &[&[u8]], out: &mut [u8]| program.run(&mut registers, blocks, out)
    })
}

pub fn copy(array: &Array, dtype: DType, order: Order) -> Result<Array> {
    let is_packed = array.packed_size() > 0;
    let gives_c_order = order == Order::C || array.ndim() <= 1 || (order != Order::Fortran && is_packed);
    let worth_a_program = if is_packed { TASK } else { SMALL };
    if gives_c_order && (1..worth_a_program).contains(&array.size()) {
        return spread(array, array.shape(), dtype);
    }
    let result = Array::allocate(array.context(), array.layout().dense_like(dtype, order)?, false)?;
    store(&array.into(), &result).map(|()| result)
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
