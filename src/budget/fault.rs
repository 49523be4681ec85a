//! The errors of the layers that know no script values.

/// Why a script was stopped. A script cannot catch any of these.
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

/// The exception class that a [`Fault`] becomes when a script catches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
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

impl From<Stop> for Fault {
    #[cold]
    fn from(stop: Stop) -> Self {
        let message = match stop {
            Stop::Interrupted => "the script was interrupted",
            Stop::Timeout => "the script ran out of time",
            Stop::Steps => "the script used up its steps",
            Stop::Memory => "the script reached its memory limit",
            Stop::OutputClosed => "the output was closed",
            Stop::HostPanic => "a function of the host panicked",
        };
        Self::new(Kind::Stop(stop), message.to_owned())
    }
}

/// Makes a [`Fault`]: `fault!(Value, "no axis {axis}")`.
macro_rules! fault {
    ($kind:ident, $($message:tt)+) => {
        $crate::budget::Fault::new($crate::budget::Kind::$kind, format!($($message)+))
    };
}

/// Returns a [`Fault`] from a function whose error type converts from one.
macro_rules! bail {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::budget::fault!($kind, $($message)+).into())
    };
}

/// Bails unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            $crate::budget::bail!($kind, $($message)+);
        }
    }};
}

pub(crate) use {bail, ensure, fault};
