//! Checks, the ways out when they fail, and the count of steps.

use std::rc::Rc;

use cranelift_codegen::isa::CallConv;

use super::Emitter;
use super::asm::{I32, I64, IntCC, V};
use super::state::{Checkpoint, Home, Id, Object, Val};
use crate::jit::Refusal;
use crate::jit::native::{Exit, Part, Recipe, Status, helpers, strips};

/// A recipe on its way, and its words.
#[derive(Default)]
struct Draft {
    words: Vec<V>,
    /// Each object as often as it is referred to.
    references: Vec<Id>,
    shared: Vec<Id>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// A check of the current operation's.
    Check,
    /// Nothing is wrong with the operation.
    Elsewhere,
    Error,
}

impl Emitter<'_> {
    fn part(&self, val: Val, draft: &mut Draft) -> Part {
        let id = match val {
            Val::Unknown => return Part::Constant(0, 0),
            Val::Only(kind) => {
                return Part::Constant(kind.tag().unwrap_or_default(), kind.payload().unwrap_or_default());
            }
            Val::Number(number) => {
                draft.words.extend(number.words());
                return Part::Number(number.dtype, number.maker);
            }
            Val::Pointer(pointer) => {
                draft.words.push(pointer.address);
                return Part::Pointer(pointer.tag);
            }
            Val::Object(id) if let Some(number) = draft.shared.iter().position(|&made| made == id) => {
                return Part::Again(number);
            }
            Val::Object(id) => id,
        };
        let parts = |vals: &[Val], draft: &mut Draft| vals.iter().map(|&val| self.part(val, draft)).collect();
        let part = match &self.state.objects[&id] {
            Object::Tuple(items) => Part::Tuple(parts(items, draft)),
            Object::List(items) => Part::List(parts(items, draft)),
            Object::Instance { class, fields } => {
                draft.words.push(class.address);
                Part::Instance(parts(fields, draft))
            }
            Object::Small(small) => {
                draft.words.extend(small.elements.iter().flat_map(|element| element.words()));
                Part::Small(small.dtype, small.shape.clone())
            }
            Object::View(view) if let Some(base) = view.base => {
                draft.words.extend([base.address, view.first]);
                draft.words.extend(view.shape.iter().zip(&view.strides).flat_map(|(&len, &stride)| [len, stride]));
                Part::View { ndim: view.shape.len() }
            }
            Object::View(strip) => {
                draft.words.extend([strip.first, strip.shape[0]]);
                Part::Strip(strip.dtype)
            }
        };
        if draft.references.iter().filter(|&&other| other == id).count() == 1 {
            return part;
        }
        draft.shared.push(id);
        Part::Shared(Box::new(part))
    }

    /// The recipe for the values of these homes. Its words are written to the scratch.
    pub(super) fn write_recipe(&mut self, homes: &[Home]) -> Recipe {
        let mut draft = Draft::default();
        homes.iter().for_each(|&home| self.state.add_objects(self.state.slot(home).val, &mut draft.references));
        let recipe =
            Recipe(homes.iter().map(|&home| (home, self.part(self.state.slot(home).val, &mut draft))).collect());
        self.write_words(&draft.words);
        recipe
    }

    /// Gives the address of the first.
    pub(super) fn write_words(&mut self, words: &[V]) -> V {
        if words.len() > strips::WORDS {
            self.refusal = Some(Refusal::TooLarge);
        }
        let first = self.asm.size_of(self.words);
        words.iter().enumerate().for_each(|(number, &word)| self.asm.store(word, first, number * size_of::<u64>()));
        first
    }

    fn checkpoint(&mut self) -> Checkpoint {
        if let Some(checkpoint) = self.state.checkpoint {
            return checkpoint;
        }
        let (asm, block) = (self.asm, self.asm.cold_block());
        let (status, going_on) = (asm.parameter(block, I64), asm.current());
        asm.switch_to(block);
        let recipe = self.write_recipe(&self.state.unstored_with(|_| true));
        asm.give(&[status]);
        asm.switch_to(going_on);
        let calls = self.frames.iter().filter_map(|frame| frame.call.clone()).collect();
        self.tables.exits.push(Exit { recipe, calls, at: self.frame().at });
        *self.state.checkpoint.insert(Checkpoint { block, exit: self.tables.exits.len() - 1, steps: self.steps })
    }

    fn status(&mut self, Checkpoint { exit, steps, .. }: Checkpoint, cause: Cause) -> V {
        let (profile, at) = (Rc::downgrade(&self.frame().profile), self.frame().at);
        let culprits = &mut self.tables.culprits;
        if cause == Cause::Check && !culprits.last().is_some_and(|last| last.0.ptr_eq(&profile) && last.1 == at) {
            culprits.push((profile, at));
        }
        if exit.max(culprits.len()).max(steps as usize) > Status::MOST {
            self.refusal = Some(Refusal::TooLarge);
        }
        let culprit = (cause == Cause::Check).then(|| culprits.len() - 1);
        self.asm.word(Status { exit, culprit, refund: steps, has_raised: cause == Cause::Error }.pack())
    }

    /// Leaves if the flag is `when`.
    pub(super) fn leave_if(&mut self, flag: V, when: bool, cause: Cause) {
        let checkpoint = self.checkpoint();
        let (asm, going_on, stub) = (self.asm, self.asm.new_block(), self.asm.cold_block());
        let [then, otherwise] = if when { [stub, going_on] } else { [going_on, stub] };
        asm.branch(flag, (then, &[]), (otherwise, &[]));
        asm.switch_to(stub);
        asm.jump(checkpoint.block, &[self.status(checkpoint, cause)]);
        asm.switch_to(going_on);
    }

    /// Calls a helper of one word that is seldom needed. No register changes, so the code around it need save none.
    pub(super) fn call_preserving(&self, helper: *const (), argument: V) {
        let asm = self.asm;
        asm.perform_at(
            Some(CallConv::PreserveAll),
            asm.address(self.backend.preserving.start()),
            &[asm.address(helper), argument],
        );
    }

    pub(super) fn check(&mut self, holds: V) {
        self.leave_if(holds, false, Cause::Check);
    }

    pub(super) fn check_that(&mut self, condition: IntCC, x: V, number: i64) {
        let is_certain = self.asm.known_int(x).is_some_and(|x| match condition {
            IntCC::Equal => x == number,
            IntCC::NotEqual => x != number,
            IntCC::SignedGreaterThan => x > number,
            IntCC::UnsignedLessThan => (x as u64) < number as u64,
            _ => false,
        });
        if !is_certain {
            self.check(self.asm.test(condition, x, number));
        }
    }

    pub(super) fn check_is(&mut self, x: V, word: u64) {
        self.check_that(IntCC::Equal, x, word as i64);
    }

    pub(super) fn check_same(&mut self, x: V, y: V) {
        if x != y {
            self.check(self.asm.icmp(IntCC::Equal, x, y));
        }
    }

    /// Leaves for the current operation itself, and not for an earlier one.
    pub(super) fn leave(&mut self) {
        self.state.checkpoint = None;
        let checkpoint = self.checkpoint();
        let status = self.status(checkpoint, Cause::Elsewhere);
        self.asm.jump(checkpoint.block, &[status]);
        self.is_open = false;
    }

    /// What [`Budget::step`](crate::budget::Budget::step) does, where that succeeds. Else the trial gets to fail.
    pub(super) fn count_step(&mut self) {
        let (asm, budget) = (self.asm, &*self.trial.vm.budget);
        let counter = || asm.address(budget.step_counter().as_ptr());
        let less_one = || asm.iadd(asm.load(I32, counter(), 0), asm.iconst(I32, u32::MAX.into()));
        let (left, renewal, after) = (less_one(), asm.cold_block(), asm.new_block());
        let counted = asm.parameter(after, I32);
        asm.branch(left, (after, &[left]), (renewal, &[]));
        asm.switch_to(renewal);
        self.call_preserving(helpers::renew_steps as _, asm.address(budget));
        let left = less_one();
        self.leave_if(left, false, Cause::Elsewhere);
        asm.jump(after, &[left]);
        asm.switch_to(after);
        asm.store(counted, counter(), 0);
        self.steps += 1;
        self.state.checkpoint.iter_mut().for_each(|checkpoint| checkpoint.steps += 1);
    }
}
