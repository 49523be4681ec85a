//! Exponentials, logarithms, trigonometry and special functions.

use std::f64::consts::{LN_2, LN_10, PI};

use super::declare::prelude::*;

/// A function of one float or one complex number. Complex ones are computed in double precision.
macro_rules! analytic {
    ($mode:tt |$x:ident| $real:expr, $complex:expr) => {
        loops!(|$x|
            $mode floats => $real;
            plain complexes => {
                let $x: Complex64 = $x.cast();
                $complex.cast::<T>()
            };
        )
    };
}

/// One of SciPy's functions. They are computed in double precision, and have no `float16` loop.
macro_rules! special {
    ($function:path) => {
        loops!(|x| plain [f32 f64] => $function(x.cast()).cast::<T>();).typing(Typing::Division)
    };
}

ufuncs! {
    /// e to the power `x`.
    EXP = exp "numpy.exp": analytic!((simd fma) |x| vector::exp(fma, x), complex::exp(x));

    /// 2 to the power `x`.
    EXP2 = exp2 "numpy.exp2": analytic!(plain |x| x.exp2(), complex::exp(x * LN_2));

    /// `exp(x) - 1`, accurate for small `x` too.
    EXPM1 = expm1 "numpy.expm1": analytic!((vector fma) |x| (vector::expm1(fma, x), move || x.exp_m1()), complex::expm1(x));

    /// The natural logarithm.
    LOG = log "numpy.log": analytic!((vector fma) |x| (vector::log(fma, x), move || x.ln()), complex::log(x));

    /// The logarithm to base 2.
    LOG2 = log2 "numpy.log2": analytic!(plain |x| x.log2(), complex::log(x) / LN_2);

    /// The logarithm to base 10.
    LOG10 = log10 "numpy.log10": analytic!(plain |x| x.log10(), complex::log(x) / LN_10);

    /// `log(1 + x)`, accurate for small real `x` too.
    LOG1P = log1p "numpy.log1p": analytic!(plain |x| x.ln_1p(), complex::log(Complex64::new(x.re + 1.0, x.im)));

    /// `log(exp(x1) + exp(x2))`, with no overflow on the way.
    LOGADDEXP = logaddexp "numpy.logaddexp": loops!(|a, b|
        plain floats => math::log_add_exp(a.cast(), b.cast(), 1.0).cast::<T>();
    ).identity(f64::NEG_INFINITY);

    /// `log2(2**x1 + 2**x2)`, with no overflow on the way.
    LOGADDEXP2 = logaddexp2 "numpy.logaddexp2": loops!(|a, b|
        plain floats => math::log_add_exp(a.cast(), b.cast(), LN_2).cast::<T>();
    ).identity(f64::NEG_INFINITY);

    /// The sine of an angle in radians.
    SIN = sin "numpy.sin": analytic!((vector fma) |x| (vector::sin(fma, x.cast()).cast(), move || x.sin()), complex::sin(x));

    /// The cosine of an angle in radians.
    COS = cos "numpy.cos": analytic!((vector fma) |x| (vector::cos(fma, x.cast()).cast(), move || x.cos()), complex::cos(x));

    /// The tangent of an angle in radians.
    TAN = tan "numpy.tan": analytic!(plain |x| x.tan(), complex::tan(x));

    /// The angle in `[-pi/2, pi/2]` whose sine is `x`.
    ARCSIN = arcsin "numpy.arcsin" "numpy.asin": analytic!(plain |x| x.asin(), complex::asin(x));

    /// The angle in `[0, pi]` whose cosine is `x`.
    ARCCOS = arccos "numpy.arccos" "numpy.acos": analytic!(plain |x| x.acos(), complex::acos(x));

    /// The angle in `[-pi/2, pi/2]` whose tangent is `x`.
    ARCTAN = arctan "numpy.arctan" "numpy.atan": analytic!(plain |x| x.atan(), complex::atan(x));

    /// The angle in `[-pi, pi]` of the point with `y = x1` and `x = x2`.
    ARCTAN2 = arctan2 "numpy.arctan2" "numpy.atan2": loops!(|y, x| plain floats => y.atan2(x););

    /// The hyperbolic sine.
    SINH = sinh "numpy.sinh": analytic!(plain |x| x.sinh(), complex::sinh(x));

    /// The hyperbolic cosine.
    COSH = cosh "numpy.cosh": analytic!(plain |x| x.cosh(), complex::cosh(x));

    /// The hyperbolic tangent.
    TANH = tanh "numpy.tanh": analytic!((simd fma) |x| vector::tanh(fma, x), complex::tanh(x));

    /// The inverse of `sinh`.
    ARCSINH = arcsinh "numpy.arcsinh" "numpy.asinh": analytic!(plain |x| libm::Libm::<T>::asinh(x), complex::asinh(x));

    /// The inverse of `cosh`.
    ARCCOSH = arccosh "numpy.arccosh" "numpy.acosh":
        analytic!(plain |x| if x < 1.0 { T::NAN } else { libm::Libm::<T>::acosh(x) }, complex::acosh(x));

    /// The inverse of `tanh`.
    ARCTANH = arctanh "numpy.arctanh" "numpy.atanh": analytic!(plain |x| libm::Libm::<T>::atanh(x), complex::atanh(x));

    /// Degrees as radians.
    RADIANS = radians "numpy.radians" "numpy.deg2rad": loops!(|x| plain floats => x * (PI.cast::<T>() / 180.0););

    /// Radians as degrees.
    DEGREES = degrees "numpy.degrees" "numpy.rad2deg": loops!(|x| plain floats => x * (180.0 / PI.cast::<T>()););

    /// The logistic function `1 / (1 + exp(-x))`.
    SIGMOID = sigmoid "numpy.sigmoid" "sigmoid": loops!(|x| (simd fma) floats => 1.0 / (1.0 + vector::exp(fma, -x)););

    /// The logistic function `1 / (1 + exp(-x))`.
    EXPIT = expit "scipy.special.expit":
        loops!(|x| (simd fma) [f32 f64] => 1.0 / (1.0 + vector::exp(fma, -x));).typing(Typing::Division);

    /// The inverse of `expit`: `log(x / (1 - x))`.
    LOGIT = logit "scipy.special.logit": special!(math::logit);

    /// The error function.
    ERF = erf "scipy.special.erf": special!(libm::erf);

    /// `1 - erf(x)`, accurate for large `x` too.
    ERFC = erfc "scipy.special.erfc": special!(libm::erfc);

    /// The gamma function, which is `(x - 1)!` for whole `x`.
    GAMMA = gamma "scipy.special.gamma": special!(libm::tgamma);

    /// The logarithm of the size of `gamma(x)`.
    GAMMALN = gammaln "scipy.special.gammaln": special!(libm::lgamma);
}
