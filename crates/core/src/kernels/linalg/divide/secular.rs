//! The roots of the secular equation `1 + Σ weight² / (pole - λ) = 0`, one above each pole.
//!
//! A root is kept as its distance from the nearer pole, so that its distance from every pole is accurate. The steps
//! are the "middle way" of Li, LAPACK Working Note 89, inside a bracket that bisection falls back on.

use super::Problem;
use crate::kernels::linalg::batch::{Failure, Outcome};
use crate::kernels::simd::vectorized;

/// After deflation, no root is nearer to a pole than this.
const NEAREST: f64 = 1e-90;
/// From this step on, every other one is a bisection. A float has 64 bits, so 128 more always suffice.
const TRUSTED_STEPS: usize = 16;

#[derive(Clone, Copy, Default)]
pub struct Root {
    pub pole: usize,
    pub offset: f64,
}

pub struct Equation<'a> {
    pub problem: Problem,
    /// Ascending, distinct and at most about 1. For singular values, the poles are their squares.
    pub values: &'a [f64],
    pub weights: &'a [f64],
}

/// The terms of the poles on one side of a root.
#[derive(Clone, Copy)]
struct Terms {
    sum: f64,
    slope: f64,
}

impl Equation<'_> {
    /// The distance of each pole above the pole `origin`.
    #[inline(always)]
    pub fn write_gaps(&self, origin: usize, gaps: &mut [f64]) {
        let from = self.values[origin];
        let pairs = gaps.iter_mut().zip(self.values);
        match self.problem {
            Problem::Eigenvalues => pairs.for_each(|(gap, value)| *gap = value - from),
            Problem::SingularValues => pairs.for_each(|(gap, value)| *gap = (value - from) * (value + from)),
        }
    }

    /// The eigenvalue or the singular value that a root stands for.
    pub fn value(&self, root: Root) -> f64 {
        let from = self.values[root.pole];
        match self.problem {
            Problem::Eigenvalues => from + root.offset,
            Problem::SingularValues => from + root.offset / (from + (from * from + root.offset).sqrt()),
        }
    }

    /// The root between the pole `number` and the next. `gaps` is room for one number for each pole.
    pub fn root(&self, number: usize, gaps: &mut [f64]) -> Outcome<Root> {
        self.write_gaps(number, gaps);
        let width = gaps.get(number + 1).copied();
        // A root is looked for up to halfway to the next pole. The last one lies within the weights' squared length.
        let furthest = width.map_or_else(|| self.weights.iter().map(|x| x * x).sum(), |width| width / 2.0);
        let [mut near, mut far] = self.terms(number, gaps, furthest);
        let mut pole = number;
        // Measured from the upper pole, the equation is the mirror image of itself.
        let mut direction = 1.0;
        let is_past_halfway = width.is_some() && 1.0 + near.sum + far.sum < 0.0;
        if is_past_halfway {
            pole += 1;
            direction = -1.0;
            self.write_gaps(pole, gaps);
            std::mem::swap(&mut near, &mut far);
        }
        let mut bracket = [NEAREST, furthest];
        let mut distance = furthest;
        for step in 0..TRUSTED_STEPS + 2 * 64 {
            let excess = direction * (1.0 + near.sum + far.sum);
            let noise = 2.0 * f64::EPSILON * (1.0 + near.sum.abs() + far.sum.abs());
            bracket[usize::from(excess > 0.0)] = distance;
            let is_bracket_closed = bracket[1] - bracket[0] <= f64::EPSILON * bracket[1];
            if excess.abs() <= noise || is_bracket_closed {
                return Ok(Root { pole, offset: direction * distance });
            }
            if step == 0 {
                // So far from the root, the nearest pole's own weight is the better model.
                near.slope = (self.weights[pole] / distance).powi(2);
            }
            let guess = model_root(excess, distance, width, near.slope, far.slope);
            if (guess - distance).abs() <= f64::EPSILON * distance && step > 0 {
                return Ok(Root { pole, offset: direction * distance });
            }
            let is_trusted = bracket[0] < guess && guess < bracket[1] && (step < TRUSTED_STEPS || step % 2 == 0);
            distance = if is_trusted { guess } else { halfway(bracket) };
            [near, far] = self.terms(number, gaps, direction * distance);
            if pole != number {
                std::mem::swap(&mut near, &mut far);
            }
        }
        Err(Failure::NoConvergence)
    }

    /// The terms of the poles up to `number`, and of those above it.
    fn terms(&self, number: usize, gaps: &[f64], offset: f64) -> [Terms; 2] {
        let (low_gaps, high_gaps) = gaps.split_at(number + 1);
        let (low_weights, high_weights) = self.weights.split_at(number + 1);
        vectorized!([add_terms(low_gaps, low_weights, offset), add_terms(high_gaps, high_weights, offset)])
    }
}

#[inline(always)]
fn add_terms(gaps: &[f64], weights: &[f64], offset: f64) -> Terms {
    const LANES: usize = 8;
    let mut sums = [0.0; LANES];
    let mut slopes = [0.0; LANES];
    let (gap_runs, gap_rest) = gaps.as_chunks::<LANES>();
    let (weight_runs, weight_rest) = weights.as_chunks::<LANES>();
    for (gaps, weights) in gap_runs.iter().zip(weight_runs) {
        for lane in 0..LANES {
            let ratio = weights[lane] / (gaps[lane] - offset);
            sums[lane] += ratio * weights[lane];
            slopes[lane] += ratio * ratio;
        }
    }
    let mut terms = Terms { sum: merge(&sums), slope: merge(&slopes) };
    for (gap, weight) in gap_rest.iter().zip(weight_rest) {
        let ratio = weight / (gap - offset);
        terms.sum += ratio * weight;
        terms.slope += ratio * ratio;
    }
    terms
}

/// Out of line, it cannot upset the vectorisation of the loop that fills the lanes.
#[inline(never)]
fn merge(&[a, b, c, d, e, f, g, h]: &[f64; 8]) -> f64 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// The root of `constant - near / t + far / (width - t)`, fitted to the value and the two slopes at `distance`.
fn model_root(excess: f64, distance: f64, width: Option<f64>, near_slope: f64, far_slope: f64) -> f64 {
    let near = near_slope * distance * distance;
    let Some(width) = width else { return near / (excess + near_slope * distance) };
    let remaining = width - distance;
    let far = far_slope * remaining * remaining;
    let constant = excess + near_slope * distance - far_slope * remaining;
    let linear = constant * width + near + far;
    let radical = ((constant * width - near + far).powi(2) + 4.0 * near * far).sqrt();
    // Of the two forms of the quadratic's root, this takes the one that does not cancel.
    if linear > 0.0 { 2.0 * near * width / (linear + radical) } else { (linear - radical) / (2.0 * constant) }
}

/// The float with as many others below it as above it in the bracket.
fn halfway([low, high]: [f64; 2]) -> f64 {
    f64::from_bits(low.to_bits().midpoint(high.to_bits()))
}
