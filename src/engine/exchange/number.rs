//! Numbers, and the elements of arrays. One converts only to a type that holds that very number.

use half::f16;
use ndarray::Dimension;
use num_complex::{Complex32, Complex64};

use super::{FromValue, IntoValue, each_item, expected, outgoing};
use crate::array::{Array, Bool, DType, Dims, Element, Scalar, Wide, show_shape, with_element};
use crate::budget::{bail, ensure, fault};
use crate::formats::element::scalar_text;
use crate::ops::array::{self, Operand};
use crate::runtime::{Error, Result, Value, Vm, types};

/// How many elements are converted between two polls of the budget. They stay in the cache meanwhile.
const ELEMENTS_PER_POLL: usize = 1 << 14;
/// An `f64` holds every integer below this.
const FIRST_SPARSE_FLOAT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// A Rust type that can be the element of an array: `bool`, an integer of up to 64 bits, `f16`, `f32`, `f64`,
/// `Complex32` or `Complex64`. Only this crate implements it.
pub trait Number: Copy + Send + Sync + 'static + Stores {}

/// How an array holds a [`Number`]. No other crate can name it.
pub trait Stores {
    /// It has the size and the layout of `Self`.
    type Stored: Element;

    fn stored(self) -> Self::Stored;
    fn loaded(stored: Self::Stored) -> Self;
}

/// Whether they are one number. Any NaN is the same as any other, and no number is a flag.
#[inline(always)]
fn is_same_number(original: Wide, converted: Wide) -> bool {
    let parts = |number| match number {
        Wide::Complex(z) => (Wide::Float(z.re), z.im),
        Wide::Bool(flag) => (Wide::UInt(flag.into()), 0.0),
        real => (real, 0.0),
    };
    let is_same_float = |a: f64, b: f64| a == b || (a.is_nan() && b.is_nan());
    let ((a, a_imaginary), (b, b_imaginary)) = (parts(original), parts(converted));
    // A cast to an integer saturates, so the float just past the largest would pass for that.
    let is_same_real = match (a, b) {
        (Wide::Float(a), Wide::Float(b)) => is_same_float(a, b),
        (Wide::Int(n), Wide::Float(x)) | (Wide::Float(x), Wide::Int(n)) => {
            n as f64 == x && x as i64 == n && n != i64::MAX
        }
        (Wide::UInt(n), Wide::Float(x)) | (Wide::Float(x), Wide::UInt(n)) => {
            n as f64 == x && x as u64 == n && n != u64::MAX
        }
        (Wide::Int(a), Wide::UInt(b)) | (Wide::UInt(b), Wide::Int(a)) => u64::try_from(a) == Ok(b),
        _ => a == b,
    };
    let makes_number_a_flag = matches!(converted, Wide::Bool(_)) && !matches!(original, Wide::Bool(_));
    is_same_real && is_same_float(a_imaginary, b_imaginary) && !makes_number_a_flag
}

#[inline(always)]
fn converts_exactly<T: Number>(number: Wide) -> bool {
    is_same_number(number, T::Stored::narrow(number).to_wide())
}

#[cold]
fn inexact(scalar: Scalar, wanted: DType) -> Error {
    fault!(Type, "{} cannot be converted to {wanted} exactly", scalar_text(scalar)).into()
}

/// The one number that `value` is, as a Rust number.
#[inline]
pub(super) fn exactly<T: Number>(vm: &Vm, value: &Value) -> Result<T> {
    let scalar = match *value {
        Value::Int(x) | Value::NpInt(x) => Scalar::new(x),
        Value::Float(x) | Value::NpFloat(x) => Scalar::new(x.get()),
        _ => lone_number(vm, value)?,
    };
    if scalar.dtype() == T::Stored::DTYPE {
        return Ok(T::loaded(scalar.get()));
    }
    let number = scalar.to_wide();
    if converts_exactly::<T>(number) {
        Ok(T::loaded(T::Stored::narrow(number)))
    } else {
        Err(inexact(scalar, T::Stored::DTYPE))
    }
}

/// The one number that `value` is, with nothing lost.
pub(super) fn lone_number(vm: &Vm, value: &Value) -> Result<Scalar> {
    let element = lone_element(vm, value)?;
    Ok(element.cast(of_numbers(element.dtype())?))
}

/// The dtype in the machine's byte order, unless it is one of dates, spans or text.
fn of_numbers(dtype: DType) -> Result<DType> {
    ensure!(dtype.is_number(), Type, "expected numbers, not {dtype}");
    Ok(dtype.native())
}

fn lone_element(vm: &Vm, value: &Value) -> Result<Scalar> {
    match value {
        Value::True | Value::False => Ok(Scalar::new(Bool::from(matches!(value, Value::True)))),
        _ if let Some(scalar) = value.as_scalar() => Ok(scalar),
        Value::Array(array) if array.ndim() == 0 => Ok(array.item(0)?),
        Value::BigInt(big) if u64::try_from(&***big).is_err() => {
            let float = crate::ops::to_f64(vm, value)?;
            ensure!(vm.equal(&Value::float(float), value)?, Type, "no Rust number holds this integer exactly");
            Ok(Scalar::new(float))
        }
        _ if array::is_numeric(value) || crate::ops::arithmetic::is_number(value) || value.is_int_instance() => {
            match Operand::result(vm, array::to_array(vm, value, None)?)? {
                Operand::Scalar(scalar) => Ok(scalar),
                other => bail!(Type, "expected a number, not an array of shape {}", show_shape(&other.layout().shape)),
            }
        }
        _ => expected("a number", value),
    }
}

macro_rules! numbers {
    ($($type:ty as $stored:ty: $store:expr, $load:expr;)*) => {$(
        impl Number for $type {}

        impl Stores for $type {
            type Stored = $stored;

            #[inline(always)]
            fn stored(self) -> $stored {
                $store(self)
            }

            #[inline(always)]
            fn loaded(stored: $stored) -> Self {
                $load(stored)
            }
        }

        impl IntoValue for $type {
            #[inline]
            fn into_value(self, vm: &Vm) -> Result<Value> {
                array::python_value(vm, Scalar::new(self.stored()))
            }
        }

        impl FromValue for $type {
            #[inline]
            fn from_value(vm: &Vm, value: &Value) -> Result<Self> {
                exactly(vm, value)
            }

            #[inline]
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

numbers!(i8, i16, i32, i64, u8, u16, u32, u64, f16, f32, f64, Complex32, Complex64);
numbers! {
    bool as Bool: Bool::from, Bool::get;
    isize as i64: |x| x as i64, |x| x as isize;
    usize as u64: |x| x as u64, |x| x as usize;
}

/// A script's copy of the host's array.
pub(super) fn copy_in<T: Number, D: Dimension>(vm: &Vm, source: &ndarray::Array<T, D>) -> Result<Value> {
    let fill = |out: &mut [T::Stored]| {
        let store = |(out, element): (&mut T::Stored, &T)| *out = element.stored();
        match source.as_slice() {
            Some(packed) => out.iter_mut().zip(packed).for_each(store),
            None => out.iter_mut().zip(source).for_each(store),
        }
        Ok(())
    };
    Ok(Value::Array(Array::build(&vm.context, source.shape(), fill)?))
}

/// The script gets a copy.
impl<T: Number, D: Dimension> IntoValue for ndarray::Array<T, D> {
    fn into_value(self, vm: &Vm) -> Result<Value> {
        copy_in(vm, &self)
    }
}

/// Takes an array of any dtype, or nested lists.
impl<T: Number, D: Dimension> FromValue for ndarray::Array<T, D> {
    fn from_value(vm: &Vm, value: &Value) -> Result<Self> {
        match exact_array(vm, value)? {
            Some(source) => shaped(dimension(source.shape())?, elements(vm, &source)?),
            None => leaf_by_leaf(vm, value),
        }
    }
}

/// `asarray(value)`, unless one dtype for all may not hold each number. NumPy makes floats of `[2**63 + 1, 1]`.
fn exact_array(vm: &Vm, value: &Value) -> Result<Option<Array>> {
    let array = match array::to_array(vm, value, None) {
        Err(error) if error.is(&types::OVERFLOW_ERROR) => return Ok(None),
        array => array?,
    };
    if matches!(value, Value::Array(_)) || !matches!(array.dtype(), DType::F64 | DType::C128) {
        return Ok(Some(array));
    }
    let packed = array::contiguous(vm, &array, array.dtype())?;
    let is_sparse = |x: &f64| x.is_finite() && x.abs() >= FIRST_SPARSE_FLOAT;
    let may_be_rounded = bytemuck::cast_slice::<u8, f64>(&packed.packed_bytes()?).iter().any(is_sparse);
    Ok((!may_be_rounded).then_some(array))
}

fn leaf_by_leaf<T: Number, D: Dimension>(vm: &Vm, value: &Value) -> Result<ndarray::Array<T, D>> {
    let (shape, leaves): (Dims, _) = array::flatten(vm, value)?;
    let shape: D = dimension(&shape)?;
    let mut converted = outgoing(vm, shape.size())?;
    for leaf in &leaves {
        match leaf {
            Value::Array(part) => append_elements(vm, part, &mut converted)?,
            number => converted.push(exactly(vm, number)?),
        }
    }
    shaped(shape, converted)
}

fn shaped<T, D: Dimension>(shape: D, elements: Vec<T>) -> Result<ndarray::Array<T, D>> {
    Ok(ndarray::Array::from_shape_vec(shape, elements).map_err(|error| fault!(Value, "{error}"))?)
}

pub fn dimension<D: Dimension>(shape: &[usize]) -> Result<D> {
    let wanted = D::NDIM.unwrap_or(shape.len());
    ensure!(wanted == shape.len(), Type, "expected an array of {wanted} axes, not one of shape {}", show_shape(shape));
    let mut dimension = D::zeros(wanted);
    dimension.slice_mut().copy_from_slice(shape);
    Ok(dimension)
}

/// The elements in C order.
fn elements<T: Number>(vm: &Vm, source: &Array) -> Result<Vec<T>> {
    let mut elements = outgoing(vm, source.size())?;
    append_elements(vm, source, &mut elements)?;
    Ok(elements)
}

fn append_elements<T: Number>(vm: &Vm, source: &Array, elements: &mut Vec<T>) -> Result<()> {
    let packed = array::contiguous(vm, source, of_numbers(source.dtype())?)?;
    with_element!(packed.dtype(), S => append_converted::<S, T>(vm, &packed.slice()?, elements))
}

fn append_converted<S: Element, T: Number>(vm: &Vm, source: &[S], elements: &mut Vec<T>) -> Result<()> {
    if S::DTYPE == T::Stored::DTYPE {
        elements.extend(bytemuck::cast_slice(source).iter().map(|&stored| T::loaded(stored)));
        return Ok(());
    }
    let fits = |element: &S| converts_exactly::<T>(element.to_wide());
    for piece in source.chunks(ELEMENTS_PER_POLL) {
        vm.budget.poll()?;
        // With no early exit, the first pass runs on vectors.
        if !piece.iter().fold(true, |all, element| all & fits(element))
            && let Some(&culprit) = piece.iter().find(|element| !fits(element))
        {
            return Err(inexact(Scalar::new(culprit), T::Stored::DTYPE));
        }
        elements.extend(piece.iter().map(|element| T::loaded(element.cast())));
    }
    Ok(())
}
