//! Stands in for the tape and for the batches of `vmap`. The function runs once, on values of known form alone.

use foldhash::HashSet;

use super::Checker;
use super::forget::forget;
use super::unknown::{Unknown, blurred, form, number};
use crate::array::{Array, DType, Layout, Role};
use crate::runtime::{Builtin, Effect, Effects, Result, Value, Vm};

const fn passing_on(signature: &'static str, run: fn(&Vm, &[Value], &[Value]) -> Result<Value>) -> Builtin {
    Builtin::new(signature, &[], "", run).with_effects(Effects::of(&[Effect::PassesOn]))
}

/// A derivative has the form of its value, so the inputs and the outputs serve as the tape. No custom rule is followed.
static STAND_INS: [Builtin; 7] = [
    passing_on("numpy._gradient.trace(function, inputs)", |vm, slots, _| {
        let outputs = call_blurred(vm, &slots[0], &slots[1])?;
        vm.tuple([outputs.clone(), vm.tuple([slots[1].clone(), outputs])?])
    }),
    passing_on("numpy._gradient.pull(tape, cotangents, is_last_use=False)", |vm, slots, _| {
        derivatives(vm, &vm.collect(&slots[0])?[0])
    }),
    passing_on("numpy._gradient.push(tape, tangents)", |vm, slots, _| derivatives(vm, &vm.collect(&slots[0])?[1])),
    passing_on("numpy._gradient.push_along(function, inputs, tangents)", |vm, slots, _| {
        let outputs = call_blurred(vm, &slots[0], &slots[1])?;
        vm.tuple([outputs.clone(), derivatives(vm, &outputs)?])
    }),
    passing_on("numpy._gradient.has_custom_rule(tape)", |_, _, _| Ok(Value::True)),
    passing_on("numpy._batch.rehearse(function, inputs, follows_scalar_loops)", |vm, slots, _| {
        let results = call_blurred(vm, &slots[0], &slots[1])?;
        // The other examples may draw numbers too, and change whatever this one did.
        Checker::of(vm).generators.disturb_all();
        forget(vm, &users_callables(vm, &slots[0]))?;
        vm.tuple([results.clone(), results, Value::Int(i64::from(i32::MAX)), Value::False])
    }),
    passing_on("numpy._batch.replay(script, stacks)", |vm, slots, _| {
        let count = vm.collect(&slots[1])?.iter().find_map(|stack| form(stack)?.1.first().copied());
        vm.list(vm.collect(&slots[0])?.iter().map(|result| stacked(vm, result, count)).collect::<Result<_>>()?)
    }),
];

pub fn stand_in(module: &str, name: &str) -> Option<&'static Builtin> {
    let stand_ins = if module.starts_with("numpy._") { &STAND_INS[..] } else { &[] };
    stand_ins.iter().find(|builtin| builtin.path().rsplit_once('.') == Some((module, name)))
}

/// Gives the function's list of results.
fn call_blurred(vm: &Vm, function: &Value, inputs: &Value) -> Result<Value> {
    let variables = vm.collect(inputs)?.iter().map(|input| blurred(vm, input)).collect::<Result<_>>()?;
    vm.list(vm.collect(&vm.call(function, &[vm.list(variables)?])?)?)
}

/// What of the user's a closure of the library's would call, directly or through others of its kind.
fn users_callables(vm: &Vm, closure: &Value) -> Vec<Value> {
    let (mut waiting, mut found, mut seen) = (vec![closure.clone()], Vec::new(), HashSet::default());
    while let Some(value) = waiting.pop() {
        match &value {
            _ if !seen.insert(value.address()) => {}
            Value::Function(function) if !Checker::of(vm).is_users(function) => {
                waiting.extend(function.captures.iter().map(|(_, variable)| variable.get()));
            }
            _ if vm.is_callable(&value).unwrap_or(false) => found.push(value),
            _ => {}
        }
    }
    found
}

fn derivatives(vm: &Vm, values: &Value) -> Result<Value> {
    let derivative = |value: &Value| match form(value) {
        Some((dtype, shape, Role::Array)) if !dtype.is_inexact() => unknown_array(vm, DType::F64, shape),
        Some((dtype, _, Role::Number | Role::Scalar)) => {
            number(vm, if dtype.is_inexact() { dtype } else { DType::F64 }, Role::Scalar)
        }
        _ => blurred(vm, value),
    };
    vm.list(vm.collect(values)?.iter().map(derivative).collect::<Result<_>>()?)
}

fn stacked(vm: &Vm, result: &Value, count: Option<usize>) -> Result<Value> {
    match form(result).zip(count) {
        Some(((dtype, shape, _), count)) => unknown_array(vm, dtype, &[&[count], shape].concat()),
        None => Unknown::Any.value(vm),
    }
}

fn unknown_array(vm: &Vm, dtype: DType, shape: &[usize]) -> Result<Value> {
    Ok(Value::Array(Array::shape_only(&vm.context, Layout::contiguous(dtype, shape)?)?))
}
