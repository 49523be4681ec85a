//! The user's classes, functions and modules that an unknown value may be, or be an instance of.
//!
//! They stay known, since most code only calls what is in them. What is given up is each attribute that is named
//! through an unknown value.

use std::cell::RefCell;
use std::rc::Rc;

use super::Checker;
use super::forget::forget;
use super::unknown::Unknown;
use crate::ops;
use crate::runtime::{Result, Str, Value, Vm};

#[derive(Default)]
pub struct Namespaces(RefCell<Vec<Value>>);

impl Namespaces {
    /// Does nothing to one of the library's.
    pub fn add(&self, checker: &Checker, owner: &Value) {
        let modules = checker.modules.borrow();
        let is_users = match owner {
            Value::Class(class) => {
                let home = class.attributes.get_text("__module__").unwrap_or_default();
                modules.iter().any(|module| home.as_str() == Some(&module.name))
            }
            Value::Function(function) => checker.is_users(function),
            Value::Module(own) => modules.iter().any(|module| Rc::ptr_eq(module, own)),
            _ => false,
        };
        if is_users && !self.0.borrow().iter().any(|known| known.is(owner)) {
            self.0.borrow_mut().push(owner.clone());
        }
    }

    fn all(&self, vm: &Vm) -> Result<Vec<Value>> {
        let owners = self.0.borrow().clone();
        Checker::of(vm).effort.spend(owners.len() as u64 / 8).map(|()| owners)
    }

    /// An unknown value's attribute may be what any of them has under that name, and may then be changed.
    pub fn allow_for_read(&self, vm: &Vm, name: &Str) -> Result<()> {
        self.all(vm)?.iter().try_for_each(|owner| forget(vm, own_attribute(vm, owner, name)?.as_slice()))
    }

    /// An assignment through an unknown value may be to any of them.
    pub fn allow_for_write(&self, vm: &Vm, name: &Str) -> Result<()> {
        for owner in self.all(vm)? {
            let old = own_attribute(vm, &owner, name)?;
            // Such a name is far more often set on an instance, where it calls a setter or hides a method.
            if name.starts_with("__") || matches!(old, Some(Value::Function(_) | Value::Object(_))) {
                continue;
            }
            forget(vm, old.as_slice())?;
            ops::set_unguarded(vm, &owner, name, Unknown::Any.value(vm)?)?;
        }
        Ok(())
    }
}

fn own_attribute(vm: &Vm, owner: &Value, name: &Str) -> Result<Option<Value>> {
    Ok(match owner {
        Value::Class(class) => class.attributes.get_name(name),
        Value::Function(function) => function.attributes.get().and_then(|attributes| attributes.get_name(name)),
        Value::Module(module) => module.get(vm, name)?,
        _ => None,
    })
}
