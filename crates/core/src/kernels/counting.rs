//! Counts and weighted sums by bin.

use std::sync::{Mutex, PoisonError};

use super::parallel::{self, TASK};
use crate::array::{Array, Context, DType};
use crate::budget::Result;

/// Adds up `weights`, or else ones, for the items `0..len`. `bin_of` gives an item's place in
/// `totals`, or one beyond it for an item that is left out.
fn tally(
    totals: &Array,
    len: usize,
    weights: Option<&[f64]>,
    bin_of: impl Fn(usize) -> usize + Sync + Copy,
) -> Result<()> {
    let context: &Context = totals.context();
    let pieces =
        |piece: usize| (0..len.div_ceil(piece)).map(move |number| number * piece..len.min((number + 1) * piece));
    let count = |counts: &mut [i64], items: std::ops::Range<usize>| {
        for item in items {
            if let Some(count) = counts.get_mut(bin_of(item)) {
                *count += 1;
            }
        }
    };
    if let Some(weights) = weights {
        // Floats are added in the items' order, so that rounding is repeatable.
        let sums = &mut *totals.slice_mut::<f64>()?;
        for items in pieces(TASK) {
            context.budget.poll()?;
            add_weights(sums, items.start, &weights[items], bin_of);
        }
        return Ok(());
    }
    let bins = totals.size();
    let counts = &mut *totals.slice_mut::<i64>()?;
    if bins > TASK || len <= 4 * TASK {
        return pieces(TASK).try_for_each(|items| context.budget.poll().map(|()| count(counts, items)));
    }
    let counts = Mutex::new(counts);
    parallel::for_each(
        context,
        pieces(4 * TASK),
        || vec![0; bins],
        |own, items| {
            count(own, items);
            let mut counts = counts.lock().unwrap_or_else(PoisonError::into_inner);
            counts.iter_mut().zip(own).for_each(|(count, own)| *count += std::mem::take(own));
            Ok(())
        },
    )
}

/// On its own, this loop has registers enough.
#[inline(never)]
fn add_weights(sums: &mut [f64], first: usize, weights: &[f64], bin_of: impl Fn(usize) -> usize) {
    for (weight, item) in weights.iter().zip(first..) {
        if let Some(sum) = sums.get_mut(bin_of(item)) {
            *sum += weight;
        }
    }
}

/// The dtype of the totals.
pub fn total_dtype(is_weighted: bool) -> DType {
    if is_weighted { DType::F64 } else { DType::I64 }
}

/// Adds to `totals` at each of `bins`.
pub fn bincount(totals: &Array, bins: &[u64], weights: Option<&[f64]>) -> Result<()> {
    tally(totals, bins.len(), weights, move |item| bins[item] as usize)
}

/// Adds to `totals` at the bin of each value. `edges` rise about evenly, and the last bin has both of its own.
pub fn histogram(totals: &Array, values: &[f64], edges: &[f64], weights: Option<&[f64]>) -> Result<()> {
    let last = totals.size() - 1;
    let low = edges[0];
    let high = edges[last + 1];
    let scale = totals.size() as f64 / (high - low);
    tally(totals, values.len(), weights, move |item| {
        let x = values[item];
        if !(low <= x && x <= high) {
            return usize::MAX;
        }
        let guess = (((x - low) * scale) as u32 as usize).min(last);
        // Rounding can put a value that is near an edge on the wrong side of it.
        if edges[guess] <= x && x < edges[guess + 1] {
            guess
        } else {
            edges[1..=last].partition_point(|&edge| edge <= x)
        }
    })
}
