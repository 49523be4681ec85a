//! Rounding, and the parts and kinds of floats.

use half::f16;

use super::declare::prelude::*;

/// Integers are already whole, and keep their dtype.
macro_rules! rounding {
    ($method:ident) => {
        loops!(|x| plain [Bool] => x; plain ints => x; simd floats => x.$method();)
    };
}

/// A test for which all integers give the same answer.
macro_rules! class_test {
    ($for_integers:literal, |$x:ident| $real:expr, $complex:expr) => {
        loops!(|$x|
            plain [Bool i8 u8 i16 u16 i32 u32 i64 u64] -> Bool => $x.has_nan() || $for_integers;
            simd floats -> Bool => $real;
            plain complexes -> Bool => $complex;
        )
    };
}

fn times_two_to<T: Element>(x: T, exponent: i64) -> T {
    libm::scalbn(x.cast(), exponent.clamp(-5000, 5000) as i32).cast()
}

ufuncs! {
    /// The nearest whole number that is not larger.
    ///
    /// >>> floor([-1.5, 1.7])
    /// array([-2.,  1.])
    FLOOR = floor "numpy.floor": rounding!(floor);

    /// The nearest whole number that is not smaller.
    ///
    /// >>> ceil([-1.5, 1.2])
    /// array([-1.,  2.])
    CEIL = ceil "numpy.ceil": rounding!(ceil);

    /// The nearest whole number toward zero.
    ///
    /// >>> trunc([-1.7, 1.7])
    /// array([-1.,  1.])
    TRUNC = trunc "numpy.trunc": rounding!(trunc);

    /// The nearest whole number, as a float. A half goes to the even one.
    ///
    /// >>> rint([0.5, 1.5, 1.7])
    /// array([0., 2., 2.])
    RINT = rint "numpy.rint": loops!(|x|
        simd floats => x.round_ties_even();
        plain complexes => T::new(x.re.round_ties_even(), x.im.round_ties_even());
    );

    /// Whether it is NaN.
    ///
    /// >>> isnan([1, nan])
    /// array([False,  True])
    ISNAN = isnan "numpy.isnan": class_test!(false, |x| x.is_nan(), x.has_nan());

    /// Whether it is infinite.
    ///
    /// >>> isinf([1, -inf])
    /// array([False,  True])
    ISINF = isinf "numpy.isinf": class_test!(false, |x| x.is_infinite(), x.re.is_infinite() || x.im.is_infinite());

    /// Whether it is neither infinite nor NaN.
    ///
    /// >>> isfinite([1, inf, nan])
    /// array([ True, False, False])
    ISFINITE = isfinite "numpy.isfinite": class_test!(true, |x| x.is_finite(), x.is_finite());

    /// Whether the sign bit is set, as it is for -0.0.
    ///
    /// >>> signbit([-0.0, 1])
    /// array([ True, False])
    SIGNBIT = signbit "numpy.signbit": loops!(|x| simd floats -> Bool => x.is_sign_negative(););

    /// The size of `x1` with the sign of `x2`.
    ///
    /// >>> copysign([3, -3], -1)
    /// array([-3., -3.])
    COPYSIGN = copysign "numpy.copysign": loops!(|a, b| plain floats => a.copysign(b););

    /// The float next to `x1` in the direction of `x2`.
    ///
    /// >>> nextafter(1.0, 2)
    /// np.float64(1.0000000000000002)
    NEXTAFTER = nextafter "numpy.nextafter": loops!(|a, b|
        plain [f16] => math::next_half(a, b);
        plain [f32 f64] => libm::Libm::<T>::nextafter(a, b);
    );

    /// The step from `x` to the next float away from zero.
    ///
    /// >>> spacing(1.0)
    /// np.float64(2.220446049250313e-16)
    SPACING = spacing "numpy.spacing": loops!(|x|
        plain [f16] => if x.is_finite() { math::next_half(x, f16::INFINITY) - x } else { f16::NAN };
        plain [f32 f64] => (if x < 0.0 { x.next_down() } else { x.next_up() }) - x;
    );

    /// The fractional and the whole part, both with the sign of `x`.
    ///
    /// >>> modf([-2.25])
    /// (array([-0.25]), array([-2.]))
    MODF = modf "numpy.modf": loops!(|x| plain floats => libm::Libm::<T>::modf(x).0;).second(&WHOLE_PART);

    /// The second output of `modf`.
    WHOLE_PART = modf: loops!(|x| plain floats => x.trunc(););

    /// A mantissa of size in `[0.5, 1)`, and the power of two that makes it `x`.
    ///
    /// >>> frexp([12.0])
    /// (array([0.75]), array([4], dtype=int32))
    FREXP = frexp "numpy.frexp": loops!(|x| plain floats => libm::Libm::<T>::frexp(x).0;).second(&EXPONENT);

    /// The second output of `frexp`.
    EXPONENT = frexp: loops!(|x| plain floats -> i32 => libm::Libm::<T>::frexp(x).1;);

    /// `x1 * 2**x2`, for integers `x2`.
    ///
    /// >>> ldexp(0.75, [1, 4])
    /// array([ 1.5, 12. ])
    LDEXP = ldexp "numpy.ldexp": loops!(|x, exponent|
        plain [(f16, i64)] -> f16 => times_two_to(x, exponent);
        plain [(f32, i64)] -> f32 => times_two_to(x, exponent);
        plain [(f64, i64)] -> f64 => times_two_to(x, exponent);
    ).typing(Typing::Scaling);
}
