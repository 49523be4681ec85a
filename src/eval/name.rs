//! Reads and writes variables.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Compiler, Locate, Origin, Unit, node, raise_at};
use crate::budget::fault;
use crate::runtime::{Dict, Eval, Frame, Node, Raised, Result, Site, Value, Variable, Vm};
use crate::syntax::ast::{Binding, Expr, Listing, Name, Role, Text};
use crate::syntax::is_hidden;

/// Only a short list of locals is worth searching for "did you mean".
const MOST_SUGGESTED_LOCALS: usize = 32;

/// Where a name's value is kept.
pub enum Storage {
    Slot(usize),
    /// In the cell that a slot holds.
    Cell(usize),
    Global(Rc<Variable>),
}

impl Storage {
    #[inline(always)]
    pub fn load(&self, frame: &Frame) -> Value {
        match self {
            Self::Slot(slot) => frame.slots[*slot].copy(),
            Self::Cell(slot) => match &frame.slots[*slot] {
                Value::Cell(variable) => variable.get(),
                _ => Value::Unbound,
            },
            Self::Global(variable) => variable.get(),
        }
    }

    #[inline(always)]
    pub fn store(&self, frame: &mut Frame, value: Value) {
        match self {
            Self::Slot(slot) => frame.slots[*slot].set(value),
            Self::Cell(slot) => {
                if let Value::Cell(variable) = &frame.slots[*slot] {
                    variable.set(value);
                }
            }
            Self::Global(variable) => variable.set(value),
        }
    }
}

/// Reports the use of a variable that has no value.
pub(super) struct Unbound {
    name: Text,
    role: Option<Role>,
    site: Site,
}

impl Unbound {
    #[cold]
    pub fn raise(&self, vm: &Vm) -> Raised {
        let name = &self.name;
        let fault = match self.role {
            Some(Role::Plain | Role::Shared) => {
                fault!(UnboundLocal, "the local variable '{name}' is used before it has a value")
            }
            Some(Role::Captured) => {
                fault!(Name, "the enclosing function's variable '{name}' is used before it has a value")
            }
            Some(Role::Attribute) | None => fault!(Name, "name '{name}' is not defined"),
        };
        raise_at(vm, fault, &self.site)
    }
}

impl Compiler<'_> {
    fn role(&self, name: &Name) -> Option<Role> {
        match name.binding {
            Binding::Global => None,
            Binding::Slot(slot) => Some(self.scope.slots[slot as usize].role),
        }
    }

    pub fn storage(&self, name: &Name) -> Result<Storage> {
        Ok(match (name.binding, self.role(name)) {
            (Binding::Slot(slot), Some(Role::Plain | Role::Attribute)) => Storage::Slot(slot as usize),
            (Binding::Slot(slot), _) => Storage::Cell(slot as usize),
            (Binding::Global, _) => Storage::Global(self.unit.module()?.variable(self.vm, &name.text)?),
        })
    }

    /// The slot of a local that needs no cell and that no expression changes, so it can be read in place.
    pub fn plain_slot(&self, name: &Name) -> Option<usize> {
        match (name.binding, self.role(name)) {
            (Binding::Slot(slot), Some(Role::Plain)) if !self.scope.slots[slot as usize].is_walrus_target => {
                Some(slot as usize)
            }
            _ => None,
        }
    }

    pub(super) fn unbound(&self, name: &Name) -> Unbound {
        Unbound { name: name.text.clone(), role: self.role(name), site: self.site(name.span) }
    }

    pub(super) fn load(&self, name: &Name) -> Result<Node<Value>> {
        let storage = self.storage(name)?;
        if self.role(name) == Some(Role::Attribute) {
            let global = self.load_global(name)?;
            return node(move |frame| {
                let value = storage.load(frame);
                if value.is_unbound() { global(frame) } else { Ok(value) }
            });
        }
        if name.binding == Binding::Global {
            return self.load_global(name);
        }
        let unbound = self.unbound(name);
        let checked = move |frame: &Frame, value: Value| value.bound().ok_or_else(|| unbound.raise(frame.vm));
        match storage {
            // With the variant spelt out, `load` needs no test of it.
            Storage::Cell(slot) => node(move |frame| checked(frame, Storage::Cell(slot).load(frame))),
            _ => node(move |frame| checked(frame, storage.load(frame))),
        }
    }

    /// A copy of this scope's variables, their sorted names, or the module's variables.
    pub(super) fn listing(&self, listing: Listing, callee: &Expr, site: Site) -> Result<Node<Value>> {
        let callee = self.expression(callee)?;
        let file = (self.routine.function.is_none() || listing == Listing::Globals).then(|| Rc::clone(self.unit));
        let is_class_body = self.scope.slots.iter().any(|slot| slot.role == Role::Attribute);
        let mut locals = Vec::new();
        for (number, slot) in self.scope.slots.iter().enumerate().filter(|(_, slot)| !is_hidden(&slot.name)) {
            let storage = match slot.role {
                Role::Plain | Role::Attribute => Storage::Slot(number),
                Role::Captured if is_class_body => continue,
                Role::Shared | Role::Captured => Storage::Cell(number),
            };
            locals.push((self.vm.intern(&slot.name)?, storage));
        }
        node(move |frame| {
            let vm = frame.vm;
            let callee = callee(frame)?;
            // The script may have given the name another meaning.
            if !matches!(callee, Value::Builtin(builtin) if builtin.path() == listing.name()) {
                return vm.call(&callee, &[]).at(vm, &site);
            }
            let module = file.as_deref().map(Unit::module).transpose().at(vm, &site)?;
            if listing == Listing::Globals {
                return vm.call(&callee, module.map(Value::Module).as_slice()).at(vm, &site);
            }
            let globals = module.iter().flat_map(|module| module.cells()).map(|(name, cell)| (name, cell.get()));
            let locals = locals.iter().map(|(name, storage)| (name.clone(), storage.load(frame)));
            let list = || {
                let variables = Dict::new(vm)?;
                for (name, value) in globals.chain(locals).filter(|(_, value)| !value.is_unbound()) {
                    variables.insert(vm, Value::Str(name), value)?;
                }
                if listing == Listing::Vars {
                    return Ok(variables.into());
                }
                let mut names: Vec<String> = variables.names().collect();
                names.sort();
                vm.list(names.into_iter().map(|name| vm.str(name)).collect::<Result<Vec<_>>>()?)
            };
            list().at(vm, &site)
        })
    }

    fn load_global(&self, name: &Name) -> Result<Node<Value>> {
        let global = self.global_named(name)?;
        node(move |frame| global.load(frame.vm))
    }

    /// The module's variable, if that is what the name means, and no instrument must see it read.
    pub(super) fn global(&self, name: &Name) -> Result<Option<Global>> {
        (name.binding == Binding::Global && self.instrument.is_none()).then(|| self.global_named(name)).transpose()
    }

    fn global_named(&self, name: &Name) -> Result<Global> {
        Ok(Global {
            variable: self.unit.module()?.variable(self.vm, &name.text)?,
            found: OnceCell::new(),
            name: name.text.clone(),
            origin: Rc::clone(self.origin),
            site: self.site(name.span),
        })
    }
}

/// A module's variable. While that has no value, the name means what is predefined.
pub(super) struct Global {
    variable: Rc<Variable>,
    /// Kept here and not in the variable, where it would count as a name that the script defined.
    found: OnceCell<Value>,
    name: Text,
    origin: Rc<Origin>,
    site: Site,
}

impl Global {
    #[inline(always)]
    pub fn load(&self, vm: &Vm) -> Eval<Value> {
        match (self.variable.get().bound(), self.found.get()) {
            (Some(value), _) => Ok(value),
            (None, Some(found)) => Ok(found.copy()),
            (None, None) => self.find(vm),
        }
    }

    #[cold]
    fn find(&self, vm: &Vm) -> Eval<Value> {
        let unit = &self.origin.unit;
        if let Some(staged) = unit.staged
            && let Some(value) =
                unit.module().and_then(|module| staged.get(vm, &module, &self.name)).at(vm, &self.site)?
        {
            return Ok(value);
        }
        if let Some(value) = (vm.hooks.predefined)(vm, &self.name, unit.dialect).at(vm, &self.site)? {
            return Ok(self.found.get_or_init(|| value).clone());
        }
        let locals = self.origin.scope().slots.iter().take(MOST_SUGGESTED_LOCALS).map(|slot| slot.name.to_string());
        let defined = locals.chain(unit.module().at(vm, &self.site)?.names(vm)).collect();
        Err(raise_at(vm, (vm.hooks.undefined)(&self.name, unit.dialect, defined), &self.site))
    }
}
