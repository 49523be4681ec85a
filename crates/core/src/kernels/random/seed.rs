//! Turns a seed of any length into a well-mixed state, by the `SeedSequence` method.

const POOL: usize = 4;

/// A multiplicative hash whose multiplier changes with every word.
fn hasher(mut multiplier: u32, step: u32) -> impl FnMut(u32) -> u32 {
    move |word| {
        let salted = word ^ multiplier;
        multiplier = multiplier.wrapping_mul(step);
        fold(salted.wrapping_mul(multiplier))
    }
}

fn fold(word: u32) -> u32 {
    word ^ (word >> 16)
}

fn mix(into: u32, hashed: u32) -> u32 {
    fold(into.wrapping_mul(0xca01_f9dd).wrapping_sub(hashed.wrapping_mul(0x4973_f715)))
}

/// Endless words, every bit of which depends on all of `entropy`.
pub fn words(entropy: &[u32]) -> impl Iterator<Item = u32> + use<> {
    let mut hash = hasher(0x43b0_d7e5, 0x931e_8875);
    let mut pool: [u32; POOL] = std::array::from_fn(|at| hash(entropy.get(at).copied().unwrap_or(0)));
    for from in 0..POOL {
        for to in (0..POOL).filter(|&to| to != from) {
            pool[to] = mix(pool[to], hash(pool[from]));
        }
    }
    for &word in entropy.iter().skip(POOL) {
        pool = pool.map(|old| mix(old, hash(word)));
    }
    pool.into_iter().cycle().map(hasher(0x8b51_f9dd, 0x58f3_8ded))
}

/// The first of the [`words`], as two 128-bit numbers.
pub(super) fn expand(entropy: &[u32]) -> [u128; 2] {
    let mut words = words(entropy);
    [(); 2].map(|()| {
        let [a, b, c, d] = [(); 4].map(|()| u128::from(words.next().unwrap_or_default()));
        // NumPy reads the words as two little-endian halves, of which the first is the high one.
        (b << 96) | (a << 64) | (d << 32) | c
    })
}
