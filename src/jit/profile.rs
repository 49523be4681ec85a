//! What a trial has seen at each operation of a plan.
//!
//! A function that native code takes into its caller has a profile for each place that calls it, so one caller's types
//! do not blur another's.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use smallvec::SmallVec;

use super::cursor;
use super::native::Version;
use super::plan::{Instruction, Op, Plan};
use super::types::Type;
use crate::array::rules::from_either_end;
use crate::budget::Luxury;
use crate::ops::AttributeCache;
use crate::runtime::{Code, Function, Module, Placement, Value, Variable, Vm};
use crate::syntax::operator::BinaryOp;

/// An operation whose checks have failed this often, on the types that it was compiled for, is left to its node.
const MOST_FAILURES: u32 = 16;
const MOST_SWITCHES: u32 = 5;

/// What an operation comes down to, as long as its owner or callee has the type that was seen.
#[derive(Clone, Default)]
pub enum Meaning {
    #[default]
    NotLearnt,
    Opaque,
    /// What a global with no value stands for.
    Predefined(Value),
    /// The weak reference keeps any other module from getting its address.
    Variable {
        variable: Rc<Variable>,
        _module: Weak<Module>,
    },
    Field(usize),
    /// A method of a script's class.
    Method(Weak<Function>),
    Callee(Rc<Callee>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Call,
    /// Of a method that has been bound to its receiver.
    Bound,
    /// `__init__` on a new instance.
    Construct,
    /// The left operand's special method.
    Operator(BinaryOp),
    /// The right operand's, beside one of Python's numbers.
    Reflected(BinaryOp),
    /// A property's getter, or any other special method of the first operand's.
    Special,
}

impl Way {
    /// Whether the caller lets go of an argument, as the tree does, so that the callee can free it.
    pub fn hands_over(self, place: usize) -> bool {
        matches!(self, Self::Call | Self::Bound | Self::Construct) && place > 0
    }

    /// Whether the function is found in a class, and is not among the arguments.
    pub fn is_of_a_class(self) -> bool {
        !matches!(self, Self::Call | Self::Bound)
    }
}

/// A script's function that one operation runs. Nothing here keeps it alive, since that could close a cycle.
pub struct Callee {
    pub way: Way,
    /// For a call it is only the first of those with this code.
    pub function: Weak<Function>,
    pub code: Weak<Code>,
    pub placement: Placement,
    /// The slots that get the cells that it captures.
    pub captures: Vec<usize>,
    /// The types of the defaults that it gets, and then that of a bound receiver.
    pub implicit: RefCell<Vec<Type>>,
    /// `None` for a recursive call of the kernel's own function.
    pub profile: Option<Rc<Profile>>,
}

#[derive(Clone, Default)]
pub struct Feedback {
    pub count: u32,
    pub has_jumped: bool,
    /// For a head, those of the loop's names. For a global or a cell that is read, its value's.
    pub args: SmallVec<[Type; 2]>,
    /// That of its value, and then of what it writes, or of the halves of a pair.
    pub results: SmallVec<[Type; 1]>,
    /// For a head, the types that it met last.
    pub latest: Vec<Type>,
    pub has_negative_index: bool,
    /// Whether a store has replaced a value on the heap, or filled an empty field.
    pub replaces_owner: bool,
    pub meaning: Meaning,
    /// The kernel's clock when the types last grew.
    pub changed_at: u64,
    failures: u32,
    pub switches: u32,
}

/// A head at which native code can be entered.
#[derive(Default)]
pub struct Anchor {
    /// The operations that trials have run in the loop since it was last compiled.
    pub heat: Cell<u64>,
    /// The heat at which to think again.
    pub due: Cell<u64>,
    /// The budget's clock of steps when the heat was last 0.
    pub steps: Cell<u64>,
    pub compilations: Cell<u32>,
    pub version: RefCell<Option<Rc<Version>>>,
}

pub struct Profile {
    pub plan: Weak<Plan>,
    /// The addresses of the definitions that are running, from the kernel's to this one's.
    pub lineage: Vec<usize>,
    /// How many registers after the kernel's own this one's end.
    pub reach: usize,
    pub feedback: Box<[RefCell<Feedback>]>,
    pub anchors: Box<[Anchor]>,
    _charge: Option<Luxury>,
}

impl Profile {
    /// The plan is charged for its first profile.
    pub fn new(plan: &Rc<Plan>, lineage: Vec<usize>, reach: usize, charge: Option<Luxury>) -> Rc<Self> {
        Rc::new(Self {
            plan: Rc::downgrade(plan),
            lineage,
            reach,
            feedback: plan.code.iter().map(|_| RefCell::default()).collect(),
            anchors: plan.loops.iter().map(|_| Anchor::default()).collect(),
            _charge: charge,
        })
    }

    pub fn is_inlined(&self) -> bool {
        self.lineage.len() > 1
    }

    pub fn has_changed_since(&self, range: std::ops::Range<usize>, clock: u64) -> bool {
        let mut has_changed = false;
        self.for_each(range, &mut |_, feedback| has_changed |= feedback.changed_at > clock);
        has_changed
    }

    /// Keeps only whether each operation has run.
    pub fn forget_counts(&self) {
        for feedback in &self.feedback {
            let mut feedback = feedback.borrow_mut();
            feedback.count = feedback.count.min(1);
            if let Meaning::Callee(callee) = &feedback.meaning {
                callee.profile.iter().for_each(|profile| profile.forget_counts());
            }
        }
    }

    /// Visits each operation in `range` that has run, and those of the callees that it takes in.
    pub fn for_each(&self, range: std::ops::Range<usize>, visit: &mut dyn FnMut(&Instruction, &Feedback)) {
        let Some(plan) = self.plan.upgrade() else { return };
        for (instruction, feedback) in plan.code.iter().zip(&self.feedback).take(range.end).skip(range.start) {
            let feedback = feedback.borrow();
            if feedback.count > 0 {
                visit(instruction, &feedback);
            }
            if let Meaning::Callee(callee) = &feedback.meaning
                && let Some(profile) = &callee.profile
            {
                profile.for_each(0..usize::MAX, visit);
            }
        }
    }
}

/// Joins each type with the next that was seen, and tells whether any changed.
///
/// A loop that is run with one function or dtype and later with another is best compiled for the later. So for the first
/// few `switches` a type gives way to one that `is_alike`.
pub fn widen(
    known: &mut [Type],
    seen: impl Iterator<Item = Type>,
    switches: &mut u32,
    is_alike: fn(Type, Type) -> bool,
) -> bool {
    let (mut has_changed, mut has_switched) = (false, false);
    for (known, seen) in known.iter_mut().zip(seen) {
        let mut joined = known.join(seen);
        if !joined.is_definite() && *switches < MOST_SWITCHES && is_alike(*known, seen) {
            (joined, has_switched) = (seen, true);
        }
        has_changed |= joined != *known;
        *known = joined;
    }
    *switches += u32::from(has_switched);
    has_changed
}

/// The place of the argument whose type decides the operation's [`Meaning`].
pub fn subject(op: &Op) -> usize {
    usize::from(matches!(op, Op::SetAttribute(_)))
}

impl Feedback {
    pub fn is_avoided(&self) -> bool {
        self.failures >= MOST_FAILURES
    }

    /// Notes that a check failed here, in code that was compiled at this time.
    pub fn blame(&mut self, compiled_at: u64, now: u64) {
        self.failures = self.failures.saturating_add((self.changed_at <= compiled_at).into());
        self.note_change(self.failures == MOST_FAILURES, now + 1);
    }

    pub fn note_change(&mut self, has_changed: bool, now: u64) {
        if has_changed {
            self.changed_at = now;
            self.failures = if self.is_avoided() { self.failures } else { 0 };
        }
    }

    pub fn arg(&self, place: usize) -> Type {
        self.args.get(place).copied().unwrap_or(Type::Any)
    }

    pub fn result(&self, place: usize) -> Type {
        self.results.get(place).copied().unwrap_or(Type::Any)
    }

    /// The types that decide the operation's [`Meaning`].
    pub fn subjects(&self, op: &Op) -> [Type; 2] {
        let is_right_instance = matches!((op, self.arg(1)), (Op::Binary(_) | Op::Update(_), Type::Instance(_)));
        [self.arg(subject(op)), if is_right_instance { self.arg(1) } else { Type::Never }]
    }

    fn see_args(&mut self, seen: impl ExactSizeIterator<Item = Type>) -> bool {
        self.args.resize(seen.len(), Type::Never);
        widen(&mut self.args, seen, &mut self.switches, Type::is_of_a_kind_with)
    }

    /// What a store is about to replace in a list, an instance or a cell.
    fn replaced(&self, instruction: &Instruction, registers: &[Value]) -> Option<Value> {
        let operand = |place: usize| instruction.args.get(place).map(|arg| arg.peek(registers));
        match (&instruction.op, operand(1)?, &self.meaning) {
            (Op::SetItem { .. }, Value::List(list), _) => {
                let &(Value::Int(index) | Value::NpInt(index)) = operand(2)? else { return None };
                list.get(from_either_end(index as isize, list.len())?)
            }
            (Op::SetAttribute(_), Value::Instance(instance), &Meaning::Field(place)) => Some(instance.field(place)),
            (Op::StoreCell, Value::Cell(cell), _) => cell.get().bound(),
            _ => None,
        }
    }

    /// Notes what an operation is about to meet.
    pub fn before(&mut self, plan: &Plan, instruction: &Instruction, registers: &[Value], now: u64) {
        let values = || instruction.args.iter().map(|arg| arg.peek(registers));
        let subjects_before = self.subjects(&instruction.op);
        let mut has_changed = self.count == 0;
        self.count = self.count.saturating_add(1);
        has_changed |= match &instruction.op {
            Op::Head(number) => {
                let mut latest = std::mem::take(&mut self.latest);
                latest.clear();
                latest.extend(plan.loops[*number].names.iter().map(|(name, _)| name.type_in(registers)));
                let has_changed = self.see_args(latest.iter().copied());
                self.latest = latest;
                has_changed
            }
            Op::LoadGlobal(variable) => self.see_args([Type::of(&variable.get())].into_iter()),
            Op::Tree | Op::Clear => false,
            _ => self.see_args(values().map(Type::of)),
        };
        if let Op::Item(_) | Op::SetItem { .. } = instruction.op {
            let is_negative =
                |key: &Value| key.as_scalar().map_or(key.as_int(), |key| Some(key.get())).is_some_and(|key| key < 0);
            let keys = values().skip(if matches!(instruction.op, Op::Item(_)) { 1 } else { 2 });
            let is_new = !self.has_negative_index && keys.into_iter().any(is_negative);
            self.has_negative_index |= is_new;
            has_changed |= is_new;
        }
        if !self.replaces_owner
            && self.replaced(instruction, registers).is_some_and(|old| old.is_counted() || old.is_unbound())
        {
            (self.replaces_owner, has_changed) = (true, true);
        }
        if self.subjects(&instruction.op) != subjects_before {
            self.meaning = Meaning::NotLearnt;
        }
        self.note_change(has_changed, now);
    }

    /// Notes what it gave.
    pub fn after(&mut self, instruction: &Instruction, value: &Value, registers: &[Value], now: u64) {
        let more = match (&instruction.op, value) {
            (Op::Next { .. }, Value::Unbound) => return,
            (Op::Next { .. }, Value::Tuple(halves)) if instruction.args.len() > cursor::SIZE => {
                &halves[..halves.len().min(2)]
            }
            _ => &registers[instruction.writes.clone()],
        };
        self.results.resize(self.results.len().max(1 + more.len()), Type::Never);
        let is_alike: fn(Type, Type) -> bool = match instruction.op {
            // The halves of a pair cannot be mixed numbers in native code.
            Op::Next { .. } if !more.is_empty() => |a, b| a.is_of_a_kind_with(b) || (a.is_number() && b.is_number()),
            _ => Type::is_of_a_kind_with,
        };
        let has_changed =
            widen(&mut self.results, [value].into_iter().chain(more).map(Type::of), &mut self.switches, is_alike);
        self.note_change(has_changed, now);
    }
}

/// What an operation on `subject`, which has just given `value`, comes down to. This runs no code of a script's.
pub fn meaning(vm: &Vm, instruction: &Instruction, subject: &Value, value: &Value, registers: &[Value]) -> Meaning {
    let found = match (&instruction.op, subject) {
        (Op::LoadGlobal(variable), _) if variable.get().is_unbound() => Some(Meaning::Predefined(value.copy())),
        (Op::Attribute(name) | Op::Lookup(name), Value::Module(module)) => {
            let variable = module.cells().find(|(known, variable)| known == name && variable.get().is(value));
            variable.map(|(_, variable)| Meaning::Variable { variable, _module: Rc::downgrade(module) })
        }
        (Op::Attribute(name) | Op::SetAttribute(name), Value::Instance(instance)) => {
            let is_stored = matches!(instruction.op, Op::SetAttribute(_));
            let field = AttributeCache::new(name.clone()).plain_field(vm, &instance.class, is_stored);
            field.ok().flatten().map(Meaning::Field)
        }
        (Op::Lookup(name), Value::Instance(instance))
            if !registers[instruction.writes.start].is_unbound()
                && instance.class.as_script().is_none_or(|class| class.place_of(name).is_none()) =>
        {
            Some(match value {
                Value::Function(method) => Meaning::Method(Rc::downgrade(method)),
                _ => Meaning::Predefined(value.copy()),
            })
        }
        _ => None,
    };
    found.unwrap_or(Meaning::Opaque)
}
