//! The products that are called in hot loops. The others are in `stdlib/numpy/`.

use super::prelude::*;

/// A result as a script gets it: in `out` if there is one, and as a scalar if it has no axes.
pub(super) fn deliver(vm: &Vm, result: Array, out: Option<Target>, casting: Casting) -> Result<Value> {
    let Some(Target(out)) = out else { return OrScalar(result).into_value(vm) };
    casting.check(result.dtype(), out.dtype(), "the result")?;
    Ok(store(vm, Operand::Array(result), Some(Target(out)))?.into_value())
}

fn times(vm: &Vm, a: &Array, b: &Array) -> Result<Operand> {
    np::apply(vm, &ufuncs::MULTIPLY, &[a.into(), b.into()])
}

fn flat(vm: &Vm, array: &Array) -> Result<Array> {
    if array.ndim() == 1 { Ok(array.clone()) } else { np::reshape(vm, array, &[array.size()]) }
}

/// Sums over the last axis of `a` and the given axis of `b`. The other axes of `a` come first.
fn contract(vm: &Vm, a: &Array, b: &Array, axis: usize) -> Result<Array> {
    if a.ndim() == 0 || b.ndim() == 0 {
        return times(vm, a, b)?.into_array(vm);
    }
    if b.ndim() <= 2 {
        return if axis == 0 { np::matmul(vm, a, b) } else { np::matmul(vm, a, &b.transpose()?) };
    }
    let (kept, summed) = a.shape().split_at(a.ndim() - 1);
    ensure!(
        summed[0] == b.shape()[axis],
        Value,
        "shapes {} and {} do not fit: the summed axes have sizes {} and {}",
        show_shape(a.shape()),
        show_shape(b.shape()),
        summed[0],
        b.shape()[axis]
    );
    // With its other axes as one, `b` is a matrix, and one product does all the sums.
    let b = b.move_axis(axis, 0)?;
    let kept_of_b = &b.shape()[1..];
    let matrix = np::reshape(vm, &b, &[summed[0], kept_of_b.iter().product()])?;
    let product = np::matmul(vm, a, &matrix)?;
    let layout = Layout::contiguous(product.dtype(), &[kept, kept_of_b].concat())?;
    Ok(product.with_layout(layout)?)
}

/// The cross product along the last axes, where a vector of length 2 has no third component.
fn cross_last_axes(vm: &Vm, a: &Array, b: &Array) -> Result<Array> {
    let dtype = a.dtype().promote(b.dtype());
    let ([.., a_len @ (2 | 3)], [.., b_len @ (2 | 3)]) = (a.shape(), b.shape()) else {
        bail!(
            Value,
            "cross takes vectors of length 2 or 3, not {} and {}",
            show_shape(a.shape()),
            show_shape(b.shape())
        )
    };
    let term = |i: usize, j: usize| {
        if i >= *a_len || j >= *b_len {
            return Ok(None);
        }
        times(vm, &a.select(a.ndim() - 1, i)?, &b.select(b.ndim() - 1, j)?).map(Some)
    };
    let component = |i, j| match (term(i, j)?, term(j, i)?) {
        (Some(plus), Some(minus)) => np::apply(vm, &ufuncs::SUBTRACT, &[plus, minus]),
        (None, Some(minus)) => np::apply(vm, &ufuncs::NEGATIVE, &[minus]),
        (plus, None) => Ok(plus.unwrap_or(Operand::Scalar(Scalar::zero(dtype)))),
    };
    let third = component(0, 1)?;
    if (*a_len, *b_len) == (2, 2) {
        return third.into_array(vm);
    }
    let result = Array::dirty(&vm.context, dtype, &[&third.layout().shape[..], &[3]].concat())?;
    for (at, values) in [component(1, 2)?, component(2, 0)?, third].into_iter().enumerate() {
        np::copy_into(vm, &result.select(result.ndim() - 1, at)?, values)?;
    }
    Ok(result)
}

builtins!(
    /// The matrix product `x1 @ x2`. Axes before the last two are a stack, and are broadcast.
    ///
    /// >>> matmul([[1, 2], [3, 4]], [1, 1])
    /// array([3, 7])
    #[signature("numpy.matmul(x1, x2, /, out=None, *, casting='same_kind', dtype=None)")]
    #[also("numpy.linalg.matmul")]
    fn matmul(
        vm: &Vm,
        x1: Array,
        x2: Array,
        out: Option<Target>,
        casting: Casting,
        dtype: Option<DType>,
    ) -> Result<Value> {
        let dtype = dtype.unwrap_or(x1.dtype().promote(x2.dtype()));
        for x in [&x1, &x2] {
            casting.check(x.dtype(), dtype, "an operand of matmul")?;
        }
        let product = np::matmul(vm, &np::cast(vm, &x1, dtype)?, &np::cast(vm, &x2, dtype)?)?;
        deliver(vm, product, out, casting)
    }

    /// Sums products over the last axis of `a` and the last but one of `b`, or its only one.
    /// A scalar just multiplies.
    ///
    /// >>> print(dot([1, 2, 3], [4, 5, 6]))
    /// 32
    #[signature("numpy.dot(a, b, out=None)")]
    #[also("numpy.ndarray.dot")]
    fn dot(vm: &Vm, a: Array, b: Array, out: Option<Target>) -> Result<Value> {
        let product = contract(vm, &a, &b, b.ndim().saturating_sub(2))?;
        if let Some(Target(out)) = &out {
            let is_fit = out.dtype() == product.dtype() && out.layout().is_c_contiguous();
            ensure!(is_fit, Value, "the out of dot must be C-contiguous, with dtype {}", product.dtype());
        }
        // NumPy's `dot` returns a scalar even where it also writes that to `out`.
        let is_scalar = product.ndim() == 0;
        let delivered = deliver(vm, product.clone(), out, Casting::No)?;
        if is_scalar { OrScalar(product).into_value(vm) } else { Ok(delivered) }
    }

    /// Sums products over the last axis of both.
    ///
    /// >>> inner([[1, 0], [1, 1]], [2, 3])
    /// array([2, 5])
    #[signature("numpy.inner(a, b, /)")]
    fn inner(vm: &Vm, a: Array, b: Array) -> Result<OrScalar> {
        contract(vm, &a, &b, b.ndim().saturating_sub(1)).map(OrScalar)
    }

    /// The sum of `conj(a) * b` over all elements, taken in C order.
    ///
    /// >>> print(vdot([1j, 2], [1j, 2]))
    /// (5+0j)
    #[signature("numpy.vdot(a, b, /)")]
    fn vdot(vm: &Vm, a: Array, b: Array) -> Result<OrScalar> {
        let a = if a.dtype().is_complex() {
            np::apply(vm, &ufuncs::CONJUGATE, &[(&a).into()])?.into_array(vm)?
        } else {
            a
        };
        np::matmul(vm, &flat(vm, &a)?, &flat(vm, &b)?).map(OrScalar)
    }

    /// The matrix of each element of `a` times each element of `b`.
    ///
    /// >>> outer([1, 2], [3, 4]).tolist()
    /// [[3, 4], [6, 8]]
    #[signature("numpy.outer(a, b, out=None)")]
    fn outer(vm: &Vm, a: Array, b: Array, out: Option<Target>) -> Result<Operand> {
        let operands = [Operand::Array(flat(vm, &a)?.insert_axis(1)?), Operand::Array(flat(vm, &b)?)];
        let options = np::Options { out: out.map(|out| out.0), ..Default::default() };
        np::apply_with(vm, &ufuncs::MULTIPLY, &operands, &options)
    }

    /// The cross product of vectors of length 3. One of length 2 lies in the plane, and two such give
    /// only the third component.
    ///
    /// >>> cross([1, 0, 0], [0, 1, 0])
    /// array([0, 0, 1])
    #[signature("numpy.cross(a, b, axisa=-1, axisb=-1, axisc=-1, axis=None)")]
    fn cross(vm: &Vm, a: Array, b: Array, axisa: Axis, axisb: Axis, axisc: Axis, axis: Option<Axis>) -> Result<Array> {
        let [axisa, axisb, axisc] = axis.map_or([axisa, axisb, axisc], |axis| [axis; 3]);
        ensure!(a.ndim() > 0 && b.ndim() > 0, Value, "cross takes vectors, not scalars");
        let axisa = axisa.of(&a)?;
        let axisb = axisb.of(&b)?;
        let product = match np::quick_cross(&a, &b).transpose()? {
            Some(product) => product,
            None => cross_last_axes(vm, &a.move_axis(axisa, a.ndim() - 1)?, &b.move_axis(axisb, b.ndim() - 1)?)?,
        };
        let is_planar = a.shape()[axisa] == 2 && b.shape()[axisb] == 2;
        if is_planar {
            return Ok(product);
        }
        let last = product.ndim() - 1;
        let axisc = axisc.of(&product)?;
        Ok(if axisc == last { product } else { product.move_axis(last, axisc)? })
    }

    /// The sum along a diagonal of two axes, `offset` above the main one.
    ///
    /// >>> print(trace([[1, 2], [3, 4]]))
    /// 5
    #[signature("numpy.trace(a, offset=0, axis1=0, axis2=1, dtype=None, out=None)")]
    #[also("numpy.ndarray.trace")]
    fn trace(
        vm: &Vm,
        a: Array,
        offset: isize,
        axis1: Axis,
        axis2: Axis,
        dtype: Option<DType>,
        out: Option<Target>,
    ) -> Result<Operand> {
        ensure!(a.ndim() >= 2, Value, "trace needs two axes, not shape {}", show_shape(a.shape()));
        let axes = rules::resolve_axes(&[axis1.0, axis2.0], a.ndim())?;
        let diagonal = a.view(a.layout().diagonal(offset, axes[0], axes[1]))?;
        let along_last =
            np::Reduction { axes: Some([-1][..].into()), dtype, out: out.map(|out| out.0), ..Default::default() };
        np::reduce(vm, &ufuncs::ADD, Operand::Array(diagonal), &along_last)
    }
);
