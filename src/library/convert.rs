//! Converts a built-in's arguments from values, and its result to one.

use std::rc::Rc;

use num_bigint::BigInt;
use num_complex::Complex64;

use crate::budget::{bail, fault};
use crate::ops;
use crate::runtime::{Dict, Error, List, Native, Range, Result, Set, Slice, Special, Str, Tuple, Value, Vm, types};

/// A type that a built-in's parameter can have.
pub trait FromArg<'a>: Sized {
    /// Whether it can be made from a pending value. Other types get that value settled.
    const TAKES_PENDING: bool = false;
    const IS_REST: bool = false;

    fn from_arg(vm: &Vm, value: &'a Value) -> Result<Self>;

    /// `rest` is the call's `*args`, which only [`Rest`] looks at.
    #[inline(always)]
    fn from_call(vm: &Vm, value: &'a Value, _rest: &'a [Value]) -> Result<Self> {
        Self::from_arg(vm, value)
    }
}

/// A type that a built-in can return.
pub trait Returned {
    fn into_value(self, vm: &Vm) -> Result<Value>;
}

#[inline(always)]
pub fn argument<'a, T: FromArg<'a>>(
    vm: &Vm,
    value: &'a Value,
    rest: &'a [Value],
    signature: &str,
    name: &str,
) -> Result<T> {
    let value = if T::TAKES_PENDING { value } else { value.settled(vm)? };
    T::from_call(vm, value, rest).map_err(|error| name_argument(error, signature, name))
}

#[cold]
fn name_argument(error: Error, signature: &str, name: &str) -> Error {
    // An error with a trace came from a script's own code, such as an `__index__`.
    let is_explained = error.help().is_some() || !error.trace().is_empty();
    if is_explained || !error.is(&types::TYPE_ERROR) {
        return error;
    }
    let name = name.trim_start_matches("r#").trim_matches('_');
    let path = signature.split('(').next().unwrap_or_default();
    // A script cannot name the library's own helpers, so their signatures would tell it nothing.
    if super::registry::is_private(path) {
        return error.with_help(Some(format!("this is the argument '{name}'")));
    }
    error.with_help(Some(format!("this is the argument '{name}' of {}", signature.replace(".__new__", ""))))
}

#[cold]
pub fn wrong_slots(signature: &str) -> Error {
    fault!(Type, "{signature} cannot be used in this way").into()
}

pub fn expected<T>(what: &str, got: &Value) -> Result<T> {
    bail!(Type, "expected {what}, not '{}'", got.type_name())
}

/// A built-in's `**kwargs`, in the form in which a call passes them on.
pub fn to_keywords(kwargs: &Dict) -> Vec<(Str, Value)> {
    let mut keywords = Vec::new();
    for (name, value) in kwargs.entries() {
        if let Value::Str(name) = name {
            keywords.push((name, value));
        }
    }
    keywords
}

/// An argument whose default is `...`, where `None` is a value like any other.
pub struct Given<T>(pub Option<T>);

/// The `*args` of a call.
pub struct Rest<'a>(pub &'a [Value]);

/// The data of a native object, usually the receiver of a method.
pub struct This<'a, T>(pub &'a T);

/// A string, or an object with `__fspath__`.
pub struct FilePath(pub Str);

/// Returned as a tuple. A plain `Vec` is returned as a list.
pub struct AsTuple<T>(pub Vec<T>);

/// Implements [`FromArg`] for each `Type: |vm, value| conversion;`. A type may borrow from the value as `'a`.
macro_rules! from_arg {
    ($($type:ty: |$vm:pat_param, $value:ident| $convert:expr;)*) => {$(
        impl<'a> FromArg<'a> for $type {
            #[inline]
            fn from_arg($vm: &Vm, $value: &'a Value) -> Result<Self> {
                $convert
            }
        }
    )*};
}

macro_rules! from_variant {
    ($($type:ty: $variant:ident, $what:literal;)*) => {
        from_arg!($($type: |_, value| match value {
            Value::$variant(inner) => Ok(inner),
            _ => expected($what, value),
        };)*);
    };
}

pub(crate) use from_arg;

from_arg! {
    &'a Value: |_, value| Ok(value);
    bool: |vm, value| ops::truth(vm, value);
    FilePath: |vm, value| match vm.call_special(value, Special::FsPath, &[])?.unwrap_or_else(|| value.clone()) {
        Value::Str(path) if path.contains('\0') => bail!(Value, "a path cannot hold a null character"),
        Value::Str(path) => Ok(FilePath(path)),
        _ => expected("a path", value),
    };
    &'a Rc<Dict>: |_, value| value.as_dict().map_or_else(|| expected("a dict", value), Ok);
    isize: |vm, value| ops::to_index(vm, value);
    usize: |vm, value| match usize::try_from(ops::to_index(vm, value)?) {
        Ok(count) => Ok(count),
        Err(_) => bail!(Value, "a size or a count cannot be negative"),
    };
    BigInt: |vm, value| ops::to_bigint(vm, value);
    f64: |vm, value| ops::to_f64(vm, value);
    Complex64: |vm, value| ops::to_complex(vm, value);
}

from_variant! {
    &'a str: Str, "a string";
    &'a Str: Str, "a string";
    &'a Rc<Tuple>: Tuple, "a tuple";
    &'a Rc<List>: List, "a list";
    &'a Rc<Set>: Set, "a set";
    &'a Range: Range, "a range";
    &'a Slice: Slice, "a slice";
}

impl<'a> FromArg<'a> for Rest<'a> {
    const IS_REST: bool = true;

    fn from_arg(vm: &Vm, value: &'a Value) -> Result<Self> {
        <&Rc<Tuple>>::from_arg(vm, value).map(|items| Self(items))
    }

    #[inline(always)]
    fn from_call(_: &Vm, _: &'a Value, rest: &'a [Value]) -> Result<Self> {
        Ok(Self(rest))
    }
}

/// `None`, or a default of `...`, is absent.
impl<'a, T: FromArg<'a>> FromArg<'a> for Option<T> {
    const TAKES_PENDING: bool = T::TAKES_PENDING;

    #[inline]
    fn from_arg(vm: &Vm, value: &'a Value) -> Result<Self> {
        if matches!(value, Value::None | Value::Unbound) { Ok(None) } else { T::from_arg(vm, value).map(Some) }
    }
}

impl<'a, T: FromArg<'a>> FromArg<'a> for Given<T> {
    const TAKES_PENDING: bool = T::TAKES_PENDING;

    #[inline]
    fn from_arg(vm: &Vm, value: &'a Value) -> Result<Self> {
        if value.is_unbound() { Ok(Self(None)) } else { Ok(Self(Some(T::from_arg(vm, value)?))) }
    }
}

impl<'a, T: Native> FromArg<'a> for This<'a, T> {
    fn from_arg(_: &Vm, value: &'a Value) -> Result<Self> {
        match value.downcast() {
            Some(data) => Ok(Self(data)),
            None => expected("an object of this method's type", value),
        }
    }
}

/// Implements [`Returned`] for each `Type: |vm, result| conversion;`.
macro_rules! into_value {
    ($($type:ty: |$vm:pat_param, $result:pat_param| $convert:expr;)*) => {$(
        impl Returned for $type {
            #[inline]
            fn into_value(self, $vm: &Vm) -> Result<Value> {
                let $result = self;
                $convert
            }
        }
    )*};
}

pub(crate) use into_value;

into_value! {
    Value: |_, value| Ok(value);
    (): |_, ()| Ok(Value::None);
    bool: |_, flag| Ok(flag.into());
    i64: |_, x| Ok(Value::Int(x));
    isize: |_, x| Ok(Value::Int(x as i64));
    usize: |vm, x| i64::try_from(x).map_or_else(|_| vm.int(x), |x| Ok(Value::Int(x)));
    i128: |vm, x| vm.int(x);
    BigInt: |vm, x| vm.int(x);
    f64: |_, x| Ok(Value::float(x));
    Complex64: |_, z| Ok(z.into());
    &str: |vm, text| vm.str(text);
    String: |vm, text| vm.str(text);
    Str: |_, text| Ok(Value::Str(text));
    Dict: |_, dict| Ok(dict.into());
    Set: |_, set| Ok(set.into());
}

impl<T: Returned> Returned for Option<T> {
    #[inline]
    fn into_value(self, vm: &Vm) -> Result<Value> {
        self.map_or(Ok(Value::None), |value| value.into_value(vm))
    }
}

/// An item of a container, which must not be pending.
fn stored(vm: &Vm, item: impl Returned) -> Result<Value> {
    item.into_value(vm)?.settle(vm)
}

fn all_into_values<T: Returned>(vm: &Vm, items: Vec<T>) -> Result<Vec<Value>> {
    let mut values = vm.budget.try_vec(items.len())?;
    for item in items {
        values.push(stored(vm, item)?);
    }
    Ok(values)
}

impl<T: Returned> Returned for Vec<T> {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        vm.list(all_into_values(vm, self)?)
    }
}

impl<T: Returned> Returned for AsTuple<T> {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        vm.tuple(all_into_values(vm, self.0)?)
    }
}

impl<A: Returned, B: Returned> Returned for (A, B) {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        vm.tuple([stored(vm, self.0)?, stored(vm, self.1)?])
    }
}

impl<A: Returned, B: Returned, C: Returned> Returned for (A, B, C) {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        vm.tuple([stored(vm, self.0)?, stored(vm, self.1)?, stored(vm, self.2)?])
    }
}
