//! The source of the host's modules.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::child_toward;
use crate::runtime::{Result, Vm};
use crate::syntax::ast::Program;

/// Asks the host for a module, by its name.
pub type Finder = Rc<dyn Fn(&Vm, &str) -> Result<Option<Arc<Program>>>>;

#[derive(Default)]
pub struct HostModules {
    /// Those that the host gave beforehand.
    sources: OnceCell<BTreeMap<String, String>>,
    finder: OnceCell<Finder>,
    /// What the finder gave for each module that is loaded.
    found: RefCell<BTreeMap<String, Arc<Program>>>,
}

/// What the host has for a module.
pub enum Supply<'a> {
    Text {
        source: &'a str,
        is_package: bool,
    },
    Parsed(Arc<Program>),
    /// Only what it has [published](super::publish) there and below.
    Names,
}

pub fn supply_modules(vm: &Vm, sources: BTreeMap<String, String>, finder: Option<Finder>) {
    let modules = vm.state::<HostModules>();
    modules.sources.get_or_init(|| sources);
    if let Some(finder) = finder {
        modules.finder.get_or_init(|| finder);
    }
}

impl HostModules {
    /// Lets `vm` import the same modules, in the versions that are loaded here.
    pub fn copy_to(&self, vm: &Vm) {
        let found = self.found.borrow().clone();
        let finder = self.finder.get().cloned().map(|find| -> Finder {
            Rc::new(move |vm, name| found.get(name).map_or_else(|| find(vm, name), |known| Ok(Some(Arc::clone(known)))))
        });
        supply_modules(vm, self.sources.get().cloned().unwrap_or_default(), finder);
    }

    /// A module that was given beforehand. For scripts, it hides any other of its name.
    pub fn given(&self, name: &str) -> Option<Supply<'_>> {
        Some(Supply::Text { source: self.sources.get()?.get(name)?, is_package: self.has_submodule(name) })
    }

    /// What the host has for a name that is neither [given](Self::given) nor the library's.
    pub fn find(&self, vm: &Vm, name: &str) -> Result<Option<Supply<'_>>> {
        if let Some(find) = self.finder.get()
            && let Some(program) = find(vm, name)?
        {
            return Ok(Some(Supply::Parsed(program)));
        }
        if self.has_submodule(name) {
            return Ok(Some(Supply::Text { source: "", is_package: true }));
        }
        Ok(self.adds_to(vm, name).then_some(Supply::Names))
    }

    /// Whether the host has a name or a submodule for a module.
    pub fn adds_to(&self, vm: &Vm, name: &str) -> bool {
        self.has_submodule(name) || !super::names_under(vm, name).is_empty()
    }

    /// Whether the finder gave the version that is loaded.
    pub fn was_found(&self, name: &str) -> bool {
        self.found.borrow().contains_key(name)
    }

    pub fn note_loaded(&self, name: &str, program: Arc<Program>) {
        self.found.borrow_mut().insert(name.to_owned(), program);
    }

    fn has_submodule(&self, package: &str) -> bool {
        let mut names = self.sources.get().into_iter().flat_map(BTreeMap::keys);
        names.any(|name| child_toward(package, name).is_some())
    }
}
