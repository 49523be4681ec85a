//! The error of each vector function, through its ufunc's kernel, on each instruction set.
//! The reference is the standard library in `f64`, whose own error is under 1 ULP (2 for `tanh`).

use rand_mt::Mt64;

use crate::array::Element;
use crate::kernels::simd::LEVELS_SKIPPED;
use crate::kernels::ufuncs::{self, Ufunc};

const MOST_ULP: u64 = 4;

trait Tested: Element + num_traits::Float {
    fn with_bits(bits: u64) -> Self;
    /// Neighbouring floats have neighbouring ranks.
    fn rank(self) -> i64;
}

impl Tested for f64 {
    fn with_bits(bits: u64) -> Self {
        Self::from_bits(bits)
    }

    fn rank(self) -> i64 {
        self.abs().to_bits() as i64 * self.signum() as i64
    }
}

impl Tested for f32 {
    fn with_bits(bits: u64) -> Self {
        Self::from_bits(bits as u32)
    }

    fn rank(self) -> i64 {
        i64::from(self.abs().to_bits()) * self.signum() as i64
    }
}

fn special_values<T: Tested>() -> Vec<T> {
    let ordinary =
        [0.0, 0.5, 1.0, 2.0, 3.0, 10.0, 88.7, 103.9, 709.78, 745.13, 1.6e6, 1e15, 1e22, f64::INFINITY, f64::NAN];
    let extremes =
        [T::with_bits(1), T::min_positive_value(), T::max_value(), T::one() + T::epsilon(), T::one() - T::epsilon()];
    ordinary.into_iter().map(f64::cast).chain(extremes).flat_map(|x: T| [x, -x]).collect()
}

/// Special values, random bits, uniform numbers at several scales and around 1, and multiples of π/2.
fn arguments<T: Tested>(seed: u64) -> Vec<T> {
    let mut random = Mt64::new(seed);
    let mut values = special_values();
    for number in 0..3000 {
        values.push(T::with_bits(random.next_u64()));
        let mut uniform = || random.next_u64() as i64 as f64 / i64::MAX as f64;
        values.extend([1e-6, 1.0, 5.0, 25.0, 110.0, 760.0, 2e6].map(|scale| (scale * uniform()).cast::<T>()));
        values.extend([1.0 + 0.5 * uniform(), 1.0 + 1e-4 * uniform(), (40.0 * uniform()).round()].map(f64::cast::<T>));
        values.extend([number, number * 337].map(|k| (f64::from(k) * std::f64::consts::FRAC_PI_2).cast::<T>()));
    }
    values
}

fn run<T: Tested>(ufunc: &Ufunc, xs: &[T], ys: &[T]) -> Vec<T> {
    let mut out = vec![T::zero(); xs.len()];
    let kernel = ufunc.loop_for(T::DTYPE).unwrap().kernel;
    kernel(&[bytemuck::cast_slice(xs), bytemuck::cast_slice(ys), &[]], bytemuck::cast_slice_mut(&mut out));
    out
}

fn check<T: Tested>(ufunc: &Ufunc, xs: &[T], ys: &[T], most_ulp: u64, reference: impl Fn(f64, f64) -> f64) {
    for skipped in 0..3 {
        LEVELS_SKIPPED.set(skipped);
        for ((&x, &y), got) in xs.iter().zip(ys).zip(run(ufunc, xs, ys)) {
            let want: T = reference(x.cast(), y.cast()).cast();
            let is_close =
                got.is_sign_negative() == want.is_sign_negative() && got.rank().abs_diff(want.rank()) <= most_ulp;
            let agrees = if want.is_nan() { got.is_nan() } else { is_close && !got.is_nan() };
            assert!(
                agrees,
                "{}({x:?}, {y:?}) is {got:?}, not {want:?}, with {skipped} instruction sets skipped",
                ufunc.name
            );
        }
    }
}

fn check_unary<T: Tested>() {
    let xs = arguments::<T>(1);
    let check = |ufunc, reference: fn(f64) -> f64| check(ufunc, &xs, &xs, MOST_ULP, |x, _| reference(x));
    check(&ufuncs::EXP, f64::exp);
    check(&ufuncs::EXPM1, f64::exp_m1);
    check(&ufuncs::LOG, f64::ln);
    check(&ufuncs::SIN, f64::sin);
    check(&ufuncs::COS, f64::cos);
    check(&ufuncs::TANH, f64::tanh);
    check(&ufuncs::EXP2, f64::exp2);
    check(&ufuncs::LOG2, f64::log2);
    check(&ufuncs::LOG10, f64::log10);
    check(&ufuncs::LOG1P, f64::ln_1p);
    check(&ufuncs::TAN, f64::tan);
    check(&ufuncs::ARCSIN, f64::asin);
    check(&ufuncs::ARCCOS, f64::acos);
    check(&ufuncs::ARCTAN, f64::atan);
    check(&ufuncs::SINH, f64::sinh);
    check(&ufuncs::COSH, f64::cosh);
    check(&ufuncs::ARCSINH, libm::asinh);
    check(&ufuncs::ARCCOSH, |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) });
    check(&ufuncs::ARCTANH, libm::atanh);

    check(&ufuncs::CBRT, f64::cbrt);
    check(&ufuncs::CUBE, |x| x.powf(3.0));
    check(&ufuncs::FOURTH_POWER, |x| x.powf(4.0));
}

fn check_binary<T: Tested>(ufunc: &Ufunc, reference: fn(f64, f64) -> f64) {
    let xs = arguments::<T>(2);
    let mut ys = arguments::<T>(3);
    let special = special_values::<T>();
    for _ in 0..13 {
        ys.rotate_left(1);
        check(ufunc, &xs, &ys, MOST_ULP, reference);
    }
    special.iter().for_each(|&y| check(ufunc, &special, &vec![y; special.len()], MOST_ULP, reference));
}

#[test]
fn functions_of_one_argument_are_within_four_ulp() {
    check_unary::<f64>();
    check_unary::<f32>();
}

#[test]
fn functions_of_two_arguments_are_within_four_ulp() {
    let references: [fn(f64, f64) -> f64; 3] = [f64::powf, f64::atan2, f64::hypot];
    for (ufunc, reference) in [&ufuncs::POWER, &ufuncs::ARCTAN2, &ufuncs::HYPOT].into_iter().zip(references) {
        check_binary::<f64>(ufunc, reference);
        check_binary::<f32>(ufunc, reference);
    }
}

#[test]
fn powers_of_the_base_have_exact_logarithms() {
    let whole: Vec<f64> = (-1074..1024).map(f64::from).collect();
    let twos: Vec<f64> = whole.iter().map(|&x| x.exp2()).collect();
    check(&ufuncs::EXP2, &whole, &whole, 0, |x, _| x.exp2());
    check(&ufuncs::LOG2, &twos, &whole, 0, |_, exponent| exponent);
    let (tens, exponents): (Vec<f64>, Vec<f64>) = (0..=22).map(|n| (10i128.pow(n) as f64, f64::from(n))).unzip();
    check(&ufuncs::LOG10, &tens, &exponents, 0, |_, exponent| exponent);
}

#[test]
fn power_is_exact_where_the_result_is_representable() {
    let whole = (-40..=40).flat_map(|base| (0..=9).map(move |exponent| (f64::from(base), f64::from(exponent))));
    let roots = (1..2000).map(|root| (f64::from(root * root), 1.5));
    let binary = (-1074..1024).map(|exponent| (2.0, f64::from(exponent)));
    let (xs, ys): (Vec<f64>, Vec<f64>) = whole.chain(roots).chain(binary).unzip();
    check(&ufuncs::POWER, &xs, &ys, 0, f64::powf);
}

#[test]
fn a_whole_power_is_within_one_ulp() {
    for exponent in [-64, -3, -2, 1, 5, 6, 7, 31, 64] {
        let (doubles, singles) = (arguments::<f64>(5), arguments::<f32>(5));
        check(&ufuncs::WHOLE_POWER, &doubles, &vec![exponent as f64; doubles.len()], 1, f64::powf);
        check(&ufuncs::WHOLE_POWER, &singles, &vec![exponent as f32; singles.len()], 1, f64::powf);
    }
}

#[test]
fn an_element_does_not_depend_on_its_neighbours() {
    let xs = &arguments::<f64>(4)[..1000];
    for ufunc in [&ufuncs::EXP, &ufuncs::LOG, &ufuncs::SIN, &ufuncs::TANH, &ufuncs::POWER] {
        for (x, together) in xs.iter().zip(run(ufunc, xs, xs)).filter(|(_, result)| !result.is_nan()) {
            assert_eq!(run(ufunc, &[*x], &[*x])[0].to_bits(), together.to_bits(), "{}({x})", ufunc.name);
        }
    }
}
