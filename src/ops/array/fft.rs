//! The Fourier transform primitive.

use super::copy_into;
use super::primitive::{Batching, Derivative, Primitive, Rule, bind};
use crate::array::rules::{Transform, transformed_layout};
use crate::array::{Array, Layout};
use crate::kernels::fft::{Plans, transform_rows};
use crate::runtime::{Result, Value, Vm};

/// The unnormalised transform of `points` samples along `axis`, times `scale`.
pub fn fourier(vm: &Vm, transform: Transform, input: &Array, axis: usize, points: usize, scale: f64) -> Result<Array> {
    bind(vm, &Fourier { transform, axis, points, scale }, input)
}

struct Fourier {
    transform: Transform,
    axis: usize,
    points: usize,
    scale: f64,
}

impl Primitive for Fourier {
    type Inputs<'a> = &'a Array;
    type Output = Array;

    fn rule(&self, _vm: &Vm, input: &Array) -> Result<Layout> {
        Ok(transformed_layout(self.transform, input.layout(), self.axis, self.points)?)
    }

    fn kernel(&self, vm: &Vm, input: &Array) -> Result<Array> {
        let &Self { transform, axis, points, scale } = self;
        let layout = self.rule(vm, input)?;
        if layout.size() == 0 {
            return Ok(Array::allocate(&vm.context, layout, false)?);
        }
        let last = input.ndim() - 1;
        let rows = transform_rows(vm.state::<Plans>(), transform, &input.move_axis(axis, last)?, points, scale)?;
        if axis == last && *rows.layout() == layout {
            return Ok(rows);
        }
        let result = Array::allocate(&vm.context, layout, false)?;
        copy_into(vm, &result.move_axis(axis, last)?, (&rows).into())?;
        Ok(result)
    }

    fn derivative(&self, _vm: &Vm, _: &Array) -> Result<Derivative<Array>> {
        let name = match self.transform {
            Transform::Forward => "fft",
            Transform::Inverse => "ifft",
            Transform::RealForward => "rfft",
            Transform::RealInverse => "irfft",
        };
        let rule = Rule::named(name).with_index("axis", self.axis).with_index("points", self.points);
        Ok(Derivative::Rule(rule.with("scale", Value::float(self.scale))))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let own = Self { axis: self.axis + 1, ..*self };
        Ok(Batching::new(move |vm, batch| bind(vm, &own, &batch.array(vm, 0)?)))
    }
}
