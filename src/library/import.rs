//! Finds and loads modules: the library's own, then the user's files on `sys.path`.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::host;
use crate::budget::{Charge, fault};
use crate::eval::{self, Unit};
use crate::ops::omitted;
use crate::runtime::{Error, List, Module, Result, Value, Vm, did_you_mean};
use crate::syntax::Source;

/// The modules whose attributes are in the registry.
const NATIVE: &[&str] = &[
    "__future__",
    "abc",
    "argparse",
    "bisect",
    "builtins",
    "cmath",
    "collections",
    "collections.abc",
    "contextlib",
    "copy",
    "dataclasses",
    "enum",
    "functools",
    "heapq",
    "itertools",
    "json",
    "json.decoder",
    "json.encoder",
    "math",
    "numbers",
    "operator",
    "os",
    "os.path",
    "pathlib",
    "random",
    "sys",
    "time",
    "typing",
    "warnings",
    //
    "numpy",
    "numpy.exceptions",
    "numpy.fft",
    "numpy.lib",
    "numpy.lib.stride_tricks",
    "numpy.linalg",
    "numpy.linalg._pseudo_inverse",
    "numpy.random",
    "numpy.testing",
    "numpy.typing",
    "scipy",
    "scipy.linalg",
    "scipy.special",
];

/// More of them, with the `plot` feature.
const PLOTTING: &[&str] = &[
    "matplotlib",
    "matplotlib._charts",
    "matplotlib._native",
    "matplotlib._support",
    "matplotlib.artist",
    "matplotlib.axes",
    "matplotlib.axis",
    "matplotlib.cm",
    "matplotlib.collections",
    "matplotlib.colorbar",
    "matplotlib.colors",
    "matplotlib.contour",
    "matplotlib.figure",
    "matplotlib.gridspec",
    "matplotlib.image",
    "matplotlib.legend",
    "matplotlib.lines",
    "matplotlib.patches",
    "matplotlib.pyplot",
    "matplotlib.style",
    "matplotlib.text",
    "matplotlib.ticker",
];

fn native_modules() -> impl Iterator<Item = &'static str> {
    NATIVE.iter().chain(if cfg!(feature = "plot") { PLOTTING } else { &[] }).copied()
}

#[derive(Default)]
struct Imports {
    loaded: RefCell<foldhash::HashMap<String, Rc<Module>>>,
    path: OnceCell<Rc<List>>,
    /// The source of the host's modules, by name.
    supplied: OnceCell<BTreeMap<String, String>>,
    /// For the compiled code of the user's and the host's modules.
    charges: RefCell<Vec<Charge>>,
}

/// Sets the modules that the host supplies as source text. They come before any other of the same name.
pub fn supply_modules(vm: &Vm, sources: BTreeMap<String, String>) {
    vm.state::<Imports>().supplied.get_or_init(|| sources);
}

/// Lets `vm` import what `other` can.
pub fn copy_import_settings(vm: &Vm, other: &Vm) -> Result<()> {
    let imports = other.state::<Imports>();
    imports.supplied.get().into_iter().for_each(|sources| supply_modules(vm, sources.clone()));
    let folders = imports.path.get().map_or(Ok(Vec::new()), |path| path.to_vec())?;
    folders.iter().filter_map(Value::as_str).try_for_each(|folder| search_path(vm)?.push(vm.str(folder)?))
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

/// The last names of the library's modules directly inside `package`.
pub fn submodules(package: &str) -> impl Iterator<Item = &'static str> {
    native_modules()
        .filter_map(|path| path.rsplit_once('.'))
        .filter(move |(parent, _)| *parent == package)
        .map(|(_, name)| name)
}

pub fn import(vm: &Vm, name: &str) -> Result<Rc<Module>> {
    vm.budget.check_stack()?;
    let loaded = &vm.state::<Imports>().loaded;
    let known = || loaded.borrow().get(name).cloned();
    if let Some(module) = known() {
        return Ok(module);
    }
    let (parent, last_name) = match name.rsplit_once('.') {
        Some((parent, last_name)) => (Some(import(vm, parent)?), last_name),
        None => (None, name),
    };
    // The package's own code may have imported it.
    if let Some(module) = known() {
        return Ok(module);
    }
    let found = match find_supplied(vm, name) {
        None if native_modules().any(|native| native == name) => None,
        None => Some(find(vm, parent.as_deref(), last_name)?.ok_or_else(|| not_found(name))?),
        supplied => supplied,
    };
    let module = Module::new(vm, name, found.is_none())?;
    loaded.borrow_mut().insert(name.to_owned(), Rc::clone(&module));
    if let Some(found) = found {
        run(vm, &module, found).inspect_err(|_| drop(loaded.borrow_mut().remove(name)))?;
    }
    parent.map_or(Ok(()), |parent| parent.set(vm, last_name, Value::Module(Rc::clone(&module))))?;
    Ok(module)
}

fn not_found(name: &str) -> Error {
    let help = omitted::module_advice(name)
        .or_else(|| did_you_mean(name, native_modules()))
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

/// A supplied `a.b` makes `a` a package, which is empty unless it is supplied too.
fn find_supplied<'a>(vm: &'a Vm, name: &str) -> Option<Found<'a>> {
    let supplied = vm.state::<Imports>().supplied.get()?;
    let is_package = supplied.keys().any(|other| other.strip_prefix(name).is_some_and(|rest| rest.starts_with('.')));
    let source = supplied.get(name).map(String::as_str).or((is_package && !NATIVE.contains(&name)).then_some(""))?;
    Some(Found::Supplied { source, is_package })
}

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
            module.set(vm, "__file__", vm.str(file.to_string_lossy())?)?;
            (
                Source::from_bytes(&file.to_string_lossy(), &vm.files.read(vm, &file)?),
                package.map(|folder| vec![folder]),
            )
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
