//! Random generators, their seeds, and their integers. `choice` and the shuffles are in `stdlib/`.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::ToPrimitive;

use super::prelude::*;
use crate::ops::array::random::{self, Pcg, Stream, Twister, Varying};
use crate::platform::entropy;

/// Has the methods that `Generator` and `RandomState` share.
static SAMPLER: Type = Type::new("numpy.random._Sampler");
static PARENTS: [&Type; 1] = [&SAMPLER];
static GENERATOR: Type = Type { path: "numpy.random.Generator", parents: &PARENTS, fields: &[] };
static RANDOM_STATE: Type = Type { path: "numpy.random.RandomState", parents: &PARENTS, fields: &[] };
static PCG64: Type = Type::new("numpy.random.PCG64");

pub static TYPES: &[&Type] = &[&GENERATOR, &RANDOM_STATE, &PCG64];

/// A generator shares its stream with the `PCG64` that it was made from.
pub struct Sampler {
    stream: Rc<RefCell<Stream>>,
    /// A generator's `PCG64`. For that, its seed, until a `SeedSequence` is made of it.
    origin: RefCell<Value>,
    _charge: crate::budget::Charge,
}

impl Native for Sampler {
    fn trace(&self, tracer: &mut Tracer) {
        self.origin.try_borrow().iter().for_each(|origin| origin.trace(tracer));
    }
}

impl Sampler {
    fn object(vm: &Vm, native_type: &'static Type, stream: Stream, origin: Value) -> Result<Value> {
        let charge = vm.budget.charge(stream.bytes())?;
        let stream = Rc::new(RefCell::new(stream));
        vm.object(native_type, Self { stream, origin: RefCell::new(origin), _charge: charge })
    }

    /// No script code may run while this is held.
    pub fn stream(&self) -> RefMut<'_, Stream> {
        self.stream.borrow_mut()
    }
}

/// The `RandomState` behind the functions of `np.random`.
#[derive(Default)]
struct Shared(std::cell::OnceCell<Value>);

/// Appends the 32-bit words of an integer, or of each in a nested sequence.
fn add_entropy(vm: &Vm, seed: &Value, words: &mut Vec<u32>) -> Result<()> {
    vm.budget.check_stack()?;
    let is_array = matches!(seed, Value::Array(array) if !array.is_scalar());
    if is_array || matches!(seed, Value::List(_) | Value::Tuple(_) | Value::Range(_)) {
        return vm.for_each(seed, |part| add_entropy(vm, &part, words));
    }
    let (sign, digits) = ops::to_bigint(vm, seed)?.to_u32_digits();
    ensure!(sign != Sign::Minus, Value, "a seed cannot be negative");
    vm.budget.reserve(words, digits.len() + 1)?;
    // Zero has no digits, but counts as one word.
    words.extend(if digits.is_empty() { &[0][..] } else { &digits });
    Ok(())
}

fn entropy_of(vm: &Vm, seed: &Value) -> Result<Vec<u32>> {
    let mut words = Vec::new();
    add_entropy(vm, seed, &mut words)?;
    Ok(words)
}

fn wide_word(vm: &Vm, value: &Value) -> Result<u128> {
    Ok(ops::to_bigint(vm, value)?.to_u128().ok_or_else(|| fault!(Overflow, "a PCG64's state has 128 bits"))?)
}

fn seeded_twister(vm: &Vm, seed: Option<&Value>) -> Result<Stream> {
    let Some(seed) = seed else { return Ok(Stream::keyed_twister(&entropy::seed())) };
    let word = |seed: &Value| -> Result<u32> {
        Ok(ops::to_bigint(vm, seed)?.to_u32().ok_or_else(|| fault!(Value, "this seed must be from 0 to 2**32 - 1"))?)
    };
    let key = match seed {
        Value::Array(array) if array.size() == 1 => return word(&array.item(0)?.into()).map(Stream::twister),
        Value::List(_) | Value::Tuple(_) | Value::Range(_) | Value::Array(_) => vm.collect(seed)?,
        _ => return word(seed).map(Stream::twister),
    };
    ensure!(!key.is_empty(), Value, "a seed cannot be empty");
    Ok(Stream::keyed_twister(&key.iter().map(word).collect::<Result<Vec<_>>>()?))
}

from_arg! {
    Varying<i128>: |vm, value| match value {
        Value::Int(x) | Value::NpInt(x) => Ok(Varying::Fixed((*x).into())),
        Value::Array(array) if array.ndim() > 0 => Ok(Varying::Each(array.clone())),
        Value::List(_) | Value::Tuple(_) | Value::Range(_) => np::to_array(vm, value, None).map(Varying::Each),
        _ => {
            let bound = ops::to_bigint(vm, &ops::to_int(vm, value)?)?.to_i128();
            Ok(Varying::Fixed(bound.ok_or_else(|| fault!(Value, "this bound does not fit in any integer dtype"))?))
        }
    };
}

/// A single draw as a Python number.
pub(super) fn plain(vm: &Vm, drawn: Operand) -> Result<Value> {
    if let Operand::Scalar(one) = drawn { np::python_value(vm, one) } else { Ok(drawn.into_value()) }
}

#[cfg(feature = "jit")]
pub static INTEGER_DRAWS: [crate::library::plain::Draw; 2] = {
    const fn row(path: &'static str, is_numpy: bool) -> crate::library::plain::Draw {
        crate::library::plain::Draw {
            path,
            defaults: [0.0, f64::NAN],
            given: 1..=2,
            gives: (DType::I64, is_numpy),
            run: |vm, sampler, [low, high]| {
                let bounds = if high.is_nan() { [0.0, low] } else { [low, high] }
                    .map(|bound| Varying::Fixed((bound as i64).into()));
                let drawn =
                    random::integers(vm, &mut sampler.downcast::<Sampler>()?.stream(), bounds, false, DType::I64, None)
                        .ok()?;
                if let Operand::Scalar(drawn) = drawn { Some(drawn.assume::<i64>() as f64) } else { None }
            },
        }
    }
    [row("numpy.random.Generator.integers", true), row("numpy.random.RandomState.randint", false)]
};

builtins!(
    /// A `Generator`. The seed is an integer, a sequence of them or a `SeedSequence`; with none, each run differs.
    ///
    /// >>> np.random.default_rng(0).integers(10, size=3)
    /// array([8, 6, 5])
    #[signature("numpy.random.default_rng(seed=None)")]
    #[effects(Random)]
    fn default_rng(vm: &Vm, seed: Option<&Value>) -> Result<Value> {
        match seed {
            Some(seed) if seed.native_type().is(&GENERATOR) => Ok(seed.clone()),
            Some(seed) if seed.native_type().is(&PCG64) => new_generator(vm, seed),
            _ => new_generator(vm, &new_pcg(vm, seed)?),
        }
    }

    /// A source of random bits for a `Generator`.
    ///
    /// >>> np.random.Generator(np.random.PCG64(0)).integers(10)
    /// np.int64(8)
    #[signature("numpy.random.PCG64.__new__(seed=None)")]
    #[effects(Random)]
    fn new_pcg(vm: &Vm, seed: Option<&Value>) -> Result<Value> {
        let seed = seed.map_or_else(|| vm.int(fresh_entropy(vm)?), |seed| Ok(seed.clone()))?;
        let mixed = match &seed {
            Value::Instance(_) => ops::try_attribute(vm, &seed, &vm.intern("_mixed")?)?,
            _ => None,
        };
        let stream = Stream::pcg(&entropy_of(vm, mixed.as_ref().unwrap_or(&seed))?);
        Sampler::object(vm, &PCG64, stream, seed)
    }

    /// Draws random numbers from the bits of a `PCG64`. `default_rng` makes both at once.
    ///
    /// >>> np.random.Generator(np.random.PCG64(0)).random()
    /// 0.6369616873214543
    #[signature("numpy.random.Generator.__new__(bit_generator)")]
    #[effects(Random)]
    fn new_generator(vm: &Vm, bit_generator: &Value) -> Result<Value> {
        match bit_generator.downcast::<Sampler>() {
            Some(bits) if bit_generator.native_type().is(&PCG64) => {
                let origin = RefCell::new(bit_generator.clone());
                let charge = vm.budget.charge(0)?;
                vm.object(&GENERATOR, Sampler { stream: Rc::clone(&bits.stream), origin, _charge: charge })
            }
            _ => expected("a PCG64", bit_generator),
        }
    }

    /// The older kind of generator, on a Mersenne Twister. Its methods are the functions of `np.random`.
    ///
    /// >>> np.random.RandomState(0).rand()
    /// 0.5488135039273248
    #[signature("numpy.random.RandomState.__new__(seed=None)")]
    #[effects(Random)]
    fn new_random_state(vm: &Vm, seed: Option<&Value>) -> Result<Value> {
        Sampler::object(vm, &RANDOM_STATE, seeded_twister(vm, seed)?, Value::None)
    }

    /// The `RandomState` whose methods are the functions of `np.random`.
    #[signature("numpy._native.shared()")]
    #[effects(Random)]
    fn shared(vm: &Vm) -> Result<Value> {
        let fresh = new_random_state(vm, None)?;
        Ok(vm.state::<Shared>().0.get_or_init(|| fresh).clone())
    }

    /// Starts the stream again from a seed: an integer below `2**32`, or a sequence of them.
    ///
    /// >>> np.random.seed(0)
    /// >>> np.random.randint(10)
    /// 5
    #[signature("numpy.random.RandomState.seed(self, seed=None)")]
    #[effects(Random, Seeds)]
    fn seed(vm: &Vm, this: This<Sampler>, seed: Option<&Value>) -> Result<()> {
        let stream = seeded_twister(vm, seed)?;
        *this.0.stream() = stream;
        Ok(())
    }

    /// A generator that will draw the same numbers as this one, on its own.
    #[signature("numpy.random._Sampler.__deepcopy__(self, memo)")]
    #[also("numpy.random.PCG64.__deepcopy__")]
    #[effects(Random)]
    fn deep_copy(vm: &Vm, this: &Value, _memo: &Value) -> Result<Value> {
        let sampler = This::<Sampler>::from_arg(vm, this)?.0;
        let mut origin = sampler.origin.borrow().clone();
        if this.native_type().is(&GENERATOR) {
            return new_generator(vm, &deep_copy(vm, &origin, &Value::None)?);
        }
        // A `SeedSequence` counts its children.
        if let (Value::Instance(_), Some(copy)) = (&origin, crate::library::member(vm, "copy", "copy")?) {
            origin = vm.call(&copy, &[origin])?;
        }
        let stream = sampler.stream().clone();
        Sampler::object(vm, this.native_type(), stream, origin)
    }

    /// A new 128-bit seed.
    #[signature("numpy._native.fresh_entropy()")]
    #[effects(Outside)]
    fn fresh_entropy(_vm: &Vm) -> Result<BigInt> {
        Ok(BigUint::from_slice(&entropy::seed()[..4]).into())
    }

    /// The 32-bit words of an integer, or of each in a nested sequence.
    #[signature("numpy._native.entropy_words(seed)")]
    fn entropy_words(vm: &Vm, seed: &Value) -> Result<Vec<i64>> {
        Ok(entropy_of(vm, seed)?.into_iter().map(i64::from).collect())
    }

    /// Well-mixed 32-bit words that follow from a seed.
    #[signature("numpy._native.mixed_words(seed, count)")]
    fn mixed_words(vm: &Vm, seed: &Value, count: usize) -> Result<Vec<i64>> {
        let mut words = vm.budget.try_vec(count)?;
        words.extend(random::seed::words(&entropy_of(vm, seed)?).take(count).map(i64::from));
        Ok(words)
    }

    /// A generator's `PCG64`, or the seed of that.
    #[signature("numpy.random.Generator._origin(self)")]
    #[also("numpy.random.PCG64._origin")]
    #[effects(Random)]
    fn origin(_vm: &Vm, this: This<Sampler>) -> Result<Value> {
        Ok(this.0.origin.borrow().clone())
    }

    /// Keeps the `SeedSequence` that was made of the seed.
    #[signature("numpy.random.PCG64._keep_seed(self, sequence)")]
    #[effects(Outside)]
    fn keep_seed(_vm: &Vm, this: This<Sampler>, sequence: &Value) -> Result<()> {
        ensure!(matches!(sequence, Value::Instance(_)), Type, "expected a SeedSequence");
        this.0.origin.replace(sequence.clone());
        Ok(())
    }

    /// The state, the increment, whether a half word is unused, and that half word.
    #[signature("numpy._native.pcg_state(bits)")]
    #[effects(Outside)]
    fn pcg_state(_vm: &Vm, bits: This<Sampler>) -> Result<Option<Vec<BigInt>>> {
        let parts = |pcg: Pcg| [pcg.state, pcg.increment, pcg.has_half_word.into(), pcg.half_word.into()];
        Ok(bits.0.stream().pcg_state().map(|pcg| parts(pcg).map(BigInt::from).into()))
    }

    /// Resumes from what `pcg_state` gave.
    #[signature("numpy.random.PCG64._resume(self, state, increment, has_half_word, half_word)")]
    #[effects(Random)]
    fn resume_pcg(
        vm: &Vm,
        this: This<Sampler>,
        state: &Value,
        increment: &Value,
        has_half_word: bool,
        half_word: BigInt,
    ) -> Result<()> {
        let half_word = half_word.to_u32().ok_or_else(|| fault!(Overflow, "uinteger has 32 bits"))?;
        let pcg = Pcg { state: wide_word(vm, state)?, increment: wide_word(vm, increment)?, half_word, has_half_word };
        // An even increment could give one word for ever, on which a rejection loop would not end.
        ensure!(pcg.increment % 2 == 1, Value, "a PCG64's increment must be odd");
        *this.0.stream() = Stream::resumed_pcg(pcg);
        Ok(())
    }

    /// The Twister's words, its position, and any spare normal number.
    #[signature("numpy._native.twister_state(sampler)")]
    #[effects(Outside)]
    fn twister_state(_vm: &Vm, sampler: This<Sampler>) -> Result<(Vec<i64>, usize, Option<f64>)> {
        let stream = sampler.0.stream();
        let Some((twister, spare_normal)) = stream.twister_state() else {
            bail!(Type, "expected a numpy.random.RandomState")
        };
        Ok((twister.words.map(i64::from).into(), twister.position, spare_normal))
    }

    /// Resumes from what `twister_state` gave.
    #[signature("numpy.random.RandomState._resume(self, words, position, spare_normal)")]
    #[effects(Random, Seeds)]
    fn resume_twister(
        vm: &Vm,
        this: This<Sampler>,
        words: &Value,
        position: usize,
        spare_normal: Option<f64>,
    ) -> Result<()> {
        let words = entropy_of(vm, words)?.try_into().map_err(|_| fault!(Value, "the key must have 624 words"))?;
        let twister = Twister { words, position };
        ensure!(position <= twister.words.len(), Value, "the position is past the end of the key");
        // Such a key gives only zeros, on which a rejection loop would not end.
        ensure!(twister.words[1..].iter().any(|&word| word != 0), Value, "the key cannot be all zeros");
        *this.0.stream() = Stream::resumed_twister(twister, spare_normal);
        Ok(())
    }

    /// Uniform integers from `low` to just below `high`, or to `high` with `endpoint`. One bound alone is `high`.
    ///
    /// >>> np.random.default_rng(0).integers(1, 6, size=3, endpoint=True)
    /// array([6, 4, 4])
    #[signature("numpy.random.Generator.integers(self, low, high=None, size=None, dtype=..., endpoint=False)")]
    #[effects(Random)]
    fn integers(
        vm: &Vm,
        this: This<Sampler>,
        low: Varying<i128>,
        high: Option<Varying<i128>>,
        size: Option<Shape>,
        dtype: Given<&Value>,
        endpoint: bool,
    ) -> Result<Value> {
        // In NumPy, a single draw is a Python number if the dtype is given as Python's own type.
        let is_plain = matches!(dtype.0, Some(Value::Type(named)) if named.is(&types::INT) || named.is(&types::BOOL));
        let dtype = dtype.0.map_or(Ok(DType::I64), np::to_dtype)?;
        let bounds = match high {
            Some(high) => [low, high],
            None => [Varying::Fixed(0), low],
        };
        let size = size.as_ref().map(|size| &*size.0);
        let drawn = random::integers(vm, &mut this.0.stream(), bounds, endpoint, dtype, size)?;
        if is_plain { plain(vm, drawn) } else { Ok(drawn.into_value()) }
    }

    /// Uniform integers from `low` to just below `high`. One bound alone is `high`.
    ///
    /// >>> np.random.RandomState(0).randint(10, size=3)
    /// array([5, 0, 3])
    #[signature("numpy.random.RandomState.randint(self, low, high=None, size=None, dtype=...)")]
    #[effects(Random)]
    fn randint(
        vm: &Vm,
        this: This<Sampler>,
        low: Varying<i128>,
        high: Option<Varying<i128>>,
        size: Option<Shape>,
        dtype: Given<&Value>,
    ) -> Result<Value> {
        let python_int = Value::Type(&types::INT);
        let dtype = dtype.0.or(Some(&python_int));
        integers(vm, this, low, high, size, Given(dtype), false)
    }

    /// An array in which each row along the last axis is a permutation of its indices.
    #[signature("numpy.random._Sampler._permutations(self, shape)")]
    #[effects(Random)]
    fn permutations(vm: &Vm, this: This<Sampler>, shape: Shape) -> Result<Array> {
        random::permutations(vm, &mut this.0.stream(), &shape.0)
    }

    /// For `multinomial`: counts in the shape of `chances`, whose last axis has the outcomes.
    /// `trials` has its other axes.
    #[signature("numpy.random._Sampler._multinomial(self, trials, chances)")]
    #[effects(Random)]
    fn multinomial(vm: &Vm, this: This<Sampler>, trials: Array, chances: Array) -> Result<Array> {
        random::multinomial(vm, &mut this.0.stream(), &trials, &chances)
    }

    /// Distinct integers below `population`.
    #[signature("numpy.random.Generator._sample(self, population, count, shuffled)")]
    #[effects(Random)]
    fn sample(vm: &Vm, this: This<Sampler>, population: usize, count: usize, shuffled: bool) -> Result<Array> {
        random::sample(vm, &mut this.0.stream(), population, count, shuffled)
    }
);
