//! Runs a file of the library in stages: each plain `def` waits until its name is first used. A script needs few of a
//! file's functions, and making the others would take a new engine longer than the call itself.

use std::rc::Rc;
use std::sync::Arc;

use super::{Instrument, Origin, Tree, Unit};
use crate::runtime::{Dialect, Frame, Module, Result, Value, Vm};
use crate::syntax::ast::{ExprKind, Program, Stmt, StmtKind};

/// It holds no value, so it serves every engine.
pub struct Staged {
    program: Arc<Program>,
    /// The places of the statements that wait, in order.
    waiting: Box<[usize]>,
}

/// The name of a `def` that means the same whenever it runs.
fn plainly_defined(statement: &Stmt) -> Option<&str> {
    let StmtKind::Def { name, decorators, function } = &statement.kind else { return None };
    let has_plain_defaults = function.defaults.iter().flatten().all(|value| matches!(value.kind, ExprKind::Literal(_)));
    (decorators.is_empty() && has_plain_defaults).then_some(&name.text)
}

impl Staged {
    /// A `def` does not wait if its name `is_predefined`, since the code before it must get the predefined value.
    pub fn new(program: Arc<Program>, is_predefined: impl Fn(&str) -> bool) -> Self {
        let can_wait = |place: &usize| plainly_defined(&program.body[*place]).is_some_and(|name| !is_predefined(name));
        Self { waiting: (0..program.body.len()).filter(can_wait).collect(), program }
    }

    /// Runs the statements that do not wait.
    pub fn start(&'static self, vm: &Vm, module: &Rc<Module>) -> Result<()> {
        // An instrument follows statements in their order.
        let waiting = if Instrument::of(vm).is_some() { &[] } else { &self.waiting[..] };
        let places = (0..self.program.body.len()).filter(|place| waiting.binary_search(place).is_err());
        vm.deeper(|| self.run(vm, module, places))
    }

    /// The value of a global variable, which is defined now if it has been waiting.
    pub fn get(&'static self, vm: &Vm, module: &Rc<Module>, name: &str) -> Result<Option<Value>> {
        if let Some(value) = module.get(vm, name)? {
            return Ok(Some(value));
        }
        let defines_it = |place: &&usize| plainly_defined(&self.program.body[**place]) == Some(name);
        let Some(&place) = self.waiting.iter().find(defines_it) else { return Ok(None) };
        self.run(vm, module, [place].into_iter())?;
        module.get(vm, name)
    }

    fn run(&'static self, vm: &Vm, module: &Rc<Module>, mut places: impl Iterator<Item = usize>) -> Result<()> {
        let program = &self.program;
        let unit = Unit { staged: Some(self), ..Unit::new(module, Dialect::Python).of_library() };
        let origin = Origin::new(Tree::File(Arc::clone(program)), Rc::new(unit), &program.source);
        let compiler = origin.compiler(vm);
        let mut slots = vec![Value::Unbound; program.scope.slots.len()];
        let mut frame = Frame::new(vm, &mut slots);
        places.try_for_each(|place| {
            compiler.block(&program.body[place..=place])?(&mut frame).map(drop).map_err(|raised| vm.catch(raised))
        })
    }
}
