//! Statements and their targets, apart from loops.

use super::expression::is_starred;
use super::{Lowering, Operands, nothing};
use crate::eval::{Laziness, Locate, Storage, node, unpack};
use crate::jit::plan::{Arg, Catch, Op, Register};
use crate::runtime::{Flow, Node, Result, Value};
use crate::syntax::Span;
use crate::syntax::ast::{Expr, ExprKind, Handler, Name, Stmt, StmtKind};
use crate::syntax::operator::BinaryOp;
use crate::syntax::walk::{self, Visited};

use Laziness::{MayPend, Settled};

/// The parts of a target that is a tuple or a list with no star.
pub(super) fn plain_parts(target: &Expr) -> Option<&[Expr]> {
    match &target.kind {
        ExprKind::Tuple(parts) | ExprKind::List(parts) if !parts.iter().any(is_starred) => Some(parts),
        _ => None,
    }
}

impl Lowering<'_> {
    pub(super) fn block(&mut self, block: &[Stmt]) -> Result<()> {
        block.iter().try_for_each(|statement| self.scoped(|this| this.statement(statement)))
    }

    fn statement(&mut self, statement: &Stmt) -> Result<()> {
        let span = statement.span;
        match &statement.kind {
            StmtKind::Pass | StmtKind::Global(_) | StmtKind::Nonlocal(_) | StmtKind::Annotated { value: None, .. } => {
                Ok(())
            }
            StmtKind::Break if let Some(exits) = self.exits => self.control(Op::Jump(exits.on_break), span),
            StmtKind::Continue if let Some(exits) = self.exits => self.control(Op::Jump(exits.on_continue), span),
            StmtKind::Expr(value) => {
                let unused = self.computed(value, Settled)?;
                self.clear(unused..unused + 1, span)
            }
            StmtKind::Return(Some(value)) => {
                let value = self.computed(value, Settled)?;
                self.give(Arg::Spent(value), span)
            }
            StmtKind::Return(None) => self.give(Arg::Constant(Value::None), span),
            StmtKind::Assign(targets, value) => self.assignment(targets, value),
            StmtKind::Annotated { target, value: Some(value), .. } => {
                self.assignment(std::slice::from_ref(target), value)
            }
            StmtKind::Update(target, op, value) => self.update(target, *op, value, span),
            StmtKind::Yield { value: Some(item), .. } if let Some(fold) = self.fold => self.fold_item(fold, item, span),
            StmtKind::Try { body, handlers, otherwise } => self.try_except(body, handlers, otherwise, span),
            StmtKind::Assert(test, message) => {
                let holds = self.label();
                self.branch(test, true, holds)?;
                let args = self.mentions(|visit| message.iter().for_each(|message| walk::expression(message, visit)));
                self.emit(Op::Tree, args, self.tree.failed_assertion(test, message.as_ref())?, span);
                self.place(holds);
                Ok(())
            }
            StmtKind::If { branches, otherwise } => {
                let end = self.label();
                for (number, (test, body)) in branches.iter().enumerate() {
                    let is_last = number + 1 == branches.len() && otherwise.is_empty();
                    let next = if is_last { end } else { self.label() };
                    self.branch(test, false, next)?;
                    self.block(body)?;
                    if !is_last {
                        self.control(Op::Jump(end), span)?;
                        self.place(next);
                    }
                }
                self.block(otherwise)?;
                self.place(end);
                Ok(())
            }
            StmtKind::While { .. } | StmtKind::For { .. } => self.whole_loop(statement),
            _ => {
                let run = self.tree.plain_statement::<false>(statement)?;
                self.whole(run, span, |visit| walk::block(std::slice::from_ref(statement), visit))
            }
        }
    }

    pub(super) fn give(&mut self, value: Arg, span: Span) -> Result<()> {
        self.emit(Op::Return, [value], nothing()?, span);
        Ok(())
    }

    fn try_except(&mut self, body: &[Stmt], handlers: &[Handler], otherwise: &[Stmt], span: Span) -> Result<()> {
        let (start, end) = (self.code.len(), self.label());
        self.block(body)?;
        let body = start..self.code.len();
        self.block(otherwise)?;
        self.control(Op::Jump(end), span)?;
        self.catches.push(Catch { body, handler: self.code.len() });
        self.clear(self.top..self.registers, span)?;
        self.whole(self.tree.handling(handlers, span)?, span, |visit| walk::handlers(handlers, visit))?;
        self.place(end);
        Ok(())
    }

    /// A statement that stays whole. Its node says in a flag for each whether it broke, continued or returned.
    fn whole<'t>(&mut self, run: Node<Flow>, span: Span, walk: impl FnOnce(&mut dyn FnMut(Visited<'t>))) -> Result<()> {
        const WAYS: [Flow; 3] = [Flow::Break, Flow::Continue, Flow::Return];
        let mut may_leave = false;
        let args = self.mentions(|visit| {
            walk(&mut |visited| {
                may_leave |= matches!(
                    visited,
                    Visited::Statement(Stmt { kind: StmtKind::Break | StmtKind::Continue | StmtKind::Return(_), .. })
                );
                visit(visited);
            });
        });
        if !may_leave {
            self.emit(Op::Tree, args, node(move |frame| run(frame).map(|_| Value::None))?, span);
            return Ok(());
        }
        let (flags, returned) = (self.temporaries(WAYS.len()), self.temporary());
        let first = flags.start;
        let node = node(move |frame| {
            let flow = run(frame)?;
            (first..).zip(WAYS).for_each(|(flag, way)| frame.slots[flag].set((flow == way).into()));
            let result = std::mem::take(&mut frame.result);
            Ok(if flow == Flow::Return { result } else { Value::None })
        })?;
        let whole = self.emit(Op::Tree, args, node, span);
        (whole.out, whole.writes) = (Some(returned), flags);
        let (returns, goes_on) = (self.label(), self.label());
        self.branch_on(Arg::Held(first + 2), true, returns, span)?;
        self.clear(returned..returned + 1, span)?;
        if let Some(exits) = self.exits {
            self.branch_on(Arg::Held(first), true, exits.on_break, span)?;
            self.branch_on(Arg::Held(first + 1), true, exits.on_continue, span)?;
        }
        self.control(Op::Jump(goes_on), span)?;
        self.place(returns);
        self.give(Arg::Spent(returned), span)?;
        self.place(goes_on);
        Ok(())
    }

    fn assignment(&mut self, targets: &[Expr], value: &Expr) -> Result<()> {
        if let ([target], ExprKind::Tuple(items)) = (targets, &value.kind)
            && let Some(parts) = plain_parts(target).filter(|parts| parts.len() == items.len())
            && !items.iter().any(is_starred)
        {
            let values = items.iter().map(|item| self.computed(item, Settled)).collect::<Result<Vec<_>>>()?;
            return parts.iter().zip(values).try_for_each(|(part, value)| self.assign(part, value));
        }
        let is_one_item = matches!(targets, [Expr { kind: ExprKind::Subscript(..), .. }]);
        let register = self.computed(value, if is_one_item { MayPend } else { Settled })?;
        for (number, target) in targets.iter().enumerate() {
            let own = if number + 1 == targets.len() { register } else { self.duplicate(register, target.span)? };
            self.assign(target, own)?;
        }
        Ok(())
    }

    /// Whether all are locals that need no cell, to which the tree unpacks with no steps.
    pub(super) fn are_slots(&self, parts: &[Expr]) -> bool {
        let is_slot = |name| matches!(self.tree.storage(name), Ok(Storage::Slot(_)));
        parts.iter().all(|part| matches!(&part.kind, ExprKind::Name(name) if is_slot(name)))
    }

    /// It spends `value`.
    pub(super) fn assign(&mut self, target: &Expr, value: Register) -> Result<()> {
        self.scoped(|this| match &target.kind {
            ExprKind::Name(name) => this.assign_name(name, value),
            ExprKind::Attribute(owner, name, _) => {
                let operands = this.all_of([&**owner], Settled)?;
                this.store(Op::SetAttribute(this.tree.vm.intern(name)?), operands, target, value)
            }
            ExprKind::Subscript(owner, key) => {
                let (subscript, operands) = this.subscript(owner, key)?;
                this.store(Op::SetItem { subscript, follows_update: false }, operands, target, value)
            }
            _ if let Some(parts) = plain_parts(target) => this.unpack(parts, value, target.span),
            _ => {
                let args = this.mentions(|visit| walk::expression(target, visit));
                this.store(Op::Tree, Operands { args, computed: Vec::new() }, target, value)
            }
        })
    }

    pub(super) fn assign_name(&mut self, name: &Name, value: Register) -> Result<()> {
        let storage = self.tree.storage(name)?;
        let (op, cell) = match &storage {
            Storage::Slot(slot) => return self.copy(Arg::Spent(value), *slot, name.span),
            Storage::Cell(slot) => (Op::StoreCell, Some(Arg::Held(*slot))),
            Storage::Global(variable) => (Op::StoreGlobal(variable.clone()), None),
        };
        let node = node(move |frame| {
            let value = frame.take(value);
            storage.store(frame, value);
            Ok(Value::None)
        })?;
        self.emit(op, [Arg::Spent(value)].into_iter().chain(cell), node, name.span);
        Ok(())
    }

    fn store(&mut self, op: Op, operands: Operands, target: &Expr, value: Register) -> Result<()> {
        let node = self.tree.with_computed(&operands.computed).assigning(target, value)?;
        self.emit(op, [Arg::Spent(value)].into_iter().chain(operands.args), node, target.span);
        Ok(())
    }

    fn unpack(&mut self, parts: &[Expr], value: Register, span: Span) -> Result<()> {
        let (is_free, site) = (self.are_slots(parts), self.tree.site(span));
        let registers = self.temporaries(parts.len());
        let written = registers.clone();
        let node = node(move |frame| {
            let (vm, value) = (frame.vm, frame.take(value));
            let registers = &mut frame.slots[written.clone()];
            let mut fill = |items: &[Value]| {
                let fits = items.len() == registers.len();
                registers.iter_mut().zip(items).filter(|_| fits).for_each(|(register, item)| register.set(item.copy()));
                fits
            };
            let is_done = match &value {
                Value::Tuple(items) => fill(items),
                Value::List(list) if is_free => list.read(&mut fill),
                _ => false,
            };
            if !is_done {
                fill(&unpack(vm, &value, written.len(), None).at(vm, &site)?);
            }
            vm.recycle(value);
            Ok(Value::None)
        })?;
        self.emit(Op::Unpack { is_free }, [Arg::Spent(value)], node, span).writes = registers.clone();
        parts.iter().zip(registers).try_for_each(|(part, item)| self.assign(part, item))
    }

    fn update(&mut self, target: &Expr, op: BinaryOp, value: &Expr, span: Span) -> Result<()> {
        let (current, result) = (self.temporary(), self.temporary());
        let (load, store, operands) = match &target.kind {
            ExprKind::Attribute(owner, name, _) => {
                let name = self.tree.vm.intern(name)?;
                (Op::Attribute(name.clone()), Op::SetAttribute(name), self.all_of([&**owner], Settled)?)
            }
            ExprKind::Subscript(owner, key) => {
                let (subscript, operands) = self.subscript(owner, key)?;
                (Op::Item(subscript.clone()), Op::SetItem { subscript, follows_update: true }, operands)
            }
            _ => {
                self.value(target, Settled, current)?;
                self.updated(current, op, value, span, result)?;
                return self.assign(target, result);
            }
        };
        let again = self.duplicates(&operands, span)?;
        self.operation(load, again, (target, Settled), current)?;
        self.updated(current, op, value, span, result)?;
        self.store(store, operands, target, result)
    }

    fn updated(&mut self, current: Register, op: BinaryOp, value: &Expr, span: Span, out: Register) -> Result<()> {
        let Operands { args, computed } = self.all_of([value], MayPend)?;
        let node = self.tree.with_computed(&computed).updating(current, op, value, span)?;
        self.emit(Op::Update(op), [Arg::Spent(current)].into_iter().chain(args), node, span).out = Some(out);
        Ok(())
    }
}
