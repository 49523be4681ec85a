//! The head of a loop promises a state, which its start and each jump back must bring about.
//!
//! A number that the loop assigns goes round in the processor's registers, and any other such value in its home. What
//! the loop only reads is checked once, before it.
//!
//! A total that starts as `0` and then is a float, say, has no one type at the head. So an innermost loop's first turn is
//! compiled apart, and the head promises what that has made of it.

use std::any::Any;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::asm::{Block, V};
use super::merge::is_same;
use super::state::{Home, Lender, Number, Slot, State, Val, View};
use super::{Emitter, Task, homes};
use crate::jit::plan::{Name, Op};
use crate::jit::profile::Meaning;
use crate::jit::types::{Maker, Type};

/// A loop, by the address of its profile and the place of its head.
type Key = (usize, usize);

/// What earlier passes have found that a loop's body does not keep.
#[derive(Default)]
pub struct Hints {
    homes: BTreeSet<(Key, Home)>,
    /// The loops in which a node may run, after which pins and stamps must be read again.
    exposing: BTreeSet<Key>,
}

impl Hints {
    pub fn count(&self) -> usize {
        self.homes.len() + self.exposing.len()
    }
}

pub struct Header {
    block: Block,
    /// The homes whose numbers are the block's parameters.
    carried: Vec<(Home, Type)>,
    state: State,
    /// Those of them whose types were not always these.
    guessed: Vec<Home>,
}

/// A longer loop is not compiled twice.
const MOST_PEELED: usize = 120;

impl Emitter<'_> {
    fn key(&self, head: usize) -> Key {
        (Rc::as_ptr(&self.frame().profile).addr(), head)
    }

    /// A home's number, after a check that it has this type.
    fn number_of_type(&mut self, home: Home, kind: Type) -> Option<Number> {
        let Type::Number(dtype, maker) = kind else { return None };
        let may_fit = |number: Number| {
            number.dtype == dtype && (number.maker == maker || [number.maker, maker].contains(&Maker::Either))
        };
        if !matches!(self.state.slot(home).val, Val::Number(number) if may_fit(number)) {
            self.flush(&[home]);
            self.state.forget(home);
        }
        let Val::Number(number) = self.learn(home, kind) else { return None };
        if let Some(is_numpy) = number.is_numpy.filter(|_| maker != Maker::Either) {
            self.check_is(is_numpy, (maker == Maker::NumPy).into());
        }
        Some(self.as_made_by(number, maker))
    }

    /// Checks that a home owns nothing.
    fn check_plain(&mut self, home: Home) {
        let slot = self.state.slot(home);
        if slot.may_own {
            let is_counted = self.is_counted(self.load_words(self.address_of(home)).tag);
            self.check(self.asm.not(is_counted));
            self.state.set(home, Slot { may_own: false, ..slot });
        }
    }

    /// The numbers to pass to a head.
    fn carry(&mut self, carried: &[(Home, Type)]) -> Vec<Number> {
        let numbers = carried.iter().filter_map(|&(home, kind)| self.number_of_type(home, kind)).collect();
        for &(home, kind) in carried.iter().filter(|(_, kind)| kind.is_plain()) {
            if self.state.slot(home).may_own {
                self.flush(&[home]);
                self.state.forget(home);
                self.learn(home, kind);
            }
        }
        numbers
    }

    /// The variables that the loop uses, each with its type at the head and whether the loop assigns it.
    fn variables(&mut self, task: Task, number: usize) -> Vec<(Home, Type, bool)> {
        let frame = self.frame();
        let known = |kind| if task.seen.is_avoided() { Type::Any } else { kind };
        let home = |name: &Name| match name {
            Name::Register(register) => self.home(*register),
            Name::Global(variable) => homes::of_global(variable),
        };
        let names = frame.plan.loops[number].names.iter().zip(&task.seen.args);
        let mut variables: Vec<_> =
            names.map(|((name, is_assigned), &kind)| (home(name), known(kind), *is_assigned)).collect();
        let mut kept: Vec<Rc<dyn Any>> = Vec::new();
        // What callees read of modules, and the functions of `math` and the like, have no other types than where they are used.
        frame.profile.for_each(frame.plan.loops[number].code.clone(), &mut |instruction, seen| {
            let (variable, kind) = match (&instruction.op, &seen.meaning) {
                (Op::LoadGlobal(variable), _) => (variable, seen.arg(0)),
                (_, Meaning::Variable { variable, .. }) => (variable, seen.result(0)),
                _ => return,
            };
            let home = homes::of_global(variable);
            if variables.iter().all(|known| known.0 != home) && !matches!(kind, Type::Number(..) | Type::Array(_)) {
                variables.push((home, known(kind), false));
                kept.push(variable.clone());
            }
        });
        self.tables.kept.extend(kept);
        variables
    }

    pub(super) fn head(&mut self, task: Task, number: usize) {
        let (key, mut variables) = (self.key(self.frame().at), self.variables(task, number));
        let is_exposing = self.hints.exposing.contains(&key);
        let (plan, base, at) = (Rc::clone(&self.frame().plan), self.frame().base, self.frame().at);
        let is_read = |home| !matches!(home, Home::Register(register) if !plan.liveness().is_read(at, register - base));
        let is_spoiled = |this: &Self, home| this.hints.homes.contains(&(key, home));

        let is_mixed = |this: &Self, &(home, kind, is_assigned): &(Home, Type, bool)| {
            is_assigned && kind.is_number() && !kind.is_definite() && is_read(home) && !is_spoiled(this, home)
        };
        let is_start = self.frames.len() == 1 && at == self.frame().code.start;
        let starts_as_number = variables
            .iter()
            .any(|variable| is_mixed(self, variable) && matches!(self.state.slot(variable.0).val, Val::Number(_)));
        let is_innermost = plan.loops.iter().all(|other| other.outer != Some(number));
        if starts_as_number
            && is_innermost
            && plan.loops[number].code.len() <= MOST_PEELED
            && self.frame_mut().peeled.insert(at)
        {
            return;
        }
        let mut guessed = Vec::new();
        for (place, variable) in
            variables.iter_mut().enumerate().filter(|(_, variable)| is_mixed(self, variable)).collect::<Vec<_>>()
        {
            variable.1 = match (self.state.slot(variable.0).val, variable.1) {
                (Val::Number(number), _) if self.frame().peeled.contains(&at) => number.kind(),
                // Where the code starts, the first turn is left to the tree.
                (_, Type::Numbers { .. }) if is_start => {
                    self.tables.guesses.push((plan.loops[number].names[place].0.clone(), task.seen.latest[place]));
                    task.seen.latest[place]
                }
                _ => continue,
            };
            guessed.push(variable.0);
        }

        let mut carried = Vec::new();
        let mut in_homes =
            self.state.homes(|home, _| matches!(home, Home::Global(_)) && variables.iter().all(|used| used.0 != home));
        in_homes.extend(self.hints.homes.iter().filter(|hint| hint.0 == key).map(|hint| hint.1));
        for &(home, kind, is_assigned) in &variables {
            match kind {
                _ if is_spoiled(self, home) => {}
                Type::Number(..) if is_assigned && is_read(home) => carried.push((home, kind)),
                _ if is_assigned || (is_exposing && matches!(home, Home::Global(_))) => in_homes.push(home),
                _ => {}
            }
        }
        for &(home, kind, is_assigned) in &variables {
            if !is_assigned && !in_homes.contains(&home) && is_read(home) {
                self.learn(home, kind);
            }
        }
        self.flush(&in_homes);
        self.flush_borrowers(|lender| {
            lender == Lender::Container || matches!(lender, Lender::Home(home) if in_homes.contains(&home))
        });
        let numbers = self.carry(&carried);
        for &home in &in_homes {
            let is_plain = !is_spoiled(self, home)
                && variables.iter().any(|&(used, kind, is_assigned)| used == home && is_assigned && kind.is_plain());
            if is_plain {
                self.check_plain(home);
            }
            self.state.set(home, Slot::unknown(!is_plain));
        }
        if is_exposing {
            self.state.pins.clear();
            self.state.stamps.clear();
        } else {
            for &(home, kind, _) in &variables {
                match (self.state.slot(home).val, kind) {
                    (Val::Pointer(array), Type::Array(form)) if is_read(home) => _ = self.pin(array, form),
                    (Val::Pointer(instance), Type::Instance(class)) if is_read(home) => {
                        _ = self.check_class(instance, class)
                    }
                    _ => {}
                }
            }
        }

        let block = self.asm.new_block();
        self.asm.jump(block, &words(&numbers));
        self.asm.switch_to(block);
        for (&(home, kind), number) in carried.iter().zip(numbers) {
            let val = Val::Number(self.number_parameters(block, number));
            self.state.set(home, Slot { val, is_stored: false, may_own: !kind.is_plain() });
        }
        self.state.checkpoint = None;
        let header = Header { block, carried, state: self.state.clone(), guessed };
        self.frame_mut().headers.insert(at, header);
    }

    pub(super) fn jump_back(&mut self, head: usize) {
        let key = self.key(head);
        let Some(Header { block, carried, state: promised, guessed }) = self.frame_mut().headers.remove(&head) else {
            // That was the first turn.
            self.frame_mut().again = Some(head);
            return;
        };
        for &(home, kind) in carried.iter().filter(|(home, _)| guessed.contains(home)) {
            if !matches!(self.state.slot(home).val, Val::Number(number) if kind.join(number.kind()) == kind) {
                self.hints.homes.insert((key, home));
            }
        }
        let numbers = self.carry(&carried);
        let mut homes = [self.state.homes(|_, _| true), promised.homes(|_, _| true)].concat();
        homes.retain(|&home| carried.iter().all(|number| number.0 != home));
        let in_homes: Vec<Home> =
            homes.iter().copied().filter(|&home| promised.slot(home).val == Val::Unknown).collect();
        self.flush(&in_homes);
        for home in homes {
            let was = promised.slot(home);
            if was.val == Val::Unknown && !was.may_own {
                self.check_plain(home);
            }
            let is = self.state.slot(home);
            let is_kept = (was.val == Val::Unknown || (is.val == was.val && is_same(was.val, &promised, &self.state)))
                && (is.is_stored || !was.is_stored)
                && (was.may_own || !is.may_own);
            if !is_kept {
                self.hints.homes.insert((key, home));
            }
        }
        let is_pinned = |view: &View| self.state.pins.iter().any(|pin| pin.1.first == view.first);
        if !(promised.pins.iter().all(|pin| is_pinned(&pin.1))
            && promised.stamps.iter().all(|stamp| self.state.stamps.contains(stamp)))
        {
            self.hints.exposing.insert(key);
        }
        self.asm.jump(block, &words(&numbers));
        self.is_open = false;
    }
}

fn words(numbers: &[Number]) -> Vec<V> {
    numbers.iter().flat_map(|number| number.words()).collect()
}
