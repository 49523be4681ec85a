//! O'Neill's PCG64: a 128-bit linear congruential generator, whose output is folded and rotated.
//!
//! Scripts save and restore its state, which the crate for it keeps private.

const MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;

#[derive(Clone, Copy)]
pub struct Pcg {
    pub state: u128,
    pub increment: u128,
    /// The upper half of the last word that was split.
    pub half_word: u32,
    /// Whether that half is still unused.
    pub has_half_word: bool,
}

impl Pcg {
    pub(super) fn new(seed: u128, sequence: u128) -> Self {
        let increment = sequence << 1 | 1;
        let mut pcg = Self { state: seed.wrapping_add(increment), increment, half_word: 0, has_half_word: false };
        pcg.next_u64();
        pcg
    }

    #[inline(always)]
    pub(super) fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_mul(MULTIPLIER).wrapping_add(self.increment);
        let folded = (self.state >> 64) as u64 ^ self.state as u64;
        folded.rotate_right((self.state >> 122) as u32)
    }

    #[inline(always)]
    pub(super) fn next_u32(&mut self) -> u32 {
        self.has_half_word = !self.has_half_word;
        if !self.has_half_word {
            return self.half_word;
        }
        let word = self.next_u64();
        self.half_word = (word >> 32) as u32;
        word as u32
    }

    /// Skips words by Brown's method: two steps are one step with another multiplier and increment.
    pub(super) fn skip(&mut self, mut count: usize) {
        let mut multiplier = MULTIPLIER;
        let mut increment = self.increment;
        while count > 0 {
            if count & 1 == 1 {
                self.state = self.state.wrapping_mul(multiplier).wrapping_add(increment);
            }
            increment = increment.wrapping_mul(multiplier.wrapping_add(1));
            multiplier = multiplier.wrapping_mul(multiplier);
            count >>= 1;
        }
    }
}
