//! The errors of the layers that know no script values.

use std::fmt::{self, Write};

/// A message quotes this many bytes of any one text.
const LONGEST_QUOTE: usize = 1500;
const LONGEST_MESSAGE: usize = 4000;

/// Why a script was stopped. A script cannot catch any of these, but for a first Ctrl-C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Interrupted,
    Timeout,
    Steps,
    Memory,
    /// Nobody reads the script's output any more.
    OutputClosed,
    /// A function of the host's panicked.
    HostPanic,
}

/// Why a [`Fault`] arose. Most kinds are the exception class that it becomes when a script catches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A `TypeError` for arguments that do not fit their function, whatever their values.
    Arguments,
    Assertion,
    Attribute,
    Axis,
    Import,
    Index,
    LinAlg,
    Memory,
    ModuleNotFound,
    Name,
    /// A `TypeError` for an operation that cannot take a traced value.
    NoDerivative,
    NotImplemented,
    Overflow,
    Permission,
    Recursion,
    /// A `RuntimeError` for a dict or a set that changed size while it was being iterated.
    Resized,
    Runtime,
    Type,
    /// The answer depends on elements that a shape-only array does not have.
    Unknown,
    UnboundLocal,
    Value,
    ZeroDivision,
    Stop(Stop),
}

/// An error and its message. It is boxed to keep results small.
#[derive(Debug)]
pub struct Fault(Box<(Kind, String)>);

pub type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    #[cold]
    pub fn new(kind: Kind, message: String) -> Self {
        Self(Box::new((kind, message)))
    }

    pub fn into_parts(self) -> (Kind, String) {
        *self.0
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Interrupted => "the script was interrupted",
            Self::Timeout => "the script ran out of time",
            Self::Steps => "the script used up its steps",
            Self::Memory => "the script reached its memory limit",
            Self::OutputClosed => "the output was closed",
            Self::HostPanic => "a function of the host panicked",
        })
    }
}

/// So that a stop can pass through readers and writers, inside an `io::Error`.
impl std::error::Error for Stop {}

impl From<Stop> for Fault {
    #[cold]
    fn from(stop: Stop) -> Self {
        Self::new(Kind::Stop(stop), stop.to_string())
    }
}

/// `format!` for a message, which stays short whatever it quotes.
#[cold]
pub fn brief(message: fmt::Arguments) -> String {
    struct Brief(String);

    impl Write for Brief {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            let kept = piece.floor_char_boundary(LONGEST_QUOTE);
            self.0.push_str(&piece[..kept]);
            let is_full = self.0.len() >= LONGEST_MESSAGE;
            if is_full || kept < piece.len() {
                self.0.push('…');
            }
            if is_full { Err(fmt::Error) } else { Ok(()) }
        }
    }

    let mut text = Brief(String::new());
    // The only error is the one that ends a message that is full.
    let _ = text.write_fmt(message);
    text.0
}

/// Makes a [`Fault`]: `fault!(Value, "no axis {axis}")`.
#[macro_export]
macro_rules! fault {
    ($kind:ident, $($message:tt)+) => {
        $crate::budget::Fault::new($crate::budget::Kind::$kind, $crate::budget::brief(format_args!($($message)+)))
    };
}

/// Returns a [`Fault`] from a function whose error type converts from one.
#[macro_export]
macro_rules! bail {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::budget::fault!($kind, $($message)+).into())
    };
}

/// Bails unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            $crate::budget::bail!($kind, $($message)+);
        }
    }};
}

pub use {bail, ensure, fault};
