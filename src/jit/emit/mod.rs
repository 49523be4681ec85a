//! Compiles what a trial has run of a loop or a function, for the types that it met.
//!
//! Each operation first makes all its checks, and only then has an effect. A rule that does not apply gives `None`
//! before any effect, and the operation becomes a call of its node.

mod arithmetic;
mod asm;
mod backend;
mod boxes;
mod builtins;
mod calls;
mod containers;
mod elements;
mod exits;
mod folds;
mod homes;
mod instances;
mod iteration;
mod loops;
mod merge;
mod nodes;
mod state;
mod vectors;
mod views;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

pub use backend::Backend;
pub use builtins::has_rule;

use self::asm::{Asm, Block, V};
use self::loops::{Header, Hints};
use self::state::{Home, Slot, State, Val};
use super::Refusal;
use super::native::{Inlined, Tables, Version};
use super::plan::{Arg, Instruction, Op, Plan};
use super::profile::{Feedback, Meaning, Profile};
use super::trial::{Context, Trial};
use super::types::Type;
use super::worth;
use crate::runtime::Site;
use crate::runtime::anatomy::Anatomy;
use crate::syntax::operator::BinaryOp;

/// Cranelift cannot be stopped half-way, and takes about a tenth of a second on this many instructions.
const MOST_INSTRUCTIONS: usize = 60_000;
const MOST_PASSES: usize = 12;

/// The end of a block that has yet to jump.
struct Edge {
    block: Block,
    state: State,
}

/// A plan that is being compiled: the code's own, or a callee's inside it.
struct Activation {
    plan: Rc<Plan>,
    profile: Rc<Profile>,
    /// Its first register, counted from the code's own first.
    base: usize,
    at: usize,
    /// A jump out of this leaves the code.
    code: Range<usize>,
    call: Option<Inlined>,
    /// By the place that they lead to. A callee's returns lead to the end of its plan.
    edges: BTreeMap<usize, Vec<Edge>>,
    headers: BTreeMap<usize, Header>,
    /// The heads of the loops whose first turns are compiled apart.
    peeled: BTreeSet<usize>,
    /// The head to go back to, after such a turn.
    again: Option<usize>,
}

/// The operation that is being compiled.
#[derive(Clone, Copy)]
struct Task<'t> {
    instruction: &'t Instruction,
    seen: &'t Feedback,
}

struct Emitter<'a> {
    asm: &'a Asm,
    trial: Trial<'a>,
    anatomy: &'a Anatomy,
    backend: &'a Backend,
    /// The code's parameters.
    run: V,
    vm: V,
    registers: V,
    /// The address of the scratch's words.
    words: usize,
    frames: Vec<Activation>,
    state: State,
    /// Whether the current block can be reached, and has not ended.
    is_open: bool,
    /// Those that the current operation has counted.
    steps: u32,
    objects: usize,
    strips: usize,
    has_nodes: bool,
    tables: Tables,
    hints: &'a mut Hints,
    /// A limit that was passed, which spoils the code.
    refusal: Option<Refusal>,
    /// The time that it would have saved the trials.
    saved: i64,
    remarks: Vec<(Site, String)>,
    /// The loops and functions that are inside the code, each with whether it is a function.
    covered: Vec<(Site, bool)>,
}

/// Compiles the loop with this number.
pub fn compile(trial: Trial, context: Context, number: usize, must_pay: bool) -> Result<Version, Refusal> {
    let Trial { vm, jit, .. } = trial;
    jit.check()?;
    let backend = Backend::of(trial)?;
    let plan = context.profile.plan.upgrade().ok_or(Refusal::Unsupported)?;
    let mut hints = Hints::default();
    for _ in 0..MOST_PASSES {
        let (asm, [run, vm_address, registers]) = Asm::new(backend.convention(), true, backend.convention());
        let known_hints = hints.count();
        let mut emitter = Emitter {
            asm: &asm,
            trial,
            anatomy: &backend.anatomy,
            backend,
            run,
            vm: vm_address,
            registers,
            words: jit.scratch.words_address(vm)?,
            frames: vec![Activation::new(&plan, context.profile, 0, plan.loops[number].code.clone(), None)],
            state: State::default(),
            is_open: true,
            steps: 0,
            objects: 0,
            strips: 0,
            has_nodes: false,
            covered: Vec::new(),
            tables: Tables::default(),
            hints: &mut hints,
            refusal: None,
            saved: 0,
            remarks: Vec::new(),
        };
        emitter.enter();
        emitter.frame_code();
        let Emitter { tables, refusal, saved, remarks, covered, .. } = emitter;
        refusal.map_or(Ok(()), Err)?;
        if must_pay && saved <= 0 {
            return Err(Refusal::MostlyLibrary);
        }
        // A loop's head has promised what its body does not keep, so the next pass promises less.
        if hints.count() == known_hints {
            let version = backend.finish(trial, asm.finish(), tables)?;
            let (is_function, earlier) =
                (plan.is_function && number == 0, context.profile.anchors[number].compilations.get());
            let site = if number == 0 { &trial.kernel.site } else { &plan.code[plan.loops[number].code.start].site };
            jit.log.compiled(site, is_function, earlier, remarks, covered);
            return Ok(version);
        }
    }
    Err(Refusal::TooIntricate)
}

impl Activation {
    fn new(plan: &Rc<Plan>, profile: &Rc<Profile>, base: usize, code: Range<usize>, call: Option<Inlined>) -> Self {
        let (plan, profile) = (Rc::clone(plan), Rc::clone(profile));
        Self {
            plan,
            profile,
            base,
            at: code.start,
            code,
            call,
            edges: BTreeMap::new(),
            headers: BTreeMap::new(),
            peeled: BTreeSet::new(),
            again: None,
        }
    }
}

impl Emitter<'_> {
    fn frame(&self) -> &Activation {
        &self.frames[self.frames.len() - 1]
    }

    fn frame_mut(&mut self) -> &mut Activation {
        let last = self.frames.len() - 1;
        &mut self.frames[last]
    }

    fn home(&self, register: usize) -> Home {
        Home::Register(self.frame().base + register)
    }

    /// Whether the code is that of a whole function, which returns by itself.
    fn is_function(&self) -> bool {
        self.frames[0].plan.is_function && self.frames[0].code.start == 0
    }

    fn enter(&mut self) {
        let (plan, at) = (Rc::clone(&self.frame().plan), self.frame().at);
        for register in 0..plan.registers {
            let is_in_use = register < plan.slots || plan.liveness().is_live(at, register);
            self.state.set(Home::Register(register), Slot::unknown(is_in_use));
        }
        if self.is_function() {
            self.unbind_locals();
        }
    }

    fn unbind_locals(&mut self) {
        for slot in self.frame().plan.unbound.clone() {
            self.state.set(self.home(slot), Slot { val: Val::Only(Type::Unbound), is_stored: false, may_own: false });
        }
    }

    /// Forgets the values that nothing will read.
    fn prune(&mut self) {
        let Activation { plan, base, at, .. } = self.frame();
        let is_dead = |home, slot: Slot| match home {
            Home::Register(register) if slot.val != Val::Unknown && register >= *base => {
                *at < plan.code.len() && !plan.liveness().is_live(*at, register - base)
            }
            _ => false,
        };
        for home in self.state.homes(is_dead) {
            self.state.forget(home);
        }
    }

    fn frame_code(&mut self) {
        let Activation { plan, profile, code, .. } = self.frame();
        let (plan, profile) = (Rc::clone(plan), Rc::clone(profile));
        let mut left = code.clone();
        while let Some(at) = {
            left.start = self.frame_mut().again.take().unwrap_or(left.start);
            left.next()
        } {
            self.frame_mut().at = at;
            self.steps = 0;
            self.merge_edges();
            if self.asm.size() > MOST_INSTRUCTIONS {
                self.refusal = Some(Refusal::TooLarge);
            }
            if !self.is_open || self.refusal.is_some() {
                continue;
            }
            self.prune();
            let seen = profile.feedback[at].borrow().clone();
            if seen.count == 0 {
                self.leave();
                continue;
            }
            if !matches!(seen.meaning, Meaning::NotLearnt | Meaning::Opaque | Meaning::Field(_)) {
                self.tables.kept.push(Rc::new(seen.meaning.clone()));
            }
            let task = Task { instruction: &plan.code[at], seen: &seen };
            if let Op::Head(number) = task.instruction.op {
                self.covered.push((task.instruction.site.clone(), plan.is_function && number == 0));
            }
            let is_native = self.control(task).is_some() || (!seen.is_avoided() && self.operation(task).is_some());
            if !is_native {
                self.through_node(task);
            }
            self.saved += worth::outcome(task.instruction, &seen, is_native);
            self.remarks.extend(self.trial.jit.log.remark(task.instruction, &seen, is_native));
        }
    }

    /// The operations that have no node to fall back on.
    fn control(&mut self, task: Task) -> Option<()> {
        match task.instruction.op {
            Op::Head(0) if self.frame().plan.is_function => {}
            Op::Head(number) => self.head(task, number),
            Op::Jump(to) => self.jump(to),
            Op::Step { .. } => self.count_step(),
            Op::Leave(_) => self.leave(),
            Op::Return => self.give_back(task),
            Op::Clear => self.spend(task),
            _ => return None,
        }
        Some(())
    }

    fn operation(&mut self, task: Task) -> Option<()> {
        let value = match &task.instruction.op {
            _ if let Meaning::Callee(callee) = &task.seen.meaning => return self.call_function(task, callee),
            &Op::Branch { when, to } => {
                let truth = self.truth(task, 0)?;
                self.spend(task);
                self.fork(task, if when { truth } else { self.asm.not(truth) }, to);
                return Some(());
            }
            Op::Copy => return self.copy(task, 0, self.out(task)),
            Op::LoadGlobal(variable) => return self.load_global(task, variable),
            Op::StoreGlobal(variable) => return self.copy(task, 0, homes::of_global(variable)),
            Op::LoadCell => return self.load_cell(task),
            Op::StoreCell => return self.store_cell(task),
            Op::Attribute(name) => return self.attribute(task, name),
            Op::SetAttribute(_) => return self.set_attribute(task),
            Op::Item(subscript) => return self.item(task, subscript),
            Op::SetItem { subscript, follows_update } => return self.set_item(task, subscript, *follows_update),
            &Op::Unpack { is_free } => return self.unpack(task, is_free),
            Op::Lookup(_) => return self.lookup(task),
            Op::Call { keywords, .. } if keywords.is_empty() => return self.call_builtin(task),
            &Op::Start { is_call } => return self.start(task, is_call),
            &Op::Next { done, spares_tuple } => return self.next(task, done, spares_tuple),
            Op::Collect => return self.push(task, 0, 1).map(|()| self.spend(task)),
            &(Op::Binary(op) | Op::Update(op))
                if (self.is_mixed(task, 0) || self.is_mixed(task, 1)) && self.on_mixed(task, op).is_some() =>
            {
                return Some(());
            }
            &Op::Binary(op) => self.binary(task, op)?,
            Op::Accumulate => self.binary(task, BinaryOp::Add)?,
            &Op::Update(op) => self.update(task, op)?,
            &Op::Unary(op) => self.unary(task, op, 0)?,
            &Op::Relate { relation, as_truth } => self.relate(task, relation, as_truth)?,
            Op::Tuple | Op::List => self.display(task)?,
            _ => return None,
        };
        self.finish(task, value);
        Some(())
    }

    /// Where the operation's value goes. That of one whose value only decides a jump goes to the spare register.
    fn out(&self, task: Task) -> Home {
        self.home(task.instruction.out.unwrap_or(self.frame().plan.spare()))
    }

    fn finish(&mut self, task: Task, value: Val) {
        self.put(self.out(task), value);
        self.spend(task);
    }

    /// Empties the registers that the operation spends.
    fn spend(&mut self, task: Task) {
        let spent = task
            .instruction
            .args
            .iter()
            .filter_map(|arg| if let &Arg::Spent(register) = arg { Some(register) } else { None });
        self.empty(&spent.map(|register| self.home(register)).collect::<Vec<_>>());
    }
}
