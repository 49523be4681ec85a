//! Modules and their global variables.

use std::rc::Rc;

use super::{Dict, Result, Str, Value, Variable, Vm};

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
    /// From name to [`Value::Cell`]. Compiled code holds the cells, so none is ever removed.
    variables: Dict,
}

impl Module {
    pub fn new(vm: &Vm, name: &str, is_native: bool) -> Result<Rc<Self>> {
        let module = Rc::new(Self { name: Str::new(vm, name)?, is_native, variables: Dict::new(vm)? });
        module.set(vm, "__name__", Value::Str(module.name.clone()))?;

        Ok(module)
    }

    /// The variable of this name, which starts unbound.
    pub fn variable(&self, vm: &Vm, name: &str) -> Result<Rc<Variable>> {
        if let Some(Value::Cell(variable)) = self.variables.get_text(name) {
            return Ok(variable);
        }
        let variable = Variable::new(vm, Value::Unbound)?;
        self.variables.insert(vm, vm.str(name)?, Value::Cell(Rc::clone(&variable)))?;
        Ok(variable)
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
