//! The error that a host gets. It holds only text, so it can go to any thread.

use std::fmt;

use miette::{Diagnostic, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong. An exception counts as the first of these that its class derives from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    Syntax,
    Name,
    Attribute,
    /// Also a value that does not convert to the Rust type that was asked for.
    Type,
    /// Also a shape mismatch, a bad axis and a failure in `linalg`.
    Value,
    Index,
    Key,
    /// Division by zero, or an overflow.
    Arithmetic,
    Assertion,
    Import,
    Recursion,
    /// A size that cannot be allocated.
    Memory,
    /// A file that the engine or the process may not reach.
    Permission,
    Io,
    /// The script called `exit`.
    Exit,
    /// An exception of any other class.
    Exception,
    Interrupted,
    Timeout,
    StepLimit,
    MemoryLimit,
    /// A bug in Arr.
    Internal,
    /// A function that the host gave to the engine panicked.
    HostPanic,
}

/// An exception that a script did not catch, or the reason why it was stopped.
///
/// `Display` gives the class and the message. As a [`Diagnostic`] it also has the line of source.
#[derive(Clone)]
pub struct Error(pub(super) Box<Details>);

#[derive(Clone)]
pub(super) struct Details {
    pub kind: ErrorKind,
    /// The class and the message.
    pub headline: String,
    pub help: Option<String>,
    pub excerpt: Option<Excerpt>,
    /// The calls that led there, innermost first, and then the exception's causes.
    pub notes: Vec<String>,
    /// For an ending that needs no report, the status that a process should exit with.
    pub quiet_status: Option<u8>,
}

/// As much of one line of source as a report shows.
#[derive(Clone)]
pub(super) struct Excerpt {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub text: String,
    /// The bytes of `text` that are marked.
    pub culprit: std::ops::Range<usize>,
    pub function: Option<String>,
}

impl Error {
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The status that the script gave to `exit`. A message counts as 1.
    pub fn exit_status(&self) -> Option<u8> {
        (self.kind() == ErrorKind::Exit).then(|| self.0.quiet_status.unwrap_or(1))
    }

    /// The name of the script or module in which it happened. Code given to `eval` is `<eval>`.
    pub fn file(&self) -> Option<&str> {
        self.0.excerpt.as_ref().map(|excerpt| &*excerpt.file)
    }

    /// The line at which it happened, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.excerpt.as_ref().map(|excerpt| excerpt.line)
    }

    /// The column at which it happened, in characters counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.excerpt.as_ref().map(|excerpt| excerpt.column)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.headline)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{self}")?;
        if let Some(Excerpt { file, line, column, text, .. }) = &self.0.excerpt {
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
        let label = excerpt.function.as_ref().map(|function| format!("in {function}"));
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
            self.file.clone(),
            self.text.as_bytes(),
            whole,
            self.line - 1,
            self.column - 1,
            1,
        )))
    }
}
