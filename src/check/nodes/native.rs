//! Calls of built-ins: which may be given what is not known, and what is left of one that could not run.

use super::call::Call;
use crate::array::{DType, Role};
use crate::check::Checker;
use crate::check::forget::{forget, forget_callable, forget_callbacks, release};
use crate::check::join::join_all;
use crate::check::random;
use crate::check::unknown::{
    Unknown, all_within, any_within, blurred, form, is_known_iterator, is_unknown, is_unknown_python_number, number,
    refusal,
};
use crate::library;
use crate::runtime::{Builtin, Effect, Effects, Eval, Function, Result, Value, Vm, types};

/// A [costly](Effect::Costly) function gets only the shape of a larger array.
const MOST_ELEMENTS_FOR_COSTLY: usize = 1 << 14;

/// What the library says of a callee.
#[derive(Clone, Copy)]
struct Declared {
    effects: Effects,
    /// NumPy's functions change no list unless they say so, but may change any array or give a view of it.
    is_numpys: bool,
}

impl Declared {
    fn of(call: &Call) -> Self {
        if let Some(builtin) = builtin(call.vm, &call.callee) {
            return Self { effects: builtin.effects(), is_numpys: builtin.path().starts_with("numpy.") };
        }
        match &call.callee {
            // Any other function is followed, and never gets here.
            Value::Function(function) => Self { effects: effects_of(function), is_numpys: true },
            Value::Ufunc(_) => Self { effects: Effects::NONE, is_numpys: true },
            _ => Self { effects: Effects::NONE, is_numpys: false },
        }
    }

    fn has(self, effect: Effect) -> bool {
        self.effects.has(effect)
    }
}

/// For a function of the library's that is written in Arr.
pub fn effects_of(function: &Function) -> Effects {
    library::effects(&function.code.module, &function.code.name)
}

/// The built-in behind a callee.
fn builtin(vm: &Vm, callee: &Value) -> Option<&'static Builtin> {
    match callee {
        Value::Builtin(builtin) => Some(builtin),
        Value::Type(native) => builtin(vm, &(vm.hooks.member)(vm, native.path, "__new__").ok()??),
        _ => None,
    }
}

pub fn call(mut call: Call) -> Eval<Value> {
    let vm = call.vm;
    let point = call.point;
    let declared = Declared::of(&call);
    let operands = call.operands();
    if declared.has(Effect::Reshapes)
        && let Some(array) = operands.first()
    {
        Checker::of(vm).lost.add(array);
    }
    if could_be_misled(&call, declared, &operands) {
        return skip(&call);
    }
    if declared.has(Effect::Random) {
        return draw(call, declared.effects);
    }
    if declared.has(Effect::Costly) {
        point.lift(vm, limit_cost(vm, &mut call.positional))?;
    }
    let result = point.apply(vm, &operands, || match vm.call_with(&call.callee, call.args()) {
        // The result may be too large to have elements, which the rule alone does not need.
        Err(error) if declared.is_numpys && error.is(&types::NOT_KNOWN) && error.trace().is_empty() => {
            lose_arrays(vm, &operands).and_then(|()| vm.call_with(&call.callee, call.args()))
        }
        result => result,
    })?;
    match result {
        Some(result) if declared.is_numpys || matches!(result, Value::Str(_)) => {
            point.made_from(vm, &operands, Some(result))
        }
        Some(result) => Ok(result),
        None => point.lift(vm, estimate(&call, declared, &operands)),
    }
}

/// Whether the built-in could take an operand that is not known for something else, and so must not run.
fn could_be_misled(call: &Call, declared: Declared, operands: &[Value]) -> bool {
    let is_exception = matches!(call.callee, Value::Type(native) if native.is_subtype(&types::BASE_EXCEPTION));
    let passes_on = is_exception || declared.has(Effect::PassesOn);
    // A forgotten container looks like one with a single item.
    let is_forgotten = |value: &Value| is_unknown(value) && Unknown::of(value).is_none();
    let has_unknown_type = |value: &Value| is_unknown(value) || is_unknown_python_number(value);
    (!passes_on && operands.iter().any(is_unknown))
        || (declared.has(Effect::SetsAttribute) && operands.first().is_some_and(is_unknown))
        || (declared.has(Effect::OpensItems) && any_within(operands, is_forgotten) == Some(true))
        || (declared.has(Effect::AsksAllTypes) && any_within(operands, has_unknown_type) != Some(false))
        // Such a number is boxed in an array, whose type is not its own.
        || (declared.has(Effect::AsksType) && operands.first().is_some_and(is_unknown_python_number))
}

/// Takes the elements from large arrays, and spends the effort for the others.
fn limit_cost(vm: &Vm, arguments: &mut [Value]) -> Result<()> {
    for argument in arguments {
        let Value::Array(array) = &*argument else { continue };
        let size = array.size();
        if size > MOST_ELEMENTS_FOR_COSTLY {
            *argument = blurred(vm, argument)?;
        } else if array.is_known() {
            // A decomposition of a square matrix takes about the cube of its side.
            let operations = size * size.isqrt();
            Checker::of(vm).effort.spend((operations / 64) as u64)?;
        }
    }
    Ok(())
}

/// For a call of the library with an unknown argument: only whether the arguments fit can be told.
pub fn skip(call: &Call) -> Eval<Value> {
    let vm = call.vm;
    let declared = Declared::of(call);
    call.point.apply(vm, &[], || match &call.callee {
        Value::Function(function) => {
            let has_default = |number: usize| function.default(number).is_some();
            function.code.parameters.check(vm, &function.code.name, call.args(), has_default)
        }
        // It counts its operands before it looks at them.
        Value::Ufunc(ufunc) if call.positional.len() < ufunc.arity => vm.call_with(&call.callee, call.args()).map(drop),
        Value::Type(_) => builtin(vm, &call.callee).map_or(Ok(()), |new| new.check_arguments(vm, call.args())),
        Value::Builtin(builtin) => builtin.check_arguments(vm, call.args()),
        _ => Ok(()),
    })?;
    if !declared.has(Effect::AsksType) {
        call.point.lift(vm, forget_callable(vm, &call.operands()))?;
    }
    call.point.lift(vm, estimate(call, declared, &call.operands()))
}

/// The result may be a view of any of them, and what can be called may have been.
fn lose_arrays(vm: &Vm, operands: &[Value]) -> Result<()> {
    forget_callbacks(vm, operands)?;
    let is_container = |value: &&Value| matches!(value, Value::List(_) | Value::Tuple(_));
    forget(vm, &operands.iter().filter(|value| !is_container(value)).cloned().collect::<Vec<_>>())
}

/// Forgets what the call may have changed, and gives what is known of its result.
fn estimate(call: &Call, declared: Declared, operands: &[Value]) -> Result<Value> {
    forget_what_may_change(call, declared, operands)?;
    allow_for_attribute(call, declared)?;
    estimate_result(call, declared)
}

fn forget_what_may_change(call: &Call, declared: Declared, operands: &[Value]) -> Result<()> {
    let vm = call.vm;
    if declared.is_numpys {
        lose_arrays(vm, operands)?;
        return if declared.has(Effect::Changes) { forget(vm, operands) } else { Ok(()) };
    }
    if declared.has(Effect::Changes) {
        operands.iter().take(1).for_each(|changed| Checker::of(vm).lost.add(changed));
        return forget(vm, operands);
    }
    if declared.has(Effect::ComparesItems) {
        return forget(vm, operands);
    }
    if declared.has(Effect::AsksAllTypes) {
        return forget(vm, operands);
    }
    if declared.has(Effect::HandlesText) {
        return forget_callable(vm, operands);
    }
    if declared.has(Effect::Looks) {
        let may_iterate = !declared.has(Effect::AsksType);
        return if may_iterate { forget(vm, &all_within(operands, is_known_iterator)) } else { Ok(()) };
    }
    release(vm, operands)?;
    // What it gives is unknown, so whatever that may be could be changed out of sight.
    let after_first = &operands[call.positional.len().min(1)..];
    if declared.has(Effect::GivesBackAny) && call.positional.len() > 1 {
        forget(vm, operands)
    } else if declared.has(Effect::GivesBack) || declared.has(Effect::GivesBackAny) {
        forget(vm, after_first)
    } else {
        Ok(())
    }
}

/// Naming an unknown value's attribute through a call does what naming it in the source does.
fn allow_for_attribute(call: &Call, declared: Declared) -> Result<()> {
    let namespaces = &Checker::of(call.vm).namespaces;
    match &call.positional[..] {
        [owner, Value::Str(name), ..] if declared.has(Effect::GetsAttribute) && is_unknown(owner) => {
            namespaces.allow_for_read(call.vm, name)
        }
        [owner, Value::Str(name), _] if declared.has(Effect::SetsAttribute) && is_unknown(owner) => {
            namespaces.allow_for_write(call.vm, name)
        }
        _ => Ok(()),
    }
}

fn estimate_result(call: &Call, declared: Declared) -> Result<Value> {
    let vm = call.vm;
    match &call.positional[..] {
        _ if declared.has(Effect::GivesInt) => number(vm, DType::I64, Role::Number),
        _ if declared.has(Effect::GivesFloat) => number(vm, DType::F64, Role::Number),
        [first, others @ ..] if declared.has(Effect::Picks) && !others.is_empty() && form(first).is_some() => {
            join_all(vm, first, others)
        }
        [Value::Array(array)]
            if declared.has(Effect::GivesElement) && matches!(array.dtype(), DType::I64 | DType::F64) =>
        {
            number(vm, array.dtype(), Role::Number)
        }
        _ => Unknown::Any.value(vm),
    }
}

fn draw(mut call: Call, effects: Effects) -> Eval<Value> {
    let vm = call.vm;
    let point = call.point;
    let operands = call.operands();
    let mut is_exact = true;
    for argument in call.positional.iter_mut().chain(call.keywords.iter_mut().map(|(_, value)| value)) {
        if let Some(sample) = point.lift(vm, random::sample_parameter(vm, argument))? {
            *argument = sample;
            is_exact = false;
        }
    }
    // A sample may be out of a parameter's range.
    let run = || vm.call_with(&call.callee, call.args()).map_err(|error| if is_exact { error } else { refusal() });
    let drawn = match point.apply(vm, &operands, run)? {
        Some(drawn) => point.lift(vm, random::outcome(vm, effects, &operands, drawn, is_exact)).map(Some)?,
        None => point.lift(vm, lose_arrays(vm, &operands)).map(|()| None)?,
    };
    point.made(vm, drawn)
}
