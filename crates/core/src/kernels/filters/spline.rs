//! The values of a tensor-product spline at scattered points.

use crate::array::Context;
use crate::budget::Result;
use crate::kernels::parallel::{TASK, for_each_piece};
use crate::kernels::simd::vectorized;

/// The most coefficients that reach a point along one axis.
pub const MOST_TAPS: usize = 6;

pub struct Spline<'a> {
    /// In C order, with a last axis of `channels` that share their weights.
    pub coefficients: &'a [f64],
    pub channels: usize,
    /// For each axis, where in `coefficients` each knot's lie. There are at least `taps` knots, and no sum over the
    /// axes leads outside.
    pub knots: Vec<&'a [i64]>,
    /// For each of `taps` knots, its weight as a polynomial in a position's fraction, with the highest power first.
    pub pieces: &'a [f64],
    pub taps: usize,
    /// The first knot for the position 0.
    pub lead: usize,
}

impl Spline<'_> {
    /// `positions` has a row for each axis. One that is beyond the knots counts as at the last.
    pub fn evaluate(&self, context: &Context, positions: &[f64], out: &mut [f64]) -> Result<()> {
        let corners = self.taps.saturating_pow(self.knots.len() as u32);
        let _stencils = context.budget.charge(corners.saturating_mul(size_of::<(usize, f64)>() * context.threads()))?;
        let points_in_task = (4 * TASK).div_ceil(corners.saturating_mul(self.channels).saturating_add(16));
        for_each_piece(context, out, points_in_task * self.channels, |first, out| {
            let first = first / self.channels;
            match self.taps {
                1 => self.fill::<1>(positions, first, out),
                2 => self.fill::<2>(positions, first, out),
                3 => self.fill::<3>(positions, first, out),
                4 => self.fill::<4>(positions, first, out),
                5 => self.fill::<5>(positions, first, out),
                _ => self.fill::<MOST_TAPS>(positions, first, out),
            }
        })
    }

    fn fill<const TAPS: usize>(&self, positions: &[f64], first: usize, out: &mut [f64]) {
        let last = self.knots.len() - 1;
        let points = positions.len() / self.knots.len();
        let terms: [[f64; TAPS]; TAPS] =
            std::array::from_fn(|power| std::array::from_fn(|tap| self.pieces[tap * TAPS + power]));
        // The offset and the weight of each row of coefficients, along the last axis, that reaches a point.
        let mut rows = vec![(0, 1.0); TAPS.pow(last as u32)];
        vectorized!(for (out, point) in out.chunks_exact_mut(self.channels).zip(first..) {
            rows[0] = (0, 1.0);
            let mut count = 1;
            for axis in 0..last {
                let (offsets, weights) = self.stencil(&terms, axis, positions[axis * points + point]);
                for row in (0..count).rev() {
                    let (offset, weight) = rows[row];
                    let spread: [_; TAPS] = std::array::from_fn(|tap| (offset + offsets[tap], weight * weights[tap]));
                    rows[row * TAPS..][..TAPS].copy_from_slice(&spread);
                }
                count *= TAPS;
            }
            let (offsets, weights) = self.stencil(&terms, last, positions[last * points + point]);
            for (channel, out) in out.iter_mut().enumerate() {
                let mut sums = [0.0; TAPS];
                for &(offset, weight) in &rows {
                    for tap in 0..TAPS {
                        sums[tap] += weight * self.coefficients[offset + offsets[tap] + channel];
                    }
                }
                *out = sums.iter().zip(weights).map(|(sum, weight)| sum * weight).sum();
            }
        });
    }

    #[inline(always)]
    fn stencil<const TAPS: usize>(
        &self,
        terms: &[[f64; TAPS]; TAPS],
        axis: usize,
        position: f64,
    ) -> ([usize; TAPS], [f64; TAPS]) {
        let knots = self.knots[axis];
        let lead = self.lead as f64;
        // A spline of even order has its knots halfway between the elements.
        let position = position + if TAPS % 2 == 1 { 0.5 } else { 0.0 };
        let position = position.clamp(-lead, (knots.len() - TAPS) as f64 - lead);
        let whole = position.floor();
        let knots = &knots[((whole + lead) as i64 as usize).min(knots.len() - TAPS)..][..TAPS];
        let fraction = position - whole;
        let horner =
            |sums: [f64; TAPS], term: &[f64; TAPS]| std::array::from_fn(|tap| sums[tap] * fraction + term[tap]);
        (std::array::from_fn(|tap| knots[tap] as usize), terms[1..].iter().fold(terms[0], horner))
    }
}
