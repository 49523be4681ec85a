//! The gamma and beta distributions, on which most others rest: their densities and both their tails.

use std::f64::consts::{FRAC_PI_2, TAU};

use libm::lgamma;

use super::gamma::{ASYMPTOTIC, log_rising, stirling_error};
use super::{INFINITY, NAN, continued_fraction, erfcx, is_whole, log_beta, normal_cdf, series, unless_zero, xlogy};

/// With a smaller shape nearly all the mass is by zero, so the upper tail cannot come from the lower one.
const SMALL_SHAPE: f64 = 0.25;
/// The binomial coefficients for up to so many trials can be multiplied out exactly.
const MOST_TRIALS: f64 = 50.0;

/// The probabilities on either side of a point. Each has its full relative accuracy.
#[derive(Clone, Copy)]
pub struct Tails {
    pub lower: f64,
    pub upper: f64,
}

impl Tails {
    fn from_lower(lower: f64) -> Self {
        Self { lower, upper: 1.0 - lower }
    }

    /// The lower tail is `exp(log) * (1 + excess)`, and near 1.
    fn from_log(log: f64, excess: f64) -> Self {
        let lead = log.exp();
        Self { lower: (lead * (1.0 + excess)).min(1.0), upper: -log.exp_m1() - lead * excess }
    }

    fn swapped(self) -> Self {
        Self { lower: self.upper, upper: self.lower }
    }
}

/// `a ln(a / x) - gap`, where `gap` is `a - x`, without cancellation (Loader, 2000).
fn deviance(a: f64, x: f64, gap: f64) -> f64 {
    let share = gap / (a + x);
    if share.abs() < 0.5 {
        let mut power = 2.0 * share * a;
        return series(gap * share, |n| {
            power *= share * share;
            power / (2.0 * n + 1.0)
        });
    }
    a * if (a / x).is_normal() { (a / x).ln() } else { a.ln() - x.ln() } - gap
}

/// Whether the series and fractions would be slow, so that [`nearly_normal`] is needed.
fn is_near_large_mean(shape: f64, gap: f64) -> bool {
    shape > 100.0 && gap.abs() < 0.3 * shape
}

/// Temme's uniform expansion (1979, 1987), for a point that is `gap` below the mean.
///
/// In the variable z for which z² / 2 is the deviance, the density is the normal one times `exp(-error) z / w`. Here
/// w is the standardised variable, and `w w' = z (1 + skew w - bend w²)` gives its Taylor series.
fn nearly_normal(gap: f64, deviance: f64, error: f64, skew: f64, bend: f64) -> Tails {
    const TERMS: usize = 16;
    let skew = if gap > 0.0 { -skew } else { skew };
    let z = (2.0 * deviance).sqrt();
    // The series of w / z, of its square and of its reciprocal.
    let [mut ratio, mut square, mut reciprocal] = [[1.0; TERMS]; 3];
    // The last two integrals of tᵏ exp(-t² / 2) from z on, over exp(-z² / 2).
    let mut moments = [0.0, FRAC_PI_2.sqrt() * erfcx(deviance.sqrt())];
    let (mut sum, mut power) = (moments[1], 1.0);
    for k in 1..TERMS {
        let bent = if k > 1 { bend * square[k - 2] } else { 0.0 };
        square[k] = (skew * ratio[k - 1] - bent) * 2.0 / (k + 2) as f64;
        ratio[k] = (square[k] - (1..k).map(|i| ratio[i] * ratio[k - i]).sum::<f64>()) / 2.0;
        reciprocal[k] = -(0..k).map(|i| reciprocal[i] * ratio[k - i]).sum::<f64>();
        moments = [moments[1], power + (k - 1) as f64 * moments[0]];
        sum += reciprocal[k] * moments[1];
        power *= z;
    }
    let tails = Tails::from_lower(unless_zero((-deviance - error).exp(), sum / TAU.sqrt()));
    if gap > 0.0 { tails } else { tails.swapped() }
}

/// The logarithm of `xᵃ exp(-x) / Γ(a)`, which is the density of `ln x`.
pub(super) fn log_gamma_kernel(a: f64, x: f64) -> f64 {
    if a < ASYMPTOTIC {
        return a * x.ln() - x - lgamma(a);
    }
    (a / TAU).ln() / 2.0 - stirling_error(a) - deviance(a, x, a - x)
}

pub fn log_gamma_density(a: f64, x: f64) -> f64 {
    if x == INFINITY {
        -INFINITY
    } else if a < ASYMPTOTIC || x == 0.0 {
        xlogy(a - 1.0, x) - x - lgamma(a)
    } else {
        log_gamma_kernel(a, x) - x.ln()
    }
}

/// By the power series or Legendre's continued fraction (DLMF 8.7 and 8.9).
pub fn gamma_tails(a: f64, x: f64) -> Tails {
    if !(a >= 0.0 && x >= 0.0) {
        return Tails::from_lower(NAN);
    }
    match (x == 0.0 || a == INFINITY, a == 0.0 || x == INFINITY) {
        (true, true) => return Tails::from_lower(NAN),
        (true, false) => return Tails::from_lower(0.0),
        (false, true) => return Tails::from_lower(1.0),
        (false, false) => {}
    }
    let gap = a - x;
    if is_near_large_mean(a, gap) {
        return nearly_normal(gap, deviance(a, x, gap), stirling_error(a), 1.0 / a.sqrt(), 0.0);
    }
    if x > a + 2.0 {
        let fraction = || continued_fraction(1.0 - gap, |n| (n * (a - n), 2.0 * n + 1.0 - gap));
        let kernel = log_gamma_kernel(a, x).exp();
        return Tails::from_lower(if kernel == 0.0 { 0.0 } else { kernel / fraction() }).swapped();
    }
    let mut term = 1.0;
    if a < SMALL_SHAPE {
        let sum = series(0.0, |n| {
            term *= -x / n;
            term / (a + n)
        });
        return Tails::from_log(a * x.ln() - log_rising(1.0, a), a * sum);
    }
    let sum = series(1.0, |n| {
        term *= x / (a + n);
        term
    });
    Tails::from_lower(log_gamma_kernel(a, x).exp() * sum / a)
}

/// A beta distribution and a point of it. `y` is `1 - x`, and the smaller of the two has all its digits.
#[derive(Clone, Copy)]
pub struct Beta {
    a: f64,
    b: f64,
    x: f64,
    y: f64,
}

impl Beta {
    pub fn at(a: f64, b: f64, x: f64) -> Self {
        Self { a, b, x, y: 1.0 - x }
    }

    /// `odds` is `x / y`.
    pub fn at_odds(a: f64, b: f64, odds: f64) -> Self {
        Self { a, b, x: share_of(odds), y: 1.0 / (1.0 + odds) }
    }

    fn mirrored(self) -> Self {
        Self { a: self.b, b: self.a, x: self.y, y: self.x }
    }

    fn log_x(self) -> f64 {
        if self.x < 0.5 { self.x.ln() } else { (-self.y).ln_1p() }
    }

    /// How far the point is below the mean, times `a + b`.
    pub(super) fn gap(self) -> f64 {
        let Self { a, b, x, y } = self;
        let total = a + b;
        let rounded_away = a.max(b) - total + a.min(b);
        if x <= y { total.mul_add(-x, a) - rounded_away * x } else { total.mul_add(y, -b) + rounded_away * y }
    }

    fn deviance(self) -> f64 {
        let Self { a, b, x, y } = self;
        deviance(a, (a + b) * x, self.gap()) + deviance(b, (a + b) * y, -self.gap())
    }

    fn stirling_error(self) -> f64 {
        stirling_error(self.a) + stirling_error(self.b) - stirling_error(self.a + self.b)
    }

    /// The logarithm of `(xy)⁻ˡᵉˢˢ xᵃ yᵇ / B(a, b)`.
    fn log_powers(self, less: f64) -> f64 {
        let Self { a, b, x, y } = self;
        if a.min(b) < ASYMPTOTIC || x == 0.0 || y == 0.0 {
            return unless_zero(a - less, self.log_x()) + unless_zero(b - less, self.mirrored().log_x())
                - log_beta(a, b);
        }
        (a / (a + b) * b / TAU).ln() / 2.0 - self.stirling_error() - self.deviance() - xlogy(less, x * y)
    }

    /// The log density of the logarithm of the odds.
    pub(super) fn log_kernel(self) -> f64 {
        self.log_powers(0.0)
    }

    pub fn log_density(self) -> f64 {
        self.log_powers(1.0)
    }

    pub fn tails(self) -> Tails {
        let Self { a, b, x, y } = self;
        let (is_all_at_0, is_all_at_1) = (a == 0.0 || b == INFINITY, b == 0.0 || a == INFINITY);
        if !(a >= 0.0 && b >= 0.0 && x >= 0.0 && y >= 0.0) || (is_all_at_0 && is_all_at_1) {
            return Tails::from_lower(NAN);
        }
        if x == 0.0 || y == 0.0 || is_all_at_0 || is_all_at_1 {
            return Tails::from_lower(f64::from(y == 0.0 || (is_all_at_0 && x > 0.0)));
        }
        if a == b && x == y {
            return Tails::from_lower(0.5);
        }
        if a + b <= MOST_TRIALS && is_whole(a) && is_whole(b) {
            return self.binomial_tails();
        }
        let gap = self.gap();
        if is_near_large_mean(a.min(b), gap) {
            let skew = (b - a) / (a + b) * (1.0 / a + 1.0 / b).sqrt();
            return nearly_normal(gap, self.deviance(), self.stirling_error(), skew, 1.0 / (a + b));
        }
        if gap > x - y { self.tails_from_below() } else { self.mirrored().tails_from_below().swapped() }
    }

    /// For whole shapes the tails are binomial sums (DLMF 8.17.5), which are exact for a fair coin.
    fn binomial_tails(self) -> Tails {
        let Self { a, b, x, y } = self;
        let trials = a + b - 1.0;
        // The probability of fewer than `count` outcomes of the first kind, by Horner's rule in the second.
        let fewer = |count: f64, first: f64, second: f64| {
            let (mut sum, mut ways, mut power) = (0.0, 1.0, 1.0);
            for k in (0..count as i32).map(f64::from) {
                sum = sum * second + ways * power;
                (ways, power) = (ways * (trials - k) / (k + 1.0), power * first);
            }
            sum * second.powi((trials - count) as i32 + 1)
        };
        if self.gap() > 0.0 { Tails::from_lower(fewer(b, y, x)) } else { Tails::from_lower(fewer(a, x, y)).swapped() }
    }

    /// By the power series or the continued fraction of DiDonato and Morris (1992), for a point below about the mean.
    fn tails_from_below(self) -> Tails {
        let Self { a, b, x, y } = self;
        if a < SMALL_SHAPE {
            let mut term = 1.0;
            let sum = series(0.0, |n| {
                term *= (n - b) * x / n;
                term / (a + n)
            });
            return Tails::from_log(a * self.log_x() + log_rising(b, a) - log_rising(1.0, a), a * sum);
        }
        let kernel = self.log_kernel().exp();
        if kernel == 0.0 {
            return Tails::from_lower(0.0);
        }
        let gap = self.gap();
        let fraction = continued_fraction(a / (a + 1.0) * (gap + 1.0), |n| {
            let inverse = 1.0 / (a + 2.0 * n - 1.0);
            let shared = n * ((b - n) * x);
            let above = (a + n - 1.0) * inverse * ((a + b + n - 1.0) * x * inverse) * shared;
            (above, n + shared * inverse + (a + n) / (a + 2.0 * n + 1.0) * (gap + 1.0 + n * (1.0 + y)))
        });
        Tails::from_lower(kernel / fraction)
    }
}

/// The probability that has these odds.
pub fn share_of(odds: f64) -> f64 {
    if odds == INFINITY { 1.0 } else { odds / (1.0 + odds) }
}

pub fn student_cdf(freedom: f64, t: f64) -> f64 {
    if freedom == INFINITY {
        return normal_cdf(t);
    }
    let beyond = if freedom > 0.0 { Beta::at_odds(freedom / 2.0, 0.5, freedom / t / t).tails().lower } else { NAN };
    if t < 0.0 { beyond / 2.0 } else { 1.0 - beyond / 2.0 }
}
