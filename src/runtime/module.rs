//! Modules and their global variables.
//!
//! Compiled code holds a module's variables by references that the cycle collector cannot see. So the collector takes
//! their values to be the module's own, and whatever can run that code, a function or a generator, holds the module.

use std::cell::Cell;
use std::rc::Rc;

use super::{Dict, Result, Str, Value, Variable, Vm};
use crate::budget::{Holder, Tracer};

/// At least this many variables are made between two searches for unused ones.
const LEAST_GROWTH: usize = 64;

/// Which names a file sees without defining them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Only Python's built-ins and Arr's few additions.
    Python,
    /// Also `np` and every name in it.
    BareNames,
    /// And `sum`, `min`, `max`, `any`, `all` and `round` take arrays as NumPy's do.
    Widened,
}

/// Whose code asks for a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Importer {
    /// It gets the host's modules, the library's public ones, and the user's files.
    Script,
    /// It gets only its own modules, the private ones too.
    Library,
}

pub struct Module {
    pub name: Str,
    /// Whether the library supplies its attributes, each on first use.
    pub is_native: bool,
    /// From name to [`Value::Cell`]. Compiled code holds the cells, so one stays for as long as any code names it.
    variables: Dict,
    /// The count of variables at which the unused ones are next removed.
    next_sweep: Cell<usize>,
}

impl Module {
    pub fn new(vm: &Vm, name: &str, is_native: bool) -> Result<Rc<Self>> {
        let name = Str::new(vm, name)?;
        let module =
            vm.budget.share(Self { name, is_native, variables: Dict::new(vm)?, next_sweep: LEAST_GROWTH.into() });
        module.set(vm, "__name__", Value::Str(module.name.clone()))?;
        Ok(module)
    }

    /// The variable of this name, which starts unbound.
    pub fn variable(&self, vm: &Vm, name: &str) -> Result<Rc<Variable>> {
        if let Some(Value::Cell(variable)) = self.variables.get_text(name) {
            return Ok(variable);
        }
        if self.variables.len() >= self.next_sweep.get() {
            self.forget_unused_names();
        }
        let variable = Variable::global(vm)?;
        self.variables.insert(vm, vm.str(name)?, Value::Cell(Rc::clone(&variable)))?;
        Ok(variable)
    }

    /// Removes the variables that have no value and that no code names.
    pub fn forget_unused_names(&self) {
        let is_used = |variable: &Rc<Variable>| Rc::strong_count(variable) > 1 || !variable.value.is_unbound();
        self.variables.retain(|cell| matches!(cell, Value::Cell(variable) if is_used(variable)));
        self.next_sweep.set(2 * self.variables.len() + LEAST_GROWTH);
    }

    pub fn set(&self, vm: &Vm, name: &str, value: Value) -> Result<()> {
        self.variable(vm, name)?.set(value);
        Ok(())
    }

    /// A variable's value, or else what the library supplies, which is then kept in the variable.
    pub fn get(&self, vm: &Vm, name: &str) -> Result<Option<Value>> {
        if let Some(Value::Cell(variable)) = self.variables.get_text(name)
            && let value = variable.get()
            && !value.is_unbound()
        {
            return Ok(Some(value));
        }
        let supplied = if self.is_native { (vm.hooks.module_attribute)(vm, self, name)? } else { None };
        if let Some(value) = &supplied {
            self.set(vm, name, value.clone())?;
        }
        Ok(supplied)
    }

    /// The variables that code has named so far, bound or not.
    pub fn cells(&self) -> impl Iterator<Item = (Str, Rc<Variable>)> {
        self.variables.entries().filter_map(|entry| match entry {
            (Value::Str(name), Value::Cell(variable)) => Some((name, variable)),
            _ => None,
        })
    }

    /// The names that have a value, with those that the library would supply.
    pub fn names(&self, vm: &Vm) -> Vec<String> {
        let mut names = if self.is_native { (vm.hooks.member_names)(&self.name) } else { Vec::new() };
        for (name, variable) in self.cells() {
            if !variable.get().is_unbound() {
                names.push(name.to_string());
            }
        }
        names
    }
}

impl Holder for Module {
    fn trace(&self, tracer: &mut Tracer) {
        self.variables.for_each_value(|cell| {
            if let Value::Cell(variable) = cell {
                variable.value.trace(tracer);
            }
        });
    }

    fn sever(&self) {
        self.cells().for_each(|(_, variable)| variable.set(Value::Unbound));
    }
}

impl Vm {
    /// The module of the script, the REPL and the host's calls.
    pub fn main_module(&self) -> Result<&Rc<Module>> {
        if let Some(main) = self.main.get() {
            return Ok(main);
        }
        let make = || -> Result<_> {
            let main = Module::new(self, "__main__", false)?;
            main.set(self, "__doc__", Value::None)?;
            Ok(main)
        };
        let main = self.budget.exempt(make)?;
        Ok(self.main.get_or_init(|| main))
    }
}
