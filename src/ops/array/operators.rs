//! What the operators mean when an operand is an array or a NumPy scalar.

use super::nested::acts_as_sequence;
use super::quick::{self, quick_call, quick_compare};
use super::{
    Operand, Options, Reduction, apply, apply_with, beyond, copy_into, is_numeric, matmul, python_value, reduce,
    to_array, traps,
};
use crate::array::{Array, Bool, Casting, DType, Kind, Role, Scalar, show_shape};
use crate::budget::{bail, ensure};
use crate::kernels::elementwise::direct::Sequel;
use crate::kernels::ufuncs::{self, Ufunc};
use crate::ops::arithmetic::is_number;
use crate::ops::{gradient, truth};
use crate::runtime::{Result, Special, Value, Vm};
use crate::syntax::operator::{BinaryOp, Comparison, UnaryOp};

#[inline(always)]
pub fn ufunc_of(op: BinaryOp) -> Option<&'static Ufunc> {
    Some(match op {
        BinaryOp::Add => &ufuncs::ADD,
        BinaryOp::Subtract => &ufuncs::SUBTRACT,
        BinaryOp::Multiply => &ufuncs::MULTIPLY,
        BinaryOp::Divide => &ufuncs::DIVIDE,
        BinaryOp::FloorDivide => &ufuncs::FLOOR_DIVIDE,
        BinaryOp::Modulo => &ufuncs::REMAINDER,
        BinaryOp::Power => &ufuncs::POWER,
        BinaryOp::ShiftLeft => &ufuncs::LEFT_SHIFT,
        BinaryOp::ShiftRight => &ufuncs::RIGHT_SHIFT,
        BinaryOp::And => &ufuncs::BITWISE_AND,
        BinaryOp::Or => &ufuncs::BITWISE_OR,
        BinaryOp::Xor => &ufuncs::BITWISE_XOR,
        BinaryOp::MatMul => return None,
    })
}

#[inline(always)]
pub fn unary_ufunc(op: UnaryOp) -> &'static Ufunc {
    match op {
        UnaryOp::Negate => &ufuncs::NEGATIVE,
        UnaryOp::Plus => &ufuncs::POSITIVE,
        UnaryOp::Invert => &ufuncs::INVERT,
        UnaryOp::Absolute => &ufuncs::ABSOLUTE,
    }
}

#[inline(always)]
pub fn comparing_ufunc(op: Comparison) -> &'static Ufunc {
    match op {
        Comparison::Equal => &ufuncs::EQUAL,
        Comparison::NotEqual => &ufuncs::NOT_EQUAL,
        Comparison::Less => &ufuncs::LESS,
        Comparison::LessEqual => &ufuncs::LESS_EQUAL,
        Comparison::Greater => &ufuncs::GREATER,
        Comparison::GreaterEqual => &ufuncs::GREATER_EQUAL,
    }
}

#[inline]
fn is_array(value: &Value) -> bool {
    matches!(value, Value::Array(array) if !array.is_scalar()) || matches!(value, Value::Pending(_))
}

#[inline]
fn is_array_like(vm: &Vm, value: &Value) -> Result<bool> {
    Ok(is_numeric(value)
        || is_number(value)
        || matches!(value, Value::List(_) | Value::Tuple(_) | Value::Range(_))
        || value.is_int_instance()
        || (matches!(value, Value::Object(_)) && vm.special(value, Special::Array)?.is_some()))
}

/// Whether this is an instance that NumPy's operators would make an array of.
fn is_own_sequence(vm: &Vm, value: &Value) -> Result<bool> {
    Ok(matches!(value, Value::Instance(_))
        && (acts_as_sequence(vm, value)? || vm.special(value, Special::Array)?.is_some())
        && vm.special(value, Special::ArrayUfunc)?.is_none())
}

/// The operands to try again with, if one is NumPy's, and the other is a sequence or a date whose own methods have had
/// their turn.
pub fn with_own_sequence(vm: &Vm, a: &Value, b: &Value) -> Result<Option<[Value; 2]>> {
    if let Some(pair) = beside_python_time(vm, a, b)? {
        return Ok(Some(pair));
    }
    let converted = |sequence| to_array(vm, sequence, None).map(Value::Array);
    Ok(if is_numeric(b) && is_own_sequence(vm, a)? {
        Some([converted(a)?, b.clone()])
    } else if is_numeric(a) && is_own_sequence(vm, b)? {
        Some([a.clone(), converted(b)?])
    } else {
        None
    })
}

/// Both operands, unless the operator is not NumPy's to apply and special methods should have their turn.
#[inline]
fn operands(vm: &Vm, a: &Value, b: &Value) -> Result<Option<[Operand; 2]>> {
    // A NumPy scalar lets a sequence's own methods go first, unless that has an `__array__`.
    let takes_instance = || -> Result<bool> {
        Ok(is_own_sequence(vm, b)? && (is_array(a) || (is_numeric(a) && vm.special(b, Special::Array)?.is_some())))
    };
    if is_array_like(vm, a)? && (is_array_like(vm, b)? || takes_instance()?) {
        return Ok(Some([Operand::new(vm, a)?, Operand::new(vm, b)?]));
    }
    let is_text = |value: &Value| matches!(value, Value::Array(array) if array.dtype().is_text());
    if (is_text(a) && b.as_str().is_some()) || (a.as_str().is_some() && is_text(b)) {
        return Ok(Some([Operand::new(vm, a)?, Operand::new(vm, b)?]));
    }
    if is_array(a) && matches!(b, Value::Instance(_)) && vm.special(b, Special::ArrayUfunc)?.is_none() {
        let name = b.type_name();
        ensure!(
            beyond::python_time(vm, b)?.is_none(),
            Type,
            "an array and a '{name}' would make an object array; convert it with np.datetime64 or np.timedelta64"
        );
        bail!(
            Type,
            "an array and a '{name}' would make an object array; set __array_ufunc__ = None in {name} to use its reflected methods"
        );
    }
    Ok(None)
}

/// Where one operand is a date or a span of NumPy's and the other is one of Python's, NumPy applies Python's operator
/// to the items. These are the operands for that: scalars as Python's, or an array and a NumPy scalar.
#[inline]
fn beside_python_time(vm: &Vm, a: &Value, b: &Value) -> Result<Option<[Value; 2]>> {
    let is_reflected = matches!(a, Value::Instance(_));
    let (own, python) = if is_reflected { (b, a) } else { (a, b) };
    let dtype = match (own, python) {
        (Value::Array(array), Value::Instance(_)) => array.dtype(),
        (Value::NpWide(scalar), Value::Instance(_)) => scalar.get().dtype(),
        _ => return Ok(None),
    };
    let Some(time) = dtype.is_time().then(|| beyond::python_time(vm, python)).transpose()?.flatten() else {
        return Ok(None);
    };
    let mut pair = match own.as_scalar() {
        Some(scalar) => [python_value(vm, scalar)?, python.clone()],
        None => {
            let class_of = |dtype: DType| python_value(vm, Scalar::zero(dtype)).map(|item| item.type_name().to_owned());
            let (items, wanted) = (class_of(dtype)?, class_of(time.dtype())?);
            ensure!(
                items == wanted,
                Type,
                "the items of {dtype} are '{items}', not '{wanted}'; convert the operand with np.{}",
                time.dtype().name()
            );
            [own.clone(), time.into()]
        }
    };
    if is_reflected {
        pair.reverse();
    }
    Ok(Some(pair))
}

fn product(vm: &Vm, [a, b]: [Operand; 2]) -> Result<Array> {
    matmul(vm, &a.into_array(vm)?, &b.into_array(vm)?)
}

/// The result may be pending.
#[inline]
pub fn binary(vm: &Vm, op: BinaryOp, a: &Value, b: &Value) -> Result<Option<Value>> {
    quick::binary(vm, op, a, b, Sequel::Possible).map_or_else(|| any_binary(vm, op, a, b), |result| Ok(Some(result)))
}

#[inline(never)]
fn any_binary(vm: &Vm, op: BinaryOp, a: &Value, b: &Value) -> Result<Option<Value>> {
    if let Some(result) = gradient::arithmetic(vm, op, a, b)? {
        return Ok(Some(result));
    }
    if op == BinaryOp::Modulo && a.as_str().is_some() {
        return Ok(None);
    }
    if let Some([a, b]) = beside_python_time(vm, a, b)? {
        ensure!(
            !is_array(&a) && !is_array(&b),
            Type,
            "this would make an object array; convert the operand with np.datetime64 or np.timedelta64"
        );
        return crate::ops::binary(vm, op, &a, &b).map(Some);
    }
    let Some(mut operands) = operands(vm, a, b)? else { return Ok(None) };
    if op == BinaryOp::Power && has_root_unlike_pow(vm, &operands)? {
        operands[0] = Operand::new(vm, &crate::ops::unary(vm, UnaryOp::Negate, a)?)?;
    }
    let Some(ufunc) = ufunc_of(op) else {
        // Scalars have no `@` of their own.
        let has_array = is_array(a) || is_array(b);
        return has_array.then(|| Ok(Operand::result(vm, product(vm, operands)?)?.into_value())).transpose();
    };
    // NumPy turns `flags ** 2` into `square`, whose dtype is not that of `power`.
    let squares_flags =
        op == BinaryOp::Power && is_array(a) && matches!(b, Value::Int(2)) && operands[0].dtype() == DType::Bool;
    let result = if squares_flags { apply(vm, &ufuncs::SQUARE, &operands[..1]) } else { apply(vm, ufunc, &operands) }?;
    if traps::are_set(vm) && !is_array(a) && !is_array(b) {
        traps::Inspection::new(vm, ufunc.name).of_integer_scalars(ufunc, &operands, &result)?;
    }
    Ok(Some(as_python_would(result, &operands)?.into_value()))
}

/// Whether this is a scalar `-inf` or `-0.0` to the power 0.5. Between scalars, `**` is C's `pow`, which ignores the
/// sign of these two. The ufunc takes a square root, which does not.
fn has_root_unlike_pow(vm: &Vm, operands: &[Operand; 2]) -> Result<bool> {
    let real = |operand: &Operand| match operand {
        Operand::Weak(Value::Float(_)) | Operand::Scalar(_) if operand.dtype().kind() == Kind::Float => {
            operand.scalar(vm, DType::F64).map(|scalar| scalar.map(Scalar::get::<f64>))
        }
        _ => Ok(None),
    };
    let is_special = |base: f64| base.is_sign_negative() && (base == 0.0 || base.is_infinite());
    Ok(real(&operands[0])?.is_some_and(is_special) && real(&operands[1])? == Some(0.5))
}

/// An operator on Python's numbers gives a Python number, also where one of them is boxed.
#[inline(always)]
fn as_python_would(result: Operand, operands: &[Operand]) -> Result<Operand> {
    match result {
        Operand::Array(boxed) if boxed.is_scalar() && operands.iter().all(|operand| operand.role() == Role::Number) => {
            boxed.set_role(Role::Number);
            Ok(Operand::Array(boxed))
        }
        other => Ok(other),
    }
}

/// Whether `target op= value` was done. It takes over `value`, so that pending work is fused into the store.
pub fn in_place(vm: &Vm, op: BinaryOp, target: &Array, value: &mut Value) -> Result<bool> {
    // An update in place does not defer to a matrix, not even for `*=`.
    if value.script_class().is_some_and(|class| class.defines(Special::ArraySubclass)) {
        *value = Value::Array(to_array(vm, value, None)?);
    }
    let Some(operands) = operands(vm, &Value::Array(target.clone()), value)? else { return Ok(false) };
    *value = Value::None;
    let Some(ufunc) = ufunc_of(op) else {
        let result = product(vm, operands)?;
        Casting::SameKind.check(result.dtype(), target.dtype(), "the result of @=")?;
        let from = result.shape();
        let to = target.shape();
        ensure!(
            from == to,
            Value,
            "@= cannot store a product of shape {} in shape {}",
            show_shape(from),
            show_shape(to)
        );
        return copy_into(vm, target, Operand::Array(result)).map(|()| true);
    };
    apply_with(vm, ufunc, operands, &Options { out: Some(target.clone()), ..Options::default() }).map(|_| true)
}

/// The result may be pending.
pub fn unary(vm: &Vm, op: UnaryOp, operand: &Value) -> Result<Value> {
    let ufunc = match (op, operand) {
        (UnaryOp::Negate, Value::NpFloat(x)) => return Ok(Value::np_float(-x.get())),
        (UnaryOp::Absolute, Value::NpFloat(x)) => return Ok(Value::np_float(x.get().abs())),
        _ => unary_ufunc(op),
    };
    if let Some(result) = quick_call(vm, ufunc, std::slice::from_ref(operand)) {
        return Ok(result);
    }
    let operands = [Operand::new(vm, operand)?];
    Ok(as_python_would(apply(vm, ufunc, &operands)?, &operands)?.into_value())
}

/// The result may be pending.
#[inline(always)]
pub fn compare(vm: &Vm, op: Comparison, a: &Value, b: &Value) -> Result<Option<Value>> {
    let ufunc = comparing_ufunc(op);
    quick_compare(ufunc, a, b).map_or_else(|| compare_any(vm, op, ufunc, a, b), |result| Ok(Some(result)))
}

#[inline(never)]
fn compare_any(vm: &Vm, op: Comparison, ufunc: &'static Ufunc, a: &Value, b: &Value) -> Result<Option<Value>> {
    let (array, other) = if is_array(a) { (a, b) } else { (b, a) };
    if let Some([a, b]) = beside_python_time(vm, a, b)? {
        return crate::ops::compare(vm, op, &a, &b).map(Some);
    }
    let mut operands = match operands(vm, a, b)? {
        Some(operands) => operands,
        // The item of NaT is `None`.
        None if op.is_equality()
            && other.is_none()
            && matches!(array, Value::Array(times) if times.dtype().is_time()) =>
        {
            let test = if op == Comparison::Equal { &ufuncs::ISNAN } else { &ufuncs::ISFINITE };
            return Ok(Some(apply(vm, test, &[Operand::new(vm, array)?])?.into_value()));
        }
        // No other element equals `None`, and no number a string, just as none equals NaN.
        None if op.is_equality() && is_array(array) && !matches!(other, Value::Instance(_)) => {
            [Operand::new(vm, array)?, f64::NAN.into()]
        }
        None => return Ok(None),
    };
    if op.is_equality() && !beyond::are_comparable(operands[0].dtype(), operands[1].dtype()) {
        let nan = Array::from_scalar(&vm.context, Scalar::new(f64::NAN))?;
        for operand in &mut operands {
            *operand = Operand::result(vm, nan.broadcast_to(operand.shape())?)?;
        }
    }
    Ok(Some(match apply(vm, ufunc, &operands)? {
        Operand::Scalar(answer) if operands.iter().all(|operand| operand.role() == Role::Number) => {
            answer.get::<Bool>().get().into()
        }
        result => result.into_value(),
    }))
}

/// `item in array`: whether any element equals it, after broadcasting.
pub fn contains(vm: &Vm, array: &Value, item: &Value) -> Result<bool> {
    let matches = compare(vm, Comparison::Equal, array, item)?.unwrap_or(Scalar::new(Bool::default()).into());
    truth(vm, &reduce(vm, &ufuncs::LOGICAL_OR, Operand::new(vm, &matches)?, &Reduction::default())?.into_value())
}
