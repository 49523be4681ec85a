//! `globals`.

use std::rc::Rc;

use crate::library::prelude::*;
use crate::library::registry::member;

builtins!(
    /// The variables of this file, as a mapping through which they can also be changed.
    ///
    /// >>> globals()['rate'] = 2; rate
    /// 2
    #[signature("globals(module=..., /)")]
    fn globals(vm: &Vm, module: Given<&Value>) -> Result<Value> {
        // Only the evaluator knows whose code is running, and it passes the module where it sees this name.
        let module = match module.0 {
            Some(module @ Value::Module(_)) => module.clone(),
            Some(_) => bail!(Arguments, "globals() takes no arguments"),
            None if vm.is_at_top_level() => Value::Module(Rc::clone(vm.main_module()?)),
            None => bail!(NotImplemented, "to get the variables here, write globals() by that name"),
        };
        vm.call(&member(vm, "_globals", "Globals")?.unwrap_or_default(), &[module])
    }
);
