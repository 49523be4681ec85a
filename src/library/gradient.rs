//! What `grad` and its kin, in `stdlib/builtins/`, are built on.

use crate::array::{Array, DType, Role};
use crate::library::prelude::*;
use crate::ops::array as np;
use crate::ops::gradient::{self, CustomRun, Recording};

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
    fn pull(vm: &Vm, tape: This<Recording>, cotangents: &Value, is_last_use: bool) -> Result<Vec<Value>> {
        tape.0.pull(vm, &vm.collect(cotangents)?, is_last_use)
    }

    /// The tangents of a tape's outputs, given those of its inputs, where `None` is zero.
    #[signature("numpy._gradient.push(tape, tangents)")]
    fn push(vm: &Vm, tape: This<Recording>, tangents: &Value) -> Result<Vec<Value>> {
        tape.0.push(vm, &vm.collect(tangents)?)
    }

    /// As `trace` and then `push`, with no tape kept: the outputs and their tangents.
    #[signature("numpy._gradient.push_along(function, inputs, tangents)")]
    fn push_along(vm: &Vm, function: &Value, inputs: &Value, tangents: &Value) -> Result<(Vec<Value>, Vec<Value>)> {
        let run = |variables| vm.collect(&vm.call(function, &[vm.list(variables)?])?);
        gradient::push_along(vm, &vm.collect(inputs)?, &vm.collect(tangents)?, run)
    }

    /// Whether a rule of `custom_vjp` is on a tape.
    #[signature("numpy._gradient.has_custom_rule(tape)")]
    fn has_custom_rule(_vm: &Vm, tape: This<Recording>) -> Result<bool> {
        tape.0.has_custom_rule()
    }

    /// A list of outputs whose gradients follow a rule, or `None` if no input is traced. `forward` takes a list of the
    /// inputs. It gives the outputs, a tuple of values to save, a function from that and a list of the outputs'
    /// gradients to those of the inputs, and one from that and the inputs' tangents to those of the outputs.
    #[signature("numpy._gradient.with_custom_rule(forward, inputs)")]
    fn with_custom_rule(vm: &Vm, forward: &Value, inputs: &Value) -> Result<Value> {
        let run = |inputs| match &vm.collect(&vm.call(forward, &[vm.list(inputs)?])?)?[..] {
            [outputs, saved, backward, transposed] => Ok(CustomRun {
                outputs: vm.collect(outputs)?,
                saved: saved.clone(),
                backward: backward.clone(),
                transposed: transposed.clone(),
            }),
            _ => bail!(Type, "expected outputs, values to save and two functions"),
        };
        gradient::with_custom_rule(vm, &vm.collect(inputs)?, run)?.map_or(Ok(Value::None), |outputs| vm.list(outputs))
    }

    /// How many calls of `grad` and its kin are running, and so the highest order of derivative that can be taken.
    #[signature("numpy._gradient.depth()")]
    fn depth(vm: &Vm) -> Result<usize> {
        Ok(gradient::running_calls(&vm.context))
    }

    /// For a function of the script's, a tuple for each positional parameter: its name, and any default.
    #[signature("numpy._gradient.positional_parameters(function)")]
    fn positional_parameters(vm: &Vm, function: &Value) -> Result<Vec<Value>> {
        let Value::Function(function) = function else { return Ok(Vec::new()) };
        let parameters = &function.code.parameters;
        let describe = |number: usize| {
            let name = vm.str(&*parameters.names[number])?;
            vm.tuple([name].into_iter().chain(function.default(number).cloned()).collect::<Vec<_>>())
        };
        (0..parameters.positional).map(describe).collect()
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

    /// The element of an array with no axes as a Python number, which stays traced.
    #[signature("numpy._gradient.number(x)")]
    fn number(vm: &Vm, x: Array) -> Result<Value> {
        ensure!(x.ndim() == 0, Type, "only an array with no axes can be converted to a number");
        if let Some(element) = x.try_item()? {
            return np::python_value(vm, element);
        }
        np::boxed(vm, np::cast(vm, &x, x.dtype().promote(DType::F64))?, Role::Number).map(Value::Array)
    }
);
