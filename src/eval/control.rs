//! `if`, `while` and `for`. Each is `RESUMABLE` in a generator, where it may have to go on from a `yield` inside it.

use super::statement::{resumed, resumed_at, run_part};
use super::{Compiler, Locate, node};
use crate::runtime::{Eval, Flow, Frame, Node, Result, Resume};
use crate::syntax::ast::{Block, Expr, Stmt};

// The parts of a loop, by which a generator knows where to resume.
const BODY: usize = 0;
const OTHERWISE: usize = 1;

/// Runs the `else` block, if there is one, as part number `number`.
#[inline(always)]
fn run_else<const RESUMABLE: bool>(frame: &mut Frame, block: Option<&Node<Flow>>, number: usize) -> Eval<Flow> {
    match block {
        Some(block) => run_part::<RESUMABLE>(frame, block, number),
        None => Ok(Flow::Next),
    }
}

impl Compiler<'_> {
    fn optional_block(&self, block: &[Stmt]) -> Result<Option<Node<Flow>>> {
        if block.is_empty() { Ok(None) } else { self.block(block).map(Some) }
    }

    pub(super) fn branches<const RESUMABLE: bool>(
        &self,
        branches: &[(Expr, Block)],
        otherwise: &[Stmt],
    ) -> Result<Node<Flow>> {
        if let ([(test, body)], [], false) = (branches, otherwise, RESUMABLE) {
            let test = self.condition(test)?;
            let body = self.block(body)?;
            return node(move |frame| if test(frame)? { body(frame) } else { Ok(Flow::Next) });
        }
        let branch = |(test, body): &(Expr, Block)| Ok((self.condition(test)?, self.block(body)?));
        let branches = branches.iter().map(branch).collect::<Result<Box<[_]>>>()?;
        let otherwise = self.optional_block(otherwise)?;
        node(move |frame| {
            let paused_in = resumed_at::<RESUMABLE>(frame);
            for (number, (test, body)) in branches.iter().enumerate() {
                let is_taken = match paused_in {
                    Some(part) => part == number,
                    None => test(frame)?,
                };
                if is_taken {
                    return run_part::<RESUMABLE>(frame, body, number);
                }
            }
            run_else::<RESUMABLE>(frame, otherwise.as_ref(), branches.len())
        })
    }

    pub(super) fn while_loop<const RESUMABLE: bool>(
        &self,
        test: &Expr,
        body: &[Stmt],
        otherwise: &[Stmt],
    ) -> Result<Node<Flow>> {
        let site = self.site(test.span);
        let test = self.condition(test)?;
        let body = self.block(body)?;
        let otherwise = self.optional_block(otherwise)?;
        node(move |frame| {
            let mut paused_in = resumed_at::<RESUMABLE>(frame);
            loop {
                let runs_body = match paused_in.take() {
                    Some(part) => part == BODY,
                    None => test(frame)?,
                };
                if !runs_body {
                    return run_else::<RESUMABLE>(frame, otherwise.as_ref(), OTHERWISE);
                }
                match run_part::<RESUMABLE>(frame, &body, BODY)? {
                    Flow::Next | Flow::Continue => frame.vm.budget.step().at(frame.vm, &site)?,
                    Flow::Break => return Ok(Flow::Next),
                    flow => return Ok(flow),
                }
            }
        })
    }

    pub(super) fn for_loop<const RESUMABLE: bool>(
        &self,
        target: &Expr,
        iterable: &Expr,
        body: &[Stmt],
        otherwise: &[Stmt],
    ) -> Result<Node<Flow>> {
        let target = self.target(target)?;
        let iterable = self.iterable(iterable)?;
        let body = self.block(body)?;
        let otherwise = self.optional_block(otherwise)?;
        node(move |frame| {
            let vm = frame.vm;
            let (iter, mut is_mid_body) = match resumed::<RESUMABLE>(frame) {
                None => (Some(iterable.start(frame)?), false),
                Some(Resume::Loop(iter)) => (Some(iter), true),
                // It paused in the `else` block.
                Some(_) => (None, false),
            };
            if let Some(mut iter) = iter {
                loop {
                    let has_item = RESUMABLE && std::mem::take(&mut is_mid_body);
                    if !has_item {
                        let Some(item) = iter.next(vm).at(vm, &iterable.site)? else { break };
                        target.assign(frame, item)?;
                    }
                    match body(frame)? {
                        Flow::Next | Flow::Continue => {}
                        Flow::Break => return Ok(Flow::Next),
                        Flow::Yield if RESUMABLE => return frame.suspend(Resume::Loop(iter)),
                        flow => return Ok(flow),
                    }
                }
            }
            run_else::<RESUMABLE>(frame, otherwise.as_ref(), OTHERWISE)
        })
    }
}
