//! An engine's settings.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::{Engine, HOOKS, Raise, Result, Script, gpu};
use crate::budget::Limits;
use crate::library::host::{self, Finder};
use crate::runtime::{GpuAccess, Grant, OpenGpu, Right, Vm};
use crate::syntax::normalized;

/// The settings of an [`Engine`] that is yet to be made.
///
/// ```
/// use std::time::Duration;
/// use arrlang::{Engine, ErrorKind};
///
/// let mut engine = Engine::builder().max_memory(64 << 20).timeout(Duration::from_secs(2)).build();
/// assert_eq!(engine.eval::<()>("zeros(10**9)").unwrap_err().kind(), ErrorKind::MemoryLimit);
/// ```
#[derive(Default)]
#[must_use]
pub struct EngineBuilder {
    threads: Option<NonZeroUsize>,
    limits: Limits,
    folders: Vec<(PathBuf, Right)>,
    modules: BTreeMap<String, String>,
    /// The lock only keeps the builder `Sync`.
    importer: Option<Mutex<Box<Importer>>>,
    printer: Option<Printer>,
    defers_collection: bool,
    is_jit_off: bool,
    compiles_at_once: bool,
    open_gpu: Option<OpenGpu>,
    gpu_from: Option<usize>,
}

impl EngineBuilder {
    /// How many threads work on large arrays. The default, and 0, is one for each core.
    /// Elementwise results, reductions, sorts and random numbers do not depend on it.
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = NonZeroUsize::new(count);
        self
    }

    /// The most bytes that scripts may hold. Reaching it stops the script with
    /// [`MemoryLimit`](crate::ErrorKind::MemoryLimit).
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// How long each call into the engine may run before it stops with [`Timeout`](crate::ErrorKind::Timeout).
    pub fn timeout(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// How many turns of loops, calls and items of iterators each call into the engine may take before it stops
    /// with [`StepLimit`](crate::ErrorKind::StepLimit). The same script stops at the same place every time.
    pub fn max_steps(mut self, steps: u64) -> Self {
        self.limits.steps = Some(steps);
        self
    }

    /// Leaves reference cycles until [`Engine::trim`], or until the memory limit is reached, so that no call pauses to
    /// look for them. Without a limit, a host that never trims lets them pile up.
    pub fn collect_only_on_trim(mut self) -> Self {
        self.defers_collection = true;
        self
    }

    /// Whether hot loops and functions may run as native code. They do by default, if the feature `jit` is on. Results,
    /// errors and counts of steps are the same either way.
    pub fn jit(mut self, is_on: bool) -> Self {
        self.is_jit_off = !is_on;
        self
    }

    /// Compiles every loop and function after its first turn. It is for tests of the compiler, and no part of the API.
    #[doc(hidden)]
    pub fn jit_at_once(mut self) -> Self {
        self.compiles_at_once = true;
        self
    }

    /// Lets scripts put arrays on the GPU, which needs the feature `gpu`. It is opened when a script first asks for it,
    /// or by [`Engine::open_gpu`]. Its memory counts against [`max_memory`](Self::max_memory).
    pub fn allow_gpu(mut self) -> Self {
        self.open_gpu.get_or_insert(gpu::open::<false>);
        self
    }

    /// [Allows the GPU](Self::allow_gpu), and puts there each new array with at least this many elements, so that
    /// unchanged scripts use it. The `arr` command takes 65,536.
    pub fn gpu_from(mut self, elements: usize) -> Self {
        self.gpu_from = Some(elements);
        self.allow_gpu()
    }

    /// Allows the GPU, which acts as a small one with no 64-bit numbers. It is for tests, and no part of the API.
    #[doc(hidden)]
    pub fn allow_modest_gpu(mut self) -> Self {
        self.open_gpu = Some(gpu::open::<true>);
        self
    }

    /// Lets scripts read what is under `folder`. Neither `..` nor a symbolic link leads out of it.
    ///
    /// [`build`](Self::build) opens the folder. If it cannot, each use of the folder is an `OSError`.
    pub fn allow_read(mut self, folder: impl AsRef<Path>) -> Self {
        self.folders.push((folder.as_ref().to_owned(), Right::Read));
        self
    }

    /// Lets scripts create, change and remove what is under `folder`. To read it too, they also need
    /// [`allow_read`](Self::allow_read).
    pub fn allow_write(mut self, folder: impl AsRef<Path>) -> Self {
        self.folders.push((folder.as_ref().to_owned(), Right::Write));
        self
    }

    /// Supplies the source of a module, which is compiled when a script imports it. A dotted name makes a package.
    ///
    /// ```
    /// let mut engine = arrlang::Engine::builder().module("site.units", "km = 1000").build();
    /// assert_eq!(engine.eval::<i64>("from site.units import km; 3 * km")?, 3000);
    /// # Ok::<(), arrlang::Error>(())
    /// ```
    pub fn module(mut self, name: impl Into<String>, source: impl Into<String>) -> Self {
        self.modules.insert(normalized(&name.into()).into_owned(), source.into());
        self
    }

    /// Supplies modules on demand. `find` gets the name of each that a script imports, unless it is loaded, or is one of
    /// [`module`](Self::module)'s or of Arr's library. It gives `None` for one that it does not have, and its error
    /// becomes the import's.
    ///
    /// As in Python, `import a.b` asks for `a` first, which may be empty. A script named `__init__.arr` is a package's
    /// own, for its relative imports.
    ///
    /// ```
    /// use arrlang::{Engine, Script};
    ///
    /// let find = |name: &str| (name == "rules").then(|| Script::compile("rules.arr", "rate = 0.2")).transpose();
    /// let mut engine = Engine::builder().on_import(find).build();
    /// assert_eq!(engine.eval::<f64>("import rules; rules.rate")?, 0.2);
    /// # Ok::<(), arrlang::Error>(())
    /// ```
    pub fn on_import(mut self, find: impl FnMut(&str) -> Result<Option<Script>> + Send + 'static) -> Self {
        self.importer = Some(Mutex::new(Box::new(find)));
        self
    }

    /// Receives all that scripts write to `sys.stdout` and `sys.stderr`, line ends included, in pieces of any size.
    pub fn on_print(mut self, receive: impl FnMut(&str) + Send + 'static) -> Self {
        self.printer = Some(Printer(Arc::new(Mutex::new(receive))));
        self
    }

    /// Makes the engine, which takes a few microseconds.
    pub fn build(self) -> Engine {
        let mut vm = Vm::new(&HOOKS, self.limits, self.threads.map(usize::from));
        vm.files.grants = self.folders.iter().map(|(folder, right)| Grant::new(folder, *right)).collect();
        vm.gpu.access = self.open_gpu.map_or(GpuAccess::Denied, GpuAccess::Allowed);
        if let Some(elements) = self.gpu_from {
            vm.place_on_gpu_from(elements);
        }
        if let Some(printer) = self.printer {
            vm.streams.error.replace(Box::new(printer.clone()));
            vm.streams.output.replace(Box::new(printer));
        }
        if !self.modules.is_empty() || self.importer.is_some() {
            host::supply_modules(&vm, self.modules, self.importer.map(finder));
        }
        if self.defers_collection {
            vm.budget.defer_collection();
        }
        #[cfg(feature = "jit")]
        if !self.is_jit_off {
            use crate::jit::{Eagerness, install};
            install(&vm, if self.compiles_at_once { Eagerness::AtOnce } else { Eagerness::WhenItPays });
        }
        Engine::around(vm)
    }
}

type Importer = dyn FnMut(&str) -> Result<Option<Script>> + Send;

fn finder(importer: Mutex<Box<Importer>>) -> Finder {
    Rc::new(move |vm, name| {
        let found = vm.call_host("on_import", || importer.lock().unwrap_or_else(PoisonError::into_inner)(name))?;
        // The host's code may have taken any time.
        vm.budget.poll()?;
        let script = found.map_err(|error| Raise::from(error).into_exception(vm))?;
        Ok(script.map(|script| Arc::clone(script.program())))
    })
}

impl fmt::Debug for EngineBuilder {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("EngineBuilder").field("limits", &self.limits).finish_non_exhaustive()
    }
}

type Receiver = dyn FnMut(&str) + Send;

#[derive(Clone)]
struct Printer(Arc<Mutex<Receiver>>);

impl Write for Printer {
    /// A script writes whole strings, so `bytes` is never part of a character.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)(&String::from_utf8_lossy(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
