//! Compiles a loop once for each instruction set, and picks one at run time.

/// Whether the running loop was compiled with fused multiply-add. It is a constant after inlining.
#[derive(Clone, Copy)]
pub struct Fma(pub bool);

impl Fma {
    pub const BASELINE: Self = Self(cfg!(any(target_arch = "aarch64", target_feature = "fma")));

    /// `a * b + c`. Without the instruction, rounding only once would take a slow library call.
    #[inline(always)]
    pub fn mul_add<T: num_traits::Float>(self, a: T, b: T, c: T) -> T {
        if self.0 { a.mul_add(b, c) } else { a * b + c }
    }
}

#[cfg(test)]
thread_local! {
    /// How many of the best instruction sets a test wants skipped.
    pub static LEVELS_SKIPPED: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// Runs `work`, which must be `#[inline(always)]`, as AVX-512, AVX2 or baseline code.
#[inline(always)]
pub fn dispatch<R>(work: impl FnOnce(Fma) -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[cfg(test)]
        let skipped = LEVELS_SKIPPED.get();
        #[cfg(not(test))]
        let skipped = 0;
        if let Some(avx512) = pulp::x86::V4::try_new().filter(|_| skipped < 1) {
            return avx512.vectorize(
                #[inline(always)]
                || work(Fma(true)),
            );
        }
        if let Some(avx2) = pulp::x86::V3::try_new().filter(|_| skipped < 2) {
            return avx2.vectorize(
                #[inline(always)]
                || work(Fma(true)),
            );
        }
    }
    work(Fma::BASELINE)
}

/// Evaluates an expression under [`dispatch`]. What it calls must be inlined to be vectorised.
#[macro_export]
macro_rules! vectorized {
    (|$fma:pat_param| $work:expr) => {
        $crate::kernels::simd::dispatch(
            #[inline(always)]
            |$fma: $crate::kernels::simd::Fma| $work,
        )
    };
    ($work:expr) => {
        $crate::kernels::simd::vectorized!(|_| $work)
    };
}

pub use vectorized;
