//! Counting, differences, convolution and interpolation. The other statistics are in `stdlib/`.

use super::prelude::*;
use crate::array::rules::Overlap;

from_arg! {
    Overlap: |_, value| match (value.as_str(), value) {
        (Some("valid"), _) | (_, Value::Int(0)) => Ok(Overlap::Valid),
        (Some("same"), _) | (_, Value::Int(1)) => Ok(Overlap::Same),
        (Some("full"), _) | (_, Value::Int(2)) => Ok(Overlap::Full),
        (Some(_), _) | (_, Value::Int(_)) => bail!(Value, "mode must be 'full', 'same' or 'valid'"),
        _ => expected("'full', 'same' or 'valid'", value),
    };
}

builtins!(
    /// How often each integer from 0 up occurs in `x`, or the sum of the weights that go with it.
    ///
    /// >>> bincount([0, 2, 2])
    /// array([1, 0, 2])
    #[signature("numpy.bincount(x, /, weights=None, minlength=0)")]
    fn bincount(vm: &Vm, x: &Value, weights: Option<Array>, minlength: usize) -> Result<Array> {
        // An empty list would otherwise become floats, which cannot be counted.
        let is_empty_list = matches!(x, Value::List(_) | Value::Tuple(_)) && ops::len(vm, x)? == 0;
        let x = np::to_array(vm, x, is_empty_list.then_some(DType::I64))?;
        np::bincount(vm, &x, weights.as_ref(), minlength)
    }

    /// The counts, or the sums of weights, between evenly spaced edges.
    #[signature("numpy._native.even_histogram(a, edges, weights)")]
    fn even_histogram(vm: &Vm, a: Array, edges: Array, weights: Option<Array>) -> Result<Array> {
        np::histogram(vm, &a, &edges, weights.as_ref())
    }

    /// Slides `v`, reversed, along `a` and sums the products at each position: wherever they touch
    /// (`'full'`), for the length of the longer (`'same'`), or where one covers the other (`'valid'`).
    ///
    /// >>> convolve([1, 2, 3], [1, 10])
    /// array([ 1, 12, 23, 30])
    #[signature("numpy.convolve(a, v, mode='full')")]
    #[effects(Costly)]
    fn convolve(vm: &Vm, a: Array, v: Array, mode: Overlap) -> Result<Array> {
        let with_axis = |x: Array| if x.ndim() == 0 { x.insert_axis(0) } else { Ok(x) };
        let a = with_axis(a)?;
        let v = with_axis(v)?;
        let (longer, shorter) = if v.size() > a.size() { (v, a) } else { (a, v) };
        let backwards = crate::array::resolve_slice([None, None, Some(-1)], shorter.shape()[0])?;
        let reversed = shorter.view_with(|layout| layout.slice_axis(0, backwards))?;
        np::correlate(vm, &longer, &reversed, mode)
    }

    /// Slides the conjugate of `v` along `a` and sums the products at each position. The modes are `convolve`'s.
    ///
    /// >>> correlate([1, 2, 3], [1, 10])
    /// array([21, 32])
    #[signature("numpy.correlate(a, v, mode='valid')")]
    #[effects(Costly)]
    fn correlate(vm: &Vm, a: Array, v: Array, mode: Overlap) -> Result<Array> {
        let v = if v.dtype().is_complex() {
            np::apply(vm, &ufuncs::CONJUGATE, &[Operand::Array(v)])?.into_array(vm)?
        } else {
            v
        };
        np::correlate(vm, &a, &v, mode)
    }

    /// `interp` for real values without a period.
    #[signature("numpy._native.interp(x, xp, fp, left, right)")]
    fn interp(vm: &Vm, x: Array, xp: Array, fp: Array, left: Option<f64>, right: Option<f64>) -> Result<OrScalar> {
        np::interpolate(vm, &x, &xp, &fp, [left, right]).map(OrScalar)
    }

    /// Each element less the one before it along an axis, `n` times over. For bools, whether they differ.
    ///
    /// >>> np.diff([1, 4, 9])
    /// array([3, 5])
    #[signature("numpy.diff(a, n=1, axis=-1, prepend=None, append=None)")]
    fn diff(vm: &Vm, a: &Value, n: isize, axis: Axis, prepend: Option<Array>, append: Option<Array>) -> Result<Value> {
        if n == 0 {
            return Ok(a.clone());
        }
        let mut a = np::to_array(vm, a, None)?;
        ensure!(n > 0 && a.ndim() > 0, Value, "diff needs an array with an axis, and an order that is not negative");
        let axis = axis.of(&a)?;
        if prepend.is_some() || append.is_some() {
            let mut edge = Dims::from_slice(a.shape());
            edge[axis] = 1;
            let parts = [prepend, Some(a), append].into_iter().flatten();
            let parts = parts.map(|part| Ok(if part.ndim() == 0 { part.broadcast_to(&edge)? } else { part }));
            a = super::joining::join(vm, &parts.collect::<Result<Vec<_>>>()?, axis as isize)?;
        }
        let difference = if a.dtype() == DType::Bool { &ufuncs::NOT_EQUAL } else { &ufuncs::SUBTRACT };
        // Once the axis is empty, further differences change nothing.
        let order = (n as usize).min(a.shape()[axis].max(1));
        let mut result = Operand::Array(a);
        for _ in 0..order {
            vm.budget.step()?;
            let a = result.into_array(vm)?;
            let len = a.shape()[axis].saturating_sub(1);
            result =
                np::apply(vm, difference, &[a.narrow(axis, 1, len)?, a.narrow(axis, 0, len)?].map(Operand::Array))?;
        }
        Ok(result.into_value())
    }
);
