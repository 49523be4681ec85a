//! Source that is parsed once, for many engines.

use std::fmt;
use std::sync::Arc;

use super::{Engine, Result};
use crate::budget::clean_up_on_large_stack;
use crate::eval;
use crate::syntax::{Source, ast::Program};

/// A parsed script. It holds no value, so any number of engines on any threads can [`run`](Engine::run) it, and
/// a clone is cheap.
///
/// ```
/// use arrlang::{Engine, Script};
///
/// let script = Script::compile("area.arr", "def area(r):\n    return pi * r**2")?;
/// let mut engine = Engine::new();
/// engine.run(&script)?;
/// assert_eq!(engine.call::<f64>("area", (1.0,))?, std::f64::consts::PI);
/// # Ok::<(), arrlang::Error>(())
/// ```
#[derive(Clone)]
pub struct Script(Arc<Tree>);

/// The program is there until this is dropped.
struct Tree(Option<Arc<Program>>);

impl Drop for Tree {
    fn drop(&mut self) {
        clean_up_on_large_stack(|| self.0 = None);
    }
}

impl Script {
    /// Fails on an error of syntax. `name` appears in errors. If it ends in `.py`, or the script imports `numpy`,
    /// the script sees only the names that it would in Python.
    pub fn compile(name: &str, source: &str) -> Result<Self> {
        Engine::new().enter(|_, _| Ok(Self(Arc::new(Tree(Some(eval::compile(Source::new(name, source))?))))))
    }

    pub(super) fn program(&self) -> &Arc<Program> {
        self.0.0.as_ref().unwrap_or_else(|| unreachable!("only a tree that is being dropped has no program"))
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Script").field(&self.program().source.name()).finish()
    }
}
