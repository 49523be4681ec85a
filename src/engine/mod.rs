//! The public API. No script value appears in it: data is converted on its way in and out.

mod error;
mod exchange;
mod report;
#[cfg(feature = "cli")]
pub(crate) mod tooling;

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

pub use error::{Error, ErrorKind, Result};
pub use exchange::{FromValue, IntoValue};

use crate::budget::{self, Limits};
use crate::eval::{self, Unit};
use crate::runtime::{self, Dialect, Hooks, Module, Stream, Value, Vm};
use crate::syntax::{self, Source, ast::Program};
use crate::{library, ops};

static HOOKS: Hooks = Hooks {
    equal: ops::equal,
    array_row: ops::array::row,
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
/// Engines share no state. A new one reaches no file and no standard input, and prints to the
/// process's standard output.
pub struct Engine {
    vm: Vm,
    /// Whether code given to `eval` has imported `numpy`.
    imported_numpy: Cell<bool>,
}

/// The settings of an [`Engine`] that is yet to be made.
#[derive(Default)]
#[must_use]
pub struct EngineBuilder {
    threads: Option<NonZeroUsize>,
    limits: Limits,
}

impl EngineBuilder {
    /// How many threads work on large arrays. The default, and 0, is one for each core.
    /// Elementwise results, reductions, sorts and random numbers do not depend on it.
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = NonZeroUsize::new(count);
        self
    }

    /// The most bytes that scripts may hold. Reaching it stops the script with [`ErrorKind::MemoryLimit`].
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// How long each call into the engine may run before it stops with [`ErrorKind::Timeout`].
    pub fn timeout(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// How many turns of loops, calls and items of iterators each call into the engine may take before
    /// it stops with [`ErrorKind::StepLimit`]. The same script stops at the same place every time.
    pub fn max_steps(mut self, steps: u64) -> Self {
        self.limits.steps = Some(steps);
        self
    }

    pub fn build(self) -> Engine {
        let vm = Vm::new(&HOOKS, self.limits, self.threads.map(usize::from));
        Engine { vm, imported_numpy: Cell::new(false) }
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
        self.enter(|vm, main| T::from_value(vm, &self.run_snippet(main, Source::new("<eval>", code))?))
    }

    /// Sets a global variable.
    pub fn set(&mut self, name: &str, value: impl IntoValue) -> Result<()> {
        self.enter(|vm, main| main.set(vm, name, value.into_value(vm)?))
    }

    /// Converts the value of a global variable.
    pub fn get<T: FromValue>(&mut self, name: &str) -> Result<T> {
        self.enter(|vm, main| match main.get(vm, name)? {
            Some(value) => T::from_value(vm, &value),
            None => Err(library::undefined(name, Dialect::Python, main.names(vm))),
        })
    }

    /// Runs code that is one of many pieces in the main module, as a line at the REPL is.
    fn run_snippet(&self, main: &Rc<Module>, source: Arc<Source>) -> runtime::Result<Value> {
        let program = compile(source)?;
        self.imported_numpy.update(|imported| imported || program.imports_numpy);
        let dialect = if self.imported_numpy.get() { Dialect::BareNames } else { Dialect::Widened };
        eval::run(&self.vm, &program, Unit { module: Rc::clone(main), dialect, is_library: false })
    }

    /// The one way in: runs `work` on Arr's own stack with a fresh budget, and flushes what it printed.
    fn enter<T>(&self, work: impl FnOnce(&Vm, &Rc<Module>) -> runtime::Result<T>) -> Result<T> {
        let vm = &self.vm;
        let guarded = |stack_floor| {
            vm.begin(stack_floor);
            let result = vm.main_module().and_then(|main| work(vm, main));
            let flushed = vm.flush(Stream::Output);
            result.and_then(|result| flushed.map(|()| result)).map_err(|error| report::describe(vm, error))
        };
        match catch_unwind(AssertUnwindSafe(|| budget::on_large_stack(guarded))) {
            Ok(result) => result.map_err(|fault| report::describe(vm, fault.into()))?,
            Err(_) => Err(report::internal_error()),
        }
    }
}

fn compile(source: Arc<Source>) -> runtime::Result<Program> {
    syntax::compile(Arc::clone(&source)).map_err(|error| runtime::Error::syntax(source, error))
}
