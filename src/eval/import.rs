//! The import statements. Finding and loading a module is the library's job.

use std::rc::Rc;

use super::{Compiler, Locate, Unit, node};
use crate::budget::{bail, fault};
use crate::ops::omitted;
use crate::runtime::{Error, Flow, Importer, Module, Node, Result, Value, Vm, did_you_mean, types};
use crate::syntax::Span;
use crate::syntax::ast::{Import, Name, Text};

impl Compiler<'_> {
    pub(super) fn import(&self, imports: &[Import], span: Span) -> Result<Node<Flow>> {
        let import = |import: &Import| {
            let bound =
                if import.binds_leaf { &import.module } else { import.module.split('.').next().unwrap_or_default() };
            Ok((import.module.clone(), bound.to_owned(), self.storage(&import.target)?))
        };
        let imports = imports.iter().map(import).collect::<Result<Box<[_]>>>()?;
        let importer = self.unit.importer();
        let site = self.site(span);
        node(move |frame| {
            let vm = frame.vm;
            for (module, bound, storage) in &imports {
                // `import a.b` loads `a.b`, and binds `a`.
                (vm.hooks.import)(vm, module, importer).at(vm, &site)?;
                let bound = (vm.hooks.import)(vm, bound, importer).at(vm, &site)?;
                storage.store(frame, Value::Module(bound));
            }
            Ok(Flow::Next)
        })
    }

    pub(super) fn import_from(
        &self,
        level: usize,
        module: &Text,
        names: &[(Text, Name)],
        span: Span,
    ) -> Result<Node<Flow>> {
        let names = names
            .iter()
            .map(|(name, target)| Ok((name.clone(), self.storage(target)?)))
            .collect::<Result<Box<[_]>>>()?;
        let path = module.clone();
        let unit = Rc::clone(self.unit);
        let site = self.site(span);
        node(move |frame| {
            let vm = frame.vm;
            let importer = unit.importer();
            let path = absolute(vm, &unit, level, &path).at(vm, &site)?;
            let module = (vm.hooks.import)(vm, &path, importer).at(vm, &site)?;
            if names.is_empty() {
                copy_public_names(vm, &module, &unit).at(vm, &site)?;
            }
            for (name, storage) in &names {
                storage.store(frame, attribute_or_submodule(vm, &module, name, importer).at(vm, &site)?);
            }
            Ok(Flow::Next)
        })
    }
}

/// The name of the module that `level` dots and `path` mean inside `unit`.
fn absolute(vm: &Vm, unit: &Unit, level: usize, path: &str) -> Result<String> {
    if level == 0 {
        return Ok(path.to_owned());
    }
    let package = unit.module()?.get(vm, "__package__")?.unwrap_or_default();
    let parts: Vec<&str> = package.as_str().unwrap_or_default().split('.').filter(|part| !part.is_empty()).collect();
    let Some(last) = parts.len().checked_sub(level) else {
        bail!(Import, "this relative import has no package to start from")
    };
    // One dot is the package itself, and each further one is a package above it.
    let mut absolute = parts[..=last].to_vec();
    if !path.is_empty() {
        absolute.push(path);
    }
    Ok(absolute.join("."))
}

fn attribute_or_submodule(vm: &Vm, module: &Module, name: &str, importer: Importer) -> Result<Value> {
    if let Some(value) = module.get(vm, name)? {
        return Ok(value);
    }
    let path = format!("{}.{name}", module.name);
    match (vm.hooks.import)(vm, &path, importer) {
        // An error with a trace comes from inside the submodule, which therefore exists.
        Err(error) if error.is(&types::MODULE_NOT_FOUND_ERROR) && error.trace().is_empty() => {
            let error = Error::from(fault!(Import, "cannot import name '{name}' from '{}'", module.name));
            Err(error.with_help(omitted::advice(&module.name, name, || did_you_mean(name, module.names(vm)))))
        }
        submodule => submodule.map(Value::Module),
    }
}

/// `from module import *`.
fn copy_public_names(vm: &Vm, from: &Module, to: &Unit) -> Result<()> {
    let names = match from.get(vm, "__all__")? {
        Some(listed) => vm.collect(&listed)?.iter().filter_map(|name| name.as_str().map(str::to_owned)).collect(),
        None => from.names(vm).into_iter().filter(|name| !name.starts_with('_')).collect::<Vec<_>>(),
    };
    for name in &names {
        let value = attribute_or_submodule(vm, from, name, to.importer())?;
        to.module()?.set(vm, name, value)?;
    }
    Ok(())
}
