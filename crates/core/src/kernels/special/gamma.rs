//! The relatives of the gamma function: digamma, zeta, beta and binomial coefficients.

use std::f64::consts::{PI, TAU};

use libm::{lgamma, lgamma_r, tgamma};

use super::{INFINITY, NAN, alternating, cos_pi, is_whole, polynomial, sin_pi};

/// B₂, B₄, and so on.
const BERNOULLI: [f64; 8] =
    [1.0 / 6.0, -1.0 / 30.0, 1.0 / 42.0, -1.0 / 30.0, 5.0 / 66.0, -691.0 / 2730.0, 7.0 / 6.0, -3617.0 / 510.0];
/// From here on, the asymptotic series with those numbers are exact to rounding.
pub(super) const ASYMPTOTIC: f64 = 10.0;
/// `Γ(x)` overflows a little past this.
const LARGEST_FOR_GAMMA: f64 = 171.0;

/// Each Bernoulli number with its index.
fn bernoulli() -> [(f64, f64); 8] {
    std::array::from_fn(|k| (BERNOULLI[k], 2.0 * k as f64 + 2.0))
}

fn is_pole(x: f64) -> bool {
    x <= 0.0 && is_whole(x)
}

/// SciPy passes -inf through, where C's `lgamma` gives inf.
pub fn log_gamma(x: f64) -> f64 {
    if x == -INFINITY { x } else { lgamma(x) }
}

/// By recurrence up to the asymptotic series, and reflection (DLMF 5.5 and 5.11).
pub fn digamma(x: f64) -> f64 {
    /// The positive zero, as a sum of two floats, and the Taylor series there.
    const ZERO: [f64; 2] = [1.4616321449683622, 9.549995429965697e-17];
    #[rustfmt::skip]
    const AT_ZERO: [f64; 11] = [
        0.9676722454476212, -0.4427631689835921, 0.258499760955651, -0.16394270544240652, 0.10782405069126237,
        -0.07219956125645471, 0.04880428816414311, -0.03316112647484736, 0.022597648232218104, -0.01542476590494896,
        0.010538791616612175,
    ];
    if is_pole(x) {
        return if x == 0.0 { -1.0 / x } else { NAN };
    }
    if x < 0.0 {
        return digamma(1.0 - x) - PI * cos_pi(x) / sin_pi(x);
    }
    let from_zero = x - ZERO[0] - ZERO[1];
    if from_zero.abs() < 0.05 {
        return from_zero * polynomial(&AT_ZERO, from_zero);
    }
    let (mut x, mut steps) = (x, 0.0);
    while x < ASYMPTOTIC {
        steps += 1.0 / x;
        x += 1.0;
    }
    let inverse_square = 1.0 / (x * x);
    x.ln() - 0.5 / x - inverse_square * polynomial(&bernoulli().map(|(b, k)| b / k), inverse_square) - steps
}

/// What Stirling's formula lacks of `ln Γ(x)`.
pub(super) fn stirling_error(x: f64) -> f64 {
    if x < ASYMPTOTIC {
        return lgamma(x) - (x - 0.5) * x.ln() + x - TAU.ln() / 2.0;
    }
    polynomial(&bernoulli().map(|(b, k)| b / (k * (k - 1.0))), 1.0 / (x * x)) / x
}

/// `ln Γ(x + step) - ln Γ(x)` for positive numbers, by subtracting Stirling's series term by term, so that a
/// small step keeps its digits.
pub(super) fn log_rising(mut x: f64, step: f64) -> f64 {
    let mut sum = 0.0;
    while x < ASYMPTOTIC {
        sum -= (step / x).ln_1p();
        x += 1.0;
    }
    // A term in 1 / xᵏ changes by this share of itself: (x / (x + step))ᵏ - 1.
    let mut change = -step / (x + step);
    let change_of_square = change * (2.0 + change);
    let mut power = 1.0 / x;
    for (b, k) in bernoulli() {
        sum += b / (k * (k - 1.0)) * power * change;
        change += change_of_square * (1.0 + change);
        power /= x * x;
    }
    sum + (x - 0.5) * (step / x).ln_1p() + step * ((x + step).ln() - 1.0)
}

/// The logarithm of the size of `B(a, b)`, and its sign.
fn log_beta_and_sign(a: f64, b: f64) -> (f64, f64) {
    let (small, large) = if a < b { (a, b) } else { (b, a) };
    if small == -INFINITY {
        return (INFINITY, 1.0);
    }
    if is_pole(small) || is_pole(large) {
        // The pole of Γ(a + b) can cancel that of Γ(small).
        let is_cancelled = large > 0.0 && is_whole(large) && small + large <= 0.0;
        return if is_cancelled { (log_beta(1.0 - small - large, large), alternating(large)) } else { (INFINITY, 1.0) };
    }
    let (log, sign) = lgamma_r(small);
    if large == INFINITY {
        return (if small == large { NAN } else { -small * large }, sign.into());
    }
    if small >= ASYMPTOTIC {
        let errors = stirling_error(small) + stirling_error(large) - stirling_error(small + large);
        let powers = small * (large / small).ln_1p() + (large - 0.5) * (small / large).ln_1p();
        return (errors + (TAU / small).ln() / 2.0 - powers, 1.0);
    }
    if large.min(small + large) >= ASYMPTOTIC {
        let rise = if small > 0.0 { log_rising(large, small) } else { -log_rising(small + large, -small) };
        return (log - rise, sign.into());
    }
    let ((log_large, sign_of_large), (log_sum, sign_of_sum)) = (lgamma_r(large), lgamma_r(small + large));
    (log + log_large - log_sum, (sign * sign_of_large * sign_of_sum).into())
}

pub fn log_beta(a: f64, b: f64) -> f64 {
    log_beta_and_sign(a, b).0
}

pub fn beta(a: f64, b: f64) -> f64 {
    if a.abs() + b.abs() < LARGEST_FOR_GAMMA {
        let direct = tgamma(a) / tgamma(a + b) * tgamma(b);
        if direct.is_normal() {
            return direct;
        }
    }
    let (log, sign) = log_beta_and_sign(a, b);
    sign * log.exp()
}

pub fn binomial(n: f64, k: f64) -> f64 {
    /// Up to so many factors are multiplied out, which is exact for small whole numbers.
    const MOST_FACTORS: f64 = 64.0;
    if n < 0.0 && is_whole(n) {
        return NAN;
    }
    let fewer = if is_whole(n) && is_whole(k) { k.min(n - k) } else { k };
    if is_whole(fewer) && fewer <= MOST_FACTORS && !n.is_nan() {
        let factors = (0..fewer as i32).map(f64::from);
        let product = factors.fold(if fewer < 0.0 { 0.0 } else { 1.0 }, |product, i| product * (n - i) / (i + 1.0));
        if product.is_finite() || n == INFINITY {
            return product;
        }
    }
    if k > n + 1.0 && n > -1.0 {
        // By reflection, with the sine expanded since `k - n` may have lost the digits of `n`.
        return beta(n + 1.0, k - n) * (sin_pi(k) * cos_pi(n) - cos_pi(k) * sin_pi(n)) / PI;
    }
    1.0 / (n + 1.0) / beta(n - k + 1.0, k + 1.0)
}

/// The sum of `(q + k)⁻ˢ` for a positive `q`, by the Euler-Maclaurin formula (DLMF 25.11).
fn sum_of_powers(s: f64, q: f64) -> f64 {
    let (mut sum, mut next) = (0.0, q);
    // Where `s` is large the terms vanish long before the formula would converge.
    while next < ASYMPTOTIC + 2.0 * s {
        let term = next.powf(-s);
        sum += term;
        next += 1.0;
        if term <= sum * f64::EPSILON / 16.0 {
            return sum;
        }
    }
    let (mut corrections, mut factor) = (0.5, s / (2.0 * next));
    for (b, k) in bernoulli() {
        corrections += b * factor;
        factor *= (s + k - 1.0) / next * (s + k) / next / ((k + 1.0) * (k + 2.0));
    }
    sum + next.powf(1.0 - s) * (1.0 / (s - 1.0) + corrections / next)
}

pub fn hurwitz_zeta(s: f64, q: f64) -> f64 {
    if s < 1.0 || s.is_nan() || q.is_nan() {
        NAN
    } else if s == 1.0 || is_pole(q) {
        INFINITY
    } else if q > 0.0 {
        sum_of_powers(s, q)
    } else if is_whole(s) {
        let negative_terms = sum_of_powers(s, q.ceil() - q) - sum_of_powers(s, 1.0 - q);
        sum_of_powers(s, q - q.floor()) + alternating(s) * negative_terms
    } else {
        NAN
    }
}

pub fn riemann_zeta(s: f64) -> f64 {
    if s == 0.0 {
        return -0.5;
    }
    if s > -0.25 {
        return sum_of_powers(s, 1.0);
    }
    // The reflection formula (DLMF 25.4.1).
    let size = if -s < LARGEST_FOR_GAMMA { tgamma(-s) * TAU.powf(s) } else { (lgamma(-s) + s * TAU.ln()).exp() };
    super::unless_zero(sin_pi(s / 2.0), size * -s / PI * sum_of_powers(1.0 - s, 1.0))
}
