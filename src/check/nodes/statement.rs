//! Statements. After one that fails, the checker goes on with all that it would have assigned unknown.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use super::{attempt, branch, function, loops, target};
use crate::check::paths::dead_end;
use crate::check::unknown::{Unknown, refusal};
use crate::check::unseen::{allow_for_escapes, give_up_statement};
use crate::check::verdict::Point;
use crate::check::{Checker, Undo};
use crate::eval::{Compiler, Storage, node};
use crate::runtime::{Error, Flow, Frame, Node, Result, Value, types};
use crate::syntax::ast::{Expr, ExprKind, FunctionExpr, Name, Stmt, StmtKind};

/// The statements inside the `try` that is being compiled, by address. Its handlers are needed twice.
#[derive(Default)]
pub struct Compiled(RefCell<Option<HashMap<usize, Rc<Node<Flow>>>>>);

pub fn statement(compiler: &Compiler, statement: &Stmt) -> Result<Node<Flow>> {
    let compiled = &Checker::of(compiler.vm).compiled.0;
    let address = std::ptr::from_ref(statement).addr();
    if compiled.borrow().is_none() {
        if matches!(statement.kind, StmtKind::Try { .. }) {
            compiled.replace(Some(HashMap::default()));
        }
        let _forget = Undo(|| drop(compiled.take()));
        return recovering(compiler, statement);
    }
    let known = compiled.borrow().as_ref().and_then(|compiled| compiled.get(&address).cloned());
    let shared = known.map_or_else(|| recovering(compiler, statement).map(Rc::new), Ok)?;
    if let Some(compiled) = compiled.borrow_mut().as_mut() {
        compiled.insert(address, Rc::clone(&shared));
    }
    node(move |frame| shared(frame))
}

fn recovering(compiler: &Compiler, statement: &Stmt) -> Result<Node<Flow>> {
    let checker = Checker::of(compiler.vm);
    checker.effort.spend(1)?;
    let module = &compiler.unit.module()?;
    if !compiler.unit.is_library && !checker.modules.borrow().iter().any(|known| Rc::ptr_eq(known, module)) {
        checker.modules.borrow_mut().push(Rc::clone(module));
    }
    let point = Point::new(compiler.site(statement.span));
    let first_name = checker.names.pending.borrow().len();
    let inner = unguarded(compiler, statement, Rc::clone(&point))?;
    let names = checker.names.pending.borrow()[first_name..].to_vec();
    let assigned = names.iter().map(|name| compiler.storage(name)).collect::<Result<Vec<Storage>>>()?;
    let imports_all = matches!(&statement.kind, StmtKind::ImportFrom { names, .. } if names.is_empty());
    // The rest of such a statement may have held the function's `return`.
    let can_be_skipped = point.site.routine.function.is_none() || !can_leave(&statement.kind);
    node(move |frame| {
        let vm = frame.vm;
        let checker = Checker::of(frame.vm);
        let since = checker.paths.waiting();
        let is_outermost = !point.site.routine.is_library && checker.is_outermost() && checker.effort.renew();
        point.count_run(vm)?;
        let run = |frame: &mut Frame| {
            allow_for_escapes(frame, &point)?;
            let flow = inner(frame)?;
            allow_for_escapes(frame, &point).map(|()| flow)
        };
        run(frame).or_else(|raised| {
            let error = vm.catch(raised);
            if is_outermost && checker.effort.is_over() && checker.effort.renew() {
                point.lift(vm, give_up_statement(vm))?;
            } else {
                point.judge(vm, error, &[])?;
            }
            checker.paths.abandon(since);
            if !can_be_skipped {
                return Err(vm.raise(refusal()));
            }
            checker.names.are_open.update(|are_open| are_open || imports_all);
            let unknown = point.lift(vm, Unknown::Any.value(vm))?;
            assigned.iter().for_each(|storage| storage.store(frame, unknown.clone()));
            Ok(Flow::Next)
        })
    })
}

/// Whether it may hold a `return` or a `yield`.
pub fn can_leave(kind: &StmtKind) -> bool {
    use StmtKind::*;
    matches!(
        kind,
        If { .. } | While { .. } | For { .. } | Try { .. } | Finally { .. } | With { .. } | Yield { .. } | Return(_)
    )
}

fn unguarded(compiler: &Compiler, statement: &Stmt, point: Rc<Point>) -> Result<Node<Flow>> {
    let checker = Checker::of(compiler.vm);
    let plain = || compiler.plain_statement::<true>(statement);
    let binding = |names: &mut dyn Iterator<Item = &Name>| {
        names.for_each(|name| checker.names.bind(compiler, name));
        plain()
    };
    match &statement.kind {
        StmtKind::Assign(targets, value) => target::assignment(compiler, targets, value),
        StmtKind::Annotated { target, value: Some(value), .. } => {
            target::assignment(compiler, std::slice::from_ref(target), value)
        }
        StmtKind::Update(target, op, value) => target::update(compiler, target, *op, value, point),
        StmtKind::Delete(target @ Expr { kind: ExprKind::Subscript(..), .. }) => {
            target::deletion(compiler, target, point)
        }
        StmtKind::If { branches, otherwise } => branch::branches(compiler, branches, otherwise, point),
        StmtKind::While { test, body, otherwise } => loops::while_loop(compiler, test, body, otherwise, point),
        StmtKind::For { target, iterable, body, otherwise } => {
            loops::for_loop(compiler, target, iterable, body, otherwise)
        }
        StmtKind::Try { handlers, .. } => attempt::try_except(compiler, plain()?, handlers, point),
        StmtKind::Finally { cleanup, .. } => attempt::finally(plain()?, cleanup),
        StmtKind::With { items, .. } => attempt::with(compiler, plain()?, items, point),
        StmtKind::Yield { targets, value, delegates } => {
            function::yield_statement(compiler, plain()?, targets, value.as_ref(), *delegates, point)
        }
        StmtKind::Raise { .. } => raise(compiler, plain()?, point),
        StmtKind::Assert(test, message) => assertion(compiler, test, message.as_ref()),
        StmtKind::Def { name, decorators, function } => {
            checker.names.bind(compiler, name);
            compiler.decorated(name, decorators, definition(compiler, function, name)?)
        }
        StmtKind::Class { name, decorators, .. } => {
            class(binding(&mut [name].into_iter())?, compiler.storage(name)?, !decorators.is_empty())
        }
        StmtKind::Import(imports) => binding(&mut imports.iter().map(|import| &import.target)),
        // The file is part of a package, and is checked without the rest.
        StmtKind::ImportFrom { level: 1.., names, .. } if &*compiler.unit.module()?.name == "__main__" => {
            names.iter().for_each(|(_, target)| checker.names.bind(compiler, target));
            node(|frame| Err(frame.vm.raise(refusal())))
        }
        StmtKind::ImportFrom { names, .. } => binding(&mut names.iter().map(|(_, target)| target)),
        _ => plain(),
    }
}

fn definition(compiler: &Compiler, function: &FunctionExpr, name: &Name) -> Result<Node<Value>> {
    let make = compiler.function(&function.function, &function.defaults, name.span)?;
    let site = compiler.site(name.span);
    let is_noted = Cell::new(compiler.unit.is_library);
    node(move |frame| {
        let made = make(frame)?;
        if let Value::Function(function) = &made
            && !is_noted.replace(true)
        {
            Checker::of(frame.vm).unseen.define(Rc::clone(function), site.clone());
        }
        Ok(made)
    })
}

/// A class that a decorator or a metaclass has made from what is not known may be left half-made.
fn class(plain: Node<Flow>, name: Storage, is_decorated: bool) -> Result<Node<Flow>> {
    node(move |frame| {
        let paths = &Checker::of(frame.vm).paths;
        let doubts = paths.doubts();
        let flow = plain(frame).inspect_err(|_| {
            // With an unknown base, such as `logging.Handler`, the methods are never seen.
            let checker = Checker::of(frame.vm);
            checker.unseen.has_hidden_code.update(|has| has || checker.mention.is_made());
        })?;
        let is_remade = is_decorated || matches!(name.load(frame), Value::Class(class) if class.metaclass.is_some());
        if is_remade && paths.doubts() != doubts { Err(frame.vm.raise(refusal())) } else { Ok(flow) }
    })
}

/// Raising what is not known still ends the way.
fn raise(compiler: &Compiler, plain: Node<Flow>, point: Rc<Point>) -> Result<Node<Flow>> {
    Checker::of(compiler.vm).verdicts.mark_deliberate(&point.site);
    node(move |frame| {
        let vm = frame.vm;
        plain(frame).map_err(|raised| match vm.catch(raised) {
            error if point.is_for_lack_of_knowledge(vm, &error) => vm.raise(dead_end()),
            error => vm.raise(error),
        })
    })
}

fn assertion(compiler: &Compiler, test: &Expr, message: Option<&Expr>) -> Result<Node<Flow>> {
    let site = compiler.site(test.span);
    let test = branch::test(compiler, test)?;
    let message = message.map(|message| compiler.expression(message)).transpose()?;
    Checker::of(compiler.vm).verdicts.mark_deliberate(&site);
    node(move |frame| {
        if test(frame)? != Some(false) {
            return Ok(Flow::Next);
        }
        let message = message.as_ref().map(|message| message(frame)).transpose()?;
        Err(frame.vm.raise(Error::with_args(frame.vm, &types::ASSERTION_ERROR, message.as_slice()).at(&site)))
    })
}
