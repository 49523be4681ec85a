//! Lambert's W, by Halley's method from the series of Corless, Gonnet, Hare, Jeffrey and Knuth (1996).

use std::f64::consts::{E, TAU};

use num_complex::Complex64;

use super::{INFINITY, NAN};

/// `1 / e` as a sum of two floats. The branches 0 and -1 meet at its negative.
const INVERSE_E: [f64; 2] = [0.36787944117144233, -1.2428753672788363e-17];
/// The series about that point.
const AT_BRANCH_POINT: [f64; 7] = [-1.0, 1.0, -1.0 / 3.0, 11.0 / 72.0, -43.0 / 540.0, 769.0 / 17280.0, -221.0 / 8505.0];

pub fn lambert_w(z: Complex64, branch: f64) -> Complex64 {
    const MOST_STEPS: usize = 30;
    if z.im.is_sign_negative() {
        return lambert_w(z.conj(), -branch).conj();
    }
    if z == Complex64::ZERO {
        return if branch == 0.0 { z } else { (-INFINITY).into() };
    }
    let log = z.ln() + Complex64::new(0.0, TAU * branch);
    if !z.is_finite() {
        return if z.is_nan() { z } else { log };
    }
    let offset = z + INVERSE_E[0] + INVERSE_E[1];
    let mut w = if offset.norm() < 0.3 && (branch == 0.0 || branch == -1.0) {
        let root = (2.0 * E * offset).sqrt() * if branch == 0.0 { 1.0 } else { -1.0 };
        let sum = AT_BRANCH_POINT.iter().rev().fold(Complex64::ZERO, |sum, term| sum * root + term);
        if root.norm() < 0.01 {
            return sum;
        }
        sum
    } else if branch == 0.0 && z.norm() < 3.0 {
        // Winitzki's approximation (2003) has the right branch point and the right slope at zero.
        let root = (2.0 * E * offset).sqrt();
        E * z / (1.0 + (root.inv() + 1.0 / (E - 1.0) - 0.5f64.sqrt()).inv())
    } else if branch == -1.0 && z.im == 0.0 && z.re < 0.0 && offset.re > 0.0 {
        (log.re - (-log.re).ln()).into()
    } else {
        log - log.ln() + log.ln() / log
    };
    for _ in 0..MOST_STEPS {
        // The exponential alone can overflow where the product does not.
        let half = (-w / 2.0).exp();
        let excess = w - z * half * half;
        let step = excess / (w + 1.0 - (w + 2.0) * excess / (2.0 * w + 2.0));
        w -= step;
        if step.norm() <= 1e-7 * w.norm().min(1.0).max(1e-7 * w.norm()) {
            return w;
        }
    }
    Complex64::new(NAN, NAN)
}
