//! Numbers of about 32 digits, as sums of two floats, so that a table can be right to its last bit.

use std::ops::{Add, Div, Mul, Sub};

/// The nearest float, and what that leaves over.
#[derive(Clone, Copy)]
pub struct Precise(pub f64, pub f64);

impl From<f64> for Precise {
    fn from(x: f64) -> Self {
        Self(x, 0.0)
    }
}

fn exact_sum(a: f64, b: f64) -> Precise {
    let sum = a + b;
    let from_b = sum - a;
    Precise(sum, (a - (sum - from_b)) + (b - from_b))
}

impl Add for Precise {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let Self(sum, rest) = exact_sum(self.0, other.0);
        exact_sum(sum, rest + self.1 + other.1)
    }
}

impl Sub for Precise {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + Self(-other.0, -other.1)
    }
}

impl Mul for Precise {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let product = self.0 * other.0;
        exact_sum(product, self.0.mul_add(other.0, -product) + self.0 * other.1 + self.1 * other.0)
    }
}

impl Div for Precise {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let quotient = self.0 / other.0;
        exact_sum(quotient, (self - other * quotient.into()).0 / other.0)
    }
}

impl Precise {
    /// For numbers from 0 to 8.
    pub fn exp(self) -> Self {
        (1..70).rev().fold(1.0.into(), |sum: Self, n| sum * self / f64::from(n).into() + 1.0.into())
    }

    /// `ln(self / other)`, for two positive numbers, by the series of `atanh`. It is quick if they are close.
    pub fn ln_over(self, other: Self) -> Self {
        let z = (self - other) / (self + other);
        let powers = std::iter::successors(Some(z + z), |&power| Some(power * z * z));
        let terms = powers.take_while(|power| power.0.abs() > 1e-28).zip((1..).step_by(2));
        terms.fold(0.0.into(), |sum, (power, n)| sum + power / f64::from(n).into())
    }
}
