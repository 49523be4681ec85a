//! The public API. No script value appears in it: data is converted on its way in and out.

/// Gives a macro the type parameters and the variables for each count of arguments.
macro_rules! for_each_arity {
    ($macro:ident) => {
        $macro! {
            ()
            (A a)
            (A a B b)
            (A a B b C c)
            (A a B b C c D d)
            (A a B b C c D d E e)
            (A a B b C c D d E e F f)
            (A a B b C c D d E e F f G g)
            (A a B b C c D d E e F f G g H h)
        }
    };
}

mod builder;
mod call;
mod check;
mod context;
mod control;
mod error;
mod exchange;
#[cfg(all(feature = "cli", feature = "jit"))]
mod explanation;
mod function;
mod gpu;
mod handle;
#[cfg(feature = "cli")]
mod inspection;
mod names;
mod object;
mod raise;
mod report;
mod script;
#[cfg(all(test, debug_assertions))]
mod tests;
#[cfg(feature = "cli")]
pub(crate) mod tooling;
mod views;

use std::cell::Cell;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;

pub use builder::EngineBuilder;
pub use call::{Arg, Args};
pub use context::Context;
pub use control::{InterruptHandle, Usage};
pub use error::{Error, ErrorKind, Frame, Result};
#[cfg(feature = "serde")]
pub use exchange::Serde;
use exchange::export;
pub use exchange::{AnyArray, Data, FromValue, IntoValue, Number};
pub use function::{HostFn, Param, Return};
pub use handle::Handle;
pub use object::{Object, TypeBuilder};
pub use raise::Raise;
pub use script::Script;
pub use views::AnyView;

use crate::budget::{Stop, clean_up_on_large_stack};
use crate::eval::{self, Unit};
use crate::runtime::{self, Dialect, Hooks, Module, Stream, Value, Vm};
use crate::syntax::{Source, ast::Program, normalized};
use crate::{library, ops};

static HOOKS: Hooks = Hooks {
    equal: ops::equal,
    array_row: ops::array::row,
    before_watched_write: ops::before_watched_write,
    abandon_batches: ops::batch::before_effect,
    call_ufunc: library::call_ufunc,
    member: library::member,
    module_attribute: library::module_attribute,
    member_names: library::member_names,
    predefined: library::predefined,
    undefined: library::undefined,
    import: library::import,
};

/// Runs Arr code and keeps its variables from one call to the next.
///
/// Engines share no state, and one can move to another thread. A new one reaches no file, environment
/// variable or standard input, and prints to the process's standard output. It is usable after any error.
pub struct Engine {
    vm: Vm,
    /// Whether code given to `eval` has imported `numpy`.
    imported_numpy: Cell<bool>,
    /// For [`Usage::steps`].
    last_steps: Cell<u64>,
}

#[allow(unsafe_code)]
// SAFETY: each `Rc` and `Cell` in an engine is reachable only through that engine, so they all move together.
// No public type holds a value, nor does a static, a thread-local or a worker. A `Context` leads to them, but only
// during a call and on its thread. The host's closures and objects are `Send`, and no pointer to its memory outlasts a call.
unsafe impl Send for Engine {}

impl fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Engine").finish_non_exhaustive()
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// An engine with no limits and no grants.
    pub fn new() -> Self {
        Self::builder().build()
    }

    /// The way to an engine with other settings.
    pub fn builder() -> EngineBuilder {
        EngineBuilder::default()
    }

    fn around(vm: Vm) -> Self {
        Self { vm, imported_numpy: Cell::new(false), last_steps: Cell::new(0) }
    }

    /// Runs `code`, and converts the value of its final expression, or `None` if it has none.
    pub fn eval<T: FromValue>(&mut self, code: &str) -> Result<T> {
        self.execute(|vm, main| export(vm, &self.run_snippet(main, Source::new("<eval>", code))?))
    }

    /// Runs a script. What it defines joins the engine's variables.
    pub fn run(&mut self, script: &Script) -> Result<()> {
        self.eval_script(script)
    }

    /// As [`run`](Self::run), and converts the value of the script's final expression, or `None` if it has none.
    pub fn eval_script<T: FromValue>(&mut self, script: &Script) -> Result<T> {
        self.execute(|vm, main| export(vm, &run_file(vm, main, script.program())?))
    }

    /// Calls the function that a global variable holds, or that a dotted name such as `rules.rate` leads to.
    ///
    /// A view or a slice is lent without a copy. If the script keeps a part of it beyond the call, the script gets a
    /// copy of that part then.
    ///
    /// ```
    /// let mut engine = arrlang::Engine::new();
    /// engine.eval::<()>("def limit(x, top):\n    x[x > top] = top")?;
    /// let mut samples = [1.0, 9.0];
    /// engine.call::<()>("limit", (&mut samples[..], 5))?;
    /// assert_eq!(samples[1], 5.0);
    /// # Ok::<(), arrlang::Error>(())
    /// ```
    pub fn call<T: FromValue>(&mut self, function: &str, args: impl Args) -> Result<T> {
        self.execute(|vm, main| call::call(vm, global(vm, main, function)?, args))
    }

    /// Calls the function, or whatever else can be called, that a handle leads to.
    ///
    /// ```
    /// let mut engine = arrlang::Engine::new();
    /// let double: arrlang::Handle = engine.eval("lambda x: 2 * x")?;
    /// assert_eq!(engine.call_handle::<i64>(&double, (21,))?, 42);
    /// # Ok::<(), arrlang::Error>(())
    /// ```
    pub fn call_handle<T: FromValue>(&mut self, function: &Handle, args: impl Args) -> Result<T> {
        self.execute(|vm, _| call::call(vm, function.into_value(vm)?, args))
    }

    /// Calls a method of the value that a handle leads to.
    pub fn call_method<T: FromValue>(&mut self, owner: &Handle, name: &str, args: impl Args) -> Result<T> {
        self.execute(|vm, _| call::call(vm, call::method(vm, owner, name)?, args))
    }

    /// Sets a global variable. As in source, a name counts in Unicode's normal form NFKC.
    pub fn set(&mut self, name: &str, value: impl IntoValue) -> Result<()> {
        self.enter(|vm, main| main.set(vm, &normalized(name), value.into_value(vm)?))
    }

    /// Converts the value of a global variable, or of a dotted name.
    pub fn get<T: FromValue>(&mut self, name: &str) -> Result<T> {
        self.enter(|vm, main| export(vm, &global(vm, main, name)?))
    }

    /// Runs the present source of a module in place of what it had, or imports the module if nothing has.
    ///
    /// The new source starts with none of the old variables. All that holds the module sees the new ones, but a name
    /// that `from … import` took, or a [`Handle`], keeps its old value. An old function then runs on the new variables.
    ///
    /// After an error, the module is as it was. What the new source did outside it, such as to import another, stays.
    ///
    /// ```
    /// use std::sync::{Arc, Mutex};
    /// use arrlang::{Engine, Script};
    ///
    /// let source = Arc::new(Mutex::new("def rate(): return 1"));
    /// let current = Arc::clone(&source);
    /// let find = move |_: &str| Script::compile("rules.arr", &current.lock().unwrap()).map(Some);
    /// let mut engine = Engine::builder().on_import(find).build();
    /// engine.eval::<()>("import rules")?;
    ///
    /// *source.lock().unwrap() = "def rate(): return 2\n1 / 0";
    /// assert!(engine.reload("rules").is_err());
    /// assert_eq!(engine.call::<i64>("rules.rate", ())?, 1);
    /// # Ok::<(), arrlang::Error>(())
    /// ```
    pub fn reload(&mut self, module: &str) -> Result<()> {
        self.execute(|vm, _| library::reload(vm, &normalized(module)))
    }

    /// Runs code that is one of many pieces in the main module, as a line at the REPL is.
    fn run_snippet(&self, main: &Rc<Module>, source: Arc<Source>) -> runtime::Result<Value> {
        let program = compile(&self.vm, source)?;
        self.imported_numpy.update(|imported| imported || program.imports_numpy);
        let dialect = if self.imported_numpy.get() { Dialect::BareNames } else { Dialect::Widened };
        eval::run(&self.vm, &program, Unit::new(main, dialect))
    }

    /// As [`Self::enter`], for work that runs a script, whose steps are then the last call's.
    #[inline]
    fn execute<T>(&self, work: impl FnOnce(&Vm, &Rc<Module>) -> runtime::Result<T>) -> Result<T> {
        let result = self.enter(work);
        self.last_steps.set(self.vm.budget.steps_taken());
        result
    }

    /// The one way in: runs `work` on Arr's own stack with a fresh budget, and flushes what it printed.
    fn enter<T>(&self, work: impl FnOnce(&Vm, &Rc<Module>) -> runtime::Result<T>) -> Result<T> {
        let vm = &self.vm;
        let guarded = || {
            let _payer = vm.budget.pay_for_boxes();
            let result = begin(vm).and_then(|main| work(vm, main));
            match (result, end(vm)) {
                (Ok(result), Ok(())) => Ok(result),
                (Err(error), _) | (_, Err(error)) => Err(report::describe(vm, error)),
            }
        };
        match catch_unwind(AssertUnwindSafe(|| vm.budget.on_large_stack(guarded))) {
            Ok(Ok(result)) => result,
            Ok(Err(no_stack)) => Err(report::describe(vm, no_stack.into())),
            Err(_panic) => Err(report::internal_error()),
        }
    }

    /// Runs work that runs no script, and that a host must get even from an engine that is full or cancelled.
    fn maintain(&self, work: impl FnOnce(&Vm) -> runtime::Result<()>) {
        let vm = &self.vm;
        // Only a limit could refuse it, and none applies.
        clean_up_on_large_stack(|| drop(vm.budget.tidy(|| vm.budget.exempt(|| work(vm)))));
    }
}

/// Readies the engine for a call, and gives its main module.
#[inline]
fn begin(vm: &Vm) -> runtime::Result<&Rc<Module>> {
    vm.begin();
    if vm.budget.interrupt().is_cancelled() {
        return Err(vm.budget.stop(Stop::Interrupted).into());
    }
    handle::release_dropped(vm);
    vm.main_module()
}

/// Fails if the call has reached a limit, whatever became of that error.
#[inline]
fn end(vm: &Vm) -> runtime::Result<()> {
    vm.budget.age_containers();
    vm.context.rest();
    vm.flush(Stream::Output)?;
    Ok(vm.budget.verdict()?)
}

/// Gives the value of a final expression.
fn run_file(vm: &Vm, main: &Rc<Module>, program: &Arc<Program>) -> runtime::Result<Value> {
    eval::run(vm, program, Unit::new(main, eval::dialect_of_file(program)))
}

/// The value of a variable, or of a dotted name that starts with one or with a module that is loaded.
#[inline]
fn global(vm: &Vm, main: &Module, path: &str) -> runtime::Result<Value> {
    main.get(vm, path)?.map_or_else(|| follow(vm, main, path), Ok)
}

/// As [`global`], for a path that is no variable's name as it stands.
fn follow(vm: &Vm, main: &Module, path: &str) -> runtime::Result<Value> {
    let normal = normalized(path);
    if normal != path {
        return global(vm, main, &normal);
    }
    let mut names = path.split('.');
    let first = names.next().unwrap_or_default();
    let module = || library::loaded(vm, first).filter(|_| first != path).map(Value::Module);
    let owner = main
        .get(vm, first)?
        .or_else(module)
        .ok_or_else(|| library::undefined(first, Dialect::Python, main.names(vm)))?;
    names.try_fold(owner, |owner, name| ops::get_attribute(vm, &owner, &vm.intern(name)?))
}

/// Short source is always accepted, so that `del` works in an engine that is full.
fn compile(vm: &Vm, source: Arc<Source>) -> runtime::Result<Arc<Program>> {
    const ALWAYS_AFFORDED: usize = 1 << 20;
    if let Some(excess) = eval::compiled_bytes(&source).checked_sub(ALWAYS_AFFORDED) {
        vm.budget.admit(excess)?;
    }
    eval::compile(source)
}
