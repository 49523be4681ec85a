//! Turns an uncaught exception into an [`Error`]: short, and free of control characters.

use super::error::{Details, Error, ErrorKind, Excerpt};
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

static KINDS: [(&Type, ErrorKind); 15] = [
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

pub fn internal_error() -> Error {
    let headline = "InternalError: Arr has a bug here; please report the script that shows it".to_owned();
    Error(Box::new(Details {
        kind: ErrorKind::Internal,
        headline,
        help: None,
        excerpt: None,
        notes: Vec::new(),
        quiet_status: None,
    }))
}

fn kind_of(vm: &Vm, error: &runtime::Error) -> ErrorKind {
    match error.stop() {
        Some(Stop::Interrupted) => ErrorKind::Interrupted,
        Some(Stop::Timeout) => ErrorKind::Timeout,
        Some(Stop::Steps) => ErrorKind::StepLimit,
        Some(Stop::Memory) => ErrorKind::MemoryLimit,
        Some(Stop::OutputClosed) => ErrorKind::Io,
        Some(Stop::HostPanic) => ErrorKind::HostPanic,
        None if error.is(&types::KEYBOARD_INTERRUPT) && vm.budget.interrupt().was_caught() => ErrorKind::Interrupted,
        None => KINDS.iter().find(|(class, _)| error.is(class)).map_or(ErrorKind::Exception, |&(_, kind)| kind),
    }
}

pub fn describe(vm: &Vm, error: runtime::Error) -> Error {
    let mut error = eval::admit_ctrl_c(vm, error);
    let kind = kind_of(vm, &error);
    let sites: Vec<&Site> = error.trace().iter().filter(|site| !site.routine.is_library).collect();
    let excerpt = sites.first().map(|site| excerpt(site));
    let mut notes = call_notes(sites.get(1..).unwrap_or_default());
    let mut quiet_status = (error.stop() == Some(Stop::OutputClosed)).then_some(1);
    let headline = match (error.plain_message().map(str::to_owned), error.class(), error.exception(vm)) {
        (Some(message), Some(class), _) => format!("{}: {message}", class.name()),
        (Some(message), None, _) => format!("{kind:?}: {message}"),
        (None, _, Ok(exception)) => {
            if kind == ErrorKind::Exit {
                quiet_status = exit_status(&exception);
            }
            for cause in std::iter::successors(cause_of(&exception), |cause| cause_of(cause)).take(MOST_CAUSES) {
                notes.push(format!("caused by {}", as_text(&headline(vm, cause), LONGEST_CAUSE)));
            }
            headline(vm, exception)
        }
        (None, ..) => format!("{kind:?}"),
    };
    // Making the message may have run the script's code into a limit.
    if let (None, Err(stop)) = (error.stop(), vm.budget.verdict()) {
        return describe(vm, stop.into());
    }
    let help = error.help().map(|help| as_text(help, LONGEST_MESSAGE));
    Error(Box::new(Details { kind, headline: as_text(&headline, LONGEST_MESSAGE), help, excerpt, notes, quiet_status }))
}

fn headline(vm: &Vm, exception: std::rc::Rc<Instance>) -> String {
    let class = exception.class.name().to_owned();
    match ops::str(vm, &Value::Instance(exception)) {
        Ok(message) if !message.is_empty() => format!("{class}: {}", as_text(&message, LONGEST_MESSAGE)),
        _ => class,
    }
}

fn cause_of(exception: &Instance) -> Option<std::rc::Rc<Instance>> {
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

fn excerpt(Site { routine, span }: &Site) -> Excerpt {
    let text = routine.source.text();
    let (line, column) = routine.source.position(*span);
    let (before, after) = text.split_at(text.floor_char_boundary(span.start as usize));
    let reversed = |text: &str| text.chars().rev().collect::<String>();
    let before = before.rsplit('\n').next().unwrap_or_default();
    // Reversed, so that a long line loses its start and keeps what is next to the culprit.
    let before = reversed(&as_text(&reversed(before), CONTEXT));
    let after = after.split('\n').next().unwrap_or_default();
    let culprit = as_text(&after[..after.floor_char_boundary(span.range().len())], CONTEXT);
    Excerpt {
        file: as_text(routine.source.name(), LONGEST_FILE_NAME),
        line,
        column,
        culprit: before.len()..before.len() + culprit.len().max(1),
        // The blank gives a culprit at the end of the line something to mark.
        text: before + &as_text(after, CONTEXT) + " ",
        function: routine.function.as_deref().map(|name| as_text(name, CONTEXT)),
    }
}

/// A line for each call. Calls in a row from one place, as in a recursion, share one.
fn call_notes(calls: &[&Site]) -> Vec<String> {
    let note = |run: &[&Site]| {
        let Excerpt { file, line, column, text, function, .. } = excerpt(run[0]);
        let within = function.map(|function| format!(" in {function}")).unwrap_or_default();
        let repeats = if run.len() > 1 { format!(" ({} times)", run.len()) } else { String::new() };
        format!("called from {file}:{line}:{column}{within}{repeats}: {}", as_text(text.trim(), LONGEST_CALL))
    };
    let runs: Vec<_> = calls.chunk_by(|a, b| a.span == b.span && std::rc::Rc::ptr_eq(&a.routine, &b.routine)).collect();
    if runs.len() <= 2 * CALLS_AT_EACH_END {
        return runs.into_iter().map(note).collect();
    }
    let inner = &runs[..CALLS_AT_EACH_END];
    let outer = &runs[runs.len() - CALLS_AT_EACH_END..];
    let gap = format!("... {} more places ...", runs.len() - 2 * CALLS_AT_EACH_END);
    inner.iter().map(|run| note(run)).chain([gap]).chain(outer.iter().map(|run| note(run))).collect()
}
