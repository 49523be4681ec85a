//! Finds what the library declares, by namespace and name.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::{gradient, host, import, numpy, python, stdlib};
use crate::array::DType;
use crate::ops::array::{Ufunc, ufuncs};
use crate::runtime::{Builtin, Result, Type, Value, Vm, types};

/// The namespace of names whose path has no dot.
pub const TOP: &str = "builtins";

#[derive(Clone, Copy)]
enum Entry {
    Builtin(&'static Builtin),
    Type(&'static Type),
    Ufunc(&'static Ufunc),
    Stdlib(&'static stdlib::File),
}

fn builtins() -> impl Iterator<Item = &'static Builtin> {
    let tables = [python::TABLES, numpy::TABLES, host::TABLES].into_iter().flatten().copied();
    #[cfg(feature = "plot")]
    let tables = tables.chain([&super::plot::BUILTINS[..]]);
    tables.flatten().chain(&gradient::BUILTINS)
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

fn stdlib_entries() -> impl Iterator<Item = (Path, Entry)> {
    stdlib::FILES
        .iter()
        .flat_map(|file| file.names.iter().map(move |name| ((file.namespace, *name), Entry::Stdlib(file))))
}

fn entries() -> impl Iterator<Item = (Path, Entry)> {
    native_entries().chain(stdlib_entries())
}

fn index(entries: impl Iterator<Item = (Path, Entry)>) -> HashMap<Path, Entry> {
    let mut index = HashMap::with_capacity_and_hasher(1536, Default::default());
    index.extend(entries);
    index
}

/// Each index is built once for the process, on first need. It holds no value, so engines share nothing through it.
fn find(namespace: &str, name: &str) -> Option<Entry> {
    static NATIVE: LazyLock<HashMap<Path, Entry>> = LazyLock::new(|| index(native_entries()));
    static IN_STDLIB: LazyLock<HashMap<Path, Entry>> = LazyLock::new(|| index(stdlib_entries()));
    let look = |index: &HashMap<(&str, &str), Entry>| index.get(&(namespace, name)).copied();
    look(&NATIVE).or_else(|| look(&IN_STDLIB))
}

/// What is declared under a type's or a module's path. A getter is not run.
pub fn member(vm: &Vm, namespace: &str, name: &str) -> Result<Option<Value>> {
    match find(namespace, name) {
        Some(Entry::Builtin(builtin)) => Ok(Some(Value::Builtin(builtin))),
        Some(Entry::Type(native)) => Ok(Some(Value::Type(native))),
        Some(Entry::Ufunc(ufunc)) => Ok(Some(Value::Ufunc(ufunc))),
        Some(Entry::Stdlib(file)) => file.load(vm)?.get(vm, name),
        // A NumPy scalar has the methods of an array with no axes.
        None if namespace == types::GENERIC.path && !name.starts_with("__") => member(vm, types::NDARRAY.path, name),
        None => Ok(None),
    }
}

/// A function that is written in Rust.
pub fn native_function(namespace: &'static str, name: &'static str) -> Option<&'static Builtin> {
    if let Entry::Builtin(builtin) = find(namespace, name)? { Some(builtin) } else { None }
}

pub fn module_attribute(vm: &Vm, module: &str, name: &str) -> Result<Option<Value>> {
    match member(vm, module, name)? {
        Some(Value::Builtin(getter)) if getter.is_getter() => getter.get(vm, None).map(Some),
        None if import::submodules(module).any(|submodule| submodule == name) => {
            import::import(vm, &format!("{module}.{name}")).map(|submodule| Some(Value::Module(submodule)))
        }
        found => Ok(found),
    }
}

pub fn member_names(namespace: &str) -> Vec<String> {
    let declared =
        entries().filter(|((owner, name), _)| *owner == namespace && !name.ends_with('=')).map(|((_, name), _)| name);
    declared.chain(import::submodules(namespace)).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_is_declared_twice() {
        let mut seen = std::collections::HashSet::new();
        let repeated: Vec<_> = entries().map(|(path, _)| path).filter(|path| !seen.insert(*path)).collect();
        assert!(repeated.is_empty(), "declared twice: {repeated:?}");
    }
}
