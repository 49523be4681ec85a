//! Which registers of a plan may yet be read.

use super::plan::{Arg, Op, Plan, Register};

const BITS: usize = u64::BITS as usize;

pub struct Liveness {
    words: usize,
    /// For each instruction, a set of the registers that it or a later one may read before any writes them.
    read: Vec<u64>,
    /// The registers that may be read once the plan is left, which an exception can do anywhere.
    escaping: Vec<u64>,
}

fn has(set: &[u64], register: Register) -> bool {
    set[register / BITS] >> (register % BITS) & 1 == 1
}

fn add(set: &mut [u64], register: Register) {
    set[register / BITS] |= 1 << (register % BITS);
}

impl Liveness {
    pub fn of(plan: &Plan) -> Self {
        let words = plan.registers.div_ceil(BITS);
        let mut read = vec![0; words * (plan.code.len() + 1)];
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (at, instruction) in plan.code.iter().enumerate().rev() {
                let mut set = vec![0; words];
                let mut follow =
                    |next: usize| set.iter_mut().zip(&read[next * words..]).for_each(|(own, more)| *own |= more);
                instruction.op.may_go_on().then(|| follow(at + 1));
                instruction.op.target().map(follow);
                let is_clear = matches!(instruction.op, Op::Clear);
                let args = instruction.args.iter().filter_map(Arg::register);
                for written in instruction.out.into_iter().chain(instruction.writes.clone()).chain(args.clone()) {
                    set[written / BITS] &= !(1 << (written % BITS));
                }
                args.filter(|_| !is_clear).for_each(|register| add(&mut set, register));
                if let Some(handler) = plan.handler(at) {
                    set.iter_mut().zip(&read[handler * words..]).for_each(|(own, more)| *own |= more);
                }
                let known = &mut read[at * words..][..words];
                has_changed |= *known != set;
                known.copy_from_slice(&set);
            }
        }
        let mut escaping = vec![0; words];
        // The next run of a loop reads what its head does.
        let is_carried = |&slot: &Register| !plan.is_function && has(&read, slot);
        for slot in plan.escaping.iter().copied().chain((0..plan.slots).filter(is_carried)) {
            add(&mut escaping, slot);
        }
        Self { words, read, escaping }
    }

    /// Whether the plan may read the value that a register has before this instruction.
    pub fn is_read(&self, at: usize, register: Register) -> bool {
        has(&self.read[at * self.words..], register)
    }

    /// Whether anything may.
    pub fn is_live(&self, at: usize, register: Register) -> bool {
        self.is_read(at, register) || has(&self.escaping, register)
    }
}
