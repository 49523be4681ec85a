//! The ways that a run may take, where it is not known which one it does.
//!
//! The checker follows one at a time. A way that leaves by `break`, `continue` or `return` waits as an [`Exit`]
//! until the others reach the same place.

use std::cell::{Cell, RefCell};

use super::join::join_into;
use super::snapshot::Snapshot;
use super::{Checker, Undo, set_for_now};
use crate::eval::Locate;
use crate::runtime::{Error, Eval, Flow, Frame, Raised, Site, Type, Value, Vm, types};

static DEAD_END: Type = Type { path: "DeadEnd", parents: &[&types::BASE_EXCEPTION], fields: &[] };

#[derive(Default)]
pub struct Paths {
    /// How many undecided branches and summarised loops are running.
    forks: Cell<usize>,
    /// Whether the running code is in a branch that may never be taken in this state.
    is_guessing: Cell<bool>,
    exits: RefCell<Vec<Exit>>,
    /// The `try` statements that are running, innermost last.
    pub attempts: RefCell<Vec<Attempt>>,
    /// Counts the values that were not known. Any of them may stand for an exception.
    doubts: Cell<u64>,
    /// Whether some way has called `exit`, so that the others may be there for a failure.
    pub may_have_exited: Cell<bool>,
}

struct Exit {
    /// `Next` is the end of a loop whose turns are not known.
    flow: Flow,
    state: Snapshot,
    is_guess: bool,
}

pub struct Attempt {
    pub before: Snapshot,
    /// Whether its body may have raised something that the checker did not see.
    pub is_doubtful: bool,
}

/// Ends a way, of which nothing more is to be said.
pub fn dead_end() -> Error {
    Error::new(&DEAD_END, "this way goes no further")
}

impl Paths {
    /// Grows with each open question about whether the running code is reached.
    pub fn depth(&self) -> usize {
        self.forks.get() + self.waiting()
    }

    pub fn is_certain(&self) -> bool {
        self.depth() == 0 && self.attempts.borrow().iter().all(|attempt| !attempt.is_doubtful)
    }

    pub fn is_guessing(&self) -> bool {
        self.is_guessing.get() || self.exits.borrow().iter().any(|exit| exit.is_guess)
    }

    /// What runs until the result is dropped may not run at all.
    pub fn fork(&self, is_guess: bool) -> impl Sized {
        (
            set_for_now(&self.forks, self.forks.get() + 1),
            set_for_now(&self.is_guessing, is_guess || self.is_guessing.get()),
        )
    }

    /// How many exits wait. A construct notes this as it starts, and the later ones are its own.
    pub fn waiting(&self) -> usize {
        self.exits.borrow().len()
    }

    /// Drops the exits from now on when the result is dropped.
    pub fn confine(&self) -> impl Sized {
        let since = self.waiting();
        Undo(move || self.abandon(since))
    }

    pub fn abandon(&self, since: usize) {
        self.exits.borrow_mut().truncate(since);
    }

    pub fn doubts(&self) -> u64 {
        self.doubts.get()
    }

    pub fn doubt(&self, vm: &Vm) {
        self.doubts.update(|doubts| doubts + 1);
        for attempt in self.attempts.borrow_mut().iter_mut().rev().take_while(|attempt| !attempt.is_doubtful) {
            attempt.is_doubtful = true;
            attempt.before.guard(vm);
        }
    }
}

/// One construct's share of the ways.
pub struct Ways<'a> {
    paths: &'a Paths,
    since: usize,
    site: &'a Site,
}

/// One way through a branch.
pub type Arm<'a> = &'a dyn Fn(&mut Frame) -> Eval<Flow>;

impl<'a> Ways<'a> {
    pub fn new(vm: &'a Vm, site: &'a Site) -> Self {
        let paths = &Checker::of(vm).paths;
        Self { paths, since: paths.waiting(), site }
    }

    /// How many of its exits wait.
    pub fn waiting(&self) -> usize {
        self.paths.waiting() - self.since
    }

    /// Notes that a way leaves here.
    pub fn leave(&self, frame: &Frame, flow: Flow, earlier: Option<&Snapshot>, is_guess: bool) -> Eval<()> {
        let state = Snapshot::guarded(frame, earlier).at(frame.vm, self.site)?;
        self.paths.exits.borrow_mut().push(Exit { flow, state, is_guess });
        Ok(())
    }

    /// Takes in how one of several ways has ended, and tells whether it goes on to the next statement.
    pub fn settle(&self, frame: &Frame, outcome: Eval<Flow>, earlier: Option<&Snapshot>) -> Eval<bool> {
        match outcome {
            Ok(Flow::Next) => Ok(true),
            Ok(flow) => self.leave(frame, flow, earlier, true).map(|()| false),
            Err(raised) => self.drop_way(frame.vm, raised).map(|()| false),
        }
    }

    fn drop_way(&self, vm: &Vm, raised: Raised) -> Eval<()> {
        let error = vm.catch(raised);
        if error.stop().is_some() || error.is(&types::NOT_KNOWN) {
            return Err(vm.raise(error));
        }
        self.paths.may_have_exited.update(|before| before || error.is(&types::SYSTEM_EXIT));
        self.paths.doubt(vm);
        Ok(())
    }

    /// Joins the ways that left by `flow` with the present one, if that `is_live`. Tells whether there is any.
    pub fn gather(&self, frame: &mut Frame, flow: Flow, is_live: bool) -> Eval<bool> {
        self.gather_first(frame, flow, usize::MAX, is_live)
    }

    pub fn count(&self, flow: Flow) -> usize {
        self.paths.exits.borrow()[self.since..].iter().filter(|exit| exit.flow == flow).count()
    }

    /// As [`Self::gather`], for only the first `count` such ways.
    pub fn gather_first(&self, frame: &mut Frame, flow: Flow, count: usize, mut is_live: bool) -> Eval<bool> {
        let exits: Vec<Exit> =
            self.paths.exits.borrow_mut().extract_if(self.since.., |exit| exit.flow == flow).take(count).collect();
        for exit in exits.iter().rev() {
            self.meet(frame, &exit.state, is_live)?;
            is_live = true;
        }
        Ok(is_live)
    }

    /// As [`Self::gather`], at the end of a function. Its locals end too, so they need not be joined.
    pub fn gather_returns(&self, frame: &mut Frame, is_live: bool) -> Eval<()> {
        for exit in &mut self.paths.exits.borrow_mut()[self.since..] {
            exit.state.slots[..frame.slots.len()].fill(Value::Unbound);
        }
        self.gather(frame, Flow::Return, is_live).map(drop)
    }

    fn meet(&self, frame: &mut Frame, other: &Snapshot, is_live: bool) -> Eval<()> {
        let met = if is_live { join_into(frame, other).map(drop) } else { other.restore(frame) };
        met.at(frame.vm, self.site)
    }

    /// How the construct ends. If no way goes on, one that has left takes over, so that `finally` runs for it.
    pub fn finish(&self, frame: &mut Frame, is_live: bool) -> Eval<Flow> {
        if is_live {
            return Ok(Flow::Next);
        }
        let last = (self.waiting() > 0).then(|| self.paths.exits.borrow_mut().pop()).flatten();
        let exit = last.ok_or_else(|| frame.vm.raise(dead_end()))?;
        self.meet(frame, &exit.state, false).map(|()| exit.flow)
    }

    /// Follows each of `arms` from the present state, and joins those that go on.
    pub fn follow(&self, frame: &mut Frame, arms: &[Arm]) -> Eval<Flow> {
        let start = Snapshot::guarded(frame, None).at(frame.vm, self.site)?;
        let is_live = self.follow_from(frame, &start, arms, false)?;
        self.finish(frame, is_live)
    }

    /// Follows each of `arms` from `start`, and joins those that go on with the present way, if that `is_live`.
    pub fn follow_from(&self, frame: &mut Frame, start: &Snapshot, arms: &[Arm], mut is_live: bool) -> Eval<bool> {
        let vm = frame.vm;
        let _fork = self.paths.fork(true);
        vm.budget.check_stack().at(vm, self.site)?;
        for arm in arms {
            let others = is_live.then(|| Snapshot::guarded(frame, Some(start))).transpose().at(vm, self.site)?;
            start.restore(frame).at(vm, self.site)?;
            let outcome = arm(frame);
            is_live = self.settle(frame, outcome, Some(start))?;
            if let Some(others) = others {
                self.meet(frame, &others, is_live)?;
                is_live = true;
            }
        }
        Ok(is_live)
    }
}
