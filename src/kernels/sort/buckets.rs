//! Sorts by dealing items into buckets that divide the range of their keys.
//!
//! Each pass narrows the range by at least eight bits, so there are few, and the standard library's
//! sort takes what is short or cannot be narrowed.

use super::key::Item;
use crate::array::Context;
use crate::budget::{Result, Signal};
use crate::kernels::parallel::{self, Progress};
use crate::kernels::simd::vectorized;

/// Up to this many items, a bucket pass does not pay.
pub const SHORT: usize = 256;

/// Up to this many items in a bucket are left to one insertion sort over all buckets.
const TINY: usize = 12;

const MOST_CELL_BITS: u32 = 16;

/// Equal cells that cover the items' leads.
#[derive(Clone, Copy)]
struct Grid {
    least: u64,
    shift: u32,
    cells: usize,
}

impl Grid {
    /// About one cell for each item.
    fn over<T: Item>(items: &[T]) -> Self {
        let (least, most) = vectorized!(
            items.iter().fold((u64::MAX, 0), |(least, most), item| (least.min(item.lead()), most.max(item.lead())))
        );
        let bits = (items.len().ilog2() + 1).min(MOST_CELL_BITS);
        let shift = (u64::BITS - (most - least).leading_zeros()).saturating_sub(bits);
        Self { least, shift, cells: ((most - least) >> shift) as usize + 1 }
    }

    #[inline(always)]
    fn cell(self, item: impl Item) -> usize {
        ((item.lead() - self.least) >> self.shift) as usize
    }

    fn count<T: Item>(self, items: &[T]) -> Vec<usize> {
        let mut counts = vec![0; self.cells];
        items.iter().for_each(|&item| counts[self.cell(item)] += 1);
        counts
    }
}

/// Sorts on one thread. `spare` is as long as `items`.
pub fn sort<T: Item>(items: &mut [T], spare: &mut [T], signal: Signal) -> Progress {
    if items.len() > SHORT && items.is_sorted() {
        return Ok(());
    }
    let Some(grid) = (items.len() > SHORT).then(|| Grid::over(items)).filter(|grid| grid.cells > 1) else {
        items.sort_unstable();
        return Ok(());
    };
    signal.stop().map_or(Ok(()), Err)?;
    let (mut next, mut crowded, mut start) = (grid.count(items), Vec::new(), 0);
    for next in &mut next {
        let end = start + std::mem::replace(next, start);
        if end - start > TINY {
            crowded.push(start..end);
        }
        start = end;
    }
    for &item in items.iter() {
        let next = &mut next[grid.cell(item)];
        spare[*next] = item;
        *next += 1;
    }
    drop(next);
    crowded.into_iter().try_for_each(|bucket| sort(&mut spare[bucket.clone()], &mut items[bucket], signal))?;
    for (mut at, &item) in spare.iter().enumerate() {
        while at > 0 && item < items[at - 1] {
            items[at] = items[at - 1];
            at -= 1;
        }
        items[at] = item;
    }
    Ok(())
}

/// Sorts one long row on all threads. Neighbouring cells are joined into buckets that fit in the
/// cache, which evens out skewed keys, such as those of floats.
pub fn sort_shared<T: Item>(context: &Context, mut items: &mut [T], spare: &mut [T]) -> Result<()> {
    const PARTS: usize = 4;
    if items.is_sorted() {
        return Ok(());
    }
    let (grid, part_len) = (Grid::over(items), items.len().div_ceil(PARTS));
    let mut counts = vec![Vec::new(); items.len().div_ceil(part_len)];
    parallel::for_each(
        context,
        items.chunks(part_len).zip(&mut counts),
        || (),
        |(), (part, counts)| {
            *counts = grid.count(part);
            Ok(())
        },
    )?;

    // Each part gets its own stretch of each bucket, so that the parts can be dealt at once.
    let full = (items.len() / 1024).max(8192);
    let (mut bucket_of, mut sizes) = (Vec::with_capacity(grid.cells), Vec::new());
    let (mut stretches, mut shares) = (counts.iter().map(|_| Vec::new()).collect::<Vec<_>>(), [0; PARTS]);
    let mut rest = &mut *spare;
    for cell in 0..grid.cells {
        bucket_of.push(sizes.len() as u16);
        shares.iter_mut().zip(&counts).for_each(|(share, counts)| *share += counts[cell]);
        let size: usize = shares.iter().sum();
        if size >= full || cell + 1 == grid.cells {
            sizes.push(size);
            for (stretches, share) in stretches.iter_mut().zip(std::mem::take(&mut shares)) {
                stretches.push(rest.split_off_mut(..share).unwrap_or_default().iter_mut());
            }
        }
    }
    parallel::for_each(
        context,
        items.chunks(part_len).zip(stretches),
        || (),
        |(), (part, mut stretches)| {
            for &item in part {
                if let Some(slot) = stretches[usize::from(bucket_of[grid.cell(item)])].next() {
                    *slot = item;
                }
            }
            Ok(())
        },
    )?;

    let (mut dealt, signal) = (spare, context.budget.signal());
    let buckets = sizes.iter().map(|&size| {
        (items.split_off_mut(..size).unwrap_or_default(), dealt.split_off_mut(..size).unwrap_or_default())
    });
    parallel::for_each(
        context,
        buckets,
        || (),
        |(), (items, dealt)| {
            items.copy_from_slice(dealt);
            sort(items, dealt, signal)
        },
    )
}
