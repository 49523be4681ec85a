//! The products that are called in hot loops. The others are in `stdlib/numpy/`.

use num_bigint::Sign;

use super::prelude::*;
use crate::array::rules::{Decomposition, OnFailure};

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

/// The array as a stack of matrices, from three lists that hold each axis once. Those of the batch stay apart, and
/// those of the rows and of the columns each become one.
pub(super) fn as_matrices(vm: &Vm, array: &Array, [batch, rows, columns]: [&[usize]; 3]) -> Result<Array> {
    let size = |axis: &usize| array.shape()[*axis];
    let order: Dims = batch.iter().chain(rows).chain(columns).copied().collect();
    let sides = [rows, columns].map(|axes| axes.iter().map(size).product());
    let shape: Dims = batch.iter().map(size).chain(sides).collect();
    let arranged = array.layout().permuted(&order);
    match arranged.reshaped(&shape) {
        Some(layout) => Ok(array.view(layout)?),
        None => np::reshape(vm, &array.view(arranged)?, &shape),
    }
}

/// The axes of each operand that `tensordot` sums over.
fn summed_axes(vm: &Vm, axes: &Value, [a, b]: [&Array; 2]) -> Result<[Dims; 2]> {
    let is_pair = !matches!(axes, Value::Array(count) if count.ndim() == 0) && ops::try_index(vm, axes)?.is_none();
    if is_pair {
        let [in_a, in_b] = &vm.collect(axes)?[..] else { bail!(Value, "axes must be a count, or two lists of axes") };
        return Ok([Ints::from_arg(vm, in_a)?.axes(a.ndim())?, Ints::from_arg(vm, in_b)?.axes(b.ndim())?]);
    }
    let count = ops::to_index(vm, axes)?.max(0) as usize;
    ensure!(count <= a.ndim().min(b.ndim()), Index, "an operand has fewer than {count} axes to sum over");
    Ok([(a.ndim() - count..a.ndim()).collect(), (0..count).collect()])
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

    /// Sums products over pairs of axes: the last `axes` of `a` with the first of `b`, or two lists of axes.
    ///
    /// >>> tensordot(ones((2, 3, 4)), ones((3, 4, 5))).shape
    /// (2, 5)
    #[signature("numpy.tensordot(a, b, axes=2)")]
    fn tensordot(vm: &Vm, a: Array, b: Array, axes: &Value) -> Result<Array> {
        let [in_a, in_b] = summed_axes(vm, axes, [&a, &b])?;
        let sizes = |array: &Array, axes: &[usize]| axes.iter().map(|&axis| array.shape()[axis]).collect::<Dims>();
        ensure!(
            sizes(&a, &in_a) == sizes(&b, &in_b),
            Value,
            "the summed axes have sizes {} in a but {} in b",
            show_shape(&sizes(&a, &in_a)),
            show_shape(&sizes(&b, &in_b))
        );
        let others =
            |array: &Array, axes: &[usize]| (0..array.ndim()).filter(|axis| !axes.contains(axis)).collect::<Dims>();
        let rows = others(&a, &in_a);
        let columns = others(&b, &in_b);
        let product =
            np::matmul(vm, &as_matrices(vm, &a, [&[], &rows, &in_a])?, &as_matrices(vm, &b, [&[], &in_b, &columns])?)?;
        let shape: Dims = sizes(&a, &rows).into_iter().chain(sizes(&b, &columns)).collect();
        let layout = Layout::contiguous(product.dtype(), &shape)?;
        Ok(product.with_layout(layout)?)
    }

    /// Each square matrix multiplied by itself `n` times. A negative `n` takes powers of the inverse.
    ///
    /// >>> linalg.matrix_power([[1, 1], [1, 0]], 10).tolist()
    /// [[89, 55], [55, 34]]
    #[signature("numpy.linalg.matrix_power(a, n)")]
    fn matrix_power(vm: &Vm, a: Array, n: &Value) -> Result<Array> {
        let is_square = matches!(a.shape(), [.., rows, columns] if rows == columns);
        ensure!(is_square, LinAlg, "expected square matrices, not shape {}", show_shape(a.shape()));
        let n = ops::to_bigint(vm, n)?;
        let mut square = match n.sign() {
            Sign::Minus => np::decompose(vm, Decomposition::Inverse, &a, OnFailure::Raise)?.swap_remove(0),
            _ => a.clone(),
        };
        let mut power: Option<Array> = None;
        for bit in 0..n.bits() {
            vm.budget.step()?;
            if bit > 0 {
                square = np::matmul(vm, &square, &square)?;
            }
            if n.magnitude().bit(bit) {
                power = Some(power.map_or_else(|| Ok(square.clone()), |power| np::matmul(vm, &power, &square))?);
            }
        }
        if let Some(power) = power {
            return Ok(power);
        }
        let identity = Array::allocate(&vm.context, a.layout().dense_like(a.dtype(), Order::Keep)?, true)?;
        np::assign(vm, &identity.view(identity.layout().diagonal(0, a.ndim() - 2, a.ndim() - 1))?, Value::Int(1))?;
        Ok(identity)
    }
);
