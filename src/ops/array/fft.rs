//! The Fourier transform primitive.

use super::copy_into;
use crate::array::Array;
use crate::array::rules::{Transform, transformed_layout};
use crate::kernels::fft::{Plans, transform_rows};
use crate::runtime::{Result, Vm};

/// The unnormalised transform of `points` samples along `axis`, times `scale`.
pub fn fourier(vm: &Vm, transform: Transform, input: &Array, axis: usize, points: usize, scale: f64) -> Result<Array> {
    let (layout, last) = (transformed_layout(transform, input.layout(), axis, points)?, input.ndim() - 1);
    if layout.size() == 0 {
        return Ok(Array::allocate(&vm.context, layout, false)?);
    }
    let rows = transform_rows(vm.state::<Plans>(), transform, &input.move_axis(axis, last)?, points, scale)?;
    if axis == last && *rows.layout() == layout {
        return Ok(rows);
    }
    let result = Array::allocate(&vm.context, layout, false)?;
    copy_into(vm, &result.move_axis(axis, last)?, &(&rows).into())?;
    Ok(result)
}
