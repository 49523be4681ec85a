//! `try` and `with`. What is raised for certain takes its real course. An operation on what is not known may
//! raise anything, so after one the checker also follows each handler.

use std::rc::Rc;

use super::target::Target;
use crate::check::join::join_into;
use crate::check::paths::{Arm, Attempt, Ways};
use crate::check::snapshot::Snapshot;
use crate::check::unknown::{Unknown, refusal};
use crate::check::verdict::Point;
use crate::check::{Checker, push_for_now, set_for_now};
use crate::eval::{Compiler, node};
use crate::library;
use crate::runtime::{Dialect, Effect, Eval, Flow, Frame, Node, Result, Value, types};
use crate::syntax::ast::{Expr, ExprKind, Handler, Stmt, StmtKind};

pub fn try_except(
    compiler: &Compiler,
    plain: Node<Flow>,
    handlers: &[Handler],
    point: Rc<Point>,
) -> Result<Node<Flow>> {
    let classes = handlers.iter().map(|handler| handler.class.as_ref().filter(|class| is_a_lookup(class)));
    let classes = classes
        .map(|class| class.map(|class| compiler.expression(class)))
        .collect::<Option<Result<Vec<_>>>>()
        .transpose()?;
    let handlers =
        handlers.iter().map(|handler| without_exception(compiler, handler, &point)).collect::<Result<Vec<_>>>()?;
    node(move |frame| {
        let vm = frame.vm;
        let ways = Ways::new(frame.vm, &point.site);
        let caught = classes.as_ref().map(|classes| look_up(frame, &point, classes)).transpose()?;
        let (outcome, before) = attempt(frame, &point, &plain, caught)?;
        let Some(before) = before else { return outcome };
        let is_live = ways.settle(frame, outcome, Some(&before))?;
        // A handler starts from somewhere between the two ends of the body.
        let after = point.lift(vm, Snapshot::guarded(frame, Some(&before)))?;
        let start = point.lift(vm, join_into(frame, &before).and_then(|_| Snapshot::guarded(frame, Some(&before))))?;
        point.lift(vm, after.restore(frame))?;
        let arms: Vec<Arm> = handlers.iter().map(|handler| &**handler as Arm).collect();
        let is_live = ways.follow_from(frame, &start, &arms, is_live)?;
        ways.finish(frame, is_live)
    })
}

/// Runs `plain`. If it may have raised something unseen, also gives the state before it.
fn attempt(
    frame: &mut Frame,
    point: &Point,
    plain: &Node<Flow>,
    caught: Option<Value>,
) -> Eval<(Eval<Flow>, Option<Snapshot>)> {
    let checker = Checker::of(frame.vm);
    let before = point.lift(frame.vm, Snapshot::take(frame, None))?;
    let _handlers = push_for_now(&checker.verdicts.handlers, caught);
    checker.paths.attempts.borrow_mut().push(Attempt { before, is_doubtful: false });
    let outcome = plain(frame);
    let attempt = checker.paths.attempts.borrow_mut().pop();
    let is_paused = matches!(outcome, Ok(Flow::Yield));
    Ok((outcome, attempt.filter(|attempt| attempt.is_doubtful && !is_paused).map(|attempt| attempt.before)))
}

/// Whether evaluating it early changes nothing.
fn is_a_lookup(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Name(_) => true,
        ExprKind::Attribute(owner, ..) => is_a_lookup(owner),
        ExprKind::Tuple(items) => items.iter().all(is_a_lookup),
        _ => false,
    }
}

fn look_up(frame: &mut Frame, point: &Point, classes: &[Node<Value>]) -> Eval<Value> {
    let vm = frame.vm;
    let checker = Checker::of(frame.vm);
    let _quiet = set_for_now(&checker.verdicts.is_muted, true);
    let mut found = Vec::new();
    for class in classes {
        found.push(
            class(frame)
                .or_else(|raised| point.lift(vm, Unknown::Any.value(vm)).inspect(|_| drop(vm.catch(raised))))?,
        );
    }
    point.lift(vm, vm.tuple(found))
}

fn without_exception(compiler: &Compiler, handler: &Handler, point: &Rc<Point>) -> Result<Node<Flow>> {
    let name = handler.name.as_ref().map(|name| compiler.storage(name)).transpose()?;
    let body = compiler.block(&handler.body)?;
    let point = Rc::clone(point);
    node(move |frame| {
        let exception = point.lift(frame.vm, Unknown::Inert.value(frame.vm))?;
        name.iter().for_each(|name| name.store(frame, exception.clone()));
        body(frame)
    })
}

/// A `finally` that leaves by `break`, `continue` or `return` drops any exception.
pub fn finally(plain: Node<Flow>, cleanup: &[Stmt]) -> Result<Node<Flow>> {
    if !may_leave(cleanup) {
        return Ok(plain);
    }
    node(move |frame| {
        let _handlers = push_for_now(&Checker::of(frame.vm).verdicts.handlers, None);
        plain(frame)
    })
}

fn may_leave(block: &[Stmt]) -> bool {
    block.iter().any(|statement| match &statement.kind {
        StmtKind::If { branches, otherwise } => {
            branches.iter().any(|(_, body)| may_leave(body)) || may_leave(otherwise)
        }
        other => super::statement::can_leave(other) || matches!(other, StmtKind::Break | StmtKind::Continue),
    })
}

pub fn with(
    compiler: &Compiler,
    plain: Node<Flow>,
    items: &[(Expr, Option<Expr>)],
    point: Rc<Point>,
) -> Result<Node<Flow>> {
    // Only so that their names count as assigned.
    items
        .iter()
        .filter_map(|(_, target)| target.as_ref())
        .try_for_each(|target| Target::new(compiler, target).map(drop))?;
    if items.iter().all(|(manager, _)| never_swallows(manager)) {
        return Ok(plain);
    }
    node(move |frame| match attempt(frame, &point, &plain, None)? {
        (Ok(Flow::Next), Some(before)) => point.lift(frame.vm, join_into(frame, &before)).map(|_| Flow::Next),
        // The manager may have wanted an exception that the checker did not see.
        (Err(raised), Some(_)) => Err(match frame.vm.catch(raised) {
            error if error.is(&types::ASSERTION_ERROR) => frame.vm.raise(refusal()),
            error => frame.vm.raise(error),
        }),
        (outcome, _) => outcome,
    })
}

/// Whether it calls a name that, in the library, makes a manager that lets every exception through.
fn never_swallows(manager: &Expr) -> bool {
    let ExprKind::Call(callee, _) = &manager.kind else { return false };
    let name = match &callee.kind {
        ExprKind::Name(name) => &name.text,
        ExprKind::Attribute(_, name, _) => name,
        _ => return false,
    };
    library::predefined_has(Effect::NeverSwallows, name, Dialect::BareNames)
}
