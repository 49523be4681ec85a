//! Reductions and scans. Those that skip NaN are in `stdlib/`.

use super::prelude::*;
use super::ufunc::mask;
use crate::ops::array::{Moment, Reduction, apply, reduce};

/// The options that every reduction has.
#[inline(always)]
fn over(vm: &Vm, axis: Option<Ints>, out: Option<Target>, keepdims: bool, r#where: &Value) -> Result<Reduction> {
    Ok(Reduction {
        axes: axis.map(|axis| axis.0),
        out: out.map(|out| out.0),
        keepdims,
        mask: mask(vm, r#where)?,
        ..Reduction::default()
    })
}

/// How many elements go into each result.
fn count(vm: &Vm, a: &Operand, options: &Reduction) -> Result<Operand> {
    let shape = a.shape();
    let count: usize = match &options.axes {
        None => shape.iter().product(),
        Some(axes) => rules::resolve_axes(axes, shape.len())?.iter().map(|&axis| shape[axis]).product(),
    };
    let Some(mask) = &options.mask else { return Ok(Operand::from(count as f64)) };
    let flags = Operand::Array(mask.clone().into_array(vm)?.broadcast_to(shape)?);
    let same_axes = Reduction { axes: options.axes.clone(), keepdims: options.keepdims, ..Reduction::default() };
    reduce(vm, &ufuncs::ADD, flags, &same_axes)
}

/// The sum of `a` divided by `count`, in the dtype of the sum.
fn average(vm: &Vm, a: Operand, count: Operand, options: &Reduction) -> Result<Operand> {
    let total = match options.out {
        Some(_) => reduce(vm, &ufuncs::ADD, a, &Reduction { out: None, ..options.clone() })?,
        None => reduce(vm, &ufuncs::ADD, a, options)?,
    };
    let dtype = total.dtype();
    // A count above 2,048 may not be exact in `float16`.
    let count = if dtype == DType::F16 { count.cast(vm, DType::F64)? } else { count };
    // Nor would a long span be, as a float.
    let count = if dtype.is_time() { count.cast(vm, DType::I64)? } else { count };
    apply(vm, &ufuncs::DIVIDE, &[total, count])?.cast(vm, dtype)
}

/// `count - ddof`, but not below 0.
fn degrees_of_freedom(vm: &Vm, count: Operand, ddof: f64) -> Result<Operand> {
    if let Operand::Weak(count) = &count {
        return Ok(Operand::from((ops::to_f64(vm, count)? - ddof).max(0.0)));
    }
    let difference = apply(vm, &ufuncs::SUBTRACT, &[count, ddof.into()])?;
    apply(vm, &ufuncs::MAXIMUM, &[difference, 0.0.into()])
}

fn variance(
    vm: &Vm,
    a: Array,
    dtype: Option<DType>,
    ddof: f64,
    mean: Option<Operand>,
    options: &Reduction,
) -> Result<Operand> {
    let dtype = if dtype.is_none() && !a.dtype().is_inexact() { Some(DType::F64) } else { dtype };
    let a = Operand::from(&a);
    let options = Reduction { dtype, out: None, ..options.clone() };
    let mean = match mean {
        Some(mean) => mean,
        None => {
            // The mean must broadcast against `a`, as that of all the elements does anyway.
            let kept = Reduction { keepdims: options.axes.is_some(), ..options.clone() };
            average(vm, a.clone(), count(vm, &a, &kept)?, &kept)?
        }
    };
    let freedom = degrees_of_freedom(vm, count(vm, &a, &options)?, ddof)?;
    let mut deviations = apply(vm, &ufuncs::SUBTRACT, &[a, mean])?;
    if let Some(mask) = &options.mask {
        // The square of a NaN that is left out would still spoil the gradient.
        deviations = ops::gradient::mask_gradient(vm, &deviations, mask)?;
    }
    let squares = if deviations.dtype().is_complex() {
        let deviations = deviations.into_array(vm)?;
        let square = |imaginary| apply(vm, &ufuncs::SQUARE, &[Operand::Array(deviations.complex_part(imaginary)?)]);
        apply(vm, &ufuncs::ADD, &[square(false)?, square(true)?])?
    } else {
        apply(vm, &ufuncs::SQUARE, &[deviations])?
    };
    average(vm, squares, freedom, &options)
}

/// An array and an axis of it. With no axis, that is the one axis of the flattened array.
pub(super) fn along(vm: &Vm, a: Array, axis: Option<Axis>) -> Result<(Array, usize)> {
    let needs_flattening = a.ndim() == 0 || (axis.is_none() && a.ndim() > 1);
    let a = if needs_flattening { np::reshape(vm, &a, &[a.size()])? } else { a };
    let axis = axis.unwrap_or(Axis(0)).of(&a)?;
    Ok((a, axis))
}

/// `argmax` or `argmin`.
fn position(
    vm: &Vm,
    a: Array,
    axis: Option<Axis>,
    out: Option<Target>,
    keepdims: bool,
    of_max: bool,
) -> Result<Operand> {
    let ndim = a.ndim();
    let (a, resolved) = along(vm, a, axis)?;
    let found = np::extreme_position(vm, &a, resolved, of_max)?;
    let was_flattened = axis.is_none() || ndim == 0;
    let found = if !keepdims {
        found
    } else if was_flattened {
        np::reshape(vm, &found, &Dims::from_elem(1, ndim))?
    } else {
        found.insert_axis(resolved)?
    };
    store(vm, Operand::result(vm, found)?, out)
}

fn running(
    vm: &Vm,
    ufunc: &'static Ufunc,
    a: Array,
    axis: Option<Axis>,
    dtype: Option<DType>,
    out: Option<Target>,
) -> Result<Operand> {
    let (a, axis) = along(vm, a, axis)?;
    let result = np::accumulate(vm, ufunc, &a, axis, dtype)?;
    store(vm, Operand::Array(result), out)
}

builtins!(
    /// The total of the elements, along some axes or all. Floats are added pairwise.
    ///
    /// >>> np.sum([[1, 2], [3, 4]], axis=0)
    /// array([4, 6])
    #[signature("numpy.sum(a, axis=None, dtype=None, out=None, keepdims=False, initial=..., where=True)")]
    #[also("numpy.ndarray.sum")]
    fn sum(
        vm: &Vm,
        a: Operand,
        axis: Option<Ints>,
        dtype: Option<DType>,
        out: Option<Target>,
        keepdims: bool,
        initial: Option<&Value>,
        r#where: &Value,
    ) -> Result<Operand> {
        let options = Reduction { dtype, initial: initial.cloned(), ..over(vm, axis, out, keepdims, r#where)? };
        reduce(vm, &ufuncs::ADD, a, &options)
    }

    /// The product of the elements, along some axes or all.
    ///
    /// >>> prod([2, 3, 4])
    /// np.int64(24)
    #[signature("numpy.prod(a, axis=None, dtype=None, out=None, keepdims=False, initial=..., where=True)")]
    #[also("numpy.ndarray.prod")]
    fn prod(
        vm: &Vm,
        a: Operand,
        axis: Option<Ints>,
        dtype: Option<DType>,
        out: Option<Target>,
        keepdims: bool,
        initial: Option<&Value>,
        r#where: &Value,
    ) -> Result<Operand> {
        let options = Reduction { dtype, initial: initial.cloned(), ..over(vm, axis, out, keepdims, r#where)? };
        reduce(vm, &ufuncs::MULTIPLY, a, &options)
    }

    /// The largest element, along some axes or all. A NaN wins.
    ///
    /// >>> np.max([[1, 5], [4, 2]], axis=1)
    /// array([5, 4])
    #[signature("numpy.max(a, axis=None, out=None, keepdims=False, initial=..., where=True)")]
    #[also("numpy.amax", "numpy.ndarray.max")]
    fn max(
        vm: &Vm,
        a: Operand,
        axis: Option<Ints>,
        out: Option<Target>,
        keepdims: bool,
        initial: Option<&Value>,
        r#where: &Value,
    ) -> Result<Operand> {
        let options = Reduction { initial: initial.cloned(), ..over(vm, axis, out, keepdims, r#where)? };
        reduce(vm, &ufuncs::MAXIMUM, a, &options)
    }

    /// The smallest element, along some axes or all. A NaN wins.
    ///
    /// >>> np.min([3, 1, 2])
    /// np.int64(1)
    #[signature("numpy.min(a, axis=None, out=None, keepdims=False, initial=..., where=True)")]
    #[also("numpy.amin", "numpy.ndarray.min")]
    fn min(
        vm: &Vm,
        a: Operand,
        axis: Option<Ints>,
        out: Option<Target>,
        keepdims: bool,
        initial: Option<&Value>,
        r#where: &Value,
    ) -> Result<Operand> {
        let options = Reduction { initial: initial.cloned(), ..over(vm, axis, out, keepdims, r#where)? };
        reduce(vm, &ufuncs::MINIMUM, a, &options)
    }

    /// Whether any element is true, along some axes or all.
    ///
    /// >>> np.any([0, 2])
    /// np.True_
    #[signature("numpy.any(a, axis=None, out=None, keepdims=False, *, where=True)")]
    #[also("numpy.ndarray.any")]
    fn any(
        vm: &Vm,
        a: Operand,
        axis: Option<Ints>,
        out: Option<Target>,
        keepdims: bool,
        r#where: &Value,
    ) -> Result<Operand> {
        reduce(vm, &ufuncs::LOGICAL_OR, a, &over(vm, axis, out, keepdims, r#where)?)
    }

    /// Whether every element is true, along some axes or all.
    ///
    /// >>> np.all([0, 2])
    /// np.False_
    #[signature("numpy.all(a, axis=None, out=None, keepdims=False, *, where=True)")]
    #[also("numpy.ndarray.all")]
    fn all(
        vm: &Vm,
        a: Operand,
        axis: Option<Ints>,
        out: Option<Target>,
        keepdims: bool,
        r#where: &Value,
    ) -> Result<Operand> {
        reduce(vm, &ufuncs::LOGICAL_AND, a, &over(vm, axis, out, keepdims, r#where)?)
    }

    /// How many elements are not zero, along some axes or all.
    ///
    /// >>> count_nonzero([0, 2, 3])
    /// np.int64(2)
    #[signature("numpy.count_nonzero(a, axis=None, *, keepdims=False)")]
    fn count_nonzero(vm: &Vm, a: Operand, axis: Option<Ints>, keepdims: bool) -> Result<Operand> {
        if let (Operand::Array(array), None, false) = (&a, &axis, keepdims)
            && let Some(count) = np::quick_count(array)?
        {
            return Ok(count);
        }
        reduce(vm, &ufuncs::ADD, a.cast(vm, DType::Bool)?, &over(vm, axis, None, keepdims, &Value::True)?)
    }

    /// The arithmetic mean, along some axes or all. Integers give `float64`.
    ///
    /// >>> mean([1, 2, 6])
    /// np.float64(3.0)
    #[signature("numpy.mean(a, axis=None, dtype=None, out=None, keepdims=False, *, where=True)")]
    #[also("numpy.ndarray.mean")]
    fn mean(
        vm: &Vm,
        a: Operand,
        axis: Option<Ints>,
        dtype: Option<DType>,
        out: Option<Target>,
        keepdims: bool,
        r#where: &Value,
    ) -> Result<Operand> {
        let has_no_options = matches!((&axis, dtype, &out, keepdims, r#where), (None, None, None, false, Value::True));
        if has_no_options
            && let Operand::Array(a) = &a
            && let Some(mean) = np::quick_moment(vm, a, Moment::Mean)?
        {
            return Ok(mean);
        }
        let result = dtype.unwrap_or(if a.dtype().is_exact() { DType::F64 } else { a.dtype() }).native();
        // Unless it is told a dtype, NumPy sums `float16` as `float32`.
        let summed_as = if dtype.is_none() && result == DType::F16 { DType::F32 } else { result };
        let options = Reduction { dtype: Some(summed_as), ..over(vm, axis, out, keepdims, r#where)? };
        let count = count(vm, &a, &options)?;
        options.store(vm, average(vm, a, count, &options)?.cast(vm, result)?)
    }

    /// The mean squared distance from the mean. The sum is divided by the count less `ddof`.
    ///
    /// >>> var([1, 2, 3], ddof=1)
    /// np.float64(1.0)
    #[signature(
        "numpy.var(a, axis=None, dtype=None, out=None, ddof=0, keepdims=False, \
         *, where=True, mean=None, correction=None)"
    )]
    #[also("numpy.ndarray.var")]
    fn var(
        vm: &Vm,
        a: Array,
        axis: Option<Ints>,
        dtype: Option<DType>,
        out: Option<Target>,
        ddof: f64,
        keepdims: bool,
        r#where: &Value,
        mean: Option<Operand>,
        correction: Option<f64>,
    ) -> Result<Operand> {
        ensure!(correction.is_none() || ddof == 0.0, Value, "ddof and correction are the same thing; give only one");
        let ddof = correction.unwrap_or(ddof);
        let has_no_options = matches!((&axis, dtype, &out, keepdims, r#where), (None, None, None, false, Value::True));
        if has_no_options
            && mean.is_none()
            && let Some(variance) = np::quick_moment(vm, &a, Moment::Variance { ddof })?
        {
            return Ok(variance);
        }
        let options = over(vm, axis, out, keepdims, r#where)?;
        options.store(vm, variance(vm, a, dtype, ddof, mean, &options)?)
    }

    /// The standard deviation: the square root of `var`.
    ///
    /// >>> std([1, 3])
    /// np.float64(1.0)
    #[signature(
        "numpy.std(a, axis=None, dtype=None, out=None, ddof=0, keepdims=False, \
         *, where=True, mean=None, correction=None)"
    )]
    #[also("numpy.ndarray.std")]
    fn deviation(
        vm: &Vm,
        a: Array,
        axis: Option<Ints>,
        dtype: Option<DType>,
        out: Option<Target>,
        ddof: f64,
        keepdims: bool,
        r#where: &Value,
        mean: Option<Operand>,
        correction: Option<f64>,
    ) -> Result<Operand> {
        let variance = var(vm, a, axis, dtype, None, ddof, keepdims, r#where, mean, correction)?;
        let dtype = variance.dtype();
        if let (Operand::Scalar(variance), None, true) = (&variance, &out, dtype.is_inexact())
            && let Some(root) = ufuncs::SQRT.loop_for(dtype)
        {
            return Ok(Operand::Scalar(root.on_scalars(&[*variance])));
        }
        let root = apply(vm, &ufuncs::SQRT, &[variance])?.cast(vm, dtype)?;
        store(vm, root, out)
    }

    /// The index of the first largest element or the first NaN, along an axis or in the flattened array.
    ///
    /// >>> argmax([1, 5, 5])
    /// np.int64(1)
    #[signature("numpy.argmax(a, axis=None, out=None, *, keepdims=False)")]
    #[also("numpy.ndarray.argmax")]
    fn argmax(vm: &Vm, a: Array, axis: Option<Axis>, out: Option<Target>, keepdims: bool) -> Result<Operand> {
        position(vm, a, axis, out, keepdims, true)
    }

    /// The index of the first smallest element or the first NaN, along an axis or in the flattened array.
    ///
    /// >>> argmin([[3, 1], [0, 2]], axis=1)
    /// array([1, 0])
    #[signature("numpy.argmin(a, axis=None, out=None, *, keepdims=False)")]
    #[also("numpy.ndarray.argmin")]
    fn argmin(vm: &Vm, a: Array, axis: Option<Axis>, out: Option<Target>, keepdims: bool) -> Result<Operand> {
        position(vm, a, axis, out, keepdims, false)
    }

    /// The running total along an axis, or of the flattened array.
    ///
    /// >>> cumsum([1, 2, 3])
    /// array([1, 3, 6])
    #[signature("numpy.cumsum(a, axis=None, dtype=None, out=None)")]
    #[also("numpy.ndarray.cumsum")]
    fn cumsum(vm: &Vm, a: Array, axis: Option<Axis>, dtype: Option<DType>, out: Option<Target>) -> Result<Operand> {
        running(vm, &ufuncs::ADD, a, axis, dtype, out)
    }

    /// The running product along an axis, or of the flattened array.
    ///
    /// >>> cumprod([1, 2, 3])
    /// array([1, 2, 6])
    #[signature("numpy.cumprod(a, axis=None, dtype=None, out=None)")]
    #[also("numpy.ndarray.cumprod")]
    fn cumprod(vm: &Vm, a: Array, axis: Option<Axis>, dtype: Option<DType>, out: Option<Target>) -> Result<Operand> {
        running(vm, &ufuncs::MULTIPLY, a, axis, dtype, out)
    }
);
