//! Vector instructions on real and complex columns, for the loops that the compiler does not vectorise well.

use bytemuck::Pod;
use num_complex::Complex64;
use pulp::{Arch, Simd, WithSimd};

use super::field::Field;

/// A number type as it lies in the registers of an instruction set.
pub trait Lanes: Pod {
    type Register<S: Simd>: Pod;

    fn splat<S: Simd>(simd: S, value: Self) -> Self::Register<S>;

    /// `a * b + c`.
    fn fused<S: Simd>(simd: S, a: Self::Register<S>, b: Self::Register<S>, c: Self::Register<S>) -> Self::Register<S>;

    /// `conj(a) * b + c`.
    fn conj_fused<S: Simd>(
        simd: S,
        a: Self::Register<S>,
        b: Self::Register<S>,
        c: Self::Register<S>,
    ) -> Self::Register<S>;

    fn total<S: Simd>(simd: S, register: Self::Register<S>) -> Self;

    /// How many of `len` elements fill whole registers.
    #[inline(always)]
    fn in_whole_registers<S: Simd>(len: usize) -> usize {
        len - len % (size_of::<Self::Register<S>>() / size_of::<Self>())
    }
}

macro_rules! implement {
    ($type:ty, $register:ident, $splat:ident, $fused:ident, $conj_fused:ident, $total:ident) => {
        impl Lanes for $type {
            type Register<S: Simd> = S::$register;

            #[inline(always)]
            fn splat<S: Simd>(simd: S, value: Self) -> S::$register {
                simd.$splat(value)
            }

            #[inline(always)]
            fn fused<S: Simd>(simd: S, a: S::$register, b: S::$register, c: S::$register) -> S::$register {
                simd.$fused(a, b, c)
            }

            #[inline(always)]
            fn conj_fused<S: Simd>(simd: S, a: S::$register, b: S::$register, c: S::$register) -> S::$register {
                simd.$conj_fused(a, b, c)
            }

            #[inline(always)]
            fn total<S: Simd>(simd: S, register: S::$register) -> Self {
                simd.$total(register)
            }
        }
    };
}

implement!(f64, f64s, splat_f64s, mul_add_e_f64s, mul_add_e_f64s, reduce_sum_f64s);
implement!(Complex64, c64s, splat_c64s, mul_add_e_c64s, conj_mul_add_e_c64s, reduce_sum_c64s);

/// The elements must fill whole registers.
#[inline(always)]
pub fn registers<T: Lanes, S: Simd>(elements: &[T]) -> &[T::Register<S>] {
    bytemuck::cast_slice(elements)
}

#[inline(always)]
pub fn registers_mut<T: Lanes, S: Simd>(elements: &mut [T]) -> &mut [T::Register<S>] {
    bytemuck::cast_slice_mut(elements)
}

/// A shorter loop does not repay the choice of an instruction set.
const LONG: usize = 8;

/// The sum of `conj(a) * b`.
#[inline]
pub fn dot<T: Field>(a: &[T], b: &[T]) -> T {
    struct Dot<'a, T>(&'a [T], &'a [T]);

    impl<T: Field> WithSimd for Dot<'_, T> {
        type Output = T;

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> T {
            dot_with(simd, self.0, self.1)
        }
    }

    if a.len() < LONG { short_dot(a, b) } else { Arch::new().dispatch(Dot(a, b)) }
}

#[inline(always)]
fn short_dot<T: Field>(a: &[T], b: &[T]) -> T {
    a.iter().zip(b).fold(T::default(), |sum, (&a, &b)| sum + a.conjugate() * b)
}

#[inline(always)]
fn dot_with<T: Field, S: Simd>(simd: S, a: &[T], b: &[T]) -> T {
    /// Independent sums hide the latency of an addition.
    const SUMS: usize = 4;
    let whole = T::in_whole_registers::<S>(a.len());
    let (a_runs, a_rest) = registers::<T, S>(&a[..whole]).as_chunks::<SUMS>();
    let (b_runs, b_rest) = registers::<T, S>(&b[..whole]).as_chunks::<SUMS>();
    let mut sums = [T::splat(simd, T::default()); SUMS];
    for (a, b) in a_runs.iter().zip(b_runs) {
        for at in 0..SUMS {
            sums[at] = T::conj_fused(simd, a[at], b[at], sums[at]);
        }
    }
    let one = T::splat(simd, T::of(1.0));
    let halves = [T::fused(simd, one, sums[0], sums[1]), T::fused(simd, one, sums[2], sums[3])];
    let mut sum = T::fused(simd, one, halves[0], halves[1]);
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        sum = T::conj_fused(simd, a, b, sum);
    }
    T::total(simd, sum) + short_dot(&a[whole..], &b[whole..])
}

/// `out += factor * x`.
#[inline]
pub fn add_scaled<T: Field>(out: &mut [T], factor: T, x: &[T]) {
    struct AddScaled<'a, T>(&'a mut [T], T, &'a [T]);

    impl<T: Field> WithSimd for AddScaled<'_, T> {
        type Output = ();

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) {
            let Self(out, factor, x) = self;
            let whole = T::in_whole_registers::<S>(out.len());
            let factors = T::splat(simd, factor);
            for (out, &x) in registers_mut::<T, S>(&mut out[..whole]).iter_mut().zip(registers::<T, S>(&x[..whole])) {
                *out = T::fused(simd, factors, x, *out);
            }
            short_add_scaled(&mut out[whole..], factor, &x[whole..]);
        }
    }

    if out.len() < LONG { short_add_scaled(out, factor, x) } else { Arch::new().dispatch(AddScaled(out, factor, x)) }
}

#[inline(always)]
fn short_add_scaled<T: Field>(out: &mut [T], factor: T, x: &[T]) {
    out.iter_mut().zip(x).for_each(|(out, &x)| *out += factor * x);
}
