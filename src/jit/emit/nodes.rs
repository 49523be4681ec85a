//! Calls an operation's node, for whatever has no rule.

use std::rc::Rc;

use super::asm::{I8, I64};
use super::exits::Cause;
use super::state::{Home, Lender, Object, Slot, Val};
use super::{Emitter, Task};
use crate::jit::native::helpers;
use crate::jit::plan::{Arg, Op};

use crate::jit::types::Type;
use crate::runtime::anatomy::tag;
use crate::runtime::{Builtin, Effect};

impl Emitter<'_> {
    /// Readies the state for code that may read and change all but the registers, and run other native code.
    pub(super) fn expose(&mut self) {
        let is_fragile = |val| match (val, self.state.object(val)) {
            (Val::Pointer(pointer), _) => matches!(pointer.lender, Lender::Container | Lender::Home(Home::Global(_))),
            (_, object) => matches!(object, Some(Object::View(_) | Object::Instance { .. })),
        };
        self.flush(&self.state.unstored_with(is_fragile));
        let globals = self.state.homes(|home, _| matches!(home, Home::Global(_)));
        self.flush(&globals);
        globals.into_iter().for_each(|home| self.state.set(home, Slot::unknown(true)));
        self.state.pins.clear();
        self.state.stamps.clear();
    }

    /// Whether the node can touch nothing but its operands and a generator of random numbers.
    fn is_harmless(&mut self, task: Task) -> bool {
        let is_harmless = |builtin: &Builtin| {
            [Effect::Looks, Effect::Random].into_iter().any(|effect| builtin.effects().has(effect))
                && !builtin.effects().has(Effect::Outside)
        };
        let first = match task.instruction.op {
            _ if task.seen.is_avoided() => return false,
            Op::Binary(_) | Op::Update(_) | Op::Unary(_) | Op::Relate { .. } => 0,
            Op::Call { has_receiver, .. } => {
                let is_known = match self.known_kind(task, 0) {
                    Type::Builtin(builtin) => is_harmless(builtin.0),
                    Type::Ufunc(_) => true,
                    Type::Bound(builtin) => builtin.0.effects().has(Effect::Random),
                    _ => false,
                };
                if !is_known {
                    return false;
                }
                let first = 1 + usize::from(has_receiver && self.known_kind(task, 1) == Type::Unbound);
                // One that draws takes its generator first.
                let draws =
                    matches!(task.seen.arg(0), Type::Builtin(builtin) if builtin.0.effects().has(Effect::Random));
                let is_generator = |kind| draws && has_receiver && first == 1 && matches!(kind, Type::Object(_));
                first + usize::from(first < task.instruction.args.len() && is_generator(self.known_kind(task, first)))
            }
            _ => return false,
        };
        (first..task.instruction.args.len()).all(|place| matches!(task.seen.arg(place), Type::Number(..)))
            && (first..task.instruction.args.len()).all(|place| self.number(task, place).is_some())
    }

    /// What an argument is certain to be.
    pub(super) fn known_kind(&mut self, task: Task, place: usize) -> Type {
        match self.arg_home(task, place).map(|home| self.learn(home, task.seen.arg(place))) {
            Some(Val::Only(kind)) => kind,
            Some(Val::Pointer(pointer)) => pointer.kind,
            _ => Type::Any,
        }
    }

    pub(super) fn through_node(&mut self, task: Task) {
        let (asm, instruction) = (self.asm, task.instruction);
        debug_assert_eq!(self.steps, 0, "a rule counts steps only once it is sure to apply");
        self.has_nodes = true;
        let is_harmless = self.is_harmless(task);
        let args: Vec<Home> = (0..instruction.args.len()).filter_map(|place| self.arg_home(task, place)).collect();
        let is_spent = |arg: &&Arg| matches!(arg, Arg::Spent(_));
        let spent: Vec<Home> = instruction
            .args
            .iter()
            .filter(is_spent)
            .filter_map(Arg::register)
            .map(|register| self.home(register))
            .collect();
        let assigned: Vec<Home> =
            instruction.assigned().map(|register| self.home(register)).chain([self.out(task)]).collect();
        self.flush(&args);
        // An error leaves a local as it was.
        self.flush(&assigned);
        spent.iter().chain(&assigned).for_each(|&home| self.end_loans(home));
        if !is_harmless {
            self.expose();
        }

        let frame = self.frame();
        let (plan, base) = (asm.address(Rc::as_ptr(&frame.plan)), self.address_of(self.home(0)));
        let out = asm.size_of(instruction.out.unwrap_or(frame.plan.spare()));
        let depth = asm.size_of(self.frames.len() - 1);
        let arguments = [self.run, plan, asm.address(instruction), asm.plus(base.0, base.1 as i64), out, depth];
        let has_value = asm.call(I64, helpers::run_node as _, &arguments);
        assigned.into_iter().for_each(|home| self.state.set(home, Slot::unknown(true)));
        spent.into_iter().for_each(|home| self.state.set(home, Slot::unknown(false)));
        if instruction.out.is_none() {
            self.state.set(self.out(task), Slot::unknown(false));
        }
        self.leave_unless_done(has_value);
        if !is_harmless && matches!(instruction.op, Op::Call { .. } | Op::Tree) {
            self.leave_if_trapping();
        }

        let (to, stop) = match instruction.op {
            Op::Branch { when, to } => (to, if when { tag::TRUE } else { tag::FALSE }),
            Op::Next { done, .. } => (done, tag::UNBOUND),
            _ => return,
        };
        let jumps = asm.is(self.load_words(self.address_of(self.out(task))).tag, stop);
        // The state after the operation is not known until it is known whether that jumps.
        let (taken, not_taken) = (asm.new_block(), asm.new_block());
        asm.branch(jumps, (taken, &[]), (not_taken, &[]));
        self.state.checkpoint = None;
        let going_on = self.state.clone();
        asm.switch_to(taken);
        self.state.set(self.out(task), Slot::unknown(false));
        self.jump(to);
        asm.switch_to(not_taken);
        (self.state, self.is_open) = (going_on, true);
    }

    /// Leaves with the error if a call gave 0. The state is that after the operation, so later checks share the exit.
    pub(super) fn leave_unless_done(&mut self, is_done: super::asm::V) {
        self.steps = 0;
        self.state.checkpoint = None;
        self.frame_mut().at += 1;
        self.leave_if(is_done, false, Cause::Error);
        self.frame_mut().at -= 1;
    }

    /// Follows [`Self::leave_unless_done`] for a call that may have been of `seterr`. Native code springs no trap.
    pub(super) fn leave_if_trapping(&mut self) {
        let asm = self.asm;
        let traps = asm.load(I8, asm.address(self.trial.vm.context.float_traps.as_ptr()), 0);
        self.frame_mut().at += 1;
        self.leave_if(asm.is(traps, 0), false, Cause::Elsewhere);
        self.frame_mut().at -= 1;
    }
}
