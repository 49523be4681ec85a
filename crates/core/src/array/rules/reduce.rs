//! The rule of a reduction.

use crate::array::{DType, Dims, Kind, Layout, Order};
use crate::budget::Result;

/// Sums and products of small integers are carried out in 64 bits.
pub fn accumulator_dtype(dtype: DType) -> DType {
    match dtype.kind() {
        Kind::Bool | Kind::Signed => DType::I64,
        Kind::Unsigned => DType::U64,
        _ => dtype,
    }
}

/// The layout of a result, in which each of `axes` has size 1 and the others keep their order.
pub fn reduced_layout(dtype: DType, input: &Layout, axes: &[usize]) -> Result<Layout> {
    let shape: Dims =
        input.shape.iter().enumerate().map(|(axis, &size)| if axes.contains(&axis) { 1 } else { size }).collect();
    Layout::dense(dtype, &shape, input.axis_order(Order::Keep).into_iter())
}
