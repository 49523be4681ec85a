//! The complete elliptic integrals, and the exponential integral.

use std::f64::consts::FRAC_PI_2;

use super::{INFINITY, continued_fraction, series};

/// `K(m)` and `E(m)`, by the arithmetic-geometric mean (DLMF 19.8).
pub fn elliptic(m: f64) -> (f64, f64) {
    /// The means meet in fewer, however far apart they start.
    const MOST_TURNS: usize = 16;
    if m == 1.0 {
        return (INFINITY, 1.0);
    }
    if m == -INFINITY {
        return (0.0, INFINITY);
    }
    let (mut arithmetic, mut geometric) = (1.0, (1.0 - m).sqrt());
    let (mut share, mut weight) = (1.0 - m / 2.0, 1.0);
    for _ in 0..MOST_TURNS {
        let gap = (arithmetic - geometric) / 2.0;
        (arithmetic, geometric) = ((arithmetic + geometric) / 2.0, (arithmetic * geometric).sqrt());
        share -= weight * gap * gap;
        weight *= 2.0;
        if gap.abs() < 1e-8 * arithmetic {
            break;
        }
    }
    let first_kind = FRAC_PI_2 / arithmetic;
    (first_kind, first_kind * share)
}

/// `E₁(x)`, by its power series or its continued fraction (DLMF 6.6.2 and 6.9.1).
pub fn exponential_integral(x: f64) -> f64 {
    const EULER: f64 = 0.5772156649015329;
    if x > 2.0 {
        let fraction = if x < INFINITY { continued_fraction(x + 1.0, |n| (-n * n, x + 2.0 * n + 1.0)) } else { x };
        return (-x).exp() / fraction;
    }
    let mut term = -1.0;
    series(-EULER - x.ln(), |n| {
        term *= -x / n;
        term / n
    })
}
