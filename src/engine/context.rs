//! Calls from a host function back into the script that called it.

use std::fmt;

use super::call::{self, Args};
use super::exchange::{FromValue, IntoValue};
use super::function::Param;
use super::{Handle, Result, raise};
use crate::runtime::{self, Value, Vm};

/// Lets a host function call the script's functions. As a parameter, it takes none of the script's arguments.
///
/// A callback spends the time, the steps and the memory of the call that is running. Once it reaches a limit, that call
/// ends, whatever the host does with the error. An error that the host returns as a [`Raise`](crate::Raise) goes on as
/// the very exception that it was.
///
/// ```
/// use arrlang::{Context, Engine, Handle, Raise, Result};
///
/// let mut engine = Engine::new();
/// engine.register_fn("slope", |context: Context, f: Handle, x: f64| -> Result<f64, Raise> {
///     let at = |x: f64| context.call_handle::<f64>(&f, (x,));
///     Ok(at(x + 0.5)? - at(x - 0.5)?)
/// });
/// assert_eq!(engine.eval::<f64>("slope(lambda x: x * x, 3)")?, 6.0);
/// # Ok::<(), arrlang::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Context<'a>(&'a Vm);

impl Context<'_> {
    /// As [`Engine::call_handle`](crate::Engine::call_handle).
    pub fn call_handle<T: FromValue>(&self, function: &Handle, args: impl Args) -> Result<T> {
        self.call_back(|vm| function.into_value(vm), args)
    }

    /// As [`Engine::call_method`](crate::Engine::call_method).
    pub fn call_method<T: FromValue>(&self, owner: &Handle, name: &str, args: impl Args) -> Result<T> {
        self.call_back(|vm| call::method(vm, owner, name), args)
    }

    fn call_back<T: FromValue>(&self, find: impl FnOnce(&Vm) -> runtime::Result<Value>, args: impl Args) -> Result<T> {
        let vm = self.0;
        // The host may be borrowing an array, which native code would reach through its pin without asking.
        vm.context.unpin_all();
        let run = || {
            vm.budget.verdict()?;
            let function = find(vm)?;
            // Only a script's own function counts a step, and a host's loop over any other must meet the limits too.
            if !matches!(function, Value::Function(_)) {
                vm.budget.step()?;
            }
            let result = call::call(vm, function, args)?;
            Ok(vm.budget.verdict().map(|()| result)?)
        };
        run().map_err(|error| raise::describe_resumable(vm, error))
    }
}

impl Param for Context<'_> {
    type Item<'a> = Context<'a>;

    const TAKES_ARGUMENT: bool = false;

    fn with<R>(vm: &Vm, _: &Value, next: impl FnOnce(Context<'_>) -> R) -> runtime::Result<R> {
        Ok(next(Context(vm)))
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Context").finish_non_exhaustive()
    }
}
