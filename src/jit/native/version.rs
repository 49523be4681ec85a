//! A compiled loop or function: how it is entered, and how it leaves.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::{Rc, Weak};

use super::{ROOM_FOR_CALLEES, Recipe};
use crate::budget::Luxury;
use crate::jit::plan::{Instruction, Name, Plan};
use crate::jit::profile::{Callee, Profile};
use crate::jit::trial::{Context, Start, Trial};
use crate::jit::types::Type;
use crate::platform::code::MachineCode;
use crate::runtime::{Frame, Raised, Value, Vm};

/// A call that native code has taken in.
#[derive(Clone)]
pub struct Inlined {
    /// Its place in the caller's plan.
    pub at: usize,
    pub callee: Rc<Callee>,
}

/// A state in which native code can leave.
pub struct Exit {
    pub recipe: Recipe,
    /// The calls that it is in, outermost first.
    pub calls: Vec<Inlined>,
    /// The next operation of the innermost plan.
    pub at: usize,
}

/// What the code's numbers and addresses stand for.
#[derive(Default)]
pub struct Tables {
    pub exits: Vec<Exit>,
    /// The operations whose checks may fail.
    pub culprits: Vec<(Weak<Profile>, usize)>,
    /// The variables that start as other kinds of number than these, and that must have become so before the code is entered.
    pub guesses: Vec<(Name, Type)>,
    /// Whatever else the code has the address of.
    pub kept: Vec<Rc<dyn Any>>,
}

/// What the code returns: 0 if a function has left its result in the spare register, and else these, packed.
#[derive(Clone, Copy)]
pub struct Status {
    pub exit: usize,
    pub culprit: Option<usize>,
    /// The steps that it has counted since the exit's state, which will be counted again.
    pub refund: u32,
    /// Whether an error waits in the `Vm`.
    pub has_raised: bool,
}

impl Status {
    /// No table or refund is larger.
    pub const MOST: usize = (1 << 16) - 2;

    pub fn pack(self) -> u64 {
        let fields = [
            self.exit + 1,
            self.culprit.map_or(0, |culprit| culprit + 1),
            self.refund as usize,
            self.has_raised.into(),
        ];
        bytemuck::cast(fields.map(|field| field as u16))
    }

    fn unpack(word: u64) -> Option<Self> {
        let [exit, culprit, refund, has_raised]: [u16; 4] = bytemuck::cast(word);
        let number = |field: u16| usize::from(field).checked_sub(1);
        Some(Self { exit: number(exit)?, culprit: number(culprit), refund: refund.into(), has_raised: has_raised == 1 })
    }
}

pub struct Departure<'a> {
    pub calls: &'a [Inlined],
    pub at: usize,
    pub raised: Option<Raised>,
}

pub enum Outcome<'a> {
    Returned,
    By(Departure<'a>),
}

pub struct Version {
    pub code: MachineCode,
    pub tables: Tables,
    /// The kernel's clock when it was compiled.
    pub compiled_at: u64,
    pub _charge: Luxury,
}

/// One entry into a version, which the code hands to the functions below.
pub struct Run<'a> {
    trial: Trial<'a>,
    context: Context<'a>,
    version: &'a Version,
    /// A panic cannot pass through native code, so it waits here while that leaves.
    panic: Cell<Option<Box<dyn Any + Send>>>,
}

type Entry = unsafe extern "C" fn(&Run, &Vm, *mut Value) -> u64;

impl Version {
    /// `context` is the one that it was compiled for, and `registers` are the last window.
    #[inline]
    pub fn run(&self, trial: Trial, context: Context, registers: &mut [Value]) -> Outcome<'_> {
        let stack = &trial.jit.registers;
        let top = stack.top.get();
        assert!(registers.len() == context.plan.registers && registers.as_mut_ptr_range().end == top);
        assert!(stack.room() + context.profile.reach >= ROOM_FOR_CALLEES);
        let first = top.wrapping_sub(registers.len());
        let run = Run { trial, context, version: self, panic: Cell::new(None) };
        // SAFETY: the code was compiled with this signature for this plan and engine, and has the room that it needs.
        let status = unsafe { std::mem::transmute::<*const u8, Entry>(self.code.start())(&run, trial.vm, first) };
        stack.top.set(top);
        if let Some(panic) = run.panic.take() {
            resume_unwind(panic);
        }
        // SAFETY: the code has just returned this for these registers.
        unsafe { self.leave(trial, status, first) }
    }

    /// # Safety
    /// The code must just have returned `status`, from a run on the registers at `first`.
    #[inline]
    unsafe fn leave(&self, trial: Trial, status: u64, first: *mut Value) -> Outcome<'_> {
        let Some(Status { exit, culprit, refund, has_raised }) = Status::unpack(status) else {
            return Outcome::Returned;
        };
        let Exit { recipe, calls, at } = &self.tables.exits[exit];
        trial.vm.budget.step_counter().update(|left| left + refund);
        // SAFETY: the code has left the words of this exit's recipe.
        unsafe { recipe.follow(trial.vm, first, trial.jit.scratch.words()) };
        if let Some((profile, at)) = culprit.map(|culprit| &self.tables.culprits[culprit])
            && let Some(profile) = profile.upgrade()
        {
            profile.feedback[*at].borrow_mut().blame(self.compiled_at, trial.kernel.clock.get());
        }
        Outcome::By(Departure { calls, at: *at, raised: has_raised.then(Raised::waiting) })
    }
}

impl Run<'_> {
    /// 1 if `work` succeeds, and 0 if it raises or panics.
    #[inline(always)]
    fn guarded(&self, work: impl FnOnce() -> Result<(), Raised>) -> u64 {
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(outcome) => outcome.is_ok().into(),
            Err(panic) => {
                self.panic.set(Some(panic));
                0
            }
        }
    }
}

/// Runs an instruction's node, on the registers of a frame that is `depth` calls inside the code's own. The value goes
/// to `out`. It gives 0 if there is an error instead.
///
/// # Safety
/// The instruction must be the plan's, and `registers` the last ones in use, with the arguments in them.
pub unsafe extern "C" fn run_node(
    run: &Run,
    plan: &Plan,
    instruction: &Instruction,
    registers: *mut Value,
    out: usize,
    depth: usize,
) -> u64 {
    let Trial { vm, jit, .. } = run.trial;
    run.guarded(|| {
        jit.registers.top.set(registers.wrapping_add(plan.registers));
        // SAFETY: the caller's promise.
        let registers = unsafe { std::slice::from_raw_parts_mut(registers, plan.registers) };
        vm.depth.update(|own| own + depth);
        let mut frame = Frame::new(vm, registers);
        let value = (instruction.node)(&mut frame);
        vm.depth.update(|own| own - depth);
        frame.result.release();
        registers[out].set(value?);
        Ok(())
    })
}

/// Finishes a call that the code made of itself, and that left with `status`. The result goes to its spare register. It
/// gives 0 if there is an error instead.
///
/// # Safety
/// The call must just have returned, from a run on the registers at `first`.
pub unsafe extern "C" fn finish_own_call(run: &Run, call: &Instruction, status: u64, first: *mut Value) -> u64 {
    let Run { trial, context, version, .. } = *run;
    if let Some(panic) = run.panic.take() {
        run.panic.set(Some(panic));
        return 0;
    }
    run.guarded(|| {
        trial.jit.registers.top.set(first);
        // SAFETY: the caller's promise. These cells were only lent, and each copy that is forgotten gives one its count.
        context.plan.captured.iter().for_each(|&slot| std::mem::forget(unsafe { &*first.add(slot) }.copy()));
        // SAFETY: the caller's promise.
        let Outcome::By(departure) = (unsafe { version.leave(trial, status, first) }) else { return Ok(()) };
        let outcome = trial.jit.registers.next_window(context.plan.registers, |registers| {
            let at = trial.resume(context, registers, departure)?;
            trial.run(context, registers, Start::Resumed(at))
        });
        let (_, value) = outcome
            .ok_or_else(Raised::waiting)?
            .map_err(|raised| trial.vm.raise(trial.vm.catch(raised).at(&call.site)))?;
        // SAFETY: the window has ended, and the caller takes the value at once.
        unsafe { (*first.add(context.plan.spare())).set(value) };
        Ok(())
    })
}

/// Follows a recipe, with the words in the scratch.
///
/// # Safety
/// As for [`Recipe::follow`].
pub unsafe extern "C" fn follow_recipe(run: &Run, recipe: &Recipe, first: *mut Value) {
    // SAFETY: the caller's promise.
    unsafe { recipe.follow(run.trial.vm, first, run.trial.jit.scratch.words()) }
}
