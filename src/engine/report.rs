//! Turns an uncaught exception into an [`Error`]: short, and free of control characters.

use std::rc::Rc;
use std::sync::Arc;

use super::error::{Details, Error, ErrorKind, Excerpt, Frame};
use crate::budget::Stop;
use crate::runtime::{self, Instance, Site, Type, Value, Vm, types};
use crate::{eval, ops};

const LONGEST_MESSAGE: usize = 1500;
const LONGEST_CAUSE: usize = 200;
const LONGEST_FILE_NAME: usize = 400;
/// Characters of a caller's line that its note shows.
const LONGEST_CALL: usize = 80;
/// Characters of a long line that are shown on each side of the culprit's start.
const CONTEXT: usize = 100;
/// Of a longer chain, only this many calls at each end are listed.
const CALLS_AT_EACH_END: usize = 5;
const MOST_CAUSES: usize = 3;
const MOST_FRAMES: usize = 1000;

pub static EXCEPTION_KINDS: [(&Type, ErrorKind); 15] = [
    (&types::SYNTAX_ERROR, ErrorKind::Syntax),
    (&types::NAME_ERROR, ErrorKind::Name),
    (&types::ATTRIBUTE_ERROR, ErrorKind::Attribute),
    (&types::TYPE_ERROR, ErrorKind::Type),
    (&types::VALUE_ERROR, ErrorKind::Value),
    (&types::INDEX_ERROR, ErrorKind::Index),
    (&types::KEY_ERROR, ErrorKind::Key),
    (&types::ARITHMETIC_ERROR, ErrorKind::Arithmetic),
    (&types::ASSERTION_ERROR, ErrorKind::Assertion),
    (&types::IMPORT_ERROR, ErrorKind::Import),
    (&types::RECURSION_ERROR, ErrorKind::Recursion),
    (&types::MEMORY_ERROR, ErrorKind::Memory),
    (&types::PERMISSION_ERROR, ErrorKind::Permission),
    (&types::OS_ERROR, ErrorKind::Io),
    (&types::SYSTEM_EXIT, ErrorKind::Exit),
];

pub static STOP_KINDS: [(Stop, ErrorKind); 5] = [
    (Stop::Interrupted, ErrorKind::Interrupted),
    (Stop::Timeout, ErrorKind::Timeout),
    (Stop::Steps, ErrorKind::StepLimit),
    (Stop::Memory, ErrorKind::MemoryLimit),
    (Stop::HostPanic, ErrorKind::HostPanic),
];

pub fn internal_error() -> Error {
    let message = "Arr has a bug here; please report the script that shows it";
    Error(Box::new(Details::new(ErrorKind::Internal, "InternalError".to_owned(), message.to_owned())))
}

fn kind_of(vm: &Vm, error: &runtime::Error) -> ErrorKind {
    match error.stop() {
        Some(Stop::OutputClosed) => ErrorKind::Io,
        Some(stop) => STOP_KINDS.iter().find(|(own, _)| *own == stop).map_or(ErrorKind::Internal, |&(_, kind)| kind),
        None if error.is(&types::KEYBOARD_INTERRUPT) && vm.budget.interrupt().was_caught() => ErrorKind::Interrupted,
        None => {
            EXCEPTION_KINDS.iter().find(|(class, _)| error.is(class)).map_or(ErrorKind::Exception, |&(_, kind)| kind)
        }
    }
}

pub fn describe(vm: &Vm, error: runtime::Error) -> Error {
    let mut error = eval::admit_ctrl_c(vm, error);
    let kind = kind_of(vm, &error);
    let class = error.class().map_or_else(|| format!("{kind:?}"), |class| as_text(class.name(), CONTEXT));
    let message = as_text(error.plain_message().unwrap_or_default(), LONGEST_MESSAGE);
    let mut details = Details::new(kind, class, message);
    locate(&mut details, error.trace());
    details.quiet_status = (error.stop() == Some(Stop::OutputClosed)).then_some(1);
    if error.has_object()
        && let Ok(exception) = error.exception(vm)
    {
        if kind == ErrorKind::Exit {
            details.quiet_status = exit_status(&exception);
        }
        for cause in std::iter::successors(cause_of(&exception), |cause| cause_of(cause)).take(MOST_CAUSES) {
            let cause = Details::new(kind, cause.class.name().to_owned(), message_of(vm, cause));
            details.notes.push(format!("caused by {}", as_text(&Error(Box::new(cause)).to_string(), LONGEST_CAUSE)));
        }
        details.message = message_of(vm, exception);
    }
    // Making the message may have run the script's code into a limit.
    if let (None, Err(stop)) = (error.stop(), vm.budget.verdict()) {
        return describe(vm, stop.into());
    }
    details.help = error.help().map(|help| as_text(help, LONGEST_MESSAGE));
    Error(Box::new(details))
}

/// Fills in where an error happened, and the calls that led there.
fn locate(details: &mut Details, trace: &[Site]) {
    let sites: Vec<&Site> = trace.iter().filter(|site| !site.routine.is_library).collect();
    let Some((first, calls)) = sites.split_first() else { return };
    details.excerpt = Some(excerpt(first));
    details.notes = call_notes(calls);
    details.frames = frames(&sites);
    details.unparsed = (details.kind == ErrorKind::Syntax).then(|| (Arc::clone(&first.routine.source), first.span));
}

fn frames(sites: &[&Site]) -> Vec<Frame> {
    let (inner, later) = sites.split_at(sites.len().min(MOST_FRAMES / 2));
    let outer = &later[later.len().saturating_sub(MOST_FRAMES / 2)..];
    // Finding a line takes a pass over the source, and a recursion comes by the same few places again and again.
    let mut known = foldhash::HashMap::default();
    let find =
        |site: &&Site| known.entry((Rc::as_ptr(&site.routine), site.span.start)).or_insert_with(|| frame(site)).clone();
    inner.iter().chain(outer).map(find).collect()
}

fn frame(Site { routine, span }: &Site) -> Frame {
    let (line, column) = routine.source.position(*span);
    let function = routine.function.as_deref().map(|name| as_text(name, CONTEXT));
    Frame { file: as_text(routine.source.name(), LONGEST_FILE_NAME), line, column, function }
}

/// It is empty if the exception's `__str__` fails.
fn message_of(vm: &Vm, exception: Rc<Instance>) -> String {
    ops::str(vm, &Value::Instance(exception)).map(|message| as_text(&message, LONGEST_MESSAGE)).unwrap_or_default()
}

fn cause_of(exception: &Instance) -> Option<Rc<Instance>> {
    match exception.exception()?.borrow().cause.clone() {
        Value::Instance(cause) => Some(cause),
        _ => None,
    }
}

/// The status that `exit(code)` asks for. Any other argument is a message.
fn exit_status(exception: &Instance) -> Option<u8> {
    match exception.args().first() {
        None | Some(Value::None) => Some(0),
        Some(Value::NpInt(code)) => Some(*code as u8),
        Some(code) => code.as_int().map(|code| code as u8),
    }
}

/// Cuts `text` short, and replaces what a terminal would take as a command.
pub(super) fn as_text(text: &str, longest: usize) -> String {
    let harmless = |c: char| if c.is_control() && c != '\n' && c != '\t' { char::REPLACEMENT_CHARACTER } else { c };
    let mut shown: String = text.chars().take(longest).map(harmless).collect();
    if text.chars().nth(longest).is_some() {
        shown.push('…');
    }
    shown
}

fn excerpt(site: &Site) -> Excerpt {
    let Site { routine, span } = site;
    let text = routine.source.text();
    let (before, after) = text.split_at(text.floor_char_boundary(span.start as usize));
    let reversed = |text: &str| text.chars().rev().collect::<String>();
    let before = before.rsplit('\n').next().unwrap_or_default();
    // Reversed, so that a long line loses its start and keeps what is next to the culprit.
    let before = reversed(&as_text(&reversed(before), CONTEXT));
    let after = after.split('\n').next().unwrap_or_default();
    let culprit = as_text(&after[..after.floor_char_boundary(span.range().len())], CONTEXT);
    Excerpt {
        frame: frame(site),
        culprit: before.len()..before.len() + culprit.len().max(1),
        // The blank gives a culprit at the end of the line something to mark.
        text: before + &as_text(after, CONTEXT) + " ",
    }
}

/// A line for each call. Calls in a row from one place, as in a recursion, share one.
fn call_notes(calls: &[&Site]) -> Vec<String> {
    let note = |run: &[&Site]| {
        let Excerpt { frame: Frame { file, line, column, function }, text, .. } = excerpt(run[0]);
        let within = function.map(|function| format!(" in {function}")).unwrap_or_default();
        let repeats = if run.len() > 1 { format!(" ({} times)", run.len()) } else { String::new() };
        format!("called from {file}:{line}:{column}{within}{repeats}: {}", as_text(text.trim(), LONGEST_CALL))
    };
    let runs: Vec<_> = calls.chunk_by(|a, b| a.span == b.span && Rc::ptr_eq(&a.routine, &b.routine)).collect();
    if runs.len() <= 2 * CALLS_AT_EACH_END {
        return runs.into_iter().map(note).collect();
    }
    let inner = &runs[..CALLS_AT_EACH_END];
    let outer = &runs[runs.len() - CALLS_AT_EACH_END..];
    let gap = format!("... {} more places ...", runs.len() - 2 * CALLS_AT_EACH_END);
    inner.iter().map(|run| note(run)).chain([gap]).chain(outer.iter().map(|run| note(run))).collect()
}
