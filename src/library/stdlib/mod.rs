//! The part of the library that is written in Arr.
//!
//! A file's path names its module or type, as in Python: `os/path.arr` is `os.path`. But if any part of the path starts
//! with `_`, the file adds its public names to its folder's instead, as `numpy/_windows.arr` and `os/__init__.arr` do.
//!
//! A file is parsed once for the process, and run once in each engine, when a name in it is first used. What the
//! engines share is text and trees, never a value.

mod folder;
mod outline;

use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, LazyLock, OnceLock};

pub use outline::{Definition, is_private};

use crate::budget::fault;
use crate::eval::Staged;
use crate::runtime::{Effects, Error, Module, Result, Value, Vm};
use crate::syntax::{self, Source, SyntaxError};
use outline::Outline;

#[expect(dead_code, reason = "the build script picks one")]
enum Origin {
    /// Each file's path and text.
    Embedded(&'static [(&'static str, &'static str)]),
    /// For a development build, so that an edit needs no other.
    Folder(&'static str),
}

static ORIGIN: Origin = include!(concat!(env!("OUT_DIR"), "/stdlib.rs"));

/// By name. A package is there even if all its files are in the modules under it.
type Tree = foldhash::HashMap<String, Namespace>;

static TREE: LazyLock<io::Result<Tree>> = LazyLock::new(|| match ORIGIN {
    Origin::Embedded(files) => Ok(arrange(files)),
    Origin::Folder(stdlib) => read(Path::new(stdlib)).map(|files| arrange(&files)).map_err(|error| {
        io::Error::other(format!("this development build cannot read its library from {stdlib}: {error}"))
    }),
});

/// The files that add names to one module or type.
pub struct Namespace {
    pub name: String,
    files: Vec<File>,
}

pub struct File {
    path: &'static str,
    text: &'static str,
    outline: OnceLock<Outline>,
    parsed: OnceLock<(Arc<Source>, Parsed)>,
}

type Parsed = std::result::Result<Staged, SyntaxError>;

/// The globals of each file that this engine has run, by path.
#[derive(Default)]
struct Loaded(RefCell<foldhash::HashMap<&'static str, Rc<Module>>>);

/// The texts are leaked, since they must last as long as embedded ones do.
fn read(stdlib: &Path) -> io::Result<Vec<(&'static str, &'static str)>> {
    let files = folder::sources(stdlib, cfg!(feature = "plot"))?;
    Ok(files.into_iter().map(|(path, text)| (&*path.leak(), &*text.leak())).collect())
}

fn arrange(files: &[(&'static str, &'static str)]) -> Tree {
    let mut tree = Tree::default();
    for &(path, text) in files {
        let name = namespace_of(path);
        let packages = name.match_indices('.').map(|(dot, _)| &name[..dot]);
        for package in packages {
            add_namespace(&mut tree, package);
        }
        let file = File { path, text, outline: OnceLock::new(), parsed: OnceLock::new() };
        add_namespace(&mut tree, &name).files.push(file);
    }
    tree
}

fn add_namespace<'a>(tree: &'a mut Tree, name: &str) -> &'a mut Namespace {
    tree.entry(name.to_owned()).or_insert_with(|| Namespace { name: name.to_owned(), files: Vec::new() })
}

fn namespace_of(path: &str) -> String {
    let is_part_of_folder = path.split('/').any(|part| part.starts_with('_'));
    let namespace = match path.rsplit_once('/') {
        Some((folder, _)) if is_part_of_folder => folder,
        _ => path.trim_end_matches(".arr"),
    };
    namespace.replace('/', ".")
}

/// Fails only in a development build that has lost its checkout, where there is then no namespace.
pub fn ensure_readable() -> Result<()> {
    TREE.as_ref().map(drop).map_err(|error| fault!(Import, "{error}").into())
}

pub fn namespace(name: &str) -> Option<&'static Namespace> {
    TREE.as_ref().ok()?.get(name)
}

/// In no order.
pub fn namespaces() -> impl Iterator<Item = &'static Namespace> {
    TREE.iter().flat_map(Tree::values)
}

impl Namespace {
    pub fn definitions(&self) -> impl Iterator<Item = (&File, &Definition)> {
        self.files.iter().flat_map(|file| file.outline().definitions.iter().map(move |definition| (file, definition)))
    }

    pub fn find(&self, name: &str) -> Option<(&File, &Definition)> {
        self.definitions().find(|(_, definition)| definition.name == name)
    }

    pub fn package_effects(&self) -> Option<Effects> {
        self.files.iter().find_map(|file| file.outline().package_effects)
    }

    /// The value of one of its names.
    pub fn get(&'static self, vm: &Vm, name: &str) -> Result<Option<Value>> {
        let Some((file, _)) = self.find(name) else { return Ok(None) };
        file.program()?.get(vm, &self.load(vm, file)?, name)
    }

    /// The globals of one of its files. The private names stay there.
    fn load(&self, vm: &Vm, file: &'static File) -> Result<Rc<Module>> {
        let loaded = &vm.state::<Loaded>().0;
        if let Some(module) = loaded.borrow().get(file.path) {
            return Ok(Rc::clone(module));
        }
        let program = file.program()?;
        let module = Module::new(vm, &self.name, false)?;
        // It is listed before it runs, since its code may use its own names through an import.
        loaded.borrow_mut().insert(file.path, Rc::clone(&module));
        if let Err(error) = program.start(vm, &module) {
            loaded.borrow_mut().remove(file.path);
            return Err(error);
        }
        Ok(module)
    }
}

impl File {
    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::of(self.text))
    }

    /// The tree is the process's, so no engine is charged for it.
    fn program(&self) -> Result<&Staged> {
        let (source, program) = self.parsed.get_or_init(|| {
            let source = Source::new(&format!("stdlib/{}", self.path), self.text);
            let stage = |program| Staged::new(program, super::registry::is_built_in);
            (Arc::clone(&source), syntax::compile(source).map(stage))
        });
        program.as_ref().map_err(|error| Error::syntax(Arc::clone(source), error.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_compiles() {
        let files: Vec<&File> = namespaces().flat_map(|namespace| &namespace.files).collect();
        assert!(!files.is_empty());
        for file in files {
            let source = Source::new(file.path, file.text);
            if let Err(error) = syntax::compile(source.clone()) {
                panic!("{}:{}: {}", file.path, source.position(error.span).0, error.message);
            }
        }
    }

    #[test]
    fn a_path_names_its_namespace() {
        for (path, namespace) in [
            ("heapq.arr", "heapq"),
            ("_traced.arr", "_traced"),
            ("os/path.arr", "os.path"),
            ("os/__init__.arr", "os"),
            ("numpy/linalg/_solvers.arr", "numpy.linalg"),
            ("matplotlib/_support/page.arr", "matplotlib._support"),
        ] {
            assert_eq!(namespace_of(path), namespace);
        }
    }

    #[test]
    fn a_file_is_parsed_once() {
        let (file, _) = namespace("numpy").unwrap().find("median").unwrap();
        let address = || file.program().ok().map(|program| std::ptr::from_ref(program).addr());
        let in_another_thread = std::thread::scope(|scope| scope.spawn(address).join().unwrap());
        assert!(address().is_some() && address() == in_another_thread);
    }
}
