//! Functions of a block and one number that all its elements share. Each says whether it had a way for that number.

use bytemuck::{bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};

use super::integer::{Int, divmod, shift_count};
use super::vector::Real;
use crate::array::Element;
use crate::kernels::simd::{Fma, vectorized};

/// Powers take several passes, each over this many elements.
const CHUNK: usize = 128;
/// A larger exponent takes more passes than a logarithm costs.
pub const LARGEST_WHOLE_EXPONENT: f64 = 64.0;

#[inline(always)]
fn map<T: Copy>(elements: &[T], out: &mut [T], function: impl Fn(T) -> T) {
    for (out, &x) in out.iter_mut().zip(elements) {
        *out = function(x);
    }
}

/// Divides by Granlund and Montgomery's multiplication, for a divisor that is no power of two. A `Pair` is unsigned
/// and holds two elements, so that their products have room with no change in the width of the lanes.
#[inline(always)]
fn divide_pairs<T: Int + Element, Pair: Int + Element>(elements: &[T], divisor: T, out: &mut [T]) {
    // The last element may be in no pair.
    if let (Some(&x), Some(last)) = (elements.last(), out.last_mut()) {
        *last = divmod(x, divisor).0;
    }
    let divisor = divisor.cast::<u64>();
    let shift = divisor.ilog2() as usize + 1;
    // The inverse has one more bit, which is always set and so is added apart.
    let inverse = ((((1u64 << shift) - divisor) << (8 * size_of::<T>())) / divisor + 1).cast::<Pair>();
    let elements = cast_slice::<T, u8>(elements);
    let out = cast_slice_mut::<T, u8>(out);
    vectorized!({
        let bits = 8 * size_of::<T>();
        let one = Pair::one();
        let low_half = (one << bits) - one;
        let inverse = inverse & low_half;
        let shift = shift % (2 * bits);
        let sign_bits = if T::zero() > !T::zero() { one << bits | one } else { Pair::zero() };
        for (out, pair) in out.chunks_exact_mut(size_of::<Pair>()).zip(elements.chunks_exact(size_of::<Pair>())) {
            let pair = pod_read_unaligned::<Pair>(pair);
            // For a negative `x`, the quotient that rounds down is `!(!x / divisor)`.
            let is_negative = pair >> (bits - 1) & sign_bits;
            let flips = (is_negative << bits).wrapping_sub(&is_negative);
            let (low, high) = ((pair ^ flips) & low_half, (pair ^ flips) >> bits);
            let low = ((low.wrapping_mul(&inverse) >> bits) + low) >> shift;
            let high = ((high.wrapping_mul(&inverse) >> bits) + high) >> shift;
            out.copy_from_slice(bytes_of(&((high << bits | low) ^ flips)));
        }
    });
}

pub fn quotients<T: Int + Element>(elements: &[T], divisor: T, out: &mut [T]) -> bool {
    if divisor <= T::zero() {
        return false;
    }
    if divisor.count_ones() == 1 {
        return right_shifts(elements, u64::from(divisor.trailing_zeros()).cast::<T>(), out);
    }
    if const { size_of::<T>() == 1 } {
        divide_pairs::<T, u16>(elements, divisor, out);
    } else if const { size_of::<T>() == 2 } {
        divide_pairs::<T, u32>(elements, divisor, out);
    } else if const { size_of::<T>() == 4 } {
        divide_pairs::<T, u64>(elements, divisor, out);
    } else {
        return false;
    }
    true
}

pub fn remainders<T: Int + Element>(elements: &[T], divisor: T, out: &mut [T]) -> bool {
    if divisor > T::zero() && divisor.count_ones() == 1 {
        let low_bits = divisor - T::one();
        vectorized!(map(elements, out, move |x| x & low_bits));
    } else if quotients(elements, divisor, out) {
        vectorized!({
            // A copy, since reading it through the closure would stop vectorisation.
            let factor = divisor;
            for (out, x) in out.iter_mut().zip(elements) {
                *out = x.wrapping_sub(&out.wrapping_mul(&factor));
            }
        });
    } else {
        return false;
    }
    true
}

pub fn left_shifts<T: Int>(elements: &[T], count: T, out: &mut [T]) -> bool {
    let Some(count) = shift_count(count) else { return false };
    vectorized!(map(elements, out, move |x| x << (count % (8 * size_of::<T>()))));
    true
}

pub fn right_shifts<T: Int>(elements: &[T], count: T, out: &mut [T]) -> bool {
    let Some(count) = shift_count(count) else { return false };
    vectorized!(map(elements, out, move |x| x >> (count % (8 * size_of::<T>()))));
    true
}

/// Whether each bit of a positive exponent is set, from the one after the highest down.
#[inline(always)]
fn later_bits(exponent: u64) -> impl Iterator<Item = bool> {
    (0..exponent.ilog2()).rev().map(move |bit| exponent >> bit & 1 == 1)
}

pub fn integer_powers<T: Int + Element>(bases: &[T], exponent: T, out: &mut [T]) -> bool {
    let Some(exponent) = exponent.to_u64().filter(|&exponent| exponent > 0) else { return false };
    out.copy_from_slice(bases);
    vectorized!(for (powers, bases) in out.chunks_mut(CHUNK).zip(bases.chunks(CHUNK)) {
        for is_set in later_bits(exponent) {
            for (power, base) in powers.iter_mut().zip(bases) {
                let square = power.wrapping_mul(power);
                *power = if is_set { square.wrapping_mul(base) } else { square };
            }
        }
    });
    true
}

/// Squares and multiplies. A second float carries what each product rounds away, so a power is rounded only once.
pub fn whole_powers<T: Real + Element>(bases: &[T], exponent: T, out: &mut [T]) -> bool {
    let size = exponent.abs();
    if !(size >= T::one() && size <= T::of(LARGEST_WHOLE_EXPONENT) && size == size.trunc()) {
        return false;
    }
    let mut errors = [T::zero(); CHUNK];
    for (powers, bases) in out.chunks_mut(CHUNK).zip(bases.chunks(CHUNK)) {
        let errors = &mut errors[..bases.len()];
        let is_unsure = vectorized!(|fma| {
            raise(fma, bases, size.cast(), powers, errors);
            round(fma, bases, exponent < T::zero(), powers, errors)
        });
        if is_unsure {
            powers
                .iter_mut()
                .zip(bases)
                .filter(|(power, _)| power.is_nan())
                .for_each(|(power, x)| *power = x.powf(exponent));
        }
    }
    true
}

pub fn whole_power<T: Real + Element>(base: T, exponent: T) -> T {
    let mut power = [base];
    if whole_powers(&[base], exponent, &mut power) { power[0] } else { base.powf(exponent) }
}

#[inline(always)]
fn raise<T: Real>(fma: Fma, bases: &[T], exponent: u64, powers: &mut [T], errors: &mut [T]) {
    for ((power, error), &base) in powers.iter_mut().zip(&mut *errors).zip(bases) {
        (*power, *error) = (base, T::zero());
    }
    for is_set in later_bits(exponent) {
        for ((power, error), &base) in powers.iter_mut().zip(&mut *errors).zip(bases) {
            let square = *power * *power;
            let square_error = fma.mul_add(*power + *power, *error, fma.mul_add(*power, *power, -square));
            let factor = if is_set { base } else { T::one() };
            *power = square * factor;
            *error = fma.mul_add(square_error, factor, fma.mul_add(square, factor, -*power));
        }
    }
}

/// Adds each error to its power, or gives NaN where the error may have underflowed. Says whether it gave any.
#[inline(always)]
fn round<T: Real>(fma: Fma, bases: &[T], inverts: bool, powers: &mut [T], errors: &[T]) -> bool {
    let least = T::min_positive_value() / (T::epsilon() * T::epsilon());
    let mut any_unsure = false;
    for ((power, &error), &base) in powers.iter_mut().zip(errors).zip(bases) {
        let rounded = if inverts {
            let inverse = power.recip();
            fma.mul_add(inverse, fma.mul_add(-error, inverse, fma.mul_add(-*power, inverse, T::one())), inverse)
        } else {
            (*power + error).copysign(*power)
        };
        let is_moderate = (power.abs() >= least) & (power.abs() <= least.recip());
        let is_sure = fma.0 & (is_moderate | (!inverts & (base == T::zero())));
        *power = if is_sure { rounded } else { T::nan() };
        any_unsure |= !is_sure;
    }
    any_unsure
}
