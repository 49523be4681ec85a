//! The rule of the matrix product.

use super::broadcast_shapes;
use crate::array::{Dims, Layout, show_shape};
use crate::budget::{Result, ensure, fault};

/// A stack of products of a `rows` by `inner` matrix and an `inner` by `columns` one.
pub struct Product {
    pub batch: Dims,
    pub rows: usize,
    pub inner: usize,
    pub columns: usize,
    pub output: Layout,
}

/// The axes before those of the matrix.
#[inline]
pub(super) fn batch_of(layout: &Layout) -> &[usize] {
    &layout.shape[..layout.ndim().saturating_sub(2)]
}

/// The batch axes of two stacks, broadcast together.
#[inline]
pub(super) fn common_batch(a: &Layout, b: &Layout) -> Result<Dims> {
    if a.ndim() <= 2 && b.ndim() <= 2 {
        return Ok(Dims::new());
    }
    broadcast_shapes([batch_of(a), batch_of(b)].into_iter()).map_err(|_| {
        let a = show_shape(&a.shape);
        let b = show_shape(&b.shape);
        fault!(Value, "stacks of matrices with shapes {a} and {b} cannot be broadcast together")
    })
}

/// A vector is a row on the left and a column on the right, and gives the result no axis.
#[inline]
pub fn matmul(a: &Layout, b: &Layout) -> Result<Product> {
    ensure!(a.ndim() > 0 && b.ndim() > 0, Value, "a matrix product cannot take a scalar; use * to scale");
    let rows = (a.ndim() > 1).then(|| a.shape[a.ndim() - 2]);
    let columns = (b.ndim() > 1).then(|| b.shape[b.ndim() - 1]);
    let inner = a.shape[a.ndim() - 1];
    let other = b.shape[b.ndim().saturating_sub(2)];
    ensure!(
        inner == other,
        Value,
        "shapes {} and {} do not fit in a matrix product: the summed axes have sizes {inner} and {other}",
        show_shape(&a.shape),
        show_shape(&b.shape)
    );
    let batch = common_batch(a, b)?;
    let mut shape = Dims::from_slice(&batch);
    rows.into_iter().chain(columns).for_each(|size| shape.push(size));
    let output = Layout::contiguous(a.dtype.promote(b.dtype), &shape)?;
    Ok(Product { batch, rows: rows.unwrap_or(1), inner, columns: columns.unwrap_or(1), output })
}
