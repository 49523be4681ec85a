//! What a ufunc takes and gives.

use std::borrow::Cow;

use super::{boxed, copy, to_array, to_scalar};
use crate::array::{Array, Bool, DType, Layout, OperandType, Order, Role, Scalar};
use crate::kernels::elementwise::{Expr, SMALL, evaluate};
use crate::ops::arithmetic::is_number;
use crate::runtime::{Result, Value, Vm};

/// An array-like value. Chaining [`super::apply`] on operands fuses the steps, so code that holds one
/// must not write to an array before it has used it.
#[derive(Clone)]
pub enum Operand {
    /// A Python `int`, `float` or `complex`, which takes the precision of the other operands.
    Weak(Value),
    Scalar(Scalar),
    Array(Array),
    /// Work on large arrays that has not run.
    Deferred(Expr),
}

/// Whether the value is an array or a NumPy scalar.
#[inline]
pub fn is_numeric(value: &Value) -> bool {
    matches!(
        value,
        Value::Array(_)
            | Value::Pending(_)
            | Value::NpInt(_)
            | Value::NpFloat(_)
            | Value::NpNarrow(_)
            | Value::NpWide(_)
    )
}

impl Operand {
    #[inline]
    pub fn new(vm: &Vm, value: &Value) -> Result<Self> {
        Ok(match value {
            Value::Array(array) => Self::Array(array.clone()),
            Value::True | Value::False => Self::Scalar(Scalar::new(Bool::from(matches!(value, Value::True)))),
            Value::Pending(pending) if let Some(work) = pending.work() => Self::Deferred(work),
            _ if is_number(value) => Self::Weak(value.copy()),
            _ => value
                .as_scalar()
                .map_or_else(|| to_array(vm, value, None).map(Self::Array), |scalar| Ok(Self::Scalar(scalar)))?,
        })
    }

    /// A result: with no axes, it is a NumPy scalar.
    #[inline]
    pub fn result(array: Array) -> Result<Self> {
        Ok(match array.ndim() {
            0 if array.is_concrete() => Self::Scalar(array.item(0)?),
            0 => Self::Array(boxed(array, Role::Scalar)?),
            _ => Self::Array(array),
        })
    }

    #[inline]
    pub fn role(&self) -> Role {
        match self {
            Self::Weak(_) => Role::Number,
            Self::Scalar(_) => Role::Scalar,
            Self::Array(array) => array.role(),
            Self::Deferred(_) => Role::Array,
        }
    }

    /// The array, if it is traced or shape-only.
    #[inline]
    pub fn opaque(&self) -> Option<&Array> {
        match self {
            Self::Array(array) if !array.is_concrete() => Some(array),
            _ => None,
        }
    }

    #[inline]
    pub fn operand_type(&self) -> OperandType {
        OperandType { dtype: self.dtype(), weak: self.role() == Role::Number }
    }

    #[inline]
    pub fn dtype(&self) -> DType {
        match self {
            Self::Weak(Value::Float(_)) => DType::F64,
            Self::Weak(Value::Complex(_)) => DType::C128,
            Self::Weak(_) => DType::I64,
            Self::Scalar(scalar) => scalar.dtype(),
            Self::Array(array) => array.dtype(),
            Self::Deferred(work) => work.dtype(),
        }
    }

    /// `None` for a scalar that is not boxed.
    #[inline]
    pub(super) fn own_layout(&self) -> Option<&Layout> {
        match self {
            Self::Array(array) => Some(array.layout()),
            Self::Deferred(work) => work.own_layout(),
            _ => None,
        }
    }

    #[inline]
    pub fn layout(&self) -> Cow<'_, Layout> {
        self.own_layout().map_or_else(|| Cow::Owned(Layout::scalar(self.dtype())), Cow::Borrowed)
    }

    #[inline]
    pub fn shape(&self) -> &[usize] {
        self.own_layout().map_or(&[], |layout| &layout.shape)
    }

    #[inline]
    pub fn ndim(&self) -> usize {
        self.shape().len()
    }

    /// The one element, as `dtype`, of an operand with no axes.
    #[inline]
    pub(super) fn scalar(&self, vm: &Vm, dtype: DType) -> Result<Option<Scalar>> {
        Ok(match self {
            Self::Weak(number) => Some(to_scalar(vm, number, dtype)?),
            Self::Scalar(scalar) => Some(scalar.cast(dtype)),
            Self::Array(array) if array.ndim() == 0 => Some(array.item(0)?.cast(dtype)),
            _ => None,
        })
    }

    pub(super) fn expr(&self, vm: &Vm, dtype: DType) -> Result<Expr> {
        Ok(match self {
            Self::Array(array) => Expr::from(array).cast(dtype)?,
            Self::Deferred(work) => work.clone().cast(dtype)?,
            scalar => Expr::Scalar(scalar.scalar(vm, dtype)?.unwrap_or(Scalar::zero(dtype))),
        })
    }

    /// The same elements as another dtype. A Python number must fit in it.
    pub fn cast(&self, vm: &Vm, dtype: DType) -> Result<Self> {
        match self {
            Self::Array(array) if array.dtype() == dtype => Ok(self.clone()),
            Self::Array(array) if !array.is_concrete() || array.size() < SMALL => {
                Self::result(copy(array, dtype, Order::Keep)?)
            }
            Self::Scalar(scalar) => Ok(Self::Scalar(scalar.cast(dtype))),
            _ => Self::finish(vm, self.expr(vm, dtype)?),
        }
    }

    /// Runs small work now, and leaves large work to be fused with what comes next.
    pub(super) fn finish(vm: &Vm, work: Expr) -> Result<Self> {
        match work {
            Expr::Scalar(scalar) => Ok(Self::Scalar(scalar)),
            work if work.layout().size() >= SMALL => Ok(Self::Deferred(work)),
            work => Self::result(evaluate(&vm.context, &work)?),
        }
    }

    /// Runs any deferred work. An operand that is used twice should be settled first.
    pub fn settle(self, vm: &Vm) -> Result<Self> {
        if let Self::Deferred(_) = self { self.into_array(vm).map(Self::Array) } else { Ok(self) }
    }

    pub fn into_array(self, vm: &Vm) -> Result<Array> {
        match self {
            Self::Weak(number) => to_array(vm, &number, None),
            Self::Scalar(scalar) => Ok(Array::from_scalar(&vm.context, scalar)?),
            Self::Array(boxed) if boxed.is_scalar() => copy(&boxed, boxed.dtype(), Order::C),
            Self::Array(array) => Ok(array),
            Self::Deferred(work) => Ok(evaluate(&vm.context, &work)?),
        }
    }

    /// The result may be pending.
    #[inline]
    pub fn into_value(self, vm: &Vm) -> Value {
        match self {
            Self::Weak(number) => number,
            Self::Scalar(scalar) => scalar.into(),
            Self::Array(array) => Value::Array(array),
            Self::Deferred(work) => vm.defer(work),
        }
    }
}

impl From<&Array> for Operand {
    fn from(array: &Array) -> Self {
        Self::Array(array.clone())
    }
}

impl From<f64> for Operand {
    fn from(x: f64) -> Self {
        Self::Weak(Value::float(x))
    }
}

impl From<i64> for Operand {
    fn from(x: i64) -> Self {
        Self::Weak(Value::Int(x))
    }
}
