//! Checks a script without running it.

use std::sync::Arc;

use super::report::{as_text, describe};
use super::{Engine, Error, HOOKS, Result, Script};
use crate::array::show_shape;
use crate::check::{self, Finding};
use crate::runtime::{self, Hooks, Vm};
use crate::syntax::ast::Program;

static CHECKING_HOOKS: Hooks = check::with_stand_ins(&HOOKS);
const LONGEST_QUOTE: usize = 60;

impl Engine {
    /// Finds errors of names, arguments, shapes and dtypes that [`run`](Self::run) would meet, without running
    /// the script. It may miss one, but what it reports would happen if that line were reached.
    ///
    /// The script sees the engine's variables, of whose arrays only the shapes and dtypes count, its modules, and the
    /// signatures of the host's functions and methods. None of those is called, nothing is printed, and the engine stays
    /// as it was. [`on_import`](crate::EngineBuilder::on_import) is asked for a module that is not loaded. If the
    /// engine's timeout or an interrupt ends the check, that is the only error.
    ///
    /// ```
    /// use arrlang::{Engine, Script, ndarray::Array2};
    ///
    /// let mut engine = Engine::new();
    /// engine.set("points", Array2::<f64>::zeros((100, 3)))?;
    /// let script = Script::compile("centre.arr", "centre = points.mean(axis=1)\nmoved = points - centre")?;
    /// let errors = engine.check(&script);
    /// assert_eq!(errors.len(), 1);
    /// assert_eq!(errors[0].line(), Some(2));
    /// # Ok::<(), arrlang::Error>(())
    /// ```
    pub fn check(&mut self, script: &Script) -> Vec<Error> {
        match self.examine(script.program(), |_| Ok(()), |_| ()) {
            Ok((errors, ())) => errors,
            Err(stop) => vec![stop],
        }
    }

    /// `prepare` gets the checker's `Vm` before the script does, and `list` gets what there is besides errors.
    pub(super) fn examine<T>(
        &self,
        program: &Arc<Program>,
        prepare: impl FnOnce(&Vm) -> runtime::Result<()>,
        list: impl FnOnce(&check::Report) -> T,
    ) -> Result<(Vec<Error>, T)> {
        self.vm.begin();
        let checker = Self::around(check::new_vm(&self.vm, &CHECKING_HOOKS));
        checker.enter(|vm, _| {
            self.vm.budget.poll()?;
            prepare(vm)?;
            let mut report = check::run(vm, &self.vm, program)?;
            let mut errors: Vec<Error> = report.findings.drain(..).map(|finding| explain(vm, finding)).collect();
            errors.sort_by_key(|error| (error.file().map(str::to_owned), error.line(), error.column()));
            // This clears any limit that was reached, which `enter` would report in place of the findings.
            vm.begin();
            Ok((errors, list(&report)))
        })
    }
}

fn explain(vm: &Vm, Finding { error, origins, is_guess }: Finding) -> Error {
    let mut error = describe(vm, error);
    let note = |check::Origin { shape, site }: &check::Origin| {
        let source = &site.routine.source;
        let file = as_text(source.name(), usize::MAX);
        let (line, _) = source.position(site.span);
        let within = if error.file() == Some(&file) { String::new() } else { format!(" of {file}") };
        format!("shape {} comes from line {line}{within}: {}", show_shape(shape), quote(site))
    };
    let notes: Vec<String> = origins.iter().map(note).collect();
    error.0.notes.splice(..0, notes);
    if is_guess {
        error.0.notes.push("the check cannot tell whether a run reaches this line".to_owned());
    }
    error
}

/// The code at a site, on one short line.
pub(super) fn quote(site: &runtime::Site) -> String {
    let words: Vec<&str> =
        site.routine.source.text()[site.span.range()].split_whitespace().take(LONGEST_QUOTE).collect();
    as_text(&words.join(" "), LONGEST_QUOTE)
}
