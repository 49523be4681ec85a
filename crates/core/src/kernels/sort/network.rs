//! Sorts several short rows at once with Batcher's odd-even merge network, each row in its own lane of a vector.
//!
//! The comparisons depend on the length alone, so no branch depends on the keys.

use pulp::{Arch, Simd, WithSimd};

/// The most rows that are sorted at once.
pub const LANES: usize = 8;
/// Longer rows are sorted sooner one by one.
pub const LONGEST: usize = 512;

/// Sorts each row of `len` keys. `lanes` is scratch.
pub fn sort_rows(rows: &mut [u64], len: usize, lanes: &mut Vec<u64>) {
    // The extra register leaves room to align the others.
    lanes.resize(LANES * (len + 1), 0);
    let start = lanes.as_ptr().align_offset(LANES * size_of::<u64>()).min(LANES);
    Arch::new().dispatch(Rows { rows, len, lanes: &mut lanes[start..] });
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
        // The distance is a power of two, so its bit is set just in a second half, which is skipped.
        lower += 1;
        lower += lower & distance;
    }
}
