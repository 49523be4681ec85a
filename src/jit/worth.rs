//! Whether compiling a region is likely to repay its cost. The figures are nanoseconds, measured roughly on one machine.
//!
//! Only counts go into a decision, and no clock, so a script is compiled alike on every run.

use std::ops::Range;

use super::Refusal;
use super::emit::has_rule;
use super::plan::{Instruction, Op, Plan};
use super::profile::{Feedback, Meaning, Profile};
use super::types::Type;

/// The turns or calls before a region is first looked at.
pub const FIRST_WAIT: u32 = 400;
/// The operations in a survey.
pub const SURVEY: u64 = 300;

const COST_OF_A_VERSION: u64 = 500_000;
const COST_OF_AN_OPERATION: u64 = 25_000;
const COST_IN_A_TRIAL: u64 = 25;
/// From the tree into native code, and back.
const COST_OF_ENTERING: i64 = 50;
const THROUGH_ITS_NODE: i64 = -7;
const COST_OF_A_HANDLER: i64 = 150;

/// Counts the steps in a few turns. Where each has many, the region's own operations do not matter.
#[derive(Default)]
pub struct Sampler {
    pub turns: u64,
    clock: u64,
    samples: u32,
}

impl Sampler {
    /// The turns until it wants to be called again, or 0 if the region deserves a survey.
    pub fn sample(&mut self, clock: u64) -> u32 {
        const MOST_STEPS: u64 = 200;
        const SAMPLES: u32 = 4;
        let steps = std::mem::replace(&mut self.clock, clock).wrapping_sub(clock);
        self.turns = self.turns.max(FIRST_WAIT.into());
        self.samples += 1;
        if self.samples > 1 && steps <= MOST_STEPS {
            return 0;
        }
        if self.samples <= SAMPLES {
            return 1;
        }
        self.samples = 0;
        self.turns *= 2;
        u32::try_from(self.turns / 2).unwrap_or(u32::MAX)
    }
}

fn cost(profile: &Profile, code: Range<usize>) -> u64 {
    let mut operations = 0;
    profile.for_each(code, &mut |_, _| operations += 1);
    COST_OF_A_VERSION + operations * COST_OF_AN_OPERATION
}

/// How many operations trials should run in a loop before it is compiled, or compiled again.
pub fn patience(profile: &Profile, code: Range<usize>, is_root: bool, compilations: u32) -> u64 {
    let break_even = cost(profile, code) / COST_IN_A_TRIAL;
    match compilations {
        // It is known to pay, so the trial need only meet its branches.
        0 if is_root => break_even / 12,
        0 | 1 => break_even / 2,
        _ => break_even << (compilations - 2).min(16),
    }
}

/// Whether the tree would be quicker than code that has left this many operations to trials in this many steps.
pub fn leaves_too_often(operations: u64, steps: u64) -> bool {
    operations > steps
}

/// The time that native code saves on one run of an operation.
pub fn gain(instruction: &Instruction, feedback: &Feedback) -> i64 {
    let is_number = |seen: &Type| seen.is_number();
    let is_short = |seen: &Type| matches!(seen, Type::Array(array) if array.needs_no_heap());
    let on_numbers = |args: &[Type]| match args {
        _ if args.iter().all(|seen| seen.is_real() || *seen == Type::BOOL) => 3,
        _ if args.iter().all(is_number) => 15,
        _ if args.iter().all(|seen| is_number(seen) || is_short(seen)) => 35,
        _ => THROUGH_ITS_NODE,
    };
    match (&instruction.op, feedback.arg(0)) {
        _ if matches!(feedback.meaning, Meaning::Callee(_)) => 15,
        (Op::Binary(_) | Op::Update(_) | Op::Unary(_) | Op::Accumulate, _) => on_numbers(&feedback.args),
        (Op::Relate { .. }, _) if matches!(feedback.arg(1), Type::Dict | Type::Set | Type::None | Type::Str) => 3,
        (Op::Relate { .. }, _) => on_numbers(&feedback.args),
        (Op::Item(_), Type::Array(_)) if matches!(feedback.result(0), Type::Array(_)) => 25,
        (Op::Item(_) | Op::Unpack { .. } | Op::Next { .. }, Type::Array(_) | Type::List | Type::Tuple) => 4,
        (Op::Item(_), Type::Dict | Type::Str) | (Op::Next { .. }, Type::INT) => 2,
        (Op::SetItem { .. }, _) if matches!(feedback.arg(1), Type::Array(_) | Type::List | Type::Dict) => 5,
        (Op::Attribute(_) | Op::SetAttribute(_), _) if !matches!(feedback.meaning, Meaning::Opaque) => 3,
        (Op::Call { .. }, callee) if has_rule(callee) => 8 + on_numbers(&feedback.args[feedback.args.len() - 1..]),
        (Op::Start { is_call: true }, _) => 10,
        // The tree calls a method without making a value of it.
        (Op::Lookup(_), Type::Any) => 5 * THROUGH_ITS_NODE,
        (Op::Item(_) | Op::SetItem { .. } | Op::Attribute(_) | Op::SetAttribute(_), _)
        | (Op::Unpack { .. } | Op::Next { .. } | Op::Start { .. } | Op::Call { .. } | Op::Tree, _) => THROUGH_ITS_NODE,
        (Op::Branch { .. } | Op::LoadGlobal(_) | Op::LoadCell | Op::Lookup(_) | Op::Collect | Op::Tuple, _) => 1,
        _ => 0,
    }
}

/// What an operation has saved in all its runs so far, now that the compiler has shown whether it has a rule for it.
pub fn outcome(instruction: &Instruction, feedback: &Feedback, is_native: bool) -> i64 {
    let hoped = gain(instruction, feedback);
    i64::from(feedback.count) * if is_native { hoped.max(0) } else { hoped.min(THROUGH_ITS_NODE) }
}

/// How many more turns the tree should run before the region is compiled. It is compiled once the turns that are known
/// of would have repaid that, so a wrong guess costs at most about as much as they do.
pub fn judge(plan: &Plan, profile: &Profile, runs: u32, known_turns: u64) -> Result<u32, Refusal> {
    let mut saved = 0;
    profile.for_each(0..plan.code.len(), &mut |instruction, feedback| {
        saved += gain(instruction, feedback) * i64::from(feedback.count)
    });
    // An error takes a turn out of native code, and its handler runs in a trial.
    let handled: u32 = plan.catches.iter().map(|catch| profile.feedback[catch.handler].borrow().count).sum();
    saved -= i64::from(handled) * COST_OF_A_HANDLER;
    let turns = u64::from(profile.feedback[0].borrow().count.max(1));
    let mut recurs = false;
    profile.for_each(0..plan.code.len(), &mut |_, feedback| {
        recurs |= matches!(&feedback.meaning, Meaning::Callee(callee) if callee.profile.is_none());
    });
    let entering = if recurs { 0 } else { i64::from(runs - 1) * COST_OF_ENTERING };
    match saved {
        ..=0 => Err(Refusal::MostlyLibrary),
        _ if saved <= entering => Err(Refusal::TooShort),
        _ => {
            // A function is often about to be taken into its caller.
            let caution = if plan.is_function && !recurs { 3 } else { 1 };
            let needed = caution * cost(profile, 0..plan.code.len()) * turns / (saved - entering) as u64;
            Ok(u32::try_from(needed.saturating_sub(known_turns)).unwrap_or(u32::MAX))
        }
    }
}
