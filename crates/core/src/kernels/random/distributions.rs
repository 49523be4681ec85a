//! The table of distributions: the parameters that each allows, and its loop.

use bytemuck::cast_slice_mut;

use super::discrete::Chances;
use super::{Stream, ziggurat};
use crate::array::{Context, DType};
use crate::budget::{Result, ensure};

/// Those that a distribution does not have are 0.
pub type Parameters = [f64; 3];

pub struct Distribution {
    pub dtype: DType,
    /// Is also told whether the stream is a legacy one.
    pub check: fn(Parameters, bool) -> Result<()>,
    /// Fills elements of `dtype`, given parameters that passed the check.
    pub fill: fn(&mut Stream, &Context, Parameters, &mut [u8]) -> Result<()>,
}

/// As in NumPy, NaN passes and gives NaN.
fn not_negative(name: &str, x: f64) -> Result<()> {
    ensure!(x.is_nan() || x.is_sign_positive(), Value, "{name} cannot be negative, but it is {x}");
    Ok(())
}

fn positive(name: &str, x: f64) -> Result<()> {
    ensure!(x.is_nan() || x > 0.0, Value, "{name} must be positive, but it is {x}");
    Ok(())
}

fn probability(name: &str, x: f64) -> Result<()> {
    ensure!((0.0..=1.0).contains(&x), Value, "{name} must be from 0 to 1, but it is {x}");
    Ok(())
}

fn below_one(name: &str, x: f64) -> Result<()> {
    ensure!(x < 1.0, Value, "{name} must be less than 1, but it is {x}");
    Ok(())
}

fn above_one(name: &str, x: f64) -> Result<()> {
    ensure!(x > 1.0, Value, "{name} must be more than 1, but it is {x}");
    Ok(())
}

/// Leaves room in `int64` for ten standard deviations of a Poisson count.
fn countable(name: &str, x: f64) -> Result<()> {
    let most = i64::MAX as f64 - 10.0 * (i64::MAX as f64).sqrt();
    ensure!((0.0..=most).contains(&x), Value, "{name} must be from 0 to {most:e}, but it is {x}");
    Ok(())
}

/// Each row is `NAME(parameter: its checks, ...) -> dtype = |stream| one draw;`.
macro_rules! distributions {
    ($(
        $name:ident($($parameter:ident $(: $($check:ident)&+)?),*) -> $dtype:ident = |$stream:ident| $draw:expr;
    )*) => {$(
        pub static $name: Distribution = Distribution {
            dtype: DType::$dtype,
            #[allow(unused_variables, reason = "some parameters may be anything")]
            check: |[$($parameter,)* ..], _| {
                $($($($check(stringify!($parameter), $parameter)?;)+)?)*
                Ok(())
            },
            fill: |stream, context, [$($parameter,)* ..], out| {
                let out: &mut [crate::array::with_element!(@type $dtype)] = cast_slice_mut(out);
                stream.fill(context, out, #[inline(always)] |$stream| $draw)
            },
        };
    )*};
}

distributions! {
    UNIT_F32() -> F32 = |stream| stream.unit_f32();
    STANDARD_NORMAL() -> F64 = |stream| stream.normal();
    STANDARD_NORMAL_F32() -> F32 = |stream| ziggurat::normal_f32(stream);
    NORMAL(loc, scale: not_negative) -> F64 = |stream| loc + scale * stream.normal();
    LOGNORMAL(mean, sigma: not_negative) -> F64 = |stream| (mean + sigma * stream.normal()).exp();
    EXPONENTIAL(scale: not_negative) -> F64 = |stream| scale * stream.exponential();
    INVERTED_EXPONENTIAL() -> F64 = |stream| -(-stream.unit()).ln_1p();
    EXPONENTIAL_F32() -> F32 = |stream| ziggurat::exponential_f32(stream);
    INVERTED_EXPONENTIAL_F32() -> F32 = |stream| -(-stream.unit_f32()).ln_1p();
    GAMMA_F32(shape: not_negative) -> F32 = |stream| stream.gamma_from::<true>((shape as f32).into()) as f32;
    GAMMA(shape: not_negative, scale: not_negative) -> F64 = |stream| scale * stream.gamma(shape);
    BETA(a: positive, b: positive) -> F64 = |stream| stream.beta(a, b);
    SHARE(own: not_negative, others: not_negative) -> F64 = |stream| stream.beta(own, others);
    CHI_SQUARE(df: positive) -> F64 = |stream| stream.chi_square(df);
    STUDENT(df: positive) -> F64 = |stream| stream.student(df);
    CAUCHY() -> F64 = |stream| stream.normal() / stream.normal();
    GUMBEL(loc, scale: not_negative) -> F64 = |stream| loc - scale * (-(1.0 - stream.positive_unit()).ln()).ln();
    LAPLACE(loc, scale: not_negative) -> F64 = |stream| loc + scale * stream.laplace();
    LOGISTIC(loc, scale: not_negative) -> F64 = |stream| loc + scale * stream.logistic();
    PARETO(a: positive) -> F64 = |stream| (stream.exponential() / a).exp_m1();
    RAYLEIGH(scale: not_negative) -> F64 = |stream| scale * (2.0 * stream.exponential()).sqrt();
    WEIBULL(a: not_negative) -> F64 = |stream| if a == 0.0 { 0.0 } else { stream.exponential().powf(1.0 / a) };
    GEOMETRIC(p: probability & positive) -> I64 = |stream| stream.geometric(p);
    POISSON(lam: countable) -> I64 = |stream| stream.poisson(lam);
    FISHER(dfnum: positive, dfden: positive, nonc: not_negative) -> F64 = |stream| stream.fisher(dfnum, dfden, nonc);
    NONCENTRAL_CHI_SQUARE(df: positive, nonc: not_negative) -> F64 = |stream| stream.noncentral_chi_square(df, nonc);
    POWER(a: positive) -> F64 = |stream| (-(-stream.exponential()).exp_m1()).powf(1.0 / a);
    VON_MISES(mu, kappa: not_negative) -> F64 = |stream| stream.von_mises(mu, kappa);
    WALD(mean: positive, scale: positive) -> F64 = |stream| stream.wald(mean, scale);
    ZIPF(a: above_one) -> I64 = |stream| stream.zipf(a);
    LOGARITHMIC(p: probability & below_one) -> I64 = |stream| stream.logarithmic(p);
}

pub static NEGATIVE_BINOMIAL: Distribution = Distribution {
    dtype: DType::I64,
    check: |[n, p, _], _| {
        positive("n", n).and_then(|()| probability("p", p))?;
        countable("the mean", n * (1.0 - p) / p)
    },
    fill: |stream, context, [n, p, _], out| {
        stream.fill(context, cast_slice_mut(out), |stream| stream.negative_binomial(n, p))
    },
};

pub static HYPERGEOMETRIC: Distribution = Distribution {
    dtype: DType::I64,
    check: |[good, bad, sample], is_legacy| {
        // With more items, the logarithms of the factorials have too few digits.
        let allowed = 0.0..if is_legacy { 1e11 } else { 1e9 };
        let are_allowed = allowed.contains(&good) && allowed.contains(&bad);
        ensure!(are_allowed, Value, "ngood and nbad must be from 0 to below {:e}", allowed.end);
        let least = f64::from(is_legacy);
        ensure!((least..=good + bad).contains(&sample), Value, "nsample must be from {least} to ngood + nbad");
        Ok(())
    },
    fill: |stream, context, [good, bad, sample], out| {
        stream.fill(context, cast_slice_mut(out), |stream| stream.hypergeometric(good, bad, sample))
    },
};

pub static BINOMIAL: Distribution = Distribution {
    dtype: DType::I64,
    check: |[n, p, _], _| countable("n", n).and_then(|()| probability("p", p)),
    fill: |stream, context, [n, p, _], out| {
        let mut chances = Chances::new();
        stream.fill(context, cast_slice_mut(out), |stream| stream.binomial(n, p, &mut chances))
    },
};

pub static UNIFORM: Distribution = Distribution {
    dtype: DType::F64,
    check: |[low, high, _], is_legacy| {
        ensure!((high - low).is_finite(), Overflow, "the range from {low} to {high} is not finite");
        if is_legacy { Ok(()) } else { not_negative("high - low", high - low) }
    },
    fill: |stream, context, [low, high, _], out| stream.fill_uniform(context, cast_slice_mut(out), low, high - low),
};

pub static TRIANGULAR: Distribution = Distribution {
    dtype: DType::F64,
    check: |[left, mode, right], _| {
        let is_disordered = left > mode || mode > right || left == right;
        ensure!(!is_disordered, Value, "a triangle needs left <= mode <= right and left < right");
        Ok(())
    },
    fill: |stream, context, [left, mode, right], out| {
        stream.fill(context, cast_slice_mut(out), |stream| stream.triangular(left, mode, right))
    },
};
