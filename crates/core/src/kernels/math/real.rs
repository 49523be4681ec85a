//! Real functions whose special cases NumPy defines for itself.

use num_traits::Float;

/// The quotient rounded down, and the remainder with the divisor's sign.
#[inline]
pub fn float_divmod<T: Float>(a: T, b: T) -> (T, T) {
    let zero = T::zero();
    let one = T::one();
    let mut remainder = a % b;
    if b == zero {
        return (a / b, remainder);
    }
    let mut quotient = (a - remainder) / b;
    if remainder == zero {
        remainder = zero.copysign(b);
    } else if (b < zero) != (remainder < zero) {
        remainder = remainder + b;
        quotient = quotient - one;
    }
    // The quotient is a whole number but for the rounding of the division.
    let floor = quotient.floor();
    let fraction = quotient - floor;
    let whole = if fraction + fraction > one { floor + one } else { floor };
    (if quotient == zero { zero.copysign(a / b) } else { whole }, remainder)
}

/// -1, 0 or 1, or NaN.
#[inline(always)]
pub fn sign<T: Float>(x: T) -> T {
    if x == T::zero() {
        T::zero()
    } else if x.is_nan() {
        x
    } else {
        T::one().copysign(x)
    }
}

#[inline(always)]
pub fn heaviside<T: Float>(x: T, at_zero: T) -> T {
    if x == T::zero() {
        at_zero
    } else if x < T::zero() {
        T::zero()
    } else {
        sign(x)
    }
}

/// `log(exp(a) + exp(b))` in the base whose natural logarithm is `unit`.
pub fn log_add_exp(a: f64, b: f64, unit: f64) -> f64 {
    if a == b {
        return a + std::f64::consts::LN_2 / unit;
    }
    let gap = (a - b).abs();
    if gap.is_nan() { gap } else { a.max(b) + (-gap * unit).exp().ln_1p() / unit }
}

/// The next `float16` after `from` in the direction of `to`.
pub fn next_half(from: half::f16, to: half::f16) -> half::f16 {
    match from.partial_cmp(&to) {
        None => half::f16::NAN,
        Some(std::cmp::Ordering::Equal) => to,
        Some(_) if from == half::f16::ZERO => half::f16::from_bits(1).copysign(to),
        Some(order) if order.is_lt() == from.is_sign_positive() => half::f16::from_bits(from.to_bits() + 1),
        Some(_) => half::f16::from_bits(from.to_bits() - 1),
    }
}

/// The length of `(a, b)`, without overflow and without a branch. An infinity beats a NaN.
#[inline(always)]
pub fn norm(a: f64, b: f64) -> f64 {
    /// 2^600. Scaling by a power of two is exact.
    const HUGE: f64 = f64::from_bits((1023 + 600) << 52);
    const TINY: f64 = 1.0 / HUGE;
    let a = a.abs();
    let b = b.abs();
    let size = a + b;
    let by_size = |for_large: f64, for_small: f64| {
        let unless_large = if size < 1e-150 { for_small } else { 1.0 };
        if size > 1e150 { for_large } else { unless_large }
    };
    let scale = by_size(TINY, HUGE);
    let unscale = by_size(HUGE, TINY);
    let x = a * scale;
    let y = b * scale;
    if (a == f64::INFINITY) | (b == f64::INFINITY) { f64::INFINITY } else { (x * x + y * y).sqrt() * unscale }
}

/// `log(p / (1 - p))`, without the cancellation near one half.
pub fn logit(p: f64) -> f64 {
    let from_half = 2.0 * (p - 0.5);
    if from_half.abs() < 0.4 { from_half.ln_1p() - (-from_half).ln_1p() } else { (p / (1.0 - p)).ln() }
}
