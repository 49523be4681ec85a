//! The types that NumPy's parameters and results have.

use crate::array::rules::{resolve_axes, resolve_axis};
use crate::array::{Array, Casting, DType, Dims, Order, Scalar, Strides, per_axis};
use crate::library::prelude::*;
use crate::ops::array::{Operand, store_result, to_array, to_dtype};

/// One integer or a sequence of them, as a shape or axes are given. They may be negative.
#[derive(Clone, Default)]
pub struct Ints(pub Strides);

impl Ints {
    /// Distinct axes of an array of `ndim` dimensions.
    pub fn axes(&self, ndim: usize) -> Result<Dims> {
        Ok(resolve_axes(&self.0, ndim)?)
    }

    pub fn sizes(&self) -> Result<Dims> {
        ensure!(self.0.iter().all(|&size| size >= 0), Value, "the sizes in a shape cannot be negative");
        Ok(per_axis(bytemuck::cast_slice(&self.0)))
    }

    fn of(vm: &Vm, values: &[Value]) -> Result<Self> {
        let mut integers = Strides::new();
        for value in values {
            integers.push(ops::to_index(vm, value)?);
        }
        Ok(Self(integers))
    }

    /// The `*args` of a method that takes a shape either spread out or as one sequence.
    pub fn spread(vm: &Vm, values: Rest) -> Result<Self> {
        match values.0 {
            [only] => Self::from_arg(vm, only),
            several => Self::of(vm, several),
        }
    }
}

/// One size or a sequence of them.
pub struct Shape(pub Dims);

/// An axis that may count from the end.
#[derive(Clone, Copy)]
pub struct Axis(pub isize);

impl Axis {
    pub fn of(self, array: &Array) -> Result<usize> {
        Ok(resolve_axis(self.0, array.ndim())?)
    }
}

/// An array that is written to, so nothing else can stand for one. NumPy also takes it in a tuple of one.
pub struct Target(pub Array);

/// Copies a finished result to `out`, if there is one. Its shape must be the result's.
#[inline]
pub fn store(vm: &Vm, result: Operand, out: Option<Target>) -> Result<Operand> {
    store_result(vm, result, out.as_ref().map(|out| &out.0))
}

/// A sequence of array-likes.
pub struct Arrays(pub Vec<Array>);

/// A result that is a NumPy scalar if it has no axes. A plain `Array` is always returned as an array.
pub struct OrScalar(pub Array);

from_arg! {
    Array: |vm, value| to_array(vm, value, None);
    DType: |_, value| to_dtype(value);
    Axis: |vm, value| ops::to_index(vm, value).map(Axis);
    Casting: |vm, value| Ok(Casting::parse(FromArg::from_arg(vm, value)?)?);
    Order: |vm, value| match <&str>::from_arg(vm, value)? {
        "C" | "c" => Ok(Order::C),
        "F" | "f" => Ok(Order::Fortran),
        "A" | "a" => Ok(Order::Any),
        "K" | "k" => Ok(Order::Keep),
        other => bail!(Value, "order must be 'C', 'F', 'A' or 'K', not {other:?}"),
    };
    Ints: |vm, value| match value {
        Value::Tuple(items) => Ints::of(vm, items),
        Value::List(_) | Value::Range(_) => Ints::of(vm, &vm.collect(value)?),
        Value::Array(array)
            if (array.ndim(), array.dtype()) == (1, DType::I64) && let Some(bytes) = array.try_packed_bytes() =>
        {
            vm.budget.admit(bytes.len())?;
            Ok(Ints(bytemuck::cast_slice(&bytes).iter().map(|&x: &i64| x as isize).collect()))
        }
        Value::Array(array) if array.ndim() == 1 => Ints::of(vm, &vm.collect(value)?),
        _ => Ok(Ints(per_axis(&[ops::to_index(vm, value)?]))),
    };
    Shape: |vm, value| Ints::from_arg(vm, value)?.sizes().map(Shape);
    Target: |vm, value| match value {
        Value::Array(array) if !array.is_scalar() => Ok(Target(array.clone())),
        Value::Tuple(only) if only.len() == 1 && matches!(only[0], Value::Array(_)) => Target::from_arg(vm, &only[0]),
        _ => expected("an array to write to", value),
    };
    Arrays: |vm, value| match value {
        Value::List(_) | Value::Tuple(_) | Value::Array(_) | Value::Range(_) => {
            let items = vm.collect(value)?;
            let arrays = items.iter().map(|item| to_array(vm, item, None));
            Ok(Arrays(arrays.collect::<Result<_>>()?))
        }
        _ => expected("a list or a tuple of arrays", value),
    };
}

/// A parameter of this type takes pending work as it is, so that the function is fused with it.
impl<'a> FromArg<'a> for Operand {
    const TAKES_PENDING: bool = true;

    #[inline]
    fn from_arg(vm: &Vm, value: &'a Value) -> Result<Self> {
        Self::new(vm, value)
    }
}

into_value! {
    Array: |_, array| Ok(Value::Array(array));
    Operand: |_, operand| Ok(Operand::into_value(operand));
    OrScalar: |vm, OrScalar(array)| Ok(Operand::result(vm, array)?.into_value());
    Scalar: |_, scalar| Ok(scalar.into());
    DType: |_, dtype| Ok(dtype.into());
}
