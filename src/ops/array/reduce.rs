//! The primitives that reduce: to a total, and to the position of an extreme.

use super::primitive::{Accelerator, Batching, Derivative, Primitive, Rule, bind, unless_declined};
use super::scan::scan_step_by_step;
use super::{Operand, apply, beyond, cast, concatenate, copy, copy_into, store_result, to_element, to_scalar, traps};
use crate::array::rules::{Typing, accumulator_dtype, reduced_layout, resolve_axes};
use crate::array::{Array, Casting, DType, Dims, Layout, Order, Scalar, Strides, Wide};
use crate::budget::{bail, ensure};
pub use crate::kernels::elementwise::moments::Moment;
use crate::kernels::elementwise::{self, Reducer, moments};
use crate::kernels::ufuncs::{self, Ufunc};
use crate::ops::gradient;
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
        if !self.keepdims {
            // From the last, so that the earlier axes keep their numbers.
            (0..layout.ndim()).rev().filter(|axis| axes.contains(axis)).for_each(|axis| layout.select(axis, 0));
        }
        self.store(vm, Operand::result(vm, result.with_layout(layout)?)?)
    }

    /// Copies a finished result to `out`, if there is one.
    pub fn store(&self, vm: &Vm, result: Operand) -> Result<Operand> {
        store_result(vm, result, self.out.as_ref())
    }

    /// The dtype to compute in, if `dtype=` or `out=` asks for one.
    fn wanted_dtype(&self, ufunc: &Ufunc, input: DType) -> Option<DType> {
        let out = self.out.as_ref().filter(|_| ufunc.typing != Typing::Logical);
        self.dtype.or(out.map(|out| out.dtype().promote(input)))
    }
}

/// The loop that reduces or accumulates elements of `input`.
#[inline]
pub(super) fn reducer(ufunc: &Ufunc, input: DType, wanted: Option<DType>) -> Result<Reducer> {
    ensure!(
        ufunc.arity == 2 && ufunc.second.is_none(),
        Value,
        "{} cannot reduce: that takes two inputs and one output",
        ufunc.name
    );
    let widens = ufunc.is(&ufuncs::ADD) || ufunc.is(&ufuncs::MULTIPLY);
    let dtype = wanted.map(DType::native).unwrap_or(if widens { accumulator_dtype(input) } else { input });
    let chosen = ufunc.loop_for(dtype).map_or_else(|| ufunc.choose(&[dtype.into(); 2], None, Casting::SameKind), Ok)?;
    let dtype = chosen.signature.output;
    let is_closed = chosen.signature.inputs[..2] == [dtype; 2]
        && (ufunc.typing == Typing::Logical || wanted.is_none_or(|wanted| wanted.native() == dtype));
    ensure!(is_closed, Type, "{} cannot reduce {input}", ufunc.name);
    Ok(Reducer {
        dtype,
        combine: chosen.kernel,
        on_elements: chosen.on_elements,
        is_versatile: chosen.is_versatile,
        fold: ufunc.fold,
        rows: ufunc.fold.and_then(|fold| fold.rows(dtype)),
        is_reorderable: ufunc.is_reorderable,
    })
}

pub fn reduce(vm: &Vm, ufunc: &'static Ufunc, input: Operand, options: &Reduction) -> Result<Operand> {
    if !input.dtype().is_plain() {
        return reduce_beyond_plain(vm, ufunc, input, options);
    }
    if traps::are_set(vm) && input.dtype().is_inexact() && (ufunc.is(&ufuncs::ADD) || ufunc.is(&ufuncs::MULTIPLY)) {
        let input = [input.settle(vm)?];
        let alike = Reduction {
            axes: options.axes.clone(),
            keepdims: options.keepdims,
            mask: options.mask.clone(),
            ..Reduction::default()
        };
        let reach = |flags| reduce(vm, &ufuncs::LOGICAL_OR, flags, &alike);
        return traps::guard_totals(vm, ufunc.name, &input, &reach, || reduce(vm, ufunc, input[0].clone(), options));
    }
    let mut reducer = reducer(ufunc, input.dtype(), options.wanted_dtype(ufunc, input.dtype()))?;
    if let (Operand::Array(array), Reduction { out: None, initial: None, mask: None, .. }) = (&input, options) {
        let directly = || reduce_directly(ufunc, &reducer, array, options);
        let is_total = ufunc.is(&ufuncs::ADD) && options.axes.is_none() && reducer.dtype == array.dtype();
        let result = if is_total { gradient::total(vm, array, 1, directly) } else { directly() };
        if let Some(result) = result? {
            return Ok(result);
        }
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
        copy_into(vm, &result, value)?;
        return options.deliver(vm, result, &axes);
    }
    if let (Some(initial), [axis], false) = (&initial, &axes[..], ufunc.is_reorderable) {
        // Where the order matters, the initial value must come first, so it joins the input.
        let first = initial.clone().into_array(vm)?.broadcast_to(&reduced_layout(dtype, &layout, &axes)?.shape)?;
        input = Operand::Array(concatenate(vm, &[first, input.into_array(vm)?], *axis, dtype)?);
    }
    if dtype == DType::F16 && ufunc.fold.is_some() {
        // NumPy keeps such a total in single precision, and rounds it once.
        reducer = self::reducer(ufunc, DType::F32, None)?;
    }
    // Starting from the identity changes a result: -0.0 sums to 0.0, and the gcd of -4 alone is 4.
    let adds_zero = ufunc.is(&ufuncs::ADD) && dtype.is_inexact() && initial.is_none();
    let starts_from_identity = ufunc.is(&ufuncs::GCD) || ufunc.is(&ufuncs::HYPOT);
    let mut result = bind(vm, &Reduce { ufunc, reducer, axes: &axes, adds_zero }, &input)?;
    let first = initial.or(identity.filter(|_| starts_from_identity));
    if let Some(first) = first.filter(|_| ufunc.is_reorderable) {
        result = apply(vm, ufunc, &[first, Operand::Array(result)])?.into_array(vm)?;
    }
    options.deliver(vm, cast(vm, &result, dtype)?, &axes)
}

#[cold]
fn reduce_beyond_plain(vm: &Vm, ufunc: &'static Ufunc, input: Operand, options: &Reduction) -> Result<Operand> {
    let dtype = input.dtype();
    if dtype.is_number() || ufunc.typing == Typing::Logical {
        let plain = if dtype.is_number() { dtype.native() } else { DType::Bool };
        return reduce(vm, ufunc, input.cast(vm, plain)?, options);
    }
    let keeps_dtype = options.dtype.is_none_or(|wanted| wanted == dtype);
    let Some(of_counts) = beyond::closed_ufunc(ufunc, dtype).filter(|_| keeps_dtype) else {
        bail!(Type, "{} cannot reduce {dtype}", ufunc.name)
    };
    let count = |initial: &Value| to_scalar(vm, initial, dtype).map(|time| Value::Int(time.assume()));
    let initial = options.initial.as_ref().map(count).transpose()?;
    let of_integers = Reduction { initial, dtype: None, out: None, ..options.clone() };
    options.store(vm, beyond::on_counts(vm, &input, |counts| reduce(vm, of_counts, counts, &of_integers))?)
}

/// Reduces `axes`, none of which is empty, to size 1.
struct Reduce<'s> {
    ufunc: &'static Ufunc,
    reducer: Reducer,
    axes: &'s [usize],
    adds_zero: bool,
}

impl Primitive for Reduce<'_> {
    type Inputs<'a> = &'a Operand;
    type Output = Array;

    fn rule(&self, _vm: &Vm, input: &Operand) -> Result<Layout> {
        Ok(reduced_layout(self.reducer.dtype, &input.layout(), self.axes)?)
    }

    fn kernel(&self, vm: &Vm, input: &Operand) -> Result<Array> {
        let work = input.expr(vm, self.reducer.dtype)?;
        let result = elementwise::reduce(&vm.context, &work, self.axes, self.reducer)?;
        if self.adds_zero {
            return Ok(result.filled(elementwise::add_zero)?);
        }
        Ok(result)
    }

    fn on_gpu(&self, vm: &Vm, gpu: &dyn Accelerator, input: &Operand) -> Result<Option<Array>> {
        Ok(unless_declined(gpu.reduce(self.ufunc, &input.expr(vm, self.reducer.dtype)?, self.axes))?)
    }

    fn derivative(&self, vm: &Vm, input: &Operand) -> Result<Derivative<Array>> {
        let dtype = self.reducer.dtype;
        if input.dtype() != dtype {
            return bind(vm, self, &input.cast(vm, dtype)?).map(Derivative::Composed);
        }
        let axes = vm.tuple_of(self.axes.iter().map(|&axis| Value::Int(axis as i64)))?;
        let rule = Rule::of_reduction(self.ufunc.key).with("axes", axes);
        if rule.exists(vm)? {
            return Ok(Derivative::Rule(rule));
        }
        // The last of the running results, for which the ufunc's own rule serves.
        let mut result = input.clone().into_array(vm)?;
        for &axis in self.axes {
            let last = result.shape()[axis] - 1;
            result = scan_step_by_step(vm, self.ufunc, &result, axis)?.narrow(axis, last, 1)?;
        }
        copy(vm, &result, dtype, Order::Keep).map(Derivative::Composed)
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let &Self { ufunc, reducer, adds_zero, .. } = self;
        let axes: Dims = self.axes.iter().map(|axis| axis + 1).collect();
        Ok(Batching::new(move |vm, batch| {
            bind(vm, &Reduce { ufunc, reducer, axes: &axes, adds_zero }, batch.operand(0))
        }))
    }
}

/// A shortcut without planning, for a short array.
#[inline]
fn reduce_directly(ufunc: &Ufunc, reducer: &Reducer, array: &Array, options: &Reduction) -> Result<Option<Operand>> {
    let ndim = array.ndim();
    if reducer.rows.is_none() || ndim == 0 {
        return Ok(None);
    }
    let adds_zero = ufunc.is(&ufuncs::ADD) && reducer.dtype.is_inexact();
    let axes = options.axes.as_ref().map(|_| options.resolve_axes(ndim)).transpose()?;
    if !options.keepdims && axes.as_ref().is_none_or(|axes| axes.len() == ndim) {
        let from_zero =
            |total| if adds_zero { reducer.combine_scalars(Scalar::zero(reducer.dtype), total) } else { total };
        return Ok(elementwise::reduce_all(array, reducer)?.map(from_zero).map(Operand::Scalar));
    }
    let axes = axes.unwrap_or_else(|| (0..ndim).collect());
    let result = elementwise::reduce_axes(array, &axes, options.keepdims, reducer)?;
    if let Some(sums) = result.as_ref().filter(|_| adds_zero) {
        elementwise::add_zero(sums)?;
    }
    Ok(result.map(Operand::Array))
}

/// The mean or the variance of all the elements, if they are few and in reach.
#[inline]
pub fn quick_moment(vm: &Vm, array: &Array, moment: Moment) -> Result<Option<Operand>> {
    if !array.dtype().is_plain() || array.context().float_traps.get() != 0 {
        return Ok(None);
    }
    let compute = || Ok(moments::of(array, moment)?.map(Operand::Scalar));
    if matches!(moment, Moment::Mean) { gradient::total(vm, array, array.size(), compute) } else { compute() }
}

/// How many elements are not zero, if they are few and in reach.
#[inline]
pub fn quick_count(array: &Array) -> Result<Option<Operand>> {
    if !array.dtype().is_plain() {
        return Ok(None);
    }
    Ok(moments::count_nonzero(array)?.map(|count| Operand::Scalar(Scalar::new(count as i64))))
}

/// The index along `axis` of each first extreme.
pub fn extreme_position(vm: &Vm, array: &Array, axis: usize, of_max: bool) -> Result<Array> {
    let extreme = if of_max { "largest" } else { "smallest" };
    ensure!(array.shape()[axis] > 0, Value, "an empty sequence has no {extreme} element");
    let last = array.ndim() - 1;
    let rows = if axis == last { array } else { &array.move_axis(axis, last)? };
    bind(vm, &ExtremePosition { of_max }, rows)
}

/// It works along the last axis.
struct ExtremePosition {
    of_max: bool,
}

impl Primitive for ExtremePosition {
    type Inputs<'a> = &'a Array;
    type Output = Array;

    fn rule(&self, _vm: &Vm, rows: &Array) -> Result<Layout> {
        Ok(Layout::contiguous(DType::I64, &rows.shape()[..rows.ndim() - 1])?)
    }

    fn kernel(&self, vm: &Vm, rows: &Array) -> Result<Array> {
        // As NaN does, NaT counts as either extreme.
        Ok(crate::kernels::extreme::positions(&beyond::order_keys(vm, rows, self.of_max)?, self.of_max)?)
    }

    fn on_gpu(&self, _vm: &Vm, gpu: &dyn Accelerator, rows: &Array) -> Result<Option<Array>> {
        Ok(unless_declined(gpu.extreme_positions(rows, self.of_max))?)
    }

    fn derivative(&self, _vm: &Vm, _: &Array) -> Result<Derivative<Array>> {
        Ok(Derivative::Zero)
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let own = Self { ..*self };
        Ok(Batching::new(move |vm, batch| bind(vm, &own, &batch.array(vm, 0)?)))
    }
}
