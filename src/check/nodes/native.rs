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

use crate::runtime::{Builtin, Eval, Result, Value, Vm, types};

/// These store or hand on an argument without looking at it. Any other could take an unknown one for something else.
const PASS_ON: [&str; 14] = [
    "_trace",
    "_pull",
    "abc._new_tuple",
    "dict.__new__",
    "dict.get",
    "dict.pop",
    "dict.setdefault",
    "dict.update",
    "list.append",
    "list.insert",
    "print",
    "object.__setattr__",
    "setattr",
    "slice.__new__",
];
/// These look into the items of an argument, where they could take a forgotten container for a short one.
const OPEN_ITEMS: [&str; 4] = ["itertools.chain.from_iterable", "itertools.starmap.__new__", "map.__new__", "sum"];
/// These, and the functions under them, change their first argument.
const CHANGE: [&str; 9] = [
    "abc._define",
    "list.",
    "dict.",
    "set.",
    "heapq.",
    "setattr",
    "delattr",
    "object.__setattr__",
    "object.__delattr__",
];
/// But not these.
const READ_ONLY: [&str; 8] = [
    "dict.__new__",
    "dict.fromkeys",
    "list.__new__",
    "set.__new__",
    "dict.get",
    "list.count",
    "list.index",
    "set.isdisjoint",
];
/// What these give may be, or hold, an argument after the first.
const GIVE_BACK: [&str; 8] = [
    "dict.__new__",
    "dict.fromkeys",
    "dict.get",
    "getattr",
    "itertools.accumulate.__new__",
    "itertools.zip_longest.__new__",
    "next",
    "sum",
];
/// And for these, the first too, unless it is the only one.
const GIVE_BACK_ANY: [&str; 3] = ["itertools.repeat.__new__", "max", "min"];
/// These call the special methods that make text.
const WRITE: [&str; 5] = ["ascii", "format", "print", "repr", "str."];
/// These neither change an argument nor give any part of one back.
const LOOK: [&str; 11] =
    ["bool.", "callable", "float.", "hasattr", "id", "int.", "isinstance", "len", "math.", "range.", "type."];
const ASK_TYPE: [&str; 4] = ["isinstance", "type.__new__", "hasattr", "getattr"];
/// The time of these grows faster than their arguments do, so they work only on small ones.
const COSTLY: [&str; 3] = ["numpy.linalg.", "numpy.convolve", "numpy.correlate"];
const MOST_ELEMENTS_FOR_COSTLY: usize = 1 << 14;
const MATH_OF_INTEGERS: [&str; 9] = ["ceil", "comb", "factorial", "floor", "gcd", "isqrt", "lcm", "perm", "trunc"];
const MATH_OF_OTHERS: [&str; 7] = ["frexp", "isclose", "isfinite", "isinf", "isnan", "modf", "prod"];

fn is_among(path: &str, patterns: &[&str]) -> bool {
    patterns.iter().any(|pattern| if pattern.ends_with('.') { path.starts_with(pattern) } else { path == *pattern })
}

/// The built-in behind a callee.
fn builtin(vm: &Vm, callee: &Value) -> Option<&'static Builtin> {
    match callee {
        Value::Builtin(builtin) => Some(builtin),
        Value::Type(native) => builtin(vm, &(vm.hooks.member)(vm, native.path, "__new__").ok()??),
        _ => None,
    }
}

fn path(call: &Call) -> &'static str {
    match (builtin(call.vm, &call.callee), &call.callee) {
        (Some(builtin), _) => builtin.path().trim_start_matches("widened."),
        (None, Value::Ufunc(_) | Value::Function(_)) => "numpy.",
        (None, _) => "",
    }
}

pub fn call(mut call: Call) -> Eval<Value> {
    let vm = call.vm;
    let point = call.point;
    let path = path(&call);
    let is_exception = matches!(call.callee, Value::Type(native) if native.is_subtype(&types::BASE_EXCEPTION));
    let passes_on = is_exception || (PASS_ON.contains(&path));
    let operands = call.operands();
    if path == "numpy.ndarray.resize" {
        operands.iter().take(1).for_each(|array| Checker::of(vm).lost.add(array));
    }
    let is_forgotten = |value: &Value| is_unknown(value) && Unknown::of(value).is_none();
    if path == "setattr" && operands.iter().take(1).any(is_unknown) {
        return skip(&call);
    }
    if OPEN_ITEMS.contains(&path) && any_within(&operands, is_forgotten) == Some(true) {
        return skip(&call);
    }
    let asks_type = ASK_TYPE.contains(&path);
    if (!passes_on && operands.iter().any(is_unknown))
        || (asks_type && operands.iter().take(1).any(is_unknown_python_number))
    {
        return skip(&call);
    }
    if let Some(function) = builtin(vm, &call.callee).filter(|function| random::is_random(function)) {
        return draw(call, function);
    }
    if is_among(path, &COSTLY) {
        for argument in &mut call.positional {
            if matches!(argument, Value::Array(array) if array.size() > MOST_ELEMENTS_FOR_COSTLY) {
                *argument = point.lift(vm, blurred(vm, argument))?;
            } else if let Value::Array(array) = argument
                && array.is_concrete()
            {
                point.lift(vm, Checker::of(vm).effort.spend((array.size() * array.size().isqrt() / 64) as u64))?;
            }
        }
    }
    let is_numpys = path.starts_with("numpy.");
    let result = point.apply(vm, &operands, || match vm.call_with(&call.callee, call.args()) {
        // The result may be too large to have elements, which the rule alone does not need.
        Err(error) if is_numpys && error.is(&types::NOT_KNOWN) && error.trace().is_empty() => {
            lose_arrays(vm, &operands).and_then(|()| vm.call_with(&call.callee, call.args()))
        }
        result => result,
    })?;
    match result {
        Some(result) if is_numpys || matches!(result, Value::Str(_)) => point.made_from(vm, &operands, Some(result)),
        Some(result) => Ok(result),
        None => point.lift(vm, estimate(vm, path, &call, &operands)),
    }
}

/// For a call of the library with an unknown argument: only whether the arguments fit can be told.
pub fn skip(call: &Call) -> Eval<Value> {
    let vm = call.vm;
    let path = path(call);
    call.point.apply(vm, &[], || match &call.callee {
        Value::Function(function) => {
            let has_default = |number: usize| function.defaults.get(number).is_some_and(|value| !value.is_unbound());
            function.code.parameters.check(vm, &function.code.name, call.args(), has_default)
        }
        // It counts its operands before it looks at them.
        Value::Ufunc(ufunc) if call.positional.len() < ufunc.arity => vm.call_with(&call.callee, call.args()).map(drop),
        Value::Type(_) => builtin(vm, &call.callee).map_or(Ok(()), |new| new.check_arguments(vm, call.args())),
        Value::Builtin(builtin) => builtin.check_arguments(vm, call.args()),
        _ => Ok(()),
    })?;
    if !ASK_TYPE.contains(&path) {
        call.point.lift(vm, forget_callable(vm, &call.operands()))?;
    }
    call.point.lift(vm, estimate(vm, path, call, &call.operands()))
}

/// The result may be a view of any of them, and what can be called may have been.
fn lose_arrays(vm: &Vm, operands: &[Value]) -> Result<()> {
    forget_callbacks(vm, operands)?;
    let is_container = |value: &&Value| matches!(value, Value::List(_) | Value::Tuple(_));
    forget(vm, &operands.iter().filter(|value| !is_container(value)).cloned().collect::<Vec<_>>())
}

/// Forgets what the call may have changed, and gives what is known of its result.
fn estimate(vm: &Vm, path: &str, call: &Call, operands: &[Value]) -> Result<Value> {
    if path.starts_with("numpy.") {
        lose_arrays(vm, operands)?;
        // NumPy's functions that are written in Arr include the one that shuffles a list.
        if matches!(&call.callee, Value::Function(function) if &*function.code.name == "shuffle") {
            forget(vm, operands)?;
        }
    } else if is_among(path, &CHANGE) && !READ_ONLY.contains(&path) {
        operands.iter().take(1).for_each(|changed| Checker::of(vm).lost.add(changed));
        forget(vm, operands)?;
    } else if is_among(path, &WRITE) {
        forget_callable(vm, operands)?;
    } else if !is_among(path, &LOOK) {
        release(vm, operands)?;
        if GIVE_BACK_ANY.contains(&path) && call.positional.len() > 1 {
            forget(vm, operands)?;
        } else if GIVE_BACK.contains(&path) || GIVE_BACK_ANY.contains(&path) {
            forget(vm, &operands[call.positional.len().min(1)..])?;
        }
    } else if !ASK_TYPE.contains(&path) {
        forget(vm, &all_within(operands, is_known_iterator))?;
    }
    let namespaces = &Checker::of(vm).namespaces;
    match (path, &call.positional[..]) {
        ("getattr", [owner, Value::Str(name), ..]) if is_unknown(owner) => namespaces.allow_for_read(vm, name)?,
        ("setattr", [owner, Value::Str(name), _]) if is_unknown(owner) => namespaces.allow_for_write(vm, name)?,
        _ => {}
    }
    let math = path.strip_prefix("math.");
    match (path, &call.positional[..]) {
        ("len" | "int.__new__", _) => number(vm, DType::I64, Role::Number),
        ("float.__new__", _) => number(vm, DType::F64, Role::Number),
        ("min" | "max", [first, others @ ..]) if !others.is_empty() && form(first).is_some() => {
            join_all(vm, first, others)
        }
        ("numpy.ndarray.item", [Value::Array(array)]) if matches!(array.dtype(), DType::I64 | DType::F64) => {
            number(vm, array.dtype(), Role::Number)
        }
        _ if math.is_some_and(|name| MATH_OF_INTEGERS.contains(&name)) => number(vm, DType::I64, Role::Number),
        _ if math.is_some_and(|name| !MATH_OF_OTHERS.contains(&name)) => number(vm, DType::F64, Role::Number),
        _ => Unknown::Any.value(vm),
    }
}

fn draw(mut call: Call, function: &Builtin) -> Eval<Value> {
    let vm = call.vm;
    let point = call.point;
    let operands = call.operands();
    let mut is_exact = true;
    for argument in call.positional.iter_mut().chain(call.keywords.iter_mut().map(|(_, value)| value)) {
        if let Some(sample) = point.lift(vm, random::sample_parameter(vm, argument))? {
            (*argument, is_exact) = (sample, false);
        }
    }
    // A sample may be out of a parameter's range.
    let run = || vm.call_with(&call.callee, call.args()).map_err(|error| if is_exact { error } else { refusal() });
    let drawn = match point.apply(vm, &operands, run)? {
        Some(drawn) => point.lift(vm, random::outcome(vm, function, &operands, drawn, is_exact)).map(Some)?,
        None => point.lift(vm, lose_arrays(vm, &operands)).map(|()| None)?,
    };
    point.made(vm, drawn)
}
