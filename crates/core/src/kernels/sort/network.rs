//! Sorts several short rows at once with Batcher's odd-even merge network, each row in its own lane of a vector.
//!
//! The comparisons depend on the length alone, so no branch depends on the keys.

use crate::kernels::simd::vectorized;

pub const LANES: usize = 8;
/// Longer rows are sorted sooner one by one.
pub const LONGEST: usize = 512;

/// Sorts each row of `len` keys. `lanes` is scratch.
pub fn sort_rows(rows: &mut [u64], len: usize, lanes: &mut Vec<[u64; LANES]>) {
    lanes.resize(len, [0; LANES]);
    let lanes = &mut lanes[..];
    vectorized!(for group in rows.chunks_mut(LANES * len) {
        for (lane, row) in (0..LANES).zip(group.chunks(len)) {
            lanes.iter_mut().zip(row).for_each(|(keys, &key)| keys[lane] = key);
        }
        sort_lanes(lanes);
        for (lane, row) in (0..LANES).zip(group.chunks_mut(len)) {
            row.iter_mut().zip(&*lanes).for_each(|(key, keys)| *key = keys[lane]);
        }
    });
}

/// It is the network for the next power of two, without the comparisons that reach past the end.
#[inline(always)]
fn sort_lanes(keys: &mut [[u64; LANES]]) {
    let mut run = 1;
    while run < keys.len() {
        for pair in keys.chunks_mut(2 * run) {
            order_at_distance(pair, run);
            let mut distance = run / 2;
            while distance > 0 {
                order_at_distance(pair.get_mut(distance..).unwrap_or_default(), distance);
                distance /= 2;
            }
        }
        run *= 2;
    }
}

/// In each block of twice `distance` keys, orders each of the first half with its partner in the second.
#[inline(always)]
fn order_at_distance(mut keys: &mut [[u64; LANES]], distance: usize) {
    while keys.len() > distance {
        let (lower, rest) = keys.split_at_mut(distance);
        let (upper, rest) = rest.split_at_mut(distance.min(rest.len()));
        for (lower, upper) in lower.iter_mut().zip(upper) {
            let (a, b) = (*lower, *upper);
            for lane in 0..LANES {
                lower[lane] = a[lane].min(b[lane]);
                upper[lane] = a[lane].max(b[lane]);
            }
        }
        keys = rest;
    }
}
