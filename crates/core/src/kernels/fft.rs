//! Fourier transforms of rows, in double precision. Threads go across the rows.

use std::cell::RefCell;
use std::sync::Arc;

use num_complex::Complex64;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::{Fft, FftPlanner};

use super::elementwise::contiguous;
use super::parallel::{TASK, for_each};
use crate::array::rules::Transform;
use crate::array::{Array, Context, Element};
use crate::budget::{Charge, Result};

const MOST_PLANS: usize = 16;
const MOST_PLAN_BYTES: usize = 64 << 20;

#[derive(Clone)]
enum Plan {
    Complex(Arc<dyn Fft<f64>>),
    FromReal(Arc<dyn RealToComplex<f64>>),
    ToReal(Arc<dyn ComplexToReal<f64>>),
}

struct Cached {
    key: (Transform, usize),
    plan: Plan,
    charge: Charge,
}

/// An engine's recent plans, oldest first.
#[derive(Default)]
pub struct Plans(RefCell<Vec<Cached>>);

/// About what a plan's tables take, and what making or running it takes besides. What is left of the length
/// without its small factors goes through a convolution of a little over twice its size.
fn plan_bytes(points: usize) -> (usize, usize) {
    let rough = [2, 3, 5, 7, 11].into_iter().fold(points, |mut rest, prime| {
        while rest.is_multiple_of(prime) {
            rest /= prime;
        }
        rest
    });
    let bytes = |length: usize, copies: usize| length.saturating_mul(copies * size_of::<Complex64>());
    (bytes(points, 2).saturating_add(bytes(rough, 4)), bytes(rough, 5))
}

impl Plans {
    fn get(&self, context: &Context, transform: Transform, points: usize) -> Result<Plan> {
        let mut cache = self.0.borrow_mut();
        let key = (transform, points);
        if let Some(cached) = cache.iter().find(|cached| cached.key == key) {
            return Ok(cached.plan.clone());
        }
        let (bytes, scratch) = plan_bytes(points);
        let peak = bytes.saturating_add(scratch);
        let held = |cache: &[Cached]| cache.iter().map(|cached| cached.charge.bytes()).sum::<usize>();
        let is_crowded = |cache: &[Cached]| {
            cache.len() >= MOST_PLANS || held(cache) > MOST_PLAN_BYTES || !context.budget.has_room(peak)
        };
        while !cache.is_empty() && is_crowded(&cache) {
            cache.remove(0);
        }
        context.budget.admit(peak)?;
        let charge = context.budget.charge(bytes)?;
        let plan = match transform {
            Transform::Forward => Plan::Complex(FftPlanner::new().plan_fft_forward(points)),
            Transform::Inverse => Plan::Complex(FftPlanner::new().plan_fft_inverse(points)),
            Transform::RealForward => Plan::FromReal(RealFftPlanner::new().plan_fft_forward(points)),
            Transform::RealInverse => Plan::ToReal(RealFftPlanner::new().plan_fft_inverse(points)),
        };
        cache.push(Cached { key, plan: plan.clone(), charge });
        Ok(plan)
    }
}

/// Transforms the last axis and multiplies by `scale`. The result is in C order.
pub fn transform_rows(plans: &Plans, transform: Transform, input: &Array, points: usize, scale: f64) -> Result<Array> {
    let [read, written] = transform.lengths(points);
    let last = input.ndim() - 1;
    let used = input.narrow(last, 0, input.shape()[last].min(read))?;
    let rows = Rows { input: used, written, scale };
    // The real transforms report only wrong lengths and the imaginary parts that are cleared here.
    match plans.get(input.context(), transform, points)? {
        Plan::Complex(plan) => rows.map(plan.get_inplace_scratch_len(), |row: &[Complex64], out, scratch| {
            pad(row, out);
            plan.process_with_scratch(out, scratch);
            // As in `mend_plain_sums`.
            if !out[0].is_finite() {
                out[0] = row.iter().sum();
            }
        }),
        Plan::FromReal(plan) => rows.map(read.div_ceil(2) + plan.get_scratch_len(), |row: &[f64], out, scratch| {
            // Scratch is counted in complex numbers, each of which holds two samples.
            let (samples, scratch) = scratch.split_at_mut(read.div_ceil(2));
            let samples = &mut bytemuck::cast_slice_mut(samples)[..read];
            pad(row, samples);
            let _ = plan.process_with_scratch(samples, out, scratch);
            // Where terms cancel exactly, the algorithm leaves -0, which would turn a phase of pi into -pi.
            out.iter_mut().for_each(|z| z.im += 0.0);
            mend_plain_sums(row, points, out);
        }),
        Plan::ToReal(plan) => rows.map(read + plan.get_scratch_len(), |row: &[Complex64], out, scratch| {
            let (spectrum, scratch) = scratch.split_at_mut(read);
            pad(row, spectrum);
            spectrum[0].im = 0.0;
            if points.is_multiple_of(2) {
                spectrum[read - 1].im = 0.0;
            }
            let _ = plan.process_with_scratch(spectrum, out, scratch);
        }),
    }
}

/// The first term of a real spectrum, and the last for an even length, are sums with no factor but -1. The algorithm
/// multiplies by a complex 1 on the way, which turns an infinite sum into NaN.
fn mend_plain_sums(samples: &[f64], points: usize, spectrum: &mut [Complex64]) {
    if !spectrum[0].is_finite() {
        spectrum[0] = samples.iter().sum::<f64>().into();
    }
    if points.is_multiple_of(2) && !spectrum[points / 2].is_finite() {
        let alternating = samples.iter().zip([1.0, -1.0].iter().cycle()).map(|(x, sign)| x * sign);
        spectrum[points / 2] = alternating.sum::<f64>().into();
    }
}

fn pad<T: Element>(row: &[T], padded: &mut [T]) {
    let (start, rest) = padded.split_at_mut(row.len());
    start.copy_from_slice(row);
    rest.fill(T::default());
}

struct Rows {
    input: Array,
    /// The length of a row of the result.
    written: usize,
    scale: f64,
}

impl Rows {
    fn map<In: Element, Out: Element>(
        &self,
        scratch_len: usize,
        work: impl Fn(&[In], &mut [Out], &mut [Complex64]) + Sync,
    ) -> Result<Array> {
        let context = self.input.context();
        let written = self.written;
        let scale = self.scale;
        let mut shape = self.input.layout().shape.clone();
        let read = std::mem::replace(&mut shape[self.input.ndim() - 1], written);
        let input = contiguous(&self.input, In::DTYPE)?;
        let input: &[In] = &input.slice()?;
        Array::build(context, &shape, |out: &mut [Out]| {
            let rows_in_task = (TASK / 2).div_ceil(written);
            let tasks = out.chunks_mut(rows_in_task * written).enumerate();
            // Scratch is an array so that it comes from the pool, with its pages already touched.
            let threads = context.threads().min(tasks.len());
            let scratch = Array::dirty(context, Complex64::DTYPE, &[threads, scratch_len.max(1)])?;
            let mut scratch = scratch.slice_mut::<Complex64>()?;
            let shares = std::sync::Mutex::new(scratch.chunks_mut(scratch_len.max(1)));
            let take_share = || shares.lock().ok().and_then(|mut shares| shares.next()).unwrap_or_default();
            for_each(context, tasks, take_share, |scratch, (task, out)| {
                for (row, out) in (task * rows_in_task..).zip(out.chunks_exact_mut(written)) {
                    work(&input[row * read..][..read], out, &mut scratch[..scratch_len]);
                    if scale != 1.0 {
                        bytemuck::cast_slice_mut::<Out, f64>(out).iter_mut().for_each(|x| *x *= scale);
                    }
                }
                Ok(())
            })
        })
    }
}
