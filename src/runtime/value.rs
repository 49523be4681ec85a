//! [`Value`]: anything that a script can name.
//!
//! Every payload is one integer or pointer word. That lets `Result<Value, Raised>` travel in two
//! registers, which is worth a third of the evaluator's speed.

use std::rc::Rc;

use num_bigint::BigInt;
use num_complex::Complex64;
use num_traits::ToPrimitive;

use super::scalar::Narrow;
use super::*;
use crate::array::{Array, DType, Scalar};
use crate::budget::{Boxed, Charge, Holder, Tracer, ensure};
use crate::kernels::ufuncs::Ufunc;

/// The cap on integers, which keeps any one operation on them under about a second.
pub const MAX_INT_BITS: u64 = 1 << 22;

/// The first word of a [`Value`], which native code reads. A NumPy number follows its Python twin.
pub mod tag {
    pub const UNBOUND: u64 = 0;
    pub const NONE: u64 = 1;
    pub const FALSE: u64 = 2;
    pub const TRUE: u64 = 3;
    pub const ELLIPSIS: u64 = 4;
    pub const NOT_IMPLEMENTED: u64 = 5;
    pub const INT: u64 = 6;
    pub const NP_INT: u64 = 7;
    pub const FLOAT: u64 = 8;
    pub const NP_FLOAT: u64 = 9;
    pub const NP_NARROW: u64 = 10;
    pub const DTYPE: u64 = 11;
    pub const TYPE: u64 = 12;
    pub const BUILTIN: u64 = 13;
    pub const UFUNC: u64 = 14;
    pub const NP_WIDE: u64 = 15;
    /// From [`NP_WIDE`] on, the second word points to a count of owners.
    #[cfg(feature = "jit")]
    pub const FIRST_COUNTED: u64 = NP_WIDE;
    pub const BIG_INT: u64 = 16;
    pub const COMPLEX: u64 = 17;
    pub const STR: u64 = 18;
    pub const ARRAY: u64 = 19;
    pub const TUPLE: u64 = 20;
    pub const LIST: u64 = 21;
    pub const DICT: u64 = 22;
    pub const SET: u64 = 23;
    pub const RANGE: u64 = 24;
    pub const SLICE: u64 = 25;
    pub const PENDING: u64 = 26;
    pub const FUNCTION: u64 = 27;
    pub const METHOD: u64 = 28;
    pub const CLASS: u64 = 29;
    pub const INSTANCE: u64 = 30;
    pub const MODULE: u64 = 31;
    pub const OBJECT: u64 = 32;
    pub const CELL: u64 = 33;
}

#[derive(Clone, Default)]
#[repr(u64)]
pub enum Value {
    /// An empty slot or variable. A script never gets hold of it.
    Unbound = tag::UNBOUND,
    #[default]
    None = tag::NONE,
    False = tag::FALSE,
    True = tag::TRUE,
    Ellipsis = tag::ELLIPSIS,
    NotImplemented = tag::NOT_IMPLEMENTED,
    Int(i64) = tag::INT,
    /// `np.int64`. Beside `Int`, one comparison finds both.
    NpInt(i64) = tag::NP_INT,
    Float(Bits) = tag::FLOAT,
    /// `np.float64`.
    NpFloat(Bits) = tag::NP_FLOAT,
    /// Any NumPy scalar of up to four bytes.
    NpNarrow(Narrow) = tag::NP_NARROW,
    DType(DType) = tag::DTYPE,
    Type(&'static Type) = tag::TYPE,
    Builtin(&'static Builtin) = tag::BUILTIN,
    Ufunc(&'static Ufunc) = tag::UFUNC,

    /// `np.uint64`, a complex NumPy scalar, a date or a span.
    NpWide(Rc<Boxed<Scalar>>) = tag::NP_WIDE,
    /// Always outside the range of `Int`.
    BigInt(Rc<Big>) = tag::BIG_INT,
    Complex(Rc<Boxed<Complex64>>) = tag::COMPLEX,
    Str(Str) = tag::STR,
    Array(Array) = tag::ARRAY,
    Tuple(Rc<Tuple>) = tag::TUPLE,
    List(Rc<List>) = tag::LIST,
    Dict(Rc<Dict>) = tag::DICT,
    Set(Rc<Set>) = tag::SET,
    Range(Rc<Range>) = tag::RANGE,
    Slice(Rc<Slice>) = tag::SLICE,
    /// An array that has yet to be computed. Only the rest of its expression gets hold of it.
    Pending(Rc<Pending>) = tag::PENDING,
    Function(Rc<Function>) = tag::FUNCTION,
    Method(Rc<Method>) = tag::METHOD,
    Class(Rc<Class>) = tag::CLASS,
    Instance(Rc<Instance>) = tag::INSTANCE,
    Module(Rc<Module>) = tag::MODULE,
    Object(Rc<Object>) = tag::OBJECT,
    /// A slot whose variable an inner function shares. A script never gets hold of it.
    Cell(Rc<Variable>) = tag::CELL,
}

const _: () = assert!(size_of::<Eval<Value>>() == 16);

/// A float, kept as its bits so that it travels in an integer register.
#[derive(Clone, Copy)]
pub struct Bits(u64);

impl Bits {
    #[inline(always)]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

pub struct Big {
    number: BigInt,
    _charge: Charge,
}

impl std::ops::Deref for Big {
    type Target = BigInt;

    fn deref(&self) -> &BigInt {
        &self.number
    }
}

impl Value {
    #[inline(always)]
    pub fn float(x: f64) -> Self {
        Self::Float(Bits(x.to_bits()))
    }

    #[inline(always)]
    pub fn np_float(x: f64) -> Self {
        Self::NpFloat(Bits(x.to_bits()))
    }

    /// Whether a cycle could pass through it.
    #[inline(always)]
    pub fn may_hold_values(&self) -> bool {
        self.owners().is_some()
            && !matches!(self, Self::NpWide(_) | Self::BigInt(_) | Self::Complex(_) | Self::Str(_) | Self::Array(_))
    }

    /// Whether it may be or hold an array that is on the GPU, or of a subclass of `ndarray`.
    #[inline]
    pub fn may_be_unusual_array(&self) -> bool {
        self.may_hold_values() || self.is_on_gpu()
    }

    #[inline(always)]
    pub fn set(&mut self, value: Self) {
        std::mem::replace(self, value).release();
    }

    /// Fills a slot that is unbound.
    #[inline(always)]
    pub fn init(&mut self, value: Self) {
        // The old value owns nothing, so forgetting it spares the test that a drop would make.
        debug_assert!(self.is_unbound());
        std::mem::forget(std::mem::replace(self, value));
    }

    #[inline]
    pub fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    #[inline]
    pub fn is_unbound(&self) -> bool {
        matches!(self, Self::Unbound)
    }

    /// `None` if it is unbound.
    #[inline(always)]
    pub fn bound(self) -> Option<Self> {
        if self.is_unbound() {
            std::mem::forget(self);
            return None;
        }
        Some(self)
    }

    /// A Python `int` or `bool` that fits in 64 bits.
    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Int(x) => Some(x),
            Self::True => Some(1),
            Self::False => Some(0),
            _ => None,
        }
    }

    /// A Python `int` or `bool` of any size.
    pub fn as_bigint(&self) -> Option<std::borrow::Cow<'_, BigInt>> {
        match self {
            Self::BigInt(big) => Some(std::borrow::Cow::Borrowed(&big.number)),
            small => small.as_int().map(|x| std::borrow::Cow::Owned(x.into())),
        }
    }

    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Str(text) => Some(text),
            Self::Instance(member) => member.text().map(|text| &**text),
            _ => None,
        }
    }

    /// The entries of a dict of any class, such as a `Counter`.
    #[inline]
    pub fn as_dict(&self) -> Option<&Rc<Dict>> {
        match self {
            Self::Dict(dict) => Some(dict),
            Self::Instance(instance) => instance.entries(),
            _ => None,
        }
    }

    /// The data of a native object of type `T`.
    pub fn downcast<T: Native>(&self) -> Option<&T> {
        match self {
            Self::Object(object) => object.downcast(),
            _ => None,
        }
    }

    /// The address of a value that has an identity.
    pub fn address(&self) -> Option<usize> {
        Some(match self {
            // Equal dtypes are one object.
            Self::DType(dtype) => dtype.word() as usize,
            Self::Type(x) => std::ptr::from_ref(*x).addr(),
            Self::Builtin(x) => std::ptr::from_ref(*x).addr(),
            Self::Ufunc(x) => std::ptr::from_ref(*x).addr(),
            Self::Tuple(x) => Rc::as_ptr(x).addr(),
            Self::List(x) => Rc::as_ptr(x).addr(),
            Self::Dict(x) => Rc::as_ptr(x).addr(),
            Self::Set(x) => Rc::as_ptr(x).addr(),
            Self::Range(x) => Rc::as_ptr(x).addr(),
            Self::Slice(x) => Rc::as_ptr(x).addr(),
            Self::Array(x) => x.address(),
            Self::Function(x) => Rc::as_ptr(x).addr(),
            Self::Method(x) => Rc::as_ptr(x).addr(),
            Self::Class(x) => Rc::as_ptr(x).addr(),
            Self::Instance(x) => Rc::as_ptr(x).addr(),
            Self::Module(x) => Rc::as_ptr(x).addr(),
            Self::Object(x) => Rc::as_ptr(x).addr(),
            _ => return None,
        })
    }

    /// Python's `is`. Numbers and strings have no identity, so their types and bits are compared.
    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            _ if std::mem::discriminant(self) != std::mem::discriminant(other) => false,
            (Self::None, _) => true,
            (Self::Instance(a), Self::Instance(b)) => Rc::ptr_eq(a, b),
            _ => self.is_same_as_its_like(other),
        }
    }

    fn is_same_as_its_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.0 == b.0,
            (Self::Str(a), Self::Str(b)) => a == b,
            (Self::BigInt(a), Self::BigInt(b)) => a.number == b.number,
            (Self::Complex(a), Self::Complex(b)) => Scalar::new(a.get()) == Scalar::new(b.get()),
            (Self::Tuple(a), Self::Tuple(b)) if a.is_empty() && b.is_empty() => true,
            _ => self.address() == other.address() && self.as_scalar() == other.as_scalar(),
        }
    }

    /// The built-in type whose methods apply. For an instance it is the root of its class.
    #[inline]
    pub fn native_type(&self) -> &'static Type {
        use types::*;
        match self {
            Self::Unbound | Self::None | Self::Cell(_) => &NONE,
            Self::False | Self::True => &BOOL,
            Self::Ellipsis => &ELLIPSIS,
            Self::NotImplemented => &NOT_IMPLEMENTED,
            Self::Int(_) | Self::BigInt(_) => &INT,
            Self::Float(_) => &FLOAT,
            Self::Complex(_) => &COMPLEX,
            Self::NpInt(_) | Self::NpFloat(_) | Self::NpNarrow(_) | Self::NpWide(_) => self.scalar_type(),
            Self::DType(_) => &DTYPE,
            Self::Type(_) | Self::Class(_) => &TYPE,
            Self::Builtin(_) => &BUILTIN,
            Self::Str(text) if text.is_numpy() => &NP_STR,
            Self::Str(_) => &STR,
            Self::Tuple(tuple) => tuple.native_type,
            Self::List(_) => &LIST,
            Self::Dict(_) => &DICT,
            Self::Set(set) if set.is_frozen() => &FROZENSET,
            Self::Set(_) => &SET,
            Self::Range(_) => &RANGE,
            Self::Slice(_) => &SLICE,
            Self::Ufunc(_) => &UFUNC,
            Self::Array(boxed) if boxed.is_scalar() => Type::of_scalar(boxed.dtype()),
            Self::Array(_) | Self::Pending(_) => &NDARRAY,
            Self::Function(_) => &FUNCTION,
            Self::Method(_) => &METHOD,
            Self::Instance(instance) => instance.class.root(),
            Self::Module(_) => &MODULE,
            Self::Object(object) => object.native_type,
        }
    }

    #[inline(never)]
    fn scalar_type(&self) -> &'static Type {
        self.as_scalar().map_or(&types::GENERIC, |scalar| Type::of_scalar(scalar.dtype()))
    }

    /// Python's `type(value)`.
    pub fn class(&self) -> ClassRef {
        match self {
            Self::Instance(instance) => instance.class.clone(),
            other => match other.script_class() {
                Some(class) => ClassRef::Script(Rc::clone(class)),
                None => ClassRef::Native(other.native_type()),
            },
        }
    }

    /// Whether this is a member of an `IntEnum`, whose `__index__` gives its value.
    #[inline]
    pub fn is_int_instance(&self) -> bool {
        matches!(self, Self::Instance(instance) if instance.class.root().is(&types::INT))
    }

    /// The entries of an instance whose class derives from `dict` and leaves this method to it.
    #[inline]
    pub fn entries_for(&self, special: Special) -> Option<&Rc<Dict>> {
        let Self::Instance(instance) = self else { return None };
        instance.entries().filter(|_| !self.script_class().is_some_and(|class| class.defines(special)))
    }

    /// The value's class, if that is written in Arr.
    #[inline(always)]
    pub fn script_class(&self) -> Option<&Rc<Class>> {
        match self {
            Self::Instance(instance) => instance.class.as_script(),
            Self::Tuple(tuple) => tuple.class.as_ref(),
            // NamedTuple's metaclass only builds the class, whose type is then `type`.
            Self::Class(class) => class.metaclass.as_ref().filter(|_| !class.base.root().is(&types::TUPLE)),
            _ => None,
        }
    }

    /// How error messages name the value's type.
    pub fn type_name(&self) -> &str {
        match self {
            Self::Instance(instance) => instance.class.name(),
            Self::Object(object) => {
                object.data.note_mention();
                object.native_type.path
            }
            other => other.script_class().map_or(other.native_type().path, |class| &class.name),
        }
    }
}

impl Vm {
    /// An integer of any size up to the cap.
    pub fn int(&self, number: impl Into<BigInt> + ToPrimitive) -> Result<Value> {
        if let Some(small) = number.to_i64() {
            return Ok(Value::Int(small));
        }
        let number = number.into();
        self.admit_int(number.bits())?;
        let charge = self.budget.charge(size_of::<Big>() + number.bits() as usize / 8)?;
        Ok(Value::BigInt(Rc::new(Big { number, _charge: charge })))
    }

    /// Fails if an integer of this many bits is over the cap. For use before computing one.
    pub fn admit_int(&self, bits: u64) -> Result<()> {
        ensure!(bits <= MAX_INT_BITS, Overflow, "an integer can have at most {MAX_INT_BITS} bits");
        Ok(self.budget.admit(bits as usize / 2)?)
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(flag: bool) -> Self {
        if flag { Self::True } else { Self::False }
    }
}

impl From<Complex64> for Value {
    fn from(z: Complex64) -> Self {
        Self::Complex(Boxed::new(z))
    }
}

impl From<DType> for Value {
    fn from(dtype: DType) -> Self {
        Self::DType(dtype)
    }
}

impl Holder for Value {
    fn trace(&self, tracer: &mut Tracer) {
        match self {
            Self::Tuple(x) => x.trace(tracer),
            Self::List(x) => x.trace(tracer),
            Self::Dict(x) => x.trace(tracer),
            Self::Set(x) => x.trace(tracer),
            Self::Slice(x) => x.trace(tracer),
            Self::Function(x) => x.trace(tracer),
            Self::Method(x) => x.trace(tracer),
            Self::Class(x) => x.trace(tracer),
            Self::Instance(x) => x.trace(tracer),
            Self::Module(x) => x.trace(tracer),
            Self::Object(x) => x.trace(tracer),
            Self::Cell(x) => x.trace(tracer),
            _ => {}
        }
    }
}
