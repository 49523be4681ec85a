//! The public API. No script value appears in it: data is converted on its way in and out.

mod builder;
mod check;
mod error;
mod exchange;
#[cfg(all(feature = "cli", feature = "jit"))]
mod explanation;
mod function;
#[cfg(feature = "cli")]
mod inspection;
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
pub use error::{Error, ErrorKind, Result};
pub use exchange::{FromValue, IntoValue};
pub use function::{Arg, Args, HostFn, Param, Return};
pub use script::Script;

use crate::budget::Interrupt;
use crate::eval::{self, Unit};
use crate::runtime::{self, Dialect, Hooks, Module, Stream, Value, Vm};
use crate::syntax::{Source, ast::Program};
use crate::{library, ops};

static HOOKS: Hooks = Hooks {
    equal: ops::equal,
    array_row: ops::array::row,
    keep_saved: ops::gradient::keep_saved,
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
}

#[allow(unsafe_code)]
// SAFETY: each `Rc` and `Cell` in an engine is reachable only through that engine, so they all move together.
// No public type holds a value, nor does a static, a thread-local or a worker. The host's closures are `Send`,
// and no pointer to its memory outlasts a call.
unsafe impl Send for Engine {}

/// Stops an engine's running call from any thread. See [`Engine::interrupt_handle`].
#[derive(Clone, Debug)]
pub struct InterruptHandle(Arc<Interrupt>);

impl InterruptHandle {
    /// Makes the call that is running end with [`ErrorKind::Interrupted`]. Later calls are not affected.
    pub fn interrupt(&self) {
        self.0.end();
    }
}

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
    pub fn new() -> Self {
        Self::builder().build()
    }

    pub fn builder() -> EngineBuilder {
        EngineBuilder::default()
    }

    /// Runs `code`, and converts the value of its final expression, or `None` if it has none.
    pub fn eval<T: FromValue>(&mut self, code: &str) -> Result<T> {
        self.enter(|vm, main| export(vm, &self.run_snippet(main, Source::new("<eval>", code))?))
    }

    /// Runs a script. What it defines joins the engine's variables.
    pub fn run(&mut self, script: &Script) -> Result<()> {
        self.enter(|vm, main| {
            let unit = Unit { module: Rc::clone(main), dialect: eval::dialect_of_file(&script.0), is_library: false };
            eval::run(vm, &script.0, unit).map(drop)
        })
    }

    /// Calls the function that a global variable holds, with a tuple of arguments.
    ///
    /// A view is lent without a copy. If the script keeps it beyond the call, the script gets a copy then.
    ///
    /// ```
    /// let mut engine = arrlang::Engine::new();
    /// engine.eval::<()>("def limit(x, top):\n    x[x > top] = top")?;
    /// let mut samples = arrlang::ndarray::array![1.0, 9.0];
    /// engine.call::<()>("limit", (samples.view_mut(), 5))?;
    /// assert_eq!(samples[1], 5.0);
    /// # Ok::<(), arrlang::Error>(())
    /// ```
    pub fn call<T: FromValue>(&mut self, function: &str, args: impl Args) -> Result<T> {
        self.enter(|vm, main| {
            let function = global(vm, main, function)?;
            args.pass_all(vm, |args| export(vm, &vm.call(&function, &args)?))
        })
    }

    /// Sets a global variable.
    pub fn set(&mut self, name: &str, value: impl IntoValue) -> Result<()> {
        self.enter(|vm, main| main.set(vm, name, value.into_value(vm)?))
    }

    /// Converts the value of a global variable.
    pub fn get<T: FromValue>(&mut self, name: &str) -> Result<T> {
        self.enter(|vm, main| export(vm, &global(vm, main, name)?))
    }

    /// Lets scripts, and the modules that the host supplies, call a Rust closure by `name`.
    ///
    /// An `Err` becomes a `RuntimeError`, which a script can catch. A panic ends the script with
    /// [`ErrorKind::HostPanic`].
    ///
    /// ```
    /// use arrlang::ndarray::ArrayView1;
    ///
    /// let mut engine = arrlang::Engine::new();
    /// engine.register_fn("first", |x: ArrayView1<f64>| x.first().copied().ok_or("it is empty"));
    /// assert_eq!(engine.eval::<f64>("first(arange(5.0)[::-1])")?, 4.0);
    /// # Ok::<(), arrlang::Error>(())
    /// ```
    pub fn register_fn<Signature>(&mut self, name: &str, mut function: impl HostFn<Signature>) {
        let body: library::host::Body = Box::new(move |vm, name, args| function.invoke(vm, name, args));
        self.vm.begin();
        // Only a limit could refuse this, and none applies.
        let _ = self.vm.budget.exempt(|| library::host::register(&self.vm, name, body));
    }

    /// A handle with which any thread can stop this engine's calls.
    pub fn interrupt_handle(&self) -> InterruptHandle {
        InterruptHandle(Arc::clone(self.vm.budget.interrupt()))
    }

    /// Runs code that is one of many pieces in the main module, as a line at the REPL is.
    fn run_snippet(&self, main: &Rc<Module>, source: Arc<Source>) -> runtime::Result<Value> {
        let program = compile(&self.vm, source)?;
        self.imported_numpy.update(|imported| imported || program.imports_numpy);
        let dialect = if self.imported_numpy.get() { Dialect::BareNames } else { Dialect::Widened };
        eval::run(&self.vm, &program, Unit { module: Rc::clone(main), dialect, is_library: false })
    }

    /// The one way in: runs `work` on Arr's own stack with a fresh budget, and flushes what it printed.
    fn enter<T>(&self, work: impl FnOnce(&Vm, &Rc<Module>) -> runtime::Result<T>) -> Result<T> {
        let vm = &self.vm;
        let guarded = || {
            let _payer = vm.budget.pay_for_boxes();
            vm.begin();
            let result = vm.main_module().and_then(|main| work(vm, main));
            let ended = vm.flush(Stream::Output).and_then(|()| Ok(vm.budget.verdict()?));
            match (result, ended) {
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
}

fn global(vm: &Vm, main: &Module, name: &str) -> runtime::Result<Value> {
    main.get(vm, name)?.ok_or_else(|| library::undefined(name, Dialect::Python, main.names(vm)))
}

fn export<T: FromValue>(vm: &Vm, value: &Value) -> runtime::Result<T> {
    vm.budget.begin_export();
    T::from_value(vm, value)
}

/// Short source is always accepted, so that `del` works in an engine that is full.
fn compile(vm: &Vm, source: Arc<Source>) -> runtime::Result<Arc<Program>> {
    const ALWAYS_AFFORDED: usize = 1 << 20;
    if let Some(excess) = eval::compiled_bytes(&source).checked_sub(ALWAYS_AFFORDED) {
        vm.budget.admit(excess)?;
    }
    eval::compile(source)
}
