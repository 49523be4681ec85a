//! Runs a plan one node at a time, to learn its types and to do what native code leaves.

mod calls;

use std::rc::Rc;

use super::Jit;
use super::kernel::Kernel;
use super::native::{Departure, Outcome, Version};
use super::plan::{Op, Plan};
use super::profile::{self, Meaning, Profile};
use crate::eval::{Ending, Locate};
use crate::runtime::{Eval, Flow, Frame, Value, Vm};

pub use calls::{passed, way_of_operator};

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub vm: &'a Vm,
    pub jit: &'a Jit,
    pub kernel: &'a Kernel,
}

/// A plan, and what is known of it at one place.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub plan: &'a Plan,
    pub profile: &'a Rc<Profile>,
}

#[derive(Clone, Copy)]
pub enum Start {
    AtTop,
    /// Native code has just left for this operation, so it is not entered there again.
    Resumed(usize),
}

impl Trial<'_> {
    /// How the plan ends, and what it returns.
    #[inline]
    pub fn run(self, context: Context, registers: &mut [Value], start: Start) -> Eval<(Ending, Value)> {
        let mut run = || self.run_from(context, registers, start);
        // A first Ctrl-C must be given the time to reach a handler.
        if context.plan.catches.is_empty() { run() } else { self.vm.budget.interrupt().guard(run) }
    }

    fn run_from(self, context: Context, registers: &mut [Value], start: Start) -> Eval<(Ending, Value)> {
        let Context { plan, profile } = context;
        let (mut at, mut may_enter) = match start {
            Start::AtTop => (0, true),
            Start::Resumed(at) => (at, false),
        };
        // The innermost loop that is known to be open, and the clock when its heat was last counted.
        let (mut open_loop, mut counted) = (None, self.kernel.clock.get());
        let ending = loop {
            let instruction = &plan.code[at];
            if let Op::Head(number) = instruction.op
                && (number > 0 || !profile.is_inlined())
            {
                self.add_heat(context, open_loop.replace(number).unwrap_or(number), &mut counted);
                if number == 0 && may_enter && self.kernel.leaves_to_tree(self) {
                    return Ok((Ending::Declined, Value::None));
                }
                let version = may_enter.then(|| self.kernel.version(self, context, number, registers)).flatten();
                let is_guessed = |version: &Rc<Version>| {
                    version.tables.guesses.iter().all(|(name, kind)| name.type_in(registers) == *kind)
                };
                if number == 0 && version.as_ref().is_some_and(|version| !is_guessed(version)) {
                    return Ok((Ending::Declined, Value::None));
                }
                if let Some(version) = version.filter(is_guessed) {
                    let outcome = version.run(self, context, registers);
                    counted = self.kernel.clock.get();
                    match outcome {
                        Outcome::Returned => {
                            break (Ending::Left(Flow::Return), std::mem::take(&mut registers[plan.spare()]));
                        }
                        Outcome::By(departure) => at = self.resume(context, registers, departure)?,
                    }
                    may_enter = false;
                    continue;
                }
            }
            may_enter = true;
            // These end every run of native code, and so are not counted as work that it leaves.
            match instruction.op {
                Op::Leave(ending) => break (ending, Value::None),
                Op::Return => {
                    profile.feedback[at].borrow_mut().before(plan, instruction, registers, self.kernel.clock.get());
                    break (Ending::Left(Flow::Return), instruction.args[0].peek(registers).copy());
                }
                _ => at = self.step(context, registers, at).or_else(|raised| plan.handler(at).ok_or(raised))?,
            }
        };
        self.add_heat(context, open_loop.unwrap_or(0), &mut counted);
        Ok(ending)
    }

    /// Adds the work since `counted` to a loop and to those around it.
    fn add_heat(self, Context { plan, profile }: Context, innermost: usize, counted: &mut u64) {
        let work = self.kernel.clock.get() - std::mem::replace(counted, self.kernel.clock.get());
        for number in std::iter::successors(Some(innermost), |&number| plan.loops[number].outer) {
            profile.anchors[number].heat.update(|heat| heat + work);
        }
    }

    /// Runs one operation, and gives the place of the next.
    fn step(self, context: Context, registers: &mut [Value], at: usize) -> Eval<usize> {
        let (instruction, feedback) = (&context.plan.code[at], &context.profile.feedback[at]);
        self.kernel.clock.update(|clock| clock + 1);
        feedback.borrow_mut().before(context.plan, instruction, registers, self.kernel.clock.get());
        match instruction.op {
            Op::Head(_) => return Ok(at + 1),
            Op::Jump(to) => return Ok(to),
            Op::Step { is_located: true } => {
                return self.vm.budget.step().map(|()| at + 1).at(self.vm, &instruction.site);
            }
            Op::Step { is_located: false } => {
                return self.vm.budget.step().map(|()| at + 1).map_err(|stop| self.vm.raise(stop.into()));
            }
            _ => {}
        }
        let value = match self.callee(context, registers, at) {
            Some((callee, function)) => self.call(context, registers, at, &callee, &function)?,
            None => self.run_node(context, registers, at)?,
        };
        let jump = match instruction.op {
            Op::Branch { when, to } => (matches!(value, Value::True) == when).then_some(to),
            Op::Next { done, .. } => value.is_unbound().then_some(done),
            _ => None,
        };
        self.deliver(context, registers, at, value);
        let mut feedback = feedback.borrow_mut();
        let is_first_jump = jump.is_some() && !std::mem::replace(&mut feedback.has_jumped, true);
        feedback.note_change(is_first_jump, self.kernel.clock.get());
        Ok(jump.unwrap_or(at + 1))
    }

    fn run_node(self, context: Context, registers: &mut [Value], at: usize) -> Eval<Value> {
        let (instruction, feedback) = (&context.plan.code[at], &context.profile.feedback[at]);
        let subject = matches!(feedback.borrow().meaning, Meaning::NotLearnt).then(|| {
            let subject = instruction.args.get(profile::subject(&instruction.op)).map(|arg| arg.peek(registers));
            subject.filter(|subject| matches!(subject, Value::Module(_) | Value::Instance(_))).cloned()
        });
        let seen = feedback.borrow().subjects(&instruction.op);
        let value = (instruction.node)(&mut Frame::new(self.vm, registers))?;
        // The node may have come back to this very operation, on other types.
        if let Some(subject) = subject.filter(|_| feedback.borrow().subjects(&instruction.op) == seen) {
            let meaning = profile::meaning(self.vm, instruction, &subject.unwrap_or_default(), &value, registers);
            feedback.borrow_mut().meaning = meaning;
        }
        Ok(value)
    }

    fn deliver(self, context: Context, registers: &mut [Value], at: usize, value: Value) {
        let instruction = &context.plan.code[at];
        context.profile.feedback[at].borrow_mut().after(instruction, &value, registers, self.kernel.clock.get());
        match instruction.out {
            Some(out) => registers[out].set(value),
            None => value.release(),
        }
    }

    /// Finishes the calls that native code was in when it left, and gives the place at which to go on.
    pub fn resume(self, context: Context, registers: &mut [Value], departure: Departure) -> Eval<usize> {
        let Some((call, inner)) = departure.calls.split_first() else {
            // The state after an error is that after its operation.
            return departure
                .raised
                .map_or(Ok(departure.at), |raised| context.plan.handler(departure.at - 1).ok_or(raised));
        };
        let (at, callee) = (call.at, &call.callee);
        let vm = self.vm;
        let returned = self.in_callee(callee, |context, registers| {
            // Native code has counted the step, but keeps no count of its depth.
            vm.depth.update(|depth| depth + 1);
            let resumed = self.resume(context, registers, Departure { calls: inner, ..departure });
            let returned = resumed.and_then(|at| self.run(context, registers, Start::Resumed(at)));
            vm.depth.update(|depth| depth - 1);
            returned
        });
        let value = self.finish_call(&context.plan.code[at], registers, callee.way, returned);
        value
            .map(|value| self.deliver(context, registers, at, value))
            .map_or_else(|raised| context.plan.handler(at).ok_or(raised), |()| Ok(at + 1))
    }
}
