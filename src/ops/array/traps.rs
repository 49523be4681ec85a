//! `errstate(…="raise")`. Kernels keep no flags, so while a trap is set, each result is compared with its operands.
//!
//! Shortcuts, fusion and native code then stand aside, which is why they cost nothing otherwise.

use super::{Operand, Reduction, apply, reduce};
use crate::array::{DType, Scalar};
use crate::kernels::ufuncs::{self as u, Ufunc};
use crate::runtime::{Error, Result, Value, Vm, types};

/// Each is a bit of [`Context::float_traps`](crate::array::Context::float_traps).
#[derive(Clone, Copy)]
pub enum Trap {
    Divide = 1,
    Overflow = 2,
    Underflow = 4,
    Invalid = 8,
}

/// The ufuncs whose result is infinite for finite operands only at a pole.
const WITH_POLES: [&str; 5] = ["log", "log2", "log10", "log1p", "arctanh"];
/// The ufuncs whose result is zero, where no operand is, only by underflow.
const NEVER_ZERO: [&str; 9] =
    ["multiply", "divide", "reciprocal", "power", "float_power", "square", "exp", "exp2", "ldexp"];
const DIVISIONS: [&str; 5] = ["divide", "floor_divide", "remainder", "fmod", "divmod"];

#[inline(always)]
pub fn are_set(vm: &Vm) -> bool {
    vm.context.float_traps.get() != 0
}

/// The traps that were set. None is until this is dropped.
pub struct Suspension<'a> {
    vm: &'a Vm,
    traps: u8,
}

impl Drop for Suspension<'_> {
    fn drop(&mut self) {
        self.vm.context.float_traps.set(self.traps);
    }
}

pub fn suspend(vm: &Vm) -> Suspension<'_> {
    Suspension { vm, traps: vm.context.float_traps.take() }
}

/// Looks at a result, which itself springs no trap.
pub(super) struct Inspection<'a> {
    vm: &'a Vm,
    suspension: Suspension<'a>,
    /// What is named in an error.
    operation: &'a str,
}

impl<'a> Inspection<'a> {
    pub fn new(vm: &'a Vm, operation: &'a str) -> Self {
        // Each example must spring the trap for itself.
        crate::ops::batch::abandon(vm, u32::MAX);
        Self { vm, suspension: suspend(vm), operation }
    }

    fn test(&self, test: &'static Ufunc, x: &Operand) -> Result<Operand> {
        apply(self.vm, test, std::slice::from_ref(x))
    }

    fn all(&self, conditions: impl IntoIterator<Item = Result<Operand>>) -> Result<Operand> {
        let always = Operand::new(self.vm, &Value::True)?;
        conditions.into_iter().try_fold(always, |so_far, next| apply(self.vm, &u::LOGICAL_AND, &[so_far, next?]))
    }

    /// Elements that are not known count as false.
    fn any(&self, flags: Operand) -> Result<bool> {
        let any = reduce(self.vm, &u::LOGICAL_OR, flags, &Reduction::default())?;
        Ok(any.scalar(self.vm, DType::Bool)?.is_some_and(Scalar::is_true))
    }

    fn is_tiny(&self, x: &Operand) -> Result<Operand> {
        let least_normal = match x.dtype().real() {
            DType::F16 => half::f16::MIN_POSITIVE.into(),
            DType::F32 => f32::MIN_POSITIVE.into(),
            _ => f64::MIN_POSITIVE,
        };
        apply(self.vm, &u::LESS, &[self.test(&u::ABSOLUTE, x)?, least_normal.into()])
    }

    fn spring(&self, trap: Trap, has_happened: impl FnOnce() -> Result<bool>) -> Result<()> {
        if self.suspension.traps & trap as u8 == 0 || !has_happened()? {
            return Ok(());
        }
        let what = match trap {
            Trap::Divide => "divide by zero",
            Trap::Overflow => "overflow",
            Trap::Underflow => "underflow",
            Trap::Invalid => "invalid value",
        };
        Err(Error::new(&types::FLOATING_POINT_ERROR, format!("{what} encountered in {}", self.operation)))
    }

    /// Looks at the elements of a ufunc's result that `mask` marks.
    pub fn of_ufunc(
        &self,
        ufunc: &Ufunc,
        operands: &[Operand],
        result: &Operand,
        mask: Option<&Operand>,
    ) -> Result<()> {
        let is_ordinary = |x: &Scalar| {
            x.dtype().is_inexact() && x.get::<f32>().is_normal() && !x.dtype().is_complex() && x.dtype() != DType::F16
        };
        // SciPy's functions have settings of their own.
        if matches!(result, Operand::Scalar(x) if is_ordinary(x))
            || ufunc.paths.iter().any(|path| path.starts_with("scipy"))
        {
            return Ok(());
        }
        let divides = DIVISIONS.contains(&ufunc.name);
        let anywhere = |first: Result<Operand>, of_operands: &dyn Fn(&Operand) -> Result<Operand>| {
            let first = self.all([first].into_iter().chain(mask.cloned().map(Ok)))?.settle(self.vm)?;
            Ok(self.any(first.clone())?
                && self.any(self.all([Ok(first)].into_iter().chain(operands.iter().map(of_operands)))?)?)
        };
        let is_finite = |x: &Operand| self.test(&u::ISFINITE, x);
        let is_at_pole = || match operands {
            _ if WITH_POLES.contains(&ufunc.name) => Operand::new(self.vm, &Value::True),
            [.., divisor] if divides => self.test(&u::LOGICAL_NOT, divisor),
            _ => self.test(&u::LOGICAL_NOT, &operands[0]),
        };
        if !result.dtype().is_inexact() {
            return self.spring(Trap::Divide, || Ok(divides && anywhere(is_at_pole(), &is_finite)?));
        }
        let is_infinite = || self.test(&u::ISINF, result);
        self.spring(Trap::Divide, || anywhere(self.all([is_infinite(), is_at_pole()]), &is_finite))?;
        self.spring(Trap::Overflow, || {
            anywhere(self.all([is_infinite(), self.test(&u::LOGICAL_NOT, &is_at_pole()?)]), &is_finite)
        })?;
        self.spring(Trap::Underflow, || {
            let is_finite_and_not_zero = |x: &Operand| self.all([is_finite(x), Ok(x.clone())]);
            Ok(NEVER_ZERO.contains(&ufunc.name) && anywhere(self.is_tiny(result), &is_finite_and_not_zero)?)
        })?;
        self.spring(Trap::Invalid, || {
            anywhere(self.test(&u::ISNAN, result), &|x| apply(self.vm, &u::EQUAL, &[x.clone(), x.clone()]))
        })
    }

    /// Looks at sums or products, or at the result of a cast.
    fn of_totals(&self, inputs: &[Operand], result: &Operand, reach: Reach) -> Result<()> {
        // Whether some result passes a test, though no element that went into it passes the other.
        let is_new = |outcome: Operand, cause: &'static Ufunc| {
            let is_innocent = |input| self.test(&u::LOGICAL_NOT, &reach(self.test(cause, input)?)?);
            Ok(self.any(outcome.clone())?
                && self.any(self.all([Ok(outcome)].into_iter().chain(inputs.iter().map(is_innocent)))?)?)
        };
        if !result.dtype().is_inexact() {
            let fits = |x| {
                apply(
                    self.vm,
                    &u::LESS,
                    &[self.test(&u::ABSOLUTE, x)?.cast(self.vm, DType::F64)?, (u64::MAX as f64).into()],
                )
            };
            let is_lost = || self.any(self.test(&u::LOGICAL_NOT, &self.all(inputs.iter().map(fits))?)?);
            return self.spring(Trap::Invalid, || Ok(result.dtype().is_integer() && is_lost()?));
        }
        self.spring(Trap::Overflow, || is_new(self.test(&u::ISINF, result)?, &u::ISINF))?;
        self.spring(Trap::Underflow, || {
            let narrows = inputs.iter().any(|input| input.dtype().real().size() > result.dtype().real().size());
            Ok((narrows || self.operation == u::MULTIPLY.name) && is_new(self.is_tiny(result)?, &u::LOGICAL_NOT)?)
        })?;
        self.spring(Trap::Invalid, || is_new(self.test(&u::ISNAN, result)?, &u::ISNAN))
    }

    /// An operator on NumPy's integer scalars overflows, where the ufunc wraps in silence.
    pub fn of_integer_scalars(&self, ufunc: &'static Ufunc, operands: &[Operand; 2], result: &Operand) -> Result<()> {
        let (Operand::Scalar(wrapped), true) = (result, result.dtype().is_integer()) else { return Ok(()) };
        self.spring(Trap::Overflow, || {
            let [a, b] = operands.each_ref().map(|x| x.cast(self.vm, DType::F64));
            let can_wrap = [&u::ADD, &u::SUBTRACT, &u::MULTIPLY].iter().any(|own| own.is(ufunc));
            let rough =
                can_wrap.then(|| apply(self.vm, ufunc, &[a?, b?])?.scalar(self.vm, DType::F64)).transpose()?.flatten();
            // Wrapping moves a result by at least the dtype's range, which no rounding does.
            let half_range = 2f64.powi(8 * wrapped.dtype().size() as i32 - 1);
            Ok(rough.is_some_and(|rough| (rough.get::<f64>() - wrapped.get::<f64>()).abs() > half_range))
        })
    }
}

/// From a flag for each element of an input, says for each result whether a flagged element went into it.
pub type Reach<'r> = &'r dyn Fn(Operand) -> Result<Operand>;

/// Runs `total` on inputs that are not pending, and springs any trap for its result.
#[cold]
pub fn guard_totals(
    vm: &Vm,
    operation: &str,
    inputs: &[Operand],
    reach: Reach,
    total: impl FnOnce() -> Result<Operand>,
) -> Result<Operand> {
    let inspection = Inspection::new(vm, operation);
    let result = total()?.settle(vm)?;
    inspection.of_totals(inputs, &result, reach).map(|()| result)
}
