//! New arrays.

use super::prelude::*;
use crate::array::{Element, MAX_DIMS, per_axis};
use crate::syntax::operator::BinaryOp;

/// With no elements to go by, text of no given width has one character.
#[inline]
fn never_empty(dtype: DType) -> DType {
    if dtype == DType::TEXT { DType::text(1) } else { dtype }
}

#[inline]
fn new_layout(dtype: DType, shape: &[usize], order: Option<Order>) -> Result<Layout> {
    let dtype = never_empty(dtype);
    Ok(match order.unwrap_or(Order::C) {
        Order::C => Layout::contiguous(dtype, shape)?,
        Order::Fortran => Layout::dense(dtype, shape, (0..shape.len()).rev())?,
        _ => bail!(Value, "the order of a new array must be 'C' or 'F'"),
    })
}

/// The model's order of axes carries over only to a shape with as many axes.
fn layout_like(model: &Operand, dtype: Option<DType>, order: Option<Order>, shape: Option<Shape>) -> Result<Layout> {
    let layout = model.layout();
    let dtype = never_empty(dtype.unwrap_or(model.dtype()));
    let axes = layout.axis_order(order.unwrap_or(Order::Keep));
    match shape {
        None => Ok(Layout::dense(dtype, &layout.shape, axes.into_iter())?),
        Some(Shape(shape)) if shape.len() == layout.ndim() => Ok(Layout::dense(dtype, &shape, axes.into_iter())?),
        Some(Shape(shape)) => new_layout(dtype, &shape, order.filter(|&order| order == Order::Fortran)),
    }
}

fn filled(vm: &Vm, layout: Layout, value: &Value) -> Result<Array> {
    let array = Array::allocate(&vm.context, layout, false)?;
    // Floats and NumPy's scalars are cast as an array would be, so NaN is no error in an integer array.
    let scalar = match value {
        Value::Float(x) => Some(Scalar::new(x.get())),
        _ => value.as_scalar(),
    };
    match scalar {
        Some(scalar) => np::copy_into(vm, &array, Operand::Scalar(scalar))?,
        None => np::assign(vm, &array, value.clone())?,
    }
    Ok(array)
}

fn has_order(array: &Array, order: Order) -> bool {
    let layout = array.layout();
    match order {
        Order::C => layout.is_c_contiguous(),
        Order::Fortran => layout.is_f_contiguous(),
        Order::Any | Order::Keep => true,
    }
}

/// With `copy` absent, it copies only if it must.
pub(super) fn converted(
    vm: &Vm,
    value: &Value,
    dtype: Option<DType>,
    order: Option<Order>,
    copy: Option<bool>,
) -> Result<Array> {
    let (array, is_new) = match value {
        Value::Array(array) if !array.is_scalar() => (array.clone(), false),
        Value::Instance(_) if let Some(array) = np::offered_array(vm, value)? => (array, false),
        other => (np::to_array(vm, other, dtype)?, true),
    };
    let dtype = np::filled_in(vm, dtype.unwrap_or(array.dtype()), &array)?;
    let order = order.unwrap_or(Order::Keep);
    let fits = dtype == array.dtype() && has_order(&array, order);
    ensure!(copy != Some(false) || (fits && !is_new), Value, "copy=False cannot be met: this array must be copied");
    let owes_copy = copy == Some(true) && !is_new;
    if fits && !owes_copy { Ok(array) } else { np::convert(vm, &array, dtype, order) }
}

#[inline]
fn converted_on(
    vm: &Vm,
    value: &Value,
    dtype: Option<DType>,
    order: Option<Order>,
    copy: Option<bool>,
    device: Option<Device>,
) -> Result<Array> {
    let moves = matches!((value, device), (Value::Array(array), Some(device)) if Device::of(array) != device);
    ensure!(!(moves && copy == Some(false)), Value, "copy=False cannot be met: this array is on another device");
    // The move is a copy already.
    np::made_on(vm, device, || converted(vm, value, dtype, order, copy.filter(|_| !moves)))
}

fn with_leading_axes(array: Array, ndim: usize) -> Result<Array> {
    // One axis too many is enough for the view to be refused, however large `ndim` is.
    let missing = ndim.min(MAX_DIMS + 1).saturating_sub(array.ndim());
    if missing == 0 {
        return Ok(array);
    }
    Ok(array.view_with(|layout| {
        for _ in 0..missing {
            layout.insert_axis(0);
        }
    })?)
}

/// `first + i * (second - first)` for each `i`, in the arithmetic of `T`.
fn progression<T: Element>(
    vm: &Vm,
    len: usize,
    [first, second]: [Scalar; 2],
    item: impl Fn(T, T, i64) -> T + Sync + Copy,
) -> Result<Array> {
    let first = first.get::<T>();
    let second = second.get::<T>();
    let result = np::generate(vm, len, move |index| item(first, second, index as i64))?;
    if len < 2 {
        return Ok(result);
    }
    // As in NumPy, the second element is exact, where `first + (second - first)` might round.
    Ok(result.filled(|result| result.set(1, Scalar::new(second)))?)
}

/// How many elements `arange` makes. The arithmetic is Python's, so the difference of two integers is exact.
fn arange_len(vm: &Vm, start: &Value, stop: &Value, step: &Value) -> Result<usize> {
    let span = ops::binary(vm, BinaryOp::Subtract, stop, start)?;
    let steps = ops::to_f64(vm, &ops::binary(vm, BinaryOp::Divide, &span, step)?)?;
    ensure!(steps < isize::MAX as f64, Value, "arange() cannot make this many elements");
    // The cast makes a negative count 0.
    Ok(steps.ceil() as usize)
}

fn stepped(vm: &Vm, bounds: [&Value; 3], dtype: Option<DType>) -> Result<Array> {
    let [start, stop, step] = bounds;
    if super::times::are_times(vm, &bounds, dtype) {
        return super::times::arange(vm, bounds, dtype);
    }
    let promoted = |common: DType, bound: &Value| match bound {
        Value::Int(_) => Ok(common),
        Value::Float(_) => Ok(common.promote(DType::F64)),
        _ => np::to_array(vm, bound, None).map(|bound| common.promote(bound.dtype())),
    };
    let inferred = bounds.into_iter().try_fold(DType::I64, promoted)?;
    let dtype = dtype.unwrap_or(inferred);
    let has_complex_bound = bounds.iter().any(|bound| matches!(bound, Value::Complex(_)));
    ensure!(!(dtype.is_complex() && has_complex_bound), Type, "arange() takes real bounds");
    let len = arange_len(vm, start, stop, step)?;
    ensure!(dtype != DType::Bool || len <= 2, Type, "arange() of bool can have at most two elements");
    // A value that is no element is not converted, since it may not fit the dtype.
    let second = if len > 1 { ops::binary(vm, BinaryOp::Add, start, step)? } else { start.clone() };
    let seeds = if len == 0 {
        [Scalar::zero(dtype); 2]
    } else {
        [np::to_scalar(vm, start, dtype)?, np::to_scalar(vm, &second, dtype)?]
    };
    let result = match dtype.native().real() {
        // Narrow indices put more lanes in a register.
        DType::F16 | DType::F32 if i32::try_from(len).is_ok() => {
            progression::<f32>(vm, len, seeds, |a, b, i| a + i as i32 as f32 * (b - a))
        }
        DType::F16 | DType::F32 => progression::<f32>(vm, len, seeds, |a, b, i| a + i as f32 * (b - a)),
        DType::F64 => progression::<f64>(vm, len, seeds, |a, b, i| a + i as f64 * (b - a)),
        DType::I32 => {
            progression::<i32>(vm, len, seeds, |a, b, i| a.wrapping_add((i as i32).wrapping_mul(b.wrapping_sub(a))))
        }
        _ => progression::<i64>(vm, len, seeds, |a, b, i| a.wrapping_add(i.wrapping_mul(b.wrapping_sub(a)))),
    };
    np::cast(vm, &result?, dtype)
}

builtins!(
    /// A new array from a number, an array, or sequences of them that are nested to the same depth.
    ///
    /// >>> array([[1, 2], [3, 4.5]])
    /// array([[1. , 2. ],
    ///        [3. , 4.5]])
    #[signature("numpy.array(object, dtype=None, *, copy=True, order='K', ndmin=0, device=None)")]
    fn array(
        vm: &Vm,
        object: &Value,
        dtype: Option<DType>,
        copy: Option<bool>,
        order: Option<Order>,
        ndmin: isize,
        device: Option<Device>,
    ) -> Result<Array> {
        with_leading_axes(converted_on(vm, object, dtype, order, copy, device)?, ndmin.max(0) as usize)
    }

    /// The value as an array. An array that already fits is returned itself.
    ///
    /// >>> a = arange(3); asarray(a) is a
    /// True
    #[signature("numpy.asarray(a, dtype=None, order=None, *, copy=None, device=None)")]
    #[also("numpy.ndarray.__array__")]
    fn asarray(
        vm: &Vm,
        a: &Value,
        dtype: Option<DType>,
        order: Option<Order>,
        copy: Option<bool>,
        device: Option<Device>,
    ) -> Result<Array> {
        converted_on(vm, a, dtype, order, copy, device)
    }

    /// As `asarray`, but a matrix stays one.
    ///
    /// >>> asanyarray(matrix([1, 2]))
    /// matrix([[1, 2]])
    #[signature("numpy.asanyarray(a, dtype=None, order=None, *, copy=None, device=None)")]
    fn asanyarray(
        vm: &Vm,
        a: &Value,
        dtype: Option<DType>,
        order: Option<Order>,
        copy: Option<bool>,
        device: Option<Device>,
    ) -> Result<Array> {
        converted_on(vm, a, dtype, order, copy, device)
    }

    /// The value as an array in C order, with at least one axis.
    ///
    /// >>> ascontiguousarray(eye(2).T).strides
    /// (16, 8)
    #[signature("numpy.ascontiguousarray(a, dtype=None)")]
    fn ascontiguousarray(vm: &Vm, a: &Value, dtype: Option<DType>) -> Result<Array> {
        with_leading_axes(converted(vm, a, dtype, Some(Order::C), None)?, 1)
    }

    /// The value as an array in Fortran order, with at least one axis.
    ///
    /// >>> asfortranarray(eye(2)).strides
    /// (8, 16)
    #[signature("numpy.asfortranarray(a, dtype=None)")]
    fn asfortranarray(vm: &Vm, a: &Value, dtype: Option<DType>) -> Result<Array> {
        with_leading_axes(converted(vm, a, dtype, Some(Order::Fortran), None)?, 1)
    }

    /// A new array with the same elements.
    ///
    /// >>> copy([1, 2])
    /// array([1, 2])
    #[signature("numpy.copy(a, order='K')")]
    fn copy(vm: &Vm, a: &Value, order: Option<Order>) -> Result<Array> {
        converted(vm, a, None, order, Some(true))
    }

    /// A new array of zeros. `empty` is the same, since Arr never shows stale memory.
    ///
    /// >>> zeros(2, dtype=int)
    /// array([0, 0])
    #[signature("numpy.zeros(shape, dtype=None, order='C', *, device=None)")]
    #[also("numpy.empty", "numpy.ndarray.__new__")]
    fn zeros(
        vm: &Vm,
        shape: Shape,
        dtype: Option<DType>,
        order: Option<Order>,
        device: Option<Device>,
    ) -> Result<Array> {
        np::made_on(vm, device, || np::zeros(vm, new_layout(dtype.unwrap_or(DType::F64), &shape.0, order)?))
    }

    /// A new array of ones.
    ///
    /// >>> ones((1, 2))
    /// array([[1., 1.]])
    #[signature("numpy.ones(shape, dtype=None, order='C', *, device=None)")]
    fn ones(
        vm: &Vm,
        shape: Shape,
        dtype: Option<DType>,
        order: Option<Order>,
        device: Option<Device>,
    ) -> Result<Array> {
        np::made_on(vm, device, || {
            filled(vm, new_layout(dtype.unwrap_or(DType::F64), &shape.0, order)?, &Value::Int(1))
        })
    }

    /// A new array in which `fill_value` is repeated.
    ///
    /// >>> full(3, 7)
    /// array([7, 7, 7])
    #[signature("numpy.full(shape, fill_value, dtype=None, order='C', *, device=None)")]
    fn full(
        vm: &Vm,
        shape: Shape,
        fill_value: &Value,
        dtype: Option<DType>,
        order: Option<Order>,
        device: Option<Device>,
    ) -> Result<Array> {
        let dtype = match dtype {
            Some(dtype) if !(dtype.is_time() && dtype.is_open()) => dtype,
            _ => np::to_array(vm, fill_value, dtype)?.dtype(),
        };
        np::made_on(vm, device, || filled(vm, new_layout(dtype, &shape.0, order)?, fill_value))
    }

    /// Zeros with the shape, dtype and axis order of `a`.
    ///
    /// >>> zeros_like([1, 2])
    /// array([0, 0])
    #[signature("numpy.zeros_like(a, dtype=None, order='K', *, shape=None, device=None)")]
    #[also("numpy.empty_like")]
    fn zeros_like(
        vm: &Vm,
        a: Operand,
        dtype: Option<DType>,
        order: Option<Order>,
        shape: Option<Shape>,
        device: Option<Device>,
    ) -> Result<Array> {
        np::made_on(vm, device, || np::zeros(vm, layout_like(&a, dtype, order, shape)?))
    }

    /// Ones with the shape, dtype and axis order of `a`.
    ///
    /// >>> ones_like([1.5, 2])
    /// array([1., 1.])
    #[signature("numpy.ones_like(a, dtype=None, order='K', *, shape=None, device=None)")]
    fn ones_like(
        vm: &Vm,
        a: Operand,
        dtype: Option<DType>,
        order: Option<Order>,
        shape: Option<Shape>,
        device: Option<Device>,
    ) -> Result<Array> {
        np::made_on(vm, device, || filled(vm, layout_like(&a, dtype, order, shape)?, &Value::Int(1)))
    }

    /// `fill_value` repeated in the shape, dtype and axis order of `a`.
    ///
    /// >>> full_like([1, 2], 2.9)
    /// array([2, 2])
    #[signature("numpy.full_like(a, fill_value, dtype=None, order='K', *, shape=None, device=None)")]
    fn full_like(
        vm: &Vm,
        a: Operand,
        fill_value: &Value,
        dtype: Option<DType>,
        order: Option<Order>,
        shape: Option<Shape>,
        device: Option<Device>,
    ) -> Result<Array> {
        np::made_on(vm, device, || filled(vm, layout_like(&a, dtype, order, shape)?, fill_value))
    }

    /// A matrix of zeros with ones on the diagonal that is `k` above the main one.
    ///
    /// >>> eye(2, 3, k=1, dtype=int).tolist()
    /// [[0, 1, 0], [0, 0, 1]]
    #[signature("numpy.eye(N, M=None, k=0, dtype=None, order='C', *, device=None)")]
    fn eye(
        vm: &Vm,
        n: usize,
        m: Option<usize>,
        k: isize,
        dtype: Option<DType>,
        order: Option<Order>,
        device: Option<Device>,
    ) -> Result<Array> {
        let columns = m.unwrap_or(n);
        let matrix = zeros(vm, Shape(per_axis(&[n, columns])), dtype, order, device)?;
        matrix.filled(|matrix| {
            let one = np::to_scalar(vm, &Value::Int(1), matrix.dtype())?;
            let steps = &matrix.layout().strides;
            let first_row = k.min(0).unsigned_abs();
            let first_column = k.max(0) as usize;
            for (row, column) in (first_row..n).zip(first_column..columns) {
                matrix.set(row * steps[0] as usize + column * steps[1] as usize, one)?;
            }
            Ok(())
        })
    }

    /// Evenly spaced numbers from `start` up to, but without, `stop`. One argument is the stop.
    ///
    /// >>> arange(1, 2, 0.25)
    /// array([1.  , 1.25, 1.5 , 1.75])
    #[signature("numpy.arange(start=None, stop=None, step=None, dtype=None, *, device=None)")]
    fn arange(
        vm: &Vm,
        start: Option<&Value>,
        stop: Option<&Value>,
        step: Option<&Value>,
        dtype: Option<DType>,
        device: Option<Device>,
    ) -> Result<Array> {
        let (start, stop) = match (start, stop) {
            (Some(start), Some(stop)) => (start, stop),
            (Some(stop), None) | (None, Some(stop)) => (&Value::Int(0), stop),
            (None, None) => bail!(Type, "arange() needs a stop"),
        };
        np::made_on(vm, device, || stepped(vm, [start, stop, step.unwrap_or(&Value::Int(1))], dtype))
    }
);
