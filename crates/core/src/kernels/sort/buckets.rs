//! Sorts by dealing items into buckets that divide the range of their keys.
//!
//! A sample shows where the keys are dense, and buckets are narrower there. Each pass narrows the range, so there
//! are few, and the standard library's sort takes what is short or cannot be narrowed.

use super::key::Item;
use crate::array::Context;
use crate::budget::{Result, Signal};
use crate::kernels::parallel::{self, Progress};
use crate::kernels::simd::vectorized;

/// Up to this many items, a bucket pass does not pay.
const SHORT: usize = 128;

/// Up to this many items in a bucket are left to one insertion sort over all buckets.
const TINY: u32 = 12;

/// More counts than this would not stay in the cache.
const MOST_BUCKETS: usize = 1 << 16;
const MOST_CELL_BITS: u32 = 8;

/// Equal cells that cover a range of leads. What lies outside goes to the nearest.
#[derive(Clone, Copy)]
struct Grid {
    least: u64,
    span: u64,
    /// The shift that takes the span to the top of a word.
    headroom: u32,
    bits: u32,
}

impl Grid {
    fn over<T: Item>(items: &[T], bits: u32) -> Self {
        let (least, most) = vectorized!(
            items.iter().fold((u64::MAX, 0), |(least, most), item| (least.min(item.lead()), most.max(item.lead())))
        );
        Self { least, span: most - least, headroom: ((most - least) | 1).leading_zeros(), bits }
    }

    /// The item's cell, and its place in that cell as a fraction of 2^32.
    #[inline(always)]
    fn locate(self, item: impl Item) -> (usize, u64) {
        let scaled = item.lead().saturating_sub(self.least).min(self.span) << self.headroom;
        ((scaled >> (u64::BITS - self.bits)) as usize, scaled << self.bits >> 32)
    }

    fn count<T: Item>(self, items: impl Iterator<Item = T>) -> Vec<u32> {
        let mut counts = vec![0; 1 << self.bits];
        items.for_each(|item| counts[self.locate(item).0] += 1);
        counts
    }
}

/// Sorts on one thread. Its scratch, `spare` included, is an item and a `u32` for each item.
pub fn sort<T: Item>(items: &mut [T], spare: &mut Vec<T>, signal: Signal) -> Progress {
    if items.len() <= SHORT || spare.try_reserve_exact(items.len().saturating_sub(spare.len())).is_err() {
        items.sort_unstable();
        return Ok(());
    }
    spare.resize(spare.len().max(items.len()), T::zeroed());
    sort_beside(items, &mut spare[..items.len()], signal)
}

fn sort_beside<T: Item>(items: &mut [T], spare: &mut [T], signal: Signal) -> Progress {
    let len = items.len();
    if len > SHORT && items.is_sorted() {
        return Ok(());
    }
    let is_worthwhile = len > SHORT && u32::try_from(len).is_ok();
    let Some(grid) = is_worthwhile
        .then(|| Grid::over(items, (len.ilog2() - 4).clamp(4, MOST_CELL_BITS)))
        .filter(|grid| grid.span > 0)
    else {
        items.sort_unstable();
        return Ok(());
    };
    signal.stop().map_or(Ok(()), Err)?;

    // Each cell is split into about one bucket for each of its items.
    let step = if len > 2048 { 3 } else { 1 };
    let items_each = len.div_ceil(MOST_BUCKETS) as u64;
    let mut buckets = 0;
    let mut share = |sampled: u32| {
        let count = u64::from(sampled) * step / items_each + 1;
        buckets += count;
        (buckets - count) << 32 | count
    };
    let mut shares = [0; 1 << MOST_CELL_BITS];
    shares
        .iter_mut()
        .zip(grid.count(items.iter().copied().step_by(step as usize)))
        .for_each(|(slot, count)| *slot = share(count));
    let mut bucket_of = vec![0; len];
    vectorized!(find_buckets(items, grid, &shares, &mut bucket_of));

    let mut next = vec![0u32; buckets as usize];
    let mut crowded = Vec::new();
    let mut start = 0;
    bucket_of.iter().for_each(|&bucket| next[bucket as usize] += 1);
    for next in &mut next {
        let end = start + std::mem::replace(next, start);
        if end - start > TINY {
            crowded.push(start as usize..end as usize);
        }
        start = end;
    }
    for (&item, &bucket) in items.iter().zip(&bucket_of) {
        let place = next[bucket as usize];
        (spare[place as usize], next[bucket as usize]) = (item, place + 1);
    }
    drop((next, bucket_of));
    crowded.into_iter().try_for_each(|bucket| sort_beside(&mut spare[bucket.clone()], &mut items[bucket], signal))?;
    finish(spare, items);
    Ok(())
}

/// A share is a cell's first bucket and, in the low half, how many it has.
#[inline(always)]
fn find_buckets<T: Item>(items: &[T], grid: Grid, shares: &[u64; 1 << MOST_CELL_BITS], buckets: &mut [u32]) {
    for (bucket, &item) in buckets.iter_mut().zip(items) {
        let (cell, fraction) = grid.locate(item);
        let share = shares[cell % shares.len()];
        *bucket = ((share >> 32) + ((fraction * u64::from(share as u32)) >> 32)) as u32;
    }
}

/// Calls `visit` with the item of each element and the cell of that. It finds a block of them at once, in vectors.
#[inline(always)]
fn for_each_located<E: Copy, T: Item>(
    (first, part): (usize, &[E]),
    grid: Grid,
    item: impl Fn(E, usize) -> T + Copy,
    mut visit: impl FnMut(T, usize),
) {
    const BLOCK: usize = 256;
    let mut items = [T::zeroed(); BLOCK];
    let mut cells = [0u32; BLOCK];
    for (number, block) in part.chunks(BLOCK).enumerate() {
        vectorized!({
            // What is captured by reference is loaded again for each element, which stops vectorisation.
            let local_grid = grid;
            let local_item = item;
            let first = first + number * BLOCK;
            for (at, ((slot, cell), &element)) in items.iter_mut().zip(&mut cells).zip(block).enumerate() {
                *slot = local_item(element, first + at);
                *cell = local_grid.locate(*slot).0 as u32;
            }
        });
        items.iter().zip(&cells[..block.len()]).for_each(|(&item, &cell)| visit(item, cell as usize));
    }
}

/// Sorts items that are each near their place into `out`.
fn finish<T: Item>(items: &mut [T], out: &mut [T]) {
    // Ordering neighbours needs no branch, and leaves few surprises for the insertion sort.
    if size_of::<T>() == 8 {
        vectorized!(for first in [0, 1, 0, 1] {
            for [a, b] in items[first..].as_chunks_mut().0 {
                (*a, *b) = ((*a).min(*b), (*a).max(*b));
            }
        });
    }
    let mut largest = items[0];
    for (mut at, &item) in items.iter().enumerate() {
        if item < largest {
            while at > 0 && item < out[at - 1] {
                out[at] = out[at - 1];
                at -= 1;
            }
        } else {
            largest = item;
        }
        out[at] = item;
    }
}

/// Sorts one long row on all threads. `item` makes an item of each element and its position, and `finish` gets
/// each sorted stretch of `out`. Neighbouring cells are joined into buckets that fit in the cache.
pub fn sort_shared<E: Copy + Sync, T: Item>(
    context: &Context,
    row: &[E],
    out: &mut [T],
    item: impl Fn(E, usize) -> T + Sync + Copy,
    finish: &(dyn Fn(&mut [T]) + Sync),
) -> Result<()> {
    let len = row.len();
    if row.iter().enumerate().map(|(at, &element)| item(element, at)).is_sorted() {
        return parallel::for_each_piece(context, out, parallel::TASK, |first, out| {
            out.iter_mut().zip(&row[first..]).zip(first..).for_each(|((out, &element), at)| *out = item(element, at));
            finish(out);
        });
    }
    let sample: Vec<T> = (0..len).step_by((len >> 14).max(16) | 1).map(|at| item(row[at], at)).collect();
    let grid = Grid::over(&sample, len.ilog2().min(20) - 4);
    let full = sample.len() / (len / 8192).clamp(4, 1024);
    let mut buckets = 0u16;
    let mut filled = 0;
    let join = |count: u32| {
        if filled > 0 && count > 0 && filled + count as usize > full {
            (buckets, filled) = (buckets + 1, 0);
        }
        filled += count as usize;
        buckets
    };
    let bucket_of: &[u16] = &grid.count(sample.into_iter()).into_iter().map(join).collect::<Vec<_>>();

    let part_len = len.div_ceil(4 * context.threads().min(16));
    let parts = || row.chunks(part_len).enumerate().map(|(number, part)| (number * part_len, part));
    let mut counts = vec![vec![0; usize::from(buckets) + 1]; parts().len()];
    parallel::for_each(
        context,
        parts().zip(&mut counts),
        || (),
        |(), (part, counts)| {
            let counts = &mut counts[..];
            for_each_located(part, grid, item, move |_, cell| counts[usize::from(bucket_of[cell])] += 1);
            Ok(())
        },
    )?;

    // Each part gets its own stretch of each bucket, so that the parts can be dealt at once.
    let shares = |bucket: usize| counts.iter().map(move |counts| counts[bucket]);
    let mut stretches: Vec<Vec<_>> = counts.iter().map(|_| Vec::new()).collect();
    for (number, stretch) in parallel::cut(out, (0..=buckets.into()).flat_map(shares)).into_iter().enumerate() {
        stretches[number % counts.len()].push(stretch.iter_mut());
    }
    parallel::for_each(
        context,
        parts().zip(stretches),
        || (),
        |(), (part, mut stretches)| {
            let stretches = &mut stretches[..];
            for_each_located(part, grid, item, move |item, cell| {
                stretches[usize::from(bucket_of[cell])].next().into_iter().for_each(|slot| *slot = item);
            });
            Ok(())
        },
    )?;

    let sizes: Vec<usize> = (0..=buckets.into()).map(|bucket| shares(bucket).sum()).collect();
    let spares = len.min(sizes.iter().max().map_or(0, |largest| largest.saturating_mul(context.threads())));
    let _scratch = context.budget.charge(spares * (size_of::<T>() + size_of::<u32>()))?;
    let signal = context.budget.signal();
    parallel::for_each(context, parallel::cut(out, sizes).into_iter(), Vec::new, |spare, items| {
        sort(items, spare, signal).map(|()| finish(items))
    })
}
