//! What `scipy.signal` and `scipy.ndimage`, in `stdlib/`, are built on.

use crate::array::Array;
use crate::library::prelude::*;
use crate::ops::array as np;

builtins!(
    /// The signal after a cascade of recursive filters along its last axis, and their final states.
    #[signature("scipy._filters.recur(sections, signal, states, backwards)")]
    fn recur(vm: &Vm, sections: Array, signal: Array, states: Array, backwards: bool) -> Result<Vec<Array>> {
        np::recur(vm, &sections, &signal, &states, backwards)
    }

    /// A filter from rest with the numerator 1 and the denominator `[1, *a]`. Unlike `recur`, it has a derivative.
    #[signature("scipy._filters.feed_back(a, drive)")]
    fn feed_back(vm: &Vm, a: Array, drive: Array) -> Result<Array> {
        np::feed_back(vm, &a, &drive)
    }

    /// The sum of products at each place where `weights` lies wholly inside `source`.
    #[signature("scipy._filters.weigh_windows(source, weights, skips_zeros=False)")]
    #[effects(Costly)]
    fn weigh_windows(vm: &Vm, source: Array, weights: Array, skips_zeros: bool) -> Result<Array> {
        np::weigh_windows(vm, &source, &weights, skips_zeros)
    }

    /// The element of a rank among those that `footprint` marks, at each place inside `source`.
    #[signature("scipy._filters.rank_windows(source, footprint, rank)")]
    #[effects(Costly)]
    fn rank_windows(vm: &Vm, source: Array, footprint: Array, rank: usize) -> Result<Array> {
        np::rank_windows(vm, &source, &footprint, rank)
    }

    /// A spline's channels at each column of `positions`. `knots` has the offsets of the coefficients along each axis.
    #[signature("scipy._filters.spline_values(coefficients, knots, lead, pieces, positions)")]
    fn spline_values(
        vm: &Vm,
        coefficients: Array,
        knots: &Value,
        lead: usize,
        pieces: Array,
        at: Array,
    ) -> Result<Array> {
        let knots = vm.collect(knots)?.iter().map(|knots| Array::from_arg(vm, knots)).collect::<Result<Vec<_>>>()?;
        np::spline_values(vm, &coefficients, &knots, lead, &pieces, &at)
    }
);
