//! The arithmetic operators and their relatives.

use super::declare::prelude::*;

ufuncs! {
    /// The sum `x1 + x2`. For `bool` it is `or`.
    ///
    /// >>> add([1, 2], 10)
    /// array([11, 12])
    ADD = add "numpy.add": loops!(|a, b|
        simd [Bool] => a.plus(b);
        versatile numbers => a.plus(b);
    ).identity(0.0).fold(Fold::Sum);

    /// The difference `x1 - x2`.
    ///
    /// >>> subtract([1, 2], 10)
    /// array([-9, -8])
    SUBTRACT = subtract "numpy.subtract": loops!(|a, b|
        versatile ints => a.wrapping_sub(b);
        versatile [half f32 f64 Complex32 Complex64] => a - b;
    ).typing(Typing::NotBool("use ^ or logical_xor"));

    /// The product `x1 * x2`. For `bool` it is `and`.
    ///
    /// >>> multiply([1, 2], 10)
    /// array([10, 20])
    MULTIPLY = multiply "numpy.multiply": loops!(|a, b|
        simd [Bool] => a.times(b);
        versatile numbers => a.times(b);
    ).identity(1.0).fold(Fold::Product);

    /// The quotient `x1 / x2`. Integers give `float64`.
    ///
    /// >>> divide([1, 3], 2)
    /// array([0.5, 1.5])
    DIVIDE = divide "numpy.divide" "numpy.true_divide": loops!(|a, b|
        versatile floats => a / b;
        plain complexes => complex::divide(a, b);
    ).typing(Typing::Division);

    /// The quotient `x1 // x2`, rounded toward minus infinity.
    ///
    /// >>> floor_divide([7, -7], 2)
    /// array([ 3, -4])
    FLOOR_DIVIDE = floor_divide "numpy.floor_divide": loops!(|a, b|
        [uniform quotients simd] [i8 u8 i16 u16 i32 u32] => vector::narrow_divmod(a, b).0;
        [uniform quotients (vector _fma)] [i64] => (vector::integer_divmod(a, b).0, move || integer::divmod(a, b).0);
        [uniform quotients plain] [u64] => integer::divmod(a, b).0;
        (vector fma) floats => (vector::divmod(fma, a, b).0, move || math::float_divmod(a, b).0);
    );

    /// The remainder `x1 % x2`, which has the sign of `x2`.
    ///
    /// >>> remainder([7, -7], 3)
    /// array([1, 2])
    REMAINDER = remainder "numpy.remainder" "numpy.mod": loops!(|a, b|
        [uniform remainders simd] [i8 u8 i16 u16 i32 u32] => vector::narrow_divmod(a, b).1;
        [uniform remainders (vector _fma)] [i64] => (vector::integer_divmod(a, b).1, move || integer::divmod(a, b).1);
        [uniform remainders plain] [u64] => integer::divmod(a, b).1;
        (vector fma) floats => (vector::divmod(fma, a, b).1, move || math::float_divmod(a, b).1);
    );

    /// Both `x1 // x2` and `x1 % x2`.
    ///
    /// >>> np.divmod([7, -7], 2)
    /// (array([ 3, -4]), array([1, 1]))
    DIVMOD = divmod "numpy.divmod": loops!(|a, b|
        plain ints => integer::divmod(a, b).0;
        plain floats => math::float_divmod(a, b).0;
    ).second(&REMAINDER);

    /// The remainder of `x1 / x2` that has the sign of `x1`.
    ///
    /// >>> fmod([7, -7], 2)
    /// array([ 1, -1])
    FMOD = fmod "numpy.fmod": loops!(|a, b|
        plain ints => integer::truncated_remainder(a, b);
        plain floats => a % b;
    );

    /// The power `x1 ** x2`. An integer cannot be raised to a negative integer.
    ///
    /// >>> power([2, 3], 3)
    /// array([ 8, 27])
    POWER = power "numpy.power" "numpy.pow": loops!(|a, b|
        [uniform integer_powers plain] ints => integer::power(a, b);
        (vector fma) floats => (vector::pow(fma, a, b), move || a.powf(b));
        plain complexes => complex::power(a.cast(), b.cast()).cast::<T>();
    );

    /// The power `x1 ** x2`, computed in at least `float64`.
    ///
    /// >>> float_power([2], -1)
    /// array([0.5])
    FLOAT_POWER = float_power "numpy.float_power": loops!(|a, b|
        (vector fma) [f64] => (vector::pow(fma, a, b), move || a.powf(b));
        plain [Complex64] => complex::power(a, b);
    );

    /// Each element times itself.
    ///
    /// >>> square([2, -3])
    /// array([4, 9])
    SQUARE = square "numpy.square": loops!(|x| simd numbers => x.times(x););

    /// What `x ** 3` runs.
    CUBE = power: loops!(|x| (vector fma) floats => (vector::cube(fma, x), move || x * x * x););

    /// What `x ** 4` runs.
    FOURTH_POWER = power: loops!(|x| (vector fma) floats => (vector::fourth_power(fma, x), move || x * x * x * x););

    /// What `x ** n` runs for any other constant `n` that is whole and small.
    WHOLE_POWER = power: loops!(|x, n| [uniform whole_powers plain] [f32 f64] => uniform::whole_power(x, n););

    /// `1 / x` in the dtype of `x`, so integers are truncated.
    ///
    /// >>> reciprocal([4.0])
    /// array([0.25])
    RECIPROCAL = reciprocal "numpy.reciprocal": loops!(|x|
        plain ints => (1.0 / x.cast::<f64>()).cast::<T>();
        simd floats => 1.0 / x;
        plain complexes => complex::divide(T::ONE, x);
    );

    /// The square root. A negative real number gives NaN.
    ///
    /// >>> sqrt([4, -1])
    /// array([ 2., nan])
    SQRT = sqrt "numpy.sqrt": loops!(|x|
        simd floats => x.sqrt();
        plain complexes => complex::sqrt(x.cast()).cast::<T>();
    );

    /// The real cube root.
    ///
    /// >>> cbrt([-8, 27])
    /// array([-2.,  3.])
    CBRT = cbrt "numpy.cbrt": loops!(|x| (vector fma) floats => (vector::cbrt(fma, x), move || x.cbrt()););

    /// `-x`.
    ///
    /// >>> negative([1, -2])
    /// array([-1,  2])
    NEGATIVE = negative "numpy.negative": loops!(|x|
        simd ints => x.wrapping_neg();
        simd [half f32 f64 Complex32 Complex64] => -x;
    ).typing(Typing::NotBool("use ~ or logical_not"));

    /// `+x`, which is a copy.
    ///
    /// >>> positive([1, -2])
    /// array([ 1, -2])
    POSITIVE = positive "numpy.positive": loops!(|x| plain numbers => x;).typing(Typing::NotBool("it would change nothing"));

    /// The distance from zero. For complex numbers it is real.
    ///
    /// >>> absolute([-2, 3 + 4j])
    /// array([2., 5.])
    ABSOLUTE = absolute "numpy.absolute" "numpy.abs": loops!(|x|
        plain [Bool] => x;
        simd ints => integer::absolute(x);
        simd floats => x.abs();
        simd [Complex32] -> f32 => math::norm(x.re.into(), x.im.into()) as f32;
        simd [Complex64] -> f64 => math::norm(x.re, x.im);
    );

    /// The distance from zero, as a float.
    ///
    /// >>> fabs([-2, 3])
    /// array([2., 3.])
    FABS = fabs "numpy.fabs": loops!(|x| simd floats => x.abs(););

    /// -1, 0 or 1. For a complex number it is `x / abs(x)`.
    ///
    /// >>> sign([-3, 0, 2])
    /// array([-1,  0,  1])
    SIGN = sign "numpy.sign": loops!(|x|
        simd ints => integer::sign(x);
        simd floats => math::sign(x);
        plain complexes => complex::sign(x.cast()).cast::<T>();
    ).typing(Typing::NotBool("convert it to a number first"));

    /// The complex conjugate. A real number is its own.
    ///
    /// >>> conjugate([1 + 2j])
    /// array([1.-2.j])
    CONJUGATE = conjugate "numpy.conjugate" "numpy.conj": loops!(|x|
        plain ints => x;
        plain floats => x;
        simd complexes => x.conj();
    );

    /// The greatest common divisor.
    ///
    /// >>> gcd([12, 35], 20)
    /// array([4, 5])
    GCD = gcd "numpy.gcd": loops!(|a, b| plain ints => integer::gcd(a, b);).identity(0.0).typing(Typing::NotBool("convert it to an integer first"));

    /// The least common multiple.
    ///
    /// >>> lcm([4, 5], 6)
    /// array([12, 30])
    LCM = lcm "numpy.lcm": loops!(|a, b| plain ints => integer::lcm(a, b);).typing(Typing::NotBool("convert it to an integer first"));

    /// Distance of the point `(x1, x2)` from the origin, with no overflow on the way.
    ///
    /// >>> hypot([3, 5], [4, 12])
    /// array([ 5., 13.])
    HYPOT = hypot "numpy.hypot": loops!(|a, b| simd floats => math::norm(a.cast(), b.cast()).cast::<T>();).identity(0.0);

    /// 0 for negative `x1`, 1 for positive, and `x2` at zero.
    ///
    /// >>> heaviside([-2, 0, 2], 0.5)
    /// array([0. , 0.5, 1. ])
    HEAVISIDE = heaviside "numpy.heaviside": loops!(|a, b| plain floats => math::heaviside(a, b););
}
