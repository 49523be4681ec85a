//! The relatives of the error function, and the normal distribution.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, LN_2, PI, TAU};
use std::sync::LazyLock;

use libm::erfc;
use num_complex::Complex64;

use super::{INFINITY, NAN, polynomial, series, unless_zero};

/// `exp(x²) erfc(x)`. Just before `erfc` underflows, the asymptotic series takes over (DLMF 7.12.1).
pub fn erfcx(x: f64) -> f64 {
    if x < -27.0 {
        return INFINITY;
    }
    if x < 25.0 {
        let square = x * x;
        return square.exp() * erfc(x) * (1.0 + x.mul_add(x, -square));
    }
    let mut term = 1.0;
    let sum = series(1.0, |n| {
        term *= (0.5 - n) / (x * x);
        term
    });
    FRAC_2_SQRT_PI / 2.0 * sum / x
}

pub fn normal_cdf(x: f64) -> f64 {
    erfc(-x * FRAC_1_SQRT_2) / 2.0
}

pub fn normal_log_cdf(x: f64) -> f64 {
    match x {
        ..-20.0 => (erfcx(-x * FRAC_1_SQRT_2) / 2.0).ln() - x * x / 2.0,
        ..0.0 => normal_cdf(x).ln(),
        _ => (-normal_cdf(-x)).ln_1p(),
    }
}

/// A numerator and a denominator. These three have the form of Wichura's AS 241 (1988), and were fitted to 1e-16.
type Rational = [[f64; 8]; 2];

#[rustfmt::skip]
const CENTRE: Rational = [
    [3.3871328727963665, 132.97557252498027, 1966.1727563891288, 13669.058256006734, 45611.94217816438,
     66635.33646069202, 33014.16238165433, 2468.9431444658826],
    [1.0, 42.2642935445002, 685.43999801884, 5371.535278175256, 21082.488037262174, 38971.51886462148,
     28403.51964163661, 5150.705491358518],
];
#[rustfmt::skip]
const NEAR_TAIL: Rational = [
    [1.4234371107496837, 4.631677688192288, 5.7735726729265755, 3.6523339923634346, 1.272737987892085,
     0.24233218259768727, 0.022781368494945536, 0.0007764013156660463],
    [1.0, 2.0541328990168646, 1.6781186579556955, 0.6909198724237516, 0.1484357815844557, 0.015237253423374068,
     0.000548906345197032, 1.0501894453182908e-09],
];
#[rustfmt::skip]
const FAR_TAIL: Rational = [
    [6.657904643501103, 5.46174853746072, 1.7832915476793676, 0.2961124247841695, 0.02646836481220638,
     0.001238099878871582, 2.6966453408319095e-05, 1.99394596364996e-07],
    [1.0, 0.5995263485100865, 0.13676686684363562, 0.014843647437592639, 0.0007841384102755745,
     1.836354187702589e-05, 1.4099235456799376e-07, 1.995692892008389e-15],
];

fn rational([above, below]: &Rational, x: f64) -> f64 {
    polynomial(above, x) / polynomial(below, x)
}

/// The quantile of the probability `0.5 + offset`. `log_tail` is the logarithm of the smaller tail.
#[inline]
fn quantile(offset: f64, log_tail: impl Fn() -> f64) -> f64 {
    if offset.abs() <= 0.425 {
        return offset * rational(&CENTRE, 0.180625 - offset * offset);
    }
    let depth = (-log_tail()).sqrt();
    let size = match depth {
        ..5.0 => rational(&NEAR_TAIL, depth - 1.6),
        ..27.5 => rational(&FAR_TAIL, depth - 5.0),
        INFINITY => INFINITY,
        // The tail is exp(-z² / 2) times a factor that hardly changes, so each turn gains three digits.
        _ => (0..6).fold(depth, |z, _| (depth * depth + erfcx(z * FRAC_1_SQRT_2).ln() - LN_2).sqrt() / FRAC_1_SQRT_2),
    };
    size.copysign(offset)
}

pub fn normal_quantile(p: f64) -> f64 {
    quantile(p - 0.5, || p.min(1.0 - p).ln())
}

pub fn normal_quantile_of_log(log: f64) -> f64 {
    quantile((log + LN_2).exp_m1() / 2.0, || if log < -LN_2 { log } else { (-log.exp_m1()).ln() })
}

pub fn inverse_erf(x: f64) -> f64 {
    quantile(x / 2.0, || ((1.0 - x.abs()) / 2.0).ln()) * FRAC_1_SQRT_2
}

pub fn inverse_erfc(x: f64) -> f64 {
    -normal_quantile(x / 2.0) * FRAC_1_SQRT_2
}

/// `exp(-z²)`, in which a part that is zero stays so when the other overflows.
fn gaussian(z: Complex64) -> Complex64 {
    let size = ((z.im - z.re) * (z.im + z.re)).exp();
    let (sin, cos) = (-2.0 * z.re * z.im).sin_cos();
    if size == 0.0 { Complex64::ZERO } else { Complex64::new(size * cos, unless_zero(sin, size)) }
}

/// Faddeeva's `w(z)`, by the trapezoid rule with a term for the pole (Al Azah and Chandler-Wilde, 2021).
pub fn faddeeva(z: Complex64) -> Complex64 {
    const STEP: f64 = 0.5;
    /// `exp(-t²)` at each half step.
    static WEIGHTS: LazyLock<[f64; 28]> =
        LazyLock::new(|| std::array::from_fn(|k| (-(k as f64 * STEP / 2.0).powi(2)).exp()));
    let Complex64 { re: x, im: y } = z;
    if z.is_nan() {
        return Complex64::new(NAN, NAN);
    }
    if x == 0.0 {
        return Complex64::new(erfcx(y), x);
    }
    if y < 0.0 {
        return gaussian(z).scale(2.0) - faddeeva(-z);
    }
    let largest = x.abs().max(y);
    if largest > 1e9 {
        let limit = || Complex64::i() * z.unscale(largest).inv() * (FRAC_2_SQRT_PI / 2.0 / largest);
        return if largest == INFINITY { Complex64::ZERO } else { limit() };
    }
    // The nodes are at whole steps or midway between them, whichever are further from the pole.
    let is_midway = !(0.25..0.75).contains(&(x.abs() / STEP).fract());
    let mut sum = Complex64::ZERO;
    for (k, weight) in WEIGHTS.iter().enumerate().skip(is_midway.into()).step_by(2) {
        let t = k as f64 * STEP / 2.0;
        let share = if k == 0 { weight / 2.0 } else { *weight };
        let distances = ((x - t).powi(2) + y * y) * ((x + t).powi(2) + y * y);
        sum += Complex64::new(y * (x * x + y * y + t * t), x * ((x - t) * (x + t) + y * y)) * (share / distances);
    }
    sum *= 2.0 * STEP / PI;
    if y >= PI / STEP || x.abs() > 28.0 {
        return sum;
    }
    let wave = Complex64::from_polar((TAU * y / STEP).exp(), -TAU * (x / STEP).fract());
    sum + 2.0 * gaussian(z) / if is_midway { 1.0 + wave } else { 1.0 - wave }
}
