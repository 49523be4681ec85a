//! Exponentials, logarithms and trigonometry.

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

ufuncs! {
    /// e to the power `x`.
    ///
    /// >>> exp([0, 1])
    /// array([1.        , 2.71828183])
    EXP = exp "numpy.exp": analytic!((simd fma) |x| vector::exp(fma, x), complex::exp(x));

    /// 2 to the power `x`.
    ///
    /// >>> exp2([-1, 10])
    /// array([5.000e-01, 1.024e+03])
    EXP2 = exp2 "numpy.exp2": analytic!((vector fma) |x| (vector::exp2(fma, x), move || x.exp2()), complex::exp(x * LN_2));

    /// `exp(x) - 1`, accurate for small `x` too.
    ///
    /// >>> expm1([1e-20])
    /// array([1.e-20])
    EXPM1 = expm1 "numpy.expm1": analytic!((vector fma) |x| (vector::expm1(fma, x), move || x.exp_m1()), complex::expm1(x));

    /// The natural logarithm.
    ///
    /// >>> log([1, e])
    /// array([0., 1.])
    LOG = log "numpy.log": analytic!((vector fma) |x| (vector::log(fma, x), move || x.ln()), complex::log(x));

    /// The logarithm to base 2.
    ///
    /// >>> log2([0.5, 8])
    /// array([-1.,  3.])
    LOG2 = log2 "numpy.log2": analytic!((vector fma) |x| (vector::log2(fma, x), move || x.log2()), complex::log(x) / LN_2);

    /// The logarithm to base 10.
    ///
    /// >>> log10([1, 1000])
    /// array([0., 3.])
    LOG10 = log10 "numpy.log10": analytic!((vector fma) |x| (vector::log10(fma, x), move || x.log10()), complex::log(x) / LN_10);

    /// `log(1 + x)`, accurate for small real `x` too.
    ///
    /// >>> log1p([1e-20])
    /// array([1.e-20])
    LOG1P = log1p "numpy.log1p": analytic!((vector fma) |x| (vector::log1p(fma, x), move || x.ln_1p()), complex::log(Complex64::new(x.re + 1.0, x.im)));

    /// `log(exp(x1) + exp(x2))`, with no overflow on the way.
    ///
    /// >>> logaddexp([1000], 1000)
    /// array([1000.69314718])
    LOGADDEXP = logaddexp "numpy.logaddexp": loops!(|a, b|
        (vector fma) floats => (
            vector::log_add_exp(fma, a.cast(), b.cast()).cast(),
            move || math::log_add_exp(a.cast(), b.cast(), 1.0).cast::<T>(),
        );
    ).identity(f64::NEG_INFINITY);

    /// `log2(2**x1 + 2**x2)`, with no overflow on the way.
    ///
    /// >>> logaddexp2([3], 3)
    /// array([4.])
    LOGADDEXP2 = logaddexp2 "numpy.logaddexp2": loops!(|a, b|
        plain floats => math::log_add_exp(a.cast(), b.cast(), LN_2).cast::<T>();
    ).identity(f64::NEG_INFINITY);

    /// The sine of an angle in radians.
    ///
    /// >>> sin([0, pi / 2])
    /// array([0., 1.])
    SIN = sin "numpy.sin": analytic!((vector fma) |x| (vector::sin(fma, x), move || x.sin()), complex::sin(x));

    /// The cosine of an angle in radians.
    ///
    /// >>> cos([0, pi])
    /// array([ 1., -1.])
    COS = cos "numpy.cos": analytic!((vector fma) |x| (vector::cos(fma, x), move || x.cos()), complex::cos(x));

    /// The tangent of an angle in radians.
    ///
    /// >>> tan([0, pi / 4])
    /// array([0., 1.])
    TAN = tan "numpy.tan": analytic!((vector fma) |x| (vector::tan(fma, x), move || x.tan()), complex::tan(x));

    /// The angle in `[-pi/2, pi/2]` whose sine is `x`.
    ///
    /// >>> arcsin([0, 1])
    /// array([0.        , 1.57079633])
    ARCSIN = arcsin "numpy.arcsin" "numpy.asin": analytic!((vector fma) |x| (vector::asin(fma, x.cast()).cast(), move || x.asin()), complex::asin(x));

    /// The angle in `[0, pi]` whose cosine is `x`.
    ///
    /// >>> arccos([1, 0])
    /// array([0.        , 1.57079633])
    ARCCOS = arccos "numpy.arccos" "numpy.acos": analytic!((vector fma) |x| (vector::acos(fma, x.cast()).cast(), move || x.acos()), complex::acos(x));

    /// The angle in `[-pi/2, pi/2]` whose tangent is `x`.
    ///
    /// >>> arctan([0, 1])
    /// array([0.        , 0.78539816])
    ARCTAN = arctan "numpy.arctan" "numpy.atan": analytic!((vector fma) |x| (vector::atan2(fma, x, 1.0), move || x.atan()), complex::atan(x));

    /// The angle in `[-pi, pi]` of the point with `y = x1` and `x = x2`.
    ///
    /// >>> arctan2([1, 0], -1)
    /// array([2.35619449, 3.14159265])
    ARCTAN2 = arctan2 "numpy.arctan2" "numpy.atan2": loops!(|y, x|
        (vector fma) floats => (vector::atan2(fma, y, x), move || y.atan2(x));
    );

    /// The hyperbolic sine.
    ///
    /// >>> sinh([0, 1])
    /// array([0.        , 1.17520119])
    SINH = sinh "numpy.sinh": analytic!((vector fma) |x| (vector::sinh(fma, x), move || x.sinh()), complex::sinh(x));

    /// The hyperbolic cosine.
    ///
    /// >>> cosh([0, 1])
    /// array([1.        , 1.54308063])
    COSH = cosh "numpy.cosh": analytic!((vector fma) |x| (vector::cosh(fma, x), move || x.cosh()), complex::cosh(x));

    /// The hyperbolic tangent.
    ///
    /// >>> tanh([0, 1])
    /// array([0.        , 0.76159416])
    TANH = tanh "numpy.tanh": analytic!((simd fma) |x| vector::tanh(fma, x), complex::tanh(x));

    /// The inverse of `sinh`.
    ///
    /// >>> arcsinh([0, 1])
    /// array([0.        , 0.88137359])
    ARCSINH = arcsinh "numpy.arcsinh" "numpy.asinh":
        analytic!((vector fma) |x| (vector::asinh(fma, x), move || libm::Libm::<T>::asinh(x)), complex::asinh(x));

    /// The inverse of `cosh`.
    ///
    /// >>> arccosh([1, 2])
    /// array([0.       , 1.3169579])
    ARCCOSH = arccosh "numpy.arccosh" "numpy.acosh":
        analytic!(
            (vector fma) |x| (vector::acosh(fma, x), move || if x < 1.0 { T::NAN } else { libm::Libm::<T>::acosh(x) }),
            complex::acosh(x)
        );

    /// The inverse of `tanh`.
    ///
    /// >>> arctanh([0, 0.5])
    /// array([0.        , 0.54930614])
    ARCTANH = arctanh "numpy.arctanh" "numpy.atanh":
        analytic!((vector fma) |x| (vector::atanh(fma, x), move || libm::Libm::<T>::atanh(x)), complex::atanh(x));

    /// Degrees as radians.
    ///
    /// >>> radians([180])
    /// array([3.14159265])
    RADIANS = radians "numpy.radians" "numpy.deg2rad": loops!(|x| simd floats => x * (PI.cast::<T>() / 180.0););

    /// Radians as degrees.
    ///
    /// >>> degrees([pi / 2])
    /// array([90.])
    DEGREES = degrees "numpy.degrees" "numpy.rad2deg": loops!(|x| simd floats => x * (180.0 / PI.cast::<T>()););

    /// The logistic function `1 / (1 + exp(-x))`.
    ///
    /// >>> sigmoid([-1000.0, 0])
    /// array([0. , 0.5])
    SIGMOID = sigmoid "numpy.sigmoid" "sigmoid": loops!(|x| (simd fma) floats => 1.0 / (1.0 + vector::exp(fma, -x)););
}
