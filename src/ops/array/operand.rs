//! What a ufunc takes and gives.

use std::borrow::Cow;
use std::rc::Rc;

use super::primitive::bind;
use super::write::Cast;
use super::{beyond, boxed, copy, to_array, to_scalar};
use crate::array::{Array, Bool, DType, Layout, OperandType, Order, Rescaling, Role, Scalar};
use crate::kernels::elementwise::{Expr, SMALL};
use crate::ops::arithmetic::is_number;
use crate::ops::batch::is_mapped;
use crate::runtime::{Pending, Result, Str, Value, Vm};

/// An array-like value. Chaining [`super::apply`] on operands fuses the steps.
#[derive(Clone)]
pub enum Operand {
    /// A Python `int`, `float` or `complex`, which takes the precision of the other operands.
    Weak(Value),
    /// A `np.str_`. As a [`Scalar`], nothing would keep its text.
    Text(Str),
    Scalar(Scalar),
    Array(Array),
    /// Work on large arrays that waits to be fused.
    Pending(Rc<Pending>),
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
            Value::Pending(pending) => Self::Pending(Rc::clone(pending)),
            _ if is_number(value) => Self::Weak(value.copy()),
            _ if let Some(scalar) = value.as_scalar() => Self::Scalar(scalar),
            Value::Str(text) if text.is_numpy() => Self::Text(text.clone()),
            _ => Self::Array(to_array(vm, value, None)?),
        })
    }

    /// A result: with no axes, it is a NumPy scalar.
    #[inline]
    pub fn result(vm: &Vm, array: Array) -> Result<Self> {
        if array.ndim() == 0 && array.dtype().is_text() && is_mapped(&array) {
            // No box can stand for a string, so this has to be a look.
            array.item(0)?;
        }
        Ok(match array.ndim() {
            0 if let Some(element) = array.try_item()? => match element.dtype() {
                dtype if dtype.is_text() => Self::Text(Str::of_numpy(vm, vm.context.texts().get(element.assume()))?),
                _ => Self::Scalar(element),
            },
            0 => Self::Array(boxed(vm, array, Role::Scalar)?),
            _ => Self::Array(array),
        })
    }

    #[inline]
    pub fn role(&self) -> Role {
        match self {
            Self::Weak(_) => Role::Number,
            Self::Scalar(_) | Self::Text(_) => Role::Scalar,
            Self::Array(array) => array.role(),
            Self::Pending(_) => Role::Array,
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
            Self::Text(text) => DType::text(text.char_count()),
            Self::Array(array) => array.dtype(),
            Self::Pending(work) => work.layout().dtype,
        }
    }

    /// `None` for a scalar that is not boxed.
    #[inline]
    pub(super) fn own_layout(&self) -> Option<&Layout> {
        match self {
            Self::Array(array) => Some(array.layout()),
            Self::Pending(work) => Some(work.layout()),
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

    /// The one element, as `dtype`, of an operand with no axes that is neither traced nor unknown.
    #[inline]
    pub(super) fn scalar(&self, vm: &Vm, dtype: DType) -> Result<Option<Scalar>> {
        if !matches!(self, Self::Weak(_)) {
            self.dtype().check_plain_cast(dtype)?;
        }
        Ok(match self {
            Self::Weak(number) => Some(to_scalar(vm, number, dtype)?),
            Self::Text(text) => Some(to_scalar(vm, &Value::Str(text.clone()), dtype)?),
            Self::Scalar(scalar) => Some(scalar.cast(dtype)),
            Self::Array(array) if array.ndim() == 0 => array.try_item()?.map(|element| element.cast(dtype)),
            _ => None,
        })
    }

    /// For a kernel, which runs it or defers it at once.
    pub(super) fn expr(&self, vm: &Vm, dtype: DType) -> Result<Expr> {
        Ok(match self {
            Self::Array(array) => Expr::from(array).cast(dtype)?,
            Self::Pending(work) => work.expr().cast(dtype)?,
            scalar => Expr::Scalar(scalar.scalar(vm, dtype)?.unwrap_or(Scalar::zero(dtype))),
        })
    }

    /// As [`Self::cast`], where a cast among numbers, dates and text is wanted too. Text is given as an array.
    #[inline]
    pub fn convert(&self, vm: &Vm, dtype: DType) -> Result<Self> {
        let own = self.dtype();
        if own.casts_plainly_to(dtype) && !own.is_text() { self.cast(vm, dtype) } else { self.recast(vm, dtype) }
    }

    #[cold]
    fn recast(&self, vm: &Vm, dtype: DType) -> Result<Self> {
        let own = self.dtype();
        match self {
            Self::Scalar(time) if own.is_time() && dtype.is_time() && !dtype.is_open() => {
                Ok(Self::Scalar(Scalar::of_time(dtype, Rescaling::between(own, dtype).apply(time.assume()))))
            }
            Self::Weak(number) if dtype.is_time() => beyond::to_text_or_time(vm, number, dtype).map(Self::Scalar),
            _ => {
                let array = to_array(vm, &self.clone().into_value(), Some(dtype))?;
                if dtype.is_text() { Ok(Self::Array(array)) } else { Self::result(vm, array) }
            }
        }
    }

    /// The same elements as another dtype, to which theirs [casts plainly](DType::casts_plainly_to). A Python number
    /// must fit in it.
    pub fn cast(&self, vm: &Vm, dtype: DType) -> Result<Self> {
        self.dtype().check_plain_cast(dtype)?;
        match self {
            Self::Text(_) => self.recast(vm, dtype),
            Self::Array(_) | Self::Pending(_) if self.dtype() == dtype => Ok(self.clone()),
            Self::Array(array) => bind(vm, &Cast(dtype), array),
            Self::Scalar(scalar) => Ok(Self::Scalar(scalar.cast(dtype))),
            Self::Weak(_) | Self::Pending(_) => Self::from_work(vm, self.expr(vm, dtype)?),
        }
    }

    /// Runs small work now, and leaves large work to be fused with what comes next.
    pub(super) fn from_work(vm: &Vm, work: Expr) -> Result<Self> {
        match work {
            Expr::Scalar(scalar) => Ok(Self::Scalar(scalar)),
            work if work.layout().size() >= SMALL => Ok(Self::Pending(vm.defer(work))),
            // On the GPU, even the shortest step costs a launch.
            work if work.is_on_gpu() && work.layout().ndim() > 0 => Ok(Self::Pending(vm.defer(work))),
            work => Self::result(vm, vm.evaluate(&work)?),
        }
    }

    /// Runs any pending work. An operand that is used twice should be settled first, or its work runs twice.
    pub fn settle(self, vm: &Vm) -> Result<Self> {
        if let Self::Pending(_) = self { self.into_array(vm).map(Self::Array) } else { Ok(self) }
    }

    pub fn into_array(self, vm: &Vm) -> Result<Array> {
        match self {
            Self::Weak(_) | Self::Text(_) => to_array(vm, &self.into_value(), None),
            Self::Scalar(scalar) => Ok(Array::from_scalar(&vm.context, scalar)?),
            Self::Array(boxed) if boxed.is_scalar() => copy(vm, &boxed, boxed.dtype(), Order::C),
            Self::Array(array) => Ok(array),
            Self::Pending(work) => work.run(vm),
        }
    }

    /// The result may be pending.
    #[inline]
    pub fn into_value(self) -> Value {
        match self {
            Self::Weak(number) => number,
            Self::Text(text) => Value::Str(text),
            Self::Scalar(scalar) => scalar.into(),
            Self::Array(array) => Value::Array(array),
            Self::Pending(work) => Value::Pending(work),
        }
    }
}

impl From<&Array> for Operand {
    fn from(array: &Array) -> Self {
        Self::Array(array.clone())
    }
}

impl From<Array> for Operand {
    fn from(array: Array) -> Self {
        Self::Array(array)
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
