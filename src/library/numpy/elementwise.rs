//! Elementwise functions that are short chains of ufuncs. They are native so that they fuse.

use super::prelude::*;
use super::ufunc::{call_ufunc, mask};
use crate::ops::array::{Options, apply};
use crate::syntax::operator::Comparison;

fn finish(vm: &Vm, result: Operand, out: Option<Target>) -> Result<Operand> {
    let Some(Target(out)) = out else { return Ok(result) };
    Casting::SameKind.check(result.dtype(), out.dtype(), "the result")?;
    np::copy_into(vm, &out, result).map(|()| Operand::Array(out))
}

/// A Python number as the array that NumPy's functions, unlike its ufuncs, make of it.
fn strong(vm: &Vm, operand: Operand) -> Result<Operand> {
    if operand.role() == Role::Number { Operand::result(vm, operand.into_array(vm)?) } else { Ok(operand) }
}

fn rounded(vm: &Vm, a: Operand, decimals: isize) -> Result<Operand> {
    let dtype = a.dtype();
    if dtype.is_complex() {
        let result = np::copy(vm, &a.into_array(vm)?, dtype, Order::Keep)?;
        for part in [result.complex_part(false)?, result.complex_part(true)?] {
            np::copy_into(vm, &part, rounded(vm, Operand::from(&part), decimals)?)?;
        }
        return Operand::result(vm, result);
    }
    if dtype.is_integer() && decimals >= 0 {
        return apply(vm, &ufuncs::POSITIVE, &[a]);
    }
    if decimals == 0 {
        return apply(vm, &ufuncs::RINT, &[a]);
    }
    ensure!(dtype != DType::Bool, Type, "bool cannot be rounded to {decimals} decimals");
    let scale = || Operand::from(10f64.powf(decimals.unsigned_abs() as f64));
    let (there, back) =
        if decimals > 0 { (&ufuncs::MULTIPLY, &ufuncs::DIVIDE) } else { (&ufuncs::DIVIDE, &ufuncs::MULTIPLY) };
    let whole = apply(vm, &ufuncs::RINT, &[apply(vm, there, &[a, scale()])?])?;
    apply(vm, back, &[whole, scale()])?.cast(vm, dtype)
}

builtins!(
    /// Takes from `x` where the condition is true and from `y` elsewhere. With only a condition, it
    /// gives the indices where that is true.
    ///
    /// >>> where([True, False], 1, 2.5)
    /// array([1. , 2.5])
    #[signature("numpy.where(condition, x=..., y=..., /)")]
    fn select(vm: &Vm, condition: Operand, x: Given<Operand>, y: Given<Operand>) -> Result<Value> {
        match (x.0, y.0) {
            (Some(x), Some(y)) => match apply(vm, &ufuncs::SELECT, &[condition, x, y])? {
                scalar if scalar.role() == Role::Scalar => scalar.into_array(vm).map(Value::Array),
                result => Ok(result.into_value()),
            },
            (None, None) => nonzero(vm, condition.into_array(vm)?)?.into_value(vm),
            _ => bail!(Value, "where() takes both x and y, or neither"),
        }
    }

    /// For each axis, the indices of the elements that are not zero.
    ///
    /// >>> nonzero([0, 3, 0, 1])
    /// (array([1, 3]),)
    #[signature("numpy.nonzero(a)")]
    #[also("numpy.ndarray.nonzero")]
    fn nonzero(vm: &Vm, a: Array) -> Result<AsTuple<Array>> {
        ensure!(a.ndim() > 0, Value, "nonzero() needs an array with at least one axis");
        np::nonzero(vm, &a).map(AsTuple)
    }

    /// Moves each element into the range from the lower to the upper bound. `None` is no bound.
    ///
    /// >>> clip([1, 5, 9], 2, 6)
    /// array([2, 5, 6])
    #[signature("numpy.clip(a, a_min=None, a_max=None, out=None, *, min=None, max=None)")]
    #[also("numpy.ndarray.clip")]
    fn clip(
        vm: &Vm,
        a: Operand,
        a_min: Option<Operand>,
        a_max: Option<Operand>,
        out: Option<Target>,
        min: Option<Operand>,
        max: Option<Operand>,
    ) -> Result<Operand> {
        ensure!(
            !(a_min.is_some() && min.is_some() || a_max.is_some() && max.is_some()),
            Value,
            "clip() got a bound twice"
        );
        let a = strong(vm, a)?;
        let mut bounds = [a_min.or(min), a_max.or(max)];
        // An integer beyond what the dtype holds bounds nothing.
        let (least, most) = a.dtype().integer_range();
        for (bound, (beyond, end)) in bounds.iter_mut().zip([(Comparison::Less, least), (Comparison::Greater, most)]) {
            if let Some(Operand::Weak(integer @ (Value::Int(_) | Value::BigInt(_)))) = bound
                && a.dtype().is_integer()
                && ops::holds(vm, beyond, integer, &vm.int(end)?)?
            {
                *bound = None;
            }
        }
        let dtype = crate::array::result_type(bounds.iter().flatten().chain([&a]).map(Operand::operand_type));
        let result = match bounds {
            [None, None] => apply(vm, &ufuncs::POSITIVE, &[a])?,
            bounds => bounds.into_iter().zip([&ufuncs::MAXIMUM, &ufuncs::MINIMUM]).try_fold(
                a.cast(vm, dtype)?,
                |a, (bound, ufunc)| match bound {
                    Some(bound) => apply(vm, ufunc, &[bound, a]),
                    None => Ok(a),
                },
            )?,
        };
        finish(vm, result, out)
    }

    /// Rounds to some decimals, or with a negative count to tens, hundreds and so on. A half goes to the even side.
    ///
    /// >>> np.round([0.5, 1.5, 1.26], 1)
    /// array([0.5, 1.5, 1.3])
    #[signature("numpy.round(a, decimals=0, out=None)")]
    #[also("numpy.around", "numpy.ndarray.round")]
    fn round(vm: &Vm, a: Operand, decimals: isize, out: Option<Target>) -> Result<Operand> {
        finish(vm, rounded(vm, strong(vm, a)?, decimals)?, out)
    }

    /// Python's `round` of a NumPy scalar: an `int`, or with decimals a scalar of the same type.
    ///
    /// >>> round(float32(2.5)), round(float64(2.567), 1)
    /// (2, np.float64(2.6))
    #[signature("numpy.generic.__round__(self, ndigits=None)")]
    fn round_scalar(vm: &Vm, scalar: Operand, ndigits: Option<isize>) -> Result<Value> {
        ensure!(
            scalar.dtype() != DType::Bool && !scalar.dtype().is_complex(),
            Type,
            "a {} cannot be rounded by round()",
            scalar.dtype()
        );
        let result = rounded(vm, scalar, ndigits.unwrap_or(0))?.into_value();
        if ndigits.is_some() { Ok(result) } else { vm.call(&Value::Type(&types::INT), &[result]) }
    }

    /// The complex conjugate. A real array is its own.
    ///
    /// >>> array([1 + 2j]).conj()
    /// array([1.-2.j])
    #[signature("numpy.ndarray.conj(self)")]
    #[also("numpy.ndarray.conjugate")]
    fn conj(vm: &Vm, a: Operand) -> Result<Operand> {
        if a.dtype().is_complex() { apply(vm, &ufuncs::CONJUGATE, &[a]) } else { Ok(a) }
    }

    /// `divmod(self, other)`.
    #[signature("numpy.ndarray.__divmod__(self, other)")]
    #[also("numpy.generic.__divmod__")]
    fn divmod(vm: &Vm, a: &Value, b: &Value) -> Result<Value> {
        if let Value::Instance(_) = b {
            Ok(Value::NotImplemented)
        } else {
            call_ufunc(vm, &ufuncs::DIVMOD, [a.clone(), b.clone()][..].into())
        }
    }

    /// `divmod(other, self)`.
    #[signature("numpy.ndarray.__rdivmod__(self, other)")]
    #[also("numpy.generic.__rdivmod__")]
    fn reflected_divmod(vm: &Vm, b: &Value, a: &Value) -> Result<Value> {
        call_ufunc(vm, &ufuncs::DIVMOD, [a.clone(), b.clone()][..].into())
    }

    /// Copies `src`, broadcast, into `dst` wherever `where` is true.
    ///
    /// >>> a = zeros(3); copyto(a, 7, where=[True, False, True]); a
    /// array([7., 0., 7.])
    #[signature("numpy.copyto(dst, src, casting='same_kind', where=True)")]
    fn copyto(vm: &Vm, dst: Target, src: Operand, casting: Casting, r#where: &Value) -> Result<()> {
        let Target(dst) = dst;
        let mask = mask(vm, r#where)?;
        let from = crate::array::result_type([dst.dtype().into(), src.operand_type()]);
        casting.check(if matches!(src, Operand::Weak(_)) { from } else { src.dtype() }, dst.dtype(), "the source")?;
        let Some(mask) = mask else { return np::copy_into(vm, &dst, src) };
        ensure!(mask.dtype() == DType::Bool, Type, "where= takes bool, not {}", mask.dtype());
        let operands = [mask, src.cast(vm, dst.dtype())?, Operand::from(&dst)];
        np::apply_with(
            vm,
            &ufuncs::SELECT,
            &operands,
            &Options { out: Some(dst), casting: Casting::Unsafe, ..Options::default() },
        )
        .map(drop)
    }
);
