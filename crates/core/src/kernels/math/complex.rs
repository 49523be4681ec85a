//! Complex functions with C99's branch cuts, where the sign of a zero picks the side.
//! The inverse functions use Kahan's formulas, which are built on the square root.

use std::f64::consts::{FRAC_PI_2, LN_2};

use num_complex::{Complex, Complex64 as C};
use num_traits::Float;

/// Past this size, squares overflow and the inverse functions equal their asymptotes.
const HUGE: f64 = 1e150;

/// Smith's method, which does not overflow on the way.
#[inline]
pub fn divide<T: Float>(a: Complex<T>, b: Complex<T>) -> Complex<T> {
    if b.re.is_zero() && b.im.is_zero() {
        Complex::new(a.re / b.re.abs(), a.im / b.im.abs())
    } else if b.re.abs() >= b.im.abs() {
        let ratio = b.im / b.re;
        Complex::new(a.re + a.im * ratio, a.im - a.re * ratio) * (b.re + b.im * ratio).recip()
    } else {
        let ratio = b.re / b.im;
        Complex::new(a.re * ratio + a.im, a.im * ratio - a.re) * (b.im + b.re * ratio).recip()
    }
}

pub fn sign(z: C) -> C {
    match (z.re.is_infinite(), z.im.is_infinite()) {
        (true, true) => C::new(f64::NAN, f64::NAN),
        (true, false) => C::new(z.re.signum(), 0.0),
        (false, true) => C::new(0.0, z.im.signum()),
        _ if z == C::ZERO => C::ZERO,
        _ => z / z.norm(),
    }
}

fn times_i(z: C) -> C {
    C::new(-z.im, z.re)
}

fn over_i(z: C) -> C {
    C::new(z.im, -z.re)
}

/// A product in which an exact zero beats an infinity or a NaN.
fn scaled(factor: f64, maybe_zero: f64) -> f64 {
    if maybe_zero == 0.0 && !factor.is_finite() { maybe_zero * 1f64.copysign(factor) } else { factor * maybe_zero }
}

pub fn sqrt(z: C) -> C {
    if z.im.is_infinite() {
        return C::new(f64::INFINITY, z.im);
    }
    if z == C::ZERO {
        return C::new(0.0, z.im);
    }
    // The square of a power of two keeps the sum below from overflowing, or from losing digits among the subnormals.
    let scale = match z.re.abs().max(z.im.abs()) {
        1e300.. => 0.5,
        ..1e-300 => 2f64.powi(54),
        _ => 1.0,
    };
    let w = z * (scale * scale);
    let root = ((w.re.abs() + w.norm()) / 2.0).sqrt();
    let other = w.im.abs() / (2.0 * root);
    let scaled_root = if z.re >= 0.0 { C::new(root, other.copysign(z.im)) } else { C::new(other, root.copysign(z.im)) };
    scaled_root / scale
}

pub fn exp(z: C) -> C {
    if z.re == f64::NEG_INFINITY && !z.im.is_finite() {
        return C::ZERO;
    }
    let (sin, cos) = z.im.sin_cos();
    // The size may overflow where its product with a sine or a cosine does not.
    if z.re > 700.0 {
        let half = (z.re / 2.0).exp();
        return C::new(half * cos * half, scaled(half, scaled(half, sin)));
    }
    C::new(z.re.exp() * cos, scaled(z.re.exp(), sin))
}

pub fn expm1(z: C) -> C {
    let one_minus_cos = 2.0 * (z.im / 2.0).sin().powi(2);
    C::new(z.re.exp_m1() * z.im.cos() - one_minus_cos, z.re.exp() * z.im.sin())
}

pub fn log(z: C) -> C {
    let large = z.re.abs().max(z.im.abs());
    let small = z.re.abs().min(z.im.abs());
    let magnitude = match z.norm() {
        // Near the unit circle the logarithm is small, and would be lost in the rounding of the radius.
        0.71..1.73 => ((large - 1.0) * (large + 1.0) + small * small).ln_1p() / 2.0,
        f64::INFINITY => (z / 2.0).norm().ln() + LN_2,
        radius => radius.ln(),
    };
    C::new(magnitude, z.arg())
}

pub fn power(base: C, exponent: C) -> C {
    if exponent == C::ZERO {
        return C::ONE;
    }
    if base == C::ZERO {
        return if exponent.re > 0.0 { C::ZERO } else { C::new(f64::NAN, f64::NAN) };
    }
    let is_small_integer = exponent.im == 0.0 && exponent.re.fract() == 0.0 && exponent.re.abs() < 100.0;
    if !is_small_integer {
        return exp(exponent * log(base));
    }
    // Starting from a complex 1 would turn an infinite part into NaN.
    let mut product = None;
    let mut square = base;
    let mut bits = exponent.re.abs() as u32;
    while bits > 0 {
        if bits & 1 == 1 {
            product = Some(product.map_or(square, |product| product * square));
        }
        square = square * square;
        bits >>= 1;
    }
    let product = product.unwrap_or(C::ONE);
    if exponent.re < 0.0 { divide(C::ONE, product) } else { product }
}

pub fn sinh(z: C) -> C {
    C::new(scaled(z.im.cos(), z.re.sinh()), scaled(z.re.cosh(), z.im.sin()))
}

pub fn cosh(z: C) -> C {
    let imaginary = if z.re == 0.0 { scaled(z.im.sin(), z.re) } else { scaled(z.re.sinh(), z.im.sin()) };
    C::new(z.re.cosh() * z.im.cos(), imaginary)
}

pub fn tanh(z: C) -> C {
    // From here on the real part rounds to 1.
    if z.re.abs() > 22.0 {
        let turn = if z.re.is_infinite() && !z.im.is_finite() { z.im.signum() } else { 2.0 * (2.0 * z.im).sin() };
        return C::new(z.re.signum(), scaled(turn, (-2.0 * z.re.abs()).exp()));
    }
    let tan = z.im.tan();
    let sinh = z.re.sinh();
    let secant_squared = 1.0 + tan * tan;
    let denominator = 1.0 + secant_squared * sinh * sinh;
    C::new(
        secant_squared * (1.0 + sinh * sinh).sqrt() * sinh / denominator,
        if z.im == 0.0 { z.im } else { tan / denominator },
    )
}

pub fn sin(z: C) -> C {
    over_i(sinh(times_i(z)))
}

pub fn cos(z: C) -> C {
    cosh(times_i(z))
}

pub fn tan(z: C) -> C {
    over_i(tanh(times_i(z)))
}

fn is_huge(z: C) -> bool {
    z.re.abs() > HUGE || z.im.abs() > HUGE
}

/// `sqrt(1 - z)` and `sqrt(1 + z)`.
fn roots_about_one(z: C) -> (C, C) {
    (sqrt(C::new(1.0 - z.re, -z.im)), sqrt(C::new(1.0 + z.re, z.im)))
}

pub fn asin(z: C) -> C {
    if is_huge(z) {
        return C::new(z.re.atan2(z.im.abs()), (log(z).re + LN_2).copysign(z.im));
    }
    let (minus, plus) = roots_about_one(z);
    C::new(z.re.atan2((minus * plus).re), libm::asinh((minus.conj() * plus).im))
}

pub fn acos(z: C) -> C {
    if is_huge(z) {
        return C::new(z.im.abs().atan2(z.re), -(log(z).re + LN_2).copysign(z.im));
    }
    let (minus, plus) = roots_about_one(z);
    C::new(2.0 * minus.re.atan2(plus.re), libm::asinh((plus.conj() * minus).im))
}

pub fn asinh(z: C) -> C {
    over_i(asin(times_i(z)))
}

pub fn acosh(z: C) -> C {
    let angle = acos(z);
    C::new(angle.im.abs(), angle.re.copysign(z.im))
}

pub fn atanh(z: C) -> C {
    if is_huge(z) {
        let real = if z.is_infinite() { 0f64.copysign(z.re) } else { divide(C::ONE, z).re };
        return C::new(real, if z.im.is_nan() { z.im } else { FRAC_PI_2.copysign(z.im) });
    }
    let x = z.re.abs();
    let y = z.im;
    let real = (4.0 * x / ((1.0 - x).powi(2) + y * y)).ln_1p() / 4.0;
    C::new(real.copysign(z.re), (2.0 * y).atan2((1.0 - x) * (1.0 + x) - y * y) / 2.0)
}

pub fn atan(z: C) -> C {
    over_i(atanh(times_i(z)))
}
