//! What the command line needs from an engine beyond the public API.

use std::io::{BufRead, Write};
use std::sync::Arc;

use super::check::quote;
use super::report::as_text;
use super::{Engine, Error, Result, compile, run_file};
pub use crate::budget::{Interrupt, expects_refusal};
use crate::check::Assignment;
pub use crate::check::Inferred;
pub use crate::formats::screen::{Graphics, Screen};
pub use crate::library::Terminal;
use crate::runtime::{self, Stream, Value, Vm};
pub use crate::syntax::words::{Word, words};
use crate::syntax::{self, Problem, Source};
use crate::{library, ops};

/// What a process gives the script that it runs.
pub struct Process {
    pub arguments: Vec<String>,
    /// The first entry of `sys.path`.
    pub folder: String,
    /// Whether files and the environment stay out of reach.
    pub is_sandboxed: bool,
    pub input: Box<dyn BufRead + Send>,
    pub output: Box<dyn Write + Send>,
    pub terminal: Box<dyn Terminal>,
}

/// Where a script came from, which decides how it is run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    File,
    StandardInput,
    /// `-c`, which also prints a final expression's value.
    Argument,
}

/// What an assignment stores.
pub struct Inference {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub target: String,
    /// Each kind of value, or `None` if some is not known.
    pub kinds: Option<Vec<Inferred>>,
}

fn inferences(assignments: &[Assignment]) -> Vec<Inference> {
    let inference = |Assignment { target, kinds }: &Assignment| {
        let (line, column) = target.routine.source.position(target.span);
        Inference {
            file: as_text(target.routine.source.name(), usize::MAX),
            line,
            column,
            target: quote(target),
            kinds: kinds.clone(),
        }
    };
    assignments.iter().map(inference).collect()
}

impl Engine {
    /// Connects the engine to the process around it.
    pub(crate) fn attach(&mut self, process: Process) -> Result<()> {
        self.vm.files.is_unrestricted = !process.is_sandboxed;
        self.vm.streams.input.replace(Some(process.input));
        self.vm.streams.output = process.output.into();
        library::attach_terminal(&self.vm, process.terminal);
        library::set_arguments(&self.vm, process.arguments);
        self.enter(|vm, _| library::search_path(vm)?.push(vm.str(process.folder)?))
    }

    /// Where Ctrl-C goes. Unlike a host's interrupt, the first in each call is a `KeyboardInterrupt`.
    pub(crate) fn ctrl_c(&self) -> Arc<Interrupt> {
        Arc::clone(self.vm.budget.interrupt())
    }

    pub(crate) fn run_script(&mut self, name: &str, bytes: &[u8], origin: Origin) -> Result<()> {
        self.enter(|vm, main| {
            let program = compile(vm, Source::from_bytes(name, bytes))?;
            self.imported_numpy.set(program.imports_numpy);
            if origin == Origin::File {
                let path = std::path::absolute(name).unwrap_or_else(|_| name.into());
                main.set(vm, "__file__", vm.str(path.to_string_lossy())?)?;
            }
            let last = run_file(vm, main, &program)?;
            if origin == Origin::Argument { show(vm, &last) } else { Ok(()) }
        })
    }

    /// Finds what is wrong with a script, without running it.
    /// `folder` is the first entry of `sys.path`.
    pub(crate) fn check_file(
        &mut self,
        name: &str,
        bytes: &[u8],
        folder: &str,
        is_sandboxed: bool,
        lists_shapes: bool,
    ) -> Result<(Vec<Error>, Extras)> {
        self.vm.files.is_unrestricted = !is_sandboxed;
        let program = self.enter(|vm, _| compile(vm, Source::from_bytes(name, bytes)))?;
        let prepare = |vm: &Vm| {
            library::search_path(vm)?.push(vm.str(folder)?)?;
            vm.main_module()?.set(vm, "__file__", vm.str(name)?)
        };
        self.examine(&program, prepare, |report| Extras {
            shapes: if lists_shapes { inferences(&report.assignments) } else { Vec::new() },
            is_cut_short: report.is_cut_short,
        })
    }

    /// Runs one entry at the REPL: the value of a final expression is shown, and kept as `_`.
    pub(crate) fn run_entry(&mut self, name: &str, code: &str) -> Result<()> {
        self.enter(|vm, main| match self.run_snippet(main, Source::new(name, code))? {
            Value::None => Ok(()),
            value => {
                show(vm, &value)?;
                main.set(vm, "_", value)
            }
        })
    }
}

#[cfg(not(feature = "jit"))]
impl Engine {
    pub(crate) fn explain_jit(&mut self, _lists_types: bool) {
        let _ = self.vm.write(Stream::Error, "this build of arr lacks the feature `jit`, so it compiles nothing\n");
    }

    pub(crate) fn jit_explanation(&mut self) -> Vec<String> {
        Vec::new()
    }
}

/// What a check gives besides errors.
#[derive(Default)]
pub(crate) struct Extras {
    pub shapes: Vec<Inference>,
    pub is_cut_short: bool,
}

fn show(vm: &Vm, value: &Value) -> runtime::Result<()> {
    if value.is_none() { Ok(()) } else { vm.write(Stream::Output, &(ops::repr(vm, value)? + "\n")) }
}

/// Whether `code` ends inside a bracket, a string or a block that has no body yet.
pub fn is_unfinished(code: &str) -> bool {
    let check = || syntax::compile(Source::new("", code)).is_err_and(|error| error.problem == Problem::Unfinished);
    crate::budget::on_large_stack(check).unwrap_or(false)
}

impl Error {
    /// The calls that led to the error, and its causes, a line each.
    pub(crate) fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// The column after the last character that is marked.
    pub(crate) fn end_column(&self) -> Option<usize> {
        let excerpt = self.0.excerpt.as_ref()?;
        let width = excerpt.text.get(excerpt.culprit.clone()).map_or(1, |marked| marked.chars().count());
        Some(excerpt.frame.column + width)
    }

    /// The status to exit with, if the script's end needs no report.
    pub(crate) fn quiet_status(&self) -> Option<u8> {
        self.0.quiet_status
    }
}
