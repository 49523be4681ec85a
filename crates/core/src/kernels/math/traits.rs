//! Sums, products and order, as NumPy defines them for every dtype.

use half::f16;
use num_complex::{Complex32, Complex64};

use crate::array::{Bool, Element};

/// Integers wrap, and `bool` has `or` and `and`.
pub trait Arithmetic: Element {
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

/// Complex numbers are ordered by their real parts first.
pub trait Ordered: Element {
    /// False if either is NaN.
    fn is_below(self, other: Self) -> bool;

    #[inline(always)]
    #[expect(clippy::eq_op, reason = "only NaN differs from itself")]
    fn has_nan(self) -> bool {
        self != self
    }

    /// NaN wins.
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        if other.is_below(self) | self.has_nan() { self } else { other }
    }

    /// NaN wins.
    #[inline(always)]
    fn smaller(self, other: Self) -> Self {
        if self.is_below(other) | self.has_nan() { self } else { other }
    }
}

macro_rules! implement {
    ($($($type:ty),+: |$a:ident, $b:ident| $plus:expr, $times:expr, $below:expr;)*) => {$($(
        impl Arithmetic for $type {
            #[inline(always)]
            fn plus(self, $b: Self) -> Self {
                let $a = self;
                $plus
            }

            #[inline(always)]
            fn times(self, $b: Self) -> Self {
                let $a = self;
                $times
            }
        }

        impl Ordered for $type {
            #[inline(always)]
            fn is_below(self, $b: Self) -> bool {
                let $a = self;
                $below
            }
        }
    )+)*};
}

implement! {
    Bool: |a, b| (a.get() | b.get()).into(), (a.get() & b.get()).into(), !a.get() & b.get();
    i8, u8, i16, u16, i32, u32, i64, u64: |a, b| a.wrapping_add(b), a.wrapping_mul(b), a < b;
    f16, f32, f64: |a, b| a + b, a * b, a < b;
    Complex32, Complex64: |a, b| a + b, a * b,
        (a.re < b.re && !a.im.is_nan() && !b.im.is_nan()) || (a.re == b.re && a.im < b.im);
}
