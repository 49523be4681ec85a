//! Lets a later layer decide what each piece of a tree compiles to. Code with no instrument pays nothing.

use std::cell::Cell;

use super::Compiler;
use crate::runtime::{Flow, Node, Result, Value, Vm};
use crate::syntax::ast::{Expr, Stmt};

/// Each function may build a node of its own, or wrap the one that the compiler would have built.
pub struct Instrument {
    pub expression: fn(&Compiler, &Expr) -> Result<Node<Value>>,
    pub statement: fn(&Compiler, &Stmt) -> Result<Node<Flow>>,
    /// A function's body. It leaves what the function returns in the frame's `result`.
    pub body: fn(&Compiler, &[Stmt]) -> Result<Node<Flow>>,
}

#[derive(Default)]
struct Installed(Cell<Option<&'static Instrument>>);

impl Instrument {
    /// Applies to all that `vm` compiles from now on.
    pub fn install(&'static self, vm: &Vm) {
        vm.state::<Installed>().0.set(Some(self));
    }

    pub(super) fn of(vm: &Vm) -> Option<&'static Self> {
        vm.state::<Installed>().0.get()
    }
}
