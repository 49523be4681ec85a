//! Seeds for random numbers that a script did not seed.

use std::hash::{BuildHasher, RandomState};

/// A seed that differs on every call. It is not fit for secrets.
pub fn seed() -> [u32; 8] {
    // The standard library keys its hasher from the operating system.
    let keyed = RandomState::new();
    std::array::from_fn(|number| keyed.hash_one(number) as u32)
}
