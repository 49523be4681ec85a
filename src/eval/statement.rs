//! Blocks and simple statements.

use super::{Compiler, node, raise_at};
use crate::runtime::{Error, Eval, Flow, Frame, Node, Result, Resume, types};
use crate::syntax::ast::{Expr, Stmt, StmtKind};

/// The number of the part at which a statement goes on, if it is being resumed. Outside a generator it costs nothing.
#[inline(always)]
pub(super) fn resumed_at<const RESUMABLE: bool>(frame: &mut Frame) -> Option<usize> {
    let state = if RESUMABLE { frame.resumed() } else { None }?;
    let Resume::At(part) = state else { return None };
    // It owns nothing, which the compiler does not see.
    std::mem::forget(state);
    Some(part)
}

/// Runs part number `number` of a statement, and remembers that number if it yields.
#[inline(always)]
pub fn run_part<const RESUMABLE: bool>(frame: &mut Frame, part: &Node<Flow>, number: usize) -> Eval<Flow> {
    match part(frame)? {
        Flow::Yield if RESUMABLE => frame.suspend(Resume::At(number)),
        flow => Ok(flow),
    }
}

/// A block of `N` statements. A call of its own for each is easier for the processor to predict than one in a loop.
fn in_a_row<const N: usize>(statements: Box<[Node<Flow>]>) -> Result<Node<Flow>> {
    node(move |frame| {
        let statements = &statements[..N];
        for statement in &statements[..N - 1] {
            let flow = statement(frame);
            if !matches!(flow, Ok(Flow::Next)) {
                return flow;
            }
        }
        statements[N - 1](frame)
    })
}

impl Compiler<'_> {
    pub fn block(&self, block: &[Stmt]) -> Result<Node<Flow>> {
        if self.scope.is_generator && block.iter().any(Stmt::may_yield) {
            self.statements::<true>(block)
        } else {
            self.statements::<false>(block)
        }
    }

    fn statements<const RESUMABLE: bool>(&self, block: &[Stmt]) -> Result<Node<Flow>> {
        if let [only] = block {
            return self.statement::<RESUMABLE>(only);
        }
        let statements =
            block.iter().map(|statement| self.statement::<RESUMABLE>(statement)).collect::<Result<Box<[_]>>>()?;
        match statements.len() {
            2 if !RESUMABLE => return in_a_row::<2>(statements),
            3 if !RESUMABLE => return in_a_row::<3>(statements),
            4 if !RESUMABLE => return in_a_row::<4>(statements),
            _ => {}
        }
        node(move |frame| {
            let first = resumed_at::<RESUMABLE>(frame).unwrap_or(0);
            for (number, statement) in (first..).zip(&statements[first..]) {
                let flow = statement(frame);
                if !matches!(flow, Ok(Flow::Next)) {
                    return if RESUMABLE && matches!(flow, Ok(Flow::Yield)) {
                        frame.suspend(Resume::At(number))
                    } else {
                        flow
                    };
                }
            }
            Ok(Flow::Next)
        })
    }

    fn statement<const RESUMABLE: bool>(&self, statement: &Stmt) -> Result<Node<Flow>> {
        match self.instrument {
            Some(instrument) => (instrument.statement)(self, statement),
            None if RESUMABLE && statement.may_yield() => self.plain_statement::<true>(statement),
            None => self.plain_statement::<false>(statement),
        }
    }

    /// The evaluator's own node for a statement. Its parts still go through the instrument.
    pub fn plain_statement<const RESUMABLE: bool>(&self, statement: &Stmt) -> Result<Node<Flow>> {
        let span = statement.span;
        match &statement.kind {
            StmtKind::Pass | StmtKind::Global(_) | StmtKind::Nonlocal(_) | StmtKind::Annotated { value: None, .. } => {
                node(|_| Ok(Flow::Next))
            }
            StmtKind::Break => node(|_| Ok(Flow::Break)),
            StmtKind::Continue => node(|_| Ok(Flow::Continue)),
            StmtKind::Expr(value) => {
                let value = self.expression(value)?;
                node(move |frame| {
                    value(frame)?.release();
                    Ok(Flow::Next)
                })
            }
            StmtKind::Return(value) => {
                let value = self.optional(value.as_ref())?;
                node(move |frame| {
                    let value = value.eval(frame)?;
                    frame.result.set(value);
                    Ok(Flow::Return)
                })
            }
            StmtKind::Assign(targets, value) => self.assignment(targets, value),
            StmtKind::Annotated { target, value: Some(value), .. } => {
                self.assignment(std::slice::from_ref(target), value)
            }
            StmtKind::Update(target, op, value) => self.update(target, *op, value, span),
            StmtKind::Delete(target) => self.deletion(target),
            StmtKind::Yield { targets, value, delegates } => {
                self.yield_statement(targets, value.as_ref(), *delegates, span)
            }
            StmtKind::Raise { exception, cause } => self.raise(exception.as_ref(), cause.as_ref(), span),
            StmtKind::Assert(test, message) => self.assertion(test, message.as_ref()),
            StmtKind::Import(imports) => self.import(imports, span),
            StmtKind::ImportFrom { level, module, names } => self.import_from(*level, module, names, span),
            StmtKind::If { branches, otherwise } => self.branches::<RESUMABLE>(branches, otherwise),
            StmtKind::While { test, body, otherwise } => self.while_loop::<RESUMABLE>(test, body, otherwise),
            StmtKind::For { target, iterable, body, otherwise } => {
                self.for_loop::<RESUMABLE>(target, iterable, body, otherwise)
            }
            StmtKind::Try { body, handlers, otherwise } => self.try_except(body, handlers, otherwise, span),
            StmtKind::Finally { body, cleanup } => self.try_finally(body, cleanup),
            StmtKind::With { items, body } => self.with(items, body),
            StmtKind::Def { name, decorators, function } => {
                self.decorated(name, decorators, self.function(&function.function, &function.defaults, name.span)?)
            }
            StmtKind::Class { name, decorators, bases, body } => {
                self.decorated(name, decorators, self.class(bases, body, name.span)?)
            }
        }
    }

    fn assertion(&self, test: &Expr, message: Option<&Expr>) -> Result<Node<Flow>> {
        let holds = self.condition(test)?;
        let fail = self.failed_assertion(test, message)?;
        node(move |frame| if holds(frame)? { Ok(Flow::Next) } else { fail(frame) })
    }

    pub fn failed_assertion<T>(&self, test: &Expr, message: Option<&Expr>) -> Result<Node<T>> {
        let site = self.site(test.span);
        let message = message.map(|message| self.expression(message)).transpose()?;
        node(move |frame| {
            let message = message.as_ref().map(|message| message(frame)).transpose()?;
            let error = Error::with_args(frame.vm, &types::ASSERTION_ERROR, message.as_slice());
            Err(raise_at(frame.vm, error, &site))
        })
    }
}
