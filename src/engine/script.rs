//! Source that is parsed once, for many engines.

use std::fmt;
use std::sync::Arc;

use super::{Engine, Result};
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
pub struct Script(pub(super) Arc<Program>);

impl Script {
    /// Fails on an error of syntax. `name` appears in errors. If it ends in `.py`, or the script imports `numpy`,
    /// the script sees only the names that it would in Python.
    pub fn compile(name: &str, source: &str) -> Result<Self> {
        Engine::new().enter(|_, _| Ok(Self(eval::compile(Source::new(name, source))?)))
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Script").field(&self.0.source.name()).finish()
    }
}
