//! The inverses of the gamma and beta distributions.

use libm::lgamma;

use super::incomplete::log_gamma_kernel;
use super::{Beta, INFINITY, NAN, gamma_tails, log_beta, normal_quantile};

/// A tail at a point x, and its derivatives by `ln x`.
struct Probe {
    tail: f64,
    slope: f64,
    /// The second derivative over the first.
    bend: f64,
}

/// The positive x at which a tail is `target`, by Halley's method on the logarithms of both, in which the tail is
/// concave. Bisection takes over where a step would leave the bracket.
fn solve(target: f64, is_rising: bool, start: f64, probe: impl Fn(f64) -> Probe) -> f64 {
    const MOST_STEPS: usize = 100;
    const SMALLEST: f64 = 5e-324;
    let (mut low, mut high) = (0.0, INFINITY);
    let mut x = if start.is_nan() { 1.0 } else { start.clamp(SMALLEST, f64::MAX) };
    for _ in 0..MOST_STEPS {
        let Probe { tail, slope, bend } = probe(x);
        let excess = (tail / target).ln();
        *if (excess > 0.0) == is_rising { &mut high } else { &mut low } = x;
        if high == SMALLEST || low == f64::MAX {
            return if low == 0.0 { 0.0 } else { INFINITY };
        }
        let newton = -excess * tail / slope;
        let step = newton / (1.0 + newton * (bend - slope / tail) / 2.0).clamp(0.5, 2.0);
        let next = if step.abs() < 0.5 { x + x * step.exp_m1() } else { x * step.exp() };
        if next == x || (excess.abs() < 1e-6 && step.abs() < 1e-6) {
            return next;
        }
        let next = next.clamp(SMALLEST, f64::MAX);
        let middle = low.max(SMALLEST).sqrt() * high.min(f64::MAX).sqrt();
        let Some(inside) = [next, middle].into_iter().find(|&x| low < x && x < high) else { break };
        x = inside;
    }
    x
}

/// The point with `p` below it, or above it.
pub fn gamma_quantile(a: f64, p: f64, is_lower: bool) -> f64 {
    if !(a >= 0.0 && (0.0..=1.0).contains(&p)) {
        return NAN;
    }
    if p > 0.5 {
        return gamma_quantile(a, 1.0 - p, !is_lower);
    }
    if p == 0.0 {
        return if is_lower { 0.0 } else { INFINITY };
    }
    if a == 0.0 || a == INFINITY {
        return NAN;
    }
    let sign = if is_lower { 1.0 } else { -1.0 };
    // The cube root is nearly normal (Wilson and Hilferty, 1931), and near zero the first term of the series serves.
    let by_cube = a * (1.0 - 1.0 / (9.0 * a) + sign * normal_quantile(p) / (3.0 * a.sqrt())).powi(3);
    let by_series = ((if is_lower { p.ln() } else { (-p).ln_1p() } + lgamma(a + 1.0)) / a).exp();
    solve(p, is_lower, by_cube.max(by_series.min(a)), |x| {
        let tails = gamma_tails(a, x);
        let tail = if is_lower { tails.lower } else { tails.upper };
        Probe { tail, slope: sign * log_gamma_kernel(a, x).exp(), bend: a - x }
    })
}

/// `x / (1 - x)`, for the point x of a beta distribution that has `p` below it.
pub fn odds_quantile(a: f64, b: f64, p: f64) -> f64 {
    if !(a > 0.0 && b > 0.0 && (0.0..=1.0).contains(&p)) {
        return NAN;
    }
    if p > 0.5 {
        return 1.0 / odds_quantile(b, a, 1.0 - p);
    }
    if p == 0.0 {
        return 0.0;
    }
    if a == INFINITY || b == INFINITY || (a == b && p == 0.5) {
        return a / b;
    }
    let by_normal = a / b * (normal_quantile(p) * (1.0 / a + 1.0 / b).sqrt()).exp();
    let by_series = ((p.ln() + a.ln() + log_beta(a, b)) / a).exp();
    solve(p, true, if a < 1.0 { by_series } else { by_normal.max(by_series) }, |odds| {
        let point = Beta::at_odds(a, b, odds);
        Probe { tail: point.tails().lower, slope: point.log_kernel().exp(), bend: point.gap() }
    })
}

pub fn student_quantile(freedom: f64, p: f64) -> f64 {
    if freedom == INFINITY {
        return normal_quantile(p);
    }
    let odds = odds_quantile(freedom / 2.0, 0.5, 2.0 * p.min(1.0 - p));
    (freedom.sqrt() / odds.sqrt()).copysign(p - 0.5)
}
