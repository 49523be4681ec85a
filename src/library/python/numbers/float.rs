//! `float` and `complex`.

use num_bigint::BigInt;
use num_complex::Complex64;
use num_traits::Float;

use super::parse;
use crate::library::prelude::*;

/// A real part, and an imaginary part if the value has one. Adding an absent 0 would lose a `-0.0`.
fn parts(vm: &Vm, value: &Value) -> Result<(f64, Option<f64>)> {
    let z = ops::to_complex(vm, value)?;
    let is_complex = z.im != 0.0 || matches!(ops::to_plain(vm, value)?, Value::Complex(_));
    Ok((z.re, is_complex.then_some(z.im)))
}

builtins!(
    /// A number as a float, or the float that a string spells.
    ///
    /// >>> float('1e3'), float(2)
    /// (1000.0, 2.0)
    #[signature("float.__new__(x=0.0, /)")]
    #[effects(Looks, GivesFloat)]
    fn new(vm: &Vm, x: &Value) -> Result<f64> {
        match x {
            Value::Str(text) => {
                parse::float(text).ok_or_else(|| parse::invalid("could not convert string to float", text))
            }
            Value::Object(_) if let Some(bytes) = x.downcast() => new(vm, &parse::spelling(vm, bytes)?),
            _ => ops::to_f64(vm, x),
        }
    }

    /// Whether the float is finite and has no fraction.
    #[signature("float.is_integer(self, /)")]
    #[also("numpy.floating.is_integer", "numpy.integer.is_integer")]
    #[effects(Looks)]
    fn is_integer(_vm: &Vm, x: f64) -> Result<bool> {
        Ok(x.fract() == 0.0)
    }

    /// The numerator and denominator, in lowest terms, of the float's exact value.
    ///
    /// >>> (0.75).as_integer_ratio()
    /// (3, 4)
    #[signature("float.as_integer_ratio(self, /)")]
    #[also("numpy.floating.as_integer_ratio")]
    #[effects(Looks)]
    fn as_integer_ratio(vm: &Vm, x: f64) -> Result<(Value, BigInt)> {
        if !x.is_finite() || x.fract() == 0.0 {
            return Ok((ops::truncate(vm, x)?, 1.into()));
        }
        let (mantissa, exponent, sign) = x.integer_decode();
        // The denominator is a power of two, so only the mantissa's factors of two cancel.
        let zeros = mantissa.trailing_zeros();
        let numerator = i64::from(sign) * (mantissa >> zeros) as i64;
        let denominator = BigInt::from(1) << (u32::from(exponent.unsigned_abs()) - zeros);
        Ok((Value::Int(numerator), denominator))
    }

    /// The exact value in base 16, with a power of two.
    ///
    /// >>> (3.0).hex()
    /// '0x1.8000000000000p+1'
    #[signature("float.hex(self, /)")]
    #[effects(Looks)]
    fn hex(vm: &Vm, x: f64) -> Result<String> {
        const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
        const EXPONENT_BIAS: i64 = 1023;
        let sign = if x.is_sign_negative() { "-" } else { "" };
        let biased = x.abs().to_bits() >> FRACTION_BITS;
        let fraction = x.to_bits() % (1 << FRACTION_BITS);
        match x {
            0.0 => Ok(format!("{sign}0x0.0p+0")),
            _ if x.is_finite() => {
                // A subnormal has a leading 0, and the exponent of the least normal float.
                let leading = biased.min(1);
                let exponent = biased.max(1) as i64 - EXPONENT_BIAS;
                Ok(format!("{sign}0x{leading}.{fraction:013x}p{exponent:+}"))
            }
            _ => ops::repr(vm, &Value::float(x)),
        }
    }

    /// The float that `hex` would write as this text.
    #[signature("static float.fromhex(text, /)")]
    #[effects(Looks)]
    fn fromhex(vm: &Vm, text: &str) -> Result<f64> {
        parse::hexadecimal(vm, text)?.ok_or_else(|| parse::invalid("invalid hexadecimal float", text))
    }

    /// The number as a float.
    #[signature("float.conjugate(self, /)")]
    #[also("float.__float__", "int.__float__")]
    #[effects(Looks)]
    fn float_conjugate(_vm: &Vm, x: f64) -> Result<f64> {
        Ok(x)
    }

    /// The real part.
    #[signature("complex.real")]
    #[also("float.real")]
    fn real(_vm: &Vm, z: Complex64) -> Result<f64> {
        Ok(z.re)
    }

    /// The imaginary part.
    #[signature("complex.imag")]
    #[also("float.imag")]
    fn imag(_vm: &Vm, z: Complex64) -> Result<f64> {
        Ok(z.im)
    }

    /// The number with the sign of its imaginary part changed.
    #[signature("complex.conjugate(self, /)")]
    fn conjugate(_vm: &Vm, z: Complex64) -> Result<Complex64> {
        Ok(z.conj())
    }

    /// The number `real + imag * 1j`, or the one that a string spells.
    ///
    /// >>> complex(1, 2), complex('3-j')
    /// ((1+2j), (3-1j))
    #[signature("complex.__new__(real=0, imag=...)")]
    fn new_complex(vm: &Vm, real: &Value, imag: Given<&Value>) -> Result<Complex64> {
        match (real, imag.0) {
            (Value::Str(text), None) => {
                parse::complex(text).ok_or_else(|| parse::invalid("invalid complex number", text))
            }
            (_, None) => ops::to_complex(vm, real),
            (_, Some(imag)) => {
                // (a + bj) + (c + dj)j is (a - d) + (c + b)j.
                let (a, b) = parts(vm, real)?;
                let (c, d) = parts(vm, imag)?;
                Ok(Complex64::new(d.map_or(a, |d| a - d), b.map_or(c, |b| c + b)))
            }
        }
    }
);
