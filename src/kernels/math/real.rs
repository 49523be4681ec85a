//! Real functions whose special cases NumPy defines for itself.

use num_traits::Float;

/// The quotient rounded down, and the remainder with the divisor's sign.
#[inline]
pub fn float_divmod<T: Float>(a: T, b: T) -> (T, T) {
    let (zero, one) = (T::zero(), T::one());
    let mut remainder = a % b;
    if b == zero {
        return (a / b, remainder);
    }
    let mut quotient = (a - remainder) / b;
    if remainder == zero {
        remainder = zero.copysign(b);
    } else if (b < zero) != (remainder < zero) {
        (remainder, quotient) = (remainder + b, quotient - one);
    }
    // The quotient is a whole number but for the rounding of the division.
    let floor = quotient.floor();
    let whole = if (quotient - floor) + (quotient - floor) > one { floor + one } else { floor };
    (if quotient == zero { zero.copysign(a / b) } else { whole }, remainder)
}
