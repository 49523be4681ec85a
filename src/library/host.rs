//! Functions that the host registers.

use std::cell::RefCell;
use std::rc::Rc;

use super::import::supplied_modules;
use super::prelude::*;

static HOST_FUNCTION: Type = Type::new("host_function");

pub(super) static TABLES: &[&[Builtin]] = &[&BUILTINS];

/// Converts the arguments, runs the host's closure and converts its result. It also gets its own name.
pub type Body = Box<dyn FnMut(&Vm, &str, &[Value]) -> Result<Value> + Send>;

pub struct HostFunction {
    name: Str,
    body: RefCell<Body>,
}

impl Native for HostFunction {}

#[derive(Default)]
struct Registered(RefCell<Vec<(Str, Value)>>);

/// Makes the function a global variable of the main module and of the host's own modules.
pub fn register(vm: &Vm, name: &str, body: Body) -> Result<()> {
    let name = vm.intern(name)?;
    let function = vm.object(&HOST_FUNCTION, HostFunction { name: name.clone(), body: RefCell::new(body) })?;
    for module in supplied_modules(vm).iter().chain([vm.main_module()?]) {
        module.set(vm, &name, function.clone())?;
    }
    let mut registered = vm.state::<Registered>().0.borrow_mut();
    registered.retain(|(other, _)| *other != name);
    registered.push((name, function));
    Ok(())
}

/// Gives the host's modules in `vm` a `stand_in` for each function that is registered with `other`.
pub fn register_stand_ins(vm: &Vm, other: &Vm, stand_in: &Value) -> Result<()> {
    for (name, _) in other.state::<Registered>().0.borrow().iter() {
        vm.state::<Registered>().0.borrow_mut().push((vm.intern(name)?, stand_in.clone()));
    }
    Ok(())
}

pub(super) fn define_all(vm: &Vm, module: &Rc<Module>) -> Result<()> {
    for (name, function) in vm.state::<Registered>().0.borrow().iter() {
        module.set(vm, name, function.clone())?;
    }
    Ok(())
}

builtins!(
    /// Calls the host's function. Its arguments have no names.
    #[signature("host_function.__call__(self, /, *args)")]
    fn call(vm: &Vm, function: This<HostFunction>, args: Rest) -> Result<Value> {
        let HostFunction { name, body } = function.0;
        let mut body = body.try_borrow_mut().map_err(|_| fault!(Runtime, "{name}() is already running"))?;
        vm.budget.step()?;
        vm.budget.begin_export();
        let result = body(vm, name, args.0)?;
        // The host's code may have taken any time.
        vm.budget.poll()?;
        Ok(result)
    }

    /// The name that the host gave it.
    #[signature("host_function.__name__")]
    fn name(_vm: &Vm, function: This<HostFunction>) -> Result<Str> {
        Ok(function.0.name.clone())
    }

    /// The function's name, in angle brackets.
    #[signature("host_function.__repr__(self, /)")]
    fn repr(_vm: &Vm, function: This<HostFunction>) -> Result<String> {
        Ok(format!("<host function {}>", function.0.name))
    }
);
