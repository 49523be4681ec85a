//! Data on its way between Rust and a script. A conversion that would lose data is an error.

mod data;
mod nesting;
mod number;
#[cfg(feature = "serde")]
mod serde;

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;

pub use self::data::{AnyArray, Data};
use self::nesting::Items;
pub use self::number::{Number, dimension};
#[cfg(feature = "serde")]
pub use self::serde::Serde;
use crate::budget::{bail, ensure, expecting_refusal, out_of_memory};
use crate::runtime::{Dict, Result, Value, Vm};

/// Rust data that can be given to a script: numbers, strings, tuples, `Vec`, `Option`, maps with string keys, `ndarray`
/// arrays, [`Data`], `Serde`, [`Handle`](crate::Handle) and [`Object`](crate::Object). Only this crate implements it.
pub trait IntoValue {
    #[doc(hidden)]
    fn into_value(self, vm: &Vm) -> Result<Value>;
}

/// Rust data that can be taken from a script: the owned forms of what [`IntoValue`] lists. A number
/// converts only if the Rust type holds it exactly. Only this crate implements it.
pub trait FromValue: Sized {
    #[doc(hidden)]
    fn from_value(vm: &Vm, value: &Value) -> Result<Self>;

    #[doc(hidden)]
    fn vec_from_value(vm: &Vm, value: &Value) -> Result<Vec<Self>> {
        each_item(vm, value)
    }
}

/// Converts a result for the host.
#[inline]
pub(super) fn export<T: FromValue>(vm: &Vm, value: &Value) -> Result<T> {
    vm.budget.begin_export();
    T::from_value(vm, value)
}

pub(super) fn expected<T>(what: &str, value: &Value) -> Result<T> {
    bail!(Type, "expected {what}, not '{}'", value.type_name())
}

/// An empty vector for the host, with room for `count` items.
fn outgoing<T>(vm: &Vm, count: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    let bytes = count.saturating_mul(size_of::<T>().max(1));
    vm.budget.export(bytes)?;
    expecting_refusal(|| items.try_reserve_exact(count)).map_err(|_| out_of_memory(bytes))?;
    Ok(items)
}

impl IntoValue for () {
    fn into_value(self, _: &Vm) -> Result<Value> {
        Ok(Value::None)
    }
}

/// Takes any value, and ignores it.
impl FromValue for () {
    fn from_value(_: &Vm, _: &Value) -> Result<Self> {
        Ok(())
    }
}

impl IntoValue for &str {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        vm.str(self)
    }
}

impl IntoValue for &String {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        vm.str(self.as_str())
    }
}

impl IntoValue for String {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        vm.str(self)
    }
}

pub(super) fn text(value: &Value) -> Result<&str> {
    value.as_str().map_or_else(|| expected("a string", value), Ok)
}

impl FromValue for String {
    fn from_value(vm: &Vm, value: &Value) -> Result<Self> {
        let text = text(value)?;
        vm.budget.export(text.len())?;
        Ok(text.to_owned())
    }
}

impl<T: IntoValue> IntoValue for Option<T> {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        self.map_or(Ok(Value::None), |data| data.into_value(vm))
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(vm: &Vm, value: &Value) -> Result<Self> {
        if value.is_none() { Ok(None) } else { T::from_value(vm, value).map(Some) }
    }
}

/// Becomes a list.
impl<T: IntoValue> IntoValue for Vec<T> {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        vm.list(self.into_iter().map(|item| item.into_value(vm)).collect::<Result<_>>()?)
    }
}

fn items<'a>(vm: &'a Vm, value: &Value) -> Result<Items<'a>> {
    Items::of(vm, value)?.map_or_else(|| expected("a list, a tuple or an array", value), Ok)
}

fn each_item<T: FromValue>(vm: &Vm, value: &Value) -> Result<Vec<T>> {
    let items = items(vm, value)?;
    let mut converted = outgoing(vm, items.len())?;
    for item in items {
        converted.push(T::from_value(vm, &item?)?);
    }
    Ok(converted)
}

/// Takes the items of a list, a tuple, a deque, a set or a range, or the first axis of an array.
impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(vm: &Vm, value: &Value) -> Result<Self> {
        T::vec_from_value(vm, value)
    }
}

macro_rules! tuples {
    ($(($($type:ident $item:ident),+))*) => {$(
        impl<$($type: IntoValue),+> IntoValue for ($($type,)+) {
            fn into_value(self, vm: &Vm) -> Result<Value> {
                let ($($item,)+) = self;
                vm.tuple([$($item.into_value(vm)?),+])
            }
        }

        impl<$($type: FromValue),+> FromValue for ($($type,)+) {
            fn from_value(vm: &Vm, value: &Value) -> Result<Self> {
                let mut items = items(vm, value)?;
                let count = [$(stringify!($item)),+].len();
                ensure!(items.len() == count, Type, "expected {count} items, not {}", items.len());
                Ok(($($type::from_value(vm, &items.next().transpose()?.unwrap_or_default())?,)+))
            }
        }
    )*};
}

tuples!((A a) (A a, B b) (A a, B b, C c) (A a, B b, C c, D d) (A a, B b, C c, D d, E e) (A a, B b, C c, D d, E e, F f));

fn into_dict<K: AsRef<str>, T: IntoValue>(vm: &Vm, entries: impl IntoIterator<Item = (K, T)>) -> Result<Value> {
    let dict = Dict::new(vm)?;
    for (key, data) in entries {
        dict.insert(vm, vm.str(key.as_ref())?, data.into_value(vm)?)?;
    }
    Ok(dict.into())
}

/// How many entries a map of the host's is taken to have room for. It may be half empty, and a B-tree's node holds 11.
fn room_in_a_map(entries: usize) -> usize {
    if entries == 0 { 0 } else { (2 * entries).max(11) }
}

fn from_dict<T: FromValue, Map: FromIterator<(String, T)>>(vm: &Vm, value: &Value) -> Result<Map> {
    let Some(dict) = value.as_dict() else { return expected("a dict", value) };
    vm.budget.export(room_in_a_map(dict.len()) * size_of::<(String, T)>())?;
    dict.entries().map(|(key, item)| Ok((String::from_value(vm, &key)?, T::from_value(vm, &item)?))).collect()
}

impl<K: AsRef<str>, T: IntoValue> IntoValue for BTreeMap<K, T> {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        into_dict(vm, self)
    }
}

/// The keys are sorted, so that a script sees them in the same order every time.
impl<K: AsRef<str>, T: IntoValue, S> IntoValue for HashMap<K, T, S> {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        into_dict(vm, self.into_iter().map(|(key, data)| (key.as_ref().to_owned(), data)).collect::<BTreeMap<_, _>>())
    }
}

impl<T: FromValue> FromValue for BTreeMap<String, T> {
    fn from_value(vm: &Vm, value: &Value) -> Result<Self> {
        from_dict(vm, value)
    }
}

impl<T: FromValue, S: BuildHasher + Default> FromValue for HashMap<String, T, S> {
    fn from_value(vm: &Vm, value: &Value) -> Result<Self> {
        from_dict(vm, value)
    }
}
