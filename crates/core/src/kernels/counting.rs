//! Counts and weighted sums by bin.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::parallel::{self, TASK};
use crate::array::{Array, Context, DType};
use crate::budget::Result;

/// The items that a thread counts between two merges of its counts into the totals.
const SHARED_PIECE: usize = 4 * TASK;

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
    let count = |counts: &mut [i64], items: Range<usize>| add_ones(counts, items, bin_of);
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
    // Each thread keeps counts of its own, and with many bins merging them would cost more than the counting.
    let is_worth_threads = bins <= TASK && len > SHARED_PIECE;
    if !is_worth_threads {
        return pieces(TASK).try_for_each(|items| context.budget.poll().map(|()| count(counts, items)));
    }
    let counts = Mutex::new(counts);
    parallel::for_each(
        context,
        pieces(SHARED_PIECE),
        || vec![0; bins],
        |own, items| {
            count(own, items);
            let mut counts = counts.lock().unwrap_or_else(PoisonError::into_inner);
            counts.iter_mut().zip(own).for_each(|(count, own)| *count += std::mem::take(own));
            Ok(())
        },
    )
}

/// Counts at most [`SHARED_PIECE`] items.
#[inline(never)]
fn add_ones(counts: &mut [i64], mut items: Range<usize>, bin_of: impl Fn(usize) -> usize) {
    const FEW_BINS: usize = 256;
    const WAYS: usize = 4;
    // With few bins, an item would often wait for the count of the one before it, so neighbours use different tables.
    if counts.len() <= FEW_BINS && items.len() >= WAYS * FEW_BINS {
        // The last place takes what is left out.
        let mut tables = [[0u32; FEW_BINS + 1]; WAYS];
        while items.len() >= WAYS {
            for (table, item) in tables.iter_mut().zip(items.start..) {
                table[bin_of(item).min(FEW_BINS)] += 1;
            }
            items.start += WAYS;
        }
        for table in &tables {
            counts.iter_mut().zip(table).for_each(|(count, &own)| *count += i64::from(own));
        }
    }
    for item in items {
        if let Some(count) = counts.get_mut(bin_of(item)) {
            *count += 1;
        }
    }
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
        let is_inside = low <= x && x <= high;
        if !is_inside {
            return usize::MAX;
        }
        // A float becomes a `u32` in fewer instructions than it does a `usize`.
        let guess = (((x - low) * scale) as u32 as usize).min(last);
        // Rounding can put a value that is near an edge on the wrong side of it.
        if edges[guess] <= x && x < edges[guess + 1] {
            guess
        } else {
            edges[1..=last].partition_point(|&edge| edge <= x)
        }
    })
}
