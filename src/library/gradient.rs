//! What `grad` and its kin, in `stdlib/builtins.arr`, are built on.

use std::rc::Rc;

use crate::array::{Array, DType, Role};
use crate::library::prelude::*;
use crate::ops::array as np;
use crate::ops::gradient::{self, Pullback};

static PULLBACK: Type = Type::new("pullback");

builtins!(
    /// Calls `function` with a list of traced copies of `inputs`. Gives the numbers and arrays that it
    /// returns, and a tape for `pull`.
    #[signature("numpy._gradient.trace(function, inputs)")]
    fn trace(vm: &Vm, function: &Value, inputs: &Value) -> Result<(Vec<Value>, Value)> {
        let run = |variables| vm.collect(&vm.call(function, &[vm.list(variables)?])?);
        let (outputs, pullback) = gradient::trace(vm, &vm.collect(inputs)?, run)?;
        Ok((outputs, vm.object(&PULLBACK, pullback)?))
    }

    /// The gradients of a tape's inputs, given those of its outputs, where `None` is zero.
    #[signature("numpy._gradient.pull(tape, cotangents, is_last_use=False)")]
    fn pull(vm: &Vm, tape: This<Pullback>, cotangents: &Value, is_last_use: bool) -> Result<Vec<Value>> {
        tape.0.pull(vm, &vm.collect(cotangents)?, is_last_use)
    }

    /// Whether a value is traced, for a function whose shortcut for special values would lose a derivative.
    #[signature("numpy._gradient.is_traced(x)")]
    fn is_traced(_vm: &Vm, x: &Value) -> Result<bool> {
        Ok(matches!(x, Value::Array(array) if gradient::is_traced(array)))
    }

    /// A copy of a number or an array that is not traced.
    #[signature("numpy._gradient.untraced(x)")]
    fn untraced(vm: &Vm, x: &Value) -> Result<Value> {
        np::untraced(vm, x)
    }

    /// Fails if `x` is traced, for a function that has no derivative.
    #[signature("numpy._gradient.refuse_traced(x, function)")]
    fn refuse_traced(_vm: &Vm, x: Array, function: &str) -> Result<()> {
        ensure!(
            !gradient::is_traced(&x),
            NoDerivative,
            "{function} has no derivative, so it cannot take a traced value; use stop_gradient"
        );
        Ok(())
    }

    /// The plain scalar for one that is no longer traced. Any other value stays as it is.
    #[signature("numpy._gradient.unboxed(x)")]
    fn unboxed(vm: &Vm, x: &Value) -> Result<Value> {
        np::unboxed(vm, x)
    }

    /// The element of an array with no axes as a Python number, which stays traced.
    #[signature("numpy._gradient.number(x)")]
    fn number(vm: &Vm, x: Array) -> Result<Value> {
        ensure!(x.ndim() == 0, Type, "only an array with no axes can be converted to a number");
        if let Some(element) = x.try_item()? {
            return np::python_value(vm, element);
        }
        np::boxed(vm, np::cast(vm, &x, x.dtype().promote(DType::F64))?, Role::Number).map(Value::Array)
    }

    /// A tuple of `items`, of the same kind as the plain or named tuple `model`.
    #[signature("numpy._gradient.tuple_like(model, items)")]
    fn tuple_like(vm: &Vm, model: &Rc<Tuple>, items: &Value) -> Result<Value> {
        match &model.class {
            Some(class) => vm.tuple_of_class(Rc::clone(class), vm.collect(items)?),
            None => vm.named_tuple(model.native_type, vm.collect(items)?),
        }
    }
);
