//! Visits a resolved tree. The body of an inner function or class is another scope's, and is not visited.

use super::ast::{Collects, Expr, ExprKind, Handler, Name, Piece, Stmt, StmtKind};

#[derive(Clone, Copy)]
pub enum Visited<'a> {
    Statement(&'a Stmt),
    /// A target too.
    Expression(&'a Expr),
    /// Read, bound or deleted.
    Name(&'a Name),
}

type Visit<'v, 'a> = &'v mut dyn FnMut(Visited<'a>);

pub fn block<'a>(statements: &'a [Stmt], visit: Visit<'_, 'a>) {
    statements.iter().for_each(|each| statement(each, visit));
}

pub fn handlers<'a>(handlers: &'a [Handler], visit: Visit<'_, 'a>) {
    for handler in handlers {
        each(&handler.class, visit);
        handler.name.iter().for_each(|name| visit(Visited::Name(name)));
        block(&handler.body, visit);
    }
}

fn each<'a>(exprs: impl IntoIterator<Item = &'a Expr>, visit: Visit<'_, 'a>) {
    exprs.into_iter().for_each(|expr| expression(expr, visit));
}

fn statement<'a>(statement: &'a Stmt, visit: Visit<'_, 'a>) {
    visit(Visited::Statement(statement));
    match &statement.kind {
        StmtKind::Pass | StmtKind::Break | StmtKind::Continue | StmtKind::Global(_) | StmtKind::Nonlocal(_) => {}
        StmtKind::Expr(value) | StmtKind::Delete(value) => expression(value, visit),
        StmtKind::Assign(targets, value) => each(targets.iter().chain([value]), visit),
        StmtKind::Update(target, _, value) => each([target, value], visit),
        StmtKind::Annotated { target: first, value: second, .. } | StmtKind::Assert(first, second) => {
            each([first].into_iter().chain(second), visit);
        }
        StmtKind::Yield { targets, value, .. } => each(targets.iter().chain(value), visit),
        StmtKind::Return(value) => each(value, visit),
        StmtKind::Raise { exception, cause } => each(exception.iter().chain(cause), visit),
        StmtKind::Import(imports) => imports.iter().for_each(|import| visit(Visited::Name(&import.target))),
        StmtKind::ImportFrom { names, .. } => names.iter().for_each(|(_, name)| visit(Visited::Name(name))),
        StmtKind::If { branches, otherwise } => {
            for (test, body) in branches {
                expression(test, visit);
                block(body, visit);
            }
            block(otherwise, visit);
        }
        StmtKind::While { test, body, otherwise } => {
            expression(test, visit);
            block(body, visit);
            block(otherwise, visit);
        }
        StmtKind::For { target, iterable, body, otherwise } => {
            each([target, iterable], visit);
            block(body, visit);
            block(otherwise, visit);
        }
        StmtKind::Try { body, handlers, otherwise } => {
            block(body, visit);
            self::handlers(handlers, visit);
            block(otherwise, visit);
        }
        StmtKind::Finally { body, cleanup } => {
            block(body, visit);
            block(cleanup, visit);
        }
        StmtKind::With { items, body } => {
            each(items.iter().flat_map(|(manager, target)| [manager].into_iter().chain(target)), visit);
            block(body, visit);
        }
        StmtKind::Def { name, decorators, function } => {
            each(decorators.iter().chain(function.defaults.iter().flatten()), visit);
            visit(Visited::Name(name));
        }
        StmtKind::Class { name, decorators, bases, .. } => {
            each(decorators.iter().chain(bases.iter().map(|base| &base.value)), visit);
            visit(Visited::Name(name));
        }
    }
}

pub fn expression<'a>(expr: &'a Expr, visit: Visit<'_, 'a>) {
    visit(Visited::Expression(expr));
    match &expr.kind {
        ExprKind::Literal(_) => {}
        ExprKind::Name(name) => visit(Visited::Name(name)),
        ExprKind::Walrus(name, value) => {
            visit(Visited::Name(name));
            expression(value, visit);
        }
        ExprKind::FString(all) => pieces(all, visit),
        ExprKind::Tuple(items)
        | ExprKind::List(items)
        | ExprKind::Set(items)
        | ExprKind::And(items)
        | ExprKind::Or(items) => each(items, visit),
        ExprKind::Dict(entries) => each(entries.iter().flat_map(|(key, value)| key.iter().chain([value])), visit),
        ExprKind::Starred(operand)
        | ExprKind::Unary(_, operand)
        | ExprKind::Not(operand)
        | ExprKind::Listing(_, operand)
        | ExprKind::Attribute(operand, ..)
        | ExprKind::Generator(_, operand) => expression(operand, visit),
        ExprKind::Binary(_, left, right) | ExprKind::Subscript(left, right) | ExprKind::As(left, right) => {
            each([&**left, right], visit);
        }
        ExprKind::Compare(first, rest) => each([&**first].into_iter().chain(rest.iter().map(|link| &link.1)), visit),
        ExprKind::Conditional { test, then, otherwise } => each([&**test, then, otherwise], visit),
        ExprKind::Lambda(lambda) => each(lambda.defaults.iter().flatten(), visit),
        ExprKind::Slice(parts) => each(parts.iter().flatten(), visit),
        ExprKind::Call(callee, arguments) => {
            each([&**callee].into_iter().chain(arguments.iter().map(|argument| &argument.value)), visit);
        }
        ExprKind::Comprehension(comprehension) => {
            for clause in &comprehension.clauses {
                each([&clause.target, &clause.iterable].into_iter().chain(&clause.conditions), visit);
            }
            match &comprehension.collects {
                Collects::List(item) | Collects::Set(item) => expression(item, visit),
                Collects::Dict(key, value) => each([key, value], visit),
            }
        }
        ExprKind::Yield { value, .. } => each(value.as_deref(), visit),
    }
}

fn pieces<'a>(all: &'a [Piece], visit: Visit<'_, 'a>) {
    for piece in all {
        if let Piece::Field { value, spec, .. } = piece {
            expression(value, visit);
            pieces(spec, visit);
        }
    }
}
