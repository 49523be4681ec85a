//! Gives up what is known about values that code out of the checker's sight could change.
//!
//! An array keeps its shape. A container is emptied and marked, so that every name for it reads as unknown.

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};

use super::Checker;
use super::unknown::{UNKNOWN, Unknown, all_within, holders, is_known_iterator, is_unknown, items};
use crate::runtime::{Dict, Instance, Result, Value, Vm};

/// What is unknown but has no place for a mark: iterators that may have advanced, arrays that may have
/// been given another shape, and classes, functions and modules that may have any attribute.
#[derive(Default)]
pub struct Lost(RefCell<HashMap<usize, Value>>);

impl Lost {
    /// Does nothing to any other kind of value.
    pub fn add(&self, value: &Value) {
        if is_known_iterator(value)
            || matches!(value, Value::Array(_) | Value::Class(_) | Value::Function(_) | Value::Module(_))
        {
            self.0.borrow_mut().extend(value.address().map(|address| (address, value.clone())));
        }
    }

    pub fn contains(&self, value: &Value) -> bool {
        value.address().is_some_and(|at| self.0.borrow().contains_key(&at))
    }
}

/// Forgets `values` and all that they lead to.
pub fn forget(vm: &Vm, values: &[Value]) -> Result<()> {
    let checker = Checker::of(vm);
    let mut waiting = values.to_vec();
    let mut seen = HashSet::default();
    // Keeps each address in `seen` from being used again.
    let mut done = Vec::new();
    while let Some(value) = waiting.pop() {
        // A join may have forgotten just one of an instance's containers.
        let is_done = is_unknown(&value) && !matches!(value, Value::Instance(_));
        if is_done || !value.address().is_some_and(|address| seen.insert(address)) {
            continue;
        }
        checker.effort.spend(1)?;
        waiting.extend(items(&value));
        match &value {
            Value::Array(array) => array.forget_elements(),
            Value::List(list) => {
                let mark = Unknown::Items.value(vm)?;
                list.edit(1, |items| *items = vec![mark])?;
            }
            Value::Dict(dict) => mark(vm, dict)?,
            Value::Set(set) if !set.is_frozen() => set.clear().and_then(|()| set.add(vm, vm.str(UNKNOWN.path)?))?,
            Value::Instance(instance) if can_change(instance) => {
                waiting.extend(holders(vm, instance)?);
                if let Some(deque) = instance.deque() {
                    let mark = Unknown::Items.value(vm)?;
                    deque.clear().and_then(|()| deque.edit(1, |items| items.push_back(mark)))?;
                }
                waiting.push(instance.class.clone().into());
            }
            Value::Class(class) => {
                class.attributes.entries().for_each(|(_, member)| checker.unseen.escape(checker, &member));
                checker.namespaces.add(checker, &value);
                waiting.extend(class.bases.iter().cloned().map(Value::from));
            }
            Value::Module(_) => checker.namespaces.add(checker, &value),
            Value::Method(method) => waiting.extend([method.function.clone(), method.receiver.clone()]),
            Value::Function(function) if checker.is_users(function) => {
                checker.unseen.escape(checker, &value);
                checker.namespaces.add(checker, &value);
            }
            Value::Function(function) => waiting.extend(function.captures.iter().map(|(_, cell)| cell.get())),
            Value::Object(_) => {
                checker.unseen.escape(checker, &value);
                checker.generators.disturb(&value);
            }
            _ => {}
        }
        done.push(value);
    }
    Ok(())
}

/// For what an operation has only read: an unknown result may hold a container's items, but is not the container.
pub fn release(vm: &Vm, values: &[Value]) -> Result<()> {
    values.iter().try_for_each(|value| match value {
        Value::List(_) | Value::Dict(_) | Value::Set(_) => forget(vm, &items(value)),
        other => forget(vm, std::slice::from_ref(other)),
    })
}

/// For an operation that only reads `values`, and that was not seen to its end. It may have advanced an iterator, or
/// called a special method of the user's.
pub fn forget_callable(vm: &Vm, values: &[Value]) -> Result<()> {
    let checker = Checker::of(vm);
    let is_hook = |(name, member): (Value, Value)| {
        name.as_str().is_some_and(|name| name.starts_with("__") && !["__init__", "__post_init__"].contains(&name))
            && matches!(member, Value::Function(function) if checker.is_users(&function))
    };
    let runs_code = |value: &Value| match value {
        Value::Instance(instance) => {
            instance.class.script_classes().any(|class| class.attributes.entries().any(is_hook))
        }
        other => is_known_iterator(other),
    };
    forget(vm, &all_within(values, runs_code))
}

/// For an operation that changes no container among `values`, but may call what is in one.
pub fn forget_callbacks(vm: &Vm, values: &[Value]) -> Result<()> {
    // The search for `__call__` fails only where nothing is known of the value.
    forget(vm, &all_within(values, |value| vm.is_callable(value).unwrap_or(false)))
}

fn mark(vm: &Vm, dict: &Dict) -> Result<()> {
    dict.clear()?;
    dict.insert_text(vm, UNKNOWN.path, Unknown::Items.value(vm)?)
}

/// The members of an enum are constants that the whole script shares, and nothing is known of a host's object anyway.
pub fn can_change(instance: &Instance) -> bool {
    let metaclass = instance.class.script_classes().next().and_then(|class| class.metaclass.as_ref());
    instance.host_data().is_none() && metaclass.is_none_or(|metaclass| !metaclass.makes_enums())
}
