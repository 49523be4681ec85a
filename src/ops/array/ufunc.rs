//! The ufunc primitive.

use smallvec::SmallVec;

use super::primitive::{Accelerator, Batching, Derivative, Primitive, Rule, bind};
use super::{Operand, Reduction, beyond, copy_into, reduce, traps};
use crate::array::rules::{MAX_OPERANDS, Typing, elementwise_layout};
use crate::array::{Array, Casting, DType, Kind, Layout, OperandType, Scalar, same_shape, show_shape};
use crate::budget::{bail, ensure};
use crate::kernels::elementwise::direct::{self, Input, Sequel};
use crate::kernels::elementwise::{self, Expr, Operation};
use crate::kernels::math::uniform::LARGEST_WHOLE_EXPONENT;
use crate::kernels::ufuncs::{self, Loop, Ufunc};
use crate::ops;
use crate::ops::batch::is_mapped;
use crate::ops::gradient::mask_gradient;
use crate::runtime::{Result, Value, Vm};
use crate::syntax::operator::Comparison;

/// A longer expression runs in parts, so that its blocks stay in the cache.
const MOST_STEPS: usize = 48;

type Operands<T> = SmallVec<[T; MAX_OPERANDS]>;

/// The keyword arguments of a ufunc.
pub struct Options {
    pub out: Option<Array>,
    /// `where=`.
    pub mask: Option<Operand>,
    pub dtype: Option<DType>,
    pub casting: Casting,
}

impl Default for Options {
    fn default() -> Self {
        Self { out: None, mask: None, dtype: None, casting: Casting::SameKind }
    }
}

/// Applies a ufunc to as many operands as it takes. A large result is pending.
#[inline]
pub fn apply(vm: &Vm, ufunc: &'static Ufunc, operands: &[Operand]) -> Result<Operand> {
    if !are_plain(operands) {
        return beyond::apply_ufunc(vm, ufunc, operands);
    }
    run(vm, ufunc, choose(ufunc, operands)?, operands)
}

#[inline]
fn are_plain(operands: &[Operand]) -> bool {
    operands.iter().all(|operand| operand.dtype().is_plain())
}

/// As [`apply`], with keyword arguments. Pending operands that are given up, and not lent, are fused into the store.
pub fn apply_with(
    vm: &Vm,
    ufunc: &'static Ufunc,
    operands: impl AsRef<[Operand]>,
    options: &Options,
) -> Result<Operand> {
    let result = result_with(vm, ufunc, operands.as_ref(), options)?;
    drop(operands);
    let Some(out) = &options.out else { return Ok(result) };
    if !same_shape(result.shape(), out.shape()) && result.layout().broadcast(out.shape()).is_err() {
        bail!(
            Value,
            "a result of shape {} does not fit an output of shape {}",
            show_shape(result.shape()),
            show_shape(out.shape())
        );
    }
    copy_into(vm, out, result)?;
    Ok(out.into())
}

/// What [`apply_with`] gives, or stores in `out`.
fn result_with(vm: &Vm, ufunc: &'static Ufunc, operands: &[Operand], options: &Options) -> Result<Operand> {
    let Options { out, mask, dtype, casting } = options;
    if !are_plain(operands) {
        return result_beyond_plain(vm, ufunc, operands, options);
    }
    let chosen = match dtype {
        Some(_) => ufunc.choose(&types_of(operands), *dtype, *casting)?,
        None => choose(ufunc, operands)?,
    };
    for (operand, &wanted) in operands.iter().zip(&chosen.signature.inputs) {
        let may_take_any_cast = ufunc.typing == Typing::Logical || matches!(operand, Operand::Weak(_));
        if !may_take_any_cast {
            casting.check(operand.dtype(), wanted, format_args!("an operand of {}", ufunc.name))?;
        }
    }
    let result = match mask {
        Some(mask) => {
            ensure!(mask.dtype() == DType::Bool, Type, "where= takes bool, not {}", mask.dtype());
            let work = || whole_work(vm, ufunc, chosen, operands);
            if let Some(out) = out.as_ref().filter(|_| !traps::are_set(vm))
                && casting.check(chosen.signature.output, out.dtype(), "the result").is_ok()
                && store_sparsely(out, mask, operands, work)?
            {
                return Ok(out.into());
            }
            let masked = operands.iter().map(|operand| mask_gradient(vm, operand, mask));
            let masked = masked.collect::<Result<Operands<_>>>()?;
            if traps::are_set(vm) {
                run_with_traps(vm, ufunc, chosen, &masked, Some(mask))?
            } else {
                run(vm, ufunc, chosen, &masked)?
            }
        }
        None => run(vm, ufunc, chosen, operands)?,
    };
    fit_to_output(vm, ufunc, result, options)
}

#[cold]
fn result_beyond_plain(vm: &Vm, ufunc: &'static Ufunc, operands: &[Operand], options: &Options) -> Result<Operand> {
    if operands.iter().all(|operand| operand.dtype().is_number()) {
        let native = |operand: &Operand| match operand.dtype() {
            dtype if dtype.is_swapped() => operand.cast(vm, dtype.native()),
            _ => Ok(operand.clone()),
        };
        return result_with(vm, ufunc, &operands.iter().map(native).collect::<Result<Operands<_>>>()?, options);
    }
    let result = apply(vm, ufunc, operands)?;
    let dtype = result.dtype();
    ensure!(
        options.dtype.is_none_or(|wanted| wanted == dtype),
        Type,
        "{} gives {dtype} here; use astype, not dtype=",
        ufunc.name
    );
    fit_to_output(vm, ufunc, result, options)
}

/// Checks the cast to `out`, and keeps what that has where the mask is false.
#[inline]
fn fit_to_output(vm: &Vm, ufunc: &Ufunc, result: Operand, options: &Options) -> Result<Operand> {
    let Options { out, mask, casting, .. } = options;
    if let Some(out) = out {
        casting.check(result.dtype(), out.dtype(), format_args!("the result of {}", ufunc.name))?;
    }
    let Some(mask) = mask else { return Ok(result) };
    let kept = out.as_ref().map_or(Operand::Scalar(Scalar::zero(result.dtype())), Operand::from);
    apply(vm, &ufuncs::SELECT, &[mask.clone(), result.convert(vm, kept.dtype())?, kept])
}

/// Casts and broadcasts `source` into the elements of `target` that `mask`, which is `bool`, marks.
pub fn copy_where(vm: &Vm, target: Array, source: Operand, mask: Operand) -> Result<()> {
    if store_sparsely(&target, &mask, std::slice::from_ref(&source), || source.expr(vm, target.dtype()))? {
        return Ok(());
    }
    let operands = [mask, source.convert(vm, target.dtype())?, Operand::from(&target)];
    let options = Options { out: Some(target), casting: Casting::Unsafe, ..Options::default() };
    apply_with(vm, &ufuncs::SELECT, &operands, &options).map(drop)
}

/// Stores what `mask` marks of `work` on `operands`, and says so, if that is little and all is concrete. Work that
/// fails is left to the primitives, which report it.
#[inline]
fn store_sparsely(
    target: &Array,
    mask: &Operand,
    operands: &[Operand],
    work: impl FnOnce() -> Result<Expr>,
) -> Result<bool> {
    let is_in_reach = |operand: &Operand| !matches!(operand, Operand::Array(array) if !array.is_in_reach());
    if let Operand::Array(mask) = mask
        && target.dtype().is_plain()
        && mask.is_in_reach()
        && elementwise::is_sparse(mask, target)
        && target.is_free_to_write()
        && operands.iter().all(is_in_reach)
        && let Ok(work) = work()
    {
        return Ok(elementwise::store_marked(work, mask, target)?);
    }
    Ok(false)
}

/// A ufunc of concrete operands as work that has not run, however short it is.
fn whole_work(vm: &Vm, ufunc: &'static Ufunc, chosen: &'static Loop, operands: &[Operand]) -> Result<Expr> {
    // A power's exponents choose its loop, and may be refused.
    if ufunc.is(&ufuncs::POWER) {
        return run(vm, ufunc, chosen, operands)?.expr(vm, chosen.signature.output);
    }
    let inputs = operands.iter().zip(chosen.signature.inputs).map(|(operand, dtype)| operand.expr(vm, dtype));
    Ok(Expr::step(Operation::Ufunc(ufunc, chosen), inputs.collect::<Result<_>>()?, result_layout(chosen, operands)?))
}

#[inline]
fn types_of(operands: &[Operand]) -> Operands<OperandType> {
    operands.iter().map(Operand::operand_type).collect()
}

#[inline]
fn choose(ufunc: &Ufunc, operands: &[Operand]) -> Result<&'static Loop> {
    let mut types = [OperandType::from(DType::Bool); MAX_OPERANDS];
    types.iter_mut().zip(operands).for_each(|(own, operand)| *own = operand.operand_type());
    let types = &types[..operands.len()];
    Ok(ufunc.loop_for_types(types).map_or_else(|| ufunc.choose(types, None, Casting::SameKind), Ok)?)
}

/// [`run`], where a floating-point error raises, unless it is where `mask` is false.
#[cold]
fn run_with_traps(
    vm: &Vm,
    ufunc: &'static Ufunc,
    chosen: &'static Loop,
    operands: &[Operand],
    mask: Option<&Operand>,
) -> Result<Operand> {
    let inspection = traps::Inspection::new(vm, ufunc.name);
    let result = run(vm, ufunc, chosen, operands)?.settle(vm)?;
    inspection.of_ufunc(ufunc, operands, &result, mask).map(|()| result)
}

fn run(vm: &Vm, ufunc: &'static Ufunc, chosen: &'static Loop, operands: &[Operand]) -> Result<Operand> {
    if traps::are_set(vm) {
        return run_with_traps(vm, ufunc, chosen, operands, None);
    }
    if chosen.signature.inputs[1].is_integer()
        && let Some(replaced) = with_wide_integers(vm, ufunc, chosen, operands)?
    {
        return apply(vm, ufunc, &replaced);
    }
    if ufunc.is(&ufuncs::POWER)
        && let Some(result) = special_power(vm, chosen, operands)?
    {
        return Ok(result);
    }
    bind(vm, &Elementwise { ufunc, chosen }, operands)
}

struct Elementwise {
    ufunc: &'static Ufunc,
    chosen: &'static Loop,
}

impl Primitive for Elementwise {
    type Inputs<'a> = &'a [Operand];
    type Output = Operand;

    fn rule(&self, vm: &Vm, operands: &[Operand]) -> Result<Layout> {
        // A Python number must fit the loop's dtype, whatever the other operands hold.
        for (operand, &dtype) in operands.iter().zip(&self.chosen.signature.inputs) {
            operand.scalar(vm, dtype)?;
        }
        Ok(result_layout(self.chosen, operands)?)
    }

    #[inline(always)]
    fn kernel(&self, vm: &Vm, operands: &[Operand]) -> Result<Operand> {
        match run_directly(vm, self.chosen, operands)? {
            Some(result) => Ok(result),
            None => plan(vm, self.ufunc, self.chosen, operands),
        }
    }

    fn on_gpu(&self, vm: &Vm, _gpu: &dyn Accelerator, operands: &[Operand]) -> Result<Option<Operand>> {
        // A result with no axes is a scalar, which the CPU needs anyway.
        let has_axes = operands.iter().any(|operand| operand.ndim() > 0);
        has_axes.then(|| plan(vm, self.ufunc, self.chosen, operands)).transpose()
    }

    fn derivative(&self, vm: &Vm, operands: &[Operand]) -> Result<Derivative<Operand>> {
        let signature = &self.chosen.signature;
        if !signature.output.is_inexact() {
            return Ok(Derivative::Zero);
        }
        // A gradient rule sees only the dtypes of the loop, so any cast is a step of its own.
        let wanted = || operands.iter().zip(signature.inputs);
        if wanted().all(|(operand, dtype)| operand.dtype() == dtype && !matches!(operand, Operand::Weak(_))) {
            return Ok(Derivative::Rule(Rule::diagonal(self.ufunc.key)));
        }
        let cast = wanted().map(|(operand, dtype)| operand.cast(vm, dtype)).collect::<Result<Operands<_>>>()?;
        bind(vm, self, &cast).map(Derivative::Composed)
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let &Self { ufunc, chosen } = self;
        Ok(Batching::new(move |vm, batch| {
            let inputs = 0..batch.input_count();
            let ndim = inputs.clone().map(|input| batch.own_shape(input).len()).max().unwrap_or(0);
            let operands = inputs.map(|input| batch.aligned(vm, input, ndim)).collect::<Result<Operands<_>>>()?;
            bind(vm, &Self { ufunc, chosen }, &operands)
        }))
    }
}

#[inline]
fn result_layout(chosen: &Loop, operands: &[Operand]) -> crate::budget::Result<Layout> {
    let mut layouts = Operands::new();
    operands.iter().filter_map(Operand::own_layout).for_each(|layout| layouts.push(layout));
    elementwise_layout(chosen.signature.output, &layouts)
}

/// A Python integer that the loop's dtype cannot hold is an error, except where NumPy has an answer:
/// a comparison goes by its sign, and `where` wraps it.
fn with_wide_integers(
    vm: &Vm,
    ufunc: &Ufunc,
    chosen: &Loop,
    operands: &[Operand],
) -> Result<Option<Operands<Operand>>> {
    let dtype = chosen.signature.inputs[1];
    let wraps = ufunc.typing == Typing::Select;
    let compares = chosen.signature.output == DType::Bool && ufunc.arity == 2;
    if !wraps && !compares {
        return Ok(None);
    }
    for (number, operand) in operands.iter().enumerate().skip(wraps.into()) {
        if let Operand::Weak(integer) = operand
            && operand.scalar(vm, dtype).is_err()
        {
            let mut replaced: Operands<Operand> = operands.into();
            replaced[number] = Operand::Scalar(match wraps {
                true => super::to_scalar(vm, integer, DType::I64)?.cast(dtype),
                false if ops::holds(vm, Comparison::Less, integer, &Value::Int(0))? => Scalar::new(f64::NEG_INFINITY),
                false => Scalar::new(f64::INFINITY),
            });
            return Ok(Some(replaced));
        }
    }
    Ok(None)
}

/// Refuses negative integer exponents, and gives the commonest constant ones a quicker ufunc.
fn special_power(vm: &Vm, chosen: &Loop, operands: &[Operand]) -> Result<Option<Operand>> {
    let dtype = chosen.signature.output;
    let [base, exponent] = operands else { return Ok(None) };
    let has_elements = || base.layout().size() > 0 && exponent.layout().size() > 0;
    if dtype.kind() == Kind::Signed && has_elements() {
        let least = match exponent.cast(vm, dtype)? {
            one @ Operand::Scalar(_) => one,
            many => reduce(vm, &ufuncs::MINIMUM, many, &Reduction::default())?,
        };
        let is_negative = match &least {
            Operand::Array(own) if is_mapped(own) => {
                ops::holds(vm, Comparison::Less, &least.into_value(), &Value::Int(0))?
            }
            _ => least.scalar(vm, DType::I64)?.is_some_and(|least| least.get::<i64>() < 0),
        };
        ensure!(!is_negative, Value, "integers cannot be raised to negative integer powers; use a float");
    }
    let (quicker, operands) = match exponent.scalar(vm, dtype)?.map(quicker_power) {
        Some(Power::Unary(quicker)) => (quicker, std::slice::from_ref(base)),
        Some(Power::Whole) => (&ufuncs::WHOLE_POWER, operands),
        _ => return Ok(None),
    };
    quicker.loop_for(dtype).map(|chosen| run(vm, quicker, chosen, operands)).transpose()
}

/// What a power runs for a constant exponent.
pub enum Power {
    Unary(&'static Ufunc),
    Whole,
    General,
    Refused,
}

/// `exponent` has the dtype of the power.
#[inline]
pub fn quicker_power(exponent: Scalar) -> Power {
    let dtype = exponent.dtype();
    let z = exponent.cast(DType::C128).assume::<num_complex::Complex64>();
    match (z.re, dtype.kind()) {
        _ if z.im != 0.0 => Power::General,
        (2.0, _) => Power::Unary(&ufuncs::SQUARE),
        (3.0, Kind::Float) => Power::Unary(&ufuncs::CUBE),
        (4.0, Kind::Float) => Power::Unary(&ufuncs::FOURTH_POWER),
        (0.5, Kind::Float) => Power::Unary(&ufuncs::SQRT),
        (-1.0, Kind::Float) => Power::Unary(&ufuncs::RECIPROCAL),
        (..0.0, Kind::Signed) => Power::Refused,
        (n, Kind::Float)
            if dtype != DType::F16 && n == n as i32 as f64 && (1.0..=LARGEST_WHOLE_EXPONENT).contains(&n.abs()) =>
        {
            Power::Whole
        }
        _ => Power::General,
    }
}

/// The result, if it is short and no operand is pending.
#[inline(always)]
fn run_directly(vm: &Vm, chosen: &Loop, operands: &[Operand]) -> Result<Option<Operand>> {
    let mut scalars = chosen.signature.inputs.map(Scalar::zero);
    let mut arrays = [None; MAX_OPERANDS];
    for ((operand, scalar), array) in operands.iter().zip(&mut scalars).zip(&mut arrays) {
        match operand {
            Operand::Pending(_) => return Ok(None),
            Operand::Array(own) if own.ndim() > 0 => *array = Some(own),
            _ => *scalar = operand.scalar(vm, scalar.dtype())?.unwrap_or(*scalar),
        }
    }
    let input = |number: usize| arrays[number].map_or(Input::Scalar(&scalars[number]), Input::Array);
    if arrays.iter().all(Option::is_none) {
        return Ok(Some(Operand::Scalar(chosen.on_scalars(&scalars))));
    }
    let inputs = [input(0), input(1), input(2)];
    Ok(direct::apply_to_any(chosen, &inputs[..operands.len()], Sequel::Possible)?.map(Operand::Array))
}

/// Adds a step to the operands' pending work.
fn plan(vm: &Vm, ufunc: &'static Ufunc, chosen: &'static Loop, operands: &[Operand]) -> Result<Operand> {
    let layout = result_layout(chosen, operands)?;
    if layout.size() > vm.context.most_elements.get() {
        return Ok(Operand::Array(Array::shape_only(&vm.context, layout)?));
    }
    let mut inputs = SmallVec::new();
    for (operand, &dtype) in operands.iter().zip(&chosen.signature.inputs) {
        inputs.push(match operand {
            Operand::Pending(work) if !can_fuse(&work.expr(), &layout) => Expr::from(&work.run(vm)?).cast(dtype)?,
            _ => operand.expr(vm, dtype)?,
        });
    }
    Operand::from_work(vm, Expr::step(Operation::Ufunc(ufunc, chosen), inputs, layout))
}

/// Work that is broadcast to a larger result would be repeated.
fn can_fuse(work: &Expr, result: &Layout) -> bool {
    work.layout().size() == result.size() && work.steps() < MOST_STEPS
}
