//! Takes a region of a tree apart into a [`Plan`], in the tree's order of evaluation and with its sites.

mod expression;
mod fold;
mod loops;
mod region;
mod statement;

use std::ops::Range;

pub use region::lower;

use super::plan::{Arg, Catch, GATHERED, Instruction, Loop, Op, Register};
use crate::eval::{Compiler, node};
use crate::runtime::{Fold, Node, Result, Value};
use crate::syntax::Span;
use crate::syntax::ast::{Binding, ExprKind, Role, StmtKind};
use crate::syntax::walk::Visited;

/// A place in the code that may not be known yet.
type Label = usize;

/// Where `break` and `continue` go.
#[derive(Clone, Copy)]
struct Exits {
    on_break: Label,
    on_continue: Label,
}

struct Lowering<'a> {
    tree: Compiler<'a>,
    code: Vec<Instruction>,
    loops: Vec<Loop>,
    catches: Vec<Catch>,
    fold: Option<Fold>,
    labels: Vec<usize>,
    /// The innermost loop that is open, and its exits.
    current_loop: Option<usize>,
    exits: Option<Exits>,
    /// The registers from here on are free. Temporaries are taken and given back as on a stack.
    top: Register,
    registers: usize,
}

/// The arguments of one instruction, and what its node must know of them.
#[derive(Default)]
struct Operands {
    args: Vec<Arg>,
    /// See [`Compiler::with_computed`].
    computed: Vec<(usize, usize)>,
}

/// The node of an instruction that whoever runs the plan carries out.
fn nothing() -> Result<Node<Value>> {
    node(|_| Ok(Value::None))
}

impl Lowering<'_> {
    fn temporaries(&mut self, count: usize) -> Range<Register> {
        self.top += count;
        self.registers = self.registers.max(self.top);
        self.top - count..self.top
    }

    fn gathered(&self) -> Register {
        self.tree.scope.slots.len() + GATHERED
    }

    fn temporary(&mut self) -> Register {
        self.temporaries(1).start
    }

    /// Gives back the temporaries that `work` takes.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let top = self.top;
        let result = work(self);
        self.top = top;
        result
    }

    fn label(&mut self) -> Label {
        self.labels.push(usize::MAX);
        self.labels.len() - 1
    }

    fn place(&mut self, label: Label) {
        self.labels[label] = self.code.len();
    }

    fn emit(&mut self, op: Op, args: impl IntoIterator<Item = Arg>, node: Node<Value>, span: Span) -> &mut Instruction {
        let site = self.tree.site(span);
        self.code.push_mut(Instruction { op, args: args.into_iter().collect(), out: None, writes: 0..0, node, site })
    }

    fn control(&mut self, op: Op, span: Span) -> Result<()> {
        self.emit(op, [], nothing()?, span);
        Ok(())
    }

    fn clear(&mut self, registers: Range<Register>, span: Span) -> Result<()> {
        let args = registers.clone().map(Arg::Spent);
        let node = node(move |frame| {
            frame.slots[registers.clone()].iter_mut().for_each(|register| register.set(Value::Unbound));
            Ok(Value::None)
        })?;
        self.emit(Op::Clear, args, node, span);
        Ok(())
    }

    /// `from` is not unbound.
    fn copy(&mut self, from: Arg, to: Register, span: Span) -> Result<()> {
        let node = match from.clone() {
            Arg::Spent(register) => node(move |frame| Ok(frame.take(register))),
            other => node(move |frame| Ok(other.peek(frame.slots).copy())),
        }?;
        self.emit(Op::Copy, [from], node, span).out = Some(to);
        Ok(())
    }

    /// A new temporary with the same value.
    fn duplicate(&mut self, register: Register, span: Span) -> Result<Register> {
        let copy = self.temporary();
        self.copy(Arg::Held(register), copy, span).map(|()| copy)
    }

    /// The arguments of a piece that stays whole: the slots that it may use.
    fn mentions<'t>(&self, walk: impl FnOnce(&mut dyn FnMut(Visited<'t>))) -> Vec<Arg> {
        let slots = &self.tree.scope.slots;
        let mut is_used = vec![false; slots.len()];
        let (mut captures, mut lists_all) = (false, false);
        walk(&mut |visited| match visited {
            Visited::Name(name) => {
                if let Binding::Slot(slot) = name.binding {
                    is_used[slot as usize] = true;
                }
            }
            Visited::Expression(expr) => {
                captures |= matches!(expr.kind, ExprKind::Lambda(_) | ExprKind::Generator(..));
                lists_all |= matches!(expr.kind, ExprKind::Listing(..));
            }
            Visited::Statement(statement) => {
                captures |= matches!(statement.kind, StmtKind::Def { .. } | StmtKind::Class { .. });
            }
        });
        let may_use = |&slot: &usize| lists_all || is_used[slot] || (captures && slots[slot].role != Role::Plain);
        (0..slots.len()).filter(may_use).map(Arg::Held).collect()
    }
}
