//! One hot region: how it is entered from the tree, and when it is compiled.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::native::Version;
use super::plan::Plan;
use super::profile::Profile;
use super::trial::{Context, Start, Trial};
use super::{Eagerness, Jit, Refusal, cursor, emit, lower, worth};
use crate::eval::{Ending, Progress, Region, Spot, Tree};
use crate::ops::array::traps;
use crate::runtime::{Eval, Flow, Frame, Site, Value, Vm};

/// A region that needs more versions than this goes back to the tree.
const MOST_VERSIONS: u32 = 10;

/// A spot's state.
#[derive(Default)]
struct Watch {
    sampler: RefCell<worth::Sampler>,
    kernel: std::cell::OnceCell<Result<Kernel, Refusal>>,
    /// How many offers in a row have gone straight back to the tree.
    declines: Cell<u32>,
}

impl Watch {
    /// The turns until the next offer.
    fn wait_after(&self, has_declined: bool) -> u32 {
        const MOST_DECLINES: u32 = 8;
        self.declines.update(|declines| if has_declined { declines % MOST_DECLINES + 1 } else { 0 });
        if self.declines.get() == MOST_DECLINES { worth::FIRST_WAIT } else { 1 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// A short trial shows what compiling would gain.
    Survey,
    /// The tree runs this many turns before the next survey.
    Resting(u32),
    /// The tree runs this many more turns before it is compiled.
    Waiting(u32),
    Wanted,
    Refused,
}

pub struct Kernel {
    plan: Rc<Plan>,
    profile: Rc<Profile>,
    pub site: Site,
    stage: Cell<Stage>,
    /// How many operations its trials have run.
    pub clock: Cell<u64>,
    /// How many operations its callees have.
    pub inlined: Cell<usize>,
    /// Whether a function of NumPy's is among them, which would have to look for a `matrix` or an array on the GPU.
    pub assumes_usual_arrays: Cell<bool>,
    /// The turns that the tree has run, and those that the latest run is known to have had before it.
    known_turns: Cell<u64>,
    /// How often the survey has entered it.
    runs: Cell<u32>,
    /// The clock at which the survey ends.
    survey_end: Cell<u64>,
    /// The turns from one survey to the next.
    rest: Cell<u32>,
}

fn site_of(vm: &Vm, spot: &Spot) -> Site {
    let span = match (spot.region, &spot.origin.tree) {
        (Region::Loop(_, span), _) => span,
        (Region::Body, Tree::Function(function)) => function.body.first().map(|first| first.span).unwrap_or_default(),
        (Region::Body, Tree::File(_)) => Default::default(),
    };
    spot.origin.compiler(vm).site(span)
}

/// See [`Accelerator::run`](crate::eval::Accelerator::run).
pub fn offer(spot: &Spot, frame: &mut Frame, progress: Progress) -> Eval<Ending> {
    let (vm, jit) = (frame.vm, frame.vm.state::<Jit>());
    let Some(watch) = spot.state.get_or_init(|| Box::new(Watch::default())).downcast_ref::<Watch>() else {
        return Ok(Ending::Declined);
    };
    let is_function = matches!(spot.region, Region::Body);
    let fold = frame.suspension.as_ref().and_then(|suspension| Some(suspension.folding.as_ref()?.0));
    let is_eager = jit.eagerness.get() == Eagerness::AtOnce;
    // `min` and `max` take their first item in the usual way.
    let may_yet_fold =
        fold.is_none() && matches!(&spot.origin.tree, Tree::Function(function) if function.scope.folded_by.is_some());
    if may_yet_fold {
        spot.wait.set(watch.wait_after(true));
        return Ok(Ending::Declined);
    }
    if watch.kernel.get().is_none() && !is_eager {
        let wait = watch.sampler.borrow_mut().sample(vm.budget.step_clock());
        if wait > 1 && !is_function {
            jit.log.refusal(|| site_of(vm, spot), false, Refusal::MostlyInnerLoops, Vec::new());
        }
        spot.wait.set(wait);
        if wait > 0 {
            return Ok(Ending::Declined);
        }
    }
    let make = || {
        let plan = jit.check().and_then(|()| lower::lower(vm, &spot.origin, spot.region, fold));
        let plan = Rc::new(
            plan.inspect_err(|&refusal| jit.log.refusal(|| site_of(vm, spot), is_function, refusal, Vec::new()))?,
        );
        // Only a function's kernel can be called from inside itself.
        let definition = if is_function { Rc::as_ptr(&spot.origin).addr() } else { 0 };
        Ok(Kernel {
            profile: Profile::new(&plan, vec![definition], 0, None),
            plan,
            site: site_of(vm, spot),
            stage: Cell::new(if is_eager { Stage::Wanted } else { Stage::Survey }),
            clock: Cell::new(0),
            inlined: Cell::new(0),
            assumes_usual_arrays: Cell::new(false),
            known_turns: Cell::new(0),
            runs: Cell::new(0),
            survey_end: Cell::new(worth::SURVEY),
            rest: Cell::new(worth::FIRST_WAIT),
        })
    };
    let Ok(kernel) = watch.kernel.get_or_init(make) else { return Ok(Ending::Declined) };
    match kernel.stage.get() {
        _ if kernel.plan.fold.is_some() && kernel.plan.fold != fold => return Ok(Ending::Declined),
        _ if kernel.assumes_usual_arrays.get() && vm.may_have_unusual_arrays() => return Ok(Ending::Declined),
        Stage::Refused => return Ok(Ending::Declined),
        Stage::Resting(turns) => {
            watch.sampler.borrow_mut().turns += u64::from(turns);
            kernel.survey_again();
        }
        Stage::Waiting(_) => kernel.stage.set(Stage::Wanted),
        Stage::Survey | Stage::Wanted => {}
    }
    if kernel.stage.get() == Stage::Survey {
        let left = progress.iter.as_ref().map_or(0, |iter| iter.size_hint() as u64);
        kernel.known_turns.set(watch.sampler.borrow().turns.saturating_add(left));
        kernel.runs.update(|runs| runs + 1);
    }
    spot.wait.set(1);
    let ending = kernel.enter(Trial { vm, jit, kernel }, frame, progress);
    match kernel.stage.get() {
        Stage::Refused => spot.wait.set(0),
        Stage::Resting(turns) | Stage::Waiting(turns) => spot.wait.set(turns),
        Stage::Survey | Stage::Wanted => spot.wait.set(watch.wait_after(matches!(ending, Ok(Ending::Declined)))),
    }
    ending
}

impl Kernel {
    fn enter(&self, trial: Trial, frame: &mut Frame, Progress { mut iter, collection }: Progress) -> Eval<Ending> {
        let (vm, plan) = (trial.vm, &*self.plan);
        let outcome = trial.jit.registers.window(vm, plan.registers, |registers| {
            if let Some(iter) = &mut iter {
                let iter = std::mem::replace(*iter, crate::runtime::Iter::Done);
                cursor::store(vm, iter, &mut registers[plan.cursor.clone()]).map_err(|error| vm.raise(error))?;
            }
            registers[plan.gathered()].set(collection.map_or(Value::None, Value::copy));
            let mut exchange = |registers: &mut [Value]| {
                frame.slots[..plan.slots].swap_with_slice(&mut registers[..plan.slots]);
                if let Some((_, total)) =
                    plan.fold.and(frame.suspension.as_mut()).and_then(|suspension| suspension.folding.as_mut())
                {
                    std::mem::swap(total, &mut registers[plan.gathered()]);
                }
            };
            exchange(registers);
            let outcome = trial.run(Context { plan, profile: &self.profile }, registers, Start::AtTop);
            exchange(registers);
            let (ending, value) = outcome?;
            match (ending, iter) {
                (Ending::Declined, Some(iter)) => *iter = cursor::take(&registers[plan.cursor.clone()]),
                (Ending::Left(Flow::Return), _) => frame.result.set(value),
                _ => {}
            }
            Ok(ending)
        });
        outcome.unwrap_or(Ok(Ending::Declined))
    }

    /// Whether the tree should go on, at the start of a turn or a call.
    pub fn leaves_to_tree(&self, trial: Trial) -> bool {
        if self.stage.get() == Stage::Survey && self.clock.get() >= self.survey_end.get() {
            let verdict = worth::judge(&self.plan, &self.profile, self.runs.get(), self.known_turns.get());
            match verdict {
                Ok(0) => self.stage.set(Stage::Wanted),
                Ok(turns) => {
                    self.explain(trial, Refusal::TooFewTurns);
                    self.stage.set(Stage::Waiting(turns));
                }
                Err(refusal) => self.rest(trial, refusal),
            }
        }
        !matches!(self.stage.get(), Stage::Survey | Stage::Wanted)
    }

    /// A region may do other work later, so it gets more surveys, ever further apart.
    fn rest(&self, trial: Trial, refusal: Refusal) {
        self.explain(trial, refusal);
        self.rest.update(|rest| rest.saturating_mul(8));
        self.stage.set(Stage::Resting(self.rest.get()));
    }

    fn survey_again(&self) {
        self.profile.forget_counts();
        self.runs.set(0);
        self.survey_end.set(self.clock.get() + worth::SURVEY);
        self.stage.set(Stage::Survey);
    }

    fn explain(&self, trial: Trial, refusal: Refusal) {
        let log = &trial.jit.log;
        let mut remarks = Vec::new();
        if refusal == Refusal::MostlyLibrary && log.detail.get().is_some() {
            self.profile.for_each(0..self.plan.code.len(), &mut |instruction, feedback| {
                if worth::gain(instruction, feedback) < 0 {
                    remarks.extend(log.remark(instruction, feedback, false));
                }
            });
        }
        log.refusal(|| self.site.clone(), self.plan.is_function, refusal, remarks);
    }

    fn refuse(&self, trial: Trial, refusal: Refusal) {
        self.explain(trial, refusal);
        self.stage.set(Stage::Refused);
        self.profile.anchors[0].version.take();
    }

    /// The code for the loop with this number, which is compiled now if its trials have cost enough.
    #[inline]
    pub fn version(&self, trial: Trial, context: Context, number: usize, registers: &[Value]) -> Option<Rc<Version>> {
        if traps::are_set(trial.vm) {
            return None;
        }
        let anchor = &context.profile.anchors[number];
        if anchor.heat.get() > anchor.due.get() {
            self.reconsider(trial, context, number, registers);
        }
        anchor.version.borrow().clone()
    }

    #[cold]
    fn reconsider(&self, trial: Trial, context: Context, number: usize, registers: &[Value]) {
        let Context { plan, profile } = context;
        let (anchor, code) = (&profile.anchors[number], plan.loops[number].code.clone());
        let is_root = number == 0;
        if is_root && self.stage.get() != Stage::Wanted {
            return;
        }
        let (compilations, is_careful) =
            (anchor.compilations.get(), trial.jit.eagerness.get() == Eagerness::WhenItPays);
        anchor.due.set(if is_careful {
            worth::patience(profile, code.clone(), is_root, compilations)
        } else {
            (1 << compilations) - 1
        });
        if anchor.heat.get() <= anchor.due.get() {
            return;
        }
        profile.feedback[code.start].borrow_mut().before(plan, &plan.code[code.start], registers, self.clock.get());
        let (heat, now) = (anchor.heat.get(), trial.vm.budget.step_clock());
        let steps = anchor.steps.replace(now).wrapping_sub(now);
        anchor.due.set(0);
        for (inner, anchor) in plan.loops.iter().zip(&profile.anchors) {
            if code.contains(&inner.code.start) {
                anchor.heat.set(0);
            }
        }
        let compiled_at = anchor.version.borrow().as_ref().map(|version| version.compiled_at);
        if compiled_at.is_some_and(|compiled_at| !profile.has_changed_since(code, compiled_at)) {
            // The same code would come of it.
            if is_root && is_careful && worth::leaves_too_often(heat, steps) {
                self.refuse(trial, Refusal::LeavesTooOften);
            }
            return;
        }
        // Later counts are mostly those of what the code has left to trials.
        let must_pay = is_careful && is_root && compilations == 0;
        let version = if compilations < MOST_VERSIONS {
            emit::compile(trial, context, number, must_pay)
        } else {
            Err(Refusal::Unstable)
        };
        anchor.compilations.set(compilations + u32::from(version.is_ok()));
        match version {
            Err(refusal @ Refusal::MostlyLibrary) => self.rest(trial, refusal),
            Ok(version) => drop(anchor.version.replace(Some(Rc::new(version)))),
            Err(refusal) if is_root => self.refuse(trial, refusal),
            Err(_) => anchor.due.set(u64::MAX),
        }
    }
}
