//! Calls from the host into a script, and their arguments.

use smallvec::SmallVec;

use super::exchange::{FromValue, IntoValue, export};
use super::handle::{self, Handle};
use crate::array::Loan;
use crate::ops;
use crate::runtime::{Result, Value, Vm};
use crate::syntax::normalized;

/// As many as the longest tuple of arguments has.
const USUAL_ARGUMENTS: usize = 8;
/// Looking for garbage among this many bytes' worth of containers takes about as long as copying those bytes.
const BYTES_PER_CONTAINER: usize = 64;

/// An argument that the host passes to a script's function. It is anything that is [`IntoValue`], which is copied, or
/// else a slice of numbers, an `ArrayView`, an `ArrayViewMut` or an [`AnyView`](crate::AnyView), which is lent as an
/// array. Only this crate implements it.
pub trait Arg {
    #[doc(hidden)]
    fn pass(self, vm: &Vm, passed: &mut Passed) -> Result<()>;
}

/// The arguments of a call: a tuple of up to eight [`Arg`]s, or a `Vec` of any number of one type, such as
/// [`Data`](crate::Data) or [`AnyView`](crate::AnyView). Only this crate implements it.
pub trait Args {
    #[doc(hidden)]
    fn pass_all(self, vm: &Vm, passed: &mut Passed) -> Result<()>;
}

/// The arguments so far. Only [`call`] makes one, and drops it before it ends, so what any argument borrows outlives it.
pub struct Passed {
    /// They are dropped first, so that only a script's references keep a lent array.
    values: SmallVec<[Value; USUAL_ARGUMENTS]>,
    loans: SmallVec<[Loan; USUAL_ARGUMENTS]>,
}

impl Passed {
    #[inline]
    pub(super) fn lend(&mut self, loan: Loan) {
        self.values.push(Value::Array(loan.array().clone()));
        self.loans.push(loan);
    }

    fn end_loans(&mut self, vm: &Vm) {
        self.values.clear();
        vm.budget.tidy(|| {
            // Garbage may be all that keeps an array, such as an inner function that calls itself.
            let kept = self.loans.iter().filter(|loan| loan.is_kept());
            let bytes = kept.fold(0, |bytes: usize, loan| bytes.saturating_add(loan.array().buffer_len()));
            if bytes > 0 {
                handle::release_dropped(vm);
                // If it fails, the array is copied.
                let _ = vm.budget.collect_young_cycles(bytes / BYTES_PER_CONTAINER);
            }
            self.loans.clear();
        });
    }
}

#[inline]
pub(super) fn call<T: FromValue>(vm: &Vm, function: Value, args: impl Args) -> Result<T> {
    let mut passed = Passed { values: SmallVec::new(), loans: SmallVec::new() };
    let result = args.pass_all(vm, &mut passed).and_then(|()| {
        let value = vm.call(&function, &passed.values)?;
        let exported = export(vm, &value);
        value.release();
        exported
    });
    function.release();
    if !passed.loans.is_empty() {
        passed.end_loans(vm);
    }
    result
}

/// `owner.name`.
pub(super) fn method(vm: &Vm, owner: &Handle, name: &str) -> Result<Value> {
    ops::get_attribute(vm, &owner.into_value(vm)?, &vm.intern(&normalized(name))?)
}

impl<T: IntoValue> Arg for T {
    #[inline]
    fn pass(self, vm: &Vm, passed: &mut Passed) -> Result<()> {
        passed.values.push(self.into_value(vm)?);
        Ok(())
    }
}

/// Each item is one argument. To pass one list, put the `Vec` in a tuple.
impl<A: Arg> Args for Vec<A> {
    fn pass_all(self, vm: &Vm, passed: &mut Passed) -> Result<()> {
        self.into_iter().try_for_each(|argument| argument.pass(vm, passed))
    }
}

macro_rules! tuples {
    ($(($($type:ident $value:ident)*))+) => {$(
        impl<$($type: Arg),*> Args for ($($type,)*) {
            #[inline]
            fn pass_all(self, _vm: &Vm, _passed: &mut Passed) -> Result<()> {
                let ($($value,)*) = self;
                $($value.pass(_vm, _passed)?;)*
                Ok(())
            }
        }
    )+};
}

for_each_arity!(tuples);
