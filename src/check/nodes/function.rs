//! The bodies of functions and generators.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::target::Target;
use crate::check::forget::{forget, release};
use crate::check::paths::Ways;
use crate::check::unknown::refusal;
use crate::check::verdict::Point;
use crate::check::{Checker, push_for_now, set_for_now};
use crate::eval::{Compiler, node};
use crate::runtime::{Eval, Flow, Frame, Node, Result, Site, Value};
use crate::syntax::Span;
use crate::syntax::ast::{Expr, Stmt};

/// How deep a recursion is followed when it is costly, or when it is not known where it ends.
const LEAST_RECURSION: usize = 3;

/// How deep a call that the checker made up is followed. Little is known there, so each branch is taken both ways.
const DEEPEST_MADE_UP: usize = 2;

#[derive(Default)]
pub struct Calls {
    running: RefCell<Vec<Activation>>,
    /// Where a call that the checker made up starts in `running`.
    floor: Cell<Option<usize>>,
    sites: RefCell<Vec<Site>>,
    /// The effort up to which the native code that is running may call back.
    callback_allowance: Cell<Option<u64>>,
}

struct Activation {
    /// The address of its function's scope.
    identity: usize,
    is_library: bool,
    allowance: u64,
    /// [`Paths::depth`](crate::check::paths::Paths::depth) at its start.
    depth: usize,
    /// Whether it is a generator that may or may not have yielded. It then runs on without a pause.
    has_lost_count: bool,
}

impl Calls {
    /// The calls that led here, outermost first.
    pub fn sites(&self) -> Vec<Site> {
        self.sites.borrow().clone()
    }

    pub fn is_idle(&self) -> bool {
        self.running.borrow().is_empty()
    }

    pub fn is_in_library(&self) -> bool {
        self.running.borrow().last().is_some_and(|activation| activation.is_library)
    }

    pub fn enter_from(&self, site: &Site) -> impl Sized {
        push_for_now(&self.sites, site.clone())
    }

    pub fn limit_callbacks(&self, checker: &Checker) -> impl Sized + use<'_> {
        set_for_now(&self.callback_allowance, Some(checker.effort.allowance()))
    }

    /// For a call that the checker makes up, with unknown arguments.
    pub fn start_afresh(&self) -> impl Sized {
        (set_for_now(&self.floor, Some(self.running.borrow().len())), set_for_now(&self.callback_allowance, None))
    }

    fn should_skip(&self, checker: &Checker, identity: usize, is_library: bool) -> bool {
        let running = self.running.borrow();
        let running = &running[self.floor.get().unwrap_or(0)..];
        let users = running.iter().filter(|activation| !activation.is_library);
        if self.floor.get().is_some() && !is_library && users.count() >= DEEPEST_MADE_UP {
            return true;
        }
        let mut same = running.iter().filter(|activation| activation.identity == identity);
        let is_runaway = same.next().is_some_and(|first| {
            let is_costly = checker.effort.has_passed(first.allowance);
            let is_undecided = checker.paths.depth() > first.depth;
            (is_costly || is_undecided) && 1 + same.count() >= LEAST_RECURSION
        });
        is_runaway || self.callback_allowance.get().is_some_and(|allowance| checker.effort.has_passed(allowance))
    }
}

pub fn body(compiler: &Compiler, body: &[Stmt]) -> Result<Node<Flow>> {
    let point = Point::new(compiler.site(body.first().map_or(Span::default(), |first| first.span)));
    let identity = std::ptr::from_ref(compiler.scope).addr();
    let block = compiler.block(body)?;
    node(move |frame| {
        let vm = frame.vm;
        let checker = Checker::of(frame.vm);
        let Checker { calls, paths, effort, .. } = checker;
        point.lift(vm, effort.spend(2 + calls.running.borrow().len() as u64 / 16))?;
        if calls.should_skip(checker, identity, point.site.routine.is_library) {
            return Err(vm.raise(refusal()));
        }
        let activation = Activation {
            identity,
            is_library: point.site.routine.is_library,
            allowance: effort.allowance(),
            depth: paths.depth(),
            has_lost_count: false,
        };
        let _running = push_for_now(&calls.running, activation);
        let _allowance = set_for_now(&calls.callback_allowance, None);
        let _exits = paths.confine();
        let outcome = run(frame, &point, &block);
        if calls.running.borrow().last().is_some_and(|own| own.has_lost_count) && !effort.is_over() {
            return Err(vm.raise(refusal()));
        }
        outcome
    })
}

/// Runs a body, and joins all its ways to return.
fn run(frame: &mut Frame, point: &Point, block: &Node<Flow>) -> Eval<Flow> {
    let ways = Ways::new(frame.vm, &point.site);
    let outcome = block(frame);
    if matches!(outcome, Ok(Flow::Next)) {
        frame.result = Value::None;
    }
    if ways.waiting() == 0 {
        return outcome;
    }
    let is_live = ways.settle(frame, outcome.map(|_| Flow::Next), None)?;
    ways.gather_returns(frame, is_live).map(|()| Flow::Return)
}

/// A generator cannot pause on one way of several. From such a `yield` on, what it gives is unknown.
pub fn yield_statement(
    compiler: &Compiler,
    plain: Node<Flow>,
    targets: &[Expr],
    value: Option<&Expr>,
    delegates: bool,
    point: Rc<Point>,
) -> Result<Node<Flow>> {
    let targets = targets.iter().map(|target| Target::new(compiler, target)).collect::<Result<Vec<_>>>()?;
    let value = value.map(|value| compiler.expression(value)).transpose()?;
    node(move |frame| {
        let vm = frame.vm;
        let checker = Checker::of(frame.vm);
        let has_lost_count = checker.calls.running.borrow_mut().last_mut().is_some_and(|own| {
            own.has_lost_count |= checker.paths.depth() > own.depth;
            own.has_lost_count
        });
        if !has_lost_count {
            return plain(frame);
        }
        let given = value.as_ref().map(|value| value(frame)).transpose()?;
        point.lift(vm, if delegates { release(vm, given.as_slice()) } else { forget(vm, given.as_slice()) })?;
        targets.iter().try_for_each(|target| target.assign(frame, point.unknown(vm)?)).map(|()| Flow::Next)
    })
}
