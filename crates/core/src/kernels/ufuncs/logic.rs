//! Comparisons, choices, and operations on truth values and bits.

use super::declare::prelude::*;

/// `int64` and `uint64` have no common integer type, so they get loops of their own.
macro_rules! comparison {
    (|$a:ident, $b:ident| $real:expr, $complex:expr) => {
        loops!(|$a, $b|
            simd [Bool] -> Bool => $real;
            simd ints -> Bool => $real;
            plain [(i64, u64) (u64, i64)] -> Bool => {
                let $a = i128::from($a);
                let $b = i128::from($b);
                $real
            };
            simd floats -> Bool => $real;
            plain complexes -> Bool => $complex;
        )
    };
}

ufuncs! {
    /// Whether `x1 == x2`.
    ///
    /// >>> equal([1, 2], 2)
    /// array([False,  True])
    EQUAL = equal "numpy.equal": comparison!(|a, b| a == b, a == b);

    /// Whether `x1 != x2`.
    ///
    /// >>> not_equal([1, 2], 2)
    /// array([ True, False])
    NOT_EQUAL = not_equal "numpy.not_equal": comparison!(|a, b| a != b, a != b);

    /// Whether `x1 < x2`.
    ///
    /// >>> less([1, 3], 2)
    /// array([ True, False])
    LESS = less "numpy.less": comparison!(|a, b| a < b, a.is_below(b));

    /// Whether `x1 <= x2`.
    ///
    /// >>> less_equal([2, 3], 2)
    /// array([ True, False])
    LESS_EQUAL = less_equal "numpy.less_equal": comparison!(|a, b| a <= b, a.is_below(b) || a == b);

    /// Whether `x1 > x2`.
    ///
    /// >>> greater([1, 3], 2)
    /// array([False,  True])
    GREATER = greater "numpy.greater": comparison!(|a, b| a > b, b.is_below(a));

    /// Whether `x1 >= x2`.
    ///
    /// >>> greater_equal([1, 2], 2)
    /// array([False,  True])
    GREATER_EQUAL = greater_equal "numpy.greater_equal": comparison!(|a, b| a >= b, b.is_below(a) || a == b);

    /// The larger of each pair. A NaN wins.
    ///
    /// >>> maximum([1, 5], 3)
    /// array([3, 5])
    MAXIMUM = maximum "numpy.maximum": loops!(|a, b|
        plain [Bool] => a.larger(b);
        versatile numbers => a.larger(b);
    ).fold(Fold::Max);

    /// The smaller of each pair. A NaN wins.
    ///
    /// >>> minimum([1, 5], 3)
    /// array([1, 3])
    MINIMUM = minimum "numpy.minimum": loops!(|a, b|
        plain [Bool] => a.smaller(b);
        versatile numbers => a.smaller(b);
    ).fold(Fold::Min);

    /// The larger of each pair. A NaN loses.
    ///
    /// >>> fmax([1, nan], 0)
    /// array([1., 0.])
    FMAX = fmax "numpy.fmax": loops!(|a, b|
        plain [Bool] => a.larger(b);
        plain ints => a.larger(b);
        versatile floats => if b.is_below(a) | b.has_nan() { a } else { b };
        plain complexes => if b.is_below(a) | b.has_nan() { a } else { b };
    ).fold(Fold::MaxOfNumbers);

    /// The smaller of each pair. A NaN loses.
    ///
    /// >>> fmin([1, nan], 5)
    /// array([1., 5.])
    FMIN = fmin "numpy.fmin": loops!(|a, b|
        plain [Bool] => a.smaller(b);
        plain ints => a.smaller(b);
        versatile floats => if a.is_below(b) | b.has_nan() { a } else { b };
        plain complexes => if a.is_below(b) | b.has_nan() { a } else { b };
    ).fold(Fold::MinOfNumbers);

    /// What `where` runs.
    SELECT = where: loops!(|condition, a, b|
        simd [(Bool, Bool) (Bool, i8) (Bool, u8) (Bool, i16) (Bool, u16) (Bool, i32) (Bool, u32) (Bool, i64) (Bool, u64)
            (Bool, half::f16) (Bool, f32) (Bool, f64) (Bool, Complex32) (Bool, Complex64)] => if condition.get() { a } else { b };
    ).typing(Typing::Select);

    /// Whether both are true.
    ///
    /// >>> logical_and([0, 2], 1)
    /// array([False,  True])
    LOGICAL_AND = logical_and "numpy.logical_and": loops!(|a, b| simd [Bool] => a.times(b);)
        .typing(Typing::Logical).identity(1.0).fold(Fold::Min);

    /// Whether either is true.
    ///
    /// >>> logical_or([0, 2], 0)
    /// array([False,  True])
    LOGICAL_OR = logical_or "numpy.logical_or": loops!(|a, b| simd [Bool] => a.plus(b);)
        .typing(Typing::Logical).identity(0.0).fold(Fold::Sum);

    /// Whether exactly one is true.
    ///
    /// >>> logical_xor([0, 2], 1)
    /// array([ True, False])
    LOGICAL_XOR = logical_xor "numpy.logical_xor": loops!(|a, b| simd [Bool] => a != b;).typing(Typing::Logical).identity(0.0);

    /// Whether it is false.
    ///
    /// >>> logical_not([0, 2])
    /// array([ True, False])
    LOGICAL_NOT = logical_not "numpy.logical_not": loops!(|x| simd [Bool] => !x.get();).typing(Typing::Logical);

    /// The bits that are in both: `x1 & x2`.
    ///
    /// >>> bitwise_and([12, 7], 10)
    /// array([8, 2])
    BITWISE_AND = bitwise_and "numpy.bitwise_and": loops!(|a, b|
        simd [Bool] => a.times(b);
        simd ints => a & b;
    ).identity(-1.0);

    /// The bits that are in either: `x1 | x2`.
    ///
    /// >>> bitwise_or([12, 7], 10)
    /// array([14, 15])
    BITWISE_OR = bitwise_or "numpy.bitwise_or": loops!(|a, b|
        simd [Bool] => a.plus(b);
        simd ints => a | b;
    ).identity(0.0);

    /// The bits that are in exactly one: `x1 ^ x2`.
    ///
    /// >>> bitwise_xor([12, 7], 10)
    /// array([ 6, 13])
    BITWISE_XOR = bitwise_xor "numpy.bitwise_xor": loops!(|a, b|
        simd [Bool] => a != b;
        simd ints => a ^ b;
    ).identity(0.0);

    /// Every bit flipped: `~x`.
    ///
    /// >>> invert([True, False])
    /// array([False,  True])
    INVERT = invert "numpy.invert" "numpy.bitwise_not" "numpy.bitwise_invert": loops!(|x|
        simd [Bool] => !x.get();
        simd ints => !x;
    );

    /// `x1 << x2`. A shift by the width or more gives 0.
    ///
    /// >>> left_shift(1, [1, 4])
    /// array([ 2, 16])
    LEFT_SHIFT = left_shift "numpy.left_shift" "numpy.bitwise_left_shift":
        loops!(|a, b| [uniform left_shifts simd] ints => integer::shift_left(a, b););

    /// `x1 >> x2`, which keeps the sign.
    ///
    /// >>> right_shift([16, -16], 2)
    /// array([ 4, -4])
    RIGHT_SHIFT = right_shift "numpy.right_shift" "numpy.bitwise_right_shift":
        loops!(|a, b| [uniform right_shifts simd] ints => integer::shift_right(a, b););

    /// The number of ones in the binary form of `abs(x)`.
    ///
    /// >>> bitwise_count([7, -8])
    /// array([3, 1], dtype=uint8)
    BITWISE_COUNT = bitwise_count "numpy.bitwise_count": loops!(|x| plain ints -> u8 => integer::absolute(x).count_ones() as u8;);
}
