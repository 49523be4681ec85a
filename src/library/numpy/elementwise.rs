//! Elementwise functions that are short chains of ufuncs. They are native so that they fuse.

use super::prelude::*;
use super::ufunc::{call_ufunc, mask};
use crate::ops::array::apply;
use crate::ops::array::traps::Trap;
use crate::syntax::operator::Comparison;

/// Copies a result to `out` as a ufunc would: broadcast, and cast within its kind.
fn finish(vm: &Vm, result: Operand, out: Option<Target>) -> Result<Operand> {
    let Some(Target(out)) = out else { return Ok(result) };
    Casting::SameKind.check(result.dtype(), out.dtype(), "the result")?;
    np::copy_into(vm, &out, result)?;
    Ok(Operand::Array(out))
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
    // NumPy always scales by a positive power of ten, which unlike its reciprocal can be exact.
    let scale = || Operand::from(10f64.powf(decimals.unsigned_abs() as f64));
    let there = if decimals > 0 { &ufuncs::MULTIPLY } else { &ufuncs::DIVIDE };
    let back = if decimals > 0 { &ufuncs::DIVIDE } else { &ufuncs::MULTIPLY };
    let scaled = apply(vm, there, &[a, scale()])?;
    let whole = apply(vm, &ufuncs::RINT, &[scaled])?;
    apply(vm, back, &[whole, scale()])?.cast(vm, dtype)
}

/// Whether `bound` is a Python integer on the `side` of `end`, which is an end of an integer dtype's range.
fn is_beyond(vm: &Vm, bound: Option<&Operand>, side: Comparison, end: i128) -> Result<bool> {
    match bound {
        Some(Operand::Weak(integer @ (Value::Int(_) | Value::BigInt(_)))) => {
            ops::holds(vm, side, integer, &vm.int(end)?)
        }
        _ => Ok(false),
    }
}

fn clipped(vm: &Vm, a: Operand, mut lower: Option<Operand>, mut upper: Option<Operand>) -> Result<Operand> {
    if a.dtype().is_integer() {
        // An integer beyond what the dtype holds bounds nothing.
        let (least, most) = a.dtype().integer_range();
        if is_beyond(vm, lower.as_ref(), Comparison::Less, least)? {
            lower = None;
        }
        if is_beyond(vm, upper.as_ref(), Comparison::Greater, most)? {
            upper = None;
        }
    }
    if lower.is_none() && upper.is_none() {
        return apply(vm, &ufuncs::POSITIVE, &[a]);
    }
    let operands = lower.iter().chain(&upper).chain([&a]);
    let dtype = crate::array::result_type(operands.map(Operand::operand_type));
    let mut result = if dtype.is_plain() { a.cast(vm, dtype)? } else { a };
    if let Some(lower) = lower {
        result = apply(vm, &ufuncs::MAXIMUM, &[lower, result])?;
    }
    // The upper bound comes last, so that it wins where the two cross, as in NumPy.
    if let Some(upper) = upper {
        result = apply(vm, &ufuncs::MINIMUM, &[upper, result])?;
    }
    Ok(result)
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
                // Unlike a ufunc, `where` gives an array even for scalars.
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
        let is_given_twice = (a_min.is_some() && min.is_some()) || (a_max.is_some() && max.is_some());
        ensure!(!is_given_twice, Value, "clip() got a bound twice");
        let result = clipped(vm, strong(vm, a)?, a_min.or(min), a_max.or(max))?;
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
        let dtype = scalar.dtype();
        ensure!(dtype != DType::Bool && !dtype.is_complex(), Type, "a {dtype} cannot be rounded by round()");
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
        // A Python number takes the destination's dtype, unless it is of a higher kind.
        let from = match src {
            Operand::Weak(_) => crate::array::result_type([dst.dtype().into(), src.operand_type()]),
            _ => src.dtype(),
        };
        casting.check(from, dst.dtype(), "the source")?;
        let Some(mask) = mask else { return np::copy_into(vm, &dst, src) };
        ensure!(mask.dtype() == DType::Bool, Type, "where= takes bool, not {}", mask.dtype());
        np::copy_where(vm, dst, src, mask)
    }

    /// For `seterr`: says which floating-point errors raise. `arr check` sets none, since it cannot follow them
    /// through a branch.
    #[signature("numpy._native.set_traps(divide, over, under, invalid)")]
    #[effects(Outside)]
    fn set_traps(vm: &Vm, divide: bool, over: bool, under: bool, invalid: bool) -> Result<()> {
        let traps =
            [(Trap::Divide, divide), (Trap::Overflow, over), (Trap::Underflow, under), (Trap::Invalid, invalid)];
        vm.context.float_traps.set(traps.into_iter().filter(|trap| trap.1).map(|trap| trap.0 as u8).sum());
        Ok(())
    }

    /// Calls a function with no floating-point error raised. It is for what makes infinities or NaN on purpose.
    #[signature("numpy._native.quietly(function, /, *args, **kwargs)")]
    #[effects(PassesOn)]
    fn quietly(vm: &Vm, function: &Value, args: Rest, kwargs: &std::rc::Rc<Dict>) -> Result<Value> {
        let _traps = np::traps::suspend(vm);
        vm.call_with(function, Args { positional: args.0, keywords: &to_keywords(kwargs) })?.settle(vm)
    }
);
