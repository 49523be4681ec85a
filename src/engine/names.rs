//! What an editor asks about names. Looking one up reads no property.

use std::rc::Rc;

use super::Engine;
use super::report::as_text;
use crate::library::{self, host};
use crate::ops;
use crate::runtime::{self, Dialect, Module, Value, Vm};
use crate::syntax::normalized;

const LONGEST_SIGNATURE: usize = 1000;

/// The value of a dotted name.
fn resolve(vm: &Vm, main: &Rc<Module>, path: &str) -> runtime::Result<Option<Value>> {
    let mut names = path.split('.');
    let first = names.next().unwrap_or_default();
    let mut found = match main.get(vm, first)? {
        None => library::predefined(vm, first, Dialect::BareNames)?,
        own => own,
    };
    for name in names {
        let name = vm.intern(name)?;
        let Some(owner) = found else { return Ok(None) };
        let may_run_code = matches!(owner.class().script_attribute(&name), Some(Value::Object(_)));
        if may_run_code {
            return Ok(None);
        }
        found = ops::try_attribute(vm, &owner, &name)?;
    }
    Ok(found)
}

impl Engine {
    /// The names that can follow `path` and a dot, in order, for an editor to complete. For `""` they are the variables,
    /// the names that need no import, and the modules that the host has [defined](Self::define) functions in. A path that
    /// means nothing has none.
    ///
    /// ```
    /// let engine = arrlang::Engine::new();
    /// assert!(engine.names("np.linalg").contains(&"solve".to_owned()));
    /// ```
    pub fn names(&self, path: &str) -> Vec<String> {
        let mut names = if path.is_empty() {
            let mut globals = self.enter(|vm, main| Ok(main.names(vm))).unwrap_or_default();
            globals.extend(["builtins", "numpy"].into_iter().flat_map(library::member_names).chain(["np".to_owned()]));
            globals
        } else {
            self.look(path, |vm, value| Ok(ops::attribute_names(vm, &value)))
        };
        names.extend(host::names_under(&self.vm, &normalized(path)));
        names.sort_unstable();
        names.dedup();
        names
    }

    /// How the function, method or class at a dotted name is called, if that is known.
    ///
    /// ```
    /// let engine = arrlang::Engine::new();
    /// assert_eq!(engine.signature("np.flip").as_deref(), Some("flip(m, axis=None)"));
    /// ```
    pub fn signature(&self, path: &str) -> Option<String> {
        self.look(path, |vm, value| library::signature(vm, &value)).map(|text| as_text(&text, LONGEST_SIGNATURE))
    }

    /// A failure to look is nothing to report while someone types.
    pub(super) fn look<T: Default>(&self, path: &str, look: impl FnOnce(&Vm, Value) -> runtime::Result<T>) -> T {
        let path = normalized(path);
        // A script that is being written may import a module of the host's that none has yet.
        let seen = self.enter(|vm, main| match resolve(vm, main, &path)?.or_else(|| host::published(vm, &path)) {
            Some(value) => look(vm, value),
            None => Ok(T::default()),
        });
        seen.unwrap_or_default()
    }
}
