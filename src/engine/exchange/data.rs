//! Data whose shape or dtype the host learns only at run time.

use half::f16;
use ndarray::{ArrayD, Dimension};
use num_complex::{Complex32, Complex64};

use super::nesting::{Items, Nesting};
use super::number::{copy_in, lone_number};
use super::{FromValue, IntoValue, outgoing};
use crate::array::{DType, Wide};
use crate::budget::fault;
use crate::engine::{AnyView, Handle};
use crate::ops;
use crate::runtime::{Dict, Result, Value, Vm};

/// Any value of a script's, as Rust data. It is a copy, but for a [`Handle`].
///
/// Data that holds itself, or is nested more than 200 deep, is a [`Value`](crate::ErrorKind::Value) error.
///
/// ```
/// use arrlang::{Data, Engine};
///
/// let found: Data = Engine::new().eval("['peak', arange(4).max()]")?;
/// assert_eq!(found, Data::List(vec![Data::Str("peak".into()), Data::Int(3)]));
/// # Ok::<(), arrlang::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Data {
    /// `None`.
    #[default]
    None,
    /// A `bool`, Python's or NumPy's.
    Bool(bool),
    /// An integer, Python's or NumPy's.
    Int(i128),
    /// A float, Python's or NumPy's.
    Float(f64),
    /// A complex number, Python's or NumPy's.
    Complex(Complex64),
    /// A `str`.
    Str(String),
    /// A `list`.
    List(Vec<Data>),
    /// A `tuple`, with or without names.
    Tuple(Vec<Data>),
    /// The entries, in order, of a `dict` of any class.
    Dict(Vec<(Data, Data)>),
    /// An `ndarray`.
    Array(AnyArray),
    /// What has no other form, such as a function, an object, a set or an integer beyond 128 bits.
    Handle(Handle),
}

impl IntoValue for &Data {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        vm.budget.check_stack()?;
        let values = |items: &[Data]| {
            let mut values = vm.budget.try_vec(items.len())?;
            items.iter().try_for_each(|item| item.into_value(vm).map(|value| values.push(value))).map(|()| values)
        };
        match self {
            Data::None => Ok(Value::None),
            Data::Bool(flag) => Ok((*flag).into()),
            Data::Int(number) => vm.int(*number),
            Data::Float(number) => Ok(Value::float(*number)),
            Data::Complex(number) => Ok((*number).into()),
            Data::Str(text) => vm.str(text.as_str()),
            Data::List(items) => vm.list(values(items)?),
            Data::Tuple(items) => vm.tuple(values(items)?),
            Data::Dict(entries) => {
                let dict = Dict::new(vm)?;
                dict.reserve(entries.len())?;
                for (key, item) in entries {
                    dict.insert(vm, key.into_value(vm)?, item.into_value(vm)?)?;
                }
                Ok(dict.into())
            }
            Data::Array(array) => array.into_value(vm),
            Data::Handle(handle) => handle.into_value(vm),
        }
    }
}

impl IntoValue for Data {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        (&self).into_value(vm)
    }
}

impl FromValue for Data {
    fn from_value(vm: &Vm, value: &Value) -> Result<Self> {
        read(vm, value, &Nesting::default())
    }
}

fn read(vm: &Vm, value: &Value, nesting: &Nesting) -> Result<Data> {
    Ok(match value {
        Value::None => Data::None,
        Value::Int(number) | Value::NpInt(number) => Data::Int((*number).into()),
        Value::Float(number) | Value::NpFloat(number) => Data::Float(number.get()),
        Value::BigInt(big) if let Ok(number) = i128::try_from(&***big) => Data::Int(number),
        Value::Str(_) => Data::Str(String::from_value(vm, value)?),
        Value::Array(array) if array.dtype().is_text() => read(vm, &ops::array::to_list(vm, array)?, nesting)?,
        Value::Array(array) if array.dtype().is_time() => Data::Handle(Handle::from_value(vm, value)?),
        Value::NpWide(scalar) if scalar.get().dtype().is_time() => Data::Handle(Handle::from_value(vm, value)?),
        Value::Array(array) if !array.is_scalar() => Data::Array(AnyArray::from_value(vm, value)?),
        Value::True | Value::False | Value::Complex(_) | Value::NpNarrow(_) | Value::NpWide(_) | Value::Array(_) => {
            match lone_number(vm, value)?.to_wide() {
                Wide::Bool(flag) => Data::Bool(flag),
                Wide::Int(number) => Data::Int(number.into()),
                Wide::UInt(number) => Data::Int(number.into()),
                Wide::Float(number) => Data::Float(number),
                Wide::Complex(number) => Data::Complex(number),
            }
        }
        Value::List(_) | Value::Tuple(_) if let Some(items) = Items::of(vm, value)? => {
            let nesting = nesting.inside(value)?;
            let mut all = outgoing(vm, items.len())?;
            for item in items {
                all.push(read(vm, &item?, &nesting)?);
            }
            if matches!(value, Value::List(_)) { Data::List(all) } else { Data::Tuple(all) }
        }
        _ if let Some(dict) = value.as_dict() => {
            let nesting = nesting.inside(value)?;
            let mut all = outgoing(vm, dict.len())?;
            for (key, item) in dict.entries() {
                all.push((read(vm, &key, &nesting)?, read(vm, &item, &nesting)?));
            }
            Data::Dict(all)
        }
        _ => Data::Handle(Handle::from_value(vm, value)?),
    })
}

macro_rules! any_array {
    ($($variant:ident($element:ty) = $dtype:literal),+) => {
        /// An array of whichever dtype it has in the script. Lists give the array that `asarray` would.
        ///
        /// ```
        /// use arrlang::{AnyArray, Engine};
        ///
        /// let mask: AnyArray = Engine::new().eval("eye(2) > 0")?;
        /// assert!(matches!(mask, AnyArray::Bool(_)) && mask.shape() == [2, 2]);
        /// # Ok::<(), arrlang::Error>(())
        /// ```
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum AnyArray {
            $(#[doc = concat!("`", $dtype, "`.")] $variant(ArrayD<$element>),)+
        }

        impl AnyArray {
            /// The size of each axis.
            pub fn shape(&self) -> &[usize] {
                match self {
                    $(Self::$variant(array) => array.shape(),)+
                }
            }

            /// Lends the array to a call, to be read, with no copy.
            pub fn view(&self) -> AnyView<'_> {
                match self {
                    $(Self::$variant(array) => array.view().into(),)+
                }
            }

            /// Lends the array to a call, to be written, with no copy.
            pub fn view_mut(&mut self) -> AnyView<'_> {
                match self {
                    $(Self::$variant(array) => array.view_mut().into(),)+
                }
            }
        }

        $(impl<D: Dimension> From<ndarray::Array<$element, D>> for AnyArray {
            fn from(array: ndarray::Array<$element, D>) -> Self {
                Self::$variant(array.into_dyn())
            }
        })+

        impl IntoValue for &AnyArray {
            #[inline]
            fn into_value(self, vm: &Vm) -> Result<Value> {
                match self {
                    $(AnyArray::$variant(array) => copy_in(vm, array),)+
                }
            }
        }

        impl FromValue for AnyArray {
            #[inline]
            fn from_value(vm: &Vm, value: &Value) -> Result<Self> {
                match ops::array::to_array(vm, value, None)?.dtype().native() {
                    $(DType::$variant => ArrayD::from_value(vm, value).map(Self::$variant),)+
                    other => Err(fault!(Type, "expected numbers, not {other}").into()),
                }
            }
        }
    };
}

any_array!(
    Bool(bool) = "bool",
    I8(i8) = "int8",
    I16(i16) = "int16",
    I32(i32) = "int32",
    I64(i64) = "int64",
    U8(u8) = "uint8",
    U16(u16) = "uint16",
    U32(u32) = "uint32",
    U64(u64) = "uint64",
    F16(f16) = "float16",
    F32(f32) = "float32",
    F64(f64) = "float64",
    C64(Complex32) = "complex64",
    C128(Complex64) = "complex128"
);

impl IntoValue for AnyArray {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        (&self).into_value(vm)
    }
}
