//! Dtypes, scalar types and promotion.

use super::prelude::*;
use crate::array::{Bool, OperandType};

/// The dtype of an array or a NumPy scalar, or one that is named.
fn dtype_of(value: &Value) -> Result<DType> {
    match value {
        Value::Array(array) => Ok(array.dtype()),
        Value::Str(text) if text.is_numpy() => Ok(DType::text(text.char_count())),
        _ => np::to_dtype(value),
    }
}

builtins!(
    /// The element type that a name, a code or a scalar type stands for.
    ///
    /// >>> dtype('f4'), dtype(int).itemsize
    /// (dtype('float32'), 8)
    #[signature("numpy.dtype.__new__(dtype)")]
    fn new(_vm: &Vm, dtype: DType) -> Result<DType> {
        Ok(dtype)
    }

    /// The dtype's name.
    #[signature("numpy.dtype.name")]
    fn name(_vm: &Vm, dtype: DType) -> Result<String> {
        Ok(match dtype.kind() {
            Kind::Text if dtype.is_open() => dtype.name().to_owned(),
            Kind::Text => format!("{}{}", dtype.name(), 8 * dtype.item_size()),
            _ => dtype.native().to_string(),
        })
    }

    /// The dtype's name.
    #[signature("numpy.dtype.__str__(self)")]
    fn str(_vm: &Vm, dtype: DType) -> Result<String> {
        Ok(dtype.to_string())
    }

    /// The call that makes this dtype.
    #[signature("numpy.dtype.__repr__(self)")]
    fn repr(_vm: &Vm, dtype: DType) -> Result<String> {
        let text = if dtype.is_plain() { dtype.to_string() } else { dtype.code().replace("U0", "U") };
        Ok(format!("dtype('{text}')"))
    }

    /// Whether `other` names this dtype.
    ///
    /// >>> ones(1).dtype == float
    /// True
    #[signature("numpy.dtype.__eq__(self, other)")]
    fn equals(_vm: &Vm, dtype: DType, other: &Value) -> Result<bool> {
        Ok(np::to_dtype(other).is_ok_and(|other| other == dtype))
    }

    /// One of the letters `b`, `i`, `u`, `f` and `c`.
    #[signature("numpy.dtype.kind")]
    fn kind(_vm: &Vm, dtype: DType) -> Result<String> {
        Ok(dtype.kind().letter().into())
    }

    /// The dtype's one-letter code.
    #[signature("numpy.dtype.char")]
    fn char(_vm: &Vm, dtype: DType) -> Result<String> {
        Ok(dtype.letter().into())
    }

    /// The byte order, the kind and the size, as in `<f8`.
    #[signature("numpy.dtype.str")]
    fn code(_vm: &Vm, dtype: DType) -> Result<String> {
        Ok(dtype.code())
    }

    /// The bytes in one element.
    #[signature("numpy.dtype.itemsize")]
    fn itemsize(_vm: &Vm, dtype: DType) -> Result<usize> {
        Ok(dtype.item_size())
    }

    /// The type of this dtype's scalars.
    #[signature("numpy.dtype.type")]
    fn scalar_type(_vm: &Vm, dtype: DType) -> Result<Value> {
        Ok(Value::Type(Type::of_scalar(dtype)))
    }

    /// Converts a number to a NumPy scalar, or a sequence to an array.
    ///
    /// >>> uint8(3.9), float32([1, 2])
    /// (np.uint8(3), array([1., 2.], dtype=float32))
    #[signature("numpy.generic.__new__(dtype, value=..., unit=..., /)")]
    fn new_scalar(vm: &Vm, dtype: DType, value: Given<&Value>, unit: Option<&str>) -> Result<Operand> {
        if dtype.is_time() {
            return super::times::new_scalar(vm, dtype, value.0, unit).map(Operand::Scalar);
        }
        ensure!(unit.is_none(), Arguments, "{}() takes at most one argument", dtype.name());
        if dtype.is_text() {
            return Str::of_numpy(vm, &value.0.map_or(Ok(String::new()), |value| ops::str(vm, value))?)
                .map(Operand::Text);
        }
        let value = value.0.unwrap_or(&Value::Int(0));
        match value {
            Value::Array(_) | Value::List(_) | Value::Tuple(_) | Value::Range(_) => {
                Operand::result(vm, np::to_array(vm, value, Some(dtype))?)
            }
            _ if let Some(scalar) = value.as_scalar() => Ok(Operand::Scalar(scalar.cast(dtype))),
            _ => np::to_scalar(vm, value, dtype).map(Operand::Scalar),
        }
    }

    /// The smallest dtype that holds every value of both.
    ///
    /// >>> promote_types(int8, uint8)
    /// dtype('int16')
    #[signature("numpy.promote_types(type1, type2, /)")]
    fn promote_types(_vm: &Vm, first: DType, second: DType) -> Result<DType> {
        Ok(first.common_with(second)?)
    }

    /// The dtype in which these arrays, dtypes and numbers meet. A Python number adds only its kind.
    ///
    /// >>> result_type(float32, 2.5)
    /// dtype('float32')
    #[signature("numpy.result_type(*arrays_and_dtypes)")]
    fn result_type(vm: &Vm, values: Rest) -> Result<DType> {
        ensure!(!values.0.is_empty(), Value, "result_type() needs at least one array or dtype");
        let type_of = |value: &Value| {
            if ops::arithmetic::is_number(value) {
                Ok(Operand::new(vm, value)?.operand_type())
            } else {
                dtype_of(value).map(OperandType::from)
            }
        };
        let types = values.0.iter().map(type_of).collect::<Result<Vec<_>>>()?;
        let common = crate::array::result_type(types.iter().copied());
        for own in types {
            own.dtype.common_with(common)?;
            ensure!(!(own.weak && common.is_text()), Type, "text and a number have no common dtype");
        }
        Ok(common.native())
    }

    /// Whether the casting rule allows one dtype to become another.
    ///
    /// >>> can_cast(int32, float64), can_cast(float64, int32)
    /// (True, False)
    #[signature("numpy.can_cast(from_, to, casting='safe')")]
    fn can_cast(_vm: &Vm, from: &Value, to: DType, casting: Casting) -> Result<bool> {
        Ok(casting.allows(dtype_of(from)?, to))
    }

    /// Whether the value is a number or a string, and so neither an array nor a sequence.
    ///
    /// >>> isscalar(1.5), isscalar(array(1.5))
    /// (True, False)
    #[signature("numpy.isscalar(element)")]
    fn isscalar(_vm: &Vm, value: &Value) -> Result<bool> {
        Ok(ops::arithmetic::is_number(value)
            || value.native_type().is_subtype(&types::GENERIC)
            || value.as_str().is_some())
    }

    /// NumPy's own true.
    #[signature("numpy.True_")]
    fn yes(_vm: &Vm) -> Result<Scalar> {
        Ok(Scalar::new(Bool::from(true)))
    }

    /// NumPy's own false.
    #[signature("numpy.False_")]
    fn no(_vm: &Vm) -> Result<Scalar> {
        Ok(Scalar::new(Bool::from(false)))
    }
);
