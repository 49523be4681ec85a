//! The primitives of `scipy.signal` and `scipy.ndimage`: recursive filters, and filters over sliding windows.

use smallvec::SmallVec;

use super::primitive::{Batching, Derivative, Primitive, Rule, bind};
use super::{contiguous, copy};
use crate::array::{Array, DType, Dims, Kind, Layout, Order, with_element};
use crate::budget::{bail, ensure};
use crate::kernels::filters::{self, Cascade, Direction, MOST_TAPS, Spline, Windows};
use crate::runtime::{Result, Vm};

/// The one of `int64`, `float64` and `complex128` in which sums of products of these are made.
pub(super) fn accumulator(a: &Array, b: &Array) -> DType {
    match a.dtype().promote(b.dtype()).kind() {
        Kind::Complex => DType::C128,
        Kind::Float => DType::F64,
        _ => DType::I64,
    }
}

fn inexact(arrays: &[&Array]) -> DType {
    if arrays.iter().any(|array| array.dtype().is_complex()) { DType::C128 } else { DType::F64 }
}

/// Filters `signal` along its last axis, and gives the result and the final states.
///
/// `sections` has the shape `(count, 2, order + 1)`: numerators, and denominators that start with 1. `states` has the
/// signal's other axes, and then `(count, order)`.
pub fn recur(vm: &Vm, sections: &Array, signal: &Array, states: &Array, backwards: bool) -> Result<Vec<Array>> {
    let fit = match (sections.shape(), signal.shape().split_last()) {
        (&[count @ (1..), 2, width @ (2..)], Some((_, rows))) => states.shape() == [rows, &[count, width - 1]].concat(),
        _ => false,
    };
    ensure!(fit, Value, "a filter's sections, signal and states do not fit each other");
    let direction = if backwards { Direction::Backwards } else { Direction::Forwards };
    Ok(bind(vm, &Recur(direction), [sections, signal, states])?.into_vec())
}

struct Recur(Direction);

impl Primitive for Recur {
    type Inputs<'a> = [&'a Array; 3];
    type Output = SmallVec<[Array; 2]>;

    fn rule(&self, _vm: &Vm, inputs: Self::Inputs<'_>) -> Result<Vec<Layout>> {
        inputs[1..].iter().map(|input| Ok(Layout::contiguous(inexact(&inputs), input.shape())?)).collect()
    }

    fn kernel(&self, vm: &Vm, [sections, signal, states]: Self::Inputs<'_>) -> Result<Self::Output> {
        let dtype = inexact(&[sections, signal, states]);
        let sections = contiguous(vm, sections, dtype)?;
        let signal = contiguous(vm, signal, dtype)?;
        let states = copy(vm, states, dtype, Order::C)?;
        let out = Array::dirty(&vm.context, dtype, signal.shape())?;
        if out.size() > 0 {
            let len = signal.shape()[signal.ndim() - 1];
            with_element!(dtype, T in [F64, C128] => {
                let coefficients = &sections.slice::<T>()?;
                let cascade = Cascade { coefficients, order: sections.shape()[2] - 1, direction: self.0 };
                cascade.run(&vm.context, &signal.slice()?, len, &mut states.slice_mut()?, &mut out.slice_mut()?)?;
            }, else ());
        }
        Ok([out, states].into())
    }

    fn derivative(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Derivative<Self::Output>> {
        bail!(NoDerivative, "a cascade has no derivative of its own; the library composes one from `feed_back`")
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let own = Self(self.0);
        Ok(Batching::of_several(move |vm, batch| {
            if !batch.is_mapped(0) {
                return bind(vm, &own, [&batch.array(vm, 0)?, &batch.stacked(vm, 1)?, &batch.stacked(vm, 2)?]);
            }
            let output = |which: usize| {
                batch.one_by_one(vm, |inputs| Ok(bind(vm, &own, [&inputs[0], &inputs[1], &inputs[2]])?.remove(which)))
            };
            Ok([output(0)?, output(1)?].into())
        }))
    }
}

/// The `y` for which `y[t] + a[0] * y[t - 1] + a[1] * y[t - 2] + … = drive[t]` along the last axis, starting at rest.
pub fn feed_back(vm: &Vm, a: &Array, drive: &Array) -> Result<Array> {
    ensure!(a.ndim() == 1 && a.size() > 0 && drive.ndim() > 0, Value, "feedback needs coefficients and an axis");
    bind(vm, &FeedBack, [a, drive])
}

struct FeedBack;

impl Primitive for FeedBack {
    type Inputs<'a> = [&'a Array; 2];
    type Output = Array;

    fn rule(&self, _vm: &Vm, inputs: Self::Inputs<'_>) -> Result<Layout> {
        Ok(Layout::contiguous(inexact(&inputs), inputs[1].shape())?)
    }

    fn kernel(&self, vm: &Vm, [a, drive]: Self::Inputs<'_>) -> Result<Array> {
        let dtype = inexact(&[a, drive]);
        let order = a.size();
        let a = contiguous(vm, a, dtype)?;
        let section = Array::zeros(&vm.context, dtype, &[1, 2, order + 1])?;
        with_element!(dtype, T in [F64, C128] => {
            let section = &mut *section.slice_mut::<T>()?;
            section[0] = T::from(1.0);
            section[order + 2..].copy_from_slice(&a.slice()?);
        }, else ());
        let rest = Array::zeros(&vm.context, dtype, &[&drive.shape()[..drive.ndim() - 1], &[1, order]].concat())?;
        Ok(Recur(Direction::Forwards).kernel(vm, [&section, drive, &rest])?.remove(0))
    }

    fn derivative(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Derivative<Array>> {
        Ok(Derivative::Rule(Rule::named("feed_back")))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        Ok(Batching::new(|vm, batch| match batch.is_mapped(0) {
            true => batch.one_by_one(vm, |inputs| bind(vm, &Self, [&inputs[0], &inputs[1]])),
            false => bind(vm, &Self, [&batch.array(vm, 0)?, &batch.array(vm, 1)?]),
        }))
    }
}

/// How many places along each axis a window has inside the source.
fn places(source: &Array, window: &Array) -> Result<Dims> {
    let pairs = source.shape().iter().zip(window.shape());
    let fits = pairs.clone().all(|(source, window)| (1..=*source).contains(window));
    ensure!(fits && source.ndim() == window.ndim() && source.ndim() > 0, Value, "the window does not fit the array");
    Ok(pairs.map(|(source, window)| source - window + 1).collect())
}

/// The batching of a primitive that takes a source and a window.
fn over_examples<P>(own: P) -> Option<Batching>
where
    P: for<'a> Primitive<Inputs<'a> = [&'a Array; 2], Output = Array> + 'static,
{
    Batching::new(move |vm, batch| match batch.is_mapped(1) {
        true => batch.one_by_one(vm, |inputs| bind(vm, &own, [&inputs[0], &inputs[1]])),
        false => bind(vm, &own, [&batch.array(vm, 0)?, &batch.array(vm, 1)?.insert_axis(0)?]),
    })
}

/// The sum of products at each place where `weights` lies wholly inside `source`, in 64 bits. Nothing is conjugated.
pub fn weigh_windows(vm: &Vm, source: &Array, weights: &Array, skips_zeros: bool) -> Result<Array> {
    bind(vm, &WeighWindows { skips_zeros }, [source, weights])
}

struct WeighWindows {
    skips_zeros: bool,
}

impl Primitive for WeighWindows {
    type Inputs<'a> = [&'a Array; 2];
    type Output = Array;

    fn rule(&self, _vm: &Vm, [source, weights]: Self::Inputs<'_>) -> Result<Layout> {
        Ok(Layout::contiguous(accumulator(source, weights), &places(source, weights)?)?)
    }

    fn kernel(&self, vm: &Vm, [source, weights]: Self::Inputs<'_>) -> Result<Array> {
        let dtype = accumulator(source, weights);
        let out = Array::dirty(&vm.context, dtype, &places(source, weights)?)?;
        let windows = Windows::new(source.shape(), weights.shape());
        let source = contiguous(vm, source, dtype)?;
        let weights = contiguous(vm, weights, dtype)?;
        with_element!(dtype, T in [I64, F64, C128] => {
            let out = &mut out.slice_mut::<T>()?;
            filters::correlate(&vm.context, &windows, &source.slice()?, &weights.slice()?, self.skips_zeros, out)?;
        }, else ());
        Ok(out)
    }

    fn derivative(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Derivative<Array>> {
        Ok(Derivative::Rule(Rule::named("weigh_windows")))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        Ok(over_examples(Self { ..*self }))
    }
}

/// The element of this rank among those that `footprint` marks, at each place inside `source`, as `float64`.
pub fn rank_windows(vm: &Vm, source: &Array, footprint: &Array, rank: usize) -> Result<Array> {
    bind(vm, &RankWindows { rank }, [source, footprint])
}

struct RankWindows {
    rank: usize,
}

impl Primitive for RankWindows {
    type Inputs<'a> = [&'a Array; 2];
    type Output = Array;

    fn rule(&self, _vm: &Vm, [source, footprint]: Self::Inputs<'_>) -> Result<Layout> {
        Ok(Layout::contiguous(DType::F64, &places(source, footprint)?)?)
    }

    fn kernel(&self, vm: &Vm, [source, footprint]: Self::Inputs<'_>) -> Result<Array> {
        let shape = places(source, footprint)?;
        let windows = Windows::new(source.shape(), footprint.shape());
        let source = contiguous(vm, source, DType::F64)?;
        let footprint = contiguous(vm, footprint, DType::Bool)?;
        let marks = footprint.slice::<crate::array::Bool>()?;
        ensure!(self.rank < marks.iter().filter(|mark| mark.get()).count(), Value, "the rank is outside the footprint");
        Ok(Array::build(&vm.context, &shape, |out| {
            filters::select_rank(&vm.context, &windows, &source.slice()?, &marks, self.rank, out)
        })?)
    }

    fn derivative(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Derivative<Array>> {
        bail!(NoDerivative, "a median or rank filter has no derivative in Arr; use stop_gradient")
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        Ok(over_examples(Self { ..*self }))
    }
}

/// The values of a [`Spline`] at `positions`, which has a row for each of `knots`. The coefficients' last axis is of
/// channels, and so is the result's. It is no primitive, so it refuses what is traced.
pub fn spline_values(
    vm: &Vm,
    coefficients: &Array,
    knots: &[Array],
    lead: usize,
    pieces: &Array,
    positions: &Array,
) -> Result<Array> {
    let (&[rank, points], &[taps @ 1..=MOST_TAPS, terms], &[.., channels]) =
        (positions.shape(), pieces.shape(), coefficients.shape())
    else {
        bail!(Value, "the parts make no spline");
    };
    let [coefficients, pieces, positions] = [coefficients, pieces, positions].map(|x| contiguous(vm, x, DType::F64));
    let (coefficients, pieces, positions) = (coefficients?, pieces?, positions?);
    let knots = knots.iter().map(|knots| contiguous(vm, knots, DType::I64)).collect::<Result<Vec<_>>>()?;
    let knots = knots.iter().map(Array::slice::<i64>).collect::<crate::budget::Result<Vec<_>>>()?;
    let furthest = knots.iter().map(|knots| knots.iter().map(|&knot| knot as u64).max().unwrap_or(0));
    let is_inside = furthest.fold(channels as u64, u64::saturating_add) <= coefficients.size() as u64;
    let has_knots = rank > 0 && knots.len() == rank && knots.iter().all(|knots| knots.len() >= taps);
    ensure!(taps == terms && channels > 0 && has_knots && is_inside, Value, "the parts make no spline");
    Ok(Array::build(&vm.context, &[points, channels], |out| {
        let knots = knots.iter().map(|knots| &**knots).collect();
        let spline =
            Spline { coefficients: &coefficients.slice()?, channels, knots, pieces: &pieces.slice()?, taps, lead };
        spline.evaluate(&vm.context, &positions.slice()?, out)
    })?)
}
