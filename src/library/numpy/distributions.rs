//! The methods that draw from a distribution. Parameters may be arrays, which broadcast with `size`.

use super::prelude::*;
use super::random::{Sampler, plain};
use crate::ops::array::random::distributions::*;
use crate::ops::array::random::{self, Varying};

type Parameter = Varying<f64>;

from_arg! {
    Parameter: |vm, value| match value {
        Value::Float(x) | Value::NpFloat(x) => Ok(Varying::Fixed(x.get())),
        Value::Int(_) | Value::BigInt(_) => ops::to_f64(vm, value).map(Varying::Fixed),
        _ => {
            let array = np::to_array(vm, value, None)?;
            Casting::Safe.check(array.dtype(), DType::F64, "a distribution's parameter")?;
            Ok(if array.ndim() == 0 { Varying::Fixed(array.item(0)?.get()) } else { Varying::Each(array) })
        }
    };
}

const UNIT_RANGE: [Parameter; 2] = [Varying::Fixed(0.0), Varying::Fixed(1.0)];

fn draw(
    vm: &Vm,
    this: This<Sampler>,
    from: &Distribution,
    parameters: &[Parameter],
    size: Option<Shape>,
) -> Result<Value> {
    let drawn = random::draw(vm, &mut this.0.stream(), from, parameters, size.as_ref().map(|size| &*size.0))?;
    plain(vm, drawn)
}

/// Draws for a method that has `dtype` and `out`. The distributions are for `float64` and `float32`.
fn draw_as(
    vm: &Vm,
    this: This<Sampler>,
    [double, single]: [&Distribution; 2],
    parameters: &[Parameter],
    size: Option<Shape>,
    dtype: Option<DType>,
    out: Option<Target>,
) -> Result<Value> {
    let dtype = dtype.unwrap_or(DType::F64);
    ensure!(matches!(dtype, DType::F32 | DType::F64), Type, "dtype must be float32 or float64, not {dtype}");
    let from = if dtype == DType::F32 { single } else { double };
    let Some(Target(out)) = out else { return draw(vm, this, from, parameters, size) };
    let layout = out.layout();
    ensure!(out.dtype() == dtype, Type, "out has dtype {}, but {dtype} is drawn", out.dtype());
    ensure!(size.is_none_or(|size| size.0 == layout.shape), Value, "size must be the shape of out");
    ensure!(layout.is_c_contiguous() || layout.is_f_contiguous(), Value, "out must be contiguous");
    // NumPy fills `out` in the order of its memory, not of its indices.
    let in_memory_order = if layout.is_c_contiguous() { out.clone() } else { out.transpose()? };
    let drawn = random::draw(vm, &mut this.0.stream(), from, parameters, Some(in_memory_order.shape()))?;
    np::copy_into(vm, &in_memory_order, drawn)?;
    Ok(Value::Array(out))
}

/// A parameter that counts something. As in NumPy, a single number is truncated and an array of floats is refused.
fn counts(name: &str, parameter: Parameter) -> Result<Parameter> {
    match parameter {
        Varying::Fixed(count) => Ok(Varying::Fixed(count.trunc())),
        Varying::Each(each) if each.dtype().is_inexact() => {
            bail!(Type, "{name} must hold integers, not {}", each.dtype())
        }
        each => Ok(each),
    }
}

/// The shape that `rand` and `randn` take as separate arguments.
fn spread_size(vm: &Vm, sizes: Rest) -> Result<Option<Shape>> {
    if sizes.0.is_empty() {
        return Ok(None);
    }
    let sizes: Dims = sizes.0.iter().map(|size| usize::from_arg(vm, size)).collect::<Result<_>>()?;
    Ok(Some(Shape(sizes)))
}

#[cfg(feature = "jit")]
pub static FLOAT_DRAWS: &[crate::library::plain::Draw] = {
    macro_rules! draws {
        ($($distribution:ident $defaults:tt $most_given:literal: $($path:literal)+;)+) => {
            &[$($(crate::library::plain::Draw {
                path: $path,
                defaults: $defaults,
                given: 0..=$most_given,
                gives: (DType::F64, false),
                run: |vm, sampler, [first, second]| {
                    random::one_float(vm, &mut sampler.downcast::<Sampler>()?.stream(), &$distribution, [first, second, 0.0]).ok()
                },
            },)+)+]
        };
    }
    draws! {
        UNIFORM [0.0, 1.0] 0: "numpy.random.Generator.random"
            "numpy.random.RandomState.random" "numpy.random.RandomState.rand";
        STANDARD_NORMAL [0.0, 0.0] 0: "numpy.random.Generator.standard_normal"
            "numpy.random.RandomState.standard_normal" "numpy.random.RandomState.randn";
        UNIFORM [0.0, 1.0] 2: "numpy.random._Sampler.uniform";
        NORMAL [0.0, 1.0] 2: "numpy.random._Sampler.normal";
        EXPONENTIAL [1.0, 0.0] 1: "numpy.random._Sampler.exponential";
    }
};

builtins!(
    /// Uniform floats from 0 to just below 1.
    ///
    /// >>> np.random.default_rng(0).random(2).round(2)
    /// array([0.64, 0.27])
    #[signature("numpy.random.Generator.random(self, size=None, dtype=None, out=None)")]
    #[effects(Random)]
    fn unit(
        vm: &Vm,
        this: This<Sampler>,
        size: Option<Shape>,
        dtype: Option<DType>,
        out: Option<Target>,
    ) -> Result<Value> {
        draw_as(vm, this, [&UNIFORM, &UNIT_F32], &UNIT_RANGE, size, dtype, out)
    }

    /// Uniform floats from 0 to just below 1.
    ///
    /// >>> np.random.RandomState(0).random(2).round(2)
    /// array([0.55, 0.72])
    #[signature("numpy.random.RandomState.random(self, size=None)")]
    #[also("numpy.random.RandomState.random_sample")]
    #[effects(Random)]
    fn legacy_unit(vm: &Vm, this: This<Sampler>, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &UNIFORM, &UNIT_RANGE, size)
    }

    /// Uniform floats from 0 to just below 1, in the shape that the arguments spell out.
    ///
    /// >>> np.random.RandomState(0).rand(1, 2).round(2)
    /// array([[0.55, 0.72]])
    #[signature("numpy.random.RandomState.rand(self, *sizes)")]
    #[effects(Random)]
    fn rand(vm: &Vm, this: This<Sampler>, sizes: Rest) -> Result<Value> {
        legacy_unit(vm, this, spread_size(vm, sizes)?)
    }

    /// Normal numbers with mean 0 and standard deviation 1.
    ///
    /// >>> np.random.default_rng(0).standard_normal(2).round(2)
    /// array([ 0.13, -0.13])
    #[signature("numpy.random.Generator.standard_normal(self, size=None, dtype=None, out=None)")]
    #[effects(Random)]
    fn standard_normal(
        vm: &Vm,
        this: This<Sampler>,
        size: Option<Shape>,
        dtype: Option<DType>,
        out: Option<Target>,
    ) -> Result<Value> {
        draw_as(vm, this, [&STANDARD_NORMAL, &STANDARD_NORMAL_F32], &[], size, dtype, out)
    }

    /// Normal numbers with mean 0 and standard deviation 1.
    ///
    /// >>> np.random.RandomState(0).standard_normal(2).round(2)
    /// array([1.76, 0.4 ])
    #[signature("numpy.random.RandomState.standard_normal(self, size=None)")]
    #[effects(Random)]
    fn legacy_normal(vm: &Vm, this: This<Sampler>, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &STANDARD_NORMAL, &[], size)
    }

    /// Normal numbers with mean 0 and standard deviation 1, in the shape that the arguments spell out.
    ///
    /// >>> np.random.RandomState(0).randn(1, 2).round(2)
    /// array([[1.76, 0.4 ]])
    #[signature("numpy.random.RandomState.randn(self, *sizes)")]
    #[effects(Random)]
    fn randn(vm: &Vm, this: This<Sampler>, sizes: Rest) -> Result<Value> {
        legacy_normal(vm, this, spread_size(vm, sizes)?)
    }

    /// Exponential numbers with mean 1, by a ziggurat or, with `method='inv'`, by inversion.
    ///
    /// >>> np.random.default_rng(0).standard_exponential(2).round(2)
    /// array([0.68, 1.02])
    #[signature("numpy.random.Generator.standard_exponential(self, size=None, dtype=None, method='zig', out=None)")]
    #[effects(Random)]
    fn standard_exponential(
        vm: &Vm,
        this: This<Sampler>,
        size: Option<Shape>,
        dtype: Option<DType>,
        method: &str,
        out: Option<Target>,
    ) -> Result<Value> {
        let from = if method == "zig" {
            [&EXPONENTIAL, &EXPONENTIAL_F32]
        } else {
            [&INVERTED_EXPONENTIAL, &INVERTED_EXPONENTIAL_F32]
        };
        draw_as(vm, this, from, &[Varying::Fixed(1.0)], size, dtype, out)
    }

    /// Exponential numbers with mean 1.
    ///
    /// >>> np.random.RandomState(0).standard_exponential(2).round(2)
    /// array([0.8 , 1.26])
    #[signature("numpy.random.RandomState.standard_exponential(self, size=None)")]
    #[effects(Random)]
    fn legacy_exponential(vm: &Vm, this: This<Sampler>, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &EXPONENTIAL, &[Varying::Fixed(1.0)], size)
    }

    /// Gamma numbers with scale 1.
    ///
    /// >>> np.random.default_rng(0).standard_gamma(3, 2).round(2)
    /// array([2.88, 3.86])
    #[signature("numpy.random.Generator.standard_gamma(self, shape, size=None, dtype=None, out=None)")]
    #[effects(Random)]
    fn standard_gamma(
        vm: &Vm,
        this: This<Sampler>,
        shape: Parameter,
        size: Option<Shape>,
        dtype: Option<DType>,
        out: Option<Target>,
    ) -> Result<Value> {
        draw_as(vm, this, [&GAMMA, &GAMMA_F32], &[shape, Varying::Fixed(1.0)], size, dtype, out)
    }

    /// Gamma numbers with scale 1.
    ///
    /// >>> np.random.RandomState(0).standard_gamma(3, 2).round(2)
    /// array([6.71, 3.37])
    #[signature("numpy.random.RandomState.standard_gamma(self, shape, size=None)")]
    #[effects(Random)]
    fn legacy_gamma(vm: &Vm, this: This<Sampler>, shape: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &GAMMA, &[shape, Varying::Fixed(1.0)], size)
    }

    /// Uniform floats from `low` to just below `high`.
    ///
    /// >>> np.random.default_rng(0).uniform(-1, 1, size=2).round(2)
    /// array([ 0.27, -0.46])
    #[signature("numpy.random._Sampler.uniform(self, low=0.0, high=1.0, size=None)")]
    #[effects(Random)]
    fn uniform(vm: &Vm, this: This<Sampler>, low: Parameter, high: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &UNIFORM, &[low, high], size)
    }

    /// Normal numbers with mean `loc` and standard deviation `scale`.
    ///
    /// >>> np.random.default_rng(0).normal(10, 2, size=2).round(2)
    /// array([10.25,  9.74])
    #[signature("numpy.random._Sampler.normal(self, loc=0.0, scale=1.0, size=None)")]
    #[effects(Random)]
    fn normal(vm: &Vm, this: This<Sampler>, loc: Parameter, scale: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &NORMAL, &[loc, scale], size)
    }

    /// Numbers whose logarithm is normal, with this mean and standard deviation.
    ///
    /// >>> np.random.default_rng(0).lognormal(0, 1, size=2).round(2)
    /// array([1.13, 0.88])
    #[signature("numpy.random._Sampler.lognormal(self, mean=0.0, sigma=1.0, size=None)")]
    #[effects(Random)]
    fn lognormal(
        vm: &Vm,
        this: This<Sampler>,
        mean: Parameter,
        sigma: Parameter,
        size: Option<Shape>,
    ) -> Result<Value> {
        draw(vm, this, &LOGNORMAL, &[mean, sigma], size)
    }

    /// Waiting times between events that come at random, `scale` apart on average.
    ///
    /// >>> np.random.default_rng(0).exponential(5, size=2).round(2)
    /// array([3.4, 5.1])
    #[signature("numpy.random._Sampler.exponential(self, scale=1.0, size=None)")]
    #[effects(Random)]
    fn exponential(vm: &Vm, this: This<Sampler>, scale: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &EXPONENTIAL, &[scale], size)
    }

    /// Gamma numbers, whose mean is `shape * scale`.
    ///
    /// >>> np.random.default_rng(0).gamma(3, 2, size=2).round(2)
    /// array([5.75, 7.71])
    #[signature("numpy.random._Sampler.gamma(self, shape, scale=1.0, size=None)")]
    #[effects(Random)]
    fn gamma(vm: &Vm, this: This<Sampler>, shape: Parameter, scale: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &GAMMA, &[shape, scale], size)
    }

    /// Beta numbers, which lie between 0 and 1 with mean `a / (a + b)`.
    ///
    /// >>> np.random.default_rng(0).beta(2, 5, size=2).round(2)
    /// array([0.23, 0.12])
    #[signature("numpy.random._Sampler.beta(self, a, b, size=None)")]
    #[effects(Random)]
    fn beta(vm: &Vm, this: This<Sampler>, a: Parameter, b: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &BETA, &[a, b], size)
    }

    /// For `dirichlet`: `beta`, where a parameter may be 0.
    #[signature("numpy.random.Generator._share(self, own, others, size)")]
    #[effects(Random)]
    fn share(vm: &Vm, this: This<Sampler>, own: Parameter, others: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &SHARE, &[own, others], size)
    }

    /// Numbers that are distributed as the sum of `df` squared standard normal ones.
    ///
    /// >>> np.random.default_rng(0).chisquare(3, size=2).round(2)
    /// array([2.62, 4.01])
    #[signature("numpy.random._Sampler.chisquare(self, df, size=None)")]
    #[effects(Random)]
    fn chisquare(vm: &Vm, this: This<Sampler>, df: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &CHI_SQUARE, &[df], size)
    }

    /// Student's t numbers with `df` degrees of freedom.
    ///
    /// >>> np.random.default_rng(0).standard_t(3, size=2).round(2)
    /// array([0.15, 0.16])
    #[signature("numpy.random._Sampler.standard_t(self, df, size=None)")]
    #[effects(Random)]
    fn standard_t(vm: &Vm, this: This<Sampler>, df: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &STUDENT, &[df], size)
    }

    /// Ratios of two standard normal numbers. They have no mean.
    ///
    /// >>> np.random.default_rng(0).standard_cauchy(size=2).round(2)
    /// array([-0.95,  6.11])
    #[signature("numpy.random._Sampler.standard_cauchy(self, size=None)")]
    #[effects(Random)]
    fn standard_cauchy(vm: &Vm, this: This<Sampler>, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &CAUCHY, &[], size)
    }

    /// Gumbel numbers, which model maxima. The density peaks at `loc`.
    ///
    /// >>> np.random.default_rng(0).gumbel(0, 1, size=2).round(2)
    /// array([-0.01,  1.16])
    #[signature("numpy.random._Sampler.gumbel(self, loc=0.0, scale=1.0, size=None)")]
    #[effects(Random)]
    fn gumbel(vm: &Vm, this: This<Sampler>, loc: Parameter, scale: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &GUMBEL, &[loc, scale], size)
    }

    /// Numbers whose density falls exponentially on both sides of `loc`.
    ///
    /// >>> np.random.default_rng(0).laplace(0, 1, size=2).round(2)
    /// array([ 0.32, -0.62])
    #[signature("numpy.random._Sampler.laplace(self, loc=0.0, scale=1.0, size=None)")]
    #[effects(Random)]
    fn laplace(vm: &Vm, this: This<Sampler>, loc: Parameter, scale: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &LAPLACE, &[loc, scale], size)
    }

    /// Numbers whose cumulative distribution is a sigmoid around `loc`.
    ///
    /// >>> np.random.default_rng(0).logistic(0, 1, size=2).round(2)
    /// array([ 0.56, -1.  ])
    #[signature("numpy.random._Sampler.logistic(self, loc=0.0, scale=1.0, size=None)")]
    #[effects(Random)]
    fn logistic(vm: &Vm, this: This<Sampler>, loc: Parameter, scale: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &LOGISTIC, &[loc, scale], size)
    }

    /// Numbers from 0 up, which exceed `x` with chance `(1 + x) ** -a`.
    ///
    /// >>> np.random.default_rng(0).pareto(3, size=2).round(2)
    /// array([0.25, 0.4 ])
    #[signature("numpy.random._Sampler.pareto(self, a, size=None)")]
    #[effects(Random)]
    fn pareto(vm: &Vm, this: This<Sampler>, a: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &PARETO, &[a], size)
    }

    /// Lengths of plane vectors whose parts are normal with standard deviation `scale`.
    ///
    /// >>> np.random.default_rng(0).rayleigh(2, size=2).round(2)
    /// array([2.33, 2.86])
    #[signature("numpy.random._Sampler.rayleigh(self, scale=1.0, size=None)")]
    #[effects(Random)]
    fn rayleigh(vm: &Vm, this: This<Sampler>, scale: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &RAYLEIGH, &[scale], size)
    }

    /// Numbers from 0 up, which exceed `x` with chance `exp(-x ** a)`.
    ///
    /// >>> np.random.default_rng(0).weibull(2, size=2).round(2)
    /// array([0.82, 1.01])
    #[signature("numpy.random._Sampler.weibull(self, a, size=None)")]
    #[effects(Random)]
    fn weibull(vm: &Vm, this: This<Sampler>, a: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &WEIBULL, &[a], size)
    }

    /// Numbers whose density rises straight from `left` to `mode` and falls straight to `right`.
    ///
    /// >>> np.random.default_rng(0).triangular(0, 1, 4, size=2).round(2)
    /// array([1.91, 1.04])
    #[signature("numpy.random._Sampler.triangular(self, left, mode, right, size=None)")]
    #[effects(Random)]
    fn triangular(
        vm: &Vm,
        this: This<Sampler>,
        left: Parameter,
        mode: Parameter,
        right: Parameter,
        size: Option<Shape>,
    ) -> Result<Value> {
        draw(vm, this, &TRIANGULAR, &[left, mode, right], size)
    }

    /// Counts of the trials up to and including the first success, which has chance `p`.
    ///
    /// >>> np.random.default_rng(0).geometric(0.2, size=2)
    /// array([4, 5])
    #[signature("numpy.random._Sampler.geometric(self, p, size=None)")]
    #[effects(Random)]
    fn geometric(vm: &Vm, this: This<Sampler>, p: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &GEOMETRIC, &[p], size)
    }

    /// Counts of independent events, of which `lam` are expected.
    ///
    /// >>> np.random.default_rng(0).poisson(4, size=2)
    /// array([2, 0])
    #[signature("numpy.random._Sampler.poisson(self, lam=1.0, size=None)")]
    #[effects(Random)]
    fn poisson(vm: &Vm, this: This<Sampler>, lam: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &POISSON, &[lam], size)
    }

    /// Counts of the successes in `n` trials, each with chance `p`.
    ///
    /// >>> np.random.default_rng(0).binomial(10, 0.5, size=2)
    /// array([6, 4])
    #[signature("numpy.random._Sampler.binomial(self, n, p, size=None)")]
    #[effects(Random)]
    fn binomial(vm: &Vm, this: This<Sampler>, n: Parameter, p: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &BINOMIAL, &[counts("n", n)?, p], size)
    }

    /// Ratios of two chi-square numbers, each over its degrees of freedom.
    ///
    /// >>> np.random.default_rng(0).f(5, 20, size=2).shape
    /// (2,)
    #[signature("numpy.random._Sampler.f(self, dfnum, dfden, size=None)")]
    #[effects(Random)]
    fn f(vm: &Vm, this: This<Sampler>, dfnum: Parameter, dfden: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &FISHER, &[dfnum, dfden, Varying::Fixed(0.0)], size)
    }

    /// As `f`, with a numerator whose noncentrality is `nonc`.
    ///
    /// >>> np.random.default_rng(0).noncentral_f(5, 20, 3, size=2).shape
    /// (2,)
    #[signature("numpy.random._Sampler.noncentral_f(self, dfnum, dfden, nonc, size=None)")]
    #[effects(Random)]
    fn noncentral_f(
        vm: &Vm,
        this: This<Sampler>,
        dfnum: Parameter,
        dfden: Parameter,
        nonc: Parameter,
        size: Option<Shape>,
    ) -> Result<Value> {
        draw(vm, this, &FISHER, &[dfnum, dfden, nonc], size)
    }

    /// Sums of `df` squared normal numbers, whose squared means add up to `nonc`.
    ///
    /// >>> np.random.default_rng(0).noncentral_chisquare(3, 2, size=2).shape
    /// (2,)
    #[signature("numpy.random._Sampler.noncentral_chisquare(self, df, nonc, size=None)")]
    #[effects(Random)]
    fn noncentral_chisquare(
        vm: &Vm,
        this: This<Sampler>,
        df: Parameter,
        nonc: Parameter,
        size: Option<Shape>,
    ) -> Result<Value> {
        draw(vm, this, &NONCENTRAL_CHI_SQUARE, &[df, nonc], size)
    }

    /// Numbers from 0 to 1, which are below `x` with chance `x ** a`.
    ///
    /// >>> np.random.default_rng(0).power(3, size=2).shape
    /// (2,)
    #[signature("numpy.random._Sampler.power(self, a, size=None)")]
    #[effects(Random)]
    fn power(vm: &Vm, this: This<Sampler>, a: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &POWER, &[a], size)
    }

    /// Angles from `-pi` to `pi`, which gather round `mu` more closely the larger `kappa` is.
    ///
    /// >>> np.random.default_rng(0).vonmises(0, 4, size=2).shape
    /// (2,)
    #[signature("numpy.random._Sampler.vonmises(self, mu, kappa, size=None)")]
    #[effects(Random)]
    fn vonmises(vm: &Vm, this: This<Sampler>, mu: Parameter, kappa: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &VON_MISES, &[mu, kappa], size)
    }

    /// Inverse Gaussian numbers: the times at which a drifting Brownian motion first reaches a level.
    ///
    /// >>> np.random.default_rng(0).wald(2, 5, size=2).shape
    /// (2,)
    #[signature("numpy.random._Sampler.wald(self, mean, scale, size=None)")]
    #[effects(Random)]
    fn wald(vm: &Vm, this: This<Sampler>, mean: Parameter, scale: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &WALD, &[mean, scale], size)
    }

    /// Integers from 1 up, where the chance of `k` is in proportion to `k ** -a`.
    ///
    /// >>> np.random.default_rng(0).zipf(2, size=2).shape
    /// (2,)
    #[signature("numpy.random._Sampler.zipf(self, a, size=None)")]
    #[effects(Random)]
    fn zipf(vm: &Vm, this: This<Sampler>, a: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &ZIPF, &[a], size)
    }

    /// Integers from 1 up, where the chance of `k` is in proportion to `p ** k / k`.
    ///
    /// >>> np.random.default_rng(0).logseries(0.6, size=2).shape
    /// (2,)
    #[signature("numpy.random._Sampler.logseries(self, p, size=None)")]
    #[effects(Random)]
    fn logseries(vm: &Vm, this: This<Sampler>, p: Parameter, size: Option<Shape>) -> Result<Value> {
        draw(vm, this, &LOGARITHMIC, &[p], size)
    }

    /// Counts of the failures before `n` successes, each with chance `p`.
    ///
    /// >>> np.random.default_rng(0).negative_binomial(3, 0.5, size=2).shape
    /// (2,)
    #[signature("numpy.random._Sampler.negative_binomial(self, n, p, size=None)")]
    #[effects(Random)]
    fn negative_binomial(
        vm: &Vm,
        this: This<Sampler>,
        n: Parameter,
        p: Parameter,
        size: Option<Shape>,
    ) -> Result<Value> {
        draw(vm, this, &NEGATIVE_BINOMIAL, &[n, p], size)
    }

    /// Counts of the good items among `nsample` that are drawn without replacement.
    ///
    /// >>> np.random.default_rng(0).hypergeometric(3, 7, 5, size=2).shape
    /// (2,)
    #[signature("numpy.random._Sampler.hypergeometric(self, ngood, nbad, nsample, size=None)")]
    #[effects(Random)]
    fn hypergeometric(
        vm: &Vm,
        this: This<Sampler>,
        ngood: Parameter,
        nbad: Parameter,
        nsample: Parameter,
        size: Option<Shape>,
    ) -> Result<Value> {
        draw(
            vm,
            this,
            &HYPERGEOMETRIC,
            &[counts("ngood", ngood)?, counts("nbad", nbad)?, counts("nsample", nsample)?],
            size,
        )
    }
);
