//! The `yield` of a generator expression whose items a built-in folds. That is the built-in's work, so an error there
//! gets no site.

use super::Lowering;
use crate::eval::{Laziness, STEPS_OF_AN_ITEM, node};
use crate::jit::plan::{Arg, Op, Register};
use crate::ops;
use crate::runtime::{Fold, Node, Result, Value, Vm};
use crate::syntax::Span;
use crate::syntax::ast::Expr;
use crate::syntax::operator::{BinaryOp, Relation};

fn on_pair(
    [left, right]: [Register; 2],
    work: impl Fn(&Vm, &Value, &Value) -> Result<Value> + 'static,
) -> Result<Node<Value>> {
    node(move |frame| work(frame.vm, &frame.slots[left], &frame.slots[right]).map_err(|error| frame.vm.raise(error)))
}

impl Lowering<'_> {
    pub(super) fn fold_item(&mut self, fold: Fold, item: &Expr, span: Span) -> Result<()> {
        let (total, answer, item) = (self.gathered(), self.temporary(), self.computed(item, Laziness::Settled)?);
        let done = self.label();
        match fold {
            Fold::Sum => {
                let add = on_pair([total, item], |vm, total, item| ops::binary(vm, BinaryOp::Add, total, item))?;
                self.emit(Op::Accumulate, [total, item].map(Arg::Held), add, span).out = Some(answer);
                self.copy(Arg::Spent(answer), total, span)?;
            }
            Fold::Find(wanted) => {
                let truth = on_pair([item; 2], |vm, item, _| ops::truth(vm, item).map(Value::from))?;
                self.emit(Op::Branch { when: !wanted, to: done }, [Arg::Held(item)], truth, span);
                self.copy(Arg::Constant(Value::True), answer, span)?;
                self.copy(Arg::Spent(answer), total, span)?;
                self.give(Arg::Constant(Value::None), span)?;
            }
            Fold::Best(op) => {
                let wins =
                    on_pair([item, total], move |vm, item, best| ops::holds(vm, op, item, best).map(Value::from))?;
                let op = Op::Relate { relation: Relation::Compare(op), as_truth: true };
                self.emit(op, [item, total].map(Arg::Held), wins, span).out = Some(answer);
                self.branch_on(Arg::Spent(answer), false, done, span)?;
                self.copy(Arg::Spent(item), total, span)?;
            }
        }
        self.place(done);
        self.clear(item..item + 1, span)?;
        (0..STEPS_OF_AN_ITEM).try_for_each(|_| self.control(Op::Step { is_located: false }, span))
    }
}
