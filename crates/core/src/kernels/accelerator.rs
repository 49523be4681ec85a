//! The kernels that a GPU offers. The crate `arrlang-gpu` has them, and nothing here knows how.

use std::rc::Rc;

use super::elementwise::{self, Expr};
use super::linalg::Outputs;
use super::ufuncs::Ufunc;
use crate::array::rules::{Decomposition, Factors, Gathered, OnFailure, Product, Selection, System};
use crate::array::{Array, Context, Layout, Order, Side};
use crate::budget::{Fault, Result};

/// Why a kernel on the GPU gave no result.
#[derive(Debug)]
pub enum Miss {
    /// It has changed nothing, and the CPU must do the work. That is also how a bad index or matrix gets its error.
    Declined,
    Failed(Fault),
}

impl From<Fault> for Miss {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

pub type Attempt<T> = std::result::Result<T, Miss>;

/// The result, or `None` if the work was declined.
pub fn unless_declined<T>(attempt: Attempt<T>) -> Result<Option<T>> {
    match attempt {
        Ok(result) => Ok(Some(result)),
        Err(Miss::Declined) => Ok(None),
        Err(Miss::Failed(fault)) => Err(fault),
    }
}

/// What a GPU is, and what it has done for this engine.
pub struct Report {
    pub name: String,
    pub launches: u64,
    pub uploaded: u64,
    pub downloaded: u64,
}

/// Each kernel gives what its namesake on the CPU does, up to rounding, in arrays on the GPU. Its operands may be
/// anywhere. It queues its work and does not wait for it, unless it must know whether an index or a matrix is bad.
pub trait Accelerator {
    fn report(&self) -> Report;

    /// Gives a new array on the GPU the bytes of its whole buffer.
    fn upload(&self, bytes: &[u8], target: &Array) -> Attempt<()>;

    /// `work` has the dtype of `target`, which is on the GPU.
    fn store(&self, work: &Expr, target: &Array) -> Attempt<()>;

    fn reduce(&self, ufunc: &Ufunc, work: &Expr, axes: &[usize]) -> Attempt<Array>;

    fn extreme_positions(&self, rows: &Array, of_max: bool) -> Attempt<Array>;

    fn scan(&self, ufunc: &Ufunc, work: &Expr, axis: usize) -> Attempt<Array>;

    fn gather(&self, array: &Array, selection: &Selection, order: Gathered) -> Attempt<Array>;

    /// Replaces the selected elements, or combines each with its values by `update`, all in the target's dtype.
    fn scatter(&self, target: &Array, selection: &Selection, values: &Array, update: Option<&Ufunc>) -> Attempt<()>;

    fn matmul(&self, a: &Array, b: &Array, product: &Product) -> Attempt<Array>;

    fn decompose(&self, kind: Decomposition, a: &Array, factors: &Factors, on_failure: OnFailure) -> Attempt<Outputs>;

    fn solve(&self, system: System, sides: [&Array; 2], factors: &Factors, on_failure: OnFailure) -> Attempt<Array>;
}

/// As [`elementwise::evaluate`], with the result on the GPU.
pub fn evaluate(gpu: &dyn Accelerator, context: &Rc<Context>, work: &Expr) -> Result<Array> {
    let result = Array::on_gpu(context, work.layout().dense_like(work.dtype(), Order::Keep)?, false)?;
    store_anyhow(gpu, work, &result).map(|()| result)
}

/// As [`elementwise::store`], where the work or the target is on the GPU. The target stays where it is.
pub fn store(gpu: &dyn Accelerator, work: &Expr, target: &Array) -> Result<()> {
    let work = work.clone().cast(target.dtype())?;
    let source = if work.is_at_hand() { Side::Host } else { Side::Gpu };
    match (target.assign_write(source), source) {
        (Side::Gpu, _) => store_anyhow(gpu, &work, target),
        (Side::Host, Side::Host) => elementwise::store(&work, target),
        // Only the result is downloaded, and not the buffers that it comes from.
        (Side::Host, Side::Gpu) => elementwise::store_array(&evaluate(gpu, target.context(), &work)?, target),
    }
}

/// A copy on the GPU, with this dense layout, of an array on the CPU.
pub fn upload(gpu: &dyn Accelerator, array: &Array, layout: Layout) -> Result<Array> {
    let in_memory_order = array.permute(&layout.axis_order(Order::Keep))?;
    let result = Array::on_gpu(array.context(), layout, false)?;
    let is_uploaded = match in_memory_order.try_packed_bytes() {
        Some(bytes) => unless_declined(gpu.upload(&bytes, &result))?.is_some(),
        None => false,
    };
    if !is_uploaded {
        elementwise::store_array(array, &result)?;
    }
    Ok(result)
}

/// A copy on the CPU, with this dense layout, of an array on the GPU. Only the array's own elements travel.
pub fn download(gpu: &dyn Accelerator, array: &Array, layout: Layout) -> Result<Array> {
    let context = array.context();
    let _placing = context.placement.place_all(false);
    let result = Array::allocate(context, layout, false)?;
    if array.is_at_hand() || result.size() == 0 {
        return elementwise::store_array(array, &result).map(|()| result);
    }
    let dense = if array.layout().steps_as(result.layout()) { array } else { &evaluate(gpu, context, &array.into())? };
    dense.download(&mut result.bytes_mut()?)?;
    Ok(result)
}

fn store_anyhow(gpu: &dyn Accelerator, work: &Expr, target: &Array) -> Result<()> {
    unless_declined(gpu.store(work, target))?.map_or_else(|| elementwise::store(work, target), Ok)
}
