//! What `logging`, `timeit` and `doctest` need to know of a script, and to do with its text.

use std::rc::Rc;

use super::prelude::*;
use crate::eval::{self, Unit};
use crate::syntax::Source;

/// The file, the line's number, the function, and the line's text.
fn place(vm: &Vm, site: &Site) -> Result<AsTuple<Value>> {
    let Routine { source, function, .. } = &*site.routine;
    let (line, _) = source.position(site.span);
    let text = source.text().lines().nth(line - 1).unwrap_or_default().trim();
    let function = function.as_deref().and_then(|path| path.rsplit('.').next()).unwrap_or("<module>");
    Ok(AsTuple(vec![vm.str(source.name())?, vm.int(line)?, vm.str(function)?, vm.str(text)?]))
}

builtins!(
    /// The place of the call that is being logged, if the evaluator has noted it.
    #[signature("_introspection.logging_call()")]
    #[effects(Outside)]
    fn logging_call(vm: &Vm) -> Result<Option<AsTuple<Value>>> {
        vm.noted_call().map(|site| place(vm, &site)).transpose()
    }

    /// The exception that is being handled, and the places in scripts that it has left, outermost first.
    #[signature("_introspection.handled()")]
    #[effects(Outside)]
    fn handled(vm: &Vm) -> Result<(Value, Vec<AsTuple<Value>>)> {
        /// Finding a line takes a pass over its file.
        const MOST_PLACES: usize = 100;
        let mut handling = vm.handling.borrow_mut();
        let Some(error) = handling.last_mut() else { return Ok((Value::None, Vec::new())) };
        let exception = Value::Instance(error.exception(vm)?);
        let sites = error.trace().iter().filter(|site| !site.routine.is_library).take(MOST_PLACES);
        let mut places = sites.map(|site| place(vm, site)).collect::<Result<Vec<_>>>()?;
        places.reverse();
        Ok((exception, places))
    }

    /// The module of the script that is running.
    #[signature("_introspection.main_module()")]
    #[effects(Outside)]
    fn main_module(vm: &Vm) -> Result<Value> {
        Ok(Value::Module(Rc::clone(vm.main_module()?)))
    }

    /// A new module with these variables.
    #[signature("_introspection.new_module(variables, /)")]
    #[effects(Outside)]
    fn new_module(vm: &Vm, variables: &Rc<Dict>) -> Result<Value> {
        let module = Module::new(vm, "__main__", false)?;
        to_keywords(variables).into_iter().try_for_each(|(name, value)| module.set(vm, &name, value))?;
        Ok(Value::Module(module))
    }

    /// Runs a script's text in a module, and gives the value of a final expression.
    #[signature("_introspection.run(code, file_name, module, is_python, /)")]
    #[effects(Outside)]
    fn run(vm: &Vm, code: &str, file_name: &str, module: &Value, is_python: bool) -> Result<Value> {
        let Value::Module(module) = module else { return expected("a module", module) };
        let source = Source::new(file_name, code);
        let charge = vm.budget.charge(eval::compiled_bytes(&source))?;
        let program = eval::compile(source)?;
        let dialect = if is_python { Dialect::Python } else { eval::dialect_of_file(&program) };
        vm.deeper(|| eval::run(vm, &program, Unit::new(module, dialect).charged(charge)))
    }
);
