//! The ufunc primitive.

use std::cell::Ref;

use smallvec::SmallVec;

use super::primitive::{Derivative, Primitive, Rule, bind};
use super::{Operand, Reduction, copy_into, reduce};
use crate::array::rules::{MAX_OPERANDS, Typing, broadcast_shapes, elementwise_layout};
use crate::array::{
    Array, Casting, DType, Kind, Layout, OperandType, Order, Scalar, result_type, same_shape, show_shape,
};
use crate::budget::{bail, ensure};
use crate::kernels::elementwise::{Expr, Input, Operation, SMALL, apply_directly, spread};
use crate::kernels::ufuncs::{self, Loop, Ufunc};
use crate::ops;
use crate::runtime::{Result, Value, Vm};
use crate::syntax::operator::Comparison;

/// A longer expression runs in parts, so that its blocks stay in the cache.
const MOST_STEPS: usize = 48;

/// From this many elements, copying the operands costs more than planning to gather them.
const MOST_SPREAD: usize = SMALL / 4;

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
    run(vm, ufunc, choose(ufunc, operands)?, operands)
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
            let masked = operands.iter().map(|operand| mask_gradient(vm, operand, mask));
            run(vm, ufunc, chosen, &masked.collect::<Result<Operands<_>>>()?)?
        }
        None => run(vm, ufunc, chosen, operands)?,
    };
    if let Some(out) = out {
        casting.check(result.dtype(), out.dtype(), format_args!("the result of {}", ufunc.name))?;
    }
    let Some(mask) = mask else { return Ok(result) };
    let kept = out.as_ref().map_or(Operand::Scalar(Scalar::zero(result.dtype())), Operand::from);
    apply(vm, &ufuncs::SELECT, &[mask.clone(), result.cast(vm, kept.dtype())?, kept])
}

/// The operand, for a caller that will use it only where `mask` is true. The slope elsewhere may be NaN, and does
/// not reach it.
pub fn mask_gradient(vm: &Vm, operand: &Operand, mask: &Operand) -> Result<Operand> {
    bind(vm, &MaskGradient(mask), operand)
}

struct MaskGradient<'m>(&'m Operand);

impl Primitive for MaskGradient<'_> {
    type Inputs<'a> = &'a Operand;
    type Output = Operand;

    fn rule(&self, _vm: &Vm, operand: &Operand) -> Result<Layout> {
        Ok(operand.layout().dense_like(operand.dtype(), Order::Keep)?)
    }

    fn kernel(&self, _vm: &Vm, operand: &Operand) -> Result<Operand> {
        Ok(operand.clone())
    }

    fn derivative(&self, vm: &Vm, operand: &Operand) -> Result<Derivative<Operand>> {
        let zero = Operand::Scalar(Scalar::zero(operand.dtype()));
        apply(vm, &ufuncs::SELECT, &[self.0.clone(), operand.clone(), zero]).map(Derivative::Composed)
    }
}

#[inline]
fn types_of(operands: &[Operand]) -> Operands<OperandType> {
    operands.iter().map(Operand::operand_type).collect()
}

#[inline]
fn choose(ufunc: &Ufunc, operands: &[Operand]) -> Result<&'static Loop> {
    let common = result_type(operands.iter().map(Operand::operand_type));
    let is_uniform = !matches!(ufunc.typing, Typing::Select | Typing::Scaling)
        && operands.iter().all(|operand| matches!(operand, Operand::Weak(_)) || operand.dtype() == common);
    match is_uniform.then(|| ufunc.loop_for(common)).flatten() {
        Some(chosen) => Ok(chosen),
        None => Ok(ufunc.choose(&types_of(operands), None, Casting::SameKind)?),
    }
}

fn run(vm: &Vm, ufunc: &'static Ufunc, chosen: &'static Loop, operands: &[Operand]) -> Result<Operand> {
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

    fn derivative(&self, vm: &Vm, operands: &[Operand]) -> Result<Derivative<Operand>> {
        let signature = &self.chosen.signature;
        if !signature.output.is_inexact() {
            return Ok(Derivative::Zero);
        }
        // A gradient rule sees only the dtypes of the loop, so any cast is a step of its own.
        let wanted = || operands.iter().zip(signature.inputs);
        if wanted().all(|(operand, dtype)| operand.dtype() == dtype && !matches!(operand, Operand::Weak(_))) {
            return Ok(Derivative::Rule(Rule::named(self.ufunc.key)));
        }
        let cast = wanted().map(|(operand, dtype)| operand.cast(vm, dtype)).collect::<Result<Operands<_>>>()?;
        bind(vm, self, &cast).map(Derivative::Composed)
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
        let least = least.scalar(vm, DType::I64)?;
        ensure!(
            least.is_none_or(|least| least.get::<i64>() >= 0),
            Value,
            "integers cannot be raised to negative integer powers; use a float"
        );
    }
    let constant = exponent.scalar(vm, dtype)?.map(Scalar::get::<num_complex::Complex64>);
    let Some(exponent) = constant.filter(|z| z.im == 0.0) else { return Ok(None) };
    let quicker = match (exponent.re, dtype.kind()) {
        (2.0, _) => &ufuncs::SQUARE,
        (3.0, Kind::Float) => &ufuncs::CUBE,
        (4.0, Kind::Float) => &ufuncs::FOURTH_POWER,
        (0.5, Kind::Float) => &ufuncs::SQRT,
        (-1.0, Kind::Float) => &ufuncs::RECIPROCAL,
        _ => return Ok(None),
    };
    quicker.loop_for(dtype).map(|chosen| run(vm, quicker, chosen, std::slice::from_ref(base))).transpose()
}

/// The result, if it is small and no operand is pending.
#[inline(always)]
fn run_directly(vm: &Vm, chosen: &Loop, operands: &[Operand]) -> Result<Option<Operand>> {
    let mut shape = None::<&[usize]>;
    let mut count = 1;
    for (operand, &dtype) in operands.iter().zip(&chosen.signature.inputs) {
        match operand {
            Operand::Pending(_) => return Ok(None),
            Operand::Array(array) if array.ndim() > 0 => {
                count = array.packed_size();
                let is_alike = shape.replace(array.shape()).is_none_or(|shape| same_shape(shape, array.shape()));
                if !(is_alike && array.dtype() == dtype && count > 0) {
                    return run_spread(vm, chosen, operands);
                }
            }
            _ => {}
        }
    }
    match shape {
        None => run_on_scalars(vm, chosen, operands).map(Some),
        Some(shape) if count < SMALL => run_packed(vm, chosen, operands, shape, count).map(Some),
        Some(_) => Ok(None),
    }
}

#[inline]
fn run_on_scalars(vm: &Vm, chosen: &Loop, operands: &[Operand]) -> Result<Operand> {
    let mut elements = chosen.signature.inputs.map(Scalar::zero);
    for (operand, element) in operands.iter().zip(&mut elements) {
        let dtype = element.dtype();
        *element = match operand {
            Operand::Scalar(scalar) => scalar.cast(dtype),
            _ => operand.scalar(vm, dtype)?.unwrap_or(*element),
        };
    }
    Ok(Operand::Scalar((chosen.on_elements)(&elements)))
}

/// First copies the operands that are strided, broadcast or of another dtype.
#[inline(never)]
fn run_spread(vm: &Vm, chosen: &Loop, operands: &[Operand]) -> Result<Option<Operand>> {
    if operands.iter().any(|operand| matches!(operand, Operand::Pending(_))) {
        return Ok(None);
    }
    let arrays =
        operands.iter().filter_map(|operand| if let Operand::Array(array) = operand { Some(array) } else { None });
    let shape = broadcast_shapes(arrays.clone().map(Array::shape))?;
    let count = shape.iter().fold(1, |count: usize, &size| count.saturating_mul(size));
    if !(1..MOST_SPREAD).contains(&count) {
        return Ok(None);
    }
    // The result follows its operands' order of axes, and the copies would be in C order.
    let may_be_transposed = arrays.clone().any(|array| array.ndim() > 1 && array.packed_size() == 0);
    if may_be_transposed && !result_layout(chosen, operands)?.is_c_contiguous() {
        return Ok(None);
    }
    let mut packed = Operands::new();
    for (operand, &dtype) in operands.iter().zip(&chosen.signature.inputs) {
        packed.push(match operand {
            Operand::Array(array) if array.ndim() > 0 && (array.packed_size(), array.dtype()) != (count, dtype) => {
                Operand::Array(spread(array, &shape, dtype)?)
            }
            ready => ready.clone(),
        });
    }
    run_packed(vm, chosen, &packed, &shape, count).map(Some)
}

/// Each operand has no axes, or is packed and has `count` elements of the loop's dtype.
fn run_packed(vm: &Vm, chosen: &Loop, operands: &[Operand], shape: &[usize], count: usize) -> Result<Operand> {
    let mut inputs = [Input::Packed(&[], 0); MAX_OPERANDS];
    let mut borrows: [Option<Ref<[u8]>>; MAX_OPERANDS] = [const { None }; _];
    for (((operand, &dtype), input), borrow) in
        operands.iter().zip(&chosen.signature.inputs).zip(&mut inputs).zip(&mut borrows)
    {
        *input = match operand {
            Operand::Array(array) if array.ndim() > 0 => {
                Input::Packed(borrow.insert(array.packed_bytes()?), dtype.size())
            }
            _ => Input::Repeated(operand.scalar(vm, dtype)?.unwrap_or(Scalar::zero(dtype))),
        };
    }
    let result = Array::dirty(&vm.context, chosen.signature.output, shape)?;
    apply_directly(chosen.kernel, &inputs[..operands.len()], count, &mut result.packed_bytes_mut()?);
    Ok(Operand::Array(result))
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
