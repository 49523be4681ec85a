//! Random draws. Parameters are broadcast and checked before anything is drawn.
//!
//! A draw fills a new array from plain numbers, so it refuses parameters that are traced or unknown.

use super::{Operand, cast, contiguous};
use crate::array::rules::drawn_shape;
use crate::array::{Array, DType, Kind, Scalar, Wide};
use crate::budget::ensure;
use crate::kernels::random::distributions::Parameters;
pub use crate::kernels::random::distributions::{self, Distribution};
use crate::kernels::random::integers::{self, Integers};
pub use crate::kernels::random::{Pcg, Stream, Twister, seed};
use crate::runtime::{Result, Vm};

/// One number, or an array of them.
pub enum Varying<T> {
    Fixed(T),
    Each(Array),
}

impl<T> Varying<T> {
    fn shape(&self) -> Option<&[usize]> {
        if let Self::Each(array) = self { Some(array.shape()) } else { None }
    }
}

/// Draws an array of shape `size`, or else of the parameters' shape.
pub fn draw(
    vm: &Vm,
    stream: &mut Stream,
    distribution: &Distribution,
    parameters: &[Varying<f64>],
    size: Option<&[usize]>,
) -> Result<Operand> {
    let &Distribution { dtype, check, fill } = distribution;
    let context = &vm.context;
    let mut fixed = Parameters::default();
    for (slot, parameter) in fixed.iter_mut().zip(parameters) {
        if let Varying::Fixed(x) = parameter {
            *slot = *x;
        }
    }
    let shapes = parameters.iter().filter_map(Varying::shape);
    if shapes.clone().next().is_none() {
        check(fixed, stream.is_legacy())?;
        let Some(size) = size else {
            let mut one = Scalar::zero(dtype);
            fill(stream, context, fixed, one.bytes_mut())?;
            return Ok(Operand::Scalar(one));
        };
        let result = Array::dirty(context, dtype, size)?;
        let filled = result.filled(|result| fill(stream, context, fixed, &mut result.packed_bytes_mut()?))?;
        return Ok(Operand::Array(filled));
    }
    let is_on_gpu = parameters.iter().any(|parameter| matches!(parameter, Varying::Each(array) if array.is_on_gpu()));
    let _placing = is_on_gpu.then(|| context.placement.place_all(true));
    let result = Array::dirty(context, dtype, &drawn_shape(shapes, size)?)?;
    result.filled(|result| draw_each(vm, stream, distribution, parameters, fixed, result)).map(Operand::Array)
}

/// What [`draw`] gives for fixed parameters and no size, from a distribution of `float64`.
#[cfg(feature = "jit")]
#[inline(always)]
pub fn one_float(vm: &Vm, stream: &mut Stream, from: &Distribution, parameters: Parameters) -> Result<f64> {
    (from.check)(parameters, stream.is_legacy())?;
    let mut drawn = 0.0;
    (from.fill)(stream, &vm.context, parameters, bytemuck::bytes_of_mut(&mut drawn))?;
    Ok(drawn)
}

/// Draws each element of `result` with its own parameters. `fixed` has those that do not vary.
fn draw_each(
    vm: &Vm,
    stream: &mut Stream,
    &Distribution { dtype, check, fill }: &Distribution,
    parameters: &[Varying<f64>],
    mut fixed: Parameters,
    result: &Array,
) -> Result<()> {
    let mut spread = Vec::new();
    for (slot, parameter) in parameters.iter().enumerate() {
        if let Varying::Each(array) = parameter {
            spread.push((slot, contiguous(vm, &array.broadcast_to(result.shape())?, DType::F64)?));
        }
    }
    let columns = spread.iter().map(|(slot, array)| Ok((*slot, array.slice::<f64>()?))).collect::<Result<Vec<_>>>()?;
    let mut at = |flat: usize| {
        columns.iter().for_each(|(slot, column)| fixed[*slot] = column[flat]);
        fixed
    };
    (0..result.size()).try_for_each(|flat| check(at(flat), stream.is_legacy()))?;
    for (flat, out) in result.packed_bytes_mut()?.chunks_exact_mut(dtype.size()).enumerate() {
        fill(stream, &vm.context, at(flat), out)?;
    }
    Ok(())
}

/// How often each outcome comes up. `chances` has a row of outcomes for each element of `trials`.
pub fn multinomial(vm: &Vm, stream: &mut Stream, trials: &Array, chances: &Array) -> Result<Array> {
    Array::dirty(&vm.context, DType::I64, chances.shape())?.filled(|counts| {
        let outcomes = chances.shape().last().map_or(1, |&len| len.max(1));
        ensure!(trials.size() == chances.size() / outcomes, Value, "each row of chances needs its number of trials");
        let trials = contiguous(vm, trials, DType::I64)?;
        let chances = contiguous(vm, chances, DType::F64)?;
        let trials = trials.slice::<i64>()?;
        let chances = chances.slice::<f64>()?;
        let rows = trials.iter().zip(chances.chunks(outcomes));
        for ((&trials, chances), counts) in rows.zip(counts.slice_mut()?.chunks_mut(outcomes)) {
            vm.budget.poll()?;
            stream.multinomial(trials, chances, counts);
        }
        Ok(())
    })
}

/// The lowest integer in two's complement, and how far above it the highest is.
fn span(low: i128, high: i128, endpoint: bool, dtype: DType) -> Result<(u64, u64)> {
    let last = high.saturating_sub((!endpoint).into());
    let (least, most) = if dtype == DType::Bool { (0, 1) } else { dtype.integer_range() };
    ensure!(low >= least && last <= most, Value, "the range from {low} to {high} does not fit in {dtype}");
    ensure!(low <= last, Value, "there is no integer to draw from low={low} to high={high}");
    Ok((low as u64, (last - low) as u64))
}

fn bound_at(bound: &Varying<i128>, flat: usize) -> Result<i128> {
    Ok(match bound {
        Varying::Fixed(bound) => *bound,
        Varying::Each(array) => match array.item(flat)?.to_wide() {
            Wide::Bool(flag) => flag.into(),
            Wide::Int(x) => x.into(),
            Wide::UInt(x) => x.into(),
            Wide::Float(x) | Wide::Complex(num_complex::Complex { re: x, .. }) => {
                ensure!(x.is_finite(), Value, "a bound of random integers must be finite");
                x as i128
            }
        },
    })
}

/// Uniform integers from the first bound to the second, which is left out unless `endpoint`.
pub fn integers(
    vm: &Vm,
    stream: &mut Stream,
    bounds: [Varying<i128>; 2],
    endpoint: bool,
    dtype: DType,
    size: Option<&[usize]>,
) -> Result<Operand> {
    ensure!(dtype.is_exact() && dtype.is_plain(), Type, "random integers cannot have dtype {dtype}");
    let mut integers = Integers::new(dtype);
    let context = &vm.context;
    if let ([Varying::Fixed(low), Varying::Fixed(high)], None) = (&bounds, size) {
        let (low, most) = span(*low, *high, endpoint, dtype)?;
        let drawn = low.wrapping_add(integers.up_to(stream, most));
        return Ok(Operand::Scalar(Scalar::from_wide(dtype, Wide::UInt(drawn))));
    }
    let shape = drawn_shape(bounds.iter().filter_map(Varying::shape), size)?;
    let wide = Array::dirty(context, if dtype.kind() == Kind::Unsigned { DType::U64 } else { DType::I64 }, &shape)?;
    let wide = wide.filled(|wide| -> Result<()> {
        let [low, high] = bounds.map(|bound| match bound {
            Varying::Each(array) => array.broadcast_to(&shape).map(Varying::Each),
            fixed => Ok(fixed),
        });
        let low = low?;
        let high = high?;
        // Elements that share their bounds are drawn in one run.
        let run = if low.shape().or(high.shape()).is_some() { 1 } else { wide.size().max(1) };
        let span_at = |flat| span(bound_at(&low, flat)?, bound_at(&high, flat)?, endpoint, dtype);
        for flat in 0..wide.size() / run {
            vm.budget.poll()?;
            span_at(flat)?;
        }
        for (flat, out) in wide.slice_mut()?.chunks_mut(run).enumerate() {
            let (low, most) = span_at(flat)?;
            integers.fill(stream, context, low, most, out)?;
        }
        Ok(())
    })?;
    cast(vm, &wide, dtype).map(Operand::Array)
}

/// An array in which each row along the last axis is a permutation of its indices.
pub fn permutations(vm: &Vm, stream: &mut Stream, shape: &[usize]) -> Result<Array> {
    let row_len = shape.last().map_or(1, |&len| len.max(1));
    Array::dirty(&vm.context, DType::I64, shape)?.filled(|result| {
        for row in result.slice_mut()?.chunks_mut(row_len) {
            integers::permutation(stream, &vm.context, row)?;
        }
        Ok(())
    })
}

/// `count` distinct integers below `population`.
pub fn sample(vm: &Vm, stream: &mut Stream, population: usize, count: usize, shuffled: bool) -> Result<Array> {
    ensure!(count <= population, Value, "cannot take {count} of {population} items without replacement");
    Array::dirty(&vm.context, DType::I64, &[count])?
        .filled(|result| Ok(integers::sample(stream, &vm.context, population, shuffled, &mut result.slice_mut()?)?))
}
