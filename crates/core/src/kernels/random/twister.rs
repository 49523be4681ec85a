//! Seeds the Mersenne Twister from a key of any length, by Matsumoto and Nishimura's method of 2002.
//!
//! `rand_mt` reads only the first 624 words of a key.

use rand_mt::Mt;

const WORDS: usize = 624;

fn spread(word: u32, multiplier: u32) -> u32 {
    (word ^ (word >> 30)).wrapping_mul(multiplier)
}

/// The output that a word of the state gives.
fn temper(mut word: u32) -> u32 {
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c_5680;
    word ^= (word << 15) & 0xefc6_0000;
    word ^ (word >> 18)
}

pub fn keyed(key: &[u32]) -> Mt {
    let mut state = [19_650_218; WORDS];
    for at in 1..WORDS {
        state[at] = spread(state[at - 1], 1_812_433_253).wrapping_add(at as u32);
    }
    // Both passes go round the words after the first, and mix into each the one that was made last.
    let mut places = (1..WORDS).cycle();
    let mut last = state[0];
    let pieces = key.iter().enumerate().cycle().take(key.len().max(WORDS));
    for ((number, &piece), at) in pieces.zip(&mut places) {
        last = (state[at] ^ spread(last, 1_664_525)).wrapping_add(piece).wrapping_add(number as u32);
        state[at] = last;
    }
    for at in places.take(WORDS - 1) {
        last = (state[at] ^ spread(last, 1_566_083_941)).wrapping_sub(at as u32);
        state[at] = last;
    }
    state[0] = 1 << 31;
    // `rand_mt` takes a state only as the outputs that it has given.
    Mt::from(state.map(temper))
}
