//! The error that a host gets. It holds no value, so it can go to any thread.

use std::fmt;
use std::sync::Arc;

use miette::{Diagnostic, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::Handle;
use crate::syntax::{Source, Span};

/// What a call into an engine gives.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. An exception counts as the first of these that its class derives from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// `SyntaxError`.
    Syntax,
    /// `NameError`.
    Name,
    /// `AttributeError`.
    Attribute,
    /// `TypeError`, and a value that does not convert to the Rust type that was asked for.
    Type,
    /// `ValueError`, which includes a shape mismatch, a bad axis and a failure in `linalg`.
    Value,
    /// `IndexError`.
    Index,
    /// `KeyError`.
    Key,
    /// Division by zero, or an overflow.
    Arithmetic,
    /// `AssertionError`.
    Assertion,
    /// `ImportError`.
    Import,
    /// `RecursionError`.
    Recursion,
    /// A size that cannot be allocated.
    Memory,
    /// A file that the engine or the process may not reach.
    Permission,
    /// Any other `OSError`.
    Io,
    /// The script called `exit`.
    Exit,
    /// An exception of any other class.
    Exception,
    /// An [`InterruptHandle`](crate::InterruptHandle) stopped the script.
    Interrupted,
    /// The call ran out of time.
    Timeout,
    /// The call used up its steps.
    StepLimit,
    /// The engine reached its memory limit.
    MemoryLimit,
    /// A bug in Arr.
    Internal,
    /// A function that the host gave to the engine panicked.
    HostPanic,
}

/// An exception that a script did not catch, or the reason why it was stopped.
///
/// `Display` gives the class and the message. As a [`Diagnostic`] it also has the line of source.
///
/// ```
/// let error = arrlang::Engine::new().eval::<()>("def half(x):\n    return x // 0\nhalf(1)").unwrap_err();
/// assert_eq!(error.class_name(), "ZeroDivisionError");
/// let places: Vec<_> = error.frames().iter().map(|frame| (frame.line, frame.function.as_deref())).collect();
/// assert_eq!(places, [(2, Some("half")), (3, None)]);
/// ```
#[derive(Clone)]
pub struct Error(pub(super) Box<Details>);

#[derive(Clone)]
pub(super) struct Details {
    pub kind: ErrorKind,
    pub class: String,
    pub message: String,
    pub frames: Vec<Frame>,
    pub help: Option<String>,
    pub excerpt: Option<Excerpt>,
    /// The calls that led there, innermost first, and then the exception's causes.
    pub notes: Vec<String>,
    /// For an ending that needs no report, the status that a process should exit with.
    pub quiet_status: Option<u8>,
    /// For a callback's error, the exception itself.
    pub original: Option<Handle>,
    /// For an error of syntax, where it is, so that another engine can show that too.
    pub unparsed: Option<(Arc<Source>, Span)>,
}

impl Details {
    pub fn new(kind: ErrorKind, class: String, message: String) -> Self {
        Self {
            kind,
            class,
            message,
            frames: Vec::new(),
            help: None,
            excerpt: None,
            notes: Vec::new(),
            quiet_status: None,
            original: None,
            unparsed: None,
        }
    }
}

/// A place in a script that an [`Error`] came from, or passed through.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The name of the script or module. Code given to `eval` is `<eval>`.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// The function, if the place is in one.
    pub function: Option<String>,
}

/// As much of one line of source as a report shows.
#[derive(Clone)]
pub(super) struct Excerpt {
    pub frame: Frame,
    pub text: String,
    /// The bytes of `text` that are marked.
    pub culprit: std::ops::Range<usize>,
}

impl Error {
    /// What went wrong. Tell errors apart by this, and not by their text.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The exception's own class, which may be a script's. For a script that was stopped, it is the name of the kind.
    pub fn class_name(&self) -> &str {
        &self.0.class
    }

    /// The message without the class. It is cut at about 1,500 characters, and has no control character but tabs and
    /// line ends.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it happened, and then each call that led there. Arr's library has no frames. Of more than 1,000, those in
    /// the middle are left out.
    pub fn frames(&self) -> &[Frame] {
        &self.0.frames
    }

    /// The status that the script gave to `exit`. A message counts as 1.
    pub fn exit_status(&self) -> Option<u8> {
        (self.kind() == ErrorKind::Exit).then(|| self.0.quiet_status.unwrap_or(1))
    }

    /// The name of the script or module in which it happened. Code given to `eval` is `<eval>`.
    pub fn file(&self) -> Option<&str> {
        self.frames().first().map(|frame| &*frame.file)
    }

    /// The line at which it happened, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.frames().first().map(|frame| frame.line)
    }

    /// The column at which it happened, in characters counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.frames().first().map(|frame| frame.column)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Details { class, message, .. } = &*self.0;
        if message.is_empty() { formatter.write_str(class) } else { write!(formatter, "{class}: {message}") }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{self}")?;
        if let Some(Excerpt { frame: Frame { file, line, column, .. }, text, .. }) = &self.0.excerpt {
            write!(formatter, "\n  at {file}:{line}:{column}: {}", text.trim())?;
        }
        for note in self.0.notes.iter().chain(&self.0.help) {
            write!(formatter, "\n  {note}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

impl Diagnostic for Error {
    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.0.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.0.excerpt.as_ref().map(|excerpt| excerpt as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let excerpt = self.0.excerpt.as_ref()?;
        let label = excerpt.frame.function.as_ref().map(|function| format!("in {function}"));
        Some(Box::new(std::iter::once(LabeledSpan::new_primary_with_span(label, excerpt.culprit.clone()))))
    }
}

impl SourceCode for Excerpt {
    fn read_span(
        &self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> std::result::Result<Box<dyn SpanContents<'_> + '_>, MietteError> {
        let whole = (0..self.text.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(
            self.frame.file.clone(),
            self.text.as_bytes(),
            whole,
            self.frame.line - 1,
            self.frame.column - 1,
            1,
        )))
    }
}
