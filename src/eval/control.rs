//! `if`, `while` and `for`.

use super::statement::{resumed, resumed_at, run_part};
use super::{Compiler, Locate, node};
use crate::runtime::{Flow, Node, Result, Resume};
use crate::syntax::ast::{Block, Expr, Stmt};

const BODY: usize = 0;
const OTHERWISE: usize = 1;

impl Compiler<'_> {
    fn optional_block(&self, block: &[Stmt]) -> Result<Option<Node<Flow>>> {
        (!block.is_empty()).then(|| self.block(block)).transpose()
    }

    pub(super) fn branches<const RESUMABLE: bool>(
        &self,
        branches: &[(Expr, Block)],
        otherwise: &[Stmt],
    ) -> Result<Node<Flow>> {
        let branch = |(test, body): &(Expr, Block)| Ok((self.condition(test)?, self.block(body)?));
        let branches = branches.iter().map(branch).collect::<Result<Box<[_]>>>()?;
        let otherwise = self.optional_block(otherwise)?;
        node(move |frame| {
            let taken = resumed_at::<RESUMABLE>(frame);
            for (number, (test, body)) in branches.iter().enumerate() {
                if taken.map_or_else(|| test(frame), |taken| Ok(taken == number))? {
                    return run_part::<RESUMABLE>(frame, body, number);
                }
            }
            otherwise
                .as_ref()
                .map_or(Ok(Flow::Next), |otherwise| run_part::<RESUMABLE>(frame, otherwise, branches.len()))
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
            let mut part = resumed_at::<RESUMABLE>(frame);
            while part.take().map_or_else(|| test(frame), |part| Ok(part == BODY))? {
                match run_part::<RESUMABLE>(frame, &body, BODY)? {
                    Flow::Next | Flow::Continue => frame.vm.budget.step().at(frame.vm, &site)?,
                    Flow::Break => return Ok(Flow::Next),
                    flow => return Ok(flow),
                }
            }
            otherwise.as_ref().map_or(Ok(Flow::Next), |otherwise| run_part::<RESUMABLE>(frame, otherwise, OTHERWISE))
        })
    }

    pub(super) fn for_loop<const RESUMABLE: bool>(
        &self,
        target: &Expr,
        iterable: &Expr,
        body: &[Stmt],
        otherwise: &[Stmt],
    ) -> Result<Node<Flow>> {
        let site = self.site(iterable.span);
        let target = self.target(target)?;
        let iterable = self.operand(iterable)?;
        let body = self.block(body)?;
        let otherwise = self.optional_block(otherwise)?;
        node(move |frame| {
            let vm = frame.vm;
            let (iter, mut is_mid_body) = match resumed::<RESUMABLE>(frame) {
                None => (Some(vm.iterate(&iterable.eval(frame)?).at(vm, &site)?), false),
                Some(Resume::Loop(iter)) => (Some(iter), true),
                Some(_) => (None, false),
            };
            if let Some(mut iter) = iter {
                loop {
                    if !(RESUMABLE && std::mem::take(&mut is_mid_body)) {
                        let Some(item) = iter.next(vm).at(vm, &site)? else { break };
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
            otherwise.as_ref().map_or(Ok(Flow::Next), |otherwise| run_part::<RESUMABLE>(frame, otherwise, OTHERWISE))
        })
    }
}
