//! The primitives that count by bin, correlate and interpolate.

use super::primitive::{Batching, Derivative, Primitive, Rule, bind};
use super::{cast, contiguous};
use crate::array::rules::{Overlap, sliding_positions};
use crate::array::{Array, Casting, DType, Kind, Layout, with_element};
use crate::budget::{bail, ensure};
use crate::kernels::{counting, gather, signal};
use crate::runtime::{Result, Vm};

/// The array as contiguous `float64`, which must lose nothing but rounding.
fn reals(vm: &Vm, array: &Array, name: &str) -> Result<Array> {
    Casting::Safe.check(array.dtype(), DType::F64, name)?;
    contiguous(vm, array, DType::F64)
}

fn check_weights(items: &Array, weights: Option<&Array>) -> Result<()> {
    let fit = weights.is_none_or(|weights| weights.shape() == items.shape());
    ensure!(fit, Value, "there must be one weight for each element");
    Ok(())
}

/// `bins` totals, which `add` works out from the weights of `items`.
fn totals(
    vm: &Vm,
    items: &Array,
    bins: usize,
    weights: Option<&Array>,
    add: impl FnOnce(&Array, Option<&[f64]>) -> crate::budget::Result<()>,
) -> Result<Array> {
    check_weights(items, weights)?;
    let weights = weights.map(|weights| reals(vm, weights, "weights")).transpose()?;
    let totals = Array::zeros(&vm.context, counting::total_dtype(weights.is_some()), &[bins])?;
    add(&totals, weights.as_ref().map(Array::slice).transpose()?.as_deref())?;
    Ok(totals)
}

/// How often each integer from 0 up occurs, or the sum of its weights.
pub fn bincount(vm: &Vm, items: &Array, weights: Option<&Array>, fewest_bins: usize) -> Result<Array> {
    ensure!(items.ndim() == 1, Value, "only an array with one axis can be counted");
    ensure!(items.dtype().is_exact(), Type, "only integers can be counted, not {}", items.dtype());
    // With no items, NumPy ignores the weights.
    bind(vm, &Bincount { fewest_bins }, (items, weights.filter(|_| items.size() > 0)))
}

struct Bincount {
    fewest_bins: usize,
}

impl Primitive for Bincount {
    type Inputs<'a> = (&'a Array, Option<&'a Array>);
    type Output = Array;

    fn rule(&self, _vm: &Vm, (items, weights): Self::Inputs<'_>) -> Result<Layout> {
        check_weights(items, weights)?;
        bail!(Unknown, "the number of bins depends on the elements")
    }

    fn kernel(&self, vm: &Vm, (items, weights): Self::Inputs<'_>) -> Result<Array> {
        let wide = contiguous(vm, items, DType::I64)?;
        let bins = wide.slice::<u64>()?;
        let (least, most) = gather::bounds(&vm.context, &wide.slice()?)?;
        ensure!(least >= 0, Value, "negative integers cannot be counted");
        let len = usize::try_from(most).map_or(0, |bin| bin + 1).max(self.fewest_bins);
        totals(vm, items, len, weights, |totals, weights| counting::bincount(totals, &bins, weights))
    }

    fn derivative(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Derivative<Array>> {
        Ok(Derivative::Rule(Rule::named("bincount")))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let own = Self { ..*self };
        Ok(Batching::new(move |vm, batch| batch.one_by_one(vm, |inputs| bind(vm, &own, (&inputs[0], inputs.get(1))))))
    }
}

/// How many values, or how much weight, each bin between evenly spaced `edges` has.
pub fn histogram(vm: &Vm, values: &Array, edges: &Array, weights: Option<&Array>) -> Result<Array> {
    ensure!(edges.size() >= 2, Value, "a histogram needs at least one bin");
    bind(vm, &Histogram, (values, edges, weights))
}

struct Histogram;

impl Primitive for Histogram {
    type Inputs<'a> = (&'a Array, &'a Array, Option<&'a Array>);
    type Output = Array;

    fn rule(&self, _vm: &Vm, (_, edges, weights): Self::Inputs<'_>) -> Result<Layout> {
        Ok(Layout::contiguous(counting::total_dtype(weights.is_some()), &[edges.size() - 1])?)
    }

    fn kernel(&self, vm: &Vm, (values, edges, weights): Self::Inputs<'_>) -> Result<Array> {
        let values = reals(vm, values, "the values")?;
        let edges = reals(vm, edges, "the edges")?;
        totals(vm, &values, edges.size() - 1, weights, |totals, weights| {
            counting::histogram(totals, &values.slice()?, &edges.slice()?, weights)
        })
    }

    fn derivative(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Derivative<Array>> {
        Ok(Derivative::Rule(Rule::named("histogram")))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        Ok(Batching::new(|vm, batch| {
            batch.one_by_one(vm, |inputs| bind(vm, &Self, (&inputs[0], &inputs[1], inputs.get(2))))
        }))
    }
}

/// The sum of products at each position of `taps` along `signal`. Nothing is conjugated.
pub fn correlate(vm: &Vm, signal: &Array, taps: &Array, overlap: Overlap) -> Result<Array> {
    let (lead, len) = sliding_positions(signal.shape(), taps.shape(), overlap)?;
    bind(vm, &Correlate { lead, len }, [signal, taps])
}

/// Its settings are those of [`sliding_positions`].
struct Correlate {
    lead: usize,
    len: usize,
}

impl Primitive for Correlate {
    type Inputs<'a> = [&'a Array; 2];
    type Output = Array;

    fn rule(&self, _vm: &Vm, [signal, taps]: Self::Inputs<'_>) -> Result<Layout> {
        Ok(Layout::contiguous(signal.dtype().promote(taps.dtype()), &[self.len])?)
    }

    fn kernel(&self, vm: &Vm, [signal, taps]: Self::Inputs<'_>) -> Result<Array> {
        let dtype = signal.dtype().promote(taps.dtype());
        // Narrower integers wrap just the same when the sum is cast back.
        let wide = match dtype.kind() {
            Kind::Complex => DType::C128,
            Kind::Float => DType::F64,
            _ => DType::I64,
        };
        let signal = contiguous(vm, signal, wide)?;
        let taps = contiguous(vm, taps, wide)?;
        let result = Array::dirty(&vm.context, wide, &[self.len])?;
        with_element!(wide, T in [I64, F64, C128] => {
            signal::correlate::<T>(&vm.context, &signal.slice()?, &taps.slice()?, self.lead, &mut result.slice_mut()?)?;
        }, else ());
        cast(vm, &result, dtype)
    }

    fn derivative(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Derivative<Array>> {
        Ok(Derivative::Rule(Rule::named("correlate").with_index("lead", self.lead)))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let own = Self { ..*self };
        Ok(Batching::new(move |vm, batch| batch.one_by_one(vm, |inputs| bind(vm, &own, [&inputs[0], &inputs[1]]))))
    }
}

/// The broken line through the points `(xs, ys)` at each of `at`. Beyond them it has the values
/// `outside`, or else stays level.
pub fn interpolate(vm: &Vm, at: &Array, xs: &Array, ys: &Array, outside: [Option<f64>; 2]) -> Result<Array> {
    ensure!(xs.ndim() == 1 && xs.shape() == ys.shape(), Value, "xp and fp must have one axis, of the same length");
    ensure!(xs.size() > 0 || at.size() == 0, Value, "there are no points to interpolate between");
    let [left, right] = outside;
    bind(vm, &Interpolate { left, right }, [at, xs, ys])
}

struct Interpolate {
    left: Option<f64>,
    right: Option<f64>,
}

impl Primitive for Interpolate {
    type Inputs<'a> = [&'a Array; 3];
    type Output = Array;

    fn rule(&self, _vm: &Vm, [at, ..]: Self::Inputs<'_>) -> Result<Layout> {
        Ok(Layout::contiguous(DType::F64, at.shape())?)
    }

    fn kernel(&self, vm: &Vm, [at, xs, ys]: Self::Inputs<'_>) -> Result<Array> {
        let at = reals(vm, at, "x")?;
        let xs = reals(vm, xs, "xp")?;
        let ys = reals(vm, ys, "fp")?;
        Ok(Array::build(&vm.context, at.shape(), |out| {
            let ys = ys.slice::<f64>()?;
            let Some((&first, &last)) = ys.first().zip(ys.last()) else { return Ok(()) };
            let outside = [self.left.unwrap_or(first), self.right.unwrap_or(last)];
            signal::interpolate(&vm.context, &at.slice()?, &xs.slice()?, &ys, outside, out)
        })?)
    }

    fn derivative(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Derivative<Array>> {
        let rule = Rule::named("interp").with("has_left", self.left.is_some()).with("has_right", self.right.is_some());
        Ok(Derivative::Rule(rule))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let own = Self { ..*self };
        Ok(Batching::new(move |vm, batch| match batch.is_mapped(1) || batch.is_mapped(2) {
            true => batch.one_by_one(vm, |inputs| bind(vm, &own, [&inputs[0], &inputs[1], &inputs[2]])),
            false => bind(vm, &own, [&batch.array(vm, 0)?, &batch.array(vm, 1)?, &batch.array(vm, 2)?]),
        }))
    }
}
