//! The part of the library that is written in Arr. A file is compiled when a name in it is first used.

use std::cell::RefCell;
use std::rc::Rc;

use crate::eval::{self, Unit};
use crate::runtime::{Dialect, Module, Result, Vm};
use crate::syntax::Source;

pub struct File {
    pub namespace: &'static str,
    path: &'static str,
    pub names: &'static [&'static str],
    text: &'static str,
}

/// Listed by the build script.
pub static FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/stdlib.rs"));

#[derive(Default)]
struct Loaded(RefCell<foldhash::HashMap<&'static str, Rc<Module>>>);

impl File {
    /// The file's own globals. Its private names stay there.
    pub fn load(&self, vm: &Vm) -> Result<Rc<Module>> {
        let loaded = &vm.state::<Loaded>().0;
        if let Some(module) = loaded.borrow().get(self.path) {
            return Ok(Rc::clone(module));
        }
        let program = eval::compile(Source::new(self.path, self.text))?;
        let module = Module::new(vm, self.namespace, false)?;
        loaded.borrow_mut().insert(self.path, Rc::clone(&module));
        let ran =
            eval::run(vm, &program, Unit { module: Rc::clone(&module), dialect: Dialect::Python, is_library: true });
        ran.map(|_| module).inspect_err(|_| drop(loaded.borrow_mut().remove(self.path)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_compiles() {
        for file in FILES {
            let source = Source::new(file.path, file.text);
            if let Err(error) = crate::syntax::compile(source.clone()) {
                panic!("{}:{}: {}", file.path, source.position(error.span).0, error.message);
            }
        }
    }
}
