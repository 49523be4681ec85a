//! What `--explain-jit` tells.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use super::Refusal;
use super::plan::{Instruction, Op};
use super::profile::Feedback;
use super::types::Type;
use crate::runtime::Site;

/// A script that makes regions without end must not fill memory with notes.
const MOST_NOTES: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Verdicts,
    /// Also each operation, with its types.
    Operations,
}

/// What became of one region.
pub struct Note {
    pub site: Site,
    pub verdict: String,
    /// Places inside it, and what there is to say of each.
    pub remarks: Vec<(Site, String)>,
    weight: Weight,
}

/// A note gives way only to one that weighs as much.
#[derive(PartialEq, PartialOrd)]
enum Weight {
    Refusal,
    InOther,
    OwnCode,
}

#[derive(Default)]
pub struct Log {
    pub detail: Cell<Option<Detail>>,
    notes: RefCell<BTreeMap<(usize, u32, bool), Note>>,
}

impl Refusal {
    fn reason(self) -> &'static str {
        match self {
            Self::Yields => "it yields, and not straight to `sum`, `any`, `all`, `min` or `max`",
            Self::InClassBody => "it is in the body of a class",
            Self::TooLarge => "it is too large",
            Self::TooIntricate => "its types are too tangled",
            Self::LeavesTooOften => "it keeps leaving native code, as for errors or for integers beyond 64 bits",
            Self::NoMemory => "too little memory is left",
            Self::NoExecutableMemory => "the system refuses executable memory",
            Self::Unsupported => "there is no compiler for this machine",
            Self::MostlyLibrary => "most of its work is on values that native code is no quicker on",
            Self::MostlyInnerLoops => "most of its work is in inner loops or calls",
            Self::TooShort => "each run is too short to repay entering native code",
            Self::TooFewTurns => "it has not run long enough to repay compiling",
            Self::Unstable => "its types keep changing",
        }
    }
}

fn noun(site: &Site, is_function: bool) -> String {
    match &site.routine.function {
        Some(name) if is_function => format!("function `{name}`"),
        _ => "loop".to_owned(),
    }
}

impl Log {
    pub fn take(&self) -> Vec<Note> {
        let mut notes: Vec<Note> = self.notes.take().into_values().collect();
        notes.sort_by(|a, b| {
            let [a, b] = [a, b].map(|note| (note.site.routine.source.name(), note.site.span.start));
            a.cmp(&b)
        });
        notes
    }

    fn keep(&self, is_function: bool, note: Note) {
        let mut notes = self.notes.borrow_mut();
        let key = (Arc::as_ptr(&note.site.routine.source).addr(), note.site.span.start, is_function);
        let is_news = notes.get(&key).map_or(notes.len() < MOST_NOTES, |known| known.weight <= note.weight);
        if is_news && !note.site.routine.is_library {
            notes.insert(key, note);
        }
    }

    pub(super) fn refusal(
        &self,
        site: impl FnOnce() -> Site,
        is_function: bool,
        refusal: Refusal,
        remarks: Vec<(Site, String)>,
    ) {
        if self.detail.get().is_some() {
            let site = site();
            let verdict = format!("{} not compiled: {}", noun(&site, is_function), refusal.reason());
            let is_withdrawal = matches!(refusal, Refusal::Unstable | Refusal::LeavesTooOften);
            let weight = if is_withdrawal { Weight::OwnCode } else { Weight::Refusal };
            self.keep(is_function, Note { site, verdict, remarks, weight });
        }
    }

    /// What there is to say of an operation that has been compiled, to native code or else to a call of its node.
    pub(super) fn remark(
        &self,
        instruction: &Instruction,
        feedback: &Feedback,
        is_native: bool,
    ) -> Option<(Site, String)> {
        let detail = self.detail.get().filter(|_| !instruction.site.routine.is_library)?;
        let is_bookkeeping = matches!(instruction.op, Op::Head(_) | Op::Jump(_) | Op::Clear | Op::Copy);
        if is_native && (detail == Detail::Verdicts || is_bookkeeping) {
            return None;
        }
        let args: Vec<String> =
            feedback.args.iter().filter(|seen| **seen != Type::Unbound).map(ToString::to_string).collect();
        let result = instruction.out.map(|_| format!(" -> {}", feedback.result(0))).unwrap_or_default();
        let how = if is_native { "native" } else { "on the tree" };
        let remark = format!("{} ({}){result}, {how}", instruction.op.name(), args.join(", "));
        Some((instruction.site.clone(), remark))
    }

    /// `covered` has the loops and the functions that are inside the code, each with whether it is a function.
    pub(super) fn compiled(
        &self,
        site: &Site,
        is_function: bool,
        version: u32,
        remarks: Vec<(Site, String)>,
        covered: Vec<(Site, bool)>,
    ) {
        if self.detail.get().is_none() {
            return;
        }
        let (line, _) = site.routine.source.position(site.span);
        for (inner, is_inner_function) in covered {
            let verdict = format!(
                "{} compiled into the {} at line {line}",
                noun(&inner, is_inner_function),
                noun(site, is_function)
            );
            self.keep(is_inner_function, Note { site: inner, verdict, remarks: Vec::new(), weight: Weight::InOther });
        }
        let again = if version > 0 {
            format!(" {} times, as it met new types or branches", version + 1)
        } else {
            String::new()
        };
        let verdict = format!("{} compiled{again}", noun(site, is_function));
        self.keep(is_function, Note { site: site.clone(), verdict, remarks, weight: Weight::OwnCode });
    }
}
