//! The base of `cmath`. `stdlib/cmath.arr` builds the other functions on it.

use std::f64::consts::LN_2;

use num_complex::Complex64;

use super::math_unary::{Infinity, checked};
use crate::library::prelude::*;

fn natural_log(z: Complex64) -> Result<Complex64> {
    ensure!(z != Complex64::ZERO, Value, "math domain error");
    let large = z.re.abs().max(z.im.abs());
    let small = z.re.abs().min(z.im.abs());
    let size = match z.norm() {
        // Near 1, the logarithm of the rounded size would have few right digits.
        0.71..=1.73 => ((large - 1.0) * (large + 1.0) + small * small).ln_1p() / 2.0,
        // Finite parts can have a size that overflows.
        f64::INFINITY => (z / 2.0).norm().ln() + LN_2,
        size => size.ln(),
    };
    Ok(Complex64::new(size, z.arg()))
}

builtins!(
    /// The square root whose real part is not negative.
    ///
    /// >>> import cmath; cmath.sqrt(-4)
    /// 2j
    #[signature("cmath.sqrt(z, /)")]
    fn sqrt(_vm: &Vm, z: Complex64) -> Result<Complex64> {
        if z.im.is_infinite() || z == Complex64::ZERO {
            return Ok(Complex64::new(z.im.abs(), z.im));
        }
        // Scaling by an even power of two avoids overflow and underflow, and is exact.
        let scale = if z.norm() < f64::MIN_POSITIVE { 2f64.powi(54) } else { 0.25 };
        let larger = ((z.re.abs() * scale + (z * scale).norm()) / 2.0).sqrt() / scale.sqrt();
        let smaller = z.im.abs() / (2.0 * larger);
        let re = if z.re >= 0.0 { larger } else { smaller };
        let im = if z.re >= 0.0 { smaller } else { larger };
        Ok(Complex64::new(re, im.copysign(z.im)))
    }

    /// `e` to the power `z`.
    #[signature("cmath.exp(z, /)")]
    fn exp(vm: &Vm, z: Complex64) -> Result<Complex64> {
        rect(vm, checked(z.re.exp(), &[z.re], Infinity::Overflow)?, z.im)
    }

    /// The logarithm to `base`, or the natural one. Its branch cut is the negative real axis.
    #[signature("cmath.log(z, base=..., /)")]
    fn log(vm: &Vm, z: Complex64, base: Given<Complex64>) -> Result<Value> {
        let natural = natural_log(z)?.into();
        let Some(base) = base.0 else { return Ok(natural) };
        ensure!(base != Complex64::ONE, Value, "math domain error");
        ops::binary(vm, crate::syntax::operator::BinaryOp::Divide, &natural, &natural_log(base)?.into())
    }

    /// The angle from the positive real axis, from `-pi` to `pi`.
    #[signature("cmath.phase(z, /)")]
    fn phase(_vm: &Vm, z: Complex64) -> Result<f64> {
        Ok(z.arg())
    }

    /// The size and the phase.
    #[signature("cmath.polar(z, /)")]
    fn polar(_vm: &Vm, z: Complex64) -> Result<(f64, f64)> {
        Ok((checked(z.norm(), &[z.re, z.im], Infinity::Overflow)?, z.arg()))
    }

    /// The number with size `r` and phase `phi`.
    #[signature("cmath.rect(r, phi, /)")]
    fn rect(_vm: &Vm, r: f64, phi: f64) -> Result<Complex64> {
        ensure!(!phi.is_infinite() || r == 0.0 || r.is_nan(), Value, "math domain error");
        Ok(match phi {
            0.0 => Complex64::new(r, phi * 1f64.copysign(r)),
            _ if r == 0.0 && !phi.is_finite() => Complex64::ZERO,
            _ => Complex64::from_polar(r, phi),
        })
    }

    /// Whether either part is NaN.
    #[signature("cmath.isnan(z, /)")]
    fn isnan(_vm: &Vm, z: Complex64) -> Result<bool> {
        Ok(z.is_nan())
    }

    /// Whether either part is infinite.
    #[signature("cmath.isinf(z, /)")]
    fn isinf(_vm: &Vm, z: Complex64) -> Result<bool> {
        Ok(z.re.is_infinite() || z.im.is_infinite())
    }

    /// Whether both parts are finite.
    #[signature("cmath.isfinite(z, /)")]
    fn isfinite(_vm: &Vm, z: Complex64) -> Result<bool> {
        Ok(z.is_finite())
    }

    /// Whether two numbers differ by at most `abs_tol`, or by at most `rel_tol` times the larger.
    #[signature("cmath.isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)")]
    fn isclose(_vm: &Vm, a: Complex64, b: Complex64, rel_tol: f64, abs_tol: f64) -> Result<bool> {
        if rel_tol < 0.0 || abs_tol < 0.0 {
            bail!(Value, "tolerances must be non-negative");
        }
        if a == b {
            return Ok(true);
        }
        if !a.is_finite() || !b.is_finite() {
            return Ok(false);
        }
        let larger = a.norm().max(b.norm());
        Ok((a - b).norm() <= abs_tol.max(rel_tol * larger))
    }
);
