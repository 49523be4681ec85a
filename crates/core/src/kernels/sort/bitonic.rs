//! Sorts one row with Batcher's bitonic network, eight neighbouring keys to a register.
//!
//! It needs the shuffles and the 64-bit minimum of AVX-512. Each merge begins by comparing mirror images, so every
//! comparison puts the smaller key first, and those that reach past the end can be left out.

use std::arch::x86_64::__m512i as Register;

use pulp::x86::V4;

const LANES: usize = 8;

pub fn is_available() -> bool {
    V4::try_new().is_some()
}

/// Sorts each row of `len` keys, and says whether it could. `room` is aligned, and holds a row in whole registers.
pub fn sort_rows(rows: &mut [u64], len: usize, room: &mut [u64]) -> bool {
    let Some(simd) = V4::try_new() else { return false };
    let Ok(registers) = bytemuck::try_cast_slice_mut::<u64, Register>(&mut room[..len.next_multiple_of(LANES)]) else {
        return false;
    };
    simd.vectorize(
        #[inline(always)]
        || {
            for row in rows.chunks_mut(len) {
                if row.is_sorted() {
                    continue;
                }
                registers[registers.len() - 1] = bytemuck::cast([u64::MAX; LANES]);
                bytemuck::cast_slice_mut(registers)[..len].copy_from_slice(row);
                sort(simd, registers);
                row.copy_from_slice(&bytemuck::cast_slice(registers)[..len]);
            }
        },
    );
    true
}

#[inline(always)]
fn sort(simd: V4, registers: &mut [Register]) {
    for keys in registers.iter_mut() {
        let pairs = order_lanes::<1>(simd, *keys);
        let fours = order_lanes::<1>(simd, order_lanes::<3>(simd, pairs));
        *keys = order_lanes::<1>(simd, order_lanes::<2>(simd, order_lanes::<7>(simd, fours)));
    }
    let mut run = 1;
    while run < registers.len() {
        for pair in registers.chunks_mut(2 * run) {
            if pair.len() > run {
                merge(simd, pair, run);
            }
        }
        run *= 2;
    }
}

/// Merges the first `run` registers with the rest.
#[inline(always)]
fn merge(simd: V4, registers: &mut [Register], run: usize) {
    let (lower, upper) = registers.split_at_mut(run);
    for (lower, upper) in lower.iter_mut().rev().zip(upper) {
        let mirrored = partners::<7>(simd, *upper);
        *upper = partners::<7>(simd, simd.avx512f._mm512_max_epu64(*lower, mirrored));
        *lower = simd.avx512f._mm512_min_epu64(*lower, mirrored);
    }
    let mut distance = run / 2;
    while distance > 0 {
        super::network::order_at_distance(simd, bytemuck::cast_slice_mut(registers), distance);
        distance /= 2;
    }
    for keys in registers {
        *keys = order_lanes::<1>(simd, order_lanes::<2>(simd, order_lanes::<4>(simd, *keys)));
    }
}

/// Gives each lane the key of the lane whose number differs in the bits `FLIP`.
#[inline(always)]
fn partners<const FLIP: u64>(simd: V4, keys: Register) -> Register {
    let lanes = [FLIP, 1 ^ FLIP, 2 ^ FLIP, 3 ^ FLIP, 4 ^ FLIP, 5 ^ FLIP, 6 ^ FLIP, 7 ^ FLIP];
    simd.avx512f._mm512_permutexvar_epi64(bytemuck::cast(lanes), keys)
}

/// Orders each lane with its [partner](partners).
#[inline(always)]
fn order_lanes<const FLIP: u64>(simd: V4, keys: Register) -> Register {
    // The later of two lanes has the highest of the bits that differ.
    let later = [0b1010_1010, 0b1100_1100, 0b1111_0000][FLIP.ilog2() as usize];
    let others = partners::<FLIP>(simd, keys);
    simd.avx512f._mm512_mask_max_epu64(simd.avx512f._mm512_min_epu64(keys, others), later, keys, others)
}
