//! The ufunc primitive.

use std::cell::Ref;

use smallvec::SmallVec;

use super::opaque::opaque_result;
use super::{Operand, Reduction, copy_into, reduce};
use crate::array::rules::{MAX_OPERANDS, Typing, broadcast_shapes, elementwise_layout};
use crate::array::{
    Array, Casting, DType, Kind, Layout, OperandType, Role, Scalar, result_type, same_shape, show_shape,
};
use crate::budget::{bail, ensure};
use crate::kernels::elementwise::{Expr, Input, SMALL, apply_directly, evaluate, spread};
use crate::kernels::ufuncs::{self, Loop, Ufunc};
use crate::ops;
use crate::ops::gradient::record;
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

/// Applies a ufunc to as many operands as it takes. A large result is deferred.
#[inline]
pub fn apply(vm: &Vm, ufunc: &'static Ufunc, operands: &[Operand]) -> Result<Operand> {
    run(vm, ufunc, choose(ufunc, operands)?, operands)
}

pub fn apply_with(vm: &Vm, ufunc: &'static Ufunc, operands: &[Operand], options: &Options) -> Result<Operand> {
    let Options { out, mask, dtype, casting } = options;
    let found = match dtype {
        Some(_) => ufunc.choose(&types_of(operands), *dtype, *casting)?,
        None => choose(ufunc, operands)?,
    };
    if ufunc.typing != Typing::Logical {
        for (operand, &wanted) in
            operands.iter().zip(&found.signature.inputs).filter(|(operand, _)| !matches!(operand, Operand::Weak(_)))
        {
            casting.check(operand.dtype(), wanted, format_args!("an operand of {}", ufunc.name))?;
        }
    }
    let mut result = match mask {
        Some(mask) => {
            ensure!(mask.dtype() == DType::Bool, Type, "where= takes bool, not {}", mask.dtype());
            run(
                vm,
                ufunc,
                found,
                &operands.iter().map(|operand| shielded(vm, operand, mask)).collect::<Result<Operands<_>>>()?,
            )?
        }
        None => run(vm, ufunc, found, operands)?,
    };
    if let Some(out) = out {
        casting.check(result.dtype(), out.dtype(), format_args!("the result of {}", ufunc.name))?;
    }
    if let Some(mask) = mask {
        let kept = out.as_ref().map_or(Operand::Scalar(Scalar::zero(result.dtype())), Operand::from);
        result = apply(vm, &ufuncs::SELECT, &[mask.clone(), result.cast(vm, kept.dtype())?, kept])?;
    }
    let Some(out) = out else { return Ok(result) };
    if !same_shape(result.shape(), out.shape()) && result.layout().broadcast(out.shape()).is_err() {
        bail!(
            Value,
            "a result of shape {} does not fit an output of shape {}",
            show_shape(&result.layout().shape),
            show_shape(out.shape())
        );
    }
    copy_into(vm, out, &result)?;
    Ok(out.into())
}

/// Keeps the slope at an element that `mask` leaves out, which may be NaN, from reaching a traced operand.
fn shielded(vm: &Vm, operand: &Operand, mask: &Operand) -> Result<Operand> {
    if !operand.opaque().is_some_and(Array::is_traced) {
        return Ok(operand.clone());
    }
    apply(vm, &ufuncs::SELECT, &[mask.clone(), operand.clone(), Operand::Scalar(Scalar::zero(operand.dtype()))])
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
        Some(found) => Ok(found),
        None => Ok(ufunc.choose(&types_of(operands), None, Casting::SameKind)?),
    }
}

fn run(vm: &Vm, ufunc: &'static Ufunc, found: &'static Loop, operands: &[Operand]) -> Result<Operand> {
    if found.signature.inputs[1].is_integer()
        && let Some(replaced) = with_wide_integers(vm, ufunc, found, operands)?
    {
        return apply(vm, ufunc, &replaced);
    }
    if ufunc.is(&ufuncs::POWER)
        && let Some(result) = special_power(vm, found, operands)?
    {
        return Ok(result);
    }
    if operands.iter().any(|operand| operand.opaque().is_some()) {
        return run_opaque(vm, ufunc, found, operands);
    }
    run_concrete(vm, found, operands)
}

#[inline(always)]
fn run_concrete(vm: &Vm, found: &Loop, operands: &[Operand]) -> Result<Operand> {
    match run_directly(vm, found, operands)? {
        Some(result) => Ok(result),
        None => plan(vm, found, operands),
    }
}

/// The operands are cast first, so that a gradient rule sees only the dtypes of the loop.
#[inline(never)]
fn run_opaque(vm: &Vm, ufunc: &Ufunc, found: &Loop, operands: &[Operand]) -> Result<Operand> {
    let cast = |(operand, &dtype): (&Operand, &DType)| operand.cast(vm, dtype)?.settle(vm);
    let operands = operands.iter().zip(&found.signature.inputs).map(cast).collect::<Result<Operands<_>>>()?;
    let opaque: Operands<&Array> = operands.iter().filter_map(Operand::opaque).collect();
    let rule = || result_layout(found, &operands);
    let result = opaque_result(&opaque, rule, || run_concrete(vm, found, &operands)?.into_array(vm))?;
    if result.ndim() == 0 {
        result.set_role(Role::Scalar);
    }
    let inputs: Operands<Value> = operands.iter().map(|operand| operand.clone().into_value(vm)).collect();
    record(vm, ufunc.key, &inputs, std::slice::from_ref(&result), &[])?;
    Operand::result(result)
}

#[inline]
fn result_layout(found: &Loop, operands: &[Operand]) -> crate::budget::Result<Layout> {
    let mut layouts = Operands::new();
    operands.iter().filter_map(Operand::own_layout).for_each(|layout| layouts.push(layout));
    elementwise_layout(found.signature.output, &layouts)
}

/// A Python integer that the loop's dtype cannot hold is an error, except where NumPy has an answer:
/// a comparison goes by its sign, and `where` wraps it.
fn with_wide_integers(vm: &Vm, ufunc: &Ufunc, found: &Loop, operands: &[Operand]) -> Result<Option<Operands<Operand>>> {
    let dtype = found.signature.inputs[1];
    let wraps = ufunc.typing == Typing::Select;
    let compares = found.signature.output == DType::Bool && ufunc.arity == 2;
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
fn special_power(vm: &Vm, found: &Loop, operands: &[Operand]) -> Result<Option<Operand>> {
    let dtype = found.signature.output;
    let [base, exponent] = operands else { return Ok(None) };
    if exponent.opaque().is_some() {
        return Ok(None);
    }
    if dtype.kind() == Kind::Signed && base.layout().size() * exponent.layout().size().min(1) > 0 {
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
    let Some(exponent) = exponent.scalar(vm, dtype)?.map(Scalar::get::<num_complex::Complex64>).filter(|z| z.im == 0.0)
    else {
        return Ok(None);
    };
    let quicker = match (exponent.re, dtype.kind()) {
        (2.0, _) => &ufuncs::SQUARE,
        (3.0, Kind::Float) => &ufuncs::CUBE,
        (4.0, Kind::Float) => &ufuncs::FOURTH_POWER,
        (0.5, Kind::Float) => &ufuncs::SQRT,
        (-1.0, Kind::Float) => &ufuncs::RECIPROCAL,
        _ => return Ok(None),
    };
    quicker.loop_for(dtype).map(|found| run(vm, quicker, found, std::slice::from_ref(base))).transpose()
}

/// The result, if it is small and no operand is deferred.
#[inline(always)]
fn run_directly(vm: &Vm, found: &Loop, operands: &[Operand]) -> Result<Option<Operand>> {
    let mut shape = None::<&[usize]>;
    let mut count = 1;
    for (operand, &dtype) in operands.iter().zip(&found.signature.inputs) {
        match operand {
            Operand::Deferred(_) => return Ok(None),
            Operand::Array(array) if array.ndim() > 0 => {
                count = array.packed_size();
                let is_alike = shape.replace(array.shape()).is_none_or(|shape| same_shape(shape, array.shape()));
                if !(is_alike && array.dtype() == dtype && count > 0) {
                    return run_spread(vm, found, operands);
                }
            }
            _ => {}
        }
    }
    if count < SMALL { run_packed(vm, found, operands, shape, count).map(Some) } else { Ok(None) }
}

/// First copies the operands that are strided, broadcast or of another dtype.
#[inline(never)]
fn run_spread(vm: &Vm, found: &Loop, operands: &[Operand]) -> Result<Option<Operand>> {
    if operands.iter().any(|operand| matches!(operand, Operand::Deferred(_))) {
        return Ok(None);
    }
    let arrays =
        operands.iter().filter_map(|operand| if let Operand::Array(array) = operand { Some(array) } else { None });
    let shape = broadcast_shapes(arrays.clone().map(Array::shape))?;
    let count = shape.iter().fold(1, |count: usize, &size| count.saturating_mul(size));
    let may_be_turned = arrays.clone().any(|array| array.ndim() > 1 && array.packed_size() == 0);
    if !(1..SMALL / 4).contains(&count) || (may_be_turned && !result_layout(found, operands)?.is_c_contiguous()) {
        return Ok(None);
    }
    let mut packed = Operands::new();
    for (operand, &dtype) in operands.iter().zip(&found.signature.inputs) {
        packed.push(match operand {
            Operand::Array(array) if array.ndim() > 0 && (array.packed_size(), array.dtype()) != (count, dtype) => {
                Operand::Array(spread(array, &shape, dtype)?)
            }
            ready => ready.clone(),
        });
    }
    run_packed(vm, found, &packed, Some(&shape), count).map(Some)
}

/// Each operand has no axes, or is packed and has `count` elements of the loop's dtype.
fn run_packed(vm: &Vm, found: &Loop, operands: &[Operand], shape: Option<&[usize]>, count: usize) -> Result<Operand> {
    let mut inputs = [Input::Packed(&[], 0); MAX_OPERANDS];
    let mut borrows: [Option<Ref<[u8]>>; MAX_OPERANDS] = [const { None }; _];
    for (((operand, &dtype), input), borrow) in
        operands.iter().zip(&found.signature.inputs).zip(&mut inputs).zip(&mut borrows)
    {
        *input = match operand {
            Operand::Array(array) if array.ndim() > 0 => {
                Input::Packed(borrow.insert(array.packed_bytes()?), dtype.size())
            }
            _ => Input::Repeated(operand.scalar(vm, dtype)?.unwrap_or(Scalar::zero(dtype))),
        };
    }
    let inputs = &inputs[..operands.len()];
    let dtype = found.signature.output;
    let Some(shape) = shape else {
        let mut result = Scalar::zero(dtype);
        apply_directly(found.kernel, inputs, 1, result.bytes_mut());
        return Ok(Operand::Scalar(result));
    };
    let result = Array::dirty(&vm.context, dtype, shape)?;
    apply_directly(found.kernel, inputs, count, &mut result.packed_bytes_mut()?);
    Ok(Operand::Array(result))
}

fn plan(vm: &Vm, found: &Loop, operands: &[Operand]) -> Result<Operand> {
    let layout = result_layout(found, operands)?;
    if layout.size() > vm.context.most_elements.get() {
        return Ok(Operand::Array(Array::shape_only(&vm.context, layout)?));
    }
    let input = |(operand, &dtype): (&Operand, &DType)| match operand {
        // Work that is broadcast would be repeated.
        Operand::Deferred(work) if work.layout().size() != layout.size() || work.steps() >= MOST_STEPS => {
            Ok(Expr::from(&evaluate(&vm.context, work)?).cast(dtype)?)
        }
        _ => operand.expr(vm, dtype),
    };
    let mut inputs = SmallVec::new();
    for operand in operands.iter().zip(&found.signature.inputs) {
        inputs.push(input(operand)?);
    }
    Operand::finish(vm, Expr::step(found.kernel, found.cost, inputs, layout))
}
