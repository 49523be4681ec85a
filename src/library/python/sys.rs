//! The `sys` module.

use std::cell::RefCell;
use std::rc::Rc;

use crate::library::import::search_path;
use crate::library::prelude::*;

#[derive(Default)]
struct Arguments(RefCell<Vec<String>>);

/// Sets what `sys.argv` starts as.
pub fn set_arguments(vm: &Vm, arguments: Vec<String>) {
    vm.state::<Arguments>().0.replace(arguments);
}

builtins! {
    /// The script's name and its command-line arguments.
    "sys.argv"
    fn argv(vm) -> Result<Vec<String>> {
        Ok(vm.state::<Arguments>().0.borrow().clone())
    }

    /// The folders in which `import` looks for files.
    "sys.path"
    fn path(vm) -> Result<Value> {
        search_path(vm).map(|path: Rc<List>| Value::List(path))
    }
}
