//! The Fourier transform primitive.

use super::copy_into;
use super::opaque::{opaque_result, values};
use crate::array::Array;
use crate::array::rules::{Transform, transformed_layout};
use crate::kernels::fft::{Plans, transform_rows};
use crate::ops::gradient::record;
use crate::runtime::{Result, Value, Vm};

/// The unnormalised transform of `points` samples along `axis`, times `scale`.
pub fn fourier(vm: &Vm, transform: Transform, input: &Array, axis: usize, points: usize, scale: f64) -> Result<Array> {
    let layout = transformed_layout(transform, input.layout(), axis, points)?;
    let last = input.ndim() - 1;
    if !input.is_concrete() {
        let result = opaque_result(&[input], || Ok(layout), || fourier(vm, transform, input, axis, points, scale))?;
        let rule = match transform {
            Transform::Forward => "fft",
            Transform::Inverse => "ifft",
            Transform::RealForward => "rfft",
            Transform::RealInverse => "irfft",
        };
        let settings =
            [("axis", Value::Int(axis as i64)), ("points", Value::Int(points as i64)), ("scale", Value::float(scale))];
        return record(vm, rule, &values([input]), std::slice::from_ref(&result), &settings).map(|()| result);
    }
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
