//! The reduce and scan primitives.

use super::opaque::{opaque_result, values};
use super::{Operand, apply, copy_into, to_element};
use crate::array::rules::{Typing, accumulator_dtype, reduced_layout, resolve_axes, resolve_axis};
use crate::array::{Array, Casting, DType, Dims, Layout, Order, Scalar, Strides, Wide, per_axis, show_shape};
use crate::budget::{bail, ensure};
use crate::kernels::elementwise::{self, Reducer, SMALL};
use crate::kernels::mask;
use crate::kernels::parallel::TASK;
use crate::kernels::ufuncs::{self, Ufunc};
use crate::ops::gradient::{has_rule, record};
use crate::runtime::{Result, Value, Vm};

/// The keyword arguments of a reduction. By default it takes all axes.
#[derive(Clone, Default)]
pub struct Reduction {
    pub axes: Option<Strides>,
    pub dtype: Option<DType>,
    pub out: Option<Array>,
    pub keepdims: bool,
    pub initial: Option<Value>,
    /// `where=`.
    pub mask: Option<Operand>,
}

impl Reduction {
    /// The axes to reduce in an array of `ndim` dimensions. One with none accepts axis 0 or -1.
    pub fn resolve_axes(&self, ndim: usize) -> Result<Dims> {
        Ok(match self.axes.as_deref() {
            None => (0..ndim).collect(),
            Some([0 | -1]) if ndim == 0 => Dims::new(),
            Some(axes) => resolve_axes(axes, ndim)?,
        })
    }

    /// Gives a result the shape and the place that were asked for. In `result`, `axes` have size 1.
    pub fn deliver(&self, vm: &Vm, result: Array, axes: &[usize]) -> Result<Operand> {
        let mut layout = result.layout().clone();
        (0..layout.ndim())
            .rev()
            .filter(|axis| !self.keepdims && axes.contains(axis))
            .for_each(|axis| layout.select(axis, 0));
        self.store(vm, Operand::result(result.with_layout(layout)?)?)
    }

    /// Copies a finished result to `out`, if there is one.
    pub fn store(&self, vm: &Vm, result: Operand) -> Result<Operand> {
        let Some(out) = &self.out else { return Ok(result) };
        let shape = &result.layout().shape;
        ensure!(
            out.shape() == &shape[..],
            Value,
            "out has shape {}, but the result has shape {}",
            show_shape(out.shape()),
            show_shape(shape)
        );
        copy_into(vm, out, &result).map(|()| out.into())
    }
}

/// The loop that reduces or accumulates elements of `input`.
fn reducer(ufunc: &Ufunc, input: DType, wanted: Option<DType>) -> Result<Reducer> {
    ensure!(
        ufunc.arity == 2 && ufunc.second.is_none(),
        Value,
        "{} cannot reduce: that takes two inputs and one output",
        ufunc.name
    );
    let widens = ufunc.is(&ufuncs::ADD) || ufunc.is(&ufuncs::MULTIPLY);
    let dtype = wanted.unwrap_or(if widens { accumulator_dtype(input) } else { input });
    let found = ufunc.loop_for(dtype).map_or_else(|| ufunc.choose(&[dtype.into(); 2], None, Casting::SameKind), Ok)?;
    let dtype = found.signature.output;
    let is_closed = found.signature.inputs[..2] == [dtype; 2]
        && (ufunc.typing == Typing::Logical || wanted.is_none_or(|wanted| wanted == dtype));
    ensure!(is_closed, Type, "{} cannot reduce {input}", ufunc.name);
    Ok(Reducer {
        dtype,
        combine: found.kernel,
        rows: ufunc.fold.and_then(|fold| fold.rows(dtype)),
        is_reorderable: ufunc.is_reorderable,
    })
}

pub fn reduce(vm: &Vm, ufunc: &'static Ufunc, input: Operand, options: &Reduction) -> Result<Operand> {
    let wanted = options.dtype.or_else(|| {
        options.out.as_ref().map(|out| out.dtype().promote(input.dtype())).filter(|_| ufunc.typing != Typing::Logical)
    });
    let mut reducer = reducer(ufunc, input.dtype(), wanted)?;
    if let (Operand::Array(array), Reduction { out: None, initial: None, mask: None, .. }) = (&input, options)
        && let Some(result) = reduce_directly(ufunc, &reducer, array, options)?
    {
        return Ok(result);
    }
    let dtype = reducer.dtype;
    let layout = input.layout().into_owned();
    let axes = options.resolve_axes(layout.ndim())?;
    ensure!(
        ufunc.is_reorderable || axes.len() <= 1,
        Value,
        "{} depends on the order, so it can reduce only one axis",
        ufunc.name
    );
    let initial = options.initial.as_ref().map(|initial| to_element(vm, initial, dtype)).transpose()?;
    let identity = ufunc.identity.map(|identity| Operand::Scalar(Scalar::from_wide(dtype, Wide::Float(identity))));
    let mut input = input.cast(vm, dtype)?;
    if let Some(mask) = &options.mask {
        ensure!(mask.dtype() == DType::Bool, Type, "where= takes bool, not {}", mask.dtype());
        mask.layout().broadcast(&layout.shape)?;
        let Some(neutral) = identity.clone().or(initial.clone().filter(|_| ufunc.is_reorderable)) else {
            bail!(Value, "{} has no identity, so where= needs initial=", ufunc.name)
        };
        input = apply(vm, &ufuncs::SELECT, &[mask.clone(), input, neutral])?;
    }
    if axes.iter().any(|&axis| layout.shape[axis] == 0) {
        let Some(value) = initial.or(identity) else {
            bail!(Value, "{} has no identity, so it cannot reduce an empty array", ufunc.name)
        };
        let result = Array::allocate(&vm.context, reduced_layout(dtype, &layout, &axes)?, false)?;
        copy_into(vm, &result, &value)?;
        return options.deliver(vm, result, &axes);
    }
    if let (Some(initial), [axis], false) = (&initial, &axes[..], ufunc.is_reorderable) {
        let first = initial.clone().into_array(vm)?.broadcast_to(&reduced_layout(dtype, &layout, &axes)?.shape)?;
        input = Operand::Array(super::concatenate(vm, &[first, input.into_array(vm)?], *axis, dtype)?);
    }
    if dtype == DType::F16 && ufunc.fold.is_some() {
        reducer = self::reducer(ufunc, DType::F32, None)?;
    }
    let mut result = match input.opaque() {
        Some(input) => reduce_opaque(vm, ufunc, &super::cast(input, reducer.dtype)?, &axes, reducer)?,
        None => elementwise::reduce(&vm.context, &input.expr(vm, reducer.dtype)?, &axes, reducer)?,
    };
    // Starting from the identity changes a result: -0.0 sums to 0.0, and the gcd of -4 alone is 4.
    let starts_from_identity =
        (dtype.is_inexact() && ufunc.is(&ufuncs::ADD)) || ufunc.is(&ufuncs::GCD) || ufunc.is(&ufuncs::HYPOT);
    if starts_from_identity && ufunc.is(&ufuncs::ADD) && initial.is_none() && result.is_concrete() {
        elementwise::add_zero(&result)?;
    } else if let Some(first) = initial.or(identity.filter(|_| starts_from_identity)).filter(|_| ufunc.is_reorderable) {
        result = apply(vm, ufunc, &[first, Operand::Array(result)])?.into_array(vm)?;
    }
    options.deliver(vm, super::cast(&result, dtype)?, &axes)
}

/// Reduces `axis` from each of `starts` to the next, or takes that one entry if the next is no further on.
pub fn reduce_stretches(
    vm: &Vm,
    ufunc: &'static Ufunc,
    array: &Array,
    axis: usize,
    starts: &[isize],
    dtype: Option<DType>,
) -> Result<Array> {
    let size = array.shape()[axis];
    let reducer = reducer(ufunc, array.dtype(), dtype)?;
    let mut shape = per_axis(array.shape());
    if let Some(start) = starts.iter().find(|&start| !(0..size as isize).contains(start)) {
        bail!(Index, "index {start} is out of bounds for an axis of size {size}");
    }
    let stretches = starts.iter().enumerate().map(|(number, &start)| {
        let end = starts.get(number + 1).map_or(size, |&next| next.max(start + 1) as usize);
        (start as usize, end - start as usize)
    });
    shape[axis] = starts.len();
    let result = Array::dirty(&vm.context, reducer.dtype, &shape)?;
    if let Some(fold) = reducer.rows
        && axis + 1 == array.ndim()
        && array.packed_size() > 0
        && array.is_concrete()
        && result.is_concrete()
        && !starts.is_empty()
    {
        let packed = super::contiguous(array, reducer.dtype)?;
        let width = reducer.dtype.size();
        let bytes = packed.packed_bytes()?;
        let mut out = result.packed_bytes_mut()?;
        let parts = bytes
            .chunks(size * width)
            .flat_map(|row| stretches.clone().map(move |(start, len)| (&row[start * width..][..len * width], len)));
        for (number, (out, (part, len))) in out.chunks_mut(width).zip(parts).enumerate() {
            if len > SMALL || number % SMALL == 0 {
                vm.budget.poll()?;
            }
            fold(part, len, out);
        }
    } else {
        let along = Reduction { axes: Some([axis as isize][..].into()), dtype, keepdims: true, ..Reduction::default() };
        for (number, (start, len)) in stretches.enumerate() {
            vm.budget.step()?;
            let part = Operand::Array(array.narrow(axis, start, len)?);
            copy_into(
                vm,
                &result.narrow(axis, number, 1)?,
                &if len == 1 { part } else { reduce(vm, ufunc, part, &along)? },
            )?;
        }
    }
    Ok(result)
}

/// Reduces `axes` to size 1. A ufunc with no gradient rule for that is applied step by step.
fn reduce_opaque(vm: &Vm, ufunc: &'static Ufunc, input: &Array, axes: &[usize], reducer: Reducer) -> Result<Array> {
    let rule = format!("{}_REDUCE", ufunc.key);
    if input.is_traced() && !has_rule(vm, &rule)? {
        let last_along = |array: Array, &axis: &usize| -> Result<Array> {
            Ok(scan_step_by_step(vm, ufunc, &array, axis)?.narrow(axis, array.shape()[axis] - 1, 1)?)
        };
        return super::copy(&axes.iter().try_fold(input.clone(), last_along)?, reducer.dtype, Order::Keep);
    }
    let layout = || reduced_layout(reducer.dtype, input.layout(), axes);
    let result =
        opaque_result(&[input], layout, || Ok(elementwise::reduce(&vm.context, &input.into(), axes, reducer)?))?;
    let axes = vm.tuple(axes.iter().map(|&axis| Value::Int(axis as i64)).collect::<Vec<_>>())?;
    record(vm, &rule, &values([input]), std::slice::from_ref(&result), &[("axes", axes)]).map(|()| result)
}

/// The running results along an axis that is not empty, from one call of the ufunc for each.
fn scan_step_by_step(vm: &Vm, ufunc: &'static Ufunc, array: &Array, axis: usize) -> Result<Array> {
    let mut parts = vec![array.narrow(axis, 0, 1)?];
    for index in 1..array.shape()[axis] {
        vm.budget.step()?;
        let operands = [Operand::from(&parts[index - 1]), Operand::Array(array.narrow(axis, index, 1)?)];
        parts.push(apply(vm, ufunc, &operands)?.into_array(vm)?);
    }
    super::concatenate(vm, &parts, axis, array.dtype())
}

/// The result without planning, for one axis or all of a small array, and for all of a mask.
#[inline]
fn reduce_directly(ufunc: &Ufunc, reducer: &Reducer, array: &Array, options: &Reduction) -> Result<Option<Operand>> {
    let ndim = array.ndim();
    let dtype = reducer.dtype;
    let is_packed = array.packed_size() > 0;
    let Some(rows) = reducer.rows.filter(|_| array.is_concrete() && (is_packed || ndim == 1)) else { return Ok(None) };
    let axis = match options.axes.as_deref() {
        None if !options.keepdims => None,
        Some([0 | -1]) if ndim == 1 && !options.keepdims => None,
        Some(&[axis]) if ndim > 0 => Some(resolve_axis(axis, ndim)?),
        _ => return Ok(None),
    };
    let is_sum = ufunc.is(&ufuncs::ADD);
    if axis.is_none() && is_packed && array.dtype() == DType::Bool && is_sum && dtype == DType::I64 {
        return Ok(Some(Operand::Scalar(Scalar::new(mask::count(array.context(), &array.packed_bytes()?)? as i64))));
    }
    // A search for a flag usually ends early.
    let most = if (array.dtype(), dtype, axis) == (DType::Bool, DType::Bool, None) { 64 * TASK } else { SMALL };
    if !(1..most).contains(&array.size()) {
        return Ok(None);
    }
    let array =
        if is_packed && array.dtype() == dtype { array } else { &elementwise::spread(array, array.shape(), dtype)? };
    let Some(axis) = axis else {
        let mut total = Scalar::zero(dtype);
        rows(&array.packed_bytes()?, array.packed_size(), total.bytes_mut());
        return Ok(Some(Operand::Scalar(if is_sum {
            reducer.combine_scalars(Scalar::zero(dtype), total)
        } else {
            total
        })));
    };
    let mut shape = per_axis(array.shape());
    shape[axis] = 1;
    if !options.keepdims {
        shape.remove(axis);
    }
    let result = elementwise::reduce_directly(array, axis, &shape, reducer)?;
    if let Some(sums) = result.as_ref().filter(|_| is_sum && dtype.is_inexact()) {
        elementwise::add_zero(sums)?;
    }
    Ok(result.map(Operand::Array))
}

/// The running results of a ufunc along one axis.
pub fn accumulate(vm: &Vm, ufunc: &'static Ufunc, array: &Array, axis: usize, dtype: Option<DType>) -> Result<Array> {
    let Reducer { dtype, combine, .. } = reducer(ufunc, array.dtype(), dtype)?;
    let rows = ufunc.fold.and_then(|fold| fold.scans(dtype));
    if array.is_concrete() {
        return Ok(elementwise::scan(array, axis, dtype, combine, rows)?);
    }
    let array = &super::cast(array, dtype)?;
    let rule = format!("{}_ACCUMULATE", ufunc.key);
    if array.is_traced() && !has_rule(vm, &rule)? {
        return match array.size() {
            0 => super::copy(array, dtype, Order::Keep),
            _ => scan_step_by_step(vm, ufunc, array, axis),
        };
    }
    let layout = || array.layout().dense_like(dtype, Order::Keep);
    let result = opaque_result(&[array], layout, || Ok(elementwise::scan(array, axis, dtype, combine, rows)?))?;
    let settings = [("axis", Value::Int(axis as i64))];
    record(vm, &rule, &values([array]), std::slice::from_ref(&result), &settings).map(|()| result)
}

/// The index along `axis` of each first extreme.
pub fn extreme_position(array: &Array, axis: usize, of_max: bool) -> Result<Array> {
    ensure!(
        array.shape()[axis] > 0,
        Value,
        "an empty sequence has no {} element",
        if of_max { "largest" } else { "smallest" }
    );
    let rows = if axis + 1 == array.ndim() { array } else { &array.move_axis(axis, array.ndim() - 1)? };
    let layout = || Layout::contiguous(DType::I64, &rows.shape()[..rows.ndim() - 1]);
    opaque_result(&[array], layout, || Ok(crate::kernels::extreme::positions(rows, of_max)?))
}
