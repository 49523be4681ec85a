//! Sorts several short rows at once with Batcher's odd-even merge network, each row in its own lane of a vector.
//!
//! The comparisons depend on the length alone, so no branch depends on the keys.

use pulp::{Arch, Simd, WithSimd};

use super::buckets::Grid;
use super::key::Item;
use super::{Extent, bitonic};
use crate::kernels::simd::vectorized;

/// The most rows that are sorted at once.
pub const LANES: usize = 8;
/// Longer rows are sorted sooner one by one.
pub const LONGEST: usize = 512;
/// From this length, a row is sorted sooner by itself, if that can be done in vectors.
const BITONIC_FROM: usize = 56;
/// Beyond this length, dealing into buckets is quicker.
const LONGEST_BITONIC: usize = 1024;

/// Whether there are rows enough to fill half of the lanes.
fn fills_lanes(count: usize, len: usize) -> bool {
    count >= len * LANES / 2
}

/// Whether [`sort`] is the quickest way for `count` items in rows of `len`. Where a partition would do, the answer is
/// the same on every processor, since the order that results depends on it.
pub fn suits<T>(count: usize, len: usize, extent: Extent) -> bool {
    let is_long = len > 2 * LANES;
    // Tags cost more than a short row's few comparisons.
    let suits_lanes = fills_lanes(count, len) && (is_long || size_of::<T>() == size_of::<u64>());
    match extent {
        Extent::Whole if bitonic::is_available() && is_long => len <= LONGEST_BITONIC,
        Extent::Whole => len <= LONGEST && suits_lanes,
        Extent::Pivots(_) => len <= LONGEST / 4 && (is_long || suits_lanes),
    }
}

/// Working memory that one task leaves to the next.
#[derive(Default)]
pub struct Scratch {
    lanes: Vec<u64>,
    tags: Vec<u64>,
}

/// Sorts each row of `len` items.
///
/// An item that is wider than a key is sorted by a tag: the leading bits of its lead, and then its position. That
/// seldom leaves a row out of order, and such a row is sorted again.
pub fn sort<T: Item>(items: &mut [T], len: usize, spare: &mut Vec<T>, scratch: &mut Scratch) {
    let Scratch { lanes, tags } = scratch;
    if let Some(keys) = T::as_keys(items) {
        return sort_rows(keys, len, lanes);
    }
    let position_bits = len.next_power_of_two() as u64 - 1;
    let grid = Grid::over(items, 1);
    tags.resize(items.len(), 0);
    vectorized!(for (tags, row) in tags.chunks_mut(len).zip(items.chunks(len)) {
        let tagged = tags.iter_mut().zip(row).enumerate();
        tagged.for_each(move |(at, (tag, &item))| *tag = grid.scaled(item) & !position_bits | at as u64);
    });
    sort_rows(tags, len, lanes);
    spare.clear();
    spare.extend_from_slice(items);
    for ((row, unsorted), tags) in items.chunks_mut(len).zip(spare.chunks(len)).zip(tags.chunks(len)) {
        row.iter_mut().zip(tags).for_each(|(item, &tag)| *item = unsorted[(tag & position_bits) as usize]);
        if !row.is_sorted() {
            row.sort_unstable();
        }
    }
}

fn sort_rows(rows: &mut [u64], len: usize, lanes: &mut Vec<u64>) {
    let fills_lanes = fills_lanes(rows.len(), len);
    if (len >= BITONIC_FROM || !fills_lanes) && bitonic::sort_rows(rows, len, lanes) {
        return;
    }
    match fills_lanes {
        true => Arch::new().dispatch(Rows { rows, len, lanes: aligned(lanes, len) }),
        false => rows.chunks_mut(len).for_each(<[u64]>::sort_unstable),
    }
}

/// Room for so many of the widest registers.
pub fn aligned(lanes: &mut Vec<u64>, registers: usize) -> &mut [u64] {
    // The extra register leaves room to align the others.
    lanes.resize(LANES * (registers + 1), 0);
    let start = lanes.as_ptr().align_offset(LANES * size_of::<u64>()).min(LANES);
    &mut lanes[start..][..LANES * registers]
}

struct Rows<'a> {
    rows: &'a mut [u64],
    len: usize,
    lanes: &'a mut [u64],
}

impl WithSimd for Rows<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { rows, len, lanes } = self;
        let lanes = &mut lanes[..S::U64_LANES * len];
        for group in rows.chunks_mut(S::U64_LANES * len) {
            deal(group, len, lanes, S::U64_LANES);
            sort_lanes(simd, bytemuck::cast_slice_mut(lanes));
            collect(group, len, lanes, S::U64_LANES);
        }
    }
}

/// Out of line, this and [`collect`] stay plain moves, which are quicker than a vector's scatters and gathers.
#[inline(never)]
fn deal(rows: &[u64], len: usize, lanes: &mut [u64], width: usize) {
    for (lane, row) in rows.chunks(len).enumerate() {
        row.iter().enumerate().for_each(|(at, &key)| lanes[at * width + lane] = key);
    }
}

#[inline(never)]
fn collect(rows: &mut [u64], len: usize, lanes: &[u64], width: usize) {
    for (lane, row) in rows.chunks_mut(len).enumerate() {
        row.iter_mut().enumerate().for_each(|(at, key)| *key = lanes[at * width + lane]);
    }
}

/// It is the network for the next power of two, without the comparisons that reach past the end.
#[inline(always)]
fn sort_lanes<S: Simd>(simd: S, keys: &mut [S::u64s]) {
    let mut run = 1;
    while run < keys.len() {
        for pair in keys.chunks_mut(2 * run) {
            order_at_distance(simd, pair, run);
            let mut distance = run / 2;
            while distance > 0 {
                order_at_distance(simd, pair.get_mut(distance..).unwrap_or_default(), distance);
                distance /= 2;
            }
        }
        run *= 2;
    }
}

/// In each block of twice `distance` keys, orders each of the first half with its partner in the second.
#[inline(always)]
fn order_at_distance<S: Simd>(simd: S, keys: &mut [S::u64s], distance: usize) {
    let mut lower = 0;
    while lower + distance < keys.len() {
        let (a, b) = (keys[lower], keys[lower + distance]);
        keys[lower] = simd.min_u64s(a, b);
        keys[lower + distance] = simd.max_u64s(a, b);
        lower = next_lower(lower, distance);
    }
}

/// The next key that is in the first half of its block.
#[inline(always)]
pub fn next_lower(lower: usize, distance: usize) -> usize {
    // The distance is a power of two, so its bit is set just in a second half.
    lower + 1 + ((lower + 1) & distance)
}
