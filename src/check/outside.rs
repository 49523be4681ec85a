//! Stands in for the parts of the library that have effects, read the world outside, or need elements.

use super::forget::forget;
use super::unknown::{UNKNOWN, Unknown, all_within, is_unknown, refusal};
use super::{Checker, transforms};
use crate::array::Array;
use crate::runtime::{Builtin, Dialect, Effect, Effects, Hooks, Module, Result, Value, Vm, types};
use crate::{library, ops};

static ENTER: Builtin = Builtin::new("__enter__(self, /)", &[], "", |_, slots, _| Ok(slots[0].clone()));
static EXIT: Builtin =
    Builtin::new("__exit__(self, kind, error, trace, /)", &[], "", |_, slots, _| exit(&slots[0], &slots[2]));
static PRINT: Builtin =
    Builtin::new("print(*args, sep=' ', end='', file=None, flush=False)", &[], "", |vm, slots, values| {
        print(vm, values, &slots[2])
    })
    .with_effects(Effects::of(&[Effect::PassesOn, Effect::HandlesText]));

/// The hooks of a `Vm` that checks, given those of one that runs.
pub const fn with_stand_ins(hooks: &Hooks) -> Hooks {
    Hooks { member, module_attribute, predefined, before_watched_write: lose_elements, ..*hooks }
}

/// An unknown manager may swallow an exception, unless it is a file or the like.
fn exit(manager: &Value, error: &Value) -> Result<Value> {
    let may_swallow =
        Unknown::of(manager) != Some(Unknown::Inert) && error.class().root().is_subtype(&types::EXCEPTION);
    if may_swallow { Err(refusal()) } else { Ok(Value::None) }
}

/// Writes nothing, but runs the special methods that would make the text.
fn print(vm: &Vm, values: &[Value], file: &Value) -> Result<Value> {
    for value in values {
        let has_own_text = |value: &Value| matches!(value, Value::Instance(_)) && !is_unknown(value);
        let text_of = if has_own_text(value) { ops::str } else { ops::repr };
        for instance in all_within(std::slice::from_ref(value), has_own_text) {
            match text_of(vm, &instance) {
                Err(error) if error.stop().is_some() => return Err(error),
                // The text need not be known, and a mistake in the method has been reported there.
                _ => {}
            }
        }
    }
    // The file may be the user's object.
    forget(vm, std::slice::from_ref(file)).map(|()| Value::None)
}

/// Only a [`Snapshot`](super::snapshot::Snapshot) watches an array for longer than an operation.
fn lose_elements(_vm: &Vm, array: &Array) -> Result<()> {
    if array.is_watched() {
        array.forget_elements();
    }
    Ok(())
}

fn member(vm: &Vm, namespace: &str, name: &str) -> Result<Option<Value>> {
    match (namespace == UNKNOWN.path, name) {
        (false, _) => match library::member(vm, namespace, name)? {
            Some(Value::Builtin(method)) if method.effects().has(Effect::Outside) => Unknown::Inert.value(vm).map(Some),
            member => Ok(member),
        },
        (true, "__enter__") => Ok(Some(Value::Builtin(&ENTER))),
        (true, "__exit__") => Ok(Some(Value::Builtin(&EXIT))),
        (true, _) => Err(refusal()),
    }
}

/// What has the effect [`Effect::Outside`] is [`Unknown::Inert`], unless it has a stand-in of its own here.
fn module_attribute(vm: &Vm, module: &Module, name: &str) -> Result<Option<Value>> {
    match (&*module.name, name) {
        ("builtins", "print") => Ok(Some(Value::Builtin(&PRINT))),
        (path, _) if let Some(stand_in) = transforms::stand_in(path, name) => Ok(Some(Value::Builtin(stand_in))),
        ("doctest", _) => {
            Checker::of(vm).unseen.has_hidden_code.set(true);
            Unknown::Inert.value(vm).map(Some)
        }
        _ if library::effects(&module.name, name).has(Effect::Outside) => Unknown::Inert.value(vm).map(Some),
        _ => library::module_attribute(vm, module, name),
    }
}

fn predefined(vm: &Vm, name: &str, dialect: Dialect) -> Result<Option<Value>> {
    if name == "print" {
        return Ok(Some(Value::Builtin(&PRINT)));
    }
    if library::predefined_has(Effect::Outside, name, dialect) {
        return Unknown::Inert.value(vm).map(Some);
    }
    library::predefined(vm, name, dialect)
}
