//! Finds what the library declares, by namespace and name.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::{batch, calendar, gradient, host, import, introspection, nests, numpy, python, stdlib};
use crate::array::DType;
use crate::ops::array::{Ufunc, ufuncs};
use crate::runtime::{Builtin, Effects, Importer, Module, Result, Type, Value, Vm, types};

/// The namespace of names whose path has no dot.
pub const TOP: &str = "builtins";

/// What is written in Rust.
#[derive(Clone, Copy)]
enum Entry {
    Builtin(&'static Builtin),
    Type(&'static Type),
    Ufunc(&'static Ufunc),
}

fn builtins() -> impl Iterator<Item = &'static Builtin> {
    let tables = [python::TABLES, numpy::TABLES, calendar::TABLES, host::TABLES].into_iter().flatten().copied();
    #[cfg(feature = "plot")]
    let tables = tables.chain([&super::plot::BUILTINS[..]]);
    let tables = tables.chain([&super::filters::BUILTINS[..], &super::sparse::BUILTINS]);
    tables.chain([&gradient::BUILTINS[..], &batch::BUILTINS, &nests::BUILTINS, &introspection::BUILTINS]).flatten()
}

/// A namespace and a name.
type Path = (&'static str, &'static str);

fn native_entries() -> impl Iterator<Item = (Path, Entry)> {
    let split = |path: &'static str| path.rsplit_once('.').unwrap_or((TOP, path));
    let functions = builtins().flat_map(|builtin| {
        std::iter::once(builtin.path())
            .chain(builtin.aliases.iter().copied())
            .map(move |path| (path, Entry::Builtin(builtin)))
    });
    let types = [types::NAMED, types::SCALARS, types::EXCEPTIONS, numpy::RANDOM_TYPES]
        .into_iter()
        .chain(python::TYPES.iter().copied())
        .flatten()
        .map(|native| (native.path, Entry::Type(native)));
    let ufuncs = ufuncs::all().flat_map(|ufunc| ufunc.paths.iter().map(move |path| (*path, Entry::Ufunc(ufunc))));
    let aliases =
        DType::ALIASES.into_iter().map(|(name, dtype)| (("numpy", name), Entry::Type(Type::of_scalar(dtype))));
    functions.chain(types).chain(ufuncs).map(move |(path, entry)| (split(path), entry)).chain(aliases)
}

/// It is built once for the process. It holds no value, so engines share nothing through it.
static NATIVE: LazyLock<HashMap<Path, Entry>> = LazyLock::new(|| {
    /// An estimate of the number of entries, which saves growing the table while a script is starting.
    const ROOM: usize = 1536;
    let mut index = HashMap::with_capacity_and_hasher(ROOM, Default::default());
    index.extend(native_entries());
    index
});

fn find_native(namespace: &str, name: &str) -> Option<Entry> {
    // This shortens the keys' lifetime to that of the arguments.
    let index: &HashMap<(&str, &str), Entry> = &NATIVE;
    index.get(&(namespace, name)).copied()
}

fn find_in_stdlib(vm: &Vm, namespace: &str, name: &str) -> Result<Option<Value>> {
    stdlib::ensure_readable()?;
    stdlib::namespace(namespace).map_or(Ok(None), |namespace| namespace.get(vm, name))
}

/// What is declared under a type's or a module's path. A getter is not run.
pub fn member(vm: &Vm, namespace: &str, name: &str) -> Result<Option<Value>> {
    match find_native(namespace, name) {
        Some(Entry::Builtin(builtin)) => Ok(Some(Value::Builtin(builtin))),
        Some(Entry::Type(native)) => Ok(Some(Value::Type(native))),
        Some(Entry::Ufunc(ufunc)) => Ok(Some(Value::Ufunc(ufunc))),
        None => match find_in_stdlib(vm, namespace, name)? {
            // A NumPy scalar has the methods of an array with no axes.
            None if namespace == types::GENERIC.path && !name.starts_with("__") => {
                member(vm, types::NDARRAY.path, name)
            }
            found => Ok(found),
        },
    }
}

/// Whether all code has this name without an import.
pub(super) fn is_built_in(name: &str) -> bool {
    find_native(TOP, name).is_some() || stdlib::namespace(TOP).is_some_and(|top| top.find(name).is_some())
}

/// A function that is written in Rust.
pub fn native_function(namespace: &'static str, name: &'static str) -> Option<&'static Builtin> {
    if let Entry::Builtin(builtin) = find_native(namespace, name)? { Some(builtin) } else { None }
}

/// The effects that the library declares for a member or a submodule. No file is run to find them.
pub fn effects(namespace: &str, name: &str) -> Effects {
    if let Some(Entry::Builtin(builtin)) = find_native(namespace, name) {
        return builtin.effects();
    }
    let of_package = || {
        let package = namespace.split('.').next().and_then(stdlib::namespace);
        package.and_then(stdlib::Namespace::package_effects).unwrap_or(Effects::NONE)
    };
    match stdlib::namespace(namespace).and_then(|namespace| namespace.find(name)) {
        Some((_, definition)) => definition.effects.unwrap_or_else(of_package),
        None if is_public_module(&format!("{namespace}.{name}")) => of_package(),
        None => Effects::NONE,
    }
}

/// An attribute of a module that the library supplies.
pub fn module_attribute(vm: &Vm, module: &Module, name: &str) -> Result<Option<Value>> {
    attribute(vm, &module.name, name, import::importer_within(vm, module))
}

pub(super) fn attribute(vm: &Vm, module: &str, name: &str, importer: Importer) -> Result<Option<Value>> {
    match member(vm, module, name)? {
        Some(Value::Builtin(getter)) if getter.is_getter() => getter.get(vm, None).map(Some),
        Some(value) => Ok(Some(value)),
        None => {
            let path = format!("{module}.{name}");
            if name.contains('.') || !is_public_module(&path) {
                return Ok(None);
            }
            Ok(Some(Value::Module(import::import(vm, &path, importer)?)))
        }
    }
}

pub fn member_names(namespace: &str) -> Vec<String> {
    // A name that ends in `=` is an attribute's setter.
    let native =
        native_entries().map(|(path, _)| path).filter(|(owner, name)| *owner == namespace && !name.ends_with('='));
    let in_stdlib = stdlib::namespace(namespace).into_iter().flat_map(stdlib::Namespace::definitions);
    let modules = public_modules().into_iter().filter_map(|path| path.rsplit_once('.'));
    let submodules = modules.filter(|(package, _)| *package == namespace);

    let mut names: Vec<&str> = native.map(|(_, name)| name).collect();
    names.extend(in_stdlib.map(|(_, definition)| definition.name));
    names.extend(submodules.map(|(_, name)| name));
    names.into_iter().map(str::to_owned).collect()
}

pub(super) fn is_private(path: &str) -> bool {
    path.split('.').any(stdlib::is_private)
}

/// Whether a namespace of `stdlib/` is one that scripts can import. The others are private, or hold a type's methods.
fn is_importable(path: &str) -> bool {
    let is_type =
        || path.rsplit_once('.').is_some_and(|(owner, name)| matches!(find_native(owner, name), Some(Entry::Type(_))));
    !is_private(path) && !is_type()
}

/// A public module has a file or a folder in `stdlib/`, even if all that is in it is native.
pub(super) fn is_public_module(path: &str) -> bool {
    stdlib::namespace(path).is_some() && is_importable(path)
}

/// A private module needs no file: a built-in's path is enough.
pub(super) fn is_private_module(path: &str) -> bool {
    is_private(path) && (stdlib::namespace(path).is_some() || NATIVE.keys().any(|(namespace, _)| *namespace == path))
}

/// In order.
pub(super) fn public_modules() -> Vec<&'static str> {
    let mut paths: Vec<&str> = stdlib::namespaces().map(|namespace| &*namespace.name).collect();
    paths.retain(|path| is_importable(path));
    paths.sort_unstable();
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths() -> impl Iterator<Item = Path> {
        let in_stdlib = stdlib::namespaces().flat_map(|namespace| {
            namespace.definitions().map(move |(_, definition)| (&*namespace.name, definition.name))
        });
        native_entries().map(|(path, _)| path).chain(in_stdlib)
    }

    #[test]
    fn no_path_is_declared_twice() {
        let mut seen = std::collections::HashSet::new();
        let repeated: Vec<_> = paths().filter(|path| !seen.insert(*path)).collect();
        assert!(repeated.is_empty(), "declared twice: {repeated:?}");
    }

    #[test]
    fn no_public_module_has_a_private_name() {
        let public = public_modules();
        let exposed: Vec<_> = paths().filter(|(owner, name)| public.contains(owner) && is_private(name)).collect();
        assert!(exposed.is_empty(), "move these to a private module: {exposed:?}");
    }
}
