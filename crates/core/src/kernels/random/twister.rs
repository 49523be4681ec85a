//! Matsumoto and Nishimura's Mersenne Twister, with their two ways of seeding it from 2002.
//!
//! Scripts save and restore its words and its position, which the crates for it keep private.

pub const WORDS: usize = 624;
/// How far ahead the word is that each new word is mixed with.
const REACH: usize = 397;
const TOP_BIT: u32 = 1 << 31;

#[derive(Clone)]
pub struct Twister {
    pub words: [u32; WORDS],
    /// How many of the words have been given out.
    pub position: usize,
}

fn spread(word: u32, multiplier: u32) -> u32 {
    (word ^ (word >> 30)).wrapping_mul(multiplier)
}

/// The output that a word of the state gives.
#[inline(always)]
fn temper(mut word: u32) -> u32 {
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c_5680;
    word ^= (word << 15) & 0xefc6_0000;
    word ^ (word >> 18)
}

#[inline(always)]
fn twisted(word: u32, next: u32, far: u32) -> u32 {
    let joined = (word & TOP_BIT) | (next & !TOP_BIT);
    far ^ (joined >> 1) ^ ((joined & 1) * 0x9908_b0df)
}

impl Twister {
    pub(super) fn new(seed: u32) -> Self {
        let mut words = [seed; WORDS];
        for at in 1..WORDS {
            words[at] = spread(words[at - 1], 1_812_433_253).wrapping_add(at as u32);
        }
        Self { words, position: WORDS }
    }

    pub(super) fn keyed(key: &[u32]) -> Self {
        let mut words = Self::new(19_650_218).words;
        // Both passes go round the words after the first, and mix into each the one that was made last.
        let mut places = (1..WORDS).cycle();
        let mut last = words[0];
        let pieces = key.iter().enumerate().cycle().take(key.len().max(WORDS));
        for ((number, &piece), at) in pieces.zip(&mut places) {
            last = (words[at] ^ spread(last, 1_664_525)).wrapping_add(piece).wrapping_add(number as u32);
            words[at] = last;
        }
        for at in places.take(WORDS - 1) {
            last = (words[at] ^ spread(last, 1_566_083_941)).wrapping_sub(at as u32);
            words[at] = last;
        }
        words[0] = TOP_BIT;
        Self { words, position: WORDS }
    }

    #[inline(always)]
    pub(super) fn next_u32(&mut self) -> u32 {
        if self.position >= WORDS {
            self.renew();
        }
        self.position += 1;
        temper(self.words[self.position - 1])
    }

    /// The loops are cut where an index would wrap, so that each can be vectorised.
    #[inline(never)]
    fn renew(&mut self) {
        let words = &mut self.words;
        for at in 0..WORDS - REACH {
            words[at] = twisted(words[at], words[at + 1], words[at + REACH]);
        }
        for at in WORDS - REACH..WORDS - 1 {
            words[at] = twisted(words[at], words[at + 1], words[at + REACH - WORDS]);
        }
        words[WORDS - 1] = twisted(words[WORDS - 1], words[0], words[REACH - 1]);
        self.position = 0;
    }
}
