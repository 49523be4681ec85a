//! What the host adds to the language: functions, classes and modules, and the names that scripts know them by.

mod class;
mod function;
mod modules;

use std::cell::RefCell;
use std::collections::BTreeMap;

pub use class::{Accessor, class_for, declare_class, new_class, set_accessor, set_method};
pub use function::{Body, Callee, Declaration, accessor, by_position};
pub use modules::{Finder, supply_modules};
pub(super) use modules::{HostModules, Supply};

use super::import;
use crate::runtime::{Builtin, Module, Result, Value, Vm};

pub(super) static TABLES: &[&[Builtin]] = &[&function::BUILTINS, &class::BUILTINS];

/// In place of a module's name: the main module, and each of the host's that has source.
const EVERYWHERE: &str = "";

/// What the host has named, by module and then by name.
#[derive(Default)]
struct Published(RefCell<BTreeMap<String, BTreeMap<String, Value>>>);

impl Published {
    fn get(&self, module: &str, name: &str) -> Option<Value> {
        self.0.borrow().get(module)?.get(name).cloned()
    }
}

/// A module's name, which may be empty, and a name in it.
fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('.').unwrap_or((EVERYWHERE, path))
}

/// Gives a value a name in a module or, if `module` is empty, a global one. A module's own value keeps that name.
pub fn publish(vm: &Vm, module: &str, name: &str, value: Value) -> Result<()> {
    let published = vm.state::<Published>();
    let earlier = published.0.borrow_mut().entry(module.to_owned()).or_default().insert(name.to_owned(), value.clone());
    let offer = |target: &Module, earlier: Option<&Value>| match target.get(vm, name)? {
        Some(own) if !earlier.is_some_and(|earlier| earlier.is(&own)) => Ok(()),
        _ => target.set(vm, name, value.clone()),
    };
    if module == EVERYWHERE {
        let mut targets = import::modules_with_host_source(vm);
        targets.retain(|target| published.get(&target.name, name).is_none());
        targets.iter().try_for_each(|target| offer(target, earlier.as_ref()))?;
        return vm.main_module()?.set(vm, name, value);
    }
    match import::loaded(vm, module) {
        None => Ok(()),
        // The library uses it too, and must keep its own names. Scripts get one of their own at their next import.
        Some(shared) if import::stop_sharing(vm, &shared) => offer(&shared, None),
        Some(copy) if copy.is_native => copy.set(vm, name, value),
        Some(target) => offer(&target, earlier.or_else(|| published.get(EVERYWHERE, name)).as_ref()),
    }
}

/// What the host has published under a dotted name.
pub fn published(vm: &Vm, path: &str) -> Option<Value> {
    let (module, name) = split(path);
    vm.state::<Published>().get(module, name)
}

/// The module, the name and the value of all that the host has published.
pub fn all_published(vm: &Vm) -> Vec<(String, String, Value)> {
    let modules = vm.state::<Published>().0.borrow();
    let entries = modules.iter().flat_map(|(module, names)| names.iter().map(move |entry| (module, entry)));
    entries.map(|(module, (name, value))| (module.clone(), name.clone(), value.clone())).collect()
}

/// What the host has published in a module, and its submodules, whether or not any has been imported.
pub fn names_under(vm: &Vm, module: &str) -> Vec<String> {
    let modules = vm.state::<Published>().0.borrow();
    let own = modules.get(module).into_iter().flat_map(BTreeMap::keys).map(String::as_str);
    own.chain(modules.keys().filter_map(|other| child_toward(module, other))).map(str::to_owned).collect()
}

/// The name in `package` that leads to `module`, if that is below it. The empty package is above all.
fn child_toward<'a>(package: &str, module: &'a str) -> Option<&'a str> {
    let below = if package.is_empty() { module } else { module.strip_prefix(package)?.strip_prefix('.')? };
    below.split('.').next().filter(|child| !child.is_empty())
}

/// Gives a module that is about to run what was published in it and, if it `has_host_source`, the global names.
pub(super) fn furnish(vm: &Vm, module: &Module, has_host_source: bool) -> Result<()> {
    let modules = vm.state::<Published>().0.borrow();
    let global = modules.get(EVERYWHERE).filter(|_| has_host_source);
    let mut names = global.into_iter().chain(modules.get(&*module.name)).flatten();
    names.try_for_each(|(name, value)| module.set(vm, name, value.clone()))
}
