//! Reads operands from their homes, puts values there, and keeps the counts of owners right.

use std::rc::Rc;

use super::asm::{IntCC, V};
use super::boxes::{VALUE, Words};
use super::state::{Home, Lender, Number, Object, Pointer, Slot, Val};
use super::{Emitter, Task};
use crate::jit::native::helpers;
use crate::jit::plan::Arg;
use crate::jit::profile::Meaning;
use crate::jit::types::Type;
use crate::runtime::Variable;
use crate::runtime::anatomy::{Anatomy, handle, tag};

pub fn of_global(variable: &Rc<Variable>) -> Home {
    Home::Global(handle(Rc::as_ptr(variable)) + Anatomy::CELL_VALUE as u64)
}

impl Emitter<'_> {
    pub(super) fn address_of(&self, home: Home) -> (V, usize) {
        match home {
            Home::Register(register) => (self.registers, register * VALUE),
            Home::Global(address) => (self.asm.word(address), 0),
        }
    }

    /// A home's value. If nothing is known of it, it is checked to have this type, unless that is too vague.
    pub(super) fn learn(&mut self, home: Home, kind: Type) -> Val {
        if self.state.slot(home).val == Val::Unknown
            && let Some(val) = self.unbox_at(self.address_of(home), kind, Lender::Home(home))
        {
            self.state.set(home, Slot { val, is_stored: true, may_own: !kind.is_plain() });
        }
        self.state.slot(home).val
    }

    pub(super) fn arg_home(&self, task: Task, place: usize) -> Option<Home> {
        task.instruction.args[place].register().map(|register| self.home(register))
    }

    /// `None` if there is no such argument, or only its node can deal with it.
    pub(super) fn operand(&mut self, task: Task, place: usize) -> Option<Val> {
        match task.instruction.args.get(place)? {
            Arg::Constant(value) => self.constant(value),
            _ => Some(self.learn(self.arg_home(task, place)?, task.seen.arg(place)))
                .filter(|&val| val != Val::Only(Type::Unbound)),
        }
    }

    pub(super) fn number(&mut self, task: Task, place: usize) -> Option<Number> {
        if let Val::Number(number) = self.operand(task, place)? { Some(number) } else { None }
    }

    /// Makes an operand that is only its parts, so that it can be pointed to.
    pub(super) fn pointer(&mut self, task: Task, place: usize, tag: u64) -> Option<Pointer> {
        if let Val::Object(_) = self.operand(task, place)? {
            self.flush(&[self.arg_home(task, place)?]);
        }
        if let Val::Pointer(pointer) = self.operand(task, place)? {
            Some(pointer).filter(|found| found.tag == tag)
        } else {
            None
        }
    }

    /// The words of what a home holds, after a check that a script may get hold of that.
    pub(super) fn usable_words(&mut self, home: Home) -> Words {
        let words = self.load_words(self.address_of(home));
        self.check_that(IntCC::NotEqual, words.tag, tag::UNBOUND as i64);
        self.check_that(IntCC::NotEqual, words.tag, tag::PENDING as i64);
        words
    }

    /// The words of an operand, which stays its owner's.
    pub(super) fn lent_words(&mut self, task: Task, place: usize) -> Option<Words> {
        let arg = &task.instruction.args[place];
        if let Arg::Constant(value) = arg {
            return Some(Words { tag: self.asm.word(value.tag()), payload: self.asm.word(value.payload()) });
        }
        let (val, home) = (self.operand(task, place)?, self.arg_home(task, place)?);
        Some(self.words_of(val).unwrap_or_else(|| {
            self.flush(&[home]);
            self.usable_words(home)
        }))
    }

    pub(super) fn new_object(&mut self, object: Object) -> Val {
        self.objects += 1;
        self.state.objects.insert(self.objects, object);
        Val::Object(self.objects)
    }

    /// Adds an owner, if the value is on the heap.
    pub(super) fn retain(&mut self, words: Words) {
        let asm = self.asm;
        let add = || asm.store(asm.plus(asm.load_word(words.payload, 0), 1), words.payload, 0);
        match asm.known_int(words.tag) {
            Some(known) if known < tag::FIRST_COUNTED as i64 => return,
            Some(_) => add(),
            None => asm.when(self.is_counted(words.tag), asm.new_block(), add),
        }
        self.state.checkpoint = None;
    }

    pub(super) fn is_counted(&self, tag: V) -> V {
        self.asm.test(IntCC::UnsignedGreaterThanOrEqual, tag, tag::FIRST_COUNTED as i64)
    }

    /// Makes a home own nothing. `val` is what it holds, if that is known.
    fn release(&mut self, home: Home, val: Val) {
        let (asm, (address, offset)) = (self.asm, self.address_of(home));
        // Where no node has run, nothing else has made the code save its registers.
        let is_seldom = !self.has_nodes;
        let subtract = |payload: V| {
            let (last, other, after) = (asm.cold_block(), asm.new_block(), asm.new_block());
            let others = asm.plus(asm.load_word(payload, 0), -1);
            asm.branch(others, (other, &[]), (last, &[]));
            asm.switch_to(last);
            let home = asm.plus(address, offset as i64);
            if val == Val::Unknown && is_seldom {
                self.call_preserving(helpers::release as _, home)
            } else {
                asm.perform(helpers::release as _, &[home])
            }
            asm.jump(after, &[]);
            asm.switch_to(other);
            asm.store(others, payload, 0);
            asm.store(asm.word(tag::UNBOUND), address, offset);
            asm.jump(after, &[]);
            asm.switch_to(after);
        };
        match val {
            Val::Pointer(pointer) => subtract(pointer.address),
            _ => {
                let words = self.load_words((address, offset));
                asm.when(self.is_counted(words.tag), asm.new_block(), || subtract(words.payload));
            }
        }
        self.state.checkpoint = None;
    }

    /// Puts the values of these homes in them.
    pub(super) fn flush(&mut self, homes: &[Home]) {
        let mut to_make = Vec::new();
        for &home in homes {
            let slot = self.state.slot(home);
            let Some(words) = self.words_of(slot.val).filter(|_| !slot.is_stored) else {
                to_make.extend((!slot.is_stored).then_some(home));
                continue;
            };
            let val = match slot.val {
                Val::Pointer(pointer) => {
                    self.retain(words);
                    Val::Pointer(Pointer { lender: Lender::Home(home), ..pointer })
                }
                plain => plain,
            };
            if slot.may_own {
                self.release(home, Val::Unknown);
            }
            self.store_words(words, self.address_of(home));
            self.state.set(home, Slot { val, is_stored: true, may_own: matches!(val, Val::Pointer(_)) });
        }
        if !to_make.is_empty() {
            self.make(to_make);
        }
    }

    /// An object is made just once, so all the homes that share any part get their values together.
    fn make(&mut self, mut homes: Vec<Home>) {
        let (mut objects, mut walked) = (Vec::new(), 0);
        while let Some(&home) = homes.get(walked) {
            self.state.add_objects(self.state.slot(home).val, &mut objects);
            let sharing = self.state.unstored_with(|val| matches!(val, Val::Object(id) if objects.contains(&id)));
            homes.extend(sharing.into_iter().filter(|home| !homes.contains(home)).collect::<Vec<_>>());
            walked += 1;
        }
        let recipe = Rc::new(self.write_recipe(&homes));
        self.asm
            .perform(helpers::follow_recipe as _, &[self.run, self.asm.address(Rc::as_ptr(&recipe)), self.registers]);
        self.tables.kept.push(recipe);
        self.state.checkpoint = None;
        for home in homes {
            let val = Some(self.state.slot(home).val).filter(|val| matches!(val, Val::Number(_)));
            self.state.set(home, Slot { val: val.unwrap_or(Val::Unknown), is_stored: true, may_own: true });
        }
    }

    /// Gives an owner of its own to whatever borrows from a lender that passes the test.
    pub(super) fn flush_borrowers(&mut self, test: impl Fn(Lender) -> bool) {
        self.flush(&self.state.unstored_with(|val| matches!(val, Val::Pointer(pointer) if test(pointer.lender))));
    }

    /// Readies a home to lose what it owns.
    pub(super) fn end_loans(&mut self, home: Home) {
        let Slot { val, is_stored, may_own } = self.state.slot(home);
        let holds_no_values =
            is_stored && matches!(val, Val::Number(_) | Val::Pointer(Pointer { tag: tag::ARRAY | tag::STR, .. }));
        if may_own {
            self.flush_borrowers(|lender| {
                lender == Lender::Home(home) || (lender == Lender::Container && !holds_no_values)
            });
        }
    }

    /// Drops the values of these homes.
    pub(super) fn empty(&mut self, homes: &[Home]) {
        for &home in homes {
            if !self.state.slot(home).is_stored {
                self.state.forget(home);
            }
        }
        for &home in homes {
            self.end_loans(home);
            let Slot { val, may_own, .. } = self.state.slot(home);
            if may_own {
                self.release(home, val);
            }
            self.state.set(home, Slot::unknown(false));
        }
    }

    /// Gives a value to a temporary that is not in use.
    pub(super) fn put(&mut self, home: Home, val: Val) {
        debug_assert!(val != Val::Unknown);
        self.state.set(home, Slot { val, is_stored: false, may_own: false });
    }

    /// The same for a copy of any value.
    pub(super) fn put_words(&mut self, home: Home, words: Words, may_own: bool) {
        if may_own {
            self.retain(words);
        }
        self.store_words(words, self.address_of(home));
        self.state.set(home, Slot::unknown(may_own));
    }

    /// The same for a copy of what a container holds, which has had this type.
    pub(super) fn fetch(&mut self, home: Home, place: (V, usize), kind: Type) {
        match self.unbox_at(place, kind, Lender::Container) {
            Some(val) => self.put(home, val),
            None => {
                let words = self.load_words(place);
                self.check_that(IntCC::NotEqual, words.tag, tag::UNBOUND as i64);
                self.put_words(home, words, true);
            }
        }
    }

    /// The same for a copy of another home's value, which has had this type.
    pub(super) fn duplicate(&mut self, from: Home, to: Home, kind: Type) -> Option<()> {
        match self.learn(from, kind) {
            Val::Only(Type::Unbound) => return None,
            Val::Unknown => {
                let words = self.load_words(self.address_of(from));
                self.check_that(IntCC::NotEqual, words.tag, tag::UNBOUND as i64);
                self.put_words(to, words, self.state.slot(from).may_own);
            }
            val => self.put(to, val),
        }
        Some(())
    }

    /// Moves a value out of a temporary, in place of whatever the other home has.
    pub(super) fn transfer(&mut self, from: Home, to: Home) {
        if !self.state.slot(to).is_stored {
            self.state.forget(to);
        }
        self.end_loans(to);
        // The array that the home holds may serve again, when this one has to be made.
        let is_small =
            |val| matches!(val, Val::Pointer(Pointer { kind: Type::Array(form), .. }) if form.small.is_some());
        let keeps_old = is_small(self.state.slot(to).val)
            && matches!(self.state.object(self.state.slot(from).val), Some(Object::Small(_)));
        if !keeps_old {
            self.empty(&[to]);
        }
        let slot = self.state.slot(from);
        if slot.is_stored && (slot.may_own || slot.val == Val::Unknown) {
            let (address, offset) = self.address_of(from);
            self.store_words(self.load_words((address, offset)), self.address_of(to));
            if slot.may_own {
                self.asm.store(self.asm.word(tag::UNBOUND), address, offset);
            }
            self.state.set(to, slot);
            self.state.change_lender(from, to);
            self.state.set(from, Slot::unknown(false));
        } else {
            self.state.set(to, Slot { val: slot.val, is_stored: false, may_own: self.state.slot(to).may_own });
            self.empty(&[from]);
        }
    }

    /// Gives an operand to a home. Only a spent one can go to a home that is in use.
    pub(super) fn copy(&mut self, task: Task, place: usize, to: Home) -> Option<()> {
        match &task.instruction.args[place] {
            Arg::Constant(value) => match self.constant(value) {
                Some(val) => self.put(to, val),
                None => self.lent_words(task, place).map(|words| self.put_words(to, words, value.is_counted()))?,
            },
            &Arg::Held(register) => self.duplicate(self.home(register), to, task.seen.arg(place))?,
            &Arg::Spent(register) => {
                self.learn(self.home(register), task.seen.arg(place));
                self.transfer(self.home(register), to);
            }
        }
        Some(())
    }

    pub(super) fn load_global(&mut self, task: Task, variable: &Rc<Variable>) -> Option<()> {
        let home = of_global(variable);
        match (self.learn(home, task.seen.arg(0)), &task.seen.meaning) {
            (Val::Only(Type::Unbound), Meaning::Predefined(value)) => {
                self.constant(value).map(|val| self.put(self.out(task), val))
            }
            _ => self.duplicate(home, self.out(task), Type::Any),
        }
    }
}
