//! Sorts one row with Batcher's bitonic network, with neighbouring keys in each register.
//!
//! It needs the shuffles and the masks of AVX-512. Each merge begins by comparing mirror images, so every comparison
//! puts the smaller key first, and those that reach past the end can be left out.

use std::arch::x86_64::__m512i as Register;

use bytemuck::Pod;
use pulp::x86::V4;

pub fn is_available() -> bool {
    V4::try_new().is_some()
}

/// Sorts each row of `len` keys, which are `u32` or `u64`, and says whether it could. `lanes` is scratch.
pub fn sort_rows<K: Pod + Ord>(rows: &mut [K], len: usize, lanes: &mut Vec<u64>) -> bool {
    let Some(simd) = V4::try_new() else { return false };
    let network = Network::<K>(simd, std::marker::PhantomData);
    let room = super::network::aligned(lanes, len.div_ceil(Network::<K>::LANES));
    let Ok(registers) = bytemuck::try_cast_slice_mut::<u64, Register>(room) else { return false };
    simd.vectorize(
        #[inline(always)]
        || {
            for row in rows.chunks_mut(len) {
                if row.is_sorted() {
                    continue;
                }
                registers[registers.len() - 1] = bytemuck::cast([u64::MAX; 8]);
                bytemuck::cast_slice_mut(registers)[..len].copy_from_slice(row);
                network.sort(registers);
                row.copy_from_slice(&bytemuck::cast_slice(registers)[..len]);
            }
        },
    );
    true
}

#[derive(Clone, Copy)]
struct Network<K>(V4, std::marker::PhantomData<K>);

impl<K: Copy> Network<K> {
    const LANES: usize = size_of::<Register>() / size_of::<K>();
    const IS_NARROW: bool = size_of::<K>() == size_of::<u32>();

    #[inline(always)]
    fn sort(self, registers: &mut [Register]) {
        for keys in registers.iter_mut() {
            let twos = self.order_lanes(*keys, 1);
            let fours = self.order_lanes(self.order_lanes(twos, 3), 1);
            let eights = self.order_fours(self.order_lanes(fours, 7));
            *keys = if Self::IS_NARROW { self.order_eights(self.order_lanes(eights, 15)) } else { eights };
        }
        let mut run = 1;
        while run < registers.len() {
            for pair in registers.chunks_mut(2 * run) {
                if pair.len() > run {
                    self.merge(pair, run);
                }
            }
            run *= 2;
        }
    }

    /// Merges the first `run` registers with the rest.
    #[inline(always)]
    fn merge(self, registers: &mut [Register], run: usize) {
        let (lower, upper) = registers.split_at_mut(run);
        for (lower, upper) in lower.iter_mut().rev().zip(upper) {
            let (least, most) = self.ordered(*lower, self.partners(*upper, Self::LANES - 1));
            (*lower, *upper) = (least, self.partners(most, Self::LANES - 1));
        }
        let mut distance = run / 2;
        while distance > 0 {
            let mut lower = 0;
            while lower + distance < registers.len() {
                (registers[lower], registers[lower + distance]) =
                    self.ordered(registers[lower], registers[lower + distance]);
                lower = super::network::next_lower(lower, distance);
            }
            distance /= 2;
        }
        for keys in registers {
            *keys = self.order_eights(if Self::IS_NARROW { self.order_lanes(*keys, 8) } else { *keys });
        }
    }

    /// Sorts each four lanes, which are bitonic.
    #[inline(always)]
    fn order_fours(self, keys: Register) -> Register {
        self.order_lanes(self.order_lanes(keys, 2), 1)
    }

    #[inline(always)]
    fn order_eights(self, keys: Register) -> Register {
        self.order_fours(self.order_lanes(keys, 4))
    }

    /// The smaller and the larger key in each lane.
    #[inline(always)]
    fn ordered(self, a: Register, b: Register) -> (Register, Register) {
        let simd = self.0.avx512f;
        match Self::IS_NARROW {
            true => (simd._mm512_min_epu32(a, b), simd._mm512_max_epu32(a, b)),
            false => (simd._mm512_min_epu64(a, b), simd._mm512_max_epu64(a, b)),
        }
    }

    /// Gives each lane the key of the lane whose number differs in the bits `flip`.
    #[inline(always)]
    fn partners(self, keys: Register, flip: usize) -> Register {
        let simd = self.0.avx512f;
        let words = bytemuck::cast([0u32, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        let flipped = simd._mm512_set1_epi32((flip * size_of::<K>() / size_of::<u32>()) as i32);
        simd._mm512_permutexvar_epi32(simd._mm512_xor_si512(words, flipped), keys)
    }

    /// Orders each lane with its [partner](Self::partners).
    #[inline(always)]
    fn order_lanes(self, keys: Register, flip: usize) -> Register {
        // The later of two lanes has the highest of the bits that differ.
        let later: u16 = [0xaaaa, 0xcccc, 0xf0f0, 0xff00][flip.ilog2() as usize];
        let (least, most) = self.ordered(keys, self.partners(keys, flip));
        match Self::IS_NARROW {
            true => self.0.avx512f._mm512_mask_blend_epi32(later, least, most),
            false => self.0.avx512f._mm512_mask_blend_epi64(later as u8, least, most),
        }
    }
}
