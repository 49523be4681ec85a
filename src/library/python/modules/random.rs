//! The Mersenne Twister behind the `random` module, seeded and read as CPython does.

use std::cell::RefCell;

use num_bigint::{BigInt, BigUint};

use crate::budget::Charge;
use crate::library::prelude::*;
use crate::ops::array::random::Stream;
use crate::platform::entropy;
use crate::syntax::operator::Comparison;

static TWISTER: Type = Type::new("random._Twister");
const MOST_BITS: usize = 1 << 20;

pub struct Twister {
    stream: RefCell<Stream>,
    _charge: Charge,
}

impl Native for Twister {}

impl Twister {
    fn object(vm: &Vm, stream: Stream) -> Result<Value> {
        let charge = vm.budget.charge(stream.bytes())?;
        vm.object(&TWISTER, Self { stream: RefCell::new(stream), _charge: charge })
    }
}

#[cfg(feature = "jit")]
pub static DRAWS: [crate::library::plain::Draw; 2] = {
    use crate::array::DType;
    use crate::library::plain::Draw;
    [
        Draw {
            path: "_random.fraction",
            defaults: [0.0; 2],
            given: 0..=0,
            gives: (DType::F64, false),
            run: |vm, twister, _| fraction(vm, This(twister.downcast()?)).ok(),
        },
        Draw {
            path: "_random.below",
            defaults: [0.0; 2],
            given: 1..=1,
            gives: (DType::I64, false),
            run: |vm, twister, [bound, _]| {
                let bound = (bound >= 1.0).then_some(Value::Int(bound as i64))?;
                Some(below(vm, This(twister.downcast()?), &bound).ok()?.as_int()? as f64)
            },
        },
    ]
};

builtins!(
    /// For `random`: a generator seeded with an integer's magnitude, or with `None` unpredictably.
    #[signature("_random.twister(seed, /)")]
    #[effects(Random)]
    fn twister(vm: &Vm, seed: Option<BigInt>) -> Result<Value> {
        let mut key = seed.map_or_else(|| entropy::seed().to_vec(), |seed| seed.magnitude().to_u32_digits());
        // Zero has no digits, but counts as one word.
        if key.is_empty() {
            key.push(0);
        }
        Twister::object(vm, Stream::keyed_twister(&key))
    }

    /// For `random`: a generator that will give the same numbers as this one.
    #[signature("_random.copy(twister, /)")]
    #[effects(Random)]
    fn copy(vm: &Vm, twister: This<Twister>) -> Result<Value> {
        Twister::object(vm, twister.0.stream.borrow().clone())
    }

    /// Tells `vmap` of a draw that may reach no generator.
    #[signature("_random.note_draw()")]
    fn note_draw(vm: &Vm) -> Result<()> {
        vm.before_effect()
    }

    /// For `random`: a multiple of 2**-53 that is at least 0 and below 1.
    #[signature("_random.fraction(twister, /)")]
    #[effects(Random)]
    fn fraction(_vm: &Vm, twister: This<Twister>) -> Result<f64> {
        Ok(twister.0.stream.borrow_mut().unit())
    }

    /// For `random`: an integer that is at least 0 and below a positive `bound`.
    #[signature("_random.below(twister, bound, /)")]
    #[effects(Random)]
    fn below(vm: &Vm, twister: This<Twister>, bound: &Value) -> Result<Value> {
        let width = match *bound {
            Value::Int(bound @ 1..) => u64::from(bound.ilog2()) + 1,
            _ => ops::to_bigint(vm, bound)?.bits(),
        };
        loop {
            vm.budget.step()?;
            let drawn = bits(vm, This(twister.0), width as usize)?;
            if ops::holds(vm, Comparison::Less, &drawn, bound)? {
                return Ok(drawn);
            }
        }
    }

    /// For `random`: an integer of `count` random bits.
    #[signature("_random.bits(twister, count, /)")]
    #[effects(Random)]
    fn bits(vm: &Vm, twister: This<Twister>, count: usize) -> Result<Value> {
        ensure!(count <= MOST_BITS, Overflow, "at most {MOST_BITS} random bits can be drawn at once");
        let mut words = twister.0.stream.borrow_mut();
        // The last digit may need fewer than 32 bits, and takes a word's highest.
        let mut digits = (0..count).step_by(32).map(|done| {
            let wanted = (count - done).min(32);
            words.next_u32() >> (32 - wanted)
        });
        if count <= 32 {
            return Ok(Value::Int(digits.next().unwrap_or(0).into()));
        }
        vm.int(BigInt::from(BigUint::new(digits.collect())))
    }
);
