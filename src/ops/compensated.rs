//! Arithmetic on Python's floats that makes up for its own rounding.

use crate::kernels::simd::vectorized;

/// `a + b`, and the error of rounding it.
pub fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let (large, small) = if a.abs() < b.abs() { (b, a) } else { (a, b) };
    let sum = a + b;
    (sum, small - (sum - large))
}

/// The Euclidean length, scaled against overflow and corrected for the rounding of each square.
#[inline]
pub fn length(coordinates: &[f64]) -> f64 {
    // Baseline code would make a call for each fused multiply-add.
    vectorized!(corrected_length(coordinates))
}

#[inline(always)]
fn corrected_length(coordinates: &[f64]) -> f64 {
    let largest = coordinates.iter().fold(0.0, |largest, x| x.abs().max(largest));
    if largest.is_infinite() {
        return largest;
    }
    // Scaling changes no bits where it is not needed.
    let exponent = if (1e-100..1e100).contains(&largest) { 0 } else { libm::frexp(largest).1 };
    let scaled = |x: f64, exponent: i32| if exponent == 0 { x } else { libm::scalbn(x, exponent) };
    let mut sum = 0.0;
    let mut error = 0.0;
    for &coordinate in coordinates {
        let x = scaled(coordinate, -exponent);
        let square = x * x;
        let lost_in_square = x.mul_add(x, -square);
        let (new_sum, lost_in_sum) = two_sum(sum, square);
        sum = new_sum;
        error = error + lost_in_sum + lost_in_square;
    }
    let root = sum.sqrt();
    if root == 0.0 {
        return root;
    }
    // One step of Newton's method, toward the root of `sum + error`.
    let residual = root.mul_add(-root, sum) + error;
    scaled(root + residual / (2.0 * root), exponent)
}
