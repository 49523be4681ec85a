//! The Mersenne Twister behind the `random` module, seeded and read as CPython does.

use std::cell::RefCell;
use std::hash::{BuildHasher, RandomState};

use num_bigint::{BigInt, BigUint};
use rand_mt::Mt;

use crate::library::prelude::*;

static TWISTER: Type = Type::new("random._Twister");
const MOST_BITS: usize = 1 << 20;

pub struct Twister(RefCell<Mt>);

impl Native for Twister {}

builtins! {
    /// For `random`: a generator seeded with an integer's magnitude, or with `None` unpredictably.
    "random._twister(seed, /)"
    fn twister(vm, seed: Option<BigInt>) -> Result<Value> {
        let mut key = seed.unwrap_or_else(|| RandomState::new().hash_one(()).into()).magnitude().to_u32_digits();
        key.resize(key.len().max(1), 0);
        vm.object(&TWISTER, Twister(RefCell::new(Mt::new_with_key(key))))
    }

    /// For `random`: a generator that will give the same numbers as this one.
    "random._copy(twister, /)"
    fn copy(vm, twister: This<Twister>) -> Result<Value> {
        vm.object(&TWISTER, Twister(twister.0.0.clone()))
    }

    /// For `random`: a multiple of 2**-53 that is at least 0 and below 1.
    "random._fraction(twister, /)"
    fn fraction(_vm, twister: This<Twister>) -> Result<f64> {
        let mut words = twister.0.0.borrow_mut();
        let (high, low) = (u64::from(words.next_u32() >> 5), u64::from(words.next_u32() >> 6));
        Ok((high << 26 | low) as f64 / (1u64 << 53) as f64)
    }

    /// For `random`: an integer of `count` random bits.
    "random._bits(twister, count, /)"
    fn bits(vm, twister: This<Twister>, count: usize) -> Result<Value> {
        ensure!(count <= MOST_BITS, Overflow, "at most {MOST_BITS} random bits can be drawn at once");
        let mut words = twister.0.0.borrow_mut();
        let mut digits = (0..count).step_by(32).map(|done| words.next_u32() >> (32 - (count - done).min(32)));
        if count <= 32 {
            return Ok(Value::Int(digits.next().unwrap_or(0).into()));
        }
        vm.int(BigInt::from(BigUint::new(digits.collect())))
    }
}
