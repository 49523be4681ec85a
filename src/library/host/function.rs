//! The host's closures, as scripts call them.
//!
//! A closure takes its arguments by position. One with a signature is called from a function that is written here as
//! source text, so that its arguments are bound, checked and described as any function's are.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use crate::eval::{self, Unit};
use crate::library::prelude::*;
use crate::syntax::ast::{Program, Stmt, StmtKind, Text};
use crate::syntax::{self, Source};

static HOST_FUNCTION: Type = Type::new("host_function");

/// The global variable in which a declared function finds its closure.
const CLOSURE: &str = "__host__";

/// Converts the arguments, runs the host's closure and converts its result.
pub type Body = Box<dyn FnMut(&Vm, &Callee, &[Value]) -> Result<Value> + Send>;

/// What messages say of the function that is being called.
pub struct Callee {
    pub name: Str,
    form: Form,
}

enum Form {
    ByPosition,
    /// The getter or the setter of a property.
    Accessor,
    Declared(Rc<Declaration>),
}

impl Callee {
    /// The outcome of a call whose later arguments did not convert. An operator leaves it to the other operand.
    #[cold]
    pub fn decline(&self, error: Error) -> Result<Value> {
        let is_operator =
            matches!(self.form, Form::Declared(_)) && Special::named(&self.name).is_some_and(Special::has_two_operands);
        if is_operator && error.is(&types::TYPE_ERROR) && !error.is_refusal_to_differentiate() {
            Ok(Value::NotImplemented)
        } else {
            Err(error)
        }
    }

    /// Its argument at a place, which counts from 0.
    pub fn argument(&self, place: usize) -> String {
        match &self.form {
            Form::Declared(declaration) if let Some(name) = declaration.parameters.get(place) => {
                format!("argument '{name}' of {}()", self.name)
            }
            Form::Accessor => self.name.to_string(),
            _ => format!("argument {} of {}()", place + 1, self.name),
        }
    }
}

pub struct HostFunction {
    callee: Callee,
    body: RefCell<Body>,
}

impl HostFunction {
    fn run(&self, vm: &Vm, args: &[Value]) -> Result<Value> {
        let Self { callee, body } = self;
        let mut body = body.try_borrow_mut().map_err(|_| fault!(Runtime, "{}() is already running", callee.name))?;
        // A declared function's own call was the step.
        if !matches!(callee.form, Form::Declared(_)) {
            vm.budget.step()?;
        }
        vm.budget.begin_export();
        match body(vm, callee, args) {
            Err(stop) if stop.stop().is_some() => Err(stop),
            // The host's code may have taken any time, or have ignored a limit that a callback reached.
            outcome => vm.budget.poll().map_err(Error::from).and(outcome),
        }
    }
}

impl Native for HostFunction {
    fn call(&self, vm: &Vm, args: &[Value]) -> Option<Result<Value>> {
        Some(self.run(vm, args))
    }
}

fn closure(vm: &Vm, name: &str, form: Form, body: Body) -> Result<Value> {
    let callee = Callee { name: vm.intern(name)?, form };
    vm.object(&HOST_FUNCTION, HostFunction { callee, body: RefCell::new(body) })
}

/// A function that has no signature.
pub fn by_position(vm: &Vm, name: &str, body: Body) -> Result<Value> {
    closure(vm, name, Form::ByPosition, body)
}

/// The getter or the setter of the property with this dotted name.
pub fn accessor(vm: &Vm, path: &str, body: Body) -> Result<Value> {
    closure(vm, path, Form::Accessor, body)
}

/// A signature and a doc. It holds no value.
pub struct Declaration {
    /// It is empty for a global function.
    pub module: String,
    pub name: Text,
    /// The named ones, then `*args`, then `**kwargs`, as the closure gets them.
    parameters: Vec<Text>,
    doc: String,
    program: Arc<Program>,
}

impl Declaration {
    /// `signature` is a dotted name and parameters as `def` takes them. The closure has `arity` parameters.
    pub fn parse(signature: &str, doc: &str, arity: usize) -> Result<Rc<Self>> {
        let malformed = || {
            let message = format!("a signature is a name and its parameters, as in app.log(text), not {signature:?}");
            Error::new(&types::SYNTAX_ERROR, message)
        };
        let (path, after_bracket) = signature.trim().split_once('(').ok_or_else(malformed)?;
        let path = syntax::normalized(path.trim_end());
        if !path.split('.').all(syntax::is_identifier) {
            return Err(malformed());
        }
        let (module, name) = super::split(&path);
        let define =
            |body: &str| eval::compile(Source::new("<signature>", &format!("def {name}({after_bracket}:\n {body}")));
        let draft = define("pass")?;
        let [Stmt { kind: StmtKind::Def { function, .. }, .. }] = &draft.body[..] else { return Err(malformed()) };
        if function.function.body.len() != 1 {
            return Err(malformed());
        }
        let parameters: Vec<Text> = function.function.parameters.all().cloned().collect();
        ensure!(parameters.iter().all(|name| &**name != CLOSURE), Type, "a parameter cannot be named {CLOSURE}");
        let count = parameters.len();
        let plural = if count == 1 { "" } else { "s" };
        ensure!(
            count == arity,
            Type,
            "the signature of {name}() has {count} parameter{plural}, and its closure {arity}"
        );
        let program = define(&format!("return {CLOSURE}({})", parameters.join(", ")))?;
        Ok(Rc::new(Self { module: module.to_owned(), name: name.into(), parameters, doc: doc.to_owned(), program }))
    }

    /// That of a function which came from [`Self::implemented_by`].
    pub fn of(vm: &Vm, function: &Function) -> Option<Rc<Self>> {
        let closure = function.module.get(vm, CLOSURE).ok()??;
        let Form::Declared(declaration) = &closure.downcast::<HostFunction>()?.callee.form else { return None };
        Some(Rc::clone(declaration))
    }

    pub fn implemented_by(self: &Rc<Self>, vm: &Vm, body: Body) -> Result<Value> {
        self.calling(vm, closure(vm, &self.name, Form::Declared(Rc::clone(self)), body)?)
    }

    /// A function with this signature, which hands its arguments on to `closure`. The defaults are evaluated now.
    pub fn calling(&self, vm: &Vm, closure: Value) -> Result<Value> {
        let globals = Module::new(vm, if self.module.is_empty() { "builtins" } else { &self.module }, false)?;
        eval::run(vm, &self.program, Unit::new(&globals, Dialect::BareNames).of_library())?;
        let function = globals.get(vm, &self.name)?.unwrap_or_default();
        // With no cycle, the host's closure is dropped as soon as the function is.
        globals.set(vm, &self.name, Value::Unbound)?;
        globals.set(vm, CLOSURE, closure)?;
        if !self.doc.is_empty() {
            ops::set_attribute(vm, &function, &vm.intern("__doc__")?, vm.str(self.doc.as_str())?)?;
        }
        Ok(function)
    }
}

builtins!(
    /// Calls the host's function. Its arguments have no names.
    #[signature("host_function.__call__(self, /, *args)")]
    fn call(vm: &Vm, function: This<HostFunction>, args: Rest) -> Result<Value> {
        function.0.run(vm, args.0)
    }

    /// The name that the host gave it.
    #[signature("host_function.__name__")]
    fn name(_vm: &Vm, function: This<HostFunction>) -> Result<Str> {
        Ok(function.0.callee.name.clone())
    }

    /// The function's name, in angle brackets.
    #[signature("host_function.__repr__(self, /)")]
    fn repr(_vm: &Vm, function: This<HostFunction>) -> Result<String> {
        Ok(format!("<host function {}>", function.0.callee.name))
    }
);
