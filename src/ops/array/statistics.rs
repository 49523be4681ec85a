//! The primitives that count by bin, correlate and interpolate.

use super::opaque::{opaque_result, values};
use super::{cast, contiguous, revealing};
use crate::array::rules::{Overlap, sliding_positions};
use crate::array::{Array, Casting, DType, Kind, Layout, with_element};
use crate::budget::ensure;
use crate::kernels::{counting, gather, signal};
use crate::ops::gradient::record;
use crate::runtime::{Result, Value, Vm};

/// The array as contiguous `float64`, which must lose nothing but rounding.
fn reals(array: &Array, name: &str) -> Result<Array> {
    Casting::Safe.check(array.dtype(), DType::F64, name)?;
    contiguous(array, DType::F64)
}

/// `bins` totals, which `add` works out from the weights of `items`.
fn totals(
    items: &Array,
    bins: usize,
    weights: Option<&Array>,
    add: impl FnOnce(&Array, Option<&[f64]>) -> crate::budget::Result<()>,
) -> Result<Array> {
    ensure!(
        weights.is_none_or(|weights| weights.shape() == items.shape()),
        Value,
        "there must be one weight for each element"
    );
    let weights = weights.map(|weights| reals(weights, "weights")).transpose()?;
    let totals = Array::zeros(items.context(), counting::total_dtype(weights.is_some()), &[bins])?;
    add(&totals, weights.as_ref().map(Array::slice).transpose()?.as_deref())?;
    Ok(totals)
}

/// How often each integer from 0 up occurs, or the sum of its weights.
pub fn bincount(vm: &Vm, items: &Array, weights: Option<&Array>, fewest_bins: usize) -> Result<Array> {
    // The number of bins depends on the items, so they must be concrete.
    if let Some(weights) = weights.filter(|weights| weights.is_traced()) {
        let result = revealing(&[weights], || bincount(vm, items, Some(weights), fewest_bins))?;
        return record(vm, "bincount", &values([items, weights]), std::slice::from_ref(&result), &[]).map(|()| result);
    }
    ensure!(items.ndim() == 1, Value, "only an array with one axis can be counted");
    ensure!(!items.dtype().is_inexact(), Type, "only integers can be counted, not {}", items.dtype());
    let wide = contiguous(items, DType::I64)?;
    let bins = wide.slice::<u64>()?;
    let (least, most) = gather::bounds(&vm.context, &wide.slice()?)?;
    ensure!(least >= 0, Value, "negative integers cannot be counted");
    let len = usize::try_from(most).map_or(0, |bin| bin + 1).max(fewest_bins);
    totals(items, len, weights.filter(|_| !bins.is_empty()), |totals, weights| {
        counting::bincount(totals, &bins, weights)
    })
}

/// How many values, or how much weight, each bin between evenly spaced `edges` has.
pub fn histogram(vm: &Vm, values: &Array, edges: &Array, weights: Option<&Array>) -> Result<Array> {
    ensure!(edges.size() >= 2, Value, "a histogram needs at least one bin");
    let inputs: Vec<&Array> = [values, edges].into_iter().chain(weights).collect();
    if !inputs.iter().all(|input| input.is_concrete()) {
        let layout = || Layout::contiguous(counting::total_dtype(weights.is_some()), &[edges.size() - 1]);
        let result = opaque_result(&inputs, layout, || histogram(vm, values, edges, weights))?;
        let inputs: Vec<Value> = inputs.into_iter().cloned().map(Value::Array).collect();
        return record(vm, "histogram", &inputs, std::slice::from_ref(&result), &[]).map(|()| result);
    }
    let values = reals(values, "the values")?;
    let edges = reals(edges, "the edges")?;
    totals(&values, edges.size() - 1, weights, |totals, weights| {
        counting::histogram(totals, &values.slice()?, &edges.slice()?, weights)
    })
}

/// The sum of products at each position of `taps` along `signal`. Nothing is conjugated.
pub fn correlate(vm: &Vm, signal: &Array, taps: &Array, overlap: Overlap) -> Result<Array> {
    let (lead, len) = sliding_positions(signal.shape(), taps.shape(), overlap)?;
    let context = signal.context();
    let dtype = signal.dtype().promote(taps.dtype());
    if !(signal.is_concrete() && taps.is_concrete()) {
        let layout = || Layout::contiguous(dtype, &[len]);
        let result = opaque_result(&[signal, taps], layout, || correlate(vm, signal, taps, overlap))?;
        let settings = [("lead", Value::Int(lead as i64))];
        return record(vm, "correlate", &values([signal, taps]), std::slice::from_ref(&result), &settings)
            .map(|()| result);
    }
    // Narrower integers wrap just the same when the sum is cast back.
    let wide = match dtype.kind() {
        Kind::Complex => DType::C128,
        Kind::Float => DType::F64,
        _ => DType::I64,
    };
    let signal = contiguous(signal, wide)?;
    let taps = contiguous(taps, wide)?;
    let result = Array::dirty(context, wide, &[len])?;
    with_element!(wide, T in [I64, F64, C128] => {
        signal::correlate::<T>(context, &signal.slice()?, &taps.slice()?, lead, &mut result.slice_mut()?)?;
    }, else ());
    cast(&result, dtype)
}

/// The broken line through the points `(xs, ys)` at each of `at`. Beyond them it has the values
/// `outside`, or else stays level.
pub fn interpolate(vm: &Vm, at: &Array, xs: &Array, ys: &Array, outside: [Option<f64>; 2]) -> Result<Array> {
    ensure!(xs.ndim() == 1 && xs.shape() == ys.shape(), Value, "xp and fp must have one axis, of the same length");
    ensure!(xs.size() > 0 || at.size() == 0, Value, "there are no points to interpolate between");
    if ![at, xs, ys].into_iter().all(Array::is_concrete) {
        let layout = || Layout::contiguous(DType::F64, at.shape());
        let result = opaque_result(&[at, xs, ys], layout, || interpolate(vm, at, xs, ys, outside))?;
        let settings = [("has_left", outside[0].is_some().into()), ("has_right", outside[1].is_some().into())];
        return record(vm, "interp", &values([at, xs, ys]), std::slice::from_ref(&result), &settings).map(|()| result);
    }
    let context = at.context();
    let at = reals(at, "x")?;
    let xs = reals(xs, "xp")?;
    let ys = reals(ys, "fp")?;
    Ok(Array::build(context, at.shape(), |out| {
        let ys = ys.slice::<f64>()?;
        let (Some(&first), Some(&last)) = (ys.first(), ys.last()) else { return Ok(()) };
        let outside = [outside[0].unwrap_or(first), outside[1].unwrap_or(last)];
        signal::interpolate(context, &at.slice()?, &xs.slice()?, &ys, outside, out)
    })?)
}
