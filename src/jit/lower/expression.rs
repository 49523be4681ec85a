//! Expressions, for their values or for their truth.

use std::rc::Rc;

use super::{Label, Lowering, Operands};
use crate::eval::{Laziness, Locate, Storage, may_log, node};
use crate::jit::plan::{Arg, Key, Op, Register, Subscript};
use crate::ops;
use crate::runtime::{Result, Value};
use crate::syntax::ast::{Argument, ArgumentKind, Expr, ExprKind};
use crate::syntax::operator::Relation;
use crate::syntax::{Span, walk};

use Laziness::{MayPend, Settled};

pub(super) fn is_starred(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Starred(_))
}

/// The tree has a quicker way to call `super().method(...)` than any that its parts give.
fn is_of_super(owner: &Expr) -> bool {
    matches!(&owner.kind, ExprKind::Call(callee, _) if matches!(&callee.kind, ExprKind::Name(name) if &*name.text == "super"))
}

impl Lowering<'_> {
    /// A constant, or a local that can be read in place.
    fn in_place(&self, expr: &Expr) -> Result<Option<Arg>> {
        Ok(match &expr.kind {
            ExprKind::Name(name) => self.tree.plain_slot(name).map(Arg::Held),
            _ => self.tree.constant(expr)?.map(Arg::Constant),
        })
    }

    /// Evaluates each in turn. One that is left out is `None`.
    pub(super) fn operands(&mut self, exprs: &[(Option<&Expr>, Laziness)]) -> Result<Operands> {
        let in_place = |(expr, _): &(Option<&Expr>, _)| match expr {
            Some(expr) => self.in_place(expr),
            None => Ok(Some(Arg::Constant(Value::None))),
        };
        let found = exprs.iter().map(in_place).collect::<Result<Vec<_>>>()?;
        let last_computed = found.iter().rposition(Option::is_none);
        let mut operands = Operands::default();
        for (number, (found, &(expr, laziness))) in found.into_iter().zip(exprs).enumerate() {
            // A local that is unbound must raise its error before a later operand can run.
            let found = found.filter(|arg| arg.register().is_none() || last_computed.is_none_or(|last| last < number));
            match (found, expr) {
                (None, Some(expr)) => {
                    let register = self.computed(expr, laziness)?;
                    operands.args.push(Arg::Spent(register));
                    operands.computed.push((expr.address(), register));
                }
                (found, _) => operands.args.extend(found),
            }
        }
        Ok(operands)
    }

    pub(super) fn all_of<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
        laziness: Laziness,
    ) -> Result<Operands> {
        self.operands(&exprs.into_iter().map(|expr| (Some(expr), laziness)).collect::<Vec<_>>())
    }

    /// The same values once more, for a second instruction.
    pub(super) fn duplicates(&mut self, operands: &Operands, span: Span) -> Result<Operands> {
        let mut copies = Operands::default();
        let mut addresses = operands.computed.iter().map(|computed| computed.0);
        for arg in &operands.args {
            let &Arg::Spent(register) = arg else {
                copies.args.push(arg.clone());
                continue;
            };
            let copy = self.duplicate(register, span)?;
            copies.args.push(Arg::Spent(copy));
            copies.computed.extend(addresses.next().map(|address| (address, copy)));
        }
        Ok(copies)
    }

    /// The owner and the keys of `owner[key]`.
    pub(super) fn subscript(&mut self, owner: &Expr, key: &Expr) -> Result<(Subscript, Operands)> {
        let (entries, is_tuple) = match &key.kind {
            ExprKind::Tuple(entries) if !entries.iter().any(is_starred) => (&entries[..], true),
            _ => (std::slice::from_ref(key), false),
        };
        let mut exprs = vec![(Some(owner), Settled)];
        let mut keys = Vec::new();
        for entry in entries {
            if let ExprKind::Slice(parts) = &entry.kind {
                exprs.extend(parts.iter().map(|part| (part.as_ref(), Settled)));
                keys.push(Key::Slice);
            } else {
                exprs.push((Some(entry), Settled));
                keys.push(Key::Index);
            }
        }
        Ok((Subscript { keys, is_tuple }, self.operands(&exprs)?))
    }

    /// A new temporary with the value.
    pub(super) fn computed(&mut self, expr: &Expr, laziness: Laziness) -> Result<Register> {
        let out = self.temporary();
        self.value(expr, laziness, out).map(|()| out)
    }

    /// The instruction that does the last operation of `expr`.
    pub(super) fn operation(
        &mut self,
        op: Op,
        operands: Operands,
        (expr, laziness): (&Expr, Laziness),
        out: Register,
    ) -> Result<()> {
        let node = self.tree.with_computed(&operands.computed).evaluating(expr, laziness)?;
        // An error of an attribute's is at its name.
        let span = if let ExprKind::Attribute(_, _, name) = expr.kind { name } else { expr.span };
        self.emit(op, operands.args, node, span).out = Some(out);
        Ok(())
    }

    pub(super) fn value(&mut self, expr: &Expr, laziness: Laziness, out: Register) -> Result<()> {
        self.tree.vm.budget.check_stack()?;
        self.scoped(|this| this.value_with_temporaries(expr, laziness, out))
    }

    fn value_with_temporaries(&mut self, expr: &Expr, laziness: Laziness, out: Register) -> Result<()> {
        let span = expr.span;
        let only = |arg| Operands { args: vec![arg], computed: Vec::new() };
        let (op, operands) = match &expr.kind {
            _ if let Some(constant) = self.tree.constant(expr)? => {
                return self.copy(Arg::Constant(constant), out, span);
            }
            ExprKind::Name(name) => match self.tree.storage(name)? {
                Storage::Slot(slot) => (Op::Copy, only(Arg::Held(slot))),
                Storage::Cell(slot) => (Op::LoadCell, only(Arg::Held(slot))),
                Storage::Global(variable) => (Op::LoadGlobal(Rc::clone(&variable)), Operands::default()),
            },
            ExprKind::Binary(op, left, right) => (Op::Binary(*op), self.all_of([&**left, right], MayPend)?),
            ExprKind::Unary(op, operand) => (Op::Unary(*op), self.all_of([&**operand], MayPend)?),
            ExprKind::Compare(left, rest) if let [(relation @ Relation::Compare(_), right)] = &rest[..] => {
                (Op::Relate { relation: *relation, as_truth: false }, self.all_of([&**left, right], MayPend)?)
            }
            ExprKind::Compare(left, rest) => return self.comparisons(left, rest, false, span, out),
            ExprKind::Attribute(owner, name, _) => {
                (Op::Attribute(self.tree.vm.intern(name)?), self.all_of([&**owner], Settled)?)
            }
            ExprKind::Subscript(owner, key) => {
                let (subscript, operands) = self.subscript(owner, key)?;
                (Op::Item(subscript), operands)
            }
            ExprKind::Tuple(items) if !items.iter().any(is_starred) => (Op::Tuple, self.all_of(items, Settled)?),
            ExprKind::List(items) if !items.iter().any(is_starred) => (Op::List, self.all_of(items, Settled)?),
            ExprKind::Call(callee, arguments) if Self::is_plain_call(callee, arguments) => {
                return self.call(callee, arguments, laziness, span, out);
            }
            ExprKind::Not(_) => {
                return self.choice(expr, |this, holds| this.copy(Arg::Constant(holds.into()), out, span));
            }
            ExprKind::Conditional { test, then, otherwise } => {
                return self.choice(test, |this, holds| this.value(if holds { then } else { otherwise }, Settled, out));
            }
            ExprKind::And(parts) | ExprKind::Or(parts) => {
                let decisive = matches!(expr.kind, ExprKind::Or(_));
                return self
                    .first_decisive(parts.len(), decisive, span, out, |this, at| this.value(&parts[at], Settled, out));
            }
            ExprKind::Walrus(name, value) => {
                self.value(value, Settled, out)?;
                let copy = self.duplicate(out, span)?;
                return self.assign_name(name, copy);
            }
            ExprKind::Comprehension(comprehension)
                if self.tree.shared(comprehension.slots.clone().map(|slot| slot as usize)).is_empty() =>
            {
                return self.comprehension(comprehension, span, out);
            }
            _ => (
                Op::Tree,
                Operands { args: self.mentions(|visit| walk::expression(expr, visit)), computed: Vec::new() },
            ),
        };
        self.operation(op, operands, (expr, laziness), out)
    }

    fn is_plain_call(callee: &Expr, arguments: &[Argument]) -> bool {
        let is_plain =
            |argument: &Argument| matches!(argument.kind, ArgumentKind::Positional | ArgumentKind::Keyword(_));
        arguments.iter().all(is_plain)
            && !may_log(callee, arguments.len())
            && !matches!(&callee.kind, ExprKind::Attribute(owner, ..) if is_of_super(owner))
    }

    fn call(
        &mut self,
        callee: &Expr,
        arguments: &[Argument],
        laziness: Laziness,
        span: Span,
        out: Register,
    ) -> Result<()> {
        let vm = self.tree.vm;
        let function = self.temporary();
        let mut receiver = None;
        if let ExprKind::Attribute(owner, name, name_span) = &callee.kind {
            let register = *receiver.insert(self.temporary());
            let Operands { args, computed } = self.all_of([&**owner], MayPend)?;
            let node = self.tree.with_computed(&computed).finding_method(owner, name, *name_span, register)?;
            let lookup = self.emit(Op::Lookup(vm.intern(name)?), args, node, callee.span);
            (lookup.out, lookup.writes) = (Some(function), register..register + 1);
        } else {
            self.value(callee, Settled, function)?;
        }
        let mut keywords = Vec::new();
        let mut exprs = Vec::new();
        for Argument { kind, value } in arguments {
            if let ArgumentKind::Keyword(name) = kind {
                keywords.push(vm.intern(name)?);
            }
            exprs.push((Some(value), if keywords.is_empty() { MayPend } else { Settled }));
        }
        let Operands { args, computed } = self.operands(&exprs)?;
        let node = self.tree.with_computed(&computed).calling((function, receiver), arguments, laziness, span)?;
        let args = [function].into_iter().chain(receiver).map(Arg::Spent).chain(args);
        self.emit(Op::Call { has_receiver: receiver.is_some(), keywords }, args, node, span).out = Some(out);
        Ok(())
    }

    /// Has `arm` lower what follows if the test holds, and then what follows if not.
    fn choice(&mut self, test: &Expr, mut arm: impl FnMut(&mut Self, bool) -> Result<()>) -> Result<()> {
        let (otherwise, end) = (self.label(), self.label());
        self.branch(test, false, otherwise)?;
        arm(self, true)?;
        self.control(Op::Jump(end), test.span)?;
        self.place(otherwise);
        arm(self, false)?;
        self.place(end);
        Ok(())
    }

    /// Has `part` put values in `out`, until the truth of one is `decisive`.
    fn first_decisive(
        &mut self,
        count: usize,
        decisive: bool,
        span: Span,
        out: Register,
        mut part: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        let end = self.label();
        for at in 0..count {
            part(self, at)?;
            if at + 1 < count {
                self.branch_on(Arg::Held(out), decisive, end, span)?;
                self.clear(out..out + 1, span)?;
            }
        }
        self.place(end);
        Ok(())
    }

    fn comparisons(
        &mut self,
        first: &Expr,
        rest: &[(Relation, Expr)],
        as_truth: bool,
        span: Span,
        out: Register,
    ) -> Result<()> {
        if let [(relation, right)] = rest {
            let operands = self.all_of([first, right], Settled)?;
            return self.relation(*relation, [first, right], operands, as_truth, span, out);
        }
        let left = self.computed(first, Settled)?;
        self.first_decisive(rest.len(), false, span, out, |this, at| {
            let (relation, right) = &rest[at];
            let sides = [at.checked_sub(1).map_or(first, |before| &rest[before].1), right];
            let next_left = this.computed(right, Settled)?;
            let registers = [left, this.duplicate(next_left, span)?];
            let computed = sides.map(Expr::address).into_iter().zip(registers).collect();
            let operands = Operands { args: registers.map(Arg::Spent).into(), computed };
            this.relation(*relation, sides, operands, as_truth, span, out)?;
            this.copy(Arg::Spent(next_left), left, span)
        })?;
        self.clear(left..left + 1, span)
    }

    fn relation(
        &mut self,
        relation: Relation,
        sides: [&Expr; 2],
        operands: Operands,
        as_truth: bool,
        span: Span,
        out: Register,
    ) -> Result<()> {
        let node = self.tree.with_computed(&operands.computed).relating(relation, sides, as_truth, span)?;
        self.emit(Op::Relate { relation, as_truth }, operands.args, node, span).out = Some(out);
        Ok(())
    }

    pub(super) fn branch_on(&mut self, arg: Arg, when: bool, to: Label, span: Span) -> Result<()> {
        let (tested, site) = (arg.clone(), self.tree.site(span));
        let node = node(move |frame| {
            let truth = ops::truth(frame.vm, tested.peek(frame.slots)).at(frame.vm, &site)?;
            if let Arg::Spent(register) = tested {
                frame.take(register).release();
            }
            Ok(truth.into())
        })?;
        self.emit(Op::Branch { when, to }, [arg], node, span);
        Ok(())
    }

    /// Jumps if the truth of `test` is `when`.
    pub(super) fn branch(&mut self, test: &Expr, when: bool, to: Label) -> Result<()> {
        self.tree.vm.budget.check_stack()?;
        match &test.kind {
            ExprKind::Not(operand) => self.branch(operand, !when, to),
            ExprKind::And(parts) | ExprKind::Or(parts) if let [others @ .., last] = &parts[..] => {
                let decisive = matches!(test.kind, ExprKind::Or(_));
                let past = self.label();
                for part in others {
                    self.branch(part, decisive, if decisive == when { to } else { past })?;
                }
                self.branch(last, when, to)?;
                self.place(past);
                Ok(())
            }
            _ => self.scoped(|this| {
                let truth = this.temporary();
                match &test.kind {
                    ExprKind::Compare(first, rest) => this.comparisons(first, rest, true, test.span, truth)?,
                    _ => this.value(test, Settled, truth)?,
                }
                this.branch_on(Arg::Spent(truth), when, to, test.span)
            }),
        }
    }
}
