//! The special functions, of one element and in double precision. DLMF is NIST's Digital Library of Mathematical
//! Functions.
//!
//! Invariant: a constant bounds every loop, whatever the arguments are. Outside its domain a function gives NaN.

mod bessel;
mod error;
mod gamma;
mod incomplete;
mod integrals;
mod lambert;
mod quantiles;

pub use bessel::*;
pub use error::*;
pub use gamma::*;
pub use incomplete::*;
pub use integrals::*;
pub use lambert::*;
pub use quantiles::*;

const NAN: f64 = f64::NAN;
const INFINITY: f64 = f64::INFINITY;
/// No series or continued fraction needs as many terms where it is used.
const MOST_TERMS: u32 = 1000;

/// The coefficients start with the constant.
#[inline]
fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient)
}

/// `start + term(1) + term(2) + ...`, up to the first term that no longer counts.
#[inline]
fn series(start: f64, mut term: impl FnMut(f64) -> f64) -> f64 {
    let mut sum = start;
    for n in 1..MOST_TERMS {
        let term = term(n.into());
        sum += term;
        if term.abs() <= sum.abs() * f64::EPSILON / 8.0 || sum.is_nan() {
            break;
        }
    }
    sum
}

/// `start + a1 / (b1 + a2 / (b2 + ...))`, where `level(n)` is `(an, bn)`, by Steed's method (DLMF 3.10).
#[inline]
fn continued_fraction(start: f64, level: impl Fn(f64) -> (f64, f64)) -> f64 {
    let (above, below) = level(1.0);
    let mut ratio = 1.0 / below;
    let mut change = above * ratio;
    series(start + change, |n| {
        let (above, below) = level(n + 1.0);
        let rest = above * ratio;
        ratio = 1.0 / (below + rest);
        change *= -rest * ratio;
        change
    })
}

fn is_whole(x: f64) -> bool {
    x == x.floor()
}

/// `(-1)ⁿ`, for a whole number.
fn alternating(n: f64) -> f64 {
    if is_whole(n / 2.0) { 1.0 } else { -1.0 }
}

/// `sin(πx)`, which is exactly zero at whole numbers.
fn sin_pi(x: f64) -> f64 {
    let nearest = x.round();
    alternating(nearest) * (std::f64::consts::PI * (x - nearest)).sin()
}

fn cos_pi(x: f64) -> f64 {
    let nearest = x.round();
    alternating(nearest) * sin_pi(0.5 - (x - nearest).abs())
}

/// `factor * value`, which is zero if `factor` is, even for an infinite value.
fn unless_zero(factor: f64, value: f64) -> f64 {
    if factor == 0.0 { 0.0 } else { factor * value }
}

pub fn xlogy(x: f64, y: f64) -> f64 {
    if y.is_nan() { y } else { unless_zero(x, y.ln()) }
}

pub fn xlog1py(x: f64, y: f64) -> f64 {
    if y.is_nan() { y } else { unless_zero(x, y.ln_1p()) }
}
