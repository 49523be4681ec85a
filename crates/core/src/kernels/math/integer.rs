//! Integer functions that never trap. Dividing by zero gives 0, and overflow wraps.

use num_traits::{PrimInt, WrappingMul, WrappingNeg, WrappingSub};

pub trait Int: PrimInt + WrappingMul + WrappingNeg + WrappingSub {}

impl<T: PrimInt + WrappingMul + WrappingNeg + WrappingSub> Int for T {}

#[inline(always)]
fn is_minus_one<T: Int>(x: T) -> bool {
    x < T::zero() && x == !T::zero()
}

#[inline(always)]
pub fn absolute<T: Int>(x: T) -> T {
    if x < T::zero() { x.wrapping_neg() } else { x }
}

#[inline(always)]
pub fn sign<T: Int>(x: T) -> T {
    if x < T::zero() { !T::zero() } else { x.min(T::one()) }
}

/// The remainder with the sign of `a`.
#[inline]
pub fn truncated_remainder<T: Int>(a: T, b: T) -> T {
    if b.is_zero() || is_minus_one(b) { T::zero() } else { a % b }
}

/// The quotient rounded down, and the remainder with the sign of `b`.
#[inline]
pub fn divmod<T: Int>(a: T, b: T) -> (T, T) {
    if b.is_zero() || is_minus_one(b) {
        // Multiplying gives the 0 that is wanted for the one, and the negation, which may wrap, for the other.
        return (a.wrapping_mul(&b), T::zero());
    }
    let quotient = a / b;
    let remainder = a % b;
    let rounded_up = !remainder.is_zero() && (remainder < T::zero()) != (b < T::zero());
    if rounded_up { (quotient - T::one(), remainder + b) } else { (quotient, remainder) }
}

/// A negative exponent must have been refused.
#[inline]
pub fn power<T: Int>(mut base: T, mut exponent: T) -> T {
    let mut result = T::one();
    while exponent > T::zero() {
        if !(exponent & T::one()).is_zero() {
            result = result.wrapping_mul(&base);
        }
        base = base.wrapping_mul(&base);
        exponent = exponent >> 1;
    }
    result
}

pub fn gcd<T: Int>(mut a: T, mut b: T) -> T {
    while !b.is_zero() {
        (a, b) = (b, truncated_remainder(a, b));
    }
    absolute(a)
}

pub fn lcm<T: Int>(a: T, b: T) -> T {
    divmod(absolute(a), gcd(a, b)).0.wrapping_mul(&absolute(b))
}

#[inline(always)]
pub fn shift_count<T: Int>(count: T) -> Option<usize> {
    count.to_usize().filter(|&count| count < 8 * size_of::<T>())
}

#[inline(always)]
pub fn shift_left<T: Int>(x: T, count: T) -> T {
    shift_count(count).map_or(T::zero(), |count| x << count)
}

#[inline(always)]
pub fn shift_right<T: Int>(x: T, count: T) -> T {
    let only_sign = if x < T::zero() { !T::zero() } else { T::zero() };
    shift_count(count).map_or(only_sign, |count| x >> count)
}
