//! Data on its way between Rust and a script. A conversion that would lose data is an error.

use crate::budget::{bail, fault};
use crate::ops;
use crate::runtime::{Result, Value, Vm};

/// Rust data that can be given to a script. Only this crate implements it.
pub trait IntoValue {
    #[doc(hidden)]
    fn into_value(self, vm: &Vm) -> Result<Value>;
}

/// Rust data that can be taken from a script. Only this crate implements it.
pub trait FromValue: Sized {
    #[doc(hidden)]
    fn from_value(vm: &Vm, value: &Value) -> Result<Self>;
}

/// Takes any value, and ignores it.
impl FromValue for () {
    fn from_value(_: &Vm, _: &Value) -> Result<Self> {
        Ok(())
    }
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl IntoValue for $int {
            fn into_value(self, vm: &Vm) -> Result<Value> {
                vm.int(self)
            }
        }

        impl FromValue for $int {
            fn from_value(vm: &Vm, value: &Value) -> Result<Self> {
                Ok(ops::to_bigint(vm, value)?.try_into().map_err(|_| fault!(Type, "this integer does not fit in {}", stringify!($int)))?)
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl IntoValue for &str {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        vm.str(self)
    }
}

impl FromValue for String {
    fn from_value(_: &Vm, value: &Value) -> Result<Self> {
        value
            .as_str()
            .map_or_else(|| bail!(Type, "expected a string, not '{}'", value.type_name()), |text| Ok(text.to_owned()))
    }
}
