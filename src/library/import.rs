//! Finds and loads modules. A script gets the host's, then the library's public ones, then the user's files on
//! `sys.path`. The library gets only its own, so no module of a host's or a user's can take the place of one.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::{host, registry, stdlib};
use crate::budget::{Charge, fault};
use crate::eval::{self, Unit};
use crate::ops::omitted;
use crate::runtime::{Error, Importer, List, Module, Result, Value, Vm, did_you_mean};
use crate::syntax::Source;

type Modules = RefCell<foldhash::HashMap<String, Rc<Module>>>;

#[derive(Default)]
struct Imports {
    /// The modules that scripts have imported.
    loaded: Modules,
    /// The library's modules. Scripts share them, but for those that the host hides or adds to.
    own: Modules,
    path: OnceCell<Rc<List>>,
    /// The source of the host's modules, by name.
    supplied: OnceCell<BTreeMap<String, String>>,
    /// For the compiled code of the user's and the host's modules.
    charges: RefCell<Vec<Charge>>,
}

/// Sets the modules that the host supplies as source text. For scripts, they hide any other of the same name.
pub fn supply_modules(vm: &Vm, sources: BTreeMap<String, String>) {
    vm.state::<Imports>().supplied.get_or_init(|| sources);
}

/// Lets `vm` import what `other` can.
pub fn copy_import_settings(vm: &Vm, other: &Vm) -> Result<()> {
    let imports = other.state::<Imports>();
    if let Some(sources) = imports.supplied.get() {
        supply_modules(vm, sources.clone());
    }
    let Some(path) = imports.path.get() else { return Ok(()) };
    for folder in path.to_vec()?.iter().filter_map(Value::as_str) {
        search_path(vm)?.push(vm.str(folder)?)?;
    }
    Ok(())
}

/// Those of the host's modules that have been imported.
pub fn supplied_modules(vm: &Vm) -> Vec<Rc<Module>> {
    let imports = vm.state::<Imports>();
    let names = imports.supplied.get().into_iter().flat_map(BTreeMap::keys);
    names.filter_map(|name| imports.loaded.borrow().get(name).cloned()).collect()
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
    let module = Module::new(vm, name, true)?;
    own.borrow_mut().insert(name.to_owned(), Rc::clone(&module));
    Ok(module)
}

fn import_for_script(vm: &Vm, name: &str) -> Result<Rc<Module>> {
    let loaded = &vm.state::<Imports>().loaded;
    let known = || loaded.borrow().get(name).cloned();
    if let Some(module) = known() {
        return Ok(module);
    }
    let last_name = name.rsplit('.').next().unwrap_or(name);
    let parent = match name.rsplit_once('.') {
        Some((parent, _)) => Some(import(vm, parent, Importer::Script)?),
        None => None,
    };
    // The package's own code may have imported it.
    if let Some(module) = known() {
        return Ok(module);
    }
    let has_supplied_submodule = has_supplied_submodule(vm, name);
    let module = if let Some(source) = vm.state::<Imports>().supplied.get().and_then(|sources| sources.get(name)) {
        load(vm, name, Found::Supplied { source, is_package: has_supplied_submodule })?
    } else if registry::is_public_module(name) {
        // The host's submodule will be an attribute of this package, so the library must not share it.
        let module = if has_supplied_submodule { Module::new(vm, name, true)? } else { import_own(vm, name)? };
        loaded.borrow_mut().insert(name.to_owned(), Rc::clone(&module));
        module
    } else if has_supplied_submodule {
        load(vm, name, Found::Supplied { source: "", is_package: true })?
    } else {
        let found = find(vm, parent.as_deref(), last_name)?;
        load(vm, name, found.ok_or_else(|| not_found(name))?)?
    };
    if let Some(parent) = parent {
        parent.set(vm, last_name, Value::Module(Rc::clone(&module)))?;
    }
    Ok(module)
}

/// Runs a module of the host's or the user's. It is listed first, so that imports can form a cycle.
fn load(vm: &Vm, name: &str, found: Found) -> Result<Rc<Module>> {
    let loaded = &vm.state::<Imports>().loaded;
    let module = Module::new(vm, name, false)?;
    loaded.borrow_mut().insert(name.to_owned(), Rc::clone(&module));
    if let Err(error) = run(vm, &module, found) {
        loaded.borrow_mut().remove(name);
        return Err(error);
    }
    Ok(module)
}

fn not_found(name: &str) -> Error {
    let help = omitted::module_advice(name)
        .or_else(|| did_you_mean(name, registry::public_modules()))
        .unwrap_or_else(|| "Arr imports its own modules, and .arr and .py files on sys.path".to_owned());
    Error::from(fault!(ModuleNotFound, "No module named '{name}'")).with_help(Some(help))
}

enum Found<'a> {
    OnDisk {
        file: Option<PathBuf>,
        /// The folder, if the module is a package.
        package: Option<PathBuf>,
    },
    Supplied {
        source: &'a str,
        is_package: bool,
    },
}

fn has_supplied_submodule(vm: &Vm, package: &str) -> bool {
    let mut names = vm.state::<Imports>().supplied.get().into_iter().flat_map(BTreeMap::keys);
    names.any(|name| name.strip_prefix(package).is_some_and(|rest| rest.starts_with('.')))
}

/// As in Python, a folder with no `__init__` is a package only if no folder on the path has a module with code.
fn find(vm: &Vm, parent: Option<&Module>, name: &str) -> Result<Option<Found<'static>>> {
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
    let (source, folders) = match found {
        Found::OnDisk { file: None, package } => (Source::new(&module.name, ""), package.map(|folder| vec![folder])),
        Found::OnDisk { file: Some(file), package } => {
            let name = file.to_string_lossy();
            module.set(vm, "__file__", vm.str(&*name)?)?;
            let source = Source::from_bytes(&name, &vm.files.read(vm, &file)?);
            (source, package.map(|folder| vec![folder]))
        }
        Found::Supplied { source, is_package } => {
            host::define_all(vm, module)?;
            (Source::new(&module.name, source), is_package.then(Vec::new))
        }
    };
    let parent = module.name.rsplit_once('.').map_or("", |(parent, _)| parent);
    module.set(vm, "__package__", vm.str(if folders.is_some() { &*module.name } else { parent })?)?;
    module.set(vm, "__doc__", Value::None)?;
    if let Some(folders) = folders {
        let names = folders.iter().map(|folder| vm.str(folder.to_string_lossy())).collect::<Result<_>>()?;
        module.set(vm, "__path__", vm.list(names)?)?;
    }
    run_source(vm, module, source, false).map(drop)
}

/// Gives the value of a final expression. The compiled code stays charged for the engine's life.
pub fn run_source(vm: &Vm, module: &Rc<Module>, source: Arc<Source>, is_library: bool) -> Result<Value> {
    let charge = vm.budget.charge(eval::compiled_bytes(&source))?;
    let program = eval::compile(source)?;
    vm.state::<Imports>().charges.borrow_mut().push(charge);
    eval::run(vm, &program, Unit { module: Rc::clone(module), dialect: eval::dialect_of_file(&program), is_library })
}
