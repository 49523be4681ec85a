//! Fourier transforms along one axis. Those over several are in `stdlib/numpy/fft.arr`.

use super::prelude::*;
use super::products::deliver;
use crate::array::rules::Transform;

fn along_axis(
    vm: &Vm,
    transform: Transform,
    a: &Array,
    n: Option<isize>,
    axis: Axis,
    norm: Option<&Value>,
    out: Option<Target>,
) -> Result<Value> {
    // Without `n`, NumPy looks the axis up in the shape, which fails with a plain `IndexError`.
    let has_axis = rules::resolve_axis(axis.0, a.ndim()).is_ok();
    ensure!(has_axis || n.is_some(), Index, "an array of shape {} has no axis {}", show_shape(a.shape()), axis.0);
    let axis = axis.of(a)?;
    let points = match (n, a.shape()[axis]) {
        (Some(n), _) => n.max(0) as usize,
        // An even number of real samples has `points / 2 + 1` frequencies.
        (None, len) if transform == Transform::RealInverse => 2 * len.saturating_sub(1),
        (None, len) => len,
    };
    let scale = match (norm.map_or(Some("backward"), Value::as_str), transform.is_inverse()) {
        (Some("backward"), false) | (Some("forward"), true) => 1.0,
        (Some("backward"), true) | (Some("forward"), false) => (points as f64).recip(),
        (Some("ortho"), _) => (points as f64).sqrt().recip(),
        _ => bail!(Value, "norm must be 'backward', 'ortho' or 'forward'"),
    };
    deliver(vm, np::fourier(vm, transform, a, axis, points, scale)?, out, Casting::SameKind)
}

fn rolled_by_half(vm: &Vm, x: &Array, axes: Option<Ints>, direction: isize) -> Result<Array> {
    let Ints(axes) = axes.unwrap_or_else(|| Ints((0..x.ndim() as isize).collect()));
    // `rolled` refuses an axis that the array lacks.
    let half = |axis| Axis(axis).of(x).map_or(0, |axis| x.shape()[axis] as isize / 2);
    super::rearranging::rolled(vm, x, axes.into_iter().map(|axis| (direction * half(axis), axis)))
}

builtins!(
    /// The discrete Fourier transform along an axis, which is first cut or padded with zeros to `n` points.
    ///
    /// >>> np.fft.fft([1, 1, 1, 1]).real
    /// array([4., 0., 0., 0.])
    #[signature("numpy.fft.fft(a, n=None, axis=-1, norm=None, out=None)")]
    fn fft(
        vm: &Vm,
        a: Array,
        n: Option<isize>,
        axis: Axis,
        norm: Option<&Value>,
        out: Option<Target>,
    ) -> Result<Value> {
        along_axis(vm, Transform::Forward, &a, n, axis, norm, out)
    }

    /// Undoes `fft`.
    ///
    /// >>> np.fft.ifft([4, 0, 0, 0]).real
    /// array([1., 1., 1., 1.])
    #[signature("numpy.fft.ifft(a, n=None, axis=-1, norm=None, out=None)")]
    fn ifft(
        vm: &Vm,
        a: Array,
        n: Option<isize>,
        axis: Axis,
        norm: Option<&Value>,
        out: Option<Target>,
    ) -> Result<Value> {
        along_axis(vm, Transform::Inverse, &a, n, axis, norm, out)
    }

    /// The Fourier transform of real samples, without the negative frequencies, which mirror the others.
    ///
    /// >>> np.fft.rfft([1, 0, 1, 0]).real
    /// array([2., 0., 2.])
    #[signature("numpy.fft.rfft(a, n=None, axis=-1, norm=None, out=None)")]
    fn rfft(
        vm: &Vm,
        a: Array,
        n: Option<isize>,
        axis: Axis,
        norm: Option<&Value>,
        out: Option<Target>,
    ) -> Result<Value> {
        along_axis(vm, Transform::RealForward, &a, n, axis, norm, out)
    }

    /// Undoes `rfft`. Give `n` to get an odd number of samples back.
    ///
    /// >>> np.fft.irfft([4, 0, 0])
    /// array([1., 1., 1., 1.])
    #[signature("numpy.fft.irfft(a, n=None, axis=-1, norm=None, out=None)")]
    fn irfft(
        vm: &Vm,
        a: Array,
        n: Option<isize>,
        axis: Axis,
        norm: Option<&Value>,
        out: Option<Target>,
    ) -> Result<Value> {
        along_axis(vm, Transform::RealInverse, &a, n, axis, norm, out)
    }

    /// Rolls each of `axes`, or all, so that frequency zero is in the middle.
    ///
    /// >>> fft.fftshift([0, 1, -2, -1])
    /// array([-2, -1,  0,  1])
    #[signature("numpy.fft.fftshift(x, axes=None)")]
    fn fftshift(vm: &Vm, x: Array, axes: Option<Ints>) -> Result<Array> {
        rolled_by_half(vm, &x, axes, 1)
    }

    /// Undoes `fftshift`.
    ///
    /// >>> fft.ifftshift([-1, 0, 1])
    /// array([ 0,  1, -1])
    #[signature("numpy.fft.ifftshift(x, axes=None)")]
    fn ifftshift(vm: &Vm, x: Array, axes: Option<Ints>) -> Result<Array> {
        rolled_by_half(vm, &x, axes, -1)
    }
);
