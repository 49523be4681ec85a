//! What ufuncs do to the counts of dates and spans, where NaT makes that other than what they do to integers.

use super::declare::prelude::*;
use crate::array::NAT;

#[inline(always)]
fn are_times(a: i64, b: i64) -> bool {
    (a != NAT) & (b != NAT)
}

#[inline(always)]
fn unless_nat(a: i64, b: i64, result: i64) -> i64 {
    if are_times(a, b) { result } else { NAT }
}

/// The whole part of a scaled count. What no count holds is NaT.
#[inline(always)]
fn scaled(count: i64, result: f64) -> i64 {
    if count == NAT { NAT } else { result.cast() }
}

ufuncs! {
    /// A sum of two.
    TIME_ADD = add: loops!(|a, b| simd [i64] => unless_nat(a, b, a.wrapping_add(b));).identity(0.0);

    /// A difference of two.
    TIME_SUBTRACT = subtract: loops!(|a, b| simd [i64] => unless_nat(a, b, a.wrapping_sub(b)););

    /// A span times a number.
    TIME_MULTIPLY = multiply: loops!(|a, b|
        plain [i64] => if a == NAT { NAT } else { a.wrapping_mul(b) };
        plain [(i64, f64)] -> i64 => scaled(a, a as f64 * b);
    );

    /// A span over a number, rounded toward zero.
    TIME_DIVIDE = divide: loops!(|a, b|
        plain [i64] => if a == NAT || b == 0 { NAT } else { a / b };
        plain [(i64, f64)] -> i64 => scaled(a, a as f64 / b);
    );

    /// A span over a span.
    TIME_RATIO = divide: loops!(|a, b|
        simd [i64] -> f64 => if are_times(a, b) { a as f64 / b as f64 } else { f64::NAN };
    );

    /// How often a span fits in a span.
    TIME_FLOOR_DIVIDE = floor_divide: loops!(|a, b|
        plain [i64] => if are_times(a, b) { integer::divmod(a, b).0 } else { 0 };
    );

    /// What is left of a span.
    TIME_REMAINDER = remainder: loops!(|a, b|
        plain [i64] => if are_times(a, b) && b != 0 { integer::divmod(a, b).1 } else { NAT };
    );

    /// NaT equals nothing.
    TIME_EQUAL = equal: loops!(|a, b| simd [i64] -> Bool => (a == b) & (a != NAT););

    /// NaT differs from everything.
    TIME_NOT_EQUAL = not_equal: loops!(|a, b| simd [i64] -> Bool => (a != b) | (a == NAT););

    /// NaT is below nothing.
    TIME_LESS = less: loops!(|a, b| simd [i64] -> Bool => (a < b) & (a != NAT););

    /// Nor is it as high as anything.
    TIME_LESS_EQUAL = less_equal: loops!(|a, b| simd [i64] -> Bool => (a <= b) & (a != NAT););

    /// The later, where NaT wins. As the least integer, it wins a plain minimum by itself.
    TIME_MAXIMUM = maximum: loops!(|a, b| simd [i64] => unless_nat(a, b, a.max(b));).reorderable();

    /// The earlier, where NaT loses. It loses a plain maximum by itself.
    TIME_FMIN = fmin: loops!(|a, b| simd [i64] => if are_times(a, b) { a.min(b) } else { a.max(b) };).reorderable();
}
