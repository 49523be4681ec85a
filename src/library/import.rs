//! Finds and loads modules. A script gets those that the host gave beforehand, then the library's [`RESERVED`] ones,
//! then what the host finds, the user's files on `sys.path`, and last the library's other public modules. The library
//! gets only its own, so no module of a host's or a user's can take the place of one.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::host::{self, HostModules, Supply};
use super::{registry, stdlib};
use crate::budget::{bail, fault};
use crate::eval::{self, Unit};
use crate::ops::omitted;
use crate::runtime::{Error, Importer, List, Module, Result, Value, Variable, Vm, did_you_mean};
use crate::syntax::Source;

/// The packages that no file can hide. The list must not grow: a new module would break each program that has a file
/// of its name.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "__future__", "abc", "argparse", "bisect", "builtins", "cmath", "collections", "contextlib", "copy", "dataclasses",
    "enum", "functools", "heapq", "itertools", "json", "math", "matplotlib", "numbers", "numpy", "operator", "os",
    "pathlib", "random", "scipy", "sys", "time", "typing", "warnings",
];

/// The modules that need a Cargo feature, its name, and whether this build has it.
const OPTIONAL: [(&str, &str, bool); 2] =
    [("re", "regex", cfg!(feature = "regex")), ("tomllib", "toml", cfg!(feature = "toml"))];

#[derive(Default)]
struct Imports {
    /// The modules that scripts have imported.
    loaded: RefCell<foldhash::HashMap<String, (Rc<Module>, Code)>>,
    /// The library's modules. Scripts share them, but for those that the host hides or adds to.
    own: RefCell<foldhash::HashMap<String, Rc<Module>>>,
    path: OnceCell<Rc<List>>,
}

/// Whose code a module has.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Code {
    Library,
    User,
    Host,
    /// It has only what the host published in it.
    None,
}

enum Found<'a> {
    Library,
    OnDisk {
        file: Option<PathBuf>,
        /// The folder, if the module is a package.
        package: Option<PathBuf>,
    },
    Host(Supply<'a>),
}

impl Found<'_> {
    fn code(&self) -> Code {
        match self {
            Self::Library => Code::Library,
            Self::OnDisk { .. } => Code::User,
            Self::Host(Supply::Names) => Code::None,
            Self::Host(_) => Code::Host,
        }
    }
}

/// Lets `vm` import what `other` can.
pub fn copy_import_settings(vm: &Vm, other: &Vm) -> Result<()> {
    other.state::<HostModules>().copy_to(vm);
    let Some(path) = other.state::<Imports>().path.get() else { return Ok(()) };
    for folder in path.to_vec()?.iter().filter_map(Value::as_str) {
        search_path(vm)?.push(vm.str(folder)?)?;
    }
    Ok(())
}

/// The module of this name, if a script has imported it.
pub fn loaded(vm: &Vm, name: &str) -> Option<Rc<Module>> {
    vm.state::<Imports>().loaded.borrow().get(name).map(|(module, _)| Rc::clone(module))
}

/// Those of the host's modules with source that have been imported.
pub(super) fn modules_with_host_source(vm: &Vm) -> Vec<Rc<Module>> {
    let loaded = vm.state::<Imports>().loaded.borrow();
    loaded.values().filter(|(_, code)| *code == Code::Host).map(|(module, _)| Rc::clone(module)).collect()
}

/// Whether a module was made only to hold what the host published.
pub fn has_no_code(vm: &Vm, module: &Module) -> bool {
    vm.state::<Imports>().loaded.borrow().get(&*module.name).is_some_and(|(_, code)| *code == Code::None)
}

/// If scripts share this module with the library, says so, and has their next import of it start afresh.
pub(super) fn stop_sharing(vm: &Vm, module: &Module) -> bool {
    importer_within(vm, module) == Importer::Library
        && vm.state::<Imports>().loaded.borrow_mut().remove(&*module.name).is_some()
}

/// `sys.path`.
pub fn search_path(vm: &Vm) -> Result<Rc<List>> {
    let fresh = vm.new_list(Vec::new())?;
    Ok(Rc::clone(vm.state::<Imports>().path.get_or_init(|| fresh)))
}

pub fn import(vm: &Vm, name: &str, importer: Importer) -> Result<Rc<Module>> {
    vm.budget.check_stack()?;
    stdlib::ensure_readable()?;
    match importer {
        Importer::Script if name == "__main__" => vm.main_module().cloned(),
        Importer::Script => import_for_script(vm, name),
        Importer::Library => import_own(vm, name),
    }
}

/// On whose behalf a module whose attributes the library supplies finds its submodules.
pub fn importer_within(vm: &Vm, module: &Module) -> Importer {
    let own = vm.state::<Imports>().own.borrow();
    let is_own = own.get(&*module.name).is_some_and(|own| std::ptr::eq(&**own, module));
    if is_own { Importer::Library } else { Importer::Script }
}

/// Its package is left as it is: that finds a public submodule when asked for it, and must not lead to a private one.
fn import_own(vm: &Vm, name: &str) -> Result<Rc<Module>> {
    let own = &vm.state::<Imports>().own;
    if let Some(module) = own.borrow().get(name) {
        return Ok(Rc::clone(module));
    }
    if !registry::is_public_module(name) && !registry::is_private_module(name) {
        return Err(not_found(name));
    }
    if let Some((_, feature, _)) = OPTIONAL.iter().find(|(module, _, is_built)| *module == name && !is_built) {
        bail!(ModuleNotFound, "No module named '{name}': this build of Arr lacks the feature '{feature}'");
    }
    let module = Module::new(vm, name, true)?;
    own.borrow_mut().insert(name.to_owned(), Rc::clone(&module));
    Ok(module)
}

fn import_for_script(vm: &Vm, name: &str) -> Result<Rc<Module>> {
    if let Some(module) = loaded(vm, name) {
        return Ok(module);
    }
    let parent = import_parent(vm, name)?;
    // The package's own code may have imported it.
    if let Some(module) = loaded(vm, name) {
        return Ok(module);
    }
    let module = load(vm, name, locate(vm, parent.as_deref(), name)?)?;
    if let Some(parent) = parent {
        parent.set(vm, last_name(name), Value::Module(Rc::clone(&module)))?;
    }
    Ok(module)
}

fn import_parent(vm: &Vm, name: &str) -> Result<Option<Rc<Module>>> {
    name.rsplit_once('.').map(|(parent, _)| import(vm, parent, Importer::Script)).transpose()
}

fn last_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

fn locate<'a>(vm: &'a Vm, parent: Option<&Module>, name: &str) -> Result<Found<'a>> {
    let hosts = vm.state::<HostModules>();
    if let Some(supply) = hosts.given(name) {
        return Ok(Found::Host(supply));
    }
    let is_reserved = name.split('.').next().is_some_and(|package| RESERVED.contains(&package));
    let is_in_library =
        registry::is_public_module(name) && (is_reserved || parent.is_none_or(|parent| parent.is_native));
    if is_in_library && (is_reserved || parent.is_some()) {
        return Ok(Found::Library);
    }
    let found = match hosts.find(vm, name)? {
        Some(supply) => Some(Found::Host(supply)),
        None => find_on_disk(vm, parent, last_name(name))?,
    };
    match found {
        // Only code hides a module. A folder of data does not, and what the host has published adds to it.
        None | Some(Found::OnDisk { file: None, .. } | Found::Host(Supply::Names)) if is_in_library => {
            Ok(Found::Library)
        }
        found => found.ok_or_else(|| not_found(name)),
    }
}

/// A module is listed before it runs, so that imports can form a cycle.
fn load(vm: &Vm, name: &str, found: Found) -> Result<Rc<Module>> {
    let is_native = found.code() == Code::Library;
    // What the host adds will be attributes of the module, so the library must not share it then.
    let is_shared = is_native && !vm.state::<HostModules>().adds_to(vm, name);
    let module = if is_shared { import_own(vm, name)? } else { Module::new(vm, name, is_native)? };
    if !is_shared {
        adopt_submodules(vm, &module)?;
    }
    let loaded = &vm.state::<Imports>().loaded;
    loaded.borrow_mut().insert(name.to_owned(), (Rc::clone(&module), found.code()));
    if let Err(error) = run(vm, &module, found) {
        loaded.borrow_mut().remove(name);
        return Err(error);
    }
    Ok(module)
}

/// Gives a package those of its submodules that are loaded already, as after an import of it that failed half-way.
fn adopt_submodules(vm: &Vm, package: &Module) -> Result<()> {
    for (name, (module, _)) in vm.state::<Imports>().loaded.borrow().iter() {
        if let Some((_, child)) = name.rsplit_once('.').filter(|(parent, _)| **parent == *package.name) {
            package.set(vm, child, Value::Module(Rc::clone(module)))?;
        }
    }
    Ok(())
}

/// Runs a module's present source in place of what it had, or imports it. After an error the module is as it was.
pub fn reload(vm: &Vm, name: &str) -> Result<()> {
    let Some(module) = loaded(vm, name).filter(|module| !module.is_native) else {
        return import(vm, name, Importer::Script).map(drop);
    };
    let found = locate(vm, import_parent(vm, name)?.as_deref(), name)?;
    if vm.state::<HostModules>().was_found(name) && !matches!(found, Found::Host(Supply::Parsed(_))) {
        return Err(not_found(name));
    }
    let code = found.code();
    let mut earlier = Earlier { module: &module, values: Some(take_values(&module)) };
    run(vm, &module, found)?;
    earlier.values = None;
    vm.state::<Imports>().loaded.borrow_mut().insert(name.to_owned(), (Rc::clone(&module), code));
    Ok(())
}

/// Empties a module, but for its name and its submodules, and gives what it had.
fn take_values(module: &Module) -> Vec<(Rc<Variable>, Value)> {
    let mut taken = Vec::new();
    for (name, variable) in module.cells() {
        let value = variable.get();
        let is_submodule =
            matches!(&value, Value::Module(other) if other.name.rsplit_once('.') == Some((&module.name, &name)));
        if !is_submodule {
            variable.set(if &*name == "__name__" { Value::Str(module.name.clone()) } else { Value::Unbound });
            taken.push((variable, value));
        }
    }
    taken
}

/// Puts a module's values back when it is dropped, unless they have been given up.
struct Earlier<'a> {
    module: &'a Module,
    values: Option<Vec<(Rc<Variable>, Value)>>,
}

impl Drop for Earlier<'_> {
    fn drop(&mut self) {
        if let Some(values) = self.values.take() {
            take_values(self.module);
            values.into_iter().for_each(|(variable, value)| variable.set(value));
        }
    }
}

fn not_found(name: &str) -> Error {
    let help = omitted::module_advice(name)
        .or_else(|| did_you_mean(name, registry::public_modules()))
        .unwrap_or_else(|| "Arr imports its own modules, and .arr and .py files on sys.path".to_owned());
    Error::from(fault!(ModuleNotFound, "No module named '{name}'")).with_help(Some(help))
}

/// As in Python, a folder with no `__init__` is a package only if no folder on the path has a module with code.
fn find_on_disk(vm: &Vm, parent: Option<&Module>, name: &str) -> Result<Option<Found<'static>>> {
    let folders = match parent {
        Some(package) => package.get(vm, "__path__")?.map_or(Ok(Vec::new()), |path| vm.collect(&path))?,
        None => search_path(vm)?.to_vec()?,
    };
    let source_file = |stem: PathBuf| {
        ["arr", "py"].into_iter().map(|ending| stem.with_extension(ending)).find(|file| vm.files.is_file(file))
    };
    let candidates = || {
        let in_time = folders.iter().take_while(|_| vm.budget.poll().is_ok());
        in_time.filter_map(Value::as_str).map(|folder| Path::new(folder).join(name))
    };
    let with_code = candidates().find_map(|stem| match source_file(stem.join("__init__")) {
        Some(file) => Some(Found::OnDisk { file: Some(file), package: Some(stem) }),
        None => source_file(stem).map(|file| Found::OnDisk { file: Some(file), package: None }),
    });
    let found = with_code.or_else(|| {
        candidates().find(|stem| vm.files.is_folder(stem)).map(|stem| Found::OnDisk { file: None, package: Some(stem) })
    });
    vm.budget.verdict()?;
    Ok(found)
}

fn run(vm: &Vm, module: &Rc<Module>, found: Found) -> Result<()> {
    host::furnish(vm, module, found.code() == Code::Host)?;
    let in_memory = |text| Source::new(&module.name, text);
    let (source, parsed, folders) = match found {
        Found::Library => return Ok(()),
        Found::OnDisk { file: None, package } => (in_memory(""), None, package.map(|folder| vec![folder])),
        Found::OnDisk { file: Some(file), package } => {
            let name = file.to_string_lossy();
            module.set(vm, "__file__", vm.str(&*name)?)?;
            (Source::from_bytes(&name, &vm.files.read(vm, &file)?), None, package.map(|folder| vec![folder]))
        }
        Found::Host(Supply::Names) => (in_memory(""), None, Some(Vec::new())),
        Found::Host(Supply::Text { source, is_package }) => (in_memory(source), None, is_package.then(Vec::new)),
        Found::Host(Supply::Parsed(program)) => {
            let is_package = Path::new(program.source.name()).file_stem().is_some_and(|stem| stem == "__init__");
            (Arc::clone(&program.source), Some(program), is_package.then(Vec::new))
        }
    };
    describe(vm, module, folders)?;
    let charge = vm.budget.charge(eval::compiled_bytes(&source))?;
    let program = parsed.clone().map_or_else(|| eval::compile(source), Ok)?;
    eval::run(vm, &program, Unit::new(module, eval::dialect_of_file(&program)).charged(charge))?;
    vm.budget.verdict()?;
    if let Some(program) = parsed {
        vm.state::<HostModules>().note_loaded(&module.name, program);
    }
    Ok(())
}

/// Sets the variables that a module starts with. A package has `folders`.
fn describe(vm: &Vm, module: &Module, folders: Option<Vec<PathBuf>>) -> Result<()> {
    let parent = module.name.rsplit_once('.').map_or("", |(parent, _)| parent);
    module.set(vm, "__package__", vm.str(if folders.is_some() { &*module.name } else { parent })?)?;
    module.set(vm, "__doc__", Value::None)?;
    let Some(folders) = folders else { return Ok(()) };
    let names = folders.iter().map(|folder| vm.str(folder.to_string_lossy())).collect::<Result<_>>()?;
    module.set(vm, "__path__", vm.list(names)?)
}
