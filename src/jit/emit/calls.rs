//! Calls of a script's functions, which are compiled into their callers, and returns.

use std::rc::Rc;

use super::asm::{I64, IntCC, V};
use super::boxes::{VALUE, Words};
use super::exits::Cause;
use super::state::{Home, Lender, Object, Pointer, Slot, Val};
use super::{Activation, Emitter, Task};
use crate::jit::native::{Inlined, ROOM_FOR_CALLEES, helpers};
use crate::jit::plan::{Arg, Op};
use crate::jit::profile::{Callee, Profile, Way};
use crate::jit::trial::{passed, way_of_operator};
use crate::jit::types::{Maker, Type};
use crate::runtime::anatomy::{Anatomy, handle, tag};

impl Emitter<'_> {
    /// The function that the operation runs, after a check that it is the callee.
    fn checked_callee(&mut self, task: Task, callee: &Callee) -> Option<Pointer> {
        match (callee.way, task.seen.arg(0)) {
            (Way::Call, _) => {
                let expected = Type::Function(handle(callee.code.as_ptr()));
                return self.pointer(task, 0, tag::FUNCTION).filter(|function| function.kind == expected);
            }
            (Way::Bound, _) => {
                let code = handle(callee.code.as_ptr());
                let method = self.pointer(task, 0, tag::METHOD).filter(|method| method.kind == Type::Method(code))?;
                let address = self.load_words((method.address, Anatomy::METHOD_FUNCTION)).payload;
                return Some(Pointer { tag: tag::FUNCTION, address, kind: Type::Function(code), ..method });
            }
            (Way::Construct, Type::Class(expected)) => {
                let class = self.pointer(task, 0, tag::CLASS)?;
                self.check_stamp(class.address, expected.stamp);
            }
            (way @ (Way::Operator(op) | Way::Reflected(op)), left)
                if way_of_operator(op, left, task.seen.arg(1)) == Some(way) =>
            {
                for place in 0..2 {
                    match task.seen.arg(place) {
                        Type::Instance(_) => _ = self.instance(task, place)?,
                        _ => {
                            _ = self
                                .mixed_as_float(task, place)
                                .filter(|number| place == 1 || number.maker == Maker::Python)?
                        }
                    }
                }
            }
            (Way::Special, _) => _ = self.instance(task, 0)?,
            _ => return None,
        }
        callee.function.upgrade().map(|function| self.method(&function))
    }

    /// The places of the arguments that the callee gets, after a check that each is a value that it may have.
    fn checked_arguments(&mut self, task: Task, callee: &Callee) -> Option<Vec<usize>> {
        let has_receiver = matches!(task.instruction.op, Op::Call { has_receiver: true, .. })
            && self.known_kind(task, 1) != Type::Unbound;
        let places: Vec<usize> = passed(task.instruction, callee.way, has_receiver).collect();
        for &place in &places {
            if self.operand(task, place)? == Val::Unknown {
                self.usable_words(self.arg_home(task, place)?);
            }
        }
        (places.len() == callee.placement.places.len()).then_some(places)
    }

    /// What [`Vm::nested`](crate::runtime::Vm::nested) checks and counts. It gives the depth of the code's own frame.
    fn count_call(&mut self) -> V {
        let asm = self.asm;
        let depth = asm.load_word(self.vm, Anatomy::DEPTH);
        let limit = asm.load_word(self.vm, Anatomy::RECURSION_LIMIT);
        self.leave_if(
            asm.icmp(IntCC::UnsignedLessThan, asm.plus(depth, self.frames.len() as i64 - 1), limit),
            false,
            Cause::Elsewhere,
        );
        self.count_step();
        depth
    }

    /// Where a function keeps its defaults, or its captures.
    fn boxed_items(&self, function: Pointer, offset: usize) -> V {
        self.asm.load_word(function.address, offset + self.anatomy.slice_items)
    }

    /// Each slot that gets a cell, and that cell.
    fn captures(&self, function: Pointer, slots: &[usize]) -> Vec<(usize, V)> {
        let cell = |number: usize| {
            self.asm.load_word(
                self.boxed_items(function, Anatomy::FUNCTION_CAPTURES),
                number * Anatomy::CAPTURE_SIZE + Anatomy::CAPTURED_CELL,
            )
        };
        slots.iter().enumerate().map(|(number, &slot)| (slot, cell(number))).collect()
    }

    /// Whether a callee has the code that is being compiled.
    fn has_own_code(&self, callee: &Profile) -> bool {
        self.is_function() && self.frames[0].profile.lineage.last() == callee.lineage.last()
    }

    /// The cells of the code's own frame, after a check that a function with the same code has captured those.
    fn own_cells(&mut self, function: Pointer, callee: &Callee) -> Option<Vec<(usize, Pointer)>> {
        let captures = self.captures(function, &callee.captures);
        let own = |(slot, address)| {
            let Val::Pointer(cell) = self.learn(Home::Register(slot), Type::Cell) else { return None };
            self.check_same(address, cell.address);
            Some((slot, Pointer { lender: Lender::Function, ..cell }))
        };
        captures.into_iter().map(own).collect()
    }

    pub(super) fn call_function(&mut self, task: Task, callee: &Rc<Callee>) -> Option<()> {
        let Some(profile) = &callee.profile else { return self.call_itself(task, callee) };
        let plan = profile.plan.upgrade()?;
        let function = self.checked_callee(task, callee)?;
        let places = self.checked_arguments(task, callee)?;
        let mut implicit: Vec<(usize, (V, usize))> = callee
            .placement
            .omitted
            .iter()
            .map(|&slot| (slot, (self.boxed_items(function, Anatomy::FUNCTION_DEFAULTS), slot * VALUE)))
            .collect();
        if callee.way == Way::Bound {
            implicit.push((
                callee.placement.places[0],
                (self.pointer(task, 0, tag::METHOD)?.address, Anatomy::METHOD_RECEIVER),
            ));
        }
        let kinds = callee.implicit.borrow().clone();
        let checked = |((slot, place), kind)| Some((slot, self.unbox_at(place, kind, Lender::Container)?));
        let implicit: Vec<(usize, Val)> = implicit.into_iter().zip(kinds).map(checked).collect::<Option<_>>()?;
        let own_cells = (callee.way == Way::Call && self.has_own_code(profile) && implicit.is_empty())
            .then(|| self.own_cells(function, callee))
            .flatten();
        self.count_call();

        let base = self.frame().base + self.frame().plan.registers;
        for (slot, val) in implicit {
            self.put(Home::Register(base + slot), val);
        }
        if let (Some(_), Some(home)) = (&own_cells, self.arg_home(task, 0)) {
            // All that is needed of the function is the code's own, so nothing has to keep it alive.
            self.empty(&[home]);
            self.put(home, Val::Only(Type::None));
        }
        if callee.way.is_of_a_class() {
            // Its class may let go of it meanwhile.
            self.put(self.out(task), Val::Pointer(function));
        }
        if let (Way::Construct, Some(home)) = (callee.way, self.arg_home(task, 0))
            && let Val::Pointer(class) = self.state.slot(home).val
        {
            let (spare, instance) =
                (self.home(self.frame().plan.spare()), self.new_object(Object::Instance { class, fields: Vec::new() }));
            self.put(spare, instance);
            self.transfer(spare, home);
        }
        for (&place, &slot) in places.iter().zip(&callee.placement.places).skip(usize::from(callee.way == Way::Bound)) {
            let to = Home::Register(base + slot);
            match self.arg_home(task, place).map(|home| (home, self.state.slot(home))) {
                Some((from, _))
                    if callee.way.hands_over(place) && matches!(task.instruction.args[place], Arg::Spent(_)) =>
                {
                    self.transfer(from, to)
                }
                Some((from, Slot { val: Val::Unknown, may_own, .. })) => {
                    self.put_words(to, self.load_words(self.address_of(from)), may_own)
                }
                Some((_, Slot { val, .. })) => self.put(to, val),
                None => self.copy(task, place, to)?,
            }
        }
        let as_cell =
            |(slot, address)| (slot, Pointer { tag: tag::CELL, address, kind: Type::Cell, lender: Lender::Function });
        for (slot, cell) in
            own_cells.unwrap_or_else(|| self.captures(function, &callee.captures).into_iter().map(as_cell).collect())
        {
            self.put(Home::Register(base + slot), Val::Pointer(cell));
        }

        let call = Inlined { at: self.frame().at, callee: Rc::clone(callee) };
        self.frames.push(Activation::new(&plan, profile, base, 0..plan.code.len(), Some(call)));
        self.unbind_locals();
        self.frame_code();
        self.frame_mut().at = plan.code.len();
        self.merge_edges();
        let result = self.home(plan.spare());
        self.frames.pop();
        if self.is_open {
            let result = match self.arg_home(task, 0) {
                Some(instance) if callee.way == Way::Construct => {
                    self.empty(&[result]);
                    instance
                }
                _ => result,
            };
            self.transfer(result, self.out(task));
            self.spend(task);
        }
        Some(())
    }

    pub(super) fn give_back(&mut self, task: Task) {
        let (plan, way) = (Rc::clone(&self.frame().plan), self.frame().call.as_ref().map(|call| call.callee.way));
        let value = self.operand(task, 0);
        let is_usual = match (way, value) {
            (None, _) => self.is_function(),
            (Some(Way::Construct), _) => value == Some(Val::Only(Type::None)),
            (Some(Way::Operator(_) | Way::Reflected(_)), Some(Val::Unknown)) => {
                let words = self.lent_words(task, 0);
                words.map(|words| self.check_that(IntCC::NotEqual, words.tag, tag::NOT_IMPLEMENTED as i64)).is_some()
            }
            (Some(_), _) => true,
        };
        let result = self.home(plan.spare());
        if !is_usual || self.copy(task, 0, result).is_none() {
            return self.leave();
        }
        // The cells that the code's own function has captured are its caller's to release.
        let is_released =
            |&register: &usize| register != plan.spare() && (way.is_some() || !plan.captured.contains(&register));
        self.empty(&(0..plan.registers).filter(is_released).map(|register| self.home(register)).collect::<Vec<_>>());
        if way.is_some() {
            return self.jump(plan.code.len());
        }
        self.flush(&self.state.unstored_with(|_| true));
        self.asm.give(&[self.asm.int(0)]);
        self.is_open = false;
    }

    /// A call of the function that the code is that of. Its registers follow the current frame's.
    fn call_itself(&mut self, task: Task, callee: &Callee) -> Option<()> {
        let (asm, root) = (self.asm, &self.frames[0]);
        let is_callable = self.is_function() && !root.profile.is_inlined() && callee.placement.omitted.is_empty();
        let plan = Some(Rc::clone(&root.plan)).filter(|_| is_callable)?;
        let function = self.checked_callee(task, callee)?;
        let (places, cells) = (self.checked_arguments(task, callee)?, self.own_cells(function, callee)?);
        let arguments: Vec<Words> =
            places.into_iter().map(|place| self.lent_words(task, place)).collect::<Option<_>>()?;

        let base = self.frame().base + self.frame().plan.registers;
        let window = asm.plus(self.registers, (base * VALUE) as i64);
        let end = asm.load_word(asm.size_of(self.trial.jit.registers.end_address()), 0);
        self.leave_if(
            asm.icmp(
                IntCC::UnsignedGreaterThan,
                asm.plus(window, ((plan.registers + ROOM_FOR_CALLEES) * VALUE) as i64),
                end,
            ),
            true,
            Cause::Elsewhere,
        );
        let floor = asm.load_word(asm.address(self.trial.vm.budget.stack_floor().as_ptr()), 0);
        self.leave_if(asm.icmp(IntCC::UnsignedLessThan, asm.get_stack_pointer(I64), floor), true, Cause::Elsewhere);
        let depth = self.count_call();

        for (&slot, words) in callee.placement.places.iter().zip(arguments) {
            self.retain(words);
            self.store_words(words, (window, slot * VALUE));
        }
        // They are lent with no count, unless the call leaves native code.
        for &(slot, cell) in &cells {
            self.store_words(Words { tag: asm.word(tag::CELL), payload: cell.address }, (window, slot * VALUE));
        }
        self.spend(task);
        self.expose();
        asm.store(asm.plus(depth, self.frames.len() as i64), self.vm, Anatomy::DEPTH);
        let status = asm.call_itself([self.run, self.vm, window]);
        let (has_left, after) = (asm.cold_block(), asm.new_block());
        let has_returned = asm.parameter(after, I64);
        asm.branch(status, (has_left, &[]), (after, &[asm.int(1)]));
        asm.switch_to(has_left);
        asm.jump(
            after,
            &[asm.call(I64, helpers::finish_own_call as _, &[self.run, asm.address(task.instruction), status, window])],
        );
        asm.switch_to(after);
        asm.store(depth, self.vm, Anatomy::DEPTH);
        cells.iter().for_each(|&(slot, _)| asm.store(asm.word(tag::UNBOUND), window, slot * VALUE));

        // After an error the register holds some value that owns nothing, and that nothing reads.
        let result = Home::Register(base + plan.spare());
        self.state.set(result, Slot::unknown(true));
        self.transfer(result, self.out(task));
        self.leave_unless_done(has_returned);
        self.leave_if_trapping();
        Some(())
    }
}
