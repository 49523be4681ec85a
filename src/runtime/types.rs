//! The built-in types. Their constructors and methods are in the library, under each type's path.

use crate::array::DType;

#[derive(Debug)]
pub struct Type {
    /// The module and the name, or only the name for one of Python's built-ins.
    pub path: &'static str,
    pub parents: &'static [&'static Type],
    /// For a named tuple, the names of its items.
    pub fields: &'static [&'static str],
}

impl Type {
    /// A type that derives only from `object`.
    pub const fn new(path: &'static str) -> Self {
        static PARENTS: [&Type; 1] = [&OBJECT];
        Self { path, parents: &PARENTS, fields: &[] }
    }

    pub const fn named_tuple(path: &'static str, fields: &'static [&'static str]) -> Self {
        static PARENTS: [&Type; 1] = [&TUPLE];
        Self { path, parents: &PARENTS, fields }
    }

    pub fn name(&self) -> &'static str {
        self.path.rsplit('.').next().unwrap_or_default()
    }

    pub fn module(&self) -> &'static str {
        self.path.rsplit_once('.').map_or("builtins", |(module, _)| module)
    }

    pub fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    #[inline]
    pub fn is_subtype(&self, other: &Self) -> bool {
        self.is(other) || self.descends_from(other)
    }

    fn descends_from(&self, other: &Self) -> bool {
        self.parents.iter().any(|parent| parent.is(other) || (!parent.is(&OBJECT) && parent.descends_from(other)))
    }

    /// Whether its values are [`Instance`](super::Instance)s, as those of `object` and the exceptions are.
    pub(super) fn has_plain_instances(&self) -> bool {
        self.is(&OBJECT) || self.is(&DEQUE) || self.is_subtype(&BASE_EXCEPTION)
    }

    /// This type and its ancestors, in the order in which attributes are looked up.
    pub fn lineage(&'static self) -> impl Iterator<Item = &'static Self> {
        let mut waiting = smallvec::SmallVec::<[&'static Self; 4]>::from_slice(&[self]);
        let ancestors = std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.parents.iter().rev().copied());
            Some(next)
        });
        // With two parents, `object` would otherwise come before the second.
        ancestors.filter(|ancestor| !ancestor.is(&OBJECT)).chain([&OBJECT])
    }

    pub fn of_scalar(dtype: DType) -> &'static Self {
        SCALARS[dtype.row()]
    }

    /// Whether it is one of NumPy's scalar types.
    pub fn is_scalar(&self) -> bool {
        // The path spares `int` and its kin the search.
        self.path.starts_with("numpy.") && self.scalar_dtype().is_some()
    }

    /// The dtype of a NumPy scalar type.
    pub fn scalar_dtype(&self) -> Option<DType> {
        SCALARS.iter().position(|scalar| scalar.is(self)).map(DType::of_row)
    }
}

macro_rules! types {
    ($(#[$doc:meta])* $list:ident { $($name:ident = $path:literal $(: $($parent:ident),+)?;)* }) => {
        $(pub static $name: Type = Type { path: $path, parents: &[$($(&$parent),+)?], fields: &[] };)*
        $(#[$doc])*
        pub static $list: &[&Type] = &[$(&$name),*];
    };
}

pub static NONE: Type = Type::new("NoneType");
pub static ELLIPSIS: Type = Type::new("ellipsis");
pub static NOT_IMPLEMENTED: Type = Type::new("NotImplementedType");
pub static FUNCTION: Type = Type::new("function");
pub static BUILTIN: Type = Type::new("builtin_function_or_method");
pub static METHOD: Type = Type::new("method");
pub static MODULE: Type = Type::new("module");
pub static GENERATOR: Type = Type::new("generator");
pub static SUPER: Type = Type::new("super");
pub static ITERATOR: Type = Type::new("iterator");
pub static ENUMERATE: Type = Type { path: "enumerate", parents: &[&ITERATOR], fields: &[] };
pub static ZIP: Type = Type { path: "zip", parents: &[&ITERATOR], fields: &[] };
/// How `vmap` leaves a function to run it again. No `except` catches it.
pub static RESTART: Type = Type { path: "Restart", parents: &[&BASE_EXCEPTION], fields: &[] };
/// It is no `Exception`, so that code which tries one thing and then another does not take it for an answer.
pub static NOT_KNOWN: Type = Type { path: "NotKnown", parents: &[&BASE_EXCEPTION], fields: &[] };

types! {
    /// The types that scripts can name by their path, apart from exceptions and NumPy's scalars.
    NAMED {
        OBJECT = "object";
        TYPE = "type": OBJECT;
        INT = "int": OBJECT;
        BOOL = "bool": INT;
        FLOAT = "float": OBJECT;
        COMPLEX = "complex": OBJECT;
        STR = "str": OBJECT;
        TUPLE = "tuple": OBJECT;
        LIST = "list": OBJECT;
        DICT = "dict": OBJECT;
        SET = "set": OBJECT;
        FROZENSET = "frozenset": OBJECT;
        RANGE = "range": OBJECT;
        SLICE = "slice": OBJECT;
        DEQUE = "collections.deque": OBJECT;
        NDARRAY = "numpy.ndarray": OBJECT;
        DTYPE = "numpy.dtype": OBJECT;
        UFUNC = "numpy.ufunc": OBJECT;
        GENERIC = "numpy.generic": OBJECT;
        NUMBER = "numpy.number": GENERIC;
        INTEGER = "numpy.integer": NUMBER;
        SIGNED = "numpy.signedinteger": INTEGER;
        UNSIGNED = "numpy.unsignedinteger": INTEGER;
        INEXACT = "numpy.inexact": NUMBER;
        FLOATING = "numpy.floating": INEXACT;
        COMPLEX_FLOATING = "numpy.complexfloating": INEXACT;
        FLEXIBLE = "numpy.flexible": GENERIC;
        CHARACTER = "numpy.character": FLEXIBLE;
    }
}

types! {
    /// By [`DType::row`].
    SCALARS {
        NP_BOOL = "numpy.bool": GENERIC;
        NP_INT8 = "numpy.int8": SIGNED;
        NP_UINT8 = "numpy.uint8": UNSIGNED;
        NP_INT16 = "numpy.int16": SIGNED;
        NP_UINT16 = "numpy.uint16": UNSIGNED;
        NP_INT32 = "numpy.int32": SIGNED;
        NP_UINT32 = "numpy.uint32": UNSIGNED;
        NP_INT64 = "numpy.int64": SIGNED;
        NP_UINT64 = "numpy.uint64": UNSIGNED;
        NP_FLOAT16 = "numpy.float16": FLOATING;
        NP_FLOAT32 = "numpy.float32": FLOATING;
        NP_FLOAT64 = "numpy.float64": FLOATING, FLOAT;
        NP_COMPLEX64 = "numpy.complex64": COMPLEX_FLOATING;
        NP_COMPLEX128 = "numpy.complex128": COMPLEX_FLOATING, COMPLEX;
        NP_SPAN = "numpy.timedelta64": SIGNED;
        NP_DATE = "numpy.datetime64": GENERIC;
        NP_STR = "numpy.str_": STR, CHARACTER;
    }
}

types! {
    EXCEPTIONS {
        BASE_EXCEPTION = "BaseException": OBJECT;
        SYSTEM_EXIT = "SystemExit": BASE_EXCEPTION;
        KEYBOARD_INTERRUPT = "KeyboardInterrupt": BASE_EXCEPTION;
        GENERATOR_EXIT = "GeneratorExit": BASE_EXCEPTION;
        EXCEPTION = "Exception": BASE_EXCEPTION;
        ARITHMETIC_ERROR = "ArithmeticError": EXCEPTION;
        FLOATING_POINT_ERROR = "FloatingPointError": ARITHMETIC_ERROR;
        OVERFLOW_ERROR = "OverflowError": ARITHMETIC_ERROR;
        ZERO_DIVISION_ERROR = "ZeroDivisionError": ARITHMETIC_ERROR;
        ASSERTION_ERROR = "AssertionError": EXCEPTION;
        ATTRIBUTE_ERROR = "AttributeError": EXCEPTION;
        EOF_ERROR = "EOFError": EXCEPTION;
        IMPORT_ERROR = "ImportError": EXCEPTION;
        MODULE_NOT_FOUND_ERROR = "ModuleNotFoundError": IMPORT_ERROR;
        LOOKUP_ERROR = "LookupError": EXCEPTION;
        INDEX_ERROR = "IndexError": LOOKUP_ERROR;
        KEY_ERROR = "KeyError": LOOKUP_ERROR;
        MEMORY_ERROR = "MemoryError": EXCEPTION;
        NAME_ERROR = "NameError": EXCEPTION;
        UNBOUND_LOCAL_ERROR = "UnboundLocalError": NAME_ERROR;
        OS_ERROR = "OSError": EXCEPTION;
        BROKEN_PIPE_ERROR = "BrokenPipeError": OS_ERROR;
        FILE_EXISTS_ERROR = "FileExistsError": OS_ERROR;
        FILE_NOT_FOUND_ERROR = "FileNotFoundError": OS_ERROR;
        IS_A_DIRECTORY_ERROR = "IsADirectoryError": OS_ERROR;
        NOT_A_DIRECTORY_ERROR = "NotADirectoryError": OS_ERROR;
        PERMISSION_ERROR = "PermissionError": OS_ERROR;
        TIMEOUT_ERROR = "TimeoutError": OS_ERROR;
        RUNTIME_ERROR = "RuntimeError": EXCEPTION;
        NOT_IMPLEMENTED_ERROR = "NotImplementedError": RUNTIME_ERROR;
        RECURSION_ERROR = "RecursionError": RUNTIME_ERROR;
        STOP_ITERATION = "StopIteration": EXCEPTION;
        SYNTAX_ERROR = "SyntaxError": EXCEPTION;
        INDENTATION_ERROR = "IndentationError": SYNTAX_ERROR;
        SYSTEM_ERROR = "SystemError": EXCEPTION;
        TYPE_ERROR = "TypeError": EXCEPTION;
        VALUE_ERROR = "ValueError": EXCEPTION;
        UNICODE_ERROR = "UnicodeError": VALUE_ERROR;
        UNICODE_DECODE_ERROR = "UnicodeDecodeError": UNICODE_ERROR;
        UNICODE_ENCODE_ERROR = "UnicodeEncodeError": UNICODE_ERROR;
        WARNING = "Warning": EXCEPTION;
        DEPRECATION_WARNING = "DeprecationWarning": WARNING;
        FUTURE_WARNING = "FutureWarning": WARNING;
        RUNTIME_WARNING = "RuntimeWarning": WARNING;
        USER_WARNING = "UserWarning": WARNING;
        AXIS_ERROR = "numpy.exceptions.AxisError": VALUE_ERROR, INDEX_ERROR;
        LIN_ALG_ERROR = "numpy.linalg.LinAlgError": VALUE_ERROR;
    }
}
