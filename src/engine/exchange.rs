//! Data on its way between Rust and a script. A conversion that would lose data is an error.

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;

use ndarray::Dimension;
use num_complex::{Complex32, Complex64};

use crate::array::{Array, Bool, DType, Element, Scalar, Wide, show_shape};
use crate::budget::{bail, ensure, fault, out_of_memory};
use crate::ops::array::{self, Operand};
use crate::runtime::{Dict, Result, Value, Vm};

/// How many elements are converted between two polls of the budget.
const ELEMENTS_PER_POLL: usize = 1 << 16;

/// Rust data that can be given to a script: numbers, strings, tuples, `Vec`, `Option`, maps with
/// string keys, and `ndarray` arrays. Only this crate implements it.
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

/// A Rust type that can be the element of an array.
pub trait Number: Copy + 'static {
    /// It has the size and the layout of `Self`.
    type Stored: Element;

    fn stored(self) -> Self::Stored;
    fn loaded(stored: Self::Stored) -> Self;
}

fn expected<T>(what: &str, value: &Value) -> Result<T> {
    bail!(Type, "expected {what}, not '{}'", value.type_name())
}

/// A form in which numbers of any dtypes are equal only if they are the same number: the whole part, which a float
/// could not hold for every integer, and the bits of the fraction and of the imaginary part.
fn exact_parts(scalar: Scalar) -> (i128, [u64; 2]) {
    const ANY_NAN: u64 = f64::NAN.to_bits();
    match scalar.widen() {
        Wide::Bool(x) => (x.into(), [0; 2]),
        Wide::Int(x) => (x.into(), [0; 2]),
        Wide::UInt(x) => (x.into(), [0; 2]),
        _ => {
            let Complex64 { re, im } = scalar.get();
            let whole = re as i128;
            // Adding zero turns -0.0 into 0.0.
            let bits = |x: f64| if x.is_nan() { ANY_NAN } else { (x + 0.0).to_bits() };
            (whole, [bits(re - whole as f64), bits(im)])
        }
    }
}

/// An element as a Rust number, if that is the same number.
fn exactly<T: Number>(scalar: Scalar) -> Result<T> {
    if scalar.dtype() == T::Stored::DTYPE {
        return Ok(T::loaded(scalar.get()));
    }
    let converted = scalar.cast(T::Stored::DTYPE);
    let makes_number_a_flag = converted.dtype() == DType::Bool && scalar.dtype() != DType::Bool;
    let text = crate::formats::element::scalar_text;
    ensure!(
        !makes_number_a_flag && exact_parts(converted) == exact_parts(scalar),
        Type,
        "{} cannot be converted to {} exactly",
        text(scalar),
        converted.dtype()
    );
    Ok(T::loaded(converted.get()))
}

macro_rules! numbers {
    ($($type:ty as $stored:ty: $store:expr, $load:expr;)*) => {$(
        impl Number for $type {
            type Stored = $stored;

            fn stored(self) -> $stored {
                $store(self)
            }

            fn loaded(stored: $stored) -> Self {
                $load(stored)
            }
        }

        impl IntoValue for $type {
            fn into_value(self, vm: &Vm) -> Result<Value> {
                array::python_value(vm, Scalar::new(self.stored()))
            }
        }

        impl FromValue for $type {
            fn from_value(vm: &Vm, value: &Value) -> Result<Self> {
                exactly(lone_number(vm, value)?)
            }

            fn vec_from_value(vm: &Vm, value: &Value) -> Result<Vec<Self>> {
                match value {
                    Value::Array(array) if array.ndim() == 1 => elements(vm, array),
                    _ => each_item(vm, value),
                }
            }
        }
    )*};
    ($($type:ty),*) => { numbers!($($type as $type: std::convert::identity, std::convert::identity;)*); };
}

numbers!(i8, i16, i32, i64, u8, u16, u32, u64, f32, f64, Complex32, Complex64);
numbers! {
    bool as Bool: Bool::from, Bool::get;
    isize as i64: |x| x as i64, |x| x as isize;
    usize as u64: |x| x as u64, |x| x as usize;
}

/// The one number that `value` is, with nothing lost.
fn lone_number(vm: &Vm, value: &Value) -> Result<Scalar> {
    match *value {
        Value::Int(x) | Value::NpInt(x) => Ok(Scalar::new(x)),
        Value::Float(x) | Value::NpFloat(x) => Ok(Scalar::new(x.get())),
        Value::BigInt(ref big) if u64::try_from(&***big).is_err() => {
            let float = Value::float(crate::ops::to_f64(vm, value)?);
            ensure!(vm.equal(&float, value)?, Type, "no Rust number holds this integer exactly");
            lone_number(vm, &float)
        }
        _ if array::is_numeric(value) || crate::ops::arithmetic::is_number(value) => {
            match Operand::result(vm, array::to_array(vm, value, None)?)? {
                Operand::Scalar(scalar) => Ok(scalar),
                other => bail!(Type, "expected a number, not an array of shape {}", show_shape(&other.layout().shape)),
            }
        }
        _ => expected("a number", value),
    }
}

impl<T: Number, D: Dimension> IntoValue for ndarray::Array<T, D> {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        let fill = |out: &mut [T::Stored]| {
            out.iter_mut().zip(&self).for_each(|(out, element)| *out = element.stored());
            Ok(())
        };
        Ok(Value::Array(Array::build(&vm.context, self.shape(), fill)?))
    }
}

impl<T: Number, D: Dimension> FromValue for ndarray::Array<T, D> {
    fn from_value(vm: &Vm, value: &Value) -> Result<Self> {
        let source = array::to_array(vm, value, None)?;
        let shape: D = dimension(&source)?;
        Ok(Self::from_shape_vec(shape, elements(vm, &source)?).map_err(|error| fault!(Value, "{error}"))?)
    }
}

pub(super) fn dimension<D: Dimension>(array: &Array) -> Result<D> {
    let wanted = D::NDIM.unwrap_or(array.ndim());
    let shape = array.shape();
    ensure!(wanted == shape.len(), Type, "expected an array of {wanted} axes, not one of shape {}", show_shape(shape));
    let mut dimension = D::zeros(wanted);
    dimension.slice_mut().copy_from_slice(shape);
    Ok(dimension)
}

/// An empty vector for the host, with room for `count` items.
fn outgoing<T>(vm: &Vm, count: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    let bytes = count.saturating_mul(size_of::<T>().max(1));
    vm.budget.export(bytes)?;
    items.try_reserve_exact(count).map_err(|_| out_of_memory(bytes))?;
    Ok(items)
}

/// The elements in C order.
fn elements<T: Number>(vm: &Vm, source: &Array) -> Result<Vec<T>> {
    let mut elements = outgoing(vm, source.size())?;
    let packed = array::contiguous(vm, source, source.dtype())?;
    if packed.dtype() == T::Stored::DTYPE {
        elements.extend(packed.slice()?.iter().map(|&stored| T::loaded(stored)));
        return Ok(elements);
    }
    for piece in packed.packed_bytes()?.chunks(packed.dtype().size() * ELEMENTS_PER_POLL) {
        vm.budget.poll()?;
        for bytes in piece.chunks_exact(packed.dtype().size()) {
            elements.push(exactly(Scalar::from_bytes(packed.dtype(), bytes))?);
        }
    }
    Ok(elements)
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

fn items(vm: &Vm, value: &Value) -> Result<Vec<Value>> {
    match value {
        Value::List(_) | Value::Tuple(_) | Value::Range(_) | Value::Array(_) => vm.collect(value),
        _ => expected("a list, a tuple or an array", value),
    }
}

fn each_item<T: FromValue>(vm: &Vm, value: &Value) -> Result<Vec<T>> {
    let items = items(vm, value)?;
    let mut converted = outgoing(vm, items.len())?;
    for item in &items {
        converted.push(T::from_value(vm, item)?);
    }
    Ok(converted)
}

/// Takes the items of a list, a tuple or a range, or the first axis of an array.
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
                match &items(vm, value)?[..] {
                    [$($item),+] => Ok(($($type::from_value(vm, $item)?,)+)),
                    other => bail!(Type, "expected {} items, not {}", [$(stringify!($item)),+].len(), other.len()),
                }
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

fn from_dict<T: FromValue, Map: FromIterator<(String, T)>>(vm: &Vm, value: &Value) -> Result<Map> {
    let Value::Dict(dict) = value else { return expected("a dict", value) };
    vm.budget.export(2 * dict.len() * size_of::<(String, T)>())?;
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
