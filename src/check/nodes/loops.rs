//! Loops. One is followed turn by turn while that is cheap and its course is known. From then on, each turn is
//! joined with the state before it, until one changes nothing that is still known.

use std::cell::Cell;
use std::rc::Rc;

use super::branch::{Test, test};
use super::iteration::Header;
use crate::check::Checker;
use crate::check::join::join_into;
use crate::check::paths::{Arm, Ways};
use crate::check::snapshot::Snapshot;
use crate::check::unknown::refusal;
use crate::check::verdict::Point;
use crate::eval::{Compiler, node, run_part};
use crate::runtime::{Eval, Flow, Frame, Node, Result, Resume};
use crate::syntax::ast::{Expr, Stmt};

/// A loop that has not settled after this many joins is given up.
const MOST_JOINS: usize = 12;
/// With this many ways waiting to leave it, a loop is not followed exactly any further.
const MOST_EXITS: usize = 8;
const BODY: usize = 0;
const OTHERWISE: usize = 1;

/// Decides whether a loop takes another turn.
pub trait Course {
    /// `None` if that is not known. Unless it `is_exact`, the turn stands for all that are left.
    fn goes_on(&mut self, frame: &mut Frame, is_exact: bool) -> Eval<Option<bool>>;

    /// Whether it is known to have many turns left.
    fn is_long(&self) -> bool {
        false
    }

    fn start_turn(&mut self, _frame: &mut Frame) -> Eval<()> {
        Ok(())
    }
}

impl Course for &Test {
    fn goes_on(&mut self, frame: &mut Frame, _: bool) -> Eval<Option<bool>> {
        self(frame)
    }
}

struct UnknownTimes;

impl Course for UnknownTimes {
    fn goes_on(&mut self, _: &mut Frame, _: bool) -> Eval<Option<bool>> {
        Ok(None)
    }
}

pub struct Loop<'a> {
    pub point: &'a Point,
    pub body: Arm<'a>,
    pub otherwise: Option<&'a Node<Flow>>,
}

impl Loop<'_> {
    /// A `yield` in the body passes out with nothing saved for the loop itself.
    pub fn run(&self, frame: &mut Frame, course: &mut dyn Course, mut is_mid_turn: bool) -> Eval<Flow> {
        let vm = frame.vm;
        let point = self.point;
        let checker = Checker::of(frame.vm);
        let ways = Ways::new(vm, &point.site);
        let allowance = checker.effort.allowance();
        let _share = checker.effort.enter_loop(allowance);
        let mut is_exact = true;
        let mut joins = 0;
        let mut is_live = true;
        for turn in 0.. {
            point.count_run(vm)?;
            is_exact &= ways.waiting() < MOST_EXITS && checker.effort.allows_turn(turn, allowance, course.is_long());
            let before = (!is_exact).then(|| point.lift(vm, Snapshot::guarded(frame, None))).transpose()?;
            let _fork = (!is_exact).then(|| checker.paths.fork(true));
            let outcome = if std::mem::take(&mut is_mid_turn) {
                (self.body)(frame)
            } else {
                match course.goes_on(frame, is_exact) {
                    Ok(Some(false)) => break,
                    Ok(goes_on) => {
                        // The loop may end here, which is one more way.
                        if goes_on.is_none() {
                            ways.leave(frame, Flow::Next, None, turn > 0)?;
                            is_exact = false;
                        }
                        course.start_turn(frame).and_then(|()| (self.body)(frame))
                    }
                    Err(raised) => Err(raised),
                }
            };
            is_live = match outcome {
                Ok(Flow::Next | Flow::Continue) => true,
                Ok(Flow::Break) if ways.waiting() == 0 => return Ok(Flow::Next),
                outcome if ways.waiting() == 0 => return outcome,
                outcome => ways.settle(frame, outcome, None)?,
            };
            is_live = ways.gather(frame, Flow::Continue, is_live)?;
            if let Some(before) = before.filter(|_| is_live) {
                // Each way out of a settled loop is already waiting.
                is_live = point.lift(vm, join_into(frame, &before))?;
                joins += 1;
            }
            if !is_live {
                break;
            } else if joins == MOST_JOINS {
                return Err(vm.raise(refusal()));
            }
        }
        is_live = ways.gather(frame, Flow::Next, is_live)?;
        self.finish(frame, &ways, is_live)
    }

    fn finish(&self, frame: &mut Frame, ways: &Ways, mut is_live: bool) -> Eval<Flow> {
        let Some(otherwise) = self.otherwise.filter(|_| is_live) else {
            is_live = ways.gather(frame, Flow::Break, is_live)?;
            return ways.finish(frame, is_live);
        };
        if ways.waiting() == 0 {
            return run_part::<true>(frame, otherwise, OTHERWISE);
        }
        // A `break` in the `else` is the outer loop's, so this loop's own are joined without those.
        let own = ways.count(Flow::Break);
        let outcome = otherwise(frame);
        is_live = ways.settle(frame, outcome, None)?;
        is_live = ways.gather_first(frame, Flow::Break, own, is_live)?;
        ways.finish(frame, is_live)
    }
}

pub fn repeat_unknown_times(frame: &mut Frame, point: &Point, body: Arm) -> Eval<Flow> {
    Loop { point, body, otherwise: None }.run(frame, &mut UnknownTimes, false)
}

struct Blocks {
    body: Node<Flow>,
    otherwise: Option<Node<Flow>>,
}

impl Blocks {
    fn new(compiler: &Compiler, body: &[Stmt], otherwise: &[Stmt]) -> Result<Self> {
        Ok(Self {
            body: compiler.block(body)?,
            otherwise: (!otherwise.is_empty()).then(|| compiler.block(otherwise)).transpose()?,
        })
    }

    /// Also tells whether it was the body that yielded.
    fn run(&self, frame: &mut Frame, point: &Point, course: &mut dyn Course, is_mid_turn: bool) -> Eval<(Flow, bool)> {
        let has_yielded = Cell::new(false);
        let body = |frame: &mut Frame| (self.body)(frame).inspect(|flow| has_yielded.set(*flow == Flow::Yield));
        let flow = Loop { point, body: &body, otherwise: self.otherwise.as_ref() }.run(frame, course, is_mid_turn)?;
        Ok((flow, has_yielded.get()))
    }

    fn resume_otherwise(&self, frame: &mut Frame) -> Eval<Flow> {
        self.otherwise.as_ref().map_or(Ok(Flow::Next), |otherwise| run_part::<true>(frame, otherwise, OTHERWISE))
    }
}

pub fn while_loop(
    compiler: &Compiler,
    condition: &Expr,
    body: &[Stmt],
    otherwise: &[Stmt],
    point: Rc<Point>,
) -> Result<Node<Flow>> {
    let condition = test(compiler, condition)?;
    let blocks = Blocks::new(compiler, body, otherwise)?;
    node(move |frame| match frame.resumed() {
        Some(Resume::At(OTHERWISE)) => blocks.resume_otherwise(frame),
        resumed => match blocks.run(frame, &point, &mut &condition, resumed.is_some())? {
            (_, true) => frame.suspend(Resume::At(BODY)),
            (flow, false) => Ok(flow),
        },
    })
}

pub fn for_loop(
    compiler: &Compiler,
    target: &Expr,
    iterable: &Expr,
    body: &[Stmt],
    otherwise: &[Stmt],
) -> Result<Node<Flow>> {
    let header = Header::new(compiler, target, iterable)?;
    let blocks = Blocks::new(compiler, body, otherwise)?;
    let point = Point::new(compiler.site(iterable.span));
    node(move |frame| {
        let (mut items, is_mid_turn) = match frame.resumed() {
            None => (header.start(frame)?, false),
            Some(Resume::Loop(iter)) => (header.resume(*iter), true),
            Some(_) => return blocks.resume_otherwise(frame),
        };
        match (blocks.run(frame, &point, &mut items, is_mid_turn)?, items.iter) {
            ((_, true), Some(iter)) => frame.suspend(Resume::Loop(Box::new(iter))),
            ((flow, _), _) => Ok(flow),
        }
    })
}
