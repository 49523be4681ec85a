//! The primitives that copy: into a new array, as another dtype, off the tape, and into a target.

use super::convert::scalar_to_check;
use super::element::quick_element;
use super::primitive::{Accelerator, Batching, Derivative, Move, Primitive, Target, bind, unless_declined};
use super::{Operand, to_array, to_scalar};
use crate::array::rules::broadcasts_to;
use crate::array::{Array, DType, Element, Layout, Order, Scalar, same_shape, show_shape};
use crate::budget::{bail, ensure};
use crate::kernels::accelerator;
use crate::kernels::elementwise::{self, Expr, direct::UNFUSED_BYTES};
use crate::kernels::parallel::{TASK, for_each_piece};
use crate::kernels::simd::vectorized;
use crate::ops::arithmetic::is_number;
use crate::runtime::{Result, Value, Vm};

/// A new array with the same elements.
pub fn copy(vm: &Vm, array: &Array, dtype: DType, order: Order) -> Result<Array> {
    bind(vm, &NewCopy { dtype, order, passes_gradients: true }, array)
}

/// A new array with the same elements, which are not traced.
pub fn stop_gradient(vm: &Vm, array: &Array) -> Result<Array> {
    bind(vm, &NewCopy { dtype: array.dtype(), order: Order::Keep, passes_gradients: false }, array)
}

struct NewCopy {
    dtype: DType,
    order: Order,
    passes_gradients: bool,
}

impl Primitive for NewCopy {
    type Inputs<'a> = &'a Array;
    type Output = Array;

    fn rule(&self, _vm: &Vm, array: &Array) -> Result<Layout> {
        array.dtype().check_plain_cast(self.dtype)?;
        Ok(array.layout().dense_like(self.dtype, self.order)?)
    }

    fn kernel(&self, _vm: &Vm, array: &Array) -> Result<Array> {
        Ok(elementwise::copy(array, self.dtype, self.order)?)
    }

    fn on_gpu(&self, vm: &Vm, gpu: &dyn Accelerator, array: &Array) -> Result<Option<Array>> {
        if !(array.dtype().is_plain() && self.dtype.is_plain()) {
            return Ok(None);
        }
        let result = Array::on_gpu(&vm.context, self.rule(vm, array)?, false)?;
        Ok(unless_declined(gpu.store(&Expr::from(array).cast(self.dtype)?, &result))?.map(|()| result))
    }

    fn derivative(&self, _vm: &Vm, _: &Array) -> Result<Derivative<Array>> {
        Ok(if self.passes_gradients { Derivative::Move(Move::Copy) } else { Derivative::Zero })
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let own = Self { order: Order::C, ..*self };
        Ok(Batching::new(move |vm, batch| bind(vm, &own, &batch.array(vm, 0)?)))
    }
}

/// The array itself if it has this dtype, or else a copy that does.
#[inline]
pub fn cast(vm: &Vm, array: &Array, dtype: DType) -> Result<Array> {
    if array.dtype() == dtype { Ok(array.clone()) } else { copy(vm, array, dtype, Order::Keep) }
}

/// The array itself if it has this dtype and is C-contiguous, or else such a copy.
pub fn contiguous(vm: &Vm, array: &Array, dtype: DType) -> Result<Array> {
    if array.dtype() == dtype && array.layout().is_c_contiguous() {
        Ok(array.clone())
    } else {
        copy(vm, array, dtype, Order::C)
    }
}

/// A cast to another dtype that, on a large array, waits to be fused.
pub(super) struct Cast(pub DType);

impl Primitive for Cast {
    type Inputs<'a> = &'a Array;
    type Output = Operand;

    fn rule(&self, _vm: &Vm, array: &Array) -> Result<Layout> {
        Ok(array.layout().dense_like(self.0, Order::Keep)?)
    }

    fn kernel(&self, vm: &Vm, array: &Array) -> Result<Operand> {
        if array.size().saturating_mul(array.dtype().size().max(self.0.size()).min(8)) < UNFUSED_BYTES {
            return Operand::result(vm, elementwise::copy(array, self.0, Order::Keep)?);
        }
        Operand::from_work(vm, Expr::from(array).cast(self.0)?)
    }

    fn on_gpu(&self, vm: &Vm, _gpu: &dyn Accelerator, array: &Array) -> Result<Option<Operand>> {
        (array.ndim() > 0).then(|| Operand::from_work(vm, Expr::from(array).cast(self.0)?)).transpose()
    }

    fn derivative(&self, _vm: &Vm, _: &Array) -> Result<Derivative<Operand>> {
        Ok(Derivative::Move(Move::Copy))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let dtype = self.0;
        Ok(Batching::new(move |vm, batch| batch.operand(0).cast(vm, dtype)))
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
    if let Value::Array(source) = &value
        && source.ndim() > 0
        && same_shape(source.shape(), target.shape())
        && source.dtype().casts_plainly_to(target.dtype())
        && !source.shares_buffer(target)
        && source.is_in_reach()
        && target.is_free_to_write()
    {
        return Ok(elementwise::store_array(source, target)?);
    }
    if let Some(element) = quick_element(&value, target.dtype()).filter(|_| target.is_free_to_write()) {
        return Ok(elementwise::fill(element, target)?);
    }
    let value = scalar_to_check(vm, &value, target.dtype())?.unwrap_or(value);
    if value.as_scalar().is_some() {
        return copy_into(vm, target, Operand::Scalar(to_scalar(vm, &value, target.dtype())?));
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
    copy_into(vm, target, source)
}

/// `source` without the leading axes of size 1 that `shape` has no room for. Fails unless it then broadcasts.
pub(super) fn fitted(vm: &Vm, source: &Operand, shape: &[usize]) -> Result<Option<Array>> {
    if broadcasts_to(source.shape(), shape) {
        return Ok(None);
    }
    let mut layout = source.layout().into_owned();
    let leading = &layout.shape[..layout.ndim().saturating_sub(shape.len())];
    let extra = leading.iter().take_while(|&&size| size == 1).count();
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
pub fn copy_into(vm: &Vm, target: &Array, source: Operand) -> Result<()> {
    ensure!(target.is_writable(), Value, "this array is read-only");
    let source =
        if source.dtype().casts_plainly_to(target.dtype()) { source } else { source.convert(vm, target.dtype())? };
    match &source {
        Operand::Array(array) if array.shares_buffer(target) && array.layout() == target.layout() => return Ok(()),
        Operand::Pending(work) => work.claim_for_store(),
        _ => {}
    }
    bind(vm, &Store, (Target(target), &source))
}

/// Copies a finished result to `out`, if there is one, and gives whichever holds it. The shapes must be equal.
#[inline]
pub fn store_result(vm: &Vm, result: Operand, out: Option<&Array>) -> Result<Operand> {
    let Some(out) = out else { return Ok(result) };
    ensure!(
        out.shape() == result.shape(),
        Value,
        "out has shape {}, but the result has shape {}",
        show_shape(out.shape()),
        show_shape(result.shape())
    );
    copy_into(vm, out, result)?;
    Ok(out.into())
}

struct Store;

impl Primitive for Store {
    type Inputs<'a> = (Target<'a>, &'a Operand);
    type Output = ();

    fn rule(&self, vm: &Vm, (Target(target), source): Self::Inputs<'_>) -> Result<()> {
        fitted(vm, source, target.shape()).map(drop)
    }

    #[inline]
    fn kernel(&self, vm: &Vm, (Target(target), source): Self::Inputs<'_>) -> Result<()> {
        if let Some(element) = source.scalar(vm, target.dtype())? {
            return Ok(elementwise::fill(element, target)?);
        }
        let is_alike = same_shape(source.shape(), target.shape());
        let trimmed = if is_alike { None } else { fitted(vm, source, target.shape())? };
        Ok(match (&trimmed, source) {
            (Some(array), _) | (None, Operand::Array(array)) => elementwise::store_array(array, target),
            (None, _) => elementwise::store(&source.expr(vm, target.dtype())?, target),
        }?)
    }

    fn on_gpu(&self, vm: &Vm, gpu: &dyn Accelerator, (Target(target), source): Self::Inputs<'_>) -> Result<Option<()>> {
        if !(source.dtype().is_plain() && target.dtype().is_plain()) {
            return Ok(None);
        }
        let work = match fitted(vm, source, target.shape())? {
            Some(trimmed) => Expr::from(&trimmed),
            None => source.expr(vm, target.dtype())?,
        };
        Ok(Some(accelerator::store(gpu, &work, target)?))
    }

    fn derivative(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Derivative<()>> {
        Ok(Derivative::Move(Move::Copy))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        Ok(Batching::of_write(|vm, batch| {
            copy_into(vm, &batch.array(vm, 0)?, batch.aligned(vm, 1, batch.own_shape(0).len())?)
        }))
    }
}

/// A new array of zeros, with a dense layout.
#[inline]
pub fn zeros(vm: &Vm, layout: Layout) -> Result<Array> {
    // Threads clear a large block that was used before. A fresh one comes zeroed.
    let bytes = layout.size() * layout.dtype.size();
    if bytes < 8 * TASK || !vm.context.has_block_for(bytes) || vm.context.placement.takes(&layout) {
        return Ok(Array::allocate(&vm.context, layout, true)?);
    }
    let array = Array::allocate(&vm.context, layout, false)?;
    Ok(array.filled(|array| elementwise::fill(Scalar::zero(array.dtype()), array))?)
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
