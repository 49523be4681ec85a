//! The Rust type of each dtype, and the casts between them.

use bytemuck::{Pod, Zeroable};
use half::f16;
use num_complex::{Complex, Complex32, Complex64};

use super::DType;

/// An element of a `bool` array. A view of other data may hold any byte; all but 0 are true.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct Bool(u8);

impl Bool {
    #[inline(always)]
    pub fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Bool {
    #[inline(always)]
    fn from(flag: bool) -> Self {
        Self(flag.into())
    }
}

impl PartialEq for Bool {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl PartialOrd for Bool {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        self.get().partial_cmp(&other.get())
    }
}

/// An element in the widest type of its kind. Casts go through it, and inlining removes the detour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wide {
    Bool(bool),
    Int(i64),
    UInt(u64),
    Float(f64),
    Complex(Complex64),
}

pub trait Element: Pod + Default + PartialEq + Send + Sync + std::fmt::Debug {
    const DTYPE: DType;

    fn to_wide(self) -> Wide;

    /// Casts as C does: integers wrap, floats are truncated, an imaginary part is dropped.
    fn narrow(wide: Wide) -> Self;

    #[inline(always)]
    fn cast<U: Element>(self) -> U {
        U::narrow(self.to_wide())
    }
}

impl Element for Bool {
    const DTYPE: DType = DType::Bool;

    #[inline(always)]
    fn to_wide(self) -> Wide {
        Wide::Bool(self.get())
    }

    #[inline(always)]
    fn narrow(wide: Wide) -> Self {
        Self::from(match wide {
            Wide::Bool(x) => x,
            Wide::Int(x) => x != 0,
            Wide::UInt(x) => x != 0,
            Wide::Float(x) => x != 0.0,
            Wide::Complex(z) => z.re != 0.0 || z.im != 0.0,
        })
    }
}

/// A float that no integer of type `$via` equals gives that type's minimum, as it does on x86.
macro_rules! integers {
    ($($int:ty: $dtype:ident, $wide:ident, via $via:ty;)*) => {$(
        impl Element for $int {
            const DTYPE: DType = DType::$dtype;

            #[inline(always)]
            fn to_wide(self) -> Wide {
                Wide::$wide(self.into())
            }

            #[inline(always)]
            fn narrow(wide: Wide) -> Self {
                match wide {
                    Wide::Bool(x) => x.into(),
                    Wide::Int(x) => x as Self,
                    Wide::UInt(x) => x as Self,
                    Wide::Float(x) | Wide::Complex(Complex { re: x, .. }) => {
                        // `as` takes what is too low to the minimum by itself. NaN fails the comparison.
                        let past_largest = -(<$via>::MIN as f64);
                        let whole = if x < past_largest { x as $via } else { <$via>::MIN };
                        whole as Self
                    }
                }
            }
        }
    )*};
}

integers! {
    i8: I8, Int, via i32;
    i16: I16, Int, via i32;
    i32: I32, Int, via i32;
    i64: I64, Int, via i64;
    u8: U8, UInt, via i32;
    u16: U16, UInt, via i32;
    u32: U32, UInt, via i64;
    u64: U64, UInt, via i128;
}

macro_rules! floats {
    ($($float:ty: $dtype:ident, $complex:ty: $complex_dtype:ident;)*) => {$(
        impl Element for $float {
            const DTYPE: DType = DType::$dtype;

            #[inline(always)]
            fn to_wide(self) -> Wide {
                Wide::Float(self.into())
            }

            #[inline(always)]
            fn narrow(wide: Wide) -> Self {
                match wide {
                    Wide::Bool(x) => u8::from(x).into(),
                    Wide::Int(x) => x as Self,
                    Wide::UInt(x) => x as Self,
                    Wide::Float(x) | Wide::Complex(Complex { re: x, .. }) => x as Self,
                }
            }
        }

        impl Element for $complex {
            const DTYPE: DType = DType::$complex_dtype;

            #[inline(always)]
            fn to_wide(self) -> Wide {
                Wide::Complex(Complex::new(self.re.into(), self.im.into()))
            }

            #[inline(always)]
            fn narrow(wide: Wide) -> Self {
                match wide {
                    Wide::Complex(z) => Self::new(z.re as $float, z.im as $float),
                    real => Self::new(<$float>::narrow(real), 0.0),
                }
            }
        }
    )*};
}

floats! {
    f32: F32, Complex32: C64;
    f64: F64, Complex64: C128;
}

impl Element for f16 {
    const DTYPE: DType = DType::F16;

    #[inline(always)]
    fn to_wide(self) -> Wide {
        Wide::Float(self.to_f32().into())
    }

    #[inline(always)]
    fn narrow(wide: Wide) -> Self {
        // Rounding to odd on the way through `f32` keeps the second rounding from going wrong.
        let exact = f64::narrow(wide);
        let near = exact as f32;
        let inexact = f64::from(near) != exact && near.is_finite();
        let was_rounded_away = inexact && f64::from(near).abs() > exact.abs();
        let toward_zero = near.to_bits() - u32::from(was_rounded_away);
        Self::from_f32(f32::from_bits(toward_zero | u32::from(inexact)))
    }
}

/// Evaluates `$body` with `$T` as the Rust type of a dtype.
///
/// `with_element!(dtype, T => body)` covers any, by [what it is stored as](DType::stored_as).
/// `with_element!(dtype, T in [F32, F64] => body, else other)` compiles the body only for those listed.
#[macro_export]
macro_rules! with_element {
    ($dtype:expr, $T:ident => $body:expr) => {
        $crate::array::with_element!(
            @match $dtype.stored_as(), $T, [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64, C64], $body, {
                type $T = num_complex::Complex64;
                $body
            }
        )
    };
    ($dtype:expr, $T:ident in [$($listed:ident),+] => $body:expr, else $otherwise:expr) => {
        $crate::array::with_element!(@match $dtype, $T, [$($listed),+], $body, $otherwise)
    };
    (@match $dtype:expr, $T:ident, [$($listed:ident),+], $body:expr, $otherwise:expr) => {
        match $dtype {
            $($crate::array::DType::$listed => {
                type $T = $crate::array::with_element!(@type $listed);
                $body
            })+
            _ => $otherwise,
        }
    };
    (@type Bool) => { $crate::array::Bool };
    (@type I8) => { i8 };
    (@type U8) => { u8 };
    (@type I16) => { i16 };
    (@type U16) => { u16 };
    (@type I32) => { i32 };
    (@type U32) => { u32 };
    (@type I64) => { i64 };
    (@type U64) => { u64 };
    (@type F16) => { $crate::array::F16 };
    (@type F32) => { f32 };
    (@type F64) => { f64 };
    (@type C64) => { num_complex::Complex32 };
    (@type C128) => { num_complex::Complex64 };
}

pub use with_element;
