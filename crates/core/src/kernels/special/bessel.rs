//! Bessel functions of a real order and argument. Most are Amos's (1986), from the crate `complex-bessel`.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, TAU};

use complex_bessel as amos;
use num_complex::Complex64;

use super::{INFINITY, NAN, alternating, cos_pi, is_whole, series, sin_pi, unless_zero};

/// From this order on, the factors before the power series could overflow.
const MOST_BY_SERIES: f64 = 100.0;

type Amos = fn(f64, Complex64) -> Result<Complex64, amos::Error>;

/// For an order and an argument that are not negative. `overflow` is the infinity that the function can reach.
fn by_amos(function: Amos, order: f64, x: f64, overflow: f64) -> f64 {
    if !(order.is_finite() && x.is_finite() && x >= 0.0) {
        return NAN;
    }
    match function(order, x.into()) {
        Ok(value) => value.re,
        Err(amos::Error::Overflow) => overflow,
        Err(_) if x == 0.0 => overflow,
        Err(_) => NAN,
    }
}

/// Whether the asymptotic series in 1 / x reach full accuracy, with terms that only fall.
fn is_far_out(order: f64, x: f64) -> bool {
    x >= 25.0 && x >= order * order / 2.0
}

/// The ratio of term `n` of those series to the one before it, apart from signs (DLMF 10.17.1).
fn hankel_ratio(order: f64, x: f64, n: f64) -> f64 {
    (order - n + 0.5) * (order + n - 0.5) / (2.0 * n) / x
}

/// `J + iY`, far out (DLMF 10.17.5).
fn hankel(order: f64, x: f64) -> Complex64 {
    let (mut term, mut odd) = (1.0, 0.0);
    let even = series(1.0, |n| {
        term *= hankel_ratio(order, x, 2.0 * n - 1.0);
        odd += term;
        term *= -hankel_ratio(order, x, 2.0 * n);
        term
    });
    // The phase stays apart from x, which would round it away.
    let phase = Complex64::new(cos_pi(order / 2.0), -sin_pi(order / 2.0)) * Complex64::new(1.0, -1.0);
    Complex64::new(even, odd) * Complex64::cis(x) * phase * ((FRAC_2_PI / 2.0).sqrt() / x.sqrt())
}

/// J for a `sign` of -1, and I for 1 (DLMF 10.2.2 and 10.25.2).
fn power_series(order: f64, x: f64, sign: f64) -> f64 {
    let mut term = 1.0;
    let sum = series(1.0, |n| {
        term *= sign * x * x / (4.0 * n * (n + order));
        term
    });
    if order == 0.0 { sum } else { sum * (x / 2.0).powf(order) / libm::tgamma(order + 1.0) }
}

/// Whether the C library's recurrence is the quickest way.
fn is_small_and_whole(order: f64) -> bool {
    order <= 50.0 && is_whole(order)
}

/// J and I are real for a negative argument only if the order is whole.
fn at_negative(order: f64, x: f64, function: impl Fn(f64, f64) -> f64) -> f64 {
    if is_whole(order) { alternating(order) * function(order, -x) } else { NAN }
}

pub fn bessel_j(order: f64, x: f64) -> f64 {
    if x < 0.0 {
        at_negative(order, x, bessel_j)
    } else if is_far_out(order, x) {
        hankel(order, x).re
    } else if order < 0.0 {
        let of_y = if is_whole(order) { 0.0 } else { sin_pi(order) * bessel_y(-order, x) };
        cos_pi(order) * bessel_j(-order, x) + of_y
    } else if is_small_and_whole(order) {
        libm::jn(order as i32, x)
    } else if order < MOST_BY_SERIES && x * x < 8.0 * (order + 1.0) {
        power_series(order, x, -1.0)
    } else {
        by_amos(amos::besselj, order, x, NAN)
    }
}

pub fn bessel_y(order: f64, x: f64) -> f64 {
    if x < 0.0 {
        NAN
    } else if is_far_out(order, x) {
        hankel(order, x).im
    } else if order < 0.0 {
        unless_zero(cos_pi(order), bessel_y(-order, x)) - sin_pi(order) * bessel_j(-order, x)
    } else if is_small_and_whole(order) {
        libm::yn(order as i32, x)
    } else {
        by_amos(amos::bessely, order, x, -INFINITY)
    }
}

/// The sum in `exp(x) K` for a `sign` of 1, and in `exp(-x) I` for -1 (DLMF 10.40).
fn modified_far_out(order: f64, x: f64, sign: f64) -> f64 {
    let mut term = 1.0;
    series(1.0, |n| {
        term *= sign * hankel_ratio(order, x, n);
        term
    })
}

/// `I(x)`, times `exp(-|x|)` if it is scaled.
pub fn bessel_i(order: f64, x: f64, is_scaled: bool) -> f64 {
    if x < 0.0 {
        at_negative(order, x, |order, x| bessel_i(order, x, is_scaled))
    } else if is_far_out(order, x) {
        let scaled = modified_far_out(order, x, -1.0) / (TAU.sqrt() * x.sqrt());
        // The exponential alone overflows before the product does.
        let half = if is_scaled { 1.0 } else { (x / 2.0).exp() };
        scaled * half * half
    } else if order < 0.0 {
        let of_k = if is_whole(order) { 0.0 } else { FRAC_2_PI * sin_pi(order) * bessel_k(order, x, is_scaled) };
        bessel_i(-order, x, is_scaled) - of_k * if is_scaled { (-2.0 * x).exp() } else { 1.0 }
    } else if order < MOST_BY_SERIES && x < 40.0 {
        power_series(order, x, 1.0) * if is_scaled { (-x).exp() } else { 1.0 }
    } else {
        by_amos(if is_scaled { amos::besseli_scaled } else { amos::besseli }, order, x, INFINITY)
    }
}

/// `K(x)`, times `exp(x)` if it is scaled.
pub fn bessel_k(order: f64, x: f64, is_scaled: bool) -> f64 {
    if is_far_out(order, x) {
        return modified_far_out(order, x, 1.0) * (FRAC_PI_2 / x).sqrt() * if is_scaled { 1.0 } else { (-x).exp() };
    }
    by_amos(if is_scaled { amos::besselk_scaled } else { amos::besselk }, order.abs(), x, INFINITY)
}

/// The spherical function of the first kind, or of the second.
pub fn spherical_bessel(n: f64, x: f64, is_first: bool) -> f64 {
    /// Up to this order the recurrence is the quicker way.
    const MOST_STEPS: f64 = 200.0;
    if n < 0.0 || n.is_nan() {
        return NAN;
    }
    if x < 0.0 {
        return alternating(n + f64::from(!is_first)) * spherical_bessel(n, -x, is_first);
    }
    if x == 0.0 || x == INFINITY {
        return match (x == 0.0, is_first) {
            (true, true) => f64::from(n == 0.0),
            (true, false) => -INFINITY,
            (false, _) => 0.0,
        };
    }
    // The recurrence is stable for the first kind only while it oscillates (DLMF 10.51.1).
    if n > MOST_STEPS || (is_first && x <= n) {
        return (FRAC_PI_2 / x).sqrt() * if is_first { bessel_j(n + 0.5, x) } else { bessel_y(n + 0.5, x) };
    }
    let (sin, cos) = x.sin_cos();
    let (mut before, mut value) = if is_first { (cos / x, sin / x) } else { (sin / x, -cos / x) };
    for k in 0..n as u32 {
        if value.is_finite() {
            (before, value) = (value, f64::from(2 * k + 1) / x * value - before);
        }
    }
    value
}
