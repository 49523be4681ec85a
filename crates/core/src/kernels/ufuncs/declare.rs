//! The macros that turn rows of the table into kernels.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::array::rules::Signature;
use crate::array::{Element, Raw, Scalar};
use crate::kernels::elementwise::{Inputs, Kernel};
use crate::kernels::simd::{Fma, vectorized};

/// What each file of rows needs.
pub(super) mod prelude {
    pub(crate) use num_complex::{Complex32, Complex64};

    pub(crate) use super::super::{Definition, Loop, Ufunc};
    pub(crate) use super::{as_block_of_one, guarded, map1, map2, map2_in_any_form, map3, with_uniform_second};
    pub(crate) use crate::array::rules::{Signature, Typing};
    pub(crate) use crate::array::{Bool, Element, Raw};
    pub(crate) use crate::kernels::elementwise::Inputs;
    pub(crate) use crate::kernels::elementwise::fold::Fold;
    pub(crate) use crate::kernels::math::{self, Arithmetic, Ordered, complex, integer, uniform, vector};
    pub(crate) use crate::kernels::simd::{Fma, vectorized};
}

/// Declares ufuncs, each with its name and its paths, and the file's `TABLE` of them.
macro_rules! ufuncs {
    ($($(#[doc = $doc:literal])+ $constant:ident = $name:ident $($path:literal)*: $definition:expr;)+) => {
        $(
            pub static $constant: Ufunc = Ufunc {
                name: stringify!($name),
                key: stringify!($constant),
                paths: &[$($path),*],
                doc: concat!($($doc, "\n"),+),
                definition: $definition,
                choices: [const { [const { std::sync::atomic::AtomicU8::new(0) }; _] }; _],
            };
        )+

        pub(super) static TABLE: &[&Ufunc] = &[$(&$constant),+];
    };
}

/// A [`super::Definition`] from its operands' names and lines of `mode types => result`.
///
/// - The mode is `simd` for a loop worth compiling for each instruction set, or else `plain`.
///   `costly` is `plain` for a function so slow that a few hundred elements make a task.
///   `versatile` is `simd` with [five loops in one](map2_in_any_form), which only the commonest operators repay.
///   `[uniform block mode]` first offers a block whose second operands are all equal to [`block`](with_uniform_second).
///   `(simd fma)` also names the [`Fma`]. With `(vector fma)` the result is a pair: a vector function, and what to ask
///   where it gives NaN.
/// - The types are a list, or one of the groups `ints`, `floats`, `complexes` and `numbers`. In the
///   result, `T` is the type. `half` in a list is `float16` computed as `f32`. A pair `(A, B)` gives
///   the first operand one type and the others, and `T`, another.
/// - The output has the type `T`, unless the types are followed by `-> Other`.
macro_rules! loops {
    (|$($operand:ident),+| $($mode:tt $types:tt $(-> $output:ty)? => $result:expr;)+) => {
        loops!(@lines ($($operand)+) $(($mode $types ($($output)?) $result))+)
    };
    (@lines $operands:tt $(($mode:tt $types:tt $output:tt $result:expr))+) => {
        Definition::new(loops!(@arity $operands), &[$(loops!(@group $types $mode $output $operands $result)),+])
    };
    (@arity ($($operand:ident)+)) => { [$(stringify!($operand)),+].len() };

    (@group ints $($rest:tt)*) => { loops!(@group [i8 u8 i16 u16 i32 u32 i64 u64] $($rest)*) };
    (@group floats $($rest:tt)*) => { loops!(@group [half f32 f64] $($rest)*) };
    (@group complexes $($rest:tt)*) => { loops!(@group [Complex32 Complex64] $($rest)*) };
    (@group numbers $($rest:tt)*) => { loops!(@group [i8 u8 i16 u16 i32 u32 i64 u64 half f32 f64 Complex32 Complex64] $($rest)*) };
    (@group [$($type:tt)+] $mode:tt $output:tt $operands:tt $result:expr) => {
        &[$(loops!(@loop $type $mode $output $operands $result)),+]
    };

    (@loop half (vector $fma:ident) () $operands:tt $pair:expr) => {
        loops!(@loop half plain () $operands {
            let $fma = Fma::BASELINE;
            let (quick, sure): (f32, _) = $pair;
            if quick.is_nan() { sure() } else { quick }
        })
    };
    (@loop half (simd $fma:ident) () $operands:tt $result:expr) => {
        loops!(@loop half plain () $operands {
            let $fma = Fma::BASELINE;
            $result
        })
    };
    (@loop half $mode:tt ($($output:ty)?) ($($operand:ident)+) $result:expr) => {
        loops!(@loop (half::f16, half::f16) plain ($($output)?) ($($operand)+) {
            #[allow(dead_code)]
            type T = f32;
            $(let $operand = $operand.to_f32();)+
            loops!(@narrowed $result, $($output)?)
        })
    };
    (@loop $type:ident $($rest:tt)*) => { loops!(@loop ($type, $type) $($rest)*) };
    (@loop $types:tt $mode:tt () $($rest:tt)*) => { loops!(@loop $types $mode (T) $($rest)*) };
    (@loop ($first:ty, $others:ty) $mode:tt ($output:ty) $operands:tt $result:expr) => {{
        type T = $others;
        fn kernel(inputs: &Inputs, out: &mut [u8]) {
            loops!(@run $mode inputs out $first, $output, $operands $result)
        }
        const SIGNATURE: Signature =
            Signature { inputs: [<$first>::DTYPE, T::DTYPE, T::DTYPE], output: <$output>::DTYPE };
        Loop {
            signature: SIGNATURE,
            kernel,
            is_versatile: loops!(@is_versatile $mode),
            on_elements: |a, b, c| {
                let elements = [a, b, c];
                loops!(@once $mode kernel SIGNATURE elements $first, $output, $operands $result)
            },
            cost: loops!(@cost $mode),
        }
    }};
    (@is_versatile versatile) => { true };
    (@is_versatile $other:tt) => { false };
    (@cost [uniform $block:ident $mode:tt]) => { loops!(@cost $mode) };
    (@cost simd) => { 1 };
    (@cost versatile) => { 1 };
    (@cost costly) => { 64 };
    (@cost $other:tt) => { 4 };
    (@narrowed $result:expr,) => { half::f16::from_f32($result) };
    (@narrowed $result:expr, $output:ty) => { $result };

    (@once [uniform $block:ident $mode:tt] $($rest:tt)*) => { loops!(@once $mode $($rest)*) };
    // A result that names the `Fma` depends on the instruction set, which only the kernel chooses.
    (@once ($mode:ident $fma:ident) $kernel:ident $signature:ident $elements:ident $($rest:tt)*) => {
        as_block_of_one($kernel, $signature, $elements)
    };
    (@once $mode:ident $kernel:ident $signature:ident $elements:ident $first:ty, $output:ty,
        ($a:ident $($other:ident)*) $result:expr) => {{
        let [$a, $($other,)* ..] = $elements;
        let $a = $a.get::<$first>();
        $(let $other = $other.get::<T>();)*
        let result = $result;
        #[allow(clippy::useless_conversion, reason = "some rows give a `bool` for a `Bool`")]
        Raw::of::<$output>(result.into())
    }};

    (@run [uniform $block:ident $mode:tt] $inputs:ident $out:ident $($rest:tt)*) => {
        if !with_uniform_second::<T>($inputs, $out, uniform::$block) {
            loops!(@run $mode $inputs $out $($rest)*)
        }
    };
    (@run versatile $inputs:ident $out:ident $first:ty, $output:ty, ($a:ident $b:ident) $result:expr) => {
        vectorized!(map2_in_any_form::<T>($inputs, $out, #[inline(always)] |$a, $b| $result))
    };
    (@run (simd $fma:ident) $($rest:tt)*) => { vectorized!(|$fma| loops!(@run plain $($rest)*)) };
    (@run costly $($rest:tt)*) => { loops!(@run plain $($rest)*) };
    (@run simd $($rest:tt)*) => { vectorized!(loops!(@run plain $($rest)*)) };
    (@run plain $inputs:ident $out:ident $first:ty, $output:ty, ($a:ident) $result:expr) => {
        map1::<$first, $output, _>($inputs, $out, #[inline(always)] |$a| $result)
    };
    (@run plain $inputs:ident $out:ident $first:ty, $output:ty, ($a:ident $b:ident) $result:expr) => {
        map2::<$first, T, $output, _>($inputs, $out, #[inline(always)] |$a, $b| $result)
    };
    (@run plain $inputs:ident $out:ident $first:ty, $output:ty, ($a:ident $b:ident $c:ident) $result:expr) => {
        map3::<$first, T>($inputs, $out, #[inline(always)] |$a, $b, $c| $result)
    };
    (@run (vector $fma:ident) $inputs:ident $out:ident $first:ty, $output:ty, ($a:ident) $pair:expr) => {
        guarded::<T, _>([$inputs[0]; 2], $out, #[inline(always)] |$fma, $a, _| $pair)
    };
    (@run (vector $fma:ident) $inputs:ident $out:ident $first:ty, $output:ty, ($a:ident $b:ident) $pair:expr) => {
        guarded::<T, _>([$inputs[0], $inputs[1]], $out, #[inline(always)] |$fma, $a, $b| $pair)
    };
}

#[inline(always)]
pub fn as_block_of_one(kernel: Kernel, signature: Signature, elements: [Raw; 3]) -> Raw {
    let scalars = [0, 1, 2].map(|number| Scalar::from_raw(signature.inputs[number], elements[number]));
    let mut result = Scalar::zero(signature.output);
    kernel(&scalars.each_ref().map(Scalar::bytes), result.bytes_mut());
    // Reading more than the kernel stored would stall.
    Scalar::from_bytes(signature.output, result.bytes()).raw()
}

#[inline(always)]
pub fn map1<A: Element, Out: Element, R: Into<Out>>(inputs: &Inputs, out: &mut [u8], function: impl Fn(A) -> R) {
    for (out, &a) in cast_slice_mut(out).iter_mut().zip(cast_slice(inputs[0])) {
        *out = function(a).into();
    }
}

#[inline(always)]
pub fn map2<A: Element, B: Element, Out: Element, R: Into<Out>>(
    inputs: &Inputs,
    out: &mut [u8],
    function: impl Fn(A, B) -> R,
) {
    for ((out, &a), &b) in cast_slice_mut(out).iter_mut().zip(cast_slice(inputs[0])).zip(cast_slice(inputs[1])) {
        *out = function(a, b).into();
    }
}

/// As [`map2`], where an input may be one element, and an empty first one stands for the output.
#[inline(always)]
pub fn map2_in_any_form<T: Element>(inputs: &Inputs, out: &mut [u8], function: impl Fn(T, T) -> T) {
    let out = cast_slice_mut::<u8, T>(out).iter_mut();
    // An empty slice of bytes need not be aligned.
    let first: &[T] = if inputs[0].is_empty() { &[] } else { cast_slice(inputs[0]) };
    match (first, cast_slice::<u8, T>(inputs[1])) {
        ([], &[b]) => {
            for out in out {
                *out = function(*out, b);
            }
        }
        ([], b) => {
            for (out, &b) in out.zip(b) {
                *out = function(*out, b);
            }
        }
        (a, &[b]) => {
            for (out, &a) in out.zip(a) {
                *out = function(a, b);
            }
        }
        (&[a], b) => {
            for (out, &b) in out.zip(b) {
                *out = function(a, b);
            }
        }
        (a, b) => {
            for ((out, &a), &b) in out.zip(a).zip(b) {
                *out = function(a, b);
            }
        }
    }
}

#[inline(always)]
pub fn map3<A: Element, T: Element>(inputs: &Inputs, out: &mut [u8], function: impl Fn(A, T, T) -> T) {
    let others = cast_slice::<u8, T>(inputs[1]).iter().zip(cast_slice(inputs[2]));
    for ((out, &a), (&b, &c)) in cast_slice_mut(out).iter_mut().zip(cast_slice(inputs[0])).zip(others) {
        *out = function(a, b, c);
    }
}

/// Says whether the second operands are all equal, and `block` had a quicker way for that one.
#[inline(always)]
pub fn with_uniform_second<T: Element>(inputs: &Inputs, out: &mut [u8], block: fn(&[T], T, &mut [T]) -> bool) -> bool {
    let bytes = inputs[1];
    let Some(later) = bytes.get(size_of::<T>()..) else { return false };
    *later == bytes[..later.len()] && block(cast_slice(inputs[0]), cast_slice(bytes)[0], cast_slice_mut(out))
}

/// What a vector function gives: NaN where it is unsure, or for an integer, the least one.
pub trait Guess: Element {
    fn is_unsure(self) -> bool;
}

macro_rules! guesses {
    ($($type:ty: |$x:ident| $test:expr;)+) => {$(
        impl Guess for $type {
            #[inline(always)]
            fn is_unsure(self) -> bool {
                let $x = self;
                $test
            }
        }
    )+};
}

guesses! {
    f32: |x| x.is_nan();
    f64: |x| x.is_nan();
    i64: |x| x == i64::MIN;
}

/// Unsure elements are rare, so this many are ruled out at once.
const SEARCHED_AT_ONCE: usize = 64;

/// Runs a vector function on the whole block, and then its fallback on each element where it was unsure.
#[inline(always)]
pub fn guarded<T: Guess, Sure: Fn() -> T>(
    inputs: [&[u8]; 2],
    out: &mut [u8],
    function: impl Fn(Fma, T, T) -> (T, Sure),
) {
    let out = cast_slice_mut::<u8, T>(out);
    let operands = || cast_slice::<u8, T>(inputs[0]).iter().zip(cast_slice::<u8, T>(inputs[1]));
    let any_unsure = vectorized!(|fma| {
        let mut any_unsure = false;
        for (out, (&a, &b)) in out.iter_mut().zip(operands()) {
            *out = function(fma, a, b).0;
            any_unsure |= out.is_unsure();
        }
        any_unsure
    });
    if !any_unsure {
        return;
    }
    for (number, out) in out.chunks_mut(SEARCHED_AT_ONCE).enumerate() {
        if out.iter().fold(false, |any, out| any | out.is_unsure()) {
            let [a, b] = inputs.map(|input| &cast_slice::<u8, T>(input)[number * SEARCHED_AT_ONCE..]);
            for (out, (&a, &b)) in out.iter_mut().zip(a.iter().zip(b)).filter(|(out, _)| out.is_unsure()) {
                *out = function(Fma::BASELINE, a, b).1();
            }
        }
    }
}
