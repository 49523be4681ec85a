//! Vector instructions on rows and columns of numbers, for the loops that the compiler does not vectorise well.

use bytemuck::Pod;
use num_complex::{Complex32, Complex64};
use pulp::{Arch, Simd, WithSimd};

use super::field::Field;
use crate::array::Bool;
use crate::kernels::math::Arithmetic;

/// A number type as it lies in the registers of an instruction set.
pub trait Lanes: Arithmetic {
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

    /// At most a register's worth of elements, with zeros after them.
    fn load_part<S: Simd>(simd: S, elements: &[Self]) -> Self::Register<S>;

    /// The first lanes, into at most a register's worth of elements.
    fn store_part<S: Simd>(simd: S, elements: &mut [Self], register: Self::Register<S>);

    /// How many elements a register holds.
    #[inline(always)]
    fn lanes<S: Simd>() -> usize {
        size_of::<Self::Register<S>>() / size_of::<Self>()
    }

    /// `a + b`. The compiler makes one instruction of this loop.
    #[inline(always)]
    fn added<S: Simd>(_: S, a: Self::Register<S>, b: Self::Register<S>) -> Self::Register<S> {
        let mut sum = [a];
        for (lane, &term) in bytemuck::cast_slice_mut::<_, Self>(&mut sum).iter_mut().zip(bytemuck::cast_slice(&[b])) {
            *lane = lane.plus(term);
        }
        sum[0]
    }

    /// A register's worth of elements from `first` on.
    #[inline(always)]
    fn load<S: Simd>(elements: &[Self], first: usize) -> Self::Register<S> {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&elements[first..first + Self::lanes::<S>()]))
    }

    #[inline(always)]
    fn store<S: Simd>(elements: &mut [Self], first: usize, register: Self::Register<S>) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut elements[first..first + Self::lanes::<S>()]);
        bytes.copy_from_slice(bytemuck::bytes_of(&register));
    }

    /// How many of `len` elements fill whole registers.
    #[inline(always)]
    fn in_whole_registers<S: Simd>(len: usize) -> usize {
        len - len % Self::lanes::<S>()
    }
}

/// Each row has a type, the names in pulp of its register and its moves, and then `fused`, `conj_fused` and `total`.
macro_rules! implement {
    (|$simd:ident, $a:ident, $b:ident, $c:ident| $(
        $type:ty: $register:ident, $splat:ident, $load:ident, $store:ident, $fused:expr, $conj_fused:expr, $total:expr;
    )*) => {$(
        impl Lanes for $type {
            type Register<S: Simd> = S::$register;

            #[inline(always)]
            fn splat<S: Simd>(simd: S, value: Self) -> S::$register {
                simd.$splat(bytemuck::cast(value))
            }

            #[inline(always)]
            fn fused<S: Simd>($simd: S, $a: S::$register, $b: S::$register, $c: S::$register) -> S::$register {
                $fused
            }

            #[inline(always)]
            fn conj_fused<S: Simd>($simd: S, $a: S::$register, $b: S::$register, $c: S::$register) -> S::$register {
                $conj_fused
            }

            #[inline(always)]
            #[allow(unused_variables, reason = "integers are added up without pulp")]
            fn total<S: Simd>($simd: S, $a: S::$register) -> Self {
                $total
            }

            #[inline(always)]
            fn load_part<S: Simd>(simd: S, elements: &[Self]) -> S::$register {
                simd.$load(bytemuck::cast_slice(elements))
            }

            #[inline(always)]
            fn store_part<S: Simd>(simd: S, elements: &mut [Self], register: S::$register) {
                simd.$store(bytemuck::cast_slice_mut(elements), register);
            }
        }
    )*};
}

implement! {
    |simd, a, b, c|
    f32: f32s, splat_f32s, partial_load_f32s, partial_store_f32s,
        simd.mul_add_e_f32s(a, b, c), Self::fused(simd, a, b, c), simd.reduce_sum_f32s(a);
    f64: f64s, splat_f64s, partial_load_f64s, partial_store_f64s,
        simd.mul_add_e_f64s(a, b, c), Self::fused(simd, a, b, c), simd.reduce_sum_f64s(a);
    Complex32: c32s, splat_c32s, partial_load_c32s, partial_store_c32s,
        simd.mul_add_e_c32s(a, b, c), simd.conj_mul_add_e_c32s(a, b, c), simd.reduce_sum_c32s(a);
    Complex64: c64s, splat_c64s, partial_load_c64s, partial_store_c64s,
        simd.mul_add_e_c64s(a, b, c), simd.conj_mul_add_e_c64s(a, b, c), simd.reduce_sum_c64s(a);
    i32: u32s, splat_u32s, partial_load_u32s, partial_store_u32s,
        simd.add_u32s(simd.mul_u32s(a, b), c), Self::fused(simd, a, b, c), sum_of_lanes(a);
    i64: u64s, splat_u64s, partial_load_u64s, partial_store_u64s,
        simd.add_u64s(simd.mul_u64s(a, b), c), Self::fused(simd, a, b, c), sum_of_lanes(a);
}

#[inline(always)]
fn sum_of_lanes<T: Arithmetic>(register: impl Pod) -> T {
    bytemuck::cast_slice(&[register]).iter().copied().fold(T::default(), T::plus)
}

/// Any byte but 0 is true, so the smaller of two is their product and the larger their sum.
impl Lanes for Bool {
    type Register<S: Simd> = S::u8s;

    #[inline(always)]
    fn splat<S: Simd>(simd: S, value: Self) -> S::u8s {
        simd.splat_u8s(value.get().into())
    }

    #[inline(always)]
    fn fused<S: Simd>(simd: S, a: S::u8s, b: S::u8s, c: S::u8s) -> S::u8s {
        simd.max_u8s(simd.min_u8s(a, b), c)
    }

    #[inline(always)]
    fn conj_fused<S: Simd>(simd: S, a: S::u8s, b: S::u8s, c: S::u8s) -> S::u8s {
        Self::fused(simd, a, b, c)
    }

    #[inline(always)]
    fn total<S: Simd>(_: S, register: S::u8s) -> Self {
        sum_of_lanes(register)
    }

    #[inline(always)]
    fn load_part<S: Simd>(simd: S, elements: &[Self]) -> S::u8s {
        let mut register = [simd.splat_u8s(0)];
        bytemuck::cast_slice_mut(&mut register)[..elements.len()].copy_from_slice(elements);
        register[0]
    }

    #[inline(always)]
    fn store_part<S: Simd>(_: S, elements: &mut [Self], register: S::u8s) {
        elements.copy_from_slice(&bytemuck::cast_slice(&[register])[..elements.len()]);
    }
}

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
