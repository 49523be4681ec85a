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
const FEWEST_CELL_BITS: u32 = 4;
const MOST_CELL_BITS: u32 = 8;
/// Within those bounds, a grid has a cell for every `2^this` items.
const ITEM_BITS_IN_CELL: u32 = 4;
/// Beyond this many items, every third shows their density well enough.
const SAMPLED_FROM: usize = 2048;

/// A row that threads share is sampled at about this many places, and at most at one in [`LEAST_SAMPLE_STEP`].
const SHARED_SAMPLE: usize = 1 << 14;
const LEAST_SAMPLE_STEP: usize = 16;
const MOST_SHARED_CELL_BITS: u32 = 16;
/// A bucket of about this many items is sorted within the cache.
const SHARED_BUCKET: usize = 8192;
/// Items are dealt to all buckets at once, so each needs a line of the cache.
const MOST_SHARED_BUCKETS: usize = 1024;

/// Equal cells that cover a range of leads. What lies outside goes to the nearest.
#[derive(Clone, Copy)]
pub struct Grid {
    least: u64,
    span: u64,
    /// The shift that takes the span to the top of a word.
    headroom: u32,
    bits: u32,
}

impl Grid {
    pub fn over<T: Item>(items: &[T], bits: u32) -> Self {
        let (least, most) = vectorized!(
            items.iter().fold((u64::MAX, 0), |(least, most), item| (least.min(item.lead()), most.max(item.lead())))
        );
        let span = most - least;
        // A span of 0 must not ask for a shift by a whole word.
        Self { least, span, headroom: (span | 1).leading_zeros(), bits }
    }

    /// The item's place in the range, at the top of a word.
    #[inline(always)]
    pub fn scaled(self, item: impl Item) -> u64 {
        item.lead().saturating_sub(self.least).min(self.span) << self.headroom
    }

    /// The item's cell, and its place in that cell as a fraction of 2^32.
    #[inline(always)]
    fn locate(self, item: impl Item) -> (usize, u64) {
        let scaled = self.scaled(item);
        let cell = scaled >> (u64::BITS - self.bits);
        let fraction = (scaled << self.bits) >> u32::BITS;
        (cell as usize, fraction)
    }

    fn count<T: Item>(self, items: impl Iterator<Item = T>) -> Vec<u32> {
        let mut counts = vec![0; 1 << self.bits];
        items.for_each(|item| counts[self.locate(item).0] += 1);
        counts
    }
}

/// The buckets that divide one cell: the first in the high half, and their number in the low. One load gets both.
#[derive(Clone, Copy)]
struct CellBuckets(u64);

impl CellBuckets {
    fn new(first: u64, count: u64) -> Self {
        Self(first << u32::BITS | count)
    }

    /// The bucket at a fraction of 2^32 of the way through the cell.
    #[inline(always)]
    fn at(self, fraction: u64) -> u32 {
        let first = self.0 >> u32::BITS;
        let count = u64::from(self.0 as u32);
        (first + ((fraction * count) >> u32::BITS)) as u32
    }
}

/// Sorts on one thread. Its scratch, `spare` included, is an item and a `u32` for each item.
pub fn sort<T: Item>(items: &mut [T], spare: &mut Vec<T>, signal: Signal) -> Progress {
    let missing = items.len().saturating_sub(spare.len());
    if items.len() <= SHORT || spare.try_reserve_exact(missing).is_err() {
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
    let cell_bits = || (len.ilog2() - ITEM_BITS_IN_CELL).clamp(FEWEST_CELL_BITS, MOST_CELL_BITS);
    let grid = is_worthwhile.then(|| Grid::over(items, cell_bits()));
    let Some(grid) = grid.filter(|grid| grid.span > 0) else {
        items.sort_unstable();
        return Ok(());
    };
    signal.poll()?;

    // Each cell is split into about one bucket for each of its items.
    let sample_step = if len > SAMPLED_FROM { 3 } else { 1 };
    let items_in_bucket = len.div_ceil(MOST_BUCKETS) as u64;
    let sampled_counts = grid.count(items.iter().copied().step_by(sample_step));
    let mut buckets = 0;
    let mut cells = [CellBuckets(0); 1 << MOST_CELL_BITS];
    for (cell, sampled) in cells.iter_mut().zip(sampled_counts) {
        // A cell that the sample missed may have items all the same.
        let count = u64::from(sampled) * sample_step as u64 / items_in_bucket + 1;
        *cell = CellBuckets::new(buckets, count);
        buckets += count;
    }
    let mut bucket_of = vec![0; len];
    vectorized!(find_buckets(items, grid, &cells, &mut bucket_of));

    // Each bucket's size at first, and then the place of its next item.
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
        spare[place as usize] = item;
        next[bucket as usize] = place + 1;
    }
    drop((next, bucket_of));
    crowded.into_iter().try_for_each(|bucket| sort_beside(&mut spare[bucket.clone()], &mut items[bucket], signal))?;
    finish(spare, items);
    Ok(())
}

#[inline(always)]
fn find_buckets<T: Item>(items: &[T], grid: Grid, cells: &[CellBuckets; 1 << MOST_CELL_BITS], buckets: &mut [u32]) {
    for (bucket, &item) in buckets.iter_mut().zip(items) {
        let (cell, fraction) = grid.locate(item);
        // The remainder changes nothing, but it spares a bounds check that would stop vectorisation.
        *bucket = cells[cell % cells.len()].at(fraction);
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

/// The bucket of each cell, from the cells' counts. A bucket takes neighbours until one would bring it over `most`.
fn join_cells(counts: &[u32], most: usize) -> Vec<u16> {
    let mut bucket = 0;
    let mut filled = 0;
    let place = |&count: &u32| {
        let count = count as usize;
        if filled > 0 && count > 0 && filled + count > most {
            bucket += 1;
            filled = 0;
        }
        filled += count;
        bucket
    };
    counts.iter().map(place).collect()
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
    // An odd step does not fall in with rows that interleave two or four series.
    let sample_step = (len / SHARED_SAMPLE).max(LEAST_SAMPLE_STEP) | 1;
    let sample: Vec<T> = (0..len).step_by(sample_step).map(|at| item(row[at], at)).collect();
    let grid = Grid::over(&sample, (len.ilog2() - ITEM_BITS_IN_CELL).min(MOST_SHARED_CELL_BITS));
    let wanted_buckets = (len / SHARED_BUCKET).clamp(4, MOST_SHARED_BUCKETS);
    let samples_in_bucket = sample.len() / wanted_buckets;
    let bucket_of: &[u16] = &join_cells(&grid.count(sample.into_iter()), samples_in_bucket);
    let buckets = bucket_of.last().map_or(0, |&last| usize::from(last) + 1);

    // Several parts for each thread even out the work, but each has a stretch in every bucket.
    let part_len = len.div_ceil(4 * context.threads().min(16));
    let parts = || row.chunks(part_len).enumerate().map(|(number, part)| (number * part_len, part));
    let mut counts = vec![vec![0; buckets]; parts().len()];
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
    for (number, stretch) in parallel::cut(out, (0..buckets).flat_map(shares)).into_iter().enumerate() {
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

    let sizes: Vec<usize> = (0..buckets).map(|bucket| shares(bucket).sum()).collect();
    let largest = sizes.iter().copied().max().unwrap_or(0);
    let spares = len.min(largest.saturating_mul(context.threads()));
    let _scratch = context.budget.charge(spares * (size_of::<T>() + size_of::<u32>()))?;
    let signal = context.budget.signal();
    parallel::for_each(context, parallel::cut(out, sizes).into_iter(), Vec::new, |spare, items| {
        sort(items, spare, signal).map(|()| finish(items))
    })
}
