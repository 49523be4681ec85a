//! What the values that pass through one place have in common.

use std::fmt;
use std::rc::Rc;

use crate::array::{Array, DType};
use crate::kernels::ufuncs::Ufunc;
use crate::runtime::anatomy::{handle, tag};
use crate::runtime::{self, Builtin, ClassRef, Special, Value};

/// An array of up to this many elements can live in the processor's registers.
pub const MOST_IN_REGISTERS: usize = 16;
/// A vector of up to this many can live in a strip of scratch memory.
pub const MOST_IN_STRIP: usize = 512;

/// Whose numbers they are. `bool`, `int` and `float` mostly behave as their NumPy twins do, and often mix with them.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Maker {
    Python,
    NumPy,
    Either,
}

/// A reference that is compared by its address.
pub struct Static<T: 'static>(pub &'static T);

impl<T> Clone for Static<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Static<T> {}

impl<T> PartialEq for Static<T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl<T> Static<T> {
    pub fn address(self) -> u64 {
        std::ptr::from_ref(self.0).expose_provenance() as u64
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct ArrayType {
    pub dtype: DType,
    pub ndim: usize,
    /// The shape of a vector, or of a matrix whose rows are packed and in order, that fits in registers. A vector's second entry is 1.
    pub small: Option<[u8; 2]>,
    /// Whether it fits in a strip.
    pub is_short: bool,
}

/// An address in a type only tells values apart. Nothing is read through it.
#[derive(Clone, Copy, PartialEq, Default)]
pub enum Type {
    #[default]
    Never,
    Unbound,
    None,
    Number(DType, Maker),
    /// Integers and floats of 64 bits.
    Real,
    /// Any other mix of numbers.
    Numbers {
        is_plain: bool,
    },
    Builtin(Static<Builtin>),
    Native(Static<runtime::Type>),
    Ufunc(Static<Ufunc>),
    /// Various values that own no memory.
    Plain,
    Array(ArrayType),
    Str,
    /// Of no class of a script's.
    Tuple,
    List,
    Dict,
    /// Not a frozen one.
    Set,
    /// With the address of its code.
    Function(u64),
    /// The same, with a receiver.
    Method(u64),
    /// A built-in with a receiver.
    Bound(Static<Builtin>),
    Module(u64),
    Class(Stamped),
    Instance(Stamped),
    /// Or `None`.
    Optional(Stamped),
    Object(Static<runtime::Type>),
    Cell,
    Any,
}

/// A class at one time.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamped {
    address: usize,
    pub stamp: u64,
    pub is_script: bool,
    /// Whether it derives from `dict`.
    pub has_entries: bool,
    /// Whether it is a plain class with neither `__bool__` nor `__len__`.
    pub is_always_true: bool,
}

impl Stamped {
    fn of(class: &ClassRef) -> Self {
        let address = class.as_script().map_or(class.root().address(), |class| Rc::as_ptr(class).addr());
        Self {
            address,
            stamp: class.stamp(),
            is_script: class.as_script().is_some(),
            has_entries: class.root().is(&runtime::types::DICT),
            is_always_true: class.as_script().is_some_and(|class| class.lacks([Special::Bool, Special::Len])),
        }
    }
}

impl ArrayType {
    fn of(array: &Array) -> Self {
        let small = match *array.shape() {
            // A register does not keep the other bits of a byte that is read as a flag.
            _ if !(1..=MOST_IN_REGISTERS).contains(&array.size()) || array.dtype() == DType::Bool => None,
            [len] => Some([len as u8, 1]),
            [rows, columns] if matches!(array.layout().strides[..], [between_rows, 1] if between_rows >= columns as isize) => {
                Some([rows as u8, columns as u8])
            }
            _ => None,
        };
        Self { dtype: array.dtype(), ndim: array.ndim(), small, is_short: array.size() <= MOST_IN_STRIP }
    }

    /// Whether elementwise work on it needs no array.
    pub fn needs_no_heap(self) -> bool {
        self.is_short && (self.ndim == 1 || self.small.is_some())
    }
}

impl Type {
    pub const BOOL: Self = Self::Number(DType::Bool, Maker::Python);
    pub const INT: Self = Self::Number(DType::I64, Maker::Python);

    pub fn of(value: &Value) -> Self {
        match value {
            Value::Unbound => Self::Unbound,
            Value::None => Self::None,
            Value::False | Value::True => Self::BOOL,
            Value::Int(_) => Self::INT,
            Value::Float(_) => Self::Number(DType::F64, Maker::Python),
            Value::Complex(_) => Self::Number(DType::C128, Maker::Python),
            _ if let Some(scalar) = value.as_scalar().filter(|scalar| scalar.dtype().is_plain()) => {
                Self::Number(scalar.dtype(), Maker::NumPy)
            }
            Value::Builtin(builtin) => Self::Builtin(Static(builtin)),
            Value::Type(native) => Self::Native(Static(native)),
            Value::Ufunc(ufunc) => Self::Ufunc(Static(ufunc)),
            Value::Ellipsis | Value::NotImplemented | Value::DType(_) => Self::Plain,
            Value::Array(array) if array.can_be_pinned() => Self::Array(ArrayType::of(array)),
            Value::Str(_) => Self::Str,
            Value::Tuple(tuple) if tuple.class.is_none() => Self::Tuple,
            Value::List(_) => Self::List,
            Value::Dict(_) => Self::Dict,
            Value::Set(set) if !set.is_frozen() => Self::Set,
            Value::Function(function) => Self::Function(handle(Rc::as_ptr(&function.code))),
            Value::Method(method) => match Self::of(&method.function) {
                Self::Function(code) => Self::Method(code),
                Self::Builtin(builtin) => Self::Bound(builtin),
                _ => Self::Any,
            },
            Value::Module(_) => Self::Module(value.payload()),
            Value::Class(class) => Self::Class(Stamped::of(&ClassRef::Script(Rc::clone(class)))),
            Value::Instance(instance) => Self::Instance(Stamped::of(&instance.class)),
            Value::Object(object) => Self::Object(Static(object.native_type)),
            Value::Cell(_) => Self::Cell,
            _ => Self::Any,
        }
    }

    /// What it has in common with a type that was seen later.
    pub fn join(self, later: Self) -> Self {
        match (self, later) {
            _ if self == later => self,
            (Self::Never, _) => later,
            (Self::Number(dtype @ (DType::Bool | DType::I64 | DType::F64), _), Self::Number(other, _))
                if dtype == other =>
            {
                Self::Number(dtype, Maker::Either)
            }
            _ if self.is_real() && later.is_real() => Self::Real,
            _ if self.is_number() && later.is_number() => {
                Self::Numbers { is_plain: self.is_plain() && later.is_plain() }
            }
            (Self::None, Self::Instance(class)) | (Self::Instance(class) | Self::Optional(class), Self::None) => {
                Self::Optional(class)
            }
            (Self::Optional(a), Self::Instance(b)) if a.address == b.address => Self::Optional(b),
            (Self::Array(a), Self::Array(b)) if (a.dtype, a.ndim) == (b.dtype, b.ndim) => Self::Array(ArrayType {
                small: a.small.filter(|_| a.small == b.small),
                is_short: a.is_short && b.is_short,
                ..a
            }),
            // A class never goes back to a stamp.
            (Self::Class(a), Self::Class(b)) | (Self::Instance(a), Self::Instance(b)) if a.address == b.address => {
                later
            }
            _ if self.is_plain() && later.is_plain() => Self::Plain,
            _ => Self::Any,
        }
    }

    /// Whether both are functions, classes, instances or arrays.
    pub fn is_of_a_kind_with(self, other: Self) -> bool {
        let is_function =
            |kind| matches!(kind, Self::Function(_) | Self::Method(_) | Self::Builtin(_) | Self::Ufunc(_));
        (is_function(self) && is_function(other))
            || matches!(
                (self, other),
                (Self::Class(_), Self::Class(_))
                    | (Self::Instance(_), Self::Instance(_))
                    | (Self::Array(_), Self::Array(_))
            )
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Number(..) | Self::Real | Self::Numbers { .. })
    }

    pub fn is_real(self) -> bool {
        matches!(self, Self::Real | Self::Number(DType::I64 | DType::F64, _))
    }

    /// Whether its values own no memory.
    pub fn is_plain(self) -> bool {
        match self {
            Self::Numbers { is_plain } => is_plain,
            Self::Number(dtype, _) => !matches!(dtype, DType::U64 | DType::C64 | DType::C128),
            Self::Unbound
            | Self::None
            | Self::Real
            | Self::Builtin(_)
            | Self::Native(_)
            | Self::Ufunc(_)
            | Self::Plain => true,
            _ => false,
        }
    }

    /// The tag that all its values have, unless they are numbers.
    pub fn tag(self) -> Option<u64> {
        Some(match self {
            Self::Unbound => tag::UNBOUND,
            Self::None => tag::NONE,
            Self::Builtin(_) => tag::BUILTIN,
            Self::Native(_) => tag::TYPE,
            Self::Ufunc(_) => tag::UFUNC,
            Self::Array(_) => tag::ARRAY,
            Self::Str => tag::STR,
            Self::Tuple => tag::TUPLE,
            Self::List => tag::LIST,
            Self::Dict => tag::DICT,
            Self::Set => tag::SET,
            Self::Function(_) => tag::FUNCTION,
            Self::Method(_) | Self::Bound(_) => tag::METHOD,
            Self::Module(_) => tag::MODULE,
            Self::Class(_) => tag::CLASS,
            Self::Instance(_) => tag::INSTANCE,
            Self::Object(_) => tag::OBJECT,
            Self::Cell => tag::CELL,
            Self::Never
            | Self::Number(..)
            | Self::Real
            | Self::Numbers { .. }
            | Self::Optional(_)
            | Self::Plain
            | Self::Any => return None,
        })
    }

    /// The second word that all its values have.
    pub fn payload(self) -> Option<u64> {
        match self {
            Self::Builtin(builtin) => Some(builtin.address()),
            Self::Native(native) => Some(native.address()),
            Self::Ufunc(ufunc) => Some(ufunc.address()),
            Self::Module(address) => Some(address),
            _ => None,
        }
    }

    /// Whether its values can be told by a few tests.
    pub fn is_definite(self) -> bool {
        matches!(self, Self::Number(..)) || self.tag().is_some()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = match *self {
            Self::Number(dtype, Maker::NumPy) => dtype.name(),
            Self::Number(dtype, maker) => {
                let python = ["bool", "int", "int", "float", "complex"][dtype.kind() as usize];
                return if maker == Maker::Python {
                    formatter.write_str(python)
                } else {
                    write!(formatter, "{python}|np.{dtype}")
                };
            }
            Self::Array(ArrayType { dtype, ndim, small: Some(shape), .. }) => {
                return write!(formatter, "{dtype}{:?}", &shape[..ndim]);
            }
            Self::Array(ArrayType { dtype, ndim, .. }) => {
                return write!(formatter, "{dtype}[{}]", vec![":"; ndim].join(", "));
            }
            Self::Builtin(builtin) | Self::Bound(builtin) => builtin.0.path(),
            Self::Native(native) | Self::Object(native) => native.0.path,
            Self::Ufunc(ufunc) => ufunc.0.name,
            Self::Never | Self::Unbound => "-",
            Self::None => "None",
            Self::Real => "int|float",
            Self::Numbers { .. } => "mixed numbers",
            Self::Optional(_) => "instance|None",
            Self::Plain | Self::Any => "other or mixed",
            Self::Str => "str",
            Self::Tuple => "tuple",
            Self::List => "list",
            Self::Dict => "dict",
            Self::Set => "set",
            Self::Function(_) => "function",
            Self::Method(_) => "method",
            Self::Module(_) => "module",
            Self::Class(_) => "class",
            Self::Instance(_) => "instance",
            Self::Cell => "cell",
        };
        formatter.write_str(name)
    }
}
