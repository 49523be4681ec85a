//! Follows a call into a script's function, so that native code can take that in.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use super::{Context, Start, Trial};
use crate::budget::fault;
use crate::eval::{Ending, Locate, Origin, Region, Tree};
use crate::jit::native::ROOM_FOR_CALLEES;
use crate::jit::plan::{Arg, Instruction, Op, Plan};
use crate::jit::profile::{Callee, Feedback, Meaning, Profile, Way, widen};
use crate::jit::types::{Maker, Type};
use crate::jit::{charge_if_ample, lower};
use crate::ops;
use crate::runtime::{ClassRef, Eval, Function, Instance, Special, Value, Vm};
use crate::syntax::operator::BinaryOp;

const DEEPEST: usize = 6;
const MOST_IN_CALLEE: usize = 300;
/// A recursive function of up to this many operations is taken into itself once.
const MOST_UNROLLED: usize = 40;
/// What one kernel may take in, over all its calls.
const MOST_INLINED: usize = 3000;

/// The arguments that go to the callee's parameters. A new instance is in the place of its class, and a
/// bound receiver in that of its method.
pub fn passed(instruction: &Instruction, way: Way, has_receiver: bool) -> impl Iterator<Item = usize> {
    let receiver = matches!(instruction.op, Op::Call { has_receiver: true, .. }).then_some(1);
    let count = instruction.args.len();
    (0..count).map(move |place| if matches!(way, Way::Reflected(_)) { count - 1 - place } else { place }).filter(
        move |&place| match place {
            0 => way != Way::Call,
            _ => Some(place) != receiver || has_receiver,
        },
    )
}

/// Which operand's special method has the first say, if the types alone tell.
pub fn way_of_operator(op: BinaryOp, left: Type, right: Type) -> Option<Way> {
    match (left, right) {
        (Type::Instance(_), _) if left == right || matches!(right, Type::Number(..) | Type::Real) => {
            Some(Way::Operator(op))
        }
        (Type::Number(_, Maker::Python), Type::Instance(_)) => Some(Way::Reflected(op)),
        _ => None,
    }
}

impl Trial<'_> {
    /// The function that an operation is about to run, if the trial follows it.
    pub(super) fn callee(self, context: Context, registers: &[Value], at: usize) -> Option<(Rc<Callee>, Rc<Function>)> {
        let instruction = &context.plan.code[at];

        let mut feedback = context.profile.feedback[at].borrow_mut();
        let (way, function) = Self::target(instruction, &feedback, registers)?;
        if matches!(feedback.meaning, Meaning::NotLearnt) {
            let callee = self.follow(context, instruction, registers, way, &function);
            feedback.meaning = callee.map_or(Meaning::Opaque, |callee| Meaning::Callee(Rc::new(callee)));
        }
        let Meaning::Callee(callee) = feedback.meaning.clone() else { return None };
        let values = passed(instruction, way, has_receiver(instruction, registers))
            .map(|place| instruction.args[place].peek(registers));
        // The node reports an unbound local, and runs pending work.
        let count = values
            .into_iter()
            .try_fold(0, |count, value| (!matches!(value, Value::Unbound | Value::Pending(_))).then_some(count + 1));
        if count != Some(callee.placement.places.len()) || callee.code.as_ptr() != Rc::as_ptr(&function.code) {
            feedback.meaning = Meaning::Opaque;
            return None;
        }
        let defaults = callee.placement.omitted.iter().map(|&slot| Type::of(&function.defaults[slot]));
        let implicit = defaults.chain((way == Way::Bound).then(|| Type::of(argument(instruction, way, 0, registers))));
        let has_changed =
            widen(&mut callee.implicit.borrow_mut(), implicit, &mut feedback.switches, Type::is_of_a_kind_with);
        feedback.note_change(has_changed, self.kernel.clock.get());
        callee.profile.is_some().then_some((callee, function))
    }

    fn target(instruction: &Instruction, feedback: &Feedback, registers: &[Value]) -> Option<(Way, Rc<Function>)> {
        let special = |place: usize, method: Special| {
            let class = instruction.args[place].peek(registers).script_class().filter(|class| class.lacks([]))?;
            class.own_special(method)?.into_function().ok()
        };
        match (&instruction.op, instruction.args.first()?.peek(registers)) {
            _ if !feedback.arg(0).is_definite() || matches!(feedback.meaning, Meaning::Opaque | Meaning::Field(_)) => {
                None
            }
            (Op::Call { .. }, Value::Function(function)) => Some((Way::Call, Rc::clone(function))),
            (Op::Call { .. }, Value::Method(method)) => {
                Some((Way::Bound, method.function.copy().into_function().ok()?))
            }
            (Op::Call { .. }, Value::Class(class)) => Some((Way::Construct, class.plain_init()?)),
            (&(Op::Binary(op) | Op::Update(op)), _) => {
                let [method, reflected, in_place] = Special::of_binary(op);
                match way_of_operator(op, feedback.arg(0), feedback.arg(1))? {
                    way @ Way::Reflected(_) => Some((way, special(1, reflected)?)),
                    _ if matches!(instruction.op, Op::Update(_))
                        && instruction.args[0].peek(registers).script_class()?.defines(in_place) =>
                    {
                        None
                    }
                    way => Some((way, special(0, method)?)),
                }
            }
            (&Op::Unary(op), Value::Instance(_)) => Some((Way::Special, special(0, Special::of_unary(op))?)),
            (Op::Item(subscript), Value::Instance(_)) if subscript.is_one_index() => {
                Some((Way::Special, special(0, Special::GetItem)?))
            }
            // A property that raises `AttributeError` would lead on to `__getattr__`.
            (Op::Attribute(name), Value::Instance(instance))
                if !instance.class.as_script()?.defines(Special::GetAttr) =>
            {
                let Value::Object(descriptor) = instance.class.script_attribute(name)? else { return None };
                Some((Way::Special, descriptor.data.getter()?.copy().into_function().ok()?))
            }
            _ => None,
        }
    }

    fn follow(
        self,
        context: Context,
        instruction: &Instruction,
        registers: &[Value],
        way: Way,
        function: &Rc<Function>,
    ) -> Option<Callee> {
        let keywords = if let Op::Call { keywords, .. } = &instruction.op { &keywords[..] } else { &[] };
        let count = passed(instruction, way, has_receiver(instruction, registers)).count();
        let placement = function
            .place(self.vm, count - keywords.len(), keywords)
            .filter(|_| !function.code.parameters.has_keywords)?;
        let plan = self.plan_of(function).filter(|plan| !plan.makes_cells)?;

        let definition = Rc::as_ptr(&function.code.definition).addr();
        let Profile { lineage, reach, .. } = &**context.profile;
        let repeats = lineage.iter().filter(|&&running| running == definition).count();
        let size = plan.code.len();
        let is_inlined = (repeats == 0 || (repeats == 1 && size <= MOST_UNROLLED))
            && size <= MOST_IN_CALLEE
            && plan.catches.is_empty()
            && lineage.len() < DEEPEST
            && reach + plan.registers <= ROOM_FOR_CALLEES
            && self.kernel.inlined.get() + size <= MOST_INLINED;
        let profile = if is_inlined {
            self.kernel.inlined.update(|inlined| inlined + size);
            let charge = charge_if_ample(self.vm, size * size_of::<Feedback>()).ok()?;
            Some(Profile::new(&plan, [&lineage[..], &[definition]].concat(), reach + plan.registers, Some(charge)))
        } else if way == Way::Call && lineage[0] == definition {
            None
        } else {
            return None;
        };
        let implicit = RefCell::new(vec![Type::Never; placement.omitted.len() + usize::from(way == Way::Bound)]);
        Some(Callee {
            way,
            function: Rc::downgrade(function),
            code: Rc::downgrade(&function.code),
            placement,
            captures: function.captures.iter().map(|capture| capture.0).collect(),
            implicit,
            profile,
        })
    }

    fn plan_of(self, function: &Function) -> Option<Rc<Plan>> {
        // A plan would skip the look at its arguments that such a function's body starts with.
        if Vm::is_open_to_array_subclass(&format!("{}.", function.code.module)) {
            if self.vm.may_have_unusual_arrays() {
                return None;
            }
            self.kernel.assumes_usual_arrays.set(true);
        }
        let lower = || {
            let definition: Rc<dyn Any> = function.code.definition.clone();
            let origin = definition.downcast::<Origin>().ok()?;
            let is_plain = matches!(&origin.tree, Tree::Function(tree) if !tree.scope.is_generator);
            is_plain.then(|| lower::lower(self.vm, &origin, Region::Body, None).ok().map(Rc::new))?
        };
        function.code.plan.get_or_init(|| Box::new(lower())).downcast_ref::<Option<Rc<Plan>>>()?.clone()
    }

    pub(super) fn call(
        self,
        context: Context,
        registers: &mut [Value],
        at: usize,
        callee: &Callee,
        function: &Function,
    ) -> Eval<Value> {
        let (vm, instruction) = (self.vm, &context.plan.code[at]);
        if let (Way::Construct, &Arg::Spent(first)) = (callee.way, &instruction.args[0])
            && let Value::Class(class) = &registers[first]
        {
            let instance = Instance::new(vm, ClassRef::Script(Rc::clone(class)), &[]).at(vm, &instruction.site)?;
            registers[first].set(Value::Instance(instance));
        }
        let passed = passed(instruction, callee.way, has_receiver(instruction, registers));
        let returned = self.in_callee(callee, |context, slots| {
            context.plan.unbound.iter().for_each(|&slot| slots[slot].set(Value::Unbound));
            for (place, &slot) in passed.zip(&callee.placement.places) {
                slots[slot].set(match instruction.args[place] {
                    Arg::Spent(register) if callee.way.hands_over(place) => std::mem::take(&mut registers[register]),
                    _ => argument(instruction, callee.way, place, registers).copy(),
                });
            }
            callee.placement.omitted.iter().for_each(|&slot| slots[slot].set(function.defaults[slot].copy()));
            function.captures.iter().for_each(|(slot, cell)| slots[*slot].set(Value::Cell(Rc::clone(cell))));
            vm.nested(|| self.run(context, slots, Start::AtTop))
        });
        self.finish_call(instruction, registers, callee.way, returned)
    }

    /// Lends `work` the callee's registers, which follow the caller's.
    pub(super) fn in_callee(
        self,
        callee: &Callee,
        work: impl FnOnce(Context, &mut [Value]) -> Eval<(Ending, Value)>,
    ) -> Eval<Value> {
        let run = |profile: &Rc<Profile>| {
            let plan = profile.plan.upgrade()?;
            self.jit
                .registers
                .next_window(plan.registers, |registers| work(Context { plan: &plan, profile }, registers))
        };
        match callee.profile.as_ref().and_then(run) {
            Some(outcome) => outcome.map(|(_, value)| value),
            None => Err(self.vm.raise(fault!(Runtime, "a function was lost while it ran").into())),
        }
    }

    /// The operation's value, once its callee has ended.
    pub(super) fn finish_call(
        self,
        instruction: &Instruction,
        registers: &mut [Value],
        way: Way,
        returned: Eval<Value>,
    ) -> Eval<Value> {
        let vm = self.vm;
        let operand = |place: usize| instruction.args[place].peek(registers);
        let value = returned.map_err(|raised| vm.catch(raised)).and_then(|value| match (way, operand(0)) {
            (Way::Construct, Value::Instance(instance)) => Instance::initialized(Rc::clone(instance), value),
            (Way::Operator(op), left) if matches!(value, Value::NotImplemented) => {
                ops::after_left_declined(vm, op, left, operand(1))
            }
            (Way::Reflected(op), left) if matches!(value, Value::NotImplemented) => {
                ops::without_special_methods(vm, op, left, operand(1))
            }
            _ => Ok(value),
        });
        for arg in &instruction.args {
            if let &Arg::Spent(register) = arg {
                registers[register].set(Value::Unbound);
            }
        }
        value.at(vm, &instruction.site)
    }
}

/// The value of an argument that is [`passed`].
fn argument<'a>(instruction: &'a Instruction, way: Way, place: usize, registers: &'a [Value]) -> &'a Value {
    match instruction.args[place].peek(registers) {
        Value::Method(method) if way == Way::Bound && place == 0 => &method.receiver,
        value => value,
    }
}

fn has_receiver(instruction: &Instruction, registers: &[Value]) -> bool {
    matches!(instruction.op, Op::Call { has_receiver: true, .. }) && !instruction.args[1].peek(registers).is_unbound()
}
