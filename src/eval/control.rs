//! `if`, `while` and `for`. Each is `RESUMABLE` in a generator, where it may have to go on from a `yield` inside it.

use super::iterable::Iterable;
use super::statement::{resumed_at, run_part};
use super::target::Target;
use super::{Compiler, Ending, Locate, Progress, Spot, node};
use crate::runtime::{Eval, Flow, Frame, Iter, Node, Result, Resume};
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

/// How a loop ends whose body has left it this way.
#[inline(always)]
fn after_loop(flow: Flow) -> Flow {
    if flow == Flow::Break { Flow::Next } else { flow }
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
        let spot = self.loop_spot(test);
        let test = self.condition(test)?;
        let body = self.block(body)?;
        let otherwise = self.optional_block(otherwise)?;
        node(move |frame| {
            let mut paused_in = resumed_at::<RESUMABLE>(frame);
            loop {
                let runs_body = match paused_in.take() {
                    Some(part) => part == BODY,
                    None if spot.is_due() => match spot.offer(frame, Progress::default())? {
                        Ending::Declined => test(frame)?,
                        Ending::Exhausted => false,
                        Ending::Left(flow) => return Ok(after_loop(flow)),
                    },
                    None => test(frame)?,
                };
                if !runs_body {
                    return run_else::<RESUMABLE>(frame, otherwise.as_ref(), OTHERWISE);
                }
                match run_part::<RESUMABLE>(frame, &body, BODY)? {
                    Flow::Next | Flow::Continue => frame.vm.budget.step().at(frame.vm, &site)?,
                    flow => return Ok(after_loop(flow)),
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
        let spot = self.loop_spot(iterable);
        let target = self.target(target)?;
        let iterable = self.iterable(iterable)?;
        let body = self.block(body)?;
        let otherwise = self.optional_block(otherwise)?;
        let turns = Turns { target, body, iterable, spot };
        if !RESUMABLE {
            return node(move |frame| {
                let mut iter = turns.iterable.start(frame)?;
                match turns.run(frame, &mut iter, false)? {
                    Some(flow) => Ok(flow),
                    None => run_else::<false>(frame, otherwise.as_ref(), OTHERWISE),
                }
            });
        }
        node(move |frame| {
            let (mut iter, is_mid_body) = match frame.resumed() {
                None => (Box::new(turns.iterable.start(frame)?), false),
                Some(Resume::Loop(iter)) => (iter, true),
                // It paused in the `else` block.
                Some(_) => return run_else::<true>(frame, otherwise.as_ref(), OTHERWISE),
            };
            match turns.run(frame, &mut iter, is_mid_body)? {
                Some(Flow::Yield) => frame.suspend(Resume::Loop(iter)),
                Some(flow) => Ok(flow),
                None => run_else::<true>(frame, otherwise.as_ref(), OTHERWISE),
            }
        })
    }
}

/// A `for` without its `else`.
struct Turns {
    target: Target,
    iterable: Iterable,
    body: Node<Flow>,
    spot: Spot,
}

impl Turns {
    /// How the statement ends, or `None` if the items ran out.
    #[inline(always)]
    fn run(&self, frame: &mut Frame, iter: &mut Iter, mut is_mid_body: bool) -> Eval<Option<Flow>> {
        loop {
            if !is_mid_body && self.spot.is_due() {
                match self.spot.offer(frame, Progress { iter: Some(iter), collection: None })? {
                    Ending::Declined => {}
                    Ending::Exhausted => return Ok(None),
                    Ending::Left(flow) => return Ok(Some(after_loop(flow))),
                }
            }
            if !std::mem::take(&mut is_mid_body) && !self.target.assign_next(frame, iter, &self.iterable.site)? {
                return Ok(None);
            }
            let flow = (self.body)(frame)?;
            if !matches!(flow, Flow::Next | Flow::Continue) {
                return Ok(Some(after_loop(flow)));
            }
        }
    }
}
