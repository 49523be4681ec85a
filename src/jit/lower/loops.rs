//! `while`, `for` and comprehensions.

use std::ops::Range;
use std::rc::Rc;

use super::statement::plain_parts;
use super::{Exits, Label, Lowering, Operands};
use crate::eval::{Laziness, Locate, node};
use crate::jit::cursor;
use crate::jit::plan::{Arg, Loop, Name, Op, Register};
use crate::runtime::{Dict, Result, Set, Value};
use crate::syntax::Span;
use crate::syntax::ast::{ArgumentKind, Clause, Collects, Comprehension, Expr, ExprKind, Stmt, StmtKind};

/// Where a loop goes when it is exhausted, and at a `break`.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub exhausted: Label,
    pub broken: Label,
}

/// The callee and the arguments of an iterable that the tree does not call if it can help it.
fn as_known_call(iterable: &Expr) -> Option<(&str, Vec<&Expr>)> {
    let ExprKind::Call(callee, arguments) = &iterable.kind else { return None };
    let ExprKind::Name(name) = &callee.kind else { return None };
    let is_plain =
        arguments.len() <= 3 && arguments.iter().all(|argument| matches!(argument.kind, ArgumentKind::Positional));
    let parts = [&**callee].into_iter().chain(arguments.iter().map(|argument| &argument.value));
    (is_plain && matches!(&*name.text, "range" | "zip" | "enumerate")).then(|| (&*name.text, parts.collect()))
}

impl Lowering<'_> {
    pub(super) fn ends(&mut self) -> Ends {
        Ends { exhausted: self.label(), broken: self.label() }
    }

    /// Has `body` lower what follows the head.
    pub(super) fn headed(&mut self, span: Span, body: impl FnOnce(&mut Self, Label) -> Result<()>) -> Result<()> {
        let (number, start, head) = (self.loops.len(), self.code.len(), self.label());
        let outer = self.current_loop.replace(number);
        self.loops.push(Loop { code: start..start, outer, names: Vec::new() });
        self.place(head);
        self.control(Op::Head(number), span)?;
        body(self, head)?;
        self.current_loop = outer;
        self.loops[number].code.end = self.code.len();
        self.loops[number].names = self.names_from(start);
        Ok(())
    }

    /// The variables that the code from `start` on uses.
    fn names_from(&self, start: usize) -> Vec<(Name, bool)> {
        let mut registers = vec![None; self.registers];
        let mut names: Vec<(Name, bool)> = Vec::new();
        for instruction in &self.code[start..] {
            for register in instruction.args.iter().filter_map(Arg::register) {
                registers[register].get_or_insert(false);
            }
            instruction.assigned().for_each(|register| registers[register] = Some(true));
            if let Op::LoadGlobal(variable) | Op::StoreGlobal(variable) = &instruction.op {
                let is_store = matches!(instruction.op, Op::StoreGlobal(_));
                match names
                    .iter_mut()
                    .find(|(name, _)| matches!(name, Name::Global(known) if Rc::ptr_eq(known, variable)))
                {
                    Some((_, is_assigned)) => *is_assigned |= is_store,
                    None => names.push((Name::Global(Rc::clone(variable)), is_store)),
                }
            }
        }
        // Later temporaries are empty at the head.
        let used = registers.into_iter().take(self.top).enumerate();
        names.extend(used.filter_map(|(register, is_assigned)| Some((Name::Register(register), is_assigned?))));
        names
    }

    fn body(&mut self, body: &[Stmt], ends: Ends) -> Result<()> {
        let on_continue = self.label();
        let outer = self.exits.replace(Exits { on_break: ends.broken, on_continue });
        self.block(body)?;
        self.exits = outer;
        self.place(on_continue);
        Ok(())
    }

    pub(super) fn while_turns(&mut self, test: &Expr, body: &[Stmt], ends: Ends) -> Result<()> {
        self.headed(test.span, |this, head| {
            this.branch(test, false, ends.exhausted)?;
            this.body(body, ends)?;
            this.control(Op::Step { is_located: true }, test.span)?;
            this.control(Op::Jump(head), test.span)
        })
    }

    pub(super) fn cursor(&mut self, iterable: &Expr) -> Range<Register> {
        // A generator expression is handed its first iteration, whatever that is.
        let is_handed = self.tree.scope.is_generator && self.code.is_empty();
        let may_give_pairs = is_handed || as_known_call(iterable).is_some_and(|(name, _)| name != "range");
        self.temporaries(cursor::SIZE * if may_give_pairs { 2 } else { 1 })
    }

    fn start(&mut self, iterable: &Expr) -> Result<Range<Register>> {
        let cursor = self.cursor(iterable);
        let call = as_known_call(iterable).map(|(_, parts)| parts);
        let op = Op::Start { is_call: call.is_some() };
        self.scoped(|this| {
            let Operands { args, computed } = this.all_of(call.unwrap_or(vec![iterable]), Laziness::Settled)?;
            let written = cursor.clone();
            let node = this.tree.with_computed(&computed).starting(iterable, move |frame, iter| {
                cursor::store(frame.vm, iter, &mut frame.slots[written.clone()])
            })?;
            this.emit(op, args, node, iterable.span).writes = cursor.clone();
            Ok(cursor)
        })
    }

    fn for_each(
        &mut self,
        (target, iterable): (&Expr, &Expr),
        cursor: Range<Register>,
        done: Label,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let spares_tuple = plain_parts(target).is_some_and(|parts| parts.len() == 2 && self.are_slots(parts));
        let (span, site) = (iterable.span, self.tree.site(iterable.span));
        self.headed(span, |this, head| {
            this.scoped(|this| {
                let (item, args) = (this.temporary(), cursor.clone().map(Arg::Held));
                let node = node(move |frame| {
                    let item = cursor::next(frame.vm, &mut frame.slots[cursor.clone()], spares_tuple);
                    Ok(item.at(frame.vm, &site)?.unwrap_or(Value::Unbound))
                })?;
                this.emit(Op::Next { done, spares_tuple }, args, node, span).out = Some(item);
                this.assign(target, item)
            })?;
            body(this)?;
            this.control(Op::Jump(head), span)
        })
    }

    pub(super) fn for_turns(
        &mut self,
        head: (&Expr, &Expr),
        cursor: Range<Register>,
        body: &[Stmt],
        ends: Ends,
    ) -> Result<()> {
        self.for_each(head, cursor, ends.exhausted, |this| this.body(body, ends))
    }

    pub(super) fn whole_loop(&mut self, statement: &Stmt) -> Result<()> {
        let ends = self.ends();
        let (cursor, otherwise) = match &statement.kind {
            StmtKind::While { test, body, otherwise } => {
                self.while_turns(test, body, ends).map(|()| (0..0, otherwise))?
            }
            StmtKind::For { target, iterable, body, otherwise } => {
                let cursor = self.start(iterable)?;
                self.for_turns((target, iterable), cursor.clone(), body, ends)?;
                (cursor, otherwise)
            }
            _ => return Ok(()),
        };
        self.place(ends.exhausted);
        if !otherwise.is_empty() {
            // The block may leave by way of an outer loop.
            self.clear(cursor.clone(), statement.span)?;
            self.block(otherwise)?;
        }
        self.place(ends.broken);
        self.clear(cursor, statement.span)
    }

    pub(super) fn comprehension(&mut self, comprehension: &Comprehension, span: Span, out: Register) -> Result<()> {
        let site = self.tree.site(span);
        let (op, node) = match comprehension.collects {
            Collects::List(_) => (Op::List, node(move |frame| frame.vm.list(Vec::new()).at(frame.vm, &site))?),
            Collects::Set(_) => {
                (Op::Tree, node(move |frame| Set::new(frame.vm, false).map(Value::from).at(frame.vm, &site))?)
            }
            Collects::Dict(..) => {
                (Op::Tree, node(move |frame| Dict::new(frame.vm).map(Value::from).at(frame.vm, &site))?)
            }
        };
        self.emit(op, [], node, span).out = Some(out);
        self.clauses(&comprehension.clauses, &comprehension.collects, span, out)?;
        self.clear(comprehension.slots.start as usize..comprehension.slots.end as usize, span)
    }

    fn clauses(&mut self, clauses: &[Clause], collects: &Collects, span: Span, collection: Register) -> Result<()> {
        self.tree.vm.budget.check_stack()?;
        self.scoped(|this| {
            let Some(first) = clauses.first() else { return this.collect(collects, span, collection) };
            let (cursor, done) = (this.start(&first.iterable)?, this.label());
            this.clause_turns(clauses, collects, span, (cursor.clone(), collection), done)?;
            this.place(done);
            this.clear(cursor, span)
        })
    }

    /// The turns of the first of `clauses`.
    pub(super) fn clause_turns(
        &mut self,
        clauses: &[Clause],
        collects: &Collects,
        span: Span,
        (cursor, collection): (Range<Register>, Register),
        done: Label,
    ) -> Result<()> {
        let [clause, inner @ ..] = clauses else { return Ok(()) };
        self.for_each((&clause.target, &clause.iterable), cursor, done, |this| {
            let skip = this.label();
            clause.conditions.iter().try_for_each(|condition| this.branch(condition, false, skip))?;
            this.clauses(inner, collects, span, collection)?;
            this.place(skip);
            Ok(())
        })
    }

    fn collect(&mut self, collects: &Collects, span: Span, collection: Register) -> Result<()> {
        let (key, item) = match collects {
            Collects::List(item) | Collects::Set(item) => (None, item),
            Collects::Dict(key, item) => (Some(self.computed(key, Laziness::Settled)?), item),
        };
        let (item, site) = (self.computed(item, Laziness::Settled)?, self.tree.site(span));
        let node = node(move |frame| {
            let (vm, key, item) = (frame.vm, key.map(|key| frame.take(key)), frame.take(item));
            match (&frame.slots[collection], key) {
                (Value::List(list), _) => list.push(item),
                (Value::Set(set), _) => set.add(vm, item),
                (Value::Dict(dict), Some(key)) => dict.insert(vm, key, item),
                _ => Ok(()),
            }
            .map(|()| Value::None)
            .at(vm, &site)
        })?;
        let args = [Arg::Held(collection)].into_iter().chain(key.into_iter().chain([item]).map(Arg::Spent));
        self.emit(Op::Collect, args, node, span);
        Ok(())
    }
}
